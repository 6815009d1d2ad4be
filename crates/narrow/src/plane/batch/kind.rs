//! What is known of a body without a look at its shape.

use jostle_geometry::plane::{Form, form_of, is_origin};
use jostle_geometry::{Pose, Shape};

/// Which method a shape takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// A circle around its origin.
    Circle,
    /// A convex polygon of few corners, whose anchor is its origin.
    Polygon,
    /// A box, or such a polygon with another anchor.
    BoxOrOffCenter,
    /// Any other.
    #[default]
    Other,
}

impl Kind {
    /// That of `shape`.
    pub fn of(shape: &Shape) -> Self {
        match form_of(shape) {
            &Form::Circle { center, .. } if is_origin(center) => Self::Circle,
            Form::Polygon(polygon) => match polygon.small() {
                Some(small) if is_origin(small.anchor) => Self::Polygon,
                Some(_) => Self::BoxOrOffCenter,
                None => Self::Other,
            },
            Form::Box(_) => Self::BoxOrOffCenter,
            _ => Self::Other,
        }
    }
}

/// A shape `S` at a finite pose `P`, however the caller stores them.
pub trait Placed<S = Shape, P = Pose> {
    /// The shape and its pose.
    fn posed(&self) -> (&S, &P);
    /// [`Kind::of`] the shape, stored beside it so that reading it takes no branch.
    fn kind(&self) -> Kind;
}
