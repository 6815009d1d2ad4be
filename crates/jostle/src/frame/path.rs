//! A body's way from the last frame to this one.

use crate::bodies::Bodies;
use crate::dimension::{PointOps, PoseOps, VectorOps};
use crate::{Dimension, Geometry, Placement};

pub(super) struct Path<'a, S: Geometry> {
    pub shape: &'a S,
    pub start: S::Pose,
    pub end: S::Pose,
    pub motion: S::Vector,
}

impl<'a, S: Geometry> Path<'a, S> {
    /// In coordinates in which it begins at `start`. In a plain world those must be its own.
    pub(super) fn of<const D: usize, P: Placement<S>>(
        bodies: &'a Bodies<S, D, P>,
        slot: u32,
        start: S::Vector,
    ) -> Self
    where
        S: Dimension<D>,
    {
        let store = bodies.store();
        let (shape, pose) = store.record(slot).posed();
        let (end, motion) = if store.is_charted() {
            let motion = bodies.motion(slot);
            (
                S::Vector::narrowed(start.widened() + motion),
                S::Vector::narrowed(motion),
            )
        } else {
            (pose.origin(), start.way_to(pose.origin()))
        };
        Self {
            shape,
            start: bodies.start_turn(slot).placed_at(start),
            end: pose.placed_at(end),
            motion,
        }
    }

    pub(super) fn turns(&self) -> bool {
        !self.start.placed_at(self.end.origin()).is_same(&self.end)
    }

    pub(super) fn pose_at(&self, time: f64) -> S::Pose {
        if self.turns() {
            self.start.toward(&self.end, time)
        } else {
            self.end
                .placed_at(self.start.origin().toward(self.end.origin(), time))
        }
    }

    /// The velocity of the point of the body that is at `point` when the body is at `pose`.
    pub(super) fn velocity(&self, pose: &S::Pose, point: S::Vector) -> S::Vector {
        self.motion + self.start.swing_to(&self.end, point - pose.origin())
    }
}
