//! The moves of pushed bodies among the walls.

use std::ops::ControlFlow;

use jostle_boxes::{Rod, Wanted};

use crate::bodies::{Bodies, PoseOnChart, Store};
use crate::coordinates::{District, Region};
use crate::dimension::{Build, PointOps, PoseOps, VectorOps, Wide, WideOps, rounding_at};
use crate::motion::mover::Mover;
use crate::motion::obstacles::Obstacles;
use crate::motion::recover::Arrival;
use crate::rules::Rules;
use crate::{Aabb, Dimension, Placement, Relation};

pub(super) const MOVES_A_TASK: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Move<Q> {
    /// The body's index among those that are being pushed.
    pub member: u32,
    pub slot: u32,
    pub start: Q,
    /// Where it heads for, and then where the walls let it end.
    pub end: Q,
    /// How deep in a wall it starts.
    pub depth: f32,
}

/// Makes up to [`MOVES_A_TASK`] moves, and says how many pairs of a body and a wall may meet in them. It stops
/// if those are more than `limit`.
pub(super) fn make_moves<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    rules: &Rules,
    moves: &mut [Move<P::Point>],
    limit: usize,
) -> usize {
    let store = bodies.store();
    let mut regions = [Aabb::<D>::default(); MOVES_A_TASK];
    let district = &mut District::default();
    let mut wanted = [Wanted::All; MOVES_A_TASK];
    for ((made, region), wanted) in moves.iter().zip(&mut regions).zip(&mut wanted) {
        let ball = &store.balls()[made.slot as usize];
        let bounds = if !ball.has_own_box() {
            store.box_of_ball(made.start, ball.radius(), district)
        } else if store.is_charted() {
            store
                .chart()
                .box_of(&store.located_at(made.slot, made.start), S::broad_bounds)
        } else {
            let (shape, pose) = store.record(made.slot).posed();
            shape.broad_bounds(&pose.placed_at(made.start.to_single()))
        };
        let [lower, upper] = [*bounds.lower(), *bounds.upper()];
        let growth = made.start.way_to(made.end).largest_magnitude()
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
    let mut last = None;
    for tree in bodies
        .static_trees()
        .into_iter()
        .filter(|tree| !tree.is_empty())
    {
        if store.period().wraps() {
            // Those by the border are few, and each looks for itself.
            let interior = store.chart().interior(&tree.bounds());
            for (is_near, region) in is_near.iter_mut().zip(&regions[..moves.len()]) {
                *is_near |= !interior.contains(region);
            }
        }
        let _ = tree.meeting_each(
            &regions[..moves.len()],
            &wanted[..moves.len()],
            &mut |found| {
                for &mut [index, wall] in found {
                    let may_meet = may_reach(store, wall, &regions[index as usize], &mut last);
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
            if !store.details(id.slot).is_one_way() {
                (made.end, made.depth) = end_among_walls(
                    Obstacles::walls(bodies, rules, id, made.start),
                    made.start,
                    made.end,
                );
            }
        }
    }
    pairs
}

/// Whether a wall whose box meets `region` may do so itself.
#[inline(always)]
fn may_reach<S: Dimension<D>, const D: usize, P: Placement<S>>(
    store: &Store<S, P>,
    wall: u32,
    region: &Aabb<D>,
    last: &mut Option<PoseOnChart<S::Pose>>,
) -> bool {
    store.may_reach(wall, region, last, |shape, pose, region| {
        if store.record(wall).build != Build::Long {
            return shape.may_reach_into(pose, region);
        }
        let region = Region::<Wide<S>>::of(region);
        let ball = Rod::new(
            [region.center().coordinates(); 2],
            0.5 * region.size().length(),
        );
        shape.rod_at(pose).may_meet(&ball)
    })
}

/// Where a body ends that heads from `start` for `goal`, and how deep in a wall it starts.
fn end_among_walls<S: Dimension<D>, const D: usize, P: Placement<S>>(
    walls: Obstacles<'_, S, D, P>,
    start: P::Point,
    goal: P::Point,
) -> (P::Point, f32) {
    /// A ball that is not so many times as large as a wide position's rounding needs a character's care.
    const LEAST_RADIUS_IN_ROUNDINGS: f32 = 64.0;
    let site = walls.site;
    let record = walls.bodies.store().record(walls.id.slot);
    let motion = goal.to_wide() - start.to_wide();
    let pose = record.pose.placed_at(site.at);
    if !record.is_ball()
        || (P::IS_WIDE && record.reach <= LEAST_RADIUS_IN_ROUNDINGS * start.rounding())
    {
        return glide(walls, &pose, goal, motion);
    }
    let way = [site.at, S::Vector::narrowed(site.coordinates_of::<P>(goal))];
    let nudged = S::nudge(way, record.reach, |reach, add| {
        let around = Region::at(site.at.widened()).grown(reach);
        walls.for_each_in(around, |wall| add(wall.shape, &wall.pose, wall.remainder));
    });
    match nudged {
        // The way was rounded to `f32`, which must not show where no wall has had a say.
        Some((moved, 0.0)) if P::IS_WIDE && S::Vector::narrowed(moved) == way[1] => (goal, 0.0),
        Some((moved, depth)) => (site.point_at::<P>(site.at.widened() + moved), depth as f32),
        None => glide(walls, &pose, goal, motion),
    }
}

/// The same for any shape, as a character moves.
#[inline(never)]
fn glide<S: Dimension<D>, const D: usize, P: Placement<S>>(
    walls: Obstacles<'_, S, D, P>,
    start: &S::Pose,
    goal: P::Point,
    motion: Wide<S>,
) -> (P::Point, f32) {
    if !is_near_a_wall(&walls, start, motion.length()) {
        return (goal, 0.0);
    }
    let shape = walls.own_shape();
    let mut depth = 0.0_f32;
    walls.for_each_in(Region::around::<S, D>((shape, start)), |wall| {
        let start = start.placed_at(wall.rounded_alike(start.origin().widened()));
        let found = S::contact(walls.rules.simd, (shape, &start), wall.posed());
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
    (walls.site.point_at::<P>(mover.position()), depth)
}

/// Whether a wall may lie within `distance` of the body at `pose`. It is many times quicker than a move.
fn is_near_a_wall<S: Dimension<D>, const D: usize, P: Placement<S>>(
    walls: &Obstacles<'_, S, D, P>,
    pose: &S::Pose,
    distance: f64,
) -> bool {
    let shape = walls.own_shape();
    let region = Region::around::<S, D>((shape, pose));
    let center = S::Vector::narrowed(region.center());
    let radius = shape
        .ball_radius()
        .map_or(0.5 * region.size().length(), f64::from)
        + distance;
    let disc = S::ball(radius as f32 * 1.001 + 2.0 * rounding_at(center));
    let mut is_near = false;
    walls.for_each_in(region.grown(distance), |wall| {
        let center = wall.rounded_alike(center.widened());
        let is_apart =
            |disc: &S| S::relate((disc, &center.into()), wall.posed()) == Relation::Apart;
        is_near = is_near || !disc.as_ref().is_ok_and(is_apart);
    });
    is_near
}
