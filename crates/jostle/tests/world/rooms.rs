//! Random closed rooms, each built in all the ways in which one surface can be cut up.

use jostle::{Aabb2, Body, BodyId, Mask, Pose, Relation, Shape, Vec2, World, relate};
use jostle_scenes::Random;

const SIZE: [u32; 2] = [16, 10];

/// The size of a tile, and how many tiles from the origin the room lies.
const PLACES: [(f32, f32); 6] = [
    (1.0, 0.0),
    (0.1, 0.0),
    (32.0, 0.0),
    (1.0, 1000.0),
    (0.013, 300.0),
    (700.0, -100.0),
];

pub struct Room {
    pub seed: u64,
    pub scale: f32,
    pub origin: Vec2,
    /// The first is one body with an area.
    pub builds: Vec<(&'static str, Vec<Body>)>,
}

pub fn rooms(count: u64) -> impl Iterator<Item = (Room, Random)> {
    (0..count).map(|seed| {
        let mut random = Random::new(seed);
        let (scale, distance) = PLACES[(seed / 2) as usize % PLACES.len()];
        let origin = Vec2::new(1.0, -0.7) * distance * scale;
        let builds = if seed % 2 == 0 {
            cave(&mut random, scale)
        } else {
            hills(&mut random, scale)
        };
        let place = |shape| Body::new(shape, origin).with_static(true);
        let builds = builds
            .into_iter()
            .map(|(name, shapes)| (name, shapes.into_iter().map(place).collect()))
            .collect();
        (
            Room {
                seed,
                scale,
                origin,
                builds,
            },
            random,
        )
    })
}

type Builds = Vec<(&'static str, Vec<Shape>)>;

fn builds(whole: Shape, lines: &[Vec<Vec2>], pieces: Vec<Shape>) -> Builds {
    vec![
        ("whole", vec![whole]),
        (
            "polylines",
            lines
                .iter()
                .map(|line| Shape::polyline(line).unwrap())
                .collect(),
        ),
        ("compound", vec![Shape::compound(pieces.clone()).unwrap()]),
        ("separate", pieces),
    ]
}

fn cave(random: &mut Random, scale: f32) -> Builds {
    let [width, height] = SIZE;
    let is_border = |x, y| x == 0 || y == 0 || x == width - 1 || y == height - 1;
    let cells: Vec<bool> = (0..width * height)
        .map(|k| is_border(k % width, k / width) || random.below(100) < 18)
        .collect();
    let map = Shape::tiles(
        Mask::from_bools(width, height, &cells).unwrap(),
        Vec2::splat(scale),
    )
    .unwrap();
    let corner = |x: u32, y: u32| Vec2::new(x as f32, y as f32) * scale;
    let boxes = (0..width * height)
        .filter(|&k| cells[k as usize])
        .map(|k| (k % width, k / width));
    let boxes =
        boxes.map(|(x, y)| Shape::aabb(Aabb2::new(corner(x, y), corner(x + 1, y + 1))).unwrap());
    let outline = map.outline().unwrap();
    let mut builds = builds(map, &outline, boxes.collect());
    builds.push(("polygon", vec![Shape::even_odd(&outline).unwrap()]));
    builds
}

/// A floor of flats, gentle and steep slopes and cliffs, under a roof that comes down in places.
fn hills(random: &mut Random, scale: f32) -> Builds {
    let [width, height] = SIZE.map(|side| side as f32);
    let at = |x: f32, y: f32| Vec2::new(x, y) * scale;
    let mut pieces = Vec::new();
    let mut ground = |low: f32, high: f32, back: f32| {
        let mut line = vec![at(1.0, random.between(low, high))];
        while line[line.len() - 1].x < (width - 1.0) * scale {
            let mut from = line[line.len() - 1];
            if line.len() > 1 && random.below(8) == 0 {
                from.y = random.between(low, high) * scale;
                line.push(from);
            }
            let run = [0.25, 0.5, 1.0, 2.0][random.below(4)];
            let slope =
                [0.0, 0.0, 0.05, 0.3, 0.7, 2.5][random.below(6)] * random.between(-1.0, 1.0);
            let to = at(
                ((from.x / scale * 4.0).round() / 4.0 + run).min(width - 1.0),
                0.0,
            );
            let to = to.with_y((from.y + slope * run * scale).clamp(low * scale, high * scale));
            pieces.push(
                Shape::convex_hull(&[from, to, to.with_y(back * scale), from.with_y(back * scale)])
                    .unwrap(),
            );
            line.push(to);
        }
        line
    };
    let mut ring = ground(1.0, 4.0, 0.0);
    ring.extend(ground(4.5, 8.0, height).into_iter().rev());
    for x in [0.0, width - 1.0] {
        pieces.push(Shape::aabb(Aabb2::new(at(x, 0.0), at(x + 1.0, height))).unwrap());
    }
    let outside = [
        at(0.0, 0.0),
        at(width, 0.0),
        at(width, height),
        at(0.0, height),
    ];
    let whole = Shape::polygon_with_holes(&outside, &[&ring]).unwrap();
    ring.push(ring[0]);
    builds(whole, &[ring], pieces)
}

impl Room {
    pub fn solid(&self) -> &Shape {
        self.builds[0].1[0].shape()
    }

    /// A box, a ball and a capsule, of about `size` tiles across.
    pub fn heroes(&self, size: f32) -> [(&'static str, Shape); 3] {
        let half = 0.5 * size * self.scale;
        [
            ("box", Shape::rectangle(Vec2::splat(2.0 * half)).unwrap()),
            ("ball", Shape::circle(half).unwrap()),
            (
                "capsule",
                Shape::capsule(Vec2::NEG_Y * half, Vec2::Y * half, 0.7 * half).unwrap(),
            ),
        ]
    }

    pub fn is_clear(&self, shape: &Shape, pose: impl Into<Pose>) -> bool {
        relate(self.solid(), self.origin, shape, pose) == Relation::Apart
    }

    pub fn free_place(&self, shape: &Shape, angle: f32, random: &mut Random) -> Pose {
        let mut anywhere =
            || Vec2::new(random.between(1.0, 15.0), random.between(1.0, 9.0)) * self.scale;
        let poses = std::iter::repeat_with(|| Pose::new(self.origin + anywhere(), angle));
        poses
            .into_iter()
            .find(|&pose| self.is_clear(shape, pose))
            .unwrap()
    }

    /// Whether a point lies in the open, within the outer walls.
    pub fn holds(&self, point: Vec2) -> bool {
        let bounds = self.solid().bounds(self.origin);
        bounds.contains(&Aabb2::new(point, point))
            && relate(self.solid(), self.origin, &Shape::default(), point) != Relation::Overlapping
    }

    /// A few units in the last place of its coordinates.
    pub fn rounding(&self) -> f32 {
        8.0 * f32::EPSILON * (self.origin.abs().max_element() + 32.0 * self.scale)
    }

    /// A world for each build, with `body` in it.
    pub fn worlds(&self, body: &Body) -> Vec<(&'static str, World, BodyId)> {
        let with = |(name, solids): &(&'static str, Vec<Body>)| {
            let mut world = World::new();
            crate::insert_all(&mut world, solids.iter().cloned());
            let id = world.insert(body.clone()).unwrap();
            (*name, world, id)
        };
        self.builds.iter().map(with).collect()
    }
}
