//! The yes-or-no properties of a body and of its slot. They are one byte, since a record has to fit
//! a cache line.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u8 {
        /// The slot holds a body.
        const PRESENT = 1;
        const ACTIVE = 1 << 1;
        const STATIC = 1 << 2;
        const SENSOR = 1 << 3;
        const FAST = 1 << 4;

        // The store keeps those below for its own loops. No `Body` has them.

        /// Its layers or its mask can rule out a pair.
        const LAYERED = 1 << 5;
        /// It is a fast mover, and so is tested along its path.
        const HAS_PATH = 1 << 6;
        /// The slot is on the list of free ones.
        const LISTED_FREE = 1 << 7;
    }
}

impl Flags {
    pub(super) const OF_THE_STORE: Self =
        Self::LAYERED.union(Self::HAS_PATH).union(Self::LISTED_FREE);

    /// Whether it is active and not static.
    #[inline]
    pub(crate) fn is_mover(self) -> bool {
        self & (Self::ACTIVE | Self::STATIC) == Self::ACTIVE
    }
}
