//! The triangles of a glTF primitive.

use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::validation::Checked::Valid;

use super::accessor::Accessor;
use super::buffers::Buffers;
use crate::ErrorKind;
use crate::error::Problem;
use crate::part::Triangle;

pub(super) struct Primitive<'a> {
    mode: Mode,
    positions: Accessor<'a, 3>,
    indices: Option<Accessor<'a, 1>>,
}

impl<'a> Primitive<'a> {
    /// `None` for points and lines, and for one without positions.
    pub(super) fn new(
        buffers: &'a Buffers<'_>,
        primitive: &mesh::Primitive,
    ) -> Result<Option<Self>, Problem> {
        let Valid(mode) = primitive.mode else {
            return Err(ErrorKind::Broken.because("a primitive has no valid mode"));
        };
        let is_surface = matches!(
            mode,
            Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan
        );
        let positions = primitive.attributes.get(&Valid(Semantic::Positions));
        let Some(&positions) = positions.filter(|_| is_surface) else {
            return Ok(None);
        };
        let this = Self {
            mode,
            positions: Accessor::new(buffers, positions)?,
            indices: primitive
                .indices
                .map(|indices| Accessor::new(buffers, indices))
                .transpose()?,
        };
        let count = this.corner_count();
        if mode == Mode::Triangles && !count.is_multiple_of(3) {
            return Err(ErrorKind::Broken.because(format!(
                "a list of triangles has {count} corners, which is no multiple of three"
            )));
        }
        Ok(Some(this))
    }

    fn corner_count(&self) -> usize {
        self.indices
            .as_ref()
            .map_or(self.positions.len, |indices| indices.len)
    }

    pub(super) fn triangle_count(&self) -> usize {
        match self.mode {
            Mode::Triangles => self.corner_count() / 3,
            _ => self.corner_count().saturating_sub(2),
        }
    }

    pub(super) fn triangle(&self, at: usize) -> Result<Triangle, Problem> {
        let corners = match self.mode {
            // Every other one is flipped, so that all wind one way.
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        let vertex_of = |corner| {
            self.indices
                .as_ref()
                .map_or(corner as f64, |indices| indices.get(corner)[0])
        };
        let vertices = corners.map(vertex_of);
        let count = self.positions.len;
        let is_index =
            |vertex: f64| (0.0..count as f64).contains(&vertex) && vertex as usize as f64 == vertex;
        if let Some(bad) = vertices.into_iter().find(|&vertex| !is_index(vertex)) {
            return Err(ErrorKind::Broken.because(format!(
                "a triangle has the index {bad}, but there are {count} vertices"
            )));
        }
        Ok(vertices.map(|vertex| self.positions.get(vertex as usize).into()))
    }
}
