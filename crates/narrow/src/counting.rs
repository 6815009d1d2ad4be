/// Which meetings count as a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// Every one, also a graze and a contact at the start.
    All,
    /// Only those that go into the shape, and not along it or out of it.
    Closing,
}
