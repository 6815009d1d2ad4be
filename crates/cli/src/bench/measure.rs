//! Times the strategies on the same frames, in turns, so that a noisy spell hits all alike.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use indicatif::ProgressBar;
use jostle::{Aabb, BroadError, BroadPhase, Options, Strategy};
use jostle_scenes::pair_set_digest;

use super::report::Measurement;
use crate::memory::HEAP;

const MOST_TURNS: usize = 1000;

/// The mean number of pairs a frame, and each strategy's figures.
pub fn measure<const D: usize>(
    frames: &[Vec<Aabb<D>>],
    strategies: &[Strategy],
    budget: Duration,
    pair_limit: usize,
    bar: &ProgressBar,
) -> Result<(f64, Vec<Measurement>)> {
    bar.set_length(2 * strategies.len() as u64);
    // An untimed pass warms each strategy up, weighs it and checks its answers.
    let mut answers: Vec<(usize, u64)> = Vec::with_capacity(frames.len());
    let mut entrants = Vec::with_capacity(strategies.len());
    for &strategy in strategies {
        bar.set_message(format!("checking {strategy}"));
        HEAP.reset_peak_usage();
        let before = HEAP.current_usage();
        let mut broad =
            BroadPhase::with_options(Options::new(strategy).with_pair_limit(pair_limit));
        for (number, boxes) in frames.iter().enumerate() {
            broad.update(boxes).map_err(|error| match error {
                BroadError::TooManyPairs { limit, near, .. } => {
                    anyhow!("more than {limit} pairs of boxes overlap, which is the limit, most densely near {near}")
                }
                other => other.into(),
            })?;
            let answer = (
                broad.pairs().len(),
                pair_set_digest(broad.pairs().iter().copied()),
            );
            answers.extend((number == answers.len()).then_some(answer));
            if answers[number] != answer {
                bail!(
                    "{strategy} and {} find different pairs in frame {number}, which is a bug in jostle",
                    strategies[0]
                );
            }
        }
        entrants.push((broad, HEAP.peak_usage().saturating_sub(before), Vec::new()));
        bar.inc(1);
    }

    bar.set_message("timing");
    let share = budget.as_secs_f64() / strategies.len() as f64;
    let mut spent = vec![0.0; strategies.len()];
    for _ in 0..MOST_TURNS {
        for ((broad, _, times), spent) in entrants
            .iter_mut()
            .zip(&mut spent)
            .filter(|(_, spent)| **spent < share)
        {
            for boxes in frames {
                let start = Instant::now();
                broad.update(boxes)?;
                times.push(start.elapsed().as_secs_f64());
                *spent += times[times.len() - 1];
            }
            bar.inc(u64::from(*spent >= share));
        }
    }

    let mean = |total: usize| total as f64 / frames.len() as f64;
    let bodies = mean(frames.iter().map(Vec::len).sum());
    let results = strategies
        .iter()
        .zip(entrants)
        .map(|(strategy, (_, peak_bytes, mut times))| {
            times.sort_by(f64::total_cmp);
            let median = times[times.len() / 2];
            Measurement {
                strategy: strategy.name(),
                median_ms: median * 1e3,
                worst_ms: times[times.len() - 1] * 1e3,
                ns_per_body: median * 1e9 / bodies,
                peak_bytes,
            }
        });
    Ok((
        mean(answers.iter().map(|&(pairs, _)| pairs).sum()),
        results.collect(),
    ))
}
