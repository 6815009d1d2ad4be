//! Rays and neighbour lists among 100,000 bodies.

use jostle::{Filter, Neighbors, Ray, Strategy};
use jostle_scenes::{Mix, Random};
use rayon::prelude::*;
use rstar::primitives::GeomWithData;

use crate::boxes::Parry2;
use crate::frame::fill;
use crate::race::{Tally, entrant_of, nearly_same_pairs, per_body, race};
use crate::settings::Settings;
use crate::shapes::{parry_pose, parry_shape};
use crate::worlds::{shape_scene, world_of};

const BODIES: usize = 100_000;
const RAYS: usize = 20_000;

/// Each ray that hits, with its body. Rays are numbered after the bodies.
fn numbered(hits: impl Iterator<Item = Option<u32>>) -> Vec<[u32; 2]> {
    (BODIES as u32..)
        .zip(hits)
        .filter_map(|(ray, body)| Some([body?, ray]))
        .collect()
}

/// Both trees are built ahead. Rays start near bodies but outside all, where libraries agree.
pub fn rays(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("First-hit rays, against parry", 1.5, 1.0);
    println!(
        "{:<10} {:<8} {:>9} {:>9} {:>7}   (ns a ray)",
        "scene", "shapes", "parry", "jostle", "ratio"
    );
    for (scene, mix) in ["uniform", "clustered", "mixed"]
        .into_iter()
        .flat_map(|scene| [(scene, Mix::Circles), (scene, Mix::Both)])
    {
        let shaped = shape_scene(scene, BODIES, mix);
        let mut random = Random::new(2);
        let (world, _) = world_of(&shaped, settings.options(Strategy::Auto));
        let rays = std::iter::repeat_with(|| {
            Ray::new(
                shaped.poses[0][random.below(BODIES)].position() + random.point(-20.0, 20.0),
                random.direction(),
            )
        });
        let rays: Vec<Ray> = rays
            .filter(|ray| world.bodies_at(ray.origin(), Filter::ALL).is_empty())
            .take(RAYS)
            .collect();
        let bodies = || shaped.shapes.iter().zip(&shaped.poses[0]);
        let tree = Parry2::build(
            &bodies()
                .map(|(shape, &pose)| shape.bounds(pose))
                .collect::<Vec<_>>(),
        );
        let colliders: Vec<_> = bodies()
            .map(|(shape, pose)| (parry_shape(shape), parry_pose(pose)))
            .collect();
        let parry_hit = |index: usize| {
            let ray = parry2d::query::Ray::new(
                rays[index].origin().to_array().into(),
                rays[index].direction().to_array().into(),
            );
            tree.cast_ray(&ray, f32::MAX, |body, limit| {
                colliders[body as usize]
                    .0
                    .cast_ray(&colliders[body as usize].1, &ray, limit, true)
            })
        };

        let mut entrants = [
            entrant_of(
                Vec::new(),
                |hits, _| world.cast_rays(&rays, f32::MAX, Filter::ALL, hits),
                |hits| {
                    numbered(
                        hits.iter()
                            .map(|hit| hit.map(|hit| hit.id().index() as u32)),
                    )
                },
            ),
            entrant_of(
                Vec::new(),
                |hits, _| fill(hits, RAYS, parry_hit),
                |hits| numbered(hits.iter().map(|hit| hit.map(|(body, _)| body))),
            ),
        ];
        let times = per_body(
            race(&mut entrants, 1, settings.budget(), |answers| {
                nearly_same_pairs(answers, 0.02)
            }),
            RAYS,
        );
        println!(
            "{scene:<10} {:<8} {:>9.1} {:>9.1} {:>7.2}",
            mix.name(),
            times[1],
            times[0],
            tally.add(times[1] / times[0])
        );
    }
    vec![tally]
}

/// Both start from positions, as they must when all bodies move.
pub fn neighbors(settings: &Settings) -> Vec<Tally> {
    const CHUNK: usize = 2048;
    let mut tally = Tally::new("Neighbour lists, against rstar", 3.0, 3.0);
    println!(
        "{:<10} {:>6} {:>9} {:>9} {:>7}   (ns a body)",
        "scene", "radius", "rstar", "jostle", "ratio"
    );
    for (scene, radius) in [("uniform", 1.5), ("uniform", 3.0), ("clustered", 1.5)] {
        let shaped = shape_scene(scene, BODIES, Mix::Circles);
        let (world, _) = world_of(&shaped, settings.options(Strategy::Auto));
        let points: Vec<[f32; 2]> = shaped.poses[0]
            .iter()
            .map(|pose| pose.position().into())
            .collect();
        let by_rstar = |lists: &mut Vec<Vec<[u32; 2]>>, _| {
            let tree = rstar::RTree::bulk_load(
                points
                    .iter()
                    .zip(0_u32..)
                    .map(|(&point, index)| GeomWithData::new(point, index))
                    .collect(),
            );
            // In the tree's order, each query finds its nodes in the cache.
            let in_order: Vec<_> = tree.iter().collect();
            lists
                .par_iter_mut()
                .zip(in_order.par_chunks(CHUNK))
                .for_each(|(list, items)| {
                    list.clear();
                    for item in items {
                        let point = *item.geom();
                        let own = item.data;
                        list.extend(
                            tree.locate_within_distance(point, radius * radius)
                                .filter(|near| near.data != own)
                                .map(|near| [own, near.data]),
                        );
                    }
                });
        };
        let mut entrants = [
            entrant_of(
                Neighbors::within(radius),
                |lists, _| {
                    world
                        .find_neighbors(Filter::ALL, lists)
                        .expect("the scenes are valid")
                },
                |lists| {
                    lists
                        .iter()
                        .flat_map(|(id, list)| {
                            list.iter()
                                .map(move |near| [id, near.id()].map(|id| id.index() as u32))
                        })
                        .collect()
                },
            ),
            entrant_of(
                vec![Vec::new(); BODIES.div_ceil(CHUNK)],
                by_rstar,
                |lists| lists.concat(),
            ),
        ];
        let times = per_body(
            race(&mut entrants, 1, settings.budget(), |answers| {
                nearly_same_pairs(answers, 1e-4)
            }),
            BODIES,
        );
        println!(
            "{scene:<10} {radius:>6} {:>9.1} {:>9.1} {:>7.2}",
            times[1],
            times[0],
            tally.add(times[1] / times[0])
        );
    }
    vec![tally]
}
