//! The ball that holds a body. Most pairs are found and decided on these alone, which take a quarter of
//! the memory of the records.

use super::flags::Flags;
use super::record::Record;
use crate::dimension::Build;
use crate::{BodyId, Geometry};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Ball<Q> {
    /// The body's position. In a wide world, its record does not have it.
    pub center: Q,
    /// Its sign and its lowest bit say what else there is to know:
    ///
    /// | Sign | Lowest bit | The body |
    /// | --- | --- | --- |
    /// | + | any | is this ball, and neither a sensor nor fast |
    /// | - | 1 | fills much of it, and is paired by its box |
    /// | - | 0 | has a box of its own. A fast one has an infinite ball, since it may meet what lies anywhere |
    pub signed_radius: f32,
    generation: u32,
}

impl<Q> Ball<Q> {
    pub(super) fn of<S: Geometry>(record: &Record<S>, center: Q) -> Self {
        // Either is no less than the reach.
        let odd = f32::from_bits(record.reach.to_bits() | 1);
        let even = f32::from_bits((record.reach.to_bits() + 1) & !1);
        let signed_radius = match record.build {
            _ if record.flags.contains(Flags::HAS_PATH) || record.reach.is_infinite() => {
                f32::NEG_INFINITY
            }
            Build::Ball if !record.flags.contains(Flags::SENSOR) => record.reach.abs(),
            Build::Ball | Build::Round => -odd.abs(),
            Build::Long | Build::Other => -even.abs(),
        };
        Self {
            center,
            signed_radius,
            generation: record.generation,
        }
    }

    #[inline(always)]
    pub(crate) fn radius(&self) -> f32 {
        self.signed_radius.abs()
    }

    #[inline(always)]
    pub(crate) fn is_plain(&self) -> bool {
        self.signed_radius.is_sign_positive()
    }

    #[inline(always)]
    pub(crate) fn has_own_box(&self) -> bool {
        self.signed_radius.to_bits() & (1 << 31 | 1) == 1 << 31
    }

    /// The id of its body, given that it lies in `slot`.
    #[inline(always)]
    pub(crate) fn id_in(&self, slot: u32) -> BodyId {
        BodyId {
            slot,
            generation: self.generation,
        }
    }
}
