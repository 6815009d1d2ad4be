use std::fmt;

use jostle_boxes::{Aabb, Layers};

use crate::cells::spread_indices;

/// The most crowded place is sought among so many boxes.
const SAMPLE_SIZE: usize = 4096;

/// Why a broad phase refused an update. Its pairs are then still those of the last good one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BroadError {
    /// A box holds NaN or infinity.
    #[error("box {index} has a coordinate that is not finite")]
    #[non_exhaustive]
    NonFiniteBox {
        /// The first such box.
        index: usize,
    },
    /// A box's least corner lies past its greatest.
    #[error("box {index} has a negative size")]
    #[non_exhaustive]
    NegativeSize {
        /// The first such box.
        index: usize,
    },
    /// More boxes overlap than [`Options::with_pair_limit`](crate::Options::with_pair_limit) allows.
    #[error(
        "more than {limit} pairs of boxes overlap, most densely near {near}; `Options::with_pair_limit` raises that limit"
    )]
    #[non_exhaustive]
    TooManyPairs {
        /// The limit in force.
        limit: usize,
        /// The most crowded place, as far as a sample of the boxes shows.
        near: CrowdedPlace,
    },
    /// There are more than 2^29 boxes.
    #[error("there are more than {} boxes", crate::MAX_BODIES)]
    TooManyBoxes,
    /// The named option is negative, zero or not finite.
    #[error("the option `{0}` must be finite and above zero")]
    InvalidOption(&'static str),
}

/// A point that an error names, in the plane or in space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrowdedPlace {
    coordinates: [f32; 3],
    dimensions: u8,
}

// Its coordinates are finite.
impl Eq for CrowdedPlace {}

impl CrowdedPlace {
    /// Two or three of them.
    pub fn coordinates(&self) -> &[f32] {
        &self.coordinates[..self.dimensions.into()]
    }
}

/// As a tuple: `(1.5, -2)`.
impl fmt::Display for CrowdedPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<String> = self.coordinates().iter().map(f32::to_string).collect();
        write!(f, "({})", numbers.join(", "))
    }
}

/// The error for `count` valid boxes that have too many pairs. `jostle` does not re-export this.
pub fn too_many_pairs<const D: usize>(
    limit: usize,
    count: usize,
    item: impl Fn(usize) -> (Aabb<D>, Layers),
) -> BroadError {
    let sample: Vec<_> = if count <= SAMPLE_SIZE {
        (0..count).map(item).collect()
    } else {
        spread_indices(count, SAMPLE_SIZE).map(item).collect()
    };
    let met_by = |(own, own_layers): (Aabb<D>, Layers)| {
        let meets = move |(aabb, layers): &&(Aabb<D>, Layers)| {
            own.intersects(aabb) && own_layers.meets(*layers)
        };
        sample.iter().filter(meets).map(|(aabb, _)| aabb)
    };
    // A floor meets all that lies on it, and says nothing of where. So the box that meets the most only
    // names a crowd, whose busiest member gives the place.
    let busiest = |skipped: Option<usize>| {
        let indices = (0..sample.len()).filter(|&index| Some(index) != skipped);
        indices.max_by_key(|&index| met_by(sample[index]).count())
    };
    let first = busiest(None);
    let is_in_its_crowd =
        |&index: &usize| first.is_some_and(|first| sample[first].0.intersects(&sample[index].0));
    let chosen = busiest(first).filter(is_in_its_crowd).or(first);
    let aabb = chosen.map(|index| sample[index].0).unwrap_or_default();
    let middle = |axis: usize| {
        if axis < D {
            aabb.lower()[axis].midpoint(aabb.upper()[axis])
        } else {
            0.0
        }
    };
    let near = CrowdedPlace {
        coordinates: std::array::from_fn(middle),
        dimensions: D as u8,
    };
    BroadError::TooManyPairs { limit, near }
}
