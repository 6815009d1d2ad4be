//! Searches among particles. They are all made in `f64`, which holds every `f32` and a Python float as they are.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

use crate::answers::{Array, Measures, Ruler, indices};
use crate::errors::{raised, value_error};
use crate::inputs::Floats;
use crate::threads::run;

/// The arrays that a search is about.
#[derive(FromPyObject)]
pub struct Sets<'py> {
    first: Floats<'py>,
    second: Option<Floats<'py>>,
    first_radii: Option<Floats<'py>>,
    second_radii: Option<Floats<'py>>,
    period: Vec<Option<f64>>,
}

impl Sets<'_> {
    fn work(&self) -> usize {
        let count = |set: &Floats<'_>| set.shape().first().copied().unwrap_or(0);
        4 * (count(&self.first) + self.second.as_ref().map_or(0, count))
    }
}

/// Copies of the [`Sets`].
#[derive(Default)]
struct Copies {
    first: Vec<f64>,
    second: Vec<f64>,
    first_radii: Vec<f64>,
    second_radii: Vec<f64>,
}

/// All the memory that searches use.
#[derive(Default)]
struct Room {
    copies: Copies,
    plane: jostle::Particles<f64, 2>,
    space: jostle::Particles<f64, 3>,
}

#[pyclass(frozen, module = "jostle._core")]
pub struct Particles {
    skin: f64,
    pair_limit: Option<usize>,
    /// A search takes it out, and one that comes meanwhile makes its own. So none waits.
    room: Mutex<Option<Box<Room>>>,
}

/// One search, in the dimension of its sets.
struct Search<'a, const D: usize> {
    engine: &'a mut jostle::Particles<f64, D>,
    first: &'a [[f64; D]],
    second: Option<&'a [[f64; D]]>,
    radii: Option<[&'a [f64]; 2]>,
    work: usize,
}

/// Runs what looks like a closure on the [`Search`] for `$sets`.
macro_rules! with_search {
    ($particles:ident, $sets:ident, |$search:ident| $body:expr) => {{
        let mut room = $particles.room().take().unwrap_or_default();
        let answer = if $sets.period.len() == 2 {
            $particles
                .search(&$sets, &mut room.plane, &mut room.copies)
                .and_then(|$search| $body)
        } else {
            $particles
                .search(&$sets, &mut room.space, &mut room.copies)
                .and_then(|$search| $body)
        };
        *$particles.room() = Some(room);
        answer
    }};
}

impl Particles {
    fn room(&self) -> MutexGuard<'_, Option<Box<Room>>> {
        self.room.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn search<'a, const D: usize>(
        &self,
        sets: &Sets<'_>,
        engine: &'a mut jostle::Particles<f64, D>,
        copies: &'a mut Copies,
    ) -> PyResult<Search<'a, D>> {
        let period = sets.period[..].try_into().map_err(value_error)?;
        engine.set_period(period).map_err(raised)?;
        engine.set_skin(self.skin).map_err(raised)?;
        if let Some(pairs) = self.pair_limit {
            engine.set_pair_limit(pairs);
        }
        for (given, copy) in [
            (Some(&sets.first), &mut copies.first),
            (sets.second.as_ref(), &mut copies.second),
            (sets.first_radii.as_ref(), &mut copies.first_radii),
            (sets.second_radii.as_ref(), &mut copies.second_radii),
        ] {
            given.map(|given| given.widen_into(copy)).transpose()?;
        }
        Ok(Search {
            engine,
            first: copies.first.as_chunks().0,
            second: sets.second.is_some().then_some(copies.second.as_chunks().0),
            radii: sets
                .first_radii
                .is_some()
                .then_some([&copies.first_radii, &copies.second_radii]),
            work: sets.work(),
        })
    }
}

/// Each search gives its indices, and then what was asked to be measured.
#[pymethods]
impl Particles {
    #[new]
    fn new(skin: f64, pair_limit: Option<usize>) -> PyResult<Self> {
        let mut room = Box::<Room>::default();
        // A bad skin is refused now, and not by the first search.
        room.plane.set_skin(skin).map_err(raised)?;
        Ok(Self {
            skin,
            pair_limit,
            room: Mutex::new(Some(room)),
        })
    }

    fn skin_rebuilds(&self) -> u64 {
        let rebuilds = |room: &Room| room.plane.skin_rebuilds() + room.space.skin_rebuilds();
        self.room().as_deref().map_or(0, rebuilds)
    }

    /// Those that touch if the sets have radii, and else those within `distance`.
    fn pairs<'py>(
        &self,
        py: Python<'py>,
        sets: Sets<'_>,
        distance: f64,
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        with_search!(self, sets, |search| search.pairs(py, distance, measures))
    }

    fn neighbors<'py>(
        &self,
        py: Python<'py>,
        sets: Sets<'_>,
        distance: f64,
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        with_search!(self, sets, |search| search
            .neighbors(py, distance, measures))
    }

    /// To the second set, if there is one. The lists come end to end, as those of neighbours do.
    fn nearest<'py>(
        &self,
        py: Python<'py>,
        sets: Sets<'_>,
        k: usize,
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        with_search!(self, sets, |search| search.nearest(py, k, measures))
    }

    fn spatial_order<'py>(&self, py: Python<'py>, sets: Sets<'_>) -> PyResult<Array<'py>> {
        with_search!(self, sets, |search| {
            let order = run(py, search.work, || {
                search.engine.spatial_order(search.first)
            });
            indices::<1>(py, order.map_err(raised)?.as_chunks().0)
        })
    }
}

impl<const D: usize> Search<'_, D> {
    fn pairs<'py>(
        self,
        py: Python<'py>,
        distance: f64,
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        let Self {
            engine,
            first,
            second,
            radii,
            work,
        } = self;
        let ruler = Ruler {
            metric: engine.metric(),
            from: first,
            to: second.unwrap_or(first),
        };
        let pairs = run(py, work, || match (second, radii) {
            (None, None) => engine.pairs_within(first, distance),
            (None, Some([radii, _])) => engine.pairs_touching(first, radii),
            (Some(second), None) => engine.pairs_between(first, second, distance),
            (Some(second), Some(radii)) => {
                engine.pairs_touching_between(first, radii[0], second, radii[1])
            }
        });
        let pairs = pairs.map_err(raised)?;
        ruler.answer_pairs(py, pairs, measures)
    }

    fn neighbors<'py>(
        self,
        py: Python<'py>,
        distance: f64,
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        let Self {
            engine,
            first,
            work,
            ..
        } = self;
        let ruler = Ruler {
            metric: engine.metric(),
            from: first,
            to: first,
        };
        let lists = run(py, work, || engine.neighbors_within(first, distance)).map_err(raised)?;
        ruler.answer_lists(py, lists, measures)
    }

    fn nearest<'py>(
        self,
        py: Python<'py>,
        k: usize,
        measures: Measures,
    ) -> PyResult<Vec<Array<'py>>> {
        let Self {
            engine,
            first,
            second,
            work,
            ..
        } = self;
        let ruler = Ruler {
            metric: engine.metric(),
            from: second.unwrap_or(first),
            to: first,
        };
        let lists = run(py, work.saturating_mul(k), || match second {
            Some(queries) => engine.nearest_to(first, queries, k),
            None => engine.nearest(first, k),
        });
        let lists = lists.map_err(raised)?;
        ruler.answer_lists(py, lists, measures)
    }
}
