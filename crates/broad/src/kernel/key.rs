//! A box travels with a *key*: its index, and above that one *guest* bit for each axis.
//!
//! A box that spans several cells is copied to each, and is a guest on an axis wherever it started
//! in an earlier cell. Two boxes that meet share exactly one cell in which they are not both guests
//! on any axis, and that cell reports them. So each pair comes once, with no set to weed out repeats.
//!
//! ```text
//!  bit 31  30  29  28 .. 0
//!       z   y   x  index      a pair counts if `a & b & !INDEX_MASK == 0`
//! ```

const INDEX_BITS: u32 = 29;
pub(crate) const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;

/// The most boxes, or bodies, that one search takes: 2^29.
pub const MAX_BODIES: usize = 1 << INDEX_BITS;

pub(crate) const fn guest_bit(axis: usize) -> u32 {
    debug_assert!(axis < 3);
    1 << (INDEX_BITS + axis as u32)
}
