//! Every body's neighbours at once, as lists that lie end to end.

use std::fmt;

use jostle_runtime::{Scratch, for_each_with, worth_threads};

use super::neighbor_lists::{Lists, Span};
use super::neighbor_search::NeighborSearch;
use super::view::View;
use crate::{BodyId, Dimension, Error, Neighbor, Placement, Real, SimdLevel};

const LISTS_A_TASK: usize = 2048;

/// Each body's neighbours, as [`World::find_neighbors`](crate::WorldOf::find_neighbors) last found them.
/// Keep it from frame to frame, and it stops allocating.
///
/// ```
/// # use jostle::{Body, Filter, Neighbors, Shape, Vec2, World};
/// let mut world = World::new();
/// let bird = world.insert(Body::new(Shape::circle(0.1)?, Vec2::ZERO))?;
/// world.insert(Body::new(Shape::circle(0.1)?, Vec2::new(3.0, 4.0)))?;
///
/// let mut neighbors = Neighbors::within(6.0).nearest(8);
/// world.find_neighbors(Filter::ALL, &mut neighbors)?;
/// assert_eq!(neighbors.of(bird)[0].distance(), 5.0);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone)]
pub struct Neighbors<const D: usize = 2> {
    radius: f32,
    most: Option<usize>,
    /// By slot.
    spans: Vec<Span>,
    /// One for each thread.
    lists: Vec<Lists>,
    search: Scratch<NeighborSearch<f32, D>>,
    wide_search: Scratch<NeighborSearch<f64, D>>,
}

impl<const D: usize> Neighbors<D> {
    /// Lists for the bodies whose positions are at most `radius` apart, whatever their shapes.
    pub fn within(radius: f32) -> Self {
        Self {
            radius,
            most: None,
            spans: Vec::new(),
            lists: Vec::new(),
            search: Scratch::default(),
            wide_search: Scratch::default(),
        }
    }

    /// Keeps only each body's `count` nearest, sorted by distance and then id.
    ///
    /// They are chosen by their exact distances, and a tie goes to the lower id.
    #[must_use]
    pub fn nearest(self, count: usize) -> Self {
        Self {
            most: Some(count),
            ..self
        }
    }

    /// The neighbours of one body; none if it took no part.
    ///
    /// Unless you asked for the [`nearest`](Self::nearest), they are unsorted, but in the same order
    /// on every strategy, thread count and machine.
    #[inline]
    pub fn of(&self, id: BodyId) -> &[Neighbor] {
        match self.spans.get(id.index()) {
            Some(span) if span.generation == id.generation && span.len > 0 => {
                self.lists[span.thread as usize].of(span)
            }
            _ => &[],
        }
    }

    /// Each body that has neighbours, with them, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &[Neighbor])> {
        let spans = (0..).zip(&self.spans).filter(|(_, span)| span.len > 0);
        spans
            .map(|(slot, &Span { generation, .. })| BodyId { slot, generation })
            .map(|id| (id, self.of(id)))
    }
}

impl<const D: usize> fmt::Debug for Neighbors<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<const D: usize> Neighbors<D> {
    /// Fills the lists anew. An error leaves them as they are.
    pub(crate) fn find<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        view: &View<'_, S, D, P>,
    ) -> Result<(), Error> {
        if P::IS_WIDE {
            self.wide_search.run(view, self.radius, self.most)?;
            write_lists(
                view.rules.simd,
                &self.wide_search,
                self.most,
                &mut self.lists,
            );
        } else {
            self.search.run(view, self.radius, self.most)?;
            write_lists(view.rules.simd, &self.search, self.most, &mut self.lists);
        }
        self.spans.clear();
        self.spans
            .resize(view.bodies.store().slot_count(), Span::default());
        for (thread, lists) in (0..).zip(&self.lists) {
            lists.enter(thread, &mut self.spans);
        }
        Ok(())
    }
}

fn write_lists<R: Real, const D: usize>(
    simd: SimdLevel,
    search: &NeighborSearch<R, D>,
    most: Option<usize>,
    lists: &mut Vec<Lists>,
) {
    lists.iter_mut().for_each(Lists::clear);
    // In the search's own order, most of a body's neighbours are still in the cache from the last body's.
    let tasks = search
        .lists()
        .owners()
        .flat_map(|run| run.chunks(LISTS_A_TASK));
    let parallel = worth_threads(search.members().len());
    for_each_with(parallel, lists, tasks, |lists, owners| {
        lists.write(simd, search, owners, most)
    });
}
