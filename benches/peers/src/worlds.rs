//! What the races of whole worlds share.

use jostle::{Body, BodyId, Dimension, Options, Placement, Pose, World, WorldOf};
use jostle_scenes::{Mix, Recipe, Scene, ShapeScene};

use crate::race::{Entrant, entrant_of};

pub const VALID: &str = "the scenes are valid";

/// A built-in scene, or `slow`, which is `uniform` at a fiftieth of its speed.
pub fn shape_scene(scene: &str, bodies: usize, mix: Mix) -> ShapeScene {
    if scene == "slow" {
        return slowed(shape_scene("uniform", bodies, mix));
    }
    let scene = Scene::named(scene).expect("the scene is built in");
    ShapeScene::new(&scene.bake(Recipe::new(bodies)), mix, 1)
}

fn slowed(shaped: ShapeScene) -> ShapeScene {
    /// Out and back, and long enough for fat boxes to be outgrown.
    const FRAMES: usize = 64;
    let frame = |number: usize| {
        let share = number.min(FRAMES - number) as f32 / 50.0;
        let toward = |(from, to): (&Pose, &Pose)| {
            let angle = from.angle() + (to.angle() - from.angle()) * share;
            Pose::new(from.position().lerp(to.position(), share), angle)
        };
        shaped.poses[0]
            .iter()
            .zip(&shaped.poses[1])
            .map(toward)
            .collect()
    };
    ShapeScene {
        poses: (0..FRAMES).map(frame).collect(),
        shapes: shaped.shapes,
    }
}

pub fn insert_all<S: Dimension<D>, const D: usize>(
    world: &mut WorldOf<S, D>,
    bodies: impl Iterator<Item = Body<S>>,
) -> Vec<BodyId> {
    bodies
        .map(|body| world.insert(body).expect(VALID))
        .collect()
}

pub fn world_of(shaped: &ShapeScene, options: Options) -> (World, Vec<BodyId>) {
    let mut world = World::with_options(options);
    let posed = shaped.shapes.iter().zip(&shaped.poses[0]);
    let ids = insert_all(
        &mut world,
        posed.map(|(shape, &pose)| Body::new(shape.clone(), pose)),
    );
    (world, ids)
}

pub fn contact_pairs<S: Dimension<D>, const D: usize, P: Placement<S>>(
    world: &WorldOf<S, D, P>,
) -> Vec<[u32; 2]> {
    let ids = world
        .contacts()
        .iter()
        .map(|contact| [contact.a(), contact.b()]);
    ids.map(|pair| pair.map(|id| id.index() as u32)).collect()
}

/// Plays a scene with `set_poses` and `detect`.
pub fn frames_of(shaped: &ShapeScene, options: Options) -> Entrant<'_> {
    entrant_of(
        world_of(shaped, options),
        |(world, ids), frame| {
            world.set_poses(ids, &shaped.poses[frame]).expect(VALID);
            world.detect().expect(VALID);
        },
        |(world, _)| contact_pairs(world),
    )
}

/// A world that gives the bodies `ids` the poses of each frame, and detects.
pub fn posed_in_turn<'a, S: Dimension<D>, const D: usize, P: Placement<S>>(
    world: WorldOf<S, D, P>,
    ids: Vec<BodyId>,
    frames: impl AsRef<[Vec<P>]> + 'a,
) -> Entrant<'a> {
    entrant_of(
        world,
        move |world, frame| {
            world.set_poses(&ids, &frames.as_ref()[frame]).expect(VALID);
            world.detect().expect(VALID);
        },
        contact_pairs,
    )
}
