//! How one person walks: the collision-free speed model of Tordeux, Chraibi and Seyfried (2016),
//! with a right of way.

use jostle::Vec2;
use jostle::glam::{BVec4A, Vec4};

use super::standoff::Standoff;
use super::walker::{Four, Walker};
use super::walls::NearbyWalls;
use crate::scenario::{Parameters, STEP};

/// One turns away from those ahead who are less than this to either side, in metres.
const LANE: f32 = 0.9;
/// What the sidestep gains for each m/s that they are slower, and what it is from someone oncoming.
const SIDESTEP_TO_OVERTAKE: f32 = 0.7;
const SIDESTEP_ONCOMING: f32 = 1.7;
/// Past someone oncoming, one edges on this many times as fast. Two queues then get through one door.
const CREEP_ONCOMING: f32 = 2.0;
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
    pub standoff: Standoff,
}

impl Stride {
    pub(super) fn standing(top_speed: f32) -> Self {
        Self {
            heading: Vec2::ZERO,
            speed: 0.0,
            top_speed,
            standoff: Standoff::default(),
        }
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
        if self.standoff.is_out_of_patience() {
            // People with different goals may each wait for the next in a ring. Those with one goal cannot.
            for four in &mut *others {
                four.goes_first &= !four.is_stranger;
            }
        }
        let urge = urge(model, me, self.speed, walls.push, others);
        let wish = urge.wish.lerp(me.direction, self.standoff.insistence());
        let turned = self.heading.lerp(wish.normalize_or(me.direction), AGILITY);
        let heading = turned.normalize_or(me.direction);
        // Where the pushes cancel the pull, one stands instead of milling about.
        let pace = urge.pace.min(self.top_speed) * wish.length().min(1.0);
        let headway = headway(model, heading, others);
        // Whoever waits behind their own kind is in no standoff, however many brush past.
        let is_in_a_standoff = urge.is_faced && !headway.is_queuing;
        Self {
            heading,
            speed: pace.min(headway.speed),
            top_speed: self.top_speed,
            standoff: self.standoff.after_a_step(is_in_a_standoff),
        }
    }
}

/// What those in the way allow.
struct Headway {
    speed: f32,
    /// Whether someone with the same goal holds the person up.
    is_queuing: bool,
}

fn headway(model: &Parameters, heading: Vec2, others: &[Four]) -> Headway {
    let standstill = model.standstill();
    let passing = Vec4::splat(2.0 * model.radius + model.passing_gap);
    let creep = Vec4::splat(model.creep);
    let per_time_gap = model.time_gap.recip();
    let mut speed = Vec4::INFINITY;
    let mut is_queuing = BVec4A::FALSE;
    for four in others {
        let (ahead, aside) = four.ahead_and_aside(heading);
        let is_in_the_way = ahead.cmpgt(Vec4::ZERO) & aside.abs().cmplt(passing);
        let edging = Vec4::select(four.is_oncoming, creep * CREEP_ONCOMING, creep);
        let following = (four.distance - standstill) * per_time_gap;
        let allowed = following.max(only(!four.goes_first, edging));
        speed = Vec4::select(is_in_the_way, speed.min(allowed), speed);
        is_queuing |= is_in_the_way & !four.is_stranger & allowed.cmplt(creep);
    }
    Headway {
        speed: speed.min_element(),
        is_queuing: is_queuing.any(),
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
    let face_to_face = Vec4::splat(Standoff::distance(model));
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

        is_faced |= four.is_stranger & is_ahead & four.distance.cmplt(face_to_face);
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
