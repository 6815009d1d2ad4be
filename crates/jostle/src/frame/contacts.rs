//! Sorted candidates to contacts.
//!
//! All bodies are first taken for the balls that hold them, which most of them are, and tested in lanes. The
//! pairs that this leaves *open* then go through the narrow phase.

use fearless_simd::{dispatch, prelude::*};
use jostle_narrow::{BALL_LANES, BallContacts};
use jostle_runtime::{BitSet, Buffer, level_of, prefetch_line, prefetch_next, retained};

use super::lanes::{manifold_of, test_lanes};
use super::open::OpenPairs;
use crate::bodies::{Bodies, Store};
use crate::rules::Rules;
use crate::{Contact, Dimension, Placement};

/// Balls are fetched this many pairs ahead, since the second ones lie all over memory.
const BALLS_AHEAD: usize = 64;
/// The same for the memory of the contacts.
const CONTACTS_AHEAD: usize = 96;
/// So many pairs have a bit each in a word.
const WORD: usize = 64;

/// The balls of so many pairs are tested before the open ones go on. Their contacts stay in the cache meanwhile.
const STAGE: usize = 2048;

/// The pairs of a stage that their balls do not decide.
#[derive(Default)]
pub(super) struct Open {
    /// Those whose records have the poses at which they may meet, and the others.
    direct: OpenPairs,
    among_images: OpenPairs,
}

/// Appends the contacts of `pairs`, in their order.
#[inline(never)]
pub(super) fn find_contacts<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    rules: &Rules,
    pairs: &[[u32; 2]],
    open: &mut Open,
    contacts: &mut Buffer<Contact<S::Vector, P::Point>>,
) {
    for pairs in pairs.chunks(STAGE) {
        let room = contacts.room(pairs.len());
        let mut len = dispatch!(level_of(rules.simd), simd => test_balls(simd, bodies.store(), pairs, room, open));
        let firsts = open
            .direct
            .places
            .first()
            .into_iter()
            .chain(open.among_images.places.first());
        if let Some(&first_open) = firsts.min() {
            if !P::IS_WIDE {
                open.among_images
                    .pass_on_the_direct(bodies, &mut open.direct);
                open.direct.settle(bodies, rules, room);
            }
            open.among_images.settle_among_images(bodies, rules, room);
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
fn test_balls<L: Simd, S: Dimension<D>, const D: usize, P: Placement<S>>(
    simd: L,
    store: &Store<S, P>,
    pairs: &[[u32; 2]],
    room: &mut [Contact<S::Vector, P::Point>],
    open: &mut Open,
) -> usize {
    let balls = store.balls();
    let mut found: [BallContacts<D>; WORD / BALL_LANES] = Default::default();
    let mut len = 0;
    open.direct.clear();
    open.among_images.clear();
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
        let mut needs_images = 0;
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
            let verdicts = test_lanes::<L, S, D, P>(simd, balls, store.period(), lanes, found);
            meeting |= verdicts.may_meet << (number * BALL_LANES);
            undecided |= verdicts.undecided << (number * BALL_LANES);
            needs_images |= verdicts.needs_images << (number * BALL_LANES);
        }
        meeting &= u64::MAX >> (WORD - count);

        for bit in BitSet::ones(meeting & undecided) {
            let list = if needs_images >> bit & 1 == 1 {
                &mut open.among_images
            } else {
                &mut open.direct
            };
            list.pairs.push(word[bit]);
            list.places
                .push(len + (meeting & !(u64::MAX << bit)).count_ones() as usize);
        }
        for bit in BitSet::ones(meeting) {
            prefetch_next(room, len + CONTACTS_AHEAD);
            let [a, b] = [&balls[word[bit][0] as usize], &balls[word[bit][1] as usize]];
            let manifold = manifold_of::<S, D, P>(&found[bit / BALL_LANES], bit % BALL_LANES, a);
            room[len] = Contact::new([a.id_in(word[bit][0]), b.id_in(word[bit][1])], manifold);
            len += 1;
        }
    }
    len
}
