//! The part of a body that a frame's loops read.

use jostle_narrow::{Kind, Placed};

use super::flags::Flags;
use crate::dimension::{Build, Posed};
use crate::{BodyId, Dimension, Geometry, Shape, Shape3};

/// All that the narrow phase reads of a body, in one cache line.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(crate) struct Record<S: Geometry> {
    /// In a wide world it has only the turn, at the origin.
    pub pose: S::Pose,
    pub shape: S,
    /// That of the present occupant, or else of the last.
    pub(super) generation: u32,
    pub flags: Flags,
    /// A ball's radius, and for any other shape a little more than it reaches from its origin. This and the
    /// next two repeat the shape in a form that can be read without a branch.
    pub reach: f32,
    pub build: Build,
    pub(super) kind: Kind,
}

const _: () = assert!(size_of::<Record<Shape>>() == 64 && size_of::<Record<Shape3>>() == 64);

impl<S: Geometry> Placed<S, S::Pose> for Record<S> {
    #[inline(always)]
    fn posed(&self) -> Posed<'_, S> {
        Record::posed(self)
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        self.kind
    }
}

impl<S: Geometry> Record<S> {
    #[inline(always)]
    pub(crate) fn is_ball(&self) -> bool {
        self.build == Build::Ball
    }

    /// Whether it is long, and may lie so that its box is nearly empty.
    #[inline(always)]
    pub(crate) fn may_slant<const D: usize>(&self) -> bool
    where
        S: Dimension<D>,
    {
        self.build == Build::Long && self.shape.may_slant(&self.pose)
    }

    pub(super) fn set_shape<const D: usize>(&mut self, shape: S)
    where
        S: Dimension<D>,
    {
        /// Far more than a turned shape is off by rounding.
        const ROOM: f64 = 1e-5;
        self.build = shape.build();
        self.reach = match shape.ball_radius() {
            Some(radius) if self.is_ball() => radius,
            _ => ((shape.reach() * (1.0 + ROOM)) as f32).next_up(),
        };
        self.kind = shape.narrow_kind();
        self.shape = shape;
    }

    #[inline(always)]
    pub(crate) fn posed(&self) -> Posed<'_, S> {
        (&self.shape, &self.pose)
    }

    /// The id of its present or last body, given that it lies in `slot`.
    #[inline(always)]
    pub(crate) fn id_in(&self, slot: u32) -> BodyId {
        BodyId {
            slot,
            generation: self.generation,
        }
    }

    #[inline(always)]
    pub(super) fn holds(&self, id: BodyId) -> bool {
        (self.generation == id.generation) & self.flags.contains(Flags::PRESENT)
    }
}
