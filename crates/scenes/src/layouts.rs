//! Where each scene puts its bodies.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::Vec2;
use jostle_geometry::Aabb2;

use crate::{Random, Recipe};

const BAND_WIDTH: f32 = 20.0;

pub(crate) struct Mover {
    center: Vec2,
    half: Vec2,
    velocity: Vec2,
    /// From this frame of each loop, for half the loop, another body stands here in its place.
    pub respawn: Option<(usize, Vec2)>,
}

impl Mover {
    pub(crate) fn at(&self, frame: usize, swing: f32) -> Aabb2 {
        let start = match self.respawn {
            Some((from, elsewhere)) if (frame + from) % 16 < 8 => elsewhere,
            _ => self.center,
        };
        let center = start + self.velocity * swing;
        Aabb2::new(center - self.half, center + self.half)
    }
}

pub(crate) struct Stage {
    pub random: Random,
    bodies: usize,
    density: f32,
    /// The area that gives about one pair a body, and the side of a square of it.
    area: f32,
    side: f32,
    /// Points in the unit square, for scenes with groups.
    sites: [Vec2; 32],
}

impl Stage {
    pub(crate) fn new(recipe: Recipe) -> Self {
        let mut random = Random::new(recipe.seed);
        let area = 2.0 * recipe.bodies as f32 / recipe.density;
        let sites = std::array::from_fn(|_| random.point(0.0, 1.0));
        Self {
            random,
            bodies: recipe.bodies,
            density: recipe.density,
            area,
            side: area.sqrt(),
            sites,
        }
    }

    fn mover(&mut self, center: Vec2) -> Mover {
        Mover {
            center,
            half: self.random.point(0.25, 0.75),
            velocity: self.random.point(-0.2, 0.2),
            respawn: None,
        }
    }

    /// A point in a band along x, around the origin, that takes up `share` of the area.
    fn in_band(&mut self, share: f32) -> Vec2 {
        self.random.point(-0.5, 0.5) * Vec2::new(share * self.area / BAND_WIDTH, BAND_WIDTH)
    }
}

pub(crate) fn uniform(stage: &mut Stage, _: usize) -> Mover {
    let center = stage.random.point(0.0, stage.side);
    stage.mover(center)
}

pub(crate) fn clustered(stage: &mut Stage, index: usize) -> Mover {
    let deviation = (stage.area / 1600.0).sqrt();
    let center = stage.sites[index % 32] * 50.0 * stage.side + stage.random.gaussian() * deviation;
    stage.mover(center)
}

pub(crate) fn mixed(stage: &mut Stage, index: usize) -> Mover {
    let mover = uniform(stage, index);
    let factor = (1.0 - stage.random.between(0.0, 1.0)).sqrt().recip();
    Mover {
        center: mover.center * 2.0,
        half: (mover.half * factor).min(Vec2::splat(stage.side / 4.0)),
        ..mover
    }
}

pub(crate) fn corridor(stage: &mut Stage, _: usize) -> Mover {
    let center = stage.in_band(1.0);
    stage.mover(center)
}

pub(crate) fn resting(stage: &mut Stage, index: usize) -> Mover {
    let mover = uniform(stage, index);
    Mover {
        velocity: if index.is_multiple_of(20) {
            mover.velocity
        } else {
            Vec2::ZERO
        },
        ..mover
    }
}

pub(crate) fn column(stage: &mut Stage, _: usize) -> Mover {
    let center = stage.in_band(1.0).perp();
    stage.mover(center)
}

pub(crate) fn diagonal(stage: &mut Stage, _: usize) -> Mover {
    let center = stage.in_band(1.0).rotate(Vec2::splat(FRAC_1_SQRT_2));
    stage.mover(center)
}

pub(crate) fn ring(stage: &mut Stage, _: usize) -> Mover {
    let radius = stage.area / BAND_WIDTH / TAU + stage.random.between(-0.5, 0.5) * BAND_WIDTH;
    let center = stage.random.direction() * radius;
    stage.mover(center)
}

pub(crate) fn cross(stage: &mut Stage, index: usize) -> Mover {
    let center = stage.in_band(0.5);
    stage.mover(if index.is_multiple_of(2) {
        center
    } else {
        center.perp()
    })
}

pub(crate) fn needles(stage: &mut Stage, index: usize) -> Mover {
    let mover = uniform(stage, index);
    let half = Vec2::new(stage.random.between(5.0, 15.0), 0.05);
    let half = if index.is_multiple_of(2) {
        half
    } else {
        Vec2::new(half.y, half.x)
    };
    Mover {
        center: mover.center * 7.0,
        half,
        ..mover
    }
}

pub(crate) fn tiles(stage: &mut Stage, index: usize) -> Mover {
    let columns = stage.bodies.isqrt();
    let center =
        Vec2::new((index % columns) as f32, (index / columns) as f32) / stage.density.sqrt();
    Mover {
        center,
        half: Vec2::splat(0.5),
        velocity: Vec2::new(0.125, 0.0625),
        respawn: None,
    }
}

pub(crate) fn piles(stage: &mut Stage, index: usize) -> Mover {
    let deviation = (stage.area / 3000.0).sqrt();
    let center = stage.sites[index % 16] * 2.0 * stage.side + stage.random.gaussian() * deviation;
    stage.mover(center)
}

pub(crate) fn stragglers(stage: &mut Stage, index: usize) -> Mover {
    if !index.is_multiple_of(100) {
        return uniform(stage, index);
    }
    let center = stage.random.direction() * libm::exp10f(stage.random.between(3.0, 12.0));
    stage.mover(center)
}

pub(crate) fn islands(stage: &mut Stage, index: usize) -> Mover {
    let island = Vec2::new((index % 2) as f32, (index / 2 % 2) as f32) * 100_000.0;
    let center = island + stage.random.point(0.0, stage.side / 2.0);
    stage.mover(center)
}

pub(crate) fn churn(stage: &mut Stage, index: usize) -> Mover {
    let mover = uniform(stage, index);
    // A quarter of the bodies are each replaced twice in sixteen frames: 3% in every frame.
    let respawn = index
        .is_multiple_of(4)
        .then(|| (stage.random.below(16), stage.random.point(0.0, stage.side)));
    Mover { respawn, ..mover }
}
