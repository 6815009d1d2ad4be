//! The world against brute force, with a file for each subject.

mod allocations;
mod batches;
mod characters;
mod conversions;
mod corners;
mod cuts;
mod degenerate;
mod determinism;
mod edgeless;
mod edits;
mod events;
mod fast_bodies;
mod first_hits;
mod history;
mod layers;
mod manifolds;
mod model;
mod neighbors;
mod platforms;
mod plays;
mod refusals;
mod relaxing;
mod response;
mod resting;
mod rollback;
mod rooms;
mod slanted;
mod slow;
mod solids;
mod space;
mod stage;
mod stairs;
#[cfg(feature = "save")]
mod sync;
mod walking;
mod walls;

use jostle::{Aabb2, Body, BodyId, Manifold, Options, Pose, Shape, Strategy, Vec2, World};
use jostle_scenes::Random;

fn on_every_strategy(test: impl Fn(Options)) {
    for &strategy in Strategy::ALL {
        println!("on {strategy}");
        test(strategy.into());
    }
}

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap()
        .install(work)
}

fn ball(radius: f32, x: f32, y: f32) -> Body {
    Body::new(Shape::circle(radius).unwrap(), Vec2::new(x, y))
}

fn block(min: [f32; 2], max: [f32; 2]) -> Body {
    Body::new(Shape::aabb(Aabb2::new(min, max)).unwrap(), Pose::IDENTITY)
}

fn insert_all(world: &mut World, bodies: impl IntoIterator<Item = Body>) -> Vec<BodyId> {
    bodies
        .into_iter()
        .map(|body| world.insert(body).unwrap())
        .collect()
}

fn world_of(options: Options, bodies: impl IntoIterator<Item = Body>) -> World {
    let mut world = World::with_options(options);
    insert_all(&mut world, bodies);
    world
}

/// Unit boxes two apart, in rows of 32 from `corner`.
fn lattice(count: usize, corner: Vec2) -> impl Iterator<Item = Body> {
    let at = move |index: usize| corner + Vec2::new((index % 32) as f32, (index / 32) as f32) * 2.0;
    (0..count).map(move |index| block([0.0; 2], [1.0; 2]).with_pose(at(index)))
}

fn scattered(count: usize, side: f32, random: &mut Random) -> Vec<Body> {
    (0..count)
        .map(|_| ball(0.5, random.between(0.0, side), random.between(0.0, side)))
        .collect()
}

/// Detects a frame and counts its contacts.
fn count(world: &mut World) -> usize {
    world.detect().unwrap();
    world.contacts().len()
}

fn by_brute_force(world: &World) -> Vec<(BodyId, BodyId, Manifold)> {
    let bodies: Vec<_> = world
        .bodies()
        .filter(|(_, body)| body.is_active())
        .collect();
    let mut contacts = Vec::new();
    for (index, (id_a, a)) in bodies.iter().enumerate() {
        for (id_b, b) in &bodies[index + 1..] {
            if a.layers() & b.layer_mask() != 0
                && b.layers() & a.layer_mask() != 0
                && !(a.is_static() && b.is_static())
            {
                contacts.extend(
                    jostle::contact(a.shape(), a.pose(), b.shape(), b.pose())
                        .map(|found| (*id_a, *id_b, found)),
                );
            }
        }
    }
    contacts
}

fn assert_contacts(world: &World, expected: &[(BodyId, BodyId, Manifold)]) {
    let found: Vec<_> = world
        .contacts()
        .iter()
        .map(|c| {
            (
                c.a(),
                c.b(),
                c.relation(),
                c.normal(),
                c.depth(),
                c.points(),
            )
        })
        .collect();
    let expected: Vec<_> = expected
        .iter()
        .map(|(a, b, m)| (*a, *b, m.relation(), m.normal(), m.depth(), m.points()))
        .collect();
    assert_eq!(found, expected);
}

fn assert_frame_is_right(world: &mut World) {
    world.detect().unwrap();
    assert_contacts(world, &by_brute_force(world));
}
