//! Two shapes, without a world.

use jostle::{Closest, Manifold, Relation, WidePose, WidePose3};
use pyo3::prelude::*;

use crate::columns::{Cell, Column, Table};
use crate::errors::Culprit;
use crate::frames::both_ends;
use crate::inputs::Floats;
use crate::poses::{Posed, Wide, one_pose};
use crate::shapes::{AnyShape, Figure, Shape};
use crate::threads::{UNKNOWN_WORK, run};

/// A shape, with its position and rotation.
type Placed<'py> = (Bound<'py, Shape>, (Floats<'py>, Option<Floats<'py>>));

/// One of the engine's functions on two shapes.
pub type Question<P, Answer> = fn(&FigureOf<P>, NarrowOf<P>, &FigureOf<P>, NarrowOf<P>) -> Answer;
type FigureOf<P> = <P as Posed>::Figure;
type NarrowOf<P> = <P as Wide>::Narrow;

fn is_flat((shape, _): &Placed<'_>) -> bool {
    matches!(shape.get().0, AnyShape::Plane(_))
}

/// The answer, and the point that it is seen from.
fn ask<P: Wide<Figure: Figure>, Answer: Send>(
    question: Question<P, Answer>,
    a: &Placed<'_>,
    b: &Placed<'_>,
) -> PyResult<(Answer, P::Position)> {
    let first = a.0.get().figure(Culprit {
        argument: "a",
        index: None,
    })?;
    let second = b.0.get().figure(Culprit {
        argument: "b",
        index: None,
    })?;
    let pose_a: P = one_pose(&a.1, ["position_a", "rotation_a"])?;
    let pose_b: P = one_pose(&b.1, ["position_b", "rotation_b"])?;
    Ok(run(a.0.py(), UNKNOWN_WORK, || {
        let ([pose_a, pose_b], origin) = pose_a.narrowed_with(&pose_b);
        (question(first, pose_a, second, pose_b), origin)
    }))
}

#[pyfunction]
pub fn relate(a: Placed<'_>, b: Placed<'_>) -> PyResult<&'static str> {
    Ok(if is_flat(&a) {
        ask::<WidePose, _>(jostle::relate, &a, &b)?.0.name()
    } else {
        ask::<WidePose3, _>(jostle::relate3, &a, &b)?.0.name()
    })
}

/// A table with one row, or with none.
#[pyfunction]
pub fn contact(a: Placed<'_>, b: Placed<'_>) -> PyResult<Table> {
    Ok(if is_flat(&a) {
        let (found, origin) = ask::<WidePose, _>(jostle::contact, &a, &b)?;
        table_of(found.as_slice(), |point| origin + point.as_dvec2())
    } else {
        let (found, origin) = ask::<WidePose3, _>(jostle::contact3, &a, &b)?;
        table_of(found.as_slice(), |point| origin + point.as_dvec3())
    })
}

fn table_of<V: Cell + PartialEq, P: Cell>(
    found: &[Manifold<V>],
    in_the_world: impl Fn(V) -> P,
) -> Table {
    let points = |contact: &Manifold<V>| both_ends(contact.points()).map(&in_the_world);
    let overlaps = |contact: &Manifold<V>| contact.relation() == Relation::Overlapping;
    Table(vec![
        ("normal", Column::by(found, Manifold::normal)),
        ("depth", Column::by(found, Manifold::depth)),
        ("points", Column::by(found, points)),
        ("overlapping", Column::by(found, overlaps)),
    ])
}

/// It is infinite to a mask without a solid cell.
#[pyfunction]
pub fn distance(a: Placed<'_>, b: Placed<'_>) -> PyResult<f32> {
    let distance = if is_flat(&a) {
        ask::<WidePose, _>(jostle::distance, &a, &b)?
            .0
            .as_ref()
            .map(Closest::distance)
    } else {
        ask::<WidePose3, _>(jostle::distance3, &a, &b)?
            .0
            .as_ref()
            .map(Closest::distance)
    };
    Ok(distance.unwrap_or(f32::INFINITY))
}

#[pyfunction]
pub fn encloses(a: Placed<'_>, b: Placed<'_>) -> PyResult<bool> {
    Ok(ask::<WidePose, _>(jostle::contains, &a, &b)?.0)
}
