//! The face, edge or corner that a piece turns toward another.

use glam::DVec3;
use jostle_geometry::space::{Piece, corners_of_box, steady_cross};
use smallvec::SmallVec;

use super::core::Core;
use crate::surface::joined;

/// A face whose normal has a smaller cosine with a direction is seen edge on.
pub(super) const LEAST_FACING: f64 = 0.05;
/// A face with more corners is thinned out to this many, so that clipping two takes a bounded time.
const MOST_CORNERS: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub at: DVec3,
    /// It is made of its place in its shape, so the triangles that share a corner agree on it.
    pub id: u64,
}

pub(super) struct Feature {
    /// Those of a face are counter-clockwise from outside.
    pub corners: SmallVec<[Corner; 8]>,
    /// A unit vector out of a face. An edge or a corner has none.
    pub normal: Option<DVec3>,
}

impl Core<'_> {
    /// Calls `visit` with the outward unit normal of each face, and the indices of its corners.
    pub(crate) fn for_each_face(&self, mut visit: impl FnMut(DVec3, &[u32])) {
        match self.piece {
            Piece::Sphere(..) | Piece::Capsule(..) => {}
            Piece::Triangle(_) => {
                if let Some(normal) = steady_cross(self.spans[0], self.spans[1]).try_normalize() {
                    visit(normal, &[0, 1, 2]);
                    visit(-normal, &[0, 2, 1]);
                }
            }
            Piece::Box(_) => {
                let has_area =
                    |axis: &usize| (1..3).all(|step| self.spans[(axis + step) % 3] != DVec3::ZERO);
                for axis in (0..3).filter(has_area) {
                    visit(self.frame.rotation.col(axis), &corners_of_box(axis, true));
                    visit(-self.frame.rotation.col(axis), &corners_of_box(axis, false));
                }
            }
            Piece::Hull(hull) => {
                for facet in hull.facets() {
                    visit(self.frame.turned(facet.normal), &facet.ring);
                }
            }
        }
    }

    /// Of the faces within `blur` of `point`, the one that looks most along a unit vector, or else an edge or corner.
    pub(super) fn feature(&self, direction: DVec3, point: DVec3, blur: f64) -> Feature {
        let mut best = (f64::MIN, DVec3::ZERO);
        let mut indices = SmallVec::<[u32; 8]>::new();
        self.for_each_face(|normal, ring| {
            let facing = normal.dot(direction);
            if facing > best.0 && normal.dot(self.corner(ring[0] as usize) - point) <= blur {
                best = (facing, normal);
                indices.clear();
                indices.extend(
                    ring.iter()
                        .copied()
                        .step_by(ring.len().div_ceil(MOST_CORNERS)),
                );
            }
        });
        if indices.is_empty() {
            indices.extend(0..self.piece.corner_count().min(MOST_CORNERS) as u32);
        }
        let corner_of = |&index: &u32| Corner {
            at: self.corner(index as usize),
            id: id_of_place(
                self.piece
                    .corner(index as usize)
                    .to_array()
                    .map(|at| (at + 0.0).to_bits()),
            ),
        };
        let mut corners: SmallVec<[Corner; 8]> = indices.iter().map(corner_of).collect();
        let is_face = best.0 >= LEAST_FACING && corners.len() > 2;
        if !is_face && corners.len() > 2 {
            // The highest corner, and the end of the flattest edge from there.
            corners.sort_by(|a, b| b.at.dot(direction).total_cmp(&a.at.dot(direction)));
            let top = corners[0].at;
            let rise = |corner: &Corner| {
                (corner.at - top)
                    .try_normalize()
                    .map_or(f64::MIN, |way| way.dot(direction))
            };
            corners[1..].sort_by(|a, b| rise(b).total_cmp(&rise(a)));
            corners.truncate(1 + usize::from(corners[1].at != top));
        }
        Feature {
            corners,
            normal: is_face.then_some(best.1),
        }
    }

    /// An id for the faces that have this normal. Coplanar triangles agree on it, unless it falls just between two.
    pub(super) fn id_of_face(&self, normal: DVec3) -> u64 {
        /// No simple direction, such as an axis or a diagonal, lies near the border of such a bin.
        const BINS: f64 = 211.3;
        let bins = (self.frame.unturned(normal) + 1.0) * BINS;
        id_of_place(bins.as_uvec3().to_array())
    }
}

fn id_of_place([x, y, z]: [u32; 3]) -> u64 {
    joined(u64::from(x) << 32 | u64::from(y), z.into())
}
