//! A convex piece in its place.

use glam::{DVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::plane::Hull;

use crate::plane::convex::Difference;
use crate::surface::joined;

/// Corners that are meant to lie on one line are off it by at most this share of their coordinates.
const CORNER_ROUNDING: f64 = 2.0 * f32::EPSILON as f64;
/// A face's id tells so many steps of each coordinate of its normal apart.
const NORMAL_STEPS: f64 = 4096.0;

/// What takes a shape's own coordinates to those in which the search works: the world's, less the
/// position of the first shape.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub rotation: DVec2,
    pub origin: DVec2,
    /// The size of the numbers, besides its own coordinates, by which its pieces were put beside others.
    pub magnitude: f64,
}

impl Placement {
    pub(super) fn turned_back(&self, vector: DVec2) -> DVec2 {
        (self.rotation * DVec2::new(1.0, -1.0)).rotate(vector)
    }

    pub(super) fn local(&self, point: DVec2) -> DVec2 {
        self.turned_back(point - self.origin)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub hull: Hull<'a>,
    pub placement: Placement,
}

impl Piece<'_> {
    pub(super) fn radius(&self) -> f64 {
        self.hull.radius.into()
    }

    pub(super) fn corner(&self, index: usize) -> DVec2 {
        let local = self.hull.corners()[index].as_dvec2();
        self.placement.rotation.rotate(local) + self.placement.origin
    }

    pub(super) fn corners(&self) -> impl Iterator<Item = DVec2> {
        (0..self.hull.corners().len()).map(|index| self.corner(index))
    }

    /// A point well within it.
    pub(super) fn middle(&self) -> DVec2 {
        self.corners().sum::<DVec2>() / self.hull.corners().len() as f64
    }

    /// A face has the number of the corner that it leaves. A segment has two, and a point none.
    pub(super) fn face_count(&self) -> usize {
        match self.hull.corners().len() {
            1 => 0,
            count => count,
        }
    }

    pub(super) fn after(&self, index: usize) -> usize {
        (index + 1) % self.hull.corners().len()
    }

    pub(super) fn before(&self, index: usize) -> usize {
        index
            .checked_sub(1)
            .unwrap_or(self.hull.corners().len() - 1)
    }

    fn local_normal(&self, face: usize) -> DVec2 {
        let corners = self.hull.corners();
        let edge = corners[self.after(face)].as_dvec2() - corners[face].as_dvec2();
        -edge.normalize().perp()
    }

    pub(super) fn normal(&self, face: usize) -> DVec2 {
        self.placement.rotation.rotate(self.local_normal(face))
    }

    /// The corner that lies furthest along `direction`.
    pub(super) fn furthest(&self, direction: DVec2) -> usize {
        let local = self.placement.turned_back(direction);
        let heights = (self.hull.corners().iter()).map(|corner| local.dot(corner.as_dvec2()));
        let highest = heights.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        highest.map_or(0, |(index, _)| index)
    }

    /// How far it reaches along a unit vector.
    pub(super) fn reach(&self, direction: DVec2) -> f64 {
        direction.dot(self.corner(self.furthest(direction))) + self.radius()
    }

    /// How far rounding to `f32` may have put its border from where it was meant to be.
    pub(super) fn rounding(&self) -> f64 {
        let sizes = (self.hull.corners().iter()).map(|corner| corner.abs().max_element());
        let size = f64::from(sizes.fold(0.0, f32::max)) + self.radius();
        CORNER_ROUNDING * (size + self.placement.magnitude)
    }

    pub(super) fn distance_to(&self, point: DVec2) -> f64 {
        self.seen_from(point, |difference| difference.nearest().gap)
    }

    /// How far from `point` the line along a unit vector enters it, and how far it leaves.
    pub(super) fn chord(&self, point: DVec2, direction: DVec2) -> Option<[f64; 2]> {
        let direction = self.placement.turned_back(direction);
        self.seen_from(point, |difference| {
            difference.stretch_within(direction, 0.0)
        })
    }

    fn seen_from<T>(&self, point: DVec2, ask: impl FnOnce(Difference<'_>) -> T) -> T {
        let dot = Hull::new(&[Vec2::ZERO], 0.0);
        let difference = Difference::new(&dot, &Pose::IDENTITY, &self.hull, &Pose::IDENTITY);
        ask(difference.with_a_moved(self.placement.local(point)))
    }

    /// It is made of the face's direction alone, so all pieces along one surface give the same.
    pub(super) fn face_id(&self, face: usize) -> u64 {
        let steps = (self.local_normal(face) * NORMAL_STEPS).round();
        joined(steps.x as i64 as u64, steps.y as i64 as u64)
    }

    /// It is made of the corner's place, so all pieces that share it give the same.
    pub(super) fn corner_id(&self, index: usize) -> u64 {
        let corner = self.hull.corners()[index] + 0.0;
        u64::from(corner.x.to_bits()) << 32 | u64::from(corner.y.to_bits())
    }
}
