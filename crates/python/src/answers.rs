//! The answers of searches among particles, as arrays.
//!
//! These can be very large. So NumPy allocates them: it asks for huge pages, and raises `MemoryError` where Rust
//! would end the process.

use jostle::{Metric, NeighborLists};
use jostle_runtime::{for_each, take_front, worth_threads};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, dtype};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::threads::run;

const ROWS_A_TASK: usize = 8192;
/// So many rows take about as long to write as a body in a broad phase.
const ROWS_A_BODY: usize = 4;

pub type Array<'py> = Bound<'py, PyAny>;

/// A new array, which `fill` must write all of.
fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(bool, &mut [T]) + Send,
) -> PyResult<Array<'py>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let array = EMPTY
        .import(py, "numpy", "empty")?
        .call1((shape, dtype::<T>(py)))?;
    let mut writable = array.cast::<PyArrayDyn<T>>()?.try_readwrite()?;
    let numbers = writable.as_slice_mut()?;
    let work = shape[0] / ROWS_A_BODY;
    run(py, work, || fill(worth_threads(work), numbers));
    drop(writable);
    Ok(array)
}

/// An array with a `row` of `W` numbers for each item.
fn mapped<'py, I: Sync, T: Element, const W: usize>(
    py: Python<'py>,
    items: &[I],
    row: impl Fn(&I) -> [T; W] + Sync,
) -> PyResult<Array<'py>> {
    let shape = [items.len(), W];
    let axes = if W == 1 { 1 } else { 2 };
    filled(py, &shape[..axes], |parallel, numbers: &mut [T]| {
        let (rows, _) = numbers.as_chunks_mut::<W>();
        let tasks = rows.chunks_mut(ROWS_A_TASK).zip(items.chunks(ROWS_A_TASK));
        for_each(parallel, tasks, |(rows, items)| {
            for (written, item) in rows.iter_mut().zip(items) {
                *written = row(item);
            }
        });
    })
}

pub fn indices<'py, const W: usize>(py: Python<'py>, rows: &[[u32; W]]) -> PyResult<Array<'py>> {
    mapped(py, rows, |row| row.map(i64::from))
}

/// Where each list starts, and all lists end to end.
pub fn flattened<'py>(py: Python<'py>, lists: &NeighborLists) -> PyResult<[Array<'py>; 2]> {
    let mut offsets = vec![0];
    offsets.extend(lists.iter().scan(0, |end, list| {
        *end += list.len();
        Some(*end)
    }));
    let indices = filled(
        py,
        &[offsets[lists.len()]],
        |parallel, mut rest: &mut [i64]| {
            let task_from = |start: usize| {
                let end = lists.len().min(start + ROWS_A_TASK);
                (
                    start..end,
                    take_front(&mut rest, offsets[end] - offsets[start]),
                )
            };
            let tasks: Vec<_> = (0..lists.len())
                .step_by(ROWS_A_TASK)
                .map(task_from)
                .collect();
            for_each(parallel, tasks.into_iter(), |(owners, mut rest)| {
                for list in owners.map(|owner| lists.of(owner)) {
                    for (written, &index) in take_front(&mut rest, list.len()).iter_mut().zip(list)
                    {
                        *written = index.into();
                    }
                }
            });
        },
    )?;
    Ok([mapped(py, &offsets, |&offset| [offset as i64])?, indices])
}

/// What to measure for each pair.
#[derive(Clone, Copy, FromPyObject)]
pub struct Measures {
    distances: bool,
    displacements: bool,
    is_single: bool,
}

/// Measures from a particle of one set to one of another, which may be the same.
pub struct Ruler<'a, const D: usize> {
    pub metric: Metric<f64, D>,
    pub from: &'a [[f64; D]],
    pub to: &'a [[f64; D]],
}

impl<const D: usize> Ruler<'_, D> {
    pub fn measure<'py>(
        &self,
        py: Python<'py>,
        pairs: &[[u32; 2]],
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        let is_single = measures.is_single;
        let mut arrays = Vec::new();
        if measures.distances {
            arrays.push(self.each(py, pairs, is_single, |from, to| {
                [self.metric.distance(from, to)]
            })?);
        }
        if measures.displacements {
            arrays.push(self.each(py, pairs, is_single, |from, to| {
                self.metric.displacement(from, to)
            })?);
        }
        Ok(arrays)
    }

    pub fn measure_lists<'py>(
        &self,
        py: Python<'py>,
        lists: &NeighborLists,
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        let mut pairs = Vec::new();
        if measures.distances || measures.displacements {
            run(py, lists.len(), || {
                pairs.reserve(lists.iter().map(<[u32]>::len).sum());
                for (owner, list) in (0..).zip(lists.iter()) {
                    pairs.extend(list.iter().map(|&index| [owner, index]));
                }
            });
        }
        self.measure(py, &pairs, measures)
    }

    fn each<'py, const W: usize>(
        &self,
        py: Python<'py>,
        pairs: &[[u32; 2]],
        is_single: bool,
        measure: impl Fn([f64; D], [f64; D]) -> [f64; W] + Sync,
    ) -> PyResult<Array<'py>> {
        let row = |&[a, b]: &[u32; 2]| measure(self.from[a as usize], self.to[b as usize]);
        if is_single {
            mapped(py, pairs, |pair| row(pair).map(|number| number as f32))
        } else {
            mapped(py, pairs, row)
        }
    }
}
