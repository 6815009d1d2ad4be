//! Reading bodies.

use jostle::{Body, BodyId};
use pyo3::prelude::*;

use crate::columns::{Column, Table};
use crate::ids::Ids;
use crate::inputs::Integers;
use crate::past::{View, each_view};
use crate::poses::Posed;
use crate::shapes::Shape;
use crate::threads::UNKNOWN_WORK;

#[pyfunction]
pub fn count(py: Python<'_>, view: View<'_>) -> usize {
    each_view!(view, |held| held.read(py, 0, |world| world.len()))
}

#[pyfunction]
pub fn contains(py: Python<'_>, view: View<'_>, ids: Integers<'_>) -> PyResult<Column> {
    let ids = Ids::new("ids", &ids)?;
    Ok(each_view!(view, |held| {
        held.read(py, ids.len() / 8, |world| {
            Column::by(&ids, |&id| world.contains(id))
        })
    }))
}

/// Answers for the bodies with some ids, or without any for all that there are at that moment.
macro_rules! for_bodies {
    ($py:ident, $view:ident, |$world:ident, $ids:ident| $answer:expr) => {{
        let given = $ids.map(|ids| Ids::new("ids", &ids)).transpose()?;
        let work = given.as_ref().map_or(UNKNOWN_WORK, |ids| ids.len() / 2);
        each_view!($view, |held| held.read($py, work, |$world| {
            let $ids = given.unwrap_or_else(|| Ids::of_all($world.bodies().map(|(id, _)| id)));
            $answer
        }))
    }};
}

#[pyfunction]
pub fn all_ids(py: Python<'_>, view: View<'_>) -> Column {
    let ids: Vec<BodyId> = each_view!(view, |held| held.read(py, UNKNOWN_WORK, |world| world
        .bodies()
        .map(|(id, _)| id)
        .collect()));
    Column::of(ids)
}

#[pyfunction]
pub fn positions(py: Python<'_>, view: View<'_>, ids: Option<Integers<'_>>) -> PyResult<Column> {
    for_bodies!(py, view, |world, ids| ids
        .read(|id| Some(world.pose(id)?.position()))
        .map(Column::of))
}

#[pyfunction]
pub fn rotations(py: Python<'_>, view: View<'_>, ids: Option<Integers<'_>>) -> PyResult<Column> {
    for_bodies!(py, view, |world, ids| ids
        .read(|id| Some(world.pose(id)?.turn()))
        .map(Column::of))
}

#[pyfunction]
pub fn tags(py: Python<'_>, view: View<'_>, ids: Option<Integers<'_>>) -> PyResult<Column> {
    for_bodies!(py, view, |world, ids| ids
        .read(|id| Some(world.tag(id)? as i64))
        .map(Column::of))
}

#[pyfunction]
pub fn shapes_of(
    py: Python<'_>,
    view: View<'_>,
    ids: Option<Integers<'_>>,
) -> PyResult<Vec<Shape>> {
    for_bodies!(py, view, |world, ids| ids
        .read(|id| Some(world.shape(id)?.clone().into())))
}

#[pyfunction]
pub fn properties(py: Python<'_>, view: View<'_>, ids: Option<Integers<'_>>) -> PyResult<Table> {
    for_bodies!(py, view, |world, ids| {
        let bodies = ids.read(|id| world.body(id))?;
        Ok(Table(vec![
            ("id", Column::of(ids.iter().copied())),
            (
                "position",
                Column::by(&bodies, |body| body.pose().position()),
            ),
            ("rotation", Column::by(&bodies, |body| body.pose().turn())),
            ("tag", Column::by(&bodies, |body| body.tag() as i64)),
            ("layers", Column::by(&bodies, Body::layers)),
            ("layer_mask", Column::by(&bodies, Body::layer_mask)),
            ("mass", Column::by(&bodies, Body::mass)),
            ("static", Column::by(&bodies, Body::is_static)),
            ("sensor", Column::by(&bodies, Body::is_sensor)),
            ("fast", Column::by(&bodies, Body::is_fast)),
            ("swept_turns", Column::by(&bodies, Body::has_swept_turns)),
            ("active", Column::by(&bodies, Body::is_active)),
            (
                "one_way",
                Column::by(&bodies, |body| body.one_way().unwrap_or_default()),
            ),
        ]))
    })
}
