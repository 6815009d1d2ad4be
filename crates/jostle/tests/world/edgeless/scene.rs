//! Random bodies in a box by the origin, and a world that has them far from there, or at any of their images.

use std::array;

use jostle::{Body, BodyId, Options, Placement, Strategy, WorldOf};
use jostle_scenes::Random;

use super::{BODIES, D, Pose, Shape, V, W, WidePose, random_shape, turned_at};

pub const SIDE: f32 = 24.0;
/// Positions are multiples of its inverse, so that their images and far copies are exact.
const GRID: f32 = 1024.0;
/// The tag of bodies that lie in far clusters, and meet nothing.
const DECOY: u64 = 1;

pub trait Precision: Placement<Shape> {
    fn point_of(point: W) -> Self::Point;
    fn exact(point: Self::Point) -> W;
    fn pose_of(turned: Pose, position: W) -> Self;
    fn position_of(self) -> W;
    fn body_of(body: Body<Shape>, pose: Self) -> Body<Shape, Self>;
    fn length_of(length: f32) -> Self::Real;
}

impl Precision for Pose {
    fn point_of(point: W) -> V {
        narrowed(point)
    }
    fn exact(point: V) -> W {
        point.into()
    }
    fn pose_of(turned: Pose, position: W) -> Self {
        turned.with_position(narrowed(position))
    }
    fn position_of(self) -> W {
        self.position().into()
    }
    fn body_of(body: Body<Shape>, pose: Self) -> Body<Shape> {
        body.with_pose(pose)
    }
    fn length_of(length: f32) -> f32 {
        length
    }
}

impl Precision for WidePose {
    fn point_of(point: W) -> W {
        point
    }
    fn exact(point: W) -> W {
        point
    }
    fn pose_of(turned: Pose, position: W) -> Self {
        Self::from(turned).with_position(position)
    }
    fn position_of(self) -> W {
        self.position()
    }
    fn body_of(body: Body<Shape>, pose: Self) -> Body<Shape, Self> {
        body.with_wide_pose(pose)
    }
    fn length_of(length: f32) -> f64 {
        length.into()
    }
}

pub fn narrowed(point: W) -> V {
    point.to_array().map(|x| x as f32).into()
}

pub fn on_grid(random: &mut Random, low: f32, high: f32) -> V {
    array::from_fn(|_| (random.between(low, high) * GRID).round() / GRID).into()
}

pub fn moved(pose: Pose, way: V) -> Pose {
    pose.with_position(pose.position() + way)
}

pub struct Scene<P: Precision> {
    pub world: WorldOf<Shape, D, P>,
    /// As they lie by the origin. The index of each is that of its id.
    pub bodies: Vec<Body<Shape>>,
    pub ids: Vec<BodyId>,
    /// Zero where an axis is open.
    pub period: V,
    pub random: Random,
    /// Where the world has the origin.
    shift: W,
}

/// Runs a generic function on scenes of each kind: wide, wrapping, and both.
macro_rules! on_scenes {
    ($seeds:expr, $test:ident) => {
        for seed in 0..$seeds {
            println!("seed {seed}");
            $test(Scene::<super::WidePose>::new(seed, true, false));
            $test(Scene::<super::Pose>::new(seed, false, true));
            $test(Scene::<super::WidePose>::new(seed, true, true));
        }
    };
}
pub(super) use on_scenes;

impl<P: Precision> Scene<P> {
    pub fn new(seed: u64, is_far: bool, wraps: bool) -> Self {
        let mut random = Random::new(seed);
        let open_axis = random.below(2 * D);
        let period = V::from(array::from_fn(|axis| {
            if wraps && axis != open_axis {
                SIDE
            } else {
                0.0
            }
        }));
        let whole_number = |random: &mut Random| {
            (10_f64.powf(random.between(5.0, 12.0).into())).round() * [1.0, -1.0][random.below(2)]
        };
        let shift = W::from(array::from_fn(|_| {
            if is_far {
                whole_number(&mut random)
            } else {
                0.0
            }
        }));
        let strategy = Strategy::ALL[seed as usize % Strategy::ALL.len()];
        let mut world = WorldOf::with_options(Options::from(if seed.is_multiple_of(2) {
            Strategy::Auto
        } else {
            strategy
        }));
        world
            .set_period(
                period
                    .to_array()
                    .map(|length| (length > 0.0).then(|| P::length_of(length))),
            )
            .unwrap();
        let mut scene = Self {
            world,
            bodies: Vec::new(),
            ids: Vec::new(),
            period,
            random,
            shift,
        };
        for _ in 0..BODIES {
            let pose = scene.random_pose();
            let random = &mut scene.random;
            let body = Body::new(random_shape(random), pose)
                .with_static(random.below(4) == 0)
                .with_sensor(random.below(10) == 0)
                .with_layers(1 << random.below(2))
                .with_layer_mask(if seed.is_multiple_of(3) && random.below(3) == 0 {
                    1
                } else {
                    u64::MAX
                });
            let pose = scene.anywhere(pose);
            scene
                .ids
                .push(scene.world.insert(P::body_of(body.clone(), pose)).unwrap());
            scene.bodies.push(body);
        }
        if is_far && !wraps && seed % 2 == 1 {
            for _ in 0..3 {
                let middle = W::from(array::from_fn(|_| whole_number(&mut scene.random)));
                for place in 0..BODIES {
                    let body = Body::new(random_shape(&mut scene.random), V::ZERO).with_tag(DECOY);
                    let pose = P::pose_of(Pose::IDENTITY, middle + 20.0 * place as f64);
                    scene.world.insert(P::body_of(body, pose)).unwrap();
                }
            }
        }
        scene
    }

    /// A third are whole numbers, so that shapes often just touch.
    pub fn random_pose(&mut self) -> Pose {
        let position = on_grid(&mut self.random, 0.0, SIDE);
        match self.random.below(3) {
            0 => position.round().into(),
            _ => turned_at(position, &mut self.random),
        }
    }

    /// `pose` in the world.
    pub fn far(&self, pose: Pose) -> P {
        P::pose_of(pose, self.shift + W::from(pose.position()))
    }

    /// The same, or often an image of that.
    pub fn anywhere(&mut self, pose: Pose) -> P {
        let periods = on_grid(&mut self.random, -3.0, 3.0).round() * self.random.below(2) as f32;
        self.far(moved(pose, periods * self.period))
    }

    /// Gives a body a pose, which is first brought into the box.
    pub fn place(&mut self, index: usize, pose: Pose) {
        let periods = (pose.position() / SIDE).floor();
        let pose = moved(pose, -periods * self.period);
        self.bodies[index] = self.bodies[index].clone().with_pose(pose);
        let pose = self.anywhere(pose);
        self.world.set_pose(self.ids[index], pose).unwrap();
    }

    /// A point of the world as it lies by the origin.
    pub fn near(&self, point: W) -> V {
        narrowed(point - self.shift)
    }

    /// How far a point of the world is from the nearest image of a point by the origin.
    pub fn miss(&self, point: W, expected: V) -> f32 {
        let way = self.near(point) - expected;
        (way - (way / SIDE).round() * self.period).length()
    }

    /// The shifts of up to so many periods on each axis, of which the first is zero.
    pub fn images(&self, periods: i8) -> Vec<V> {
        let mut shifts = vec![V::ZERO];
        for axis in (0..D).filter(|&axis| self.period[axis] > 0.0) {
            let steps = (1..=periods).flat_map(|step| [step, -step]);
            let further = steps.flat_map(|step| {
                shifts
                    .iter()
                    .map(move |&shift| shift + V::AXES[axis] * SIDE * f32::from(step))
            });
            shifts.extend(further.collect::<Vec<_>>());
        }
        shifts
    }

    /// A plain, open world with those images of all bodies. A tag is the index of the body, and the first ids are
    /// those of the scene.
    pub fn unrolled(&self, periods: i8) -> WorldOf<Shape, D> {
        let mut world = WorldOf::new();
        for shift in self.images(periods) {
            let image = |(body, tag): (&Body<Shape>, u64)| {
                body.clone()
                    .with_pose(moved(body.pose(), shift))
                    .with_tag(tag)
            };
            world
                .insert_many(self.bodies.iter().zip(0..).map(image))
                .unwrap();
        }
        world
    }
}
