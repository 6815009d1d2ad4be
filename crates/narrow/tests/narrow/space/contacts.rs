use glam::{DVec3, Vec3};
use jostle_geometry::space::normal_of;
use jostle_geometry::{Pose3, Shape3};
use jostle_narrow::{contact3, contact3_on, distance3, manifolds3};
use jostle_runtime::SimdLevel;

use super::oracle::{Figure, Placed, any_pose, whole};
use super::seeds;

/// A few units in the last place of shapes that are some 4 across.
const ROUNDING: f64 = 4e-6;

fn check_contact(a: &Figure, at_a: Pose3, b: &Figure, at_b: Pose3, seed: u64) -> bool {
    let (placed_a, placed_b) = (a.at(at_a), b.at(at_b));
    let gap = placed_a.gap(&placed_b);
    let found = contact3(&a.shape, at_a, &b.shape, at_b);
    let case = || {
        format!(
            "seed {seed}: {:?} at {at_a:?}, {:?} at {at_b:?}, gap {gap}: {found:?}",
            a.shape, b.shape
        )
    };
    for simd in SimdLevel::available() {
        assert_eq!(
            contact3_on(simd, (&a.shape, &at_a), (&b.shape, &at_b)),
            found,
            "{simd}, {}",
            case()
        );
    }
    let Some(found) = found else {
        assert!(gap > -1e-9, "{}", case());
        return false;
    };
    let (normal, depth) = (found.normal().as_dvec3(), f64::from(found.depth()));
    assert!(gap < 1e-9 && (depth + gap).abs() < ROUNDING, "{}", case());
    assert!((normal.length() - 1.0).abs() < 2e-6, "{}", case());
    assert!(
        placed_a.gap_along(&placed_b, normal) + depth > -ROUNDING,
        "{}",
        case()
    );
    // Half the depth to either side of the point lies the surface of one.
    let point = Placed::point(found.points()[0]);
    for (placed, side) in [(&placed_a, 0.5), (&placed_b, -0.5)] {
        let off = placed.gap(&point.moved(normal * depth * side));
        assert!(off.abs() < 30.0 * ROUNDING, "{off} off, {}", case());
    }
    true
}

#[test]
fn depths_are_the_shortest_move() {
    let mut meetings = 0;
    for (seed, mut random) in seeds(4000) {
        let [a, b] = [(); 2].map(|()| Figure::any(&mut random));
        let [at_a, at_b] = [(); 2].map(|()| any_pose(&mut random, 0.7));
        if check_contact(&a, at_a, &b, at_b, seed) {
            meetings += 1;
            // Again all but touching, as bodies at rest are.
            let found = contact3(&a.shape, at_a, &b.shape, at_b).unwrap();
            let left = 0.1_f32.powf(random.between(2.0, 7.0)) * (random.below(3) as f32 - 0.5);
            let moved = at_b.position() + found.normal() * (found.depth() - left);
            check_contact(&a, at_a, &b, at_b.with_position(moved), seed);
        }
    }
    assert!(meetings > 1000);
}

#[test]
fn aligned_shapes_have_their_shortest_move_too() {
    for (seed, mut random) in seeds(2000) {
        let [a, b] = [(); 2].map(|()| Figure::whole(&mut random, 0.5));
        let pose = any_pose(&mut random, 1.0);
        let beside = pose.transform_point((whole(&mut random, 3) - 1.0) * 0.5);
        check_contact(&a, pose, &b, pose.with_position(beside), seed);
        check_contact(&a, pose, &a, pose, seed);
    }
}

/// The corners are whole numbers, so the hull of their differences is exact.
#[test]
fn depths_of_large_hulls_are_those_of_the_hull_of_the_difference() {
    for (seed, mut random) in seeds(150) {
        let mut cloud = |count: usize| -> Vec<Vec3> {
            let size = random.point3(200.0, 1000.0);
            (0..count)
                .map(|_| (random.direction3() * size).round())
                .collect()
        };
        let [a, b] = [[16, 16], [50, 30], [120, 20]][seed as usize % 3].map(&mut cloud);
        let offset = random.point3(-250.0, 250.0).round() * (seed % 5).min(1) as f32;
        let differences: Vec<Vec3> = a
            .iter()
            .flat_map(|&a| b.iter().map(move |&b| a - b - offset))
            .collect();
        let hull = Shape3::convex_hull(&differences).unwrap();
        let distance = |triangle: &[u32; 3]| {
            let corners = triangle.map(|index| hull.vertices()[index as usize]);
            normal_of(corners).normalize().dot(corners[0].as_dvec3())
        };
        let expected = hull
            .triangles()
            .iter()
            .map(distance)
            .fold(f64::MAX, f64::min);

        let [a, b] = [a, b].map(|points| Shape3::convex_hull(&points).unwrap());
        let depth = contact3(&a, Vec3::ZERO, &b, offset).map_or(0.0, |found| found.depth());
        assert!(
            (f64::from(depth) - expected.max(0.0)).abs() < 1e-3,
            "seed {seed}: {depth} for {expected}"
        );
        // A manifold takes the general method, where a contact may take a quick way.
        let depth = manifolds3(&a, Vec3::ZERO, &b, offset, 0.0)
            .first()
            .map_or(0.0, |found| found.depth());
        assert!(
            (f64::from(depth) - expected.max(0.0)).abs() < 2e-3,
            "seed {seed}: {depth} for {expected}"
        );
    }
}

#[test]
fn distances_join_a_point_of_each() {
    for (seed, mut random) in seeds(2000) {
        let [a, b] = [(); 2].map(|()| Figure::any(&mut random));
        let [at_a, at_b] = [(); 2].map(|()| any_pose(&mut random, 2.0));
        let found = distance3(&a.shape, at_a, &b.shape, at_b).unwrap();
        let gap = a.at(at_a).gap(&b.at(at_b));
        assert!(
            (f64::from(found.distance()) - gap.max(0.0)).abs() < ROUNDING,
            "seed {seed}"
        );
        let [on_a, on_b] = found.points();
        assert!(
            f64::from((on_a.distance(on_b) - found.distance()).abs()) < ROUNDING,
            "seed {seed}"
        );
        if gap > 0.0 {
            assert!(
                a.at(at_a).gap(&Placed::point(on_a)).abs() < ROUNDING,
                "seed {seed}"
            );
            assert!(
                b.at(at_b).gap(&Placed::point(on_b)).abs() < ROUNDING,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_depth_does_not_depend_on_the_distance_from_the_origin() {
    for (seed, mut random) in seeds(1000) {
        let [a, b] = [(); 2].map(|()| Figure::any(&mut random).shape);
        let [at_a, at_b] = [(); 2].map(|()| any_pose(&mut random, 0.0));
        let step = whole(&mut random, 3) * 0.25;
        let answer = |origin: Vec3| {
            let found = contact3(
                &a,
                at_a.with_position(origin),
                &b,
                at_b.with_position(origin + step),
            );
            found.map(|found| (found.depth(), DVec3::from(found.normal())))
        };
        assert_eq!(answer(Vec3::ZERO), answer(Vec3::splat(1e6)), "seed {seed}");
    }
}

#[test]
fn slivers_on_a_hull_make_no_false_contact() {
    for (seed, mut random) in seeds(1500) {
        let noise = 0.1_f32.powf(random.between(14.0, 20.0));
        let points =
            (0..7).map(|_| (whole(&mut random, 5) - 2.0) * 0.5 + random.direction3() * noise);
        let hull = Figure::new(points.collect(), 0.0);
        check_contact(
            &hull,
            Pose3::IDENTITY,
            &Figure::any(&mut random),
            any_pose(&mut random, 1.0),
            seed,
        );
    }
}
