//! Rays and sweeps in space: where a line from the origin enters the difference.

use glam::{DVec3, Vec3};

use super::difference::{Difference, narrowed};
use crate::convex::{PARALLEL, ROUNDING};
use crate::{Counting, Hit, Relation};

struct Entry {
    t: f64,
    /// Out of the difference.
    normal: DVec3,
    grazes: bool,
}

impl Difference<'_> {
    /// Where `a`, moved by `t * motion`, first meets `b`.
    pub(super) fn cast(&self, counting: Counting, motion: DVec3, max_t: f32) -> Option<Hit<Vec3>> {
        // The difference holds the moves of `b`, which are the opposite of those of `a`.
        let way = -motion;
        let entry = if self.relation() != Relation::Apart {
            let normal = self.normal_and_gap().0;
            let grazes = self.radius == 0.0 && self.box_entry(way).is_none_or(|entry| entry.grazes);
            Entry {
                t: 0.0,
                normal,
                grazes,
            }
        } else if self.radius == 0.0 {
            self.box_entry(way)?
        } else {
            self.rounded_entry(way)?
        };
        let closes = !entry.grazes && entry.normal.dot(motion) > PARALLEL * motion.length();
        let in_reach = entry.t <= f64::from(max_t) * (1.0 + ROUNDING);
        (in_reach && (closes || counting == Counting::All)).then(|| {
            let t = entry.t.min(max_t.into());
            Hit {
                t: t as f32,
                point: narrowed(self.middle(motion * t, entry.normal)),
                normal: -entry.normal.as_vec3(),
            }
        })
    }

    /// When the line comes between the two faces across an axis along which it moves, and leaves.
    fn slab(&self, way: DVec3, axis: usize) -> [f64; 2] {
        let low = self.low[axis] / way[axis];
        let high = self.high[axis] / way[axis];
        [low.min(high), low.max(high)]
    }

    fn box_entry(&self, way: DVec3) -> Option<Entry> {
        let mut enters = 0.0;
        let mut leaves = f64::INFINITY;
        let mut normal = DVec3::X;
        let mut grazes = false;
        for axis in 0..3 {
            if way[axis] == 0.0 {
                let margin = self.high[axis].min(-self.low[axis]);
                if margin < 0.0 {
                    return None;
                }
                grazes |= margin == 0.0;
                continue;
            }
            let [near, far] = self.slab(way, axis);
            if near > enters {
                enters = near;
                normal = DVec3::AXES[axis] * -way[axis].signum();
            }
            leaves = leaves.min(far);
            // A flat difference is crossed in no time, and yet not grazed.
            grazes |= near < far && far <= enters * (1.0 + ROUNDING);
        }
        grazes |= leaves <= enters * (1.0 + ROUNDING) && self.low.cmplt(self.high).all();
        (enters <= leaves * (1.0 + ROUNDING)).then_some(Entry {
            t: enters,
            normal,
            grazes,
        })
    }

    /// Between two crossings of the planes of the box's faces, one face, edge or corner stays the
    /// nearest, so each stretch is a ray at a plane, a cylinder or a sphere.
    fn rounded_entry(&self, way: DVec3) -> Option<Entry> {
        let mut ends = [f64::INFINITY; 7];
        for axis in (0..3).filter(|&axis| way[axis] != 0.0) {
            ends[2 * axis..][..2].copy_from_slice(&self.slab(way, axis));
        }
        ends.sort_unstable_by(f64::total_cmp);
        let mut start = 0.0;
        for end in ends {
            if end <= start {
                continue;
            }
            let within = way * start.midpoint(end.min(2.0 * start + 1.0));
            let nearest = within.clamp(self.low, self.high);
            let only_outside = |v: DVec3| DVec3::select(nearest.cmpne(within), v, DVec3::ZERO);
            let target = only_outside(nearest);
            let way = only_outside(way);
            if way != DVec3::ZERO {
                let closest = way.dot(target) / way.length_squared();
                let miss = (way * closest - target).length();
                let tolerance = ROUNDING * (target.length() + self.radius);
                let chord = ((self.radius - miss) * (self.radius + miss))
                    .max(0.0)
                    .sqrt();
                let half = chord / way.length();
                let slack = tolerance / way.length();
                let reached = closest - half <= end + slack && closest + half >= start - slack;
                if miss <= self.radius + tolerance && reached && closest > 0.0 {
                    let t = (closest - half).clamp(start, end);
                    return Some(Entry {
                        t,
                        normal: (way * t - target)
                            .try_normalize()
                            .unwrap_or(-way.normalize()),
                        grazes: miss >= self.radius - tolerance && miss > tolerance,
                    });
                }
            }
            start = end;
        }
        None
    }
}
