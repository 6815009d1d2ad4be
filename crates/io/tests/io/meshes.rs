//! OBJ and STL.

use std::fs;

use jostle::{Shape3, Vec3};
use jostle_io::{Document, ErrorKind, Format, ReadOptions, read_mesh};

use crate::parse;

pub const OBJECTS: &str = "mtllib gone.mtl\no floor\nv 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nusemtl wood\nf 1 2 3 4\n\
    o fin\nv 1 -1 1\nv 1 1 1\nv 1 1 3\nf 5 6 7\n";
pub const SOLID: &str = "solid fin\nfacet normal 1 0 0\nouter loop\nvertex 1 -1 1\nvertex 1 1 1\nvertex 1 1 3\n\
    endloop\nendfacet\nendsolid fin\n";
pub const FIN: Corners = [[1.0, -1.0, 1.0], [1.0, 1.0, 1.0], [1.0, 1.0, 3.0]];

pub type Corners = [[f32; 3]; 3];

pub fn binary_stl(header: &str, triangles: &[Corners]) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend((triangles.len() as u32).to_le_bytes());
    for corners in triangles {
        let numbers = [f32::NAN; 3].iter().chain(corners.as_flattened());
        bytes.extend(
            numbers
                .flat_map(|number| number.to_le_bytes())
                .chain([0, 0]),
        );
    }
    bytes
}

pub fn corners(mesh: &Shape3) -> Vec<Corners> {
    let corner = |index: u32| mesh.vertices()[index as usize].to_array();
    mesh.triangles()
        .iter()
        .map(|triangle| triangle.map(corner))
        .collect()
}

/// Each body's id and triangles.
pub fn meshes(document: &Document) -> Vec<(String, Vec<Corners>)> {
    let bodies = document.bodies3(0);
    bodies
        .map(|body| (document.name(body.tag()).to_string(), corners(body.shape())))
        .collect()
}

#[track_caller]
pub fn assert_refused(name: &str, content: impl AsRef<[u8]>, kind: ErrorKind, cause: &str) {
    let error = parse(name, content).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

#[test]
fn each_object_is_a_body_in_space() {
    let document = parse("a.obj", OBJECTS).unwrap();
    let floor = vec![
        [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 0.0, 2.0]],
        [[0.0, 0.0, 0.0], [2.0, 0.0, 2.0], [0.0, 0.0, 2.0]],
    ];
    assert_eq!(
        meshes(&document),
        [("fin".into(), vec![FIN]), ("floor".into(), floor)]
    );
    assert!(document.format().is_mesh() && document.warnings().is_empty());
    assert!(document.bodies(0).next().is_none() && document.particles(0).is_none());

    let options = ReadOptions::new().with_scale(2.0).with_3d(true);
    let scaled = Document::parse("a.obj", OBJECTS.as_bytes(), &options).unwrap();
    assert_eq!(
        meshes(&scaled)[0].1,
        [FIN.map(|corner| corner.map(|it| 2.0 * it))]
    );
}

#[test]
fn one_mesh_has_the_triangles_in_the_files_order() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("A.OBJ");
    fs::write(&path, format!("{OBJECTS}o floor\nf 1 1 2\n")).unwrap();
    let mesh = read_mesh(&path).unwrap();
    assert_eq!(
        corners(&mesh)[2..],
        [FIN, [[0.0; 3], [0.0; 3], [2.0, 0.0, 0.0]]]
    );
    assert_eq!(mesh.vertices().len(), 7);
    let document = Document::read(&path, &ReadOptions::new()).unwrap();
    assert_eq!(meshes(&document)[1].1.len(), 3);

    fs::write(&path, "{}").unwrap();
    assert_eq!(read_mesh(&path).unwrap_err().kind(), ErrorKind::Unsupported);
}

#[test]
fn an_obj_as_people_save_it_reads_like_a_clean_one() {
    let clean = meshes(&parse("a.obj", OBJECTS).unwrap());
    for (from, to) in [
        ("mtllib", "\u{feff}# C:\\models\\\nmtllib"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        (" ", " \t"),
        ("\no ", "\n  o "),
        ("\no ", "\ng default\no "),
        ("o f", "g f"),
        ("f 5 6 7", "f -3 -2 -1 # the last"),
        ("f 5 6 7\n", "vt 0\nvn -1.#IND 0 0\nf 5/1/1 6//9 7/1"),
        ("f 1 2 3 4", "f 1 2 3\ng rest\nusemtl\nf 1 \\\n3 4"),
        ("v 2 0 2", "v +2.0 0 2e0 1 0.5 0 1"),
    ] {
        for name in ["A.OBJ", "unnamed"] {
            let document = parse(name, OBJECTS.replace(from, to)).unwrap();
            assert_eq!(meshes(&document), clean, "{to:?}");
            assert!(document.warnings().is_empty(), "{to:?}");
        }
    }
}

#[test]
fn a_concave_face_keeps_its_notch_from_any_first_corner() {
    // An L of three squares, on a slope that stretches each by 1.25.
    let ring = [[0, 0], [8, 0], [8, 4], [4, 4], [4, 8], [0, 8]];
    let vertices = ring
        .map(|[x, y]| format!("v {x} {y} {}\n", y * 3 / 4))
        .concat();
    for (first, step) in (0..6).flat_map(|first| [(first, 1), (first, 5)]) {
        let face: String = (0..6)
            .map(|at| format!(" {}", (first + at * step) % 6 + 1))
            .collect();
        let document = parse("a.obj", format!("{vertices}f{face}")).unwrap();
        let area = |corners: &Corners| {
            let [a, b, c] = corners.map(Vec3::from);
            (b - a).cross(c - a).length() / 2.0
        };
        assert_eq!(
            meshes(&document)[0].1.iter().map(area).sum::<f32>(),
            60.0,
            "{face}"
        );
    }
}

#[test]
fn a_face_that_crosses_itself_leaves_no_hole() {
    let document = parse("a.obj", "v 0 0 0\nv 4 0 0\nv 1 3 0\nv 3 3 0\nf 1 2 3 4").unwrap();
    assert_eq!(meshes(&document)[0].1.len(), 2);
    assert!(document.warnings()[0].contains("cross themselves"));
}

#[test]
fn what_is_passed_over_or_rounded_is_named() {
    let document = parse("a.obj", format!("{OBJECTS}l 1 2 3\nl 1 2\np 4\nv1 2 3\n")).unwrap();
    assert_eq!(meshes(&document)[0].1, [FIN]);
    let expected = [
        "line 17: the statement `v1` is passed over",
        "points are passed over (1)",
        "lines are passed over (2)",
    ];
    assert_eq!(document.warnings(), expected);

    let far = parse(
        "a.obj",
        "v 0 5000000.1 0\nv 9 5000000 0\nv 0 5000009 0\nf 1 2 3",
    )
    .unwrap();
    assert!(far.warnings()[0].contains("far from the origin"));
}

#[test]
fn a_bad_obj_is_refused_with_its_cause() {
    for (from, to, cause) in [
        (
            "f 5 6 7",
            "f 5 6 8",
            "line 13 has the index of a vertex that is not there",
        ),
        ("f 5 6 7", "f 0 6 7", "not there"),
        ("f 5 6 7", "f -8 6 7", "not there"),
        ("f 5 6 7", "f 5 6 /7", "not there"),
        ("f 5 6 7", "f 5 6 x", "line 13: a face's corner"),
        ("f 5 6 7\n", "f 5 6", "line 13: a face has fewer"),
        ("f 5 6 7\n", "f 5 6 7 \\", "cut short"),
        ("v 1 1 3", "v 1 1", "line 12: a vertex needs three numbers"),
        (
            "v 1 1 3",
            "v 1,5 1 3",
            "line 12: a vertex needs three numbers",
        ),
        (
            "v 2 0 2",
            "v 2 nan 2",
            "`floor` has a coordinate that is NaN",
        ),
        ("\nf ", "\nl ", "no triangle; lines are passed over"),
    ] {
        assert_refused("a.obj", OBJECTS.replace(from, to), ErrorKind::Broken, cause);
    }
}

#[test]
fn a_table_that_looks_like_a_mesh_stays_a_table() {
    for table in ["v x y\nf 1 2\n", "solid x y\n1 2 3\n"] {
        assert_eq!(parse("a.txt", table).unwrap().format(), Format::Table);
    }
}

#[test]
fn an_stl_as_people_save_it_reads_like_a_clean_one() {
    let texts = [
        SOLID.to_owned(),
        SOLID.to_uppercase(),
        format!("\u{feff}  {}", SOLID.replace('\n', "\r\n")),
        SOLID.replace(" fin", ""),
        SOLID.replace("normal 1 0 0", "normal nan nan nan"),
        format!("solid none\nendsolid none\n{SOLID}"),
    ];
    let binaries = ["", "solid fin\nfacet", "glTF"].map(|header| binary_stl(header, &[FIN]));
    for content in texts.map(String::into_bytes).iter().chain(&binaries) {
        for name in ["A.STL", "unnamed"] {
            assert_eq!(
                meshes(&parse(name, content).unwrap()),
                [("0".into(), vec![FIN])]
            );
        }
    }
    let padded = [&binaries[1][..], b"\r\n"].concat();
    assert_eq!(meshes(&parse("a.stl", padded).unwrap())[0].1, [FIN]);
    assert_eq!(
        meshes(&parse("a.stl", SOLID.repeat(2)).unwrap())[0].1,
        [FIN; 2]
    );
}

#[test]
fn a_bad_stl_is_refused_with_its_cause() {
    let whole = binary_stl("solid ", &[FIN; 2]);
    let counting = |count: u32| [&whole[..80], &count.to_le_bytes(), &whole[84..]].concat();
    for (content, cause) in [
        (
            whole[..150].to_vec(),
            "needs 184 bytes, and the file has 150",
        ),
        (whole[..82].to_vec(), "cut short"),
        (counting(u32::MAX), "count of triangles"),
        (counting(1), "count of triangles"),
        (binary_stl("", &[]), "no triangle"),
        (binary_stl("", &[[[f32::NAN; 3]; 3]]), "NaN"),
        (Vec::new(), "no triangle"),
        (SOLID[..60].into(), "`endsolid` is missing"),
        (
            format!("{SOLID}{}", SOLID.replace("1 1 3", "1 nan 3")).into(),
            "line 11: a facet",
        ),
    ] {
        assert_refused("a.stl", content, ErrorKind::Broken, cause);
    }
}
