use criterion::{Criterion, Throughput};
use jostle::{Body, Mask, Shape, ShapeError, Slide, Vec2, World};

const FRAMES: usize = 1_000;

fn levels() -> Result<[(&'static str, Shape); 3], ShapeError> {
    let is_solid = |x: u32, y: u32| y < 2 || (y == 2 && x.is_multiple_of(20));
    let hill = |x: f32| Vec2::new(x, 2.0 + 0.8 * (0.4 * x).sin());
    let mut hills: Vec<Vec2> = (0..=256).map(|x| hill(x as f32)).collect();
    hills.extend([Vec2::new(256.0, -1.0), Vec2::NEG_Y]);
    Ok([
        ("box", Shape::rectangle(Vec2::new(512.0, 4.0))?),
        (
            "tiles",
            Shape::tiles(Mask::from_fn(256, 64, is_solid)?, Vec2::ONE)?,
        ),
        ("hills", Shape::polygon(&hills)?),
    ])
}

/// A capsule that walks to and fro.
pub fn characters(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("moves");
    group.throughput(Throughput::Elements(FRAMES as u64));
    for (name, level) in levels().expect("the levels are valid") {
        let hero = Shape::capsule(Vec2::ZERO, Vec2::Y, 0.3).expect("the capsule is valid");
        let mut world = World::new();
        let bodies = [
            Body::new(level, Vec2::ZERO).with_static(true),
            Body::new(hero, Vec2::new(110.0, 4.0)),
        ];
        let [_, id] = bodies.map(|body| world.insert(body).expect("the bodies are valid"));
        let mut step = |frame: usize| {
            let motion = Vec2::new(if frame % 250 < 125 { 0.1 } else { -0.1 }, -0.1);
            world
                .move_and_slide(id, motion, Slide::side_view(Vec2::Y))
                .is_ok_and(|slid| slid.on_floor())
        };
        group.bench_function(name, |bencher| {
            bencher.iter(|| (0..FRAMES).filter(|&frame| step(frame)).count())
        });
    }
}
