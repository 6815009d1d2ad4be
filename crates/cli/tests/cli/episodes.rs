use std::collections::BTreeMap;

use crate::{Desk, WALKERS};

#[test]
fn an_episode_has_its_frames_its_length_and_its_end() {
    let timed = "t,id,x,y\n0.1,a,0,0\n0.1,b,1,0\n0.3,a,0,0\n0.3,b,1,0\n0.4,a,0,0\n0.4,b,5,0\n";
    let dated = timed.replace("0.", "2024-01-31 9:30:0");
    let desk = Desk::with(&[
        ("a.csv", WALKERS),
        ("b.csv", timed),
        ("c.csv", &dated),
        ("wall.wkt", "POINT (0 0)"),
    ]);
    for (files, expected) in [
        ("a.csv", "9,10,0,1,2,1,lost\n2,10,3,3,1,0,open\n"),
        ("b.csv", "a,b,0.1,0.3,2,0.2,parted\n"),
        (
            "c.csv",
            "a,b,2024-01-31 9:30:01,2024-01-31 9:30:03,2,2,parted\n",
        ),
        (
            "b.csv wall.wkt",
            "b,0,0.1,0.3,2,0.2,parted\na,0,0.1,0.4,3,0.3,open\n",
        ),
    ] {
        let output = desk.quiet_output(&format!("pairs {files} --radius 0.5 --durations"));
        assert_eq!(
            output,
            format!("a,b,first,last,frames,duration,end\n{expected}")
        );
    }
}

#[test]
fn episodes_agree_with_a_look_at_each_pair() {
    const FRAMES: usize = 600;
    const BODIES: usize = 6;
    // Bodies meet where they are on the same one of three spots. Now and then one is missing, but never the first.
    let spot = |frame: usize, body: usize| {
        let hash =
            ((frame / (1 + body % 3) * 31 + body) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
        (body == 0 || !hash.is_multiple_of(5)).then_some(hash / 5 % 3)
    };
    let mut table = String::from("frame,id,x,y\n");
    for frame in 0..FRAMES {
        table.extend(
            (0..BODIES)
                .filter_map(|body| Some(format!("{frame},{body},{},0\n", spot(frame, body)?))),
        );
    }
    let desk = Desk::with(&[("a.csv", &table)]);
    for gap in [0, 1, 4, 1000] {
        let mut expected = BTreeMap::new();
        for (a, b) in (0..BODIES).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let meet =
                |&frame: &usize| spot(frame, a).is_some() && spot(frame, a) == spot(frame, b);
            let frames: Vec<_> = (0..FRAMES).filter(meet).collect();
            for run in frames.chunk_by(|earlier, later| later - earlier <= gap + 1) {
                let (first, last) = (run[0], run[run.len() - 1]);
                let end = match spot(last + 1, a).and(spot(last + 1, b)) {
                    _ if last + 1 == FRAMES => "open",
                    Some(_) => "parted",
                    None => "lost",
                };
                expected.insert(
                    (last, a, b),
                    format!(
                        "{a},{b},{first},{last},{},{},{end}",
                        run.len(),
                        last - first
                    ),
                );
            }
        }
        assert!(expected.len() > 300 || gap > FRAMES);
        let output = desk.quiet_output(&format!(
            "pairs a.csv --radius 0.25 --durations --gap {gap}"
        ));
        assert!(output.lines().skip(1).eq(expected.values()), "gap {gap}");
    }
}
