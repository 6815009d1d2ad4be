//! The table of manifolds. Its margin gives it other candidates than the contacts have, so it has a
//! broad phase of its own.

use std::mem;
use std::ops::Range;

use jostle_broad::too_many_pairs;
use jostle_runtime::{Buffer, Collector, Scratch, worth_threads};

use super::walls::Walls;
use crate::bodies::{Bodies, Flags};
use crate::dimension::grown;
use crate::pair_sorter::{Grouped, PairSorter, rank};
use crate::rules::Rules;
use crate::{Aabb, BodyManifold, BroadError, BroadPhase, Dimension, SurfaceManifold, Vector};

/// A pair's manifolds take about as long as this many plain contacts.
const COST_OF_A_PAIR: usize = 8;

#[derive(Clone)]
pub(super) struct Manifolds<V: Vector, const D: usize> {
    broad: BroadPhase<D>,
    table: Buffer<BodyManifold<V>>,
    /// The margin of `table`, unless a pair filter had a say in it.
    lasting_margin: Option<f32>,
    previous: Scratch<Buffer<BodyManifold<V>>>,
    /// Those of the movers, grown by the margin.
    boxes: Scratch<Vec<Aabb<D>>>,
    with_statics: Scratch<Vec<[u32; 2]>>,
    candidates: Scratch<PairSorter>,
    collector: Scratch<Collector<BodyManifold<V>, Grouped>>,
}

impl<V: Vector, const D: usize> Manifolds<V, D> {
    pub(super) fn new(broad: BroadPhase<D>) -> Self {
        Self {
            broad,
            table: Buffer::default(),
            lasting_margin: None,
            previous: Scratch::default(),
            boxes: Scratch::default(),
            with_statics: Scratch::default(),
            candidates: Scratch::default(),
            collector: Scratch::default(),
        }
    }

    pub(super) fn table(&self) -> &[BodyManifold<V>] {
        &self.table
    }

    /// Whether two bodies that have not changed have the manifolds that they had.
    fn keeps_manifolds<S: Dimension<D>>(&self, bodies: &Bodies<S, D>, rules: &Rules) -> bool {
        // A static body also changes the manifolds of those that it adjoins.
        self.lasting_margin == rules.manifold_margin
            && rules.pair_filter.is_none()
            && !bodies.changes().includes_static()
    }

    fn is_up_to_date<S: Dimension<D>>(&self, bodies: &Bodies<S, D>, rules: &Rules) -> bool {
        self.keeps_manifolds(bodies, rules) && bodies.changes().slots().count() == 0
    }

    /// The part of a frame that can fail. It leaves the table as it is.
    pub(super) fn find_candidates<S: Dimension<D>>(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
    ) -> Result<(), BroadError> {
        let Some(margin) = rules
            .manifold_margin
            .filter(|_| !self.is_up_to_date(bodies, rules))
        else {
            return Ok(());
        };
        let slots = bodies.movers().slots();
        let grown_box = |&slot: &u32| {
            let (shape, pose) = bodies.store().record(slot).posed();
            grown(&shape.broad_bounds(pose), margin)
        };
        self.boxes.clear();
        self.boxes.extend(slots.iter().map(grown_box));
        self.broad.update(&self.boxes)?;
        let of_places = self.broad.pairs();

        let in_order = |a: u32, b: u32| [a.min(b), a.max(b)];
        let statics = bodies.static_tree();
        self.with_statics.clear();
        for (&slot, aabb) in slots.iter().zip(self.boxes.iter()) {
            statics.meeting(aabb, |fixed| self.with_statics.push(in_order(slot, fixed)));
            if of_places.len() + self.with_statics.len() > rules.pair_limit {
                return Err(too_many_pairs(rules.pair_limit));
            }
        }

        let with_statics = &self.with_statics[..];
        let pair = |index: usize| match of_places.get(index) {
            Some(&[a, b]) => in_order(slots[a as usize], slots[b as usize]),
            None => with_statics[index - of_places.len()],
        };
        let fill = |range: Range<usize>, pairs: &mut Buffer<[u32; 2]>| {
            range.for_each(|index| pairs.push(pair(index)))
        };
        let count = of_places.len() + with_statics.len();
        (self.candidates).distribute(
            worth_threads(count),
            bodies.store().slot_count(),
            count,
            fill,
        );
        Ok(())
    }

    /// Makes the table of the candidates that were last found.
    pub(super) fn fill<S: Dimension<D, Vector = V>>(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
    ) {
        let Some(margin) = rules.manifold_margin else {
            self.lasting_margin = None;
            return self.table.clear();
        };
        if self.is_up_to_date(bodies, rules) {
            for (row, index) in self.table.iter_mut().zip(0..) {
                row.previous_index = Some(index);
            }
            return;
        }
        let keeps_manifolds = self.keeps_manifolds(bodies, rules);
        self.lasting_margin = Some(margin).filter(|_| rules.pair_filter.is_none());
        mem::swap(&mut self.table, &mut self.previous);
        self.table.clear();
        let rows = Rows {
            bodies,
            rules,
            margin,
            previous: &self.previous,
            keeps_manifolds,
        };
        let candidates = &*self.candidates;
        let parallel = worth_threads(COST_OF_A_PAIR * candidates.offered());
        (self.collector).collect(
            parallel,
            candidates.buckets(),
            &mut self.table,
            |bucket, grouped, table| {
                rows.append_all(candidates.sorted(bucket, grouped), table);
            },
        );
    }
}

struct Rows<'a, S: Dimension<D>, const D: usize> {
    bodies: &'a Bodies<S, D>,
    rules: &'a Rules,
    margin: f32,
    previous: &'a [BodyManifold<S::Vector>],
    keeps_manifolds: bool,
}

impl<S: Dimension<D>, const D: usize> Rows<'_, S, D> {
    /// Appends the manifolds of sorted pairs, and walks the previous table beside them.
    fn append_all(&self, pairs: &[[u32; 2]], table: &mut Buffer<BodyManifold<S::Vector>>) {
        let Some(&first) = pairs.first() else { return };
        let rank_of = |row: &BodyManifold<S::Vector>| rank(row.ids.map(|id| id.slot));
        let has_changed = self.bodies.changes().slots().lookup();
        let mut start = self
            .previous
            .partition_point(|row| rank_of(row) < rank(first));
        for &pair in pairs {
            let ids = pair.map(|slot| self.bodies.store().id_at(slot));
            start += self.previous[start..]
                .iter()
                .take_while(|row| rank_of(row) < rank(pair))
                .count();
            let earlier = self.previous[start..]
                .iter()
                .zip(start as u32..)
                .take_while(|(row, _)| row.ids == ids);
            if self.keeps_manifolds && !has_changed(pair[0]) && !has_changed(pair[1]) {
                for (row, index) in earlier {
                    table.push(BodyManifold {
                        previous_index: Some(index),
                        ..*row
                    });
                }
                continue;
            }
            self.for_each_manifold(pair, |manifold| {
                let has = |id: u64| manifold.points().iter().any(|point| point.id() == id);
                let same = earlier
                    .clone()
                    .find(|(row, _)| row.points().iter().any(|point| has(point.id())));
                let previous_index = same.map(|(_, index)| index);
                table.push(BodyManifold {
                    ids,
                    manifold,
                    previous_index,
                });
            });
        }
    }

    fn for_each_manifold(
        &self,
        mut pair: [u32; 2],
        mut visit: impl FnMut(SurfaceManifold<S::Vector>),
    ) {
        let store = self.bodies.store();
        let flags = pair.map(|slot| store.record(slot).flags);
        if (flags[0] | flags[1]).contains(Flags::SENSOR) || !store.may_meet(pair, self.rules) {
            return;
        }
        // Only the second body's neighbors are looked at.
        let is_flipped = flags[0].contains(Flags::STATIC);
        if is_flipped {
            pair.reverse();
        }
        let [a, b] = pair.map(|slot| store.record(slot).posed());
        let region = || grown(&a.0.bounds_at(a.1), self.margin);
        let walls = Walls::within(self.bodies, self.rules, pair, region);
        S::for_each_manifold(a, b, walls.as_neighbors(), self.margin, |manifold| {
            visit(if is_flipped {
                manifold.flipped()
            } else {
                manifold
            });
        });
    }
}
