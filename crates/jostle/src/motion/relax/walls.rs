//! The moves of pushed bodies among the walls.

use std::array;
use std::ops::ControlFlow;

use jostle_boxes::{Rod, Wanted};

use crate::bodies::{Bodies, Record};
use crate::dimension::{Build, PoseOps, VectorOps, Wide, WideOps, rounding_at};
use crate::motion::mover::Mover;
use crate::motion::obstacles::{Obstacles, is_one_way};
use crate::motion::recover::Arrival;
use crate::motion::region::Region;
use crate::rules::Rules;
use crate::{Aabb, Dimension, Relation};

pub(super) const MOVES_A_TASK: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Move<V> {
    /// The body's index among those that are being pushed.
    pub member: u32,
    pub slot: u32,
    pub start: V,
    /// Where it heads for, and then where the walls let it end.
    pub end: V,
    /// How deep in a wall it starts.
    pub depth: f32,
}

/// Makes up to [`MOVES_A_TASK`] moves, and says how many pairs of a body and a wall may meet in them. It stops
/// if those are more than `limit`.
pub(super) fn make_moves<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    moves: &mut [Move<S::Vector>],
    limit: usize,
) -> usize {
    let store = bodies.store();
    let mut regions = [Aabb::<D>::default(); MOVES_A_TASK];
    let mut wanted = [Wanted::All; MOVES_A_TASK];
    for ((made, region), wanted) in moves.iter().zip(&mut regions).zip(&mut wanted) {
        let ball = &store.balls()[made.slot as usize];
        let bounds = if ball.has_own_box() {
            let (shape, pose) = store.record(made.slot).posed();
            shape.broad_bounds(&pose.placed_at(made.start))
        } else {
            S::ball_bounds(made.start, ball.radius())
        };
        let [lower, upper] = [*bounds.lower(), *bounds.upper()];
        let growth = (made.end - made.start).largest_magnitude()
            + rounding_at(S::vector(lower)).max(rounding_at(S::vector(upper)));
        *region = Aabb::new(
            lower.map(|low| (low - growth).max(f32::MIN)),
            upper.map(|high| (high + growth).min(f32::MAX)),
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
fn may_reach<S: Dimension<D>, const D: usize>(wall: &Record<S>, region: &Aabb<D>) -> bool {
    if wall.build != Build::Long {
        return wall.shape.may_reach_into(&wall.pose, region);
    }
    let [min, max] = [region.lower(), region.upper()].map(|corner| corner.map(f64::from));
    let diagonal = S::vector(*region.upper()).widened() - S::vector(*region.lower()).widened();
    let ball = Rod::new(
        [array::from_fn(|axis| min[axis].midpoint(max[axis])); 2],
        0.5 * diagonal.length(),
    );
    wall.shape.rod_at(&wall.pose).may_meet(&ball)
}

/// Where a body ends that heads from `start` for `goal`, and how deep in a wall it starts.
fn end_among_walls<S: Dimension<D>, const D: usize>(
    walls: Obstacles<'_, S, D>,
    start: S::Vector,
    goal: S::Vector,
) -> (S::Vector, f32) {
    let record = walls.bodies.store().record(walls.id.slot);
    let motion = goal.widened() - start.widened();
    let pose = record.pose.placed_at(start);
    if !record.is_ball() {
        return glide(walls, &pose, goal, motion);
    }
    let center = Region {
        min: start.widened(),
        max: start.widened(),
    };
    let nudged = S::nudge([start, goal], record.reach, |reach, add| {
        walls.for_each_in(center.grown(reach), |wall| add(walls.posed(wall)));
    });
    match nudged {
        Some((moved, depth)) => (S::Vector::narrowed(start.widened() + moved), depth as f32),
        None => glide(walls, &pose, goal, motion),
    }
}

/// The same for any shape, as a character moves.
#[inline(never)]
fn glide<S: Dimension<D>, const D: usize>(
    walls: Obstacles<'_, S, D>,
    start: &S::Pose,
    goal: S::Vector,
    motion: Wide<S>,
) -> (S::Vector, f32) {
    if !is_near_a_wall(&walls, start, motion.length()) {
        return (goal, 0.0);
    }
    let (shape, _) = walls.posed(walls.id);
    let mut depth = 0.0_f32;
    walls.for_each_in(Region::around::<S, D>((shape, start)), |wall| {
        let found = S::contact(walls.rules.simd, (shape, start), walls.posed(wall));
        depth = depth.max(found.map_or(0.0, |found| found.depth()));
    });
    let reach = motion.largest_magnitude();
    if reach == 0.0 && depth == 0.0 {
        return (goal, 0.0);
    }
    let mut mover = Mover::new(walls, start);
    mover.wrap_in_lasting_skin(reach);
    mover.place(WideOps::ZERO);
    mover.recover(Arrival::Placed);
    if reach > 0.0 {
        mover.glide(motion - mover.probe.offset);
    }
    (S::Vector::narrowed(mover.position()), depth)
}

/// Whether a wall may lie within `distance` of the body at `pose`. It is many times quicker than a move.
fn is_near_a_wall<S: Dimension<D>, const D: usize>(
    walls: &Obstacles<'_, S, D>,
    pose: &S::Pose,
    distance: f64,
) -> bool {
    let (shape, _) = walls.posed(walls.id);
    let region = Region::around::<S, D>((shape, pose));
    let center = S::Vector::narrowed(region.center());
    let radius = shape
        .ball_radius()
        .map_or(0.5 * region.size().length(), f64::from)
        + distance;
    let disc = S::ball(radius as f32 * 1.001 + 2.0 * rounding_at(center));
    let mut is_near = false;
    walls.for_each_in(region.grown(distance), |wall| {
        let is_apart =
            |disc: &S| S::relate((disc, &center.into()), walls.posed(wall)) == Relation::Apart;
        is_near = is_near || !disc.as_ref().is_ok_and(is_apart);
    });
    is_near
}
