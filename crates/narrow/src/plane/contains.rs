//! Whether one shape lies wholly in another.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};
use jostle_geometry::plane::{Hierarchy, Hull, edges_of};
use jostle_geometry::{Pose, Shape, ShapeKind};

use super::composite::{BOX_ROUNDING, Pair};
use super::convex::HalfPlane;

/// Where a round piece must be cut away from a shape, it counts as a polygon of this many sides.
const SIDES_OF_A_CIRCLE: usize = 256;
/// A polygon with more corners than this is not gone through for each piece of the other shape.
const MANY_CORNERS: usize = 32;

/// Whether every point of `inner` lies in `outer` or on its border.
///
/// It is decided in `f64`, so a part that sticks out by less than 10⁻¹³ of the shapes' size may go
/// unseen. A circle or capsule in a compound counts as 0.01% smaller for a shape that it covers only
/// together with others. A pose that is not finite gives `false`.
pub fn contains(
    outer: &Shape,
    outer_pose: impl Into<Pose>,
    inner: &Shape,
    inner_pose: impl Into<Pose>,
) -> bool {
    covers(outer, outer_pose.into(), inner, inner_pose.into())
}

fn covers(outer: &Shape, outer_pose: Pose, inner: &Shape, inner_pose: Pose) -> bool {
    if !(outer_pose.is_finite() && inner_pose.is_finite()) {
        return false;
    }
    let pair = Pair::of((outer, &outer_pose), (inner, &inner_pose));
    let (rotation, offset) = pair.b_into_a();
    let tolerance = BOX_ROUNDING * pair.scale;
    let is_covered = |corners: &[Vec2], radius: f32| {
        let piece = Piece {
            core: corners
                .iter()
                .map(|corner| rotation.rotate(corner.as_dvec2()) + offset)
                .collect(),
            // A radius that is lost in rounding leaves no room in which to look for a point.
            radius: Some(f64::from(radius))
                .filter(|&radius| radius > tolerance)
                .unwrap_or(0.0),
            tolerance,
        };
        match pair.a {
            Hierarchy::Convex(hull) => piece.lies_in(&hull),
            _ => piece.lies_in_a_piece_of(pair.a) || piece.is_covered_by(pair.a),
        }
    };

    // The long triangles of one large polygon cross very many of another's, and its edges do not. With
    // all of those covered, it can only stick out by holding a hole, and so a point beside an outer edge.
    let outer_rings = rings_of(outer);
    let inner_rings = rings_of(inner);
    let corner_count = |rings: &[&[Vec2]]| rings.iter().map(|ring| ring.len()).sum::<usize>();
    if matches!(pair.a, Hierarchy::Convex(_))
        || outer_rings.is_empty()
        || corner_count(&inner_rings) <= MANY_CORNERS
    {
        return pair
            .b
            .pieces()
            .all(|piece| is_covered(piece.corners(), piece.radius));
    }
    let holds = |tree: Hierarchy<'_>, point: DVec2| {
        Piece {
            core: vec![point],
            radius: 0.0,
            tolerance,
        }
        .lies_in_a_piece_of(tree)
    };
    let is_a_hole_in_inner = |point: DVec2| {
        holds(
            Hierarchy::cut(inner),
            (rotation * DVec2::new(1.0, -1.0)).rotate(point - offset),
        ) && !holds(pair.a, point)
    };
    let beside = |[from, to]: [Vec2; 2]| {
        let middle = from.as_dvec2().midpoint(to.as_dvec2());
        let aside = (to.as_dvec2() - from.as_dvec2()).normalize_or_zero().perp() * 3.0 * tolerance;
        [middle + aside, middle - aside]
    };
    inner_rings
        .iter()
        .flat_map(|ring| edges_of(ring))
        .all(|edge| is_covered(&edge, 0.0))
        && !outer_rings
            .iter()
            .flat_map(|ring| edges_of(ring))
            .flat_map(beside)
            .any(is_a_hole_in_inner)
}

/// Those of a polygon, convex or not. Other shapes have none.
fn rings_of(shape: &Shape) -> Vec<&[Vec2]> {
    match shape.kind() {
        ShapeKind::Convex(corners) => vec![corners],
        ShapeKind::Area(rings) => rings.iter().map(Vec::as_slice).collect(),
        _ => Vec::new(),
    }
}

/// A convex piece of the inner shape, in the coordinates of the outer.
struct Piece {
    core: Vec<DVec2>,
    radius: f64,
    tolerance: f64,
}

impl Piece {
    fn lies_in_a_piece_of(&self, outer: Hierarchy<'_>) -> bool {
        outer
            .leaves_near(self.core[0], self.tolerance)
            .any(|(_, hull)| self.lies_in(&hull))
    }

    fn lies_in(&self, hull: &Hull<'_>) -> bool {
        let corners = hull.corners();
        if corners.len() > MANY_CORNERS && self.radius == 0.0 {
            return self
                .core
                .iter()
                .all(|&point| is_in_convex(corners, point, self.tolerance));
        }
        let polygon: Vec<DVec2> = hull
            .corners()
            .iter()
            .map(|corner| corner.as_dvec2())
            .collect();
        self.core.iter().all(|&corner| {
            let (nearest, is_inside) = nearest_on(&polygon, corner);
            let gap = nearest.distance(corner) * if is_inside { -1.0 } else { 1.0 };
            gap + self.radius <= f64::from(hull.radius) + self.tolerance
        })
    }

    /// Cuts the pieces of `outer` away, one by one, until nothing is left or a point is found in none.
    fn is_covered_by(&self, outer: Hierarchy<'_>) -> bool {
        let mut uncovered = vec![self.enclosing_polygon()];
        while let Some(mut fragment) = uncovered.pop() {
            let Some(point) = self.point_in(&fragment) else {
                continue;
            };
            let mut cover = None;
            outer.for_each_near(point, self.tolerance, |_, hull| {
                let holds = |sides: &Vec<HalfPlane>| {
                    sides
                        .iter()
                        .all(|side| side.height(point) <= self.tolerance / 2.0)
                };
                cover = cover.take().or_else(|| Some(sides_of(&hull)).filter(holds));
            });
            let Some(sides) = cover else { return false };
            // What lies beyond a side of the cover remains to be covered. The rest meets the next side.
            for side in sides {
                let beyond;
                [fragment, beyond] = cut(&fragment, |point| side.height(point) - self.tolerance);
                uncovered.extend((!beyond.is_empty()).then_some(beyond));
            }
        }
        true
    }

    fn enclosing_polygon(&self) -> Vec<DVec2> {
        if self.radius == 0.0 {
            return self.core.clone();
        }
        let from = self.core[0];
        let to = self.core[self.core.len() - 1];
        let along = (to - from).normalize_or(DVec2::X) * self.radius;
        let across = along.perp();
        vec![
            from - along - across,
            to + along - across,
            to + along + across,
            from - along + across,
        ]
    }

    /// A point of the piece well inside a fragment of its enclosing polygon, if they share any.
    fn point_in(&self, fragment: &[DVec2]) -> Option<DVec2> {
        let middle = fragment.iter().sum::<DVec2>() / fragment.len() as f64;
        if self.radius == 0.0 {
            return Some(middle);
        }
        let off_core = |point: &DVec2| nearest_on(&self.core, *point).0.distance(*point);
        let to_ends = self
            .core
            .iter()
            .map(|&end| match nearest_on(fragment, end) {
                (_, true) => end,
                (nearest, false) => nearest,
            });
        let from = self.core[0];
        let along = self.core[self.core.len() - 1] - self.core[0];
        let [on_one_side, _] = cut(fragment, |point| along.perp_dot(point - from));
        let candidates = to_ends.chain(fragment.iter().copied()).chain(on_one_side);
        let nearest = candidates.min_by(|a, b| off_core(a).total_cmp(&off_core(b)))?;
        let room = self.radius - off_core(&nearest);
        (room > 0.0).then(|| nearest.move_towards(middle, room / 2.0))
    }
}

/// Whether `point` is within `tolerance` of a convex, counter-clockwise polygon, in logarithmic time.
fn is_in_convex(corners: &[Vec2], point: DVec2, tolerance: f64) -> bool {
    // The diagonals from the first corner cut it into a fan of triangles.
    let first = corners[0].as_dvec2();
    let is_left_of = |corner: &Vec2| (corner.as_dvec2() - first).perp_dot(point - first) > 0.0;
    let found = 1 + corners[2..corners.len() - 1].partition_point(is_left_of);
    // Rounding may have picked a neighbour of the right one, or any at all for a point at the first corner.
    let mut near = (found - 1).max(1)..=(found + 1).min(corners.len() - 2);
    near.any(|second| {
        let triangle = [
            first,
            corners[second].as_dvec2(),
            corners[second + 1].as_dvec2(),
        ];
        let (nearest, is_inside) = nearest_on(&triangle, point);
        is_inside || nearest.distance(point) <= tolerance
    })
}

/// The nearest point on the border of a convex, counter-clockwise polygon, and whether `point` is inside.
fn nearest_on(polygon: &[DVec2], point: DVec2) -> (DVec2, bool) {
    let on_edges = edges_of(polygon).map(|[from, to]| {
        let share =
            (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
        from + (to - from) * share.clamp(0.0, 1.0)
    });
    let nearest = on_edges.min_by(|a, b| {
        a.distance_squared(point)
            .total_cmp(&b.distance_squared(point))
    });
    let sides = || edges_of(polygon).map(|[from, to]| (to - from).perp_dot(point - from));
    let is_left_of_all = sides().all(|side| side >= 0.0) && sides().any(|side| side > 0.0);
    // In line with a sliver, the sides are all rounding, also far beyond its ends.
    let low = polygon.iter().copied().fold(DVec2::MAX, DVec2::min);
    let high = polygon.iter().copied().fold(DVec2::MIN, DVec2::max);
    let is_within_ends = point.cmpge(low).all() && point.cmple(high).all();
    (nearest.unwrap_or(point), is_left_of_all && is_within_ends)
}

/// The half-planes outside a piece, or if it is round outside a polygon within it.
fn sides_of(hull: &Hull<'_>) -> Vec<HalfPlane> {
    let corners: Vec<DVec2> = hull
        .corners()
        .iter()
        .map(|corner| corner.as_dvec2())
        .collect();
    let outward = |[from, to]: [DVec2; 2]| -(to - from).normalize_or(DVec2::X).perp();
    if corners.len() > 2 {
        let side = |edge: [DVec2; 2]| HalfPlane {
            normal: outward(edge),
            offset: outward(edge).dot(edge[0]),
        };
        return edges_of(&corners).map(side).collect();
    }
    let ends = [corners[0], corners[corners.len() - 1]];
    let count = if hull.radius > 0.0 {
        SIDES_OF_A_CIRCLE
    } else {
        4
    };
    let side = |number: usize| {
        let (sin, cos) = libm::sincos(TAU * number as f64 / count as f64);
        let normal = outward(ends).rotate(DVec2::new(cos, sin));
        let inner_radius = f64::from(hull.radius) * libm::cos(TAU / 2.0 / count as f64);
        HalfPlane {
            normal,
            offset: normal.dot(ends[0]).max(normal.dot(ends[1])) + inner_radius,
        }
    };
    (0..count).map(side).collect()
}

/// The parts of a convex polygon where `height` is not above zero, and where it is.
fn cut(polygon: &[DVec2], height: impl Fn(DVec2) -> f64) -> [Vec<DVec2>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    for [from, to] in edges_of(polygon) {
        let start = height(from);
        let end = height(to);
        parts[usize::from(start > 0.0)].push(from);
        if (start > 0.0) != (end > 0.0) {
            let crossing = from + (to - from) * (start / (start - end));
            parts.iter_mut().for_each(|part| part.push(crossing));
        }
    }
    parts
}
