//! Full manifolds for a broad phase's candidate pairs.

use jostle::{BroadPhase, Strategy};
use jostle_scenes::Mix;
use parry2d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};

use crate::race::{Tally, entrant_of, nearly_same_pairs, race};
use crate::settings::Settings;
use crate::shapes::{Box2dShape, Transform, baked, parry_pose, parry_shape};
use crate::worlds::shape_scene;

pub fn manifolds(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("contact, against Box2D and parry", 1.5, 1.0);
    println!(
        "{:<11} {:>9} {:>9} {:>9} {:>7}   (ns a pair)",
        "shapes", "box2d", "parry", "jostle", "ratio"
    );
    for mix in [Mix::Circles, Mix::Polygons, Mix::Both] {
        let shaped = shape_scene("uniform", 10_000, mix);
        let shapes = &shaped.shapes;
        let poses = &shaped.poses;
        let candidates = poses.iter().map(|poses| {
            let mut broad = BroadPhase::new(Strategy::Sweep);
            let boxes: Vec<_> = shapes
                .iter()
                .zip(poses)
                .map(|(shape, &pose)| shape.bounds(pose))
                .collect();
            broad.update(&boxes).expect("the scenes are valid");
            broad.pairs().to_vec()
        });
        let candidates: Vec<Vec<[u32; 2]>> = candidates.collect();
        let box2d_shapes: Vec<Box2dShape> = shapes.iter().map(Into::into).collect();
        let transforms = baked(&shaped, |pose| Transform::from(pose));
        let parry_shapes: Vec<_> = shapes.iter().map(parry_shape).collect();
        let parry_poses = baked(&shaped, parry_pose);

        let mut entrants = [
            entrant(&candidates, (), |(), frame, a, b| {
                jostle::contact(&shapes[a], poses[frame][a], &shapes[b], poses[frame][b])
            }),
            entrant(&candidates, (), |(), frame, a, b| {
                box2d_shapes[a].collide(
                    &transforms[frame][a],
                    &box2d_shapes[b],
                    &transforms[frame][b],
                )
            }),
            entrant(
                &candidates,
                ContactManifold::<(), ()>::new(),
                |manifold, frame, a, b| {
                    manifold.clear();
                    let relative = parry_poses[frame][a].inv_mul(&parry_poses[frame][b]);
                    DefaultQueryDispatcher
                        .contact_manifold_convex_convex(
                            &relative,
                            &*parry_shapes[a],
                            &*parry_shapes[b],
                            None,
                            None,
                            0.0,
                            manifold,
                        )
                        .ok()?;
                    manifold
                        .points
                        .iter()
                        .find(|point| point.dist <= 0.0)
                        .map(|point| (manifold.local_n1, point.local_p1, point.dist))
                },
            ),
        ];
        let seconds = race(&mut entrants, poses.len(), settings.budget(), |answers| {
            nearly_same_pairs(answers, 0.01)
        });
        let pairs = candidates.iter().map(Vec::len).sum::<usize>() / candidates.len();
        let [ours, box2d, parry] = crate::race::per_body(seconds, pairs)[..] else {
            unreachable!()
        };
        println!(
            "{:<11} {box2d:>9.1} {parry:>9.1} {ours:>9.1} {:>7.2}",
            mix.name(),
            tally.add(box2d.min(parry) / ours)
        );
    }
    vec![tally]
}

/// Stores what `collide` finds for each candidate pair of a frame.
fn entrant<'a, W: 'a, M: 'a>(
    candidates: &'a [Vec<[u32; 2]>],
    workspace: W,
    collide: impl Fn(&mut W, usize, usize, usize) -> Option<M> + 'a,
) -> crate::race::Entrant<'a> {
    entrant_of(
        (workspace, Vec::<([u32; 2], M)>::new()),
        move |(workspace, found), frame| {
            found.clear();
            for &[a, b] in &candidates[frame] {
                found.extend(
                    collide(workspace, frame, a as usize, b as usize)
                        .map(|manifold| ([a, b], manifold)),
                );
            }
        },
        |(_, found)| found.iter().map(|(pair, _)| *pair).collect(),
    )
}
