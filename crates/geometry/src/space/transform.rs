//! A shape at another place in its own coordinates.

use glam::{DVec3, Vec3};
use jostle_boxes::Aabb3;

use super::piece::Piece;
use super::pose::{Pose3, rotation_of};
use super::shape::{Shape3, Source, piece_of};
use crate::error::ShapeError;

impl Shape3 {
    /// The same shape, moved by `offset` in its own coordinates, with its corners rounded to `f32`.
    pub fn translated(&self, offset: Vec3) -> Result<Self, ShapeError> {
        self.transformed(Pose3::at(offset))
    }

    /// The same shape, turned and moved by `pose` in its own coordinates, with its corners rounded to `f32`.
    ///
    /// A box becomes a hull, unless it ends along the axes again.
    pub fn transformed(&self, pose: Pose3) -> Result<Self, ShapeError> {
        let place = |point: Vec3| pose.transform_point(point);
        let keeps_axes = || {
            let numbers = rotation_of(&pose).to_cols_array();
            numbers
                .as_chunks()
                .0
                .iter()
                .all(|&axis| DVec3::from(axis).abs().max_element() == 1.0)
        };
        match piece_of(self).map_err(|composite| &composite.source) {
            Ok(Piece::Sphere(center, radius)) => Self::sphere_at(place(center), radius),
            Ok(Piece::Capsule([a, b], radius)) => Self::capsule(place(a), place(b), radius),
            Ok(Piece::Box(aabb)) if pose.is_finite() && keeps_axes() => {
                let [a, b] = [aabb.min(), aabb.max()].map(place);
                Self::aabb(Aabb3::new(a.min(b), a.max(b)))
            }
            Ok(piece) => Self::convex_hull(&piece.corners().map(place).collect::<Vec<_>>()),
            Err(Source::Mesh {
                vertices,
                triangles,
                ..
            }) => Self::mesh(
                &vertices.iter().copied().map(place).collect::<Vec<_>>(),
                triangles,
            ),
            Err(Source::Compound { members, .. }) => {
                let placed = members.iter().map(|member| member.transformed(pose));
                Self::compound(placed.collect::<Result<Vec<_>, _>>()?)
            }
        }
    }
}
