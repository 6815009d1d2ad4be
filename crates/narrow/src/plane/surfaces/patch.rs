//! The contact on one surface, made from a face or two corners of a pair of pieces.
//!
//! The pieces only propose it. Its faces are the whole straight surfaces that theirs are a part of, so
//! it is the same whichever pieces do.

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::piece::Piece;
use super::solid::{Line, Solid, Span};
use crate::surface::joined;
use crate::tolerance::PARALLEL;

/// Two normals within this angle, in radians, may be those of one surface, seen from its two sides.
const SAME_NORMAL: f64 = 1e-3;
/// The [tilt](Patch::tilt) of a corner on a face, and that of two corners. Any two faces have less.
const CORNER_ON_FACE: f64 = 2.0;
const TWO_CORNERS: f64 = 3.0;

#[derive(Clone, Copy)]
pub(crate) struct Point {
    pub position: DVec2,
    pub gap: f64,
    pub id: u64,
}

/// The face that gives a patch its normal.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub side: usize,
    pub line: Line,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) struct Patch {
    /// From the first shape toward the second.
    pub normal: DVec2,
    /// In order along `normal.perp()`. The shallower one may lie beyond the margin.
    pub points: SmallVec<[Point; 2]>,
    /// That of the two faces or corners that meet.
    pub id: u64,
    /// The least of the points' gaps.
    pub gap: f64,
    /// The gap between the shadows of its pieces on the normal. It is less where an inside corner clips it.
    pub gap_of_pieces: f64,
    /// How far its faces are from parallel. Of two patches of one surface, the flatter says more.
    pub tilt: f64,
    pub(super) reference: Option<Reference>,
    /// The numbers of the pairs of pieces that meet on it.
    pub proposers: SmallVec<[usize; 4]>,
    pub rounding: f64,
    /// The sum of the radii.
    radius: f64,
}

/// A piece of each solid.
#[derive(Clone, Copy)]
pub(super) struct Meeting<'a, 's> {
    pub solids: &'s [Solid<'a>; 2],
    pub pieces: [Piece<'a>; 2],
    pub rounding: f64,
}

/// The straight surface that faces the reference, without its radius. A mere corner has equal ends.
struct Incident {
    ends: [DVec2; 2],
    normal: Option<DVec2>,
    id: u64,
}

impl Patch {
    pub(super) fn has_normal(&self, normal: DVec2) -> bool {
        self.normal.distance_squared(normal) <= SAME_NORMAL * SAME_NORMAL
    }

    pub(super) fn is_same_surface(&self, other: &Self) -> bool {
        let rounding = 2.0 * self.rounding.max(other.rounding);
        let slop = rounding + SAME_NORMAL * self.radius;
        let along = |point: &Point| self.normal.perp_dot(point.position);
        let starts_before_end = |first: &Self, second: &Self| {
            along(&first.points[0]) <= along(&second.points[second.points.len() - 1]) + slop
        };
        self.has_normal(other.normal)
            && (self.gap - other.gap).abs() <= rounding
            && starts_before_end(self, other)
            && starts_before_end(other, self)
    }
}

impl Meeting<'_, '_> {
    pub(super) fn radius(&self) -> f64 {
        self.pieces[0].radius() + self.pieces[1].radius()
    }

    /// The gap between the pieces' shadows on a unit vector from the first toward the second.
    pub(super) fn gap_along(&self, normal: DVec2) -> f64 {
        -self.pieces[1].reach(-normal) - self.pieces[0].reach(normal)
    }

    /// The patch of the two corners that face each other along `normal`, if both stick out that way.
    pub(super) fn between_corners(&self, normal: DVec2) -> Option<Patch> {
        let tip = |side: usize, outward: DVec2| {
            let piece = &self.pieces[side];
            let corner = piece.furthest(outward);
            let point = piece.corner(corner) + outward * piece.radius();
            let bulges = self.solids[side].bulges_at(point, outward, self.rounding);
            bulges.then(|| (point, piece.corner_id(corner)))
        };
        let (on_a, id_a) = tip(0, normal)?;
        let (on_b, id_b) = tip(1, -normal)?;
        // A face that lies square to the normal has two furthest corners, and is the better witness.
        if normal.perp_dot(on_b - on_a).abs() > self.rounding {
            return None;
        }
        let gap = normal.dot(on_b - on_a);
        let id = joined(id_a, id_b);
        Some(Patch {
            normal,
            points: smallvec![Point {
                position: on_a.midpoint(on_b),
                gap,
                id,
            }],
            id,
            gap,
            gap_of_pieces: gap,
            tilt: TWO_CORNERS,
            reference: None,
            proposers: SmallVec::new(),
            rounding: self.rounding,
            radius: self.radius(),
        })
    }

    /// The patch on a face of the piece of `side`, if that is surface and the other shape lies on it.
    pub(super) fn on_face(&self, side: usize, face: usize) -> Option<Patch> {
        let (own, other) = (&self.pieces[side], &self.pieces[1 - side]);
        let (line, face_span) = Line::of_face(own, face);
        let deepest = other.furthest(-line.normal);
        let corner = other.corner(deepest);
        let tip = corner - line.normal * other.radius();
        if !self.solids[1 - side].bulges_at(tip, -line.normal, self.rounding) {
            return None;
        }
        let span = self.surface_of(side, (line, face_span), corner)?;
        let incident = self.incident(1 - side, deepest, line.normal);
        let clipped = clipped(incident.ends, line, span, self.rounding)?;
        let height = |ends: [DVec2; 2]| line.above(ends[0]).min(line.above(ends[1]));

        // Where the incident surface dips on past an outside corner, the contact is not on this side of it.
        if height(incident.ends) < height(clipped) - self.rounding {
            let end = usize::from(line.along(corner) > span[0].midpoint(span[1]));
            if !self.solids[side].goes_on(line, span[end], [-1.0, 1.0][end], self.rounding) {
                return None;
            }
        }
        if self.is_behind_a_line(side, line, clipped) {
            return None;
        }

        let mut ids = [own.face_id(face), incident.id];
        ids.rotate_left(side);
        let id = joined(ids[0], ids[1]);
        let point = |end: usize| {
            let gap = line.above(clipped[end]) - other.radius();
            Point {
                position: clipped[end] - line.normal * (other.radius() + 0.5 * gap),
                gap,
                id,
            }
        };
        // The second shape's lines run against the patch's.
        let mut points: SmallVec<[Point; 2]> = smallvec![point(side), point(1 - side)];
        points[1].id = joined(id, 1);
        if clipped[0].distance(clipped[1]) <= self.rounding {
            points.remove(usize::from(points[0].gap <= points[1].gap));
        }
        Some(Patch {
            normal: if side == 0 { line.normal } else { -line.normal },
            points,
            id,
            gap: height(clipped) - other.radius(),
            gap_of_pieces: height(clipped).min(line.above(corner)) - other.radius(),
            tilt: (incident.normal).map_or(CORNER_ON_FACE, |facing| 1.0 + facing.dot(line.normal)),
            reference: Some(Reference { side, line, span }),
            proposers: SmallVec::new(),
            rounding: self.rounding,
            radius: self.radius(),
        })
    }

    /// A polyline has two sides, and a shape that has sunk into it pokes out of the far one. Only the
    /// side on which the shape's middle lies counts.
    fn is_behind_a_line(&self, side: usize, line: Line, clipped: [DVec2; 2]) -> bool {
        let Some(thin) = self.side_of_polyline() else {
            return false;
        };
        let middle = self.pieces[1 - thin].middle();
        let incident = clipped[0].midpoint(clipped[1]);
        let (is_past_middle, contact) = if thin == side {
            (line.above(middle) < 0.0, line.point(line.along(incident)))
        } else {
            (
                clipped
                    .iter()
                    .any(|&end| line.above(end) < line.above(middle)),
                incident,
            )
        };
        is_past_middle || self.solids[thin].has_segment_between(middle, contact, self.rounding)
    }

    /// The side whose piece is one of several points or segments, if the other piece has an area.
    fn side_of_polyline(&self) -> Option<usize> {
        let is_thin = self.pieces.each_ref().map(|piece| piece.hull.is_thin());
        let side = usize::from(is_thin[1]);
        (is_thin[0] != is_thin[1] && !self.solids[side].is_one_piece()).then_some(side)
    }

    fn surface_of(&self, side: usize, face: (Line, Span), near: DVec2) -> Option<Span> {
        let (line, span) = face;
        if self.solids[side].is_one_piece() {
            return Some(span);
        }
        let [a, b] = [0, 1].map(|side| self.solids[side].shadow_on(line));
        let (from, to) = (a[0].max(b[0]), a[1].min(b[1]));
        let window = [from.min(to), from.max(to)];
        self.solids[side].surface_of(face, window, line.along(near), self.rounding)
    }

    /// Of the two faces at a corner, the one that lies flatter against `normal`.
    fn incident(&self, side: usize, corner: usize, normal: DVec2) -> Incident {
        let piece = &self.pieces[side];
        let point = piece.corner(corner);
        let on_flatter_face = || {
            let faces = [corner, piece.before(corner)];
            let lean = faces.map(|face| piece.normal(face).dot(normal));
            let flatter = usize::from(lean[1] < lean[0]);
            if lean[flatter] > -PARALLEL {
                return None;
            }
            let (line, face_span) = Line::of_face(piece, faces[flatter]);
            let span = self.surface_of(side, (line, face_span), point)?;
            let beside = (span[0] - line.along(point)).max(line.along(point) - span[1]);
            (beside <= self.rounding).then(|| Incident {
                ends: span.map(|along| line.point(along) - line.normal * piece.radius()),
                normal: Some(line.normal),
                id: piece.face_id(faces[flatter]),
            })
        };
        let found = (piece.face_count() > 0).then(on_flatter_face).flatten();
        found.unwrap_or_else(|| Incident {
            ends: [point; 2],
            normal: None,
            id: piece.corner_id(corner),
        })
    }
}

/// The part of an edge that lies over a span, in order along it.
fn clipped(mut ends: [DVec2; 2], line: Line, span: Span, rounding: f64) -> Option<[DVec2; 2]> {
    if line.along(ends[0]) > line.along(ends[1]) {
        ends.reverse();
    }
    let [from, to] = ends.map(|end| line.along(end));
    if from > span[1] + rounding || to < span[0] - rounding {
        return None;
    }
    Some(span.map(|limit| match limit {
        _ if limit <= from => ends[0],
        _ if limit >= to => ends[1],
        _ => ends[0].lerp(ends[1], (limit - from) / (to - from)),
    }))
}
