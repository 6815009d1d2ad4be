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

    /// The numbers in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let words = self
            .words
            .iter()
            .enumerate()
            .filter(|&(_, &word)| word != 0);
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
