//! How one person walks: the collision-free speed model of Tordeux, Chraibi and Seyfried (2016),
//! with a right of way and a way out of standoffs.

use jostle::Vec2;
use jostle::glam::{BVec4A, Vec4};

use super::walker::{Four, Walker};
use crate::scenario::{Parameters, STEP};

/// One turns away from those ahead who are less than this to either side, in metres.
const LANE: f32 = 0.9;
/// What the sidestep gains for each m/s that they are slower, and what it is from someone oncoming.
const SIDESTEP_TO_OVERTAKE: f32 = 0.7;
const SIDESTEP_ONCOMING: f32 = 1.7;
/// Past someone oncoming, one edges on this many times as fast. Two queues then get through one door.
const CREEP_ONCOMING: f32 = 2.0;
/// A standoff with someone who has another goal would block a narrow passage for ever. So over these seconds of
/// it one turns sideways, and over the later ones stops dodging and heads straight on.
const TURNING: [f32; 2] = [6.0, 14.0];
const INSISTING: [f32; 2] = [10.0, 18.0];
/// A standoff counts up to this far beyond the standstill, which one only ever nears.
const FACE_TO_FACE: f32 = 0.08;
/// The share of their radius that a person loses by turning sideways.
const SIDEWAYS: f32 = 0.5;
/// The share of the wanted turn that is made in one step. Less than all keeps people from zigzagging.
const AGILITY: f32 = 0.7;

/// How a person means to step.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    /// A unit vector.
    heading: Vec2,
    speed: f32,
    /// Nobody hurries beyond this.
    top_speed: f32,
    /// The seconds for which someone with another goal has lately stood right in front.
    faced: f32,
}

/// What the engine has told of the walls around a person.
#[derive(Clone, Copy)]
pub(super) struct NearbyWalls {
    /// The sum of their pushes.
    push: Vec2,
    /// None is nearer than this.
    pub distance: f32,
    /// A unit vector from the nearest, or zero if that is out of range.
    away: Vec2,
}

impl NearbyWalls {
    /// Nobody heeds a wall that is further away.
    pub(super) fn range(model: &Parameters) -> f32 {
        model.radius + (5.0 * model.wall_repulsion_range).max(0.21)
    }

    pub(super) fn none_within(distance: f32) -> Self {
        Self {
            push: Vec2::ZERO,
            distance,
            away: Vec2::ZERO,
        }
    }

    pub(super) fn add(&mut self, model: &Parameters, distance: f32, away: Vec2) {
        let gap = (distance - model.radius).max(0.0);
        self.push += away * model.wall_repulsion * libm::expf(-gap / model.wall_repulsion_range);
        if distance < self.distance {
            self.distance = distance;
            self.away = away;
        }
    }

    /// `motion` without the part that would brush against the nearest.
    pub(super) fn deflect(&self, model: &Parameters, motion: Vec2) -> Vec2 {
        let room = (self.distance - model.radius - 0.005).max(0.0);
        motion - self.away * (motion.dot(self.away) + room).min(0.0)
    }
}

impl Stride {
    pub(super) fn standing(top_speed: f32) -> Self {
        Self {
            heading: Vec2::ZERO,
            speed: 0.0,
            top_speed,
            faced: 0.0,
        }
    }

    /// How much less than the usual radius theirs is, as they turn sideways.
    pub(super) fn slimming(&self, model: &Parameters) -> f32 {
        model.radius * SIDEWAYS * self.share_of(TURNING)
    }

    /// How far a phase of a standoff has got, from 0 to 1.
    fn share_of(&self, [from, until]: [f32; 2]) -> f32 {
        ((self.faced - from) / (until - from)).clamp(0.0, 1.0)
    }

    pub(super) fn motion(&self) -> Vec2 {
        self.heading * (self.speed * STEP as f32)
    }

    /// The one that `me` takes after this.
    pub(super) fn next(
        self,
        model: &Parameters,
        me: &Walker,
        walls: &NearbyWalls,
        others: &mut [Four],
    ) -> Self {
        if self.faced > TURNING[0] {
            // People with different goals may each wait for the next in a ring. Those with one goal cannot.
            for four in &mut *others {
                four.goes_first &= !four.is_stranger;
            }
        }
        let Urge {
            wish,
            pace,
            is_faced,
        } = urge(model, me, self.speed, walls.push, others);

        let wish = wish.lerp(me.direction, self.share_of(INSISTING));
        let wanted = wish.normalize_or(me.direction);
        let heading = self
            .heading
            .lerp(wanted, AGILITY)
            .normalize_or(me.direction);

        // Where the pushes cancel the pull, one stands instead of milling about.
        let mut speed = Vec4::splat(pace.min(self.top_speed) * wish.length().min(1.0));
        let standstill = model.standstill();
        let passing = Vec4::splat(2.0 * model.radius + model.passing_gap);
        let per_time_gap = model.time_gap.recip();
        let mut is_queuing = BVec4A::FALSE;

        for four in others {
            let (ahead, aside) = four.ahead_and_aside(heading);
            let is_in_the_way = ahead.cmpgt(Vec4::ZERO) & aside.abs().cmplt(passing);

            let creep = model.creep
                * Vec4::select(four.is_oncoming, Vec4::splat(CREEP_ONCOMING), Vec4::ONE);
            let allowed =
                ((four.distance - standstill) * per_time_gap).max(only(!four.goes_first, creep));
            speed = Vec4::select(is_in_the_way, speed.min(allowed), speed);
            is_queuing |=
                is_in_the_way & !four.is_stranger & allowed.cmplt(Vec4::splat(model.creep));
        }
        // Whoever waits behind their own kind is in no standoff, however many brush past.
        let lapse = if is_faced && !is_queuing.any() {
            STEP
        } else {
            -STEP
        } as f32;
        Self {
            heading,
            speed: speed.min_element(),
            top_speed: self.top_speed,
            faced: (self.faced + lapse).clamp(0.0, INSISTING[1]),
        }
    }
}

/// Where and how fast someone would like to go.
struct Urge {
    wish: Vec2,
    pace: f32,
    /// Whether someone with another goal is right in front of them.
    is_faced: bool,
}

fn urge(model: &Parameters, me: &Walker, speed: f32, wall_push: Vec2, others: &[Four]) -> Urge {
    // Pushes are counted back along the way, and to the right of it.
    let mut back_from_first = Vec4::ZERO;
    let mut back_from_rest = Vec4::ZERO;
    let mut right = Vec4::ZERO;
    let mut hurry = Vec4::ZERO;
    let mut is_faced = BVec4A::FALSE;
    let standstill = model.standstill();
    // Whoever stands in a queue keeps their place.
    let mobility = speed.min(1.0);
    let per_range = model.repulsion_range.recip();
    for four in others {
        let (ahead, aside) = four.ahead_and_aside(me.direction);
        let distance = four.distance.max(Vec4::splat(model.radius));
        let push = model.repulsion * exp((standstill - distance) * per_range) / distance;
        // Two streams that pushed each other aside could not thread through one door.
        let push = only(!four.is_oncoming, push);
        back_from_first += only(four.goes_first, push * ahead);
        back_from_rest += only(!four.goes_first, push * ahead);

        let nearness =
            |offset: Vec4, range: f32| (1.0 - offset.abs() * range.recip()).max(Vec4::ZERO);
        let in_lane = nearness(ahead, model.sight) * nearness(aside, LANE);
        let lead = me.free_speed - four.free_speed;
        let overtaking = mobility * (model.sidestep + SIDESTEP_TO_OVERTAKE * lead.max(Vec4::ZERO));
        let sharpness = Vec4::select(four.is_oncoming, Vec4::splat(SIDESTEP_ONCOMING), overtaking);
        // Only oncoming people are passed on the right by habit. With all, queues would drift that way.
        let side = aside + only(four.is_oncoming, Vec4::splat(model.keep_right));
        let is_ahead = ahead.cmpgt(Vec4::ZERO);
        right += push * aside + only(is_ahead, (sharpness * in_lane).copysign(side));

        is_faced |= four.is_stranger
            & is_ahead
            & four.distance.cmplt(Vec4::splat(standstill + FACE_TO_FACE));
        let is_on_my_heels = !four.is_oncoming & !is_ahead & in_lane.cmpgt(Vec4::ZERO);
        hurry = hurry.max(only(is_on_my_heels, -lead));
    }
    // Only those with the right of way can hold a person back, so the foremost always gets on.
    let from_behind = (wall_push.dot(me.direction) - back_from_rest.element_sum()).max(0.0);
    let onward = 1.0 + from_behind - back_from_first.element_sum();
    let left = me.direction.perp_dot(wall_push) - right.element_sum();
    Urge {
        wish: me.direction.rotate(Vec2::new(onward, left)),
        pace: me.free_speed + model.hurry * hurry.max_element(),
        is_faced: is_faced.any(),
    }
}

/// Zero in the lanes that are not `chosen`.
#[inline(always)]
fn only(chosen: BVec4A, values: Vec4) -> Vec4 {
    Vec4::select(chosen, values, Vec4::ZERO)
}

/// Near enough for a repulsion: (1 + x/64)^64, and nothing below -8.
#[inline(always)]
fn exp(x: Vec4) -> Vec4 {
    let base = only(x.cmpgt(Vec4::splat(-8.0)), 1.0 + x / 64.0);
    (0..6).fold(base, |power, _| power * power)
}
