//! A list of indices for each ball, which threads write side by side and nobody has to join.

use std::mem;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use jostle_runtime::{
    Buffer, for_each_among, grown, prefetch_line, range_of_task, ranked, thread_count,
};
use smallvec::SmallVec;

/// An address is a segment's number above these bits, and a place in the segment within them.
const PLACE_BITS: u32 = 48;
/// The address of the empty list, with which the segment of `add_pairs` begins.
const EMPTY: u64 = 0;
/// So many ends of pairs are ranked at once.
const ENDS_A_BATCH: usize = 512;
const OWNERS_AHEAD: usize = 8;

/// Each list is a *record*, its length and then its items, in the segment of the thread that found it.
#[derive(Default)]
pub struct Lists {
    /// Atomic so that each thread can write those of its own balls.
    addresses: Vec<AtomicU64>,
    /// Segment 0.
    added: Buffer<u32>,
    /// The balls whose only record is in `added`.
    added_owners: Buffer<u32>,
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
        items_at(words, place)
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
        len: usize,
        size: usize,
        workers: &mut Vec<W>,
        run: impl Fn(Range<usize>, &mut W, &mut ListWriter<'_>) + Sync,
    ) {
        let tasks = len.div_ceil(size);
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
            run(range_of_task(task, size, len), worker, writer)
        });
    }

    /// Adds each ball of a pair to the front of the other's list.
    ///
    /// The records are laid out in the order in which the pairs name their owners. That mostly follows space,
    /// so the writes stay within the cache.
    pub(super) fn add_pairs(&mut self, pairs: &[[u32; 2]]) {
        if pairs.is_empty() {
            return;
        }
        let counts = grown(&mut self.counts, self.addresses.len());
        counts.fill(0);
        // First count the new items of each list, and note its owner with the first of them.
        let mut ranks = [0; ENDS_A_BATCH];
        let growing = &mut self.added_owners;
        for ends in pairs.as_flattened().chunks(ENDS_A_BATCH) {
            ranked::count(ends, counts, &mut ranks);
            let room = growing.room(ends.len());
            let mut len = 0;
            for (&owner, &rank) in ends.iter().zip(&ranks) {
                // Write always, advance by a bool.
                room[len] = owner;
                len += usize::from(rank == 0);
            }
            growing.advance(len);
        }

        // A list that grows moves here. One that a thread has written stays among that thread's owners.
        let mut kept = 0;
        for number in 0..growing.len() {
            if let Some(&ahead) = growing.get(number + OWNERS_AHEAD) {
                prefetch_line(&self.addresses, ahead as usize);
            }
            let owner = growing[number];
            let address = self.addresses[owner as usize].get_mut();
            let (segment, place) = split(mem::replace(address, self.added.len() as u64));
            let count = mem::take(&mut counts[owner as usize]) as usize;
            let earlier = if segment == 0 {
                debug_assert_eq!(place, 0, "pairs are added once");
                growing[kept] = owner;
                kept += 1;
                &[]
            } else {
                items_at(&self.segments[segment - 1].words, place)
            };
            self.added.room(1 + count)[0] = (count + earlier.len()) as u32;
            self.added.advance(1 + count);
            if !earlier.is_empty() {
                self.added.extend_from_slice(earlier);
            }
        }
        growing.truncate(kept);

        // The counts are zero again, so counting anew gives each item its place in its record.
        let added = &mut self.added[..];
        let mut places = [0; ENDS_A_BATCH];
        for pairs in pairs.chunks(ENDS_A_BATCH / 2) {
            let ends = pairs.as_flattened();
            ranked::count(ends, counts, &mut ranks);
            for ((place, &owner), &rank) in places.iter_mut().zip(ends).zip(&ranks) {
                *place = *self.addresses[owner as usize].get_mut() as usize + 1 + rank as usize;
            }
            for (&[a, b], &[place_of_a, place_of_b]) in pairs.iter().zip(places.as_chunks().0) {
                added[place_of_a] = b;
                added[place_of_b] = a;
            }
        }
    }
}

/// The items of the record at `place`.
#[inline(always)]
fn items_at(words: &[u32], place: usize) -> &[u32] {
    &words[place + 1..][..words[place] as usize]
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
