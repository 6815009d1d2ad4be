//! Which of many shapes meet. It asks for no contact, and so spares a concave shape nearly all of its cost.

use std::array;

use jostle::{Aabb, Relation, WidePose, WidePose3};
use jostle_runtime::{for_each, worth_threads};
use pyo3::prelude::*;

use crate::boxes::{Corners, pairs_of};
use crate::columns::Column;
use crate::inputs::Floats;
use crate::poses::{Poses, Wide};
use crate::relations::Question;
use crate::shapes::{Figure, Shapes};
use crate::threads::{UNKNOWN_WORK, run};

const PAIRS_A_TASK: usize = 512;
/// A relation takes at least as long as so many bodies in a broad phase.
const COST_OF_A_PAIR: usize = 4;

#[pyfunction]
pub fn pairs_meeting(
    py: Python<'_>,
    count: usize,
    shapes: Shapes<'_>,
    positions: Floats<'_>,
    rotations: Option<Floats<'_>>,
    pair_limit: usize,
) -> PyResult<Column> {
    let join = Join {
        py,
        count,
        shapes,
        positions,
        rotations,
        pair_limit,
    };
    if join.positions.shape().last() == Some(&2) {
        join.run::<WidePose, 2>(jostle::relate, |shape, pose| {
            moved(
                shape.bounds(pose.relative_to(pose.position())),
                pose.position().into(),
            )
        })
    } else {
        join.run::<WidePose3, 3>(jostle::relate3, |shape, pose| {
            moved(
                shape.bounds(pose.relative_to(pose.position())),
                pose.position().into(),
            )
        })
    }
}

/// The arguments, whose dimension is not known yet.
struct Join<'py> {
    py: Python<'py>,
    count: usize,
    shapes: Shapes<'py>,
    positions: Floats<'py>,
    rotations: Option<Floats<'py>>,
    pair_limit: usize,
}

impl Join<'_> {
    fn run<P: Wide<Figure: Figure>, const D: usize>(
        &self,
        relate: Question<P, Relation>,
        box_of: fn(&P::Figure, &P) -> Corners<D>,
    ) -> PyResult<Column> {
        let Self {
            count, pair_limit, ..
        } = *self;
        let shapes: Vec<P::Figure> = self.shapes.each("shapes", count)?;
        let poses = Poses::<P>::new(&self.positions, self.rotations.as_ref(), count)?;
        run(self.py, UNKNOWN_WORK, || {
            let poses: Vec<_> = (0..count).map(|index| poses.at(index)).collect();
            let boxes: Vec<_> = (0..count)
                .map(|index| box_of(&shapes[index], &poses[index]))
                .collect();
            let pairs = kept(pairs_of(&boxes, pair_limit)?, |[a, b]| {
                let ([pose_a, pose_b], _) = poses[a].narrowed_with(&poses[b]);
                relate(&shapes[a], pose_a, &shapes[b], pose_b) != Relation::Apart
            });
            Ok(Column::of(pairs))
        })
    }
}

/// Rounding to nearest keeps the order of any two sums, so boxes that would meet still do.
fn moved<const D: usize>(aabb: Aabb<D>, offset: [f64; D]) -> Corners<D> {
    [aabb.lower(), aabb.upper()]
        .map(|corner| array::from_fn(|axis| f64::from(corner[axis]) + offset[axis]))
}

fn kept(mut pairs: Vec<[usize; 2]>, meet: impl Fn([usize; 2]) -> bool + Sync) -> Vec<[usize; 2]> {
    let mut verdicts = vec![false; pairs.len()];
    let tasks = verdicts
        .chunks_mut(PAIRS_A_TASK)
        .zip(pairs.chunks(PAIRS_A_TASK));
    for_each(
        worth_threads(pairs.len() * COST_OF_A_PAIR),
        tasks,
        |(verdicts, pairs)| {
            for (verdict, &pair) in verdicts.iter_mut().zip(pairs) {
                *verdict = meet(pair);
            }
        },
    );
    let mut verdicts = verdicts.into_iter();
    pairs.retain(|_| verdicts.next() == Some(true));
    pairs
}
