//! Sorted candidates to contacts.

use jostle_narrow::BATCH;
use jostle_runtime::{Buffer, retained};

use super::impacts::follow_paths;
use crate::bodies::{Bodies, Flags};
use crate::reports::ImpactAndSensor;
use crate::rules::Rules;
use crate::{Contact, Dimension, Manifold};

/// A pair's records are fetched this many pairs ahead, since the second bodies lie all over memory.
const LOOKAHEAD: usize = 16;

/// Appends the contacts of `pairs`, in their order.
#[inline(never)]
pub(super) fn find_contacts<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    mut pairs: &mut [[u32; 2]],
    contacts: &mut Buffer<Contact<S::Vector>>,
) {
    if pairs.is_empty() {
        return;
    }
    if rules.pair_filter.is_some() {
        pairs = retained(pairs, |&pair| bodies.store().may_meet(pair, rules));
    }
    pairs
        .iter()
        .take(LOOKAHEAD)
        .flatten()
        .for_each(|&slot| bodies.store().prefetch(slot));
    let mut open = Open::default();
    let mut manifolds = [Manifold::default(); BATCH];
    for start in (0..pairs.len()).step_by(BATCH) {
        let room = contacts.room(BATCH);
        let mut len = test_balls(bodies, &pairs[start..], room, &mut open);
        if open.len > 0 {
            S::find_contacts(
                rules.simd,
                bodies.store().records(),
                &open.pairs[..open.len],
                &mut manifolds,
            );
            len = settle(bodies, rules, &open, &manifolds, &mut room[..len]);
        }
        contacts.advance(len);
    }
}

/// The pairs of a batch that their balls do not decide.
struct Open {
    pairs: [[u32; 2]; BATCH],
    /// Where the contact of each is.
    places: [u8; BATCH],
    len: usize,
}

impl Default for Open {
    fn default() -> Self {
        Self {
            pairs: [[0; 2]; BATCH],
            places: [0; BATCH],
            len: 0,
        }
    }
}

/// Takes the bodies of the first [`BATCH`] pairs for the balls that hold them, which most bodies are. It writes
/// the contacts of those that meet, and returns their number. Those that still need a manifold are `open`.
#[inline(always)]
fn test_balls<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    pairs: &[[u32; 2]],
    room: &mut [Contact<S::Vector>],
    open: &mut Open,
) -> usize {
    let store = bodies.store();
    let records = store.records();
    let room = &mut room[..BATCH];
    let mut len = 0;
    let mut open_len = 0;
    for (index, &pair) in pairs.iter().take(BATCH).enumerate() {
        if let Some(&[a, b]) = pairs.get(index + LOOKAHEAD) {
            store.prefetch(a);
            store.prefetch(b);
        }
        let [a, b] = pair.map(|slot| &records[slot as usize]);
        let flags = a.flags | b.flags;
        // Whether a pair has a contact cannot be predicted. So each is written, and the cursors pass only
        // those that count. `% BATCH` changes nothing, but spares a bounds check.
        let contact = &mut room[len % BATCH];
        contact.ids = [a.id_in(pair[0]), b.id_in(pair[1])];
        contact.impact_and_sensor = ImpactAndSensor::new(flags.contains(Flags::SENSOR), None);
        open.pairs[open_len % BATCH] = pair;
        open.places[open_len % BATCH] = len as u8;
        match S::ball_contact(a.ball(), b.ball()) {
            Some(manifold) if !flags.contains(Flags::HAS_PATH) => {
                contact.manifold = manifold;
                // Balls that only touch are left undecided, so no rule has a say here.
                let meet = manifold.depth() > 0.0;
                len += usize::from(meet);
                open_len += usize::from(meet & !(a.is_ball() & b.is_ball()));
            }
            _ => {
                len += 1;
                open_len += 1;
            }
        }
    }
    open.len = open_len;
    len
}

/// Gives the open contacts their manifolds, drops those that do not count, and says how many are left.
#[inline(always)]
fn settle<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    open: &Open,
    manifolds: &[Manifold<S::Vector>],
    contacts: &mut [Contact<S::Vector>],
) -> usize {
    let has_paths = bodies.movers().fast_count() > 0;
    let has_path = |slot: u32| bodies.store().record(slot).flags.contains(Flags::HAS_PATH);
    for (&place, manifold) in open.places[..open.len].iter().zip(manifolds) {
        let contact = &mut contacts[usize::from(place)];
        contact.manifold = *manifold;
        if has_paths && contact.slots().into_iter().any(has_path) {
            follow_paths(bodies, rules, contact);
        }
    }
    let least_depth = rules.least_depth();
    let first_open = usize::from(open.places[0]);
    // Shapes that are apart have a negative depth.
    first_open
        + retained(&mut contacts[first_open..], |contact| {
            contact.depth() >= least_depth
        })
        .len()
}
