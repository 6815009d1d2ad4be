use std::mem;

use crate::BitSet;

/// A [`BitSet`] that knows which of its words are in use. So going through it, counting it and clearing it
/// cost what it holds, and unless it is empty a 4,096th of its range.
#[derive(Clone, Debug, Default)]
pub struct SparseBits {
    bits: BitSet,
    /// The indices of the words that may have a bit.
    used: BitSet,
    /// Whether any may.
    is_used: bool,
}

impl SparseBits {
    /// As [`BitSet::lookup`].
    #[inline(always)]
    pub fn lookup(&self) -> impl Fn(u32) -> bool + Copy + Sync {
        self.bits.lookup()
    }

    /// Whether the set holds `index`.
    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.bits.contains(index)
    }

    /// Adds a number, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        if self.bits.word(index / 64) == 0 {
            self.use_word(index / 64);
        }
        self.bits.insert(index)
    }

    /// The words of the numbers below `len`, so that threads can each take a part.
    pub fn words_mut(&mut self, len: usize) -> &mut [u64] {
        let words = len.div_ceil(64);
        self.bits.reserve(len);
        self.is_used = true;
        self.used.reserve(words);
        self.used.words_mut().fill(u64::MAX);
        &mut self.bits.words_mut()[..words]
    }

    /// Whether it holds no number.
    pub fn is_empty(&self) -> bool {
        self.used_words().all(|index| self.bits.word(index) == 0)
    }

    /// How many numbers it holds.
    pub fn count(&self) -> usize {
        let counts = self
            .used_words()
            .map(|index| self.bits.word(index).count_ones());
        counts.map(|count| count as usize).sum()
    }

    /// Empties the set and keeps its room.
    pub fn clear(&mut self) {
        if !mem::take(&mut self.is_used) {
            return;
        }
        let words = self.bits.words_mut();
        for index in self.used.iter() {
            if let Some(word) = words.get_mut(index) {
                *word = 0;
            }
        }
        self.used.clear();
    }

    /// Adds the numbers of `other`.
    pub fn union_with(&mut self, other: &Self) {
        for index in other
            .used_words()
            .filter(|&index| other.bits.word(index) != 0)
        {
            self.bits.reserve(64 * (index + 1));
            self.bits.words_mut()[index] |= other.bits.word(index);
            self.use_word(index);
        }
    }

    #[inline]
    fn use_word(&mut self, index: usize) {
        self.used.insert(index);
        self.is_used = true;
    }

    fn used_words(&self) -> impl Iterator<Item = usize> {
        self.is_used.then(|| self.used.iter()).into_iter().flatten()
    }

    /// The numbers in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let ones =
            |index: usize| BitSet::ones(self.bits.word(index)).map(move |bit| index * 64 + bit);
        self.used_words().flat_map(ones)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_agrees_with_an_ordered_set() {
        let mut bits = SparseBits::default();
        for round in 1..40_usize {
            let mut other = SparseBits::default();
            let mut expected = BTreeSet::new();
            if round % 3 == 0 {
                bits.words_mut(100 * round)[1] = 0b100;
                expected.insert(66);
            }
            for number in (0..round).map(|step| step * step * round % 9001) {
                assert_eq!(bits.insert(number), expected.insert(number));
                other.insert(3 * number + 20_000);
            }
            bits.union_with(&other);
            expected.extend(other.iter());
            assert!(bits.iter().eq(expected.iter().copied()));
            assert_eq!(bits.count(), expected.len());
            bits.clear();
            assert!(bits.is_empty() && !expected.iter().any(|&number| bits.contains(number)));
        }
    }
}
