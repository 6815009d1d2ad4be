use crate::{Run, plan};

fn grid(side: usize, is_blocked: impl Fn(usize, usize) -> bool) -> String {
    let row = |y: usize| {
        (0..side)
            .map(|x| if is_blocked(x, y) { '@' } else { '.' })
            .chain(['\n'])
            .collect::<String>()
    };
    format!(
        "type octile\nheight {side}\nwidth {side}\nmap\n{}",
        (0..side).map(row).collect::<String>()
    )
}

#[test]
fn mistakes_get_a_clear_error_and_leave_no_file() {
    let two_rooms = plan(&[[0.0, 0.0, 5.0, 5.0], [6.0, 0.0, 9.0, 5.0]]);
    for (map, flags, part) in [
        (&two_rooms[..], "", "--exit"),
        (
            &two_rooms,
            "--exit=20,0,21,1",
            "the exit 20,0,21,1 cannot be reached",
        ),
        (
            &two_rooms,
            "--agents 5 --start=0,0,5,5 --exit=8,0,9,1",
            "no exit can be reached",
        ),
        (
            &two_rooms,
            "--agents 5 --start=0,0,5,5 --exit=0,0,1,1 --exit=8,0,9,1",
            "the exit 8,0,9,1 cannot be reached",
        ),
        (
            &two_rooms,
            "--start=-5,0,-1,5 --exit=0,0,1,1",
            "outside the floor",
        ),
        (
            &two_rooms,
            "--agents 900 --exit=0,0,1,1",
            "900 people do not fit",
        ),
        (&two_rooms, "--exit=0,0,1", "four finite numbers"),
        (&two_rooms, "--exit=0,0,1,1 --fps 0", "--fps"),
        ("LINESTRING (0 0, 1 1)", "--exit=0,0,1,1", "no floor"),
        (&plan(&[[0.0, 0.0, 9e4, 9e4]]), "--exit=0,0,1,1", "limit"),
        (
            &plan(&[[6.4, 50.9, 6.401, 50.901]]),
            "--exit=6.4,50.9,6.401,50.901",
            "not degrees",
        ),
    ] {
        let run = Run::new(map, flags);
        assert!(run.error().contains(part), "{flags}: {}", run.error());
        assert!(!run.folder.path().join("t.csv").exists());
    }
}

#[test]
fn people_start_only_where_they_can_leave_a_grid_by_its_border() {
    // The largest has so coarse a lattice that its walls run midway between two nodes.
    for side in [20, 510] {
        let is_blocked =
            |x: usize, y: usize| x % 10 > 2 && y % 10 > 2 && (x % 10, y % 10) != (6, 6);
        let tracks = Run::new(&grid(side, is_blocked), "--agents 400 --seconds 4").tracks();
        assert_eq!(tracks.len(), 400);
        assert!(
            tracks
                .iter()
                .flatten()
                .all(|at| at.x % 10.0 < 3.0 || at.y % 10.0 < 3.0)
        );
    }
    assert!(
        Run::new(&grid(8, |_, _| false), "--agents 20")
            .summary()
            .contains("all 20 people left")
    );
}

#[test]
fn a_plan_in_utm_metres_keeps_its_coordinates() {
    let room = "POLYGON ((500000 5800000, 500006 5800000, 500006 5800004, 500000 5800004, 500000 5800000))";
    let run = Run::new(room, "--agents 10 --exit=500005,5800000,500006,5800004");
    assert!(
        run.summary()
            .contains("500005,5800000,500006,5800004      10"),
        "{}",
        run.summary()
    );
    assert!(
        run.tracks()
            .iter()
            .flatten()
            .all(|at| (500_000.0..=500_005.0).contains(&at.x))
    );
}

#[test]
fn each_scene_empties() {
    for scene in [
        "stadium --agents 400",
        "bottleneck",
        "lanes --agents 7",
        "city --agents 500",
        "city --agents 0",
    ] {
        assert!(
            Run::new("", &format!("--scene {scene} --seconds 400"))
                .summary()
                .contains(": all "),
            "{scene}"
        );
    }
}

#[test]
fn a_crowd_that_cannot_fit_is_refused_before_it_is_made() {
    for scene in ["stadium", "bottleneck", "lanes"] {
        let error = Run::new(
            "",
            &format!("--scene {scene} --agents 10000000 --max-memory 4"),
        )
        .error();
        assert!(
            error.contains("not enough memory") && error.contains("the limit is 4.00 GB"),
            "{error}"
        );
    }
    let hall = plan(&[[0.0, 0.0, 500.0, 500.0]]);
    let error = Run::new(&hall, "--agents 10000000 --exit=0,0,1,1 --max-memory 1000").error();
    assert!(error.contains("10000000 people do not fit"), "{error}");
}

#[test]
fn a_door_too_narrow_for_a_huge_floor_is_named_as_the_reason() {
    let boxes = [
        [0.0, 0.0, 10.0, 10.0],
        [10.0, 4.6, 11.0, 5.4],
        [11.0, 0.0, 20.0, 10.0],
        [2100.0, 2100.0, 2101.0, 2101.0],
    ];
    let error = Run::new(&plan(&boxes), "--start=0,0,8,8 --exit=19,0,20,10").error();
    assert!(error.contains("narrower than the 2.00 m"), "{error}");
}
