//! Everyone's track as a table.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jostle::glam::DVec2;

use super::run::rounded;
use crate::scenario::STEP;
use crate::simulation::Simulation;

pub(super) struct Trajectories {
    path: PathBuf,
    file: BufWriter<File>,
    fps: f64,
    origin: DVec2,
    next_frame: u64,
}

impl Trajectories {
    pub(super) fn create(path: &Path, fps: f64, origin: DVec2) -> Result<Self> {
        let mut file = BufWriter::new(File::create(path).with_context(|| failure(path))?);
        writeln!(file, "frame,id,x,y")?;
        Ok(Self {
            path: path.to_owned(),
            file,
            fps,
            origin,
            next_frame: 0,
        })
    }

    pub(super) fn observe(&mut self, simulation: &Simulation<'_>) -> Result<()> {
        self.write_frames(simulation)
            .with_context(|| failure(&self.path))
    }

    /// Writes the frames that fell within the last step, each person where they were just then.
    fn write_frames(&mut self, simulation: &Simulation<'_>) -> io::Result<()> {
        loop {
            let share = 1.0 + (self.next_frame as f64 / self.fps - simulation.time()) / STEP;
            if share > 1.0 + 1e-6 {
                return Ok(());
            }
            for person in simulation.crowd.inside() {
                let at = self.origin
                    + person.path[0]
                        .as_dvec2()
                        .lerp(person.path[1].as_dvec2(), share);
                // Whole millimetres print several times faster than a fixed number of decimals.
                let [x, y] = at.to_array().map(rounded);
                writeln!(self.file, "{},{},{x},{y}", self.next_frame, person.id)?;
            }
            self.next_frame += 1;
        }
    }

    pub(super) fn finish(mut self) -> Result<PathBuf> {
        self.file.flush().with_context(|| failure(&self.path))?;
        Ok(self.path)
    }
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
