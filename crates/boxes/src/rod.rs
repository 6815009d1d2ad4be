//! Bounds for what is long and lies aslant, such as a bullet's path. Its box would be mostly empty.

use std::array;

use crate::Aabb;

/// Bounds the rounding of a rod's numbers as a share of them. They come from `f32`, in a few steps.
const ROUNDING: f64 = 8.0 * f32::EPSILON as f64;
/// A rod is slanted if its box is so many times as wide as it is.
const SLANT: f64 = 8.0;

pub(crate) type Point<const D: usize> = [f64; D];

/// The points within a radius of a segment: a capsule.
#[derive(Clone, Copy, Debug)]
pub struct Rod<const D: usize> {
    pub(crate) ends: [Point<D>; 2],
    pub(crate) radius: f64,
}

impl<const D: usize> Rod<D> {
    /// The rod, with room for the rounding of its numbers in `f32`.
    #[inline]
    pub fn new(ends: [Point<D>; 2], radius: f64) -> Self {
        let magnitude: f64 = ends.as_flattened().iter().map(|x| x.abs()).sum();
        let radius = radius + ROUNDING * (magnitude + radius) + f64::from(f32::MIN_POSITIVE);
        Self { ends, radius }
    }

    /// The same with `margin` added to its radius.
    #[inline]
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        let radius = self.radius + f64::from(margin);
        Self { radius, ..self }
    }

    /// The same, moved by `shift`.
    #[inline]
    #[must_use]
    pub fn moved(self, shift: Point<D>) -> Self {
        let ends = self
            .ends
            .map(|end| array::from_fn(|axis| end[axis] + shift[axis]));
        Self::new(ends, self.radius)
    }

    /// Whether its box is many times as wide, on two axes, as both the rod and `least_width`.
    #[inline]
    pub fn is_slanted(&self, least_width: f32) -> bool {
        let least = SLANT * (2.0 * self.radius).max(least_width.into());
        self.axis().iter().filter(|side| side.abs() > least).count() >= 2
    }

    /// The same as a box and a motion of it, if `f32` can hold those.
    pub fn as_moving_box(&self) -> Option<(Aabb<D>, [f32; D])> {
        // The radius has room for this rounding too.
        let corner = |sign: f64| self.ends[0].map(|x| (x + sign * self.radius) as f32);
        let start = Aabb::new(corner(-1.0), corner(1.0));
        let motion = self.axis().map(|x| x as f32);
        (start.is_valid() && motion.iter().all(|x| x.is_finite())).then_some((start, motion))
    }

    /// Whether they may have a point in common.
    #[inline]
    pub fn may_meet(&self, other: &Self) -> bool {
        // The nearest points only propose a direction. A gap along it is a gap, however they were rounded.
        let direction = self.shortest_way_to(other);
        let reach = |end: Point<D>| dot(direction, difference(end, self.ends[0]));
        let gap = reach(other.ends[0]).min(reach(other.ends[1])) - reach(self.ends[1]).max(0.0);
        gap <= (self.radius + other.radius) * dot(direction, direction).sqrt()
    }

    /// Whether two balls may meet that each go from a rod's first end to its second, in the same time.
    #[inline]
    pub fn may_meet_on_the_way(&self, other: &Self) -> bool {
        let relative = Self {
            ends: [0, 1].map(|end| difference(self.ends[end], other.ends[end])),
            radius: self.radius + other.radius,
        };
        relative.distance_to([0.0; D]) <= relative.radius
    }

    #[inline(always)]
    pub(crate) fn axis(&self) -> Point<D> {
        difference(self.ends[1], self.ends[0])
    }

    /// From its segment.
    #[inline]
    pub(crate) fn distance_to(&self, point: Point<D>) -> f64 {
        let way = difference(point, self.at(self.share_nearest(point)));
        dot(way, way).sqrt()
    }

    #[inline(always)]
    pub(crate) fn at(&self, share: f64) -> Point<D> {
        let axis = self.axis();
        array::from_fn(|at| self.ends[0][at] + axis[at] * share)
    }

    #[inline(always)]
    fn share_nearest(&self, point: Point<D>) -> f64 {
        let axis = self.axis();
        clamped_ratio(dot(difference(point, self.ends[0]), axis), dot(axis, axis))
    }

    /// Between the two segments.
    #[inline(always)]
    fn shortest_way_to(&self, other: &Self) -> Point<D> {
        let ours = self.axis();
        let theirs = other.axis();
        let apart = difference(other.ends[0], self.ends[0]);
        // Where their lines come nearest, kept to our segment. A step to theirs and back then settles it.
        let likeness = dot(ours, theirs);
        let first_share = clamped_ratio(
            dot(apart, ours) * dot(theirs, theirs) - dot(apart, theirs) * likeness,
            dot(ours, ours) * dot(theirs, theirs) - likeness * likeness,
        );
        let on_theirs = other.at(other.share_nearest(self.at(first_share)));
        difference(on_theirs, self.at(self.share_nearest(on_theirs)))
    }
}

/// From 0 to 1, also where the divisor is zero.
#[inline(always)]
fn clamped_ratio(dividend: f64, divisor: f64) -> f64 {
    (dividend / divisor.max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

#[inline(always)]
pub(crate) fn dot<const D: usize>(a: Point<D>, b: Point<D>) -> f64 {
    (0..D).map(|axis| a[axis] * b[axis]).sum()
}

#[inline(always)]
pub(crate) fn difference<const D: usize>(a: Point<D>, b: Point<D>) -> Point<D> {
    array::from_fn(|axis| a[axis] - b[axis])
}
