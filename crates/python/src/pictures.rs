//! A world to look at.

use jostle::BodyId;
use jostle_draw::{Drawing, Drawing3};
use pyo3::prelude::*;

use crate::columns::Column;
use crate::ids::number_of;
use crate::threads::UNKNOWN_WORK;
use crate::world::{Kind, World, each_kind};

#[pyfunction]
pub fn svg(
    py: Python<'_>,
    world: &World,
    title: Option<&str>,
    width: u32,
    y_down: bool,
    labels: bool,
) -> String {
    macro_rules! drawn {
        ($shared:ident, |$world:ident| $drawing:expr) => {
            $shared.read(py, UNKNOWN_WORK, |$world| {
                let mut drawing = $drawing.with_width(width);
                if let Some(title) = title {
                    drawing = drawing.with_title(title);
                }
                if labels {
                    drawing = drawing.with_labels(|id: BodyId, _| number_of(id).to_string());
                }
                drawing.picture().to_svg()
            })
        };
    }
    match &world.0 {
        Kind::Plane(shared) => drawn!(shared, |world| Drawing::of(world).with_y_down(y_down)),
        Kind::WidePlane(shared) => {
            drawn!(shared, |world| Drawing::of_wide(world).with_y_down(y_down))
        }
        Kind::Space(shared) => drawn!(shared, |world| Drawing3::of(world)),
        Kind::WideSpace(shared) => drawn!(shared, |world| Drawing3::of_wide(world)),
    }
}

/// The ends of each line, and its body.
#[pyfunction]
pub fn debug_lines(py: Python<'_>, world: &World) -> (Column, Column) {
    each_kind!(&world.0, |shared| shared.read(py, UNKNOWN_WORK, |world| {
        let lines = world.debug_lines();
        (
            Column::by(&lines, |line| line.ends()),
            Column::by(&lines, |line| line.id()),
        )
    }))
}
