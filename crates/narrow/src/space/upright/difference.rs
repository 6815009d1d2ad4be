//! The Minkowski difference of two upright shapes, and the queries at rest.

use glam::{BVec3, DVec3, Vec3};
use jostle_geometry::exact::{Exact, difference_of_sums};
use jostle_geometry::space::upright_core;
use jostle_geometry::{Aabb3, Pose3, Shape3};

use crate::results::{narrowed3, rounded_depth};
use crate::surface::{depth_of_gap, joined};
use crate::tolerance::{DEEPEST_GRAZE, ROUNDING, sinking};
use crate::{Closest, ContactPoint, Manifold, Relation, SurfaceManifold};

#[derive(Clone, Copy)]
struct Side {
    core: Aabb3,
    radius: f32,
    position: Vec3,
}

impl Side {
    #[inline(always)]
    fn of((shape, pose): (&Shape3, &Pose3)) -> Option<Self> {
        let (core, radius) = upright_core(shape, pose)?;
        Some(Self {
            core,
            radius,
            position: pose.position(),
        })
    }

    /// A corner in the world, as two terms so that nothing is rounded.
    fn placed(&self, corner: Vec3) -> [DVec3; 2] {
        [corner.as_dvec3(), self.position.as_dvec3()]
    }

    fn corners(&self) -> [DVec3; 2] {
        [self.core.min(), self.core.max()].map(|corner| self.placed(corner).iter().sum())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Upright {
    a: Side,
    b: Side,
    /// The cores meet once `b` has moved by anything from `low` to `high`. The signs are exact.
    pub low: DVec3,
    pub high: DVec3,
    /// The sum of the radii.
    pub radius: f64,
}

impl Upright {
    /// The difference, if both shapes are spheres or boxes that their finite poses do not turn.
    #[inline(always)]
    pub(crate) fn of(a: (&Shape3, &Pose3), b: (&Shape3, &Pose3)) -> Option<Self> {
        let a = Side::of(a)?;
        let b = Side::of(b)?;
        Some(Self {
            a,
            b,
            low: difference_of_sums(a.placed(a.core.min()), b.placed(b.core.max())),
            high: difference_of_sums(a.placed(a.core.max()), b.placed(b.core.min())),
            radius: f64::from(a.radius) + f64::from(b.radius),
        })
    }

    /// The same less a rind: what rounding can explain of an overlap, and `drift` besides.
    pub(crate) fn peeled(&self, drift: f64) -> Self {
        let [min, max] = self.a.corners();
        let size = (max - min).element_sum() + f64::from(self.a.radius);
        let rind = sinking(min.abs().max_element(), size) + drift;
        let off_radius = rind.min(self.radius * 2.0 * DEEPEST_GRAZE);
        let off_faces = DVec3::splat(rind - off_radius).min((self.high - self.low) * DEEPEST_GRAZE);
        Self {
            low: self.low + off_faces,
            high: self.high - off_faces,
            radius: self.radius - off_radius,
            ..*self
        }
    }

    /// The shortest way from the core of `a` to that of `b`.
    #[inline]
    fn between_cores(&self) -> DVec3 {
        -self.low.max(DVec3::ZERO) - self.high.min(DVec3::ZERO)
    }

    #[inline(always)]
    pub(crate) fn relation(&self) -> Relation {
        if self.radius == 0.0 {
            let gap = self.low.max(-self.high).max_element();
            // Adding zero turns a minus zero into a plus zero, which `total_cmp` tells apart.
            return Relation::of_gap((gap + 0.0).total_cmp(&0.0));
        }
        let squared = self.between_cores().length_squared();
        let radius_squared = self.radius * self.radius;
        if (squared - radius_squared).abs() > ROUNDING * radius_squared {
            Relation::of_gap(squared.total_cmp(&radius_squared))
        } else {
            self.exact_relation()
        }
    }

    /// It takes a copy, so that its callers need not keep theirs in memory.
    #[cold]
    fn exact_relation(self) -> Relation {
        let a = &self.a;
        let b = &self.b;
        let radius = Exact::sum(&[a.radius, b.radius]);
        let mut excess = -(&radius * &radius);
        for axis in 0..3 {
            let (of_a, of_b) = if self.low[axis] > 0.0 {
                (a.core.min(), b.core.max())
            } else if self.high[axis] < 0.0 {
                (a.core.max(), b.core.min())
            } else {
                continue;
            };
            let gap = Exact::sum(&[of_a, a.position, -of_b, -b.position].map(|term| term[axis]));
            excess = excess + &gap * &gap;
        }
        Relation::of_gap(excess.sign())
    }

    /// The normal from `a` toward `b`, and the distance along it, negative where they overlap.
    #[inline(always)]
    pub(crate) fn normal_and_gap(&self) -> (DVec3, f64) {
        let between = self.between_cores();
        // The first test spares cores that meet a root and a division.
        if between != DVec3::ZERO
            && let Some(normal) = between.try_normalize()
        {
            return (normal, between.length() - self.radius);
        }
        // The cores meet, so the way out is along the axis of least overlap.
        let overlap = self.high.min(-self.low);
        let axis = overlap.min_position();
        let upward = self.high[axis] <= -self.low[axis];
        let normal = DVec3::AXES[axis] * if upward { 1.0 } else { -1.0 };
        (normal, -overlap[axis] - self.radius)
    }

    /// The point midway between the surfaces, once `a` has moved by `motion`.
    #[inline(always)]
    pub(crate) fn middle(&self, motion: DVec3, normal: DVec3) -> DVec3 {
        let [min_a, max_a] = self.a.corners();
        let [min_b, max_b] = self.b.corners();
        let (min_a, max_a) = (min_a + motion, max_a + motion);
        // Along the normal the faces that it parts count, and across it the middle of the overlap.
        let across = min_a.max(min_b).midpoint(max_a.min(max_b));
        let is_upward = normal.cmpgt(DVec3::ZERO);
        let along = DVec3::select(is_upward, max_a.midpoint(min_b), min_a.midpoint(max_b));
        let between = DVec3::select(normal.cmpeq(DVec3::ZERO), across, along);
        between + normal * 0.5 * (f64::from(self.a.radius) - f64::from(self.b.radius))
    }

    #[inline(always)]
    pub(crate) fn contact(&self) -> Option<Manifold<Vec3>> {
        let relation = self.relation();
        if relation == Relation::Apart {
            return None;
        }
        let (normal, gap) = self.normal_and_gap();
        Some(Manifold {
            normal: normal.as_vec3(),
            depth: rounded_depth(relation, -gap),
            points: [narrowed3(self.middle(DVec3::ZERO, normal)); 2],
        })
    }

    /// The corners of the rectangle in which the shapes face each other, if the gap is within `margin`.
    pub(crate) fn manifold(&self, margin: f64) -> Option<SurfaceManifold<Vec3>> {
        // Most pairs that are not within it show that on one axis.
        if self.low.max(-self.high).max_element() > (self.radius + margin) * (1.0 + ROUNDING) {
            return None;
        }
        let (normal, gap) = self.normal_and_gap();
        let depth = match self.relation() {
            Relation::Apart if gap > margin || margin == 0.0 => return None,
            Relation::Apart => depth_of_gap(gap.max(0.0)),
            relation => rounded_depth(relation, -gap),
        };
        let [min_a, max_a] = self.a.corners();
        let [min_b, max_b] = self.b.corners();
        let (low, high) = (min_a.max(min_b), max_a.min(max_b));
        let is_spread = normal.cmpeq(DVec3::ZERO) & low.cmplt(high);
        let middle = self.middle(DVec3::ZERO, normal);
        // A box has its own ids on each face. The normal of a ball turns as it rolls.
        let face = normal.cmpeq(DVec3::ONE).bitmask() << 3 | normal.cmpeq(DVec3::NEG_ONE).bitmask();
        let face = if is_spread.any() { face } else { 0 };
        let corners = (0..8_u32).filter(|corner| corner & !is_spread.bitmask() == 0);
        let points = corners.map(|corner| {
            let is_high = BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
            let position = DVec3::select(is_spread, DVec3::select(is_high, high, low), middle);
            ContactPoint {
                position: narrowed3(position),
                depth,
                id: joined(face.into(), corner.into()),
            }
        });
        Some(SurfaceManifold::new(normal.as_vec3() + 0.0, points))
    }

    pub(crate) fn closest(&self) -> Closest<Vec3> {
        let (normal, gap) = self.normal_and_gap();
        let middle = self.middle(DVec3::ZERO, normal);
        let (distance, half) = match self.relation() {
            Relation::Apart => (
                rounded_depth(Relation::Overlapping, gap),
                normal * gap * 0.5,
            ),
            _ => (0.0, DVec3::ZERO),
        };
        let points = [middle - half, middle + half].map(narrowed3);
        Closest { distance, points }
    }
}
