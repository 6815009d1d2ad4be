//! Rays and sweeps.

use jostle::{BodyHit, DVec2, DVec3, Ray, Vec2, Vec3};
use pyo3::prelude::*;

use crate::columns::{Column, Table};
use crate::inputs::Floats;
use crate::past::{View, each_view};
use crate::poses::Poses;
use crate::queries::Queries;
use crate::rows::Reach;
use crate::shapes::Shapes;
use crate::threads::UNKNOWN_WORK;

/// A hit in any kind of world.
pub trait Hit: Copy {
    /// Each of `hits` comes with the index of its query.
    fn table(hits: impl ExactSizeIterator<Item = (usize, Option<Self>)> + Clone) -> Table;
}

macro_rules! hits {
    ($($vector:ty, $point:ty, $triangle:expr;)*) => {$(
        impl Hit for BodyHit<$vector, $point> {
            fn table(hits: impl ExactSizeIterator<Item = (usize, Option<Self>)> + Clone) -> Table {
                let queries = hits.clone().map(|(query, _)| query);
                let hits = || hits.clone().map(|(_, hit)| hit);
                let triangle: fn(Self) -> Option<usize> = $triangle;
                Table(vec![
                    ("query", Column::of(queries)),
                    ("id", Column::of(hits().map(|hit| Some(hit?.id())))),
                    ("t", Column::of(hits().map(|hit| hit.map_or(f32::INFINITY, |hit| hit.t())))),
                    ("point", Column::of(hits().map(|hit| Some(hit?.point())))),
                    ("normal", Column::of(hits().map(|hit| Some(hit?.normal())))),
                    ("triangle", Column::of(hits().map(|hit| triangle(hit?)))),
                ])
            }
        }
    )*};
}

hits! {
    Vec2, Vec2, |_| None;
    Vec2, DVec2, |_| None;
    Vec3, Vec3, |hit| Some(hit.mesh_point()?.triangle());
    Vec3, DVec3, |hit| Some(hit.mesh_point()?.triangle());
}

fn table_of_first<H: Hit>(hits: &[Option<H>]) -> Table {
    H::table(hits.iter().copied().enumerate())
}

pub fn table_of_all<H: Hit>(hits: &[(usize, H)]) -> Table {
    H::table(hits.iter().map(|&(query, hit)| (query, Some(hit))))
}

/// The first hit of each ray, or `all` of them.
#[pyfunction]
pub fn cast_rays(
    py: Python<'_>,
    view: View<'_>,
    queries: Queries,
    rays: (Floats<'_>, Floats<'_>, Floats<'_>),
    closing_only: bool,
    all: bool,
) -> PyResult<Table> {
    let queries = queries.closing_only(closing_only);
    let (origins, directions, max_t) = rays;
    let max_t: Vec<Reach> = max_t.each("max_t", queries.count)?;
    each_view!(view, |held| {
        let origins: Vec<Point> = origins.each("origins", queries.count)?;
        // The engine finds nothing along a direction that `f32` cannot hold.
        directions.rows::<Vector>("directions")?;
        let directions: Vec<Point> = directions.each("directions", queries.count)?;
        let ray = |query: usize| Ray::new(origins[query], directions[query]);
        held.read(py, UNKNOWN_WORK, |world| {
            if all {
                let hits = queries.all(|query, filter, found| {
                    *found = world.cast_ray_all(ray(query), max_t[query].0, filter);
                });
                return Ok(table_of_all(&hits?));
            }
            let hits =
                queries.first(|query, filter| world.cast_ray(ray(query), max_t[query].0, filter));
            Ok(table_of_first(&hits))
        })
    })
}

/// The first hit of each shape, or `all` of them.
#[pyfunction]
pub fn sweep(
    py: Python<'_>,
    view: View<'_>,
    queries: Queries,
    sweeps: (Shapes<'_>, Floats<'_>, Option<Floats<'_>>, Floats<'_>),
    closing_only: bool,
    all: bool,
) -> PyResult<Table> {
    let queries = queries.closing_only(closing_only);
    let (shapes, positions, rotations, motions) = sweeps;
    each_view!(view, |held| {
        let shapes: Vec<Figure> = shapes.each("shapes", queries.count)?;
        let poses = Poses::<Placed>::new(&positions, rotations.as_ref(), queries.count)?;
        let motions: Vec<Vector> = motions.each("motions", queries.count)?;
        held.read(py, UNKNOWN_WORK, |world| {
            if all {
                let hits = queries.all(|query, filter, found| {
                    *found =
                        world.sweep_all(&shapes[query], poses.at(query), motions[query], filter);
                });
                return Ok(table_of_all(&hits?));
            }
            let hits = queries.first(|query, filter| {
                world.sweep(&shapes[query], poses.at(query), motions[query], filter)
            });
            Ok(table_of_first(&hits))
        })
    })
}
