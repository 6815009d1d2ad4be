//! `jostle pairs`

mod by_particles;
mod by_world;
mod listing;
mod period;

use std::path::PathBuf;

use anyhow::{Result, bail};
use jostle_io::{Document, Format};

use self::listing::Listing;
use self::period::Period;
use crate::input::{Engine, Reading};
use crate::playback::Files;

#[derive(clap::Args)]
pub struct Args {
    /// A table, GeoJSON, WKT, Tiled map, Moving AI map, PNG mask, LAMMPS dump, or OBJ, STL or glTF mesh
    file: PathBuf,
    /// A second file: list only contacts between the two
    other: Option<PathBuf>,
    /// List when each contact begins and ends
    #[arg(long)]
    events: bool,
    /// Wrap circles or spheres around, as in 40,40 or 40,40,none; three lengths mean --3d
    #[arg(long, value_name = "LENGTHS", allow_hyphen_values = true)]
    period: Option<Period>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub engine: Engine,
}

pub fn run(args: &Args) -> Result<()> {
    let mut reading = args.reading.clone();
    reading.in_space |= args.period.is_some_and(|period| period.axes == 3);
    let files = Files::read(&reading, &args.file, args.other.as_ref())?;
    let is_dump = |document: &Document| document.format() == Format::Lammps;
    let has_dump = files.documents().iter().any(is_dump);
    if files.has_mesh() && (has_dump || args.period.is_some()) {
        bail!("a mesh cannot wrap around, so it goes with neither --period nor a LAMMPS dump");
    }
    if has_dump && !reading.in_space && !files.documents().iter().all(is_dump) {
        bail!(
            "a LAMMPS dump is 3D, so the other file must be a dump too, or a table read with --3d"
        );
    }
    let in_space = has_dump || files.has_mesh() || reading.in_space;
    if in_space && args.period.is_some_and(|period| period.axes == 2) {
        bail!("in 3D, --period needs three lengths; write `none` for an axis that does not wrap");
    }

    let listing = Listing::new(&files, args.events, in_space);
    let period = args.period.map(|period| period.lengths);
    let engine = &args.engine;
    match (has_dump || period.is_some(), in_space) {
        (true, false) => by_particles::list::<2>(&files, period, engine, listing),
        (true, true) => by_particles::list::<3>(&files, period, engine, listing),
        (false, false) => by_world::list(&files, Document::bodies, engine, listing),
        (false, true) => by_world::list(&files, Document::bodies3, engine, listing),
    }
}
