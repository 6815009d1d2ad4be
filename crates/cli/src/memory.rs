//! How much memory there is, and what fits in that.

use std::sync::LazyLock;

use jostle::Options;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// What a body of a frame takes at most, and a pair in each command. They were measured with boxes in space.
const BYTES_A_BODY: u64 = 650;
pub const BYTES_A_LISTED_PAIR: u64 = 500;
pub const BYTES_A_DRAWN_PAIR: u64 = 1000;
pub const BYTES_A_TIMED_PAIR: u64 = 200;

/// The machine's memory, or less where a container or `ulimit` allows less.
static AVAILABLE: LazyLock<u64> = LazyLock::new(|| {
    let system = System::new_with_specifics(
        RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()),
    );
    let system = system.ok();
    let machine = system
        .as_ref()
        .map(|system| system.total_memory() + system.total_swap());
    let container = system
        .and_then(|system| system.cgroup_limits())
        .map(|limits| limits.total_memory);
    // Zero stands for a system that does not tell.
    let known = [machine, container, process_limit()].into_iter().flatten();
    known.filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
});

#[cfg(unix)]
fn process_limit() -> Option<u64> {
    let limits =
        [rlimit::Resource::AS, rlimit::Resource::DATA].map(|resource| resource.get_soft().ok());
    // These count address space, of which stacks and the allocator reserve much that they never use.
    limits
        .into_iter()
        .flatten()
        .min()
        .map(|bytes| bytes / 8 * 7)
}

#[cfg(not(unix))]
fn process_limit() -> Option<u64> {
    None
}

#[derive(Clone, clap::Args)]
pub struct Memory {
    /// Refuse a file or a frame that would take more memory [default: all that the process may have]
    #[arg(long, value_name = "GB", value_parser = gigabytes)]
    max_memory: Option<f64>,
}

impl Memory {
    pub fn bytes(&self) -> u64 {
        self.max_memory
            .map_or_else(|| *AVAILABLE, |gigabytes| (gigabytes * 1e9) as u64)
    }

    /// The most bodies that one frame may have.
    pub fn body_limit(&self) -> usize {
        usize::try_from(self.bytes() / BYTES_A_BODY).unwrap_or(usize::MAX)
    }

    pub fn pair_limit(&self, bytes_a_pair: u64) -> usize {
        (self.bytes() / bytes_a_pair).min(Options::DEFAULT_PAIR_LIMIT as u64) as usize
    }
}

fn gigabytes(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number| (0.001..=1e6).contains(number));
    number.ok_or("give a number of gigabytes from 0.001 to 1000000")
}
