use std::collections::{BTreeMap, BTreeSet};

use jostle::{Body, BodyId, EventKind, Filter, Manifold, WorldOf};

use super::scene::{Precision, Scene, moved, on_grid, on_scenes};
use super::{D, Shape, V, contact, turned_at};

/// That of a point far out in `f64`, and of one in `f32` a few periods out.
const POINT_ROUNDING: f32 = 1e-3;

/// For each pair, its contacts with the images that are deepest.
fn by_brute_force<P: Precision>(scene: &Scene<P>) -> BTreeMap<[usize; 2], Vec<Manifold<V>>> {
    let images = scene.images(1);
    let mut pairs = BTreeMap::new();
    for (first, a) in scene.bodies.iter().enumerate() {
        for (second, b) in scene.bodies.iter().enumerate().skip(first + 1) {
            let may_meet = a.layers() & b.layer_mask() != 0
                && b.layers() & a.layer_mask() != 0
                && !(a.is_static() && b.is_static());
            let with_image =
                |&shift: &V| contact(a.shape(), a.pose(), b.shape(), moved(b.pose(), shift));
            let mut found: Vec<_> = images
                .iter()
                .filter(|_| may_meet)
                .filter_map(with_image)
                .collect();
            let deepest = found.iter().map(Manifold::depth).fold(0.0, f32::max);
            found.retain(|manifold| manifold.depth() == deepest);
            if !found.is_empty() {
                pairs.insert([first, second], found);
            }
        }
    }
    pairs
}

#[test]
fn contacts_and_events_are_those_of_brute_force_at_the_origin() {
    fn check<P: Precision>(mut scene: Scene<P>) {
        let mut before = BTreeSet::new();
        // All move, then some, and then so few that they are looked up in the trees.
        for moves in [0, 60, 20, 2, 2, 2] {
            for _ in 0..moves {
                let index = scene.random.below(scene.bodies.len());
                let pose = scene.random_pose();
                scene.place(index, pose);
            }
            scene.world.detect().unwrap();
            let expected = by_brute_force(&scene);
            let pairs: Vec<_> = scene
                .world
                .contacts()
                .iter()
                .map(|found| [found.a().index(), found.b().index()])
                .collect();
            assert_eq!(pairs, Vec::from_iter(expected.keys().copied()));
            assert!(pairs.len() > 3);
            for (found, images) in scene.world.contacts().iter().zip(expected.values()) {
                let point = found.points()[0];
                let is_it = |image: &Manifold<V>| {
                    (found.relation(), found.depth()) == (image.relation(), image.depth())
                        && found.normal() == image.normal()
                        && (image.points().iter())
                            .any(|&other| scene.miss(P::exact(point), other) < POINT_ROUNDING)
                };
                // Upright shapes at whole numbers can have several right normals and points.
                let is_upright = |id: BodyId| {
                    scene.bodies[id.index()].pose()
                        == scene.bodies[id.index()].pose().position().round().into()
                };
                if is_upright(found.a()) && is_upright(found.b()) {
                    assert_eq!(
                        (found.relation(), found.depth()),
                        (images[0].relation(), images[0].depth())
                    );
                    let near = scene.world.bodies_within(
                        point,
                        found.depth() + POINT_ROUNDING,
                        Filter::ALL,
                    );
                    assert!(near.contains(&found.a()) && near.contains(&found.b()));
                } else {
                    assert!(images.iter().any(is_it), "{found:?} is none of {images:?}");
                }
            }

            let now = BTreeSet::from_iter(pairs);
            let events = scene.world.events().iter().map(|event| {
                (
                    [event.a().index(), event.b().index()],
                    event.kind() == EventKind::Began,
                )
            });
            assert!(
                events.eq(now
                    .symmetric_difference(&before)
                    .map(|pair| (*pair, now.contains(pair))))
            );
            before = now;
        }
    }
    on_scenes!(12, check);
}

/// Has no two shapes just touch or be alike, where rounding would choose among equal answers.
fn shake<P: Precision>(scene: &mut Scene<P>) {
    for index in 0..scene.bodies.len() {
        let position =
            scene.bodies[index].pose().position() + on_grid(&mut scene.random, -0.5, 0.5);
        let pose = turned_at(position, &mut scene.random);
        scene.place(index, pose);
    }
}

#[test]
fn manifolds_are_those_of_a_plain_world_with_the_images() {
    fn check<P: Precision>(mut scene: Scene<P>) {
        shake(&mut scene);
        let mut plain = scene.unrolled(1);
        plain.set_manifold_margin(Some(0.1)).unwrap();
        plain.detect().unwrap();
        scene.world.set_manifold_margin(Some(0.1)).unwrap();
        scene.world.detect().unwrap();

        // Those of a body in the box with any image of a later one.
        let tags = |a, b| [a, b].map(|id| plain.tag(id).unwrap() as usize);
        let rows = plain
            .manifolds()
            .iter()
            .map(|row| (row, tags(row.a(), row.b())));
        let expected: Vec<_> = rows
            .filter(|(row, [a, b])| row.a().index() == *a && a < b)
            .collect();
        assert_eq!(scene.world.manifolds().len(), expected.len());
        assert!(expected.len() > 3);
        for found in scene.world.manifolds() {
            let is_it = |(row, pair): &(&jostle::BodyManifold<V>, [usize; 2])| {
                let points = found.points().iter().zip(row.points());
                *pair == [found.a().index(), found.b().index()]
                    && found.normal().distance(row.normal()) < 1e-4
                    && found.points().len() == row.points().len()
                    && points.into_iter().all(|(own, other)| {
                        (own.depth() - other.depth()).abs() < 1e-4
                            && scene.miss(P::exact(own.position()), other.position())
                                < POINT_ROUNDING
                    })
            };
            assert!(expected.iter().any(is_it), "{} {}", found.a(), found.b());
        }
    }
    on_scenes!(6, check);
}

#[test]
fn fast_bodies_go_the_short_way_and_hit_as_in_a_plain_world() {
    fn check<P: Precision>(mut scene: Scene<P>) {
        shake(&mut scene);
        let count = scene.bodies.len();
        for index in (0..count).step_by(3) {
            scene.bodies[index] = scene.bodies[index].clone().with_fast(true);
            scene
                .world
                .update(scene.ids[index], |body| body.with_fast(true))
                .unwrap();
        }
        let mut plain = scene.unrolled(2);
        plain.detect().unwrap();
        scene.world.detect().unwrap();

        let motions: Vec<V> = (scene.bodies.iter())
            .map(|body| {
                on_grid(&mut scene.random, -1.0, 1.0) * if body.is_fast() { 8.0 } else { 1.0 }
            })
            .collect();
        let movers: Vec<_> = plain
            .bodies()
            .filter(|(_, body)| !body.is_static())
            .collect();
        for (id, body) in movers {
            let pose = moved(body.pose(), motions[body.tag() as usize]);
            plain.set_pose(id, pose).unwrap();
            if id.index() < count {
                scene.place(id.index(), pose);
            }
        }
        plain.detect().unwrap();
        scene.world.detect().unwrap();

        let mut hits = 0;
        for &id in &scene.ids {
            let met = BTreeSet::from_iter(
                plain
                    .contacts_of(id)
                    .map(|found| plain.tag(found.b()).unwrap() as usize),
            );
            assert!(
                scene
                    .world
                    .contacts_of(id)
                    .map(|found| found.b().index())
                    .eq(met),
                "{id}"
            );
            let (found, expected) = (scene.world.first_hit(id), plain.first_hit(id));
            assert_eq!(found.is_some(), expected.is_some(), "{id}");
            let Some((found, expected)) = found.zip(expected) else {
                continue;
            };
            assert!((found.t() - expected.t()).abs() < 1e-4, "{id}");
            // Several may block at the start.
            if expected.t() > 0.0 {
                hits += 1;
                assert_eq!(found.id().index() as u64, plain.tag(expected.id()).unwrap());
                assert!(found.normal().distance(expected.normal()) < 1e-3);
                assert!(scene.miss(P::exact(found.point()), expected.point()) < POINT_ROUNDING);
                assert!(scene.miss(found.pose().position_of(), expected.pose().position()) < 0.05);
                assert!(P::exact(found.point()).distance(found.pose().position_of()) < 8.0);
            }
        }
        assert!(hits > 0);
    }
    on_scenes!(6, check);
}

#[test]
fn a_follower_and_a_clone_get_the_same_bits() {
    fn check<P: Precision>(mut scene: Scene<P>) {
        scene.world.keep_history(4);
        let fast = |body: Body<Shape, P>| body.with_swept_turns(true);
        scene.world.update(scene.ids[1], fast).unwrap();
        scene.world.detect().unwrap();
        let mut follower = WorldOf::<Shape, D, P>::new();
        follower.set_period(scene.world.period()).unwrap();
        follower
            .apply(&scene.world.changes_since(0).unwrap())
            .unwrap();
        follower.detect().unwrap();
        for _ in 0..3 {
            let frame = scene.world.frame();
            shake(&mut scene);
            let mut clone = scene.world.clone();
            follower
                .apply(&scene.world.changes_since(frame).unwrap())
                .unwrap();
            for world in [&mut scene.world, &mut clone, &mut follower] {
                world.detect().unwrap();
            }
            assert!(
                clone.contacts() == scene.world.contacts()
                    && follower.contacts() == scene.world.contacts()
            );
        }
    }
    on_scenes!(4, check);
}

#[test]
fn relaxing_frees_the_movers_across_any_border() {
    fn check<P: Precision>(mut scene: Scene<P>) {
        let solids: Vec<_> = scene
            .ids
            .iter()
            .zip(&scene.bodies)
            .filter(|(_, body)| body.is_static())
            .map(|(&id, _)| id)
            .collect();
        scene.world.remove_many(&solids).unwrap();
        let deepest = |world: &mut WorldOf<Shape, D, P>| {
            world.detect().unwrap();
            world
                .contacts()
                .iter()
                .filter(|found| !found.is_sensor())
                .map(|found| found.depth())
                .fold(0.0, f32::max)
        };
        let before = deepest(&mut scene.world);
        assert!(before > 0.1);
        assert_eq!(scene.world.clone().relax(1).unwrap(), before);
        scene.world.relax(300).unwrap();
        assert!(deepest(&mut scene.world) < 0.01);
    }
    on_scenes!(4, check);
}
