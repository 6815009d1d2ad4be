//! Ids of bodies, which in Python are plain integers.

use std::ops::Deref;

use jostle::{BodyId, Error};
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::errors::{Culprit, raised, raised_at, stale_id, value_error};
use crate::inputs::{Integers, slice_of};

/// Python's ids are the engine's less this. So the first bodies are 0, 1, 2 and so on, and -1 names none.
const FIRST_ID: u64 = 1 << 32;

pub fn id_of(number: i64) -> BodyId {
    BodyId::from_bits((number as u64).wrapping_add(FIRST_ID))
}

pub fn number_of(id: BodyId) -> i64 {
    id.to_bits().wrapping_sub(FIRST_ID) as i64
}

/// An argument that names bodies.
pub struct Ids {
    ids: Vec<BodyId>,
    argument: &'static str,
    has_rows: bool,
}

impl Ids {
    pub fn new(argument: &'static str, numbers: &Integers<'_>) -> PyResult<Self> {
        Ok(Self {
            ids: slice_of(numbers)?.iter().copied().map(id_of).collect(),
            argument,
            has_rows: numbers.ndim() > 0,
        })
    }

    pub fn of_all(ids: impl Iterator<Item = BodyId>) -> Self {
        Self {
            ids: ids.collect(),
            argument: "ids",
            has_rows: true,
        }
    }

    pub fn culprit(&self, index: usize) -> Culprit<'static> {
        Culprit {
            argument: self.argument,
            index: self.has_rows.then_some(index),
        }
    }

    /// What `read` finds for each body. It finds nothing for a stale id.
    pub fn read<T>(&self, read: impl Fn(BodyId) -> Option<T>) -> PyResult<Vec<T>> {
        let mut values = Vec::with_capacity(self.len());
        for (index, &id) in self.iter().enumerate() {
            values.push(read(id).ok_or_else(|| stale_id(self.culprit(index), number_of(id)))?);
        }
        Ok(values)
    }

    pub fn check(&self, is_here: impl Fn(BodyId) -> bool) -> PyResult<()> {
        self.read(|id| is_here(id).then_some(())).map(drop)
    }

    /// The error of a call with these ids, which says where among them the culprit is.
    pub fn raised(&self, error: Error) -> PyErr {
        let first = |id| self.culprit(self.iter().position(|&other| other == id).unwrap_or(0));
        let last = |id| self.culprit(self.iter().rposition(|&other| other == id).unwrap_or(0));
        match error {
            Error::StaleId(id) => stale_id(first(id), number_of(id)),
            Error::RepeatedId(id) => {
                value_error(format_args!("{} repeats {}", last(id), first(id)))
            }
            Error::TooLargeForPeriod { id: Some(id), .. } => raised_at(first(id), error),
            other => raised(other),
        }
    }
}

impl Deref for Ids {
    type Target = [BodyId];

    fn deref(&self) -> &[BodyId] {
        &self.ids
    }
}
