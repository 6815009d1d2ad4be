//! Times contestants on the same frames, in turns, so that a noisy spell hits all alike.

use std::fmt;
use std::time::{Duration, Instant};

/// Frames before timing starts, in which buffers grow and kept indexes are built.
const WARM_UP_FRAMES: usize = 4;
const FEWEST_TURNS: usize = 3;
const MOST_TURNS: usize = 200;

pub trait Contestant {
    /// Does one frame's work.
    fn step(&mut self, frame: usize);

    /// What the last step found, as pairs of indices. It is not timed.
    fn answer(&self) -> Vec<[u32; 2]>;
}

pub type Entrant<'a> = Box<dyn Contestant + 'a>;

/// An entrant's seconds a frame.
#[derive(Clone, Copy)]
pub struct Timing {
    /// Over the turns, each of which counts with its mean.
    pub median: f64,
    /// The slowest single frame of any turn.
    pub worst: f64,
}

impl Timing {
    /// In nanoseconds for each of `count` bodies or rays.
    pub fn each(self, count: usize) -> Self {
        let scale = 1e9 / count as f64;
        Self {
            median: self.median * scale,
            worst: self.worst * scale,
        }
    }

    pub fn faster(self, other: Self) -> Self {
        if other.median < self.median {
            other
        } else {
            self
        }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:.1} ({:.1})", self.median, self.worst))
    }
}

/// The head of a table whose rows [`Tally::compare`] prints.
pub fn print_head(peer: &str, own: &str, unit: &str) {
    println!(
        "{:<26} {peer:>20} {own:>20} {:>7}   ({unit}; the worst frame in brackets)",
        "case", "ratio"
    );
}

/// Each entrant's time, where a turn plays all `frames` once.
///
/// `check` gets every entrant's answer after each warm-up frame and each of the first turns.
pub fn race(
    entrants: &mut [Entrant<'_>],
    frames: usize,
    budget: Duration,
    check: impl Fn(&[Vec<[u32; 2]>]),
) -> Vec<Timing> {
    let compare = |entrants: &[Entrant<'_>]| {
        check(
            &entrants
                .iter()
                .map(|entrant| entrant.answer())
                .collect::<Vec<_>>(),
        )
    };
    for frame in 0..WARM_UP_FRAMES {
        entrants
            .iter_mut()
            .for_each(|entrant| entrant.step(frame % frames));
        compare(entrants);
    }
    let mut turns = vec![Vec::new(); entrants.len()];
    let mut worst = vec![0.0_f64; entrants.len()];
    let started = Instant::now();
    while turns[0].len() < FEWEST_TURNS
        || (started.elapsed() < budget && turns[0].len() < MOST_TURNS)
    {
        for ((entrant, turns), worst) in entrants.iter_mut().zip(&mut turns).zip(&mut worst) {
            let mut total = 0.0;
            for frame in 0..frames {
                let start = Instant::now();
                entrant.step((WARM_UP_FRAMES + frame) % frames);
                let seconds = start.elapsed().as_secs_f64();
                total += seconds;
                *worst = worst.max(seconds);
            }
            turns.push(total / frames as f64);
        }
        if turns[0].len() <= FEWEST_TURNS {
            compare(entrants);
        }
    }
    let medians = turns.into_iter().map(median);
    medians
        .zip(worst)
        .map(|(median, worst)| Timing { median, worst })
        .collect()
}

/// The same for steps that time only a part of themselves, with [`timed`]. They have no answers to compare.
pub fn race_parts<const N: usize>(
    mut steps: [&mut dyn FnMut() -> f64; N],
    budget: Duration,
) -> [Timing; N] {
    let mut turns = [const { Vec::new() }; N];
    let started = Instant::now();
    while turns[0].len() <= FEWEST_TURNS
        || (started.elapsed() < budget && turns[0].len() < MOST_TURNS)
    {
        for (step, turns) in steps.iter_mut().zip(&mut turns) {
            turns.push(step());
        }
    }
    turns.map(|turns| Timing {
        worst: turns.iter().copied().fold(0.0, f64::max),
        median: median(turns),
    })
}

/// The seconds that `work` takes, without dropping its result.
pub fn timed<R>(work: impl FnOnce() -> R) -> f64 {
    let start = Instant::now();
    let _result = std::hint::black_box(work());
    start.elapsed().as_secs_f64()
}

/// The medians, in nanoseconds a body.
pub fn per_body(timings: Vec<Timing>, bodies: usize) -> Vec<f64> {
    timings
        .iter()
        .map(|timing| timing.each(bodies).median)
        .collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Insists that all answers hold the same pairs, each once.
pub fn same_pairs(answers: &[Vec<[u32; 2]>]) {
    let digest = |pairs: &Vec<[u32; 2]>| {
        (
            pairs.len(),
            jostle_scenes::pair_set_digest(pairs.iter().copied()),
        )
    };
    let digests: Vec<_> = answers.iter().map(digest).collect();
    assert!(
        digests.iter().all(|digest| *digest == digests[0]),
        "the answers differ: {digests:?}"
    );
}

/// Insists that each answer differs from the first in at most `share` of its pairs. The peers
/// decide near-touching shapes by rounding, so they cannot agree on all.
pub fn nearly_same_pairs(answers: &[Vec<[u32; 2]>], share: f64) {
    let set = |pairs: &Vec<[u32; 2]>| {
        pairs
            .iter()
            .map(|&[a, b]| [a.min(b), a.max(b)])
            .collect::<std::collections::HashSet<_>>()
    };
    let ours = set(&answers[0]);
    for (index, answer) in answers.iter().enumerate().skip(1) {
        let differing = ours.symmetric_difference(&set(answer)).count();
        assert!(
            differing as f64 <= share * ours.len() as f64,
            "entrant {index} differs in {differing} of {} pairs",
            ours.len()
        );
    }
}

/// Collects ratios, and holds them against a target.
pub struct Tally {
    title: String,
    target_mean: f64,
    target_worst: f64,
    ratios: Vec<f64>,
}

impl Tally {
    pub fn new(title: &str, target_mean: f64, target_worst: f64) -> Self {
        Self {
            title: title.to_owned(),
            target_mean,
            target_worst,
            ratios: Vec::new(),
        }
    }

    pub fn add(&mut self, ratio: f64) -> f64 {
        self.ratios.push(ratio);
        ratio
    }

    /// Adds the ratio of two medians, and prints it as a row.
    pub fn compare(&mut self, case: &str, peer: Timing, own: Timing) {
        let ratio = self.add(peer.median / own.median);
        println!("{case:<26} {peer:>20} {own:>20} {ratio:>7.2}");
    }

    /// A row of the closing table, unless nothing was raced.
    pub fn row(&self, threads: usize) -> Option<String> {
        let worst = self.ratios.iter().copied().reduce(f64::min)?;
        let mean = (self.ratios.iter().map(|ratio| ratio.ln()).sum::<f64>()
            / self.ratios.len() as f64)
            .exp();
        let verdict = if mean >= self.target_mean && worst >= self.target_worst {
            "met"
        } else {
            "MISSED"
        };
        Some(format!(
            "{:<44} {threads:>7} {mean:>7.2} {worst:>7.2}   {:>4.2} / {:<4.2} {verdict}",
            self.title, self.target_mean, self.target_worst
        ))
    }
}

/// A contestant made of its state, its step and its answer.
pub fn entrant_of<'a, T: 'a>(
    state: T,
    step: impl Fn(&mut T, usize) + 'a,
    answer: impl Fn(&T) -> Vec<[u32; 2]> + 'a,
) -> Entrant<'a> {
    struct Parts<T, S, A>(T, S, A);

    impl<T, S: Fn(&mut T, usize), A: Fn(&T) -> Vec<[u32; 2]>> Contestant for Parts<T, S, A> {
        fn step(&mut self, frame: usize) {
            self.1(&mut self.0, frame);
        }

        fn answer(&self) -> Vec<[u32; 2]> {
            self.2(&self.0)
        }
    }

    Box::new(Parts(state, step, answer))
}
