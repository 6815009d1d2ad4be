//! The types of other engines as poses and points.

use jostle::glam::Quat;
use jostle::*;

const TURN: Quat = Quat::from_xyzw(0.1, 0.7, 0.5, 0.5);

#[test]
fn arrays_serve_as_poses() {
    let turn = [0.1, 0.7, 0.5, 0.5];
    assert_eq!(Pose::from([1.0, 2.0]), Pose::at(Vec2::new(1.0, 2.0)));
    assert_eq!(
        Pose::from(([1.0, 2.0], 0.5)),
        Pose::new(Vec2::new(1.0, 2.0), 0.5)
    );
    assert_eq!(Pose3::from([0.0, 0.0, 1.0]), Pose3::at(Vec3::Z));
    assert_eq!(
        Pose3::from(([0.0, 1.0, 0.0], turn)),
        Pose3::new(Vec3::Y, TURN)
    );
    assert!(!Pose3::from(([0.0; 3], [0.0; 4])).is_finite());

    let far = 1e9 + 0.001;
    assert_eq!(
        WidePose::from(([far, 0.0], 0.5)),
        WidePose::new(DVec2::X * far, 0.5)
    );
    assert_eq!(
        WidePose3::from(([0.0, 0.0, far], turn)),
        WidePose3::new(DVec3::Z * far, TURN)
    );

    let mut world = World::new();
    let ball = Body::new(Shape::circle(1.0).unwrap(), [9.0, 9.0]);
    let ids = world.insert_many([ball.clone(), ball]).unwrap();
    world.set_poses(&ids, &[[0.0, 0.0], [1.5, 0.0]]).unwrap();
    world.detect().unwrap();
    assert_eq!(world.contacts()[0].depth(), 0.5);
}

#[cfg(feature = "mint")]
#[test]
fn the_types_of_mint_serve_as_poses_and_come_back() {
    let turn = mint::Quaternion {
        v: [0.1, 0.7, 0.5].into(),
        s: 0.5,
    };
    let position = mint::Point3::from([0.0, 1.0, 0.0]);
    let pose = Pose3::from((position, turn));
    assert_eq!(pose, Pose3::new(Vec3::Y, TURN));
    assert_eq!(
        (position, turn),
        (pose.position().into(), pose.rotation().into())
    );
    assert_eq!(
        Pose::from(mint::Vector2::from([1.0, 0.0])),
        Pose::at(Vec2::X)
    );
    let far = mint::Vector2::from([1e9 + 0.001, 0.0]);
    assert_eq!(
        WidePose::from((far, 0.5)),
        WidePose::new(DVec2::X * far.x, 0.5)
    );
}

#[test]
fn a_wide_ray_gives_its_points_in_f64() {
    let ray = Ray::new(DVec2::new(1e9, 0.001), DVec2::new(0.25, 0.0));
    assert_eq!(ray.point_at(2.0), DVec2::new(1e9 + 0.5, 0.001));
    assert_eq!(
        Ray::new(DVec3::X * 1e9, DVec3::X).point_at(0.5).x,
        1e9 + 0.5
    );
}
