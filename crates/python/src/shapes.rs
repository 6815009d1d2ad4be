//! Shapes of either dimension behind one class.

use jostle::{
    Aabb, Mask, Pose, Pose3, Shape as Shape2, Shape3, ShapeError, ShapeKind, ShapeKind3,
    TriangleMesh, Vec2, Vec3,
};
use numpy::prelude::*;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::errors::{Culprit, raised, raised_at, value_error};
use crate::inputs::{Booleans, Floats, Integers, slice_of, spread};
use crate::poses::one_pose;
use crate::rows::Radius;
use crate::threads::{UNKNOWN_WORK, run};

/// A pickle holds this in postcard's form, so the order of the variants is fixed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum AnyShape {
    Plane(Shape2),
    Space(Shape3),
}

#[pyclass(frozen, eq, module = "jostle._core")]
#[derive(PartialEq)]
pub struct Shape(pub AnyShape);

/// A shape of one dimension.
pub trait Figure: Clone + Into<Shape> + Send {
    const DIMENSIONS: usize;

    fn within(shape: &AnyShape) -> Option<&Self>;
}

macro_rules! figures {
    ($($figure:ty = $variant:ident in $dimensions:literal;)*) => {$(
        impl From<$figure> for Shape {
            fn from(shape: $figure) -> Self {
                Self(AnyShape::$variant(shape))
            }
        }

        impl Figure for $figure {
            const DIMENSIONS: usize = $dimensions;

            fn within(shape: &AnyShape) -> Option<&Self> {
                if let AnyShape::$variant(shape) = shape { Some(shape) } else { None }
            }
        }
    )*};
}

figures! {
    Shape2 = Plane in 2;
    Shape3 = Space in 3;
}

/// A list with a shape for each item, or just one for all.
#[derive(FromPyObject)]
pub struct Shapes<'py>(Vec<Bound<'py, Shape>>);

impl Shapes<'_> {
    pub fn each<S: Figure>(&self, argument: &'static str, count: usize) -> PyResult<Vec<S>> {
        let figure = |(index, shape): (usize, &Bound<'_, Shape>)| {
            let index = (self.0.len() > 1).then_some(index);
            shape.get().figure(Culprit { argument, index }).cloned()
        };
        spread(
            self.0
                .iter()
                .enumerate()
                .map(figure)
                .collect::<PyResult<_>>()?,
            count,
        )
    }
}

impl Shape {
    pub fn figure<S: Figure>(&self, culprit: Culprit<'_>) -> PyResult<&S> {
        S::within(&self.0).ok_or_else(|| {
            let (found, needed) = (self.dimensions(), S::DIMENSIONS);
            value_error(format_args!(
                "{culprit} is a shape in {found}D, where one in {needed}D is needed"
            ))
        })
    }
}

fn made<S: Figure>(
    py: Python<'_>,
    make: impl FnOnce() -> Result<S, ShapeError> + Send,
) -> PyResult<Shape> {
    run(py, UNKNOWN_WORK, make).map(Into::into).map_err(raised)
}

/// Makes a shape of `$points`, in the dimension that their width says.
macro_rules! in_either {
    ($py:ident, $points:ident, $argument:expr, |$rows:ident| $make:expr) => {
        if $points.shape().last() == Some(&2) {
            type Figure = Shape2;
            let $rows: Vec<Vec2> = $points.rows($argument)?;
            made::<Figure>($py, || $make)
        } else {
            type Figure = Shape3;
            let $rows: Vec<Vec3> = $points.rows($argument)?;
            made::<Figure>($py, || $make)
        }
    };
}

fn rings_of(rings: &[Floats<'_>], argument: &str) -> PyResult<Vec<Vec<Vec2>>> {
    let ring = |(index, ring): (usize, &Floats<'_>)| ring.rows(&format!("{argument}[{index}]"));
    rings.iter().enumerate().map(ring).collect()
}

#[pymethods]
impl Shape {
    #[staticmethod]
    fn balls(dimensions: usize, radii: Floats<'_>) -> PyResult<Vec<Self>> {
        let ball = |Radius(radius)| match dimensions {
            2 => Shape2::circle(radius).map(Self::from),
            _ => Shape3::sphere(radius).map(Self::from),
        };
        let argument = if radii.shape().is_empty() {
            "radius"
        } else {
            "radii"
        };
        let radii = radii.rows(argument)?;
        radii
            .into_iter()
            .map(|radius| ball(radius).map_err(raised))
            .collect()
    }

    /// A point, a ball or a segment too.
    #[staticmethod]
    fn capsule(py: Python<'_>, ends: Floats<'_>, radius: Floats<'_>) -> PyResult<Self> {
        let Radius(radius) = radius.one("radius")?;
        in_either!(py, ends, "ends", |ends| Figure::capsule(
            ends[0], ends[1], radius
        ))
    }

    #[staticmethod]
    fn aabb(py: Python<'_>, corners: Floats<'_>) -> PyResult<Self> {
        in_either!(py, corners, "corners", |corners| Figure::aabb(Aabb::new(
            corners[0], corners[1]
        )))
    }

    #[staticmethod]
    fn convex_hull(py: Python<'_>, points: Floats<'_>) -> PyResult<Self> {
        in_either!(py, points, "points", |points| Figure::convex_hull(&points))
    }

    #[staticmethod]
    fn polygon(py: Python<'_>, corners: Floats<'_>, holes: Vec<Floats<'_>>) -> PyResult<Self> {
        let corners: Vec<Vec2> = corners.rows("corners")?;
        let holes = rings_of(&holes, "holes")?;
        made(py, || Shape2::polygon_with_holes(&corners, &holes))
    }

    /// From an array of shape (n, k, 2).
    #[staticmethod]
    fn polygons(py: Python<'_>, corners: Floats<'_>) -> PyResult<Vec<Self>> {
        let each = corners.shape().get(1).copied().unwrap_or(0).max(1);
        let corners: Vec<Vec2> = corners.rows("corners")?;
        run(py, UNKNOWN_WORK, || {
            let polygon = |(index, corners)| {
                let culprit = Culprit {
                    argument: "corners",
                    index: Some(index),
                };
                Shape2::polygon(corners)
                    .map(Self::from)
                    .map_err(|error| raised_at(culprit, error))
            };
            corners.chunks(each).enumerate().map(polygon).collect()
        })
    }

    #[staticmethod]
    fn even_odd(py: Python<'_>, rings: Vec<Floats<'_>>) -> PyResult<Self> {
        let rings = rings_of(&rings, "rings")?;
        made(py, || Shape2::even_odd(&rings))
    }

    #[staticmethod]
    fn polyline(py: Python<'_>, points: Floats<'_>) -> PyResult<Self> {
        let points: Vec<Vec2> = points.rows("points")?;
        made(py, || Shape2::polyline(&points))
    }

    #[staticmethod]
    fn compound(py: Python<'_>, members: Shapes<'_>) -> PyResult<Self> {
        let count = members.0.len();
        if members
            .0
            .first()
            .is_some_and(|first| first.get().dimensions() == 3)
        {
            let members: Vec<Shape3> = members.each("shapes", count)?;
            return made(py, || Shape3::compound(members));
        }
        let members: Vec<Shape2> = members.each("shapes", count)?;
        made(py, || Shape2::compound(members))
    }

    #[staticmethod]
    fn tiles(py: Python<'_>, solid: Booleans<'_>, cell_size: Floats<'_>) -> PyResult<Self> {
        let &[rows, columns] = solid.shape() else {
            return Err(value_error("solid must have rows and columns"));
        };
        let side = |cells: usize| u32::try_from(cells).unwrap_or(u32::MAX);
        let cells = slice_of(&solid)?;
        let is_solid = |x: u32, y: u32| cells[y as usize * columns + x as usize] != 0;
        let mask = Mask::from_fn(side(columns), side(rows), is_solid).map_err(raised)?;
        let cell_size = cell_size.one("cell_size")?;
        made(py, || Shape2::tiles(mask, cell_size))
    }

    #[staticmethod]
    fn mesh(py: Python<'_>, vertices: Floats<'_>, triangles: Integers<'_>) -> PyResult<Self> {
        // What is out of range stays so, and the engine then names its triangle.
        let narrowed = |index: i64| u32::try_from(index).unwrap_or(u32::MAX);
        let (triangles, _) = slice_of(&triangles)?.as_chunks::<3>();
        let triangles: Vec<_> = triangles
            .iter()
            .map(|triangle| triangle.map(narrowed))
            .collect();
        if vertices.shape().last() == Some(&2) {
            let vertices: Vec<Vec2> = vertices.rows("vertices")?;
            return made(py, || Ok(TriangleMesh::new(&vertices, &triangles)?.shape()));
        }
        let vertices: Vec<Vec3> = vertices.rows("vertices")?;
        made(py, || Shape3::mesh(&vertices, &triangles))
    }

    #[staticmethod]
    fn height_field(py: Python<'_>, heights: Floats<'_>, spacing: Floats<'_>) -> PyResult<Self> {
        let columns = heights.shape().last().copied().unwrap_or(0);
        let heights: Vec<f32> = heights.rows("heights")?;
        let spacing = spacing.one("spacing")?;
        made(py, || Shape3::height_field(&heights, columns, spacing))
    }

    fn transformed(
        &self,
        py: Python<'_>,
        pose: (Floats<'_>, Option<Floats<'_>>),
    ) -> PyResult<Self> {
        let names = ["offset", "rotation"];
        let transformed = match &self.0 {
            AnyShape::Plane(shape) => {
                let pose: Pose = one_pose(&pose, names)?;
                run(py, UNKNOWN_WORK, || shape.transformed(pose).map(Self::from))
            }
            AnyShape::Space(shape) => {
                let pose: Pose3 = one_pose(&pose, names)?;
                run(py, UNKNOWN_WORK, || shape.transformed(pose).map(Self::from))
            }
        };
        transformed.map_err(raised)
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        let shape = run(py, UNKNOWN_WORK, || postcard::from_bytes(bytes));
        shape
            .map(Self)
            .map_err(|_| value_error("the bytes are not a shape of jostle"))
    }

    fn to_bytes(&self) -> PyResult<Vec<u8>> {
        postcard::to_stdvec(&self.0).map_err(value_error)
    }

    #[getter]
    fn dimensions(&self) -> usize {
        match self.0 {
            AnyShape::Plane(_) => 2,
            AnyShape::Space(_) => 3,
        }
    }

    fn kind(&self) -> &'static str {
        match &self.0 {
            AnyShape::Plane(shape) => match shape.kind() {
                ShapeKind::Point(_) => "point",
                ShapeKind::Circle(..) => "circle",
                ShapeKind::Segment(_) => "segment",
                ShapeKind::Capsule(..) => "capsule",
                ShapeKind::Aabb(_) => "aabb",
                ShapeKind::Convex(_) | ShapeKind::Area(_) => "polygon",
                ShapeKind::Polyline(_) => "polyline",
                ShapeKind::Mesh(..) => "mesh",
                ShapeKind::Tiles { .. } => "tiles",
                _ => "compound",
            },
            AnyShape::Space(shape) => match shape.kind() {
                ShapeKind3::Point(_) => "point",
                ShapeKind3::Sphere(..) => "sphere",
                ShapeKind3::Segment(_) => "segment",
                ShapeKind3::Capsule(..) => "capsule",
                ShapeKind3::Aabb(_) => "aabb",
                ShapeKind3::Triangle(_) => "triangle",
                ShapeKind3::Hull => "hull",
                ShapeKind3::Mesh => "mesh",
                _ => "compound",
            },
        }
    }

    /// The least corner, and then the greatest.
    fn bounds(&self) -> Vec<f32> {
        fn corners<const D: usize>(aabb: Aabb<D>) -> Vec<f32> {
            [*aabb.lower(), *aabb.upper()].concat()
        }
        match &self.0 {
            AnyShape::Plane(shape) => corners(shape.bounds(Pose::IDENTITY)),
            AnyShape::Space(shape) => corners(shape.bounds(Pose3::IDENTITY)),
        }
    }
}
