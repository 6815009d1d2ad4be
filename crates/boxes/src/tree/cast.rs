//! Finds the items in the way of a moving box. A ray is a moving box of no size.

use fearless_simd::{dispatch, f32x16, f64x8, mask32x16, prelude::*};
use jostle_runtime::{for_each_axis, level_of};

use super::node::{Node, WIDTH, widened};
use super::storage::BoxTree;
use super::walk::{Measure, lower_bounds};
use crate::{Aabb, Wanted};

/// Coordinates below this, and speeds between these two, leave `f32` eight powers of ten to spare:
/// a difference of sides and the inverse of a speed are finite, so no time is NaN.
const GREATEST_MODERATE: f32 = 1e30;
const LEAST_MODERATE: f32 = 1e-30;
/// Three roundings go into a time of entry and three into one of exit, each of half an epsilon.
/// Entries are brought forward by more than that, since a graze must not be lost.
const ENTRY_SHRINK: f32 = 1.0 - 8.0 * f32::EPSILON;

impl<const D: usize> BoxTree<D> {
    /// Calls `visit` with each wanted item that `start`, moved by `t * motion`, may meet for some `t` from
    /// 0 to `limit`, early ones mostly first. `visit` returns the limit from then on, and a
    /// negative one ends the search. `start` must be valid and `motion` finite.
    pub fn cast(
        &self,
        start: &Aabb<D>,
        motion: [f32; D],
        wanted: Wanted,
        limit: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        debug_assert!(start.is_valid() && motion.iter().all(|speed| speed.is_finite()));
        // The slab test: the time at which a box is reached is (its side - ours) / motion. Ours is the leading
        // side on the way in and the trailing one on the way out.
        let mut slabs = [Slab::default(); D];
        let mut inverse = motion;
        let mut moderate = true;
        for (axis, slab) in slabs.iter_mut().enumerate() {
            let min = start.lower()[axis];
            let max = start.upper()[axis];
            let speed = motion[axis];
            let backward = speed < 0.0;
            let (leading, trailing) = if backward { (min, max) } else { (max, min) };
            *slab = Slab {
                leading,
                trailing,
                speed,
                backward,
            };
            inverse[axis] = speed.recip();
            moderate &= min.abs().max(max.abs()).max(speed.abs()) < GREATEST_MODERATE;
            moderate &= speed == 0.0 || speed.abs() > LEAST_MODERATE;
        }
        if moderate {
            let measure = Time { slabs, inverse };
            dispatch!(level_of(self.simd), simd => self.walk(simd, &measure, wanted, limit, visit));
        } else {
            dispatch!(level_of(self.simd), simd => self.walk(simd, &WideTime(slabs), wanted, limit, visit));
        }
    }
}

/// The moving box along one axis.
#[derive(Clone, Copy, Default)]
struct Slab {
    leading: f32,
    trailing: f32,
    speed: f32,
    backward: bool,
}

impl Slab {
    /// The sides of a node's boxes where the moving box enters and where it leaves.
    #[inline(always)]
    fn sides<'a, const D: usize>(&self, node: &'a Node<D>, axis: usize) -> [&'a [f32; WIDTH]; 2] {
        let min = &node.min[axis];
        let max = &node.max[axis];
        if self.backward {
            [max, min]
        } else {
            [min, max]
        }
    }

    /// Which boxes span the moving box on an axis along which it does not move.
    #[inline(always)]
    fn overlapping<S: Simd, const D: usize>(
        &self,
        simd: S,
        node: &Node<D>,
        axis: usize,
    ) -> mask32x16<S> {
        f32x16::load_array_ref(simd, &node.min[axis]).simd_le(self.leading)
            & f32x16::load_array_ref(simd, &node.max[axis]).simd_ge(self.trailing)
    }
}

/// The time of entry, for motions moderate enough that `f32` neither overflows nor gives NaN.
struct Time<const D: usize> {
    slabs: [Slab; D],
    inverse: [f32; D],
}

impl<const D: usize> Measure<D> for Time<D> {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, node: &Node<D>, limit: f32) -> (f32x16<S>, mask32x16<S>) {
        let mut enters = f32x16::splat(simd, 0.0);
        let mut leaves = f32x16::splat(simd, limit);
        let mut meets = node.occupied(simd);
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                let slab = &self.slabs[axis];
                if slab.speed == 0.0 {
                    meets &= slab.overlapping(simd, node, axis);
                    return;
                }
                let [near, far] = slab.sides(node, axis);
                enters = enters
                    .max((f32x16::load_array_ref(simd, near) - slab.leading) * self.inverse[axis]);
                leaves = leaves
                    .min((f32x16::load_array_ref(simd, far) - slab.trailing) * self.inverse[axis]);
            },
        );
        let enters = enters * ENTRY_SHRINK - f32::MIN_POSITIVE;
        (enters, meets & enters.simd_le(leaves))
    }
}

/// The time of entry, for any motion.
struct WideTime<const D: usize>([Slab; D]);

impl<const D: usize> Measure<D> for WideTime<D> {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, node: &Node<D>, limit: f32) -> (f32x16<S>, mask32x16<S>) {
        let mut enters = [f64x8::splat(simd, 0.0); 2];
        let mut leaves = [f64x8::splat(simd, limit.into()); 2];
        let mut meets = node.occupied(simd);
        for (axis, slab) in self.0.iter().enumerate() {
            if slab.speed == 0.0 {
                meets &= slab.overlapping(simd, node, axis);
                continue;
            }
            let [near, far] = slab.sides(node, axis);
            let near = widened(simd, near);
            let far = widened(simd, far);
            let inverse = f64::from(slab.speed).recip();
            for half in 0..2 {
                enters[half] = enters[half].max((near[half] - f64::from(slab.leading)) * inverse);
                leaves[half] = leaves[half].min((far[half] - f64::from(slab.trailing)) * inverse);
            }
        }
        let enters = lower_bounds(enters[0], enters[1]);
        (enters, meets & enters.simd_le(leaves[0].narrow(leaves[1])))
    }
}
