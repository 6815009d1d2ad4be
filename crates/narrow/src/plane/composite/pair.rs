//! Walks the trees of two shapes together.

use std::ops::ControlFlow;

use glam::DVec2;
use jostle_geometry::plane::{Hierarchy, Hull, Node, OrientedBox, Split, rotation_of};
use jostle_geometry::{Pose, Shape};
use smallvec::SmallVec;

use crate::plane::convex::Difference;
use crate::tolerance::ROUNDING;

/// A disc is looked up as a point where the other shape is this many times as large.
const SMALL_DISC_RATIO: f64 = 16.0;
/// The rounding in a distance between two boxes, as a share of the scale. A box has been fitted,
/// turned and projected, each with the rounding of one length.
pub(crate) const BOX_ROUNDING: f64 = 4.0 * ROUNDING;
/// The same for a cast, which must also keep every piece that its own test would count as a graze.
const CAST_ROUNDING: f64 = 4.0 * BOX_ROUNDING;

/// A visitor's answer that ends a walk.
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub a: Hierarchy<'a>,
    pub b: Hierarchy<'a>,
    pub pose_a: Pose,
    pub pose_b: Pose,
    /// A further move of `b`, in the world.
    pub shift: DVec2,
    /// A radius that is added to each pair of pieces.
    skin: f64,
    /// A bound on every length involved.
    pub scale: f64,
}

/// A piece of each shape.
pub(crate) struct PiecePair<'a, 'b> {
    pub a: &'b Hull<'a>,
    pub b: &'b Hull<'a>,
    pub difference: Difference<'b>,
}

#[derive(Clone, Copy)]
struct Branch {
    node: Node,
    /// In the coordinates of `a`.
    bounds: OrientedBox,
}

impl<'a> Pair<'a> {
    pub(crate) fn of(a: (&'a Shape, &Pose), b: (&'a Shape, &Pose)) -> Self {
        Self::new((Hierarchy::of(a.0), a.1), (Hierarchy::of(b.0), b.1))
    }

    /// The same, with a convex polygon of many corners cut into pieces too. Each piece of the other shape
    /// then costs their logarithm, and not their number.
    pub(crate) fn of_pieces(a: (&'a Shape, &Pose), b: (&'a Shape, &Pose)) -> Self {
        Self::new((Hierarchy::cut(a.0), a.1), (Hierarchy::cut(b.0), b.1))
    }

    pub(crate) fn new(
        (a, pose_a): (Hierarchy<'a>, &Pose),
        (b, pose_b): (Hierarchy<'a>, &Pose),
    ) -> Self {
        debug_assert!(pose_a.is_finite() && pose_b.is_finite());
        let apart = pose_b.position().as_dvec2() - pose_a.position().as_dvec2();
        let extent =
            |tree: &Hierarchy<'_>| tree.root().map_or(0.0, |root| tree.bounds(root).extent());
        let scale = extent(&a) + extent(&b) + apart.abs().element_sum();
        Self {
            a,
            b,
            pose_a: *pose_a,
            pose_b: *pose_b,
            shift: DVec2::ZERO,
            skin: 0.0,
            scale,
        }
    }

    /// The same with another shape in place of `b`.
    pub(crate) fn with_b(&self, (shape, pose): (&'a Shape, &Pose)) -> Self {
        Self::new((self.a, &self.pose_a), (Hierarchy::of(shape), pose)).with_b_moved(self.shift)
    }

    pub(crate) fn with_b_moved(&self, motion: DVec2) -> Self {
        Self {
            shift: self.shift + motion,
            scale: self.scale + motion.abs().element_sum(),
            ..*self
        }
    }

    pub(crate) fn with_skin(&self, skin: f64) -> Self {
        Self { skin, ..*self }
    }

    /// No less than [`Difference::at_least_rounding`] of any two pieces.
    pub(crate) fn at_least_rounding(&self, slack: f64) -> f64 {
        slack.max(CAST_ROUNDING * self.scale)
    }

    /// A vector of the world in the coordinates of `a`.
    pub(crate) fn in_frame_of_a(&self, vector: DVec2) -> DVec2 {
        (rotation_of(&self.pose_a) * DVec2::new(1.0, -1.0)).rotate(vector)
    }

    /// What takes a point of `b` to the coordinates of `a`: a rotation, and then a move.
    pub(crate) fn b_into_a(&self) -> (DVec2, DVec2) {
        let apart = self.pose_b.position().as_dvec2() - self.pose_a.position().as_dvec2();
        (
            self.in_frame_of_a(rotation_of(&self.pose_b)),
            self.in_frame_of_a(apart + self.shift),
        )
    }

    /// Visits the pairs of pieces that may be within `limit` of each other, near ones mostly first.
    /// `visit` returns the limit from then on.
    pub(crate) fn for_each_near(
        &self,
        limit: f64,
        mut visit: impl FnMut(PiecePair<'a, '_>) -> f64,
    ) {
        if let (Hierarchy::Convex(a), Hierarchy::Convex(b)) = (&self.a, &self.b) {
            visit(self.pieces(a, b));
            return;
        }
        let tolerance = BOX_ROUNDING * self.scale + self.skin;
        let gap = |a: &OrientedBox, b: &OrientedBox| {
            let gaps = a
                .separating_axes(b)
                .map(|(axis, radii)| axis.dot(b.center - a.center).abs() - radii);
            let gap = gaps.into_iter().fold(f64::MIN, f64::max);
            if gap <= tolerance || limit <= tolerance {
                return gap - tolerance;
            }
            // Far apart, the sides of the boxes give a bound that is short by a share of the distance.
            let way = (b.center - a.center).normalize();
            let along_way =
                way.dot(b.center - a.center) - a.radius_along(way) - b.radius_along(way);
            gap.max(along_way) - tolerance
        };
        self.walk(gap, limit, visit);
    }

    /// Visits the pairs of pieces that may meet, in no order, until `visit` breaks.
    pub(crate) fn for_each_meeting(
        &self,
        mut visit: impl FnMut(PiecePair<'a, '_>) -> ControlFlow<()>,
    ) {
        // A point or a small circle needs no box of its own, nor the nearest pieces first. That
        // makes the walk several times quicker.
        let as_disc = |tree: Hierarchy<'a>, other: Hierarchy<'a>| match tree {
            Hierarchy::Convex(hull) if hull.corners().len() == 1 => {
                let size = other.bounds(other.root()?).half.element_sum();
                (SMALL_DISC_RATIO * f64::from(hull.radius) <= size).then_some(hull)
            }
            _ => None,
        };
        let discs = [as_disc(self.a, self.b), as_disc(self.b, self.a)];
        let (Some(disc), is_a) = (discs[0].or(discs[1]), discs[0].is_some()) else {
            return self.for_each_near(
                0.0,
                |pieces| if visit(pieces).is_break() { STOP } else { 0.0 },
            );
        };
        let (rotation, offset) = self.b_into_a();
        let center = disc.corners()[0].as_dvec2();
        let (tree, center) = if is_a {
            (
                self.b,
                (rotation * DVec2::new(1.0, -1.0)).rotate(center - offset),
            )
        } else {
            (self.a, rotation.rotate(center) + offset)
        };
        let margin = f64::from(disc.radius) + BOX_ROUNDING * self.scale + self.skin;
        let _ = tree.leaves_near(center, margin).try_for_each(|(_, piece)| {
            let (a, b) = if is_a {
                (&disc, &piece)
            } else {
                (&piece, &disc)
            };
            visit(self.pieces(a, b))
        });
    }

    #[inline]
    fn pieces<'b>(&self, a: &'b Hull<'a>, b: &'b Hull<'a>) -> PiecePair<'a, 'b> {
        let mut difference = Difference::new(a, &self.pose_a, b, &self.pose_b).with_skin(self.skin);
        if self.shift != DVec2::ZERO {
            difference = difference.with_a_moved(-self.shift);
        }
        PiecePair { a, b, difference }
    }

    /// Visits the pairs that may meet as `a` moves by `t * motion`, for `t` from 0 to `limit`, early
    /// ones mostly first. `visit` returns the limit from then on.
    pub(crate) fn for_each_in_the_way(
        &self,
        motion: DVec2,
        limit: f64,
        visit: impl FnMut(PiecePair<'a, '_>) -> f64,
    ) {
        let motion = self.in_frame_of_a(motion);
        let tolerance = CAST_ROUNDING * self.scale + self.skin;
        // The slab test on each axis: when the boxes first overlap on all four, or else infinity.
        let entry = |a: &OrientedBox, b: &OrientedBox| {
            let mut enters = 0.0;
            let mut leaves = f64::MAX;
            for (axis, radii) in a.separating_axes(b) {
                let apart = axis.dot(b.center - a.center);
                let speed = axis.dot(motion);
                let radii = radii + tolerance;
                if speed != 0.0 {
                    let first = (apart - radii) / speed;
                    let second = (apart + radii) / speed;
                    enters = first.min(second).max(enters);
                    leaves = first.max(second).min(leaves);
                } else if apart.abs() > radii {
                    return f64::INFINITY;
                }
            }
            if enters <= leaves {
                enters
            } else {
                f64::INFINITY
            }
        };
        self.walk(entry, limit.min(f64::MAX), visit);
    }

    /// `bound` is no more than the measure, distance or time, of anything in two boxes.
    fn walk(
        &self,
        bound: impl Fn(&OrientedBox, &OrientedBox) -> f64,
        mut limit: f64,
        mut visit: impl FnMut(PiecePair<'a, '_>) -> f64,
    ) {
        let (Some(root_a), Some(root_b)) = (self.a.root(), self.b.root()) else {
            return;
        };
        let (rotation, offset) = self.b_into_a();
        let of_a = |node: Node| Branch {
            node,
            bounds: self.a.bounds(node),
        };
        let of_b = |node: Node| {
            let OrientedBox { center, axis, half } = self.b.bounds(node);
            let center = rotation.rotate(center) + offset;
            let axis = rotation.rotate(axis);
            Branch {
                node,
                bounds: OrientedBox { center, axis, half },
            }
        };
        let entry = |a: Branch, b: Branch| (bound(&a.bounds, &b.bounds), a, b);

        let mut waiting = SmallVec::<[(f64, Branch, Branch); 64]>::new();
        waiting.push(entry(of_a(root_a), of_b(root_b)));
        while let Some((least, a, b)) = waiting.pop() {
            // The limit may have fallen since it was pushed.
            if least > limit {
                continue;
            }
            let siblings = waiting.len();
            let is_near = |entry: &(f64, _, _)| entry.0 <= limit;
            // Open the larger box, so that the two stay alike in size.
            let a_is_larger = a.bounds.half.element_sum() >= b.bounds.half.element_sum();
            match (self.a.split(a.node), self.b.split(b.node), a_is_larger) {
                (Split::Piece(a), Split::Piece(b), _) => limit = visit(self.pieces(&a, &b)),
                (Split::Nodes(children), Split::Piece(_), _)
                | (Split::Nodes(children), _, true) => {
                    waiting.extend(
                        children
                            .into_iter()
                            .flatten()
                            .map(|a| entry(of_a(a), b))
                            .filter(is_near),
                    );
                }
                (_, Split::Nodes(children), _) => {
                    waiting.extend(
                        children
                            .into_iter()
                            .flatten()
                            .map(|b| entry(a, of_b(b)))
                            .filter(is_near),
                    );
                }
            }
            // The nearest goes on top of the stack.
            waiting[siblings..].sort_by(|x, y| y.0.total_cmp(&x.0));
        }
    }
}
