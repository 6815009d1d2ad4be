use glam::Vec2;
use jostle_geometry::Shape;
use jostle_geometry::form::{Form, corners_of, form_of};

/// Any convex shape: the points within `radius` of a point, a segment or a strictly convex,
/// counter-clockwise polygon.
pub(crate) struct Hull<'a> {
    corners: Corners<'a>,
    pub radius: f32,
}

enum Corners<'a> {
    Borrowed(&'a [Vec2]),
    Box([Vec2; 4]),
}

impl<'a> Hull<'a> {
    #[inline]
    pub(crate) fn of(shape: &'a Shape) -> Self {
        let (corners, radius) = match form_of(shape) {
            Form::Circle { center, radius } => {
                (Corners::Borrowed(std::slice::from_ref(center)), *radius)
            }
            Form::Capsule { ends, radius } => (Corners::Borrowed(ends), *radius),
            Form::Box(aabb) => (Corners::Box(corners_of(aabb)), 0.0),
            Form::Polygon(polygon) => (Corners::Borrowed(&polygon.corners), 0.0),
        };
        Self { corners, radius }
    }

    #[inline]
    pub(crate) fn corners(&self) -> &[Vec2] {
        match &self.corners {
            Corners::Borrowed(corners) => corners,
            Corners::Box(corners) => corners,
        }
    }
}
