use std::fmt;
use std::str::FromStr;

use jostle_boxes::Aabb;
use jostle_runtime::SimdLevel;

use crate::BroadError;

/// A way to find the pairs. All find the same ones; they differ in speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// The sweep while most boxes move; while few do, it keeps the pairs among the others.
    #[default]
    Auto,
    /// Square cells of one size, with a finer grid in any crowded cell.
    #[doc(alias = "spatial hash", alias = "cell list")]
    Grid,
    /// A quadtree, or in space an octree, with each box in one leaf.
    #[doc(alias = "octree")]
    Quadtree,
    /// An R*-tree from the `rstar` crate, bulk-loaded every frame.
    #[doc(alias = "BVH")]
    RTree,
    /// Sweep and prune: strips, each sorted and swept with vector instructions.
    #[doc(alias = "sweep and prune", alias = "SAP", alias = "sort and sweep")]
    Sweep,
    /// Every box against every other. The reference, and slow beyond a few thousand boxes.
    BruteForce,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: &'static [Self] = &[
        Self::Auto,
        Self::Grid,
        Self::Quadtree,
        Self::RTree,
        Self::Sweep,
        Self::BruteForce,
    ];

    /// The name that [`str::parse`] takes: `auto`, `grid`, `quadtree`, `rtree`, `sweep` or `brute`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Grid => "grid",
            Self::Quadtree => "quadtree",
            Self::RTree => "rtree",
            Self::Sweep => "sweep",
            Self::BruteForce => "brute",
        }
    }

    /// Roughly how many times the sweep's time it spends on a box.
    pub(crate) const fn relative_cost(self) -> usize {
        match self {
            Self::Auto | Self::Sweep => 1,
            Self::Grid | Self::Quadtree => 2,
            Self::RTree | Self::BruteForce => 8,
        }
    }
}

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no [`Strategy`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no strategy; choose auto, grid, quadtree, rtree, sweep or brute")]
pub struct ParseStrategyError(String);

impl FromStr for Strategy {
    type Err = ParseStrategyError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL
            .iter()
            .find(|strategy| strategy.name().eq_ignore_ascii_case(name));
        found
            .copied()
            .ok_or_else(|| ParseStrategyError(name.to_owned()))
    }
}

/// Settings of a broad phase or a world. None is needed, and none changes which pairs are found.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub(crate) strategy: Strategy,
    pub(crate) pair_limit: usize,
    pub(crate) simd: SimdLevel,
    pub(crate) cell_size: Option<f32>,
    pub(crate) leaf_capacity: usize,
    pub(crate) max_depth: usize,
    /// The range on each axis.
    pub(crate) bounds: [Option<(f32, f32)>; 3],
}

impl Options {
    /// The pair limit unless you set another. That many contacts take about 5 GB.
    pub const DEFAULT_PAIR_LIMIT: usize = 50_000_000;

    /// The default settings with `strategy`.
    pub fn new(strategy: Strategy) -> Self {
        Self {
            strategy,
            pair_limit: Self::DEFAULT_PAIR_LIMIT,
            simd: SimdLevel::best(),
            cell_size: None,
            leaf_capacity: 64,
            max_depth: usize::MAX,
            bounds: [None; 3],
        }
    }

    /// Refuses a frame in which more than `pairs` pairs of boxes overlap.
    ///
    /// In a world, only pairs that may meet count: not those that their layers keep apart.
    #[must_use]
    pub fn with_pair_limit(self, pairs: usize) -> Self {
        Self {
            pair_limit: pairs,
            ..self
        }
    }

    /// Uses other vector instructions than the best, to measure or test them.
    #[must_use]
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// The side of a grid's cells.
    ///
    /// It is doubled for as long as cells, or copies of large boxes, would far outnumber the boxes.
    #[must_use]
    pub fn with_cell_size(self, side: f32) -> Self {
        Self {
            cell_size: Some(side),
            ..self
        }
    }

    /// How many boxes a quadtree's leaf holds before it splits; 64 by default.
    #[must_use]
    pub fn with_leaf_capacity(self, boxes: usize) -> Self {
        Self {
            leaf_capacity: boxes,
            ..self
        }
    }

    /// How many levels a quadtree may have below its root. By default the data decides.
    #[must_use]
    pub fn with_max_depth(self, depth: usize) -> Self {
        Self {
            max_depth: depth,
            ..self
        }
    }

    /// The region that a grid or a quadtree divides. Boxes outside it are found all the same.
    #[must_use]
    pub fn with_bounds<const D: usize>(self, bounds: Aabb<D>) -> Self {
        let range = |axis: usize| (axis < D).then(|| (bounds.lower()[axis], bounds.upper()[axis]));
        Self {
            bounds: std::array::from_fn(range),
            ..self
        }
    }

    pub(crate) fn check(&self) -> Result<(), BroadError> {
        let positive = |value: f64| value > 0.0 && value.is_finite();
        let mut ranges = self.bounds.iter().flatten();
        if !self.cell_size.is_none_or(|side| positive(side.into())) {
            Err(BroadError::InvalidOption("cell size"))
        } else if self.leaf_capacity == 0 {
            Err(BroadError::InvalidOption("leaf capacity"))
        } else if !ranges.all(|&(min, max)| positive(f64::from(max) - f64::from(min))) {
            Err(BroadError::InvalidOption("size of the bounds"))
        } else {
            Ok(())
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new(Strategy::Auto)
    }
}

impl From<Strategy> for Options {
    fn from(strategy: Strategy) -> Self {
        Self::new(strategy)
    }
}

/// The pair limit of `options`, which a world applies to the pairs that it finds by other means.
pub fn pair_limit_of(options: &Options) -> usize {
    options.pair_limit
}

/// The vector instructions that `options` asks for.
pub fn simd_of(options: &Options) -> SimdLevel {
    options.simd
}

/// The strategy that `options` names.
pub fn strategy_of(options: &Options) -> Strategy {
    options.strategy
}

/// The cell size, the leaf capacity and the greatest depth of `options`, and the range of their bounds on each axis.
pub fn tuning_of(options: &Options) -> (Option<f32>, usize, usize, Vec<(f32, f32)>) {
    let ranges = options.bounds.iter().flatten().copied().collect();
    (
        options.cell_size,
        options.leaf_capacity,
        options.max_depth,
        ranges,
    )
}

/// The same options with another strategy.
pub fn with_strategy(options: Options, strategy: Strategy) -> Options {
    Options {
        strategy,
        ..options
    }
}
