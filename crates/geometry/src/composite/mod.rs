//! Shapes that are made of convex pieces. `jostle` does not re-export this.

mod build;
mod crossings;
mod hierarchy;
mod oriented;
mod pieces;
mod tiles;
mod triangulate;

use std::sync::Arc;

use glam::Vec2;

use crate::form::Form;
use crate::{Hull, Shape, ShapeError};
pub use hierarchy::{Hierarchy, Node, Split};
pub use oriented::OrientedBox;
pub use pieces::Pieces;
pub use tiles::Tiles;

/// A shape as it was given, and cut into pieces.
#[derive(Debug)]
pub struct Composite {
    pub(crate) source: Source,
    pub(crate) pieces: Pieces,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Source {
    /// What lies inside an odd number of these rings.
    Area(Vec<Vec<Vec2>>),
    Polyline(Vec<Vec2>),
    /// None of them is a compound itself.
    Compound(Vec<Shape>),
    Mesh(Vec<Vec2>, Vec<[u32; 3]>),
}

impl Composite {
    pub(crate) fn new<'a>(
        source: Source,
        hulls: impl Iterator<Item = Hull<'a>>,
    ) -> Result<Arc<Self>, ShapeError> {
        let pieces = Pieces::new(hulls).ok_or(ShapeError::Empty)?;
        Ok(Arc::new(Self { source, pieces }))
    }
}

impl PartialEq for Composite {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl From<Arc<Composite>> for Shape {
    fn from(composite: Arc<Composite>) -> Self {
        Self(Form::Composite(composite))
    }
}
