//! Going with platforms that have moved since a character last did.

use super::footing::{Footing, Footings};
use super::mover::{BodyTouch, LEAST_FACING, Mover, Probe, is_covered, seen_from};
use super::obstacles::{Obstacle, OneWay};
use super::recover::Arrival;
use crate::dimension::{PoseOps, Wide, WideOps};
use crate::{Dimension, Placement};

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> Mover<'a, S, D, P> {
    /// Moves as the point on which it stood has moved, as far as other bodies allow. Its own riders
    /// do not hold it back in this move, since they will follow in theirs.
    pub(super) fn ride(
        &mut self,
        footing: &Footing<S, P>,
        footings: &'a Footings<S, P>,
        arrival: Arrival,
    ) {
        let Some(ground) = footing.ground else { return };
        let now = self.obstacles.bodies.store().pose_of(ground.id);
        let (Ok(now), Some(before)) = (now, footing.pose_of(ground.id)) else {
            return;
        };
        if now == before {
            return;
        }
        let point = self.position() + ground.contact;
        let floor = self.obstacles.nearest_to(ground.id, point);
        let (before, shift) = self.obstacles.earlier(&floor, before);
        let mut is_aboard = arrival == Arrival::Walked;
        if !is_aboard {
            let mut probe = seen_from(self.probe, before.remainder);
            probe.slack *= 2.0;
            S::for_each_touch(&probe, before.posed(), |_| is_aboard = true);
        }
        if is_aboard {
            let turned = floor.pose.placed_at(before.pose.origin());
            let motion = shift
                + before
                    .pose
                    .displacement_to(&turned, point - before.remainder);
            // After a jump so far that its rounding spans a period, the way would meet no end of images.
            let period = self.obstacles.bodies.store().period();
            if motion.largest_magnitude() * f64::from(f32::EPSILON) > period.direct_reach().into() {
                return;
            }
            self.obstacles.ignored = Some(ground.id);
            self.obstacles.riders = Some(footings);
            self.place(self.probe.offset);
            self.glide(motion);
            self.obstacles.ignored = None;
            self.place(self.probe.offset);
        }
    }

    /// Gets back on top of the one-way bodies that have risen into it from below.
    pub(super) fn rise_with_lifts(&mut self, footing: Option<&Footing<S, P>>, arrival: Arrival) {
        if self.passing.is_empty() || self.obstacles.one_way != OneWay::Hold {
            return;
        }
        let mut risen = Vec::new();
        let mut passed = Vec::new();
        for found in &self.passing {
            match self.way_back_up(found, footing, arrival) {
                Some(up) => risen.push((found, up)),
                None => passed.push(found.clone()),
            }
        }
        let lifts = (risen.into_iter())
            .filter(|(found, _)| !is_covered(&self.probe, found, &passed))
            .map(|(found, up)| {
                (
                    S::way_out_of(&seen_from(self.probe, found.remainder), &found.touch, up),
                    found.id,
                    up,
                )
            });
        if let Some((distance, _, up)) =
            lifts.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        {
            self.glide(up * distance);
        }
    }

    /// The side of a one-way piece on which it was before that moved, if that is the solid side.
    fn way_back_up(
        &self,
        BodyTouch {
            id,
            remainder,
            touch,
        }: &BodyTouch<'_, S, D>,
        footing: Option<&Footing<S, P>>,
        arrival: Arrival,
    ) -> Option<Wide<S>> {
        let side = self.obstacles.solid_side(*id)?;
        let if_solid = |normal: Wide<S>| (normal.dot(side) > LEAST_FACING).then_some(normal);
        // A ride may have moved the character since.
        let unmoved = Probe {
            offset: footing.map_or(WideOps::ZERO, |footing| footing.remainder),
            ..self.probe
        };
        let store = self.obstacles.bodies.store();
        let now = Obstacle {
            id: *id,
            shape: &store.record(id.slot).shape,
            pose: *touch.pose(),
            remainder: *remainder,
        };
        let side_at = |pose: P| {
            let (before, _) = self.obstacles.earlier(&now, pose);
            let (gap, normal) =
                S::gap_with_obstacle_at(&seen_from(unmoved, before.remainder), touch, &before.pose);
            if_solid(normal).filter(|_| !self.is_deep(gap))
        };
        if let Some(before) = footing.and_then(|footing| footing.pose_of(*id)) {
            return side_at(before);
        }
        // It was clear of the character, so only the world knows where it came from. That knows no angle,
        // and may be out of date, so the character must still be nearest to the solid side.

        let start = self.obstacles.bodies.changes().recent_start(id.slot)?;
        let may_have_turned = now.pose.is_turned() && arrival == Arrival::Walked;
        if_solid(touch.normal).filter(|_| {
            may_have_turned || side_at(store.pose(id.slot).with_position(start)).is_some()
        })
    }
}
