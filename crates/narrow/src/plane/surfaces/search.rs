//! Chooses the patches of two solids.
//!
//! Each pair of pieces proposes its shortest way apart. If that lies on a cut, it proposes its faces
//! in turn. Proposals are heard from the shallowest to the deepest, and a pair that an earlier patch
//! already parts is not heard: it would name a longer way round the same corner.

use std::collections::BinaryHeap;

use glam::DVec2;
use jostle_geometry::plane::{Hierarchy, rotation_of};
use jostle_geometry::{Pose, Shape};
use smallvec::SmallVec;

use super::patch::{Meeting, Patch, Reference};
use super::piece::{Piece, Placement};
use super::solid::{Line, Part, Solid};
use crate::plane::composite::Pair;
use crate::plane::convex::Nearest;

pub(super) type Patches = SmallVec<[Patch; 2]>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Corners,
    Face { side: usize, face: usize },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Proposal {
    /// Sorts as the gap does.
    rank: i64,
    meeting: usize,
    feature: Feature,
    is_shortest: bool,
}

struct Proposer<'a, 's> {
    meeting: Meeting<'a, 's>,
    nearest: Nearest,
    is_settled: bool,
}

/// The solids of `pair`, where `neighbors` adjoin the second shape and move with it.
pub(super) fn solids_of<'a>(pair: &Pair<'a>, neighbors: &[(&'a Shape, &Pose)]) -> [Solid<'a>; 2] {
    let part = |tree: Hierarchy<'a>, pose: &Pose, shift: DVec2, is_alone: bool| {
        let position = pose.position().as_dvec2();
        let placement = Placement {
            rotation: rotation_of(pose),
            origin: (position - pair.pose_a.position().as_dvec2()) + shift,
            magnitude: if is_alone {
                0.0
            } else {
                position.abs().max_element()
            },
        };
        Part { tree, placement }
    };
    let a = Solid {
        own: part(pair.a, pair.pose_a, DVec2::ZERO, true),
        neighbors: SmallVec::new(),
    };
    let neighbor =
        |&(shape, pose): &(&'a Shape, &Pose)| part(Hierarchy::of(shape), pose, pair.shift, false);
    let b = Solid {
        own: part(pair.b, pair.pose_b, pair.shift, neighbors.is_empty()),
        neighbors: neighbors.iter().map(neighbor).collect(),
    };
    [a, b]
}

/// The patches whose gap is at most `margin`.
pub(super) fn patches<'a>(pair: &Pair<'a>, solids: &[Solid<'a>; 2], margin: f64) -> Patches {
    let mut proposers = SmallVec::<[Proposer<'a, '_>; 4]>::new();
    pair.for_each_near(margin, |pieces| {
        let nearest = pieces.difference.nearest();
        if nearest.gap <= margin {
            let pieces = [(0, *pieces.a), (1, *pieces.b)].map(|(side, hull)| Piece {
                hull,
                placement: solids[side].own.placement,
            });
            let rounding = pair.at_least_rounding(pieces[0].rounding().max(pieces[1].rounding()));
            let meeting = Meeting {
                solids,
                pieces,
                rounding,
            };
            proposers.push(Proposer {
                meeting,
                nearest,
                is_settled: false,
            });
        }
        margin
    });
    let mut patches = Patches::new();
    let mut waiting = BinaryHeap::new();
    // The usual lone pair is heard without a heap.
    let mut next = match &proposers[..] {
        [only] => Some(only.shortest(0)),
        all => {
            waiting.extend(
                all.iter()
                    .enumerate()
                    .map(|(index, each)| each.shortest(index)),
            );
            waiting.pop()
        }
    };
    while let Some(proposal) = next {
        let proposer = &mut proposers[proposal.meeting];
        if !proposer.is_settled {
            proposer.is_settled = proposer.hear(proposal, margin, &mut patches);
            if !proposer.is_settled && proposal.is_shortest {
                waiting.extend(proposer.other_faces(proposal));
            }
        }
        next = waiting.pop();
    }
    patches
}

impl Proposer<'_, '_> {
    fn shortest(&self, index: usize) -> Proposal {
        let feature = self
            .nearest
            .side_of_face()
            .map_or(Feature::Corners, |side| {
                let piece = &self.meeting.pieces[side];
                let outward = from_first(side, self.nearest.normal);
                let facing = |face: &usize| piece.normal(*face).dot(outward);
                // The face leaves or reaches the corner that lies furthest out.
                let corner = piece.furthest(outward);
                let face = std::cmp::max_by(corner, piece.before(corner), |a, b| {
                    facing(a).total_cmp(&facing(b))
                });
                Feature::Face { side, face }
            });
        Proposal {
            rank: rank_of(self.nearest.gap),
            meeting: index,
            feature,
            is_shortest: true,
        }
    }

    /// The faces besides that of `refused`, less those behind which the other piece lies whole.
    fn other_faces(&self, refused: Proposal) -> impl Iterator<Item = Proposal> {
        let Meeting {
            pieces, rounding, ..
        } = &self.meeting;
        let faces =
            (0..2).flat_map(|side| (0..pieces[side].face_count()).map(move |face| (side, face)));
        faces.filter_map(move |(side, face)| {
            let (line, _) = Line::of_face(&pieces[side], face);
            let other = &pieces[1 - side];
            let feature = Feature::Face { side, face };
            let reaches_out = other.reach(line.normal) >= line.height - rounding;
            (reaches_out && feature != refused.feature).then(|| Proposal {
                rank: rank_of(-other.reach(-line.normal) - line.height),
                feature,
                is_shortest: false,
                ..refused
            })
        })
    }

    /// Adds the patch of a proposal to `patches`, unless they have it. Says whether they now do.
    fn hear(&self, proposal: Proposal, margin: f64, patches: &mut Patches) -> bool {
        let meeting = &self.meeting;
        let normal = match proposal.feature {
            Feature::Corners => self.nearest.normal,
            Feature::Face { side, face } => from_first(side, meeting.pieces[side].normal(face)),
        };
        let parts_otherwise = |patch: &Patch| {
            !patch.has_normal(normal)
                && patch.gap >= meeting.gap_along(normal) - meeting.rounding
                && meeting.gap_along(patch.normal) >= patch.gap - meeting.rounding
        };
        if patches.iter().any(parts_otherwise) {
            return false;
        }
        let found = match proposal.feature {
            Feature::Corners if self.has_sharp_touch() => None,
            Feature::Corners => meeting.between_corners(normal),
            Feature::Face { side, face } if self.is_known(side, face, patches) => return true,
            Feature::Face { side, face } => meeting.on_face(side, face),
        };
        let Some(found) = found.filter(|found| found.gap <= margin) else {
            return false;
        };
        match patches
            .iter_mut()
            .find(|known| known.is_same_surface(&found))
        {
            Some(known) if found.tilt < known.tilt => *known = found,
            Some(_) => {}
            None => patches.push(found),
        }
        true
    }

    /// Whether two sharp corners are so near that the way between them is all rounding.
    fn has_sharp_touch(&self) -> bool {
        let Meeting {
            pieces, rounding, ..
        } = &self.meeting;
        self.meeting.radius() == 0.0
            && self.nearest.gap <= *rounding
            && pieces.iter().any(|piece| piece.face_count() > 0)
    }

    /// Whether a face lies in the reference of a patch with the same convex shape. That spares a
    /// plank on many tiles from tracing the floor for each.
    fn is_known(&self, side: usize, face: usize, patches: &[Patch]) -> bool {
        let Meeting {
            solids,
            pieces,
            rounding,
        } = &self.meeting;
        let piece = &pieces[side];
        let holds = |known: Reference| {
            let is_on = |corner: usize| {
                let point = piece.corner(corner);
                let along = known.line.along(point);
                (known.line.above(point) + piece.radius()).abs() <= *rounding
                    && (known.span[0] - rounding..=known.span[1] + rounding).contains(&along)
            };
            known.side == side
                && known.line.normal.dot(piece.normal(face)) > 0.0
                && is_on(face)
                && is_on(piece.after(face))
        };
        matches!(solids[1 - side].own.tree, Hierarchy::Convex(_))
            && patches
                .iter()
                .filter_map(|patch| patch.reference)
                .any(holds)
    }
}

/// A vector out of the shape of `side` as one from the first toward the second, or the other way round.
fn from_first(side: usize, vector: DVec2) -> DVec2 {
    if side == 0 { vector } else { -vector }
}

/// An integer that sorts as `value` does.
fn rank_of(value: f64) -> i64 {
    let size = value.abs().to_bits() as i64;
    if value < 0.0 { -size } else { size }
}
