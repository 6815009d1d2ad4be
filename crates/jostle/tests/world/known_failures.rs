use jostle::{
    Aabb2, Body, BroadError, Error, EventKind, Filter, Options, Pose, Shape, ShapeError, Vec2,
    World,
};
use jostle_scenes::Random;

use crate::{assert_frame_is_right, ball, block, count, insert_all, on_every_strategy};

fn world_of(options: Options, bodies: impl IntoIterator<Item = Body>) -> World {
    let mut world = World::with_options(options);
    insert_all(&mut world, bodies);
    world
}

fn square(side: f32) -> Aabb2 {
    Aabb2::new([0.0; 2], [side; 2])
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

#[test]
fn w01_coincident_points() {
    on_every_strategy(|options| {
        let mut world = world_of(
            options.with_leaf_capacity(8),
            vec![ball(0.0, 3.0, 7.0); 2000],
        );
        assert_eq!(
            world.bodies_at(Vec2::new(3.0, 7.0), Filter::ALL).len(),
            2000
        );
        assert_eq!(count(&mut world), 1_999_000);
    });
}

#[test]
fn w02_nearly_coincident_points() {
    let points = || {
        [1.0, 1_f32.next_up()]
            .into_iter()
            .flat_map(|x| vec![ball(0.0, x, 1.0); 50])
    };
    on_every_strategy(|options| {
        assert_eq!(
            count(&mut world_of(options.with_leaf_capacity(8), points())),
            2450
        )
    });
}

#[test]
fn w03_many_big_boxes() {
    on_every_strategy(|options| {
        let mut world = world_of(
            options.with_bounds(square(1000.0)),
            vec![block([10.0; 2], [990.0; 2]); 200],
        );
        let memory = allocation_counter::measure(|| world.detect().unwrap());
        assert!(memory.bytes_max < 150 * 19_900, "{memory:?}");
        assert_frame_is_right(&mut world);
        assert_eq!(world.contacts().len(), 19_900);
    });
}

#[test]
fn w04_duplicates_on_a_split_line() {
    on_every_strategy(|options| {
        let mut world = world_of(
            options.with_bounds(square(64.0)).with_leaf_capacity(4),
            lattice(200, Vec2::new(0.0, 40.0)),
        );
        let ids = insert_all(
            &mut world,
            [ball(0.0, 32.0, 16.0), block([30.0, 14.0], [34.0, 18.0])],
        );
        assert_eq!(
            world.bodies_in_box(Aabb2::new([0.0; 2], [64.0, 32.0]), Filter::ALL),
            ids
        );
        assert_eq!(count(&mut world), 1);
    });
}

#[test]
fn w05_flat_body_on_the_border() {
    on_every_strategy(|options| {
        let mut world =
            World::with_options(options.with_bounds(square(64.0)).with_leaf_capacity(4));
        let flat = insert_all(&mut world, [block([0.0, 64.0], [20.0, 64.0])]);
        for others in [0, 500] {
            insert_all(&mut world, lattice(others, Vec2::ZERO));
            assert_eq!(
                world.bodies_in_box(Aabb2::new([5.0, 60.0], [6.0, 64.0]), Filter::ALL),
                flat
            );
            let probe = world.insert(block([5.0, 60.0], [6.0, 64.0])).unwrap();
            assert_eq!(count(&mut world), 1);
            world.remove(probe).unwrap();
        }
    });
}

#[test]
fn w06_outside_the_bounds() {
    let boxes = || vec![block([90.0, 150.0], [300.0, 400.0]); 40];
    on_every_strategy(|options| {
        assert_eq!(
            count(&mut world_of(options.with_bounds(square(100.0)), boxes())),
            780
        )
    });
}

#[test]
fn w07_runaway_body() {
    on_every_strategy(|options| {
        let mut world = world_of(options, [ball(1.0, 0.0, 0.0), ball(1.0, 1.0, 0.0)]);
        let runaway = world.insert(ball(1.0, 0.0, 0.0)).unwrap();
        for power in 1..=10 {
            world
                .set_pose(runaway, Vec2::NEG_Y * 1e3_f32.powi(power))
                .unwrap();
            assert_eq!(count(&mut world), 1);
        }
    });
}

#[test]
fn w08_finite_but_near_the_limit() {
    on_every_strategy(|options| {
        assert_eq!(
            count(&mut world_of(options, vec![ball(0.0, 0.0, 3e38); 20])),
            190
        )
    });
}

#[test]
fn w09_nan_or_infinity() {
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
fn w10_cell_edge_rounding() {
    let boxes = || (-500..500).map(|k| block([0.1 * k as f32, 0.0], [0.1 * (k + 1) as f32, 1.0]));
    on_every_strategy(|options| {
        assert_eq!(
            count(&mut world_of(options.with_cell_size(0.1), boxes())),
            999
        )
    });
}

#[test]
fn w11_negative_cells() {
    let pairs = || {
        [0.0, -1000.0].into_iter().flat_map(|shift| {
            [
                ball(0.5, shift - 0.25, shift - 0.25),
                ball(0.5, shift + 0.5, shift),
            ]
        })
    };
    on_every_strategy(|options| {
        assert_eq!(
            count(&mut world_of(options.with_cell_size(2.0), pairs())),
            2
        )
    });
}

#[test]
fn w12_one_huge_body_or_query() {
    on_every_strategy(|options| {
        let mut world = world_of(options.with_cell_size(1.0), lattice(1000, Vec2::ZERO));
        assert_eq!(
            world
                .bodies_in_box(Aabb2::new([-1e6; 2], [1e6; 2]), Filter::ALL)
                .len(),
            1000
        );
        world.insert(block([-1e6; 2], [1e6; 2])).unwrap();
        assert_eq!(count(&mut world), 1000);
    });
}

#[test]
fn w13_teleport() {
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
fn w14_bulk_load_then_insert() {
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
fn w15_remove_after_a_move() {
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
fn w16_insert_and_remove_between_two_steps() {
    on_every_strategy(|options| {
        let mut world = world_of(options, [ball(1.0, 0.0, 0.0)]);
        world.detect().unwrap();
        let brief = world.insert(ball(1.0, 0.0, 0.0)).unwrap();
        world.remove(brief).unwrap();
        assert_eq!((count(&mut world), world.events()), (0, &[][..]));
    });
}

#[test]
fn w17_w20_removal_ends_a_contact() {
    on_every_strategy(|options| {
        let mut world = World::with_options(options);
        let ids = insert_all(
            &mut world,
            [7, 9].map(|tag| ball(1.0, 2.0, 0.0).with_tag(tag)),
        );
        let events = |world: &World| {
            world
                .events()
                .iter()
                .map(|e| (e.kind(), e.a(), e.b(), e.tags()))
                .collect::<Vec<_>>()
        };
        assert_eq!(count(&mut world), 1);
        world.remove(ids[1]).unwrap();
        assert_eq!(events(&world), [(EventKind::Began, ids[0], ids[1], [7, 9])]);
        assert_eq!(count(&mut world), 0);
        assert_eq!(events(&world), [(EventKind::Ended, ids[0], ids[1], [7, 9])]);
        assert_eq!(world.contacts_of(ids[0]).count(), 0);
        assert_eq!((count(&mut world), world.events().len()), (0, 0));
    });
}

#[test]
fn w18_churn() {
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
fn w19_stale_handle() {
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
fn w21_an_end_event_names_the_right_pair() {
    on_every_strategy(|options| {
        let mut world = World::with_options(options);
        let ids = insert_all(
            &mut world,
            [
                ball(9.0, 0.0, 0.0).with_sensor(true),
                ball(1.0, -5.0, 0.0),
                ball(1.0, 0.0, 0.0),
                ball(1.0, 5.0, 0.0),
            ],
        );
        assert_eq!(count(&mut world), 3);
        world.remove(ids[2]).unwrap();
        assert_eq!(count(&mut world), 2);
        let [event] = world.events() else { panic!() };
        assert_eq!(
            (event.kind(), event.a(), event.b()),
            (EventKind::Ended, ids[0], ids[2])
        );
        assert!(world.contacts().iter().all(|contact| contact.is_sensor()));
    });
}

#[test]
fn w22_shape_changed_in_place() {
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
fn w23_mirrored_shape() {
    assert!(matches!(
        Shape::aabb(Aabb2::new([-1.0, 1.0], [-3.0, 2.0])),
        Err(ShapeError::NegativeSize(_))
    ));
    let corners = [[-1.0, 1.0], [-3.0, 1.0], [-3.0, 2.0], [-1.0, 2.0]].map(Vec2::from);
    let mirrored = Shape::polygon(&corners).unwrap();
    assert_eq!(
        mirrored.bounds(Pose::IDENTITY),
        Aabb2::new([-3.0, 1.0], [-1.0, 2.0])
    );
    on_every_strategy(|options| {
        assert_eq!(
            count(&mut world_of(
                options,
                [Body::new(mirrored.clone(), Vec2::ZERO)]
            )),
            0
        )
    });
}

#[test]
fn w28_layers_that_never_meet() {
    for step in [Vec2::X, Vec2::Y] {
        let row = || {
            (0..20_000).map(|index| {
                block([0.0; 2], [1.0; 2])
                    .with_pose(step * 2.0 * index as f32)
                    .with_layer_mask(0)
            })
        };
        // Near-linear: even this few candidate pairs would be refused.
        on_every_strategy(|options| {
            assert_eq!(count(&mut world_of(options.with_pair_limit(0), row())), 0)
        });
    }
}

#[test]
fn w31_handle_order() {
    let bodies: Vec<_> = (0..)
        .zip(crate::determinism::mixed_bodies(2000))
        .map(|(tag, body)| body.with_tag(tag))
        .collect();
    let by_tag = |mut world: World| {
        world.detect().unwrap();
        let tag = |id| world.tag(id).unwrap();
        let upright = world.contacts().iter().map(|&c| {
            if tag(c.a()) < tag(c.b()) {
                c
            } else {
                c.flipped()
            }
        });
        let mut contacts: Vec<_> = upright
            .map(|c| ((tag(c.a()), tag(c.b())), c.depth(), c.normal()))
            .collect();
        contacts.sort_by_key(|contact| contact.0);
        contacts
    };
    on_every_strategy(|options| {
        assert_eq!(
            by_tag(world_of(options.clone(), bodies.clone())),
            by_tag(world_of(options, bodies.iter().rev().cloned()))
        );
    });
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
