//! How much memory there is, and what fits in that.

use std::sync::LazyLock;

use jostle::Options;
use jostle_runtime::available_memory;
use peak_alloc::PeakAlloc;

#[global_allocator]
pub static HEAP: PeakAlloc = PeakAlloc;

/// What a body of a frame takes at most, and a pair in each command. They were measured with boxes.
const BYTES_A_BODY: u64 = 550;
pub const BYTES_A_DRAWN_PAIR: u64 = 1000;
pub const BYTES_A_TIMED_PAIR: u64 = 200;
/// This is several times what one takes, since the frames need most of the memory.
pub const BYTES_A_WAITING_EPISODE: u64 = 1000;

/// With several frames, the pairs of two are there at once.
pub fn bytes_a_listed_pair(in_space: bool, has_frames: bool) -> u64 {
    match (in_space, has_frames) {
        (false, false) => 220,
        (true, false) => 300,
        (false, true) => 420,
        (true, true) => 500,
    }
}

static AVAILABLE: LazyLock<u64> = LazyLock::new(available_memory);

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

    /// The most bodies that one frame may have, beside the files that are read.
    pub fn body_limit(&self) -> usize {
        usize::try_from(self.free() / BYTES_A_BODY).unwrap_or(usize::MAX)
    }

    /// The most pairs that a frame of so many bodies may have, beside those.
    pub fn pair_limit(&self, bodies: usize, bytes_a_pair: u64) -> usize {
        let free = self.free().saturating_sub(bodies as u64 * BYTES_A_BODY);
        let fitting = (free / bytes_a_pair).min(Options::DEFAULT_PAIR_LIMIT as u64);
        // What is in use differs a little from run to run, which need not show in a message.
        let step = 10_u64.pow(fitting.max(10).ilog10() - 1);
        (fitting / step * step) as usize
    }

    fn free(&self) -> u64 {
        // The allocator needs some more than it hands out.
        self.bytes()
            .saturating_sub(HEAP.current_usage() as u64 / 4 * 5)
    }
}

fn gigabytes(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number| (0.001..=1e6).contains(number));
    number.ok_or("give a number of gigabytes from 0.001 to 1000000")
}
