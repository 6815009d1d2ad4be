//! The four kinds of world behind one class, and how threads share one.

use std::sync::{Arc, PoisonError, RwLock};

use jostle::{Dimension, Error, FormatError, Options, Placement, WorldOf};
use pyo3::prelude::*;

use crate::columns::Column;
use crate::errors::{raised, value_error};
use crate::inputs::Floats;
use crate::threads::{UNKNOWN_WORK, run};

/// A world that threads take turns with. No Python runs while it is locked, so no call can wait for itself.
///
/// A look at the past shares the `Arc`, and an edit then goes to a clone.
pub struct Shared<W>(RwLock<Arc<W>>);

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Shared<WorldOf<S, D, P>> {
    fn new(world: WorldOf<S, D, P>) -> Self {
        Self(RwLock::new(Arc::new(world)))
    }

    /// A job that has to wait its turn must let go of the GIL, however little `work` it is.
    fn weigh(&self, work: usize) -> usize {
        if self.0.try_write().is_ok() {
            work
        } else {
            UNKNOWN_WORK
        }
    }

    pub fn read<R: Send>(
        &self,
        py: Python<'_>,
        work: usize,
        job: impl FnOnce(&Arc<WorldOf<S, D, P>>) -> R + Send,
    ) -> R {
        run(py, self.weigh(work), || {
            job(&self.0.read().unwrap_or_else(PoisonError::into_inner))
        })
    }

    pub fn write<R: Send>(
        &self,
        py: Python<'_>,
        work: usize,
        job: impl FnOnce(&mut WorldOf<S, D, P>) -> R + Send,
    ) -> R {
        run(py, self.weigh(work), || {
            let mut world = self.0.write().unwrap_or_else(PoisonError::into_inner);
            job(Arc::make_mut(&mut world))
        })
    }

    fn copy(&self, py: Python<'_>) -> Self {
        self.read(py, UNKNOWN_WORK, |world| Self::new(WorldOf::clone(world)))
    }
}

pub enum Kind<A, B, C, D> {
    Plane(A),
    Space(B),
    WidePlane(C),
    WideSpace(D),
}

/// Calls what looks like a closure on whichever kind is there. It is compiled once for each, with these names for
/// that kind's types: `Figure` for a shape, `Placed` for a pose, `Point` and `Vector`.
macro_rules! each_kind {
    ($kind:expr, |$held:ident| $body:expr) => {
        match $kind {
            $crate::world::Kind::Plane($held) => each_kind!(@ Shape, Pose, $body),
            $crate::world::Kind::Space($held) => each_kind!(@ Shape3, Pose3, $body),
            $crate::world::Kind::WidePlane($held) => each_kind!(@ Shape, WidePose, $body),
            $crate::world::Kind::WideSpace($held) => each_kind!(@ Shape3, WidePose3, $body),
        }
    };
    (@ $shape:ident, $pose:ident, $body:expr) => {{
        #[allow(dead_code)]
        type Figure = jostle::$shape;
        #[allow(dead_code)]
        type Placed = jostle::$pose;
        #[allow(dead_code)]
        type Point = <Placed as jostle::Placement<Figure>>::Point;
        #[allow(dead_code)]
        type Vector = <Figure as jostle::Geometry>::Vector;
        $body
    }};
}
pub(crate) use each_kind;

type AnyWorld = Kind<
    Shared<jostle::World>,
    Shared<jostle::World3>,
    Shared<jostle::WideWorld>,
    Shared<jostle::WideWorld3>,
>;

#[pyclass(frozen, module = "jostle._core")]
pub struct World(pub AnyWorld);

#[pymethods]
impl World {
    #[new]
    fn new(dimensions: usize, is_wide: bool, touching_is_contact: bool, pair_limit: usize) -> Self {
        fn empty<S: Dimension<D>, const D: usize, P: Placement<S>>(
            options: Options,
            touching_is_contact: bool,
        ) -> Shared<WorldOf<S, D, P>> {
            let mut world = WorldOf::with_options(options);
            world.set_touching_is_contact(touching_is_contact);
            Shared::new(world)
        }
        let options = Options::default().with_pair_limit(pair_limit);
        Self(match (dimensions, is_wide) {
            (2, false) => Kind::Plane(empty(options, touching_is_contact)),
            (2, true) => Kind::WidePlane(empty(options, touching_is_contact)),
            (_, false) => Kind::Space(empty(options, touching_is_contact)),
            (_, true) => Kind::WideSpace(empty(options, touching_is_contact)),
        })
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, bytes: &[u8]) -> PyResult<Self> {
        run(py, UNKNOWN_WORK, || load(bytes))
            .map(Self)
            .map_err(raised)
    }

    fn to_bytes(&self, py: Python<'_>) -> Vec<u8> {
        each_kind!(&self.0, |shared| shared
            .read(py, UNKNOWN_WORK, |world| world.to_bytes()))
    }

    fn copy(&self, py: Python<'_>) -> Self {
        Self(match &self.0 {
            Kind::Plane(shared) => Kind::Plane(shared.copy(py)),
            Kind::Space(shared) => Kind::Space(shared.copy(py)),
            Kind::WidePlane(shared) => Kind::WidePlane(shared.copy(py)),
            Kind::WideSpace(shared) => Kind::WideSpace(shared.copy(py)),
        })
    }

    #[getter]
    fn dimensions(&self) -> usize {
        match self.0 {
            Kind::Plane(_) | Kind::WidePlane(_) => 2,
            Kind::Space(_) | Kind::WideSpace(_) => 3,
        }
    }

    #[getter]
    fn is_wide(&self) -> bool {
        matches!(self.0, Kind::WidePlane(_) | Kind::WideSpace(_))
    }

    fn frame(&self, py: Python<'_>) -> u64 {
        each_kind!(&self.0, |shared| shared.read(py, 0, |world| world.frame()))
    }

    fn keep_history(&self, py: Python<'_>, frames: usize) {
        each_kind!(&self.0, |shared| shared
            .write(py, 0, |world| world.keep_history(frames)));
    }

    fn period(&self, py: Python<'_>) -> Vec<Option<f64>> {
        each_kind!(&self.0, |shared| {
            let period = shared.read(py, 0, |world| world.period());
            lengths_of(period).into()
        })
    }

    fn set_period(&self, py: Python<'_>, period: Vec<Option<f64>>) -> PyResult<()> {
        each_kind!(&self.0, |shared| {
            let lengths: Vec<_> = period
                .iter()
                .map(|length| length.map(|length| length as _))
                .collect();
            let lengths = lengths
                .try_into()
                .map_err(|_| value_error("the period has the wrong length"))?;
            shared
                .write(py, UNKNOWN_WORK, |world| world.set_period(lengths))
                .map_err(raised)
        })
    }

    fn wrapped(&self, py: Python<'_>, points: Floats<'_>) -> PyResult<Column> {
        each_kind!(&self.0, |shared| {
            let points: Vec<Point> = points.rows("points")?;
            Ok(shared.read(py, points.len(), |world| {
                Column::by(&points, |&point| world.wrapped(point))
            }))
        })
    }

    fn displacements(
        &self,
        py: Python<'_>,
        count: usize,
        starts: Floats<'_>,
        ends: Floats<'_>,
    ) -> PyResult<Column> {
        each_kind!(&self.0, |shared| {
            let starts: Vec<Point> = starts.each("starts", count)?;
            let ends: Vec<Point> = ends.each("ends", count)?;
            Ok(shared.read(py, count, |world| {
                Column::of((0..count).map(|index| world.displacement(starts[index], ends[index])))
            }))
        })
    }
}

pub fn lengths_of<const D: usize>(period: [Option<impl Into<f64>>; D]) -> [Option<f64>; D] {
    period.map(|length| length.map(Into::into))
}

/// The world of whichever kind the save says.
fn load(bytes: &[u8]) -> Result<AnyWorld, Error> {
    let (dimensions, is_wide) = match WorldOf::from_bytes(bytes) {
        Err(Error::Format(FormatError::OtherWorld {
            dimensions,
            is_wide,
            ..
        })) => (dimensions, is_wide),
        plain => return Ok(Kind::Plane(Shared::new(plain?))),
    };
    Ok(match (dimensions, is_wide) {
        (2, _) => Kind::WidePlane(Shared::new(WorldOf::from_bytes(bytes)?)),
        (_, false) => Kind::Space(Shared::new(WorldOf::from_bytes(bytes)?)),
        (_, true) => Kind::WideSpace(Shared::new(WorldOf::from_bytes(bytes)?)),
    })
}
