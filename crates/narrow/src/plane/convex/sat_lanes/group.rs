//! The polygons and the contacts of a group of pairs.

use fearless_simd::prelude::*;
use glam::Vec2;
use jostle_geometry::Pose;
use jostle_geometry::plane::{SmallPolygon, rounded_rotation_of};
use jostle_runtime::transposed;

use crate::Manifold;
use crate::plane::convex::vectors::{LANES, Vectors, in_lane};

/// How many pairs make a group.
pub(crate) const GROUP: usize = LANES;

/// So many corners are transposed at once.
pub(super) const HALF: usize = LANES / 2;

/// The x and the y of a vector for each pair.
pub(super) type Column = [[f32; GROUP]; 2];

/// One polygon of each pair.
pub(crate) struct Polygons<'a> {
    pub polygons: [&'a SmallPolygon; GROUP],
    pub poses: [&'a Pose; GROUP],
    /// Whether every anchor is its shape's origin. Only corners and normals are then read.
    pub are_centered: bool,
}

/// The contact of each pair.
#[derive(Default)]
pub(crate) struct Contacts {
    pub(super) points: [Column; 2],
    pub(super) normals: Column,
    pub(super) depths: [f32; GROUP],
    /// A bit for each pair that needs a more precise method.
    pub undecided: u64,
}

impl Polygons<'_> {
    /// Placeholders in all lanes.
    pub(crate) const NONE: Self = Self {
        polygons: [&SmallPolygon::NONE; GROUP],
        poses: [&Pose::IDENTITY; GROUP],
        are_centered: true,
    };

    /// The four corners from `first` on: the first ones of all polygons, then the second ones, and so on.
    #[inline(always)]
    pub(super) fn corners<S: Simd>(&self, simd: S, first: usize) -> [Vectors<S>; HALF] {
        self.transposed(
            simd,
            first,
            #[inline(always)]
            |polygon| &polygon.corners,
        )
    }

    /// The same for the normals of the edges that leave them.
    #[inline(always)]
    pub(super) fn normals<S: Simd>(&self, simd: S, first: usize) -> [Vectors<S>; HALF] {
        self.transposed(
            simd,
            first,
            #[inline(always)]
            |polygon| &polygon.normals,
        )
    }

    #[inline(always)]
    pub(super) fn rotations<S: Simd>(&self, simd: S) -> Vectors<S> {
        Vectors::from_fn(
            simd,
            #[inline(always)]
            |lane| rounded_rotation_of(self.poses[lane]),
        )
    }

    #[inline(always)]
    pub(super) fn anchored(&self, lane: usize) -> (Vec2, &Pose) {
        (self.polygons[lane].anchor, self.poses[lane])
    }

    #[inline(always)]
    fn transposed<S: Simd>(
        &self,
        simd: S,
        first: usize,
        vectors: impl Fn(&SmallPolygon) -> &[[f32; LANES]; 2],
    ) -> [Vectors<S>; HALF] {
        let x = transposed(
            simd,
            #[inline(always)]
            |pair| &vectors(self.polygons[pair])[0][first..first + HALF],
        );
        let y = transposed(
            simd,
            #[inline(always)]
            |pair| &vectors(self.polygons[pair])[1][first..first + HALF],
        );
        [
            Vectors { x: x[0], y: y[0] },
            Vectors { x: x[1], y: y[1] },
            Vectors { x: x[2], y: y[2] },
            Vectors { x: x[3], y: y[3] },
        ]
    }
}

#[inline(always)]
pub(super) fn positions<S: Simd>(simd: S, poses: &[&Pose; GROUP]) -> Vectors<S> {
    Vectors::from_fn(
        simd,
        #[inline(always)]
        |lane| poses[lane].position(),
    )
}

impl Contacts {
    /// A negative depth says that the pair is apart.
    #[inline(always)]
    pub(crate) fn manifold(&self, lane: usize) -> Manifold {
        Manifold {
            points: [
                in_lane(&self.points[0], lane),
                in_lane(&self.points[1], lane),
            ],
            normal: in_lane(&self.normals, lane),
            depth: self.depths[lane % GROUP],
        }
    }
}
