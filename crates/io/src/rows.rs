//! A sheet's rows as the makings of bodies: scaled, and for a body shifted and rounded to `f32`.

use jostle::glam::DVec3;
use jostle::{Body, Pose, Shape, Shape3, ShapeKind, Vec3};

use crate::error::Problem;
use crate::figure::Placement;
use crate::part::mesh_of;
use crate::sheet::Sheet;
use crate::{ErrorKind, ReadOptions};

/// Each column is empty, or has a value for every row.
#[derive(Default)]
pub(crate) struct Rows {
    pub tags: Vec<u32>,
    pub layers: Vec<u32>,
    origin: DVec3,
    positions: Vec<DVec3>,
    radii: Vec<f64>,
    sizes: Vec<Vec3>,
    angles: Vec<f32>,
    shapes: Vec<Option<Shape>>,
    meshes: Vec<Shape3>,
    /// Where a row gives neither a radius nor a size.
    radius: f64,
}

impl Rows {
    /// Takes the sheet's geometry, and scales it.
    pub(crate) fn placed(
        sheet: &mut Sheet,
        origin: DVec3,
        options: &ReadOptions,
    ) -> Result<Self, Problem> {
        let scale = options.scale.unwrap_or(1.0);
        let mut rows = Self {
            origin,
            positions: std::mem::take(&mut sheet.positions),
            radii: std::mem::take(&mut sheet.radii),
            sizes: sheet
                .sizes
                .iter()
                .map(|&size| (size * scale).as_vec3())
                .collect(),
            angles: std::mem::take(&mut sheet.angles),
            radius: options.radius.unwrap_or(0.0),
            ..Self::default()
        };
        rows.positions
            .iter_mut()
            .for_each(|position| *position *= scale);
        rows.radii.iter_mut().for_each(|radius| *radius *= scale);
        let on_line = |problem: Problem, line: u32| {
            if line > 0 {
                problem.at(line as usize)
            } else {
                problem
            }
        };
        let overflows = |row: &usize| {
            let extent = rows
                .sizes
                .get(*row)
                .map_or(0.0, |size| size.max_element())
                .max(rows.radius(*row));
            extent.is_infinite() || !rows.position(*row).is_finite()
        };
        if let Some(row) = (0..rows.positions.len()).find(overflows) {
            return Err(on_line(
                ErrorKind::TooLarge
                    .because("a length is past 3.4e38, the limit of f32; shrink it with --scale"),
                sheet.lines[row],
            ));
        }
        for (row, (figure, name)) in std::mem::take(&mut sheet.figures).into_iter().enumerate() {
            let placement = Placement {
                origin: origin.truncate(),
                scale,
                radius: rows.radius(row),
            };
            let shape = figure.shape(&placement, &mut |fault| {
                sheet.warnings.add(format!("{name}: {fault}"))
            });
            let shape = shape.map_err(|error| {
                on_line(
                    ErrorKind::Broken.because(format!("{name}: {error}")),
                    sheet.lines[row],
                )
            })?;
            if shape.is_none() {
                sheet
                    .warnings
                    .add(format!("{name} has no geometry, and so meets nothing"));
            }
            rows.shapes.push(shape);
        }
        for part in std::mem::take(&mut sheet.parts) {
            rows.meshes.push(mesh_of(&part.triangles, scale, origin)?);
        }
        Ok(rows)
    }

    pub(crate) fn tag(&self, row: usize) -> u32 {
        self.tags.get(row).copied().unwrap_or(row as u32)
    }

    fn size(&self, row: usize) -> Option<Vec3> {
        self.sizes.get(row).copied().filter(|size| !size.is_nan())
    }

    fn position(&self, row: usize) -> Vec3 {
        (self.positions[row] - self.origin).as_vec3()
    }

    fn radius(&self, row: usize) -> f32 {
        self.unrounded_radius(row) as f32
    }

    fn unrounded_radius(&self, row: usize) -> f64 {
        self.radii
            .get(row)
            .copied()
            .filter(|radius| !radius.is_nan())
            .unwrap_or(self.radius)
    }

    pub(crate) fn body(&self, row: usize) -> Option<Body> {
        if !self.meshes.is_empty() {
            return None;
        }
        if let Some(shape) = self.shapes.get(row) {
            return Some(Body::new(shape.clone()?, Pose::IDENTITY));
        }
        let shape = self
            .size(row)
            .map_or(Shape::circle(self.radius(row)), |size| {
                Shape::rectangle(size.truncate())
            });
        let angle = self.angles.get(row).copied().unwrap_or(0.0);
        Some(Body::new(
            shape.ok()?,
            Pose::new(self.position(row).truncate(), angle),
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
            return Some((self.positions[row], self.unrounded_radius(row)));
        };
        let (centre, radius) = match shape.as_ref()?.kind() {
            ShapeKind::Point(centre) => (centre, 0.0),
            ShapeKind::Circle(centre, radius) => (centre, radius),
            _ => return None,
        };
        Some((
            (centre.as_dvec2() + self.origin.truncate()).extend(0.0),
            radius.into(),
        ))
    }

    pub(crate) fn body3(&self, row: usize) -> Option<Body<Shape3>> {
        if let Some(mesh) = self.meshes.get(row) {
            return Some(Body::new(mesh.clone(), Vec3::ZERO));
        }
        let shape = self
            .size(row)
            .map_or(Shape3::sphere(self.radius(row)), Shape3::cuboid);
        Some(Body::new(
            shape.ok()?,
            (row < self.positions.len()).then(|| self.position(row))?,
        ))
    }
}
