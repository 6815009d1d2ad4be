//! `relax` in large worlds, where it keeps its pairs from round to round.

use jostle::{Body, Mask, Options, Shape, Strategy, Vec2, World};
use jostle_scenes::Random;

use crate::{ball, block, insert_all, on_threads, scattered, world_of};

fn deepest(world: &mut World) -> f32 {
    world.detect().unwrap();
    world
        .contacts()
        .iter()
        .map(|contact| contact.depth())
        .fold(0.0, f32::max)
}

fn total_depth(world: &mut World) -> f32 {
    world.detect().unwrap();
    world.contacts().iter().map(|contact| contact.depth()).sum()
}

/// Balls in rows, with gaps wider than any margin.
fn calm_crowd() -> impl Iterator<Item = Body> {
    (0..3600).map(|index| ball(0.5, (index % 60) as f32 * 1.3, (index / 60) as f32 * 1.3))
}

#[test]
fn several_rounds_free_a_crowd_about_as_well_as_as_many_calls() {
    let mut at_once = world_of(
        Options::default(),
        scattered(5000, 95.0, &mut Random::new(1)),
    );
    let mut one_by_one = at_once.clone();
    let before = total_depth(&mut at_once);
    at_once.relax(4).unwrap();
    (0..4).for_each(|_| _ = one_by_one.relax(1).unwrap());
    let after = [&mut at_once, &mut one_by_one].map(total_depth);
    assert!(
        after[0] < 1.15 * after[1] && after[1] < before / 4.0,
        "{before} became {after:?}"
    );
    assert!(at_once.relax(2000).unwrap() < 1e-3 && deepest(&mut at_once) < 1e-3);
}

#[test]
fn the_push_of_one_intruder_travels_through_a_calm_crowd() {
    for has_rested in [false, true] {
        let mut world = world_of(Options::default(), calm_crowd());
        if has_rested {
            world.detect().unwrap();
        }
        world
            .insert(ball(1.2, 39.1, 39.2).with_mass(f32::INFINITY))
            .unwrap();
        // Each round meets the deepest overlap that the rounds before it have left.
        for rounds in 2..8 {
            let mut shorter = world.clone();
            shorter.relax(rounds).unwrap();
            let left = deepest(&mut shorter);
            assert!(left > 1e-3, "after {rounds}");
            assert_eq!(world.clone().relax(rounds + 1), Ok(left));
        }
        assert!(world.relax(300).unwrap() < 1e-3 && deepest(&mut world) < 1e-3);
    }
}

#[test]
fn overlaps_that_have_rested_are_still_pushed_apart() {
    let mut world = world_of(Options::default(), calm_crowd());
    insert_all(
        &mut world,
        [
            ball(0.5, -9.0, 0.0),
            ball(0.5, -9.5, 0.0),
            ball(0.5, -5.0, 0.25),
        ],
    );
    world
        .insert(block([-6.0, -1.0], [-4.0, 0.0]).with_static(true))
        .unwrap();
    assert_eq!(deepest(&mut world), 0.5);
    assert_eq!(world.relax(1), Ok(0.5));
    assert_eq!(deepest(&mut world), 0.0);
}

#[test]
fn a_crowd_ends_alike_on_a_tile_map_and_on_its_boxes_with_any_threads() {
    let mut random = Random::new(2);
    let map = Mask::from_fn(80, 80, |_, _| random.below(6) == 0).unwrap();
    let is_free = |body: &Body| {
        !map.get(
            body.pose().position().x as u32,
            body.pose().position().y as u32,
        )
    };
    let crowd = scattered(5000, 80.0, &mut random)
        .into_iter()
        .filter(is_free);
    let crowd: Vec<_> = crowd
        .map(|body| body.with_shape(Shape::circle(0.3).unwrap()))
        .collect();
    let solid = (0..6400)
        .map(|at| (at % 80, at / 80))
        .filter(|&(x, y)| map.get(x, y));
    let boxes: Vec<_> = solid
        .map(|(x, y)| block([0.0; 2], [1.0; 2]).with_pose(Vec2::new(x as f32, y as f32)))
        .collect();
    let tiles = vec![Body::new(
        Shape::tiles(map.clone(), Vec2::ONE).unwrap(),
        Vec2::ZERO,
    )];
    let play = |walls: &[Body], strategy: Strategy, threads: usize| {
        let walls = walls.iter().map(|wall| wall.clone().with_static(true));
        let mut world = world_of(strategy.into(), crowd.iter().cloned().chain(walls));
        on_threads(threads, || world.relax(3)).unwrap();
        world
            .bodies()
            .take(crowd.len())
            .map(|(_, body)| body.pose().position())
            .collect::<Vec<_>>()
    };
    let ends = play(&tiles, Strategy::Auto, 1);
    assert!(ends == play(&tiles, Strategy::Grid, 3));
    let apart = ends
        .iter()
        .zip(play(&boxes, Strategy::Auto, 1))
        .map(|(a, b)| a.distance(b));
    assert!(apart.fold(0.0, f32::max) < 1e-3);
    let probe = Shape::circle(0.299).unwrap();
    assert!(
        ends.iter()
            .all(|&end| jostle::contact(&probe, end, tiles[0].shape(), Vec2::ZERO).is_none())
    );
}

#[test]
fn no_push_takes_a_ball_through_a_gap_that_is_too_narrow() {
    for gap in [0.6, 0.9, 0.97, 0.995] {
        for push in 1..20 {
            let mut world = World::new();
            for side in [-1.0, 1.0] {
                let wall =
                    Shape::segment(Vec2::Y * side * gap / 2.0, Vec2::Y * side * 9.0).unwrap();
                world
                    .insert(Body::new(wall, Vec2::ZERO).with_static(true))
                    .unwrap();
            }
            let pushed = world.insert(ball(0.5, -0.45, 0.0)).unwrap();
            let pusher = world
                .insert(ball(0.5, -9.0, 0.0).with_mass(f32::INFINITY))
                .unwrap();
            for _ in 0..12 {
                let behind =
                    world.pose(pushed).unwrap().position() - Vec2::X * (1.0 - 0.05 * push as f32);
                world.set_position(pusher, behind).unwrap();
                world.relax(1).unwrap();
            }
            assert!(
                world.pose(pushed).unwrap().position().x < 0.0,
                "gap {gap}, push {push}"
            );
        }
    }
}
