//! Polygons of up to eight corners, with all edges tested at once by separating axes.

use std::hint::select_unpredictable;

use fearless_simd::{f32x8, f64x8, prelude::*};
use glam::{DVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::form::{SmallPolygon, rotation_of};

use super::clip::Face;
use super::{ROUNDING, Undecided};
use crate::{Manifold, Relation};

const LANES: usize = SmallPolygon::LANES;

/// Eight vectors.
#[derive(Clone, Copy)]
struct Vectors<S: Simd> {
    x: f64x8<S>,
    y: f64x8<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn turned(self, rotation: DVec2) -> Self {
        Self {
            x: self.x * rotation.x - self.y * rotation.y,
            y: self.x * rotation.y + self.y * rotation.x,
        }
    }

    #[inline(always)]
    fn moved(self, by: DVec2) -> Self {
        Self {
            x: self.x + by.x,
            y: self.y + by.y,
        }
    }

    #[inline(always)]
    fn dot(self, other: DVec2) -> f64x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    fn dot_each(self, other: Self) -> f64x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    fn next(self) -> Self {
        Self {
            x: self.x.rotate_elements_left::<1>(),
            y: self.y.rotate_elements_left::<1>(),
        }
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> DVec2 {
        DVec2::new(self.x[lane % LANES], self.y[lane % LANES])
    }
}

/// A polygon's corners, and the outward unit normal of the edge that leaves each.
#[derive(Clone, Copy)]
struct Edges<S: Simd> {
    corners: Vectors<S>,
    normals: Vectors<S>,
    /// Zero, and infinity in spare lanes: added to or taken from a value, it puts them out of the running.
    spare: f64x8<S>,
}

impl<S: Simd> Edges<S> {
    #[inline(always)]
    fn load(simd: S, polygon: &SmallPolygon) -> Self {
        let corners = Vectors {
            x: widened(simd, &polygon.x),
            y: widened(simd, &polygon.y),
        };
        let (next, inverse) = (
            corners.next(),
            f64x8::load_array_ref(simd, &polygon.inverse_length),
        );
        let normals = Vectors {
            x: (next.y - corners.y) * inverse,
            y: (corners.x - next.x) * inverse,
        };
        let spare = inverse
            .simd_eq(0.0)
            .select(f64x8::splat(simd, f64::INFINITY), f64x8::splat(simd, 0.0));
        Self {
            corners,
            normals,
            spare,
        }
    }

    /// How far all of `other` lies beyond each edge.
    #[inline(always)]
    fn gaps_to(&self, other: &Vectors<S>) -> f64x8<S> {
        let mut least = [
            self.normals.dot(other.lane(0)),
            self.normals.dot(other.lane(1)),
        ];
        for lane in 2..LANES {
            least[lane % 2] = least[lane % 2].min(self.normals.dot(other.lane(lane)));
        }
        least[0].min(least[1]) - self.normals.dot_each(self.corners) - self.spare
    }

    #[inline(always)]
    fn reach(&self) -> f64x8<S> {
        self.corners.x.abs() + self.corners.y.abs()
    }

    #[inline(always)]
    fn ends(&self, lane: usize) -> [DVec2; 2] {
        [self.corners.lane(lane), self.corners.lane(lane + 1)]
    }
}

#[inline(always)]
fn widened<S: Simd>(simd: S, values: &[f32; LANES]) -> f64x8<S> {
    let (low, high) = f32x8::load_array_ref(simd, values).widen();
    low.combine(high)
}

/// The first lane that holds `value`.
#[inline(always)]
fn lane_of<S: Simd>(values: f64x8<S>, value: f64) -> usize {
    values.simd_eq(value).to_bitmask().trailing_zeros() as usize
}

/// The rotation that undoes `pose`'s.
#[inline(always)]
fn inverse_rotation(pose: &Pose) -> DVec2 {
    rotation_of(pose) * DVec2::new(1.0, -1.0)
}

/// Takes a contact in the coordinates of the shape at `pose` out into the world.
#[inline(always)]
fn in_world(pose: &Pose, normal: DVec2, depth: f64, points: [DVec2; 2]) -> Manifold {
    let (rotation, position) = (rotation_of(pose), pose.position().as_dvec2());
    let points = [
        position + rotation.rotate(points[0]),
        position + rotation.rotate(points[1]),
    ];
    Manifold::rounded(
        Relation::Overlapping,
        rotation.rotate(normal),
        depth,
        points,
    )
}

#[inline(always)]
pub(crate) fn with_polygon<S: Simd>(
    simd: S,
    a: &SmallPolygon,
    pose_a: &Pose,
    b: &SmallPolygon,
    pose_b: &Pose,
) -> Result<Option<Manifold>, Undecided> {
    let into_a = inverse_rotation(pose_a);
    let rotation = into_a.rotate(rotation_of(pose_b));
    let offset = into_a.rotate(pose_b.position().as_dvec2() - pose_a.position().as_dvec2());
    let (a, b) = (Edges::load(simd, a), Edges::load(simd, b));
    let tolerance =
        ROUNDING * (2.0 * a.reach().max(b.reach()).reduce_max() + offset.abs().element_sum());
    let b = Edges {
        corners: b.corners.turned(rotation).moved(offset),
        normals: b.normals.turned(rotation),
        ..b
    };

    let (gaps_a, gaps_b) = (a.gaps_to(&b.corners), b.gaps_to(&a.corners));
    let gap = gaps_a.max(gaps_b).reduce_max();
    if gap > tolerance {
        return Ok(None);
    }
    if gap >= -tolerance {
        return Err(Undecided);
    }

    let winners = gaps_a.simd_eq(gap).to_bitmask() | gaps_b.simd_eq(gap).to_bitmask() << LANES;
    let lane = winners.trailing_zeros() as usize;
    let (reference, incident) = select_unpredictable(lane < LANES, (&a, &b), (&b, &a));
    let face = Face {
        ends: reference.ends(lane),
        normal: reference.normals.lane(lane),
        radius: 0.0,
    };
    let facing = incident.normals.dot(face.normal) + incident.spare;
    let points = face.contact_points(
        incident.ends(lane_of(facing, facing.reduce_min())),
        0.0,
        tolerance,
    );
    let normal = face.normal * select_unpredictable(lane < LANES, 1.0, -1.0);
    Ok(Some(in_world(pose_a, normal, -gap, points)))
}

#[inline(always)]
pub(crate) fn with_circle<S: Simd>(
    simd: S,
    polygon: &SmallPolygon,
    pose: &Pose,
    center: Vec2,
    radius: f32,
) -> Result<Option<Manifold>, Undecided> {
    let center = inverse_rotation(pose).rotate(center.as_dvec2() - pose.position().as_dvec2());
    let (edges, radius) = (Edges::load(simd, polygon), f64::from(radius));
    let tolerance = ROUNDING * (edges.reach().reduce_max() + center.abs().element_sum() + radius);

    // The way from the centre to each edge, across it and along it.
    let (starts, normals) = (edges.corners.moved(-center), edges.normals);
    let tangents = Vectors {
        x: -normals.y,
        y: normals.x,
    };
    let across = -normals.dot_each(starts);
    let along = tangents.dot_each(starts).max(0.0) + tangents.dot_each(starts.next()).min(0.0);
    let squares = across * across + along * along + edges.spare;
    let least = squares.reduce_min();
    let (lane, distance) = (lane_of(squares, least) % LANES, least.sqrt());

    let inside = (across - edges.spare).simd_lt(0.0).all_true();
    let depth = radius + select_unpredictable(inside, distance, -distance);
    if depth < -tolerance {
        return Ok(None);
    }
    if depth <= tolerance || distance <= tolerance {
        return Err(Undecided);
    }
    let outward = normals.lane(lane);
    let toward_center = (outward * across[lane] - outward.perp() * along[lane]) / distance;
    let normal = select_unpredictable(inside, outward, toward_center);
    Ok(Some(in_world(
        pose,
        normal,
        depth,
        [center - normal * (radius - depth * 0.5); 2],
    )))
}
