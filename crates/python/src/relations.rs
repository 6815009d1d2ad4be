//! Two shapes, without a world.

use jostle::{Relation, WidePose, WidePose3};
use pyo3::prelude::*;

use crate::columns::{Column, Table};
use crate::errors::{Culprit, value_error};
use crate::frames::both_ends;
use crate::inputs::Floats;
use crate::poses::{Wide, one_pose};
use crate::shapes::{AnyShape, Shape};

/// A shape, with its position and rotation.
type Placed<'py> = (Bound<'py, Shape>, (Floats<'py>, Option<Floats<'py>>));

const SECOND: Culprit = Culprit {
    argument: "b",
    index: None,
};

/// Calls the function for the shapes' dimension, whose points are seen from `$origin`.
macro_rules! ask {
    ($plane:path, $space:path, $a:ident, $b:ident, |$answer:ident, $origin:pat_param| $read:expr) => {
        match &$a.0.get().0 {
            AnyShape::Plane(first) => ask!(@ $plane, WidePose, first, $a, $b, $answer, $origin, $read),
            AnyShape::Space(first) => ask!(@ $space, WidePose3, first, $a, $b, $answer, $origin, $read),
        }
    };
    (@ $ask:path, $pose:ty, $first:ident, $a:ident, $b:ident, $answer:ident, $origin:pat_param, $read:expr) => {{
        let pose_a: $pose = one_pose(&$a.1, ["position_a", "rotation_a"])?;
        let pose_b: $pose = one_pose(&$b.1, ["position_b", "rotation_b"])?;
        let ([pose_a, pose_b], origin) = pose_a.narrowed_with(&pose_b);
        let second = $b.0.get().figure(SECOND)?;
        let $answer = $ask($first, pose_a, second, pose_b);
        let $origin = <$pose>::at(origin);
        $read
    }};
}

#[pyfunction]
pub fn relate(a: Placed<'_>, b: Placed<'_>) -> PyResult<&'static str> {
    Ok(ask!(
        jostle::relate,
        jostle::relate3,
        a,
        b,
        |relation, _| relation.name()
    ))
}

/// A table with one row, or with none.
#[pyfunction]
pub fn contact(a: Placed<'_>, b: Placed<'_>) -> PyResult<Table> {
    Ok(ask!(
        jostle::contact,
        jostle::contact3,
        a,
        b,
        |found, origin| {
            let found = found.as_slice();
            let in_the_world =
                |points| both_ends(points).map(|point| origin.transform_point(point));
            Table(vec![
                ("normal", Column::by(found, |contact| contact.normal())),
                ("depth", Column::by(found, |contact| contact.depth())),
                (
                    "points",
                    Column::of(found.iter().map(|contact| in_the_world(contact.points()))),
                ),
                (
                    "overlapping",
                    Column::by(found, |contact| contact.relation() == Relation::Overlapping),
                ),
            ])
        }
    ))
}

#[pyfunction]
pub fn distance(a: Placed<'_>, b: Placed<'_>) -> PyResult<f32> {
    Ok(
        ask!(jostle::distance, jostle::distance3, a, b, |closest, _| {
            closest.map(|closest| closest.distance())
        })
        .unwrap_or(f32::INFINITY),
    )
}

#[pyfunction]
pub fn encloses(a: Placed<'_>, b: Placed<'_>) -> PyResult<bool> {
    let AnyShape::Plane(outer) = &a.0.get().0 else {
        return Err(value_error("contains is for shapes in 2D"));
    };
    Ok(ask!(@ jostle::contains, WidePose, outer, a, b, contains, _, contains))
}
