//! The nearest of many points: by `ranking`, leaf by leaf, and by a `walk` where that is in doubt.

use jostle_runtime::{SimdLevel, worth_threads};

use super::ranking::{Ranking, Verdict};
use super::storage::Tree;
use super::walk::{Seeker, Walk};

use crate::balls::lanes::dispatch;
use crate::balls::lists::{ListWriter, Lists};
use crate::balls::space::Space;

const LEAVES_A_TASK: usize = 32;
/// Ranking costs the square of the count, so past this one walks are quicker.
const MOST_RANKED: usize = 104;

/// The threads' working memory.
#[derive(Default)]
pub(in crate::balls) struct Nearest<const D: usize> {
    workers: Vec<Worker<D>>,
}

#[derive(Default)]
#[repr(align(128))]
struct Worker<const D: usize> {
    ranking: Ranking,
    walk: Walk<D>,
}

/// What is asked, and of which trees.
struct Job<'a, const D: usize> {
    simd: SimdLevel,
    space: &'a Space<D>,
    targets: &'a Tree<D>,
    seekers: &'a Tree<D>,
    is_one_set: bool,
    count: usize,
}

impl<const D: usize> Nearest<D> {
    /// Lists the `count` nearest of `targets`, which has so many, for each of `seekers` or else for
    /// each of its own points.
    pub(in crate::balls) fn write_lists(
        &mut self,
        simd: SimdLevel,
        space: &Space<D>,
        targets: &Tree<D>,
        seekers: Option<&Tree<D>>,
        count: usize,
        lists: &mut Lists,
    ) {
        debug_assert!(count > 0 && count + usize::from(seekers.is_none()) <= targets.len());
        let job = Job {
            simd,
            space,
            targets,
            seekers: seekers.unwrap_or(targets),
            is_one_set: seekers.is_none(),
            count,
        };
        let leaves = job.seekers.leaf_count();
        let parallel = worth_threads(job.seekers.len().saturating_mul(count));
        lists.write(
            parallel,
            leaves,
            LEAVES_A_TASK,
            &mut self.workers,
            |own, worker, writer| {
                for leaf in own {
                    worker.write_leaf(&job, leaf, writer);
                }
            },
        );
    }
}

impl<const D: usize> Worker<D> {
    fn write_leaf(&mut self, job: &Job<'_, D>, leaf: usize, writer: &mut ListWriter<'_>) {
        let Job {
            space,
            targets,
            count,
            ..
        } = *job;
        let own_leaf = job.is_one_set.then_some(leaf as u32);
        let points = job.seekers.items_of(leaf);
        points.iter().for_each(|point| writer.expect(point.index()));
        let verdict = if count <= MOST_RANKED {
            let ranking = &mut self.ranking;
            dispatch!(job.simd, simd => ranking.rank(simd, targets, space, points, own_leaf, count))
        } else {
            Verdict::NONE
        };

        for (lane, point) in points.iter().enumerate() {
            let record = writer.room(1 + count);
            record[0] = count as u32;
            let nearest = &mut record[1..];
            let seeker = Seeker {
                point,
                is_in_tree: job.is_one_set,
                space,
            };
            if verdict.has_right_points >> lane & 1 == 0 {
                (self.walk).find(job.simd, targets, seeker, verdict.bounds[lane], nearest);
            } else {
                let column = self.ranking.column(lane, count);
                let items = column.map(|(leaf, at)| &targets.leaf(leaf)[at]);
                if verdict.has_right_order >> lane & 1 == 0 {
                    self.walk.sort(items, seeker, nearest);
                } else {
                    (nearest.iter_mut().zip(items)).for_each(|(index, item)| *index = item.index());
                }
            }
            writer.keep(point.index(), 1 + count);
        }
    }
}
