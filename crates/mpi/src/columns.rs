//! The particles of one rank: those that it owns, and after them its halo.

use std::cell::Cell;

use bytemuck::Pod;
use jostle::{Particles, Real};

use crate::link::{Link, Part};

/// One of a rank's own particles, from [`Domain::iter_mut`](crate::Domain::iter_mut).
#[derive(Debug)]
pub struct Particle<'a, T, const D: usize, P = ()> {
    /// Its position, which may jump any distance.
    pub position: &'a mut [T; D],
    /// All else that travels with it.
    pub payload: &'a mut P,
    id: u64,
    radius: &'a mut T,
    is_resized: &'a Cell<bool>,
}

impl<T: Real, const D: usize, P> Particle<'_, T, D, P> {
    /// Its global id.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Its radius.
    pub fn radius(&self) -> T {
        *self.radius
    }

    /// Changes its radius. The next search checks it.
    pub fn set_radius(&mut self, radius: T) {
        *self.radius = radius;
        self.is_resized.set(true);
    }
}

pub(crate) struct Columns<T, const D: usize, P> {
    pub ids: Vec<u64>,
    pub positions: Vec<[T; D]>,
    pub radii: Vec<T>,
    pub payloads: Vec<P>,
    pub owned: usize,
    /// Whether a radius was set since the last search. If not, a step need not read the radii.
    pub is_resized: Cell<bool>,
}

impl<T: Real + Pod, const D: usize, P: Pod> Columns<T, D, P> {
    pub(crate) fn new() -> Self {
        Self {
            ids: Vec::new(),
            positions: Vec::new(),
            radii: Vec::new(),
            payloads: Vec::new(),
            owned: 0,
            is_resized: Cell::new(false),
        }
    }

    pub(crate) fn own_ids(&self) -> &[u64] {
        &self.ids[..self.owned]
    }

    pub(crate) fn own_positions(&self) -> &[[T; D]] {
        &self.positions[..self.owned]
    }

    pub(crate) fn own_radii(&self) -> &[T] {
        &self.radii[..self.owned]
    }

    pub(crate) fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = Particle<'_, T, D, P>> {
        let balls = self.positions.iter_mut().zip(&mut self.radii);
        let rows = (self.ids[..self.owned].iter().zip(balls)).zip(&mut self.payloads);
        rows.map(|((&id, (position, radius)), payload)| Particle {
            id,
            position,
            radius,
            payload,
            is_resized: &self.is_resized,
        })
    }

    /// It drops the halo.
    pub(crate) fn push(&mut self, id: u64, position: [T; D], radius: T, payload: P) {
        if self.ids.len() > self.owned {
            self.resize_halo(0);
        }
        self.ids.push(id);
        self.positions.push(position);
        self.radii.push(radius);
        self.payloads.push(payload);
        self.owned += 1;
    }

    pub(crate) fn each(&mut self) -> [&mut dyn Column; 4] {
        [
            &mut self.ids,
            &mut self.positions,
            &mut self.radii,
            &mut self.payloads,
        ]
    }

    /// Makes room for a halo of so many, in place of the last.
    pub(crate) fn resize_halo(&mut self, ghosts: usize) {
        let len = self.owned + ghosts;
        self.each()
            .into_iter()
            .for_each(|column| column.resize(len));
    }

    /// It drops the halo.
    pub(crate) fn put_in_spatial_order(&mut self) {
        // It can only refuse too many particles, and the search will say so.
        if let Ok(order) = Particles::new().spatial_order(self.own_positions()) {
            self.select(order);
        }
    }

    /// Keeps the own particles with these indices, in this order, and no halo.
    pub(crate) fn select(&mut self, indices: &[u32]) {
        self.each()
            .into_iter()
            .for_each(|column| column.select(indices));
        self.owned = indices.len();
    }
}

/// What is done alike to the ids, positions, radii and payloads.
pub(crate) trait Column {
    fn resize(&mut self, len: usize);

    fn select(&mut self, indices: &[u32]);

    /// Sends the items with the indices `sent`, and receives over the end of the column.
    fn forward(&mut self, link: &mut Link, sent: (&[u32], &[Part]), from: &[Part]);

    /// Fills each gap from the end. The indices must fall.
    fn swap_remove(&mut self, indices: &[u32]);
}

impl<V: Pod> Column for Vec<V> {
    fn resize(&mut self, len: usize) {
        Vec::resize(self, len, V::zeroed());
    }

    fn select(&mut self, indices: &[u32]) {
        *self = picked(self, indices);
    }

    fn forward(&mut self, link: &mut Link, sent: (&[u32], &[Part]), from: &[Part]) {
        forward(self, link, sent, from);
    }

    fn swap_remove(&mut self, indices: &[u32]) {
        debug_assert!(indices.is_sorted_by(|a, b| a > b));
        for &index in indices {
            Vec::swap_remove(self, index as usize);
        }
    }
}

pub(crate) fn picked<V: Copy>(values: &[V], indices: &[u32]) -> Vec<V> {
    indices
        .iter()
        .map(|&index| values[index as usize])
        .collect()
}

/// [`Column::forward`], for any slice.
pub(crate) fn forward<V: Pod>(
    values: &mut [V],
    link: &mut Link,
    (sent, to): (&[u32], &[Part]),
    from: &[Part],
) {
    let (kept, room) = values.split_at_mut(values.len() - Part::total(from));
    link.exchange((&picked(kept, sent), to), (room, from));
}
