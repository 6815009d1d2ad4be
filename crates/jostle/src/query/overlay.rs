//! The bodies that have changed since an earlier time, as they were then.

use jostle_boxes::BoxTree;
use jostle_runtime::BitSet;

use crate::bodies::{Bodies, BodyRef, Flags, Rewound, Store};
use crate::coordinates::Located;
use crate::dimension::{PointOps, PoseOps};
use crate::{Dimension, Error, Placement};

pub(super) struct Overlay<S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub rewound: Rewound<S, P>,
    /// Its slots as a set.
    replaced: BitSet,
    /// Their active bodies, by their indices there.
    pub tree: BoxTree<D>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Overlay<S, D, P> {
    pub(super) fn at(bodies: &Bodies<S, D, P>, time: f64) -> Result<Self, Error> {
        let store = bodies.store();
        let age = bodies.journal().age_of(time)?;
        let mut rewound = bodies.journal().rewound(age, store);
        if time.fract() > 0.0 {
            interpolate(bodies, &mut rewound, age, time.fract());
        }
        let mut replaced = BitSet::default();
        let mut boxes = Vec::with_capacity(rewound.slots.len());
        for (index, earlier) in (0..).zip(&rewound.slots) {
            replaced.insert(earlier.slot as usize);
            let Some(body) = rewound
                .body(earlier, store)
                .filter(|body| body.flags.contains(Flags::ACTIVE))
            else {
                continue;
            };
            let turned = body.pose.single();
            let aabb = if store.is_charted() {
                store.chart().box_of(
                    &Located::new(body.shape, &turned, body.pose.position()),
                    S::bounds_at,
                )
            } else {
                body.shape.bounds_at(&turned)
            };
            boxes.push((index, aabb));
        }
        Ok(Self {
            rewound,
            replaced,
            tree: BoxTree::new(boxes),
        })
    }

    #[inline]
    pub(super) fn replaces(&self, slot: u32) -> bool {
        self.replaced.contains(slot as usize)
    }

    /// The body of an item of the tree.
    #[inline]
    pub(super) fn body<'a>(
        &'a self,
        index: usize,
        store: &'a Store<S, P>,
    ) -> Option<BodyRef<'a, S, P>> {
        self.rewound.body(&self.rewound.slots[index], store)
    }
}

/// Moves the bodies of the frame of that `age` a `share` of the way to the next frame.
fn interpolate<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    rewound: &mut Rewound<S, P>,
    age: usize,
    share: f64,
) {
    debug_assert!(age > 0 && (0.0..1.0).contains(&share));
    let store = bodies.store();
    let next_frame = bodies.journal().rewound_but_for_tiles(age - 1);
    // These are among the slots of `rewound`, and in the same order.
    let mut next_slots = next_frame.slots.iter().peekable();
    for index in 0..rewound.slots.len() {
        let earlier = &rewound.slots[index];
        let next = match next_slots.next_if(|next| next.slot == earlier.slot) {
            Some(next) => next_frame.body(next, store),
            // It has not changed since the next frame.
            None => store.body_in(earlier.slot),
        };
        if let (Some(body), Some(next)) = (rewound.body(earlier, store), next)
            && body.id == next.id
            && body.pose != next.pose
            && !bodies.journal().was_teleported(earlier.slot, age)
        {
            let [from, to] = [body.pose, next.pose].map(|pose| pose.position().to_wide());
            let position = from + store.period().displacement(from, to) * share;
            let turned = body.pose.single().toward(&next.pose.single(), share);
            rewound.slots[index].pose = P::turned_at(&turned, P::Point::from_wide(position));
        }
    }
}
