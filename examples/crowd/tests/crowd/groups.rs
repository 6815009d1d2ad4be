//! What a scenario file says of its groups comes true.

use jostle::Vec2;

use crate::{FPS, Row, Run, STATION, mean, plan, scenario};

const HALL: [[f32; 4]; 1] = [[0.0, 0.0, 30.0, 20.0]];

fn in_the_hall(groups: &str) -> Run {
    let goals = "[exits]\neast = [29, 0, 30, 20]\nwest = [0, 0, 1, 20]\n\
                 [waypoints]\nnorth = [14, 18, 16, 20]\nsouth = [14, 0, 16, 2]\n";
    Run::of_scenario(&scenario(&HALL, &format!("{goals}{groups}")), "")
}

fn of_group<'a>(people: &'a [Row], group: &'a str) -> impl Iterator<Item = &'a Row> {
    people
        .iter()
        .filter(move |person| person.0["group"] == group)
}

#[test]
fn the_station_empties_and_each_group_takes_its_own_exits() {
    let run = Run::of_scenario(STATION, "--fps 0.1");
    assert!(run.seconds() < 400.0 && run.output.stderr.is_empty());
    let people = run.table("people.csv");
    for (group, count, exits) in [
        ("alighting", 450, &["street", "buses"][..]),
        ("luggage", 60, &["buses"]),
        ("boarding", 72, &["train"]),
    ] {
        assert_eq!(of_group(&people, group).count(), count);
        assert!(of_group(&people, group).all(|person| exits.contains(&&*person.0["exit"])));
    }
    // Whoever is pushed back through a gate has to pass it once more.
    let gates = &run.json()["lines"][2];
    let [forward, backward] =
        ["forward", "backward"].map(|way| gates[way]["people"].as_i64().unwrap());
    assert!(forward >= 510 && forward - backward == 510 - 72, "{gates}");
}

#[test]
fn people_stand_for_their_delay_and_then_walk_at_their_speed() {
    let run = in_the_hall(
        "[groups.slow]\ncount = 1\nstart = [3, 2, 4, 3]\nspeed = 0.5\ndelay = 7\nexits = ['east']\n\
         [groups.mixed]\ncount = 40\nstart = [2, 8, 12, 20]\nspeed = [1.5, 2]\ndelay = { mean = 10, deviation = 3 }",
    );
    let tracks = run.tracks();
    let slow = &tracks[0];
    assert!(slow[..=7 * FPS as usize].iter().all(|&at| at == slow[0]));
    assert!((slow[17 * FPS as usize].x - slow[0].x - 5.0).abs() < 0.02);

    let people = run.table("people.csv");
    let way = 29.0 - 0.14 - slow[0].x;
    assert!((people[0].number("distance_m") - way).abs() < 0.1);
    assert!((people[0].number("travel_time_s") - way / 0.5).abs() < 0.2);
    assert_eq!(people[0].number("set_off_s"), 7.0);
    let column =
        |name: &'static str| of_group(&people, "mixed").map(move |person| person.number(name));
    assert!(column("free_speed_m_s").all(|speed| (1.5..=2.0).contains(&speed)));
    assert!(
        (mean(column("free_speed_m_s")) - 1.75).abs() < 0.07
            && (mean(column("set_off_s")) - 10.0).abs() < 1.5
    );
    assert!(
        column("set_off_s").any(|time| time < 8.0) && column("set_off_s").any(|time| time > 12.0)
    );
}

#[test]
fn waypoints_are_passed_in_order_and_may_lead_back_to_the_start() {
    let run = in_the_hall(
        "[groups.a]\ncount = 20\nstart = [0, 0, 1, 20]\nvia = ['north', 'south', 'north']\nexits = ['west']",
    );
    run.assert_all_left();
    for track in run.tracks() {
        let near = |at: &Vec2| {
            ((at.x - 15.0).abs() < 1.5 && (at.y - 10.0).abs() > 7.5).then_some(at.y > 10.0)
        };
        let mut visits: Vec<bool> = track.iter().filter_map(near).collect();
        visits.dedup();
        assert_eq!(visits, [true, false, true]);
    }
}

#[test]
fn an_inflow_keeps_its_rate_and_waits_outside_while_there_is_no_room() {
    let run = in_the_hall(
        "[groups.trickle]\ninflow = { rate = 0.7, from = 3, until = 33 }\nstart = [2, 2, 4, 6]\nexits = ['east']\n\
         [groups.rush]\ninflow = { rate = 50, until = 2 }\nstart = [5, 15, 5.5, 15.5]\nexits = ['east']",
    );
    run.assert_all_left();
    let people = run.table("people.csv");
    let waits = |group| {
        of_group(&people, group).map(|person| person.number("entered_s") - person.number("due_s"))
    };
    assert_eq!([waits("trickle").count(), waits("rush").count()], [21, 100]);
    for (number, person) in of_group(&people, "trickle").enumerate() {
        assert!((person.number("due_s") - 3.0 - number as f32 / 0.7).abs() < 0.002);
    }
    assert!(
        waits("trickle").all(|wait| (0.0..0.21).contains(&wait))
            && waits("rush").any(|wait| wait > 5.0)
    );
    assert_apart(&run);
}

#[test]
fn groups_may_share_a_start_and_get_past_people_who_stand() {
    let group = |name: &str, delay: u32| {
        format!("[groups.{name}]\ncount = 60\nstart = [10, 5, 16, 11]\ndelay = {delay}\n")
    };
    let run = in_the_hall(&[group("late", 90), group("early", 0), group("also", 0)].concat());
    assert!(run.seconds() > 90.0);
    assert!(
        of_group(&run.table("people.csv"), "early").all(|person| person.number("left_s") < 70.0)
    );
    assert_apart(&run);
}

fn assert_apart(run: &Run) {
    for frame in run.samples().chunk_by(|a, b| a.0 == b.0) {
        for (index, (_, _, a)) in frame.iter().enumerate() {
            assert!(frame[..index].iter().all(|(_, _, b)| a.distance(*b) > 0.2));
        }
    }
}

#[test]
fn streams_that_cross_or_meet_in_a_door_never_lock_up() {
    let door = [
        [-10.0, -4.0, -0.5, 4.0],
        [-0.5, -0.25, 0.5, 0.25],
        [0.5, -4.0, 10.0, 4.0],
    ];
    let crossing = [[-10.0, -1.0, 10.0, 1.0], [-1.0, -10.0, 1.0, 10.0]];
    for (boxes, exit, start) in [
        (&door[..], [-10, -4, -9, 4], [1, -4, 8, 4]),
        (&crossing, [-1, 9, 1, 10], [-1, -9, 1, -1]),
    ] {
        let rest = format!(
            "[exits]\na = [9, -4, 10, 4]\nb = {exit:?}\n\
             [groups.a]\ncount = 40\nstart = [-9, -4, -1, 4]\nexits = ['a']\n\
             [groups.b]\ncount = 40\nstart = {start:?}\nexits = ['b']"
        );
        for seed in 1..=3 {
            let run = Run::of_scenario(
                &scenario(boxes, &rest),
                &format!("--seed {seed} --seconds 900"),
            );
            run.assert_all_left();
        }
    }
}

#[test]
fn a_scenario_gives_the_same_results_on_every_thread_count() {
    let [one, three] = [1, 3]
        .map(|threads| Run::of_scenario(STATION, &format!("--seconds 60 --threads {threads}")));
    for name in [
        "t.csv",
        "people.csv",
        "crossings.csv",
        "flows.csv",
        "areas.csv",
        "replay.html",
    ] {
        assert!(one.read(name) == three.read(name), "{name}");
    }
    assert!(
        one.summary().contains("have yet to come"),
        "{}",
        one.summary()
    );
}

#[test]
fn a_scenario_equals_the_flags_that_say_the_same_and_finds_its_floor_beside_it() {
    let toml = "\u{feff}seed = 5\r\nfloor.file = 'hall.wkt'\r\nexits.e = [29, 0, 30, 20]\r\n\
                groups.all = { count = 30, start = [0, 0, 9, 9] }\r\n";
    let files = [
        ("in/s.toml", toml.as_bytes()),
        ("in/hall.wkt", &plan(&HALL).into_bytes()),
    ];
    let by_file = Run::among(&files, "--scenario in/s.toml");
    let by_flags = Run::new(
        &plan(&HALL),
        "--seed 5 --agents 30 --start=0,0,9,9 --exit=29,0,30,20",
    );
    assert!(by_file.read("t.csv") == by_flags.read("t.csv"));
}

#[test]
fn each_parameter_changes_the_walk_and_the_summary_has_those_that_were_used() {
    let run = |model: &str| {
        let (boxes, _) = crate::room_with_door(1.0, 0);
        let rest = format!(
            "[exits]\nout = [-4, -4, 4, -3]\nin = [-4, 7, 4, 8]\n\
             [groups.a]\ncount = 80\nstart = [-4, 0, 4, 5]\nexits = ['out']\n\
             [groups.b]\ncount = 5\nstart = [-4, -4, 4, -2]\nexits = ['in']\n[model]\n{model}"
        );
        Run::of_scenario(&scenario(&boxes, &rest), "--seconds 15")
    };
    let plain = run("");
    let defaults = plain.json()["model"].as_object().unwrap().clone();
    let written: String = defaults
        .iter()
        .map(|(key, value)| format!("{key} = {value}\n"))
        .collect();
    assert!(run(&written).read("t.csv") == plain.read("t.csv"));
    for (key, value) in &defaults {
        let value = (value.as_f64().unwrap() * 900.0).round() / 1000.0;
        let changed = run(&format!("{key} = {value}"));
        assert_eq!(changed.json()["model"][key], value);
        assert!(changed.read("t.csv") != plain.read("t.csv"), "{key}");
    }
}

/// Two rooms, and between them a passage for one.
const SINGLE_FILE: [[f32; 4]; 3] = [
    [-8.0, -3.0, -2.0, 3.0],
    [-2.0, -0.21, 2.0, 0.21],
    [2.0, -3.0, 8.0, 3.0],
];
const ENDS: &str = "[exits]\neast = [7, -3, 8, 3]\nwest = [-8, -3, -7, 3]\n";

#[test]
fn people_who_meet_in_single_file_squeeze_past_each_other() {
    for count in [1, 30] {
        let rest = format!(
            "{ENDS}[groups.a]\ncount = {count}\nstart = [-5, -2, -3, 2]\nexits = ['east']\n\
             [groups.b]\ncount = {count}\nstart = [3, -2, 5, 2]\nexits = ['west']"
        );
        for seed in 1..=3 {
            let run = Run::of_scenario(
                &scenario(&SINGLE_FILE, &rest),
                &format!("--seed {seed} --seconds 900"),
            );
            run.assert_all_left();
        }
    }
}

#[test]
fn someone_who_waits_in_a_passage_is_not_pushed_along() {
    let rest = format!(
        "{ENDS}[groups.late]\ncount = 1\nstart = [-1, -1, 0, 1]\ndelay = 60\nexits = ['east']\n\
         [groups.early]\ncount = 10\nstart = [-6, -2, -3, 2]\nexits = ['east']"
    );
    let run = Run::of_scenario(&scenario(&SINGLE_FILE, &rest), "");
    let late = &run.tracks()[0][..60 * FPS as usize];
    assert!(run.seconds() > 60.0 && late.iter().all(|at| at.distance(late[0]) < 0.6));
}

#[test]
fn sight_grows_with_the_time_gap_so_that_a_long_one_still_thins_a_single_file() {
    let [short, long] = [1.2, 2.4].map(|time_gap| {
        let rest = format!(
            "{ENDS}[groups.a]\ncount = 30\nstart = [-6, -3, -3, 3]\nexits = ['east']\n[model]\ntime_gap = {time_gap}"
        );
        let run = Run::of_scenario(&scenario(&SINGLE_FILE, &rest), "");
        run.json()["exits"][0]["flow_per_s"].as_f64().unwrap()
    });
    assert!(long < 0.75 * short, "{long} against {short}");
}

#[test]
fn a_start_of_which_a_part_is_walled_off_gets_a_warning() {
    let boxes = [[0.0, 0.0, 5.0, 5.0], [5.01, 0.0, 10.0, 5.0]];
    let run = Run::of_scenario(
        &scenario(&boxes, "[exits]\ne = [9, 0, 10, 1]\n[groups.a]\ncount = 9"),
        "",
    );
    let warning = String::from_utf8_lossy(&run.output.stderr);
    run.assert_all_left();
    assert!(
        warning.contains("% of the start of `a` has no way out"),
        "{warning}"
    );
}

#[test]
fn inflows_share_a_full_start_evenly_and_fill_a_large_one() {
    let rush = |name: &str| {
        format!("[groups.{name}]\ninflow = {{ rate = 8, until = 20 }}\nstart = [5, 5, 6, 7]\n")
    };
    let people = in_the_hall(&(rush("a") + &rush("b"))).table("people.csv");
    let [a, b] = ["a", "b"].map(|group| {
        mean(
            of_group(&people, group)
                .map(|person| person.number("entered_s") - person.number("due_s")),
        )
    });
    assert!(
        a > 3.0 && (a / b - 1.0).abs() < 0.2,
        "they wait {a} and {b} s"
    );

    let rest = "[exits]\ne = [0, 0, 1, 1]\n[groups.a]\ninflow = { rate = 500, until = 6 }\nstart = [2, 2, 90, 90]\ndelay = 99";
    let run = Run::of_scenario(
        &scenario(&[[0.0, 0.0, 90.0, 90.0]], rest),
        "--seconds 8 --fps 0.1",
    );
    assert_eq!(run.json()["inside"], 3000);
}

#[test]
fn a_run_in_which_nobody_leaves_for_long_gets_a_warning() {
    let rest = format!(
        "{ENDS}[groups.plug]\ncount = 1\nstart = [-1, -1, 0, 1]\ndelay = 9999\nexits = ['east']\n\
         [groups.behind]\ncount = 1\nstart = [-6, -2, -3, 2]\nexits = ['east']"
    );
    let run = Run::of_scenario(&scenario(&SINGLE_FILE, &rest), "--seconds 700 --fps 0.1");
    assert!(String::from_utf8_lossy(&run.output.stderr).contains("may be stuck, such as id 1 at"));
}

#[test]
fn the_manuals_example_runs_and_its_table_has_every_parameter() {
    let manual = include_str!("../../../../docs/crowd.md");
    let (_, example) = manual.split_once("```toml").unwrap();
    let run = Run::of_scenario(example.split_once("```").unwrap().0, "");
    run.assert_all_left();
    assert_eq!(run.json()["lines"][0]["forward"]["people"], 150);
    for (key, value) in run.json()["model"].as_object().unwrap() {
        let row = manual.lines().find(|line| {
            line.starts_with("| `")
                && line
                    .split('|')
                    .nth(1)
                    .unwrap()
                    .contains(&format!("`{key}`"))
        });
        assert!(
            row.unwrap()
                .split('|')
                .nth(2)
                .unwrap()
                .contains(&value.as_f64().unwrap().to_string()),
            "{key}"
        );
    }
}
