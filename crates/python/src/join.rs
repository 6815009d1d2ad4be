//! Which of many shapes meet. It asks for no contact, and so spares a concave shape nearly all of its cost.

use std::array;

use jostle::{Aabb, Relation, Shape, Shape3, WidePose, WidePose3};
use jostle_runtime::{for_each, worth_threads};
use pyo3::prelude::*;

use crate::boxes::{Corners, pairs_of};
use crate::columns::Column;
use crate::inputs::Floats;
use crate::poses::{Poses, Wide};
use crate::shapes::Shapes;
use crate::threads::run;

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
    macro_rules! join {
        ($shape:ty, $pose:ty, $relate:path) => {{
            let shapes: Vec<$shape> = shapes.each("shapes", count)?;
            let poses = Poses::<$pose>::new(&positions, rotations.as_ref(), count)?;
            run(py, count * COST_OF_A_PAIR, || {
                let poses: Vec<_> = (0..count).map(|index| poses.at(index)).collect();
                let box_of = |(shape, pose): (&$shape, &$pose)| {
                    let position = pose.position();
                    moved(
                        shape.bounds(pose.relative_to(position)),
                        position.to_array(),
                    )
                };
                let boxes: Vec<_> = shapes.iter().zip(&poses).map(box_of).collect();
                let pairs = kept(pairs_of(&boxes, pair_limit)?, |[a, b]| {
                    let ([pose_a, pose_b], _) = poses[a].narrowed_with(&poses[b]);
                    $relate(&shapes[a], pose_a, &shapes[b], pose_b) != Relation::Apart
                });
                Ok(Column::of(pairs))
            })
        }};
    }
    if positions.shape().last() == Some(&2) {
        join!(Shape, WidePose, jostle::relate)
    } else {
        join!(Shape3, WidePose3, jostle::relate3)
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
