//! The constructors of meshes and compounds.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::shape::{Composite, Shape3, Shared, Source, piece_of};
use crate::error::{ShapeError, check_indices, check_points3};

/// A tree numbers its lanes in 32 bits.
const MOST_PIECES: usize = 1 << 27;

impl Shape3 {
    /// A surface of one or more `triangles`, each three indices into `vertices`.
    ///
    /// It has no inside: what lies wholly within a closed mesh does not meet it. Both sides of a triangle count, so
    /// the winding does not matter. The mesh may be open or cross itself, any number of triangles may share an
    /// edge, and a triangle may have no area.
    #[doc(alias = "trimesh")]
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, ShapeError> {
        check_count(triangles.len())?;
        check_points3(vertices)?;
        check_indices(triangles, vertices.len())?;
        let corners_of = |triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize]);
        Ok(Self::of_source(Source::Mesh {
            vertices: vertices.to_vec(),
            triangles: triangles.to_vec(),
            corners: triangles.iter().map(corners_of).collect(),
        }))
    }

    /// Terrain: a [mesh](Self::mesh) from a grid of `heights`, given row by row with so many `columns`.
    ///
    /// The vertex of a column and a row is at `(column * spacing.x, height, row * spacing.y)`, so y is up. The cell
    /// that starts there has the triangle `2 * (row * (columns - 1) + column)` and the next.
    #[doc(alias = "heightmap", alias = "heightfield", alias = "terrain")]
    pub fn height_field(
        heights: &[f32],
        columns: usize,
        spacing: Vec2,
    ) -> Result<Self, ShapeError> {
        let len = heights.len();
        if columns < 2 || len / columns < 2 || !len.is_multiple_of(columns) {
            return Err(ShapeError::InvalidGrid { columns, len });
        }
        if !spacing.is_finite() || spacing.cmpeq(Vec2::ZERO).any() {
            return Err(ShapeError::InvalidCellSize(spacing));
        }
        check_count(2 * (columns - 1) * (len / columns - 1))?;
        let vertex = |(index, &height): (usize, &f32)| {
            let place = Vec2::new((index % columns) as f32, (index / columns) as f32) * spacing;
            Vec3::new(place.x, height, place.y)
        };
        let vertices: Vec<Vec3> = heights.iter().enumerate().map(vertex).collect();
        let row = columns as u32;
        let cells = (0..len as u32 - row).filter(|first| first % row != row - 1);
        let halves = |at: u32| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]];
        Self::mesh(&vertices, &cells.flat_map(halves).collect::<Vec<_>>())
    }

    /// One or more shapes as one. They may overlap; place each with [`transformed`](Self::transformed).
    pub fn compound(shapes: impl IntoIterator<Item = Self>) -> Result<Self, ShapeError> {
        let mut members = Vec::new();
        for shape in shapes {
            match shape.members() {
                [] => members.push(shape),
                nested => members.extend_from_slice(nested),
            }
        }
        let count_of = |member: &Self| piece_of(member).map_or_else(Composite::piece_count, |_| 1);
        check_count(members.iter().map(count_of).sum())?;
        let numbered = (0..).zip(&members);
        let pieces = numbered.flat_map(|(index, member)| {
            (0..count_of(member) as u32).map(move |within| [index, within])
        });
        let pieces = pieces.collect();
        Ok(Self::of_source(Source::Compound { members, pieces }))
    }

    fn of_source(source: Source) -> Self {
        Self::of_shared(Shared::Composite(Arc::new(Composite::new(source))))
    }
}

fn check_count(pieces: usize) -> Result<(), ShapeError> {
    match pieces {
        0 => Err(ShapeError::Empty),
        1..=MOST_PIECES => Ok(()),
        _ => Err(ShapeError::TooManyPieces(MOST_PIECES)),
    }
}
