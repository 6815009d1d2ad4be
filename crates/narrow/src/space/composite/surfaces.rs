//! The manifolds of two shapes, one for each surface on which they meet.
//!
//! Each pair of pieces proposes its normal, unless that is one of a cut. The manifold then takes its points from all
//! pieces that have a face in that surface, and keeps the outermost. So it is the same however the surface is cut up.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::cuts::{Neighbors, SAME_SURFACE, Solid};
use super::pair::{Pair, Way};
use crate::space::convex::{Difference, Nearest, Spot, Spots, Tolerances, manifold_of};
use crate::{Relation, SurfaceManifold};

struct Surface {
    /// That of its deepest proposal.
    normal: DVec3,
    gap: f64,
    spots: Spots,
    /// How far along the normal the pieces of that proposal have their faces.
    heights: [f64; 2],
    tolerances: Tolerances,
}

type Surfaces = SmallVec<[Surface; 3]>;

impl Pair<'_> {
    /// Calls `visit` with the manifolds that `b` has its share in. If pieces meet by a cut, and deeper than on any of
    /// those, it returns a depth that a manifold should have had.
    pub(crate) fn for_each_manifold(
        &self,
        neighbors: Neighbors<'_>,
        margin: f64,
        mut visit: impl FnMut(SurfaceManifold<Vec3>),
    ) -> Option<f64> {
        let mut surfaces = Surfaces::new();
        let mut on_cuts = SmallVec::<[[u32; 2]; 16]>::new();
        let mut unexplained = None::<f64>;
        self.search(Way::Within, margin, &mut |pieces| {
            let Some(nearest) = self.nearest_of(pieces, margin) else {
                return margin;
            };
            let meets = pieces.relation_at(&nearest) != Relation::Apart;
            if !meets && (margin == 0.0 || nearest.gap > margin) {
                return margin;
            }
            if self.is_on_surfaces(pieces, &nearest, neighbors) {
                let spots = pieces.patch(&nearest, margin + pieces.depth_tolerance());
                add(
                    &mut surfaces,
                    Surface::of(pieces, nearest.normal, nearest.gap, spots),
                );
            } else {
                on_cuts.push([pieces.a.number, pieces.b.number]);
                let depth = -nearest.gap - pieces.blur();
                unexplained = unexplained
                    .into_iter()
                    .chain(meets.then_some(depth))
                    .reduce(f64::max);
            }
            margin
        });
        for numbers in on_cuts {
            self.with_pieces(numbers, |pieces| {
                self.extend(&mut surfaces, pieces, neighbors, margin)
            });
        }

        let mut ids = SmallVec::new();
        for surface in &surfaces {
            let manifold =
                manifold_of(surface.normal, &surface.spots, surface.tolerances, &mut ids);
            unexplained = unexplained.filter(|&depth| depth > manifold.depth().into());
            visit(manifold);
        }
        unexplained
    }

    /// How two pieces lie nearest, unless they are surely not within `reach`.
    pub(super) fn nearest_of(&self, pieces: &Difference<'_>, reach: f64) -> Option<Nearest> {
        let mut nearest = pieces.nearest_within(reach)?;
        // Flat pieces in one plane could part either way, so the whole shapes decide.
        if !self.is_convex()
            && pieces.is_flat_across(&nearest)
            && nearest.normal.dot(self.between_middles()) < 0.0
        {
            nearest.normal = -nearest.normal;
        }
        Some(nearest)
    }

    /// Adds the points of two pieces that meet by a cut to the surfaces in which one has a face.
    fn extend(
        &self,
        surfaces: &mut Surfaces,
        pieces: &Difference<'_>,
        neighbors: Neighbors<'_>,
        margin: f64,
    ) {
        let solids = self.solids(pieces, neighbors);
        for surface in surfaces {
            let heights = heights_of(pieces, surface.normal);
            let has_face = |side: usize, outward: DVec3| {
                !solids[side].is_alone()
                    && solids[side].has_face(outward, SAME_SURFACE)
                    && (heights[side] - surface.heights[side]).abs() <= 4.0 * pieces.blur()
            };
            if has_face(0, surface.normal) || has_face(1, -surface.normal) {
                // Where both are in pieces, the other one may merely stand at the rim of that face.
                let least = if solids.iter().any(Solid::is_alone) {
                    f64::MIN
                } else {
                    surface.gap - pieces.blur()
                };
                let is_near =
                    |spot: &Spot| (least..=margin + pieces.depth_tolerance()).contains(&spot.gap);
                surface.spots.extend(
                    pieces
                        .patch_along(surface.normal)
                        .into_iter()
                        .filter(is_near),
                );
            }
        }
    }
}

impl Surface {
    fn of(pieces: &Difference<'_>, normal: DVec3, gap: f64, spots: Spots) -> Self {
        Self {
            normal,
            gap,
            spots,
            heights: heights_of(pieces, normal),
            tolerances: Tolerances::of(pieces),
        }
    }
}

fn heights_of(pieces: &Difference<'_>, normal: DVec3) -> [f64; 2] {
    [
        pieces.b.in_world(pieces.offset).dot(normal) + pieces.a.reach(normal),
        pieces.b.in_world(DVec3::ZERO).dot(normal) - pieces.b.reach(-normal),
    ]
}

fn add(surfaces: &mut Surfaces, mut proposal: Surface) {
    let Some(same) = surfaces
        .iter_mut()
        .find(|known| known.normal.dot(proposal.normal) > SAME_SURFACE)
    else {
        return surfaces.push(proposal);
    };
    if proposal.gap < same.gap {
        std::mem::swap(same, &mut proposal);
    }
    same.spots.extend(proposal.spots);
}
