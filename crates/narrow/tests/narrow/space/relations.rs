use glam::{Quat, Vec3};
use jostle_geometry::{Pose3, Shape3};
use jostle_narrow::{Relation, contact3, distance3, manifolds3, relate3, sweep3};
use jostle_scenes::Random;

use super::oracle::{Figure, exact_relation, whole};
use super::seeds;

fn whole_pair(seed: u64, scale: f32) -> (Figure, Figure, Vec3) {
    let mut random = Random::new(seed);
    let [a, b] = [(); 2].map(|()| Figure::whole(&mut random, scale));
    (a, b, (whole(&mut random, 3) - 1.0) * scale)
}

#[test]
fn hulls_of_whole_numbers_relate_as_in_rational_arithmetic_at_any_magnitude() {
    let mut counts = [0; 3];
    for (seed, _) in seeds(4000) {
        let (a, b, offset) = whole_pair(seed, 1.0);
        let expected = exact_relation(&a, &b, offset);
        counts[expected as usize] += 1;
        for power in [0, 120, -140] {
            let (a, b, offset) = whole_pair(seed, 2_f64.powi(power) as f32);
            let (a, b) = (&a.shape, &b.shape);
            let case = || format!("seed {seed} at 2^{power}: {a:?} and {b:?} at {offset}");
            assert_eq!(relate3(a, Vec3::ZERO, b, offset), expected, "{}", case());
            let found = contact3(b, offset, a, Vec3::ZERO);
            assert_eq!(
                found.map_or(Relation::Apart, |found| found.relation()),
                expected,
                "{}",
                case()
            );
            let meets = expected != Relation::Apart;
            assert_eq!(
                distance3(a, Vec3::ZERO, b, offset).unwrap().distance() == 0.0,
                meets,
                "{}",
                case()
            );
            assert_eq!(
                sweep3(a, Vec3::ZERO, Vec3::ZERO, b, offset).is_some(),
                meets,
                "{}",
                case()
            );
            assert_eq!(
                manifolds3(a, Vec3::ZERO, b, offset, 0.0).len(),
                usize::from(meets),
                "{}",
                case()
            );
        }
        let far = Vec3::splat(1e30);
        assert_eq!(
            relate3(&a.shape, far, &b.shape.translated(offset).unwrap(), far),
            expected,
            "seed {seed}"
        );
    }
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

/// A nudge that is lost in any sum of `f64` decides just as a large one in the same direction does.
#[test]
fn shapes_that_touch_part_or_overlap_by_the_least_nudge() {
    let mut changed = 0;
    for (seed, mut random) in seeds(6000) {
        let (a, b, _) = whole_pair(seed, 1024.0);
        if a.radius + b.radius > 0.0
            || relate3(&a.shape, Vec3::ZERO, &b.shape, Vec3::ZERO) != Relation::Touching
        {
            continue;
        }
        let way = whole(&mut random, 3) - 1.0;
        // In units of the large nudge the oracle's squares would overflow, so it is asked in `f64`.
        let gap = a.at(Pose3::IDENTITY).gap(&b.at(way.into()));
        let expected = [Relation::Overlapping, Relation::Touching, Relation::Apart]
            [usize::from(gap > -1e-6) + usize::from(gap > 1e-6)];
        changed += usize::from(expected != Relation::Touching);
        for nudge in [1e-10, 1e-25, 1e-44] {
            assert_eq!(
                relate3(&a.shape, Vec3::ZERO, &b.shape, way * nudge),
                expected,
                "seed {seed}, {nudge}"
            );
        }
    }
    assert!(changed > 200, "{changed}");
}

#[test]
fn a_pose_with_a_zero_quaternion_meets_nothing() {
    let ball = Shape3::sphere(1.0).unwrap();
    for bad in [0.0, f32::NAN, f32::INFINITY] {
        let pose = Pose3::new(Vec3::ZERO, Quat::from_xyzw(bad, 0.0, 0.0, 0.0));
        assert!(!pose.is_finite());
        assert_eq!(relate3(&ball, pose, &ball, Vec3::ZERO), Relation::Apart);
        assert_eq!(contact3(&ball, pose, &ball, Vec3::ZERO), None);
    }
}
