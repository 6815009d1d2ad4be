//! Round bounds: the circle about a shape's origin, and the capsule along its length.

use glam::DVec2;

use super::hierarchy::Hierarchy;
use super::hull::Hull;
use super::shape::Shape;

/// A distance from its origin that `shape` stays within, however it turns.
#[inline]
pub fn reach_of(shape: &Shape) -> f64 {
    match Hierarchy::of(shape) {
        Hierarchy::Convex(hull) => {
            let squares = hull
                .corners()
                .iter()
                .map(|corner| corner.as_dvec2().length_squared());
            squares
                .fold(
                    0.0,
                    |most, square| if square > most { square } else { most },
                )
                .sqrt()
                + f64::from(hull.radius)
        }
        _ => {
            let bounds = shape.bounds(glam::Vec2::ZERO);
            bounds.max().max(-bounds.min()).as_dvec2().length()
        }
    }
}

/// The ends and the radius of a capsule that holds `shape`, and is thin if that is.
pub fn spine_of(shape: &Shape) -> ([DVec2; 2], f64) {
    let tree = Hierarchy::of(shape);
    let bounds = match tree {
        Hierarchy::Convex(hull) => return spine_of_hull(&hull),
        // The cells of a map can change, and its outline cannot.
        Hierarchy::Tiles(tiles) => return spine_of_hull(&Hull::of_box(&tiles.outline())),
        Hierarchy::Pieces(pieces) => pieces.bounds(pieces.root()),
    };
    let half_length = if bounds.half.x >= bounds.half.y {
        bounds.axis * bounds.half.x
    } else {
        bounds.axis.perp() * bounds.half.y
    };
    (
        [bounds.center - half_length, bounds.center + half_length],
        bounds.half.min_element(),
    )
}

fn spine_of_hull(hull: &Hull<'_>) -> ([DVec2; 2], f64) {
    let corners = || hull.corners().iter().map(|corner| corner.as_dvec2());
    let furthest_from = |point: DVec2| {
        let further = |a: DVec2, b: DVec2| {
            if b.distance_squared(point) > a.distance_squared(point) {
                b
            } else {
                a
            }
        };
        corners().fold(point, further)
    };
    // No corner lies further from `from` than `to` does, so none lies past `to`. One may lie before `from`.
    let from = furthest_from(hull.corners()[0].as_dvec2());
    let to = furthest_from(from);
    let axis = (to - from).normalize_or(DVec2::X);
    let before = corners()
        .map(|corner| axis.dot(corner - from))
        .fold(0.0, f64::min);
    let aside = corners()
        .map(|corner| axis.perp_dot(corner - from).abs())
        .fold(0.0, f64::max);
    ([from + axis * before, to], aside + f64::from(hull.radius))
}
