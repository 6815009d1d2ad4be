//! Times entrants on the same frames, in turns, so that a noisy spell hits all alike.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use jostle_scenes::pair_set_digest;

use super::report::{Measurement, Work};
use crate::memory::HEAP;

const MOST_TURNS: usize = 1000;

/// One way to do the work. It gets the frames in order, again and again.
pub trait Entrant: Send {
    fn name(&self) -> String;

    /// Does a frame's work. If asked to `check`, it returns its pairs, unless it is one that finds something else.
    fn step(&mut self, frame: usize, check: bool) -> Result<Option<Pairs>>;
}

/// A set of pairs, by which entrants are compared.
#[derive(Clone, Copy, PartialEq)]
pub struct Pairs {
    count: usize,
    digest: u64,
}

impl Pairs {
    pub fn of(pairs: impl ExactSizeIterator<Item = [u32; 2]>) -> Self {
        Self {
            count: pairs.len(),
            digest: pair_set_digest(pairs),
        }
    }
}

struct Record<'a> {
    entrant: Box<dyn Entrant + 'a>,
    finds_pairs: bool,
    peak_bytes: usize,
    /// The seconds of each step, and their sum.
    times: Vec<f64>,
    spent: f64,
}

/// The mean number of pairs a frame, and each entrant's figures. `bodies` has the number in each frame.
pub fn measure(
    entrants: Vec<Box<dyn Entrant + '_>>,
    work: Work,
    bodies: &[usize],
    budget: Duration,
    bar: &ProgressBar,
) -> Result<(f64, Vec<Measurement>)> {
    let frames = bodies.len();
    bar.set_length(2 * entrants.len() as u64);
    let mut answers = Vec::with_capacity(frames);
    let mut records: Vec<Record<'_>> = Vec::new();
    // An untimed pass warms each entrant up, weighs it and checks its answers.
    for mut entrant in entrants {
        bar.set_message(format!("checking {}", entrant.name()));
        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        let mut finds_pairs = false;
        for frame in 0..frames {
            let Some(answer) = entrant.step(frame, true)? else {
                continue;
            };
            finds_pairs = true;
            answers.extend((frame == answers.len()).then_some(answer));
            if answers[frame] != answer {
                bail!(
                    "{} and {} find different pairs in frame {frame}, which is a bug in jostle",
                    entrant.name(),
                    records[0].entrant.name()
                );
            }
        }
        records.push(Record {
            entrant,
            finds_pairs,
            peak_bytes: HEAP.peak_usage().saturating_sub(before),
            times: Vec::new(),
            spent: 0.0,
        });
        bar.inc(1);
    }

    bar.set_message("timing");
    let share = budget.as_secs_f64() / records.len() as f64;
    for _ in 0..MOST_TURNS {
        for record in records.iter_mut().filter(|record| record.spent < share) {
            for frame in 0..frames {
                let start = Instant::now();
                record.entrant.step(frame, false)?;
                let seconds = start.elapsed().as_secs_f64();
                record.times.push(seconds);
                record.spent += seconds;
            }
            bar.inc(u64::from(record.spent >= share));
        }
    }

    let pairs: usize = answers.iter().map(|answer| answer.count).sum();
    let results = records
        .into_iter()
        .map(|record| record.figures(work, bodies));
    Ok((pairs as f64 / frames as f64, results.collect()))
}

impl Record<'_> {
    fn figures(self, work: Work, bodies: &[usize]) -> Measurement {
        let frames = bodies.len();
        let mean_of = |turn: &[f64]| turn.iter().sum::<f64>() / frames as f64;
        let mut figures = Measurement {
            strategy: self.entrant.name(),
            finds_pairs: self.finds_pairs,
            mean_ms: 1e3 * median(self.times.chunks(frames).map(mean_of).collect()),
            worst_ms: 1e3 * self.times.iter().copied().fold(0.0, f64::max),
            median_ms: 1e3 * median(self.times),
            ns_per_body: 0.0,
            peak_bytes: self.peak_bytes,
        };
        let mean_bodies = bodies.iter().sum::<usize>() as f64 / frames as f64;
        figures.ns_per_body = 1e6 * figures.usual_ms(work) / mean_bodies;
        figures
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
