//! Ray casts and shape casts: where a line from the origin enters the difference.

use glam::{BVec3, DVec3, Vec3};

use super::difference::Upright;
use crate::results::narrowed3;
use crate::tolerance::{PARALLEL, ROUNDING};
use crate::{Counting, Hit, Relation};

struct Entry {
    t: f64,
    /// Out of the difference.
    normal: DVec3,
    grazes: bool,
}

impl Upright {
    /// Where `a`, moved by `t * motion`, first meets `b`.
    #[inline(always)]
    pub(crate) fn cast(&self, counting: Counting, motion: DVec3, max_t: f32) -> Option<Hit<Vec3>> {
        // The difference holds the moves of `b`, which are the opposite of those of `a`.
        let ray = -motion;
        let entry = if self.relation() != Relation::Apart {
            let normal = self.normal_and_gap().0;
            let grazes = self.radius == 0.0 && self.box_entry(ray).is_none_or(|entry| entry.grazes);
            Entry {
                t: 0.0,
                normal,
                grazes,
            }
        } else {
            self.entry(ray)?
        };
        let closes = || {
            let drift = PARALLEL * motion.length();
            !entry.grazes
                && entry.normal.dot(motion) > drift
                && self.peeled(drift * entry.t).is_met_by(ray)
        };
        let is_in_time = entry.t <= f64::from(max_t) * (1.0 + ROUNDING);
        (is_in_time && (counting == Counting::All || closes())).then(|| {
            let t = entry.t.min(max_t.into());
            Hit {
                t: t as f32,
                point: narrowed3(self.middle(motion * t, entry.normal)),
                normal: -entry.normal.as_vec3(),
                on_mesh: None,
            }
        })
    }

    /// Where a ray that starts outside enters.
    #[inline(always)]
    fn entry(&self, ray: DVec3) -> Option<Entry> {
        if self.radius == 0.0 {
            self.box_entry(ray)
        } else {
            self.rounded_entry(ray)
        }
    }

    fn is_met_by(&self, ray: DVec3) -> bool {
        self.normal_and_gap().1 <= 0.0 || self.entry(ray).is_some()
    }

    /// When the line comes between the two faces across an axis along which it moves, and leaves.
    fn slab(&self, ray: DVec3, axis: usize) -> [f64; 2] {
        debug_assert!(ray[axis] != 0.0);
        let low = self.low[axis] / ray[axis];
        let high = self.high[axis] / ray[axis];
        [low.min(high), low.max(high)]
    }

    /// The slab test: the line is in the box from its last entry into a slab to its first exit.
    fn box_entry(&self, ray: DVec3) -> Option<Entry> {
        let mut enters = 0.0;
        let mut leaves = f64::INFINITY;
        let mut normal = DVec3::X;
        let mut grazes = false;
        for axis in 0..3 {
            if ray[axis] == 0.0 {
                let margin = self.high[axis].min(-self.low[axis]);
                if margin < 0.0 {
                    return None;
                }
                grazes |= margin == 0.0;
                continue;
            }
            let [near, far] = self.slab(ray, axis);
            if near > enters {
                enters = near;
                normal = DVec3::AXES[axis] * -ray[axis].signum();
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
    fn rounded_entry(&self, ray: DVec3) -> Option<Entry> {
        debug_assert!(self.radius > 0.0);
        let mut ends = [f64::INFINITY; 7];
        // A ball has no faces, and so one stretch.
        let is_ball = self.low == self.high;
        if !is_ball {
            for axis in (0..3).filter(|&axis| ray[axis] != 0.0) {
                ends[2 * axis..][..2].copy_from_slice(&self.slab(ray, axis));
            }
            ends.sort_unstable_by(f64::total_cmp);
        }
        let mut start = 0.0;
        for end in ends {
            if end <= start {
                continue;
            }
            // Any point of the stretch tells on which axes it lies outside the box. The last has no end.
            let within = ray * start.midpoint(end.min(2.0 * start + 1.0));
            let nearest = within.clamp(self.low, self.high);
            let is_outside = nearest.cmpne(within) | BVec3::splat(is_ball);
            let only_outside = |v: DVec3| DVec3::select(is_outside, v, DVec3::ZERO);
            let target = only_outside(nearest);
            let ray = only_outside(ray);
            if ray != DVec3::ZERO {
                // On those axes alone, it is a ray at a ball around `target`.
                let closest = ray.dot(target) / ray.length_squared();
                let miss = (ray * closest - target).length();
                let tolerance = ROUNDING * (target.length() + self.radius);
                let chord = ((self.radius - miss) * (self.radius + miss))
                    .max(0.0)
                    .sqrt();
                let half = chord / ray.length();
                let slack = tolerance / ray.length();
                let reached = closest - half <= end + slack && closest + half >= start - slack;
                if miss <= self.radius + tolerance && reached && closest > 0.0 {
                    let t = (closest - half).clamp(start, end);
                    return Some(Entry {
                        t,
                        normal: (ray * t - target)
                            .try_normalize()
                            .unwrap_or(-ray.normalize()),
                        grazes: miss >= self.radius - tolerance && miss > tolerance,
                    });
                }
            }
            start = end;
        }
        None
    }
}
