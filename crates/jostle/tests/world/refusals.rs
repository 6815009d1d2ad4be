//! Bad input gets an error, and changes nothing.

use jostle::{
    Aabb2, Body, BroadError, Error, Filter, Options, Shape, Shape3, ShapeError, Vec2, World, World3,
};
use jostle_scenes::Random;

use crate::{
    assert_frame_is_right, ball, count, insert_all, on_every_strategy, scattered, world_of,
};

#[test]
fn nan_and_infinity_are_refused() {
    on_every_strategy(|options| {
        let mut world = World::with_options(options);
        let ids = insert_all(&mut world, scattered(100, 10.0, &mut Random::new(9)));
        let before: Vec<_> = world.bodies().collect();
        assert!(matches!(
            Shape::aabb(Aabb2::new([0.0; 2], [f32::NAN, 1.0])),
            Err(ShapeError::NonFinitePoint { .. })
        ));
        assert!(matches!(
            world.insert(ball(1.0, f32::NAN, 0.0)),
            Err(Error::NonFinite(_))
        ));
        assert_eq!(
            world.insert(ball(1.0, 0.0, 0.0).with_mass(0.0)),
            Err(Error::InvalidMass(0.0))
        );
        let far = Vec2::new(f32::INFINITY, 0.0);
        assert_eq!(
            world.set_pose(ids[5], far),
            Err(Error::NonFinitePose(ids[5]))
        );
        assert_eq!(
            world.set_poses(&ids[..2], &[Vec2::ZERO, far]),
            Err(Error::NonFinitePose(ids[1]))
        );
        assert!(matches!(
            world.set_poses(&ids, &[Vec2::ZERO]),
            Err(Error::LengthMismatch {
                ids: 100,
                poses: 1,
                ..
            })
        ));
        assert_eq!(world.bodies().collect::<Vec<_>>(), before);
        assert!(
            world.bodies_at(far, Filter::ALL).is_empty()
                && world.nearest(Vec2::NAN, 3, Filter::ALL).is_empty()
        );
        assert_frame_is_right(&mut world);
    });
}

#[test]
fn a_stale_id_does_not_name_the_next_body_in_its_slot() {
    let mut world = World::new();
    let a = world.insert(ball(1.0, 0.0, 0.0)).unwrap();
    world.remove(a).unwrap();
    let b = world.insert(ball(2.0, 5.0, 0.0)).unwrap();
    assert_eq!(a.index(), b.index());
    assert_eq!(
        (world.body(a), world.pose(a), world.tag(a)),
        (None, None, None)
    );
    assert_eq!(world.set_pose(a, Vec2::ONE), Err(Error::StaleId(a)));
    assert_eq!(world.remove(a), Err(Error::StaleId(a)));
    assert_eq!(world.body(b), Some(ball(2.0, 5.0, 0.0)));
}

#[test]
fn a_refused_frame_changes_nothing() {
    for are_static in [false, true] {
        let mut world = world_of(
            Options::default().with_pair_limit(10),
            [ball(1.0, 0.0, 0.0), ball(1.0, 1.0, 0.0)],
        );
        assert_eq!(count(&mut world), 1);
        let heap = insert_all(
            &mut world,
            vec![ball(1.0, 0.0, 0.0).with_static(are_static); 6],
        );
        let before: Vec<_> = world.bodies().collect();
        assert!(matches!(
            world.detect(),
            Err(Error::Broad(BroadError::TooManyPairs { limit: 10, .. }))
        ));
        assert!(world.relax(3).is_err() && world.bodies().eq(before));
        assert_eq!(
            (world.frame(), world.contacts().len(), world.events().len()),
            (1, 1, 1)
        );
        heap[2..]
            .iter()
            .for_each(|&id| drop(world.remove(id).unwrap()));
        assert_frame_is_right(&mut world);
    }
}

#[test]
fn a_box_that_is_inside_out_is_refused() {
    let mirrored = Shape::aabb(Aabb2::new([-1.0, 1.0], [-3.0, 2.0]));
    assert!(matches!(mirrored, Err(ShapeError::NegativeSize(_))));
}

#[test]
fn a_pair_filter_that_panics_leaves_the_last_frame() {
    for margin in [None, Some(0.1)] {
        let mut world = world_of(
            Options::default(),
            [
                ball(1.0, 0.0, 0.0),
                ball(1.0, 1.0, 0.0),
                ball(1.0, 9.0, 0.0),
            ],
        );
        world.set_manifold_margin(margin).unwrap();
        world.detect().unwrap();
        world.insert(ball(1.0, 9.0, 1.0)).unwrap();
        world.detect().unwrap();
        let spared = world.clone();
        world.set_pair_filter(|ids, _| ids[0].index() == 0 || panic!("the user's own"));
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| world.detect())).is_err());
        assert_eq!(
            (world.frame(), world.contacts(), world.events()),
            (2, spared.contacts(), spared.events())
        );
        assert_eq!(
            (world.manifolds(), world.previous_indices()),
            (spared.manifolds(), spared.previous_indices())
        );
        world.clear_pair_filter();
        assert_frame_is_right(&mut world);
        assert_eq!(world.events(), []);
    }
}

#[test]
fn an_invalid_option_is_reported_also_where_no_broad_phase_runs() {
    let mut world = World3::with_options(Options::default().with_leaf_capacity(0));
    let mut random = Random::new(1);
    let sphere = Shape3::sphere(0.5).unwrap();
    let spheres = (0..3000).map(|_| Body::new(sphere.clone(), random.point3(0.0, 15.0)));
    world.insert_many(spheres).unwrap();
    assert!(matches!(world.detect(), Err(Error::Broad(_))));
    assert!(matches!(world.relax(1), Err(Error::Broad(_))));
}
