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
