//! Inserting, moving, reshaping and removing bodies between frames and queries.

use jostle::{Aabb2, Body, Filter, Pose, Shape, Vec2, World};
use jostle_scenes::Random;

use crate::{
    assert_frame_is_right, ball, block, count, insert_all, lattice, on_every_strategy, scattered,
    world_of,
};

#[test]
fn a_body_that_jumps_far_meets_only_where_it_lands() {
    on_every_strategy(|options| {
        let mut world = world_of(
            options.with_cell_size(1.0),
            [0.0, 5e5, 1e6].map(|at| ball(1.0, at, at)),
        );
        let jumper = world.insert(block([0.0; 2], [1.0; 2])).unwrap();
        assert_eq!(count(&mut world), 1);
        world.set_pose(jumper, Vec2::splat(1e6)).unwrap();
        assert_eq!((count(&mut world), world.contacts()[0].a().index()), (1, 2));
    });
}

#[test]
fn bodies_inserted_among_queries_are_found() {
    on_every_strategy(|options| {
        let mut world = world_of(options, lattice(1000, Vec2::ZERO));
        let mut random = Random::new(14);
        for _ in 0..1000 {
            world
                .insert(block([0.0; 2], [0.01; 2]).with_pose(random.point(20.0, 21.0)))
                .unwrap();
            let probe = Aabb2::from_center(random.point(19.0, 22.0), [0.5; 2]);
            let expected = world.bodies().filter(|(_, body)| {
                jostle::contact(
                    body.shape(),
                    body.pose(),
                    &Shape::aabb(probe).unwrap(),
                    Pose::IDENTITY,
                )
                .is_some()
            });
            assert_eq!(
                world.bodies_in_box(probe, Filter::ALL),
                expected.map(|(id, _)| id).collect::<Vec<_>>()
            );
        }
        assert_frame_is_right(&mut world);
    });
}

#[test]
fn a_body_removed_after_a_move_is_found_nowhere() {
    on_every_strategy(|options| {
        let mut world = world_of(options, lattice(100, Vec2::splat(10.0)));
        let id = world.insert(ball(1.0, 0.0, 0.0)).unwrap();
        assert_eq!(world.bodies_at(Vec2::ZERO, Filter::ALL), [id]);
        world.set_pose(id, Vec2::splat(500.0)).unwrap();
        world.remove(id).unwrap();
        assert!(
            [0.0, 500.0]
                .iter()
                .all(|&at| world.bodies_at(Vec2::splat(at), Filter::ALL).is_empty())
        );
        assert_eq!((world.len(), count(&mut world)), (100, 0));
    });
}

#[test]
fn all_bodies_can_be_replaced_in_each_frame() {
    let mut random = Random::new(18);
    let mut expected = Vec::new();
    let crowds: Vec<_> = (0..20)
        .map(|_| scattered(5000, 100.0, &mut random))
        .collect();
    let mut reference = World::with_options(jostle::Strategy::BruteForce);
    let replace = |world: &mut World, crowd: &Vec<Body>| {
        world
            .bodies()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|(id, _)| drop(world.remove(id).unwrap()));
        insert_all(world, crowd.clone());
        world.detect().unwrap();
        world.contacts().to_vec()
    };
    expected.extend(crowds.iter().map(|crowd| replace(&mut reference, crowd)));
    assert_frame_is_right(&mut reference);
    on_every_strategy(|options| {
        let mut world = World::with_options(options);
        assert!(
            crowds
                .iter()
                .zip(&expected)
                .all(|(crowd, expected)| replace(&mut world, crowd) == *expected)
        );
    });
}

#[test]
fn a_shape_that_grows_and_shrinks_keeps_its_contacts_right() {
    on_every_strategy(|options| {
        let mut world = world_of(options, scattered(1000, 100.0, &mut Random::new(22)));
        let id = world.insert(ball(0.5, 0.0, 0.0)).unwrap();
        for step in 0..=200_i32 {
            world
                .set_shape(
                    id,
                    Shape::circle(50.0 - 0.495 * (step - 100).abs() as f32).unwrap(),
                )
                .unwrap();
            world.set_pose(id, Vec2::splat(step as f32 / 2.0)).unwrap();
            assert_frame_is_right(&mut world);
        }
    });
}

#[test]
fn a_body_meets_only_the_layers_in_its_mask() {
    on_every_strategy(|options| {
        let on_layer = |layer: u64| {
            ball(1.0, 0.0, 0.0)
                .with_layers(layer)
                .with_layer_mask(layer)
        };
        let mut world = World::with_options(options);
        let ids = insert_all(&mut world, [0b01, 0b01, 0b10, 0b10].map(on_layer));
        assert_eq!(count(&mut world), 2);
        // Each of two bodies must accept the other.
        world
            .update(ids[0], |body| body.with_layer_mask(0b11))
            .unwrap();
        assert_eq!(count(&mut world), 2);
        world
            .update(ids[2], |body| body.with_layer_mask(0b11))
            .unwrap();
        assert_eq!(count(&mut world), 3);
    });
}

#[test]
fn a_mirrored_polygon_is_solid_on_its_new_side() {
    // Mirroring in x has made these corners run clockwise.
    let corners = [[-1.0, 1.0], [-3.0, 1.0], [-3.0, 2.0], [-1.0, 2.0]].map(Vec2::from);
    let mirrored = Shape::polygon(&corners).unwrap();
    assert_eq!(
        mirrored.bounds(Pose::IDENTITY),
        Aabb2::new([-3.0, 1.0], [-1.0, 2.0])
    );
    on_every_strategy(|options| {
        let mut world = world_of(options, [Body::new(mirrored.clone(), Vec2::ZERO)]);
        let probes = insert_all(&mut world, [-2.0, 2.0].map(|x| ball(0.5, x, 2.25)));
        assert_eq!(count(&mut world), 1);
        let contact = world.contacts()[0];
        assert_eq!(contact.b(), probes[0]);
        assert_eq!((contact.normal(), contact.depth()), (Vec2::Y, 0.25));
    });
}
