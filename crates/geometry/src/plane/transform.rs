//! Moving and turning a shape within its own coordinates.

use glam::Vec2;
use jostle_boxes::Aabb2;

use super::hull::corners_of;
use super::kind::ShapeKind;
use super::mesh::TriangleMesh;
use super::pose::Pose;
use super::shape::Shape;
use super::trace::{Border, trace};
use crate::error::ShapeError;

impl Shape {
    /// The same shape moved by `offset`, with its corners rounded to `f32`.
    ///
    /// This is how a hitbox is set off from its body's origin. It turns with the body.
    pub fn translated(&self, offset: Vec2) -> Result<Self, ShapeError> {
        self.transformed(Pose::at(offset))
    }

    /// The same shape turned and moved as `pose` would, with its corners rounded to `f32`.
    ///
    /// A box or a tile map that is turned becomes a polygon.
    pub fn transformed(&self, pose: Pose) -> Result<Self, ShapeError> {
        let place = |point: Vec2| pose.transform_point(point);
        let place_all = |points: &[Vec2]| points.iter().copied().map(place).collect::<Vec<_>>();
        let area_within = |rings: &[Vec<Vec2>]| {
            Self::even_odd(&rings.iter().map(|ring| place_all(ring)).collect::<Vec<_>>())
        };
        let is_upright = pose.angle() == 0.0;
        match self.kind() {
            _ if pose == Pose::IDENTITY => Ok(self.clone()),
            ShapeKind::Point(point) => Self::point(place(point)),
            ShapeKind::Circle(center, radius) => Self::circle_at(place(center), radius),
            ShapeKind::Segment([a, b]) => Self::segment(place(a), place(b)),
            ShapeKind::Capsule([a, b], radius) => Self::capsule(place(a), place(b), radius),
            ShapeKind::Aabb(aabb) if is_upright => {
                Self::aabb(Aabb2::new(place(aabb.min()), place(aabb.max())))
            }
            ShapeKind::Aabb(aabb) => Self::convex_hull(&place_all(&corners_of(&aabb))),
            // Rounding can dent a nearly straight corner or cross two close edges, which these mend.
            ShapeKind::Convex(corners) => Self::convex_hull(&place_all(corners)),
            ShapeKind::Area(rings) => area_within(rings),
            ShapeKind::Polyline(points) => Self::polyline(&place_all(points)),
            ShapeKind::Mesh(vertices, triangles) => {
                Ok(TriangleMesh::new(&place_all(vertices), triangles)?.shape())
            }
            ShapeKind::Compound(members) => Self::compound(
                members
                    .iter()
                    .map(|member| member.transformed(pose))
                    .collect::<Result<Vec<_>, _>>()?,
            ),
            ShapeKind::Tiles {
                mask,
                origin,
                cell_size,
            } if is_upright => Self::tiles_at(mask.clone(), place(origin), cell_size),
            ShapeKind::Tiles { .. } => match &trace(self)[..] {
                [Border::Rings(rings)] if !rings.is_empty() => area_within(rings),
                _ => Ok(self.clone()),
            },
        }
    }
}
