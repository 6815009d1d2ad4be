//! The Minkowski difference of two convex shapes.
//!
//! It is the set of moves of `b` after which it meets `a`: a convex polygon, grown by the sum of
//! their radii. The shapes meet if it holds the origin, their distance or depth is the origin's
//! distance from its border, and a shape cast is a ray cast at it. Its edges are those of `a` and of `b`
//! turned half round, merged by direction, so it is walked in linear time and never stored.

use std::cmp::Ordering;

use glam::{DVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::exact::difference_of_sums;
use jostle_geometry::plane::{Hull, rotation_of};

use crate::tolerance::ROUNDING;

/// One of the two shapes, turned as in the world, with its first corner as the origin.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub corners: &'a [Vec2],
    pub radius: f32,
    pub position: Vec2,
    rotation: DVec2,
}

impl<'a> Side<'a> {
    #[inline]
    fn new(hull: &'a Hull<'_>, pose: &Pose) -> Self {
        // Turning a circle about its centre changes nothing, and so must not cost it its exactness.
        let rotation = if hull.corners() == [Vec2::ZERO] {
            DVec2::X
        } else {
            rotation_of(pose)
        };
        Self {
            corners: hull.corners(),
            radius: hull.radius,
            position: pose.position(),
            rotation,
        }
    }

    #[inline]
    fn first_corner(&self) -> DVec2 {
        self.rotation.rotate(self.corners[0].as_dvec2())
    }

    #[inline]
    pub(super) fn corner(&self, index: usize) -> DVec2 {
        self.rotation
            .rotate(self.corners[index].as_dvec2() - self.corners[0].as_dvec2())
    }

    #[inline]
    pub(super) fn after(&self, index: usize) -> usize {
        if index + 1 == self.corners.len() {
            0
        } else {
            index + 1
        }
    }

    #[inline]
    pub(super) fn before(&self, index: usize) -> usize {
        index.checked_sub(1).unwrap_or(self.corners.len() - 1)
    }

    /// The edge that leaves a corner.
    #[inline]
    pub(super) fn edge(&self, index: usize) -> DVec2 {
        self.rotation
            .rotate(self.corners[self.after(index)].as_dvec2() - self.corners[index].as_dvec2())
    }

    #[inline]
    fn edge_count(&self) -> usize {
        if self.corners.len() == 1 {
            0
        } else {
            self.corners.len()
        }
    }

    /// The corner whose edge, times `sign`, has the least angle from the x axis.
    fn first_by_angle(&self, sign: f64) -> usize {
        let downward = |index: usize| points_down(self.edge(index) * sign);
        (0..self.corners.len())
            .find(|&index| !downward(index) && downward(self.before(index)))
            .unwrap_or(0)
    }

    /// A bound on the lengths that go into its corners.
    #[inline]
    pub(super) fn size(&self) -> f64 {
        let first = self.corners[0].as_dvec2();
        let extent = self.corners.iter().fold(DVec2::ZERO, |extent, corner| {
            extent.max((corner.as_dvec2() - first).abs())
        });
        // Turning the first corner rounds by a share of its distance from the origin.
        let turned = if self.rotation == DVec2::X {
            0.0
        } else {
            first.abs().element_sum()
        };
        extent.element_sum() + turned + f64::from(self.radius)
    }
}

/// Whether the angle of `vector` is half a turn or more.
#[inline]
pub(crate) fn points_down(vector: DVec2) -> bool {
    vector.y < 0.0 || (vector.y == 0.0 && vector.x < 0.0)
}

/// An edge of the difference's polygon. It starts at corner `a` of one shape less corner `b` of the
/// other, and runs along the edge that leaves one of them.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub start: DVec2,
    pub vector: DVec2,
    pub a: usize,
    pub b: usize,
    pub is_of_a: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Difference<'a> {
    pub(super) a: Side<'a>,
    pub(super) b: Side<'a>,
    /// From the first corner of `b` to that of `a`.
    pub(super) offset: DVec2,
    /// The first corner of `a`, in the world.
    pub(super) anchor: DVec2,
    /// The sum of the radii.
    pub(super) radius: f64,
    /// A bound on every length involved.
    pub(super) scale: f64,
    /// Whether the inputs stand for the shapes exactly, with no rotation or further move.
    pub(super) is_exact: bool,
}

impl<'a> Difference<'a> {
    #[inline]
    pub(crate) fn new(a: &'a Hull<'_>, pose_a: &Pose, b: &'a Hull<'_>, pose_b: &Pose) -> Self {
        debug_assert!(pose_a.is_finite() && pose_b.is_finite());
        let a = Side::new(a, pose_a);
        let b = Side::new(b, pose_b);
        let anchor_a = [a.position.as_dvec2(), a.first_corner()];
        let anchor_b = [b.position.as_dvec2(), b.first_corner()];
        let offset = difference_of_sums(anchor_a, anchor_b);
        Self {
            a,
            b,
            offset,
            anchor: anchor_a[0] + anchor_a[1],
            radius: f64::from(a.radius) + f64::from(b.radius),
            scale: offset.abs().element_sum() + a.size() + b.size(),
            is_exact: a.rotation == DVec2::X && b.rotation == DVec2::X,
        }
    }

    /// The same after `a` has moved by `motion`.
    pub(crate) fn with_a_moved(&self, motion: DVec2) -> Self {
        let scale = self.scale + motion.abs().element_sum();
        Self {
            offset: self.offset + motion,
            anchor: self.anchor + motion,
            scale,
            is_exact: false,
            ..*self
        }
    }

    /// The same with `skin` added to the radii.
    #[inline]
    pub(crate) fn with_skin(&self, skin: f64) -> Self {
        Self {
            radius: self.radius + skin,
            is_exact: self.is_exact && skin == 0.0,
            ..*self
        }
    }

    /// `slack`, or more where the shapes are so large that it would be lost in rounding.
    #[inline]
    pub(crate) fn at_least_rounding(&self, slack: f64) -> f64 {
        slack.max(2.0 * self.tolerance())
    }

    /// A bound on the rounding error of any length.
    #[inline]
    pub(super) fn tolerance(&self) -> f64 {
        self.scale * ROUNDING
    }

    /// Calls `visit` with each edge, counter-clockwise. Two points give none.
    #[inline]
    pub(super) fn for_each_edge(&self, visit: impl FnMut(Edge)) {
        self.merge_edges(
            |_, _, along_a, along_b| along_a.perp_dot(along_b).total_cmp(&0.0),
            visit,
        );
    }

    /// Calls `visit` with each corner and the edge that leaves it. Two points give one, with no edge.
    pub(crate) fn for_each_corner(&self, mut visit: impl FnMut(DVec2, DVec2)) {
        if self.a.corners.len() + self.b.corners.len() == 2 {
            visit(self.offset, DVec2::ZERO);
        }
        self.for_each_edge(|edge| visit(edge.start, edge.vector));
    }

    /// `turn` gives the sign of the cross product of an edge of `a` and a reversed edge of `b`.
    #[inline]
    pub(super) fn merge_edges(
        &self,
        turn: impl Fn(usize, usize, DVec2, DVec2) -> Ordering,
        mut visit: impl FnMut(Edge),
    ) {
        let mut remaining_a = self.a.edge_count();
        let mut remaining_b = self.b.edge_count();
        // Both rings start at their least angle, so that they merge like two sorted lists. Against a
        // single corner there is nothing to merge, and any start will do.
        let (mut a, mut b) = if remaining_a > 0 && remaining_b > 0 {
            (self.a.first_by_angle(1.0), self.b.first_by_angle(-1.0))
        } else {
            (0, 0)
        };
        while remaining_a + remaining_b > 0 {
            let along_a = self.a.edge(a);
            let along_b = -self.b.edge(b);
            // The lesser angle goes first: by half-turn, and within one by the cross product.
            let is_of_a = remaining_b == 0
                || (remaining_a > 0
                    && points_down(along_b)
                        .cmp(&points_down(along_a))
                        .then_with(|| turn(a, b, along_a, along_b))
                        .is_ge());
            let start = self.offset + (self.a.corner(a) - self.b.corner(b));
            visit(Edge {
                start,
                vector: if is_of_a { along_a } else { along_b },
                a,
                b,
                is_of_a,
            });
            if is_of_a {
                a = self.a.after(a);
                remaining_a -= 1;
            } else {
                b = self.b.after(b);
                remaining_b -= 1;
            }
        }
    }
}

/// Where the origin lies from an edge.
pub(super) struct Projection {
    /// The edge's outward unit normal.
    pub normal: DVec2,
    /// How far the origin lies outside the edge's line.
    pub across: f64,
    /// The share of the edge at which it comes closest.
    pub share: f64,
    pub distance_squared: f64,
}

impl Edge {
    #[inline]
    pub(super) fn projection(&self) -> Projection {
        let length = self.vector.length();
        debug_assert!(length > 0.0, "a hull repeats no corner");
        let tangent = self.vector / length;
        let across = tangent.perp_dot(self.start);
        let along = -tangent.dot(self.start);
        let within = along.clamp(0.0, length);
        Projection {
            normal: -tangent.perp(),
            across,
            share: within / length,
            distance_squared: across * across + (along - within) * (along - within),
        }
    }
}
