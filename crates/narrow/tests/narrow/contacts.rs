use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use jostle_geometry::{Aabb2, Mask, Pose, Shape, Shape3};
use jostle_narrow::{Relation, contact, contact_on, contact3, contains, distance, relate};
use jostle_runtime::SimdLevel;
use proptest::prelude::*;

use crate::figures::{Figure, any_figure, concave, convex, vector};
use crate::oracle::Region;
use crate::seeded;

fn pose() -> impl Strategy<Value = Pose> {
    let turned = (-4.0_f32..4.0, -4.0_f32..4.0, -0.7_f32..0.7)
        .prop_map(|(x, y, angle)| Pose::new(Vec2::new(x, y), angle));
    prop_oneof![
        [-3..4, -3..4].prop_map(|shift| vector(shift).into()),
        turned
    ]
}

fn moved(pose: Pose, by: Vec2) -> Pose {
    pose.with_position(pose.position() + by)
}

/// The push frees the shapes, and no shorter one in any direction does.
fn assert_push(a: &Shape, here: Pose, b: &Shape, there: Pose) {
    let Some(found) = contact(a, here, b, there) else {
        return;
    };
    let normal = found.normal();
    let depth = found.depth();
    assert!((normal.length() - 1.0).abs() < 1e-6);
    assert_eq!(depth == 0.0, found.relation() == Relation::Touching);
    let around =
        |radius: f32| (0..48).map(move |step| Vec2::from_angle(step as f32 * 0.1309) * radius);
    let depth_after =
        |push: Vec2| contact(a, here, b, moved(there, push)).map_or(0.0, |after| after.depth());
    assert!(depth_after(normal * depth) < 1e-5, "{found:?}");
    if depth > 0.01 {
        assert!(
            around(depth - 1e-3)
                .all(|push| relate(a, here, b, moved(there, push)) != Relation::Apart),
            "{found:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn convex_pushes_are_the_shortest(a in convex(), b in convex(), here in pose(), there in pose()) {
        let a = a.shape();
        let b = b.shape();
        assert_push(&a, here, &b, there);
        assert_push(&a, here, &a, here);
        let Some(found) = contact(&a, here, &b, there) else { return Ok(()) };
        prop_assert_eq!(relate(&a, here, &b, moved(there, found.normal() * (found.depth() + 1e-3))), Relation::Apart);
        for &point in found.points() {
            for (shape, pose) in [(&a, here), (&b, there)] {
                let gap = distance(shape, pose, &Shape::default(), point).unwrap().distance();
                prop_assert!(gap <= found.depth() / 2.0 + 1e-4, "{:?}", found);
            }
        }
    }

    #[test]
    fn order_and_vector_instructions_change_no_bit(a in convex(), b in convex(), here in pose(), there in pose()) {
        let a = a.shape();
        let b = b.shape();
        let found = contact(&a, here, &b, there);
        for simd in SimdLevel::available() {
            let manifold = contact_on(simd, (&a, &here), (&b, &there));
            let meets = manifold.relation() != Relation::Apart;
            prop_assert_eq!(format!("{:?}", meets.then_some(manifold)), format!("{found:?}"));
        }
        if (&a, here) != (&b, there) {
            prop_assert_eq!(contact(&b, there, &a, here).map(|swapped| swapped.flipped()), found);
        }
    }

    #[test]
    fn turning_both_far_from_the_origin_changes_only_rounding(a in convex(), b in convex(), angle in -9.0_f32..9.0) {
        let far = Vec2::new(4_000_000.0, 1_000_000.0);
        let near = contact(&a.shape(), Pose::IDENTITY, &b.shape(), Pose::IDENTITY).filter(|near| near.depth() > 0.0);
        let pose = Pose::new(far * 1e20, angle);
        let turned = contact(&a.build(1.0, far).unwrap(), pose, &b.build(1.0, far).unwrap(), pose);
        let depth = |found: Option<jostle_narrow::Manifold>| found.map_or(0.0, |found| found.depth());
        prop_assert!((depth(near) - depth(turned)).abs() < 2e-6);
    }

    #[test]
    fn bounds_lose_no_contact(a in any_figure(), here in pose(), far in -1e7_f32..1e7) {
        let a = a.shape();
        let here = moved(here, Vec2::splat(far));
        let min = a.bounds(here).min();
        let max = a.bounds(here).max();
        let beyond = [([-1e9; 2], [min.x, 1e9]), ([-1e9; 2], [1e9, min.y]), ([max.x, -1e9], [1e9; 2]), ([-1e9, max.y], [1e9; 2])];
        for (from, to) in beyond {
            prop_assert_ne!(relate(&a, here, &Shape::aabb(Aabb2::new(from, to)).unwrap(), Pose::IDENTITY), Relation::Overlapping);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn concave_pushes_are_the_shortest(a in concave(), b in any_figure(), here in pose(), there in pose()) {
        assert_push(&a.shape(), here, &b.shape(), there);
    }

    #[test]
    fn small_shapes_take_the_shortest_way_out_of_concave_ones(a in concave(), b in convex(), at in [0..8, 0..8]) {
        assert_push(&a.shape(), Pose::IDENTITY, &b.build(0.125, Vec2::ZERO).unwrap(), vector(at).into());
    }

    #[test]
    fn a_point_is_as_deep_as_the_border_is_far(a in concave(), at in [0..9, 0..9]) {
        if let Figure::Polygon(rings) = &a && let Some(found) = contact(&a.shape(), Pose::IDENTITY, &Shape::default(), vector(at)) {
            let to_ring = |ring: &Vec<_>| Region::new(&Figure::Polyline([&ring[..], &ring[..1]].concat()), [0; 2]).distance(&Region::new(&Figure::Round([at; 2], 0), [0; 2]));
            prop_assert!((f64::from(found.depth()) - rings.iter().map(to_ring).fold(f64::MAX, f64::min)).abs() < 1e-5);
        }
    }
}

#[test]
fn a_ball_in_a_floor_goes_straight_up_however_it_is_cut() {
    let mut outline: Vec<Vec2> = (0..=40)
        .map(|x| Vec2::new(x as f32 * 0.7, -9.0 - (x % 3) as f32))
        .collect();
    outline.extend((0..=28).rev().map(|x| Vec2::new(x as f32, 0.0)));
    let floor = Shape::polygon(&outline).unwrap();
    let ball = Shape::circle(0.5).unwrap();
    for (x, sunk) in
        (50..230).flat_map(|x| [0.1, 0.5, 0.9, 1.6].map(|sunk| (x as f32 / 10.0, sunk)))
    {
        let found = contact(&floor, Pose::IDENTITY, &ball, Vec2::new(x, 0.5 - sunk)).unwrap();
        assert!(
            found.normal().abs_diff_eq(Vec2::Y, 1e-6) && (found.depth() - sunk).abs() < 1e-6,
            "{x}, {sunk}: {found:?}"
        );
    }
}

#[test]
fn a_box_on_a_floor_has_two_points_and_no_sideways_normal() {
    let crate_ = Shape::aabb(Aabb2::new([0.0, 0.0], [2.0, 2.0])).unwrap();
    for as_tiles in [false, true] {
        let floor = Figure::Cells {
            bits: 0b1111,
            as_tiles,
        }
        .shape();
        for (x, sunk) in [(2.0, 0.0), (3.0, 0.0), (2.0, 0.5), (3.9, 0.5)] {
            let found = contact(&floor, Pose::IDENTITY, &crate_, Vec2::new(x, 2.0 - sunk)).unwrap();
            assert_eq!((found.normal(), found.depth()), (Vec2::Y, sunk));
            assert!(
                (found.points()[0].x - found.points()[1].x).abs() > 1.9,
                "{found:?}"
            );
        }
    }
}

#[test]
fn a_circle_takes_the_normal_of_the_side_that_it_is_on() {
    let ball = Shape::circle(1.0).unwrap();
    let sliver = Shape::triangle(Vec2::ZERO, Vec2::new(10.0, 0.0), Vec2::new(10.0, 0.001)).unwrap();
    let foil = Shape::rectangle(Vec2::new(10.0, 1e-8)).unwrap();
    let square = Shape::rectangle(Vec2::splat(2.0)).unwrap();
    for side in [1.0, -1.0] {
        for (shape, at) in [
            (&foil, [0.0, 0.5]),
            (&square, [0.9999, 1.75]),
            (&square, [-0.9999, 1.75]),
        ] {
            let found = contact(shape, Vec2::ZERO, &ball, Vec2::from(at) * side).unwrap();
            assert_eq!(found.normal(), Vec2::Y * side, "{shape:?} at {at:?}");
        }
        let found = contact(&sliver, Vec2::ZERO, &ball, Vec2::Y * 0.75 * side).unwrap();
        assert!(
            found.normal().abs_diff_eq(Vec2::Y * side, 2e-4),
            "{found:?}"
        );
    }
}

#[test]
fn points_lie_under_a_box_on_a_slope_with_a_nearly_straight_corner() {
    let block = Shape::rectangle(Vec2::ONE).unwrap();
    for bump in [1e-9, 1e-8, 1e-6, 1e-4, 1e-3] {
        let corners = [
            [-10.0, -1.0],
            [10.0, -1.0],
            [10.0, 0.05],
            [-4.0, 0.015 + bump],
            [-10.0, 0.0],
        ];
        let floor = Shape::polygon(&corners.map(Vec2::from)).unwrap();
        for (step, tilt) in
            (-90..90).flat_map(|step| [-1e-4, -5e-9, 0.0, 1e-4].map(|tilt| (step, tilt)))
        {
            let x = step as f32 / 10.0;
            let pose = Pose::new(Vec2::new(x, 0.49 + (x + 10.0) * 0.0025), 0.0025 + tilt);
            let found = contact(&floor, Vec2::ZERO, &block, pose).unwrap();
            let is_under = |point: &Vec2| {
                (point.x - x).abs() < 0.502 && (point.y - pose.position().y + 0.495).abs() < 0.005
            };
            assert!(
                found.points().iter().all(is_under),
                "{bump}, {pose:?}: {found:?}"
            );
        }
    }
}

#[test]
fn a_segment_meets_a_capsule_with_its_tip() {
    let segment = Shape::segment(Vec2::NEG_X, Vec2::X).unwrap();
    for (down, angle) in [2.0, -2.0]
        .into_iter()
        .flat_map(|down| [0.0, 1e-7, -1e-7, PI, -PI].map(|angle| (down, angle)))
    {
        let capsule = Shape::capsule(Vec2::ZERO, Vec2::Y * down, 1.0).unwrap();
        let found = contact(
            &segment,
            Pose::new(Vec2::ZERO, angle),
            &capsule,
            Vec2::new(1.5, 0.0),
        )
        .unwrap();
        assert!(
            found.points()[0].abs_diff_eq(Vec2::new(0.75, 0.0), 1e-6),
            "{angle}: {found:?}"
        );
    }
}

#[test]
fn a_needle_presses_with_its_tip() {
    let needle = |corners: &[[f32; 2]]| {
        Shape::convex_hull(
            &corners
                .iter()
                .map(|&corner| corner.into())
                .collect::<Vec<_>>(),
        )
        .unwrap()
    };
    let a = needle(&[
        [-0.75, 2.5e-9],
        [-0.5, -7.5e-9],
        [-0.25, -7.5e-9],
        [1.0, -5e-9],
        [0.0, 7.5e-9],
    ]);
    let b = needle(&[[-0.25, -7.5e-9], [0.75, -1e-8], [0.0, 5e-9]]);
    let here = Pose::new(Vec2::splat(-0.25), -4.017205);
    let there = Pose::new(Vec2::new(-1.0, 0.25), -5.6059494);
    let found = contact(&a, here, &b, there).unwrap();
    for (shape, pose) in [(&a, here), (&b, there)] {
        let gap = distance(shape, pose, &Shape::default(), found.points()[0]).unwrap();
        assert!(gap.distance() <= found.depth() / 2.0 + 1e-6, "{found:?}");
    }
}

/// Rows from the bottom up, parted by `/`.
fn map(picture: &str, side: f32) -> Shape {
    let rows: Vec<&[u8]> = picture.split('/').map(str::as_bytes).collect();
    let mask = Mask::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        rows[y as usize][x as usize] == b'#'
    });
    Shape::tiles(mask.unwrap(), Vec2::splat(side)).unwrap()
}

#[test]
fn a_concave_depth_does_not_overshoot() {
    let ball = Shape::circle(1.0).unwrap();
    let found = contact(&map("#.#", 1.0), Vec2::ZERO, &ball, Vec2::new(1.5, 0.0)).unwrap();
    assert_eq!(
        (found.normal(), found.depth()),
        (Vec2::NEG_Y, 0.75_f32.sqrt())
    );
    let large = map("#..#./...##/#.##./.#.##/#..#./..#..", 1.0);
    let small = map("#####/###.#/...##", 0.5);
    let (here, there) = (Vec2::new(0.5, -1.0), Vec2::new(2.5, 1.5));
    // All corners lie on a grid of halves, and so does the shortest move.
    let moves = (0..41 * 41).map(|k| Vec2::new((k % 41 - 20) as f32, (k / 41 - 20) as f32) * 0.5);
    let free =
        moves.filter(|&by| relate(&large, here, &small, there + by) != Relation::Overlapping);
    let shortest = free.map(Vec2::length).fold(f32::MAX, f32::min);
    assert_eq!(
        contact(&large, here, &small, there).unwrap().depth(),
        shortest
    );
}

#[test]
fn points_are_midway_deep_in_a_box() {
    let upright = |half: f32| Shape::rectangle(Vec2::splat(2.0 * half)).unwrap();
    let hull = |half: f32| {
        Shape::convex_hull(
            &[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|corner| Vec2::from(corner) * half),
        )
        .unwrap()
    };
    for [large, small] in [[10.0, 1.0].map(upright), [10.0, 1.0].map(hull)] {
        let found = contact(&large, Vec2::ZERO, &small, Vec2::X * 8.0).unwrap();
        assert!(
            found.points().iter().all(|point| point.x == 8.5),
            "{found:?}"
        );
    }
    let (cube, ball) = (
        Shape3::cuboid(Vec3::splat(20.0)).unwrap(),
        Shape3::sphere(1.0).unwrap(),
    );
    assert_eq!(
        contact3(&cube, Vec3::ZERO, &ball, Vec3::X * 8.0)
            .unwrap()
            .points(),
        [Vec3::X * 8.5]
    );
}

#[test]
fn contains_answers_for_a_capsule_thinner_than_rounding() {
    let needle = Shape::capsule(Vec2::new(3.0, 2.0), Vec2::X, 1e-17).unwrap();
    assert!(contains(
        &map("####/####/####", 1.0),
        Vec2::NEG_Y * 0.5,
        &needle,
        Vec2::ZERO
    ));
    assert!(!contains(
        &map(".##/#..", 1.0),
        Vec2::ZERO,
        &needle,
        Vec2::ZERO
    ));
    // This one runs through the corners of tiles, where either answer is within its precision.
    contains(&map(".##/#.#", 1.0), Vec2::ZERO, &needle, Vec2::ZERO);
}
