//! Shapes, periods and motions at the ends of what a world that wraps allows.

use jostle::{
    Body, BodyId, DVec2, Filter, Mask, Pose, Shape, Slide, Vec2, WideWorld, World, glam::vec2,
};
use jostle_scenes::Random;

use super::borders::torus;
use crate::ball;
use crate::stage::wall;

fn upright_wall(x: f32) -> Body {
    let line = Shape::segment(vec2(0.0, -5.0), vec2(0.0, 5.0)).unwrap();
    Body::new(line, vec2(x, 0.0)).with_static(true)
}

#[test]
fn a_sweep_may_cover_more_than_a_period() {
    let tall = Shape::rectangle(vec2(2.0, 70.0)).unwrap();
    for y in [-20.0, -33.0] {
        let mut world = torus(100.0);
        let id = world.insert(ball(0.5, 0.0, y)).unwrap();
        let hit = world.sweep(&tall, Vec2::ZERO, vec2(30.0, 49.0), Filter::ALL);
        assert_eq!(hit.map(|hit| (hit.id(), hit.t())), Some((id, 0.0)));
    }
}

#[test]
fn a_region_may_cover_the_period_of_a_world_with_only_empty_shapes() {
    let mut world = torus(10.0);
    let bare = Mask::from_fn(4, 4, |_, _| false).unwrap();
    world
        .insert(wall(Shape::tiles(bare, Vec2::ONE).unwrap()))
        .unwrap();
    let all = Shape::circle(8.0).unwrap();
    assert_eq!(world.bodies_meeting(&all, Vec2::ZERO, Filter::ALL), []);
}

#[test]
fn a_point_that_is_put_back_and_wrapped_stays_before_the_wall() {
    let random = &mut Random::new(1);
    for _ in 0..300 {
        let mut world = torus(100.0);
        world
            .insert(upright_wall(random.point(-0.9, -0.1).x))
            .unwrap();
        let point = Body::new(Shape::default(), vec2(0.1, 0.0));
        let id = world.insert(point.with_fast(true)).unwrap();
        world.detect().unwrap();
        for _ in 0..2 {
            let at = world.pose(id).unwrap().position();
            world.set_position(id, at - vec2(1.1, 0.0)).unwrap();
            world.detect().unwrap();
            let stop = world.first_hit(id).unwrap().pose().position();
            world.teleport(id, world.wrapped(stop)).unwrap();
        }
    }
}

#[test]
fn the_point_of_an_impact_lies_by_a_shape_that_is_off_its_position() {
    let mut world = torus(24.0);
    world.insert(upright_wall(20.0)).unwrap();
    let off = Shape::circle_at(vec2(15.0, 0.0), 0.5).unwrap();
    let id = world
        .insert(Body::new(off, Vec2::ZERO).with_fast(true))
        .unwrap();
    world.detect().unwrap();
    world.set_position(id, vec2(8.0, 0.0)).unwrap();
    world.detect().unwrap();
    assert_eq!(world.first_hit(id).unwrap().point(), vec2(20.0, 0.0));
}

#[test]
fn a_frame_ends_though_a_reach_overflows() {
    let mut world = torus(100.0);
    let far = Body::new(Shape::point(Vec2::splat(3e38)).unwrap(), Vec2::ZERO);
    let turning = |body: Body| body.with_swept_turns(true).with_fast(true);
    world.insert_many([far.clone(), turning(far)]).unwrap();
    let id = world.insert(turning(ball(1.0, 0.0, 0.0))).unwrap();
    world.detect().unwrap();
    world.set_pose(id, Pose::new(Vec2::X, 1.0)).unwrap();
    assert!(world.detect().is_ok());
}

#[test]
fn a_long_period_changes_nothing_in_a_room_far_from_its_border() {
    let relaxed = |period: Option<f32>, shape: &Shape| {
        let mut world = World::new();
        world.set_period([period, None]).unwrap();
        let corners = [[4.8, 4.8], [5.2, 4.8], [5.2, 5.2], [4.8, 5.2], [4.8, 4.8]];
        world
            .insert(wall(Shape::polyline(&corners.map(Vec2::from)).unwrap()))
            .unwrap();
        let bodies = [vec2(5.05, 4.86), vec2(5.06, 4.9)].map(|at| Body::new(shape.clone(), at));
        let ids = world.insert_many(bodies).unwrap();
        world.relax(8).unwrap();
        [0, 1].map(|index| world.pose(ids[index]).unwrap().position())
    };
    for shape in [Shape::circle(0.05), Shape::rectangle(Vec2::splat(0.1))].map(Result::unwrap) {
        let plain = relaxed(None, &shape);
        for period in [1e4, 1e6, 1e9] {
            let wrapping = relaxed(Some(period), &shape);
            assert!((0..2).all(|index| plain[index].distance(wrapping[index]) < 1e-4));
        }
    }
}

fn add_lift_and_hero(world: &mut WideWorld, height: f64) -> [BodyId; 2] {
    let lift = Body::wide(Shape::rectangle(Vec2::new(8.0, 1.0)).unwrap(), DVec2::ZERO);
    let hero = Body::wide(Shape::circle(0.5).unwrap(), DVec2::Y * height);
    [lift, hero].map(|body| world.insert(body).unwrap())
}

#[test]
fn a_platform_that_jumps_past_all_precision_leaves_its_rider() {
    let mut world = WideWorld::new();
    world.set_period([None, Some(64.0)]).unwrap();
    let [lift, hero] = add_lift_and_hero(&mut world, 1.5);
    let slide = Slide::side_view(Vec2::Y).with_carry(true);
    world.move_and_slide(hero, Vec2::NEG_Y, slide).unwrap();
    for (lift_x, hero_x) in [(1e6, 1e6), (5e9, 1e6)] {
        world.set_position(lift, DVec2::X * lift_x).unwrap();
        world.move_and_slide(hero, Vec2::ZERO, slide).unwrap();
        assert!((world.pose(hero).unwrap().position().x - hero_x).abs() < 1.0);
    }
}

#[test]
fn a_platform_may_move_by_less_than_has_a_square() {
    for exponent in 150..165 {
        let mut world = WideWorld::new();
        let [lift, hero] = add_lift_and_hero(&mut world, 1.0);
        // Its box reaches the hero's, and its shape does not.
        world
            .insert(Body::wide(
                Shape::circle(0.5).unwrap(),
                DVec2::new(0.9, 1.9),
            ))
            .unwrap();
        let slide = Slide::side_view(Vec2::Y).with_carry(true);
        world.move_and_slide(hero, Vec2::NEG_Y, slide).unwrap();
        world
            .set_position(lift, DVec2::X * 1.37 * 0.1_f64.powi(exponent))
            .unwrap();
        world.move_and_slide(hero, Vec2::ZERO, slide).unwrap();
        assert!(
            world
                .pose(hero)
                .unwrap()
                .position()
                .abs_diff_eq(DVec2::Y, 1e-5)
        );
    }
}
