//! The contact of two shapes on one surface, as a solver wants it.

use std::fmt;
use std::ops::Neg;

use glam::Vec2;

use crate::results::Manifold;

/// The plane needs two points, and space four.
pub(crate) const MOST_POINTS: usize = 4;

/// One point of a [`SurfaceManifold`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactPoint<V = Vec2> {
    pub(crate) position: V,
    pub(crate) depth: f32,
    pub(crate) id: u64,
}

impl<V: Copy> ContactPoint<V> {
    /// Where it is in the world: midway between the two surfaces.
    #[inline]
    pub fn position(&self) -> V {
        self.position
    }

    /// How far the shapes overlap here, along the normal. At a near miss it is negative: the gap.
    #[inline]
    #[doc(alias = "gap", alias = "separation")]
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// A number that lasts as long as the same faces or corners meet, and that no other point of the
    /// same two shapes has. It is for warm starting, not for storing: a later release may change it.
    #[inline]
    #[doc(alias = "feature id")]
    pub fn id(&self) -> u64 {
        self.id
    }
}

/// Where two shapes meet, or nearly meet, on one surface.
///
/// The default is a placeholder without points, which no query returns.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SurfaceManifold<V = Vec2, P = V> {
    pub(crate) normal: V,
    /// Those past `len` are the default.
    points: [ContactPoint<P>; MOST_POINTS],
    len: u8,
}

impl<V, P: Copy + Default> SurfaceManifold<V, P> {
    pub(crate) fn new(normal: V, found: impl IntoIterator<Item = ContactPoint<P>>) -> Self {
        let mut points = [ContactPoint::default(); MOST_POINTS];
        let mut len = 0;
        for point in found {
            points[usize::from(len)] = point;
            len += 1;
        }
        debug_assert!(len > 0);
        Self {
            normal,
            points,
            len,
        }
    }
}

impl<V: Copy, P: Copy> SurfaceManifold<V, P> {
    /// A unit vector from the first shape toward the second.
    #[inline]
    pub fn normal(&self) -> V {
        self.normal
    }

    /// One or two points in the plane, and up to four in space.
    #[inline]
    pub fn points(&self) -> &[ContactPoint<P>] {
        &self.points[..usize::from(self.len)]
    }

    /// The greatest [depth](ContactPoint::depth) of its points.
    pub fn depth(&self) -> f32 {
        let depths = self.points().iter().map(ContactPoint::depth);
        depths.fold(f32::MIN, f32::max)
    }

    /// The same as the second shape sees it. The points keep their ids.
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

impl<V: Copy + fmt::Debug, P: Copy + fmt::Debug> fmt::Debug for SurfaceManifold<V, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("SurfaceManifold"))
            .field("normal", &self.normal)
            .field("points", &self.points())
            .finish()
    }
}

/// The same manifold with its points in other coordinates.
#[inline]
pub fn surface_manifold_in<V: Copy, P: Copy + Default>(
    manifold: SurfaceManifold<V>,
    convert: impl Fn(V) -> P,
) -> SurfaceManifold<V, P> {
    let mut points = [ContactPoint::default(); MOST_POINTS];
    for (converted, point) in points.iter_mut().zip(manifold.points()) {
        *converted = ContactPoint {
            position: convert(point.position),
            depth: point.depth,
            id: point.id,
        };
    }
    SurfaceManifold {
        normal: manifold.normal,
        points,
        len: manifold.len,
    }
}

/// The manifold of shapes that meet on no surface, from their contact.
pub(crate) fn of_whole<V: Copy + Default + PartialEq>(contact: Manifold<V>) -> SurfaceManifold<V> {
    let points = (contact.points().iter().zip(0..)).map(|(&position, id)| ContactPoint {
        position,
        depth: contact.depth(),
        id,
    });
    SurfaceManifold::new(contact.normal(), points)
}

/// An id made of two others, the same on every machine. The order counts.
#[inline]
pub(crate) fn joined(first: u64, second: u64) -> u64 {
    /// 2⁶⁴ over the golden ratio: odd, with its bits well spread.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let stirred = |id: u64| {
        let product = id.wrapping_add(1).wrapping_mul(SPREAD);
        product ^ (product >> 32)
    };
    stirred(stirred(first) ^ second)
}

/// A gap as the depth that users get: finite, and with no sign on a zero.
#[inline]
pub(crate) fn depth_of_gap(gap: f64) -> f32 {
    (-gap as f32).clamp(f32::MIN, f32::MAX) + 0.0
}

/// The manifold whose points have these positions, depths and ids, if they are one to four.
pub fn surface_manifold_of<V, P: Copy + Default>(
    normal: V,
    points: &[(P, f32, u64)],
) -> Option<SurfaceManifold<V, P>> {
    let found = points.iter().map(|&(position, depth, id)| ContactPoint {
        position,
        depth,
        id,
    });
    (1..=MOST_POINTS)
        .contains(&points.len())
        .then(|| SurfaceManifold::new(normal, found))
}
