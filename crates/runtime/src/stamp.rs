use std::sync::atomic::{AtomicU64, Ordering};

/// A mark that is equal only to its copies, by which a cache knows what it was made for.
///
/// A count of edits would not do, since two clones can reach the same count by other edits. It can only be compared, so
/// the order in which threads take them reaches no result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp(u64);

/// A new one.
impl Default for Stamp {
    #[inline]
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}
