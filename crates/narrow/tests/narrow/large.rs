//! Polygons of many corners, which take other ways than small ones. They are held against their own triangles.

use std::f32::consts::TAU;

use glam::Vec2;
use jostle_geometry::{Pose, Shape};
use jostle_narrow::{Relation, contact, contains, distance, relate};
use proptest::prelude::*;

use crate::seeded;

const CORNERS: usize = 90;

/// It is convex if it has no `wave`.
fn ring(radius: f32, wave: f32) -> Vec<Vec2> {
    let corner = |index: usize| {
        Vec2::from_angle(index as f32 * TAU / CORNERS as f32)
            * radius
            * (1.0 + wave * (index as f32 * 0.9).sin())
    };
    (0..CORNERS).map(corner).collect()
}

/// The same as a fan about its middle.
fn triangles(ring: &[Vec2]) -> Vec<Shape> {
    (0..CORNERS)
        .map(|index| Shape::triangle(Vec2::ZERO, ring[index], ring[(index + 1) % CORNERS]).unwrap())
        .collect()
}

fn wave() -> impl Strategy<Value = f32> {
    prop_oneof![Just(0.0), Just(0.1)]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn they_agree_with_their_triangles(waves in [wave(), wave()], radius in 1.0_f32..9.0, x in prop_oneof![0.0_f32..5.0, 0.0_f32..40.0], angle in 0.0_f32..6.0) {
        let rings = [ring(10.0, waves[0]), ring(radius, waves[1])];
        let [a, b] = rings.each_ref().map(|ring| Shape::polygon(ring).unwrap());
        let [fan_a, fan_b] = rings.each_ref().map(|ring| triangles(ring));
        let pose = Pose::new(Vec2::new(x, 0.3), angle);

        let distances = fan_a.iter().flat_map(|a| fan_b.iter().map(move |b| distance(a, Vec2::ZERO, b, pose).unwrap().distance()));
        let least = distances.fold(f32::MAX, f32::min);
        prop_assert!((distance(&a, Vec2::ZERO, &b, pose).unwrap().distance() - least).abs() < 1e-5);
        prop_assert_eq!(relate(&a, Vec2::ZERO, &b, pose) == Relation::Apart, least > 0.0);
        prop_assert_eq!(contact(&a, Vec2::ZERO, &b, pose).is_none(), least > 0.0);

        let whole_fan = Shape::compound(fan_a).unwrap();
        let holds_all = fan_b.iter().all(|triangle| contains(&whole_fan, Vec2::ZERO, triangle, pose));
        prop_assert_eq!(contains(&a, Vec2::ZERO, &b, pose), holds_all);
    }
}

#[test]
fn a_hole_within_the_inner_polygon_is_found() {
    let holed = |outline: f32, hole: f32| {
        Shape::polygon_with_holes(&ring(outline, 0.1), &[ring(hole, 0.0)]).unwrap()
    };
    let holds = |outer: &Shape, inner: &Shape| contains(outer, Vec2::ZERO, inner, Vec2::ZERO);
    for wave in [0.0, 0.1] {
        let whole = Shape::polygon(&ring(7.0, wave)).unwrap();
        assert!(holds(&whole, &whole) && !holds(&holed(10.0, 1.0), &whole));
    }
    assert!(
        holds(&holed(10.0, 1.0), &holed(10.0, 1.0)) && holds(&holed(10.0, 1.0), &holed(7.0, 2.0))
    );
    assert!(!holds(&holed(10.0, 2.0), &holed(7.0, 1.0)));
    let filling = Shape::polygon(&ring(2.0, 0.0)).unwrap();
    assert!(!holds(&holed(10.0, 2.0), &filling));
}

#[test]
fn a_distance_is_to_the_border_of_what_is_solid() {
    let dot = Shape::point(Vec2::ZERO).unwrap();
    let distance_at = |shape: &Shape, x: f32| {
        distance(shape, Vec2::ZERO, &dot, Vec2::X * x)
            .unwrap()
            .distance()
    };
    let holed = Shape::polygon_with_holes(&ring(10.0, 0.0), &[ring(2.0, 0.0)]).unwrap();
    // A ring that is given twice encloses nothing.
    let rings = [10.0, 2.0, 30.0, 30.0].map(|radius| ring(radius, 0.0));
    let inner_radius = 2.0 * (0.5 * TAU / CORNERS as f32).cos();
    for shape in [holed, Shape::even_odd(&rings).unwrap()] {
        assert!((distance_at(&shape, 0.0) - inner_radius).abs() < 1e-5);
        assert_eq!(distance_at(&shape, 5.0), 0.0);
        assert_eq!(distance_at(&shape, 29.0), 19.0);
    }
}

#[test]
fn polygons_whose_borders_do_not_meet_overlap_only_where_one_holds_a_part_of_the_other() {
    let shifted = |ring: Vec<Vec2>, x: f32| {
        Vec::from_iter(ring.into_iter().map(|corner| corner + Vec2::X * x))
    };
    let holed = Shape::polygon_with_holes(&ring(20.0, 0.1), &[ring(10.0, 0.1)]).unwrap();
    let islands = |x: f32| {
        Shape::even_odd(&[
            shifted(ring(1.0, 0.1), -40.0),
            shifted(ring(1.0, 0.1), x),
            ring(1.0, 0.1),
        ])
        .unwrap()
    };
    let cases = [
        (Shape::polygon(&ring(7.0, 0.1)).unwrap(), Relation::Apart),
        (Shape::polygon(&ring(7.0, 0.0)).unwrap(), Relation::Apart),
        (
            Shape::polygon(&ring(10.0, 0.1)).unwrap(),
            Relation::Touching,
        ),
        (
            Shape::polygon(&ring(15.0, 0.1)).unwrap(),
            Relation::Overlapping,
        ),
        (
            Shape::polygon(&ring(30.0, 0.1)).unwrap(),
            Relation::Overlapping,
        ),
        (
            Shape::polygon(&ring(30.0, 0.0)).unwrap(),
            Relation::Overlapping,
        ),
        (
            Shape::polygon_with_holes(&ring(40.0, 0.1), &[ring(30.0, 0.1)]).unwrap(),
            Relation::Apart,
        ),
        (islands(40.0), Relation::Apart),
        (islands(15.0), Relation::Overlapping),
    ];
    for (number, (other, expected)) in cases.iter().enumerate() {
        assert_eq!(
            relate(&holed, Vec2::ZERO, other, Vec2::ZERO),
            *expected,
            "case {number}"
        );
        assert_eq!(
            relate(other, Vec2::ZERO, &holed, Vec2::ZERO),
            *expected,
            "case {number}"
        );
    }
}
