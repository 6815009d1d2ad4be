//! A shape's area as polygons that do not overlap, and the outline of those.

use std::collections::BTreeMap;

use glam::Vec2;

use super::composite::{Fill, split_and_triangulate};
use super::hierarchy::Hierarchy;
use super::hull::{Hull, edges_of};
use super::kind::ShapeKind;
use super::shape::{Form, Shape};
use super::trace::{SIDES_OF_HALF_A_CIRCLE, rings_of, rounded};
use crate::ShapeError;
use crate::exact::orientation;

impl Shape {
    /// Its outline in its own coordinates, as lines of points such as [`polyline`](Self::polyline) takes.
    ///
    /// A line around an area ends with its first point, and has the area on its left where y points up.
    /// No cut or overlap between the parts of an area shows. A circle gets 32 sides. Points, segments and
    /// polylines come as they are.
    ///
    /// # Errors
    ///
    /// If the members of a compound or the triangles of a mesh cross more than 100,000 times.
    pub fn outline(&self) -> Result<Vec<Vec<Vec2>>, ShapeError> {
        let mut rings = match &self.0 {
            Form::Tiles(tiles) => rings_of(tiles),
            _ => rings_around(&self.disjoint_polygons(SIDES_OF_HALF_A_CIRCLE)?),
        };
        // The rings of a mirrored map run the other way round.
        if let ShapeKind::Tiles { cell_size, .. } = self.kind()
            && (cell_size.x < 0.0) != (cell_size.y < 0.0)
        {
            rings.iter_mut().for_each(|ring| ring.reverse());
        }
        let mut lines: Vec<_> = rings.into_iter().map(closed).collect();
        self.add_thin_lines(&mut lines);
        Ok(lines)
    }

    fn add_thin_lines(&self, lines: &mut Vec<Vec<Vec2>>) {
        match self.kind() {
            ShapeKind::Polyline(points) => lines.push(points.to_vec()),
            ShapeKind::Compound(members) => members
                .iter()
                .for_each(|member| member.add_thin_lines(lines)),
            ShapeKind::Tiles { .. } | ShapeKind::Area(_) => {}
            _ => {
                let thin = Hierarchy::of(self).pieces().filter(Hull::is_thin);
                lines.extend(thin.map(|piece| piece.corners().to_vec()));
            }
        }
    }

    /// Whether its pieces may overlap each other.
    pub(super) fn may_overlap_itself(&self) -> bool {
        matches!(self.kind(), ShapeKind::Compound(_) | ShapeKind::Mesh(..))
    }

    /// Convex and counter-clockwise. Half a circle gets so many `sides`.
    pub(super) fn disjoint_polygons(&self, sides: usize) -> Result<Vec<Vec<Vec2>>, ShapeError> {
        let pieces = Hierarchy::of(self)
            .pieces()
            .filter(|piece| !piece.is_thin());
        let mut polygons: Vec<_> = pieces.map(|piece| polygon_of(&piece, sides)).collect();
        if polygons.is_empty() || !self.may_overlap_itself() {
            return Ok(polygons);
        }
        match split_and_triangulate(&mut polygons, Fill::Union) {
            Err(ShapeError::ZeroArea) => Ok(Vec::new()),
            other => Ok(other?.into_iter().map(Vec::from).collect()),
        }
    }
}

pub(super) fn polygon_of(piece: &Hull<'_>, sides: usize) -> Vec<Vec2> {
    let corners = piece.corners();
    if piece.radius == 0.0 {
        return corners.to_vec();
    }
    debug_assert!(corners.len() <= 2, "only circles and capsules are round");
    rounded(
        [corners[0], corners[corners.len() - 1]],
        piece.radius,
        sides,
    )
}

fn closed(mut ring: Vec<Vec2>) -> Vec<Vec2> {
    ring.push(ring[0]);
    ring
}

/// The rings of the edges that polygons which meet corner to corner do not share.
fn rings_around(polygons: &[Vec<Vec2>]) -> Vec<Vec<Vec2>> {
    // Adding zero takes the sign off a zero.
    let key = |point: Vec2| (point + 0.0).to_array().map(f32::to_bits);
    let mut edges = BTreeMap::new();
    for [from, to] in polygons.iter().flat_map(|polygon| edges_of(polygon)) {
        if from != to && edges.remove(&[key(to), key(from)]).is_none() {
            edges.insert([key(from), key(to)], [from, to]);
        }
    }
    let mut rings = Vec::new();
    while let Some((_, [start, mut at])) = edges.pop_first() {
        let mut ring = vec![start];
        while at != start {
            // Where two rings touch in a corner, the sharpest turn to the left keeps them apart.
            let heading = at.as_dvec2() - ring[ring.len() - 1].as_dvec2();
            let turn = |&to: &Vec2| {
                let next = to.as_dvec2() - at.as_dvec2();
                libm::atan2(heading.perp_dot(next), heading.dot(next))
            };
            let leaving = edges.range([key(at), [0; 2]]..=[key(at), [u32::MAX; 2]]);
            let ends = leaving.map(|(_, &[_, to])| to);
            let Some(to) = ends.max_by(|a, b| turn(a).total_cmp(&turn(b))) else {
                break;
            };
            edges.remove(&[key(at), key(to)]);
            ring.push(at);
            at = to;
        }
        let corner = |index: usize| ring[index % ring.len()];
        let bends = |&index: &usize| {
            orientation(corner(index - 1), corner(index), corner(index + 1)).is_ne()
        };
        let corners: Vec<Vec2> = (1..=ring.len()).filter(bends).map(corner).collect();
        rings.extend((!corners.is_empty()).then_some(corners));
    }
    rings
}
