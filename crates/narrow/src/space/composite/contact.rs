//! Relation, contact and distance.

use glam::{DVec3, Vec3};

use super::cuts::Neighbors;
use super::escape::{SKIN, escape_from};
use super::pair::{Pair, STOP, Way};
use crate::results::{narrowed3, rounded_depth, rounded_normal};
use crate::space::convex::{Difference, Nearest};
use crate::{Closest, Manifold, Relation};

/// A touch is left by a move of about one skin, or more in a narrow wedge. A move of this many is no longer off the
/// surface, but out of a cut.
const MOST_SKINS: f64 = 100.0;
/// Among so many pairs of pieces that touch, one is sought whose normal is that of a surface.
const MOST_TOUCHES: usize = 1024;

impl Pair<'_> {
    pub(crate) fn relation(&self) -> Relation {
        let relation = self.relation_of_pieces();
        if relation == Relation::Touching && self.way_out_of_cuts().is_some() {
            Relation::Overlapping
        } else {
            relation
        }
    }

    fn relation_of_pieces(&self) -> Relation {
        let mut relation = Relation::Apart;
        self.search(Way::Within, 0.0, &mut |pieces| {
            relation = relation.max(pieces.relation());
            if relation == Relation::Overlapping {
                STOP
            } else {
                0.0
            }
        });
        relation
    }

    /// The move of `a`, if something thin lies in a cut between solid pieces, each of which it only touches.
    pub(super) fn way_out_of_cuts(&self) -> Option<DVec3> {
        let skin = Some(self.skin_for_cuts(false)).filter(|&skin| skin > 0.0)?;
        let (motion, _) = escape_from(&[self.with_skin(skin)]);
        (motion.length() > MOST_SKINS * SKIN * self.scale()).then_some(motion)
    }

    pub(crate) fn contact(&self) -> Option<Manifold<Vec3>> {
        if self.is_convex() {
            return self.with_pieces([0; 2], contact_of);
        }
        let skin = self.skin_for_cuts(false);
        let (motion, blocker) = escape_from(&[self.with_skin(skin)]);
        let depth = motion.length();
        if let Some(blocker) = blocker.filter(|_| depth > MOST_SKINS * skin) {
            let point = self.with_skin(skin).with_pieces(blocker.numbers, |pieces| {
                pieces.middle_of_contact(&blocker.nearest)
            });
            return Some(rounded(
                Relation::Overlapping,
                motion / -depth,
                depth,
                point,
            ));
        }

        // They are apart, or too near touching for a way out to have a direction.
        let relation =
            Some(self.relation_of_pieces()).filter(|&relation| relation != Relation::Apart)?;
        let mut found = None;
        let mut tried = 0;
        self.search(Way::Within, 0.0, &mut |pieces| {
            let meets = |nearest: &Nearest| pieces.relation_at(nearest) != Relation::Apart;
            let Some(nearest) = self.nearest_of(pieces, 0.0).filter(meets) else {
                return 0.0;
            };
            let is_on_surfaces = self.is_on_surfaces(pieces, &nearest, Neighbors::NONE);
            if is_on_surfaces || found.is_none() {
                found = Some(rounded(
                    relation,
                    nearest.normal,
                    -nearest.gap,
                    pieces.middle_of_contact(&nearest),
                ));
            }
            tried += 1;
            if is_on_surfaces || tried == MOST_TOUCHES {
                STOP
            } else {
                0.0
            }
        });
        found
    }

    pub(crate) fn closest(&self) -> Option<Closest<Vec3>> {
        let (numbers, nearest) = self.nearest()?;
        Some(self.with_pieces(numbers, |pieces| {
            if pieces.relation_at(&nearest) != Relation::Apart {
                let points = [narrowed3(pieces.middle_of_contact(&nearest)); 2];
                return Closest {
                    distance: 0.0,
                    points,
                };
            }
            let on_b = pieces.witness(&nearest) - nearest.normal * pieces.b.radius;
            let points = [on_b - nearest.normal * nearest.gap, on_b];
            Closest {
                distance: rounded_depth(Relation::Overlapping, nearest.gap),
                points: points.map(|point| narrowed3(pieces.b.in_world(point))),
            }
        }))
    }

    /// The nearest pieces, or any that meet.
    fn nearest(&self) -> Option<([u32; 2], Nearest)> {
        let mut best = None::<([u32; 2], Nearest)>;
        let mut limit = f64::MAX;
        self.search(Way::Nearest, limit, &mut |pieces| {
            if let Some(nearest) = pieces.nearest_within(limit) {
                let meets = pieces.relation_at(&nearest) != Relation::Apart;
                if meets || nearest.gap < limit {
                    best = Some(([pieces.a.number, pieces.b.number], nearest));
                    limit = if meets { STOP } else { nearest.gap.max(0.0) };
                }
            }
            limit
        });
        best
    }
}

fn contact_of(pieces: &Difference<'_>) -> Option<Manifold<Vec3>> {
    let nearest = pieces.nearest_within(0.0)?;
    let relation =
        Some(pieces.relation_at(&nearest)).filter(|&relation| relation != Relation::Apart)?;
    Some(rounded(
        relation,
        nearest.normal,
        -nearest.gap,
        pieces.middle_of_contact(&nearest),
    ))
}

fn rounded(relation: Relation, normal: DVec3, depth: f64, point: DVec3) -> Manifold<Vec3> {
    Manifold {
        points: [narrowed3(point); 2],
        normal: rounded_normal(normal),
        depth: rounded_depth(relation, depth),
    }
}
