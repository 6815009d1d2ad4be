use std::cmp::Ordering;

use glam::{IVec3, Vec3};
use jostle_geometry::{Aabb3, Pose3, Shape3};
use jostle_narrow::{Relation, contact3, distance3, relate3, sweep3};
use proptest::prelude::*;

use crate::seeded;

/// A box of whole numbers, grown by a radius.
type Solid = (IVec3, IVec3, i32);

fn whole(range: std::ops::Range<i32>) -> impl Strategy<Value = IVec3> {
    [range.clone(), range.clone(), range].prop_map(IVec3::from)
}

fn solid() -> impl Strategy<Value = Solid> {
    prop_oneof![
        (whole(0..6), 0..4).prop_map(|(at, radius)| (at, at, radius)),
        (whole(0..6), whole(0..4)).prop_map(|(at, size)| (at, at + size, 0))
    ]
}

fn build((min, max, radius): Solid, scale: f32) -> Shape3 {
    match radius {
        0 => Shape3::aabb(Aabb3::new(min.as_vec3() * scale, max.as_vec3() * scale)).unwrap(),
        _ => Shape3::sphere_at(min.as_vec3() * scale, radius as f32 * scale).unwrap(),
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn relations_are_exact(a in solid(), b in solid()) {
        let gaps = (a.0 - b.1).max(b.0 - a.1);
        let order = match a.2 + b.2 {
            0 => gaps.max_element().cmp(&0),
            reach => gaps.max(IVec3::ZERO).length_squared().cmp(&(reach * reach)),
        };
        let expected = match order {
            Ordering::Less => Relation::Overlapping,
            Ordering::Equal => Relation::Touching,
            Ordering::Greater => Relation::Apart,
        };
        for scale in [1.0, 2_f32.powi(40), 2_f32.powi(-40)] {
            let far = Pose3::at(Vec3::splat(1e20));
            prop_assert_eq!(relate3(&build(a, scale), far, &build(b, scale), far), expected);
        }
    }

    #[test]
    fn pushes_are_the_shortest(a in solid(), b in solid(), way in whole(-3..4)) {
        let a = build(a, 1.0);
        let b = build(b, 1.0);
        let here = Pose3::IDENTITY;
        if let Some(found) = contact3(&a, here, &b, here) {
            prop_assert_eq!(relate3(&a, here, &b, found.normal() * (found.depth() + 1e-3)), Relation::Apart);
            let shorter = way.as_vec3().normalize_or_zero() * found.depth() * 0.999;
            prop_assert_eq!(relate3(&a, here, &b, shorter), found.relation());
        }
    }

    #[test]
    fn a_sweep_stops_at_the_first_touch(a in solid(), b in solid(), from in whole(-6..7), way in whole(-8..9)) {
        let a = build(a, 1.0);
        let b = build(b, 1.0);
        let here = Pose3::IDENTITY;
        let at = |t: f32| Pose3::at(from.as_vec3() + way.as_vec3() * t);
        let hit = sweep3(&a, at(0.0), way.as_vec3(), &b, here);
        for t in (0..=64).map(|step| step as f32 / 64.0).filter(|&t| t < hit.map_or(1.001, |hit| hit.t() - 1e-5)) {
            prop_assert_eq!(relate3(&a, at(t), &b, here), Relation::Apart);
        }
        if let Some(hit) = hit.filter(|hit| hit.t() > 0.0) {
            prop_assert!(distance3(&a, at(hit.t()), &b, here).unwrap().distance() < 1e-5);
            prop_assert!(distance3(&Shape3::default(), hit.point(), &b, here).unwrap().distance() < 1e-5);
            prop_assert!((hit.normal().length() - 1.0).abs() < 1e-6 && hit.normal().dot(way.as_vec3()) < 1e-5);
        }
    }
}
