use std::fmt;

use jostle_broad::Options;
use jostle_broad::balls::{BallSearch, PastLimit, Settings, Space, new_search};
use jostle_runtime::{Buffer, SimdLevel};

use super::input::{Request, Set, check_length};
use super::lists::NeighborLists;
use super::metric::Metric;
use super::skin::Skin;
use crate::{ParticleError, Real};

/// The default pair limit allows so many pairs for each particle, if that is more than a world's.
const DEFAULT_PAIRS_A_PARTICLE: usize = 32;

/// Neighbour searches among round particles that you keep in slices of your own: `f32` or `f64`, in
/// two or three dimensions, in open space or a periodic box.
///
/// ```
/// use jostle::Particles;
///
/// let positions = [[0.5, 0.0, 0.0], [19.5, 0.0, 0.0], [3.0, 0.0, 0.0]];
/// let mut particles = Particles::<f32, 3>::new();
/// particles.set_period([Some(20.0), Some(20.0), None])?;
///
/// assert_eq!(particles.pairs_within(&positions, 1.5)?, [[0, 1]]);
/// assert_eq!(particles.pairs_touching(&positions, &[0.5, 0.25, 2.0])?, [[0, 2]]);
/// assert_eq!(particles.neighbors_within(&positions, 1.5)?.of(1), [0]);
/// assert_eq!(particles.nearest(&positions, 2)?.of(2), [0, 1]);
/// # Ok::<(), jostle::ParticleError>(())
/// ```
///
/// Keep it from step to step, and it stops allocating. There is no cell size or bounding box to set.
///
/// Every answer is exact for the numbers given, and a distance that equals the reach counts. Pairs
/// and lists come in no useful order, but in the same one on every thread count and machine.
///
/// For distances and displacement vectors see [`metric`](Self::metric), and for state that lasts
/// with a pair, [`PairTracker`](crate::PairTracker).
#[doc(alias = "cell list", alias = "Verlet list", alias = "neighbour list")]
pub struct Particles<T, const D: usize> {
    space: Space<D>,
    simd: SimdLevel,
    pair_limit: Option<usize>,
    skin: Skin<T, D>,
    search: Box<dyn BallSearch<D>>,
    pairs: Buffer<[u32; 2]>,
    lists: NeighborLists,
    order: Vec<u32>,
}

impl<T: Real, const D: usize> Particles<T, D> {
    /// Searches in open space, with no skin.
    pub fn new() -> Self {
        Self {
            space: Space::OPEN,
            simd: SimdLevel::best(),
            pair_limit: None,
            skin: Skin::none(),
            search: new_search(),
            pairs: Buffer::default(),
            lists: NeighborLists::new(),
            order: Vec::new(),
        }
    }

    /// Makes space wrap around on each axis that has a length, so that pairs go by the nearest image.
    ///
    /// The box has no origin, and positions may lie any number of periods away. A reach of half a
    /// period or more is [refused](ParticleError::ReachTooLong). Skewed (triclinic) cells are not
    /// supported.
    pub fn set_period(&mut self, period: [Option<T>; D]) -> Result<(), ParticleError> {
        let mut space = Space::OPEN;
        for (axis, period) in period.into_iter().enumerate() {
            if let Some(period) = period.map(T::into) {
                if !(period > 0.0 && period.is_finite()) {
                    return Err(ParticleError::InvalidPeriod { axis, period });
                }
                space.periods[axis] = period;
            }
        }
        if space != self.space {
            self.space = space;
            self.skin.forget();
        }
        Ok(())
    }

    /// The length after which each axis [wraps around](Self::set_period).
    pub fn period(&self) -> [Option<T>; D] {
        (self.space.periods).map(|period| period.is_finite().then(|| T::rounded_from(period)))
    }

    /// Has the `pairs_` searches look this much further, and then test only those candidates until
    /// some particle has moved or grown by half of it. Zero, the default, turns that off.
    ///
    /// It changes the speed and the order of the pairs, never their set. It pays where a rebuild
    /// lasts three steps or more; try a tenth to a fifth of the reach. Moves, new radii and another
    /// count are noticed. The candidates are those of one search, so keep a `Particles` for each.
    ///
    /// A skin so wide that its candidates pass the [pair limit](Self::set_pair_limit) only costs time.
    pub fn set_skin(&mut self, skin: T) -> Result<(), ParticleError> {
        check_length("skin", skin.into())?;
        if skin.into() != self.skin.width {
            self.skin.width = skin.into();
            self.skin.forget();
        }
        Ok(())
    }

    /// How often the [skin](Self::set_skin)'s candidates have been found anew.
    pub fn skin_rebuilds(&self) -> u64 {
        self.skin.rebuilds
    }

    /// Refuses a search whose answer has more pairs, before it fills the memory.
    ///
    /// By default the limit is 50 million, or 32 for each particle if that is more. Two neighbours
    /// are one pair, and so is each of the nearest.
    pub fn set_pair_limit(&mut self, pairs: usize) {
        if Some(pairs) != self.pair_limit {
            self.pair_limit = Some(pairs);
            self.skin.forget();
        }
    }

    /// Uses other vector instructions than the best, to measure or test them.
    pub fn set_simd(&mut self, simd: SimdLevel) {
        self.simd = simd;
    }

    /// Gives distances and displacement vectors, in the box as it is now.
    pub fn metric(&self) -> Metric<T, D> {
        Metric::new(self.space)
    }

    /// Each pair of positions that are at most `distance` apart, once, with the lower index first.
    pub fn pairs_within(
        &mut self,
        positions: &[[T; D]],
        distance: T,
    ) -> Result<&[[u32; 2]], ParticleError> {
        self.find_pairs(Request {
            first: Set::points("positions", positions),
            second: None,
            distance: distance.into(),
        })
    }

    /// Each pair of balls that touch or overlap, once, with the lower index first.
    ///
    /// The radii may differ by any factor, and may be zero.
    pub fn pairs_touching(
        &mut self,
        positions: &[[T; D]],
        radii: &[T],
    ) -> Result<&[[u32; 2]], ParticleError> {
        self.find_pairs(Request {
            first: Set::points("positions", positions).with_radii("radii", radii),
            second: None,
            distance: 0.0,
        })
    }

    /// Each index into `first`, with one into `second`, whose positions are at most `distance` apart.
    pub fn pairs_between(
        &mut self,
        first: &[[T; D]],
        second: &[[T; D]],
        distance: T,
    ) -> Result<&[[u32; 2]], ParticleError> {
        self.find_pairs(Request {
            first: Set::points("first", first),
            second: Some(Set::points("second", second)),
            distance: distance.into(),
        })
    }

    /// Each index into `first`, with one into `second`, whose balls touch or overlap.
    pub fn pairs_touching_between(
        &mut self,
        first: &[[T; D]],
        first_radii: &[T],
        second: &[[T; D]],
        second_radii: &[T],
    ) -> Result<&[[u32; 2]], ParticleError> {
        self.find_pairs(Request {
            first: Set::points("first", first).with_radii("first_radii", first_radii),
            second: Some(Set::points("second", second).with_radii("second_radii", second_radii)),
            distance: 0.0,
        })
    }

    /// For each position, all others that are at most `distance` away.
    ///
    /// A skin plays no part, since these lists are quicker to find anew than to make from candidates.
    pub fn neighbors_within(
        &mut self,
        positions: &[[T; D]],
        distance: T,
    ) -> Result<&NeighborLists, ParticleError> {
        let mut request = Request {
            first: Set::points("positions", positions),
            second: None,
            distance: distance.into(),
        };
        request.check_reach(self.simd, &self.space)?;
        request.check_positions(self.simd)?;
        let settings = self.settings(positions.len());
        let lists = self.lists.for_writing();
        let found = (self.search).find_lists(&request.question(self.space), settings, lists);
        found.map_err(|PastLimit| too_many_pairs(settings))?;
        Ok(&self.lists)
    }

    /// For each position, the `k` nearest of the others, nearest first. Ties go to the lower index.
    ///
    /// If there are fewer others, it lists them all. In a periodic box each counts once, by its
    /// nearest image, however far that is.
    #[doc(alias = "kNN")]
    pub fn nearest(
        &mut self,
        positions: &[[T; D]],
        k: usize,
    ) -> Result<&NeighborLists, ParticleError> {
        let others = positions.len().saturating_sub(1);
        self.find_nearest(Set::points("positions", positions), None, k.min(others))
    }

    /// For each of `queries`, the `k` nearest of `positions`, as in [`nearest`](Self::nearest).
    pub fn nearest_to(
        &mut self,
        positions: &[[T; D]],
        queries: &[[T; D]],
        k: usize,
    ) -> Result<&NeighborLists, ParticleError> {
        let queries = Some(Set::points("queries", queries));
        self.find_nearest(
            Set::points("positions", positions),
            queries,
            k.min(positions.len()),
        )
    }

    /// Each index once, such that particles near in this order are near in space.
    ///
    /// Put all your arrays in this order every so often, and your own loops over pairs miss the cache
    /// less.
    ///
    /// ```
    /// # let mut particles = jostle::Particles::<f32, 2>::new();
    /// # let mut positions = vec![[9.0, 0.0], [0.0, 0.0], [5.0, 0.0]];
    /// let order = particles.spatial_order(&positions)?;
    /// positions = order.iter().map(|&old| positions[old as usize]).collect();
    /// # Ok::<(), jostle::ParticleError>(())
    /// ```
    pub fn spatial_order(&mut self, positions: &[[T; D]]) -> Result<&[u32], ParticleError> {
        let points = Set::points("positions", positions);
        points.check_positions(self.simd)?;
        self.search
            .find_order(points.balls(), &self.space, &mut self.order);
        Ok(&self.order)
    }

    fn settings(&self, particles: usize) -> Settings {
        let default = particles.saturating_mul(DEFAULT_PAIRS_A_PARTICLE);
        Settings {
            simd: self.simd,
            pair_limit: (self.pair_limit).unwrap_or(default.max(Options::DEFAULT_PAIR_LIMIT)),
        }
    }

    fn find_pairs(&mut self, mut request: Request<'_, T, D>) -> Result<&[[u32; 2]], ParticleError> {
        let space = self.space;
        let settings = self.settings(request.sets().map(|set| set.positions.len()).sum());
        let has_known_radii = self.skin.recognize_radii(self.simd, &mut request);
        request.check_reach(self.simd, &space)?;
        let mut has_candidates =
            self.skin
                .try_reuse(&request, space, settings, &*self.search, has_known_radii);
        if !has_candidates {
            request.check_positions(self.simd)?;
            // The limit counts true pairs, so where the candidates are too many, it does without them.
            has_candidates = self.skin.width > 0.0
                && (self
                    .skin
                    .rebuild(&request, space, settings, &mut *self.search))
                .is_ok();
        }
        if has_candidates {
            self.skin
                .sift(&request, space, settings, &*self.search, &mut self.pairs);
        } else {
            let found =
                (self.search).find_pairs(&request.question(space), settings, &mut self.pairs);
            found.map_err(|PastLimit| too_many_pairs(settings))?;
        }
        Ok(&self.pairs)
    }

    fn find_nearest(
        &mut self,
        points: Set<'_, T, D>,
        queries: Option<Set<'_, T, D>>,
        count: usize,
    ) -> Result<&NeighborLists, ParticleError> {
        points.check_positions(self.simd)?;
        if let Some(queries) = &queries {
            queries.check_positions(self.simd)?;
        }
        let lists = queries.unwrap_or(points).positions.len();
        let settings = self.settings(lists);
        if lists.saturating_mul(count) > settings.pair_limit {
            return Err(too_many_pairs(settings));
        }
        let queries = queries.as_ref().map(Set::balls);
        let lists = self.lists.for_writing();
        (self.search).find_nearest(
            self.simd,
            &self.space,
            points.balls(),
            queries,
            count,
            lists,
        );
        Ok(&self.lists)
    }
}

fn too_many_pairs(settings: Settings) -> ParticleError {
    ParticleError::TooManyPairs {
        limit: settings.pair_limit,
    }
}

impl<T: Real, const D: usize> Default for Particles<T, D> {
    fn default() -> Self {
        Self::new()
    }
}

/// A clone has the settings and the skin's candidates, and so goes on to give the same order.
impl<T: Real, const D: usize> Clone for Particles<T, D> {
    fn clone(&self) -> Self {
        Self {
            space: self.space,
            simd: self.simd,
            pair_limit: self.pair_limit,
            skin: self.skin.clone(),
            ..Self::new()
        }
    }
}

impl<T, const D: usize> fmt::Debug for Particles<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let period = (self.space.periods).map(|period| period.is_finite().then_some(period));
        f.debug_struct("Particles")
            .field("period", &period)
            .field("skin", &self.skin.width)
            .finish_non_exhaustive()
    }
}
