//! Coordinates far from the origin, in each command.

use serde_json::{Value, json};

use crate::Desk;

const SHIPS: &str = "id,easting,northing,radius\nA,500000.00,4500000.10,2\nB,500000.00,4500004.15,2\n\
    C,500000.00,6500000.08,2\nD,500000.00,6500004.04,2\n";

fn square(x: f64, y: f64, side: f64) -> String {
    let [right, top] = [x + side, y + side];
    format!("POLYGON (({x} {y}, {right} {y}, {right} {top}, {x} {top}, {x} {y}))\n")
}

fn answer(question: Value) -> Value {
    let desk = Desk::with(&[("q.jsonl", &question.to_string())]);
    let reply: Value = serde_json::from_str(&desk.quiet_output("query q.jsonl")).unwrap();
    assert!(reply.get("error").is_none(), "{reply}");
    reply["answer"].clone()
}

fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    assert!(
        (found.as_f64().unwrap() - expected).abs() < tolerance,
        "{found} is not {expected}"
    );
}

#[test]
fn a_gap_of_five_centimetres_stays_beside_a_row_2000_km_away() {
    let in_space = SHIPS
        .replace("easting,northing", "y,z")
        .replace('\n', ",7e6\n")
        .replacen("7e6", "x", 1);
    let desk = Desk::with(&[("ships.csv", SHIPS), ("space.csv", &in_space)]);
    assert!(
        desk.quiet_output("pairs ships.csv")
            .ends_with("ny\n0,C,D,overlapping,0.03999996,0,1\n")
    );
    assert!(
        desk.quiet_output("pairs space.csv --3d")
            .ends_with("nz\n0,C,D,overlapping,0.03999996,0,0,1\n")
    );
}

#[test]
fn a_far_body_changes_no_byte_of_the_other_pairs() {
    let houses = square(144.9629, -37.8101, 9e-5)
        + &square(144.963, -37.8101, 1e-4)
        + &square(144.96305, -37.81005, 1e-4);
    for (name, near, far) in [
        (
            "a.csv",
            "x,y,r\n0,0.1,0.7\n1.4,0.1,0.7\n0.3,0.9,0.2\n",
            "3e9,-2e6,5\n".to_owned(),
        ),
        ("a.csv", SHIPS, "E,0,0,1\n".to_owned()),
        ("a.wkt", &houses, square(142.1, -36.7001, 1e-4)),
        // It is huge, and has a side in line with that of a house.
        ("a.wkt", &houses, square(144.963, 100.0, 1e5)),
    ] {
        let [alone, together] = [near.to_owned(), near.to_owned() + &far]
            .map(|content| Desk::with(&[(name, &content)]).output(&format!("pairs {name}")));
        assert!(alone.lines().count() > 1);
        assert_eq!(together, alone);
    }
}

#[test]
fn events_follow_centimetres_and_a_ship_that_sails_far() {
    let track = "frame,id,x,y\n0,a,1,1\n0,b,1,4.99\n1,a,5e5,4500000.1\n1,b,5e5,4500004.09\n\
        2,a,5e5,4500000.1\n2,b,5e5,4500004.11\n3,a,5e5,6500000.1\n3,b,5e5,6500004.09\n";
    assert_eq!(
        Desk::with(&[("a.csv", track)]).quiet_output("pairs a.csv --radius 2 --events"),
        "frame,a,b,event\n0,a,b,began\n2,a,b,ended\n3,a,b,began\n"
    );
}

#[test]
fn what_is_too_large_for_f32_gets_a_warning_with_its_name() {
    let pipe = "POINT (0 0)\nLINESTRING (500000.01 4500000.01, 500000.01 6500000.05)";
    let done = Desk::with(&[("a.wkt", pipe)])
        .command("pairs a.wkt")
        .output()
        .unwrap();
    let warning = String::from_utf8(done.stderr).unwrap();
    assert!(
        warning.contains("warning") && warning.contains("line 2"),
        "{warning}"
    );
}

#[test]
fn a_picture_is_the_same_far_from_the_origin() {
    let [near, far] = [0.0, 4e12].map(|x| {
        let content = square(x, 0.0, 1.0) + &square(x + 0.75, 0.5, 1.0);
        let desk = Desk::with(&[("a.wkt", &content)]);
        desk.output("draw a.wkt --ids --boxes --out a.svg");
        String::from_utf8(desk.read("a.svg")).unwrap()
    });
    assert_eq!(far, near);
}

#[test]
fn a_question_keeps_its_centimetres() {
    let ball = |y: f64| json!({"circle": {"center": [500_000.1, y], "radius": 2}});
    let ask =
        |query: &str, y: f64| answer(json!({"query": query, "a": ball(4_500_000.1), "b": ball(y)}));
    assert_eq!(ask("relate", 4_500_004.15), "apart");
    assert_eq!(ask("relate", 4_500_004.1), "touching");
    let contact = ask("contact", 4_500_004.06);
    assert_near(&contact["depth"], 0.04, 1e-6);
    assert_near(&contact["points"][0][0], 500_000.1, 1e-6);
    assert_near(&contact["points"][0][1], 4_500_002.08, 0.021);

    let cube = |z: f64| json!({"box": {"center": [0, 7e6, z], "size": [1, 1, 1]}});
    let contact =
        answer(json!({"query": "contact", "a": cube(3_000_000.01), "b": cube(3_000_000.98)}));
    assert_near(&contact["depth"], 0.03, 1e-6);
}

#[test]
fn a_ray_or_sweep_of_2000_km_keeps_them_too() {
    let post =
        json!({"triangle": [[2_000_000.03, 0.01], [2_000_000.03, 0.05], [2_000_000.06, 0.03]]});
    let ray = |y: f64| {
        answer(
            json!({"query": "ray", "origin": [0.01, 100], "direction": [1, (y - 100.0) / 2_000_000.02], "b": post}),
        )
    };
    assert_near(&ray(0.02), 2_000_000.02, 1e-6);
    assert_eq!(ray(0.0), Value::Null);

    let ball = json!({"circle": {"center": [0.01, 0.03], "radius": 0.5}});
    let sweep = |x: f64| answer(json!({"query": "sweep", "a": ball, "motion": [x, 0], "b": post}));
    assert_near(&sweep(4e6), 1_999_999.52 / 4e6, 1e-12);
    assert_eq!(sweep(1_999_999.51), Value::Null);
    assert_eq!(sweep(1e6), Value::Null);
}
