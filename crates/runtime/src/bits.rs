/// A set of small whole numbers, one bit each.
#[derive(Clone, Debug, Default)]
pub struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    /// [`contains`](Self::contains) for a hot loop, which can then keep the words' address in a register.
    #[inline(always)]
    pub fn lookup(&self) -> impl Fn(u32) -> bool + Copy + Sync {
        let words = &self.words[..];
        move |number| words.get(number as usize / 64).unwrap_or(&0) >> (number % 64) & 1 != 0
    }

    /// Makes room for the numbers below `len`.
    #[inline]
    pub fn reserve(&mut self, len: usize) {
        if self.words.len() * 64 < len {
            self.words.resize(len.div_ceil(64), 0);
        }
    }

    /// Adds a number, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, index: usize) -> bool {
        if index / 64 >= self.words.len() {
            self.grow_to(index);
        }
        let word = &mut self.words[index / 64];
        let bit = 1 << (index % 64);
        let new = *word & bit == 0;
        *word |= bit;
        new
    }

    #[cold]
    fn grow_to(&mut self, index: usize) {
        self.reserve(index + 1);
    }

    /// Whether the set holds `index`.
    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        u32::try_from(index).is_ok_and(self.lookup())
    }

    /// A bit for each of up to 64 numbers, set where the set holds it.
    #[inline]
    pub fn contains_each(&self, numbers: &[u32]) -> u64 {
        debug_assert!(numbers.len() <= 64);
        let first = numbers.first().copied().unwrap_or(0);
        // Zero if the numbers count up from the first. With no early exit, the loop is vectorised.
        let gaps = (0..).zip(numbers).fold(0, |gaps, (place, number)| {
            gaps | (number ^ first.wrapping_add(place))
        });
        if gaps == 0 && numbers.len() == 64 {
            // Consecutive numbers, as is usual, lie in two words.
            let word = first as usize / 64;
            let both = u128::from(self.word(word + 1)) << 64 | u128::from(self.word(word));
            return (both >> (first % 64)) as u64;
        }
        let contains = self.lookup();
        numbers
            .iter()
            .rfold(0, |bits, &number| bits << 1 | u64::from(contains(number)))
    }

    /// The numbers from `64 * index`, as bits.
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    /// All reserved words, so that threads can each take a part.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// How many numbers the set holds.
    pub fn count(&self) -> usize {
        self.words.iter().map(|w| w.count_ones() as usize).sum()
    }

    /// Empties the set and keeps its room.
    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    /// Makes this set equal to `other`, in its own memory.
    pub fn copy_from(&mut self, other: &Self) {
        self.words.clone_from(&other.words);
    }

    /// Adds the numbers of `other`.
    pub fn union_with(&mut self, other: &Self) {
        self.reserve(other.words.len() * 64);
        for (word, other) in self.words.iter_mut().zip(&other.words) {
            *word |= other;
        }
    }

    /// The numbers in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words.flat_map(|(index, &word)| Self::ones(word).map(move |bit| index * 64 + bit))
    }

    /// The positions of the set bits of one word, lowest first.
    #[inline(always)]
    pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            (word != 0).then(|| {
                let bit = word.trailing_zeros() as usize;
                // Clears the lowest set bit.
                word &= word - 1;
                bit
            })
        })
    }
}
