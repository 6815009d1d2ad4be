//! `jostle pairs`

mod by_particles;
mod by_world;
mod episodes;
mod listing;
mod output;
mod pipeline;

use std::path::PathBuf;

use anyhow::{Result, bail};
use jostle_io::Document;

use self::episodes::Episodes;
use self::listing::Subject;
use crate::console::tell;
use crate::input::{Engine, Reading};
use crate::memory::{BYTES_A_WAITING_EPISODE, bytes_a_listed_pair};
use crate::period::Wrapping;
use crate::playback::Files;

#[derive(clap::Args)]
pub struct Args {
    /// A table, GeoJSON, WKT, Tiled map, Moving AI map, PNG mask, LAMMPS dump, or OBJ, STL or glTF mesh; - is standard input
    file: PathBuf,
    /// A second file: list only contacts between the two
    other: Option<PathBuf>,
    /// List when each contact begins and ends
    #[arg(long)]
    events: bool,
    /// List each episode of contact, with its first and last frame and how it ends
    #[arg(long, conflicts_with = "events")]
    durations: bool,
    /// Let an episode go on across so many frames without contact
    #[arg(
        long,
        value_name = "FRAMES",
        default_value_t = 0,
        requires = "durations",
        conflicts_with = "events"
    )]
    gap: u32,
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

    let subject = subject(args, &files);
    let has_frames = files
        .documents()
        .iter()
        .any(|document| document.frame_count() > 1);
    let fitting = reading.memory.pair_limit(
        files.most_bodies(),
        bytes_a_listed_pair(in_space, has_frames),
    );
    let options = args.engine.options(fitting);
    let limit = args.engine.pair_limit(fitting);
    let is_round = |document: &Document| document.particles(0).is_some();
    let are_particles = (has_dump || wrapping.is_given()) && files.documents().iter().all(is_round);
    match (are_particles, in_space) {
        (true, false) => by_particles::list::<2>(&files, wrapping, limit, subject),
        (true, true) => by_particles::list::<3>(&files, wrapping, limit, subject),
        (false, false) => by_world::list(&files, Document::wide_bodies, wrapping, options, subject),
        (false, true) => by_world::list(&files, Document::wide_bodies3, wrapping, options, subject),
    }
}

fn subject(args: &Args, files: &Files) -> Subject {
    if !args.events && !args.durations {
        return Subject::Contacts;
    }
    let has_no_tracks = |document: &Document| {
        let rows = (0..document.frame_count()).map(|frame| document.tags(frame).len());
        document.frame_count() > 1 && rows.sum::<usize>() == document.id_count()
    };
    if files.documents().iter().any(has_no_tracks) {
        tell(format_args!(
            "warning: no id comes in more than one frame, so no contact lasts; --columns id=NAME says which column follows the bodies"
        ));
    }
    if args.events {
        Subject::Events(Vec::new())
    } else {
        Subject::Durations(Episodes::new(
            args.gap,
            args.reading
                .memory
                .pair_limit(files.most_bodies(), BYTES_A_WAITING_EPISODE),
        ))
    }
}
