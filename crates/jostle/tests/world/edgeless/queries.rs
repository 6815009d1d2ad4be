use jostle::{Filter, Hit, Neighbors, Ray, Relation};

use super::scene::{Precision, SIDE, Scene, moved, on_grid, on_scenes};
use super::{D, Pose, Shape, V, W, cast_ray, distance, random_shape, relate, sweep};

const QUESTIONS: usize = 20;

/// For each body, what `ask` says of the image for which that has the least `rank`. They are sorted by that.
fn best_images<P: Precision, T>(
    scene: &Scene<P>,
    periods: i8,
    ask: impl Fn(&Shape, Pose) -> Option<T>,
    rank: impl Fn(&T) -> f32,
) -> Vec<(usize, T)> {
    let images = scene.images(periods);
    let mut found = Vec::new();
    for (index, body) in scene.bodies.iter().enumerate() {
        let answers = images
            .iter()
            .filter_map(|&shift| ask(body.shape(), moved(body.pose(), shift)));
        found.extend(
            answers
                .min_by(|a, b| rank(a).total_cmp(&rank(b)))
                .map(|best| (index, best)),
        );
    }
    found.sort_by(|a, b| rank(&a.1).total_cmp(&rank(&b.1)));
    found
}

#[test]
fn regions_find_what_brute_force_does() {
    fn check<P: Precision>(mut scene: Scene<P>) {
        for question in 0..QUESTIONS {
            let probe = match question {
                0 => Shape::default(),
                1 => Shape::capsule(V::ZERO, V::X * SIDE, 3.0).unwrap(),
                _ => random_shape(&mut scene.random),
            };
            let pose = scene.random_pose();
            let meets = |shape: &Shape, at| {
                (relate(&probe, pose, shape, at) != Relation::Apart).then_some(())
            };
            let expected = best_images(&scene, 2, meets, |()| 0.0);
            let far = scene.anywhere(pose);
            let found = scene.world.bodies_meeting(&probe, far, Filter::ALL);
            assert!(
                found
                    .iter()
                    .map(|id| id.index())
                    .eq(expected.iter().map(|row| row.0))
            );
            assert_eq!(
                scene.world.meets_any(&probe, far, Filter::ALL),
                !found.is_empty()
            );
        }
        let middle = P::point_of(scene.far(Pose::IDENTITY).position_of());
        assert_eq!(
            scene.world.bodies_within(middle, 5000.0, Filter::ALL),
            scene.ids
        );
    }
    on_scenes!(6, check);
}

#[test]
fn rays_and_sweeps_hit_what_brute_force_does() {
    fn check<P: Precision>(mut scene: Scene<P>) {
        for question in 0..QUESTIONS {
            let is_ray = question % 2 == 0;
            let probe = random_shape(&mut scene.random);
            let pose = scene.random_pose();
            let motion = on_grid(&mut scene.random, -SIDE, SIDE);
            let ray = Ray::new(pose.position(), motion);
            let hit = |shape: &Shape, at| {
                if is_ray {
                    cast_ray(ray, 1.0, shape, at)
                } else {
                    sweep(&probe, pose, motion, shape, at)
                }
            };
            let expected = best_images(&scene, 2, hit, Hit::t);

            let far = scene.anywhere(pose);
            let ray = Ray::new(P::point_of(far.position_of()), P::point_of(motion.into()));
            let world = &scene.world;
            let (all, first, any) = if is_ray {
                (
                    world.cast_ray_all(ray, 1.0, Filter::ALL),
                    world.cast_ray(ray, 1.0, Filter::ALL),
                    world.cast_ray_any(ray, 1.0, Filter::ALL),
                )
            } else {
                (
                    world.sweep_all(&probe, far, motion, Filter::ALL),
                    world.sweep(&probe, far, motion, Filter::ALL),
                    world.sweep_any(&probe, far, motion, Filter::ALL),
                )
            };
            assert!(first.as_ref() == all.first() && any == first.is_some());
            let times = |(index, hit): &(usize, Hit<V>)| (*index, hit.t());
            assert_eq!(
                Vec::from_iter(all.iter().map(|hit| (hit.id().index(), hit.t()))),
                Vec::from_iter(expected.iter().map(times))
            );
            for (found, (_, hit)) in all
                .iter()
                .zip(&expected)
                .filter(|(found, _)| found.t() > 0.0)
            {
                assert!(found.normal().distance(hit.normal()) < 1e-5);
                // The point lies on the way, and not by the body's own position.
                let way = P::exact(found.point()) - far.position_of();
                assert!(way.distance(W::from(hit.point() - pose.position())) < 1e-3);
            }
        }
    }
    on_scenes!(6, check);
}

#[test]
fn the_nearest_and_the_distances_are_those_of_brute_force() {
    fn check<P: Precision>(mut scene: Scene<P>) {
        for question in 0..QUESTIONS {
            let pose = scene.random_pose();
            let way = |shape: &Shape, at| {
                distance(&Shape::default(), Pose::from(pose.position()), shape, at)
            };
            let expected = best_images(&scene, 1, way, |way| way.distance());
            let point = P::point_of(scene.anywhere(pose).position_of());
            let found =
                scene
                    .world
                    .nearest(point, [1, 5, expected.len()][question % 3], Filter::ALL);
            assert_eq!(found.len(), [1, 5, expected.len()][question % 3]);
            for (found, (index, way)) in found.iter().zip(&expected) {
                assert_eq!(
                    (found.id().index(), found.distance()),
                    (*index, way.distance())
                );
                assert!(
                    (P::exact(found.point()).distance(P::exact(point)) - f64::from(way.distance()))
                        .abs()
                        < 1e-3
                );
            }

            let own = &scene.bodies[question];
            for (index, way) in best_images(
                &scene,
                1,
                |shape, at| distance(own.shape(), own.pose(), shape, at),
                |way| way.distance(),
            ) {
                let found = scene
                    .world
                    .distance(scene.ids[question], scene.ids[index])
                    .unwrap();
                let [from, to] = found.points().map(P::exact);
                assert!((found.distance() - way.distance()).abs() < 1e-5);
                assert!(
                    way.distance() == 0.0
                        || (from.distance(to) - f64::from(way.distance())).abs() < 1e-3
                );
            }
        }
    }
    on_scenes!(3, check);
}

#[test]
fn neighbors_are_those_of_brute_force() {
    fn check<P: Precision>(scene: Scene<P>) {
        let images = scene.images(1);
        for (radius, most) in [(7.0, None), (9.0, Some(3)), (100.0, Some(4))] {
            let mut neighbors = Neighbors::<D>::within(radius);
            neighbors = most.into_iter().fold(neighbors, Neighbors::nearest);
            scene
                .world
                .find_neighbors(Filter::ALL, &mut neighbors)
                .unwrap();
            for (own, body) in scene.bodies.iter().enumerate() {
                let length_to = |other: usize| {
                    let way = scene.bodies[other].pose().position() - body.pose().position();
                    images
                        .iter()
                        .map(|&shift| W::from(way + shift).length())
                        .fold(f64::INFINITY, f64::min)
                };
                let others = (0..scene.bodies.len())
                    .filter(|&other| other != own)
                    .map(|other| (length_to(other), other));
                let mut expected: Vec<_> = others.filter(|row| row.0 <= radius.into()).collect();
                expected.sort_by(|a, b| a.0.total_cmp(&b.0));
                expected.truncate(most.unwrap_or(usize::MAX));
                let mut expected: Vec<_> = expected
                    .iter()
                    .map(|&(length, other)| (other, length as f32))
                    .collect();
                let mut found: Vec<_> = neighbors
                    .of(scene.ids[own])
                    .iter()
                    .map(|other| (other.id().index(), other.distance()))
                    .collect();
                expected.sort_by_key(|row| row.0);
                found.sort_by_key(|row| row.0);
                assert_eq!(found, expected);
            }
        }
    }
    on_scenes!(6, check);
}

#[test]
fn the_past_lies_on_the_short_way() {
    fn check<P: Precision>(mut scene: Scene<P>) {
        scene.world.keep_history(3);
        scene.world.detect().unwrap();
        let mut halfway = scene.bodies.clone();
        for (index, body) in halfway.iter_mut().enumerate().step_by(2) {
            let half = on_grid(&mut scene.random, -4.0, 4.0);
            scene.place(index, moved(body.pose(), half * 2.0));
            *body = body.clone().with_pose(moved(body.pose(), half));
        }
        scene.world.detect().unwrap();
        scene.bodies = halfway;

        let probe = Shape::capsule(V::ZERO, V::ONE, 4.0).unwrap();
        let poses: Vec<_> = (0..QUESTIONS).map(|_| scene.random_pose()).collect();
        let past = scene.world.at(1.5).unwrap();
        for (&id, body) in scene.ids.iter().zip(&scene.bodies) {
            assert_eq!(
                scene.miss(past.pose(id).unwrap().position_of(), body.pose().position()),
                0.0
            );
        }
        for pose in poses {
            let meets = |shape: &Shape, at| {
                (relate(&probe, pose, shape, at) != Relation::Apart).then_some(())
            };
            let found = past.bodies_meeting(&probe, scene.far(pose), Filter::ALL);
            assert!(
                found
                    .iter()
                    .map(|id| id.index())
                    .eq(best_images(&scene, 2, meets, |()| 0.0)
                        .iter()
                        .map(|row| row.0))
            );
        }
    }
    on_scenes!(4, check);
}
