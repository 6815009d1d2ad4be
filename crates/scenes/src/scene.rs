use glam::Vec3;
use jostle_geometry::{Aabb2, Aabb3};

use crate::layouts::{self, Mover, Stage};
use crate::recipe::FRAMES_OUTWARD;
use crate::{Random, Recipe};

/// A way to lay out and move bodies.
#[derive(Clone, Copy, Debug)]
pub struct Scene {
    /// What `--scene` calls it.
    pub name: &'static str,
    /// One line on what it holds.
    pub summary: &'static str,
    body: fn(&mut Stage, usize) -> Mover,
}

const fn scene(
    name: &'static str,
    summary: &'static str,
    body: fn(&mut Stage, usize) -> Mover,
) -> Scene {
    Scene {
        name,
        summary,
        body,
    }
}

impl Scene {
    /// The five everyday scenes.
    pub const STANDARD: [Self; 5] = [
        scene(
            "uniform",
            "a square with about one pair a body",
            layouts::uniform,
        ),
        scene(
            "clustered",
            "32 dense clusters, far apart",
            layouts::clustered,
        ),
        scene("mixed", "sizes with a heavy tail", layouts::mixed),
        scene("corridor", "a band 20 wide along x", layouts::corridor),
        scene(
            "resting",
            "uniform, with one body in twenty moving",
            layouts::resting,
        ),
    ];

    /// Scenes made to trouble strips, grids and kept indexes.
    pub const UNKIND: [Self; 10] = [
        scene("column", "a band 20 wide along y", layouts::column),
        scene(
            "diagonal",
            "a band 20 wide at 45 degrees",
            layouts::diagonal,
        ),
        scene("ring", "a band 20 wide, bent into a circle", layouts::ring),
        scene("cross", "two bands at a right angle", layouts::cross),
        scene(
            "needles",
            "long thin bodies, flat and upright",
            layouts::needles,
        ),
        scene(
            "tiles",
            "a scrolling sheet of squares that touch exactly",
            layouts::tiles,
        ),
        scene(
            "piles",
            "16 heaps with about fifteen pairs a body",
            layouts::piles,
        ),
        scene(
            "stragglers",
            "uniform, with one body in a hundred up to 10^12 away",
            layouts::stragglers,
        ),
        scene("islands", "four squares, 100,000 apart", layouts::islands),
        scene(
            "churn",
            "uniform, with bodies removed and spawned in every frame",
            layouts::churn,
        ),
    ];

    /// Every scene.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::STANDARD.into_iter().chain(Self::UNKIND)
    }

    /// The scene of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|scene| scene.name == name)
    }

    /// The boxes of each frame.
    pub fn bake(&self, recipe: Recipe) -> Vec<Vec<Aabb2>> {
        let mut stage = Stage::new(recipe);
        let mut movers: Vec<Mover> = (0..recipe.bodies)
            .map(|index| (self.body)(&mut stage, index))
            .collect();
        stage.random.shuffle(&mut movers);
        let frame = |frame: usize| {
            movers
                .iter()
                .map(|mover| mover.at(frame, swing(frame)))
                .collect::<Vec<_>>()
        };
        if movers.iter().all(|mover| mover.respawn.is_none()) {
            return (0..recipe.frames).map(frame).collect();
        }
        let with_changing_count = |number: usize| {
            let mut boxes = frame(number);
            boxes.truncate(recipe.bodies - recipe.bodies * (number % 4) / 200);
            boxes
        };
        (0..recipe.frames).map(with_changing_count).collect()
    }
}

/// How many frames' motion a body is from its start.
pub(crate) fn swing(frame: usize) -> f32 {
    let phase = frame % (2 * FRAMES_OUTWARD);
    phase.min(2 * FRAMES_OUTWARD - phase) as f32 - FRAMES_OUTWARD as f32 / 2.0
}

/// The `uniform` scene in three dimensions: a cube with about one pair a body.
pub fn space_frames(recipe: Recipe) -> Vec<Vec<Aabb3>> {
    let mut random = Random::new(recipe.seed);
    let side = libm::cbrtf(4.0 * recipe.bodies as f32 / recipe.density);
    let movers: Vec<[Vec3; 3]> = (0..recipe.bodies)
        .map(|_| {
            [
                random.point3(0.0, side),
                random.point3(0.5, 1.5),
                random.point3(-0.2, 0.2),
            ]
        })
        .collect();
    let frame = |frame: usize| {
        let at = |&[start, size, velocity]: &[Vec3; 3]| {
            Aabb3::from_center(start + velocity * swing(frame), size)
        };
        movers.iter().map(at).collect()
    };
    (0..recipe.frames).map(frame).collect()
}
