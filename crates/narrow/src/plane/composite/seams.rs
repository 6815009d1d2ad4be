//! Whether a point or segment that only touches pieces lies on a cut between them, and so inside.

use std::cmp::Ordering;

use glam::{DVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::exact::{ExactVec2, turn};
use jostle_geometry::plane::{Hierarchy, Hull};

use super::pair::Pair;
use crate::Relation;
use crate::plane::convex::points_down;
use crate::results::narrowed;

type Edge = [Vec2; 2];

/// A corner and its shape's position, whose sum is a point in the coordinates of the pieces.
#[derive(Clone, Copy)]
struct Point([Vec2; 3]);

impl Point {
    fn relative_to(self, corner: Vec2) -> ExactVec2 {
        ExactVec2::sum([self.0[0], self.0[1], self.0[2], -corner])
    }

    fn is_in_line_with(self, [from, to]: Edge) -> bool {
        ExactVec2::sum([to, -from])
            .cross(&self.relative_to(from))
            .sign()
            .is_eq()
    }

    /// Whether it lies beyond the start of an edge, to_whole along the edge.
    fn along(self, [from, to]: Edge) -> Ordering {
        ExactVec2::sum([to, -from])
            .dot(&self.relative_to(from))
            .sign()
    }
}

/// Whether `thin`, which reaches the interior of no piece of `whole`, reaches that of their union.
pub(super) fn lies_on_a_cut(
    whole: (Hierarchy<'_>, &Pose),
    (thin, pose): (Hull<'_>, &Pose),
) -> bool {
    debug_assert!(thin.is_thin());
    let pair = Pair::new(whole, (Hierarchy::Convex(thin), pose));
    if whole.1.angle() != 0.0 || pose.angle() != 0.0 {
        // The rounding here is within what rotation is allowed.
        let (rotation, offset) = pair.b_into_a();
        let to_whole = |corner: &Vec2| narrowed(rotation.rotate(corner.as_dvec2()) + offset);
        let mut corners: Vec<Vec2> = thin.corners().iter().map(to_whole).collect();
        corners.dedup();
        let whole = (whole.0, &Pose::IDENTITY);
        let thin = (Hull::new(&corners, 0.0), &Pose::IDENTITY);
        return Pair::new(whole, (Hierarchy::Convex(thin.0), thin.1)).relation()
            == Relation::Overlapping;
    }

    let mut touched = Vec::new();
    pair.for_each_near(0.0, |pieces| {
        if pieces.a.corners().len() > 2 && pieces.difference.relation() != Relation::Apart {
            touched.push(*pieces.a);
        }
        0.0
    });
    let placed = |corner: Vec2| Point([corner, pose.position(), -whole.1.position()]);
    match *thin.corners() {
        [from, to] => has_pieces_on_both_sides([placed(from), placed(to)], [from, to], &touched),
        [point, ..] => is_surrounded(placed(point), &touched),
        [] => false,
    }
}

/// Whether edges on its left and on its right run along one stretch of a segment.
fn has_pieces_on_both_sides(ends: [Point; 2], direction: Edge, pieces: &[Hull<'_>]) -> bool {
    let runs_along = |&[from, to]: &Edge| {
        ends.iter().all(|end| end.is_in_line_with([from, to]))
            && [[from, to], [to, from]]
                .iter()
                .all(|&edge| ends.iter().any(|end| end.along(edge).is_gt()))
    };
    let axis = usize::from(direction[0].x == direction[1].x);
    let mut edges: Vec<Edge> = pieces
        .iter()
        .flat_map(Hull::edges)
        .filter(runs_along)
        .collect();
    let start = |[from, to]: &Edge| from[axis].min(to[axis]);
    edges.sort_by(|a, b| start(a).total_cmp(&start(b)));
    // Pieces are counter-clockwise, so the edges of the two sides run opposite ways.
    let mut covered_until = [f32::NEG_INFINITY; 2];
    edges.iter().any(|edge @ [from, to]| {
        let side = usize::from(from[axis] < to[axis]);
        covered_until[side] = covered_until[side].max(from[axis].max(to[axis]));
        start(edge) < covered_until[1 - side]
    })
}

/// Whether the angles that the pieces fill at a point on their borders make a full turn.
fn is_surrounded(point: Point, pieces: &[Hull<'_>]) -> bool {
    // A piece fills the angle from the edge that leaves the point round to the one that arrives.
    let angle_in = |piece: &Hull<'_>| {
        let holds = |&[from, to]: &Edge| {
            point.is_in_line_with([from, to]) && point.along([to, from]).is_gt()
        };
        let reversed = piece.edges().map(|[from, to]| [to, from]);
        Some([
            piece.edges().find(holds)?,
            reversed.into_iter().find(holds)?,
        ])
    };
    let mut angles: Vec<[Edge; 2]> = pieces.iter().filter_map(angle_in).collect();
    angles.sort_by(|a, b| by_direction(a[0], b[0]));
    let passes_zero = |&[start, end]: &[Edge; 2]| by_direction(end, start).is_lt();
    // The angles that pass the x axis fill the start of the turn. Each further one must begin within
    // what is filled, until one passes the axis again.
    let first_ends = angles
        .iter()
        .filter(|angle| passes_zero(angle))
        .map(|angle| angle[1]);
    let Some(mut filled) = first_ends.max_by(|&a, &b| by_direction(a, b)) else {
        return false;
    };
    for angle in &angles {
        if by_direction(angle[0], filled).is_gt() {
            return false;
        } else if passes_zero(angle) {
            return true;
        }
        filled = std::cmp::max_by(filled, angle[1], |&a, &b| by_direction(a, b));
    }
    false
}

/// Orders edges by their angle from the x axis.
fn by_direction(a: Edge, b: Edge) -> Ordering {
    let is_down = |[from, to]: Edge| points_down(DVec2::from(to) - DVec2::from(from));
    is_down(a)
        .cmp(&is_down(b))
        .then_with(|| turn(a, b).reverse())
}
