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
use crate::{Contact, Dimension, Manifold};

/// Balls are fetched this many pairs ahead, since the second ones lie all over memory.
const BALLS_AHEAD: usize = 32;
/// The same for the memory of the contacts.
const CONTACTS_AHEAD: usize = 32;
/// So many pairs have a bit each in a word.
const WORD: usize = 64;

/// Appends the contacts of `pairs`, in their order.
#[inline(never)]
pub(super) fn find_contacts<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    pairs: &[[u32; 2]],
    contacts: &mut Buffer<Contact<S::Vector>>,
) {
    if pairs.is_empty() {
        return;
    }
    let store = bodies.store();
    let mut open = Open::default();
    let mut manifolds = [Manifold::default(); BATCH];
    for start in (0..pairs.len()).step_by(BATCH) {
        let room = contacts.room(BATCH);
        let mut len = dispatch!(level_of(rules.simd), simd => test_balls(simd, store, &pairs[start..], room, &mut open));
        if open.len > 0 {
            S::find_contacts(
                rules.simd,
                store.records(),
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

/// Writes the contacts of those of the first [`BATCH`] pairs whose balls may meet, and returns their number.
#[inline(always)]
fn test_balls<L: Simd, S: Dimension<D>, const D: usize>(
    simd: L,
    store: &Store<S>,
    pairs: &[[u32; 2]],
    room: &mut [Contact<S::Vector>],
    open: &mut Open,
) -> usize {
    let balls = store.balls();
    let room = &mut room[..BATCH];
    let mut found: [BallContacts<D>; WORD / BALL_LANES] = Default::default();
    let mut len = 0;
    open.len = 0;
    for start in (0..pairs.len().min(BATCH)).step_by(WORD) {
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

        // `% BATCH` changes nothing, but spares a bounds check.
        for bit in BitSet::ones(meeting & undecided) {
            word[bit].into_iter().for_each(|slot| store.prefetch(slot));
            open.pairs[open.len % BATCH] = word[bit];
            open.places[open.len % BATCH] =
                (len + (meeting & !(u64::MAX << bit)).count_ones() as usize) as u8;
            open.len += 1;
        }
        for bit in BitSet::ones(meeting) {
            prefetch_line(room, len + CONTACTS_AHEAD);
            room[len % BATCH] = Contact {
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

/// Gives the open contacts their manifolds, drops those that do not count, and says how many are left.
#[inline(always)]
fn settle<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    open: &Open,
    manifolds: &[Manifold<S::Vector>],
    contacts: &mut [Contact<S::Vector>],
) -> usize {
    let opened = open.places.iter().zip(&open.pairs[..open.len]);
    for ((&place, pair), manifold) in opened.zip(manifolds) {
        let [a, b] = pair.map(|slot| bodies.store().record(slot).flags);
        let contact = &mut contacts[usize::from(place)];
        contact.manifold = *manifold;
        contact.impact_and_sensor = ImpactAndSensor::new((a | b).contains(Flags::SENSOR), None);
        if (a | b).contains(Flags::HAS_PATH) {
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
