//! The limits that follow from how much memory a file may take.

use crate::error::Problem;
use crate::{ErrorKind, Remedy};

/// In bytes.
#[derive(Clone, Copy)]
pub(crate) struct MemoryLimit(pub u64);

impl Default for MemoryLimit {
    fn default() -> Self {
        Self(16_000_000_000)
    }
}

impl MemoryLimit {
    /// Refuses `what` if it would take more than the limit.
    pub(crate) fn check(self, bytes: u64, what: &str) -> Result<(), Problem> {
        if bytes <= self.0 {
            return Ok(());
        }
        let cause = format!(
            "{what} would take more than the limit of {} GB of memory",
            gigabytes(self.0)
        );
        Err(ErrorKind::TooLarge
            .because(cause)
            .settled_by(Remedy::MemoryLimit))
    }

    /// For a file that is in memory all at once, beside what is made of it.
    pub(crate) fn check_file(self, len: u64) -> Result<(), Problem> {
        self.check_share(len, 8, "a file of this format")
    }

    /// For a row of a table, which is there as text, as fields and as their bounds.
    pub(crate) fn check_row(self, len: usize) -> Result<(), Problem> {
        self.check_share(len as u64, 50, "a row")
    }

    fn check_share(self, len: u64, parts: u64, what: &str) -> Result<(), Problem> {
        let most = self.0 / parts;
        if len <= most {
            return Ok(());
        }
        let cause = format!(
            "with {} GB of memory, the limit for {what} is {:.1} MB, and this one is longer",
            gigabytes(self.0),
            most as f64 / 1e6
        );
        Err(ErrorKind::TooLarge
            .because(cause)
            .settled_by(Remedy::MemoryLimit))
    }
}

fn gigabytes(bytes: u64) -> f64 {
    (bytes as f64 / 1e6).round() / 1e3
}
