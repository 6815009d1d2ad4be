//! `jostle draw`

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use jostle::{Body, Dimension, WorldOf};
use jostle_draw::{Drawing, Drawing3, Picture};
use jostle_io::{Document, Label};

use crate::console::tell;
use crate::input::{Engine, Reading, name_of};
use crate::memory::BYTES_A_DRAWN_PAIR;
use crate::period::Wrapping;
use crate::playback::{Files, Playback};
use crate::query;

#[derive(clap::Args)]
pub struct Args {
    /// A file as for `pairs`, or a file with the questions of `query`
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
    wrapping: Wrapping,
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
    let picture = if query::holds_questions(&args.file, &args.reading.encoding) {
        if args.wrapping.is_given() {
            bail!("--period does not apply to questions");
        }
        query::picture(&args.file, &args.reading.encoding, args.width, args.boxes)?
    } else {
        picture_of_bodies(args)?
    };
    picture.save(&args.out)?;
    tell(format_args!("wrote {}", args.out.display()));
    Ok(())
}

fn picture_of_bodies(args: &Args) -> Result<Picture> {
    let mut reading = args.reading.clone();
    reading.in_space |= args.wrapping.implies_3d();
    let files = Files::read(&reading, &args.file, args.other.as_ref())?;
    let in_space = reading.in_space || files.has_mesh();
    args.wrapping.check(in_space)?;
    if !in_space && files.has_dump() {
        tell(format_args!(
            "note: a dump is drawn from above, with the contacts of its circles; --3d shows three sides"
        ));
    }
    let frame = chosen_frame(args, &files)?;
    let label = |_, tag| files.name(tag).to_string();
    if in_space {
        let world = &world_of(args, &files, &frame, Document::wide_bodies3)?;
        let drawing = Drawing3::of_wide(world)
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
        let world = &world_of(args, &files, &frame, Document::wide_bodies)?;
        let drawing = Drawing::of_wide(world)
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

fn world_of<'a, S: Dimension<D>, I: Iterator<Item = Body<S, S::WidePose>>, const D: usize>(
    args: &Args,
    files: &'a Files,
    frame: &Label,
    bodies_of: impl Fn(&'a Document, usize) -> I,
) -> Result<WorldOf<S, D, S::WidePose>> {
    let options = (args.engine).options(
        args.reading
            .memory
            .pair_limit(files.most_bodies(), BYTES_A_DRAWN_PAIR),
    );
    let mut playback = Playback::new(files, options.clone());
    let period = args.wrapping.lengths(files, frame);
    match period.and_then(|period| playback.play(frame, period, &bodies_of)) {
        // The box of a dump was not asked for, and so is no reason to draw nothing.
        Err(error) if !args.wrapping.is_given() && files.has_dump() => {
            playback = Playback::new(files, options);
            playback.play(frame, [None; 3], &bodies_of)?;
            tell(format_args!(
                "warning: the dump is drawn with no period: {error:#}"
            ));
        }
        played => played?,
    }
    Ok(playback.world)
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
                .max_by_key(|&frame| first.wide_bodies(frame).count());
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
    world: &WorldOf<S, D, S::WidePose>,
) -> String {
    let name = name_of(args.file.file_name().unwrap_or_default().as_ref());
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
