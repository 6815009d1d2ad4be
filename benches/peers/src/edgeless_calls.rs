//! Queries and moves in a wide world and in one that wraps around, against the same in a plain one. It has no target.

use std::hint::black_box;

use jostle::{
    Body, BodyId, DVec2, Filter, Neighbors, Placement, Pose, Ray, Shape, Slide, Strategy, Vec2,
    WidePose, WorldOf,
};
use jostle_scenes::{Mix, Random, TILES_A_SIDE, caves};

use crate::race::{Tally, race_parts, timed};
use crate::settings::Settings;
use crate::worlds::{VALID, shape_scene};

const FAR: DVec2 = DVec2::splat(1e9);
const BODIES: usize = 100_000;
const CALLS: usize = 10_000;

#[derive(Clone, Copy)]
enum Call {
    Ray,
    Region,
    Nearest,
    Lists,
    Move,
    Relax,
}

/// Bodies in a square from zero to `side`.
struct Level {
    bodies: Vec<Body>,
    side: f32,
}

/// A pose of the plane, which the wide world has far out.
trait Far: Placement<Shape> {
    fn point(point: Vec2) -> Self::Point;
    fn ray(origin: Vec2, direction: Vec2) -> Ray<Self::Point>;
    fn body(body: &Body) -> Body<Shape, Self>;
}

impl Far for Pose {
    fn point(point: Vec2) -> Vec2 {
        point
    }

    fn ray(origin: Vec2, direction: Vec2) -> Ray<Vec2> {
        Ray::new(origin, direction)
    }

    fn body(body: &Body) -> Body {
        body.clone()
    }
}

impl Far for WidePose {
    fn point(point: Vec2) -> DVec2 {
        FAR + point.as_dvec2()
    }

    fn ray(origin: Vec2, direction: Vec2) -> Ray<DVec2> {
        Ray::new(<Self as Far>::point(origin), direction.as_dvec2())
    }

    fn body(body: &Body) -> Body<Shape, Self> {
        let position = <Self as Far>::point(body.pose().position());
        let pose = Self::from(body.pose()).with_position(position);
        body.clone().with_wide_pose(pose)
    }
}

pub fn against_plain(settings: &Settings) -> Vec<Tally> {
    let [circles, polygons] = [Mix::Circles, Mix::Both].map(Level::scattered);
    let map = Level::caves();
    let cases = [
        ("rays", &polygons, Call::Ray),
        ("map-rays", &map, Call::Ray),
        ("regions", &polygons, Call::Region),
        ("nearest", &polygons, Call::Nearest),
        ("lists", &circles, Call::Lists),
        ("moves", &map, Call::Move),
        ("relax-circles", &circles, Call::Relax),
        ("relax-polygons", &polygons, Call::Relax),
    ];
    println!(
        "{:<16} {:>9} {:>9}   (times as long as in a plain world)",
        "case", "wide", "wrapping"
    );
    for (name, level, call) in cases.into_iter().filter(|case| settings.includes(case.0)) {
        let [plain, wide, wrapping] = race_parts(
            [
                &mut level.step::<Pose>(settings, None, call),
                &mut level.step::<WidePose>(settings, None, call),
                &mut level.step::<Pose>(settings, Some(level.side), call),
            ],
            settings.budget(),
        );
        let [wide, wrapping] = [wide, wrapping].map(|time| time.median / plain.median);
        println!("{name:<16} {wide:>9.2} {wrapping:>9.2}");
    }
    Vec::new()
}

impl Level {
    fn scattered(mix: Mix) -> Self {
        let scene = shape_scene("uniform", BODIES, mix);
        let positions = || scene.poses[0].iter().map(Pose::position);
        let corner = positions().fold(Vec2::MAX, Vec2::min);
        let side = (positions().fold(Vec2::MIN, Vec2::max) - corner).max_element();
        let body = |(shape, pose): (&Shape, &Pose)| {
            Body::new(shape.clone(), pose.with_position(pose.position() - corner))
        };
        Self {
            bodies: scene.shapes.iter().zip(&scene.poses[0]).map(body).collect(),
            side,
        }
    }

    /// One character, and a map that fills the period.
    fn caves() -> Self {
        let character = Body::new(Shape::circle(0.3).expect(VALID), Vec2::ZERO);
        let map = Body::new(Shape::tiles(caves(), Vec2::ONE).expect(VALID), Vec2::ZERO);
        Self {
            bodies: vec![character, map.with_static(true)],
            side: TILES_A_SIDE as f32,
        }
    }

    /// Makes the same calls each time, and says how long they took.
    fn step<P: Far>(
        &self,
        settings: &Settings,
        period: Option<P::Real>,
        call: Call,
    ) -> impl FnMut() -> f64 {
        let mut world = WorldOf::<Shape, 2, P>::with_options(settings.options(Strategy::Auto));
        world.set_period([period; 2]).expect(VALID);
        let ids = world
            .insert_many(self.bodies.iter().map(P::body))
            .expect(VALID);
        let poses: Vec<P> = self
            .bodies
            .iter()
            .map(|body| P::body(body).pose())
            .collect();
        let mut random = Random::new(1);
        let starts: Vec<_> = (0..CALLS)
            .map(|_| (random.point(0.0, self.side), random.direction()))
            .collect();
        let mut lists = Neighbors::within(3.0);
        move || match call {
            Call::Lists => timed(|| world.find_neighbors(Filter::ALL, &mut lists).expect(VALID)),
            Call::Relax => {
                world.set_poses(&ids, &poses).expect(VALID);
                timed(|| world.relax(4).expect(VALID))
            }
            _ => timed(|| {
                starts
                    .iter()
                    .for_each(|&start| call.make(&mut world, ids[0], start))
            }),
        }
    }
}

impl Call {
    fn make<P: Far>(
        self,
        world: &mut WorldOf<Shape, 2, P>,
        character: BodyId,
        (start, way): (Vec2, Vec2),
    ) {
        let point = <P as Far>::point(start);
        match self {
            Self::Ray => _ = black_box(world.cast_ray(P::ray(start, way), 27.0, Filter::ALL)),
            Self::Region => _ = black_box(world.bodies_within(point, 2.0, Filter::ALL)),
            Self::Nearest => _ = black_box(world.nearest(point, 7, Filter::ALL)),
            Self::Move => {
                world.set_position(character, point).expect(VALID);
                black_box(
                    world
                        .move_and_slide(character, way, Slide::TOP_DOWN)
                        .expect(VALID),
                );
            }
            Self::Lists | Self::Relax => unreachable!("these are calls on all bodies"),
        }
    }
}
