//! Arrays in. Each is copied while the GIL is held, so that no other thread can change it under the engine.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArray2, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

use crate::errors::{Culprit, value_error};
use crate::rows::Row;

/// An array of either precision, with a row for each item or just one for all.
pub enum Floats<'py> {
    Single(PyReadonlyArrayDyn<'py, f32>),
    Double(PyReadonlyArrayDyn<'py, f64>),
}

impl<'py> FromPyObject<'_, 'py> for Floats<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        // A derived impl would build an exception for the variant that does not fit.
        Ok(match object.cast::<PyArrayDyn<f64>>() {
            Ok(array) => Self::Double(array.try_readonly()?),
            Err(_) => Self::Single(object.extract()?),
        })
    }
}

impl Floats<'_> {
    pub fn shape(&self) -> &[usize] {
        match self {
            Self::Single(array) => array.shape(),
            Self::Double(array) => array.shape(),
        }
    }

    /// Replaces `numbers` with all of its own, unchecked.
    pub fn widen_into(&self, numbers: &mut Vec<f64>) -> PyResult<()> {
        numbers.clear();
        reserve(numbers, self.shape().iter().product())?;
        match self {
            Self::Single(array) => numbers.extend(slice_of(array)?.iter().map(|&x| f64::from(x))),
            Self::Double(array) => numbers.extend_from_slice(slice_of(array)?),
        }
        Ok(())
    }

    pub fn unchecked_rows<T: Row>(&self) -> PyResult<Vec<T>> {
        match self {
            Self::Single(array) => converted(slice_of(array)?),
            Self::Double(array) => converted(slice_of(array)?),
        }
    }

    /// Its rows, each of which is valid.
    pub fn rows<T: Row>(&self, argument: &str) -> PyResult<Vec<T>> {
        let rows: Vec<T> = self.unchecked_rows()?;
        // With no early exit this loop is vectorised. Only an array with a fault is searched.
        if rows.iter().fold(true, |all, row| all & row.is_valid()) {
            return Ok(rows);
        }
        // An item of the argument may span several rows, as the corners of one of many polygons do.
        let items = self
            .shape()
            .first()
            .filter(|_| self.shape().len() > usize::from(T::WIDTH > 1));
        let first = rows.iter().position(|row| !row.is_valid());
        let index = first
            .zip(items)
            .map(|(row, items)| row / (rows.len() / items));
        Err(value_error(format_args!(
            "{} {}",
            Culprit { argument, index },
            T::FAULT
        )))
    }

    /// A row for each of `count` items.
    pub fn each<T: Row>(&self, argument: &str, count: usize) -> PyResult<Vec<T>> {
        spread(self.rows(argument)?, count)
    }

    pub fn one<T: Row>(&self, argument: &str) -> PyResult<T> {
        Ok(self.each(argument, 1)?[0])
    }
}

/// The same as [`Floats::each`] for an argument that may be left out.
pub fn each_of<T: Row>(
    floats: Option<&Floats<'_>>,
    argument: &str,
    count: usize,
) -> PyResult<Option<Vec<T>>> {
    floats
        .map(|floats| floats.each(argument, count))
        .transpose()
}

fn converted<T: Row>(numbers: &[impl Copy + Into<f64>]) -> PyResult<Vec<T>> {
    let mut rows = Vec::new();
    reserve(&mut rows, numbers.len() / T::WIDTH)?;
    rows.extend(numbers.chunks_exact(T::WIDTH).map(T::from_numbers));
    Ok(rows)
}

pub type Integers<'py> = PyReadonlyArrayDyn<'py, i64>;
pub type Booleans<'py> = PyReadonlyArrayDyn<'py, u8>;

/// A value for each of `count` items, from an array with as many or with just one.
pub fn each<T: Element + Copy>(
    array: &PyReadonlyArrayDyn<'_, T>,
    count: usize,
) -> PyResult<Vec<T>> {
    spread(slice_of(array)?.to_vec(), count)
}

pub fn spread<T: Clone>(mut values: Vec<T>, count: usize) -> PyResult<Vec<T>> {
    if let [only] = &values[..] {
        let only = only.clone();
        reserve(&mut values, count.saturating_sub(1))?;
        values.resize(count, only);
    }
    if values.len() != count {
        return Err(value_error("the arguments differ in length"));
    }
    Ok(values)
}

/// Whether these are ids with a row of floats for each, just as the package's `Batch` would leave them.
#[pyfunction]
pub fn are_ready(ids: &Bound<'_, PyAny>, rows: &Bound<'_, PyAny>, width: usize) -> bool {
    // No subclass passes, since it may have a mask.
    let (Ok(ids), Ok(rows)) = (
        ids.cast_exact::<PyUntypedArray>(),
        rows.cast_exact::<PyUntypedArray>(),
    ) else {
        return false;
    };
    let is_packed =
        |array: &Bound<'_, PyUntypedArray>| array.is_c_contiguous() && array.is_aligned();
    ids.is_instance_of::<PyArray1<i64>>()
        && (rows.is_instance_of::<PyArray2<f64>>() || rows.is_instance_of::<PyArray2<f32>>())
        && rows.shape() == [ids.len(), width]
        && is_packed(ids)
        && is_packed(rows)
}

pub fn slice_of<'a, T: Element>(array: &'a PyReadonlyArrayDyn<'_, T>) -> PyResult<&'a [T]> {
    // `as_slice` takes Fortran's order too.
    if !array.is_c_contiguous() {
        return Err(value_error("the array is not in C's order"));
    }
    Ok(array.as_slice()?)
}

/// Raises `MemoryError`, where a plain `reserve` would end the process.
pub fn reserve<T>(list: &mut Vec<T>, more: usize) -> PyResult<()> {
    (list.try_reserve_exact(more)).map_err(|error| PyMemoryError::new_err(error.to_string()))
}
