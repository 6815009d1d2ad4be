use crate::{Desk, WALKERS};

#[test]
fn it_draws_the_asked_frame_by_the_extension() {
    let desk = Desk::with(&[
        ("a.csv", WALKERS),
        ("q.jsonl", include_str!("../cases/basic.jsonl")),
    ]);
    desk.output("draw a.csv --radius 0.5 --frame 1 --ids --boxes --cells --out a.svg");
    let svg = String::from_utf8(desk.read("a.svg")).unwrap();
    for part in [
        "frame 1: 2 bodies, 1 contact",
        "class=\"touching\"",
        "class=\"bounds\"",
        "class=\"cells\"",
        ">10<",
    ] {
        assert!(svg.contains(part), "{part}");
    }
    desk.output("draw q.jsonl --out q.png");
    assert!(desk.read("q.png").starts_with(b"\x89PNG"));

    assert!(
        desk.error("draw a.csv --frame 2 --out b.svg")
            .contains("no frame 2")
    );
    assert!(
        desk.error("draw q.png --out q.png")
            .contains("another --out")
    );
}
