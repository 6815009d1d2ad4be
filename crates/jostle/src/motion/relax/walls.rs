//! The move of one pushed body among the walls.

use glam::DVec2;
use jostle_narrow::{Nudge, narrowed};

use crate::dimension::{NarrowPhase, rounding_at};
use crate::motion::mover::Mover;
use crate::motion::obstacles::{Obstacles, Region};
use crate::motion::recover::Arrival;
use crate::{Pose, Relation, Shape, Vec2};

/// Where a body ends that heads from `start` for `goal`, and how deep in a wall it starts. It adds the walls
/// that it may meet to `count`.
#[inline]
pub(super) fn end_among_walls(
    walls: Obstacles<'_>,
    start: Vec2,
    goal: Vec2,
    count: &mut usize,
) -> (Vec2, f32) {
    let record = walls.bodies.store().record(walls.id.slot);
    let motion = goal.as_dvec2() - start.as_dvec2();
    let pose = record.pose.with_position(start);
    let center = Region {
        min: start.as_dvec2(),
        max: start.as_dvec2(),
    };
    let bounds = if record.is_ball() {
        center.grown(record.reach.into())
    } else {
        Region::around((&record.shape, &pose))
    };
    let near = walls.count_reaching(bounds.grown(motion.abs().max_element()));
    *count += near;
    if near == 0 {
        return (goal, 0.0);
    }
    if !record.is_ball() {
        return glide(walls, &pose, goal, motion);
    }
    let mut nudge = Nudge::new(start, goal, record.reach);
    walls.for_each_in(center.grown(nudge.reach()), |wall| {
        let (shape, pose) = walls.posed(wall);
        nudge.add(shape, pose);
    });
    match nudge.finish() {
        Some((moved, depth)) => (narrowed(start.as_dvec2() + moved), depth as f32),
        None => glide(walls, &pose, goal, motion),
    }
}

/// The same for any shape, as a character moves.
#[inline(never)]
fn glide(walls: Obstacles<'_>, start: &Pose, goal: Vec2, motion: DVec2) -> (Vec2, f32) {
    if !is_near_a_wall(&walls, start, motion.length()) {
        return (goal, 0.0);
    }
    let (shape, _) = walls.posed(walls.id);
    let mut depth = 0.0_f32;
    walls.for_each_in(Region::around((shape, start)), |wall| {
        let (wall, &place) = walls.posed(wall);
        depth = depth
            .max(crate::contact(shape, *start, wall, place).map_or(0.0, |found| found.depth()));
    });
    let reach = motion.abs().max_element();
    if reach == 0.0 && depth == 0.0 {
        return (goal, 0.0);
    }
    let mut mover = Mover::new(walls, start);
    mover.wrap_in_lasting_skin(reach);
    mover.place(DVec2::ZERO);
    mover.recover(Arrival::Placed);
    if reach > 0.0 {
        mover.glide(motion - mover.probe.offset);
    }
    (narrowed(mover.position()), depth)
}

/// Whether a wall may lie within `distance` of the body at `pose`. It is many times quicker than a move.
fn is_near_a_wall(walls: &Obstacles<'_>, pose: &Pose, distance: f64) -> bool {
    let (shape, _) = walls.posed(walls.id);
    let region = Region::around((shape, pose));
    let center = narrowed(region.min.midpoint(region.max));
    let radius = shape
        .ball_radius()
        .map_or(0.5 * region.size().length(), f64::from)
        + distance;
    let disc = Shape::circle(radius as f32 * 1.001 + 2.0 * rounding_at(center));
    let mut is_near = false;
    walls.for_each_in(region.grown(distance), |wall| {
        let (wall, &place) = walls.posed(wall);
        let is_apart = |disc: &Shape| crate::relate(disc, center, wall, place) == Relation::Apart;
        is_near = is_near || !disc.as_ref().is_ok_and(is_apart);
    });
    is_near
}
