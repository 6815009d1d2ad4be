use glam::Vec2;
use jostle_boxes::Aabb2;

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
    /// The hull of `corners`, which must be as the type describes.
    #[inline]
    pub fn new(corners: &'a [Vec2], radius: f32) -> Self {
        debug_assert!(!corners.is_empty() && radius >= 0.0);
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

/// The box around `corners`, if there are any.
pub(crate) fn box_around(corners: &[Vec2]) -> Option<Aabb2> {
    let boxes = corners.iter().map(|&corner| Aabb2::new(corner, corner));
    boxes.reduce(|a, b| a.union(&b))
}

/// The corners of a box, counter-clockwise from the least.
#[inline]
pub fn corners_of(aabb: &Aabb2) -> [Vec2; 4] {
    let min = aabb.min();
    let max = aabb.max();
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}
