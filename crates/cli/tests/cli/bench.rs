use serde_json::Value;

use crate::{Desk, WALKERS};

#[test]
fn json_has_each_case_and_strategy() {
    let desk = Desk::with(&[]);
    let report: Value = serde_json::from_str(&desk.output(
        "bench --scene uniform --bodies 200,400 --threads 1,2 --seconds 0.01 --json --chart c.svg",
    ))
    .unwrap();
    let cases = report["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 4);
    for case in cases {
        let names: Vec<_> = case["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["strategy"].as_str().unwrap())
            .collect();
        assert_eq!(
            names,
            ["auto", "grid", "quadtree", "rtree", "sweep", "brute"]
        );
        assert!(
            (0.7..1.3)
                .contains(&(case["pairs"].as_f64().unwrap() / case["bodies"].as_f64().unwrap()))
        );
    }
    assert!(
        String::from_utf8(desk.read("c.svg"))
            .unwrap()
            .contains(">quadtree<")
    );
}

#[test]
fn it_runs_on_the_users_own_file() {
    let table = Desk::with(&[("a.csv", WALKERS)])
        .output("bench a.csv --radius 0.5 --seconds 0.01 --threads 1");
    assert!(
        table.starts_with("a.csv: 3 bodies, 1 pairs a frame, 1 thread")
            && table.contains("Recommended: "),
        "{table}"
    );
}

/// Bodies come and go, one changes its size, and two meet only across the border of a period of 10.
const COMERS: &str = "frame,id,x,y,radius\n0,1,0.2,0,0.5\n0,2,9.8,0,0.5\n0,3,1,0,0.5\n\
                      1,1,0.2,0,0.5\n1,3,2,0,1.5\n1,4,3,0,0.5\n2,2,9.8,0,0.5\n2,4,0.5,0,0.5\n";

#[test]
fn frames_and_particles_find_the_contacts_that_pairs_lists() {
    let desk = Desk::with(&[("a.csv", COMERS), ("one.csv", "x,y,radius\n0,0,1\n1,0,1\n")]);
    for (input, frames, contacts) in [
        ("a.csv", 3, 3),
        ("a.csv --period 10,none", 3, 5),
        ("one.csv", 1, 1),
    ] {
        assert_eq!(
            desk.output(&format!("pairs {input}")).lines().count(),
            1 + contacts
        );
        for work in ["frames", "particles"] {
            let line = format!(
                "bench {input} --work {work} --seconds 0.01 --threads 1 --json --chart c.svg"
            );
            let report: Value = serde_json::from_str(&desk.output(&line)).unwrap();
            assert_eq!(report["work"], work);
            let case = &report["cases"][0];
            let mean = case["pairs"].as_f64().unwrap();
            assert_eq!((mean * frames as f64).round(), contacts as f64, "{line}");
            let results = case["results"].as_array().unwrap();
            assert!(
                results
                    .iter()
                    .any(|result| result["strategy"] == report["recommendation"])
            );
            assert!(
                results
                    .iter()
                    .all(|result| result["mean_ms"].as_f64() > Some(0.0))
            );
        }
    }
}

#[test]
fn skins_are_tried_only_where_there_are_frames() {
    let desk = Desk::with(&[("a.csv", COMERS), ("one.csv", "x,y\n0,0\n1,0\n")]);
    let table = desk.output("bench a.csv --work particles --seconds 0.01");
    assert!(
        table.contains("pairs, skin 0.5 ") && table.contains("6 nearest"),
        "{table}"
    );
    let table = desk.output("bench one.csv --radius 1 --work particles --seconds 0.01");
    assert!(
        !table.contains("skin") && table.ends_with("Recommended: pairs\n"),
        "{table}"
    );
}

#[test]
fn work_that_cannot_be_timed_is_refused() {
    let desk = Desk::with(&[("a.csv", COMERS), ("a.wkt", "POLYGON((0 0,1 0,0 1,0 0))\n")]);
    for (line, cause) in [
        ("bench --work frames", "<FILE>"),
        ("bench a.wkt --work particles", "--work frames"),
        ("bench a.csv --period 10,10", "--period needs"),
        (
            "bench a.csv --work particles --strategy grid",
            "no strategies",
        ),
        ("bench a.csv --work particles --period 4,4", "half"),
    ] {
        assert!(desk.error(line).contains(cause), "{line}");
    }
}
