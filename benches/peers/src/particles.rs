//! `Particles` against a tuned cell list and kiddo, and against itself in `f64`, with a period and on
//! two threads.

use std::num::NonZero;

use jostle::{NeighborLists, Particles, Real};
use jostle_scenes::ParticleScene;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::cell_list::{self, CellList, Verlet};
use crate::race::{Entrant, Tally, entrant_of, nearly_same_pairs, per_body, race};
use crate::settings::Settings;

const COUNT: usize = 200_000;
const SKIN: f32 = 0.15;
/// The answers are compared for one particle in so many, which keeps that quick.
const LISTS_APART: usize = 16;
const NEAREST: usize = 7;
/// The cell list is told a radius that holds so many, and then finds all seven for 98% of the points.
const NEIGHBORS_FOR_NEAREST: f32 = 15.0;

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Touching,
    Skin,
    Lists,
    Nearest,
}

impl Work {
    const ALL: [Self; 4] = [Self::Touching, Self::Skin, Self::Lists, Self::Nearest];

    fn name(self) -> &'static str {
        ["touching", "skin", "lists", "nearest"][self as usize]
    }
}

/// One scene in both precisions.
struct Case<T, const D: usize> {
    work: Work,
    frames: Vec<Vec<[T; D]>>,
    radii: Vec<T>,
    /// Of the lists.
    distance: T,
    side: T,
}

struct Tallies {
    against_cells: [Tally; 4],
    against_kiddo: Tally,
    double: Tally,
    periodic: Tally,
    threads: Tally,
}

pub fn against_the_cell_list(settings: &Settings) -> Vec<Tally> {
    let mut tallies = Tallies {
        against_cells: [
            Tally::new("Touching grains, against a cell list", 2.0, 1.5),
            Tally::new("With a skin, against a Verlet list", 1.5, 1.1),
            Tally::new("30 neighbours, against a cell list", 1.5, 1.2),
            Tally::new("7 nearest, against a cell list", 1.2, 1.0),
        ],
        against_kiddo: Tally::new("7 nearest, against kiddo", 1.0, 1.0),
        double: Tally::new("Particles in f64, against f32", 1.0 / 1.5, 1.0 / 1.5),
        periodic: Tally::new(
            "Particles with a period, against none",
            1.0 / 1.15,
            1.0 / 1.15,
        ),
        threads: Tally::new("Particles on two threads, against one", 1.6, 1.6),
    };
    println!(
        "{:<22} {:>7} {:>7} {:>7} {:>7} {:>7} {:>7} {:>7}   (ns a particle)",
        "work", "cells", "open", "period", "f64", "two", "kiddo", "ratio"
    );
    race_all::<2>(settings, &mut tallies);
    race_all::<3>(settings, &mut tallies);
    let against_others = [
        tallies.against_kiddo,
        tallies.double,
        tallies.periodic,
        tallies.threads,
    ];
    tallies
        .against_cells
        .into_iter()
        .chain(against_others)
        .collect()
}

fn race_all<const D: usize>(settings: &Settings, tallies: &mut Tallies) {
    let mut cells = CellList::<D>::default();
    let grains = ParticleScene::grains(COUNT, |positions, radii| {
        cells.pairs(positions, radii, 0.0).to_vec()
    });
    let gas = ParticleScene::gas(COUNT);
    for work in Work::ALL
        .into_iter()
        .filter(|work| settings.includes(work.name()))
    {
        let (shuffled, frames, neighbors) = match work {
            Work::Touching => (&grains, 4, 0.0),
            // Long enough for several rebuilds.
            Work::Skin => (&grains, 60, 0.0),
            Work::Lists => (&gas, 2, 30.0),
            Work::Nearest => (&gas, 2, NEIGHBORS_FOR_NEAREST),
        };
        for (order, scene) in [("sorted", &shuffled.sorted()), ("shuffled", shuffled)] {
            let case = Case {
                work,
                frames: scene.frames(frames),
                radii: scene.radii.clone(),
                distance: ParticleScene::<D>::radius_holding(neighbors),
                side: scene.side,
            };
            print!("{:<22}", format!("{} {D}D {order}", work.name()));
            race_one(settings, &case, tallies);
        }
    }
}

fn race_one<const D: usize>(settings: &Settings, case: &Case<f32, D>, tallies: &mut Tallies) {
    let double = case.in_double();
    let two_threads = ThreadPoolBuilder::new().num_threads(2).build();
    let two_threads = two_threads.expect("threads can be started");
    // The lists are raced in a periodic box, and the others in an open one.
    let wraps = case.work == Work::Lists;
    let mut entrants = vec![
        jostle(settings, case, wraps, None),
        by_cells(case),
        jostle(settings, &double, wraps, None),
        jostle(settings, case, wraps, Some(&two_threads)),
    ];
    if case.work == Work::Nearest {
        entrants.push(by_kiddo(case));
    }
    entrants.push(jostle(settings, case, !wraps, None));

    let check = |answers: &[Vec<[u32; 2]>]| {
        // The last is in another box, and the cell list misses some of the nearest.
        let share = if case.work == Work::Nearest {
            0.03
        } else {
            1e-3
        };
        let compared: Vec<_> = answers[..answers.len() - 1]
            .iter()
            .map(|pairs| some_of(pairs))
            .collect();
        nearly_same_pairs(&compared, share);
    };
    let seconds = race(&mut entrants, case.frames.len(), settings.budget(), check);
    let times = per_body(seconds, COUNT);
    let [own, cells, in_double, on_two, ..] = times[..] else {
        unreachable!("there are at least five entrants");
    };
    let other_box = times[times.len() - 1];
    let [open, periodic] = if wraps {
        [other_box, own]
    } else {
        [own, other_box]
    };
    let kiddo = if case.work == Work::Nearest {
        tallies.against_kiddo.add(times[4] / own);
        format!("{:.1}", times[4])
    } else {
        String::new()
    };
    tallies.double.add(own / in_double);
    tallies.periodic.add(open / periodic);
    tallies.threads.add(own / on_two);
    println!(
        " {cells:>7.1} {open:>7.1} {periodic:>7.1} {in_double:>7.1} {on_two:>7.1} {kiddo:>7} {:>7.2}",
        tallies.against_cells[case.work as usize].add(cells / own)
    );
}

impl<const D: usize> Case<f32, D> {
    fn in_double(&self) -> Case<f64, D> {
        let widen =
            |frame: &Vec<[f32; D]>| frame.iter().map(|point| point.map(f64::from)).collect();
        Case {
            work: self.work,
            frames: self.frames.iter().map(widen).collect(),
            radii: self.radii.iter().copied().map(f64::from).collect(),
            distance: self.distance.into(),
            side: self.side.into(),
        }
    }
}

fn jostle<'a, T: Real + From<f32>, const D: usize>(
    settings: &Settings,
    case: &'a Case<T, D>,
    wraps: bool,
    pool: Option<&'a ThreadPool>,
) -> Entrant<'a> {
    const VALID: &str = "the scenes are valid";
    let mut particles = Particles::<T, D>::new();
    particles.set_simd(settings.simd.unwrap_or_default());
    particles
        .set_period([wraps.then_some(case.side); D])
        .expect(VALID);
    if case.work == Work::Skin {
        particles.set_skin(SKIN.into()).expect(VALID);
    }
    // A result borrows its `Particles`, so a clone repeats the last search when the answer is wanted.
    let search =
        move |particles: &mut Particles<T, D>, frame: usize, answer: Option<&mut Vec<[u32; 2]>>| {
            let positions = &case.frames[frame];
            let lists = match case.work {
                Work::Touching | Work::Skin => {
                    let pairs = particles
                        .pairs_touching(positions, &case.radii)
                        .expect(VALID);
                    return answer.into_iter().for_each(|answer| answer.extend(pairs));
                }
                Work::Lists => particles.neighbors_within(positions, case.distance),
                Work::Nearest => particles.nearest(positions, NEAREST),
            };
            let lists: &NeighborLists = lists.expect(VALID);
            answer
                .into_iter()
                .for_each(|answer| *answer = as_pairs(|index| lists.of(index)));
        };
    entrant_of(
        (particles, 0),
        move |(particles, last_frame), frame| {
            *last_frame = frame;
            match pool {
                Some(pool) => pool.install(|| search(particles, frame, None)),
                None => search(particles, frame, None),
            }
        },
        move |(particles, last_frame)| {
            let mut answer = Vec::new();
            search(&mut particles.clone(), *last_frame, Some(&mut answer));
            answer
        },
    )
}

fn by_cells<const D: usize>(case: &Case<f32, D>) -> Entrant<'_> {
    let Case { frames, radii, .. } = case;
    match case.work {
        Work::Touching => entrant_of(
            (CellList::<D>::default(), 0),
            |(cells, last_frame), frame| {
                *last_frame = frame;
                cells.pairs(&frames[frame], radii, 0.0);
            },
            |&(_, frame)| {
                CellList::default()
                    .pairs(&frames[frame], radii, 0.0)
                    .to_vec()
            },
        ),
        Work::Skin => entrant_of(
            (Verlet::<D>::default(), Vec::new(), 0),
            |(verlet, pairs, kept), frame| {
                let candidates = verlet.candidates(&frames[frame], radii, SKIN);
                *kept = keep_touching(candidates, &frames[frame], radii, pairs);
            },
            |(_, pairs, kept)| pairs[..*kept].to_vec(),
        ),
        Work::Lists | Work::Nearest => entrant_of(
            cell_list::NeighborLists::<D>::default(),
            |lists, frame| {
                let period = (case.work == Work::Lists).then_some(case.side);
                let nearest = (case.work == Work::Nearest).then_some(NEAREST);
                lists.build(&frames[frame], case.distance, period, nearest);
            },
            |lists| as_pairs(|index| lists.of(index)),
        ),
    }
}

/// The Verlet list's distance test, with no branch. It says how many of `pairs` it has written.
fn keep_touching<const D: usize>(
    candidates: &[[u32; 2]],
    positions: &[[f32; D]],
    radii: &[f32],
    pairs: &mut Vec<[u32; 2]>,
) -> usize {
    pairs.resize(pairs.len().max(candidates.len()), [0; 2]);
    let radii = &radii[..positions.len()];
    let mut kept = 0;
    for &pair in candidates {
        let [a, b] = pair.map(|index| index as usize);
        let square: f32 = (0..D)
            .map(|axis| (positions[a][axis] - positions[b][axis]).powi(2))
            .sum();
        pairs[kept] = pair;
        kept += usize::from(square <= (radii[a] + radii[b]).powi(2));
    }
    kept
}

/// A tree for each frame, and one batch of queries. Each point finds itself too.
fn by_kiddo<const D: usize>(case: &Case<f32, D>) -> Entrant<'_> {
    let count = NonZero::<usize>::MIN.saturating_add(NEAREST);
    entrant_of(
        None,
        move |results, frame| {
            let positions = &case.frames[frame];
            let tree =
                ImmutableKdTree::<f32, D>::new_from_slice(positions).expect("the scenes are valid");
            let query = tree
                .query_batch(positions)
                .nearest_n::<SquaredEuclidean<f32>>(count);
            *results = Some(query.execute());
        },
        |results| {
            let lists = (0..).zip(results.iter().flat_map(|results| results.iter()));
            let pairs = lists.flat_map(|(own, list)| list.iter().map(move |near| [own, near.item]));
            pairs
                .filter(|&[own, other]| own != other && (own as usize).is_multiple_of(LISTS_APART))
                .collect()
        },
    )
}

fn as_pairs<'a>(list_of: impl Fn(usize) -> &'a [u32]) -> Vec<[u32; 2]> {
    let pairs_of = |own: usize| list_of(own).iter().map(move |&other| [own as u32, other]);
    (0..COUNT).step_by(LISTS_APART).flat_map(pairs_of).collect()
}

fn some_of(pairs: &[[u32; 2]]) -> Vec<[u32; 2]> {
    let is_compared = |pair: &[u32; 2]| (pair[0].min(pair[1]) as usize).is_multiple_of(LISTS_APART);
    pairs.iter().copied().filter(is_compared).collect()
}
