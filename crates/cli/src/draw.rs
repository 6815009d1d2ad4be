//! `jostle draw`

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use jostle::{Dimension, WorldOf};
use jostle_draw::{Drawing, Drawing3, Picture};
use jostle_io::{Document, Format, Label};

use crate::console::tell;
use crate::input::{Engine, Reading};
use crate::playback::{Files, Playback};
use crate::query;

#[derive(clap::Args)]
pub struct Args {
    /// A file as for `pairs`, or the questions of `query`
    file: PathBuf,
    /// A second file to draw with the first
    other: Option<PathBuf>,
    /// The picture to write: SVG or PNG, by its extension
    #[arg(long, short, value_name = "PICTURE")]
    out: PathBuf,
    /// The frame to draw [default: the one with the most bodies]
    #[arg(long, allow_negative_numbers = true)]
    frame: Option<String>,
    /// Write each body's id on it
    #[arg(long)]
    ids: bool,
    /// Show each body's bounding box
    #[arg(long)]
    boxes: bool,
    /// Show the cells, leaves or strips of the strategy
    #[arg(long)]
    cells: bool,
    /// The width in pixels
    #[arg(long, default_value_t = 1200, value_parser = clap::value_parser!(u32).range(200..=16_384))]
    width: u32,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    pub engine: Engine,
}

pub fn run(args: &Args) -> Result<()> {
    let is_output = |input: &PathBuf| {
        input
            .canonicalize()
            .is_ok_and(|input| args.out.canonicalize().is_ok_and(|out| out == input))
    };
    if is_output(&args.file) || args.other.iter().any(is_output) {
        bail!(
            "{} is the file to draw; choose another --out",
            args.out.display()
        );
    }
    let picture = if holds_questions(&args.file) {
        query::picture(&args.file, args.width, args.boxes)?
    } else {
        picture_of_bodies(args)?
    };
    picture.save(&args.out)?;
    tell(format_args!("wrote {}", args.out.display()));
    Ok(())
}

fn holds_questions(path: &Path) -> bool {
    // A pipe can be read only once, so it is not looked into.
    let file = File::open(path).ok().filter(|_| path.is_file());
    let mut lines = file.into_iter().flat_map(|file| {
        BufReader::new(file.take(1 << 26))
            .lines()
            .map_while(Result::ok)
    });
    lines
        .find(|line| !line.trim().is_empty())
        .is_some_and(|line| query::is_question(&line))
}

fn picture_of_bodies(args: &Args) -> Result<Picture> {
    let files = Files::read(&args.reading, &args.file, args.other.as_ref())?;
    let in_space = args.reading.in_space || files.has_mesh();
    let is_dump = |document: &Document| document.format() == Format::Lammps;
    if files.documents().iter().any(is_dump) {
        let how = if in_space {
            "with no period"
        } else {
            "from above, with the contacts of its circles and no period; --3d shows three sides"
        };
        tell(format_args!("note: a dump is drawn {how}"));
    }
    let frame = chosen_frame(args, &files)?;
    let label = |_, tag| files.name(tag).to_string();
    if in_space {
        let mut playback = Playback::new(&files, args.engine.options());
        playback.play(&frame, Document::bodies3)?;
        let world = &playback.world;
        let drawing = Drawing3::of(world)
            .with_title(title(args, &files, &frame, world))
            .with_width(args.width)
            .with_boxes(args.boxes)
            .with_regions(args.cells);
        Ok(if args.ids {
            drawing.with_labels(label)
        } else {
            drawing
        }
        .picture())
    } else {
        let mut playback = Playback::new(&files, args.engine.options());
        playback.play(&frame, Document::bodies)?;
        let world = &playback.world;
        let drawing = Drawing::of(world)
            .with_title(title(args, &files, &frame, world))
            .with_width(args.width)
            .with_y_down(files.first().format().y_points_down())
            .with_boxes(args.boxes)
            .with_regions(args.cells);
        Ok(if args.ids {
            drawing.with_labels(label)
        } else {
            drawing
        }
        .picture())
    }
}

fn chosen_frame(args: &Args, files: &Files) -> Result<Label> {
    let frames = files.frames();
    let first = files.first();
    let frame = match &args.frame {
        Some(asked) => {
            let is_asked = |frame: &&Label| {
                frame.to_string() == *asked
                    || frame
                        .as_number()
                        .is_some_and(|number| asked.parse() == Ok(number))
            };
            let span = || {
                format!(
                    "there is no frame {asked}; they run from {} to {}",
                    frames[0],
                    frames[frames.len() - 1]
                )
            };
            frames.iter().find(is_asked).with_context(span)?
        }
        None => {
            let fullest = (0..first.frame_count())
                .rev()
                .max_by_key(|&frame| first.bodies(frame).count());
            fullest
                .and_then(|index| first.frame_labels().get(index))
                .unwrap_or(&frames[0])
        }
    };
    Ok(frame.clone())
}

fn title<S: Dimension<D>, const D: usize>(
    args: &Args,
    files: &Files,
    frame: &Label,
    world: &WorldOf<S, D>,
) -> String {
    let name = args.file.file_name().unwrap_or_default().display();
    let which = if files.frames().len() > 1 {
        format!(", frame {frame}")
    } else {
        String::new()
    };
    let count = |count: usize, one: &str, many: &str| {
        format!("{count} {}", if count == 1 { one } else { many })
    };
    format!(
        "{name}{which}: {}, {}",
        count(world.len(), "body", "bodies"),
        count(world.contacts().len(), "contact", "contacts")
    )
}
