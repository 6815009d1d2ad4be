//! Shapes and poses for `serde`. Saves hold these forms, so they must stay as they are: a new variant goes last.

use std::borrow::Cow;

use glam::{Quat, Vec3};
use jostle_boxes::Aabb3;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::kind::ShapeKind3;
use super::pose::Pose3;
use super::shape::Shape3;
use crate::ShapeError;
use crate::serial::NoMembers;

/// A constructor and its arguments. `M` is the members of a compound.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Shape3", rename_all = "snake_case", deny_unknown_fields)]
enum Recipe<'a, M> {
    Sphere {
        radius: f32,
    },
    SphereAt {
        center: Vec3,
        radius: f32,
    },
    Capsule {
        ends: [Vec3; 2],
        radius: f32,
    },
    Aabb(Aabb3),
    ConvexHull(Cow<'a, [Vec3]>),
    Mesh {
        vertices: Cow<'a, [Vec3]>,
        triangles: Cow<'a, [[u32; 3]]>,
    },
    Compound(M),
}

impl<M> Recipe<'_, M> {
    fn shape(
        self,
        compound: impl FnOnce(M) -> Result<Shape3, ShapeError>,
    ) -> Result<Shape3, ShapeError> {
        match self {
            Self::Sphere { radius } => Shape3::sphere(radius),
            Self::SphereAt { center, radius } => Shape3::sphere_at(center, radius),
            Self::Capsule {
                ends: [a, b],
                radius,
            } => Shape3::capsule(a, b, radius),
            Self::Aabb(aabb) => Shape3::aabb(aabb),
            Self::ConvexHull(corners) => Shape3::convex_hull(&corners),
            Self::Mesh {
                vertices,
                triangles,
            } => Shape3::mesh(&vertices, &triangles),
            Self::Compound(members) => compound(members),
        }
    }
}

impl Serialize for Shape3 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sphere = |center: Vec3, radius: f32| match center.to_array().map(f32::to_bits) {
            [0, 0, 0] => Recipe::Sphere { radius },
            _ => Recipe::SphereAt { center, radius },
        };
        let recipe = match self.kind() {
            ShapeKind3::Point(point) => sphere(point, 0.0),
            ShapeKind3::Sphere(center, radius) => sphere(center, radius),
            ShapeKind3::Segment(ends) => Recipe::Capsule { ends, radius: 0.0 },
            ShapeKind3::Capsule(ends, radius) => Recipe::Capsule { ends, radius },
            ShapeKind3::Aabb(aabb) => Recipe::Aabb(aabb),
            ShapeKind3::Triangle(corners) => Recipe::ConvexHull(corners.to_vec().into()),
            ShapeKind3::Hull => Recipe::ConvexHull(self.vertices().into()),
            ShapeKind3::Mesh => Recipe::Mesh {
                vertices: self.vertices().into(),
                triangles: self.triangles().into(),
            },
            ShapeKind3::Compound => Recipe::Compound(self.members()),
        };
        recipe.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shape3 {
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

serde_for_pose!(Pose3, "Pose3", PoseFields, Vec3, rotation: Quat);
