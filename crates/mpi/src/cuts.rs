//! Recursive coordinate bisection: a box of space for each rank, with equally many particles.
//!
//! A group of ranks is halved by a plane, and so on until each is alone. A plane is found by bisection
//! on counts that are summed over the ranks, so no particle travels for it.

use std::ops::Range;

use bytemuck::Pod;
use jostle::Real;

use crate::columns::Columns;
use crate::link::Link;
use crate::region::{Region, Space};

/// A sample of this size a rank misjudges its load by about half a percent.
const SAMPLES_A_RANK: u64 = 1 << 15;
/// One in so many samples at each end is left out of an axis's width, so that strays do not choose it.
const STRAYS: u64 = 10;
/// A plane keeps its axis unless another is so many times as wide. Turning it moves half its particles.
const WIDTH_TO_TURN: f64 = 1.25;

/// A coordinate and then an id, in an order that compares both. The id splits those in one plane.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Key(u128);

impl Key {
    const SIGN: u64 = 1 << 63;

    #[inline]
    fn new(coordinate: f64, id: u64) -> Self {
        let bits = coordinate.to_bits();
        let ordered = if bits < Self::SIGN {
            bits | Self::SIGN
        } else {
            !bits
        };
        Self(u128::from(ordered) << 64 | u128::from(id))
    }

    fn coordinate(self) -> f64 {
        let ordered = (self.0 >> 64) as u64;
        f64::from_bits(if ordered < Self::SIGN {
            !ordered
        } else {
            ordered ^ Self::SIGN
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Plane {
    axis: usize,
    /// The greatest key on the lower side.
    last: Key,
}

impl Plane {
    #[inline]
    fn has_below<const D: usize>(&self, place: &[f64; D], id: u64) -> bool {
        Key::new(place[self.axis], id) <= self.last
    }
}

pub(crate) struct Cuts {
    /// The plane that halves a group of ranks stands at the first of its upper half.
    planes: Vec<Plane>,
}

impl Cuts {
    /// Collective. `total` is the number of particles over all ranks.
    pub(crate) fn new<T: Real + Pod, const D: usize, P: Pod>(
        link: &mut Link,
        space: &Space<D>,
        columns: &Columns<T, D, P>,
        total: u64,
        former: Option<&Self>,
    ) -> Self {
        let one_in = (total / (SAMPLES_A_RANK * link.ranks as u64)).max(1);
        let particles = columns.own_positions().iter().zip(columns.own_ids());
        let sampled = particles.filter(|&(_, &id)| scrambled(id) <= u64::MAX / one_in);
        let mut groups = vec![Group {
            ranks: 0..link.ranks,
            samples: sampled
                .map(|(&position, &id)| (space.place(position), id))
                .collect(),
        }];
        let mut planes = vec![Plane::default(); link.ranks];
        loop {
            groups.retain(|group| group.ranks.len() > 1);
            if groups.is_empty() {
                return Self { planes };
            }
            let found = find_planes(link, &groups, former);
            for (group, plane) in groups.iter().zip(&found) {
                planes[middle(&group.ranks)] = *plane;
            }
            groups = groups
                .into_iter()
                .zip(found)
                .flat_map(Group::halves)
                .collect();
        }
    }

    #[inline]
    pub(crate) fn owner<const D: usize>(&self, place: &[f64; D], id: u64) -> usize {
        let mut ranks = 0..self.planes.len();
        while ranks.len() > 1 {
            let middle = middle(&ranks);
            if self.planes[middle].has_below(place, id) {
                ranks.end = middle;
            } else {
                ranks.start = middle;
            }
        }
        ranks.start
    }

    pub(crate) fn region<const D: usize>(&self, rank: usize) -> Region<D> {
        let mut region = Region::EVERYWHERE;
        let mut ranks = 0..self.planes.len();
        while ranks.len() > 1 {
            let middle = middle(&ranks);
            let Plane { axis, last } = self.planes[middle];
            let [low, high] = &mut region.0[axis];
            if rank < middle {
                *high = high.min(last.coordinate());
                ranks.end = middle;
            } else {
                *low = low.max(last.coordinate());
                ranks.start = middle;
            }
        }
        region
    }
}

fn middle(ranks: &Range<usize>) -> usize {
    ranks.start.midpoint(ranks.end)
}

/// A hash of an id, since ids often follow a lattice. It is the finaliser of SplitMix64.
#[inline]
pub(crate) fn scrambled(id: u64) -> u64 {
    let mixed = (id ^ id >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// Some ranks, and those of this rank's samples that lie in their space.
struct Group<const D: usize> {
    ranks: Range<usize>,
    samples: Vec<([f64; D], u64)>,
}

impl<const D: usize> Group<D> {
    fn halves((group, plane): (Self, Plane)) -> [Self; 2] {
        let middle = middle(&group.ranks);
        let (below, above) =
            (group.samples.iter()).partition(|(place, id)| plane.has_below(place, *id));
        [
            (group.ranks.start..middle, below),
            (middle..group.ranks.end, above),
        ]
        .map(|(ranks, samples)| Self { ranks, samples })
    }

    fn sorted_keys(&self, axis: usize) -> Vec<Key> {
        let keys = self
            .samples
            .iter()
            .map(|(place, id)| Key::new(place[axis], *id));
        let mut keys: Vec<Key> = keys.collect();
        keys.sort_unstable();
        keys
    }
}

/// For each group, the plane across its widest axis that gives each half of its ranks their share.
///
/// The axis of its `former` plane counts as wider than it is.
fn find_planes<const D: usize>(
    link: &mut Link,
    groups: &[Group<D>],
    former: Option<&Cuts>,
) -> Vec<Plane> {
    let sizes: Vec<u64> = groups
        .iter()
        .map(|group| group.samples.len() as u64)
        .collect();
    let sizes = link.sum(&sizes);
    let keys: Vec<[Vec<Key>; D]> = (groups.iter())
        .map(|group| std::array::from_fn(|axis| group.sorted_keys(axis)))
        .collect();

    let mut quantiles = Vec::new();
    for ((group, size), keys) in groups.iter().zip(sizes).zip(&keys) {
        let ranks = group.ranks.len() as u64;
        let share = size * (ranks / 2) / ranks;
        for keys in keys {
            let counts = [size / STRAYS, share, size - size / STRAYS];
            quantiles.extend(counts.map(|count| Quantile::new(keys, count)));
        }
    }
    narrow_down(link, &mut quantiles);

    let (by_axis, _) = quantiles.as_chunks::<3>();
    let planes = groups.iter().zip(by_axis.chunks(D)).map(|(group, axes)| {
        let former_axis = former.map(|cuts| cuts.planes[middle(&group.ranks)].axis);
        let merit = |axis: usize| {
            let [low, _, high] = &axes[axis];
            let width = high.key().coordinate() - low.key().coordinate();
            if former_axis == Some(axis) {
                WIDTH_TO_TURN * width
            } else {
                width
            }
        };
        let axis = (0..D).max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
        let axis = axis.expect("there is an axis");
        let [_, share, _] = &axes[axis];
        Plane {
            axis,
            last: share.key(),
        }
    });
    planes.collect()
}

/// The search for a key that has `count` samples of all ranks at or below it.
struct Quantile<'a> {
    /// This rank's, in order.
    keys: &'a [Key],
    count: u64,
    low: u128,
    high: u128,
}

impl<'a> Quantile<'a> {
    fn new(keys: &'a [Key], count: u64) -> Self {
        Self {
            keys,
            count,
            low: Key::new(f64::MIN, 0).0,
            high: Key::new(f64::MAX, u64::MAX).0,
        }
    }

    fn key(&self) -> Key {
        Key(self.low.midpoint(self.high))
    }
}

/// Each round halves every range, so it takes at most as many as a key has bits.
fn narrow_down(link: &mut Link, quantiles: &mut [Quantile<'_>]) {
    while quantiles
        .iter()
        .any(|quantile| quantile.high - quantile.low > 1)
    {
        let count = |quantile: &Quantile<'_>| {
            quantile.keys.partition_point(|&key| key <= quantile.key()) as u64
        };
        let counts: Vec<u64> = quantiles.iter().map(count).collect();
        for (quantile, count) in quantiles.iter_mut().zip(link.sum(&counts)) {
            let Key(tried) = quantile.key();
            if count >= quantile.count {
                quantile.high = tried;
            }
            if count <= quantile.count {
                quantile.low = tried;
            }
        }
    }
}
