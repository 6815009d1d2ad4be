use std::f32::consts::TAU;

use criterion::{BenchmarkId, Criterion, Throughput};
use jostle::{Mask, Pose, Relation, Shape, ShapeError, Vec2};
use jostle_scenes::{Random, random_polygon};

const TESTS: usize = 1000;

/// A flower of seven petals, with a radius of about 1.
fn flower(corners: usize) -> Result<Shape, ShapeError> {
    let corner = |index: usize| {
        let angle = index as f32 / corners as f32 * TAU;
        Vec2::from_angle(angle) * (0.8 + 0.3 * (7.0 * angle).sin())
    };
    Shape::polygon(&(0..corners).map(corner).collect::<Vec<_>>())
}

fn shapes(random: &mut Random) -> Result<[(&'static str, Shape); 9], ShapeError> {
    let disc = Mask::from_fn(32, 32, |x, y| {
        Vec2::new(x as f32, y as f32).distance(Vec2::splat(15.5)) < 16.0
    })?;
    Ok([
        ("point", Shape::point(Vec2::ZERO)?),
        ("circle", Shape::circle(1.0)?),
        ("segment", Shape::segment(Vec2::NEG_X, Vec2::X)?),
        (
            "capsule",
            Shape::capsule(Vec2::NEG_X * 0.5, Vec2::X * 0.5, 0.5)?,
        ),
        ("box", Shape::rectangle(Vec2::splat(1.6))?),
        ("triangle", random_polygon(random, 3, 1.2)),
        ("polygon", random_polygon(random, 8, 1.0)),
        ("concave", flower(42)?),
        (
            "mask",
            Shape::tiles(disc, Vec2::splat(1.0 / 16.0))?.translated(Vec2::NEG_ONE)?,
        ),
    ])
}

/// `contact` for each kind of pair, at random poses where their boxes mostly overlap.
pub fn pairings(criterion: &mut Criterion) {
    let mut random = Random::new(1);
    let shapes = shapes(&mut random).expect("the shapes are valid");
    let mut pose = || Pose::new(random.point(-1.0, 1.0), random.between(0.0, TAU));
    let poses: Vec<[Pose; 2]> = (0..TESTS).map(|_| [pose(), pose()]).collect();
    let mut group = criterion.benchmark_group("contact");
    group.throughput(Throughput::Elements(TESTS as u64));
    for (index, (first, a)) in shapes.iter().enumerate() {
        for (second, b) in &shapes[index..] {
            let depth =
                |&[here, there]: &[Pose; 2]| Some(jostle::contact(a, here, b, there)?.depth());
            group.bench_function(BenchmarkId::new(*first, second), |bencher| {
                bencher.iter(|| poses.iter().filter_map(depth).sum::<f32>())
            });
        }
    }
}

/// How a test of a point grows with a concave polygon's corners.
pub fn point_in_polygon(criterion: &mut Criterion) {
    let mut random = Random::new(2);
    let points: Vec<Pose> = (0..TESTS).map(|_| random.point(-1.1, 1.1).into()).collect();
    let mut group = criterion.benchmark_group("point_in_polygon");
    group.throughput(Throughput::Elements(TESTS as u64));
    for corners in [1_000, 100_000] {
        let mut polygon = None;
        group.bench_function(BenchmarkId::from_parameter(corners), |bencher| {
            let polygon =
                polygon.get_or_insert_with(|| flower(corners).expect("the flower is valid"));
            let is_inside = |&&point: &&Pose| {
                jostle::relate(&Shape::default(), point, polygon, Pose::IDENTITY) != Relation::Apart
            };
            bencher.iter(|| points.iter().filter(is_inside).count());
        });
    }
}
