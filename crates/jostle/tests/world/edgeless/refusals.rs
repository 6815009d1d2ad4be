use jostle::glam::dvec2;
use jostle::{
    Body, DVec2, Error, Filter, Neighbors, ParticleError, Pose, Shape, Slide, Vec2, WideWorld,
    World,
};

use super::borders::torus;
use crate::stage::{slab, wall};
use crate::{ball, count};

#[test]
fn a_period_must_be_a_length() {
    let mut world = torus(10.0);
    for period in [0.0, -1.0, f32::NAN, f32::INFINITY, 1e-35, 1e35] {
        let error = world.set_period([Some(5.0), Some(period)]).unwrap_err();
        assert!(
            matches!(error, Error::InvalidPeriod { axis: 1, .. }),
            "{error}"
        );
        assert_eq!(world.period(), [Some(10.0); 2]);
    }
}

#[test]
fn what_is_too_large_is_refused_and_nothing_changes() {
    let mut world = torus(10.0);
    let floor = world.insert(wall(slab([0.0, 0.0], [10.0, 4.0]))).unwrap();
    let disc = world.insert(ball(2.49, 5.0, 5.0)).unwrap();
    assert_eq!(count(&mut world), 1);
    let mut open = World::new();
    open.insert(ball(3.0, 0.0, 0.0)).unwrap();
    let turned = Pose::new(Vec2::ZERO, 0.2);
    let mut turning = World::new();
    turning.keep_history(2);
    turning.apply(&world.changes_since(0).unwrap()).unwrap();
    turning.detect().unwrap();
    turning.set_pose(floor, turned).unwrap();

    let before: Vec<_> = world.bodies().collect();
    let errors = [
        (None, world.insert(ball(2.5, 0.0, 0.0)).unwrap_err()),
        (
            None,
            world
                .insert(wall(slab([0.0, 0.0], [1.0, 10.01])))
                .unwrap_err(),
        ),
        (
            Some(disc),
            world
                .set_shape(disc, Shape::rectangle(Vec2::splat(4.0)).unwrap())
                .unwrap_err(),
        ),
        (
            Some(floor),
            world
                .update(floor, |body| body.with_static(false))
                .unwrap_err(),
        ),
        (Some(floor), world.set_pose(floor, turned).unwrap_err()),
        (Some(floor), world.teleport(floor, turned).unwrap_err()),
        (
            Some(floor),
            world.set_poses(&[disc, floor], &[turned; 2]).unwrap_err(),
        ),
        (Some(disc), world.set_period([None, Some(9.0)]).unwrap_err()),
        (
            Some(floor),
            world.apply(&open.changes_since(0).unwrap()).unwrap_err(),
        ),
        (
            Some(floor),
            world.apply(&turning.changes_since(1).unwrap()).unwrap_err(),
        ),
    ];
    for (culprit, error) in errors {
        assert!(
            matches!(error, Error::TooLargeForPeriod { id, .. } if id == culprit),
            "{error}"
        );
    }
    assert!(
        errors[7]
            .1
            .to_string()
            .starts_with("body 1v1 is 4.98 wide, too large for the period of 9 on axis 1")
    );
    let batch = world.insert_many([ball(1.0, 0.0, 0.0), ball(3.0, 0.0, 0.0)]);
    assert!(matches!(batch, Err(Error::InvalidBody { index: 1, .. })));
    assert!(world.bodies().eq(before) && world.period() == [Some(10.0); 2]);
    assert!(count(&mut world) == 1 && world.events().is_empty());
}

#[test]
fn a_reach_past_the_period_is_refused() {
    let mut world = torus(10.0);
    let hero = world.insert(ball(1.0, 0.0, 0.0)).unwrap();
    let lists = world.find_neighbors(Filter::ALL, &mut Neighbors::within(5.0));
    assert!(matches!(
        lists,
        Err(Error::Particles(ParticleError::ReachTooLong {
            axis: 0,
            ..
        }))
    ));
    assert!(matches!(
        world.move_and_slide(hero, Vec2::X * 1e9, Slide::TOP_DOWN),
        Err(Error::OutOfRange(_))
    ));
    assert_eq!(
        world
            .move_and_slide(hero, Vec2::X * 150.0, Slide::TOP_DOWN)
            .unwrap()
            .motion(),
        Vec2::X * 150.0
    );
}

#[test]
fn a_wide_position_must_be_finite() {
    let mut world = WideWorld::new();
    let id = world
        .insert(Body::wide(Shape::default(), DVec2::ONE))
        .unwrap();
    for bad in [dvec2(f64::NAN, 0.0), dvec2(0.0, f64::INFINITY)] {
        assert!(matches!(
            world.insert(Body::wide(Shape::default(), bad)),
            Err(Error::NonFinite(_))
        ));
        assert_eq!(world.set_position(id, bad), Err(Error::NonFinitePose(id)));
        assert_eq!(
            world.set_positions(&[id], &[bad]),
            Err(Error::NonFinitePose(id))
        );
        assert!(
            world.bodies_at(bad, Filter::ALL).is_empty()
                && world.nearest(bad, 1, Filter::ALL).is_empty()
        );
    }
    assert_eq!(world.pose(id).unwrap().position(), DVec2::ONE);
}
