//! Bodies that their layers keep apart are no pairs.

use jostle::{Body, BroadError, Error, Filter, Neighbors, Options, Ray, Vec2, World};
use jostle_scenes::Random;

use crate::plays::frames::mixed_bodies;
use crate::{
    assert_frame_is_right, ball, count, insert_all, on_every_strategy, on_threads, scattered,
    world_of,
};

const COINS: u64 = 1 << 1;
const PLAYERS: u64 = 1 << 2;

fn coin() -> Body {
    ball(0.5, 0.0, 0.0)
        .with_layers(COINS)
        .with_layer_mask(PLAYERS)
}

fn at_most(pairs: usize) -> Options {
    Options::default().with_pair_limit(pairs)
}

#[test]
fn a_pile_that_never_meets_itself_has_no_pairs() {
    on_every_strategy(|options| {
        for is_fast in [false, true] {
            let mut world = world_of(
                options.clone().with_pair_limit(2000),
                vec![coin().with_fast(is_fast); 2000],
            );
            world.set_manifold_margin(Some(0.1)).unwrap();
            assert_eq!((count(&mut world), world.relax(2)), (0, Ok(0.0)));
            world
                .insert(ball(0.5, 0.9, 0.0).with_layers(PLAYERS))
                .unwrap();
            assert_eq!((count(&mut world), world.manifolds().len()), (2000, 2000));
        }
    });
}

#[test]
fn a_static_pile_on_another_layer_has_no_pairs() {
    let mut world = world_of(at_most(0), vec![coin().with_static(true); 500]);
    insert_all(&mut world, vec![coin(); 500]);
    assert_eq!(count(&mut world), 0);
}

#[test]
fn any_mix_of_layers_agrees_with_brute_force() {
    let mut random = Random::new(1);
    // The most have more classes than a search keeps apart.
    for (classes, layers) in [(2, 2), (3, 3), (5, 4), (9, 6), (20, 12), (150, 12)] {
        for _ in 0..6 {
            let mut some_layers =
                |count: usize| (0..count).fold(0, |bits, _| bits | 1_u64 << random.below(layers));
            let classes: Vec<_> = (0..classes)
                .map(|class| (some_layers(1 + class % 2), some_layers(class % 4)))
                .collect();
            let mut bodies = mixed_bodies(700);
            for body in &mut bodies {
                // Earlier classes are larger.
                let (layers, mask) =
                    classes[random.below(classes.len()).min(random.below(classes.len()))];
                let pose = body.pose().with_position(random.point(0.0, 9.0));
                *body = body
                    .clone()
                    .with_pose(pose)
                    .with_layers(layers)
                    .with_layer_mask(mask);
            }
            let mut world = world_of(Options::default(), bodies);
            assert_frame_is_right(&mut world);
        }
    }
}

#[test]
fn floors_on_one_spot_have_the_contacts_of_each_alone() {
    let floor = |number: u64| {
        let bodies = scattered(1500, 50.0, &mut Random::new(number));
        bodies.into_iter().map(move |body| {
            body.with_layers(1 << number)
                .with_layer_mask(1 << number | 1 << 63)
        })
    };
    let ghost = ball(5.0, 20.0, 20.0).with_layers(1 << 63);
    let alone = |number: u64| {
        count(&mut world_of(
            Options::default(),
            floor(number).chain([ghost.clone()]),
        ))
    };
    let expected: usize = (0..12).map(alone).sum();
    for threads in [1, 3] {
        let mut world = world_of(
            at_most(2 * expected),
            (0..12).flat_map(floor).chain([ghost.clone()]),
        );
        assert_eq!(on_threads(threads, || count(&mut world)), expected);
    }
}

#[test]
fn the_limit_names_the_crowded_place_and_the_way_to_raise_it() {
    let mut world = world_of(
        at_most(50_000),
        scattered(20_000, 400.0, &mut Random::new(1)),
    );
    insert_all(&mut world, [ball(300.0, 200.0, 200.0).with_static(true)]);
    insert_all(&mut world, vec![coin(); 5000]);
    insert_all(&mut world, vec![ball(0.5, 12.5, -7.0); 400]);
    let error = world.detect().unwrap_err();
    assert!(
        matches!(error, Error::Broad(BroadError::TooManyPairs { near, .. }) if near.coordinates() == [12.5, -7.0]),
        "{error}"
    );
    assert!(
        error.to_string().contains("(12.5, -7)") && error.to_string().contains("with_pair_limit")
    );
}

#[test]
fn queries_follow_a_change_of_layers() {
    let mut world = World::new();
    let ids = insert_all(&mut world, vec![coin(); 300]);
    let ray = Ray::new(Vec2::new(-9.0, 0.0), Vec2::X);
    for &id in ids.iter().step_by(37) {
        world.update(id, |body| body.with_layers(PLAYERS)).unwrap();
        assert_eq!(
            world
                .cast_ray(ray, 20.0, Filter::layers(PLAYERS))
                .unwrap()
                .id(),
            id
        );
        assert_eq!(
            world.nearest(Vec2::ONE, 2, Filter::layers(PLAYERS)).len(),
            1
        );
        world.update(id, |body| body.with_layers(0)).unwrap();
        assert!(
            world
                .bodies_at(Vec2::ZERO, Filter::layers(PLAYERS))
                .is_empty()
        );
        assert_eq!(world.bodies_at(Vec2::ZERO, Filter::ALL), ids);
    }
}

#[test]
fn the_nearest_within_a_wide_radius_do_not_list_all_pairs() {
    let mut world = World::with_options(at_most(10_000));
    let ids = insert_all(&mut world, scattered(1000, 40.0, &mut Random::new(1)));
    for radius in [1.0, 2.5, 1e6] {
        let mut neighbors = Neighbors::within(radius).nearest(8);
        world.find_neighbors(Filter::ALL, &mut neighbors).unwrap();
        let position = |id| world.pose(id).unwrap().position().as_dvec2();
        for &id in ids.iter().step_by(9) {
            let distance = |other| position(id).distance(position(other));
            let mut others: Vec<_> = ids
                .iter()
                .copied()
                .filter(|&other| other != id && distance(other) <= radius.into())
                .collect();
            others.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            assert!(
                neighbors
                    .of(id)
                    .iter()
                    .map(|near| near.id())
                    .eq(others.into_iter().take(8))
            );
        }
    }
}
