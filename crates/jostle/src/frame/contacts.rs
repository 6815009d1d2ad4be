//! Sorted candidates to contacts.
//!
//! All bodies are first taken for the balls that hold them, which most of them are, and tested in lanes. The
//! pairs that this leaves *open* then go through the narrow phase.

use std::array;

use fearless_simd::{dispatch, f32x8, prelude::*};
use jostle_narrow::{BALL_LANES, BATCH, BallContacts, BallLanes};
use jostle_runtime::{BitSet, Buffer, level_of, prefetch_line, retained};

use super::impacts::follow_paths;
use crate::bodies::{Ball, Bodies, Flags, Store};
use crate::reports::ImpactAndSensor;
use crate::rules::Rules;
use crate::{Contact, Dimension};

/// Balls are fetched this many pairs ahead, since the second ones lie all over memory.
const BALLS_AHEAD: usize = 32;
/// The same for the memory of the contacts.
const CONTACTS_AHEAD: usize = 32;
/// So many pairs have a bit each in a word.
const WORD: usize = 64;

/// The balls of so many pairs are tested before the open ones go on. Their contacts stay in the cache meanwhile.
const STAGE: usize = 2048;

/// The pairs of a stage that their balls do not decide.
#[derive(Default)]
pub(super) struct Open {
    pairs: Vec<[u32; 2]>,
    /// Where the contact of each is.
    places: Vec<usize>,
}

/// Appends the contacts of `pairs`, in their order.
#[inline(never)]
pub(super) fn find_contacts<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    pairs: &[[u32; 2]],
    open: &mut Open,
    contacts: &mut Buffer<Contact<S::Vector>>,
) {
    for pairs in pairs.chunks(STAGE) {
        let room = contacts.room(pairs.len());
        let mut len = dispatch!(level_of(rules.simd), simd => test_balls(simd, bodies.store(), pairs, room, open));
        if let Some(&first_open) = open.places.first() {
            settle(bodies, rules, open, room);
            // Shapes that are apart have a negative depth.
            let least_depth = rules.least_depth();
            len = first_open
                + retained(&mut room[first_open..len], |contact| {
                    contact.depth() >= least_depth
                })
                .len();
        }
        contacts.advance(len);
    }
}

/// Writes the contacts of the pairs whose balls may meet, and returns their number.
#[inline(always)]
fn test_balls<L: Simd, S: Dimension<D>, const D: usize>(
    simd: L,
    store: &Store<S>,
    pairs: &[[u32; 2]],
    room: &mut [Contact<S::Vector>],
    open: &mut Open,
) -> usize {
    let balls = store.balls();
    let mut found: [BallContacts<D>; WORD / BALL_LANES] = Default::default();
    let mut len = 0;
    open.pairs.clear();
    open.places.clear();
    for start in (0..pairs.len()).step_by(WORD) {
        // The last word is made up with copies of its first pair.
        let count = (pairs.len() - start).min(WORD);
        let mut padded;
        let word = if let Some(word) = pairs[start..].first_chunk::<WORD>() {
            word
        } else {
            padded = [pairs[start]; WORD];
            padded[..count].copy_from_slice(&pairs[start..]);
            &padded
        };

        let mut meeting = 0;
        let mut undecided = 0;
        for (number, (lanes, found)) in word
            .as_chunks::<BALL_LANES>()
            .0
            .iter()
            .zip(&mut found)
            .enumerate()
            .take(count.div_ceil(BALL_LANES))
        {
            if let Some(ahead) = pairs
                .get(start + number * BALL_LANES + BALLS_AHEAD..)
                .and_then(<[_]>::first_chunk::<BALL_LANES>)
            {
                ahead
                    .iter()
                    .for_each(|pair| prefetch_line(balls, pair[1] as usize));
            }
            let (first, signed_a) = gather::<L, S, D>(simd, balls, lanes, 0);
            let (second, signed_b) = gather::<L, S, D>(simd, balls, lanes, 1);
            let [may_meet, is_unclear] =
                found.find((first, signed_a.abs()), (second, signed_b.abs()));
            let has_other_shape = signed_a.min(signed_b).simd_lt(0.0).to_bitmask();
            meeting |= may_meet << (number * BALL_LANES);
            undecided |= (is_unclear | has_other_shape) << (number * BALL_LANES);
        }
        meeting &= u64::MAX >> (WORD - count);

        for bit in BitSet::ones(meeting & undecided) {
            open.pairs.push(word[bit]);
            open.places
                .push(len + (meeting & !(u64::MAX << bit)).count_ones() as usize);
        }
        for bit in BitSet::ones(meeting) {
            prefetch_line(room, len + CONTACTS_AHEAD);
            room[len] = Contact {
                ids: word[bit].map(|slot| balls[slot as usize].id_in(slot)),
                manifold: found[bit / BALL_LANES].manifold(bit % BALL_LANES, S::vector),
                impact_and_sensor: ImpactAndSensor::new(false, None),
            };
            len += 1;
        }
    }
    len
}

/// The balls on one `side` of some pairs, with their signed radii.
#[inline(always)]
fn gather<L: Simd, S: Dimension<D>, const D: usize>(
    simd: L,
    balls: &[Ball<S::Vector>],
    pairs: &[[u32; 2]; BALL_LANES],
    side: usize,
) -> BallLanes<L, D> {
    let balls: [_; BALL_LANES] = array::from_fn(
        #[inline(always)]
        |lane| &balls[pairs[lane][side] as usize],
    );
    let radii = f32x8::from_fn(
        simd,
        #[inline(always)]
        |lane| balls[lane].signed_radius,
    );
    let mut centers = [radii; D];
    for (axis, center) in centers.iter_mut().enumerate() {
        *center = f32x8::from_fn(
            simd,
            #[inline(always)]
            |lane| S::coordinates(balls[lane].center)[axis],
        );
    }
    (centers, radii)
}

/// Gives the open contacts their manifolds.
fn settle<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    open: &Open,
    contacts: &mut [Contact<S::Vector>],
) {
    let store = bodies.store();
    open.pairs
        .iter()
        .take(BATCH)
        .flatten()
        .for_each(|&slot| store.prefetch(slot));
    for (number, places) in open.places.chunks(BATCH).enumerate() {
        // The narrow phase tests one batch, and reads the pairs past it only to prefetch them.
        let pairs = &open.pairs[number * BATCH..];
        S::find_contacts(
            rules.simd,
            store.records(),
            pairs,
            #[inline(always)]
            |in_batch, [a, b], manifold| {
                let flags = a.flags | b.flags;
                let contact = &mut contacts[places[in_batch]];
                contact.manifold = manifold;
                contact.impact_and_sensor =
                    ImpactAndSensor::new(flags.contains(Flags::SENSOR), None);
                if flags.contains(Flags::HAS_PATH) {
                    follow_paths(bodies, rules, contact);
                }
            },
        );
    }
}
