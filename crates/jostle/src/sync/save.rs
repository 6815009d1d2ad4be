//! A whole world as plain data. This is version 1 of the format, which `docs/format.md` describes.
//!
//! Every later release must open it. So a change to any saved form needs a new version, with these types kept to read the old.

use std::io::{self, Read};

use jostle_broad::{pair_limit_of, strategy_of, tuning_of};
use serde::{Deserialize, Serialize};

use super::envelope::Envelope;
use super::follower::SavedFollower;
use super::load_options::LoadOptions;
use crate::bodies::SavedBodies;
use crate::error::invalid;
use crate::frame::SavedFrame;
use crate::motion::SavedFooting;
use crate::rules::Rules;
use crate::serial::{loaded_limit, saved_limit};
use crate::{Aabb2, Aabb3, Error, Geometry, Options, Placement};

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct Save<S: Geometry, const D: usize, P: Placement<S>> {
    pub rules: SavedRules,
    pub bodies: SavedBodies<S, P>,
    pub frame: SavedFrame<S, P>,
    pub footings: Vec<SavedFooting<S, P>>,
    pub follower: Option<SavedFollower>,
}

impl<S: Geometry, const D: usize, P: Placement<S>> Save<S, D, P> {
    const ENVELOPE: Envelope = Envelope {
        name: b"jostle world",
        version: 1,
        title: "saved world",
        dimensions: D,
        is_wide: P::IS_WIDE,
    };

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        Self::ENVELOPE.seal(self)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::ENVELOPE.open(bytes)
    }

    /// The bytes of one save, unchecked.
    pub(crate) fn read(reader: impl Read) -> io::Result<Vec<u8>> {
        Self::ENVELOPE.read(reader)
    }
}

/// The vector instructions are left out: they are the machine's, and change no result.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedRules {
    had_pair_filter: bool,
    had_finder: bool,
    pub touching_counts: bool,
    pub manifold_margin: Option<f32>,
    pair_limit: u64,
    strategy: String,
    cell_size: Option<f32>,
    leaf_capacity: u64,
    max_depth: u64,
    /// Nothing, or the range on two or three axes.
    bounds: Vec<(f32, f32)>,
}

impl From<&Rules> for SavedRules {
    fn from(rules: &Rules) -> Self {
        let (cell_size, leaf_capacity, max_depth, bounds) = tuning_of(&rules.options);
        Self {
            had_pair_filter: rules.pair_filter.is_some(),
            had_finder: rules.has_finder,
            touching_counts: rules.touching_counts,
            manifold_margin: rules.manifold_margin,
            pair_limit: saved_limit(pair_limit_of(&rules.options)),
            strategy: strategy_of(&rules.options).name().to_owned(),
            cell_size,
            leaf_capacity: saved_limit(leaf_capacity),
            max_depth: saved_limit(max_depth),
            bounds,
        }
    }
}

impl SavedRules {
    /// The options of the world, if the code that it had is `given`.
    pub(crate) fn options<const D: usize>(&self, given: &LoadOptions<D>) -> Result<Options, Error> {
        if self.had_pair_filter && given.pair_filter.is_none() && !given.allows_missing {
            return Err(Error::NeedsPairFilter);
        }
        if self.had_finder && given.finder.is_none() && !given.allows_missing {
            return Err(Error::NeedsFinder);
        }
        let strategy = self
            .strategy
            .parse()
            .map_err(|_| invalid("the strategy is unknown"))?;
        let mut options = Options::new(strategy)
            .with_pair_limit(loaded_limit(self.pair_limit))
            .with_leaf_capacity(loaded_limit(self.leaf_capacity))
            .with_max_depth(loaded_limit(self.max_depth));
        if let Some(side) = self.cell_size {
            options = options.with_cell_size(side);
        }
        match self.bounds[..] {
            [] => Ok(options),
            [x, y] => Ok(options.with_bounds(Aabb2::new([x.0, y.0], [x.1, y.1]))),
            [x, y, z] => Ok(options.with_bounds(Aabb3::new([x.0, y.0, z.0], [x.1, y.1, z.1]))),
            _ => Err(invalid("the bounds have neither two axes nor three")),
        }
    }
}
