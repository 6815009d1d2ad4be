//! Meshes and other shapes in space, in each command.

use serde_json::{Value, json};

use crate::Desk;

const ROOM: &str = "o floor\nv 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 0 4\nf 1 2 3 4\n\
    o =<fin>\nv 1 -0.25 1\nv 1 1 1\nv 1 1 2\nf 5 6 7\no roof\nv 0 9 0\nv 4 9 0\nv 0 9 4\nf 8 9 10\n";
const BALLS: &str = "id,x,y,z,r\nlow,3,0.25,2,0.5\nhigh,3,5,3,0.5\n";

fn desk() -> Desk {
    Desk::with(&[
        ("room.obj", ROOM),
        (
            "post.obj",
            "v 0.5 8 0.5\nv 0.5 10 0.5\nv 1 10 0.5\nf 1 2 3\n",
        ),
        ("bad.obj", "v 0 0 0\nf 1 2 3\n"),
        ("balls.csv", BALLS),
    ])
}

fn reply(desk: &Desk, question: &str) -> Value {
    std::fs::write(desk.0.path().join("q.jsonl"), question).unwrap();
    serde_json::from_str(&desk.output("query q.jsonl")).unwrap()
}

#[test]
fn meshes_meet_each_other_and_spheres() {
    let desk = desk();
    let header = "frame,a,b,relation,depth,nx,ny,nz\n";
    let within = desk.output("pairs room.obj");
    assert!(within.starts_with(&format!("{header}0,'=<fin>,floor,overlapping,0.25,")));
    assert_eq!(within.lines().count(), 2);
    assert_eq!(
        desk.output("pairs post.obj room.obj --events"),
        "frame,a,b,event\n0,0,roof,began\n"
    );
    assert_eq!(
        desk.output("pairs room.obj balls.csv --3d"),
        format!("{header}0,floor,low,overlapping,0.25,0,1,0\n")
    );
    for (line, cause) in [
        ("pairs room.obj balls.csv", "a mesh is 3D"),
        ("draw balls.csv room.obj --out a.svg", "a mesh is 3D"),
        ("pairs room.obj --period 9,9", "three lengths"),
        ("pairs room.obj --period 3,3,3", "period"),
    ] {
        assert!(desk.error(line).contains(cause), "{line}");
    }
}

#[test]
fn a_mesh_is_turned_and_then_moved() {
    // Half a turn about x puts the roof at y = -9, and z below zero.
    let mesh = json!({"mesh": {"file": "room.obj", "at": [0, 2, 0], "rotation": [3, 0, 0, 0]}});
    let ray = json!({"query": "ray", "origin": [1, -10, -1], "direction": [0, 1, 0], "b": mesh});
    assert_eq!(reply(&desk(), &ray.to_string())["answer"], 3.0);
}

#[test]
fn a_bad_solid_gets_an_error_with_its_cause() {
    let desk = desk();
    for (shape, cause) in [
        (
            r#"{"box": {"center": [0, 0, 0], "size": [1, 1, 1], "rotation": [0, 0, 0, 0]}}"#,
            "zero quaternion",
        ),
        (
            r#"{"mesh": {"file": "room.obj", "rotation": [0, NaN, 0, 1]}}"#,
            "`rotation`",
        ),
        (r#"{"mesh": {"file": "bad.obj"}}"#, "index of a vertex"),
        (r#"{"mesh": {"file": "balls.csv"}}"#, "not OBJ, STL or glTF"),
        (r#"{"hull": [[0, 0, NaN]]}"#, "shape `a`"),
        (
            r#"{"capsule": {"a": [0, 0, 0], "b": [1, 1], "radius": 1}}"#,
            "`b` has 2 numbers, and needs 3",
        ),
    ] {
        let reply = reply(&desk, &format!(r#"{{"query": "build", "a": {shape}}}"#));
        assert!(reply["error"].as_str().unwrap().contains(cause), "{reply}");
    }
}

#[test]
fn scenes_and_questions_are_drawn_from_three_sides() {
    let desk = desk();
    let drawn = |what: &str| {
        desk.output(&format!("draw {what} --out a.svg"));
        String::from_utf8(desk.read("a.svg")).unwrap()
    };
    let room = drawn("room.obj --ids --boxes");
    for part in [
        ">=&lt;fin&gt;<",
        "class=\"overlapping\"",
        "class=\"bounds\"",
        "class=\"contacts\"",
    ] {
        assert_eq!(room.matches(part).count(), 3, "{part}");
    }
    assert_eq!(drawn("balls.csv --3d --ids").matches(">high<").count(), 3);

    let sweep = json!({"query": "sweep", "a": {"point": [3, 5, 2]}, "motion": [0, -9, 0], "b": {"mesh": {"file": "room.obj"}}});
    std::fs::write(desk.0.path().join("q.jsonl"), sweep.to_string()).unwrap();
    assert_eq!(drawn("q.jsonl").matches("class=\"inactive\"").count(), 3);
}
