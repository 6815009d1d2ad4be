use allocation_counter::measure;
use jostle::{Body, BroadPhase, Filter, Neighbors, Ray, Strategy, Vec2, World};
use jostle_scenes::{Mix, Recipe, Scene, ShapeScene};

use crate::{ball, insert_all, on_threads};

/// rstar builds its own tree in every frame.
fn strategies() -> impl Iterator<Item = Strategy> {
    Strategy::ALL
        .iter()
        .copied()
        .filter(|&strategy| strategy != Strategy::RTree)
}

#[test]
fn a_warm_broad_phase_allocates_nothing() {
    for scene in Scene::all() {
        let frames = scene.bake(Recipe::new(5000));
        // Brute force keeps nothing but its pairs, and the next test covers it.
        for strategy in strategies().filter(|&strategy| strategy != Strategy::BruteForce) {
            let mut broad = BroadPhase::new(strategy);
            let mut play = || frames.iter().for_each(|boxes| broad.update(boxes).unwrap());
            let allocations =
                on_threads(1, || (0..3).map(|_| measure(&mut play).count_total).last());
            assert_eq!(allocations, Some(0), "{strategy} on {}", scene.name);
        }
    }
}

#[test]
fn a_warm_frame_allocates_nothing() {
    for (scene, strategy) in ["uniform", "resting"]
        .into_iter()
        .flat_map(|scene| strategies().map(move |strategy| (scene, strategy)))
    {
        let shaped = ShapeScene::new(
            &Scene::named(scene).unwrap().bake(Recipe::new(5000)),
            Mix::Both,
            1,
        );
        let mut world = World::with_options(strategy);
        let mut neighbors = Neighbors::within(2.0).nearest(4);
        let ids =
            insert_all(
                &mut world,
                shaped.shapes.iter().zip(0..).map(|(shape, index)| {
                    Body::new(shape.clone(), Vec2::ZERO).with_fast(index < 20)
                }),
            );
        world
            .insert(ball(9.0, 20.0, 20.0).with_static(true))
            .unwrap();
        ids.iter()
            .zip(&shaped.poses[0])
            .for_each(|(&id, &pose)| world.teleport(id, pose).unwrap());
        let mut play = || {
            for poses in &shaped.poses {
                world.set_poses(&ids, poses).unwrap();
                world.detect().unwrap();
                world.find_neighbors(Filter::ALL, &mut neighbors).unwrap();
                assert!(
                    !world.events().is_empty()
                        && world
                            .cast_ray(Ray::new(Vec2::ZERO, Vec2::ONE), 50.0, Filter::ALL)
                            .is_some()
                );
            }
        };
        let allocations = on_threads(1, || (0..3).map(|_| measure(&mut play).count_total).last());
        assert_eq!(allocations, Some(0), "{strategy} on {scene}");
    }
}

#[test]
fn the_broad_phase_peaks_below_128_bytes_a_body() {
    let frames = Scene::STANDARD[0].bake(Recipe {
        frames: 4,
        ..Recipe::new(100_000)
    });
    for strategy in [
        Strategy::Auto,
        Strategy::Grid,
        Strategy::Quadtree,
        Strategy::Sweep,
    ] {
        let mut broad = BroadPhase::new(strategy);
        let peak = on_threads(1, || {
            measure(|| frames.iter().for_each(|boxes| broad.update(boxes).unwrap())).bytes_max
        });
        assert!(peak <= 128 * 100_000, "{strategy}: {peak}");
    }
}
