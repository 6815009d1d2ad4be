//! A list of indices for each ball, which threads write side by side and nobody has to join.

use std::sync::atomic::{AtomicU64, Ordering};

use jostle_runtime::{Buffer, for_each_among, grown, prefetch_line, thread_count};
use smallvec::SmallVec;

/// An address is a segment's number above these bits, and a place in the segment within them.
const PLACE_BITS: u32 = 48;
/// The address of the empty list, with which the segment of `add_pairs` begins.
const EMPTY: u64 = 0;

/// Each list is a *record*, its length and then its items, in the segment of the thread that found it.
#[derive(Default)]
pub struct Lists {
    /// Atomic so that each thread can write those of its own balls.
    addresses: Vec<AtomicU64>,
    /// Segment 0.
    added: Buffer<u32>,
    /// The balls whose only record is in there.
    added_owners: Vec<u32>,
    /// Segments 1 and up.
    segments: Vec<Segment>,
    counts: Vec<u32>,
}

// Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Segment {
    words: Buffer<u32>,
    /// Whose records it was given, in their order.
    owners: Vec<u32>,
}

/// One thread's access to the lists.
pub(super) struct ListWriter<'a> {
    addresses: &'a [AtomicU64],
    number: u64,
    segment: &'a mut Segment,
}

impl Lists {
    /// How many lists there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.addresses.len()
    }

    /// The list of ball `index`, which is empty if there is no such ball.
    #[inline]
    pub fn of(&self, index: usize) -> &[u32] {
        let Some(address) = self.addresses.get(index) else {
            return &[];
        };
        let (segment, place) = split(address.load(Ordering::Relaxed));
        let words = match segment {
            0 => &self.added,
            _ => &self.segments[segment - 1].words,
        };
        &words[place + 1..][..words[place] as usize]
    }

    /// Every ball that has a list which may not be empty, in runs. Lists are quickest to read in this order,
    /// which mostly follows space. It differs with the number of threads.
    pub fn owners(&self) -> impl DoubleEndedIterator<Item = &[u32]> + Send {
        let written = self.segments.iter().map(|segment| &segment.owners[..]);
        written.chain([&self.added_owners[..]])
    }

    /// Says that the list of ball `index` is read soon, whose address may be anywhere in memory.
    #[inline]
    pub fn expect(&self, index: usize) {
        prefetch_line(&self.addresses, index);
    }

    /// Makes `count` empty lists.
    pub(super) fn reset(&mut self, count: usize) {
        self.addresses.clear();
        self.addresses.resize_with(count, || AtomicU64::new(EMPTY));
        self.added.clear();
        self.added.push(0);
        self.added_owners.clear();
        for segment in &mut self.segments {
            segment.words.clear();
            segment.owners.clear();
        }
    }

    /// Calls `run` for each of `0..tasks`, to write some of the lists, and lends it one of `workers`.
    pub(super) fn write<W: Default + Send>(
        &mut self,
        parallel: bool,
        tasks: usize,
        workers: &mut Vec<W>,
        run: impl Fn(usize, &mut W, &mut ListWriter<'_>) + Sync,
    ) {
        let threads = thread_count(parallel, tasks);
        workers.resize_with(threads.max(workers.len()), W::default);
        (self.segments).resize_with(threads.max(self.segments.len()), Segment::default);
        let addresses = &self.addresses[..];
        let writers = (1..)
            .zip(&mut self.segments)
            .map(|(number, segment)| ListWriter {
                addresses,
                number,
                segment,
            });
        let mut crew: SmallVec<[_; 1]> = workers.iter_mut().zip(writers).take(threads).collect();
        for_each_among(&mut crew, 0..tasks, |(worker, writer), task| {
            run(task, worker, writer)
        });
    }

    /// Adds each ball of a pair to the end of the other's list.
    pub(super) fn add_pairs(&mut self, pairs: &[[u32; 2]]) {
        if pairs.is_empty() {
            return;
        }
        let counts = grown(&mut self.counts, self.addresses.len());
        counts.fill(0);
        for &index in pairs.as_flattened() {
            counts[index as usize] += 1;
        }
        // A list that grows moves here, with room after it.
        let growing = (0..).zip(&mut self.addresses).zip(&*counts);
        for ((owner, address), &count) in growing.filter(|&(_, &count)| count > 0) {
            let (segment, place) = split(*address.get_mut());
            *address.get_mut() = self.added.len() as u64;
            let record = match segment {
                0 => {
                    self.added_owners.push(owner);
                    &[0]
                }
                _ => {
                    let words = &self.segments[segment - 1].words;
                    &words[place..][..=words[place] as usize]
                }
            };
            debug_assert!(segment > 0 || place == 0, "pairs are added once");
            self.added.extend_from_slice(record);
            self.added.room(count as usize);
            self.added.advance(count as usize);
        }
        for &[a, b] in pairs {
            for (owner, other) in [(a, b), (b, a)] {
                let place = *self.addresses[owner as usize].get_mut() as usize;
                self.added[place] += 1;
                let len = self.added[place] as usize;
                self.added[place + len] = other;
            }
        }
    }
}

#[inline(always)]
fn split(address: u64) -> (usize, usize) {
    let place = address & ((1 << PLACE_BITS) - 1);
    ((address >> PLACE_BITS) as usize, place as usize)
}

impl ListWriter<'_> {
    /// Says that the record of `owner` comes soon, whose address may be anywhere in memory.
    #[inline]
    pub(super) fn expect(&self, owner: u32) {
        prefetch_line(self.addresses, owner as usize);
    }

    /// Room for a record of up to `len` words.
    #[inline]
    pub(super) fn room(&mut self, len: usize) -> &mut [u32] {
        self.segment.words.room(len)
    }

    /// Keeps the first `len` words of the room, as the record of `owner`.
    #[inline]
    pub(super) fn keep(&mut self, owner: u32, len: usize) {
        let place = self.segment.words.len();
        self.segment.words.advance(len);
        debug_assert_eq!(self.segment.words[place] as usize + 1, len);
        self.segment.owners.push(owner);
        let address = self.number << PLACE_BITS | place as u64;
        self.addresses[owner as usize].store(address, Ordering::Relaxed);
    }
}
