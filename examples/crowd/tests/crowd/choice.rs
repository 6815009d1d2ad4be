//! Which way people take.

use crate::{Run, mean, plan, scenario};

/// A hall with a door near the crowd, and one 30 m further.
const HALL: [[f32; 4]; 3] = [
    [0.0, 0.0, 40.0, 15.0],
    [4.5, -2.0, 5.5, 0.0],
    [34.5, -2.0, 35.5, 0.0],
];

fn leave_the_hall(people: usize, exits: &str, model: &str) -> Run {
    let rest = format!(
        "[exits]\nnear = [4.5, -2, 5.5, -1.5]\nfar = [34.5, -2, 35.5, -1.5]\n\
         [groups.all]\ncount = {people}\nstart = [0, 0, 14, 15]\nexits = {exits}\n[model]\n{model}"
    );
    Run::of_scenario(&scenario(&HALL, &rest), "--fps 0.1")
}

fn by_the_far_exit(run: &Run) -> u64 {
    run.json()["exits"][1]["people"].as_u64().unwrap()
}

#[test]
fn a_second_farther_exit_shortens_a_jammed_evacuation() {
    let one = leave_the_hall(300, "['near']", "");
    let two = leave_the_hall(300, "['near', 'far']", "");
    assert!(
        two.seconds() < 0.7 * one.seconds(),
        "{} s against {}",
        two.seconds(),
        one.seconds()
    );
    assert!(
        (80..150).contains(&by_the_far_exit(&two)),
        "{}",
        two.summary()
    );
}

#[test]
fn nobody_takes_the_farther_exit_without_a_jam_or_without_minding_one() {
    for (people, model) in [(15, ""), (300, "wait_weight = 0")] {
        let run = leave_the_hall(people, "['near', 'far']", model);
        run.assert_all_left();
        assert!(by_the_far_exit(&run) == 0, "{}", run.summary());
    }
}

#[test]
fn people_take_a_farther_door_to_the_same_exit() {
    let boxes = [&HALL[..], &[[-3.0, -6.0, 40.0, -2.0]]].concat();
    let run = Run::new(
        &plan(&boxes),
        "--agents 400 --start=0,0,14,15 --exit=-3,-6,-2,-2 --fps 1",
    );
    let by_the_far_door = run
        .tracks()
        .iter()
        .filter(|track| track.iter().any(|at| at.x > 30.0 && at.y < 0.0))
        .count();
    run.assert_all_left();
    assert!((40..200).contains(&by_the_far_door), "{by_the_far_door}");
}

#[test]
fn nobody_squeezes_through_a_long_slit_to_skip_a_queue() {
    let boxes = [
        [-3.0, 0.0, 3.0, 6.0],
        [-0.25, -1.0, 0.25, 0.0],
        [3.0, 5.0, 3.7, 6.0],
        [3.25, -1.0, 3.7, 5.0],
        [-3.0, -3.0, 3.7, -1.0],
    ];
    let run = Run::new(
        &plan(&boxes),
        "--agents 60 --start=-3,0,2,4 --exit=-3,-3,3.7,-2.5",
    );
    run.assert_all_left();
    assert!(
        run.samples()
            .iter()
            .all(|(_, _, at)| at.x < 3.25 || at.y < -1.0)
    );
}

#[test]
fn a_queue_stands_evenly_before_a_central_door() {
    let boxes = [[-12.0, 0.0, 12.0, 14.0], [-0.6, 14.0, 0.6, 18.0]];
    let sides = (1..=3).map(|seed| {
        let flags =
            format!("--agents 300 --start=-12,0,12,13 --exit=-1,17.5,1,18 --fps 0.1 --seed {seed}");
        let samples = Run::new(&plan(&boxes), &flags).samples();
        let waiting = samples
            .iter()
            .filter(|(frame, _, at)| (4..=9).contains(frame) && at.y < 14.0);
        mean(waiting.map(|(_, _, at)| at.x))
    });
    let offset = mean(sides);
    assert!(
        offset.abs() < 0.3,
        "the queue stands {offset} m to the right"
    );
}

#[test]
fn nobody_lingers_where_two_ways_are_equally_long() {
    // The ridge between the two runs midway between two rows of nodes, and is lowest in the middle.
    let boxes = [[-6.0, -5.0, 6.0, 5.0]];
    let rest = "[exits]\nnorth = [-0.2, 4.5, 0.2, 5]\nsouth = [-0.2, -5, 0.2, -4.5]\n\
                [groups.a]\ninflow = { rate = 0.2, until = 100 }\nstart = [-3, -0.03, 3, 0.03]\nspeed = 1";
    let run = Run::of_scenario(&scenario(&boxes, rest), "--seconds 200");
    assert!(run.seconds() < 105.0);
    assert!(
        run.table("people.csv")
            .iter()
            .all(|person| person.number("travel_time_s") < 7.0)
    );
}
