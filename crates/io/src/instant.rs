use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// A time as a file spells it. It compares by what it means.
#[derive(Clone, Debug)]
pub(crate) struct Instant {
    /// Since 1970 in UTC, or since midnight if there is no date.
    pub nanoseconds: i128,
    pub has_date: bool,
    /// Without one it is taken as UTC.
    pub has_offset: bool,
    pub text: Box<str>,
}

impl Instant {
    pub(crate) fn kind(&self) -> &'static str {
        match (self.has_date, self.has_offset) {
            (false, _) => "times of day",
            (true, false) => "local times",
            (true, true) => "times with an offset from UTC",
        }
    }

    pub(crate) fn seconds_since(&self, earlier: &Self) -> Option<f64> {
        (self.has_date == earlier.has_date)
            .then(|| (self.nanoseconds - earlier.nanoseconds) as f64 / 1e9)
    }

    fn meaning(&self) -> (bool, i128) {
        (self.has_date, self.nanoseconds)
    }
}

impl PartialEq for Instant {
    fn eq(&self, other: &Self) -> bool {
        self.meaning() == other.meaning()
    }
}

impl Eq for Instant {}

impl Hash for Instant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.meaning().hash(state);
    }
}

impl Ord for Instant {
    fn cmp(&self, other: &Self) -> Ordering {
        self.meaning().cmp(&other.meaning())
    }
}

impl PartialOrd for Instant {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
