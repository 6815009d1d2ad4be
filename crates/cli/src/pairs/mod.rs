//! `jostle pairs`

mod by_particles;
mod by_world;
mod listing;

use std::path::PathBuf;

use anyhow::{Result, bail};
use jostle_io::Document;

use self::listing::Listing;
use crate::input::{Engine, Reading};
use crate::period::Wrapping;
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
    #[command(flatten)]
    wrapping: Wrapping,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub engine: Engine,
}

pub fn run(args: &Args) -> Result<()> {
    let wrapping = &args.wrapping;
    let mut reading = args.reading.clone();
    reading.in_space |= wrapping.implies_3d();
    let files = Files::read(&reading, &args.file, args.other.as_ref())?;
    let has_dump = files.has_dump();
    if has_dump && !reading.in_space && !files.are_all_solid() {
        bail!(
            "a LAMMPS dump is 3D, so the other file must be a dump too, a mesh, or a table read with --3d"
        );
    }
    let in_space = has_dump || files.has_mesh() || reading.in_space;
    wrapping.check(in_space)?;

    let listing = Listing::new(&files, args.events, in_space);
    let engine = &args.engine;
    let is_round = |document: &Document| document.particles(0).is_some();
    let are_particles = (has_dump || wrapping.is_given()) && files.documents().iter().all(is_round);
    match (are_particles, in_space) {
        (true, false) => by_particles::list::<2>(&files, wrapping, engine, listing),
        (true, true) => by_particles::list::<3>(&files, wrapping, engine, listing),
        (false, false) => by_world::list(&files, Document::wide_bodies, wrapping, engine, listing),
        (false, true) => by_world::list(&files, Document::wide_bodies3, wrapping, engine, listing),
    }
}
