//! Inserting, moving, changing and removing bodies. Each call does so for all of them, or on an error for none.

use jostle::{Body, Dimension, Error, Geometry, Placement, WorldOf};
use pyo3::prelude::*;

use crate::columns::Column;
use crate::errors::{Culprit, raised, raised_at, value_error};
use crate::ids::Ids;
use crate::inputs::{Booleans, Floats, Integers, each, each_of, spread};
use crate::poses::{Posed, Poses};
use crate::rows::{Mass, Row};
use crate::shapes::Shapes;
use crate::world::{Kind, World, each_kind};

/// A concave shape is cut into pieces when it first comes into a world, which may take this much work.
const COST_OF_A_SHAPE: usize = 500;

/// What a call sets beside shapes and poses. Each is left as it is unless it is given.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Given<'py> {
    tag: Option<Integers<'py>>,
    layers: Option<Integers<'py>>,
    layer_mask: Option<Integers<'py>>,
    mass: Option<Floats<'py>>,
    one_way: Option<Floats<'py>>,
    r#static: Option<Booleans<'py>>,
    sensor: Option<Booleans<'py>>,
    fast: Option<Booleans<'py>>,
    swept_turns: Option<Booleans<'py>>,
    active: Option<Booleans<'py>>,
}

/// Changes the body with an index in the batch.
type Setter<S, P> = Box<dyn Fn(Body<S, P>, usize) -> Body<S, P> + Send + Sync>;

struct Setters<S: Geometry, P: Placement<S>>(Vec<Setter<S, P>>);

impl<S: Geometry<Vector: Row>, P: Placement<S>> Setters<S, P> {
    fn new(given: &Given<'_>, count: usize) -> PyResult<Self> {
        let integers =
            |array: &Option<Integers>| array.as_ref().map(|array| each(array, count)).transpose();
        let booleans =
            |array: &Option<Booleans>| array.as_ref().map(|array| each(array, count)).transpose();
        let mut setters = Self(Vec::new());
        setters.add(integers(&given.tag)?, |body, tag| body.with_tag(tag as u64));
        setters.add(integers(&given.layers)?, |body, bits| {
            body.with_layers(bits as u64)
        });
        setters.add(integers(&given.layer_mask)?, |body, bits| {
            body.with_layer_mask(bits as u64)
        });
        setters.add(
            each_of(given.mass.as_ref(), "mass", count)?,
            |body, Mass(mass)| body.with_mass(mass),
        );
        setters.add(
            each_of(given.one_way.as_ref(), "one_way", count)?,
            Body::with_one_way,
        );
        setters.add(booleans(&given.r#static)?, |body, flag| {
            body.with_static(flag != 0)
        });
        setters.add(booleans(&given.sensor)?, |body, flag| {
            body.with_sensor(flag != 0)
        });
        setters.add(booleans(&given.fast)?, |body, flag| {
            body.with_fast(flag != 0)
        });
        setters.add(booleans(&given.swept_turns)?, |body, flag| {
            body.with_swept_turns(flag != 0)
        });
        setters.add(booleans(&given.active)?, |body, flag| {
            body.with_active(flag != 0)
        });
        Ok(setters)
    }

    fn add<T: Clone + Send + Sync + 'static>(
        &mut self,
        values: Option<Vec<T>>,
        set: fn(Body<S, P>, T) -> Body<S, P>,
    ) {
        if let Some(values) = values {
            self.0.push(Box::new(move |body, index| {
                set(body, values[index].clone())
            }));
        }
    }

    fn apply(&self, body: Body<S, P>, index: usize) -> Body<S, P> {
        self.0.iter().fold(body, |body, set| set(body, index))
    }
}

/// Makes `edit` to each body in turn. A step that `may_fail` needs a snapshot to go back to.
pub fn edit_each<S: Dimension<D>, const D: usize, P: Placement<S>, T>(
    world: &mut WorldOf<S, D, P>,
    ids: &Ids,
    may_fail: bool,
    mut edit: impl FnMut(&mut WorldOf<S, D, P>, usize) -> Result<T, Error>,
) -> PyResult<Vec<T>> {
    ids.check(|id| world.contains(id))?;
    let snapshot = (may_fail && ids.len() > 1).then(|| world.clone());
    let edit_one = |index| edit(world, index).map_err(|error| raised_at(ids.culprit(index), error));
    let outcomes: PyResult<_> = (0..ids.len()).map(edit_one).collect();
    if let (Err(_), Some(snapshot)) = (&outcomes, snapshot) {
        *world = snapshot;
    }
    outcomes
}

fn wraps<S: Dimension<D>, const D: usize, P: Placement<S>>(world: &WorldOf<S, D, P>) -> bool {
    world.period().iter().any(Option::is_some)
}

#[pyfunction]
pub fn insert(
    py: Python<'_>,
    world: &World,
    count: usize,
    shapes: Shapes<'_>,
    positions: Floats<'_>,
    rotations: Option<Floats<'_>>,
    given: Given<'_>,
) -> PyResult<Column> {
    each_kind!(&world.0, |shared| {
        let shapes: Vec<Figure> = shapes.each("shapes", count)?;
        let poses = Poses::<Placed>::new(&positions, rotations.as_ref(), count)?;
        let setters = Setters::new(&given, count)?;
        let body = |(index, shape)| setters.apply(poses.at(index).body_of(shape), index);
        let bodies = shapes.into_iter().enumerate().map(body);
        let ids = shared.write(py, count * COST_OF_A_SHAPE, |world| {
            world.insert_many(bodies)
        });
        ids.map(Column::of).map_err(|error| match error {
            Error::InvalidBody { index, reason, .. } => {
                let culprit = Culprit {
                    argument: "shapes",
                    index: (count > 1).then_some(index),
                };
                value_error(format_args!("{culprit} cannot be inserted: {reason}"))
            }
            other => raised(other),
        })
    })
}

#[pyfunction]
pub fn remove(py: Python<'_>, world: &World, ids: Integers<'_>) -> PyResult<()> {
    let ids = Ids::new("ids", &ids)?;
    let removed = each_kind!(&world.0, |shared| shared.write(
        py,
        ids.len() * 2,
        |world| world.remove_many(&ids)
    ));
    removed.map_err(|error| ids.raised(error))
}

#[pyfunction]
pub fn set_positions(
    py: Python<'_>,
    world: &World,
    ids: Integers<'_>,
    positions: Floats<'_>,
) -> PyResult<()> {
    let ids = Ids::new("ids", &ids)?;
    each_kind!(&world.0, |shared| {
        // This is in every frame, and the engine checks the numbers anyway. So they are searched only if it objects.
        let points: Vec<Point> = spread(positions.unchecked_rows()?, ids.len())?;
        let moved = shared.write(py, ids.len() / 4, |world| {
            world.set_positions(&ids, &points)
        });
        moved.or_else(|error| {
            positions.rows::<Point>("positions")?;
            Err(ids.raised(error))
        })
    })
}

#[pyfunction]
pub fn set_poses(
    py: Python<'_>,
    world: &World,
    ids: Integers<'_>,
    positions: Floats<'_>,
    rotations: Floats<'_>,
) -> PyResult<()> {
    let ids = Ids::new("ids", &ids)?;
    let moved = each_kind!(&world.0, |shared| {
        let poses = Poses::<Placed>::new(&positions, Some(&rotations), ids.len())?;
        shared.write(py, ids.len(), |world| {
            let whole: Vec<_> = (0..ids.len()).map(|index| poses.at(index)).collect();
            world.set_poses(&ids, &whole)
        })
    });
    moved.map_err(|error| ids.raised(error))
}

/// Without rotations, each body keeps its own.
#[pyfunction]
pub fn teleport(
    py: Python<'_>,
    world: &World,
    ids: Integers<'_>,
    positions: Floats<'_>,
    rotations: Option<Floats<'_>>,
) -> PyResult<()> {
    let ids = Ids::new("ids", &ids)?;
    each_kind!(&world.0, |shared| {
        let poses = Poses::<Placed>::new(&positions, rotations.as_ref(), ids.len())?;
        let turns = poses.rotations.is_some();
        shared.write(py, ids.len(), |world| {
            // A static body that turns may come to be too wide for the period.
            edit_each(world, &ids, turns && wraps(world), |world, index| {
                let pose = match world.pose(ids[index]) {
                    Some(pose) if !turns => pose.with_position(poses.positions[index]),
                    _ => poses.at(index),
                };
                world.teleport(ids[index], pose)
            })
        })?;
    });
    Ok(())
}

#[pyfunction]
pub fn update(
    py: Python<'_>,
    world: &World,
    ids: Integers<'_>,
    shapes: Option<Shapes<'_>>,
    given: Given<'_>,
) -> PyResult<()> {
    let ids = Ids::new("ids", &ids)?;
    let may_outgrow_the_period = shapes.is_some() || given.r#static.is_some();
    each_kind!(&world.0, |shared| {
        let mut setters = Setters::<Figure, Placed>::new(&given, ids.len())?;
        let shapes = shapes
            .as_ref()
            .map(|shapes| shapes.each("shapes", ids.len()));
        setters.add(shapes.transpose()?, Body::with_shape);
        shared.write(py, ids.len() * COST_OF_A_SHAPE, |world| {
            edit_each(
                world,
                &ids,
                may_outgrow_the_period && wraps(world),
                |world, index| world.update(ids[index], |body| setters.apply(body, index)),
            )
        })?;
    });
    Ok(())
}

#[pyfunction]
pub fn set_tile(
    py: Python<'_>,
    world: &World,
    id: Integers<'_>,
    x: u32,
    y: u32,
    is_solid: bool,
) -> PyResult<()> {
    let ids = Ids::new("id", &id)?;
    let &[id] = &*ids else {
        return Err(value_error("id must be one id"));
    };
    let set = match &world.0 {
        Kind::Plane(shared) => shared.write(py, 0, |world| world.set_tile(id, x, y, is_solid)),
        Kind::WidePlane(shared) => shared.write(py, 0, |world| world.set_tile(id, x, y, is_solid)),
        Kind::Space(_) | Kind::WideSpace(_) => {
            return Err(value_error("a world in 3D has no tiles"));
        }
    };
    set.map_err(|error| ids.raised(error))
}
