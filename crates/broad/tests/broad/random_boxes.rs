use jostle_boxes::{Aabb, Aabb2};
use jostle_broad::{BroadPhase, Strategy as Method};
use jostle_scenes::{Random, Recipe, Scene, space_frames};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_all_agree, on_threads};

/// Whole numbers, so that boxes often just touch, among the extremes of `f32`.
fn coordinate() -> impl Strategy<Value = f32> {
    let extremes = vec![f32::MAX, f32::MIN, 0.0, -0.0, 1e-45, 1e30, -1e30];
    prop_oneof![
        30 => (-40..40).prop_map(|whole| whole as f32),
        10 => -40.0_f32..40.0,
        1 => prop::sample::select(extremes),
    ]
}

fn boxes<const D: usize>() -> impl Strategy<Value = Vec<Aabb<D>>> {
    let side = prop_oneof![20 => (0..4).prop_map(|whole| whole as f32), 1 => coordinate().prop_map(f32::abs)];
    let aabb = prop::array::uniform::<_, D>((coordinate(), side)).prop_map(|axes| {
        Aabb::new(
            axes.map(|(min, _)| min),
            axes.map(|(min, side)| (min + side).min(f32::MAX)),
        )
    });
    prop::collection::vec(aabb, 0..700)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn in_the_plane(first in boxes::<2>(), second in boxes::<2>()) {
        assert_all_agree(&[first, second], |options| options);
    }

    #[test]
    fn in_space(first in boxes::<3>(), second in boxes::<3>()) {
        assert_all_agree(&[first, second], |options| options);
    }

    #[test]
    fn with_any_settings(boxes in boxes::<2>(), cell in -20..20, capacity in 1_usize..20, depth in 0_usize..12, side in 1e-3_f32..1e3) {
        assert_all_agree(&[boxes], |options| {
            (options.with_cell_size(2_f32.powi(cell)).with_leaf_capacity(capacity).with_max_depth(depth))
                .with_bounds(Aabb2::new([0.0; 2], [side; 2]))
        });
    }
}

#[test]
fn every_scene() {
    for scene in Scene::all() {
        assert_all_agree(
            &scene.bake(Recipe {
                frames: 5,
                ..Recipe::new(2500)
            }),
            |options| options,
        );
    }
    assert_all_agree(
        &space_frames(Recipe {
            frames: 2,
            ..Recipe::new(4000)
        }),
        |options| options,
    );
}

#[test]
fn boxes_that_rest_wake_appear_and_vanish() {
    let mut random = Random::new(7);
    let mut boxes = Scene::STANDARD[0].bake(Recipe::new(1500)).swap_remove(0);
    let frames = (0..120).map(|frame| {
        let moving = if frame % 40 == 39 {
            boxes.len()
        } else {
            frame % 13 * 5
        };
        for _ in 0..moving {
            let index = random.below(boxes.len());
            boxes[index] = Aabb2::from_center(
                boxes[index].center() + random.point(-2.0, 2.0),
                random.point(0.5, 2.0),
            );
        }
        match frame % 7 {
            2 => boxes.truncate(boxes.len() - 9),
            5 => {
                boxes.extend((0..9).map(|_| Aabb2::from_center(random.point(0.0, 50.0), [1.0; 2])))
            }
            _ => {}
        }
        boxes.clone()
    });
    assert_all_agree(&frames.collect::<Vec<_>>(), |options| options);
}

#[test]
fn the_order_does_not_depend_on_the_threads() {
    for scene in Scene::all() {
        let frames = scene.bake(Recipe {
            frames: 5,
            ..Recipe::new(20_000)
        });
        for &strategy in Method::ALL
            .iter()
            .filter(|&&strategy| strategy != Method::BruteForce)
        {
            let play = || {
                let mut broad = BroadPhase::new(strategy);
                let frames = &frames[..if strategy == Method::Auto { 5 } else { 1 }];
                frames
                    .iter()
                    .map(|boxes| broad.update(boxes).map(|()| broad.pairs().to_vec()))
                    .collect::<Vec<_>>()
            };
            assert!(
                on_threads(1, play) == on_threads(5, play),
                "{strategy} on {}",
                scene.name
            );
        }
    }
}
