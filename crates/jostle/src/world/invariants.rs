//! Random calls on a world, after each of which the parts of its bodies must still agree.

use jostle_scenes::Random;
use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;

use super::setup::World;
use crate::{Body, BodyId, Filter, Mask, Shape, Slide, Vec2};

const SIDE: f32 = 40.0;

fn random_body(random: &mut Random) -> Body {
    let shape = match random.below(5) {
        0 => Shape::rectangle(Vec2::ONE),
        2 => Shape::segment(Vec2::ZERO, Vec2::ONE),
        1 => Shape::mask(Mask::from_fn(3, 3, |x, y| x == y).unwrap()),
        _ => Shape::circle(random.between(0.0, 1.0)),
    };
    Body::new(shape.unwrap(), random.point(0.0, SIDE))
        .with_static(random.below(4) == 0)
        .with_fast(random.below(6) == 0)
        .with_swept_turns(random.below(8) == 0)
        .with_active(random.below(8) != 0)
        .with_layers(1 << random.below(3))
        .with_layer_mask([0b11, u64::MAX][random.below(2)])
}

/// One call of any kind. `ids` keeps those of removed bodies too, so some calls are refused.
fn call(world: &mut World, ids: &mut Vec<BodyId>, random: &mut Random) {
    let id = ids[random.below(ids.len())];
    let point = random.point(0.0, SIDE);
    let step = random.point(-0.5, 0.5);
    let near = world.pose(id).map_or(point, |pose| pose.position() + step);
    match random.below(16) {
        0..3 => ids.push(world.insert(random_body(random)).unwrap()),
        3..5 => _ = world.remove(id),
        5 => _ = world.update(id, |_| random_body(random)),
        6 => _ = world.set_pose(id, near),
        7 => _ = world.set_pose(id, Vec2::NAN),
        8 => _ = world.teleport(id, point),
        9 => _ = world.set_tile(id, 2, 0, random.below(2) == 0),
        10 => _ = world.move_and_slide(id, step, Slide::side_view(Vec2::Y)),
        11 => _ = world.relax(2).unwrap(),
        12 => move_many(world, random),
        // A query builds the trees, or brings them up to date.
        13 => _ = world.bodies_within(point, 2.0, Filter::layers(1 << random.below(3))),
        14 if random.below(8) == 0 => world.keep_history(random.below(4)),
        _ => world.detect().unwrap(),
    }
}

fn move_many(world: &mut World, random: &mut Random) {
    let moves_statics = random.below(2) == 0;
    let (ids, positions): (Vec<BodyId>, Vec<Vec2>) = (world.bodies())
        .filter(|(_, body)| moves_statics || !body.is_static())
        .map(|(id, body)| (id, body.pose().position() + random.point(-0.5, 0.5)))
        .unzip();
    world.set_poses(&ids, &positions).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    })]

    #[test]
    fn no_call_breaks_an_invariant(seed in any::<u64>()) {
        let random = &mut Random::new(seed);
        let mut world = World::new();
        let mut follower = World::new();
        let count = 1 + random.below(300);
        let mut ids = Vec::from_iter((0..count).map(|_| world.insert(random_body(random)).unwrap()));
        for step in 1..=400 {
            call(&mut world, &mut ids, random);
            world.bodies.validate();
            if step % 50 == 0 {
                follower.apply(&world.changes_since(0).unwrap()).unwrap();
                follower.bodies.validate();
                follower.detect().unwrap();
                // Changes may come twice.
                if let Ok(changes) = world.changes_since(world.frame()) {
                    follower.apply(&changes).unwrap();
                    follower.bodies.validate();
                }
                follower.bodies_at(Vec2::ZERO, Filter::ALL);
                assert!(follower.bodies().eq(world.bodies()));
            }
        }
    }
}
