//! Relation, contact and distance.

use std::ops::ControlFlow;

use glam::DVec2;
use jostle_geometry::plane::Hull;
use smallvec::SmallVec;

use super::escape::{SKIN, shortest_escape};
use super::pair::{Pair, STOP};
use super::pixels::escape_of_pixels;
use super::seams;
use crate::{Closest, Manifold, Relation};

/// The points of contact are chosen from those of this many pairs of pieces.
const MOST_MANIFOLDS: usize = 64;
/// A touch is left by a move of about one skin, or more in a narrow wedge. A move of this many is
/// no longer off the surface but out of a slot, and says nothing of the normal.
const MOST_SKINS: f64 = 1e3;

impl Pair<'_> {
    pub(crate) fn relation(&self) -> Relation {
        let mut relation = Relation::Apart;
        // The points and segments of each shape that touch an area of the other.
        let mut thin: [SmallVec<[Hull<'_>; 8]>; 2] = Default::default();
        self.for_each_meeting(|pieces| {
            let found = pieces.difference.relation();
            if found == Relation::Touching && pieces.a.is_thin() != pieces.b.is_thin() {
                let side = usize::from(pieces.b.is_thin());
                thin[side].push(*[pieces.a, pieces.b][side]);
            }
            relation = relation.max(found);
            match relation {
                Relation::Overlapping => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        });
        let sides = [(self.a, &self.pose_a), (self.b, &self.pose_b)];
        let is_on_a_cut = |(side, mut thin): (usize, SmallVec<[Hull<'_>; 8]>)| {
            // It takes two pieces to make a cut, so only what was found twice can lie on one.
            thin.sort_by_key(|hull| hull.corners().as_ptr());
            let same = thin.chunk_by(|a, b| a == b);
            (same.filter(|same| same.len() > 1))
                .any(|same| seams::lies_on_a_cut(sides[1 - side], (same[0], sides[side].1)))
        };
        if relation == Relation::Touching && thin.into_iter().enumerate().any(is_on_a_cut) {
            Relation::Overlapping
        } else {
            relation
        }
    }

    pub(crate) fn contact(&self) -> Option<Manifold> {
        let relation = Some(self.relation()).filter(|&relation| relation != Relation::Apart)?;
        let mut manifolds = SmallVec::<[Manifold; MOST_MANIFOLDS]>::new();
        self.for_each_near(0.0, |pieces| {
            manifolds.extend(pieces.difference.contact());
            if manifolds.len() < MOST_MANIFOLDS {
                0.0
            } else {
                STOP
            }
        });
        // Its normal stands in where no way out gives one: the shapes are wedged, or meet in one piece.
        let flattest = manifolds
            .iter()
            .max_by_key(|manifold| (manifold.relation(), manifold.points().len()))?;
        let escape = match relation {
            Relation::Overlapping => {
                escape_of_pixels(self).unwrap_or_else(|| shortest_escape(&[*self], false))
            }
            _ => DVec2::ZERO,
        };
        let normal = (escape.try_normalize())
            .or_else(|| (manifolds.len() > 1).then(|| self.normal_of_touch())?)
            .unwrap_or(flattest.normal().as_dvec2());

        let points = || {
            manifolds
                .iter()
                .flat_map(Manifold::points)
                .map(|point| point.as_dvec2())
        };
        // Of all points, the two that lie furthest apart across the normal are reported.
        let across = |a: &DVec2, b: &DVec2| normal.perp_dot(*a - *b).total_cmp(&0.0);
        let outermost = [points().min_by(across)?, points().max_by(across)?];
        Some(Manifold::rounded(
            relation,
            normal,
            escape.length(),
            outermost,
        ))
    }

    /// The way for `b` to stop touching `a`, unless it is wedged in.
    fn normal_of_touch(&self) -> Option<DVec2> {
        let escape = shortest_escape(&[*self], true);
        escape
            .try_normalize()
            .filter(|_| escape.length() < MOST_SKINS * SKIN * self.scale)
    }

    pub(crate) fn closest(&self) -> Option<Closest> {
        let mut best: Option<Closest> = None;
        self.for_each_near(f64::MAX, |pieces| {
            let found = pieces.difference.closest();
            let best = best.insert(
                best.filter(|best| best.distance() <= found.distance())
                    .unwrap_or(found),
            );
            if best.distance() > 0.0 {
                best.distance().into()
            } else {
                STOP
            }
        });
        best
    }
}
