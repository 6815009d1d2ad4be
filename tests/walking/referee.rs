//! What it means to stick, to shake and to fall through.

use jostle::{Filter, Pose3, Ray, Shape3, SlideOutcome, Vec2, Vec3, World3};

/// The referee's copy of the hero is thinner by this, so that it touches nothing.
const INSET: f32 = 2e-4;

#[derive(Clone, Copy, Debug)]
pub enum Hero {
    Capsule,
    Box,
    Prism,
}

impl Hero {
    pub fn shape(self, inset: f32) -> Shape3 {
        let [radius, height] = [0.4 - inset, 0.9 - inset];
        let rim =
            (0..8).map(|step| Vec2::from_angle(step as f32 * std::f32::consts::FRAC_PI_4) * radius);
        let corners: Vec<Vec3> = rim
            .flat_map(|at| [-height, height].map(|y| Vec3::new(at.x, y, at.y)))
            .collect();
        let shape = match self {
            Self::Capsule => Shape3::capsule(Vec3::Y * -0.5, Vec3::Y * 0.5, radius),
            Self::Box => Shape3::cuboid(Vec3::new(radius, height, radius) * 2.0),
            Self::Prism => Shape3::convex_hull(&corners),
        };
        shape.unwrap()
    }
}

pub struct Referee {
    level: World3,
    thinner: Shape3,
    /// The pace and the motion of the last move, and whether it ended on a floor that is flat enough to rest on.
    last: (Vec3, Vec3, bool),
    /// How many moves in a row have each gone back on the one before.
    reversals: usize,
}

impl Referee {
    pub fn new(level: World3, hero: Hero) -> Self {
        Self {
            level,
            thinner: hero.shape(INSET),
            last: (Vec3::ZERO, Vec3::ZERO, false),
            reversals: 0,
        }
    }

    pub fn judge(
        &mut self,
        [before, after]: [Pose3; 2],
        wanted: Vec3,
        slid: &SlideOutcome<Vec3>,
    ) -> Result<(), &'static str> {
        let pace = wanted.with_y(0.0);
        let made = slid.motion();
        let (last_pace, last_made, was_standing) = self.last;
        let flat_floor = slid
            .floor()
            .map(|floor| floor.normal())
            .filter(|normal| normal.y > 0.7);
        self.last = (pace, made, flat_floor.is_some());
        let goes_back = pace == last_pace
            && made.dot(last_made) < 0.0
            && made.length().min(last_made.length()) > 1e-4;
        self.reversals = if goes_back { self.reversals + 1 } else { 0 };

        let crosses = self
            .level
            .cast_ray(Ray::new(before.position(), made), 1.0, Filter::ALL)
            .is_some();
        if crosses || slid.is_crushed() || self.level.meets_any(&self.thinner, after, Filter::ALL) {
            return Err("went into a surface");
        }
        if self.reversals > 2 {
            return Err("shakes");
        }
        if was_standing && wanted.y <= 0.0 && pace == Vec3::ZERO && made.length() > 2e-5 {
            return Err("creeps while it stands");
        }
        if !slid.on_wall() && !slid.on_ceiling() && !made.with_y(0.0).abs_diff_eq(pace, 1e-4) {
            return Err("lost pace with nothing in its way");
        }
        if made.length() < 1e-5 && self.has_way_on(before, pace, flat_floor.unwrap_or(Vec3::Y)) {
            return Err("sticks");
        }
        if made.length() < 1e-5 && !slid.on_floor() && wanted.y < -1e-3 {
            return Err("hangs in the air");
        }
        Ok(())
    }

    /// Whether some way along the `floor` that gains on `pace` is clear for a good stretch.
    fn has_way_on(&self, pose: Pose3, pace: Vec3, floor: Vec3) -> bool {
        let Some(heading) = pace.try_normalize() else {
            return false;
        };
        let level_ways = (-16..=16).map(|step| heading.rotate_y(step as f32 * 0.08));
        let mut ways = level_ways.map(|way| way.with_y(-way.dot(floor) / floor.y));
        ways.any(|way| {
            self.level
                .sweep(&self.thinner, pose, way * 0.2, Filter::ALL)
                .is_none()
        })
    }
}
