//! What a save cannot hold.

use std::fmt;
use std::sync::Arc;

use crate::rules::PairFilter;
use crate::{BodyId, BroadPhase, Options, PairFinder};

/// The code that a saved world had, and a save cannot hold: a pair filter, or a finder of your own.
///
/// ```
/// # use jostle::{Error, LoadOptions, World};
/// let other_teams = |_, [a, b]: [u64; 2]| a != b;
/// let mut world = World::new();
/// world.set_pair_filter(other_teams);
///
/// let bytes = world.to_bytes();
/// assert_eq!(World::from_bytes(&bytes).err(), Some(Error::NeedsPairFilter));
/// let loaded = World::from_bytes_with(&bytes, LoadOptions::new().with_pair_filter(other_teams))?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct LoadOptions<const D: usize = 2> {
    pub(crate) pair_filter: Option<Arc<PairFilter>>,
    pub(crate) finder: Option<Arc<dyn Fn(Options) -> BroadPhase<D> + Send + Sync>>,
    pub(super) allows_missing: bool,
}

impl<const D: usize> LoadOptions<D> {
    /// With neither.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the loaded world a [pair filter](crate::WorldOf::set_pair_filter).
    #[must_use]
    pub fn with_pair_filter(
        mut self,
        accepts: impl Fn([BodyId; 2], [u64; 2]) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.pair_filter = Some(Arc::new(accepts));
        self
    }

    /// Gives it [your own strategy](crate::WorldOf::with_finder).
    #[must_use]
    pub fn with_finder(mut self, finder: impl PairFinder<D> + Clone + 'static) -> Self {
        self.finder = Some(Arc::new(move |options| {
            BroadPhase::with_finder(finder.clone(), options)
        }));
        self
    }

    /// Whether to load a world that had a pair filter or a finder without it, as a viewer would. By default that is
    /// refused. Without its filter the world finds other contacts from the next frame on.
    #[must_use]
    pub fn with_missing_callbacks_allowed(mut self, is_allowed: bool) -> Self {
        self.allows_missing = is_allowed;
        self
    }
}

impl<const D: usize> fmt::Debug for LoadOptions<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LoadOptions")
            .field("has_pair_filter", &self.pair_filter.is_some())
            .field("has_finder", &self.finder.is_some())
            .field("allows_missing", &self.allows_missing)
            .finish()
    }
}
