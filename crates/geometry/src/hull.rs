use std::slice;

use glam::Vec2;

use crate::form::{Form, corners_of};
use crate::{Aabb2, Shape};

/// Any convex shape: the points within `radius` of a point, a segment or a strictly convex,
/// counter-clockwise polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull<'a> {
    corners: Corners<'a>,
    /// Not negative.
    pub radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Corners<'a> {
    Borrowed(&'a [Vec2]),
    Box([Vec2; 4]),
}

impl<'a> Hull<'a> {
    /// `shape` as a hull, if it is convex.
    #[inline]
    pub fn of(shape: &'a Shape) -> Option<Self> {
        Some(match &shape.0 {
            Form::Circle { center, radius } => Self::new(slice::from_ref(center), *radius),
            Form::Capsule { ends, radius } => Self::new(ends, *radius),
            Form::Box(aabb) => Self::of_box(aabb),
            Form::Polygon(polygon) => Self::new(&polygon.corners, 0.0),
            Form::Composite(_) | Form::Tiles(_) => return None,
        })
    }

    /// The hull of `corners`, which must be as the type describes.
    #[inline]
    pub fn new(corners: &'a [Vec2], radius: f32) -> Self {
        let corners = Corners::Borrowed(corners);
        Self { corners, radius }
    }

    #[inline]
    pub(crate) fn of_box(aabb: &Aabb2) -> Self {
        Self {
            corners: Corners::Box(corners_of(aabb)),
            radius: 0.0,
        }
    }

    /// One or more.
    #[inline]
    pub fn corners(&self) -> &[Vec2] {
        match &self.corners {
            Corners::Borrowed(corners) => corners,
            Corners::Box(corners) => corners,
        }
    }

    /// Whether it is a point or a segment, and so has no area.
    #[inline]
    pub fn is_thin(&self) -> bool {
        self.radius == 0.0 && self.corners().len() < 3
    }

    /// Each edge of its polygon, as start and end.
    pub fn edges(&self) -> impl Iterator<Item = [Vec2; 2]> {
        edges_of(self.corners())
    }
}

/// Each edge of a closed ring, as start and end.
pub fn edges_of<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    let ends = ring.iter().cycle().skip(1);
    ring.iter().zip(ends).map(|(&from, &to)| [from, to])
}
