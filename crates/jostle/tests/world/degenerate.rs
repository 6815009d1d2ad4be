//! Scenes that break a spatial index: heaps, giants, outliers, and bodies on the edges of cells.

use jostle::{Aabb2, Filter, Vec2, World};

use crate::{
    assert_frame_is_right, ball, block, count, insert_all, lattice, on_every_strategy, world_of,
};

fn square(side: f32) -> Aabb2 {
    Aabb2::new([0.0; 2], [side; 2])
}

#[test]
fn points_on_one_spot_all_meet() {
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
fn points_one_ulp_apart_do_not_meet() {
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
fn a_heap_of_big_boxes_takes_memory_by_its_pairs() {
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
fn a_body_on_a_split_line_is_found_once() {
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
fn a_flat_body_on_the_border_is_found() {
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
fn bodies_outside_the_bounds_still_meet() {
    let boxes = || vec![block([90.0, 150.0], [300.0, 400.0]); 40];
    on_every_strategy(|options| {
        assert_eq!(
            count(&mut world_of(options.with_bounds(square(100.0)), boxes())),
            780
        )
    });
}

#[test]
fn a_runaway_body_disturbs_no_other() {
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
fn bodies_near_the_largest_float_meet() {
    on_every_strategy(|options| {
        assert_eq!(
            count(&mut world_of(options, vec![ball(0.0, 0.0, 3e38); 20])),
            190
        )
    });
}

#[test]
fn boxes_meet_on_cell_edges_that_round() {
    let boxes = || (-500..500).map(|k| block([0.1 * k as f32, 0.0], [0.1 * (k + 1) as f32, 1.0]));
    on_every_strategy(|options| {
        assert_eq!(
            count(&mut world_of(options.with_cell_size(0.1), boxes())),
            999
        )
    });
}

#[test]
fn bodies_meet_at_negative_coordinates() {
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
fn a_huge_body_or_query_finds_everything() {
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
fn a_long_row_on_either_axis_gives_no_false_candidate() {
    for step in [Vec2::X, Vec2::Y] {
        let unit = |at: Vec2| block([0.0; 2], [1.0; 2]).with_pose(at);
        on_every_strategy(|options| {
            // The limit counts candidates, so it refuses a frame with a second one.
            let row = (0..20_000).map(|index| unit(step * 2.0 * index as f32));
            let mut world = world_of(options.with_pair_limit(1), row);
            world.insert(unit(step * -0.5)).unwrap();
            assert_eq!(count(&mut world), 1);
            world.insert(unit(step * 100.5)).unwrap();
            assert!(world.detect().is_err());
        });
    }
}
