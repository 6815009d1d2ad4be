use std::fmt;

/// Names a body in a world. Once the body is removed, its id never names another there.
///
/// Another world hands out the same ids, as does one that was rolled back to a clone.
///
/// Ids are ordered by their [index](Self::index). The default one names no body.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BodyId {
    #[cfg_attr(feature = "serde", serde(rename = "index"))]
    pub(crate) slot: u32,
    /// Counts the slot's occupants, from 1.
    pub(crate) generation: u32,
}

impl BodyId {
    /// A small number that no other present body has, for indexing your own arrays.
    ///
    /// Bodies are numbered from 0 as they are inserted, and a removed body's number is used again.
    #[inline]
    pub const fn index(self) -> usize {
        self.slot as usize
    }

    /// The id as a number, to store or send.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.slot as u64
    }

    /// The id that [`to_bits`](Self::to_bits) made this number of.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self {
            slot: bits as u32,
            generation: (bits >> 32) as u32,
        }
    }
}

/// The index, then the generation: `7v1`.
impl fmt::Display for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation)
    }
}

impl fmt::Debug for BodyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BodyId({self})")
    }
}
