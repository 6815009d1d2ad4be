//! How one person walks: the collision-free speed model of Tordeux, Chraibi and Seyfried (2016),
//! with a right of way, so that no crowd locks up.

use std::f32::consts::PI;

use jostle::Vec2;
use jostle::glam::Vec4;
use jostle_scenes::Random;

use super::walker::{Four, Walker};
use crate::human::{RADIUS, SIGHT};

/// The length of a step, in seconds.
pub const STEP: f64 = 0.1;
/// Nobody heeds a wall that is further away.
pub(super) const WALL_RANGE: f32 = 0.35;

const MEAN_SPEED: f32 = 1.34;
const SPEED_DEVIATION: f32 = 0.26;
/// ℓ: the distance to the person in the way at which one stands still.
const STANDSTILL: f32 = 0.4;
/// T: the seconds that one keeps to that person, beyond ℓ.
const TIME_GAP: f32 = 0.6;
/// Someone is in the way if one would pass nearer to their centre than this.
const PASSING_DISTANCE: f32 = 0.3;
/// The speed at which one edges on past someone who lacks the right of way.
const CREEP: f32 = 0.15;
/// a: a person's repulsion at the distance ℓ, where the pull toward the exit is 1.
const REPULSION: f32 = 4.0;
/// The share of that which is felt from someone who lacks the right of way.
const REPULSION_FROM_BEHIND: f32 = 0.5;
/// D: the distance over which a person's repulsion falls by a factor of e.
const REPULSION_RANGE: f32 = 0.1;
const WALL_REPULSION: f32 = 2.0;
const WALL_REPULSION_RANGE: f32 = 0.04;
/// One turns away from those ahead who are less than this to either side.
const LANE: f32 = 0.7;
/// How sharply: from anyone, for each m/s that they are slower, and from someone who comes the other way.
const SIDESTEP: f32 = 0.4;
const SIDESTEP_TO_OVERTAKE: f32 = 1.0;
const SIDESTEP_ONCOMING: f32 = 1.0;
/// With someone quicker on their heels, a person makes up this share of the difference.
const HURRY: f32 = 0.6;
/// The share of the wanted turn that is made in one step. Less than all keeps people from zigzagging.
const AGILITY: f32 = 0.6;
/// Density is the number of others within this distance, over the area of that disc.
const DENSITY_RADIUS: f32 = 1.0;

/// What a person makes of their surroundings.
#[derive(Clone, Copy, Default)]
pub struct Stride {
    /// A unit vector.
    heading: Vec2,
    speed: f32,
    /// In people a square metre.
    pub density: f32,
}

impl Stride {
    pub(super) fn motion(&self) -> Vec2 {
        self.heading * (self.speed * STEP as f32)
    }
}

pub(super) fn free_speed(random: &mut Random) -> f32 {
    MEAN_SPEED + SPEED_DEVIATION * random.gaussian().x.clamp(-2.5, 2.5)
}

pub(super) fn wall_repulsion(distance: f32) -> f32 {
    WALL_REPULSION * libm::expf((RADIUS - distance.max(RADIUS)) / WALL_REPULSION_RANGE)
}

/// `motion` without the part that would brush against a wall.
pub(super) fn along_wall(motion: Vec2, away: Vec2, distance: f32) -> Vec2 {
    let room = (distance - RADIUS - 0.005).max(0.0);
    motion - away * (motion.dot(away) + room).min(0.0)
}

/// The next step of `me`, whose last one was `last`.
pub(super) fn stride(
    me: &Walker,
    last: Stride,
    wall_push: Vec2,
    others: impl Iterator<Item = Four> + Clone,
) -> Stride {
    let Urge {
        wish,
        pace,
        density,
    } = urge(me, wall_push, others.clone());
    let heading = last
        .heading
        .lerp(wish.normalize_or(me.goal), AGILITY)
        .normalize_or(me.goal);

    // Where the pushes cancel the pull, one stands instead of milling about.
    let mut speed = Vec4::splat(pace * wish.length().min(1.0));
    for four in others {
        let (ahead, aside) = four.ahead_and_aside(heading);
        let is_in_the_way =
            ahead.cmpgt(Vec4::ZERO) & aside.abs().cmplt(Vec4::splat(PASSING_DISTANCE));
        let least = Vec4::select(four.goes_first, Vec4::ZERO, Vec4::splat(CREEP));
        let allowed = ((four.distance - STANDSTILL) * TIME_GAP.recip()).max(least);
        speed = Vec4::select(is_in_the_way, speed.min(allowed), speed);
    }
    Stride {
        heading,
        speed: speed.min_element(),
        density,
    }
}

/// Where and how fast someone would like to go.
struct Urge {
    wish: Vec2,
    pace: f32,
    density: f32,
}

fn urge(me: &Walker, wall_push: Vec2, others: impl Iterator<Item = Four>) -> Urge {
    let only = |chosen, values: Vec4| Vec4::select(chosen, values, Vec4::ZERO);
    // Pushes are counted back along the way to the exit, and to the right of it.
    let [
        mut back_from_first,
        mut back_from_rest,
        mut right,
        mut hurry,
        mut around,
    ] = [Vec4::ZERO; 5];
    for four in others {
        let (ahead, aside) = four.ahead_and_aside(me.goal);
        around += only(four.distance.cmplt(Vec4::splat(DENSITY_RADIUS)), Vec4::ONE);

        let distance = four.distance.max(Vec4::splat(RADIUS));
        let push = REPULSION * exp((STANDSTILL - distance) * REPULSION_RANGE.recip()) / distance;
        let push = Vec4::select(four.goes_first, push, push * REPULSION_FROM_BEHIND);
        back_from_first += only(four.goes_first, push * ahead);
        back_from_rest += only(!four.goes_first, push * ahead);

        let nearness =
            |offset: Vec4, range: f32| (1.0 - offset.abs() * range.recip()).max(Vec4::ZERO);
        let in_lane = nearness(ahead, SIGHT) * nearness(aside, LANE);
        let lead = me.free_speed - four.free_speed;
        let overtaking = SIDESTEP + SIDESTEP_TO_OVERTAKE * lead.max(Vec4::ZERO);
        let sharpness = Vec4::select(four.goes_my_way, overtaking, Vec4::splat(SIDESTEP_ONCOMING));
        let is_ahead = ahead.cmpgt(Vec4::ZERO);
        // From someone straight ahead, one turns to the right.
        right += push * aside + only(is_ahead, (sharpness * in_lane).copysign(aside + 0.05));
        hurry = hurry.max(only(
            four.goes_my_way & !is_ahead & in_lane.cmpgt(Vec4::ZERO),
            -lead,
        ));
    }
    // Only those with the right of way can hold a person back, so the foremost always gets on.
    let onward = (wall_push.dot(me.goal) - back_from_rest.element_sum()).max(0.0)
        - back_from_first.element_sum();
    let left = me.goal.perp_dot(wall_push) - right.element_sum();
    Urge {
        wish: me.goal.rotate(Vec2::new(1.0 + onward, left)),
        pace: me.free_speed + HURRY * hurry.max_element(),
        density: around.element_sum() / (PI * DENSITY_RADIUS * DENSITY_RADIUS),
    }
}

/// Near enough for a repulsion: (1 + x/64)^64, and nothing below -8.
#[inline(always)]
fn exp(x: Vec4) -> Vec4 {
    let base = Vec4::select(x.cmpgt(Vec4::splat(-8.0)), 1.0 + x / 64.0, Vec4::ZERO);
    (0..6).fold(base, |power, _| power * power)
}
