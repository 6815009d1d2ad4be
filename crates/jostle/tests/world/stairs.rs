//! A character's options on level ground that does not move: steps, snaps and speed.

use jostle::Shape;

use crate::stage::{SIDE, Stage, area, assert_near, cube, heroes, line, slab};

/// Six steps up from x = 0, as separate boxes, as a compound and as a polyline.
fn staircases(rise: f32, tread: f32) -> [Vec<Shape>; 3] {
    let mut boxes = vec![slab([-9.0, -1.0], [30.0, 0.0])];
    let mut points = vec![[-9.0, 0.0]];
    for step in (0..6).map(|step| step as f32) {
        boxes.push(slab(
            [step * tread, step * rise],
            [30.0, (step + 1.0) * rise],
        ));
        points.extend([
            [step * tread, step * rise],
            [step * tread, (step + 1.0) * rise],
        ]);
    }
    points.push([30.0, 6.0 * rise]);
    [
        vec![Shape::compound(boxes.clone()).unwrap()],
        boxes,
        vec![line(&points)],
    ]
}

#[test]
fn stairs_are_walked_up_and_down_at_full_pace() {
    let slide = SIDE.with_step(0.3).with_ground_snap(0.3);
    for (rise, tread, pace) in [(0.25, 1.0, 0.1), (0.3, 0.5, 0.02), (0.2, 0.3, 0.25)] {
        for level in staircases(rise, tread) {
            for hero in heroes() {
                let mut stage = Stage::new(level.clone(), hero, [-2.0, 0.5]);
                let count = (10.0_f32 / pace).round() as usize;
                for (way, height) in [(pace, 6.0 * rise), (-pace, 0.0)] {
                    for slid in stage.steps(count, [way, -0.01], slide) {
                        assert!(
                            (slid.motion().x - way).abs() < 1e-4 && slid.on_floor(),
                            "{rise} {way}: {slid:?}"
                        );
                    }
                    assert!((stage.at().y - 0.5 - height).abs() < 1e-4);
                }
            }
        }
    }
}

#[test]
fn what_is_no_step_is_not_climbed() {
    let floor = || slab([-9.0, -1.0], [30.0, 0.0]);
    let too_high = staircases(0.32, 2.0).map(|level| (level, 0.3));
    let without_the_option = staircases(0.25, 2.0).map(|level| (level, 0.0));
    let too_steep = (
        vec![floor(), area(&[[0.0, 0.0], [3.0, 0.0], [3.0, 6.0]])],
        0.3,
    );
    for (level, step) in too_high
        .into_iter()
        .chain(without_the_option)
        .chain([too_steep])
    {
        for hero in heroes() {
            let mut stage = Stage::new(level.clone(), hero, [-2.0, 0.5]);
            let moves = stage.steps(100, [0.1, -0.01], SIDE.with_step(step));
            assert!(
                moves[99].on_wall() && (stage.at().y - 0.5).abs() < 1e-4,
                "{step}: {}",
                stage.at()
            );
        }
    }
    let no_headroom = [
        floor(),
        slab([0.0, 0.0], [9.0, 0.25]),
        slab([-1.0, 1.2], [9.0, 2.0]),
    ];
    let mut stage = Stage::new(no_headroom, cube(), [-2.0, 0.5]);
    stage.steps(50, [0.1, -0.01], SIDE.with_step(0.3));
    assert_near(stage.at(), [-0.5, 0.5]);
}

#[test]
fn nobody_steps_up_in_the_air() {
    let mut stage = Stage::new([slab([0.0, -9.0], [9.0, 0.0])], cube(), [-0.5, 0.4]);
    assert_near(
        stage.step([0.1, -0.01], SIDE.with_step(0.3)).motion(),
        [0.0, -0.01],
    );
}

#[test]
fn a_ground_snap_does_not_cut_a_fall_short() {
    for (slide, height) in [
        (SIDE.with_snap(0.5), 0.5),
        (SIDE.with_ground_snap(0.5), 0.7),
    ] {
        let mut stage = Stage::new([slab([-9.0, -1.0], [9.0, 0.0])], cube(), [0.0, 0.8]);
        stage.step([0.0, -0.1], slide);
        assert_near(stage.at(), [0.0, height]);
    }
}

#[test]
fn constant_speed_is_measured_along_the_slope() {
    for hero in heroes() {
        let mut stage = Stage::new([line(&[[-40.0, -30.0], [40.0, 30.0]])], hero, [0.0, 3.0]);
        stage.step([0.0, -9.0], SIDE);
        let slide = SIDE.with_constant_speed(true).with_ground_snap(1.0);
        assert_near(stage.step([1.0, -0.01], slide).motion(), [0.8, 0.6]);
        assert_near(stage.step([-1.0, -0.01], slide).motion(), [-0.8, -0.6]);
        assert_near(stage.step([1.0, -0.01], SIDE).motion(), [1.0, 0.75]);
    }
}

#[test]
fn a_step_at_the_top_of_a_ramp_counts_from_its_foot() {
    for slope in [0.1, 0.3, 0.9] {
        for (riser, is_climbed) in [(0.29, true), (0.31, false)] {
            for hero in heroes() {
                let top = 2.0 * slope + riser;
                let level = line(&[
                    [-9.0, 0.0],
                    [1.0, 0.0],
                    [3.0, 2.0 * slope],
                    [3.0, top],
                    [30.0, top],
                ]);
                let mut stage = Stage::new([level], hero, [0.0, 0.5]);
                stage.steps(100, [0.05, -0.01], SIDE.with_step(0.3));
                assert_eq!(
                    stage.at().x > 4.9,
                    is_climbed,
                    "{slope} {riser}: {}",
                    stage.at()
                );
            }
        }
    }
}
