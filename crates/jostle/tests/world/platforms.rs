//! Characters with bodies that are one-way, that carry them, or that they push.

use jostle::{Body, Pose, Shape, Slide, Vec2, glam::vec2};

use crate::stage::{SIDE, Stage, area, assert_near, cube, disc, heroes, line, map, slab, wall};

fn one_way(shape: Shape) -> Body {
    wall(shape).with_one_way(Vec2::Y)
}

#[test]
fn a_rising_one_way_lift_holds_its_rider() {
    for speed in [0.001, 0.05, 0.2] {
        for (hero, detects) in heroes().into_iter().zip([true, false, true]) {
            let mut stage = Stage::new([], hero, [0.0, 0.5]);
            let lift = stage.add(one_way(slab([-2.0, -0.25], [2.0, 0.0])).with_static(false));
            for frame in 0..=20 {
                stage
                    .world
                    .set_position(lift, vec2(0.0, frame as f32 * speed))
                    .unwrap();
                assert!(stage.step([0.0, -0.1], SIDE).on_floor());
                if detects {
                    stage.world.detect().unwrap();
                }
            }
            assert_near(stage.at(), [0.0, 0.5 + 20.0 * speed]);
        }
    }
}

#[test]
fn one_way_slopes_and_rows_are_walked_on() {
    let row = (0..20).map(|x| slab([x as f32, 0.0], [x as f32 + 1.0, 1.0]));
    let levels = [
        row.collect(),
        vec![map(&"#".repeat(20), 1.0)],
        vec![line(&[[0.0, 0.0], [7.0, 1.3], [11.0, 3.1], [20.0, 2.0]])],
        vec![area(&[[0.0, 0.0], [20.0, 7.0], [20.0, 6.7], [0.0, -0.3]])],
    ];
    for level in levels {
        for hero in heroes() {
            let mut stage = Stage::new([], hero, [1.0, 3.0]);
            crate::insert_all(&mut stage.world, level.iter().cloned().map(one_way));
            stage.step([0.0, -9.0], SIDE);
            for way in [0.13, -0.13] {
                for slid in stage.steps(130, [way, -0.02], SIDE.with_ground_snap(0.2)) {
                    assert!(
                        (slid.motion().x - way).abs() < 1e-4 && slid.on_floor(),
                        "{slid:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn part_of_the_way_through_a_row_of_one_way_tiles_there_is_no_wall() {
    for (hero, height) in heroes().into_iter().zip([0.25, 0.25, 0.4]) {
        let mut stage = Stage::new([], hero, [1.5, height]);
        crate::insert_all(
            &mut stage.world,
            (0..6).map(|x| one_way(slab([x as f32, -0.25], [x as f32 + 1.0, 0.0]))),
        );
        let slid = stage.step([0.5, -0.05], SIDE);
        assert!(slid.hits().is_empty());
        assert_near(slid.motion(), [0.5, -0.05]);
    }
}

#[test]
fn a_head_in_one_shelf_does_not_drop_it_through_another() {
    let lines = [1.0, 2.25].map(|y| line(&[[0.0, y], [4.0, y]]));
    for shelves in [map("####/..../####", 1.0), Shape::compound(lines).unwrap()] {
        let mut stage = Stage::new([], slab([-0.25, 0.0], [0.25, 1.5]), [2.0, 1.0]);
        stage.add(one_way(shelves));
        let slid = stage.step([0.0, -0.25], SIDE);
        assert_eq!((slid.motion(), slid.on_floor()), (Vec2::ZERO, true));
    }
}

#[test]
fn passing_the_end_of_one_piece_hides_no_other() {
    let mut stage = Stage::new([], Shape::circle(0.25).unwrap(), [-1.0, 3.0]);
    stage.add(one_way(
        Shape::compound([
            slab([0.0, 2.0], [1.0, 3.0]),
            slab([-10.0, -1.0], [10.0, 0.0]),
        ])
        .unwrap(),
    ));
    stage.step([5.0, -5.0], SIDE);
    assert_near(stage.at(), [4.0, 0.25]);
}

#[test]
fn a_solid_side_may_have_any_length() {
    for length in [1.0, 1e-30, 1e20] {
        let mut stage = Stage::new([], disc(), [0.0, -2.0]);
        stage.add(wall(slab([-5.0, 0.0], [5.0, 1.0])).with_one_way(vec2(0.0, length)));
        assert_eq!(stage.step([0.0, 5.0], SIDE).motion().y, 5.0);
        assert_eq!(stage.step([0.0, -5.0], SIDE).motion().y, -1.5);
    }
}

#[test]
fn a_platform_carries_on_request_and_not_through_a_wall() {
    for (is_carried, sink, x) in [(true, -0.2, 2.5), (true, 0.2, 2.5), (false, 0.0, 0.0)] {
        for hero in heroes() {
            let mut stage = Stage::new([line(&[[3.0, -99.0], [3.0, 99.0]])], hero, [0.0, 0.5]);
            let platform = stage.add(Body::new(slab([-9.0, -1.0], [9.0, 0.0]), Vec2::ZERO));
            for frame in 0..=40 {
                stage
                    .world
                    .set_position(platform, vec2(0.1, sink) * frame as f32)
                    .unwrap();
                assert!(
                    stage
                        .step([0.0, -0.01], SIDE.with_carry(is_carried))
                        .on_floor()
                );
            }
            assert_near(stage.at(), [x, 0.5 + 40.0 * sink]);
        }
    }
}

#[test]
fn a_turning_platform_takes_its_rider_round() {
    let mut stage = Stage::new([], disc(), [4.0, 0.5]);
    let seesaw = stage.add(Body::new(slab([-9.0, -1.0], [9.0, 0.0]), Vec2::ZERO));
    for angle in (0..=100).map(|frame| frame as f32 * -0.005) {
        stage
            .world
            .set_pose(seesaw, Pose::new(Vec2::ZERO, angle))
            .unwrap();
        assert!(stage.step([0.0, -0.01], SIDE.with_carry(true)).on_floor());
    }
    // It stays upright, and so rolls by its radius times the angle at most.
    let aboard = Vec2::from_angle(0.5).rotate(stage.at());
    assert!(
        (aboard.y - 0.5).abs() < 1e-4 && (aboard.x - 4.0).abs() < 0.26,
        "{aboard}"
    );
}

#[test]
fn crates_are_pushed_in_a_row_until_a_wall_or_their_mass_stops_them() {
    for (slide, fall) in [(SIDE, -0.02), (Slide::TOP_DOWN, 0.0)] {
        for (heaviest, end) in [(0.0, 1.0), (3.0, 2.0), (4.0, 7.5)] {
            for hero in heroes() {
                let mut stage = Stage::new(
                    [line(&[[-9.0, 0.0], [10.0, 0.0], [10.0, 5.0]])],
                    hero,
                    [0.0, 0.5],
                );
                let crates =
                    [2.0, 4.0].map(|x| stage.add(Body::new(cube(), vec2(x, 0.5)).with_mass(2.0)));
                let moves = stage.steps(100, [0.1, fall], slide.with_push(heaviest));
                assert_near(stage.at(), [end, 0.5]);
                assert_near(stage.place_of(crates[1]), [end.max(2.0) + 2.0, 0.5]);
                assert_eq!(moves[15].pushed(), &crates[..usize::from(heaviest > 0.0)]);
                assert!(moves[99].on_wall() && moves[99].pushed().is_empty());
            }
        }
    }
}

#[test]
fn a_lift_carries_a_stack() {
    for order in [[0, 1], [1, 0]] {
        let mut stage = Stage::new([], cube(), [0.0, 1.5]);
        let lift = stage.add(Body::new(slab([-9.0, -0.3], [9.0, 0.0]), Vec2::ZERO));
        let riders = [stage.add(Body::new(cube(), vec2(0.0, 0.5))), stage.hero];
        for frame in 0..=62 {
            stage
                .world
                .set_position(lift, vec2(0.02, 0.05) * frame.min(60) as f32)
                .unwrap();
            for rider in order.map(|index| riders[index]) {
                let slid = stage
                    .world
                    .move_and_slide(rider, vec2(0.0, -0.01), SIDE.with_carry(true))
                    .unwrap();
                assert!(slid.on_floor() && !slid.is_crushed());
            }
        }
        assert_near(stage.at(), [1.2, 4.5]);
    }
}

#[test]
fn a_one_way_seesaw_holds_its_rider() {
    for (swing, pace, is_static) in [
        (0.1, 0.0105, false),
        (0.5, 0.052, false),
        (0.5, 0.052, true),
    ] {
        for hero in heroes() {
            let mut stage = Stage::new([], hero, [2.0, 0.5]);
            let seesaw = stage.add(one_way(slab([-4.0, -0.25], [4.0, 0.0])).with_static(is_static));
            for frame in 0..700 {
                let pose = Pose::new(Vec2::ZERO, swing * (frame as f32 * pace).sin());
                stage.world.set_pose(seesaw, pose).unwrap();
                assert!(
                    stage.step([0.0, -0.02], SIDE.with_carry(true)).on_floor(),
                    "{swing} {frame}"
                );
            }
        }
    }
}
