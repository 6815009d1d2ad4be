//! Finds the patches of a pair of shapes, of which the second may have neighbors.

use glam::DVec2;
use jostle_geometry::Pose;
use jostle_geometry::plane::{Hierarchy, rotation_of};
use smallvec::SmallVec;

use super::neighbors::Neighbors;
use super::patch::{Meeting, Patch, Point};
use super::piece::{Piece, Placement};
use super::proposals::{Patches, Proposer, hear_all, rank_of};
use super::solid::{Part, Solid};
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
pub(crate) fn search<'a>(pair: &Pair<'a>, neighbors: Neighbors<'a>, margin: f64) -> Found {
    let mut pairs: SmallVec<[Pair<'a>; 1]> = neighbors
        .shapes
        .iter()
        .map(|&shape| pair.with_b(shape))
        .collect();
    pairs.insert(neighbors.before, *pair);
    let size = |tree: &Hierarchy<'_>| {
        tree.root()
            .map_or(0.0, |root| tree.bounds(root).half.element_sum())
    };
    let has_cuts = pairs.len() > 1
        || [pair.a, pair.b]
            .iter()
            .any(|tree| !matches!(tree, Hierarchy::Convex(_)));
    let laying = if has_cuts {
        LAYING
            * size(&pair.a).min(if pairs.len() > 1 {
                f64::MAX
            } else {
                size(&pair.b)
            })
    } else {
        0.0
    };
    let part = |tree: Hierarchy<'a>, pose: &Pose, shift: DVec2, is_alone: bool| {
        let position = pose.position().as_dvec2();
        let placement = Placement {
            rotation: rotation_of(pose),
            origin: (position - pair.pose_a.position().as_dvec2()) + shift,
            magnitude: laying
                + if is_alone {
                    0.0
                } else {
                    position.abs().max_element()
                },
        };
        Part { tree, placement }
    };
    let parts = pairs
        .iter()
        .map(|each| part(each.b, each.pose_b, pair.shift, pairs.len() == 1));
    let solids = [
        Solid {
            parts: smallvec::smallvec![part(pair.a, pair.pose_a, DVec2::ZERO, true)],
        },
        Solid {
            parts: parts.collect(),
        },
    ];

    let mut proposers = SmallVec::<[Proposer<'a, '_>; 4]>::new();
    for (part, pair) in pairs.iter().enumerate() {
        pair.for_each_near(margin, |pieces| {
            let nearest = pieces.difference.nearest();
            if nearest.gap <= margin {
                let pieces = [
                    Piece {
                        hull: *pieces.a,
                        placement: solids[0].parts[0].placement,
                    },
                    Piece {
                        hull: *pieces.b,
                        placement: solids[1].parts[part].placement,
                    },
                ];
                let rounding =
                    pair.at_least_rounding(pieces[0].rounding().max(pieces[1].rounding()));
                let meeting = Meeting {
                    solids: &solids,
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
    let mut patches = hear_all(&mut proposers, margin);
    put_in_order(&mut patches);

    let is_empty = patches.is_empty();
    let own = neighbors.before;
    let with_owners = |patch: Patch| {
        if pairs.len() == 1 {
            return Some((patch, [true; 2]));
        }
        let on_it = || patch.proposers.iter().map(|&index| &proposers[index]);
        // A point on a seam goes to the first of the two.
        let owner = |point: &Point| {
            let on_surface = point.position + patch.normal * (0.5 * point.gap);
            let distance = |each: &Proposer<'_, '_>| {
                each.meeting.pieces[1]
                    .distance_to(on_surface)
                    .max(each.meeting.rounding.max(patch.rounding))
            };
            on_it()
                .map(|each| (rank_of(distance(each)), each.part))
                .min()
                .map(|(_, part)| part)
        };
        let is_own = [0, 1].map(|end| patch.points.get(end).and_then(owner) == Some(own));
        on_it()
            .any(|each| each.part == own)
            .then(|| (patch.clone(), is_own))
    };
    Found {
        patches: patches.into_iter().filter_map(with_owners).collect(),
        is_empty,
    }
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
