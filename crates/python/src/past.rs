//! A world as it was, and the questions that go to either that or the present.

use std::sync::Arc;

use jostle::{Pose, Pose3, Shape, Shape3, WidePose, WidePose3, WorldOf};
use pyo3::prelude::*;
use self_cell::self_cell;

use crate::errors::raised;
use crate::threads::{UNKNOWN_WORK, run};
use crate::world::{Kind, Shared, World};

/// The engine's `Past` borrows its world, so each of these holds both.
macro_rules! pasts {
    ($($held:ident holds $past:ident<$shape:ty, $dimensions:literal, $pose:ty>;)*) => {$(
        type $past<'a> = jostle::Past<'a, $shape, $dimensions, $pose>;

        self_cell!(
            pub struct $held {
                owner: Arc<WorldOf<$shape, $dimensions, $pose>>,
                #[covariant]
                dependent: $past,
            }
        );

        impl $held {
            fn at(py: Python<'_>, shared: &Shared<WorldOf<$shape, $dimensions, $pose>>, time: f64) -> PyResult<Self> {
                let held = shared.read(py, UNKNOWN_WORK, |world| Self::try_new(world.clone(), |world| world.at(time)));
                held.map_err(raised)
            }

            /// As [`Shared::read`].
            pub fn read<R: Send>(
                &self,
                py: Python<'_>,
                work: usize,
                job: impl FnOnce(&$past<'_>) -> R + Send,
            ) -> R {
                run(py, work, || job(self.borrow_dependent()))
            }
        }
    )*};
}

pasts! {
    HeldPlane holds PlanePast<Shape, 2, Pose>;
    HeldSpace holds SpacePast<Shape3, 3, Pose3>;
    HeldWidePlane holds WidePlanePast<Shape, 2, WidePose>;
    HeldWideSpace holds WideSpacePast<Shape3, 3, WidePose3>;
}

#[pyclass(frozen, module = "jostle._core")]
pub struct Past(pub Kind<HeldPlane, HeldSpace, HeldWidePlane, HeldWideSpace>);

#[pymethods]
impl Past {
    #[new]
    fn new(py: Python<'_>, world: &World, time: f64) -> PyResult<Self> {
        Ok(Self(match &world.0 {
            Kind::Plane(shared) => Kind::Plane(HeldPlane::at(py, shared, time)?),
            Kind::Space(shared) => Kind::Space(HeldSpace::at(py, shared, time)?),
            Kind::WidePlane(shared) => Kind::WidePlane(HeldWidePlane::at(py, shared, time)?),
            Kind::WideSpace(shared) => Kind::WideSpace(HeldWideSpace::at(py, shared, time)?),
        }))
    }
}

/// The bodies that a question is about.
pub enum View<'py> {
    Present(Bound<'py, World>),
    Past(Bound<'py, Past>),
}

impl<'py> FromPyObject<'_, 'py> for View<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(match object.cast::<World>() {
            Ok(world) => Self::Present(world.to_owned()),
            Err(_) => Self::Past(object.cast::<Past>()?.to_owned()),
        })
    }
}

/// As `each_kind`, for the present and the past. They have methods of the same names, but no trait.
macro_rules! each_view {
    ($view:expr, |$held:ident| $body:expr) => {{
        use $crate::world::each_kind;
        match $view {
            $crate::past::View::Present(world) => each_kind!(&world.get().0, |$held| $body),
            $crate::past::View::Past(past) => each_kind!(&past.get().0, |$held| $body),
        }
    }};
}
pub(crate) use each_view;
