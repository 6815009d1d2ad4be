//! Whole frames: new poses in, manifolds out.

use boxdd_sys::ffi::b2LocalManifold;
use jostle::{Aabb2, Strategy};
use jostle_scenes::{Mix, ShapeScene};
use rapier2d::prelude::{
    ActiveCollisionTypes, BroadPhaseBvh, ColliderBuilder, ColliderSet, CollisionPipeline,
    IslandManager, NarrowPhase, RigidBodySet,
};
use rayon::prelude::*;

use crate::boxes::{Broad, Broccoli, Fat, Parry2, parallel};
use crate::race::{Entrant, Tally, Timing, entrant_of, nearly_same_pairs, print_head, race};
use crate::settings::Settings;
use crate::shapes::{Box2dShape, Transform, baked, parry_pose, parry_shape};
use crate::worlds::{frames_of, shape_scene};

/// The faster of these counts.
const FAT_MARGINS: [f32; 2] = [0.05, 0.1];

/// Each scene has a row of its own: in the last two a peer may redo work that jostle skips.
const SCENES: [(&str, &str); 3] = [
    ("uniform", "all moving"),
    ("slow", "all moving slowly"),
    ("resting", "mostly at rest"),
];

pub fn against_the_fastest(settings: &Settings) -> Vec<Tally> {
    let tally = |motion: &str| Tally::new(&format!("Frame, {motion}, against Box2D"), 5.0, 3.5);
    run(settings, 100_000, tally, |scene, shaped| {
        let mut peers = vec![
            glued(shaped, Broccoli::default()),
            glued(shaped, Parry2::new(false)),
            glued(shaped, Parry2::new(true)),
        ];
        if scene == "slow" {
            peers.extend(
                FAT_MARGINS.map(|margin| glued(shaped, Fat::new(Broccoli::default(), margin))),
            );
        }
        peers
    })
}

pub fn against_rapier(settings: &Settings) -> Vec<Tally> {
    if parallel() != cfg!(feature = "parallel-rapier") {
        println!(
            "rapier is raced with the feature `parallel-rapier` on several threads, and without it on one"
        );
        return Vec::new();
    }
    let tally = |motion: &str| Tally::new(&format!("Frame, {motion}, against rapier"), 10.0, 5.0);
    run(settings, 20_000, tally, |_, shaped| vec![rapier(shaped)])
}

fn run(
    settings: &Settings,
    bodies: usize,
    new_tally: fn(&str) -> Tally,
    peers: for<'a> fn(&str, &'a ShapeScene) -> Vec<Entrant<'a>>,
) -> Vec<Tally> {
    print_head("peer", "jostle", "ns a body");
    let mut tallies = Vec::new();
    for (scene, motion) in SCENES
        .into_iter()
        .filter(|(scene, _)| settings.includes(scene))
    {
        let mut tally = new_tally(motion);
        for mix in [Mix::Circles, Mix::Both] {
            let shaped = shape_scene(scene, bodies, mix);
            let mut entrants = vec![frames_of(&shaped, settings.options(Strategy::Auto))];
            entrants.extend(peers(scene, &shaped));
            let times = race(
                &mut entrants,
                shaped.poses.len(),
                settings.budget(),
                |answers| nearly_same_pairs(answers, 0.01),
            );
            let peer = times[1..].iter().copied().fold(times[1], Timing::faster);
            tally.compare(
                &format!("{scene}, {}", mix.name()),
                peer.each(bodies),
                times[0].each(bodies),
            );
        }
        tallies.push(tally);
    }
    tallies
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
