//! What queries return. `V` is `Vec2` in the plane and `Vec3` in space. `P` is the type of a point, which is
//! the same unless the world is wide.

use crate::{BodyId, Hit, MeshPoint, Vec2, Vec3, Vector};

/// Where a ray or a moving shape meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyHit<V = Vec2, P = V> {
    pub(crate) id: BodyId,
    pub(crate) hit: Hit<V, P>,
}

impl<V: Vector, P: Copy> BodyHit<V, P> {
    /// The body.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// When, as a multiple of the ray's direction or of the motion. It is 0 if they start in contact.
    pub fn t(&self) -> f32 {
        self.hit.t()
    }

    /// Where, in the world.
    pub fn point(&self) -> P {
        self.hit.point()
    }

    /// A unit vector out of the body.
    pub fn normal(&self) -> V {
        self.hit.normal()
    }
}

impl<P> BodyHit<Vec3, P> {
    /// The triangle that was hit and where in it, as [`Hit::mesh_point`] gives it.
    pub fn mesh_point(&self) -> Option<MeshPoint> {
        self.hit.mesh_point()
    }
}

/// A body near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Nearby<P = Vec2> {
    pub(crate) id: BodyId,
    pub(crate) distance: f32,
    pub(crate) point: P,
}

impl<P: Copy> Nearby<P> {
    /// The body.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// The distance to its shape, which is 0 from inside.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The nearest point of its shape.
    pub fn point(&self) -> P {
        self.point
    }
}

/// A body near another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbor {
    pub(crate) id: BodyId,
    pub(crate) distance: f32,
}

impl Neighbor {
    /// The body.
    #[inline]
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// The distance between the two bodies' positions.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }
}
