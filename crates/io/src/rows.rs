//! A sheet's rows as the makings of bodies: scaled, with their shapes rounded to `f32`.

use std::f64::consts::TAU;
use std::mem::take;

use jostle::glam::{DVec3, Quat};
use jostle::{
    Body, Pose, Pose3, Shape, Shape3, ShapeKind, Vec3, WideBody, WideBody3, WidePose, WidePose3,
};

use crate::anchor::{Anchor, near_for};
use crate::columns::Positions;
use crate::error::{Problem, quoted};
use crate::figure::{Figure, Placement};
use crate::loss::Loss;
use crate::origins::Origins;
use crate::part::{mesh_of, too_large};
use crate::sheet::Sheet;
use crate::{ErrorKind, ReadOptions};

/// A position is rounded to `f32` within so many of its body's sizes from zero. That is more than for a shape with
/// corners, since two rows that abut stay so only if both are rounded or neither.
const NEAR_SIZES: f64 = 1024.0;

/// Each column is empty, or has a value for every row.
#[derive(Default)]
pub(crate) struct Rows {
    pub tags: Vec<u32>,
    pub layers: Vec<u32>,
    pub loss: Loss,
    /// The greatest diameter or side that a radius or a size gives.
    pub widest: f64,
    origin: DVec3,
    /// For a shape or mesh, that of its origin.
    positions: Positions,
    radii: Vec<f64>,
    sizes: Vec<Vec3>,
    angles: Vec<f32>,
    has_headings: bool,
    shapes: Vec<Option<Shape>>,
    meshes: Vec<Shape3>,
    /// Where a row gives neither a radius nor a size.
    radius: f64,
}

impl Rows {
    /// Takes the sheet's geometry, and scales it.
    pub(crate) fn placed(
        sheet: &mut Sheet,
        origins: Origins,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let scale = options.scale();
        let mut rows = Self {
            origin: origins.shared,
            positions: take(&mut sheet.positions),
            radii: take(&mut sheet.radii),
            sizes: sheet
                .sizes
                .iter()
                .map(|&size| (size * scale).as_vec3())
                .collect(),
            angles: sheet.angles.iter().map(|&angle| angle as f32).collect(),
            has_headings: sheet.has_headings,
            radius: options.radius.unwrap_or(0.0),
            ..Self::default()
        };
        rows.positions.scale(scale);
        rows.radii.iter_mut().for_each(|radius| *radius *= scale);
        for (row, axis, coordinate) in origins.moved_points {
            rows.positions.set(row, axis, coordinate);
        }
        for row in 0..rows.positions.len() {
            (rows.settle_position(row, sheet, options))
                .map_err(|problem| on_line(problem, sheet.lines.get(row)))?;
        }
        for (row, anchor) in origins.anchors.iter().enumerate() {
            rows.positions.push(anchor.origin);
            rows.measure_shape(row, sheet, anchor, scale);
            (rows.add_shape(row, sheet, anchor, scale))
                .map_err(|problem| on_line(problem, sheet.lines.get(row)))?;
        }
        Ok(rows)
    }

    /// Checks a row that has a position, and notes what it loses.
    fn settle_position(
        &mut self,
        row: usize,
        sheet: &Sheet,
        options: &ReadOptions,
    ) -> Result<(), Problem> {
        let size = self.size(row);
        let span = self.span(row);
        let extent = size.map_or(0.0, Vec3::max_element).max(self.radius(row));
        if extent.is_infinite() || !self.position(row).is_finite() {
            return Err(too_large());
        }
        let exact = self.positions.get(row);
        let placed = if options.has_own_origins {
            self.wide_position(row)
        } else {
            self.origin + self.position(row).as_dvec3()
        };
        let mut error = exact.distance(placed);
        error += match size {
            Some(size) => (sheet.sizes[row] * options.scale()).distance(size.as_dvec3()) / 2.0,
            None => (self.unrounded_radius(row) - f64::from(self.radius(row))).abs(),
        };
        if let Some((size, &angle)) = size.zip(sheet.angles.get(row)) {
            // Within half a turn either way, an angle has one bit more.
            let is_far =
                options.has_own_origins && exact.abs().max_element() > near_for(span, NEAR_SIZES);
            let turns = if is_far { (angle / TAU).round() } else { 0.0 };
            let angle = angle - turns * TAU;
            self.angles[row] = angle as f32;
            error += (angle - f64::from(angle as f32)).abs() * size.as_dvec3().length() / 2.0;
        }
        let name = || format!("the body on line {}", sheet.lines.get(row));
        self.loss.add(span, error, name);
        self.widest = self.widest.max(span);
        Ok(())
    }

    fn measure_shape(&mut self, row: usize, sheet: &Sheet, anchor: &Anchor, scale: f64) {
        let [low, high] = sheet.bounds(row);
        let size = ((high - low).max_element() * scale).max(2.0 * self.unrounded_radius(row));
        let mut error: f64 = 0.0;
        sheet.for_each_corner(row, |at| error = error.max(anchor.error_at(at * scale)));
        self.loss.add(size, error, || match sheet.figures.get(row) {
            Some((_, name)) => name.clone(),
            None => format!("the object {}", quoted(&sheet.parts[row].name)),
        });
    }

    fn add_shape(
        &mut self,
        row: usize,
        sheet: &mut Sheet,
        anchor: &Anchor,
        scale: f64,
    ) -> Result<(), Problem> {
        if !self.position(row).is_finite() {
            return Err(too_large());
        }
        // Each is taken out, so that the file's numbers and the shapes are never all in memory at once.
        let Some((figure, name)) = sheet.figures.get_mut(row) else {
            let triangles = take(&mut sheet.parts[row].triangles);
            self.meshes.push(mesh_of(&triangles, scale, anchor)?);
            return Ok(());
        };
        let figure = std::mem::replace(figure, Figure::EMPTY);
        if figure.has_points() {
            self.widest = self.widest.max(2.0 * self.unrounded_radius(row));
        } else if self.radii.get(row).is_some_and(|&radius| radius > 0.0) {
            sheet
                .warnings
                .add(format!("{name} has no point, and so no use for its radius"));
        }
        let placement = Placement {
            anchor,
            scale,
            radius: self.radius(row),
        };
        let mut warn = |fault| sheet.warnings.add(format!("{name}: {fault}"));
        let shape = (figure.shape(&placement, &mut warn))
            .map_err(|error| ErrorKind::Broken.because(format!("{name}: {error}")))?;
        if shape.is_none() {
            sheet
                .warnings
                .add(format!("{name} has no geometry, and so meets nothing"));
        }
        self.shapes.push(shape);
        Ok(())
    }

    #[inline]
    pub(crate) fn tag(&self, row: usize) -> u32 {
        self.tags.get(row).copied().unwrap_or(row as u32)
    }

    #[inline]
    fn size(&self, row: usize) -> Option<Vec3> {
        self.sizes.get(row).copied().filter(|size| !size.is_nan())
    }

    #[inline]
    fn position(&self, row: usize) -> Vec3 {
        (self.positions.get(row) - self.origin).as_vec3()
    }

    #[inline(always)]
    fn wide_position(&self, row: usize) -> DVec3 {
        if !self.shapes.is_empty() || !self.meshes.is_empty() {
            return self.positions.get(row);
        }
        let near = near_for(self.span(row), NEAR_SIZES);
        self.positions.get(row).map(|coordinate| {
            if coordinate.abs() <= near {
                (coordinate as f32).into()
            } else {
                coordinate
            }
        })
    }

    /// The diameter, or the longest side.
    #[inline]
    fn span(&self, row: usize) -> f64 {
        self.size(row)
            .map_or(2.0 * self.unrounded_radius(row), |size| {
                size.max_element().into()
            })
    }

    #[inline]
    fn angle(&self, row: usize) -> f32 {
        self.angles.get(row).copied().unwrap_or(0.0)
    }

    fn rotation(&self, row: usize) -> Quat {
        if !self.has_headings {
            return Quat::IDENTITY;
        }
        let (sin, cos) = libm::sincosf(self.angle(row) / 2.0);
        Quat::from_xyzw(0.0, 0.0, sin, cos)
    }

    #[inline]
    fn radius(&self, row: usize) -> f32 {
        self.unrounded_radius(row) as f32
    }

    #[inline]
    fn unrounded_radius(&self, row: usize) -> f64 {
        self.radii
            .get(row)
            .copied()
            .filter(|radius| !radius.is_nan())
            .unwrap_or(self.radius)
    }

    #[inline(always)]
    fn shape(&self, row: usize) -> Option<Shape> {
        match (self.shapes.get(row), self.size(row)) {
            _ if !self.meshes.is_empty() => None,
            (Some(shape), _) => shape.clone(),
            (None, Some(size)) => Shape::rectangle(size.truncate()).ok(),
            (None, None) => Shape::circle(self.radius(row)).ok(),
        }
    }

    fn shape3(&self, row: usize) -> Option<Shape3> {
        match (self.meshes.get(row), self.size(row)) {
            _ if !self.shapes.is_empty() => None,
            (Some(mesh), _) => Some(mesh.clone()),
            (None, Some(size)) => Shape3::cuboid(size).ok(),
            (None, None) => Shape3::sphere(self.radius(row)).ok(),
        }
    }

    pub(crate) fn body(&self, row: usize) -> Option<Body> {
        let pose = Pose::new(self.position(row).truncate(), self.angle(row));
        Some(Body::new(self.shape(row)?, pose))
    }

    pub(crate) fn body3(&self, row: usize) -> Option<Body<Shape3>> {
        Some(Body::new(
            self.shape3(row)?,
            Pose3::new(self.position(row), self.rotation(row)),
        ))
    }

    #[inline]
    pub(crate) fn wide_body(&self, row: usize) -> Option<WideBody> {
        let pose = WidePose::new(self.wide_position(row).truncate(), self.angle(row));
        Some(Body::wide(self.shape(row)?, pose))
    }

    pub(crate) fn wide_body3(&self, row: usize) -> Option<WideBody3> {
        Some(Body::wide(
            self.shape3(row)?,
            WidePose3::new(self.wide_position(row), self.rotation(row)),
        ))
    }

    /// Whether every body is a point, circle or sphere.
    pub(crate) fn are_all_round(&self) -> bool {
        let is_round =
            |shape: &Shape| matches!(shape.kind(), ShapeKind::Point(_) | ShapeKind::Circle(..));
        self.meshes.is_empty()
            && self.shapes.iter().flatten().all(is_round)
            && self.sizes.iter().all(|size| size.is_nan())
    }

    /// The centre and radius of a round body.
    pub(crate) fn ball(&self, row: usize) -> Option<(DVec3, f64)> {
        let Some(shape) = self.shapes.get(row) else {
            return Some((self.positions.get(row), self.unrounded_radius(row)));
        };
        let (centre, radius) = match shape.as_ref()?.kind() {
            ShapeKind::Point(centre) => (centre, 0.0),
            ShapeKind::Circle(centre, radius) => (centre, radius),
            _ => return None,
        };
        Some((
            (centre.as_dvec2() + self.positions.get(row).truncate()).extend(0.0),
            radius.into(),
        ))
    }
}

fn on_line(problem: Problem, line: usize) -> Problem {
    if line > 0 { problem.at(line) } else { problem }
}
