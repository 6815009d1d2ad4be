//! The part of a body that a frame's loops read.

use jostle_narrow::{Kind, Placed};

use super::flags::Flags;
use crate::dimension::Posed;
use crate::{BodyId, Geometry, Shape};

/// All that the narrow phase reads of a body, in one cache line.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(crate) struct Record<S: Geometry> {
    pub pose: S::Pose,
    pub shape: S,
    /// That of the present occupant, or else of the last.
    pub(super) generation: u32,
    pub flags: Flags,
    /// The shape's radius if it is a ball around its origin, and otherwise negative. This and the
    /// kind repeat the shape in a form that can be read without a branch.
    pub radius: f32,
    pub(super) kind: Kind,
}

const _: () = assert!(size_of::<Record<Shape>>() == 64);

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
    /// The `radius` of a shape that is no ball.
    pub(super) const NO_BALL: f32 = -1.0;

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
