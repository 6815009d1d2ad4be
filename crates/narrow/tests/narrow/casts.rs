use glam::Vec2;
use jostle_geometry::{Pose, Ray, Shape};
use jostle_narrow::{Counting, Relation, cast, cast_ray, contact, distance, relate, sweep};
use proptest::prelude::*;

use crate::figures::{Figure, any_figure, vector};
use crate::oracle::Region;
use crate::seeded;

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_ray_hits_exactly_what_its_segment_meets(b in any_figure(), from in [-3..12, -3..12], way in [-9..10, -9..10]) {
        let path = Figure::Round([from, [from[0] + way[0], from[1] + way[1]]], 0);
        let region = Region::new(&b, [0; 2]);
        let expected = Region::new(&path, [0; 2]).relation(&Region::new(&b, [0; 2]));
        let start = Region::new(&Figure::Round([from; 2], 0), [0; 2]).relation(&region);
        for scale in [1.0, 2_f32.powi(40), 2_f32.powi(-40)] {
            let shape = b.build(scale, Vec2::ZERO).unwrap();
            let ray = Ray::new(vector(from) * scale, vector(way) * scale);
            let hit = cast_ray(ray, 1.0, &shape, Pose::IDENTITY);
            prop_assert_eq!(hit.is_some(), expected != Relation::Apart);
            prop_assert_eq!(hit.is_some_and(|hit| hit.t() == 0.0), start != Relation::Apart);
            if start == Relation::Apart && (region.is_area() || b.is_round()) {
                let closing = cast(Counting::Closing, (&Shape::default(), &ray.origin().into()), ray.direction(), 0.9999, (&shape, &Pose::IDENTITY));
                prop_assert_eq!(closing.is_some(), expected == Relation::Overlapping);
            }
        }
    }

    #[test]
    fn a_sweep_stops_at_the_first_touch(a in any_figure(), b in any_figure(), from in [-14..15, -14..15], way in [-20..21, -20..21], angle in prop_oneof![Just(0.0), -1.0_f32..1.0]) {
        let a = a.shape();
        let b = b.shape();
        let there = Pose::new(Vec2::ZERO, angle);
        let at = |t: f32| Pose::at(vector(from) + vector(way) * t);
        let hit = sweep(&a, at(0.0), vector(way), &b, there);
        let free_until = hit.map_or(1.001, |hit| hit.t() - 1e-4);
        for t in (0..=32).map(|step| step as f32 / 32.0).filter(|&t| t < free_until) {
            prop_assert_eq!(relate(&a, at(t), &b, there), Relation::Apart);
        }
        if let Some(hit) = hit.filter(|hit| hit.t() > 0.0) {
            prop_assert!(distance(&a, at(hit.t()), &b, there).unwrap().distance() < 1e-5);
            prop_assert!(contact(&a, at(hit.t()), &b, there).is_none_or(|found| found.depth() < 1e-5));
            prop_assert!(distance(&Shape::default(), hit.point(), &b, there).unwrap().distance() < 1e-5);
            prop_assert!((hit.normal().length() - 1.0).abs() < 1e-6 && hit.normal().dot(vector(way)) < 1e-5);
        }
    }
}

#[test]
fn a_seam_never_gives_its_own_normal() {
    let block = Shape::rectangle(Vec2::splat(2.0)).unwrap();
    for as_tiles in [false, true] {
        let floor = Figure::Cells {
            bits: 0b1111,
            as_tiles,
        }
        .shape();
        for (counting, way) in [Counting::All, Counting::Closing]
            .into_iter()
            .flat_map(|counting| [-1.0, 0.0, 1.0].map(|way| (counting, way)))
        {
            for (shape, landing) in [
                (&Shape::default(), Vec2::new(4.0, 2.0)),
                (&block, Vec2::new(3.0, 3.0)),
            ] {
                let motion = Vec2::new(way, -1.0) * 4.0;
                let hit = cast(
                    counting,
                    (shape, &(landing - motion / 2.0).into()),
                    motion,
                    1.0,
                    (&floor, &Pose::IDENTITY),
                )
                .unwrap();
                assert_eq!((hit.t(), hit.normal()), (0.5, Vec2::Y));
            }
        }
        for height in [3.0, 2.8] {
            assert_eq!(
                cast(
                    Counting::Closing,
                    (&block, &Vec2::new(1.0, height).into()),
                    Vec2::X * 5.0,
                    1.0,
                    (&floor, &Pose::IDENTITY)
                ),
                None
            );
        }
    }
}

#[test]
fn what_is_not_finite_hits_nothing() {
    let ball = Shape::circle(1.0).unwrap();
    for bad in [f32::NAN, f32::INFINITY].map(Vec2::splat) {
        assert_eq!(
            cast_ray(Ray::new(Vec2::ZERO, bad), 1.0, &ball, Pose::IDENTITY),
            None
        );
        assert_eq!(sweep(&ball, bad, Vec2::X, &ball, Pose::IDENTITY), None);
        assert_eq!(
            relate(&ball, Pose::new(Vec2::ZERO, bad.x), &ball, Pose::IDENTITY),
            Relation::Apart
        );
    }
}
