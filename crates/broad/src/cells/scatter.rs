//! Counting-sorts one run of boxes into the cells of a layout.

use fearless_simd::{prelude::*, u32x16};
use jostle_geometry::Aabb;
use jostle_runtime::grown;

use super::{Entries, Layout};
use crate::kernel::guest_bit;
use crate::lanes::{Block, WIDTH};

/// Which cells a box goes to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Placing {
    /// Every cell that it spans, as long as that makes at most so many copies for each box.
    Spanned(f32),
    /// The one cell that holds its centre.
    Centered,
}

/// The keys of a run of boxes.
#[derive(Clone, Copy)]
pub(crate) enum Keys<'a> {
    CountingFrom(u32),
    Listed(&'a [u32]),
}

/// Entries, sorted by cell.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Scattered<const D: usize> {
    boxes: Vec<Aabb<D>>,
    keys: Vec<u32>,
    /// Where each cell starts, and where the last one ends.
    starts: Vec<u32>,
}

#[derive(Default)]
#[repr(align(128))]
pub(crate) struct ScatterSpace {
    /// Each box's first cell.
    homes: Vec<u32>,
    /// The boxes that span several cells, and how many further steps on each axis, packed.
    straddlers: Vec<u32>,
    spans: Vec<u32>,
    /// A cell, and a box's index with its guest bits there.
    copies: Vec<(u32, u32)>,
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

    /// Replaces the contents. Returns `false` if that would take too many copies.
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
        let straddlers = space.locate(simd, layout, placing == Placing::Centered, boxes);
        let most_copies = match placing {
            // A giant or two must always fit.
            Placing::Spanned(each) => (each * boxes.len() as f32) as usize + 2 * layout.cells(),
            Placing::Centered => 0,
        };
        if !space.list_copies(layout, straddlers, most_copies) {
            return false;
        }
        let (homes, copies) = (&space.homes[..boxes.len()], &space.copies[..]);

        // Counts go in two places up, so that the cursors, one place up, end as the starts.
        let starts = grown(&mut self.starts, layout.cells() + 2);
        starts.fill(0);
        let counts = &mut starts[2..];
        homes.iter().for_each(|&cell| counts[cell as usize] += 1);
        copies
            .iter()
            .for_each(|&(cell, _)| counts[cell as usize] += 1);
        let total = running_sum(simd, counts) as usize;

        let cursors = &mut starts[1..];
        let (to_boxes, to_keys) = (grown(&mut self.boxes, total), grown(&mut self.keys, total));
        let mut put = |cell: u32, aabb: &Aabb<D>, key: u32| {
            let at = cursors[cell as usize] as usize;
            cursors[cell as usize] += 1;
            (to_boxes[at], to_keys[at]) = (*aabb, key);
        };
        let placed = homes.iter().zip(boxes);
        match keys {
            Keys::CountingFrom(first) => placed
                .zip(first..)
                .for_each(|((&cell, aabb), key)| put(cell, aabb, key)),
            Keys::Listed(keys) => placed
                .zip(keys)
                .for_each(|((&cell, aabb), &key)| put(cell, aabb, key)),
        }
        for &(cell, marked) in copies {
            let index = marked % guest_bit(0);
            let key = match keys {
                Keys::CountingFrom(first) => first + index,
                Keys::Listed(keys) => keys[index as usize],
            };
            put(cell, &boxes[index as usize], key | (marked - index));
        }
        true
    }
}

impl ScatterSpace {
    /// Fills `homes`, `straddlers` and `spans`, and returns the number of straddlers.
    #[inline(always)]
    fn locate<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        layout: &Layout<D>,
        centered: bool,
        boxes: &[Aabb<D>],
    ) -> usize {
        let room = boxes.len() + 2 * WIDTH;
        let homes = grown(&mut self.homes, room).as_chunks_mut::<WIDTH>().0;
        let (straddlers, spans) = (
            grown(&mut self.straddlers, room),
            grown(&mut self.spans, room),
        );
        let (blocks, rest) = boxes.as_chunks::<WIDTH>();
        let mut last = [Aabb::default(); WIDTH];
        last[..rest.len()].copy_from_slice(rest);

        let (cuts, strides) = (layout.0, layout.strides());
        let mut indices = u32x16::from_fn(simd, |lane| lane as u32);
        let mut count = 0;
        for (number, home_room) in homes[..=blocks.len()].iter_mut().enumerate() {
            let block = Block::load(simd, blocks.get(number).unwrap_or(&last));
            let (mut home, mut span) = (u32x16::splat(simd, 0), u32x16::splat(simd, 0));
            for axis in 0..D {
                if cuts[axis].count == 1 {
                    continue;
                }
                let (min, max) = (block.min[axis], block.max[axis]);
                let first = cuts[axis].locate(if centered { min * 0.5 + max * 0.5 } else { min });
                home += first * strides[axis];
                if !centered {
                    span |= (cuts[axis].locate(max) - first)
                        << (axis * Layout::<D>::BITS_PER_AXIS) as u32;
                }
            }
            home.store_array(home_room);
            let len = S::u32s::LEN;
            for at in (0..WIDTH).step_by(len) {
                let span = S::u32s::from_slice(simd, &span.as_slice()[at..at + len]);
                let index = S::u32s::from_slice(simd, &indices.as_slice()[at..at + len]);
                let straddles = span.simd_ne(0);
                index
                    .compress(straddles)
                    .store_slice(&mut straddlers[count..count + len]);
                span.compress(straddles)
                    .store_slice(&mut spans[count..count + len]);
                count += straddles.to_bitmask().count_ones() as usize;
            }
            indices += WIDTH as u32;
        }
        count
    }

    /// Fills `copies` with each straddler's further cells, unless there are more than `most`.
    fn list_copies<const D: usize>(
        &mut self,
        layout: &Layout<D>,
        straddlers: usize,
        most: usize,
    ) -> bool {
        let (strides, bits) = (layout.strides(), Layout::<D>::BITS_PER_AXIS);
        self.copies.clear();
        self.copies.reserve(2 * straddlers.next_power_of_two());
        for (&index, &span) in self.straddlers[..straddlers].iter().zip(&self.spans) {
            let home = self.homes[index as usize];
            let lowest_axis = (span.trailing_zeros() as usize / bits).min(D - 1);
            if span == 1 << (lowest_axis * bits) {
                // By far the most common: one step on one axis.
                self.copies
                    .push((home + strides[lowest_axis], index | guest_bit(lowest_axis)));
                continue;
            }
            // Each axis repeats the cells so far, the home among them, once for each further step.
            let first = self.copies.len();
            for (axis, stride) in strides.into_iter().enumerate() {
                let so_far = first..self.copies.len();
                for step in 1..=(span >> (axis * bits)) & ((1 << bits) - 1) {
                    self.copies
                        .push((home + step * stride, index | guest_bit(axis)));
                    for earlier in so_far.clone() {
                        let (cell, marked) = self.copies[earlier];
                        self.copies
                            .push((cell + step * stride, marked | guest_bit(axis)));
                    }
                }
            }
            if self.copies.len() > most {
                return false;
            }
        }
        self.copies.len() <= most
    }
}

/// Replaces each count by the sum up to and including it, and returns the total.
#[inline(always)]
pub(crate) fn running_sum<S: Simd>(simd: S, counts: &mut [u32]) -> u32 {
    let (blocks, rest) = counts.as_chunks_mut::<WIDTH>();
    let mut total = 0;
    for block in blocks {
        let mut sums = u32x16::load_array_ref(simd, block);
        sums += sums.shift_elements_right::<1>(0);
        sums += sums.shift_elements_right::<2>(0);
        sums += sums.shift_elements_right::<4>(0);
        sums += sums.shift_elements_right::<8>(0);
        (sums + total).store_array(block);
        total += sums[WIDTH - 1];
    }
    for count in rest {
        total += *count;
        *count = total;
    }
    total
}
