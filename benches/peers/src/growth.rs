//! Costs that must follow the job: each case is timed in a small world and in one ten times as large.

use std::f64::consts::TAU;
use std::hint::black_box;
use std::time::Instant;

use jostle::glam::DVec2;
use jostle::{Body, BodyId, Filter, Ray, Shape, Vec2, World};

use crate::race::{Tally, Timing, print_head};
use crate::settings::Settings;
use crate::worlds::{VALID, insert_all};

/// A name, the smaller size, and the time of one step at a size.
type Case = (&'static str, usize, fn(usize) -> Timing);

/// Their steps do the same work at any size.
const FLAT: [Case; 6] = [
    ("an idle frame", 100_000, |count| resting(count, 0)),
    ("ten move among many", 100_000, |count| resting(count, 10)),
    ("ten statics replaced", 100_000, static_churn),
    ("a query and an insert", 100_000, query_before_insert),
    ("a ray past a pile", 10_000, |count| {
        beside_a_pile(count, true)
    }),
    ("the nearest past a pile", 10_000, |count| {
        beside_a_pile(count, false)
    }),
];

/// Their steps do work in proportion to the size.
const LINEAR: [Case; 12] = [
    ("coins on one spot", 10_000, |count| burst(count, 0.0)),
    ("bullets from one spot", 5_000, |count| burst(count, 5.0)),
    ("fast diagonals", 1_000, |count| diagonals(count, true)),
    ("balls by diagonal walls", 1_000, diagonal_walls),
    ("diagonal segments", 1_000, |count| diagonals(count, false)),
    ("convex contains convex", 1_000, |count| {
        polygons(count, [false, false], Question::Contains)
    }),
    ("convex contains concave", 1_000, |count| {
        polygons(count, [false, true], Question::Contains)
    }),
    ("concave contains concave", 1_000, |count| {
        polygons(count, [true, true], Question::Contains)
    }),
    ("relate, convex in a ring", 1_000, |count| {
        polygons(count, [true, false], Question::RelateInARing)
    }),
    ("relate, concave in a ring", 1_000, |count| {
        polygons(count, [true, true], Question::RelateInARing)
    }),
    ("distance, convex, concave", 1_000, |count| {
        polygons(count, [false, true], Question::Distance)
    }),
    ("distance, both concave", 1_000, |count| {
        polygons(count, [true, true], Question::Distance)
    }),
];

pub fn against_a_tenth(settings: &Settings) -> Vec<Tally> {
    let mut flat = Tally::new("The same step in ten times the world", 1.0 / 3.0, 1.0 / 3.0);
    let mut linear = Tally::new("Ten times the work", 1.0 / 20.0, 1.0 / 30.0);
    print_head("small", "ten times as large", "µs a step");
    for (cases, tally) in [(&FLAT[..], &mut flat), (&LINEAR[..], &mut linear)] {
        for &(name, size, time) in cases.iter().filter(|case| settings.includes(case.0)) {
            tally.compare(name, time(size).each(1000), time(10 * size).each(1000));
        }
    }
    vec![flat, linear]
}

/// The first steps, in which trees are built, do not count.
fn timed(steps: usize, mut step: impl FnMut(usize)) -> Timing {
    const WARM_UP: usize = 4;
    let mut time = |number: usize| {
        let start = Instant::now();
        step(number);
        start.elapsed().as_secs_f64()
    };
    let mut seconds: Vec<f64> = (0..WARM_UP + steps).map(&mut time).collect();
    seconds[WARM_UP..].sort_by(f64::total_cmp);
    Timing {
        median: seconds[WARM_UP + steps / 2],
        worst: seconds[WARM_UP + steps - 1],
    }
}

/// Points that cover a square evenly, with room for `count` at a density of one.
fn scatter(index: usize, count: usize) -> Vec2 {
    (DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2) * index as f64)
        .fract()
        .as_vec2()
        * (count as f32).sqrt()
}

fn ball(radius: f32, position: Vec2) -> Body {
    Body::new(Shape::circle(radius).expect(VALID), position)
}

fn scattered(count: usize, are_static: bool) -> (World, Vec<BodyId>) {
    let mut world = World::new();
    let ids = insert_all(
        &mut world,
        (0..count).map(|index| ball(0.55, scatter(index, count)).with_static(are_static)),
    );
    (world, ids)
}

fn resting(count: usize, moving: usize) -> Timing {
    let (mut world, ids) = scattered(count, false);
    timed(2500, |frame| {
        for (index, &id) in ids.iter().enumerate().skip(frame * moving).take(moving) {
            world
                .set_position(id, scatter(index, count) + 0.3)
                .expect(VALID);
        }
        world.detect().expect(VALID);
        black_box(world.events());
    })
}

fn static_churn(count: usize) -> Timing {
    let (mut world, ids) = scattered(count, true);
    world.insert(ball(0.5, Vec2::ZERO)).expect(VALID);
    timed(2500, |frame| {
        for (index, &id) in ids.iter().enumerate().skip(10 * frame).take(10) {
            let body = world.remove(id).expect(VALID);
            world
                .insert(body.with_pose(scatter(count + index, count)))
                .expect(VALID);
        }
        world.detect().expect(VALID);
    })
}

/// A step is a hundred of each.
fn query_before_insert(count: usize) -> Timing {
    let mut world = World::new();
    timed(count / 100, |step| {
        for position in (100 * step..100 * (step + 1)).map(|index| scatter(index, 16 * count)) {
            black_box(world.bodies_within(position, 0.5, Filter::ALL));
            world.insert(ball(0.5, position)).expect(VALID);
        }
    })
}

/// A step is a hundred queries.
fn beside_a_pile(count: usize, casts: bool) -> Timing {
    let (mut world, _) = scattered(1000, false);
    let spot = Vec2::splat(15.0);
    insert_all(
        &mut world,
        (0..count).map(|_| ball(2.0, spot).with_layers(2)),
    );
    timed(100, |_| {
        for point in (0..100).map(|index| spot + scatter(index, 1)) {
            if casts {
                black_box(world.cast_ray(Ray::new(point, Vec2::ONE), 9.0, Filter::layers(1)));
            } else {
                black_box(world.nearest(point, 3, Filter::layers(1)));
            }
        }
    })
}

/// Bodies that never meet each other set out from one spot.
fn burst(count: usize, speed: f32) -> Timing {
    let mut world = World::new();
    let body = ball(0.1, Vec2::ZERO)
        .with_layers(2)
        .with_layer_mask(1)
        .with_fast(speed > 0.0);
    let ids = insert_all(&mut world, (0..count).map(|_| body.clone()));
    timed(9, |frame| {
        for (index, &id) in ids.iter().enumerate() {
            world
                .teleport(id, Vec2::X * (frame % 2) as f32)
                .expect(VALID);
            world
                .set_position(
                    id,
                    Vec2::X * (frame % 2) as f32 + Vec2::from_angle(index as f32) * speed,
                )
                .expect(VALID);
        }
        world.detect().expect(VALID);
    })
}

/// Parallel paths or segments, each as long as the row of all is wide.
fn diagonals(count: usize, are_paths: bool) -> Timing {
    let diagonal = Vec2::splat(count as f32);
    let line = Shape::segment(Vec2::ZERO, diagonal).expect(VALID);
    let body = if are_paths {
        ball(0.1, Vec2::ZERO).with_fast(true)
    } else {
        Body::new(line, Vec2::ZERO)
    };
    let mut world = World::new();
    let ids = insert_all(
        &mut world,
        (0..count).map(|x| body.clone().with_pose(Vec2::X * x as f32)),
    );
    timed(9, |frame| {
        for (x, &id) in ids.iter().enumerate() {
            world
                .set_position(id, Vec2::X * x as f32 + diagonal * (frame % 2) as f32)
                .expect(VALID);
        }
        world.detect().expect(VALID);
    })
}

/// Parallel walls, and a ball between each two.
fn diagonal_walls(count: usize) -> Timing {
    let line = Shape::segment(Vec2::ZERO, Vec2::splat(count as f32)).expect(VALID);
    let mut world = World::new();
    insert_all(
        &mut world,
        (0..count).map(|x| Body::new(line.clone(), Vec2::X * x as f32).with_static(true)),
    );
    let ids = insert_all(&mut world, (0..count).map(|_| ball(0.1, Vec2::ZERO)));
    timed(9, |frame| {
        for (x, &id) in ids.iter().enumerate() {
            let along = (count / 2 + frame) as f32;
            world
                .set_position(id, Vec2::new(x as f32 + 0.5 + along, along))
                .expect(VALID);
        }
        world.detect().expect(VALID);
    })
}

enum Question {
    Contains,
    RelateInARing,
    Distance,
}

fn polygons(corners: usize, are_wavy: [bool; 2], question: Question) -> Timing {
    let radius = corners as f64 / 10.0;
    let ring = |radius: f64, is_wavy: bool| -> Vec<Vec2> {
        let wave = |at: f64| {
            if is_wavy {
                (at * 0.9).sin() * 0.4 + (at * 0.05).sin() * 3.0
            } else {
                0.0
            }
        };
        let corner = |at: f64| DVec2::from_angle(at / corners as f64 * TAU) * (radius + wave(at));
        (0..corners).map(|at| corner(at as f64).as_vec2()).collect()
    };
    let polygon = |ring: Vec<Vec2>, is_wavy: bool| {
        if is_wavy {
            Shape::polygon(&ring)
        } else {
            Shape::convex_hull(&ring)
        }
        .expect(VALID)
    };
    let outer = match question {
        Question::RelateInARing => {
            Shape::polygon_with_holes(&ring(radius + 9.0, true), &[ring(radius, true)])
                .expect(VALID)
        }
        _ => polygon(ring(radius, are_wavy[0]), are_wavy[0]),
    };
    let inner = polygon(ring(radius - 8.0, are_wavy[1]), are_wavy[1]);
    timed(3, |_| match question {
        Question::Contains => assert!(jostle::contains(&outer, Vec2::ZERO, &inner, Vec2::ZERO)),
        Question::RelateInARing => {
            _ = black_box(jostle::relate(&outer, Vec2::ZERO, &inner, Vec2::ZERO))
        }
        Question::Distance => {
            _ = black_box(jostle::distance(
                &outer,
                Vec2::ZERO,
                &inner,
                Vec2::X * 3.0 * radius as f32,
            ))
        }
    })
}
