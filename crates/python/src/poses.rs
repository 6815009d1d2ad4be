//! Poses, which in Python are a position and a rotation: an angle in the plane, and a quaternion in space.

use jostle::glam::Quat;
use jostle::{
    Body, DVec2, DVec3, Geometry, Placement, Pose, Pose3, Shape, Shape3, Vec2, Vec3, WidePose,
    WidePose3,
};
use pyo3::prelude::*;

use crate::columns::Cell;
use crate::inputs::{Floats, each_of};
use crate::rows::Row;

pub trait Posed: Placement<Self::Figure> + From<Self::Position> {
    type Figure: Geometry;
    type Position: Row + Cell;
    type Rotation: Row + Cell;

    fn from_parts(position: Self::Position, rotation: Self::Rotation) -> Self;
    fn turn(&self) -> Self::Rotation;
    fn body_of(self, shape: Self::Figure) -> Body<Self::Figure, Self>;
}

macro_rules! poses {
    ($($pose:ty = ($position:ty, $rotation:ty) by $turn:ident, for $body:ident($shape:ty);)*) => {$(
        impl Posed for $pose {
            type Figure = $shape;
            type Position = $position;
            type Rotation = $rotation;

            #[inline]
            fn from_parts(position: $position, rotation: $rotation) -> Self {
                Self::new(position, rotation)
            }

            #[inline]
            fn turn(&self) -> $rotation {
                self.$turn()
            }

            fn body_of(self, shape: $shape) -> Body<$shape, Self> {
                Body::$body(shape, self)
            }
        }
    )*};
}

poses! {
    Pose = (Vec2, f32) by angle, for new(Shape);
    Pose3 = (Vec3, Quat) by rotation, for new(Shape3);
    WidePose = (DVec2, f32) by angle, for wide(Shape);
    WidePose3 = (DVec3, Quat) by rotation, for wide(Shape3);
}

/// A pose whose position is `f64`.
pub trait Wide: Posed {
    type Narrow;

    /// This and another for a function on two shapes, and the point that they are seen from.
    ///
    /// Positions that `f32` holds stay as they are, so that nothing is rounded. Others are seen from this one.
    fn narrowed_with(&self, other: &Self) -> ([Self::Narrow; 2], Self::Position);
}

macro_rules! wide_poses {
    ($($wide:ty => $narrow:ty;)*) => {$(
        impl Wide for $wide {
            type Narrow = $narrow;

            #[inline]
            fn narrowed_with(&self, other: &Self) -> ([$narrow; 2], Self::Position) {
                let is_single = |pose: &Self| pose.position().map(|x| f64::from(x as f32)) == pose.position();
                let origin = if is_single(self) && is_single(other) { Self::Position::ZERO } else { self.position() };
                ([self, other].map(|pose| pose.relative_to(origin)), origin)
            }
        }
    )*};
}

wide_poses! {
    WidePose => Pose;
    WidePose3 => Pose3;
}

/// A position for each of some items, and a rotation too if any was given.
pub struct Poses<P: Posed> {
    pub positions: Vec<P::Position>,
    pub rotations: Option<Vec<P::Rotation>>,
}

impl<P: Posed> Poses<P> {
    pub fn new(
        positions: &Floats<'_>,
        rotations: Option<&Floats<'_>>,
        count: usize,
    ) -> PyResult<Self> {
        Ok(Self {
            positions: positions.each("positions", count)?,
            rotations: each_of(rotations, "rotations", count)?,
        })
    }

    /// It is not turned if no rotation was given.
    #[inline]
    pub fn at(&self, index: usize) -> P {
        match &self.rotations {
            Some(rotations) => P::from_parts(self.positions[index], rotations[index]),
            None => self.positions[index].into(),
        }
    }
}

pub fn one_pose<P: Posed>(
    (position, rotation): &(Floats<'_>, Option<Floats<'_>>),
    [position_name, rotation_name]: [&'static str; 2],
) -> PyResult<P> {
    let position = position.one(position_name)?;
    Ok(match rotation {
        Some(rotation) => P::from_parts(position, rotation.one(rotation_name)?),
        None => position.into(),
    })
}
