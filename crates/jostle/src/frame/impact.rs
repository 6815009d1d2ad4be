//! The contact of two bodies of which one is fast.

use jostle_narrow::{Counting, manifold_at};

use super::Rules;
use crate::contacts::Remarks;
use crate::dimension::{Dimension, PoseOps, VectorOps};
use crate::store::Store;
use crate::{BodyId, Contact, Manifold, Relation};

/// Replaces the contact of two bodies where they now are with that of their first meeting, if any.
#[inline(never)]
pub(super) fn follow_paths<S: Dimension<D>, const D: usize>(
    store: &Store<S, D>,
    rules: &Rules,
    contact: &mut Contact<S::Vector>,
) {
    let now = Some(contact.manifold).filter(|now| now.relation() != Relation::Apart);
    let (manifold, time) = first_meeting(store, rules, contact.ids, now).unwrap_or_default();
    contact.manifold = manifold;
    contact.remarks = Remarks::new(contact.is_sensor(), Some(time));
}

/// How the bodies first met on their way from the last frame to this one, and when.
fn first_meeting<S: Dimension<D>, const D: usize>(
    store: &Store<S, D>,
    rules: &Rules,
    ids: [BodyId; 2],
    now: Option<Manifold<S::Vector>>,
) -> Option<(Manifold<S::Vector>, f32)> {
    let [a, b] = ids.map(|id| &store.records[id.index()]);
    let [from_a, from_b] = ids.map(|id| store.start_of(id.index()));
    let start_a = a.pose.placed_at(from_a);
    let start_b = b.pose.placed_at(from_b);
    let starts = ((&a.shape, &start_a), (&b.shape, &start_b));
    let motion_b = b.pose.origin() - from_b;
    let motion = (a.pose.origin() - from_a) - motion_b;
    let at_end = |time: f32| now.map(|found| (found, time));
    if motion == S::Vector::default() {
        return at_end(0.0);
    }
    let sweep = |counting: Counting| S::cast(counting, starts.0, motion, 1.0, starts.1);
    let closing = |normal: S::Vector| motion.wide_dot(normal) as f32;

    let at_start = S::contact(rules.simd, starts.0, starts.1);
    if let Some(start) = at_start {
        // A body that was put down where it hit may be in by a rounding error, and is free to leave.
        let rounding =
            4.0 * f32::EPSILON * from_a.largest_magnitude().max(from_b.largest_magnitude());
        if start.depth() > rounding {
            let depth = start.depth() + closing(start.normal());
            let further_in = manifold_at(start.points()[0], start.normal(), depth);
            return if depth > start.depth() {
                Some((further_in, 0.0))
            } else {
                at_end(0.0).or(Some((start, 0.0)))
            };
        }
    }
    let grazes_count = rules.touching_counts && at_start.is_none();
    let Some(hit) = sweep(if grazes_count {
        Counting::All
    } else {
        Counting::Closing
    }) else {
        return at_end(if at_start.is_some() { 0.0 } else { 1.0 });
    };
    let normal = -hit.normal();
    let time = hit.t();
    let depth = closing(normal) * (1.0 - time);
    Some((
        manifold_at(hit.point() + motion_b * time, normal, depth),
        time,
    ))
}
