//! What is kept of a run, and the files that it becomes.

mod animation;
mod marks;
mod paths;
mod pictures;
mod replay;
mod report;
mod run;
mod summary;
mod tables;
mod tracks;
mod trajectories;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::args::Args;
use crate::measure::Measurements;
use crate::scenario::Scenario;
use crate::simulation::Simulation;
use run::Run;
use summary::{Pace, Summary};
use tracks::Tracks;
use trajectories::Trajectories;

type Writer = fn(&Run<'_>, &mut dyn Write) -> Result<()>;

/// The files of every run, and what writes each.
const FILES: [(&str, Writer); 8] = [
    ("people.csv", tables::people),
    ("crossings.csv", tables::crossings),
    ("flows.csv", tables::flows),
    ("areas.csv", tables::areas),
    ("density.csv", tables::density),
    ("density.png", pictures::density),
    ("remaining.png", pictures::curves),
    ("replay.html", replay::page),
];
const GIF: &str = "replay.gif";
const SUMMARY: &str = "summary.json";

pub struct Recorder<'a> {
    args: &'a Args,
    scenario: &'a Scenario,
    trajectories: Option<Trajectories>,
    measurements: Measurements<'a>,
    tracks: Tracks,
    pace: Pace,
}

impl<'a> Recorder<'a> {
    /// Makes the folder and the file at once, so that a wrong path does not cost a whole run.
    pub fn new(
        args: &'a Args,
        scenario: &'a Scenario,
        simulation: &Simulation<'_>,
    ) -> Result<Self> {
        let measurements = Measurements::new(scenario, simulation)?;
        fs::create_dir_all(&args.out)
            .with_context(|| format!("cannot make the folder {}", args.out.display()))?;
        let names = FILES
            .map(|(name, _)| name)
            .into_iter()
            .chain([GIF, SUMMARY]);
        paths::check(args, scenario, names)?;
        let trajectories = (args.trajectories.as_ref())
            .map(|path| Trajectories::create(path, args.fps, scenario.origin));
        let mut recorder = Self {
            args,
            scenario,
            trajectories: trajectories.transpose()?,
            measurements,
            tracks: Tracks::new(scenario.floor.bounds, scenario.people()),
            pace: Pace::default(),
        };
        recorder.observe(simulation)?;
        Ok(recorder)
    }

    pub fn observe(&mut self, simulation: &Simulation<'_>) -> Result<()> {
        if let Some(trajectories) = &mut self.trajectories {
            trajectories.observe(simulation)?;
        }
        self.measurements.observe(simulation);
        self.tracks.observe(simulation, &self.measurements.density);
        if simulation.is_at_multiple_of(1.0) {
            self.pace.end_second(simulation.step_time);
        }
        Ok(())
    }

    pub fn finish(self, simulation: &Simulation<'_>) -> Result<Summary> {
        let run = Run {
            scenario: self.scenario,
            simulation,
            measurements: &self.measurements,
            tracks: &self.tracks,
        };
        let mut files = Vec::new();
        if let Some(trajectories) = self.trajectories {
            files.push(trajectories.finish()?);
        }
        let gif = self.args.gif.then_some((GIF, animation::gif as Writer));
        for (name, writer) in FILES.into_iter().chain(gif) {
            files.push(self.args.out.join(name));
            write(&self.args.out.join(name), |file| writer(&run, file))?;
        }
        files.push(self.args.out.join(SUMMARY));
        let summary = Summary::new(&run, &self.pace, files);
        write(&self.args.out.join(SUMMARY), |file| {
            serde_json::to_writer_pretty(&mut *file, &summary)?;
            Ok(writeln!(file)?)
        })?;
        Ok(summary)
    }
}

fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let attempt = || {
        let mut file = BufWriter::new(File::create(path)?);
        fill(&mut file)?;
        anyhow::Ok(file.flush()?)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
