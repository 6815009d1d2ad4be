//! The parts of a body in few bytes. Saves and deltas hold these forms, so they must stay as they are.

use std::collections::HashMap;

use super::body::{Body, Details};
use super::flags::Flags;
use crate::error::{ensure, invalid};
use crate::{Dimension, Error, Geometry, Placement};

/// The bits of [`Traits::flags`].
const BITS: [(u8, Flags); 4] = [
    (1, Flags::ACTIVE),
    (2, Flags::STATIC),
    (4, Flags::SENSOR),
    (8, Flags::FAST),
];
const SWEEPS_TURNS: u8 = 16;
/// Its mass is infinite.
const IMMOVABLE: u8 = 32;

/// A pose, which is shorter if it is not turned.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "save",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(crate) enum Stance<S: Geometry, P: Placement<S>> {
    At(P::Point),
    Turned(P),
}

impl<S: Geometry, P: Placement<S>> Stance<S, P> {
    pub(crate) fn of(pose: P) -> Self {
        if P::from(pose.position()).is_same_as(&pose) {
            Self::At(pose.position())
        } else {
            Self::Turned(pose)
        }
    }

    pub(crate) fn pose(&self) -> Result<P, Error> {
        let pose = match *self {
            Self::At(position) => position.into(),
            Self::Turned(pose) => pose,
        };
        pose.is_finite()
            .then_some(pose)
            .ok_or(invalid("a pose is not finite"))
    }
}

/// All of a body but its shape and its pose. What is left out is as in a new body.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "save",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(crate) struct Traits<S: Geometry> {
    flags: u8,
    tag: u64,
    layers: u64,
    mask: Option<u64>,
    mass: Option<f32>,
    solid_side: Option<S::Vector>,
}

impl<S: Geometry> Traits<S> {
    pub(crate) fn of<P: Placement<S>>(body: &Body<S, P>) -> Self {
        let set = BITS.iter().filter(|(_, flag)| body.flags.contains(*flag));
        let is_immovable = body.mass() == f32::INFINITY;
        let others = (SWEEPS_TURNS * u8::from(body.details.sweeps_turns))
            | (IMMOVABLE * u8::from(is_immovable));
        Self {
            flags: set.fold(others, |flags, (bit, _)| flags | bit),
            tag: body.tag(),
            layers: body.layers(),
            mask: Some(body.layer_mask()).filter(|&mask| mask != u64::MAX),
            mass: Some(body.mass()).filter(|&mass| mass != 1.0 && !is_immovable),
            solid_side: body.one_way(),
        }
    }

    /// The body is yet to be checked.
    pub(crate) fn body<P: Placement<S>>(&self, shape: S, pose: P) -> Result<Body<S, P>, Error> {
        ensure(self.flags < 2 * IMMOVABLE, "a body has an unknown flag")?;
        let set = BITS.iter().filter(|(bit, _)| self.flags & bit != 0);
        Ok(Body {
            shape,
            pose,
            flags: set.fold(Flags::PRESENT, |flags, &(_, flag)| flags | flag),
            details: Details {
                tag: self.tag,
                layers: self.layers,
                mask: self.mask.unwrap_or(u64::MAX),
                mass: if self.flags & IMMOVABLE != 0 {
                    f32::INFINITY
                } else {
                    self.mass.unwrap_or(1.0)
                },
                solid_side: self.solid_side.unwrap_or_default(),
                sweeps_turns: self.flags & SWEEPS_TURNS != 0,
            },
        })
    }
}

/// A small shape, or the index of one in a table.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "save",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(crate) enum ShapeRef<S: Geometry> {
    Small(S),
    Shared(u32),
}

impl<S: Geometry> ShapeRef<S> {
    pub(crate) fn shape(&self, table: &[S]) -> Result<S, Error> {
        match self {
            Self::Small(shape) => Ok(shape.clone()),
            Self::Shared(index) => table
                .get(*index as usize)
                .cloned()
                .ok_or(invalid("a body names a shape that is not there")),
        }
    }
}

/// Gathers that table, in which a shape and its clones come once.
#[derive(Default)]
pub(crate) struct ShapeTable<S> {
    pub shapes: Vec<S>,
    /// By address.
    indices: HashMap<usize, u32>,
}

impl<S: Geometry> ShapeTable<S> {
    pub(crate) fn add<const D: usize>(&mut self, shape: &S) -> ShapeRef<S>
    where
        S: Dimension<D>,
    {
        let Some(address) = shape.address() else {
            return ShapeRef::Small(shape.clone());
        };
        let next = self.shapes.len() as u32;
        let index = *self.indices.entry(address).or_insert(next);
        if index == next {
            self.shapes.push(shape.clone());
        }
        ShapeRef::Shared(index)
    }
}

/// Turns ascending slots into how many each skips, which mostly takes one byte, and back.
#[derive(Default)]
pub(crate) struct Skips {
    next: u64,
}

impl Skips {
    /// For slots above `slot`.
    #[cfg(feature = "save")]
    pub(crate) fn after(slot: u32) -> Self {
        Self {
            next: u64::from(slot) + 1,
        }
    }

    pub(crate) fn before(&mut self, slot: u32) -> u32 {
        debug_assert!(u64::from(slot) >= self.next);
        let skipped = slot - self.next as u32;
        self.next = u64::from(slot) + 1;
        skipped
    }

    /// The next slot, which must be below `count`.
    pub(crate) fn slot(&mut self, skipped: u32, count: usize) -> Result<u32, Error> {
        let slot = self.next + u64::from(skipped);
        if slot >= count as u64 {
            return Err(invalid("a body's index is out of range"));
        }
        self.next = slot + 1;
        Ok(slot as u32)
    }
}
