//! Shapes, masks and poses for `serde`. Saves hold these forms, so they must stay as they are: a new variant goes last.

use std::borrow::Cow;

use glam::Vec2;
use jostle_boxes::Aabb2;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::kind::ShapeKind;
use super::mask::Mask;
use super::mesh::TriangleMesh;
use super::polygon::is_origin;
use super::pose::Pose;
use super::shape::Shape;
use crate::ShapeError;
use crate::serial::NoMembers;

/// A constructor and its arguments. `M` is the members of a compound.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields)]
enum Recipe<'a, M> {
    Circle {
        radius: f32,
    },
    CircleAt {
        center: Vec2,
        radius: f32,
    },
    Capsule {
        ends: [Vec2; 2],
        radius: f32,
    },
    Aabb(Aabb2),
    ConvexHull(Cow<'a, [Vec2]>),
    Area(Cow<'a, [Vec<Vec2>]>),
    Polyline(Cow<'a, [Vec2]>),
    Mesh {
        vertices: Cow<'a, [Vec2]>,
        triangles: Cow<'a, [[u32; 3]]>,
    },
    Tiles {
        mask: Cow<'a, Mask>,
        origin: Vec2,
        cell_size: Vec2,
    },
    Compound(M),
}

impl<M> Recipe<'_, M> {
    fn shape(
        self,
        compound: impl FnOnce(M) -> Result<Shape, ShapeError>,
    ) -> Result<Shape, ShapeError> {
        match self {
            Self::Circle { radius } => Shape::circle(radius),
            Self::CircleAt { center, radius } => Shape::circle_at(center, radius),
            Self::Capsule {
                ends: [a, b],
                radius,
            } => Shape::capsule(a, b, radius),
            Self::Aabb(aabb) => Shape::aabb(aabb),
            Self::ConvexHull(corners) => Shape::convex_hull(&corners),
            Self::Area(rings) => Shape::within_rings(rings.into_owned()),
            Self::Polyline(points) => Shape::polyline(&points),
            Self::Mesh {
                vertices,
                triangles,
            } => Ok(TriangleMesh::new(&vertices, &triangles)?.shape()),
            Self::Tiles {
                mask,
                origin,
                cell_size,
            } => Shape::tiles_at(mask.into_owned(), origin, cell_size),
            Self::Compound(members) => compound(members),
        }
    }
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let circle = |center: Vec2, radius: f32| {
            if is_origin(center) {
                Recipe::Circle { radius }
            } else {
                Recipe::CircleAt { center, radius }
            }
        };
        let recipe = match self.kind() {
            ShapeKind::Point(point) => circle(point, 0.0),
            ShapeKind::Circle(center, radius) => circle(center, radius),
            ShapeKind::Segment(ends) => Recipe::Capsule { ends, radius: 0.0 },
            ShapeKind::Capsule(ends, radius) => Recipe::Capsule { ends, radius },
            ShapeKind::Aabb(aabb) => Recipe::Aabb(aabb),
            ShapeKind::Convex(corners) => Recipe::ConvexHull(corners.into()),
            ShapeKind::Area(rings) => Recipe::Area(rings.into()),
            ShapeKind::Polyline(points) => Recipe::Polyline(points.into()),
            ShapeKind::Mesh(vertices, triangles) => Recipe::Mesh {
                vertices: vertices.into(),
                triangles: triangles.into(),
            },
            ShapeKind::Tiles {
                mask,
                origin,
                cell_size,
            } => Recipe::Tiles {
                mask: Cow::Borrowed(mask),
                origin,
                cell_size,
            },
            ShapeKind::Compound(members) => Recipe::Compound(members),
        };
        recipe.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let compound = |members: Vec<Recipe<'_, NoMembers>>| {
            let shapes = members
                .into_iter()
                .map(|member| member.shape(|none| match none {}));
            Self::compound(shapes.collect::<Result<Vec<_>, _>>()?)
        };
        Recipe::deserialize(deserializer)?
            .shape(compound)
            .map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Mask", deny_unknown_fields)]
struct Bitmap {
    width: u32,
    height: u32,
    /// Row by row, each from a new byte, with the leftmost cell in the lowest bit.
    cells: Vec<u8>,
}

/// The bytes of a row, and the rows. Neither is zero, so that a few bytes cannot stand for a side that takes long to check.
fn layout_of(width: u32, height: u32) -> [usize; 2] {
    [width.div_ceil(8), height].map(|count| count.max(1) as usize)
}

impl Serialize for Mask {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [width, height] = [self.width(), self.height()];
        let [bytes, rows] = layout_of(width, height);
        let row = |y: usize| (0..bytes).map(move |byte| self.run(8 * byte as i32, y as i32) as u8);
        let cells = (0..rows).flat_map(row).collect();
        Bitmap {
            width,
            height,
            cells,
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mask {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Bitmap {
            width,
            height,
            cells,
        } = Bitmap::deserialize(deserializer)?;
        let [bytes, rows] = layout_of(width, height);
        if bytes.checked_mul(rows) != Some(cells.len()) {
            let expected = format!("{rows} rows of {bytes} bytes");
            return Err(D::Error::invalid_length(cells.len(), &expected.as_str()));
        }
        let is_solid =
            |x: u32, y: u32| cells[y as usize * bytes + x as usize / 8] >> (x % 8) & 1 == 1;
        Self::from_fn(width, height, is_solid).map_err(D::Error::custom)
    }
}

serde_for_pose!(Pose, "Pose", PoseFields, Vec2, angle: f32);
