//! The moves of pushed bodies among the walls.

use std::ops::ControlFlow;

use glam::DVec2;
use jostle_boxes::{Rod, Wanted};
use jostle_narrow::{Nudge, may_reach_into, narrowed};

use crate::bodies::{Bodies, Record};
use crate::dimension::{Build, NarrowPhase, rounding_at};
use crate::motion::mover::Mover;
use crate::motion::obstacles::{Obstacles, Region, is_one_way};
use crate::motion::recover::Arrival;
use crate::rules::Rules;
use crate::{Aabb2, Pose, Relation, Shape, Vec2};

pub(super) const MOVES_A_TASK: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Move {
    /// The body's index among those that are being pushed.
    pub member: u32,
    pub slot: u32,
    pub start: Vec2,
    /// Where it heads for, and then where the walls let it end.
    pub end: Vec2,
    /// How deep in a wall it starts.
    pub depth: f32,
}

/// Makes up to [`MOVES_A_TASK`] moves, and says how many pairs of a body and a wall may meet in them. It stops
/// if those are more than `limit`.
pub(super) fn make_moves(
    bodies: &Bodies<Shape, 2>,
    rules: &Rules,
    moves: &mut [Move],
    limit: usize,
) -> usize {
    let store = bodies.store();
    let mut regions = [Aabb2::default(); MOVES_A_TASK];
    let mut wanted = [Wanted::All; MOVES_A_TASK];
    for ((made, region), wanted) in moves.iter().zip(&mut regions).zip(&mut wanted) {
        let ball = &store.balls()[made.slot as usize];
        let bounds = if ball.has_own_box() {
            let (shape, pose) = store.record(made.slot).posed();
            shape.broad_bounds(&pose.with_position(made.start))
        } else {
            Shape::ball_bounds(made.start, ball.radius())
        };
        let growth = (made.end - made.start).abs().max_element()
            + rounding_at(bounds.max().max(-bounds.min()));
        *region = Aabb2::new(
            (bounds.min() - growth).max(Vec2::MIN),
            (bounds.max() + growth).min(Vec2::MAX),
        );
        if store.has_layered_bodies() {
            *wanted = Wanted::Meeting(store.layers(made.slot));
        }
    }

    // Most bodies are far from any wall, which is found out for all at once.
    let mut is_near = [false; MOVES_A_TASK];
    let mut pairs = 0;
    for tree in bodies.static_trees() {
        let _ = tree.meeting_each(
            &regions[..moves.len()],
            &wanted[..moves.len()],
            &mut |found| {
                for &mut [index, wall] in found {
                    let may_meet = may_reach(store.record(wall), &regions[index as usize]);
                    is_near[index as usize] |= may_meet;
                    pairs += usize::from(may_meet);
                }
                if pairs > limit {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        );
    }
    if pairs <= limit {
        for (made, _) in moves
            .iter_mut()
            .zip(is_near)
            .filter(|&(_, is_near)| is_near)
        {
            let id = store.id_at(made.slot);
            if !is_one_way(store, id) {
                (made.end, made.depth) =
                    end_among_walls(Obstacles::walls(bodies, rules, id), made.start, made.end);
            }
        }
    }
    pairs
}

/// Whether a wall whose box meets `region` may do so itself.
#[inline(always)]
fn may_reach(wall: &Record<Shape>, region: &Aabb2) -> bool {
    if wall.build != Build::Long {
        return may_reach_into(&wall.shape, &wall.pose, region);
    }
    let [min, max] = [region.min().as_dvec2(), region.max().as_dvec2()];
    let ball = Rod::new([min.midpoint(max).into(); 2], 0.5 * min.distance(max));
    wall.shape.rod_at(&wall.pose).may_meet(&ball)
}

/// Where a body ends that heads from `start` for `goal`, and how deep in a wall it starts.
fn end_among_walls(walls: Obstacles<'_>, start: Vec2, goal: Vec2) -> (Vec2, f32) {
    let record = walls.bodies.store().record(walls.id.slot);
    let motion = goal.as_dvec2() - start.as_dvec2();
    let pose = record.pose.with_position(start);
    if !record.is_ball() {
        return glide(walls, &pose, goal, motion);
    }
    let center = Region {
        min: start.as_dvec2(),
        max: start.as_dvec2(),
    };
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
