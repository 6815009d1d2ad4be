//! A level with one character in it.

use jostle::{
    Aabb2, Body, BodyId, Mask, Pose, Shape, Slide, SlideOutcome, Vec2, World, glam::vec2,
};

pub const SIDE: Slide<'_> = Slide::side_view(Vec2::Y);

pub fn slab(min: [f32; 2], max: [f32; 2]) -> Shape {
    Shape::aabb(Aabb2::new(min, max)).unwrap()
}

pub fn area(corners: &[[f32; 2]]) -> Shape {
    Shape::polygon(&Vec::from_iter(corners.iter().copied().map(Vec2::from))).unwrap()
}

pub fn line(points: &[[f32; 2]]) -> Shape {
    Shape::polyline(&Vec::from_iter(points.iter().copied().map(Vec2::from))).unwrap()
}

/// Rows from the top down, parted by `/`.
pub fn map(picture: &str, side: f32) -> Shape {
    let rows: Vec<&[u8]> = picture.rsplit('/').map(str::as_bytes).collect();
    let mask = Mask::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        rows[y as usize][x as usize] == b'#'
    });
    Shape::tiles(mask.unwrap(), Vec2::splat(side)).unwrap()
}

pub fn cube() -> Shape {
    Shape::rectangle(Vec2::ONE).unwrap()
}

pub fn disc() -> Shape {
    Shape::circle(0.5).unwrap()
}

/// Each is 1 wide, and reaches 0.5 below its origin.
pub fn heroes() -> [Shape; 3] {
    [
        cube(),
        disc(),
        Shape::capsule(Vec2::ZERO, vec2(0.0, 0.8), 0.5).unwrap(),
    ]
}

pub fn wall(shape: Shape) -> Body {
    Body::new(shape, Pose::IDENTITY).with_static(true)
}

#[track_caller]
pub fn assert_near(found: Vec2, expected: [f32; 2]) {
    assert!(
        found.distance(expected.into()) < 1e-4,
        "{found} is not {expected:?}"
    );
}

pub struct Stage {
    pub world: World,
    pub hero: BodyId,
}

impl Stage {
    pub fn new(solids: impl IntoIterator<Item = Shape>, hero: Shape, at: [f32; 2]) -> Self {
        let mut world = World::new();
        crate::insert_all(&mut world, solids.into_iter().map(wall));
        let hero = world.insert(Body::new(hero, Vec2::from(at))).unwrap();
        Self { world, hero }
    }

    pub fn add(&mut self, body: Body) -> BodyId {
        self.world.insert(body).unwrap()
    }

    pub fn place_of(&self, id: BodyId) -> Vec2 {
        self.world.pose(id).unwrap().position()
    }

    pub fn at(&self) -> Vec2 {
        self.place_of(self.hero)
    }

    pub fn step(&mut self, motion: [f32; 2], slide: Slide<'_>) -> SlideOutcome {
        self.world
            .move_and_slide(self.hero, motion.into(), slide)
            .unwrap()
    }

    pub fn steps(&mut self, count: usize, motion: [f32; 2], slide: Slide<'_>) -> Vec<SlideOutcome> {
        (0..count).map(|_| self.step(motion, slide)).collect()
    }
}
