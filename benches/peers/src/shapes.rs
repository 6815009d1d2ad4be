//! The same shapes and poses for Box2D and parry.

use boxdd_sys::ffi::{self, b2Circle, b2LocalManifold, b2Polygon, b2Rot, b2Transform, b2Vec2};
use jostle::{Aabb2, Pose, Shape, ShapeKind, Vec2};
use jostle_scenes::ShapeScene;
use parry2d::shape::SharedShape;

/// A pose with its cosine and sine worked out ahead, as jostle's has.
#[derive(Clone, Copy)]
pub struct Transform {
    position: Vec2,
    rotation: Vec2,
}

impl From<&Pose> for Transform {
    fn from(pose: &Pose) -> Self {
        Self {
            position: pose.position(),
            rotation: Vec2::from_angle(pose.angle()),
        }
    }
}

/// Polygons are boxed, so that circles lie close together in memory.
pub enum Box2dShape {
    Circle(b2Circle),
    Polygon(Box<b2Polygon>),
}

impl From<&Shape> for Box2dShape {
    fn from(shape: &Shape) -> Self {
        match shape.kind() {
            ShapeKind::Circle(_, radius) => Self::Circle(b2Circle {
                center: b2Vec2 { x: 0.0, y: 0.0 },
                radius,
            }),
            ShapeKind::Convex(corners) => {
                let corners: Vec<b2Vec2> = corners
                    .iter()
                    .map(|&Vec2 { x, y }| b2Vec2 { x, y })
                    .collect();
                // SAFETY: the pointer and the count describe `corners`, and the hull outlives the call.
                Self::Polygon(Box::new(unsafe {
                    ffi::b2MakePolygon(
                        &ffi::b2ComputeHull(corners.as_ptr(), corners.len() as i32),
                        0.0,
                    )
                }))
            }
            other => unreachable!("the scenes have no {other:?}"),
        }
    }
}

impl Box2dShape {
    #[inline]
    pub fn bounds(&self, at: &Transform) -> Aabb2 {
        let (min, max) = match self {
            Self::Circle(circle) => (Vec2::splat(-circle.radius), Vec2::splat(circle.radius)),
            Self::Polygon(polygon) => {
                let turned = polygon.vertices[..polygon.count as usize]
                    .iter()
                    .map(|corner| at.rotation.rotate(Vec2::new(corner.x, corner.y)));
                turned.fold((Vec2::MAX, Vec2::MIN), |(min, max), corner| {
                    (min.min(corner), max.max(corner))
                })
            }
        };
        Aabb2::new(at.position + min, at.position + max)
    }

    /// The manifold, if the shapes meet. It stays in the first shape's coordinates, in Box2D's favour.
    #[inline]
    pub fn collide(
        &self,
        here: &Transform,
        other: &Self,
        there: &Transform,
    ) -> Option<b2LocalManifold> {
        let relative = |from: &Transform, to: &Transform| {
            let inverse = from.rotation * Vec2::new(1.0, -1.0);
            let p = inverse.rotate(to.position - from.position);
            let q = inverse.rotate(to.rotation);
            b2Transform {
                p: b2Vec2 { x: p.x, y: p.y },
                q: b2Rot { c: q.x, s: q.y },
            }
        };
        // SAFETY: each pointer comes from a reference to a valid shape.
        let manifold = unsafe {
            match (self, other) {
                (Self::Circle(a), Self::Circle(b)) => {
                    ffi::b2CollideCircles(a, b, relative(here, there))
                }
                (Self::Polygon(a), Self::Circle(b)) => {
                    ffi::b2CollidePolygonAndCircle(&**a, b, relative(here, there))
                }
                (Self::Circle(a), Self::Polygon(b)) => {
                    ffi::b2CollidePolygonAndCircle(&**b, a, relative(there, here))
                }
                (Self::Polygon(a), Self::Polygon(b)) => {
                    ffi::b2CollidePolygons(&**a, &**b, relative(here, there))
                }
            }
        };
        manifold.points[..manifold.pointCount as usize]
            .iter()
            .any(|point| point.separation <= 0.0)
            .then_some(manifold)
    }
}

pub fn parry_shape(shape: &Shape) -> SharedShape {
    match shape.kind() {
        ShapeKind::Circle(_, radius) => SharedShape::ball(radius),
        ShapeKind::Convex(corners) => SharedShape::convex_polyline(
            corners
                .iter()
                .map(|corner| corner.to_array().into())
                .collect(),
        )
        .expect("it is convex"),
        other => unreachable!("the scenes have no {other:?}"),
    }
}

pub fn parry_pose(pose: &Pose) -> parry2d::math::Pose {
    parry2d::math::Pose::new(pose.position().to_array().into(), pose.angle())
}

/// Each frame's poses, converted.
pub fn baked<T>(shaped: &ShapeScene, convert: impl Fn(&Pose) -> T) -> Vec<Vec<T>> {
    shaped
        .poses
        .iter()
        .map(|poses| poses.iter().map(&convert).collect())
        .collect()
}
