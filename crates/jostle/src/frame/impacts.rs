//! The contact of two bodies of which one is fast: continuous collision detection.

use jostle_narrow::{Counting, manifold_at};

use crate::bodies::Bodies;
use crate::dimension::{PoseOps, VectorOps, rounding_at};
use crate::reports::ImpactAndSensor;
use crate::rules::Rules;
use crate::{Contact, Dimension, Manifold, Relation};

/// Replaces the contact of two bodies where they now are with that of their first meeting, if any.
#[inline(never)]
pub(super) fn follow_paths<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    contact: &mut Contact<S::Vector>,
) {
    let now = Some(contact.manifold).filter(|now| now.relation() != Relation::Apart);
    let (manifold, time) = first_meeting(bodies, rules, contact.slots(), now).unwrap_or_default();
    debug_assert!((0.0..=1.0).contains(&time));
    contact.manifold = manifold;
    contact.impact_and_sensor = ImpactAndSensor::new(contact.is_sensor(), Some(time));
}

/// How the bodies first met on their way from the last frame to this one, and when. `now` is their
/// contact at the end of that way.
fn first_meeting<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    slots: [u32; 2],
    now: Option<Manifold<S::Vector>>,
) -> Option<(Manifold<S::Vector>, f32)> {
    let [a, b] = slots.map(|slot| bodies.store().record(slot));
    let [from_a, from_b] = slots.map(|slot| bodies.path_start(slot));
    let start_a = (&a.shape, &a.pose.placed_at(from_a));
    let start_b = (&b.shape, &b.pose.placed_at(from_b));
    // Seen from `b`, only `a` moves.
    let motion_b = b.pose.origin() - from_b;
    let motion = (a.pose.origin() - from_a) - motion_b;
    let present_contact = |time: f32| now.map(|found| (found, time));
    if motion == S::Vector::default() {
        return present_contact(0.0);
    }
    let closing = |normal: S::Vector| motion.wide_dot(normal) as f32;

    // A body that was put down where it hit may be in by a rounding error, and is free to leave.
    let rounding = rounding_at(from_a).max(rounding_at(from_b));
    let at_start = S::contact(rules.simd, start_a, start_b);
    if let Some(start) = at_start
        && start.depth() > rounding
    {
        let depth = start.depth() + closing(start.normal());
        return if depth > start.depth() {
            // It went further in. The first normal stays, so that a push sends it back the way it came.
            Some((manifold_at(start.points()[0], start.normal(), depth), 0.0))
        } else {
            present_contact(0.0).or(Some((start, 0.0)))
        };
    }

    // Bodies that touch at the start would always graze at time 0, which would hide a later impact.
    let counting = if rules.touching_counts && at_start.is_none() {
        Counting::All
    } else {
        Counting::Closing
    };
    let Some(hit) = S::cast(counting, start_a, motion, 1.0, start_b) else {
        return present_contact(if at_start.is_some() { 0.0 } else { 1.0 });
    };
    // A hit's normal points out of `b`, and a contact's toward it.
    let normal = -hit.normal();
    let time = hit.t();
    let depth = closing(normal) * (1.0 - time);
    let point = hit.point() + motion_b * time;
    Some((manifold_at(point, normal, depth), time))
}
