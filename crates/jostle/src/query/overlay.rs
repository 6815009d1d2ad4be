//! The bodies that have changed since an earlier time, as they were then.

use jostle_boxes::BoxTree;
use jostle_runtime::BitSet;

use crate::bodies::{Bodies, SlotState};
use crate::coordinates::Located;
use crate::dimension::{PointOps, PoseOps};
use crate::{Dimension, Error, Placement};

pub(super) struct Overlay<S: Dimension<D>, const D: usize, P: Placement<S>> {
    /// The slots that have changed since, sorted.
    pub(super) slots: Vec<SlotState<S, P>>,
    /// The same as a set.
    replaced: BitSet,
    /// Their active bodies, by index into `slots`.
    pub(super) tree: BoxTree<D>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Overlay<S, D, P> {
    pub(super) fn at(bodies: &Bodies<S, D, P>, time: f64) -> Result<Self, Error> {
        let store = bodies.store();
        let age = bodies.journal().age_of(time)?;
        let mut slots = bodies.journal().states_at(age, store);
        if time.fract() > 0.0 {
            interpolate(bodies, &mut slots, age, time.fract());
        }
        let mut replaced = BitSet::default();
        slots
            .iter()
            .for_each(|(id, _)| _ = replaced.insert(id.index()));
        let active = (0..).zip(&slots).filter_map(|(index, (_, body))| {
            let body = body.as_ref().filter(|body| body.is_active())?;
            let turned = body.pose.single();
            let aabb = if store.is_charted() {
                store.chart().box_of(
                    &Located::new(&body.shape, &turned, body.pose.point()),
                    S::bounds_at,
                )
            } else {
                body.shape.bounds_at(&turned)
            };
            Some((index, aabb))
        });
        let tree = BoxTree::new(active);
        Ok(Self {
            slots,
            replaced,
            tree,
        })
    }

    #[inline]
    pub(super) fn replaces(&self, slot: u32) -> bool {
        self.replaced.contains(slot as usize)
    }

    pub(super) fn find(&self, slot: u32) -> Option<&SlotState<S, P>> {
        let search = || self.slots.partition_point(|(id, _)| id.slot < slot);
        self.replaces(slot).then(|| &self.slots[search()])
    }
}

/// Moves the bodies of the frame of that `age` a `share` of the way to the next frame.
fn interpolate<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    slots: &mut [SlotState<S, P>],
    age: usize,
    share: f64,
) {
    debug_assert!(age > 0 && (0.0..1.0).contains(&share));
    let store = bodies.store();
    // These are among `slots`, and in the same order.
    let mut next_frame = bodies.journal().earlier(age - 1).into_iter().peekable();
    for (id, body) in slots {
        let next_pose = match next_frame.next_if(|next| next.slot == id.slot) {
            Some(next) => next.held(*id, store).then_some(*next.pose),
            // It has not changed since the next frame.
            None => store.pose_of(*id).ok(),
        };
        if let (Some(body), Some(next_pose)) = (body, next_pose)
            && body.pose != next_pose
            && !bodies.journal().was_teleported(id.slot, age)
        {
            let [from, to] = [body.pose, next_pose].map(|pose| pose.point().to_wide());
            let position = from + store.period().displacement(from, to) * share;
            let turned = body.pose.single().toward(&next_pose.single(), share);
            body.pose = P::turned_at(&turned, P::Point::from_wide(position));
        }
    }
}
