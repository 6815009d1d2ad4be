//! Collision layers, which the tree knows so that a search can pass over whole subtrees.

/// The layers that something is on and those that it meets, one bit each. For a set of things, the
/// unions of theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layers {
    /// Those that it is on.
    pub on: u64,
    /// Those that it meets.
    pub mask: u64,
}

impl Layers {
    /// On every layer, and meeting every one.
    pub const ALL: Self = Self {
        on: u64::MAX,
        mask: u64::MAX,
    };

    /// Whether each one's mask has a layer of the other.
    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        (self.on & other.mask != 0) & (other.on & self.mask != 0)
    }

    /// Those of both together.
    #[inline(always)]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            on: self.on | other.on,
            mask: self.mask | other.mask,
        }
    }
}

/// Which items a search is for.
#[derive(Clone, Copy, Debug)]
pub enum Wanted {
    /// Also those that are on no layer.
    All,
    /// Those on any of these layers.
    On(u64),
    /// Those that can meet something with these layers.
    Meeting(Layers),
}

impl Wanted {
    /// Whether an item with `layers` is wanted, or whether a set with them may have one that is.
    #[inline(always)]
    pub fn admits(self, layers: &Layers) -> bool {
        match self {
            Self::All => true,
            Self::On(wanted) => layers.on & wanted != 0,
            Self::Meeting(seeker) => seeker.meets(*layers),
        }
    }
}
