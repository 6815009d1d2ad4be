//! How one person walks: the collision-free speed model of Tordeux, Chraibi and Seyfried (2016),
//! with a right of way, so that no crowd locks up.

use std::f32::consts::PI;

use jostle::Vec2;
use jostle_scenes::Random;

use super::Person;
use crate::route::Way;

/// The length of a step, in seconds.
pub const STEP: f64 = 0.05;
/// That of the disc which no wall or other person enters.
pub const RADIUS: f32 = 0.14;
/// Nobody heeds someone further away.
pub(super) const SIGHT: f32 = 1.6;
/// Nor a wall that is further away than this.
pub(super) const WALL_REACH: f32 = 0.35;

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
/// Beyond this, it is too weak to matter.
const REPULSION_REACH: f32 = 0.8;
const WALL_REPULSION: f32 = 2.0;
const WALL_REPULSION_RANGE: f32 = 0.04;
/// One turns away from those ahead who are less than this to either side.
const LANE: f32 = 0.7;
/// How sharply: from anyone, for each m/s that they are slower, and from someone who comes the other way.
const SIDESTEP: f32 = 0.4;
const SIDESTEP_TO_OVERTAKE: f32 = 1.0;
const SIDESTEP_ONCOMING: f32 = 1.0;
/// With someone quicker on their heels, a person makes up this share of the difference.
const HURRY: f32 = 0.45;
/// The share of the wanted turn that is made in one step. Less than all keeps people from zigzagging.
const AGILITY: f32 = 0.5;
/// Density is the number of others within this distance, over the area of that disc.
const DENSITY_REACH: f32 = 1.0;

/// What others know about a person.
#[derive(Clone, Copy)]
pub(super) struct Walker {
    pub position: Vec2,
    pub way: Way,
    pub free_speed: f32,
    pub group: u8,
    pub is_inside: bool,
}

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

/// The next step of `me`. Each of `others` comes with whether they win a tie for the right of way.
/// `sees` is given someone's position and distance, and is asked only where they would matter.
pub(super) fn stride<'a>(
    me: &Walker,
    person: &Person,
    others: impl Iterator<Item = (bool, &'a Walker)> + Clone,
    sees: impl Fn(Vec2, f32) -> bool,
) -> Stride {
    let others = others
        .filter(|(_, other)| other.is_inside)
        .map(|(wins_tie, other)| Other {
            walker: other,
            offset: other.position - me.position,
            goes_first: (other.group == me.group)
                & ((other.way.length < me.way.length)
                    | (other.way.length == me.way.length) & wins_tie),
        });
    let Urge {
        wish,
        pace,
        density,
    } = urge(me, person.wall_push, others.clone(), &sees);
    let goal = me.way.direction;
    let heading = person
        .stride
        .heading
        .lerp(wish.normalize_or(goal), AGILITY)
        .normalize_or(goal);

    // Where the pushes cancel the pull, one stands instead of milling about.
    let mut speed = pace * wish.length().min(1.0);
    for Other {
        walker,
        offset,
        goes_first,
    } in others
    {
        let distance = offset.length();
        let allowed =
            ((distance - STANDSTILL) / TIME_GAP).max(if goes_first { 0.0 } else { CREEP });
        let is_in_the_way =
            (offset.dot(heading) > 0.0) & (offset.perp_dot(heading).abs() < PASSING_DISTANCE);
        if is_in_the_way & (allowed < speed) && sees(walker.position, distance) {
            speed = allowed;
        }
    }
    Stride {
        heading,
        speed,
        density,
    }
}

struct Other<'a> {
    walker: &'a Walker,
    offset: Vec2,
    /// Whether they have the right of way, which goes to whoever is nearer the exit.
    goes_first: bool,
}

/// Where and how fast someone would like to go.
struct Urge {
    wish: Vec2,
    pace: f32,
    density: f32,
}

fn urge<'a>(
    me: &Walker,
    wall_push: Vec2,
    others: impl Iterator<Item = Other<'a>>,
    sees: impl Fn(Vec2, f32) -> bool,
) -> Urge {
    let goal = me.way.direction;
    let (mut holding_back, mut deflecting, mut turn) = (Vec2::ZERO, wall_push, 0.0);
    let (mut hurry, mut around) = (0.0_f32, 0);
    for Other {
        walker,
        offset,
        goes_first,
    } in others
    {
        let (distance, ahead, aside) = (offset.length(), offset.dot(goal), goal.perp_dot(offset));
        around += u32::from(distance < DENSITY_REACH);
        let in_lane = (1.0 - ahead.abs() / SIGHT).max(0.0) * (1.0 - aside.abs() / LANE).max(0.0);
        if (distance >= REPULSION_REACH) & (in_lane == 0.0) || !sees(walker.position, distance) {
            continue;
        }
        if distance < REPULSION_REACH {
            let distance = distance.max(RADIUS);
            let push = offset
                * (-REPULSION * libm::expf((STANDSTILL - distance) / REPULSION_RANGE) / distance);
            match goes_first {
                true => holding_back += push,
                false => deflecting += push * REPULSION_FROM_BEHIND,
            }
        }
        let lead = me.free_speed - walker.free_speed;
        let sharpness = match (ahead > 0.0, walker.group == me.group) {
            (true, true) => SIDESTEP + SIDESTEP_TO_OVERTAKE * lead.max(0.0),
            (true, false) => SIDESTEP_ONCOMING,
            (false, true) if in_lane > 0.0 => {
                hurry = hurry.max(-lead);
                0.0
            }
            (false, _) => 0.0,
        };
        // From someone straight ahead, one turns to the right.
        turn += (sharpness * in_lane).copysign(-aside - 0.05);
    }
    // Only those with the right of way can hold a person back, so the foremost always gets on.
    deflecting -= goal * deflecting.dot(goal).min(0.0);
    Urge {
        wish: goal + goal.perp() * turn + holding_back + deflecting,
        pace: me.free_speed + HURRY * hurry,
        density: around as f32 / (PI * DENSITY_REACH * DENSITY_REACH),
    }
}
