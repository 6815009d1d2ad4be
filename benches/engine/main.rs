//! Criterion benchmarks. `cargo bench -- frame` runs those whose names hold `frame`.

mod broad;
mod frame;
mod narrow;
mod queries;

use std::time::Duration;

use criterion::Criterion;
use jostle::{Body, BodyId, World};
use jostle_scenes::{Mix, Recipe, Scene, ShapeScene};

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .configure_from_args();
    broad::strategies(&mut criterion);
    narrow::pairings(&mut criterion);
    narrow::point_in_polygon(&mut criterion);
    frame::whole_frames(&mut criterion);
    queries::rays_among_moves(&mut criterion);
    criterion.final_summary();
}

/// A scene's shapes, a world that holds them, and their ids.
fn staged(scene: &str, bodies: usize, mix: Mix) -> (ShapeScene, World, Vec<BodyId>) {
    let scene = Scene::named(scene).expect("the scene is built in");
    let shaped = ShapeScene::new(&scene.bake(Recipe::new(bodies)), mix, 1);
    let mut world = World::new();
    let bodies = shaped.shapes.iter().zip(&shaped.poses[0]);
    let ids = bodies.map(|(shape, &pose)| world.insert(Body::new(shape.clone(), pose)));
    let ids = ids.collect::<Result<_, _>>().expect("the scenes are valid");
    (shaped, world, ids)
}
