use std::fs;
use std::process::Command;

use crate::{Run, plan, room_with_door};

#[test]
fn the_limit_is_no_error_and_all_pictures_are_written() {
    let run = Run::new("", "--scene bottleneck --seconds 10 --gif");
    let inside = run
        .tracks()
        .iter()
        .filter(|track| track.len() == 51)
        .count();
    assert!(run.summary().starts_with(&format!(
        "bottleneck: {inside} of 200 people are still inside after 10.0 s"
    )));
    for (name, start) in [
        ("density.png", &b"\x89PNG"[..]),
        ("remaining.png", b"\x89PNG"),
        ("replay.gif", b"GIF89a"),
        ("replay.html", b"<!doctype"),
    ] {
        assert!(run.read(name).starts_with(start), "{name}");
    }
}

#[test]
fn frames_between_steps_are_interpolated() {
    let (boxes, flags) = room_with_door(1.0, 3);
    let [coarse, fine] =
        [5, 30].map(|fps| Run::new(&plan(&boxes), &format!("{flags} --fps {fps}")).tracks());
    for (coarse, fine) in coarse.iter().zip(&fine) {
        assert!(
            coarse
                .iter()
                .zip(fine.iter().step_by(6))
                .all(|(a, b)| a.distance(*b) < 0.002)
        );
        assert!(fine[1].distance(fine[0].lerp(fine[3], 1.0 / 3.0)) < 0.002 && fine[1] != fine[0]);
    }
}

#[test]
fn a_maps_name_stays_text_in_the_replay() {
    let folder = tempfile::tempdir().unwrap();
    let name = if cfg!(windows) {
        "a&b.wkt"
    } else {
        "<!--<script>&.wkt"
    };
    fs::write(folder.path().join(name), plan(&[[0.0, 0.0, 5.0, 5.0]])).unwrap();
    let done = Command::new(env!("CARGO_BIN_EXE_crowd"))
        .current_dir(&folder)
        .args(["--map", name, "--exit=0,0,1,1"])
        .output();
    assert!(done.unwrap().status.success());
    let page = fs::read_to_string(folder.path().join("crowd-out/replay.html")).unwrap();
    let data = page
        .split_once("application/json\">")
        .unwrap()
        .1
        .split_once('<')
        .unwrap()
        .0;
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(data).unwrap()["name"],
        name
    );
}
