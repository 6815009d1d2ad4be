//! What the queries return. `V` is `Vec2` in the plane and `Vec3` in space. `P` is the type of a point, which is
//! the same unless it comes from a wide world.

use std::fmt;
use std::ops::Neg;

use glam::{DVec2, DVec3, Vec2, Vec3};
use jostle_geometry::{MeshPoint, mesh_point};

/// How two closed shapes stand to each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// They have no point in common.
    #[default]
    Apart,
    /// They have points in common, but only on a border.
    Touching,
    /// Their interiors meet. A point or segment overlaps an area where it reaches the interior, and
    /// two segments overlap where they cross at a point inside both.
    Overlapping,
}

impl Relation {
    /// `apart`, `touching` or `overlapping`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Apart => "apart",
            Self::Touching => "touching",
            Self::Overlapping => "overlapping",
        }
    }

    /// The relation of shapes whose distance, negative where they overlap, has this sign.
    pub(crate) fn of_gap(sign: std::cmp::Ordering) -> Self {
        match sign {
            std::cmp::Ordering::Less => Self::Overlapping,
            std::cmp::Ordering::Equal => Self::Touching,
            std::cmp::Ordering::Greater => Self::Apart,
        }
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Where and how deeply two shapes meet.
#[doc(alias = "MTV")]
#[derive(Clone, Copy, PartialEq)]
pub struct Manifold<V = Vec2, P = V> {
    /// Equal points count as one.
    pub(crate) points: [P; 2],
    pub(crate) normal: V,
    /// Its sign is the relation. Within the engine, a negative one stands for "no contact", which
    /// spares a branch that is hard to predict. The other numbers then have no meaning.
    pub(crate) depth: f32,
}

/// A placeholder, whose relation is `Apart` and whose depth is negative. No query returns it.
impl<V: Copy + Default, P: Copy + Default> Default for Manifold<V, P> {
    #[inline]
    fn default() -> Self {
        Self {
            points: [P::default(); 2],
            normal: V::default(),
            depth: -1.0,
        }
    }
}

impl<V: Copy, P: Copy + PartialEq> Manifold<V, P> {
    /// A unit vector from the first shape toward the second.
    #[inline]
    pub fn normal(&self) -> V {
        self.normal
    }

    /// How far the second shape must move along the normal to be only touching; 0 if it already is.
    #[inline]
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// One or two points in the world, and in space one, each midway between the two surfaces.
    #[inline]
    pub fn points(&self) -> &[P] {
        &self.points[..1 + usize::from(self.points[0] != self.points[1])]
    }

    /// Touching or overlapping.
    #[inline]
    pub fn relation(&self) -> Relation {
        if self.depth > 0.0 {
            Relation::Overlapping
        } else if self.depth == 0.0 {
            Relation::Touching
        } else {
            Relation::Apart
        }
    }

    /// The same contact as the second shape sees it.
    #[inline]
    #[must_use]
    pub fn flipped(self) -> Self
    where
        V: Neg<Output = V>,
    {
        Self {
            normal: -self.normal,
            ..self
        }
    }
}

impl<V: Copy + fmt::Debug, P: Copy + PartialEq + fmt::Debug> fmt::Debug for Manifold<V, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Manifold")
            .field("relation", &self.relation()))
        .field("normal", &self.normal)
        .field("depth", &self.depth)
        .field("points", &self.points())
        .finish()
    }
}

impl Manifold {
    /// Rounds a contact that was worked out in `f64`.
    #[inline(always)]
    pub(crate) fn rounded(
        relation: Relation,
        normal: DVec2,
        depth: f64,
        points: [DVec2; 2],
    ) -> Self {
        debug_assert_ne!(relation, Relation::Apart);
        let points = [narrowed(points[0]), narrowed(points[1])];
        Self {
            normal: normal.as_vec2(),
            depth: rounded_depth(relation, depth),
            points,
        }
    }
}

/// A manifold with one point, which overlaps if it has a depth.
pub fn manifold_at<V: Copy>(point: V, normal: V, depth: f32) -> Manifold<V> {
    let relation = if depth > 0.0 {
        Relation::Overlapping
    } else {
        Relation::Touching
    };
    Manifold {
        normal,
        depth: rounded_depth(relation, depth.into()),
        points: [point; 2],
    }
}

/// The points, normal and depth of a manifold, for one who stores them more tightly.
#[inline(always)]
pub fn parts_of_manifold<V, P>(manifold: Manifold<V, P>) -> ([P; 2], V, f32) {
    (manifold.points, manifold.normal, manifold.depth)
}

/// The manifold that has those.
#[inline(always)]
pub fn manifold_of_parts<V, P>(points: [P; 2], normal: V, depth: f32) -> Manifold<V, P> {
    Manifold {
        points,
        normal,
        depth,
    }
}

/// The same manifold with its points in other coordinates.
#[inline(always)]
pub fn manifold_in<V, P: Copy, Q>(
    manifold: Manifold<V, P>,
    convert: impl Fn(P) -> Q,
) -> Manifold<V, Q> {
    let Manifold {
        points: [first, second],
        normal,
        depth,
    } = manifold;
    Manifold {
        points: [convert(first), convert(second)],
        normal,
        depth,
    }
}

/// Zero exactly where shapes touch, and finite.
#[inline(always)]
pub(crate) fn rounded_depth(relation: Relation, depth: f64) -> f32 {
    match relation {
        // At least the smallest number above zero, since the sign is the relation.
        Relation::Overlapping => (depth as f32).clamp(f32::from_bits(1), f32::MAX),
        _ => 0.0,
    }
}

/// The nearest finite point of `f32`.
#[inline(always)]
pub fn narrowed(point: DVec2) -> Vec2 {
    point
        .clamp(Vec2::MIN.as_dvec2(), Vec2::MAX.as_dvec2())
        .as_vec2()
}

/// The same in space.
#[inline(always)]
pub fn narrowed3(point: DVec3) -> Vec3 {
    point.as_vec3().clamp(Vec3::MIN, Vec3::MAX)
}

/// A unit vector without the noise of `f64`, which `f32` would show where a coordinate should be zero.
#[inline]
pub(crate) fn rounded_normal(normal: DVec3) -> Vec3 {
    const NOISE: f64 = 1e-11;
    normal
        .map(|part| if part.abs() < NOISE { 0.0 } else { part })
        .as_vec3()
}

/// Where a ray or a moving shape first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<V = Vec2, P = V> {
    pub(crate) t: f32,
    pub(crate) point: P,
    pub(crate) normal: V,
    pub(crate) on_mesh: Option<OnMesh>,
}

/// A [`MeshPoint`] in half the room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OnMesh {
    triangle: u32,
    /// Those of its second and third corner.
    weights: [f32; 2],
}

impl OnMesh {
    #[inline]
    pub(crate) fn new(triangle: u32, [_, second, third]: [f64; 3]) -> Self {
        let weights = [second, third].map(|weight| (weight as f32).clamp(0.0, 1.0) + 0.0);
        Self { triangle, weights }
    }
}

/// A hit from its parts.
#[inline]
pub fn hit_at<V, P>(t: f32, point: P, normal: V) -> Hit<V, P> {
    Hit {
        t,
        point,
        normal,
        on_mesh: None,
    }
}

/// The same hit at another time and point.
#[inline]
pub fn hit_moved_to<V, P>(hit: Hit<V>, t: f32, point: P) -> Hit<V, P> {
    Hit {
        t,
        point,
        normal: hit.normal,
        on_mesh: hit.on_mesh,
    }
}

impl<P> Hit<Vec3, P> {
    /// The triangle that was hit and where in it, if the shape is a [mesh](jostle_geometry::Shape3::mesh). In a
    /// compound, it is counted within the member that was hit.
    #[doc(alias = "barycentric", alias = "triangle", alias = "face")]
    pub fn mesh_point(&self) -> Option<MeshPoint> {
        let OnMesh {
            triangle,
            weights: [second, third],
        } = self.on_mesh?;
        Some(mesh_point(
            triangle as usize,
            [(1.0 - second - third).max(0.0), second, third],
        ))
    }
}

impl<V: Copy, P: Copy> Hit<V, P> {
    /// When, as a multiple of the ray's direction or of the motion. It is 0 if they start in contact.
    #[inline]
    pub fn t(&self) -> f32 {
        self.t
    }

    /// Where, in the world.
    #[inline]
    pub fn point(&self) -> P {
        self.point
    }

    /// A unit vector out of the shape that was hit.
    #[inline]
    pub fn normal(&self) -> V {
        self.normal
    }
}

/// The shortest way between two shapes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closest<V = Vec2> {
    pub(crate) distance: f32,
    pub(crate) points: [V; 2],
}

impl<V: Copy> Closest<V> {
    /// Its length, which is 0 exactly if the shapes touch or overlap.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// Its end on the first shape and on the second. Shapes that meet give a point of contact twice.
    #[inline]
    pub fn points(&self) -> [V; 2] {
        self.points
    }
}

/// A shortest way from its parts.
pub fn closest_at<P>(distance: f32, points: [P; 2]) -> Closest<P> {
    Closest { distance, points }
}
