use jostle::response::{bounce, push_apart, reflect, stop};
use jostle::{Body, Mask, Pose, Shape, Vec2, World};
use jostle_scenes::Random;

use crate::{assert_frame_is_right, ball, block, insert_all, on_every_strategy};

#[test]
fn the_lighter_body_gives_way() {
    assert_eq!(
        push_apart(Vec2::X, 4.0, [3.0, 1.0]),
        [Vec2::NEG_X, Vec2::X * 3.0]
    );
    assert_eq!(
        push_apart(Vec2::X, 4.0, [1.0, f32::INFINITY]),
        [Vec2::X * -4.0, Vec2::ZERO]
    );
    assert_eq!(
        push_apart(Vec2::X, 4.0, [f32::INFINITY; 2]),
        [Vec2::ZERO; 2]
    );
}

#[test]
fn only_the_part_into_a_surface_changes() {
    let into = Vec2::new(2.0, -3.0);
    let away = Vec2::new(2.0, 3.0);
    assert_eq!(
        [stop(into, Vec2::Y), reflect(into, Vec2::Y)],
        [Vec2::new(2.0, 0.0), away]
    );
    assert_eq!([stop(away, Vec2::Y), reflect(away, Vec2::Y)], [away; 2]);
}

#[test]
fn an_elastic_bounce_keeps_momentum_and_energy() {
    let mut random = Random::new(1);
    for _ in 0..1000 {
        let before = [random.point(-5.0, 5.0), random.point(-5.0, 5.0)];
        let masses = random.point(0.1, 9.0).to_array();
        let normal = random.direction();
        let momentum = |[a, b]: [Vec2; 2]| a * masses[0] + b * masses[1];
        let energy =
            |[a, b]: [Vec2; 2]| a.length_squared() * masses[0] + b.length_squared() * masses[1];
        let after = bounce(before, masses, normal, 1.0);
        let dead = bounce(before, masses, normal, 0.0);
        assert!(
            momentum(after).abs_diff_eq(momentum(before), 1e-4)
                && momentum(dead).abs_diff_eq(momentum(before), 1e-4)
        );
        assert!((energy(after) / energy(before) - 1.0).abs() < 1e-5);
        assert!((after[0] - after[1]).dot(normal) <= 0.0 && (dead[0] - dead[1]).dot(normal) < 1e-5);
    }
}

#[test]
fn a_body_in_a_seam_is_pushed_up() {
    let concave = [
        [0.0, 0.0],
        [1.0, -0.5],
        [2.0, 0.0],
        [2.0, 1.0],
        [1.0, 1.0],
        [0.0, 1.0],
        [0.1, 0.5],
    ]
    .map(Vec2::from);
    let whole = |shape: Shape| vec![Body::new(shape, Pose::IDENTITY)];
    let floors = [
        vec![block([0.0, 0.0], [1.0, 1.0]), block([1.0, 0.0], [2.0, 1.0])],
        whole(Shape::polygon(&concave).unwrap()),
        whole(Shape::mask(Mask::from_fn(2, 1, |_, _| true).unwrap()).unwrap()),
    ];
    on_every_strategy(|options| {
        for floor in &floors {
            let mut world = World::with_options(options.clone());
            insert_all(
                &mut world,
                floor.iter().map(|body| body.clone().with_static(true)),
            );
            let id = world.insert(ball(0.25, 1.0, 0.7)).unwrap();
            world.detect().unwrap();
            if let [contact] = world.contacts() {
                assert_eq!((contact.normal(), contact.depth()), (Vec2::Y, 0.55));
            }
            world.relax(1).unwrap();
            assert_eq!(world.pose(id).unwrap().position(), Vec2::new(1.0, 1.25));
        }
    });
}

#[test]
fn relaxing_frees_a_crowd_within_its_walls_and_makes_no_frame() {
    let mut world = World::new();
    let mut random = Random::new(5);
    let room = [[0.0, 0.0], [30.0, 0.0], [30.0, 30.0], [0.0, 30.0]].map(Vec2::from);
    let walls =
        Shape::polygon_with_holes(&room.map(|corner| corner * 3.0 - 30.0), &[room]).unwrap();
    world
        .insert(Body::new(walls, Pose::IDENTITY).with_static(true))
        .unwrap();
    let crowd = insert_all(
        &mut world,
        (0..500)
            .map(|_| ball(0.5, 0.0, 0.0).with_pose(random.point(0.0, 30.0)))
            .collect::<Vec<_>>(),
    );
    let fixed = insert_all(
        &mut world,
        [
            ball(2.0, 9.0, 9.0).with_mass(f32::INFINITY),
            ball(2.0, 20.0, 20.0).with_sensor(true),
        ],
    );
    assert!(world.relax(1).unwrap() > 0.5 && world.relax(500).unwrap() < 1e-3);
    assert_eq!((world.frame(), world.contacts().len()), (0, 0));
    assert_frame_is_right(&mut world);
    assert!(
        world
            .contacts()
            .iter()
            .all(|contact| contact.is_sensor() || contact.depth() < 1e-3)
    );
    assert!(crowd.iter().all(|&id| {
        (world.pose(id).unwrap().position() - 15.0)
            .abs()
            .max_element()
            < 14.501
    }));
    assert_eq!(
        fixed
            .iter()
            .map(|&id| world.pose(id).unwrap().position().x)
            .collect::<Vec<_>>(),
        [9.0, 20.0]
    );
}
