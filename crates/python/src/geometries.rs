//! Shapes from the points, lines and polygons of maps.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use jostle::{DVec2, Shape as Shape2, ShapeError, Vec2};
use jostle_geometry::borders::Borders;
use jostle_geometry::plane::forgiving_polygon;
use jostle_runtime::{BitSet, for_each, worth_threads};
use pyo3::prelude::*;

use crate::columns::Column;
use crate::errors::{Culprit, raised_at};
use crate::inputs::{Floats, Integers, slice_of};
use crate::shapes::Shape;
use crate::threads::{UNKNOWN_WORK, run};

/// Making a shape takes about as long, for each of its corners, as so many bodies in a broad phase.
const COST_OF_A_CORNER: usize = 8;
const GEOMETRIES_A_TASK: usize = 256;
/// One coordinate in about so many is taken to be shared, although it is not.
const PLACES_A_CORNER: usize = 8;
/// The dimension of a part that is a polygon. The others are points and lines.
const AREA: usize = 2;

/// Geometries have parts, parts have rings or a line, and those have corners. Each list of offsets says where
/// an item's share of the next level begins, and last where they all end.
struct Geometries {
    offsets: Vec<usize>,
    part_offsets: Vec<usize>,
    part_dimensions: Vec<usize>,
    ring_offsets: Vec<usize>,
    corners: Vec<DVec2>,
}

impl Geometries {
    fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    fn corner_range(&self, geometry: usize) -> std::ops::Range<usize> {
        let first_corner =
            |geometry: usize| self.ring_offsets[self.part_offsets[self.offsets[geometry]]];
        first_corner(geometry)..first_corner(geometry + 1)
    }

    /// The point that it is, if it is just one.
    fn lone_point(&self, geometry: usize) -> Option<DVec2> {
        let corners = &self.corners[self.corner_range(geometry)];
        (corners.len() == 1).then(|| corners[0])
    }

    /// A point near a geometry that `f32` holds, so that it serves as a position in any world.
    fn origin_of(&self, geometry: usize) -> DVec2 {
        let corners = self.corners[self.corner_range(geometry)].iter().copied();
        let low = corners.clone().fold(DVec2::INFINITY, DVec2::min);
        let high = corners.fold(DVec2::NEG_INFINITY, DVec2::max);
        let size = (high - low).max_element();
        // An origin that is nearer to zero than the corners are to it would have finer digits than they can keep.
        (low.midpoint(high)).map(|middle| {
            if middle.abs() > size {
                f64::from(middle as f32)
            } else {
                0.0
            }
        })
    }

    /// Moves the coordinates that geometries share to where all of them, each from its own origin, round alike.
    fn keep_borders(&mut self, origins: &[DVec2]) {
        let given = self.corners.clone();
        let mut corners = Vec::new();
        for axis in 0..2 {
            let may_be_shared = self.shared_coordinates(&given, axis);
            let mut borders = Borders::along(axis);
            for (geometry, origin) in origins.iter().enumerate() {
                let own = given[self.corner_range(geometry)].iter();
                corners.clear();
                corners.extend(
                    own.filter(|corner| may_be_shared(corner[axis]))
                        .map(|corner| corner.extend(0.0)),
                );
                borders.add_shape(geometry, origin.extend(0.0), &mut corners);
            }
            let mut moves: Vec<(usize, f64, f64)> = Vec::new();
            borders.settle(|geometry, from, to| moves.push((geometry, from, to)));
            // The sort is stable, so each geometry's moves stay in the order of their coordinates.
            moves.sort_by_key(|&(geometry, ..)| geometry);
            for moves in moves.chunk_by(|a, b| a.0 == b.0) {
                for index in self.corner_range(moves[0].0) {
                    let coordinate = given[index][axis];
                    let place = moves.partition_point(|&(_, from, _)| from < coordinate);
                    if let Some(&(.., to)) =
                        moves.get(place).filter(|&&(_, from, _)| from == coordinate)
                    {
                        self.corners[index][axis] = to;
                    }
                }
            }
        }
    }

    /// A test that holds for each coordinate that several geometries have, and for few others. It spares sorting those.
    fn shared_coordinates(&self, corners: &[DVec2], axis: usize) -> impl Fn(f64) -> bool + use<> {
        let places = (PLACES_A_CORNER * corners.len()).next_power_of_two();
        // Adding zero takes the sign off a zero.
        let place_of = move |coordinate: f64| {
            FixedState::default().hash_one((coordinate + 0.0).to_bits()) as usize & (places - 1)
        };
        let mut seen = BitSet::default();
        let mut shared = BitSet::default();
        for geometry in 0..self.len() {
            let own = || {
                corners[self.corner_range(geometry)]
                    .iter()
                    .map(|corner| place_of(corner[axis]))
            };
            for place in own().filter(|&place| seen.contains(place)) {
                shared.insert(place);
            }
            for place in own() {
                seen.insert(place);
            }
        }
        move |coordinate| shared.contains(place_of(coordinate))
    }

    fn shape_of(&self, geometry: usize, origin: DVec2) -> Result<Shape2, ShapeError> {
        let parts = self.offsets[geometry]..self.offsets[geometry + 1];
        if parts.len() == 1 {
            return self.shape_of_part(parts.start, origin);
        }
        let members: Result<Vec<_>, _> =
            parts.map(|part| self.shape_of_part(part, origin)).collect();
        Shape2::compound(members?)
    }

    fn shape_of_part(&self, part: usize, origin: DVec2) -> Result<Shape2, ShapeError> {
        let ring = |ring: usize| -> Vec<Vec2> {
            let corners = &self.corners[self.ring_offsets[ring]..self.ring_offsets[ring + 1]];
            corners
                .iter()
                .map(|&corner| (corner - origin).as_vec2())
                .collect()
        };
        let rings: Vec<_> = (self.part_offsets[part]..self.part_offsets[part + 1])
            .map(ring)
            .collect();
        if self.part_dimensions[part] == AREA {
            forgiving_polygon(rings, &mut drop)
        } else {
            Shape2::polyline(&rings.concat())
        }
    }
}

/// The shapes, and where their origins are. Without a shared `origin`, each gets one of its own.
///
/// Where a position `is_wide`, it holds a point with no rounding at all.
#[pyfunction]
pub fn shapes_of_geometries(
    py: Python<'_>,
    corners: Floats<'_>,
    levels: [Integers<'_>; 4],
    origin: Option<Floats<'_>>,
    argument: &str,
    is_single: bool,
    is_wide: bool,
) -> PyResult<(Vec<Shape>, Column)> {
    let indices = |level: usize| -> PyResult<Vec<usize>> {
        Ok(slice_of(&levels[level])?
            .iter()
            .map(|&index| index as usize)
            .collect())
    };
    let mut geometries = Geometries {
        offsets: indices(0)?,
        part_offsets: indices(1)?,
        part_dimensions: indices(2)?,
        ring_offsets: indices(3)?,
        corners: corners.rows("corners")?,
    };
    let origin: Option<DVec2> = origin.map(|origin| origin.one("origin")).transpose()?;
    let work = geometries.corners.len() * COST_OF_A_CORNER;
    run(py, UNKNOWN_WORK, || {
        let count = geometries.len();
        let origin_of = |geometry| origin.unwrap_or_else(|| geometries.origin_of(geometry));
        let mut origins: Vec<_> = (0..count).map(origin_of).collect();
        if origin.is_none() && count > 1 {
            geometries.keep_borders(&origins);
        }
        if origin.is_none() && is_wide {
            for (geometry, origin) in origins.iter_mut().enumerate() {
                *origin = geometries.lone_point(geometry).unwrap_or(*origin);
            }
        }
        let mut shapes = vec![Ok(Shape2::default()); count];
        let tasks = shapes.chunks_mut(GEOMETRIES_A_TASK).enumerate();
        for_each(worth_threads(work), tasks, |(task, shapes)| {
            for (geometry, shape) in (task * GEOMETRIES_A_TASK..).zip(shapes) {
                *shape = geometries.shape_of(geometry, origins[geometry]);
            }
        });
        let checked = |(index, shape): (usize, Result<Shape2, ShapeError>)| {
            let culprit = Culprit {
                argument,
                index: (!is_single).then_some(index),
            };
            shape
                .map(Shape::from)
                .map_err(|error| raised_at(culprit, error))
        };
        let shapes = shapes
            .into_iter()
            .enumerate()
            .map(checked)
            .collect::<PyResult<_>>()?;
        Ok((shapes, Column::of(origins)))
    })
}
