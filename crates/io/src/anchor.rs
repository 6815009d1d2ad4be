//! The origin of one shape, and how its corners are rounded to `f32` around that.

use jostle::Vec3;
use jostle::glam::DVec3;

/// Up to here, `f32` resolves 2⁻¹⁶ of a unit.
const NEAR: f64 = 256.0;

/// How far from zero something of this size is rounded as it stands, if `f32` is to have `sizes` of it to cover.
///
/// That keeps the numbers of an ordinary file what they are in an ordinary world.
pub(crate) fn near_for(size: f64, sizes: f64) -> f64 {
    NEAR.min(size * sizes)
}

#[derive(Clone, Default)]
pub(crate) struct Anchor {
    pub origin: DVec3,
    /// For each axis, the coordinates that a neighbour rounds, each with its result. They are sorted.
    moves: Option<Box<[Vec<[f64; 2]>; 3]>>,
}

impl Anchor {
    pub(crate) fn at(origin: DVec3) -> Self {
        Self {
            origin,
            moves: None,
        }
    }

    /// For the box from `low` to `high`. On an axis where that lies within `near` of zero, the origin is zero.
    pub(crate) fn amid([low, high]: [DVec3; 2], near: f64) -> Self {
        let size = (high - low).max_element();
        let origin = |axis: usize| {
            let [low, high] = [low[axis], high[axis]];
            // A round number: a multiple of any step to which the corners are rounded, and with so few bits that
            // the difference of two origins is exact.
            let grain = power_of_two_below((high - low).max(size / 1024.0) / 4.0);
            let middle = if size > 0.0 {
                (low.midpoint(high) / grain).round() * grain
            } else {
                low
            };
            let is_near = low.abs().max(high.abs()) <= near;
            let helps_all = [low, high]
                .iter()
                .all(|end| (end - middle).abs() <= end.abs());
            if helps_all && !is_near { middle } else { 0.0 }
        };
        Self::at(DVec3::new(origin(0), origin(1), origin(2)))
    }

    /// Puts `to` in place of the coordinate `from`. The calls for an axis must come in the order of `from`.
    pub(crate) fn replace(&mut self, axis: usize, from: f64, to: f64) {
        self.moves.get_or_insert_default()[axis].push([from, to]);
    }

    /// A scaled point of the file as a point of the shape.
    pub(crate) fn local(&self, mut point: DVec3) -> Vec3 {
        for (axis, moves) in self.moves.iter().flat_map(|moves| moves.iter().enumerate()) {
            let place = moves.partition_point(|&[from, _]| from < point[axis]);
            if let Some(&[_, to]) = moves.get(place).filter(|[from, _]| *from == point[axis]) {
                point[axis] = to;
            }
        }
        (point - self.origin).as_vec3()
    }

    /// How far the shape has `point` from where the file has it.
    pub(crate) fn error_at(&self, point: DVec3) -> f64 {
        (point - self.origin).distance(self.local(point).as_dvec3())
    }
}

pub(crate) fn power_of_two_below(limit: f64) -> f64 {
    libm::exp2(libm::floor(libm::log2(limit)))
}
