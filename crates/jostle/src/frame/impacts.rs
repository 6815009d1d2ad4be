//! The contact of two bodies of which one is fast: continuous collision detection.

use super::meeting::{Meeting, Paths};
use crate::bodies::{Bodies, Flags};
use crate::coordinates::{Located, Pair, Region, Site};
use crate::dimension::{PointOps, PoseOps, Wide, WideOps};
use crate::reports::{ContactOf, ImpactAndSensor};
use crate::rules::Rules;
use crate::{Dimension, Geometry, Placement, Relation};

/// Replaces the contact of two bodies, where they now are, with that of their first meeting, if any. They must meet
/// at the poses in their records or not at all.
#[inline(never)]
pub(super) fn follow_paths<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    rules: &Rules,
    contact: &mut ContactOf<S, P>,
) {
    debug_assert!(!P::IS_WIDE);
    with_mover_first(bodies, contact, |contact| {
        let slots = contact.slots();
        let starts = slots.map(|slot| bodies.path_start(slot));
        let now = Some(contact.manifold()).filter(|now| now.relation() != Relation::Apart);
        Paths::new(
            bodies,
            rules,
            slots,
            Site::of::<P>(starts[0]),
            starts[1].to_single(),
            now,
        )
        .meeting()
    });
}

/// The same for any two of a charted world. Of the meetings with several images, the first that blocks counts.
#[inline(never)]
pub(super) fn follow_paths_among_images<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    rules: &Rules,
    contact: &mut ContactOf<S, P>,
) {
    let store = bodies.store();
    let period = store.period();
    with_mover_first(bodies, contact, |contact| {
        let slots = contact.slots();
        let [a, b] = slots.map(|slot| store.located_at(slot, bodies.path_start(slot)));
        let ends = slots.map(|slot| store.located(slot));
        let motion = bodies.motion(slots[0]) - bodies.motion(slots[1]);
        let nearest_end = period.offset(ends[0].position, ends[1].position);
        let may_turn = slots.iter().any(|&slot| bodies.turns().of(slot).is_some());
        let region = if may_turn {
            region_of_any_turn(&a, &b)
        } else {
            a.rough_region(period)
        };

        let meetings = b
            .images(period, a.position, region.swept(motion))
            .filter_map(|offset| {
                let start = Pair::new::<P>([&a, &b], offset);
                let shift = period.nearest_shift(offset.rounded - motion - nearest_end.rounded);
                let end = Pair::new::<P>([&ends[0], &ends[1]], nearest_end.shifted(shift));
                let now = end.contact::<P, D>(rules.simd);
                Paths::new(
                    bodies,
                    rules,
                    slots,
                    start.site,
                    start.poses[1].origin(),
                    now,
                )
                .meeting()
            });
        let rank = |meeting: &Meeting<S, P>| {
            let depth = meeting.manifold.depth();
            (
                depth < rules.least_depth(),
                !meeting.blocks,
                meeting.time,
                -depth,
            )
        };
        meetings.reduce(|best, next| {
            if rank(&next) < rank(&best) {
                next
            } else {
                best
            }
        })
    });
}

/// Around the first body, a region that the second's position lies in if they meet, however they turn.
fn region_of_any_turn<S: Geometry>(a: &Located<'_, S>, b: &Located<'_, S>) -> Region<Wide<S>> {
    Region::at(WideOps::ZERO).grown(f64::from(a.reach) + 2.0 * f64::from(b.reach))
}

/// Makes `contact` that of the meeting which `find` gives. That gets it with a mover first, since only the second
/// body's neighbors are looked at.
#[inline(always)]
fn with_mover_first<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    contact: &mut ContactOf<S, P>,
    find: impl FnOnce(&ContactOf<S, P>) -> Option<Meeting<S, P>>,
) {
    let is_flipped = bodies
        .store()
        .record(contact.a().slot)
        .flags
        .contains(Flags::STATIC);
    let Meeting {
        manifold,
        time,
        blocks,
    } = find(&if is_flipped {
        contact.flipped()
    } else {
        *contact
    })
    .unwrap_or_default();
    debug_assert!((0.0..=1.0).contains(&time));
    contact.set_manifold(if is_flipped {
        manifold.flipped()
    } else {
        manifold
    });
    contact.impact_and_sensor =
        ImpactAndSensor::new(contact.is_sensor(), Some(time)).blocking(blocks);
}
