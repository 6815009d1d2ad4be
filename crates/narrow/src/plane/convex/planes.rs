//! The planes that keep one shape out of another that it touches.

use glam::DVec2;
use smallvec::{SmallVec, smallvec};

use super::difference::Difference;
use super::nearest::Nearest;

/// A side of an obstacle, as the shape that touches it feels it.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// A unit vector out of the obstacle.
    pub normal: DVec2,
    /// Whether the contact goes on if the shape slides along `normal.perp()`, and against it.
    pub runs_on: [bool; 2],
}

impl Difference<'_> {
    /// The planes of `b` for `a`: that of the face or the round corner at which they touch, or those of
    /// all edges that meet in a sharp corner within `slack`.
    pub(crate) fn planes(&self, nearest: &Nearest, slack: f64) -> SmallVec<[Plane; 2]> {
        let only_nearest = || {
            smallvec![Plane {
                normal: -nearest.normal,
                runs_on: [true; 2],
            }]
        };
        let near = 2.0 * slack + nearest.gap.abs();
        let is_round = self.radius > slack;
        let is_on_a_face = if is_round {
            nearest.side_of_face().is_some()
        } else {
            nearest.is_clear_of_corners(2.0 * near)
        };
        if is_on_a_face {
            return only_nearest();
        }
        let least_gap = (-slack).min(nearest.gap - self.tolerance());
        if is_round {
            // On a finely divided curve the corner is a seam, and the face beyond it is the way on.
            let mut planes: SmallVec<_> = only_nearest();
            self.for_each_edge(|edge| {
                let projection = edge.projection();
                if projection.across - self.radius >= least_gap {
                    planes.push(Plane {
                        normal: -projection.normal,
                        runs_on: [true; 2],
                    });
                }
            });
            return planes;
        }
        let mut planes = SmallVec::new();
        self.for_each_edge(|edge| {
            let projection = edge.projection();
            let is_near = projection.distance_squared.sqrt() <= near + self.radius;
            if is_near && projection.across - self.radius >= least_gap {
                let length = edge.vector.length();
                let shares = [1.0 - projection.share, projection.share];
                let runs_on = shares.map(|share| share * length > near);
                planes.push(Plane {
                    normal: -projection.normal,
                    // An edge too short to tell is a part of a curve.
                    runs_on: if runs_on == [false; 2] {
                        [true; 2]
                    } else {
                        runs_on
                    },
                });
            }
        });
        if planes.is_empty() {
            only_nearest()
        } else {
            planes
        }
    }
}
