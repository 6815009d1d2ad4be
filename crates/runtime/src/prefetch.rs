use std::ops::Index;

const CACHE_LINE: usize = 64;

/// A slice or a [paged](crate::Paged) list, for a loop that takes its items out of order.
pub trait Table<T>: Index<usize, Output = T> {
    /// Has the cache fetch an item. There need be none at that index.
    fn prefetch(&self, index: usize);
}

impl<T> Table<T> for [T] {
    #[inline(always)]
    fn prefetch(&self, index: usize) {
        prefetch_line(self, index);
    }
}

/// Asks for the `bytes` from `address` to be brought into the cache, without waiting for them.
///
/// It is a hint: any address will do, and on other CPUs than x86-64 it does nothing.
#[inline(always)]
pub fn prefetch<T>(address: *const T, bytes: usize) {
    let address = address.cast::<i8>();
    for offset in (0..bytes).step_by(CACHE_LINE) {
        line(address.wrapping_add(offset));
    }
    // A value that is not aligned to a line may end in one more.
    if align_of::<T>() < CACHE_LINE {
        line(address.wrapping_add(bytes - 1));
    }
}

/// The same for the one cache line in which `items[index]` starts, or would if the slice were longer.
#[inline(always)]
pub fn prefetch_line<T>(items: &[T], index: usize) {
    line(items.as_ptr().wrapping_add(index).cast());
}

/// The same for all of `items[index]`, in a loop that asks for each item in turn.
#[inline(always)]
pub fn prefetch_next<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index).cast::<i8>();
    for offset in (0..size_of::<T>()).step_by(CACHE_LINE) {
        line(address.wrapping_add(offset));
    }
}

#[inline(always)]
fn line(address: *const i8) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn with_sse2(sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        with_sse2(sse2, address);
    }
    // Other CPUs do not use it.
    let _ = address;
}
