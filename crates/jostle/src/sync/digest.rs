//! A running hash of what a feed has sent. It is no part of the format: a follower only compares two.
//!
//! It is the same on every run and platform, which the hashers of `std` do not promise.

use super::delta::{Digest, News};
use crate::bodies::Store;
use crate::dimension::{PointOps, WideOps};
use crate::{Dimension, Placement};

#[inline]
pub(super) fn mixed(digest: u64, word: u64) -> u64 {
    /// 2⁶⁴ over the golden ratio.
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    (digest.rotate_left(29) ^ word)
        .wrapping_add(1)
        .wrapping_mul(ODD)
}

/// With enough of one body's news to tell two games apart.
#[inline]
pub(super) fn digest_with<S: Dimension<D>, const D: usize, P: Placement<S>>(
    digest: u64,
    store: &Store<S, P>,
    slot: u32,
    news: &News<S, P>,
) -> u64 {
    let position = store
        .position(slot)
        .to_wide()
        .coordinates::<D>()
        .map(f64::to_bits);
    let digest = position.into_iter().fold(mixed(digest, slot.into()), mixed);
    let (digest, tiles) = match news {
        News::Tiles(tiles) => (digest, tiles),
        News::Edited(edit) => (mixed(digest, store.details(slot).tag), &edit.tiles),
        _ => return digest,
    };
    tiles.iter().fold(digest, |digest, &(x, y, _)| {
        mixed(digest, u64::from(x) << 32 | u64::from(y))
    })
}

/// The upper half, which a product mixes best.
pub(super) fn shortened(digest: u64) -> Digest {
    ((digest >> 32) as u32).to_le_bytes()
}
