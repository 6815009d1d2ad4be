//! A cast of a point. It tries the closed forms of `ray` first, and sets up the general method only where they are
//! unclear, since that would be a fifth of the time of a short ray.

use glam::{DVec3, Vec3};
use jostle_geometry::space::normal_of;

use super::cast::{Cast, Meeting};
use super::pair::{Side, for_each_along};
use super::ray::{Crossing, crossing};
use crate::results::{OnMesh, narrowed3, rounded_normal};
use crate::space::convex::Frame;
use crate::tolerance::ROUNDING;
use crate::{Counting, Hit};

impl Cast<'_> {
    /// `a` is the `point`, in its own coordinates.
    pub(super) fn of_ray(&self, point: Vec3) -> Option<Hit<Vec3>> {
        let b = Side::of(self.b);
        let position = self.a.1.position().as_dvec3();
        let anchor = if point == Vec3::ZERO {
            DVec3::ZERO
        } else {
            Frame::of(self.a.1).turned(point.as_dvec3())
        };
        let between = position - b.frame.position.as_dvec3();
        let origin = b.frame.unturned(between + anchor);
        let direction = b.frame.unturned(self.motion);

        let max_t = self.max_t * (1.0 + ROUNDING);
        let mut limit = max_t;
        let mut crossed = (0, Crossing::Misses);
        let mut met = None;
        let mut visit = |number: u32| {
            match crossing(origin, direction, &b.piece(number)) {
                Crossing::Misses => {}
                // Only the general method tells a graze, and a cut that is met from within.
                Crossing::Enters(..) if self.counting == Counting::Closing => {
                    limit = limit.min(self.meet_piece(number, &mut met))
                }
                Crossing::Unclear => limit = limit.min(self.meet_piece(number, &mut met)),
                found @ (Crossing::At(t, _) | Crossing::Enters(t, _)) => {
                    if t > 0.0 && t <= limit {
                        limit = t;
                        crossed = (number, found);
                    }
                }
            }
            limit
        };
        if let Err(composite) = b.whole {
            let margin = ROUNDING * (between.abs() + anchor.abs()).element_sum();
            let start = [origin - margin, origin + margin];
            for_each_along(composite, start, direction, max_t, visit);
        } else {
            visit(0);
        }

        let is_first = |t: f64| met.is_none_or(|met| t <= met.rank);
        let (t, normal, on_mesh) = match crossed {
            (number, Crossing::At(t, weights)) if is_first(t) => {
                let piece = b.piece(number);
                let normal = normal_of([0, 1, 2].map(|index| piece.corner(index)));
                let on_mesh = b
                    .triangle_of(number)
                    .map(|triangle| OnMesh::new(triangle, weights));
                (
                    t,
                    normal.normalize() * -normal.dot(direction).signum(),
                    on_mesh,
                )
            }
            (_, Crossing::Enters(t, normal)) if is_first(t) => (t, normal, None),
            _ => return met.map(|met| self.hit_of(&self.pair(), &met)),
        };
        let t = t.min(self.max_t);
        Some(Hit {
            t: t as f32,
            point: narrowed3((position + anchor) + self.motion * t),
            normal: rounded_normal(b.frame.turned(normal)),
            on_mesh,
        })
    }

    #[inline(never)]
    fn meet_piece(&self, number: u32, first: &mut Option<Meeting>) -> f64 {
        let pair = self.pair();
        pair.with_pieces([0, number], |pieces| self.meet(&pair, pieces, first))
    }
}
