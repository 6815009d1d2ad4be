//! The relation of two unturned pieces without rounding, for those that are too near touching to tell.
//!
//! It is the same search as in `gjk`. No product has more than six factors, as `Exact` needs.

use std::cmp::Ordering;

use glam::{DVec3, Vec3};
use jostle_geometry::exact::{Exact, ExactVec3};
use jostle_geometry::space::Piece;
use smallvec::SmallVec;

use super::difference::Difference;
use crate::Relation;
use crate::tolerance::ROUNDING;

type Points = SmallVec<[ExactVec3; 4]>;

impl Difference<'_> {
    /// `guess` is a unit vector near the normal.
    #[cold]
    pub(super) fn exact_relation(&self, guess: DVec3) -> Relation {
        debug_assert!(self.is_exact);
        let guess = ExactVec3::sum([guess.as_vec3()]);
        // It points from the origin to the nearest point of the simplex.
        let mut away = self.exact_support(&guess);
        let mut simplex: Points = smallvec::smallvec![away.clone()];
        while !away.is_zero() {
            let next = self.exact_support(&-away.clone());
            if away.dot(&(&next - &simplex[0])).sign().is_ge() {
                let radius = Exact::sum(&[self.a.piece.radius(), self.b.piece.radius()]);
                return Relation::of_gap(compare_distance(&simplex, &radius));
            }
            match nearest_part(&simplex, &next) {
                Some(nearest) => (simplex, away) = nearest,
                None => return Relation::Overlapping,
            }
        }
        if self.radius > 0.0 || self.surrounds_origin(guess) {
            Relation::Overlapping
        } else {
            Relation::Touching
        }
    }

    fn exact_support(&self, direction: &ExactVec3) -> ExactVec3 {
        let on_a = furthest_corner(&self.a.piece, direction);
        let on_b = furthest_corner(&self.b.piece, &-direction.clone());
        ExactVec3::sum([on_a, self.a.frame.position, -on_b, -self.b.frame.position])
    }

    /// Whether the origin, which is a point of the difference, has corners beyond it in every direction.
    ///
    /// The directions in which no known corner lies beyond it form a cone. If that is not empty, one of its edges is
    /// square to two corners or axes. Each such edge is tried, and either has no corner beyond or brings a new one.
    fn surrounds_origin(&self, guess: ExactVec3) -> bool {
        let axes = Vec3::AXES.map(|axis| ExactVec3::sum([axis]));
        let mut known: Vec<ExactVec3> = Vec::new();
        let mut edges: Vec<ExactVec3> = axes
            .iter()
            .flat_map(|axis| [axis.clone(), -axis.clone()])
            .collect();
        edges.push(guess);
        while let Some(direction) = edges.pop() {
            let corner = self.exact_support(&direction);
            if direction.dot(&corner).sign().is_le() {
                return false;
            }
            edges.retain(|edge| edge.dot(&corner).sign().is_le());
            for other in known.iter().chain(&axes) {
                let edge = corner.cross(other);
                let is_open =
                    |edge: &ExactVec3| known.iter().all(|point| edge.dot(point).sign().is_le());
                if !edge.is_zero() {
                    edges.extend([-edge.clone(), edge].into_iter().filter(is_open));
                }
            }
            known.push(corner);
        }
        true
    }
}

fn furthest_corner(piece: &Piece<'_>, direction: &ExactVec3) -> Vec3 {
    let rounded = direction.rounded();
    let further = |best: Vec3, corner: Vec3| {
        let step = corner.as_dvec3() - best.as_dvec3();
        let gain = rounded.dot(step);
        let error = ROUNDING * rounded.abs().dot(step.abs());
        let is_further = if gain.abs() > error || error == 0.0 {
            gain > 0.0
        } else {
            direction
                .dot(&ExactVec3::sum([corner, -best]))
                .sign()
                .is_gt()
        };
        if is_further { corner } else { best }
    };
    piece.corners().fold(piece.corner(0), further)
}

/// The part of a simplex with a `newest` corner that is nearest to the origin, and a vector toward its nearest point.
/// There is none if the origin lies within all four.
fn nearest_part(older: &[ExactVec3], newest: &ExactVec3) -> Option<(Points, ExactVec3)> {
    /// The older corners of each part, one bit each. The smaller parts come first.
    const PARTS: [usize; 7] = [0b000, 0b001, 0b010, 0b100, 0b011, 0b101, 0b110];
    PARTS
        .into_iter()
        .filter(|part| part >> older.len() == 0)
        .find_map(|part| {
            let members = (0..older.len()).filter(|index| part >> index & 1 != 0);
            let corners: Points = members
                .map(|index| &older[index])
                .chain([newest])
                .cloned()
                .collect();
            let away = toward_foot(&corners)?;
            let is_behind = |corner: &ExactVec3| away.dot(&(corner - newest)).sign().is_ge();
            older.iter().all(is_behind).then_some((corners, away))
        })
}

/// A vector toward the foot of the perpendicular from the origin, if that lies on the corner, edge or triangle.
fn toward_foot(corners: &[ExactVec3]) -> Option<ExactVec3> {
    match corners {
        [a, b] => {
            let edge = b - a;
            let is_between = a.dot(&edge).sign().is_le() && b.dot(&edge).sign().is_ge();
            is_between.then(|| edge.cross(&a.cross(b)))
        }
        [a, b, c] => {
            let normal = (b - a).cross(&(c - a));
            let is_inside =
                |[from, to]: [&ExactVec3; 2]| normal.dot(&from.cross(to)).sign().is_gt();
            [[a, b], [b, c], [c, a]]
                .into_iter()
                .all(is_inside)
                .then(|| match normal.dot(a).sign() {
                    Ordering::Less => -normal.clone(),
                    Ordering::Equal => ExactVec3::default(),
                    Ordering::Greater => normal.clone(),
                })
        }
        _ => corners.first().cloned(),
    }
}

/// How the distance from the origin to the point, line or plane of some corners compares with `radius`.
fn compare_distance(corners: &[ExactVec3], radius: &Exact) -> Ordering {
    let square = |vector: ExactVec3| vector.dot(&vector);
    // The square of the distance, as a fraction.
    let (above, below) = match corners {
        [a, b] => (square(a.cross(b)), square(b - a)),
        [a, b, c] => {
            let normal = (b - a).cross(&(c - a));
            let height = normal.dot(a);
            (&height * &height, square(normal))
        }
        _ => (square(corners[0].clone()), Exact::sum(&[1.0])),
    };
    (above - &(radius * radius) * &below).sign()
}
