//! Chooses the patches of two solids.
//!
//! Each pair of pieces proposes its shortest way apart. If that lies on a cut, it proposes its faces
//! in turn. Proposals are heard from the shallowest to the deepest, and a pair that an earlier patch
//! already parts is not heard: it would name a longer way round the same corner.

use std::collections::BinaryHeap;

use glam::DVec2;
use smallvec::SmallVec;

use super::patch::{Meeting, Patch, Reference};
use super::solid::Line;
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

pub(super) struct Proposer<'a, 's> {
    pub meeting: Meeting<'a, 's>,
    /// The part of the second solid that has the piece.
    pub part: usize,
    pub nearest: Nearest,
    pub is_settled: bool,
}

pub(super) fn hear_all(proposers: &mut [Proposer<'_, '_>], margin: f64) -> Patches {
    let mut patches = Patches::new();
    let mut waiting = BinaryHeap::new();
    // The usual lone pair is heard without a heap.
    let mut next = match &*proposers {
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

    /// The faces besides that of `refused`, as far as the other shape lies on them and not in them.
    fn other_faces(&self, refused: Proposal) -> impl Iterator<Item = Proposal> {
        let Meeting {
            solids,
            pieces,
            rounding,
        } = &self.meeting;
        let faces =
            (0..2).flat_map(|side| (0..pieces[side].face_count()).map(move |face| (side, face)));
        faces.filter_map(move |(side, face)| {
            let (line, _) = Line::of_face(&pieces[side], face);
            let other = &pieces[1 - side];
            let feature = Feature::Face { side, face };
            let gap = -other.reach(-line.normal) - line.height;
            let reaches_out = other.reach(line.normal) >= line.height - rounding;
            // A convex shape that is more than half behind a face has come from elsewhere.
            let widths = pieces
                .each_ref()
                .map(|piece| piece.reach(line.normal) + piece.reach(-line.normal));
            let of_convex = (0..2)
                .filter(|&side| solids[side].is_one_piece())
                .map(|side| widths[side]);
            let width = of_convex
                .reduce(f64::min)
                .unwrap_or(widths[0].max(widths[1]));
            let is_shallow = -gap <= 0.5 * width + rounding;
            (reaches_out && is_shallow && feature != refused.feature).then_some(Proposal {
                rank: rank_of(gap),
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
                && meeting.gap_along(patch.normal) >= patch.gap_of_pieces - meeting.rounding
        };
        if patches.iter().any(parts_otherwise) {
            return false;
        }
        if let Feature::Face { side, face } = proposal.feature
            && let Some(known) = patches
                .iter_mut()
                .find(|patch| self.lies_on(side, face, patch))
        {
            known.proposers.push(proposal.meeting);
            return true;
        }
        let found = match proposal.feature {
            Feature::Corners if self.has_sharp_touch() => None,
            Feature::Corners => meeting.between_corners(normal),
            Feature::Face { side, face } => meeting.on_face(side, face),
        };
        let Some(mut found) = found.filter(|found| found.gap <= margin) else {
            return false;
        };
        found.proposers.push(proposal.meeting);
        // A face may join the patches of both its corners.
        while let Some(index) = patches
            .iter()
            .position(|known| known.is_same_surface(&found))
        {
            let mut other = patches.remove(index);
            if other.tilt <= found.tilt {
                std::mem::swap(&mut found, &mut other);
            }
            found.proposers.append(&mut other.proposers);
        }
        patches.push(found);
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
    fn lies_on(&self, side: usize, face: usize, patch: &Patch) -> bool {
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
        solids[1 - side].is_one_piece() && patch.reference.is_some_and(holds)
    }
}

/// A vector out of the shape of `side` as one from the first toward the second, or the other way round.
fn from_first(side: usize, vector: DVec2) -> DVec2 {
    if side == 0 { vector } else { -vector }
}

/// An integer that sorts as `value` does.
pub(super) fn rank_of(value: f64) -> i64 {
    let size = value.abs().to_bits() as i64;
    if value < 0.0 { -size } else { size }
}
