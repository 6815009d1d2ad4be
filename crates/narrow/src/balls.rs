//! Two circles or two spheres, by their squared distance in `f32`.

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
