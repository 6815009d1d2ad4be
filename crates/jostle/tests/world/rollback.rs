//! What a clone and a history hold in memory, and what clones share.

use allocation_counter::measure;
use jostle::{Body, BodyId, Filter, Mask, Shape, Vec2, World};
use jostle_scenes::Random;

use crate::{assert_frame_is_right, insert_all, lattice, on_threads, scattered};

fn held_by_a_clone(world: &World) -> i64 {
    let mut clone = None;
    measure(|| clone = Some(world.clone())).bytes_current
}

fn drift(world: &mut World, ids: &[BodyId], way: Vec2) {
    for &id in ids {
        let position = world.pose(id).unwrap().position();
        world.set_position(id, position + way).unwrap();
    }
}

#[test]
fn a_clone_does_not_copy_the_history() {
    let mut world = World::new();
    let ids = insert_all(&mut world, scattered(2000, 90.0, &mut Random::new(1)));
    let mut held = [0, 60].map(|frames| {
        world.keep_history(frames);
        for _ in 0..61 {
            drift(&mut world, &ids, Vec2::splat(0.01));
            world.detect().unwrap();
        }
        held_by_a_clone(&world)
    });
    held.sort_unstable();
    assert!(held[1] < held[0] * 11 / 10, "{held:?}");
}

#[test]
fn a_clone_shares_the_static_bodies_and_their_tree() {
    let mut world = World::new();
    insert_all(
        &mut world,
        lattice(50_000, Vec2::ZERO).map(|body| body.with_static(true)),
    );
    let ids = insert_all(&mut world, scattered(500, 60.0, &mut Random::new(1)));
    on_threads(1, || {
        world.detect().unwrap();
        let mut clone = None;
        let used = measure(|| {
            let clone = clone.insert(world.clone());
            drift(clone, &ids, Vec2::X);
            clone.detect().unwrap();
        });
        // A body alone takes 140, and its place in the tree 50 more.
        assert!(used.bytes_max < 45 * 50_000, "{}", used.bytes_max);
    });
}

#[test]
fn a_frame_after_a_rollback_has_the_working_memory_of_the_one_before() {
    let mut world = World::new();
    let ids = insert_all(&mut world, scattered(5000, 400.0, &mut Random::new(1)));
    on_threads(1, || {
        let frame = |world: &mut World| {
            drift(world, &ids, Vec2::X);
            measure(|| world.detect().unwrap()).bytes_total
        };
        let cold = frame(&mut world);
        let snapshot = world.clone();
        frame(&mut world);
        world = snapshot.clone();
        let rolled_back = frame(&mut world);
        assert!(rolled_back < cold / 8, "{rolled_back} against {cold}");
    });
}

/// Their frames share an index of the walls.
#[test]
fn clones_that_move_other_long_walls_get_their_own_contacts() {
    let mut world = World::new();
    let wall = |x: u8| {
        Body::new(
            Shape::segment(Vec2::ZERO, Vec2::splat(60.0)).unwrap(),
            Vec2::X * f32::from(x),
        )
    };
    let walls = insert_all(&mut world, (0..40).map(|x| wall(x).with_static(true)));
    insert_all(&mut world, scattered(200, 60.0, &mut Random::new(1)));
    for &wall in &walls[..4] {
        let mut clone = world.clone();
        clone.set_pose(wall, Vec2::Y * 9.0).unwrap();
        assert_frame_is_right(&mut clone);
    }
}

#[test]
fn worlds_that_share_do_not_see_each_others_edits() {
    let mut random = Random::new(1);
    let mut first = World::new();
    first.keep_history(3);
    let statics = insert_all(
        &mut first,
        lattice(600, Vec2::ZERO).map(|body| body.with_static(true)),
    );
    let movers = insert_all(&mut first, scattered(300, 40.0, &mut random));
    let mut worlds = vec![first; 3];
    for _ in 0..150 {
        let [own, other] = [(); 2].map(|()| random.below(3));
        if random.below(3) == 0 {
            worlds[own] = worlds[other].clone();
        }
        let before = Vec::from_iter(worlds[other].bodies());
        let world = &mut worlds[own];
        drift(
            world,
            &movers[..[2, 300, 300][random.below(3)]],
            random.point(-0.01, 0.01),
        );
        match random.below(12) {
            2 => world
                .set_shape(movers[random.below(300)], Shape::circle(2.0).unwrap())
                .unwrap(),
            0 => world
                .set_pose(statics[random.below(600)], random.point(0.0, 40.0))
                .unwrap(),
            1 => world.set_active(statics[random.below(600)], false).unwrap(),
            _ => {}
        }
        if random.below(3) > 0 {
            assert_frame_is_right(world);
        }
        let point = random.point(0.0, 40.0);
        let is_near = |body: &Body| {
            jostle::contact(
                &Shape::circle(3.0).unwrap(),
                point,
                body.shape(),
                body.pose(),
            )
            .is_some()
        };
        let near = world
            .bodies()
            .filter(|(_, body)| body.is_active() && is_near(body));
        assert!(
            near.map(|(id, _)| id)
                .eq(world.bodies_within(point, 3.0, Filter::ALL))
        );
        assert!(own == other || worlds[other].bodies().eq(before));
    }
}

#[test]
fn editing_a_tile_under_a_history_does_not_copy_the_map() {
    let mut world = World::new();
    let map = Shape::mask(Mask::from_fn(1024, 1024, |_, _| false).unwrap()).unwrap();
    world.keep_history(60);
    let map = world
        .insert(Body::new(map, Vec2::ZERO).with_static(true))
        .unwrap();
    world.detect().unwrap();
    let used = measure(|| {
        for x in 0..60 {
            world.set_tile(map, x, 0, true).and(world.detect()).unwrap();
        }
    });
    assert!(used.bytes_total < 1024 * 1024 / 8, "{}", used.bytes_total);
    let past = world.at(31.0).unwrap();
    assert_eq!(
        [29, 30].map(|x| past.shape(map).unwrap().tile(x, 0)),
        [Ok(true), Ok(false)]
    );
}
