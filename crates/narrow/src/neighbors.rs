use jostle_geometry::{Pose, Shape};

/// Shapes that may adjoin the second of a pair, and count as one solid with it.
pub struct NeighborShapes<'a, S = Shape, P = Pose> {
    /// In an order that is the same whichever of them is the second.
    pub shapes: &'a [(&'a S, &'a P)],
    /// How many of them come before it in that order.
    pub before: usize,
}

impl<S, P> NeighborShapes<'_, S, P> {
    /// For a shape on its own.
    pub const NONE: Self = Self {
        shapes: &[],
        before: 0,
    };
}

impl<S, P> Clone for NeighborShapes<'_, S, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, P> Copy for NeighborShapes<'_, S, P> {}
