//! Two circles or two spheres, by their squared distance in `f32`.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3};

use crate::Manifold;

/// Bounds the rounding error of a squared length in `f32`, as a share of it: five roundings of half
/// an epsilon, with enough to spare that the depth, made by a square root, has the right sign.
const SQUARE_ROUNDING: f32 = 8.0 * f32::EPSILON;
/// Squares below this may have lost precision by underflow. It is about the least normal `f32`
/// over epsilon.
const LEAST_SQUARE: f32 = 1e-30;

macro_rules! ball_contact {
    ($name:ident, $vector:ty) => {
        /// The contact of two balls, unless they are too near touching to tell. A negative depth says that
        /// they are apart, which spares a branch that is hard to predict.
        #[inline(always)]
        pub fn $name(
            (center_a, radius_a): ($vector, f32),
            (center_b, radius_b): ($vector, f32),
        ) -> Option<Manifold<$vector>> {
            let between = center_b - center_a;
            let radii = radius_a + radius_b;
            let squared = between.length_squared();
            let margin = radii * radii - squared;
            // After an overflow, or with a centre that is not finite, the right side is infinite or NaN, and
            // the test fails.
            let is_clear = margin.abs() > SQUARE_ROUNDING * (radii * radii + squared);
            if !(is_clear && squared > LEAST_SQUARE) {
                return None;
            }
            let distance = squared.sqrt();
            let normal = between / distance;
            let middle = (center_a * 0.5 + center_b * 0.5) + normal * (0.5 * (radius_a - radius_b));
            Some(Manifold {
                points: [middle; 2],
                normal,
                depth: radii - distance,
            })
        }
    };
}

ball_contact!(circle_contact, Vec2);
ball_contact!(sphere_contact, Vec3);

/// How many pairs [`BallContacts`] has.
pub const BALL_LANES: usize = 8;

/// A centre and a radius in each lane.
pub type BallLanes<S, const D: usize> = ([f32x8<S>; D], f32x8<S>);

/// The contacts of eight pairs of balls. They have the bits of those of [`circle_contact`] or `sphere_contact`.
pub struct BallContacts<const D: usize> {
    normals: [[f32; BALL_LANES]; D],
    middles: [[f32; BALL_LANES]; D],
    depths: [f32; BALL_LANES],
}

impl<const D: usize> Default for BallContacts<D> {
    fn default() -> Self {
        Self {
            normals: [[0.0; BALL_LANES]; D],
            middles: [[0.0; BALL_LANES]; D],
            depths: [0.0; BALL_LANES],
        }
    }
}

impl<const D: usize> BallContacts<D> {
    /// Works them out, given the way `between` the centres, rounded once. It returns a bit for each pair that may
    /// meet, and one for each that is too near touching to tell.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        (centers_a, radii_a): BallLanes<S, D>,
        (centers_b, radii_b): BallLanes<S, D>,
        between: [f32x8<S>; D],
    ) -> [u64; 2] {
        let mut squared = f32x8::splat(radii_a.simd, 0.0);
        for side in between {
            squared += side * side;
        }
        let radii = radii_a + radii_b;
        let margin = radii * radii - squared;
        let is_clear = margin
            .abs()
            .simd_gt((radii * radii + squared) * SQUARE_ROUNDING)
            & squared.simd_gt(LEAST_SQUARE);

        let distance = squared.sqrt();
        let shift = (radii_a - radii_b) * 0.5;
        for axis in 0..D {
            let normal = between[axis] / distance;
            normal.store_array(&mut self.normals[axis]);
            ((centers_a[axis] * 0.5 + centers_b[axis] * 0.5) + normal * shift)
                .store_array(&mut self.middles[axis]);
        }
        (radii - distance).store_array(&mut self.depths);
        let undecided = (!is_clear).to_bitmask();
        [margin.simd_gt(0.0).to_bitmask() | undecided, undecided]
    }

    /// That of one pair, with `vector` to make its vectors.
    #[inline(always)]
    pub fn manifold<V: Copy>(&self, lane: usize, vector: impl Fn([f32; D]) -> V) -> Manifold<V> {
        let in_lane =
            |axes: &[[f32; BALL_LANES]; D]| vector(std::array::from_fn(|axis| axes[axis][lane]));
        Manifold {
            points: [in_lane(&self.middles); 2],
            normal: in_lane(&self.normals),
            depth: self.depths[lane],
        }
    }
}
