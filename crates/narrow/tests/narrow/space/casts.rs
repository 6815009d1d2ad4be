use glam::{Quat, Vec3};
use jostle_geometry::{Pose3, Ray, Shape3};
use jostle_narrow::{Counting, cast_ray3, cast3, sweep3};

use super::oracle::{Figure, Placed, any_pose, whole};
use super::seeds;

fn check_sweep(a: &Figure, at_a: Pose3, motion: Vec3, b: &Figure, at_b: Pose3, seed: u64) -> bool {
    let hit = sweep3(&a.shape, at_a, motion, &b.shape, at_b);
    let case = || {
        format!(
            "seed {seed}: {:?} at {at_a:?} by {motion}, {:?} at {at_b:?}: {hit:?}",
            a.shape, b.shape
        )
    };
    let at = |t: f64| a.at(at_a).moved(motion.as_dvec3() * t);
    let target = b.at(at_b);
    let Some(hit) = hit else {
        // All that it covers on its way is a hull too.
        let mut swept = at(0.0);
        swept.points.extend(at(1.0).points);
        assert!(swept.gap(&target) > 1e-12, "{}", case());
        return false;
    };
    let (there, normal) = (at(hit.t().into()), hit.normal().as_dvec3());
    assert!((normal.length() - 1.0).abs() < 1e-6, "{}", case());
    assert!(there.gap(&target) < 2e-6, "{}", case());
    if hit.t() > 0.0 {
        // The plane of the hit parts them until then.
        assert!(
            target.gap_along(&there, normal).abs() < 4e-6 && hit.normal().dot(motion) < 1e-5,
            "{}",
            case()
        );
        let point = Placed::point(hit.point());
        assert!(
            target.gap(&point).abs() < 2e-5 && there.gap(&point).abs() < 2e-5,
            "{}",
            case()
        );
    }
    true
}

#[test]
fn a_sweep_ends_at_the_first_touch() {
    let mut hits = 0;
    for (seed, mut random) in seeds(1500) {
        let [mut a, b] = [(); 2].map(|()| Figure::any(&mut random));
        if seed % 3 == 0 {
            a = Figure::new(vec![Vec3::ZERO], 0.0);
        }
        let (at_a, at_b) = (any_pose(&mut random, 3.0), any_pose(&mut random, 0.5));
        let motion = (random.point3(-1.0, 1.0) - at_a.position()) * random.between(0.5, 2.0);
        hits += usize::from(check_sweep(&a, at_a, motion, &b, at_b, seed));
    }
    assert!(hits > 400);
}

#[test]
fn a_graze_is_a_hit() {
    for (seed, mut random) in seeds(2500) {
        let [a, b] = [(); 2].map(|()| Figure::whole(&mut random, 1.0));
        let way = whole(&mut random, 3) - 1.0;
        check_sweep(
            &a,
            (whole(&mut random, 3) - 1.0 - way * 4.0).into(),
            way * 7.0,
            &b,
            Pose3::IDENTITY,
            seed,
        );
    }
}

#[test]
fn a_ray_from_afar_hits_a_turned_box_on_its_face() {
    let cube = Shape3::cuboid(Vec3::splat(2.0)).unwrap();
    let pose = Pose3::new(Vec3::ZERO, Quat::from_rotation_y(0.5));
    for distance in [10.0, 1e4, 1e7] {
        let hit = cast_ray3(
            Ray::new(Vec3::X * distance, Vec3::NEG_X),
            f32::INFINITY,
            &cube,
            pose,
        )
        .unwrap();
        assert!(
            hit.point().abs_diff_eq(Vec3::X / 0.5_f32.cos(), 1e-5),
            "{hit:?}"
        );
        assert!(
            hit.normal().abs_diff_eq(pose.rotation() * Vec3::X, 1e-6),
            "{hit:?}"
        );
        assert_eq!(hit.mesh_point(), None);
    }
}

#[test]
fn a_closing_cast_passes_over_a_graze() {
    let floor = Figure::of_box(Vec3::new(2.0, -1.0, -5.0), Vec3::new(5.0, 0.0, 5.0)).shape;
    let shapes = [
        Shape3::cuboid(Vec3::ONE),
        Shape3::capsule(Vec3::NEG_X, Vec3::X, 0.5),
    ]
    .map(Result::unwrap);
    for shape in &shapes {
        let cast = |counting, height: f32| {
            let pose = Pose3::new(Vec3::Y * height, Quat::from_rotation_y(0.4));
            cast3(
                counting,
                (shape, &pose),
                Vec3::X * 4.0,
                1.0,
                (&floor, &Pose3::IDENTITY),
            )
        };
        assert!(cast(Counting::All, 0.5).is_some());
        assert_eq!(cast(Counting::Closing, 0.5), None);
        assert_eq!(cast(Counting::Closing, 0.499_999_9), None);
        assert!(cast(Counting::Closing, 0.499).is_some());
    }
}
