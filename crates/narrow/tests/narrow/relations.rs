use glam::Vec2;
use jostle_geometry::{Aabb2, Pose, Shape};
use jostle_narrow::{Relation, contact, contains, distance, relate};
use proptest::prelude::*;

use crate::figures::{Figure, Point, any_figure, concave, convex, point, vector};
use crate::oracle::Region;
use crate::seeded;

fn assert_exact(a: &Figure, b: &Figure, shift: Point) {
    let expected = Region::new(a, [0; 2]).relation(&Region::new(b, shift));
    for scale in [
        1.0,
        2_f32.powi(40),
        2_f32.powi(-40),
        2_f32.powi(100),
        2_f32.powi(-140),
    ] {
        // At the origin, with the poses far out, and with the corners far out and the poses back.
        let far = Vec2::new(8_000_000.0, -4_000_001.0) * scale;
        for (corners, poses) in [
            (Vec2::ZERO, Vec2::ZERO),
            (Vec2::ZERO, far),
            (far, -far),
            (far, far),
        ] {
            let a = a.build(scale, corners).unwrap();
            let b = b.build(scale, corners).unwrap();
            let here = Pose::at(poses);
            let there = Pose::at(poses + vector(shift) * scale);
            assert_eq!(
                relate(&a, here, &b, there),
                expected,
                "scale {scale:e}, {corners}, {poses}"
            );
            let swapped =
                contact(&b, there, &a, here).map_or(Relation::Apart, |found| found.relation());
            assert_eq!(
                swapped, expected,
                "swapped, scale {scale:e}, {corners}, {poses}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn convex_shapes_are_exact(a in convex(), b in convex(), shift in [-6..7, -6..7]) {
        assert_exact(&a, &b, shift);
    }

    #[test]
    fn points_and_segments_on_cuts_are_inside(a in concave(), from in point(), step in [-2..3, -2..3]) {
        for b in [[from; 2], [from, [from[0] + step[0], from[1] + step[1]]]].map(|ends| Figure::Round(ends, 0)) {
            let expected = Region::new(&a, [0; 2]).relation(&Region::new(&b, [0; 2]));
            prop_assert_eq!(relate(&a.shape(), Pose::IDENTITY, &b.shape(), Pose::IDENTITY), expected);
            let turned = Pose::new(Vec2::new(3e4, 7.0), 0.7);
            if expected == Relation::Overlapping {
                prop_assert_eq!(relate(&a.shape(), turned, &b.shape(), turned), expected);
            }
        }
    }

    #[test]
    fn containment(outer in any_figure(), inner in any_figure(), shift in [0..24, 0..24]) {
        // The outer one is made four times as large, or it would seldom hold the other.
        let grow = |ring: &Vec<Point>| ring.iter().map(|point| point.map(|part| 4 * part)).collect();
        let outer = match outer {
            Figure::Polygon(rings) => Figure::Polygon(rings.iter().map(grow).collect()),
            other => other,
        };
        for shift in [shift, [0; 2]] {
            let region = Region::new(&outer, [0; 2]);
            let inner_region = Region::new(&inner, shift);
            if region.is_area() {
                prop_assert_eq!(contains(&outer.shape(), Pose::IDENTITY, &inner.shape(), vector(shift)), region.contains(&inner_region));
            }
        }
        prop_assert!(contains(&inner.shape(), Pose::new(Vec2::ONE, 1.0), &inner.shape(), Pose::new(Vec2::ONE, 1.0)));
    }

    #[test]
    fn simple_outlines_are_taken_and_crossing_ones_refused(ring in prop::collection::vec(point(), 4..8)) {
        let figure = Figure::Polygon(vec![ring]);
        match Region::new(&figure, [0; 2]).crosses_and_touches_itself() {
            (true, _) => prop_assert!(figure.build(1.0, Vec2::ZERO).is_err()),
            (_, false) => prop_assert!(figure.build(1.0, Vec2::ZERO).is_ok()),
            _ => {}
        }
    }
}

proptest! {
    #![proptest_config(seeded(800))]

    /// A short polygon is related by its ring. The same area from `even_odd` goes by its pieces.
    #[test]
    fn turned_rings_relate_as_their_pieces_do(
        radii in [prop::collection::vec(0.05_f32..1.0, 4..60), prop::collection::vec(0.05_f32..1.0, 4..12)],
        scale in 0.02_f32..2.0,
        place in [-1.5_f32..1.5, -1.5_f32..1.5],
        angles in [-4.0_f32..4.0, -4.0_f32..4.0],
    ) {
        let star = |radii: &[f32], scale: f32| -> Vec<Vec2> {
            let step = std::f32::consts::TAU / radii.len() as f32;
            (0..).zip(radii).map(|(index, radius)| Vec2::from_angle(index as f32 * step) * radius * scale).collect()
        };
        let rings = [star(&radii[0], 1.0), star(&radii[1], scale)];
        let [a, b] = rings.each_ref().map(|ring| Shape::polygon(ring).unwrap());
        let [pieces_a, pieces_b] = rings.map(|ring| Shape::even_odd(&[ring]).unwrap());
        let [here, there] = [Pose::new(Vec2::ZERO, angles[0]), Pose::new(place.into(), angles[1])];
        let expected = relate(&pieces_a, here, &pieces_b, there);
        prop_assert_eq!(relate(&a, here, &b, there), expected);
        prop_assert_eq!(relate(&b, there, &a, here), expected);
        prop_assert_eq!(contact(&a, here, &b, there).map_or(Relation::Apart, |found| found.relation()), expected);
        prop_assert_eq!(a.bounds(Pose::IDENTITY), pieces_a.bounds(Pose::IDENTITY));
    }

    #[test]
    fn concave_shapes_are_exact(a in concave(), b in any_figure(), shift in [-8..9, -8..9]) {
        assert_exact(&a, &b, shift);
    }

    #[test]
    fn distances(a in any_figure(), b in any_figure(), shift in [-14..15, -14..15]) {
        let expected = Region::new(&a, [0; 2]).distance(&Region::new(&b, shift)) as f32;
        let closest = distance(&a.shape(), Pose::IDENTITY, &b.shape(), vector(shift)).unwrap();
        let [on_a, on_b] = closest.points();
        prop_assert!((closest.distance() - expected).abs() <= 1e-6 * expected);
        prop_assert!((on_a.distance(on_b) - expected).abs() < 1e-5);
        if expected > 0.0 {
            prop_assert_ne!(relate(&a.shape(), Pose::IDENTITY, &Shape::circle(1e-5).unwrap(), on_a), Relation::Apart);
        }
    }
}

#[test]
fn a_gap_far_below_rounding_decides() {
    let wall = Shape::aabb(Aabb2::new([-1e30, -1.0], [1e30, 0.0])).unwrap();
    let ball = Shape::circle_at(Vec2::Y, 1.0).unwrap();
    let at = |height: f32| relate(&wall, Pose::IDENTITY, &ball, Vec2::new(5e20, height));
    assert_eq!(
        [at(1e-45), at(0.0), at(-1e-45)],
        [Relation::Apart, Relation::Touching, Relation::Overlapping]
    );
}

#[test]
fn round_shapes_hold_others() {
    let holds =
        |outer: &Shape, inner: Shape| contains(outer, Pose::IDENTITY, &inner, Pose::IDENTITY);
    let ball = Shape::circle(5.0).unwrap();
    assert!(holds(&ball, Shape::rectangle(Vec2::new(6.0, 8.0)).unwrap()));
    assert!(!holds(
        &ball,
        Shape::rectangle(Vec2::new(6.0, 8.000_001)).unwrap()
    ));
    assert!(holds(&ball, Shape::circle_at(Vec2::X, 4.0).unwrap()));
    let twins =
        Shape::compound([-3.0, 3.0].map(|x| Shape::circle_at(Vec2::X * x, 5.0).unwrap())).unwrap();
    assert!(holds(
        &twins,
        Shape::rectangle(Vec2::new(11.9, 7.9)).unwrap()
    ));
    assert!(!holds(
        &twins,
        Shape::rectangle(Vec2::new(6.0, 8.1)).unwrap()
    ));
}
