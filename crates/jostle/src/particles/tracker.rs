use std::fmt;

use jostle_runtime::{for_each, grown, worth_threads};

const PAIRS_A_TASK: usize = 8192;
/// Ends a chain.
const NONE: u32 = u32::MAX;

/// Tells for each pair where it stood in the last list, so that state such as a friction spring can
/// last as long as its contact.
///
/// ```
/// let mut particles = jostle::Particles::<f32, 2>::new();
/// let mut tracker = jostle::PairTracker::new();
/// let mut ages: Vec<u32> = Vec::new();
///
/// for x in [3.0, 2.0, 2.0] {
///     let pairs = particles.pairs_within(&[[0.0, 0.0], [1.0, 0.0], [x, 0.0]], 1.0)?;
///     let previous = tracker.update(pairs);
///     ages = previous.iter().map(|at| at.map_or(0, |at| ages[at as usize] + 1)).collect();
/// }
/// assert_eq!(ages, [2, 1]);
/// # Ok::<(), jostle::ParticleError>(())
/// ```
///
/// Two pairs are the same if they hold the same two numbers in the same order. If you reorder or
/// remove particles, give it pairs of ids of your own that last, in place of their indices.
#[derive(Clone, Default)]
pub struct PairTracker {
    last: Vec<[u32; 2]>,
    /// A hash table of `last`: the first pair in each bucket, and after each pair the next.
    heads: Vec<u32>,
    links: Vec<u32>,
    previous: Vec<Option<u32>>,
}

impl PairTracker {
    /// A tracker to which every pair is new.
    pub fn new() -> Self {
        Self::default()
    }

    /// For each of `pairs`, its index in the list of the last call, or `None` if it was not there.
    ///
    /// It remembers the first 2^32 - 1 pairs of a list.
    pub fn update(&mut self, pairs: &[[u32; 2]]) -> &[Option<u32>] {
        let last = &self.last[..];
        let heads = grown(&mut self.heads, last.len().max(1));
        let links = grown(&mut self.links, last.len());
        let buckets = heads.len();
        heads.fill(NONE);
        for ((at, &pair), link) in (0..).zip(last).zip(&mut *links) {
            *link = std::mem::replace(&mut heads[bucket_of(pair, buckets)], at);
        }
        let look_up = |pair: [u32; 2]| {
            let mut at = heads[bucket_of(pair, buckets)];
            while at != NONE && last[at as usize] != pair {
                at = links[at as usize];
            }
            (at != NONE).then_some(at)
        };

        let previous = grown(&mut self.previous, pairs.len());
        let tasks = pairs
            .chunks(PAIRS_A_TASK)
            .zip(previous.chunks_mut(PAIRS_A_TASK));
        for_each(
            worth_threads(pairs.len() / 4),
            tasks,
            |(pairs, previous)| {
                // Lists change little from step to step, so most pairs follow the one that they followed then.
                let mut guess = 0;
                for (&pair, previous) in pairs.iter().zip(previous) {
                    let is_next = last.get(guess as usize) == Some(&pair);
                    *previous = if is_next { Some(guess) } else { look_up(pair) };
                    guess = previous.map_or(guess, |at| at + 1);
                }
            },
        );

        self.last.clear();
        self.last
            .extend_from_slice(&pairs[..pairs.len().min(NONE as usize)]);
        &self.previous[..pairs.len()]
    }
}

#[inline]
fn bucket_of([a, b]: [u32; 2], buckets: usize) -> usize {
    // Fibonacci hashing: the factor is 2^64 over the golden ratio, and the high bits are the best.
    let hash = (u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (((hash >> 32) * buckets as u64) >> 32) as usize
}

impl fmt::Debug for PairTracker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("PairTracker")
            .field("pairs", &self.last.len()))
        .finish_non_exhaustive()
    }
}
