//! Ships in UTM metres, against separating axes in `f64`.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::fmt::Write;

use jostle::DVec2;
use jostle_scenes::Random;
use serde_json::json;

use crate::Desk;

const PAIRS: usize = 1000;
const TOLERANCE: f64 = 1e-4;

#[derive(Clone, Copy)]
struct Hull {
    center: DVec2,
    size: DVec2,
    heading: f64,
    has_bow: bool,
}

impl Hull {
    /// Counter-clockwise.
    fn corners(&self) -> Vec<DVec2> {
        let outline: &[[f64; 2]] = if self.has_bow {
            &[
                [-0.5, -0.5],
                [0.3, -0.5],
                [0.5, 0.0],
                [0.3, 0.5],
                [-0.5, 0.5],
            ]
        } else {
            &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]]
        };
        let turn = DVec2::from_angle(self.heading);
        let placed = |&corner| self.center + turn.rotate(DVec2::from(corner) * self.size);
        outline.iter().map(placed).collect()
    }

    fn ring(&self) -> Vec<[f64; 2]> {
        let corners = self.corners();
        corners
            .iter()
            .chain(&corners[..1])
            .map(|corner| corner.to_array())
            .collect()
    }
}

/// How deep they are in each other. It is negative if they are apart, and then no more than their gap.
fn depth([a, b]: [Hull; 2]) -> f64 {
    let [a, b] = [a.corners(), b.corners()];
    let mut least = f64::INFINITY;
    for (own, other) in [(&a, &b), (&b, &a)] {
        for (at, &corner) in own.iter().enumerate() {
            let inward = (own[(at + 1) % own.len()] - corner).perp().normalize();
            let depths = other.iter().map(|&point| (point - corner).dot(inward));
            least = least.min(depths.fold(f64::NEG_INFINITY, f64::max));
        }
    }
    least
}

/// Pairs over 2,000 km each way, which are in turn apart and deep by an amount within `range`.
fn fleet(has_bow: bool, range: [f32; 2]) -> Vec<[Hull; 2]> {
    let random = &mut Random::new(7);
    let pair = |index: usize| {
        let cell = DVec2::new((index % 32) as f64, (index / 32) as f64);
        let center = cell * 64_516.129 + random.point(0.0, 9e3).as_dvec2() / 3.0;
        let [a, b] = [(); 2].map(|()| Hull {
            center,
            size: DVec2::new(
                random.between(20.0, 400.0).into(),
                random.between(5.0, 60.0).into(),
            ) * 1.001,
            heading: f64::from(random.between(0.0, 1.0)) * TAU,
            has_bow,
        });
        let wanted = f64::from(random.between(range[0], range[1])) * [1.0, -1.0][index % 2];
        let way = random.direction().as_dvec2();
        let at = |distance: f64| {
            [
                a,
                Hull {
                    center: center + way * distance,
                    ..b
                },
            ]
        };
        let mut span = [0.0_f64, 500.0];
        for _ in 0..50 {
            let middle = span[0].midpoint(span[1]);
            span[usize::from(depth(at(middle)) < wanted)] = middle;
        }
        at(span[0])
    };
    (0..PAIRS).map(pair).collect()
}

/// The second range shows that gaps are right too, which are not printed.
fn check(name: &str, has_bow: bool, write: impl Fn(&[Hull]) -> String) {
    for range in [[0.01, 0.1], [1e-4, 1.01e-4]] {
        let fleet = fleet(has_bow, range);
        let desk = Desk::with(&[(name, &write(fleet.as_flattened()))]);
        let mut listed = BTreeMap::new();
        for row in desk.quiet_output(&format!("pairs {name}")).lines().skip(1) {
            let fields: Vec<_> = row.split(',').collect();
            let [a, b] = [1, 2].map(|at| fields[at].parse::<usize>().unwrap());
            assert_eq!((a % 2, b, fields[3]), (0, a + 1, "overlapping"));
            listed.insert(a / 2, fields[4].parse::<f64>().unwrap());
        }
        assert!(listed.keys().copied().eq((0..PAIRS).step_by(2)));
        let errors = listed
            .iter()
            .map(|(&pair, found)| (found - depth(fleet[pair])).abs());
        let worst = errors.fold(0.0, f64::max);
        println!("{name}: the worst depth is off by {worst:.1e}");
        assert!(worst < TOLERANCE);
    }
}

#[test]
fn turned_boxes_over_2000_km_are_right_to_a_tenth_of_a_millimetre() {
    check("fleet.csv", false, |hulls| {
        let mut table = "easting,northing,width,height,heading\n".to_owned();
        for Hull {
            center,
            size,
            heading,
            ..
        } in hulls
        {
            writeln!(
                table,
                "{},{},{},{},{heading}",
                center.x, center.y, size.x, size.y
            )
            .unwrap();
        }
        table
    });
}

#[test]
fn so_are_polygons_as_wkt() {
    check("fleet.wkt", true, |hulls| {
        let polygon = |hull: &Hull| {
            let corners: Vec<_> = hull
                .ring()
                .iter()
                .map(|[x, y]| format!("{x} {y}"))
                .collect();
            format!("POLYGON (({}))\n", corners.join(", "))
        };
        hulls.iter().map(polygon).collect()
    });
}

#[test]
fn so_are_polygons_as_geojson() {
    check("fleet.geojson", true, |hulls| {
        let polygon = |hull: &Hull| json!({"type": "Polygon", "coordinates": [hull.ring()]});
        hulls
            .iter()
            .map(|hull| format!("{}\n", polygon(hull)))
            .collect()
    });
}

#[test]
fn so_are_the_answers_to_questions() {
    let fleet = fleet(true, [0.01, 0.1]);
    let question = |[a, b]: &[Hull; 2]| {
        let question =
            json!({"query": "contact", "a": {"polygon": a.ring()}, "b": {"polygon": b.ring()}});
        format!("{question}\n")
    };
    let desk = Desk::with(&[("q.jsonl", &fleet.iter().map(question).collect::<String>())]);
    let replies = desk.quiet_output("query q.jsonl");
    assert_eq!(replies.lines().count(), PAIRS);
    for (reply, &pair) in replies.lines().zip(&fleet) {
        let reply: serde_json::Value = serde_json::from_str(reply).unwrap();
        let found = reply["answer"]["depth"].as_f64().unwrap_or(0.0);
        assert!((found - depth(pair).max(0.0)).abs() < TOLERANCE, "{reply}");
    }
}
