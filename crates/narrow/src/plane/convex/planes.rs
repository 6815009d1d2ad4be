//! The planes that keep one shape out of another that it touches.

use glam::DVec2;
use smallvec::SmallVec;

use super::difference::Difference;
use super::nearest::Nearest;

type Plane = crate::Plane<DVec2>;

/// The contact goes on along `normal.perp()`, which is the first bit, and against it.
const BOTH_WAYS: u16 = 0b11;

impl Difference<'_> {
    /// The planes of `b` for `a`: that of the round corner at which they touch, if they do, and those of all
    /// edges whose lines `a` is behind by no more than `slack`. The nearest edge alone would not do. A body
    /// that has sunk by a rounding error meets the next piece of its floor by a cut, or by a corner.
    pub(crate) fn planes(&self, nearest: &Nearest, slack: f64) -> SmallVec<[Plane; 2]> {
        let mut planes = SmallVec::new();
        let of_nearest = Plane {
            normal: -nearest.normal,
            runs_on: BOTH_WAYS,
        };
        let is_round = self.radius > slack;
        if is_round && nearest.side_of_face().is_none() {
            planes.push(of_nearest);
        }
        let near = 2.0 * slack + nearest.gap.abs();
        let least_across = (-slack).min(nearest.gap - self.tolerance()) + self.radius;
        self.for_each_edge(|edge| {
            // Most edges face away, which shows without a square root.
            let area = edge.vector.perp_dot(edge.start);
            if area * area.abs() < least_across * least_across.abs() * edge.vector.length_squared()
            {
                return;
            }
            let projection = edge.projection();
            let length = edge.vector.length();
            let runs_on =
                [1.0 - projection.share, projection.share].map(|share| share * length > near);
            // An edge too short to tell is a part of a curve.
            let is_curved = is_round || runs_on == [false; 2];
            planes.push(Plane {
                normal: -projection.normal,
                runs_on: if is_curved {
                    BOTH_WAYS
                } else {
                    u16::from(runs_on[0]) | u16::from(runs_on[1]) << 1
                },
            });
        });
        if planes.is_empty() {
            planes.push(of_nearest);
        }
        planes
    }
}
