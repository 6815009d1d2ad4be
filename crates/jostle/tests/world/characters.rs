use jostle::{Body, BodyId, Mask, Pose, Relation, Shape, Slide, Vec2, World};
use jostle_scenes::Random;

use crate::{ball, block, insert_all};

const SIDE_VIEW: Slide<'_> = Slide::side_view(Vec2::Y);

fn level(solids: impl IntoIterator<Item = Body>, hero: Body) -> (World, BodyId) {
    let mut world = World::new();
    insert_all(
        &mut world,
        solids.into_iter().map(|body| body.with_static(true)),
    );
    let hero = world.insert(hero).unwrap();
    (world, hero)
}

fn position(world: &World, id: BodyId) -> Vec2 {
    world.pose(id).unwrap().position()
}

fn ramp(rise: f32) -> [Body; 2] {
    let wedge = Shape::triangle(Vec2::ZERO, Vec2::new(10.0, 0.0), Vec2::new(10.0, rise)).unwrap();
    [
        block([-50.0, -1.0], [50.0, 0.0]),
        Body::new(wedge, Pose::IDENTITY),
    ]
}

#[test]
fn nothing_catches_on_seams() {
    for scale in [1.0, 32.0, 0.1, 1234.567] {
        let tiles: Vec<Body> = (0..100)
            .map(|k| block([k as f32 * scale, 0.0], [(k + 1) as f32 * scale, scale]))
            .collect();
        let map = Shape::tiles(
            Mask::from_fn(100, 1, |_, _| true).unwrap(),
            Vec2::splat(scale),
        )
        .unwrap();
        for floor in [tiles, vec![Body::new(map, Pose::IDENTITY)]] {
            for hero in [
                block([0.25 * scale, scale], [scale, 2.0 * scale]),
                ball(0.5 * scale, 0.5 * scale, 1.7 * scale),
            ] {
                for (pace, gravity) in [(0.1, 0.0), (0.1, 0.3), (0.25, 0.25)] {
                    let (mut world, hero) = level(floor.clone(), hero.clone());
                    assert!(
                        world
                            .move_and_slide(hero, Vec2::NEG_Y * scale, SIDE_VIEW)
                            .unwrap()
                            .on_floor()
                    );
                    for _ in 0..(98.0 / pace) as usize {
                        let slid = world
                            .move_and_slide(hero, Vec2::new(pace, -gravity) * scale, SIDE_VIEW)
                            .unwrap();
                        assert!(
                            (slid.motion() / scale).abs_diff_eq(Vec2::X * pace, 1e-4),
                            "{slid:?}"
                        );
                        assert!(
                            slid.on_floor()
                                && slid.hits().iter().all(|hit| hit.normal().x.abs() < 1e-3),
                            "{slid:?}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn sliding_down_a_wall_of_tiles_finds_no_floor() {
    let (mut world, hero) = level(
        (0..20).map(|k| block([1.0, -k as f32], [2.0, 1.0 - k as f32])),
        block([0.0; 2], [1.0; 2]),
    );
    for _ in 0..60 {
        let slid = world
            .move_and_slide(hero, Vec2::new(0.25, -0.25), SIDE_VIEW)
            .unwrap();
        assert!(
            slid.on_wall() && !slid.on_floor() && slid.motion() == Vec2::new(0.0, -0.25),
            "{slid:?}"
        );
    }
}

#[test]
fn gentle_slopes_are_walked_and_stood_on() {
    for hero in [
        ball(0.5, -2.0, 0.5),
        block([-0.5; 2], [0.5; 2]).with_pose(Vec2::new(-2.0, 0.5)),
    ] {
        let (mut world, hero) = level(ramp(5.0), hero);
        let mut walk = |steps: usize, motion: Vec2, slide: Slide<'_>| {
            (0..steps).for_each(|_| {
                assert!(
                    world
                        .move_and_slide(hero, motion, slide)
                        .unwrap()
                        .on_floor()
                )
            });
            position(&world, hero)
        };
        let top = walk(100, Vec2::new(0.1, -0.05), SIDE_VIEW);
        assert!((top.x - 8.0).abs() < 1e-3 && top.y > 4.5);
        assert!(walk(100, Vec2::new(0.0, -0.5), SIDE_VIEW).abs_diff_eq(top, 1e-3));
        assert!(
            walk(100, Vec2::new(-0.1, 0.0), SIDE_VIEW.with_snap(0.2))
                .abs_diff_eq(Vec2::new(-2.0, 0.5), 1e-3)
        );
    }
}

#[test]
fn steep_slopes_are_walls() {
    let (mut world, hero) = level(ramp(30.0), ball(0.5, -2.0, 0.5));
    let slid = (0..100)
        .map(|_| {
            world
                .move_and_slide(hero, Vec2::new(0.1, -0.01), SIDE_VIEW)
                .unwrap()
        })
        .last()
        .unwrap();
    assert!(slid.on_wall() && slid.on_floor() && (position(&world, hero).y - 0.5).abs() < 1e-4);
    assert!(
        world
            .move_and_slide(hero, Vec2::Y, SIDE_VIEW)
            .unwrap()
            .motion()
            .abs_diff_eq(Vec2::Y, 1e-5)
    );
}

#[test]
fn a_ceiling_ends_a_jump() {
    let (mut world, hero) = level([block([-9.0, 2.0], [9.0, 3.0])], ball(0.5, 0.0, 0.0));
    let slid = world
        .move_and_slide(hero, Vec2::new(1.0, 4.0), SIDE_VIEW)
        .unwrap();
    assert!(slid.on_ceiling() && !slid.on_floor());
    assert_eq!(
        (slid.motion(), slid.remaining(Vec2::new(1.0, 4.0))),
        (Vec2::new(1.0, 1.5), Vec2::X)
    );
}

#[test]
fn a_one_way_platform_holds_only_from_above() {
    let (mut world, hero) = level(
        [block([-9.0, 2.0], [9.0, 2.5]).with_one_way(Vec2::Y)],
        ball(0.5, 0.0, 0.0),
    );
    let mut height_after = |rise: f32, slide: Slide<'_>| {
        world
            .move_and_slide(hero, Vec2::Y * rise, slide)
            .map(|_| position(&world, hero).y)
            .unwrap()
    };
    assert_eq!(
        [2.75, -2.75, 5.0, -9.0, -1.0].map(|rise| height_after(rise, SIDE_VIEW)),
        [2.75, 0.0, 5.0, 3.0, 3.0]
    );
    assert_eq!(
        [
            height_after(-0.25, SIDE_VIEW.with_drop_through(true)),
            height_after(-2.0, SIDE_VIEW)
        ],
        [2.75, 0.75]
    );
}

#[test]
fn a_wanderer_never_enters_a_solid_and_never_sticks() {
    let mut random = Random::new(8);
    for round in 0..30 {
        let solids: Vec<Body> = (0..60)
            .map(|_| {
                Body::new(
                    crate::model::random_shape(&mut random),
                    crate::model::random_pose(&mut random),
                )
            })
            .collect();
        let (mut world, hero) = level(
            solids.clone(),
            [ball(0.3, 12.0, 12.0), block([11.7; 2], [12.3; 2])][round % 2].clone(),
        );
        let slide = [SIDE_VIEW, Slide::TOP_DOWN][round / 2 % 2];
        let mut travelled = 0.0;
        for _ in 0..200 {
            travelled += world
                .move_and_slide(hero, random.point(-1.5, 1.5), slide)
                .unwrap()
                .motion()
                .length();
            let body = world.body(hero).unwrap();
            for solid in &solids {
                let found = jostle::contact(solid.shape(), solid.pose(), body.shape(), body.pose());
                assert!(
                    found.is_none_or(
                        |found| found.relation() == Relation::Touching || found.depth() < 1e-4
                    ),
                    "{found:?}"
                );
            }
        }
        assert!(travelled > 30.0, "{travelled}");
    }
}
