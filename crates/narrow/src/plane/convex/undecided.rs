/// A quick method does not apply, or the shapes are too close to touching for it to tell. The
/// caller then asks the general one.
pub(crate) struct Undecided;
