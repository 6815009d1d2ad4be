//! A world's settings: what counts as a contact, and the limits that its searches keep to.

use std::sync::Arc;

use jostle_broad::{pair_limit_of, simd_of};

use crate::{BodyId, Options, Relation, SimdLevel};

pub(crate) type PairFilter = dyn Fn([BodyId; 2], [u64; 2]) -> bool + Send + Sync;

#[derive(Clone)]
pub(crate) struct Rules {
    pub touching_counts: bool,
    pub pair_filter: Option<Arc<PairFilter>>,
    /// There is none unless manifolds are wanted.
    pub manifold_margin: Option<f32>,
    pub simd: SimdLevel,
    pub pair_limit: usize,
    /// Whether the user has left the way to the pairs to us.
    pub is_automatic: bool,
    /// As the user gave them, and whether with a finder.
    #[cfg_attr(not(feature = "save"), allow(dead_code))]
    pub options: Options,
    #[cfg_attr(not(feature = "save"), allow(dead_code))]
    pub has_finder: bool,
}

impl Rules {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            touching_counts: true,
            pair_filter: None,
            manifold_margin: None,
            simd: simd_of(options),
            pair_limit: pair_limit_of(options),
            is_automatic: false,
            options: options.clone(),
            has_finder: false,
        }
    }

    /// The least depth of a contact that counts. Shapes that are apart have a negative one.
    pub(crate) fn least_depth(&self) -> f32 {
        if self.touching_counts {
            0.0
        } else {
            0.0_f32.next_up()
        }
    }

    /// The least relation that counts.
    pub(crate) fn least_relation(&self) -> Relation {
        if self.touching_counts {
            Relation::Touching
        } else {
            Relation::Overlapping
        }
    }
}
