//! In a world in `f32` that wraps, a pair is *direct* if its bodies meet at the poses in their records or not at all.
//!
//! The balls show that for most pairs. Those of a fast body or a large map do not, and get a second look here.

use super::open::OpenPairs;
use crate::bodies::{Bodies, Flags};
use crate::dimension::{PointOps, PoseOps, VectorOps};
use crate::{Aabb, Dimension, Placement};

const PAIRS_AHEAD: usize = 16;

/// The slot of a large static body, and the box in which only its own place counts.
type Interior<const D: usize> = (u32, Aabb<D>);

impl OpenPairs {
    /// Hands `direct` those that are.
    #[inline(never)]
    pub(super) fn pass_on_the_direct<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        direct: &mut Self,
    ) {
        let mut last_wall = None;
        let mut kept = 0;
        for index in 0..self.pairs.len() {
            for &slot in self.pairs.get(index + PAIRS_AHEAD).into_iter().flatten() {
                bodies.store().prefetch(slot);
            }
            if is_direct(bodies, self.pairs[index], &mut last_wall) {
                direct.pairs.push(self.pairs[index]);
                direct.places.push(self.places[index]);
            } else {
                self.pairs[kept] = self.pairs[index];
                self.places[kept] = self.places[index];
                kept += 1;
            }
        }
        self.pairs.truncate(kept);
        self.places.truncate(kept);
    }
}

/// `last_wall` is kept from call to call, since mostly one map is in pair after pair.
#[inline(always)]
fn is_direct<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    mut slots: [u32; 2],
    last_wall: &mut Option<Interior<D>>,
) -> bool {
    let store = bodies.store();
    let direct_reach = store.period().direct_reach();
    if store.record(slots[0]).reach > store.record(slots[1]).reach {
        slots.reverse();
    }
    let [small, large] = [store.record(slots[0]), store.record(slots[1])];
    let follows_paths = (small.flags | large.flags).contains(Flags::HAS_PATH);
    // How far from where it ends a body reaches on its way.
    let extent_of = |slot: u32| {
        let end = store.position(slot);
        let start = if follows_paths {
            bodies.path_start(slot)
        } else {
            end
        };
        store.record(slot).reach + start.way_to(end).largest_magnitude()
    };
    let extent = extent_of(slots[0]);
    if !large.flags.contains(Flags::STATIC) || 2.0 * large.reach <= direct_reach {
        let apart = (large.pose.origin() - small.pose.origin()).largest_magnitude();
        return apart + extent + extent_of(slots[1]) < direct_reach;
    }
    last_wall.take_if(|(known, _)| *known != slots[1]);
    let find_interior = || {
        (
            slots[1],
            store.chart().interior(&large.shape.bounds_at(&large.pose)),
        )
    };
    let (_, interior) = last_wall.get_or_insert_with(find_interior);
    extent < direct_reach && interior.contains(&S::ball_bounds(small.pose.origin(), extent))
}
