//! Rounding outward, so that a bounding box holds all of its shape.

use glam::Vec4;

use crate::exact::two_sum;

/// Negates the least corner of a box in the plane, so that outward is upward in every lane.
pub(crate) const OUTWARD: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);

/// `a + b` where that is exact, and otherwise no less than it.
#[inline(always)]
pub(crate) fn sum_upward(a: Vec4, b: Vec4) -> Vec4 {
    let (sum, lost) = two_sum(a, b);
    // A number times epsilon is at least the step to the next one.
    Vec4::select(lost.cmpgt(Vec4::ZERO), sum + sum.abs() * f32::EPSILON, sum)
}
