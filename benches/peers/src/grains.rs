//! Worlds of balls against a tuned cell list.

use std::array;

use jostle::{
    Body, BodyId, Dimension, Filter, Neighbors, Shape, Shape3, ShapeError, Strategy, Vec2, WorldOf,
};
use jostle_scenes::ParticleScene;

use crate::cell_list::{CellList, NeighborLists};
use crate::race::{Tally, entrant_of, nearly_same_pairs, print_head, race};
use crate::settings::Settings;
use crate::worlds::{VALID, contact_pairs, insert_all};

const COUNT: usize = 200_000;
/// Long enough for any kept candidates to be found anew.
const FRAMES: usize = 60;
/// The lists are compared for one body in so many, which keeps that quick.
const LISTS_APART: usize = 16;

trait Ball<const D: usize>: Dimension<D, Vector: From<[f32; D]>> {
    fn of_radius(radius: f32) -> Result<Self, ShapeError>;
}

impl Ball<2> for Shape {
    fn of_radius(radius: f32) -> Result<Self, ShapeError> {
        Self::circle(radius)
    }
}

impl Ball<3> for Shape3 {
    fn of_radius(radius: f32) -> Result<Self, ShapeError> {
        Self::sphere(radius)
    }
}

fn grains<const D: usize>() -> ParticleScene<D> {
    let mut cells = CellList::<D>::default();
    ParticleScene::grains(COUNT, |positions, radii| {
        cells.pairs(positions, radii, 0.0).to_vec()
    })
}

fn in_both_orders<const D: usize>(
    scene: ParticleScene<D>,
) -> [(&'static str, ParticleScene<D>); 2] {
    [("sorted", scene.sorted()), ("shuffled", scene)]
}

fn world_of<S: Ball<D>, const D: usize>(
    settings: &Settings,
    scene: &ParticleScene<D>,
) -> (WorldOf<S, D>, Vec<BodyId>) {
    let mut world = WorldOf::with_options(settings.options(Strategy::Auto));
    let body = |(&position, &radius): (&[f32; D], &f32)| {
        Body::new(
            S::of_radius(radius).expect(VALID),
            S::Vector::from(position),
        )
    };
    let ids = insert_all(
        &mut world,
        scene.positions.iter().zip(&scene.radii).map(body),
    );
    (world, ids)
}

fn as_vectors<V: From<[f32; D]>, const D: usize>(frames: &[Vec<[f32; D]>]) -> Vec<Vec<V>> {
    let convert = |frame: &Vec<[f32; D]>| frame.iter().map(|&position| position.into()).collect();
    frames.iter().map(convert).collect()
}

pub fn contacts(settings: &Settings) -> Vec<Tally> {
    let mut tallies = [
        Tally::new("Frames of grains, against a cell list", 1.0, 0.7),
        Tally::new("The same with 30 times the step", 1.0, 0.7),
    ];
    print_head("cell list", "jostle", "ns a body");
    contacts_in::<Shape, 2>(settings, &mut tallies);
    contacts_in::<Shape3, 3>(settings, &mut tallies);
    tallies.into()
}

fn contacts_in<S: Ball<D>, const D: usize>(settings: &Settings, tallies: &mut [Tally; 2]) {
    for (order, scene) in in_both_orders(grains::<D>()) {
        let drifting = scene.frames(FRAMES);
        // Between the two ends of the drift no candidate lasts.
        let leaping = vec![drifting[0].clone(), drifting[FRAMES / 2].clone()];
        let motions = [("drifting", drifting), ("leaping", leaping)];
        for ((motion, frames), tally) in motions.iter().zip(&mut *tallies) {
            if !settings.includes(motion) {
                continue;
            }
            let vectors = as_vectors::<S::Vector, D>(frames);
            let mut entrants = [
                entrant_of(
                    world_of::<S, D>(settings, &scene),
                    |(world, ids), frame| {
                        world.set_poses(ids, &vectors[frame]).expect(VALID);
                        world.detect().expect(VALID);
                    },
                    |(world, _)| contact_pairs(world),
                ),
                entrant_of(
                    (CellList::<D>::default(), Vec::new()),
                    |(cells, touches), frame| {
                        let positions = &frames[frame];
                        let pairs = cells.pairs(positions, &scene.radii, 0.0);
                        touches.clear();
                        touches.extend(
                            pairs
                                .iter()
                                .map(|&pair| touch(pair, positions, &scene.radii)),
                        );
                    },
                    |(_, touches)| touches.iter().map(|&(pair, ..)| pair).collect(),
                ),
            ];
            let times = race(&mut entrants, frames.len(), settings.budget(), |answers| {
                nearly_same_pairs(answers, 1e-3)
            });
            tally.compare(
                &format!("{D}D {order}, {motion}"),
                times[1].each(COUNT),
                times[0].each(COUNT),
            );
        }
    }
}

/// A pair with its normal and depth.
#[inline]
fn touch<const D: usize>(
    pair: [u32; 2],
    positions: &[[f32; D]],
    radii: &[f32],
) -> ([u32; 2], [f32; D], f32) {
    let [a, b] = pair.map(|index| index as usize);
    let between: [f32; D] = array::from_fn(|axis| positions[b][axis] - positions[a][axis]);
    let distance = between.iter().map(|x| x * x).sum::<f32>().sqrt();
    let inverse = distance.recip();
    (
        pair,
        between.map(|x| x * inverse),
        radii[a] + radii[b] - distance,
    )
}

pub fn lists(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("find_neighbors, against a cell list", 1.0, 0.8);
    print_head("cell list", "jostle", "ns a body");
    lists_in::<Shape, 2>(settings, &mut tally);
    lists_in::<Shape3, 3>(settings, &mut tally);
    vec![tally]
}

fn lists_in<S: Ball<D>, const D: usize>(settings: &Settings, tally: &mut Tally) {
    for (order, scene) in in_both_orders(ParticleScene::<D>::gas(COUNT)) {
        let (world, ids) = world_of::<S, D>(settings, &scene);
        for (work, held, nearest) in [
            ("15 in reach", 15.0, None),
            ("30 in reach", 30.0, None),
            ("7 nearest", 15.0, Some(7)),
        ] {
            let radius = ParticleScene::<D>::radius_holding(held);
            let within = Neighbors::within(radius);
            let sampled = || (0..COUNT).step_by(LISTS_APART);
            let mut entrants = [
                entrant_of(
                    nearest.into_iter().fold(within, Neighbors::nearest),
                    |lists, _| world.find_neighbors(Filter::ALL, lists).expect(VALID),
                    |lists| {
                        let pairs_of = |own: usize| {
                            lists
                                .of(ids[own])
                                .iter()
                                .map(move |near| [own as u32, near.id().index() as u32])
                        };
                        sampled().flat_map(pairs_of).collect()
                    },
                ),
                entrant_of(
                    NeighborLists::<D>::default(),
                    |lists, _| lists.build(&scene.positions, radius, None, nearest),
                    |lists| {
                        let pairs_of =
                            |own: usize| lists.of(own).iter().map(move |&near| [own as u32, near]);
                        sampled().flat_map(pairs_of).collect()
                    },
                ),
            ];
            let times = race(&mut entrants, 1, settings.budget(), |answers| {
                nearly_same_pairs(answers, 1e-3)
            });
            tally.compare(
                &format!("{D}D {order}, {work}"),
                times[1].each(COUNT),
                times[0].each(COUNT),
            );
        }
    }
}

/// Both set all poses first. They take turns between two frames, so neither can keep its candidates.
pub fn relax(settings: &Settings) -> Vec<Tally> {
    let mut tally = Tally::new("relax(4), against detect", 1.0 / 2.5, 1.0 / 2.5);
    print_head("detect", "relax(4)", "ns a body");
    let loose = {
        // Circles that lie at random and cover 40% of the area, so that pushes are long.
        let mut gas = ParticleScene::<2>::gas(COUNT);
        gas.radii.fill(0.357);
        gas
    };
    for (name, scene) in [("grains", grains::<2>()), ("scattered", loose)] {
        for (order, scene) in in_both_orders(scene) {
            let frames = as_vectors::<Vec2, 2>(&scene.frames(FRAMES));
            let entrant = |relaxes: bool| {
                let frames = &frames;
                entrant_of(
                    world_of::<Shape, 2>(settings, &scene),
                    move |(world, ids), frame| {
                        world
                            .set_poses(ids, &frames[frame * FRAMES / 2])
                            .expect(VALID);
                        if relaxes {
                            world.relax(4).expect(VALID);
                        } else {
                            world.detect().expect(VALID);
                        }
                    },
                    |_| Vec::new(),
                )
            };
            let times = race(
                &mut [entrant(false), entrant(true)],
                2,
                settings.budget(),
                |_| (),
            );
            tally.compare(
                &format!("{name}, {order}"),
                times[0].each(COUNT),
                times[1].each(COUNT),
            );
        }
    }
    vec![tally]
}
