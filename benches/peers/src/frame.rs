//! Whole frames: new poses in, manifolds out.

use boxdd_sys::ffi::b2LocalManifold;
use jostle::{Aabb2, Body, BodyId, Options, Strategy, World};
use jostle_scenes::{Mix, ShapeScene};
use rapier2d::prelude::{
    ActiveCollisionTypes, BroadPhaseBvh, ColliderBuilder, ColliderSet, CollisionPipeline,
    IslandManager, NarrowPhase, RigidBodySet,
};
use rayon::prelude::*;

use crate::boxes::{Broad, Broccoli, Parry2, parallel};
use crate::broad::per_body;
use crate::race::{Entrant, Tally, entrant_of, nearly_same_pairs, race};
use crate::settings::Settings;
use crate::shapes::{Box2dShape, Transform, baked, parry_pose, parry_shape, shape_scene};

/// Each scene has a row of its own: in `resting` a peer may redo work that jostle skips.
const SCENES: [(&str, &str); 2] = [("uniform", "all moving"), ("resting", "mostly at rest")];

pub fn against_the_fastest(settings: &Settings) -> Vec<Tally> {
    let tally = |motion: &str| Tally::new(&format!("Frame, {motion}, against Box2D"), 3.0, 2.0);
    run(settings, 100_000, tally, |shaped| {
        vec![
            glued(shaped, Broccoli::default()),
            glued(shaped, Parry2::new(false)),
            glued(shaped, Parry2::new(true)),
        ]
    })
}

pub fn against_rapier(settings: &Settings) -> Vec<Tally> {
    let tally = |motion: &str| Tally::new(&format!("Frame, {motion}, against rapier"), 10.0, 5.0);
    run(settings, 20_000, tally, |shaped| vec![rapier(shaped)])
}

fn run(
    settings: &Settings,
    bodies: usize,
    new_tally: fn(&str) -> Tally,
    peers: fn(&ShapeScene) -> Vec<Entrant<'_>>,
) -> Vec<Tally> {
    println!(
        "{:<9} {:<8} {:>9} {:>9} {:>7}   (ns a body)",
        "scene", "shapes", "peer", "jostle", "ratio"
    );
    let mut tallies = Vec::new();
    for (scene, motion) in SCENES {
        let mut tally = new_tally(motion);
        for mix in [Mix::Circles, Mix::Both] {
            let shaped = shape_scene(scene, bodies, mix);
            let mut entrants = vec![ours(&shaped, settings.options(Strategy::Auto))];
            entrants.extend(peers(&shaped));
            let seconds = race(
                &mut entrants,
                shaped.poses.len(),
                settings.budget(),
                |answers| nearly_same_pairs(answers, 0.01),
            );
            let times = per_body(seconds, bodies);
            let peer = times[1..].iter().copied().fold(f64::MAX, f64::min);
            let ratio = tally.add(peer / times[0]);
            println!(
                "{scene:<9} {:<8} {peer:>9.1} {:>9.1} {ratio:>7.2}",
                mix.name(),
                times[0]
            );
        }
        tallies.push(tally);
    }
    tallies
}

pub fn world_of(shaped: &ShapeScene, options: Options) -> (World, Vec<BodyId>) {
    let mut world = World::with_options(options);
    let bodies = shaped
        .shapes
        .iter()
        .zip(&shaped.poses[0])
        .map(|(shape, &pose)| Body::new(shape.clone(), pose));
    let ids = bodies
        .map(|body| world.insert(body).expect("the scenes are valid"))
        .collect();
    (world, ids)
}

/// Calls `set_pose` for each body, which is the plain way and not the batch.
fn ours(shaped: &ShapeScene, options: Options) -> Entrant<'_> {
    entrant_of(
        world_of(shaped, options),
        |(world, ids), frame| {
            let moved = ids
                .iter()
                .zip(&shaped.poses[frame])
                .try_for_each(|(&id, &pose)| world.set_pose(id, pose));
            moved
                .and_then(|()| world.detect())
                .expect("the scenes are valid");
        },
        |(world, _)| {
            world
                .contacts()
                .iter()
                .map(|contact| [contact.a(), contact.b()].map(|id| id.index() as u32))
                .collect()
        },
    )
}

/// What a user would write: boxes, a peer's broad phase, and Box2D's manifolds, under rayon.
fn glued<'a>(shaped: &ShapeScene, broad: impl Broad<2> + 'a) -> Entrant<'a> {
    let shapes: Vec<Box2dShape> = shaped.shapes.iter().map(Into::into).collect();
    let frames = baked(shaped, |pose| Transform::from(pose));
    entrant_of(
        (
            broad,
            Vec::<Aabb2>::new(),
            Vec::<Option<b2LocalManifold>>::new(),
        ),
        move |(broad, boxes, manifolds), frame| {
            let at = &frames[frame];
            fill(boxes, shapes.len(), |index| {
                shapes[index].bounds(&at[index])
            });
            broad.update(boxes);
            let pairs = broad.pairs();
            fill(manifolds, pairs.len(), |index| {
                let [a, b] = pairs[index].map(|body| body as usize);
                shapes[a].collide(&at[a], &shapes[b], &at[b])
            });
        },
        |(broad, _, manifolds)| {
            broad
                .pairs()
                .iter()
                .zip(manifolds)
                .filter_map(|(&pair, manifold)| manifold.map(|_| pair))
                .collect()
        },
    )
}

/// Replaces `list` with `item(0)` to `item(len - 1)`, under rayon if there are threads.
pub fn fill<T: Send>(list: &mut Vec<T>, len: usize, item: impl Fn(usize) -> T + Send + Sync) {
    if parallel() {
        (0..len)
            .into_par_iter()
            .with_min_len(256)
            .map(item)
            .collect_into_vec(list);
    } else {
        list.clear();
        list.extend((0..len).map(item));
    }
}

/// Colliders without rigid bodies. Only those that have moved are touched.
fn rapier<'a>(shaped: &ShapeScene) -> Entrant<'a> {
    let frames = baked(shaped, parry_pose);
    let mut colliders = ColliderSet::new();
    let builders = shaped
        .shapes
        .iter()
        .zip(&frames[0])
        .map(|(shape, &pose)| ColliderBuilder::new(parry_shape(shape)).position(pose));
    let handles: Vec<_> = builders
        .map(|builder| {
            colliders.insert(builder.active_collision_types(ActiveCollisionTypes::all()))
        })
        .collect();
    entrant_of(
        (
            CollisionPipeline::new(),
            IslandManager::new(),
            BroadPhaseBvh::new(),
            NarrowPhase::new(),
            RigidBodySet::new(),
            colliders,
        ),
        move |(pipeline, islands, broad, narrow, bodies, colliders), frame| {
            for (&handle, pose) in handles.iter().zip(&frames[frame]) {
                if colliders[handle].position() != pose {
                    colliders[handle].set_position(*pose);
                }
            }
            pipeline.step(0.0, islands, broad, narrow, bodies, colliders, &(), &());
        },
        |(_, _, _, narrow, ..)| {
            let touching = narrow
                .contact_pairs()
                .filter(|pair| pair.has_any_active_contact());
            touching
                .map(|pair| {
                    [pair.collider1, pair.collider2].map(|handle| handle.into_raw_parts().0)
                })
                .collect()
        },
    )
}
