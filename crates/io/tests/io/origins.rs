//! Bodies with origins of their own.

use std::fs;

use jostle::{DVec2, ShapeKind, WideWorld, WideWorld3};
use jostle_io::{Document, ReadOptions};
use proptest::prelude::*;

use crate::{LEVEL, PARKS, parse};

fn read(files: &[(&str, &str)]) -> Vec<Document> {
    let folder = tempfile::tempdir().unwrap();
    let mut paths = Vec::new();
    for (name, content) in files {
        paths.push(folder.path().join(name));
        fs::write(folder.path().join(name), content).unwrap();
    }
    Document::read_together(&paths, &ReadOptions::new().with_own_origins(true)).unwrap()
}

/// As in `0 2 overlapping`, with the bodies of all files counted through.
fn contacts(documents: &[Document]) -> Vec<String> {
    let mut world = WideWorld::new();
    for body in documents
        .iter()
        .flat_map(|document| document.wide_bodies(0))
    {
        world.insert(body).unwrap();
    }
    world.detect().unwrap();
    let contacts = world.contacts().iter();
    contacts
        .map(|at| format!("{} {} {}", at.a().index(), at.b().index(), at.relation()))
        .collect()
}

fn polygon(corners: &[DVec2]) -> String {
    let ring = corners.iter().chain(&corners[..1]);
    let ring: Vec<_> = ring.map(|at| format!("{} {}", at.x, at.y)).collect();
    format!("POLYGON (({}))\n", ring.join(", "))
}

fn rectangle(low: DVec2, high: DVec2) -> String {
    polygon(&[low, low.with_x(high.x), high, low.with_y(high.y)])
}

/// From a thousandth to a million.
fn length() -> impl Strategy<Value = f64> {
    (-3.0..6.0).prop_map(|exponent| 10_f64.powf(exponent))
}

fn place() -> impl Strategy<Value = DVec2> {
    let coordinate = || (length(), -10.0..10.0).prop_map(|(length, factor)| length * factor);
    (coordinate(), coordinate()).prop_map(DVec2::from)
}

proptest! {
    #[test]
    fn a_shared_corner_is_one_point_whatever_the_sizes(hub in place(), ways in prop::collection::vec((length(), 0.0..6.3), 2..6)) {
        let line = |&(length, angle): &(f64, f64)| {
            let end = hub + DVec2::from_angle(angle) * length;
            format!("LINESTRING ({} {}, {} {})\n", hub.x, hub.y, end.x, end.y)
        };
        let point = format!("POINT ({} {})", hub.x, hub.y);
        let lines = ways.iter().map(line).collect::<String>() + &point;
        let documents = read(&[("a.wkt", &lines), ("b.csv", &format!("x,y\n{},{}\n", hub.x, hub.y))]);
        let spot = documents[1].wide_bodies(0).next().unwrap().pose().position();
        for body in documents[0].wide_bodies(0) {
            let ends = match body.shape().kind() {
                ShapeKind::Point(point) => [point; 2],
                ShapeKind::Segment(ends) => ends,
                other => panic!("{other:?}"),
            };
            prop_assert!(ends.iter().any(|&end| body.pose().transform_point(end) == spot));
        }
        let longest = ways.iter().map(|way| way.0).fold(0.0, f64::max);
        prop_assert!(spot.distance(hub) < 1e-5 * longest);
    }

    #[test]
    fn a_slanted_border_is_touching(from in place(), length in length(), angle in 0.0..6.3, widths in [0.1..1e4, 0.1..1e4]) {
        let along = DVec2::from_angle(angle) * length;
        let to = from + along;
        let left = polygon(&[from, to, from + along.perp() * widths[0]]);
        let right = polygon(&[to, from, to - along.perp() * widths[1]]);
        prop_assert_eq!(contacts(&read(&[("a.wkt", &left), ("b.wkt", &right)])), ["0 1 touching"]);
    }

    #[test]
    fn what_stands_on_the_middle_of_a_level_edge_touches_it(low in place(), size in length(), shares in [0.1..0.4, 0.6..0.9], small in 1e-5..0.1) {
        let high = low + size;
        let shed = DVec2::new(low.x + size * shares[0], high.y);
        let yard = rectangle(low, high) + &rectangle(shed, shed + size * small);
        let post = format!("x,y\n{},{}\n", high.x, low.y + size * shares[1]);
        prop_assert_eq!(contacts(&read(&[("a.wkt", &yard), ("b.csv", &post)])), ["0 1 touching", "0 2 touching"]);
    }
}

#[test]
fn ordinary_files_have_the_same_bodies_either_way() {
    let table = "x,y,w,h,angle\n0.1,-7.3,1,2,4\n100.7,3.3,0.3,0.3,0\n";
    for (name, content) in [("a.tmx", LEVEL), ("a.geojson", PARKS), ("a.csv", table)] {
        let parse_with = |options| {
            Document::parse(format!("tests/io/{name}"), content.as_bytes(), &options).unwrap()
        };
        let plain = parse_with(ReadOptions::new());
        let wide = parse_with(ReadOptions::new().with_own_origins(true));
        assert_eq!(wide.warnings(), plain.warnings());
        assert_eq!(wide.wide_bodies(0).count(), plain.bodies(0).count());
        for (wide, plain) in wide.wide_bodies(0).zip(plain.bodies(0)) {
            // A lone point is its own origin.
            let pose = wide.pose().relative_to(DVec2::ZERO);
            assert!(
                pose == plain.pose() || matches!(wide.shape().kind(), ShapeKind::Point(_)),
                "{name}"
            );
            assert_eq!(
                wide.shape().bounds(pose),
                plain.shape().bounds(plain.pose())
            );
        }
    }
}

#[test]
fn one_origin_for_a_wide_file_gets_a_warning() {
    let table = "x,y,r\n0,4500000.10,2\n0,4500004.15,2\n0,6500000.08,2\n";
    assert!(parse("a.csv", table).unwrap().warnings()[0].contains("too wide for one origin"));
    assert!(read(&[("a.csv", table)])[0].warnings().is_empty());
}

#[test]
fn a_huge_neighbour_that_bends_a_small_feature_gets_a_warning() {
    let corner = DVec2::new(144.963, -37.81);
    let house = rectangle(corner, corner + 1e-4);
    let country = rectangle(corner - 100.0, corner);
    let documents = read(&[("house.wkt", &house), ("country.wkt", &country)]);
    assert_eq!(contacts(&documents), ["0 1 touching"]);
    assert!(documents[0].warnings()[0].contains("a body that it borders"));
}

#[test]
fn far_meshes_keep_their_gaps_and_the_faces_that_they_share() {
    let triangle = |name: &str, [x, y, z]: [f64; 3], side: f64, rise: f64| {
        format!(
            "o {name}\nv {x} {y} {z}\nv {} {y} {z}\nv {x} {} {}\nf -3 -2 -1\n",
            x + side,
            y + side,
            z + rise
        )
    };
    let obj = triangle("ground", [5e5, 4.5e6, 1000.1], 900.0, 0.0)
        + &triangle("standing", [500_010.1, 4_500_010.1, 1000.1], 1.0, 1.0)
        + &triangle("beside", [500_011.11, 4_500_010.1, 1000.1], 1.0, -0.3)
        + &triangle("far", [0.0; 3], 1.0, 0.0);
    let document = read(&[("a.obj", &obj)]).remove(0);
    let mut world = WideWorld3::new();
    for body in document.wide_bodies3(0) {
        world.insert(body).unwrap();
    }
    world.detect().unwrap();
    let name = |id| document.name(world.tag(id).unwrap());
    let found: Vec<_> = (world.contacts().iter())
        .map(|at| format!("{} {} {}", name(at.a()), name(at.b()), at.relation()))
        .collect();
    assert_eq!(
        found,
        ["beside ground touching", "ground standing touching"]
    );
    assert!(document.warnings().is_empty());

    let stl = "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 5000000.01 0\nvertex 1 5000000.02 0\nvertex 0 5000001 0\nendloop\nendfacet\nendsolid";
    let body = read(&[("a.stl", stl)])[0].wide_bodies3(0).next().unwrap();
    let second = body.pose().transform_point(body.shape().vertices()[1]);
    assert!((second.y - 5_000_000.02).abs() < 1e-6);
}
