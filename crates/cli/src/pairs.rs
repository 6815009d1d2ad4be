//! `jostle pairs`

use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;
use jostle::{Body, Dimension, EventKind};
use jostle_io::{Document, Label};

use crate::console::progress_bar;
use crate::input::{Engine, Reading};
use crate::playback::{Files, Playback};

#[derive(clap::Args)]
pub struct Args {
    /// A table, GeoJSON, WKT, Tiled map, Moving AI map or PNG mask
    file: PathBuf,
    /// A second file: list only contacts between the two
    other: Option<PathBuf>,
    /// List when each contact begins and ends
    #[arg(long)]
    events: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub engine: Engine,
}

pub fn run(args: &Args) -> Result<()> {
    let files = Files::read(&args.reading, &args.file, args.other.as_ref())?;
    if args.reading.in_space {
        list(args, &files, Document::bodies3)
    } else {
        list(args, &files, Document::bodies)
    }
}

fn list<'a, S: Dimension<D>, I: Iterator<Item = Body<S>>, const D: usize>(
    args: &Args,
    files: &'a Files,
    bodies_of: impl Fn(&'a Document, usize) -> I,
) -> Result<()>
where
    S::Vector: Into<[f32; D]>,
{
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let frames = files.frames();
    let mut playback = Playback::new(files, args.engine.options());
    let bar = progress_bar("frames", frames.len() as u64);
    // Rows on the same terminal would tear the bar.
    if io::IsTerminal::is_terminal(&io::stdout()) {
        bar.finish_and_clear();
    }
    // Each row's tags in order, its index, and whether that order is not the world's.
    let mut rows: Vec<([u64; 2], usize, bool)> = Vec::new();
    let row = |(index, [a, b]): (usize, [u64; 2])| ([a.min(b), a.max(b)], index, a > b);
    for (number, frame) in frames.iter().enumerate() {
        playback.play(frame, &bodies_of)?;
        let world = &playback.world;
        rows.clear();
        if args.events {
            rows.extend(
                world
                    .events()
                    .iter()
                    .map(|event| event.tags())
                    .enumerate()
                    .map(row),
            );
        } else {
            let tags = world.contacts().iter().map(|contact| {
                [contact.a(), contact.b()].map(|id| world.tag(id).unwrap_or_default())
            });
            rows.extend(tags.enumerate().map(row));
        }
        rows.sort_unstable();

        if number == 0 {
            let columns = if args.events {
                "event"
            } else {
                ["relation,depth,nx,ny", "relation,depth,nx,ny,nz"][D - 2]
            };
            writeln!(out, "frame,a,b,{columns}")?;
        }
        let frame = Field(frame.clone()).to_string();
        for &([a, b], index, is_flipped) in &rows {
            write!(
                out,
                "{frame},{},{},",
                Field(files.name(a)),
                Field(files.name(b))
            )?;
            if args.events {
                writeln!(
                    out,
                    "{}",
                    if world.events()[index].kind() == EventKind::Began {
                        "began"
                    } else {
                        "ended"
                    }
                )?;
                continue;
            }
            let contact = world.contacts()[index];
            write!(out, "{},{}", contact.relation(), contact.depth())?;
            for part in if is_flipped {
                contact.flipped()
            } else {
                contact
            }
            .normal()
            .into()
            {
                // Adding zero gets rid of a minus zero.
                write!(out, ",{}", part + 0.0)?;
            }
            writeln!(out)?;
        }
        bar.inc(1);
    }
    Ok(out.flush()?)
}

/// A label as a CSV field that a spreadsheet shows and does not run.
struct Field(Label);

impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.as_number().is_some() {
            return self.0.fmt(f);
        }
        let text = self.0.to_string();
        let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            "'"
        } else {
            ""
        };
        if text.contains([',', ';', '"', '\n', '\r', '\t']) {
            write!(f, "\"{guard}{}\"", text.replace('"', "\"\""))
        } else {
            write!(f, "{guard}{text}")
        }
    }
}
