//! The searches of `Particles`.

use std::array;

use anyhow::{Result, anyhow, bail};
use jostle::{ParticleError, Particles};

use super::measure::{Entrant, Pairs};
use crate::balls::Balls;
use crate::period::Wrapping;
use crate::playback::Files;

/// The skins that are tried, as shares of the reach.
const SKINS: [f64; 3] = [1.0 / 12.0, 1.0 / 6.0, 1.0 / 3.0];
const NEAREST: usize = 6;

/// A file's particles in each frame.
pub struct Trajectory<const D: usize> {
    frames: Vec<(Balls<D>, [Option<f64>; D])>,
    /// The largest diameter.
    reach: f64,
}

#[derive(Clone, Copy)]
enum Search {
    Touching { skin: f64 },
    Lists,
    Nearest,
}

impl<const D: usize> Trajectory<D> {
    pub fn of(files: &Files, wrapping: &Wrapping) -> Result<Self> {
        if files.first().particles(0).is_none() {
            bail!(
                "only points, circles and spheres are particles; time other shapes with --work frames"
            );
        }
        let mut frames = Vec::new();
        for frame in files.frames() {
            let period = wrapping.lengths(files, &frame)?;
            let balls = Balls::of(files.first(), &frame);
            frames.push((balls, array::from_fn(|axis| period[axis])));
        }
        let radii = frames.iter().flat_map(|(balls, _)| &balls.radii);
        let reach = 2.0 * radii.copied().fold(0.0, f64::max);
        Ok(Self { frames, reach })
    }

    pub fn bodies(&self) -> Vec<usize> {
        let frames = self.frames.iter();
        frames.map(|(balls, _)| balls.radii.len()).collect()
    }

    pub fn entrants(&self, pair_limit: usize) -> Vec<Box<dyn Entrant + '_>> {
        // A skin would never be rebuilt on a lone frame.
        let has_skins = self.frames.len() > 1 && self.reach > 0.0;
        let skins = SKINS.iter().filter(|_| has_skins);
        let skins = [0.0]
            .into_iter()
            .chain(skins.map(|share| two_digits(share * self.reach)));
        let touching = skins.map(|skin| Search::Touching { skin });
        let entrant = |search| -> Box<dyn Entrant> {
            let mut particles = Particles::new();
            particles.set_pair_limit(pair_limit);
            Box::new(Searches {
                trajectory: self,
                search,
                particles,
            })
        };
        touching
            .chain([Search::Lists, Search::Nearest])
            .map(entrant)
            .collect()
    }
}

fn two_digits(number: f64) -> f64 {
    format!("{number:.1e}").parse().unwrap_or(number)
}

struct Searches<'a, const D: usize> {
    trajectory: &'a Trajectory<D>,
    search: Search,
    particles: Particles<f64, D>,
}

impl<const D: usize> Searches<'_, D> {
    fn search(&mut self, frame: usize, check: bool) -> Result<Option<Pairs>, ParticleError> {
        let (balls, period) = &self.trajectory.frames[frame];
        let particles = &mut self.particles;
        particles.set_period(*period)?;
        match self.search {
            Search::Touching { skin } => {
                particles.set_skin(skin)?;
                let pairs = particles.pairs_touching(&balls.positions, &balls.radii)?;
                return Ok(check.then(|| Pairs::of(pairs.iter().copied())));
            }
            Search::Lists => particles.neighbors_within(&balls.positions, self.trajectory.reach)?,
            Search::Nearest => particles.nearest(&balls.positions, NEAREST)?,
        };
        Ok(None)
    }
}

impl<const D: usize> Entrant for Searches<'_, D> {
    fn name(&self) -> String {
        match self.search {
            Search::Touching { skin: 0.0 } => "pairs".to_owned(),
            Search::Touching { skin } => format!("pairs, skin {skin}"),
            Search::Lists => "lists".to_owned(),
            Search::Nearest => format!("{NEAREST} nearest"),
        }
    }

    fn step(&mut self, frame: usize, check: bool) -> Result<Option<Pairs>> {
        self.search(frame, check).map_err(|error| match error {
            ParticleError::TooManyPairs { limit, .. } => {
                anyhow!(
                    "{}: there are more than {limit} pairs, which is the limit",
                    self.name()
                )
            }
            other => anyhow!("{}: {other}", self.name()),
        })
    }
}
