//! What a renderer needs to show a world.

use super::setup::WorldOf;
use crate::dimension::{PointOps, PoseOps};
use crate::query::{add_outline, state_of};
use crate::{Aabb, BodyId, BodyState, DebugLine, Dimension, Placement};

/// # Drawing
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// How a body stands, by its contacts in the last frame. Those with sensors do not count.
    pub fn state(&self, id: BodyId) -> Option<BodyState> {
        let flags = self.bodies.store().get(id).ok()?.flags;
        Some(state_of(flags, self.contacts_of(id)))
    }

    /// The cells, leaves or strips into which the strategy divides the bodies that are not static, for drawing.
    pub fn regions(&self) -> Vec<Aabb<D>> {
        let store = self.bodies.store();
        let box_of = |&slot: &u32| {
            let (shape, turned) = store.record(slot).posed();
            shape.broad_bounds(&turned.placed_at(self.wrapped(store.position(slot)).to_single()))
        };
        let boxes: Vec<_> = self.bodies.movers().slots().iter().map(box_of).collect();
        self.broad.regions(&boxes)
    }

    /// The outline of every body as plain lines, for any renderer. A circle has 32 sides.
    ///
    /// In space they are the edges of faces and triangles, and a sphere is three circles. Where the world
    /// [wraps around](Self::set_period), each image that reaches into the box from zero to the period is drawn.
    pub fn debug_lines(&self) -> Vec<DebugLine<P::Point>> {
        let mut lines = Vec::new();
        for (id, body) in self.bodies() {
            let state = state_of(body.flags, self.contacts_of(id));
            add_outline(self.bodies.store(), id, state, &mut lines);
        }
        lines
    }
}
