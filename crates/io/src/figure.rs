//! Geometry as a file gives it, and how it becomes a shape.

use std::f64::consts::TAU;

use jostle::glam::{DAffine2, DVec2};
use jostle::{Mask, Shape, ShapeError, Vec2};
use jostle_geometry::plane::forgiving_polygon;

use crate::anchor::Anchor;

const SIDES_OF_AN_ELLIPSE: usize = 64;
/// What a figure, and each of its corners, takes by the time that it is a body in a world.
const BYTES_A_FIGURE: usize = 500;
pub(crate) const BYTES_A_CORNER: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Figure {
    Point(DVec2),
    Line(Vec<DVec2>),
    /// The outline, and then the holes.
    Polygon(Vec<Vec<DVec2>>),
    /// A circle or a capsule: two ends and a radius.
    Round([DVec2; 2], f64),
    /// A grid from its least corner, and the size of a cell.
    Cells(Box<Mask>, [DVec2; 2]),
    Many(Vec<Figure>),
}

/// Takes the file's coordinates to the shape's.
#[derive(Clone, Copy)]
pub(crate) struct Placement<'a> {
    pub anchor: &'a Anchor,
    pub scale: f64,
    /// That of points, in the world.
    pub radius: f32,
}

impl Placement<'_> {
    pub(crate) fn point(&self, point: DVec2) -> Vec2 {
        self.anchor
            .local((point * self.scale).extend(0.0))
            .truncate()
    }
}

impl Figure {
    pub(crate) const EMPTY: Self = Self::Many(Vec::new());

    /// From the outline and the holes, of which any may be empty.
    pub(crate) fn polygon(mut rings: Vec<Vec<DVec2>>) -> Self {
        if rings.first().is_none_or(Vec::is_empty) {
            return Self::EMPTY;
        }
        rings.retain(|ring| !ring.is_empty());
        Self::Polygon(rings)
    }

    /// Cells of side 1 from the origin.
    pub(crate) fn unit_cells(mask: Mask) -> Self {
        Self::Cells(Box::new(mask), [DVec2::ZERO, DVec2::ONE])
    }

    pub(crate) fn rectangle(size: DVec2) -> Self {
        if size.cmpeq(DVec2::ZERO).any() {
            Self::Line(vec![DVec2::ZERO, size])
        } else {
            Self::Polygon(vec![vec![
                DVec2::ZERO,
                size * DVec2::X,
                size,
                size * DVec2::Y,
            ]])
        }
    }

    /// Calls `visit` with points whose bounding box is about the figure's.
    pub(crate) fn for_each_point(&self, visit: &mut impl FnMut(DVec2)) {
        match self {
            Self::Point(point) => visit(*point),
            Self::Line(points) => points.iter().copied().for_each(visit),
            Self::Polygon(rings) => rings.iter().flatten().copied().for_each(visit),
            Self::Round(ends, _) => ends.iter().copied().for_each(visit),
            Self::Cells(mask, [corner, cell]) => {
                visit(*corner);
                visit(corner + cell * DVec2::new(mask.width().into(), mask.height().into()));
            }
            Self::Many(members) => members
                .iter()
                .for_each(|member| member.for_each_point(visit)),
        }
    }

    /// About how many bytes it will take.
    pub(crate) fn footprint(&self) -> usize {
        // A polygon with few corners is mostly one piece, and needs no tree.
        let of_corners = |count: usize| {
            count
                * if count <= 8 {
                    BYTES_A_CORNER / 2
                } else {
                    BYTES_A_CORNER
                }
        };
        match self {
            Self::Point(_) | Self::Round(..) => BYTES_A_FIGURE,
            Self::Line(points) => BYTES_A_FIGURE + BYTES_A_CORNER * points.len(),
            Self::Polygon(rings) => BYTES_A_FIGURE + of_corners(rings.iter().map(Vec::len).sum()),
            Self::Cells(mask, _) => {
                BYTES_A_FIGURE + mask.width() as usize * mask.height() as usize / 2
            }
            Self::Many(members) => members
                .iter()
                .map(Self::footprint)
                .sum::<usize>()
                .max(BYTES_A_FIGURE),
        }
    }

    pub(crate) fn has_points(&self) -> bool {
        match self {
            Self::Point(_) => true,
            Self::Many(members) => members.iter().any(Self::has_points),
            _ => false,
        }
    }

    /// The figure after `map`. A round one that is stretched becomes a polygon; cells stay put.
    pub(crate) fn mapped(&self, map: &DAffine2) -> Self {
        let all = |points: &[DVec2]| {
            points
                .iter()
                .map(|&point| map.transform_point2(point))
                .collect::<Vec<_>>()
        };
        let x = map.matrix2.x_axis;
        let y = map.matrix2.y_axis;
        let keeps_circles = x
            .perp()
            .abs_diff_eq(y * x.perp_dot(y).signum(), 1e-9 * x.length());
        match self {
            Self::Point(point) => Self::Point(map.transform_point2(*point)),
            Self::Line(points) => Self::Line(all(points)),
            Self::Polygon(rings) => Self::Polygon(rings.iter().map(|ring| all(ring)).collect()),
            Self::Round(ends, radius) if keeps_circles => Self::Round(
                ends.map(|end| map.transform_point2(end)),
                radius * x.length(),
            ),
            &Self::Round([from, to], radius) => {
                let corner = |step: usize| {
                    let (sin, cos) = libm::sincos(TAU * step as f64 / SIDES_OF_AN_ELLIPSE as f64);
                    let outward = DVec2::new(cos, sin);
                    outward * radius
                        + if outward.dot(to - from) > 0.0 {
                            to
                        } else {
                            from
                        }
                };
                Self::Polygon(vec![all(&(0..SIDES_OF_AN_ELLIPSE)
                    .map(corner)
                    .collect::<Vec<_>>())])
            }
            Self::Cells(..) => self.clone(),
            Self::Many(members) => {
                Self::Many(members.iter().map(|member| member.mapped(map)).collect())
            }
        }
    }

    /// The shape, unless the figure is empty. What had to be mended goes to `warn`.
    pub(crate) fn shape(
        &self,
        placement: &Placement<'_>,
        warn: &mut dyn FnMut(String),
    ) -> Result<Option<Shape>, ShapeError> {
        let all = |points: &[DVec2]| {
            points
                .iter()
                .map(|&point| placement.point(point))
                .collect::<Vec<_>>()
        };
        let shape = match self {
            Self::Point(point) => Shape::circle_at(placement.point(*point), placement.radius),
            Self::Line(points) => Shape::polyline(&all(points)),
            Self::Polygon(rings) => {
                forgiving_polygon(rings.iter().map(|ring| all(ring)).collect(), warn)
            }
            Self::Round([from, to], radius) => Shape::capsule(
                placement.point(*from),
                placement.point(*to),
                (radius * placement.scale) as f32,
            ),
            Self::Cells(mask, [corner, cell]) => {
                Shape::tiles(Mask::clone(mask), (cell * placement.scale).as_vec2())?
                    .translated(placement.point(*corner))
            }
            Self::Many(members) => {
                let shapes = members
                    .iter()
                    .filter_map(|member| member.shape(placement, warn).transpose());
                Shape::compound(shapes.collect::<Result<Vec<_>, _>>()?)
            }
        };
        match shape {
            Err(ShapeError::Empty) => Ok(None),
            shape => shape.map(Some),
        }
    }
}
