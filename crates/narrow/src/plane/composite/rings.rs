//! The relation of two short polygons from their rings alone, where it is clear by more than rounding.

use glam::{DVec2, Vec2};
use jostle_geometry::plane::{Form, MOST_SIMPLE_CORNERS, edges_of, form_of, rotation_of};
use jostle_geometry::{Pose, Shape};
use smallvec::SmallVec;

use crate::Relation;
use crate::plane::convex::Undecided;

/// What is nearer to touching than this share of the scale is left to the pieces. That is far more than their rounding
/// or that here, so the two never disagree.
const CLEARANCE: f64 = 1e-9;

type Edge = [DVec2; 2];

/// A ring in the world, as seen from the first shape's position.
struct Ring {
    corners: SmallVec<[DVec2; MOST_SIMPLE_CORNERS]>,
    low: DVec2,
    high: DVec2,
}

impl Ring {
    fn new(corners: &[Vec2], pose: &Pose, origin: Vec2) -> Self {
        let rotation = rotation_of(pose);
        let offset = pose.position().as_dvec2() - origin.as_dvec2();
        let placed = |corner: &Vec2| rotation.rotate(corner.as_dvec2()) + offset;
        let corners: SmallVec<_> = corners.iter().map(placed).collect();
        Self {
            low: corners.iter().copied().fold(DVec2::MAX, DVec2::min),
            high: corners.iter().copied().fold(DVec2::MIN, DVec2::max),
            corners,
        }
    }

    fn edges_near(&self, other: &Self, margin: f64) -> impl Iterator<Item = Edge> {
        let [low, high] = [other.low - margin, other.high + margin];
        let is_near =
            move |&[from, to]: &Edge| (from.min(to).cmple(high) & from.max(to).cmpge(low)).all();
        edges_of(&self.corners)
            .filter(is_near)
            .filter(|[from, to]| from != to)
    }

    /// Whether it goes round a point that is clear of it: a ray from there crosses it an odd number of times.
    fn holds(&self, point: DVec2) -> bool {
        let crosses = |&[from, to]: &Edge| {
            let rises = to.y > point.y;
            rises != (from.y > point.y) && rises == ((to - from).perp_dot(point - from) > 0.0)
        };
        let is_in_the_box = (self.low.cmple(point) & point.cmple(self.high)).all();
        is_in_the_box && edges_of(&self.corners).filter(crosses).count() % 2 == 1
    }
}

fn corners_of(shape: &Shape) -> Result<&[Vec2], Undecided> {
    match form_of(shape) {
        Form::Polygon(polygon) if polygon.corners.len() <= MOST_SIMPLE_CORNERS => {
            Ok(&polygon.corners)
        }
        Form::Composite(composite) => composite.simple_ring().ok_or(Undecided),
        _ => Err(Undecided),
    }
}

/// How the ends of an edge lie to the line of another.
#[derive(PartialEq)]
enum Ends {
    OnOneSide,
    OnBothSides,
    Unclear,
}

fn ends_of([first, second]: Edge, [from, to]: Edge, tolerance: f64) -> Ends {
    let [first, second] = [first, second].map(|end| (to - from).perp_dot(end - from));
    if first.abs().min(second.abs()) <= tolerance {
        Ends::Unclear
    } else if (first > 0.0) == (second > 0.0) {
        Ends::OnOneSide
    } else {
        Ends::OnBothSides
    }
}

/// `Apart` or `Overlapping`. The poses must be finite.
pub(crate) fn relation_of_rings(
    (a, pose_a): (&Shape, &Pose),
    (b, pose_b): (&Shape, &Pose),
) -> Result<Relation, Undecided> {
    let corners = [corners_of(a)?, corners_of(b)?];
    let a = Ring::new(corners[0], pose_a, pose_a.position());
    let b = Ring::new(corners[1], pose_b, pose_a.position());
    let apart = pose_b.position().as_dvec2() - pose_a.position().as_dvec2();
    let scale = a
        .high
        .max(b.high)
        .max(-a.low.min(b.low))
        .max(apart.abs())
        .element_sum();
    let margin = CLEARANCE * scale;
    // A cross product is a distance times the length of an edge.
    let tolerance = margin * scale;

    let mut is_clear = true;
    let near_b: SmallVec<[Edge; MOST_SIMPLE_CORNERS / 2]> = b.edges_near(&a, margin).collect();
    for first in a.edges_near(&b, margin) {
        for &second in &near_b {
            let of_second = ends_of(second, first, tolerance);
            if of_second == Ends::OnOneSide {
                continue;
            }
            match (ends_of(first, second, tolerance), of_second) {
                (Ends::OnOneSide, _) => {}
                (Ends::OnBothSides, Ends::OnBothSides) => return Ok(Relation::Overlapping),
                _ => is_clear = false,
            }
        }
    }
    if !is_clear {
        return Err(Undecided);
    }
    // Rings that do not meet lie either one within the other, or apart.
    Ok(if a.holds(b.corners[0]) || b.holds(a.corners[0]) {
        Relation::Overlapping
    } else {
        Relation::Apart
    })
}
