/// Why bytes cannot be read as a saved world or a [`Delta`](crate::Delta).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// They do not begin with the name of the format.
    #[error("the bytes are not a {expected} of jostle")]
    #[non_exhaustive]
    Foreign {
        /// What they were to be. This is for people, and may be reworded.
        expected: &'static str,
    },
    /// They end too early, or the length that they state has been altered.
    #[error(
        "the bytes are cut short or damaged: their length is {len}, and should be at least {needed}"
    )]
    #[non_exhaustive]
    CutShort {
        /// How many there are.
        len: u64,
        /// How many there should be, as far as those tell.
        needed: u64,
    },
    /// They go on after their end.
    #[error("the bytes go on past their end, by {count}, or are damaged")]
    #[non_exhaustive]
    TrailingBytes {
        /// How many too many there are.
        count: u64,
    },
    /// They have been altered.
    #[error("the bytes are damaged: their checksum is wrong")]
    Damaged,
    /// A later release has written them.
    #[error(
        "the bytes are of format version {version}, and this release of jostle reads up to {supported}"
    )]
    #[non_exhaustive]
    Newer {
        /// Their version.
        version: u32,
        /// The latest that can be read.
        supported: u32,
    },
    /// They are of another kind of world.
    #[error("the bytes are of another kind of world, a `{}World{}`", if *is_wide { "Wide" } else { "" }, if *dimensions == 3 { "3" } else { "" })]
    #[non_exhaustive]
    OtherWorld {
        /// Its dimensions.
        dimensions: u8,
        /// Whether its positions are `f64`.
        is_wide: bool,
    },
    /// They are whole, but hold what jostle never writes.
    #[error("the contents are invalid: {reason}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong. This is for people, and may be reworded.
        reason: &'static str,
    },
}
