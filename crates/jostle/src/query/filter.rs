//! Which bodies a query may find.

use std::fmt;

use jostle_boxes::Wanted;
use jostle_narrow::Counting;

use crate::bodies::{Details, Flags, Store};
use crate::{BodyId, Geometry, Placement};

/// Which bodies a query may find. Inactive ones it never does.
///
/// ```
/// # use jostle::{BodyId, Filter};
/// # let (shooter, walls, enemies) = (BodyId::default(), 1, 2);
/// let targets = Filter::layers(walls | enemies).excluding(shooter).without_sensors();
/// ```
#[derive(Clone, Copy)]
pub struct Filter<'a> {
    layers: Option<u64>,
    excluded: BodyId,
    /// Bodies with any of these are passed over.
    unwanted: Flags,
    predicate: Option<&'a (dyn Fn(BodyId, u64) -> bool + Sync)>,
    pub(crate) counting: Counting,
}

/// The layers, the excluded body and the unwanted flags of a filter.
pub(crate) type Criteria = (Option<u64>, BodyId, Flags);

impl<'a> Filter<'a> {
    /// Every active body.
    pub const ALL: Self = Self {
        layers: None,
        excluded: BodyId::from_bits(0),
        unwanted: Flags::empty(),
        predicate: None,
        counting: Counting::All,
    };

    /// The bodies on any of these layers.
    pub const fn layers(layers: u64) -> Self {
        Self {
            layers: Some(layers),
            ..Self::ALL
        }
    }

    /// Passes over one body, such as the one that asks, in place of any earlier one. For more, use a
    /// [predicate](Self::matching).
    #[must_use]
    pub const fn excluding(self, id: BodyId) -> Self {
        Self {
            excluded: id,
            ..self
        }
    }

    /// Passes over sensors.
    #[must_use]
    pub const fn without_sensors(self) -> Self {
        Self {
            unwanted: Flags::SENSOR,
            ..self
        }
    }

    /// Finds only bodies for whose id and tag `predicate` holds, in place of any earlier one.
    ///
    /// ```
    /// # let team = 3;
    /// let is_foe = |_, tag| tag != team;
    /// let foes = jostle::Filter::ALL.matching(&is_foe);
    /// ```
    #[must_use]
    pub const fn matching(self, predicate: &'a (dyn Fn(BodyId, u64) -> bool + Sync)) -> Self {
        Self {
            predicate: Some(predicate),
            ..self
        }
    }

    /// Has a ray or a sweep hit only what it moves into, and not what it grazes, slides along or
    /// leaves. A body can then move along a floor that it touches.
    #[must_use]
    pub const fn closing_only(self) -> Self {
        Self {
            counting: Counting::Closing,
            ..self
        }
    }

    /// All that it goes by, unless it has a predicate.
    pub(crate) fn criteria(&self) -> Option<Criteria> {
        self.predicate
            .is_none()
            .then_some((self.layers, self.excluded, self.unwanted))
    }

    #[inline]
    pub(crate) fn wanted(&self) -> Wanted {
        self.layers.map_or(Wanted::All, Wanted::On)
    }

    /// Whether it accepts the body that is now in `slot`.
    #[inline]
    pub(crate) fn accepts_slot<S: Geometry, P: Placement<S>>(
        &self,
        store: &Store<S, P>,
        slot: u32,
    ) -> bool {
        let record = store.record(slot);
        self.accepts(record.id_in(slot), record.flags, store.details(slot))
    }

    #[inline]
    pub(crate) fn accepts<V>(&self, id: BodyId, flags: Flags, details: &Details<V>) -> bool {
        id != self.excluded
            && !flags.intersects(self.unwanted)
            && self.wanted().admits(&details.layering())
            && self.predicate.is_none_or(|holds| holds(id, details.tag))
    }
}

impl Default for Filter<'_> {
    fn default() -> Self {
        Self::ALL
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Filter")
            .field("layers", &self.layers)
            .field("excluded", &self.excluded)
            .finish_non_exhaustive()
    }
}
