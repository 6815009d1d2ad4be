//! Reading bodies.

use jostle::{Body, BodyId};
use pyo3::prelude::*;

use crate::columns::{Column, Table};
use crate::ids::Ids;
use crate::inputs::Integers;
use crate::past::{View, each_view};
use crate::poses::Posed;
use crate::shapes::Shape;

#[pyfunction]
pub fn count(py: Python<'_>, view: View<'_>) -> usize {
    each_view!(view, |held| held.read(py, |_| 0, |world| world.len()))
}

#[pyfunction]
pub fn all_ids(py: Python<'_>, view: View<'_>) -> Column {
    let ids: Vec<BodyId> = each_view!(view, |held| {
        held.read(
            py,
            |bodies| bodies,
            |world| world.bodies().map(|(id, _)| id).collect(),
        )
    });
    Column::of(ids)
}

#[pyfunction]
pub fn contains(py: Python<'_>, view: View<'_>, ids: Integers<'_>) -> PyResult<Column> {
    let ids = Ids::new("ids", &ids)?;
    Ok(each_view!(view, |held| {
        held.read(
            py,
            |_| ids.len() / 8,
            |world| Column::by(&ids, |&id| world.contains(id)),
        )
    }))
}

/// The column of what `$read` finds for each id.
macro_rules! column_of {
    ($py:ident, $view:ident, $ids:ident, |$world:ident, $id:ident| $read:expr) => {{
        let ids = Ids::new("ids", &$ids)?;
        each_view!($view, |held| {
            held.read(
                $py,
                |_| ids.len() / 8,
                |$world| ids.read(|$id| $read).map(Column::of),
            )
        })
    }};
}

#[pyfunction]
pub fn positions(py: Python<'_>, view: View<'_>, ids: Integers<'_>) -> PyResult<Column> {
    column_of!(py, view, ids, |world, id| Some(world.pose(id)?.position()))
}

#[pyfunction]
pub fn rotations(py: Python<'_>, view: View<'_>, ids: Integers<'_>) -> PyResult<Column> {
    column_of!(py, view, ids, |world, id| Some(world.pose(id)?.turn()))
}

#[pyfunction]
pub fn tags(py: Python<'_>, view: View<'_>, ids: Integers<'_>) -> PyResult<Column> {
    column_of!(py, view, ids, |world, id| Some(world.tag(id)? as i64))
}

#[pyfunction]
pub fn shapes_of(py: Python<'_>, view: View<'_>, ids: Integers<'_>) -> PyResult<Vec<Shape>> {
    let ids = Ids::new("ids", &ids)?;
    each_view!(view, |held| {
        held.read(
            py,
            |_| ids.len(),
            |world| ids.read(|id| Some(world.shape(id)?.clone().into())),
        )
    })
}

#[pyfunction]
pub fn properties(py: Python<'_>, view: View<'_>, ids: Integers<'_>) -> PyResult<Table> {
    let ids = Ids::new("ids", &ids)?;
    each_view!(view, |held| {
        let bodies = held.read(py, |_| ids.len(), |world| ids.read(|id| world.body(id)))?;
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
