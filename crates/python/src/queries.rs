//! What all queries share: whom each may find, and how a batch of them is spread over the threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use jostle::{BodyId, Filter, Options};
use jostle_runtime::{for_each, worth_threads};
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::errors::value_error;
use crate::ids::id_of;
use crate::inputs::{Integers, slice_of};

/// A query takes about as long as so many bodies in a broad phase.
const COST_OF_A_QUERY: usize = 16;
const QUERIES_A_TASK: usize = 64;
pub const MOST_ANSWERS: usize = Options::DEFAULT_PAIR_LIMIT;

/// Python gives the bits of layers as a signed number, and none for all bodies.
pub fn filter_of(layers: Option<i64>) -> Filter<'static> {
    layers.map_or(Filter::ALL, |bits| Filter::layers(bits as u64))
}

/// A batch of queries.
pub struct Queries {
    pub count: usize,
    filter: Filter<'static>,
    /// The bodies to pass over, in one row for all queries or in a row for each.
    excluded: Vec<BodyId>,
    excluded_a_row: usize,
}

/// From the tuple `(count, layers, exclude, sensors)`.
impl<'py> FromPyObject<'_, 'py> for Queries {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (count, layers, excluded, sensors): (usize, Option<i64>, Option<Integers>, bool) =
            object.extract()?;
        let numbers = excluded.as_ref().map_or(Ok(&[][..]), slice_of)?;
        let filter = filter_of(layers);
        Ok(Self {
            count,
            filter: if sensors {
                filter
            } else {
                filter.without_sensors()
            },
            excluded: numbers.iter().copied().map(id_of).collect(),
            excluded_a_row: excluded
                .as_ref()
                .and_then(|rows| rows.shape().last().copied())
                .unwrap_or(0),
        })
    }
}

impl Queries {
    pub fn closing_only(mut self, is_closing_only: bool) -> Self {
        if is_closing_only {
            self.filter = self.filter.closing_only();
        }
        self
    }

    fn with_filter<R>(&self, query: usize, ask: impl FnOnce(Filter<'_>) -> R) -> R {
        let is_shared = self.excluded.len() == self.excluded_a_row;
        let start = if is_shared {
            0
        } else {
            query * self.excluded_a_row
        };
        match &self.excluded[start..][..self.excluded_a_row] {
            [] => ask(self.filter),
            &[only] => ask(self.filter.excluding(only)),
            several => ask(self.filter.matching(&|id, _| !several.contains(&id))),
        }
    }

    fn is_worth_threads(&self) -> bool {
        worth_threads(self.count * COST_OF_A_QUERY)
    }

    /// What `ask` finds for each query, if anything.
    pub fn first<T: Copy + Send>(
        &self,
        ask: impl Fn(usize, Filter<'_>) -> Option<T> + Sync,
    ) -> Vec<Option<T>> {
        let mut answers = vec![None; self.count];
        let tasks = answers.chunks_mut(QUERIES_A_TASK).enumerate();
        for_each(self.is_worth_threads(), tasks, |(task, answers)| {
            for (query, answer) in (task * QUERIES_A_TASK..).zip(answers) {
                *answer = self.with_filter(query, |filter| ask(query, filter));
            }
        });
        answers
    }

    /// All that `ask` leaves in its list for each query, with the index of that query.
    pub fn all<T: Copy + Send>(
        &self,
        ask: impl Fn(usize, Filter<'_>, &mut Vec<T>) + Sync,
    ) -> PyResult<Vec<(usize, T)>> {
        let mut parts = vec![Vec::new(); self.count.div_ceil(QUERIES_A_TASK)];
        let total = AtomicUsize::new(0);
        let is_past_the_limit = || total.load(Ordering::Relaxed) > MOST_ANSWERS;
        for_each(
            self.is_worth_threads(),
            parts.iter_mut().enumerate(),
            |(task, part)| {
                let mut found = Vec::new();
                let queries = (task * QUERIES_A_TASK..self.count).take(QUERIES_A_TASK);
                for query in queries.take_while(|_| !is_past_the_limit()) {
                    self.with_filter(query, |filter| ask(query, filter, &mut found));
                    total.fetch_add(found.len(), Ordering::Relaxed);
                    part.extend(found.iter().map(|&answer| (query, answer)));
                }
            },
        );
        if is_past_the_limit() {
            return Err(too_many_answers());
        }
        Ok(parts.concat())
    }
}

pub fn too_many_answers() -> PyErr {
    value_error(format_args!(
        "the queries have more than {MOST_ANSWERS} answers; ask fewer at a time"
    ))
}
