//! The table of manifolds. Its margin gives it other candidates than the contacts have, so it has a
//! search of its own.

use std::mem;

use jostle_narrow::surface_manifold_in;
use jostle_runtime::{Buffer, Collector, worth_threads};

use super::walls::Encounter;
use crate::bodies::{Bodies, Flags};
use crate::coordinates::{Pair, Site};
use crate::dimension::{Posed, VectorOps, grown};
use crate::pairing::{PairSearch, Request, SortingRoom, rank};
use crate::rules::Rules;
use crate::{BodyManifold, BroadError, BroadPhase, Dimension, Placement, SurfaceManifold};

/// A pair's manifolds take about as long as this many plain contacts.
const COST_OF_A_PAIR: usize = 8;

#[derive(Clone, Default)]
pub(super) struct Manifolds<S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub(super) table: Buffer<BodyManifold<S::Vector, P::Point>>,
    /// The margin of `table`, unless a pair filter had a say in it.
    pub(super) lasting_margin: Option<f32>,
    /// Whether each row's previous index is its own.
    is_settled: bool,
}

/// The table of the frame that is being found.
#[derive(Default)]
pub(super) struct Next<S: Dimension<D>, const D: usize, P: Placement<S>> {
    /// If so, there is no new table.
    is_the_same: bool,
    table: Buffer<BodyManifold<S::Vector, P::Point>>,
    search: PairSearch<D>,
    collector: Collector<BodyManifold<S::Vector, P::Point>, SortingRoom>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Manifolds<S, D, P> {
    pub(super) fn table(&self) -> &[BodyManifold<S::Vector, P::Point>] {
        &self.table
    }

    /// Works out the next table, and leaves the present one as it is.
    pub(super) fn prepare(
        &self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        next: &mut Next<S, D, P>,
    ) -> Result<(), BroadError> {
        // A static body also changes the manifolds of those that it adjoins.
        let keeps_manifolds = self.lasting_margin == rules.manifold_margin
            && rules.pair_filter.is_none()
            && !bodies.changes().includes_static();

        next.table.clear();
        next.is_the_same = false;
        let Some(margin) = rules.manifold_margin else {
            return Ok(());
        };
        // A wider one would only add the same surfaces again, of further images.
        let margin = margin.min(bodies.store().period().direct_reach());
        next.is_the_same = keeps_manifolds && bodies.changes().slots().is_empty();
        if next.is_the_same {
            return Ok(());
        }
        let request = Request {
            unwanted: Flags::SENSOR,
            ..Request::all(rules, margin)
        };
        next.search.find(bodies, rules, broad, request)?;
        let rows = Rows {
            bodies,
            rules,
            margin,
            previous: &self.table,
            keeps_manifolds,
        };
        let candidates = next.search.candidates();
        let parallel = worth_threads(COST_OF_A_PAIR * candidates.len());
        next.collector.collect(
            parallel,
            candidates.buckets(),
            &mut next.table,
            |bucket, sorting, table| {
                rows.append_all(candidates.sorted(rules.simd, bucket, sorting), table);
            },
        );
        Ok(())
    }

    /// Takes the table that was last prepared.
    pub(super) fn commit(&mut self, rules: &Rules, next: &mut Next<S, D, P>) {
        self.lasting_margin = rules
            .manifold_margin
            .filter(|_| rules.pair_filter.is_none());
        if !next.is_the_same {
            mem::swap(&mut self.table, &mut next.table);
        } else if !self.is_settled {
            for (row, index) in self.table.iter_mut().zip(0..) {
                row.previous_index = Some(index);
            }
        }
        self.is_settled = next.is_the_same;
    }
}

struct Rows<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    bodies: &'a Bodies<S, D, P>,
    rules: &'a Rules,
    margin: f32,
    previous: &'a [BodyManifold<S::Vector, P::Point>],
    keeps_manifolds: bool,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Rows<'_, S, D, P> {
    /// Appends the manifolds of sorted pairs, and walks the previous table beside them.
    fn append_all(
        &self,
        pairs: &[[u32; 2]],
        table: &mut Buffer<BodyManifold<S::Vector, P::Point>>,
    ) {
        let Some(&first) = pairs.first() else { return };
        let rank_of = |row: &BodyManifold<S::Vector, P::Point>| rank(row.ids.map(|id| id.slot));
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
        mut visit: impl FnMut(SurfaceManifold<S::Vector, P::Point>),
    ) {
        let store = self.bodies.store();
        if !store.may_meet(pair, self.rules) {
            return;
        }
        // Only the second body's neighbors are looked at.
        let is_flipped = store.record(pair[0]).flags.contains(Flags::STATIC);
        if is_flipped {
            pair.reverse();
        }
        let mut visit_at = |site: Site<S>, [a, b]: [Posed<'_, S>; 2]| {
            let encounter = Encounter {
                bodies: self.bodies,
                rules: self.rules,
                slots: pair,
                site,
                second_pose: *b.1,
            };
            let walls = encounter.walls_within(|| grown(&a.0.bounds_at(a.1), self.margin));
            let in_world = |manifold| {
                let manifold = surface_manifold_in(manifold, |point: S::Vector| {
                    site.point_at::<P>(point.widened())
                });
                visit(if is_flipped {
                    manifold.flipped()
                } else {
                    manifold
                });
            };
            walls.as_neighbors(|neighbors| {
                S::for_each_manifold(a, b, neighbors, self.margin, in_world)
            });
        };
        if !store.is_charted() {
            return visit_at(
                Site::of::<P>(store.position(pair[0])),
                pair.map(|slot| store.record(slot).posed()),
            );
        }
        let [a, b] = pair.map(|slot| store.located(slot));
        for offset in a.images_of(&b, store.period(), self.margin) {
            let pair = Pair::new::<P>([&a, &b], offset);
            visit_at(pair.site, pair.posed());
        }
    }
}
