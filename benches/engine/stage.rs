//! The scenes that the benchmarks share.

use jostle::{Body, BodyId, World};
use jostle_scenes::{Mix, Recipe, Scene, ShapeScene};

pub const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

/// A scene's shapes, a world that holds them, and their ids.
pub fn staged(scene: &str, bodies: usize, mix: Mix) -> (ShapeScene, World, Vec<BodyId>) {
    let scene = Scene::named(scene).expect("the scene is built in");
    let shaped = ShapeScene::new(&scene.bake(Recipe::new(bodies)), mix, 1);
    let mut world = World::new();
    let bodies = shaped.shapes.iter().zip(&shaped.poses[0]);
    let ids = bodies.map(|(shape, &pose)| world.insert(Body::new(shape.clone(), pose)));
    let ids = ids.collect::<Result<_, _>>().expect("the scenes are valid");
    (shaped, world, ids)
}
