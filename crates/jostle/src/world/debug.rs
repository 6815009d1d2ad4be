//! What a renderer needs to show a world.

use super::setup::WorldOf;
use crate::query::{add_outline, state_of};
use crate::{Aabb, BodyId, BodyState, DebugLine, Dimension};

/// # Drawing
impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// How a body stands, by its contacts in the last frame. Those with sensors do not count.
    pub fn state(&self, id: BodyId) -> Option<BodyState> {
        let flags = self.bodies.store().get(id).ok()?.flags;
        Some(state_of(flags, self.contacts_of(id)))
    }

    /// The cells, leaves or strips into which the strategy divides the bodies that are not static, for drawing.
    pub fn regions(&self) -> Vec<Aabb<D>> {
        let records = self
            .bodies
            .movers()
            .slots()
            .iter()
            .map(|&slot| self.bodies.store().record(slot));
        let boxes: Vec<_> = records
            .map(|record| record.shape.broad_bounds(&record.pose))
            .collect();
        self.broad.regions(&boxes)
    }

    /// The outline of every body as plain lines, for any renderer. A circle has 32 sides.
    ///
    /// In space they are the edges of faces and triangles, and a sphere is three circles.
    pub fn debug_lines(&self) -> Vec<DebugLine<S::Vector>> {
        let mut lines = Vec::new();
        for (id, body) in self.bodies() {
            let state = state_of(body.flags, self.contacts_of(id));
            add_outline(id, &body, state, &mut lines);
        }
        lines
    }
}
