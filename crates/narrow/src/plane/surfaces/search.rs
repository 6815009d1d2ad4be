//! Finds the patches of a pair of shapes, of which the second may have neighbors.

use glam::DVec2;
use jostle_geometry::Pose;
use jostle_geometry::plane::{Hierarchy, rotation_of};
use smallvec::SmallVec;

use super::patch::{Meeting, Patch, Point};
use super::piece::{Piece, Placement};
use super::proposals::{Patches, Proposer, hear_all, rank_of};
use super::solid::{Part, Solid};
use crate::NeighborShapes;
use crate::plane::composite::Pair;
use crate::surface::joined;

/// Pieces near the origin are often laid by sums of larger numbers, which leave wider cracks than their own
/// coordinates explain. This allows for numbers of so many times the size of what meets them.
const LAYING: f64 = 64.0;

/// What the second shape of a pair has of the surfaces that the first meets.
pub(crate) struct Found {
    /// Those that a piece of it lies on, each with whether the patch's points are its own or a neighbor's.
    pub patches: SmallVec<[(Patch, [bool; 2]); 2]>,
    /// Whether not even the neighbors have any.
    pub is_empty: bool,
}

/// The patches whose gap is at most `margin`. The `neighbors` move with the second shape.
pub(crate) fn search<'a>(pair: &Pair<'a>, neighbors: NeighborShapes<'a>, margin: f64) -> Found {
    let mut pairs: SmallVec<[Pair<'a>; 1]> = neighbors
        .shapes
        .iter()
        .map(|&shape| pair.with_b(shape))
        .collect();
    pairs.insert(neighbors.before, *pair);
    let solids = solids_of(&pairs, pair.shift);
    let mut proposers = proposers_of(&pairs, &solids, margin);
    let mut patches = hear_all(&mut proposers, margin);
    put_in_order(&mut patches);

    let is_empty = patches.is_empty();
    let own = neighbors.before;
    let with_owners = |patch: Patch| {
        if pairs.len() == 1 {
            return Some((patch, [true; 2]));
        }
        let lies_on_it = (patch.proposers.iter()).any(|&index| proposers[index].part == own);
        if !lies_on_it {
            return None;
        }
        let owner = |point: &Point| owner_of(point, &patch, &proposers);
        let is_own = [0, 1].map(|end| patch.points.get(end).and_then(owner) == Some(own));
        Some((patch, is_own))
    };
    Found {
        patches: patches.into_iter().filter_map(with_owners).collect(),
        is_empty,
    }
}

/// The first shape of `pairs`, which all share, and their second shapes as one, moved by `shift`.
fn solids_of<'a>(pairs: &[Pair<'a>], shift: DVec2) -> [Solid<'a>; 2] {
    let first = &pairs[0];
    let laying = LAYING * size_that_meets_cuts(pairs);
    let part = |tree: Hierarchy<'a>, pose: &Pose, shift: DVec2, magnitude: f64| {
        let placement = Placement {
            rotation: rotation_of(pose),
            origin: (pose.position().as_dvec2() - first.pose_a.position().as_dvec2()) + shift,
            magnitude: laying + magnitude,
        };
        Part { tree, placement }
    };
    let second_of = |pair: &Pair<'a>| {
        // The rounding of a position moves a lone shape as a whole, and opens no crack.
        let position = pair.pose_b.position().as_dvec2().abs().max_element();
        part(
            pair.b,
            &pair.pose_b,
            shift,
            if pairs.len() == 1 { 0.0 } else { position },
        )
    };
    let a = smallvec::smallvec![part(first.a, &first.pose_a, DVec2::ZERO, 0.0)];
    let b = pairs.iter().map(second_of).collect();
    [a, b].map(|parts| Solid { parts })
}

/// The size of the shape that meets the other's cuts, which is taken to be the smaller, or 0 without cuts.
fn size_that_meets_cuts(pairs: &[Pair<'_>]) -> f64 {
    let size = |tree: Hierarchy<'_>| {
        tree.root()
            .map_or(0.0, |root| tree.bounds(root).half.element_sum())
    };
    match pairs {
        [
            Pair {
                a: Hierarchy::Convex(_),
                b: Hierarchy::Convex(_),
                ..
            },
        ] => 0.0,
        [only] => size(only.a).min(size(only.b)),
        several => size(several[0].a),
    }
}

/// The pairs of pieces that are within `margin` of each other.
fn proposers_of<'a, 's>(
    pairs: &[Pair<'a>],
    solids: &'s [Solid<'a>; 2],
    margin: f64,
) -> SmallVec<[Proposer<'a, 's>; 4]> {
    let mut proposers = SmallVec::new();
    for (part, pair) in pairs.iter().enumerate() {
        let placements = [
            solids[0].parts[0].placement,
            solids[1].parts[part].placement,
        ];
        pair.for_each_near(margin, |pieces| {
            let nearest = pieces.difference.nearest();
            if nearest.gap <= margin {
                let hulls = [*pieces.a, *pieces.b];
                let pieces = [0, 1].map(|side| Piece {
                    hull: hulls[side],
                    placement: placements[side],
                });
                let rounding =
                    pair.at_least_rounding(pieces[0].rounding().max(pieces[1].rounding()));
                let meeting = Meeting {
                    solids,
                    pieces,
                    rounding,
                };
                proposers.push(Proposer {
                    meeting,
                    part,
                    nearest,
                    is_settled: false,
                });
            }
            margin
        });
    }
    proposers
}

/// The part of the second solid that is nearest to a point of `patch`. On a seam it is the first of the two.
fn owner_of(point: &Point, patch: &Patch, proposers: &[Proposer<'_, '_>]) -> Option<usize> {
    let on_surface = point.position + patch.normal * (0.5 * point.gap);
    let rank = |&index: &usize| {
        let Proposer { meeting, part, .. } = &proposers[index];
        // All distances within rounding tie.
        let rounding = meeting.rounding.max(patch.rounding);
        let distance = meeting.pieces[1].distance_to(on_surface).max(rounding);
        (rank_of(distance), *part)
    };
    patch.proposers.iter().map(rank).min().map(|(_, part)| part)
}

/// Sorts them in a way that does not depend on the pieces, and tells equal ids apart by that order.
fn put_in_order(patches: &mut Patches) {
    let along = |patch: &Patch| patch.normal.perp_dot(patch.points[0].position);
    patches.sort_by(|a, b| a.id.cmp(&b.id).then(along(a).total_cmp(&along(b))));
    // Parallel surfaces, such as the tops of two teeth, have the same faces.
    for alike in patches.chunk_by_mut(|a, b| a.id == b.id) {
        for (patch, number) in alike.iter_mut().zip(0..).skip(1) {
            for point in &mut patch.points {
                point.id = joined(number, point.id);
            }
        }
    }
}
