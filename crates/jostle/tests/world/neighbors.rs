//! The lists of many bodies, which take other ways where those lie unevenly.

use jostle::{BodyId, Error, Filter, Neighbors, Options, SimdLevel, Vec2, World};
use jostle_scenes::Random;

use crate::{ball, on_threads, world_of};

const RADIUS: f32 = 5.0;

/// The corners are whole numbers, so that many distances are just the radius.
fn squares(count: usize, corner_of: impl Fn(usize) -> Vec2, side: f32, options: Options) -> World {
    let mut random = Random::new(count as u64);
    let body = |index: usize| {
        let position = corner_of(index) + random.point(0.0, side).round();
        ball(0.5, position.x, position.y)
    };
    world_of(options, (0..count).map(body))
}

fn clusters(count: usize, options: Options) -> World {
    let corner_of = |index: usize| Vec2::new((index % 5) as f32, (index % 4) as f32) * 1e5;
    squares(count, corner_of, (count as f32).sqrt() / 2.0, options)
}

fn lists_of(world: &World, neighbors: &mut Neighbors) -> Vec<Vec<(f32, BodyId)>> {
    world.find_neighbors(Filter::ALL, neighbors).unwrap();
    let list = |id| {
        Vec::from_iter(
            neighbors
                .of(id)
                .iter()
                .map(|near| (near.distance(), near.id())),
        )
    };
    world.bodies().map(|(id, _)| list(id)).collect()
}

fn sorted(mut list: Vec<(f32, BodyId)>) -> Vec<(f32, BodyId)> {
    list.sort_by(|a, b| a.partial_cmp(b).unwrap());
    list
}

#[test]
fn they_are_those_of_brute_force() {
    let options = Options::default;
    let few_far_out = |index: usize| Vec2::X * if index.is_multiple_of(50) { 3e38 } else { 0.0 };
    let worlds = [
        squares(1500, |_| Vec2::ZERO, 100.0, options()),
        squares(1500, few_far_out, 100.0, options()),
        squares(600, |_| Vec2::ZERO, 25.0, options()),
        clusters(1500, options()),
    ];
    for world in &worlds {
        let places = Vec::from_iter(
            world
                .bodies()
                .map(|(id, body)| (id, body.pose().position().as_dvec2())),
        );
        let expected = places.iter().map(|&(own, here)| {
            let others = places
                .iter()
                .filter(|&&(id, there)| id != own && here.distance(there) <= RADIUS.into());
            sorted(
                others
                    .map(|&(id, there)| (here.distance(there) as f32, id))
                    .collect(),
            )
        });
        let expected = Vec::from_iter(expected);
        let all = lists_of(world, &mut Neighbors::within(RADIUS));
        assert!(all.into_iter().map(sorted).eq(expected.iter().cloned()));
        for most in [0, 1, 7, 60] {
            let nearest = lists_of(world, &mut Neighbors::within(RADIUS).nearest(most));
            assert!(
                nearest
                    .iter()
                    .eq(expected.iter().map(|list| &list[..most.min(list.len())])),
                "the {most} nearest"
            );
        }
    }
}

#[test]
fn their_order_follows_from_the_bodies_alone() {
    let expected = on_threads(1, || {
        lists_of(
            &clusters(20_000, Options::default()),
            &mut Neighbors::within(RADIUS),
        )
    });
    let mut used = Neighbors::within(RADIUS);
    let elsewhere = |index: usize| Vec2::X * (index % 16) as f32 * 1e4;
    for simd in SimdLevel::available() {
        let options = Options::default().with_simd(simd);
        on_threads(3, || {
            lists_of(
                &squares(20_000, elsewhere, 100.0, options.clone()),
                &mut used,
            );
            assert!(
                lists_of(&clusters(20_000, options), &mut used) == expected,
                "{simd}"
            );
        });
    }
}

#[test]
fn only_pairs_within_the_radius_count_toward_the_limit() {
    let mut neighbors = Neighbors::within(RADIUS);
    let entries: usize = lists_of(&clusters(1500, Options::default()), &mut neighbors)
        .iter()
        .map(Vec::len)
        .sum();
    let mut find_within = |limit: usize| {
        clusters(1500, Options::default().with_pair_limit(limit))
            .find_neighbors(Filter::ALL, &mut neighbors)
    };
    assert_eq!(find_within(entries / 2), Ok(()));
    assert!(matches!(find_within(entries / 2 - 1), Err(Error::Broad(_))));
    assert_eq!(
        neighbors.iter().map(|(_, list)| list.len()).sum::<usize>(),
        entries
    );
}

#[test]
fn the_nearest_are_chosen_exactly_whatever_lies_far_away() {
    // So many on one spot make it a search for the nearest, and not one by the radius.
    for piled in [0, 100] {
        let near_ties = [
            [0.0, 0.0],
            [1.0, 1e-4],
            [-1.0, 0.0],
            [100.0, 0.0],
            [102.0, 1e-9],
        ];
        let places = near_ties.into_iter().chain(vec![[1000.0, 0.0]; piled]);
        let world = world_of(Options::default(), places.map(|[x, y]| ball(0.0, x, y)));
        let lists = lists_of(&world, &mut Neighbors::within(2.0).nearest(1));
        assert_eq!(lists[0][0].1.index(), 2);
        assert_eq!(lists[3], []);
    }
}
