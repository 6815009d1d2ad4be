//! The answers of searches among particles, as arrays.
//!
//! These can be very large. So NumPy allocates them: it asks for huge pages, and raises `MemoryError` where Rust
//! would end the process.

use jostle::{Metric, NeighborLists};
use jostle_runtime::{for_each, prefetch_line, take_front, worth_threads};
use numpy::{Element, PyReadwriteArrayDyn, dtype};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::threads::run;

const ROWS_A_TASK: usize = 8192;
/// So many rows take about as long to write as a body in a broad phase.
const ROWS_A_BODY: usize = 4;
/// The positions of a pair lie anywhere in memory, and are fetched so far ahead.
const PAIRS_AHEAD: usize = 24;

pub type Array<'py> = Bound<'py, PyAny>;

/// A new array, all of which must be written.
fn unwritten<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let empty = EMPTY.import(py, "numpy", "empty")?;
    empty.call1((shape, dtype::<T>(py)))?.extract()
}

/// Runs `write`, and tells it whether so many rows are worth threads.
fn write_rows(py: Python<'_>, rows: usize, write: impl FnOnce(bool) + Send) {
    let work = rows / ROWS_A_BODY;
    run(py, work, || write(worth_threads(work)));
}

fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(bool, &mut [T]) + Send,
) -> PyResult<Array<'py>> {
    let mut array = unwritten(py, shape)?;
    let numbers = array.as_slice_mut()?;
    write_rows(py, shape[0], |parallel| fill(parallel, numbers));
    Ok(array.as_any().clone())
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
fn flattened<'py>(py: Python<'py>, lists: &NeighborLists) -> PyResult<[Array<'py>; 2]> {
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

/// Each entry of the lists, after the particle whose list it is in.
fn pairs_in(lists: &NeighborLists) -> Vec<[u32; 2]> {
    let mut pairs = Vec::with_capacity(lists.iter().map(<[u32]>::len).sum());
    for (owner, list) in (0..).zip(lists.iter()) {
        pairs.extend(list.iter().map(|&index| [owner, index]));
    }
    pairs
}

/// What to measure for each pair.
#[derive(Clone, Copy, FromPyObject)]
pub struct Measures {
    distances: bool,
    displacements: bool,
    is_single: bool,
}

impl Measures {
    fn any(self) -> bool {
        self.distances || self.displacements
    }
}

/// Measures from a particle of one set to one of another, which may be the same.
pub struct Ruler<'a, const D: usize> {
    pub metric: Metric<f64, D>,
    pub from: &'a [[f64; D]],
    pub to: &'a [[f64; D]],
}

impl<const D: usize> Ruler<'_, D> {
    /// The pairs, and then their measures.
    pub fn answer_pairs<'py>(
        &self,
        py: Python<'py>,
        pairs: &[[u32; 2]],
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        let mut arrays = vec![indices(py, pairs)?];
        if measures.any() {
            arrays.extend(self.measure(py, pairs, measures)?);
        }
        Ok(arrays)
    }

    /// The offsets and the indices of the lists, and then their measures.
    pub fn answer_lists<'py>(
        &self,
        py: Python<'py>,
        lists: &NeighborLists,
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        let mut arrays = Vec::from(flattened(py, lists)?);
        if measures.any() {
            let pairs = run(py, lists.len(), || pairs_in(lists));
            arrays.extend(self.measure(py, &pairs, measures)?);
        }
        Ok(arrays)
    }

    fn measure<'py>(
        &self,
        py: Python<'py>,
        pairs: &[[u32; 2]],
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        if measures.is_single {
            self.measure_as(py, pairs, measures, |number| number as f32)
        } else {
            self.measure_as(py, pairs, measures, |number| number)
        }
    }

    /// It takes both measures in one pass, since fetching the positions is most of the work.
    fn measure_as<'py, T: Element + Copy>(
        &self,
        py: Python<'py>,
        pairs: &[[u32; 2]],
        measures: Measures,
        rounded: impl Fn(f64) -> T + Sync,
    ) -> PyResult<Vec<Array<'py>>> {
        let rows_if = |is_wanted: bool| if is_wanted { pairs.len() } else { 0 };
        let mut distances = unwritten::<T>(py, &[rows_if(measures.distances)])?;
        let mut displacements = unwritten::<T>(py, &[rows_if(measures.displacements), D])?;
        let mut lengths = distances.as_slice_mut()?.chunks_mut(ROWS_A_TASK);
        let mut ways = displacements
            .as_slice_mut()?
            .as_chunks_mut::<D>()
            .0
            .chunks_mut(ROWS_A_TASK);
        let task_of = |pairs| {
            (
                pairs,
                lengths.next().unwrap_or_default(),
                ways.next().unwrap_or_default(),
            )
        };
        let tasks: Vec<_> = pairs.chunks(ROWS_A_TASK).map(task_of).collect();
        write_rows(py, pairs.len(), |parallel| {
            for_each(parallel, tasks.into_iter(), |(pairs, lengths, ways)| {
                self.measure_task(pairs, lengths, ways, &rounded);
            });
        });
        let wanted = [
            (measures.distances, distances),
            (measures.displacements, displacements),
        ];
        Ok(wanted
            .iter()
            .filter(|(is_wanted, _)| *is_wanted)
            .map(|(_, array)| array.as_any().clone())
            .collect())
    }

    /// Either of `lengths` and `ways` may be empty.
    fn measure_task<T>(
        &self,
        pairs: &[[u32; 2]],
        lengths: &mut [T],
        ways: &mut [[T; D]],
        rounded: impl Fn(f64) -> T,
    ) {
        let metric = self.metric;
        for (row, &[a, b]) in pairs.iter().enumerate() {
            if let Some(&[a, b]) = pairs.get(row + PAIRS_AHEAD) {
                prefetch_line(self.from, a as usize);
                prefetch_line(self.to, b as usize);
            }
            let from = self.from[a as usize];
            let to = self.to[b as usize];
            if let Some(length) = lengths.get_mut(row) {
                *length = rounded(metric.distance(from, to));
            }
            if let Some(way) = ways.get_mut(row) {
                for (written, number) in way.iter_mut().zip(metric.displacement(from, to)) {
                    *written = rounded(number);
                }
            }
        }
    }
}
