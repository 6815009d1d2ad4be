use allocation_counter::measure;
use jostle::{Body, BroadPhase, Filter, Mask, Neighbors, Pose, Ray, Shape, Strategy, Vec2, World};
use jostle_scenes::{Mix, Random, Recipe, Scene, ShapeScene};

use crate::{ball, insert_all, on_threads, scattered};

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

#[test]
fn a_warm_frame_with_concave_shapes_allocates_nothing() {
    let corners = [
        [0.0, 0.0],
        [3.0, 0.0],
        [3.0, 1.0],
        [1.0, 1.0],
        [1.0, 3.0],
        [0.0, 3.0],
    ]
    .map(Vec2::from);
    let map = Mask::from_fn(3, 3, |x, y| x == 0 || y == 0).unwrap();
    for level in [
        Shape::polygon(&corners),
        Shape::polyline(&corners),
        Shape::tiles(map, Vec2::ONE),
    ] {
        for shape in [
            Shape::circle(0.3),
            Shape::circle(0.8),
            Shape::rectangle(Vec2::ONE),
            Shape::polygon(&corners),
        ] {
            let mut world = World::new();
            world
                .insert(Body::new(level.clone().unwrap(), Vec2::ZERO).with_static(true))
                .unwrap();
            let id = world.insert(Body::new(shape.unwrap(), Vec2::ZERO)).unwrap();
            let mut play = || {
                for step in 0..8 {
                    world
                        .set_pose(id, Pose::new(Vec2::new(0.2 + 0.1 * step as f32, 0.25), 0.3))
                        .unwrap();
                    world.detect().unwrap();
                    assert_eq!(world.contacts().len(), 1);
                }
            };
            play();
            assert_eq!(measure(play).count_total, 0);
        }
    }
}

#[test]
fn warm_queries_between_moves_allocate_nothing() {
    let mut world = World::new();
    let ids = insert_all(&mut world, scattered(500, 30.0, &mut Random::new(1)));
    let mut found = Vec::new();
    let mut play = || {
        for (&id, step) in ids.iter().flat_map(|id| [(id, 0.25), (id, -0.25)]) {
            let position = world.pose(id).unwrap().position() + step;
            world.set_position(id, position).unwrap();
            world.bodies_within_into(position, 2.0, Filter::ALL, &mut found);
            assert!(
                world.meets_any(&Shape::default(), position, Filter::ALL) && found.contains(&id)
            );
        }
    };
    (0..3).for_each(|_| play());
    assert_eq!(measure(play).count_total, 0);
}

#[test]
fn a_concave_polygon_is_cut_up_when_it_is_inserted_and_not_when_it_is_first_met() {
    let arrow = [[0.0, 0.0], [2.0, 1.0], [0.0, 2.0], [1.0, 1.0]].map(Vec2::from);
    let arrow = Shape::polygon(&arrow).unwrap();
    World::new()
        .insert(Body::new(arrow.clone(), Vec2::ZERO))
        .unwrap();
    let first_use = measure(|| {
        let relation = jostle::relate(&arrow, Vec2::ZERO, &Shape::default(), Vec2::new(1.5, 1.1));
        assert_eq!(relation, jostle::Relation::Overlapping);
    });
    assert_eq!(first_use.count_total, 0);
}

#[test]
fn a_world_without_frames_does_not_leak() {
    for history in [0, 3] {
        let mut world = World::new();
        world.keep_history(history);
        let lasting = world.insert(ball(1.0, 0.0, 0.0)).unwrap();
        world.detect().unwrap();
        let held = measure(|| {
            for step in 0..100_000 {
                let id = world.insert(ball(1.0, 0.0, 0.0)).unwrap();
                world.teleport(lasting, Vec2::X * step as f32).unwrap();
                if step % 1000 == 0 {
                    assert!(world.bodies_at(Vec2::ZERO, Filter::ALL).contains(&id));
                }
                world.remove(id).unwrap();
            }
        });
        assert!(held.bytes_current < 20_000, "{}", held.bytes_current);
    }
}

#[test]
fn a_sweep_that_meets_very_many_images_keeps_one_hit_a_body() {
    let mut world = World::new();
    world.set_period([Some(20.0); 2]).unwrap();
    world.insert(ball(1.0, 5.0, 5.0)).unwrap();
    let wide = Shape::circle(60.0).unwrap();
    let sweep = || world.sweep_all(&wide, Vec2::ZERO, Vec2::new(300.0, 90.0), Filter::ALL);
    assert_eq!(sweep().len(), 1);
    assert!(measure(|| drop(sweep())).bytes_max < 2_000);
}
