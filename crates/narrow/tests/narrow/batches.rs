//! Pairs that are taken in batches, against each on its own.

use std::f32::consts::TAU;

use glam::Vec2;
use jostle_geometry::{Pose, Shape};
use jostle_narrow::{BATCH, Kind, Manifold, Placed, contact_on, find_contacts};
use jostle_runtime::SimdLevel;
use proptest::prelude::*;

use crate::figures::{any_figure, convex, vector};
use crate::seeded;

#[derive(Debug)]
struct Body(Shape, Pose);

impl Placed for Body {
    fn posed(&self) -> (&Shape, &Pose) {
        (&self.0, &self.1)
    }

    fn kind(&self) -> Kind {
        Kind::of(&self.0)
    }
}

fn uneven_polygon(scale: f32) -> impl Strategy<Value = Shape> {
    proptest::collection::vec(-0.4_f32..0.4, 3..10).prop_map(move |shifts| {
        let step = TAU / shifts.len() as f32;
        let corner = |(index, shift)| Vec2::from_angle((index as f32 + shift) * step) * 2.0 * scale;
        Shape::convex_hull(&Vec::from_iter(shifts.iter().enumerate().map(corner))).unwrap()
    })
}

/// Whole numbers make touches and ties, and figures mostly lie off their origins.
fn body(scale: f32) -> impl Strategy<Value = Body> {
    let shape = prop_oneof![
        3 => uneven_polygon(scale),
        3 => (0..5).prop_map(move |radius| Shape::circle(radius as f32 * 0.5 * scale).unwrap()),
        3 => convex().prop_map(move |figure| figure.build(scale, Vec2::ZERO).unwrap()),
        1 => any_figure().prop_map(move |figure| figure.build(scale, Vec2::ZERO).unwrap()),
    ];
    let pose = prop_oneof![
        [-3..4, -3..4].prop_map(move |shift| (vector(shift) * scale).into()),
        (-3.0_f32..3.0, -3.0_f32..3.0, -4.0_f32..4.0)
            .prop_map(move |(x, y, angle)| Pose::new(Vec2::new(x, y) * scale, angle)),
        Just(Pose::at(Vec2::new(3e38, -3e38))),
    ];
    (shape, pose).prop_map(|(shape, pose)| Body(shape, pose))
}

fn bodies() -> impl Strategy<Value = Vec<Body>> {
    let scales = proptest::sample::select(&[0, 0, 0, 0, -30, 30, -60, 60][..]);
    scales.prop_flat_map(|power| proptest::collection::vec(body(2.0_f32.powi(power)), 1..40))
}

/// Unlike `==`, this tells the two zeros apart.
fn bits(manifold: Manifold) -> Option<String> {
    (manifold.depth() >= 0.0).then(|| format!("{manifold:?}"))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_batch_gives_the_bits_of_each_pair_alone(bodies in bodies()) {
        let count = bodies.len() as u32;
        let pairs = Vec::from_iter((0..count * count).map(|number| [number / count, number % count]));
        let alone = |pair: &[u32; 2]| {
            let [a, b] = pair.map(|index| bodies[index as usize].posed());
            bits(contact_on(SimdLevel::best(), a, b))
        };
        let expected = Vec::from_iter(pairs.iter().map(alone));
        for simd in SimdLevel::available() {
            let mut found = Vec::new();
            for first in (0..pairs.len()).step_by(BATCH) {
                find_contacts(simd, &bodies[..], &pairs[first..], |place, _, manifold| found.push((first + place, bits(manifold))));
            }
            found.sort();
            prop_assert!(found.iter().map(|&(place, _)| place).eq(0..pairs.len()));
            for (place, found) in found {
                prop_assert_eq!(&found, &expected[place], "{:?} with {}", pairs[place], simd);
            }
        }
    }
}
