//! The constructors of shapes that need not be convex.

use std::sync::Arc;

use glam::Vec2;

use super::composite::{Fill, Tiles, split_and_triangulate, triangulate};
use super::hierarchy::Hierarchy;
use super::hull::Hull;
use super::kind::ShapeKind;
use super::mask::Mask;
use super::outline::{as_convex, is_flat, is_short_and_simple};
use super::polygon::Polygon;
use super::shape::{Composite, Form, Shape, Source};
use crate::error::{ShapeError, check_points};

impl Shape {
    /// A polygon of either winding, convex or not, with any number of corners.
    ///
    /// Corners may repeat or lie on a line, and the outline may touch itself at a point. One that
    /// crosses itself or has no area is an error.
    pub fn polygon(corners: &[Vec2]) -> Result<Self, ShapeError> {
        Self::polygon_with_holes(corners, &[] as &[&[Vec2]])
    }

    /// A [polygon](Self::polygon) with holes, each of either winding.
    ///
    /// Rings may touch at points. They must not cross or share a stretch, and each hole must lie
    /// inside the outline and outside the other holes. Errors count the corners through all rings.
    pub fn polygon_with_holes(
        outline: &[Vec2],
        holes: &[impl AsRef<[Vec2]>],
    ) -> Result<Self, ShapeError> {
        let rings = || [outline].into_iter().chain(holes.iter().map(AsRef::as_ref));
        if !rings().flatten().all(|corner| corner.is_finite()) {
            check_points(&rings().collect::<Vec<_>>().concat())?;
        }
        for ring in rings() {
            if ring.len() < 3 {
                return Err(ShapeError::TooFewCorners(ring.len()));
            } else if is_flat(ring) {
                return Err(ShapeError::ZeroArea);
            }
        }
        if holes.is_empty() {
            if let Some(corners) = as_convex(outline) {
                return Ok(Self(Form::Polygon(Arc::new(Polygon::new(corners)))));
            } else if is_short_and_simple(outline) {
                return Ok(Composite::simple(outline.to_vec()).into());
            }
        }
        let rings: Vec<Vec<Vec2>> = rings().map(<[Vec2]>::to_vec).collect();
        let triangles = triangulate(&rings, Fill::OutlineLessHoles)?;
        Self::area(rings, &triangles)
    }

    /// What lies inside an odd number of `rings`, which may cross themselves and each other.
    ///
    /// It is the forgiving way to read outlines from files. Crossings become corners, rounded to `f32`.
    ///
    /// # Errors
    ///
    /// If a corner is not finite, nothing is enclosed, or there are more than 100,000 crossings.
    pub fn even_odd(rings: &[impl AsRef<[Vec2]>]) -> Result<Self, ShapeError> {
        let mut rings: Vec<Vec<Vec2>> = rings.iter().map(|ring| ring.as_ref().to_vec()).collect();
        check_points(&rings.concat())?;
        let triangles = split_and_triangulate(&mut rings, Fill::EvenOdd)?;
        Self::area(rings, &triangles)
    }

    /// [`even_odd`](Self::even_odd) for rings that do not cross, whose cost then follows their corners.
    #[cfg(feature = "serde")]
    pub(super) fn within_rings(rings: Vec<Vec<Vec2>>) -> Result<Self, ShapeError> {
        check_points(&rings.concat())?;
        if let [ring] = &rings[..]
            && is_short_and_simple(ring)
        {
            return Ok(Composite::simple(ring.clone()).into());
        }
        let triangles = triangulate(&rings, Fill::EvenOdd)?;
        Self::area(rings, &triangles)
    }

    fn area(rings: Vec<Vec<Vec2>>, triangles: &[[Vec2; 3]]) -> Result<Self, ShapeError> {
        let hulls = triangles.iter().map(|corners| Hull::new(corners, 0.0));
        Ok(Composite::new(Source::Area(rings), hulls)?.into())
    }

    /// The line through one or more points, such as a wall. To close it, repeat the first.
    ///
    /// It is its segments, so a segment or polyline that crosses it just at a corner touches it.
    pub fn polyline(points: &[Vec2]) -> Result<Self, ShapeError> {
        check_points(points)?;
        let mut points = points.to_vec();
        points.dedup();
        match points[..] {
            [point] => Self::point(point),
            [a, b] => Self::segment(a, b),
            _ => {
                let segments = points.windows(2).map(|ends| Hull::new(ends, 0.0));
                Ok(Composite::new(Source::Polyline(points.clone()), segments)?.into())
            }
        }
    }

    /// One or more shapes as one, all in its own coordinates; see [`transformed`](Self::transformed).
    ///
    /// They may overlap, lie apart or abut. Where straight edges abut, the seam does not show.
    pub fn compound(shapes: impl IntoIterator<Item = Self>) -> Result<Self, ShapeError> {
        let mut members = Vec::new();
        for shape in shapes {
            match shape.kind() {
                ShapeKind::Compound(inner) => members.extend_from_slice(inner),
                _ => members.push(shape),
            }
        }
        if let [only] = &members[..] {
            return Ok(only.clone());
        }
        let hulls = members
            .iter()
            .flat_map(|member| Hierarchy::of(member).pieces());
        Ok(Composite::new(Source::Compound(members.clone()), hulls)?.into())
    }

    /// A mask's solid pixels as squares of side 1. Pixel (x, y) reaches from (x, y) to (x + 1, y + 1).
    pub fn mask(mask: Mask) -> Result<Self, ShapeError> {
        Self::tiles(mask, Vec2::ONE)
    }

    /// A tile map: the solid cells of `mask`, each of `cell_size`, with no edges between them.
    ///
    /// Cell (0, 0) starts at the shape's origin, and rows go toward greater y. With a negative
    /// height they go the other way, for a map whose first row is on top where y points up.
    pub fn tiles(mask: Mask, cell_size: Vec2) -> Result<Self, ShapeError> {
        Self::tiles_at(mask, Vec2::ZERO, cell_size)
    }

    /// The same with cell (0, 0) at `origin`.
    pub(super) fn tiles_at(mask: Mask, origin: Vec2, cell_size: Vec2) -> Result<Self, ShapeError> {
        let tiles = Tiles::new(mask, origin, cell_size)?;
        Ok(Self(Form::Tiles(Arc::new(tiles))))
    }

    /// Whether one cell of a [tile map](Self::tiles) or [mask](Self::mask) is solid.
    ///
    /// # Errors
    ///
    /// If the shape has no such cell.
    pub fn tile(&self, x: u32, y: u32) -> Result<bool, ShapeError> {
        match &self.0 {
            Form::Tiles(tiles) => tiles
                .mask()
                .check_cell(x, y)
                .map(|()| tiles.mask().get(x, y)),
            _ => Err(ShapeError::NoSuchCell { x, y }),
        }
    }

    /// Makes one cell of a [tile map](Self::tiles) or [mask](Self::mask) solid or empty.
    ///
    /// That takes a few steps, unless a clone shares the cells: then they are copied first.
    ///
    /// # Errors
    ///
    /// If the shape has no such cell.
    pub fn set_tile(&mut self, x: u32, y: u32, is_solid: bool) -> Result<(), ShapeError> {
        match (self.tile(x, y)? != is_solid, &mut self.0) {
            (true, Form::Tiles(tiles)) => Arc::make_mut(tiles).set(x, y, is_solid),
            _ => Ok(()),
        }
    }
}
