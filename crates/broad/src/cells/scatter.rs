//! Counting-sorts one chunk of boxes into the cells of a layout.
//!
//! Each box has a *home*, the cell of its least corner. Most span no other, and are placed without
//! a branch. The few *straddlers* that span several cells get a list of copies, which are sorted
//! along with the rest.
//!
//! 1. `locate` finds every home and lists the straddlers, sixteen boxes at a time.
//! 2. `list_copies` gives each straddler a copy for each further cell, with its guest bits there.
//! 3. `fill` counts the homes and the copies, and places both.
//!
//! The sort is by *bin*. A cell is one bin, or with [`Placing::Ordered`] a run of them.

use fearless_simd::{prelude::*, u32x16};
use jostle_boxes::Aabb;
use jostle_runtime::ranked::{count, place, running_sum};
use jostle_runtime::{for_each_axis, grown, prefetch};

use super::{Cuts, Layout};
use crate::entries::Entries;
use crate::kernel::{INDEX_MASK, guest_bit};
use crate::lanes::{Block, WIDTH};

/// How many copies a box may have on average. Past that, the cells are made larger.
pub(crate) const MOST_COPIES: f32 = 3.0;

/// Which cells a box goes to.
#[derive(Clone, Copy)]
pub(crate) enum Placing {
    /// Every cell that it spans, as long as the copies average at most `most_copies` a box.
    Spanned { most_copies: f32 },
    /// The same, and within each cell by the step in which it starts along an axis. That spares
    /// the cell a sort of its own, but takes about a bin for each box.
    Ordered { most_copies: f32, along: Along },
    /// The one cell that holds its centre.
    Centered,
}

/// Fine steps along the axis of a sweep.
#[derive(Clone, Copy)]
pub(crate) struct Along {
    pub axis: usize,
    pub cuts: Cuts,
}

impl Placing {
    /// How many bins each cell has.
    fn bins_a_cell(self) -> usize {
        match self {
            Self::Ordered { along, .. } => along.cuts.count,
            _ => 1,
        }
    }
}

/// Cells count as ordered while the bin of an average box holds at most this many boxes.
const MOST_SHARING: u64 = 4;

/// The keys of a chunk of boxes.
#[derive(Clone, Copy)]
pub(crate) enum Keys<'a> {
    CountingFrom(u32),
    Listed(&'a [u32]),
}

/// Entries, sorted by cell.
// Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Scattered<const D: usize> {
    boxes: Vec<Aabb<D>>,
    keys: Vec<u32>,
    /// Where each cell starts, and where the last one ends.
    starts: Vec<u32>,
    /// Whether each cell is ordered well enough to be swept as it is.
    pub is_ordered: bool,
}

/// One thread's working memory.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct ScatterSpace {
    /// Each box's first bin.
    homes: Vec<u32>,
    /// The indices of the boxes that span several cells.
    straddlers: Vec<u32>,
    /// For each straddler, how many further cells it spans on each axis, packed. In the plane,
    /// `0x0002_0001` is one more along x and two along y, which makes five copies.
    spans: Vec<u32>,
    /// For each copy, its bin.
    copy_bins: Vec<u32>,
    /// For each copy, its box's index with the guest bits that it has there.
    copies: Vec<u32>,
    /// For each box and then each copy, how many came before it in its bin.
    ranks: Vec<u32>,
}

impl<const D: usize> Scattered<D> {
    #[inline(always)]
    pub(crate) fn cell(&self, cell: usize) -> Entries<'_, D> {
        let range = self.starts[cell] as usize..self.starts[cell + 1] as usize;
        Entries {
            boxes: &self.boxes[range.clone()],
            keys: &self.keys[range],
        }
    }

    pub(crate) fn starts(&self, cells: usize) -> &[u32] {
        &self.starts[..=cells]
    }

    /// Replaces the contents. If that would take too many copies, it returns `false` and leaves them.
    #[inline(always)]
    pub(crate) fn fill<S: Simd>(
        &mut self,
        simd: S,
        space: &mut ScatterSpace,
        layout: &Layout<D>,
        placing: Placing,
        boxes: &[Aabb<D>],
        keys: Keys<'_>,
    ) -> bool {
        debug_assert!(
            layout
                .0
                .iter()
                .all(|cuts| cuts.count <= Layout::<D>::MOST_STEPS)
        );
        let bins_a_cell = placing.bins_a_cell();
        let strides = layout.strides().map(|stride| stride * bins_a_cell as u32);
        // The boxes will be strewn over memory that has left the cache, which cannot foresee where. So it
        // is fetched in order meanwhile, with a quarter more for the copies.
        let fetch_room = |block: usize| {
            let first = block * (WIDTH + WIDTH / 4);
            prefetch(
                self.boxes.as_ptr().wrapping_add(first),
                (WIDTH + WIDTH / 4) * size_of::<Aabb<D>>(),
            );
            prefetch(
                self.keys.as_ptr().wrapping_add(first),
                WIDTH * size_of::<u32>(),
            );
        };
        let straddlers = space.locate(simd, layout, strides, placing, boxes, fetch_room);
        let most_copies = match placing {
            // With room for two boxes that cover every cell, such as a floor and a sensor, which
            // would else have the cells of a small chunk made larger.
            Placing::Spanned { most_copies } | Placing::Ordered { most_copies, .. } => {
                (most_copies * boxes.len() as f32) as usize + 2 * layout.cells()
            }
            Placing::Centered => 0,
        };
        if !space.list_copies(strides, straddlers, most_copies) {
            return false;
        }
        let homes = &space.homes[..boxes.len()];
        let copies = &space.copies[..];
        let (ranks, copy_ranks) =
            grown(&mut space.ranks, homes.len() + copies.len()).split_at_mut(homes.len());

        // Counts go one place up, so that their running sum gives each bin's start.
        let starts = grown(&mut self.starts, layout.cells() * bins_a_cell + 1);
        starts.fill(0);
        count(homes, &mut starts[1..], ranks);
        count(&space.copy_bins, &mut starts[1..], copy_ranks);
        // In a bin of n boxes, `2 * rank + 1` sums to n². So this adds up the size of each box's bin.
        let sharing =
            || 2 * ranks.iter().map(|&rank| u64::from(rank)).sum::<u64>() + ranks.len() as u64;
        self.is_ordered = bins_a_cell > 1 && sharing() <= MOST_SHARING * ranks.len() as u64;
        let total = running_sum(simd, &mut starts[1..]) as usize;

        let to_boxes = grown(&mut self.boxes, total);
        let to_keys = grown(&mut self.keys, total);
        debug_assert_eq!(total, boxes.len() + copies.len());
        let mut put = |at: usize, aabb: &Aabb<D>, key: u32| {
            to_boxes[at] = *aabb;
            to_keys[at] = key;
        };
        // The match is outside the loop, so that each kind of key gets a loop without a branch.
        match keys {
            Keys::CountingFrom(first) => place(boxes, homes, starts, ranks, |aabb, index, at| {
                put(at, aabb, first + index)
            }),
            Keys::Listed(keys) => place(boxes, homes, starts, ranks, |aabb, index, at| {
                put(at, aabb, keys[index as usize])
            }),
        }
        place(
            copies,
            &space.copy_bins,
            starts,
            copy_ranks,
            |&copy, _, at| {
                let index = copy & INDEX_MASK;
                let guest_bits = copy & !INDEX_MASK;
                let key = match keys {
                    Keys::CountingFrom(first) => first + index,
                    Keys::Listed(keys) => keys[index as usize],
                };
                // A listed key may have guest bits from an outer cell already, and keeps them.
                put(at, &boxes[index as usize], key | guest_bits);
            },
        );
        if bins_a_cell > 1 {
            // From here on only cells matter, so each keeps the start of its first bin.
            (1..=layout.cells()).for_each(|cell| starts[cell] = starts[cell * bins_a_cell]);
        }
        true
    }
}

impl ScatterSpace {
    /// Fills `homes`, `straddlers` and `spans`, and returns the number of straddlers. `strides` says
    /// how many bins lie between a cell and the next on each axis.
    #[inline(always)]
    fn locate<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        layout: &Layout<D>,
        strides: [u32; D],
        placing: Placing,
        boxes: &[Aabb<D>],
        with_each_block: impl Fn(usize),
    ) -> usize {
        let room = boxes.len() + 2 * WIDTH;
        let homes = grown(&mut self.homes, room).as_chunks_mut::<WIDTH>().0;
        let straddlers = grown(&mut self.straddlers, room);
        let spans = grown(&mut self.spans, room);
        let (blocks, rest) = boxes.as_chunks::<WIDTH>();
        // The last block is made up with points. They straddle nothing, and their homes are never read.
        let mut last = [Aabb::default(); WIDTH];
        last[..rest.len()].copy_from_slice(rest);

        let cuts = layout.0;
        let centered = matches!(placing, Placing::Centered);
        let mut indices = u32x16::from_fn(simd, |lane| lane as u32);
        let mut count = 0;
        for (number, home_room) in homes[..=blocks.len()].iter_mut().enumerate() {
            with_each_block(number);
            let block = Block::load(simd, blocks.get(number).unwrap_or(&last));
            let mut home = u32x16::splat(simd, 0);
            let mut span = u32x16::splat(simd, 0);
            for_each_axis::<D>(
                #[inline(always)]
                |axis| {
                    // The bin within the cell.
                    if let Placing::Ordered { along, .. } = placing
                        && along.axis == axis
                    {
                        home += along.cuts.locate(block.min[axis]);
                    }
                    // The cell. These branches go the same way for all blocks.
                    if cuts[axis].count > 1 {
                        let min = block.min[axis];
                        let max = block.max[axis];
                        let first =
                            cuts[axis].locate(if centered { min * 0.5 + max * 0.5 } else { min });
                        home += first * strides[axis];
                        if !centered {
                            let further = cuts[axis].locate(max) - first;
                            span |= further << (axis * Layout::<D>::BITS_PER_AXIS) as u32;
                        }
                    }
                },
            );

            home.store_array(home_room);
            // Compress and advance: whole vectors are stored, and `count` passes only the straddlers.
            let len = S::u32s::LEN;
            for at in (0..WIDTH).step_by(len) {
                let span = S::u32s::from_slice(simd, &span.as_slice()[at..at + len]);
                let index = S::u32s::from_slice(simd, &indices.as_slice()[at..at + len]);
                let straddles = span.simd_ne(0);
                let room = count..count + len;
                index
                    .compress(straddles)
                    .store_slice(&mut straddlers[room.clone()]);
                span.compress(straddles).store_slice(&mut spans[room]);
                count += straddles.to_bitmask().count_ones() as usize;
            }
            indices += WIDTH as u32;
        }
        debug_assert!(count <= boxes.len());
        count
    }

    /// Lists a copy for each further cell of each straddler. Returns `false` if they are over `most`.
    fn list_copies<const D: usize>(
        &mut self,
        strides: [u32; D],
        straddlers: usize,
        most: usize,
    ) -> bool {
        let bits = Layout::<D>::BITS_PER_AXIS;
        let bins = &mut self.copy_bins;
        let copies = &mut self.copies;
        let homes = &self.homes[..];
        let straddlers = self.straddlers[..straddlers].iter().zip(&self.spans);
        for list in [&mut *bins, &mut *copies] {
            list.clear();
            // With headroom, so that a number which wavers from frame to frame stops allocating.
            list.reserve(2 * straddlers.len().next_power_of_two());
            list.resize(straddlers.len(), 0);
        }
        // The first axis on which a box straddles, and the span of a single step along it.
        let first_step = |span: u32| {
            debug_assert_ne!(span, 0);
            let axis = (span.trailing_zeros() as usize / bits).min(D - 1);
            (axis, 1 << (axis * bits))
        };

        // First pass, without branches: the copy one step on. For most straddlers it is the only one.
        let mut further_steps = 0;
        let first_copies = bins.iter_mut().zip(copies.iter_mut());
        for ((&index, &span), (bin, copy)) in straddlers.clone().zip(first_copies) {
            let (axis, unit_span) = first_step(span);
            *bin = homes[index as usize] + strides[axis];
            *copy = index | guest_bit(axis);
            further_steps |= span ^ unit_span;
        }
        if further_steps == 0 {
            return copies.len() <= most;
        }

        // Second pass: the other copies. The span is extruded axis by axis: each step along
        // an axis repeats all cells of the earlier axes, as guests on this one.
        for (first_copy, (&index, &span)) in straddlers.enumerate() {
            let (first_axis, unit_span) = first_step(span);
            if span == unit_span {
                continue;
            }
            let home = homes[index as usize];
            let second_copy = copies.len();
            for (axis, stride) in strides.into_iter().enumerate().skip(first_axis) {
                let is_later_axis = axis > first_axis;
                // The copies that the earlier axes made. The home is not among them.
                let earlier_copies = (is_later_axis.then_some(first_copy).into_iter())
                    .chain(second_copy..copies.len());
                // The first pass has taken the first step on the first axis.
                let next_step = if is_later_axis { 1 } else { 2 };
                let last_step = (span >> (axis * bits)) & ((1 << bits) - 1);
                for step in next_step..=last_step {
                    bins.push(home + step * stride);
                    copies.push(index | guest_bit(axis));
                    for earlier in earlier_copies.clone() {
                        bins.push(bins[earlier] + step * stride);
                        copies.push(copies[earlier] | guest_bit(axis));
                    }
                }
            }
            if copies.len() > most {
                return false;
            }
        }
        debug_assert_eq!(bins.len(), copies.len());
        copies.len() <= most
    }
}
