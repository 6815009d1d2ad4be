/// A 64-bit hash of a sequence of words, the same on every machine and in every release of Rust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest(pub u64);

impl Digest {
    /// Appends a word.
    pub fn add(&mut self, word: u64) {
        let mut mixed = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.0 = mixed ^ mixed >> 31;
    }
}

/// A hash of pairs that ignores their order, and the order within each, but not a repeated pair.
pub fn pair_set_digest(pairs: impl IntoIterator<Item = [u32; 2]>) -> u64 {
    pairs.into_iter().fold(0, |sum, [a, b]| {
        let mut digest = Digest::default();
        digest.add(u64::from(a.min(b)) << 32 | u64::from(a.max(b)));
        sum.wrapping_add(digest.0)
    })
}
