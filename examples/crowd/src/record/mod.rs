//! What is kept of a run, and the files that it becomes.

mod animation;
mod density;
mod replay;
mod summary;
mod tracks;
mod trajectories;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use jostle_draw::Chart;

use crate::args::Args;
use crate::place::Place;
use crate::simulation::Simulation;
use density::DensityMap;
use summary::{Pace, Summary};
use tracks::Tracks;
use trajectories::Trajectories;

pub struct Recorder<'a> {
    args: &'a Args,
    place: &'a Place,
    trajectories: Option<Trajectories>,
    density: DensityMap,
    tracks: Tracks,
    pace: Pace,
    /// Time, and the people inside.
    curve: Vec<[f64; 2]>,
}

impl<'a> Recorder<'a> {
    /// Makes the folder and the file at once, so that a wrong path does not cost a whole run.
    pub fn new(args: &'a Args, place: &'a Place, simulation: &Simulation) -> Result<Self> {
        let real = |path: &Option<PathBuf>| path.as_ref()?.canonicalize().ok();
        if real(&args.map).is_some_and(|map| Some(map) == real(&args.trajectories)) {
            bail!("--trajectories would overwrite the map; choose another file");
        }
        fs::create_dir_all(&args.out)
            .with_context(|| format!("cannot make the folder {}", args.out.display()))?;
        let trajectories = (args.trajectories.as_ref())
            .map(|path| Trajectories::create(path, args.fps, place.origin));
        let mut recorder = Self {
            args,
            place,
            trajectories: trajectories.transpose()?,
            density: DensityMap::over(place.floor.bounds),
            tracks: Tracks::new(place.floor.bounds, place.people()),
            pace: Pace::default(),
            curve: Vec::new(),
        };
        recorder.observe(simulation)?;
        Ok(recorder)
    }

    pub fn observe(&mut self, simulation: &Simulation) -> Result<()> {
        if let Some(trajectories) = &mut self.trajectories {
            trajectories.observe(simulation)?;
        }
        self.density.observe(simulation);
        self.tracks.observe(simulation);
        if simulation.is_at_multiple_of(1.0) {
            self.pace.end_second(simulation.tally.step_time);
            self.curve
                .push([simulation.time(), simulation.remaining() as f64]);
        }
        Ok(())
    }

    pub fn finish(mut self, simulation: &'a Simulation) -> Result<Summary<'a>> {
        let place = self.place;
        let mut files = Vec::new();
        if let Some(trajectories) = self.trajectories {
            files.push(trajectories.finish()?);
        }
        let mut write = |name: &str, content: &[u8]| {
            let path = self.args.out.join(name);
            fs::write(&path, content)
                .with_context(|| format!("cannot write {}", path.display()))?;
            files.push(path);
            anyhow::Ok(())
        };
        self.curve
            .push([simulation.time(), simulation.remaining() as f64]);
        let curve = Chart::new(
            format!("{}: people remaining", place.name),
            "seconds",
            "people",
        )
        .with_line("inside", self.curve);
        write("density.png", &self.density.picture(place).to_png()?)?;
        write("remaining.png", &curve.picture().to_png()?)?;
        write(
            "replay.html",
            replay::page(place, &self.tracks, simulation).as_bytes(),
        )?;
        if self.args.gif {
            write("replay.gif", &animation::gif(place, &self.tracks)?)?;
        }
        Ok(Summary {
            place,
            simulation,
            peak: self.density.peak,
            pace: self.pace,
            files,
        })
    }
}
