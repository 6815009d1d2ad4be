//! Pairs among boxes in `f64`, from a broad phase in `f32`.
//!
//! Any map that keeps the order of coordinates keeps every pair. So the boxes are mapped into `f32`, and the
//! candidates that this gives are then tested as they were.

use std::array;

use jostle::{Aabb, BroadError, BroadPhase, Options};
use pyo3::prelude::*;

use crate::columns::Column;
use crate::errors::{Culprit, raised, too_many_pairs, value_error};
use crate::inputs::Floats;
use crate::threads::run;

/// The least corner and the greatest.
pub type Corners<const D: usize> = [[f64; D]; 2];

/// So many boxes are enough to tell where most of them lie.
const SAMPLE_SIZE: usize = 255;

#[pyfunction]
pub fn pairs_of_boxes(py: Python<'_>, boxes: Floats<'_>, pair_limit: usize) -> PyResult<Column> {
    let mut numbers = Vec::new();
    boxes.widen_into(&mut numbers)?;
    let is_flat = boxes.shape().last() == Some(&4);
    run(py, numbers.len() / 2, || {
        let pairs = if is_flat {
            pairs_of::<2>(numbers.as_chunks().0.as_chunks().0, pair_limit)
        } else {
            pairs_of::<3>(numbers.as_chunks().0.as_chunks().0, pair_limit)
        };
        pairs.map(Column::of)
    })
}

pub fn pairs_of<const D: usize>(
    boxes: &[Corners<D>],
    pair_limit: usize,
) -> PyResult<Vec<[usize; 2]>> {
    check(boxes)?;
    let mut broad = BroadPhase::<D>::with_options(Options::default().with_pair_limit(pair_limit));
    let mut found = broad.update(&centered(boxes));
    if matches!(found, Err(BroadError::TooManyPairs { .. })) {
        // Those may be boxes that are apart, but too far out for `f32` to tell.
        found = broad.update(&ranked(boxes));
    }
    match found {
        Err(BroadError::TooManyPairs { limit, .. }) => {
            return Err(value_error(too_many_pairs(limit)));
        }
        other => other.map_err(raised)?,
    }
    let meet = |pair: &[usize; 2]| {
        let [[low_a, high_a], [low_b, high_b]] = pair.map(|index| &boxes[index]);
        (0..D).all(|axis| low_a[axis] <= high_b[axis] && low_b[axis] <= high_a[axis])
    };
    let candidates = broad
        .pairs()
        .iter()
        .map(|pair| pair.map(|index| index as usize));
    Ok(candidates.filter(meet).collect())
}

fn check<const D: usize>(boxes: &[Corners<D>]) -> PyResult<()> {
    for (index, [low, high]) in boxes.iter().enumerate() {
        let fault = if !low.iter().chain(high).all(|number| number.is_finite()) {
            "is not finite"
        } else if (0..D).any(|axis| low[axis] > high[axis]) {
            "has a negative size"
        } else {
            continue;
        };
        let culprit = Culprit {
            argument: "boxes",
            index: Some(index),
        };
        return Err(value_error(format_args!("{culprit} {fault}")));
    }
    Ok(())
}

/// The boxes as seen from their midst, where `f32` is finest.
fn centered<const D: usize>(boxes: &[Corners<D>]) -> Vec<Aabb<D>> {
    let median = |axis: usize| {
        let sample = boxes.iter().step_by(boxes.len() / SAMPLE_SIZE + 1);
        let mut lows: Vec<f64> = sample.map(|[low, _]| low[axis]).collect();
        lows.sort_by(f64::total_cmp);
        lows.get(lows.len() / 2).copied().unwrap_or(0.0)
    };
    let middle: [f64; D] = array::from_fn(median);
    let narrowed = |corner: &[f64; D]| -> [f32; D] {
        array::from_fn(|axis| ((corner[axis] - middle[axis]) as f32).clamp(f32::MIN, f32::MAX))
    };
    boxes
        .iter()
        .map(|[low, high]| Aabb::new(narrowed(low), narrowed(high)))
        .collect()
}

/// The boxes with each coordinate's rank on its axis in place of it. That takes a sort, and suits any spread.
fn ranked<const D: usize>(boxes: &[Corners<D>]) -> Vec<Aabb<D>> {
    let sorted: [Vec<f64>; D] = array::from_fn(|axis| {
        let mut coordinates: Vec<f64> = boxes
            .as_flattened()
            .iter()
            .map(|corner| corner[axis])
            .collect();
        coordinates.sort_unstable_by(f64::total_cmp);
        coordinates
    });
    let ranks = |corner: &[f64; D]| -> [f32; D] {
        array::from_fn(|axis| sorted[axis].partition_point(|&other| other < corner[axis]) as f32)
    };
    boxes
        .iter()
        .map(|[low, high]| Aabb::new(ranks(low), ranks(high)))
        .collect()
}
