//! Characters where surfaces meet.

use jostle::{Shape, Slide, Vec2, glam::vec2};

use crate::stage::{SIDE, Stage, area, assert_near, cube, disc, heroes, line, map, slab};

#[test]
fn a_floor_and_a_wall_are_both_reported() {
    let levels = [
        vec![slab([0.0, 0.0], [4.0, 1.0]), slab([3.0, 1.0], [4.0, 4.0])],
        vec![map("...#/...#/...#/####", 1.0)],
        vec![area(&[
            [0.0, 0.0],
            [4.0, 0.0],
            [4.0, 4.0],
            [3.0, 4.0],
            [3.0, 1.0],
            [0.0, 1.0],
        ])],
        vec![line(&[[0.0, 1.0], [3.0, 1.0], [3.0, 4.0]])],
    ];
    for level in levels {
        for hero in heroes() {
            let slid = Stage::new(level.clone(), hero, [2.5, 1.5]).step([0.25, -0.125], SIDE);
            assert_eq!(
                (slid.motion(), slid.on_floor(), slid.on_wall()),
                (Vec2::ZERO, true, true)
            );
        }
    }
}

#[test]
fn a_ramp_that_ends_at_a_wall_is_rested_on() {
    for (hero, height) in [(cube(), 2.5), (disc(), 1.75 + 0.5 * 1.25_f32.sqrt())] {
        let level = [
            area(&[[0.0, 0.0], [4.0, 0.0], [4.0, 2.0]]),
            slab([4.0, 0.0], [5.0, 9.0]),
        ];
        let mut stage = Stage::new(level, hero, [3.375, height - 0.0625]);
        assert!(
            stage
                .steps(3, [0.5, -0.01], SIDE)
                .iter()
                .all(|slid| slid.on_floor())
        );
        assert_near(stage.at(), [3.5, height]);
    }
}

#[test]
fn the_foot_of_a_ramp_is_no_wall() {
    let levels = [
        [
            slab([-4.0, -1.0], [4.0, 0.0]),
            area(&[[0.0, 0.0], [4.0, 0.0], [4.0, 0.5]]),
        ],
        [
            slab([-4.0, -1.0], [0.0, 0.0]),
            area(&[[0.0, 0.0], [4.0, 0.5], [4.0, -1.0], [0.0, -1.0]]),
        ],
        [
            line(&[[-4.0, 0.0], [0.0, 0.0]]),
            line(&[[0.0, 0.0], [4.0, 0.5]]),
        ],
    ];
    for level in levels {
        let mut stage = Stage::new(level, cube(), [-0.5, 0.5]);
        assert!(
            stage
                .steps(8, [0.125, -0.0625], SIDE)
                .iter()
                .all(|slid| !slid.on_wall())
        );
        assert_near(stage.at(), [0.5, 0.625]);
    }
}

#[test]
fn steering_into_a_steep_slope_holds_nobody_up() {
    for (hero, run) in [(cube(), 2.0), (disc(), 4.0)] {
        let level = [
            area(&[[0.0, 0.0], [run, 0.0], [run, 10.0]]),
            slab([-9.0, -1.0], [9.0, 0.0]),
        ];
        let mut stage = Stage::new(level, hero, [run / 2.0 - 1.5, 7.0]);
        let mut velocity = Vec2::ZERO;
        for _ in 0..300 {
            velocity = vec2(5.0, velocity.y - 0.5);
            velocity = stage
                .step((velocity / 60.0).into(), SIDE)
                .remaining(velocity);
        }
        assert!((stage.at().y - 0.5).abs() < 1e-4, "{}", stage.at());
    }
}

#[test]
fn a_wide_corner_brings_it_to_rest() {
    for (rise, push) in [(0.5_f32, [0.0, -0.25]), (0.25, [0.02, -0.25])] {
        let walls = [-4.0, 4.0].map(|x| line(&[[x, 4.0 * rise], [0.0, 0.0]]));
        let mut stage = Stage::new(walls, disc(), [-0.3, 2.0]);
        let moves = stage.steps(200, push, Slide::TOP_DOWN);
        assert!(moves[190..].iter().all(|slid| slid.motion() == Vec2::ZERO));
        assert_near(stage.at(), [0.0, 0.5 * rise.hypot(1.0)]);
    }
}

#[test]
fn wedged_between_steep_slopes_it_stands() {
    let [left, bottom, right] = [[-2.0, 4.0], [0.0, 0.0], [2.0, 4.0]];
    for walls in [
        vec![line(&[left, bottom]), line(&[bottom, right])],
        vec![line(&[left, bottom, right])],
    ] {
        let mut stage = Stage::new(walls, disc(), [0.3, 3.0]);
        assert!(
            stage.steps(60, [0.0, -0.2], SIDE)[50..]
                .iter()
                .all(|slid| slid.on_floor())
        );
        assert_near(stage.at(), [0.0, 0.5 * 5_f32.sqrt()]);
    }
}

#[test]
fn a_finely_divided_curve_takes_no_pace() {
    for (pieces, pace) in [(40, 0.1), (400, 0.1), (400, 0.6), (4000, 0.3)] {
        let along = (0..=pieces).map(|k| 20.0 * k as f32 / pieces as f32);
        let corners = Vec::from_iter(
            along
                .map(|x| [x, x * x / 50.0])
                .chain([[20.0, -1.0], [0.0, -1.0]]),
        );
        for hero in heroes() {
            let mut stage = Stage::new([area(&corners)], hero, [1.0, 1.0]);
            stage.step([0.0, -1.0], SIDE);
            for slid in stage.steps((17.0 / pace) as usize, [pace, -0.05], SIDE) {
                assert!(
                    (slid.motion().x - pace).abs() < 1e-4 && slid.on_floor(),
                    "{pieces}: {slid:?}"
                );
            }
        }
    }
}

#[test]
fn an_exact_fit_walks_along_its_corridor() {
    for side in [1.0, 24.0, 0.1, 0.16, 1.2] {
        let corridor = map(
            "########/########/......../########/########/########/########",
            side,
        );
        for hero in [
            Shape::rectangle(Vec2::splat(side)),
            Shape::circle(0.5 * side),
        ] {
            let mut stage = Stage::new([corridor.clone()], hero.unwrap(), [5.5 * side, 4.5 * side]);
            assert_near(
                stage.step([side, 0.0], Slide::TOP_DOWN).motion() / side,
                [1.0, 0.0],
            );
        }
    }
    let level = [
        line(&[[-50.0, 0.0], [50.0, 0.0]]),
        slab([0.0, 1.0], [50.0, 9.0]),
    ];
    let mut stage = Stage::new(level, slab([0.0; 2], [1.0; 2]), [5.0, 0.0]);
    stage.steps(10, [1.0, 0.0], Slide::TOP_DOWN);
    assert_eq!(stage.at(), vec2(15.0, 0.0));
}
