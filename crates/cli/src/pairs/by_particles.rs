//! The contacts of circles or spheres in `f64`, in a box that may wrap around.

use std::array;

use anyhow::{Result, anyhow};
use jostle::{Metric, ParticleError, Particles, Relation};
use jostle_io::Label;

use super::listing::{Row, Subject};
use super::pipeline;
use crate::balls::Balls;
use crate::period::Wrapping;
use crate::playback::{Files, SECOND_FILE};

/// Every body of `files` must be round.
pub fn list<const D: usize>(
    files: &Files,
    wrapping: &Wrapping,
    pair_limit: usize,
    subject: Subject,
) -> Result<()> {
    let mut particles = Particles::<f64, D>::new();
    particles.set_pair_limit(pair_limit);
    pipeline::list(files, subject, |frame, rows| {
        let explained = |error: ParticleError| match error {
            ParticleError::TooManyPairs { limit, .. } => {
                anyhow!(
                    "frame {frame}: there are more than {limit} pairs, which is the limit; --max-pairs raises it"
                )
            }
            error => anyhow!("frame {frame}: {error}"),
        };
        let sets = sets_of::<D>(files, frame);
        let period = wrapping.lengths(files, frame)?;
        particles
            .set_period(array::from_fn(|axis| period[axis]))
            .map_err(explained)?;
        let metric = particles.metric();

        let [first, second] = [&sets[0], &sets[sets.len() - 1]];
        let pairs = if sets.len() == 1 {
            particles.pairs_touching(&first.positions, &first.radii)
        } else {
            particles.pairs_touching_between(
                &first.positions,
                &first.radii,
                &second.positions,
                &second.radii,
            )
        };
        let pairs = pairs
            .map_err(explained)?
            .iter()
            .map(|pair| pair.map(|index| index as usize));
        let may_meet =
            |&[a, b]: &[usize; 2]| sets.len() == 2 || first.layers[a] == second.layers[b];

        rows.extend(
            pairs
                .filter(may_meet)
                .map(|pair| contact(metric, [first, second], pair)),
        );
        Ok(())
    })
}

fn sets_of<const D: usize>(files: &Files, frame: &Label) -> Vec<Balls<D>> {
    let set = |(side, document): (u64, _)| {
        let mut balls = Balls::of(document, frame);
        (balls.tags.iter_mut()).for_each(|tag| *tag += side * SECOND_FILE);
        balls
    };
    (0..).zip(files.documents()).map(set).collect()
}

fn contact<const D: usize>(
    metric: Metric<f64, D>,
    [first, second]: [&Balls<D>; 2],
    [a, b]: [usize; 2],
) -> Row<D> {
    let [from, to] = [first.positions[a], second.positions[b]];
    let distance = metric.distance(from, to);
    let depth = (first.radii[a] + second.radii[b] - distance).max(0.0);
    Row {
        tags: [first.tags[a], second.tags[b]],
        relation: if depth > 0.0 {
            Relation::Overlapping
        } else {
            Relation::Touching
        },
        depth: depth as f32,
        normal: if distance > 0.0 {
            metric
                .displacement(from, to)
                .map(|length| (length / distance) as f32)
        } else {
            array::from_fn(|axis| f32::from(axis == 0))
        },
    }
}
