//! How jostle uses the machine: threads, vector instructions and reusable memory.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

mod bits;
mod buffer;
mod collect;
mod inherited;
mod lazy;
#[cfg(feature = "memory")]
mod memory;
mod paged;
mod parts;
mod pool;
mod prefetch;
pub mod ranked;
mod simd;
mod sort;
mod sparse_bits;
mod stamp;
mod tasks;
mod transpose;

pub use bits::BitSet;
pub use buffer::{Buffer, Scratch, grown, retained};
pub use collect::Collector;
pub use inherited::Inherited;
pub use lazy::Lazy;
#[cfg(feature = "memory")]
pub use memory::available_memory;
pub use paged::{PAGE, Page, Paged};
pub use parts::{parts, take_front};
pub use pool::Pool;
pub use prefetch::{Table, prefetch, prefetch_line, prefetch_next};
pub use simd::{SimdLevel, for_each_axis, level_of, narrowed_lanes};
pub use sort::{bin_range, counting_sort};
pub use sparse_bits::SparseBits;
pub use stamp::Stamp;
pub use tasks::{
    find_first, for_each, for_each_among, for_each_off_the_pool, for_each_with, range_of_task,
    thread_count, worth_threads,
};
pub use transpose::transposed;
