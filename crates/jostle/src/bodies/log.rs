//! What some slots held before their first change in a frame, and the oldest entries among many such logs.

use jostle_runtime::BitSet;

/// It has a slot at most once.
#[derive(Clone)]
pub(super) struct Log<T> {
    entries: Vec<(u32, T)>,
    /// Its slots again, 64 at a time, once it is closed.
    words: Vec<Word>,
    /// Whether the log of the frame before has all its slots.
    is_covered: bool,
}

#[derive(Clone, Copy)]
struct Word {
    index: u32,
    /// Where its entries begin.
    start: u32,
    bits: u64,
}

/// An entry of the log of some `age`.
pub(super) struct Found<'a, T> {
    pub slot: u32,
    pub age: u32,
    pub value: &'a T,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            words: Vec::new(),
            is_covered: false,
        }
    }
}

impl<T> Log<T> {
    #[inline]
    pub(super) fn push(&mut self, slot: u32, value: T) {
        debug_assert!(self.words.is_empty(), "it is closed");
        self.entries.push((slot, value));
    }

    /// Sorts it by slot. `older` is the closed log of the frame before, if that is at hand.
    pub(super) fn close(&mut self, older: Option<&Self>) {
        self.entries.sort_by_key(|&(slot, _)| slot);
        let mut start = 0;
        for run in self.entries.chunk_by(|a, b| a.0 / 64 == b.0 / 64) {
            self.words.push(Word {
                index: run[0].0 / 64,
                start,
                bits: run
                    .iter()
                    .fold(0, |bits, (slot, _)| bits | 1 << (slot % 64)),
            });
            start += run.len() as u32;
        }
        let mut older_words = older.map_or(&[][..], |older| &older.words).iter();
        self.is_covered = self.words.iter().all(|word| {
            let older = older_words.find(|older| older.index >= word.index);
            older.is_some_and(|older| older.index == word.index && word.bits & !older.bits == 0)
        });
    }

    /// Its entries by slot, whether it is closed or not.
    #[cfg(feature = "save")]
    pub(super) fn sorted(&self) -> Vec<&(u32, T)> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|(slot, _)| slot);
        entries
    }

    /// Empties and opens it, and keeps its memory.
    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.words.clear();
        self.is_covered = false;
    }

    /// Visits the entries whose slots are not `seen`. A closed log passes over 64 at a time.
    fn for_each_unseen<'a>(&'a self, seen: &mut BitSet, mut visit: impl FnMut(u32, &'a T)) {
        let mut visit_run = |run: &'a [(u32, T)], seen: &mut BitSet| {
            for (slot, value) in run {
                if seen.insert(*slot as usize) {
                    visit(*slot, value);
                }
            }
        };
        if self.words.is_empty() {
            return visit_run(&self.entries, seen);
        }
        for word in &self.words {
            if word.bits & !seen.word(word.index as usize) != 0 {
                visit_run(
                    &self.entries[word.start as usize..][..word.bits.count_ones() as usize],
                    seen,
                );
            }
        }
    }
}

/// The oldest entry of each slot, sorted by slot. The `logs` are those of frames in a row, with their ages, the oldest first.
pub(super) fn oldest_entries<'a, T>(
    logs: impl Iterator<Item = (u32, &'a Log<T>)>,
) -> Vec<Found<'a, T>> {
    let mut seen = BitSet::default();
    let mut found = Vec::new();
    for (index, (age, log)) in logs.enumerate() {
        // Mostly the same bodies change in each frame.
        if index > 0 && log.is_covered {
            continue;
        }
        if found.is_empty() {
            found.reserve(log.entries.len());
        }
        log.for_each_unseen(&mut seen, |slot, value| {
            found.push(Found { slot, age, value })
        });
    }
    // This merges the sorted runs of the logs.
    found.sort_by_key(|found| found.slot);
    found
}
