//! Nothing that the engine moves ends beyond a wall.

use jostle::{Body, Shape, Slide, Vec2, World, glam::vec2};
use jostle_scenes::Random;

use crate::stage::{SIDE, Stage, assert_near, disc, heroes, line, slab, wall};
use crate::{ball, insert_all};

#[test]
fn a_point_stays_within_a_closed_polyline() {
    let room = line(&[
        [-8.0, -8.0],
        [8.0, -8.0],
        [8.0, 8.0],
        [-8.0, 8.0],
        [-8.0, -8.0],
    ]);
    let mut stage = Stage::new([room], Shape::default(), [0.0; 2]);
    stage.step([16.0, 12.0], Slide::TOP_DOWN);
    assert_eq!(stage.at(), Vec2::splat(8.0));
    let mut random = Random::new(1);
    for _ in 0..2000 {
        stage.step(random.point(-20.0, 20.0).round().into(), Slide::TOP_DOWN);
        assert!(stage.at().abs().max_element() <= 8.0, "{}", stage.at());
    }
}

#[test]
fn a_press_crushes_and_does_not_push_through_the_floor() {
    for (floor, reach) in [8.0, 1.0].into_iter().flat_map(|reach| {
        [
            slab([-9.0, -0.125], [9.0, 0.0]),
            line(&[[-9.0, 0.0], [9.0, 0.0]]),
        ]
        .map(|floor| (floor, reach))
    }) {
        for hero in heroes() {
            let top = hero.bounds(vec2(0.0, 0.5)).max().y;
            let mut stage = Stage::new([floor.clone()], hero, [0.0, 0.5]);
            let press = stage.add(Body::new(slab([-reach, 0.0], [reach, 3.0]), vec2(0.0, 3.0)));
            for height in (if reach > 1.0 { 1 } else { 6 }..30)
                .rev()
                .map(|step| step as f32 * 0.1 + 0.05)
            {
                stage.world.set_position(press, vec2(0.0, height)).unwrap();
                assert_eq!(
                    stage.step([0.0, -0.1], SIDE).is_crushed(),
                    height < top,
                    "{height}"
                );
                assert_near(stage.at(), [0.0, 0.5]);
            }
        }
    }
}

#[test]
fn relax_leaves_a_ball_between_two_lines_that_it_just_touches() {
    let mut stage = Stage::new(
        [0.0, 1.0].map(|y| line(&[[-50.0, y], [50.0, y]])),
        disc(),
        [0.0, 0.5],
    );
    stage.add(ball(0.5, 0.9, 0.5));
    stage.world.relax(1).unwrap();
    assert_near(stage.at(), [-0.05, 0.5]);
}

#[test]
fn no_pressure_squeezes_a_crowd_through_a_wall() {
    for gate in [
        slab([0.0, -2.0], [0.25, 12.0]),
        line(&[[0.0, -2.0], [0.0, 5.0], [0.0, 12.0]]),
    ] {
        let mut world = World::new();
        let sides = [0.0, 10.0].map(|y| line(&[[-99.0, y], [99.0, y]]));
        insert_all(&mut world, sides.into_iter().chain([gate]).map(wall));
        let mut random = Random::new(2);
        let crowd = (0..300).map(|k| {
            ball(
                0.4,
                -1.0 - (k / 10) as f32,
                0.5 + (k % 10) as f32 + random.between(0.0, 0.05),
            )
        });
        let ids = insert_all(&mut world, crowd);
        for _ in 0..300 {
            for &id in &ids {
                let at = world.pose(id).unwrap().position();
                world.set_position(id, at + vec2(0.15, 0.0)).unwrap();
            }
            world.relax(4).unwrap();
            for at in ids.iter().map(|&id| world.pose(id).unwrap().position()) {
                assert!(at.x < 0.0 && at.y > 0.0 && at.y < 10.0, "{at}");
            }
        }
    }
}
