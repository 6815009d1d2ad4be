//! What characters stand on, in a save. This form must stay as it is.

use serde::{Deserialize, Serialize};

use super::footing::{Footing, Footings, Ground};
use crate::dimension::{PointOps, Wide, WideOps};
use crate::error::ensure;
use crate::{BodyId, Error, Geometry, Placement};

/// A [`Footing`], field by field.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct SavedFooting<S: Geometry, P: Placement<S>> {
    id: BodyId,
    position: P::Point,
    remainder: Wide<S>,
    /// Its id, contact and base.
    ground: Option<(BodyId, [Wide<S>; 2])>,
    neighbors: Vec<(BodyId, P)>,
}

impl<S: Geometry, P: Placement<S>> Footings<S, P> {
    pub(crate) fn save(&self) -> Vec<SavedFooting<S, P>> {
        let save = |footing: &Footing<S, P>| SavedFooting {
            id: footing.id,
            position: footing.position,
            remainder: footing.remainder,
            ground: footing
                .ground
                .map(|ground| (ground.id, [ground.contact, ground.base])),
            neighbors: footing.neighbors.to_vec(),
        };
        self.0.values().map(save).collect()
    }

    pub(crate) fn load(all: Vec<SavedFooting<S, P>>) -> Result<Self, Error> {
        let mut footings = Self::default();
        for saved in all {
            // They are ways within one move, among shapes of `f32`.
            let mut ways = saved
                .ground
                .iter()
                .flat_map(|(_, ways)| ways)
                .chain([&saved.remainder]);
            let is_valid = ways.all(|way| way.length() < 16.0 * f64::from(f32::MAX))
                && saved.position.is_finite_point()
                && saved.neighbors.iter().all(|(_, pose)| pose.is_finite());
            ensure(is_valid, "a character's footing is out of range")?;
            footings.keep(Footing {
                id: saved.id,
                position: saved.position,
                remainder: saved.remainder,
                ground: saved
                    .ground
                    .map(|(id, [contact, base])| Ground { id, contact, base }),
                neighbors: saved.neighbors.into(),
            });
        }
        Ok(footings)
    }
}
