//! Counting-sorts one run of boxes into the cells of a layout.

use fearless_simd::{prelude::*, u32x16};
use jostle_geometry::Aabb;
use jostle_runtime::{for_each_axis, grown};

use super::counting::{count, place, running_sum};
use super::{Cuts, Entries, Layout};
use crate::kernel::guest_bit;
use crate::lanes::{Block, WIDTH};

/// Which cells a box goes to.
#[derive(Clone, Copy)]
pub(crate) enum Placing {
    /// Every cell that it spans, as long as that makes at most so many copies for each box.
    Spanned(f32),
    /// The same, and within each cell by the step in which it starts along an axis. That spares
    /// the cell a sort of its own, but takes about a counter for each box.
    Ordered(f32, Along),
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
    /// How many counters each cell has.
    fn bins_a_cell(self) -> usize {
        match self {
            Self::Ordered(_, along) => along.cuts.count,
            _ => 1,
        }
    }
}

/// Cells count as ordered while a box shares its step with at most so many on average, itself included.
const MOST_SHARING: u64 = 4;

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
    /// Whether each cell is ordered well enough to be swept as it is.
    pub is_ordered: bool,
}

#[derive(Default)]
#[repr(align(128))]
pub(crate) struct ScatterSpace {
    /// Each box's first cell.
    homes: Vec<u32>,
    /// The boxes that span several cells, and how many further steps on each axis, packed.
    straddlers: Vec<u32>,
    spans: Vec<u32>,
    /// For each copy, its cell, and its box's index with the guest bits there.
    copy_cells: Vec<u32>,
    copies: Vec<u32>,
    /// Of the boxes and then of the copies, within their cells.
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
        let bins_a_cell = placing.bins_a_cell();
        let strides = layout.strides().map(|stride| stride * bins_a_cell as u32);
        let straddlers = space.locate(simd, layout, strides, placing, boxes);
        let most_copies = match placing {
            // A giant or two must always fit.
            Placing::Spanned(each) | Placing::Ordered(each, _) => {
                (each * boxes.len() as f32) as usize + 2 * layout.cells()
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

        // Counts go one place up, so that their running sum gives each cell's start.
        let starts = grown(&mut self.starts, layout.cells() * bins_a_cell + 1);
        starts.fill(0);
        count(homes, &mut starts[1..], ranks);
        count(&space.copy_cells, &mut starts[1..], copy_ranks);
        // A rank says how many came before in the same bin.
        let sharing =
            || 2 * ranks.iter().map(|&rank| u64::from(rank)).sum::<u64>() + ranks.len() as u64;
        self.is_ordered = bins_a_cell > 1 && sharing() <= MOST_SHARING * ranks.len() as u64;
        let total = running_sum(simd, &mut starts[1..]) as usize;

        let to_boxes = grown(&mut self.boxes, total);
        let to_keys = grown(&mut self.keys, total);
        let mut put =
            |at: usize, aabb: &Aabb<D>, key: u32| (to_boxes[at], to_keys[at]) = (*aabb, key);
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
            &space.copy_cells,
            starts,
            copy_ranks,
            |&marked, _, at| {
                let index = marked % guest_bit(0);
                let key = match keys {
                    Keys::CountingFrom(first) => first + index,
                    Keys::Listed(keys) => keys[index as usize],
                };
                put(at, &boxes[index as usize], key | (marked - index));
            },
        );
        if bins_a_cell > 1 {
            (1..=layout.cells()).for_each(|cell| starts[cell] = starts[cell * bins_a_cell]);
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
        strides: [u32; D],
        placing: Placing,
        boxes: &[Aabb<D>],
    ) -> usize {
        let room = boxes.len() + 2 * WIDTH;
        let homes = grown(&mut self.homes, room).as_chunks_mut::<WIDTH>().0;
        let straddlers = grown(&mut self.straddlers, room);
        let spans = grown(&mut self.spans, room);
        let (blocks, rest) = boxes.as_chunks::<WIDTH>();
        let mut last = [Aabb::default(); WIDTH];
        last[..rest.len()].copy_from_slice(rest);

        let cuts = layout.0;
        let centered = matches!(placing, Placing::Centered);
        let mut indices = u32x16::from_fn(simd, |lane| lane as u32);
        let mut count = 0;
        for (number, home_room) in homes[..=blocks.len()].iter_mut().enumerate() {
            let block = Block::load(simd, blocks.get(number).unwrap_or(&last));
            let mut home = u32x16::splat(simd, 0);
            let mut span = u32x16::splat(simd, 0);
            for_each_axis::<D>(
                #[inline(always)]
                |axis| {
                    if let Placing::Ordered(_, along) = placing
                        && along.axis == axis
                    {
                        home += along.cuts.locate(block.min[axis]);
                    }
                    if cuts[axis].count > 1 {
                        let min = block.min[axis];
                        let max = block.max[axis];
                        let first =
                            cuts[axis].locate(if centered { min * 0.5 + max * 0.5 } else { min });
                        home += first * strides[axis];
                        if !centered {
                            span |= (cuts[axis].locate(max) - first)
                                << (axis * Layout::<D>::BITS_PER_AXIS) as u32;
                        }
                    }
                },
            );

            home.store_array(home_room);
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
        count
    }

    /// Fills `copies` with each straddler's further cells, unless there are more than `most`.
    fn list_copies<const D: usize>(
        &mut self,
        strides: [u32; D],
        straddlers: usize,
        most: usize,
    ) -> bool {
        let bits = Layout::<D>::BITS_PER_AXIS;
        let cells = &mut self.copy_cells;
        let copies = &mut self.copies;
        let homes = &self.homes[..];
        let straddlers = self.straddlers[..straddlers].iter().zip(&self.spans);
        for list in [&mut *cells, &mut *copies] {
            list.clear();
            list.reserve(2 * straddlers.len().next_power_of_two());
            list.resize(straddlers.len(), 0);
        }
        // Most straddlers have just one copy: a step on along the first axis that they span.
        let first_step = |span: u32| {
            let axis = (span.trailing_zeros() as usize / bits).min(D - 1);
            (axis, 1 << (axis * bits))
        };
        let mut further_steps = 0;
        for ((&index, &span), (cell, copy)) in straddlers
            .clone()
            .zip(cells.iter_mut().zip(copies.iter_mut()))
        {
            let (axis, step) = first_step(span);
            *cell = homes[index as usize] + strides[axis];
            *copy = index | guest_bit(axis);
            further_steps |= span ^ step;
        }
        if further_steps == 0 {
            return copies.len() <= most;
        }

        for (place, (&index, &span)) in straddlers.enumerate() {
            let (first_axis, step) = first_step(span);
            if span == step {
                continue;
            }
            // Each axis repeats the cells so far, the home among them, once for each further step.
            let home = homes[index as usize];
            let first = copies.len();
            for (axis, stride) in strides.into_iter().enumerate().skip(first_axis) {
                let is_later = axis > first_axis;
                let so_far = is_later
                    .then_some(place)
                    .into_iter()
                    .chain(first..copies.len());
                for step in 1 + u32::from(!is_later)..=(span >> (axis * bits)) & ((1 << bits) - 1) {
                    cells.push(home + step * stride);
                    copies.push(index | guest_bit(axis));
                    for earlier in so_far.clone() {
                        cells.push(cells[earlier] + step * stride);
                        copies.push(copies[earlier] | guest_bit(axis));
                    }
                }
            }
            if copies.len() > most {
                return false;
            }
        }
        copies.len() <= most
    }
}
