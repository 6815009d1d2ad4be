//! A shape's border as plain points, for drawing. `jostle` does not re-export this.

use std::f64::consts::PI;

use glam::{DVec2, IVec2, Vec2};
use jostle_runtime::BitSet;

use super::composite::Tiles;
use super::hull::corners_of;
use super::kind::ShapeKind;
use super::mask::Mask;
use super::shape::{Form, Shape};

pub(super) const SIDES_OF_HALF_A_CIRCLE: usize = 16;

/// One part of a shape's border, in the shape's own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Border {
    /// The line through one or more points.
    Line(Vec<Vec2>),
    /// Closed rings around what lies inside an odd number of them.
    Rings(Vec<Vec<Vec2>>),
}

/// The border of `shape`. Round parts become polygons; the cuts of a concave shape do not show.
pub fn trace(shape: &Shape) -> Vec<Border> {
    let ring = |corners: Vec<Vec2>| Border::Rings(vec![corners]);
    vec![match (shape.kind(), &shape.0) {
        (ShapeKind::Point(point), _) => Border::Line(vec![point]),
        (ShapeKind::Segment(ends), _) => Border::Line(ends.to_vec()),
        (ShapeKind::Polyline(points), _) => Border::Line(points.to_vec()),
        (ShapeKind::Circle(center, radius), _) => {
            ring(rounded([center; 2], radius, SIDES_OF_HALF_A_CIRCLE))
        }
        (ShapeKind::Capsule(ends, radius), _) => {
            ring(rounded(ends, radius, SIDES_OF_HALF_A_CIRCLE))
        }
        (ShapeKind::Aabb(aabb), _) => ring(corners_of(&aabb).to_vec()),
        (ShapeKind::Convex(corners), _) => ring(corners.to_vec()),
        (ShapeKind::Area(rings), _) => Border::Rings(rings.to_vec()),
        (ShapeKind::Compound(members), _) => return members.iter().flat_map(trace).collect(),
        (ShapeKind::Mesh(vertices, triangles), _) => {
            let corners =
                |triangle: &[u32; 3]| triangle.map(|index| vertices[index as usize]).to_vec();
            return triangles.iter().map(corners).map(ring).collect();
        }
        (_, Form::Tiles(tiles)) => Border::Rings(rings_of(tiles)),
        (ShapeKind::Tiles { .. }, _) => return Vec::new(),
    }]
}

/// A capsule as a counter-clockwise polygon, with so many `sides` at each end.
pub(super) fn rounded([from, to]: [Vec2; 2], radius: f32, sides: usize) -> Vec<Vec2> {
    let across = (to.as_dvec2() - from.as_dvec2())
        .normalize_or(DVec2::X)
        .perp()
        * f64::from(radius);
    let half = |center: Vec2, start: DVec2| {
        // The ends of a circle's halves would be two points, a rounding error apart.
        (0..sides + usize::from(from != to)).map(move |step| {
            let (sin, cos) = libm::sincos(PI * step as f64 / sides as f64);
            (center.as_dvec2() + start.rotate(DVec2::new(cos, sin))).as_vec2()
        })
    };
    half(from, across).chain(half(to, -across)).collect()
}

/// The borders between solid and empty cells.
pub(crate) fn rings_of(tiles: &Tiles) -> Vec<Vec<Vec2>> {
    let mask = tiles.mask();
    // The cells whose first edge, which faces the row before, is part of a ring already.
    let mut traced = BitSet::default();
    let mut rings = Vec::new();
    let index = |cell: IVec2| cell.y as usize * mask.width() as usize + cell.x as usize;
    for y in 0..mask.height() as i32 {
        for start in (0..mask.width() as i32).map(|x| IVec2::new(x, y)) {
            if !is_solid(mask, start)
                || is_solid(mask, start - IVec2::Y)
                || traced.contains(index(start))
            {
                continue;
            }
            // Walks from corner to corner of the cells, with a solid one on the side of `heading.perp()`.
            let mut at = start;
            let mut heading = IVec2::X;
            let mut ring = Vec::new();
            while heading != IVec2::X || traced.insert(index(at)) {
                at += heading;
                // The cell diagonally ahead of this corner: on each axis, -1 gives -1 and +1 gives 0.
                let ahead = |side: IVec2| is_solid(mask, at + ((heading + side - 1) >> 1));
                let turned = match (ahead(heading.perp()), ahead(-heading.perp())) {
                    (false, _) => heading.perp(),
                    (true, true) => -heading.perp(),
                    (true, false) => continue,
                };
                heading = turned;
                ring.push(tiles.corner(at.as_uvec2()));
            }
            rings.push(ring);
        }
    }
    rings
}

fn is_solid(mask: &Mask, cell: IVec2) -> bool {
    // A negative index wraps round to one far outside the mask, where nothing is solid.
    mask.get(cell.x as u32, cell.y as u32)
}
