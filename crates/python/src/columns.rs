//! Arrays out. They are filled without Python, and NumPy then takes over their memory.

use jostle::glam::Quat;
use jostle::{BodyId, DVec2, DVec3, Vec2, Vec3};
use numpy::ndarray::ArrayD;
use numpy::{Element, IntoPyArray};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::value_error;
use crate::ids::number_of;

pub enum Numbers {
    Bool(Vec<bool>),
    Signed(Vec<i64>),
    Unsigned(Vec<u64>),
    Single(Vec<f32>),
    Double(Vec<f64>),
}

/// An array with one row for each of some items.
pub struct Column {
    numbers: Numbers,
    shape: Vec<usize>,
}

impl Column {
    pub fn new(numbers: Numbers, shape: Vec<usize>) -> Self {
        Self { numbers, shape }
    }

    pub fn of<T: Cell>(cells: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> Self {
        let cells = cells.into_iter();
        let mut shape = vec![cells.len()];
        T::add_axes(&mut shape);
        Self {
            numbers: T::numbers(cells),
            shape,
        }
    }

    /// One with what `read` finds in each of `items`.
    pub fn by<I, T: Cell>(items: &[I], read: impl Fn(&I) -> T) -> Self {
        Self::of(items.iter().map(read))
    }
}

impl<'py> IntoPyObject<'py> for Column {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.numbers {
            Numbers::Bool(numbers) => array_of(py, numbers, &self.shape),
            Numbers::Signed(numbers) => array_of(py, numbers, &self.shape),
            Numbers::Unsigned(numbers) => array_of(py, numbers, &self.shape),
            Numbers::Single(numbers) => array_of(py, numbers, &self.shape),
            Numbers::Double(numbers) => array_of(py, numbers, &self.shape),
        }
    }
}

fn array_of<'py, T: Element>(
    py: Python<'py>,
    numbers: Vec<T>,
    shape: &[usize],
) -> PyResult<Bound<'py, PyAny>> {
    // Most columns have one axis, and so need no list of axes.
    if shape.len() == 1 {
        return Ok(numbers.into_pyarray(py).into_any());
    }
    let array = ArrayD::from_shape_vec(shape, numbers).map_err(value_error)?;
    Ok(array.into_pyarray(py).into_any())
}

/// Columns by name, which reach Python as a `dict`.
pub struct Table(pub Vec<(&'static str, Column)>);

impl<'py> IntoPyObject<'py> for Table {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let columns = PyDict::new(py);
        for (name, column) in self.0 {
            columns.set_item(name, column)?;
        }
        Ok(columns)
    }
}

/// What a row of a column can hold.
pub trait Cell: Copy {
    /// It stands where there is none, as for a ray that hits nothing.
    const MISSING: Self;

    fn numbers(cells: impl Iterator<Item = Self>) -> Numbers;
    fn add_axes(_shape: &mut Vec<usize>) {}
}

macro_rules! numbers {
    ($($number:ty => $variant:ident or $missing:expr,)*) => {$(
        impl Cell for $number {
            const MISSING: Self = $missing;

            fn numbers(cells: impl Iterator<Item = Self>) -> Numbers {
                Numbers::$variant(cells.collect())
            }
        }
    )*};
}

numbers! {
    bool => Bool or false,
    i64 => Signed or -1,
    u64 => Unsigned or 0,
    f32 => Single or f32::NAN,
    f64 => Double or f64::NAN,
}

macro_rules! vectors {
    ($($vector:ty => $array:ty,)*) => {$(
        impl Cell for $vector {
            const MISSING: Self = Self::NAN;

            fn numbers(cells: impl Iterator<Item = Self>) -> Numbers {
                <$array>::numbers(cells.map(|vector| vector.to_array()))
            }

            fn add_axes(shape: &mut Vec<usize>) {
                <$array>::add_axes(shape);
            }
        }
    )*};
}

vectors! {
    Vec2 => [f32; 2],
    Vec3 => [f32; 3],
    Quat => [f32; 4],
    DVec2 => [f64; 2],
    DVec3 => [f64; 3],
}

impl<T: Cell, const N: usize> Cell for [T; N] {
    const MISSING: Self = [T::MISSING; N];

    fn numbers(cells: impl Iterator<Item = Self>) -> Numbers {
        T::numbers(cells.flatten())
    }

    fn add_axes(shape: &mut Vec<usize>) {
        shape.push(N);
        T::add_axes(shape);
    }
}

impl<T: Cell> Cell for Option<T> {
    const MISSING: Self = None;

    fn numbers(cells: impl Iterator<Item = Self>) -> Numbers {
        T::numbers(cells.map(|cell| cell.unwrap_or(T::MISSING)))
    }

    fn add_axes(shape: &mut Vec<usize>) {
        T::add_axes(shape);
    }
}

impl Cell for BodyId {
    /// It is -1 in Python.
    const MISSING: Self = Self::from_bits(u32::MAX as u64);

    fn numbers(cells: impl Iterator<Item = Self>) -> Numbers {
        i64::numbers(cells.map(number_of))
    }
}

/// An index.
impl Cell for usize {
    const MISSING: Self = Self::MAX;

    fn numbers(cells: impl Iterator<Item = Self>) -> Numbers {
        i64::numbers(cells.map(|index| index as isize as i64))
    }
}
