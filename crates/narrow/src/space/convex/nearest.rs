//! The gap between two pieces, or their depth, and their relation.

use glam::DVec3;

use super::difference::Difference;
use super::epa::Exit;
use super::gjk::Approach;
use crate::Relation;

/// Cores that overlap are parted by this share of the scale to see where they touch.
const STANDOFF: f64 = 1e-7;

/// How two pieces lie nearest to each other, or to being apart.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    /// A unit vector from `a` toward `b`.
    pub normal: DVec3,
    /// Negative where they overlap.
    pub gap: f64,
    /// The true gap surely lies between these.
    bounds: [f64; 2],
    /// The point of the core of `b`, if the cores are apart.
    on_b: Option<DVec3>,
}

impl Nearest {
    /// That of pieces which are known to have this gap along this normal.
    pub(crate) fn along(normal: DVec3, gap: f64) -> Self {
        Self {
            normal,
            gap,
            bounds: [gap; 2],
            on_b: None,
        }
    }
}

impl Difference<'_> {
    #[inline]
    pub(crate) fn nearest(&self) -> Nearest {
        self.completed(&self.approach(self.first_guess(), f64::INFINITY))
    }

    /// The same, unless the gap is surely over `reach`.
    #[inline]
    pub(crate) fn nearest_within(&self, reach: f64) -> Option<Nearest> {
        self.approach_within(reach)
            .map(|approach| self.completed(&approach))
    }

    #[inline]
    fn approach_within(&self, reach: f64) -> Option<Approach> {
        let enough = (reach + self.radius).max(0.0) + self.depth_tolerance();
        Some(self.approach(self.first_guess(), enough)).filter(|approach| approach.gap <= enough)
    }

    fn are_cores_apart(&self, approach: &Approach) -> bool {
        approach.gap > 0.0 && approach.distance > self.tolerance()
    }

    fn completed(&self, approach: &Approach) -> Nearest {
        if self.are_cores_apart(approach) {
            let between = approach.simplex.blend(|vertex| vertex.at);
            let bounds = [
                approach.gap - self.tolerance(),
                between.length() + self.tolerance(),
            ];
            return Nearest {
                normal: approach.normal,
                gap: approach.distance - self.radius,
                bounds: bounds.map(|distance| distance - self.radius),
                on_b: Some(approach.simplex.blend(|vertex| vertex.on_b)),
            };
        }
        let mut normal = approach.normal;
        let mut gap = approach.gap;
        self.expand(&approach.simplex, f64::INFINITY, &mut |exit| {
            normal = exit.normal;
            gap = -exit.depth;
            f64::NEG_INFINITY
        });
        // Outside a corner the gap is greater than along any face.
        let between = approach.simplex.blend(|vertex| vertex.at).length();
        let greatest = if gap < -self.depth_tolerance() {
            gap
        } else {
            between
        };
        Nearest {
            normal,
            gap: gap - self.radius,
            bounds: [gap - self.tolerance(), greatest + self.depth_tolerance()]
                .map(|gap| gap - self.radius),
            on_b: None,
        }
    }

    /// Whether they overlap by more than `depth`, to within rounding. It takes less than to find out by how much.
    pub(crate) fn is_deeper_than(&self, depth: f64) -> bool {
        let of_cores = depth - self.radius;
        let Some(approach) = self.approach_within(-depth) else {
            return false;
        };
        if of_cores < 0.0 || self.are_cores_apart(&approach) {
            return approach.distance < -of_cores;
        }
        let mut has_exit = false;
        self.expand(&approach.simplex, of_cores, &mut |_| {
            has_exit = true;
            f64::NEG_INFINITY
        });
        !has_exit
    }

    /// Calls `visit` with the faces that `b` is behind by no more than `depth`, until it says to stop. They come the
    /// nearest first, and some more than once. The result is a depth that all others have.
    pub(crate) fn for_each_exit(&self, depth: f64, mut visit: impl FnMut(Exit) -> bool) -> f64 {
        let approach = self.approach(self.first_guess(), 0.0);
        let limit = depth - self.radius;
        let rest = self.expand(&approach.simplex, limit, &mut |exit| {
            let depth = exit.depth + self.radius;
            if visit(Exit { depth, ..exit }) {
                limit
            } else {
                f64::NEG_INFINITY
            }
        });
        rest + self.radius
    }

    pub(crate) fn relation(&self) -> Relation {
        let Some(approach) = self.approach_within(0.0) else {
            return Relation::Apart;
        };
        // Most pairs that overlap show it long before their depth is known.
        let surely = 2.0 * self.depth_tolerance() - self.radius;
        let mut is_near_a_face = self.are_cores_apart(&approach) || surely < 0.0;
        if !is_near_a_face {
            self.expand(&approach.simplex, surely, &mut |_| {
                is_near_a_face = true;
                f64::NEG_INFINITY
            });
        }
        if is_near_a_face {
            self.relation_at(&self.completed(&approach))
        } else {
            Relation::Overlapping
        }
    }

    /// Their relation, given how they lie nearest.
    #[inline]
    pub(crate) fn relation_at(&self, nearest: &Nearest) -> Relation {
        let [least, greatest] = nearest.bounds;
        if self.is_exact && least <= 0.0 && greatest >= 0.0 {
            self.exact_relation(nearest.normal)
        } else if self.is_exact {
            Relation::of_gap(least.total_cmp(&0.0))
        } else if nearest.gap.abs() <= self.depth_tolerance() {
            Relation::Touching
        } else {
            Relation::of_gap(nearest.gap.total_cmp(&0.0))
        }
    }

    /// Whether both lie in the plane across their normal.
    pub(crate) fn is_flat_across(&self, nearest: &Nearest) -> bool {
        self.radius == 0.0
            && nearest.gap.abs() <= self.depth_tolerance()
            && self.gap_along(-nearest.normal) >= -self.depth_tolerance()
    }

    /// A point of the core of `b` that lies nearest to that of `a`, or deepest in it.
    pub(crate) fn witness(&self, nearest: &Nearest) -> DVec3 {
        nearest.on_b.unwrap_or_else(|| {
            let parting = STANDOFF * self.scale - (nearest.gap + self.radius).min(0.0);
            let parted = self.with_a_moved(nearest.normal * -parting);
            parted
                .approach(nearest.normal, f64::INFINITY)
                .simplex
                .blend(|vertex| vertex.on_b)
        })
    }

    /// The point of the world midway between the surfaces, from one of the core of `b` and the gap there.
    #[inline]
    pub(crate) fn midway(&self, on_b: DVec3, normal: DVec3, gap: f64) -> DVec3 {
        self.b.in_world(on_b - normal * (self.b.radius + 0.5 * gap))
    }
}
