//! The bodies that have changed since an earlier time, as they were then.

use jostle_boxes::BoxTree;

use crate::bodies::{Bodies, Mark, SlotState};
use crate::coordinates::Located;
use crate::dimension::{PointOps, PoseOps};
use crate::{Dimension, Error, Placement};

pub(super) struct Overlay<S: Dimension<D>, const D: usize, P: Placement<S>> {
    /// The slots that have changed since, sorted.
    pub slots: Vec<SlotState<S, P>>,
    /// Their active bodies, by index into `slots`.
    pub tree: BoxTree<D>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Overlay<S, D, P> {
    pub(super) fn at(bodies: &Bodies<S, D, P>, time: f64) -> Result<Self, Error> {
        let age = bodies.journal().age_of(time)?;
        let states = bodies.journal().states_at(age);
        let mut slots: Vec<_> = states.into_iter().cloned().collect();
        if time.fract() > 0.0 {
            interpolate(bodies, &mut slots, age, time.fract());
        }
        let active = (0..).zip(&slots).filter_map(|(index, (_, body))| {
            let body = body.as_ref().filter(|body| body.is_active())?;
            let turned = body.pose.single();
            let store = bodies.store();
            Some((
                index,
                if store.is_charted() {
                    store.chart().box_of(
                        &Located::new(&body.shape, &turned, body.pose.point()),
                        S::bounds_at,
                    )
                } else {
                    body.shape.bounds_at(&turned)
                },
            ))
        });
        let tree = BoxTree::new(active);
        Ok(Self { slots, tree })
    }

    pub(super) fn find(&self, slot: u32) -> Option<&SlotState<S, P>> {
        let index = self.slots.binary_search_by_key(&slot, |(id, _)| id.slot);
        Some(&self.slots[index.ok()?])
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
    let next_frame = bodies.journal().states_at(age - 1);
    let teleported = bodies.journal().marked(Mark::Teleported, age..=age);
    for (id, body) in slots {
        let next_pose = match next_frame.binary_search_by_key(&id.slot, |(id, _)| id.slot) {
            Ok(index) => {
                let (next_id, next_body) = next_frame[index];
                let same_body = next_body.as_ref().filter(|_| next_id == id);
                same_body.map(|body| body.pose)
            }
            // It has not changed since the next frame.
            Err(_) => bodies.store().pose_of(*id).ok(),
        };
        if let (Some(body), Some(next_pose)) = (body, next_pose)
            && body.pose != next_pose
            && teleported.binary_search(&id.slot).is_err()
        {
            let [from, to] = [body.pose, next_pose].map(|pose| pose.point().to_wide());
            let position = from + bodies.store().period().displacement(from, to) * share;
            let turned = body.pose.single().toward(&next_pose.single(), share);
            body.pose = P::turned_at(&turned, P::Point::from_wide(position));
        }
    }
}
