//! Typed arrays in a glTF file's buffers.
//!
//! `gltf`'s own readers trust the file's counts and types, and panic where those are wrong.

use std::array;

use gltf::json::accessor::{ComponentType, Type, sparse::Sparse};
use gltf::json::buffer::View;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::buffers::Buffers;
use super::schema::item;
use crate::ErrorKind;
use crate::error::Problem;

/// Elements of `N` numbers, all of which lie within their buffers.
pub(super) struct Accessor<'a, const N: usize> {
    pub len: usize,
    /// Without it, elements are zero.
    dense: Option<Column<'a>>,
    /// The rising indices of the elements that are replaced, and what replaces them.
    sparse: Option<(Vec<usize>, Column<'a>)>,
    /// What stands for 1.
    unit: Option<f64>,
}

impl<'a, const N: usize> Accessor<'a, N> {
    pub(super) fn new(
        buffers: &'a Buffers<'_>,
        index: Index<json::Accessor>,
    ) -> Result<Self, Problem> {
        let accessor = item(&buffers.root.accessors, index, "accessor")?;
        Self::of(buffers, accessor).map_err(|problem| Problem {
            cause: format!("accessor {index}: {}", problem.cause),
            ..problem
        })
    }

    fn of(buffers: &'a Buffers<'_>, accessor: &json::Accessor) -> Result<Self, Problem> {
        let shape = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][N - 1];
        let component = match accessor.component_type {
            Valid(component) if accessor.type_ == Valid(shape) => component.0,
            _ => return Err(ErrorKind::Broken.because("its type does not suit its use")),
        };
        let count = accessor.count.0;
        let offset = accessor.byte_offset.unwrap_or_default().0;
        let column = |view| Column::new(buffers, view, offset, component, N, count);
        let dense = accessor.buffer_view.map(column).transpose()?;
        let replacements = |sparse| Self::replacements(buffers, sparse, component);
        let sparse = accessor.sparse.as_ref().map(replacements).transpose()?;
        // Zeros cost the file nothing, and no real mesh is mostly corners at the origin.
        let given = sparse
            .as_ref()
            .map_or(0, |(indices, _)| indices.len() as u64);
        if dense.is_none() && count > 16 * given {
            return Err(
                ErrorKind::Broken.because(format!("it has no data for its count of {count}"))
            );
        }
        Ok(Self {
            len: count as usize,
            dense,
            sparse,
            unit: greatest_of(component).filter(|_| accessor.normalized),
        })
    }

    fn replacements(
        buffers: &'a Buffers<'_>,
        sparse: &Sparse,
        component: ComponentType,
    ) -> Result<(Vec<usize>, Column<'a>), Problem> {
        let Sparse {
            count,
            indices,
            values,
            ..
        } = sparse;
        let Valid(index_type) = indices.component_type else {
            return Err(ErrorKind::Broken.because("its sparse indices have no valid type"));
        };
        let places = Column::new(
            buffers,
            indices.buffer_view,
            indices.byte_offset.0,
            index_type.0,
            1,
            count.0,
        )?;
        let places: Vec<_> = (0..count.0 as usize)
            .map(|at| places.number(at, 0) as usize)
            .collect();
        if !places.is_sorted() {
            return Err(ErrorKind::Broken.because("its sparse indices are out of order"));
        }
        let values = Column::new(
            buffers,
            values.buffer_view,
            values.byte_offset.0,
            component,
            N,
            count.0,
        )?;
        Ok((places, values))
    }

    pub(super) fn get(&self, index: usize) -> [f64; N] {
        debug_assert!(index < self.len);
        let replaced = (self.sparse.as_ref())
            .and_then(|(indices, values)| Some((values, indices.binary_search(&index).ok()?)));
        let Some((column, at)) = replaced.or(self.dense.as_ref().map(|dense| (dense, index)))
        else {
            return [0.0; N];
        };
        let numbers = array::from_fn(|axis| column.number(at, axis));
        self.unit.map_or(numbers, |unit| {
            numbers.map(|number| (number / unit).max(-1.0))
        })
    }
}

fn greatest_of(component: ComponentType) -> Option<f64> {
    match component {
        ComponentType::I8 => Some(i8::MAX.into()),
        ComponentType::U8 => Some(u8::MAX.into()),
        ComponentType::I16 => Some(i16::MAX.into()),
        ComponentType::U16 => Some(u16::MAX.into()),
        ComponentType::U32 | ComponentType::F32 => None,
    }
}

struct Column<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: ComponentType,
}

impl<'a> Column<'a> {
    /// `count` elements of `width` numbers, from `offset` in `view`.
    fn new(
        buffers: &'a Buffers<'_>,
        view: Index<View>,
        offset: u64,
        component: ComponentType,
        width: usize,
        count: u64,
    ) -> Result<Self, Problem> {
        let (bytes, stride) = buffers.view(view)?;
        let size = width * component.size();
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(size);
        if stride < size {
            return Err(ErrorKind::Broken.because("its elements are longer than their stride"));
        }
        let bytes = &bytes[offset.min(bytes.len() as u64) as usize..];
        let room = bytes
            .len()
            .checked_sub(size)
            .map_or(0, |rest| rest / stride + 1);
        if count > room as u64 {
            return Err(ErrorKind::Broken.because(format!(
                "its count is {count}, but its buffer view holds {room}"
            )));
        }
        Ok(Self {
            bytes,
            stride,
            component,
        })
    }

    fn number(&self, element: usize, axis: usize) -> f64 {
        let bytes = &self.bytes[element * self.stride + axis * self.component.size()..];
        match self.component {
            ComponentType::I8 => bytes[0].cast_signed().into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes(array::from_fn(|at| bytes[at])).into(),
            ComponentType::U16 => u16::from_le_bytes(array::from_fn(|at| bytes[at])).into(),
            ComponentType::U32 => u32::from_le_bytes(array::from_fn(|at| bytes[at])).into(),
            ComponentType::F32 => f32::from_le_bytes(array::from_fn(|at| bytes[at])).into(),
        }
    }
}
