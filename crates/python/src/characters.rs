//! Moves that avoid overlap.

use jostle::{Slide, SlideOutcome, Vec2, Vec3};
use pyo3::prelude::*;

use crate::casts::table_of_all;
use crate::columns::{Column, Table};
use crate::edits::edit_each;
use crate::errors::raised;
use crate::ids::Ids;
use crate::inputs::{Floats, Integers};
use crate::queries::filter_of;
use crate::threads::UNKNOWN_WORK;
use crate::world::{World, each_kind, lengths_of};

/// A shorter motion takes no position past the end of `f32`.
const HARMLESS_MOTION: f64 = 1e30;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Style<'py> {
    up: Option<Floats<'py>>,
    max_slope: f32,
    step: f32,
    snap: f32,
    constant_speed: bool,
    carry: bool,
    push: f32,
    drop_through: bool,
    layers: Option<i64>,
}

trait Up: jostle::Vector {
    fn slide(self) -> Slide<'static, Self>;
}

impl Up for Vec2 {
    fn slide(self) -> Slide<'static, Self> {
        Slide::side_view(self)
    }
}

impl Up for Vec3 {
    fn slide(self) -> Slide<'static, Self> {
        Slide::walking(self)
    }
}

impl Style<'_> {
    fn slide<V: Up>(&self, up: V) -> Slide<'static, V> {
        up.slide()
            .with_max_slope(self.max_slope)
            .with_step(self.step)
            .with_ground_snap(self.snap)
            .with_constant_speed(self.constant_speed)
            .with_carry(self.carry)
            .with_push(self.push)
            .with_drop_through(self.drop_through)
            .with_filter(filter_of(self.layers))
    }
}

/// Moves the bodies one after another. It gives a row for each, and all that they ran into.
#[pyfunction]
pub fn move_and_slide(
    py: Python<'_>,
    world: &World,
    ids: Integers<'_>,
    velocities: Floats<'_>,
    dt: f32,
    style: Style<'_>,
) -> PyResult<(Table, Table)> {
    let ids = Ids::new("ids", &ids)?;
    each_kind!(&world.0, |shared| {
        let velocities: Vec<Vector> = velocities.each("velocities", ids.len())?;
        let up: Option<Vector> = style.up.as_ref().map(|up| up.one("up")).transpose()?;
        let slide = style.slide(up.unwrap_or_default());
        let longest = velocities
            .iter()
            .map(|&velocity| (velocity * dt).abs().max_element())
            .fold(0.0, f32::max);
        shared.write(py, UNKNOWN_WORK, |world| {
            // Whatever else is refused is refused for the first body already.
            let periods = lengths_of(world.period()).into_iter().flatten();
            let may_fail = f64::from(longest) >= periods.fold(HARMLESS_MOTION, f64::min);
            let slid = edit_each(world, &ids, may_fail, |world, index| {
                world.move_and_slide(ids[index], velocities[index] * dt, slide)
            })?;
            let positions = ids.read(|id| Some(world.pose(id)?.position()))?;
            let remaining = slid
                .iter()
                .zip(&velocities)
                .map(|(slid, &velocity)| slid.remaining(velocity));
            let outcomes = Table(vec![
                ("position", Column::of(positions)),
                ("velocity", Column::of(remaining)),
                ("motion", Column::by(&slid, SlideOutcome::motion)),
                ("on_floor", Column::by(&slid, SlideOutcome::on_floor)),
                ("on_wall", Column::by(&slid, SlideOutcome::on_wall)),
                ("on_ceiling", Column::by(&slid, SlideOutcome::on_ceiling)),
                ("crushed", Column::by(&slid, SlideOutcome::is_crushed)),
                ("floor", Column::by(&slid, |slid| Some(slid.floor()?.id()))),
            ]);
            let hits: Vec<_> = (slid.iter().enumerate())
                .flat_map(|(index, slid)| slid.hits().iter().map(move |&hit| (index, hit)))
                .collect();
            Ok((outcomes, table_of_all(&hits)))
        })
    })
}

#[pyfunction]
pub fn relax(py: Python<'_>, world: &World, rounds: usize) -> PyResult<f32> {
    each_kind!(&world.0, |shared| shared
        .write(py, UNKNOWN_WORK, |world| world.relax(rounds)))
    .map_err(raised)
}
