//! What is in a region, or near a point. The answers to regions are pairs of a query's index and an id.

use jostle::{Aabb, BodyId, Error};
use pyo3::prelude::*;

use crate::columns::Column;
use crate::errors::raised;
use crate::ids::{Ids, number_of};
use crate::inputs::{Floats, Integers, spread};
use crate::past::{View, each_view};
use crate::poses::Poses;
use crate::queries::{MOST_ANSWERS, Queries, too_many_answers};
use crate::rows::Radius;
use crate::shapes::Shapes;
use crate::threads::UNKNOWN_WORK;

fn pairs_of(found: Vec<(usize, BodyId)>) -> Column {
    Column::by(&found, |&(query, id)| [query as i64, number_of(id)])
}

#[pyfunction]
pub fn bodies_within(
    py: Python<'_>,
    view: View<'_>,
    queries: Queries,
    points: Floats<'_>,
    radius: Floats<'_>,
) -> PyResult<Column> {
    let radii: Vec<Radius> = radius.each("radius", queries.count)?;
    each_view!(view, |held| {
        let points: Vec<Point> = points.each("points", queries.count)?;
        held.read(py, UNKNOWN_WORK, |world| {
            let found = queries.all(|query, filter, found| {
                world.bodies_within_into(points[query], radii[query].0, filter, found);
            });
            found.map(pairs_of)
        })
    })
}

#[pyfunction]
pub fn bodies_meeting(
    py: Python<'_>,
    view: View<'_>,
    queries: Queries,
    shapes: Shapes<'_>,
    positions: Floats<'_>,
    rotations: Option<Floats<'_>>,
) -> PyResult<Column> {
    each_view!(view, |held| {
        let shapes: Vec<Figure> = shapes.each("shapes", queries.count)?;
        let poses = Poses::<Placed>::new(&positions, rotations.as_ref(), queries.count)?;
        held.read(py, UNKNOWN_WORK, |world| {
            let found = queries.all(|query, filter, found| {
                world.bodies_meeting_into(&shapes[query], poses.at(query), filter, found);
            });
            found.map(pairs_of)
        })
    })
}

/// Each box has its corners around a position of its own, so that it is as fine far out as at the origin.
#[pyfunction]
pub fn bodies_in_boxes(
    py: Python<'_>,
    view: View<'_>,
    queries: Queries,
    positions: Floats<'_>,
    lower: Floats<'_>,
    upper: Floats<'_>,
) -> PyResult<Column> {
    each_view!(view, |held| {
        let lower: Vec<Vector> = lower.each("lower", queries.count)?;
        let upper: Vec<Vector> = upper.each("upper", queries.count)?;
        let positions: Vec<Point> = positions.each("lower", queries.count)?;
        let boxes = (lower.into_iter().zip(upper))
            .map(|(lower, upper)| Figure::aabb(Aabb::new(lower, upper)));
        let boxes: Vec<Figure> = boxes.collect::<Result<_, _>>().map_err(raised)?;
        held.read(py, UNKNOWN_WORK, |world| {
            let found = queries.all(|query, filter, found| {
                world.bodies_meeting_into(&boxes[query], positions[query], filter, found);
            });
            found.map(pairs_of)
        })
    })
}

/// The distances and the ids, `k` for each point in a row. Where there are too few bodies, the rest are missing.
#[pyfunction]
pub fn nearest(
    py: Python<'_>,
    view: View<'_>,
    queries: Queries,
    points: Floats<'_>,
    k: usize,
) -> PyResult<(Column, Column)> {
    if queries.count.max(1).saturating_mul(k) > MOST_ANSWERS {
        return Err(too_many_answers());
    }
    let found = each_view!(view, |held| {
        let points: Vec<Point> = points.each("points", queries.count)?;
        held.read(py, UNKNOWN_WORK, |world| {
            queries.all(|query, filter, found| {
                let near = world.nearest(points[query], k, filter);
                found.clear();
                found.extend(near.iter().map(|near| (near.distance(), Some(near.id()))));
                found.resize(k, (f32::INFINITY, None));
            })
        })?
    });
    let distances = Column::by(&found, |&(_, (distance, _))| distance);
    Ok((distances, Column::by(&found, |&(_, (_, id))| id)))
}

#[pyfunction]
pub fn distances(
    py: Python<'_>,
    view: View<'_>,
    count: usize,
    a: Integers<'_>,
    b: Integers<'_>,
) -> PyResult<Column> {
    let (a, b) = (Ids::new("a", &a)?, Ids::new("b", &b)?);
    let pairs = spread(a.to_vec(), count)?
        .into_iter()
        .zip(spread(b.to_vec(), count)?);
    each_view!(view, |held| held.read(py, UNKNOWN_WORK, |world| {
        a.check(|id| world.contains(id))?;
        b.check(|id| world.contains(id))?;
        let distances = pairs.map(|(a, b)| world.distance(a, b).map(|closest| closest.distance()));
        distances
            .collect::<Result<Vec<_>, Error>>()
            .map(Column::of)
            .map_err(raised)
    }))
}
