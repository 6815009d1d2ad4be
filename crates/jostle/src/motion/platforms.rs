//! Going with platforms that have moved since a character last did.

use glam::DVec2;
use jostle_geometry::plane::rotation_of;
use jostle_narrow::Probe;

use super::footing::{Footing, Footings};
use super::mover::{BodyTouch, LEAST_FACING, Mover, is_covered};
use super::obstacles::OneWay;
use super::recover::Arrival;
use crate::Pose;

impl<'a> Mover<'a> {
    /// Moves as the point on which it stood has moved, as far as other bodies allow. Its own riders
    /// do not hold it back in this move, since they will follow in theirs.
    pub(super) fn ride(&mut self, footing: &Footing, footings: &'a Footings, arrival: Arrival) {
        let Some(ground) = footing.ground else { return };
        let floor = self.obstacles.bodies.store().get(ground.id);
        let (Ok(floor), Some(before)) = (floor, footing.pose_of(ground.id)) else {
            return;
        };
        if floor.pose == before {
            return;
        }
        let mut is_aboard = arrival == Arrival::Walked;
        if !is_aboard {
            let mut probe = self.probe;
            probe.slack *= 2.0;
            probe.for_each_touch((&floor.shape, &before), |_| is_aboard = true);
        }
        if is_aboard {
            let motion = displacement(self.position() + ground.contact, &before, &floor.pose);
            self.obstacles.ignored = Some(ground.id);
            self.obstacles.riders = Some(footings);
            self.place(self.probe.offset);
            self.glide(motion);
            self.obstacles.ignored = None;
            self.place(self.probe.offset);
        }
    }

    /// Gets back on top of the one-way bodies that have risen into it from below.
    pub(super) fn rise_with_lifts(&mut self, footing: Option<&Footing>, arrival: Arrival) {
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
            .filter(|(found, _)| !is_covered(&self.probe, &found.touch, &passed))
            .map(|(found, up)| (self.probe.way_out_of(&found.touch, up), found.id, up));
        if let Some((distance, _, up)) =
            lifts.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
        {
            self.glide(up * distance);
        }
    }

    /// The side of a one-way piece on which it was before that moved, if that is the solid side.
    fn way_back_up(
        &self,
        BodyTouch { id, touch }: &BodyTouch<'_>,
        footing: Option<&Footing>,
        arrival: Arrival,
    ) -> Option<DVec2> {
        let side = self.obstacles.solid_side(*id)?;
        let if_solid = |normal: DVec2| (normal.dot(side) > LEAST_FACING).then_some(normal);
        // A ride may have moved the character since.
        let unmoved = Probe {
            offset: footing.map_or(DVec2::ZERO, |footing| footing.remainder),
            ..self.probe
        };
        let side_at = |pose: Pose| {
            let (gap, normal) = unmoved.gap_with_obstacle_at(touch, &pose);
            if_solid(normal).filter(|_| !self.is_deep(gap))
        };
        if let Some(before) = footing.and_then(|footing| footing.pose_of(*id)) {
            return side_at(before);
        }
        // It was clear of the character, so only the world knows where it came from. That knows no angle,
        // and may be out of date, so the character must still be nearest to the solid side.
        let (_, pose) = self.obstacles.posed(*id);
        let start = self.obstacles.bodies.changes().recent_start(id.slot)?;
        let may_have_turned = pose.angle() != 0.0 && arrival == Arrival::Walked;
        if_solid(touch.normal)
            .filter(|_| may_have_turned || side_at(pose.with_position(start)).is_some())
    }
}

/// How a point of the world moves with a body that goes from one pose to another.
fn displacement(point: DVec2, from: &Pose, to: &Pose) -> DVec2 {
    let shift = to.position().as_dvec2() - from.position().as_dvec2();
    if from.angle() == to.angle() {
        return shift;
    }
    let turn = rotation_of(to).rotate(rotation_of(from) * DVec2::new(1.0, -1.0));
    let arm = point - from.position().as_dvec2();
    shift + (turn.rotate(arm) - arm)
}
