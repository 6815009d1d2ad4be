//! `jostle bench`

mod measure;
mod report;

use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser};
use jostle::{Aabb, SimdLevel, Strategy};
use jostle_scenes::{Recipe, Scene};

use crate::console::{progress_bar, tell};
use crate::input::{Origins, Reading, thread_count};
use crate::memory::BYTES_A_TIMED_PAIR;
use report::{Case, Report};

/// Brute force takes part unasked up to this many bodies.
const MOST_FOR_BRUTE_FORCE: usize = 20_000;
/// Fewer frames are baked where all would hold more boxes than this.
const MOST_BAKED_BOXES: usize = 40_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// Your own file, as for `pairs`, in place of the built-in scenes
    #[arg(conflicts_with_all = ["scene", "bodies", "density"])]
    file: Option<PathBuf>,
    /// Scenes, separated by commas like all lists here [default: the first five]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = scene_names())]
    scene: Vec<String>,
    /// Numbers of bodies
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "10000", value_parser = RangedU64ValueParser::<usize>::new().range(1..=50_000_000))]
    bodies: Vec<usize>,
    /// Densities, as multiples of the scene's own
    #[arg(long, value_name = "D", value_delimiter = ',', default_value = "1", value_parser = positive)]
    density: Vec<f32>,
    /// Numbers of threads [default: one for each core]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = thread_count())]
    threads: Vec<usize>,
    /// Strategies [default: all; brute only up to 20,000 bodies]
    #[arg(long, value_delimiter = ',')]
    strategy: Vec<Strategy>,
    /// Roughly how long to time each case
    #[arg(long, default_value_t = 0.5, value_parser = positive)]
    seconds: f32,
    /// Print one JSON document in place of the tables
    #[arg(long)]
    json: bool,
    /// Also draw the results, as SVG or PNG
    #[arg(long, value_name = "PICTURE")]
    chart: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

fn scene_names() -> PossibleValuesParser {
    let scenes = Scene::all().map(|scene| PossibleValue::new(scene.name).help(scene.summary));
    PossibleValuesParser::new(scenes.chain([PossibleValue::new("all")]))
}

fn positive(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (1e-6..=1e6).contains(number))
        .ok_or("it must be a number from 0.000001 to 1000000")
}

pub fn run(args: &Args) -> Result<()> {
    let is_picture = |path: &PathBuf| {
        ["svg", "png"].iter().any(|known| {
            path.extension()
                .is_some_and(|its| its.eq_ignore_ascii_case(known))
        })
    };
    if !args.chart.iter().all(is_picture) {
        bail!("the name after --chart must end in .svg or .png");
    } else if cfg!(debug_assertions) {
        tell(format_args!(
            "warning: this is a debug build, and its times mean little; use --release"
        ));
    }
    let mut cases = Vec::new();
    match &args.file {
        Some(path) => {
            let [document] = args.reading.read([path], Origins::Shared)?;
            let name = path.file_name().unwrap_or_default().display().to_string();
            let frames = 0..document.frame_count();
            let format = document.format();
            if args.reading.in_space || format.is_mesh() || format == jostle_io::Format::Lammps {
                let frames = boxes_of(
                    frames,
                    |frame| document.bodies3(frame),
                    |body| body.shape().bounds(body.pose()),
                );
                run_cases(args, &name, None, &frames, &mut cases)?;
            } else {
                let frames = boxes_of(
                    frames,
                    |frame| document.bodies(frame),
                    |body| body.shape().bounds(body.pose()),
                );
                run_cases(args, &name, None, &frames, &mut cases)?;
            }
        }
        None => {
            let is_chosen = |scene: &Scene| {
                args.scene
                    .iter()
                    .any(|name| name == scene.name || name == "all")
            };
            let scenes = if args.scene.is_empty() {
                Scene::STANDARD.to_vec()
            } else {
                Scene::all().filter(is_chosen).collect()
            };
            for scene in scenes {
                for (&bodies, &density) in args
                    .bodies
                    .iter()
                    .flat_map(|bodies| args.density.iter().map(move |density| (bodies, density)))
                {
                    let recipe = Recipe::new(bodies);
                    let frames = scene.bake(Recipe {
                        density,
                        frames: recipe.frames.min(MOST_BAKED_BOXES / bodies).max(2),
                        ..recipe
                    });
                    run_cases(args, scene.name, Some(density), &frames, &mut cases)?;
                }
            }
        }
    }

    let report = Report::new(SimdLevel::best().name(), cases);
    if let Some(path) = &args.chart {
        report.chart().save(path)?;
    }
    let text = if args.json {
        serde_json::to_string_pretty(&report)?
    } else {
        report.conclusion()
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// For each frame of a file, the box around each of its bodies.
fn boxes_of<I: Iterator, const D: usize>(
    frames: Range<usize>,
    bodies: impl Fn(usize) -> I,
    bounds: impl Fn(I::Item) -> Aabb<D>,
) -> Vec<Vec<Aabb<D>>> {
    frames
        .map(|frame| bodies(frame).map(&bounds).collect())
        .collect()
}

/// Runs one set of frames on each number of threads, and prints the tables as they come.
fn run_cases<const D: usize>(
    args: &Args,
    scene: &str,
    density: Option<f32>,
    frames: &[Vec<Aabb<D>>],
    cases: &mut Vec<Case>,
) -> Result<()> {
    let bodies = frames
        .iter()
        .map(Vec::len)
        .max()
        .filter(|&bodies| bodies > 0)
        .with_context(|| format!("{scene} has no bodies"))?;
    let mut strategies = args.strategy.clone();
    if strategies.is_empty() {
        strategies.extend(Strategy::ALL.iter().filter(|&&strategy| {
            strategy != Strategy::BruteForce || bodies <= MOST_FOR_BRUTE_FORCE
        }));
    }
    for &threads in if args.threads.is_empty() {
        &[0][..]
    } else {
        &args.threads
    } {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?;
        let bar = progress_bar(&format!("{scene}, {bodies} bodies"), 1);
        let measured = pool.install(|| {
            measure::measure(
                frames,
                &strategies,
                Duration::from_secs_f32(args.seconds),
                args.reading.memory.pair_limit(0, BYTES_A_TIMED_PAIR),
                &bar,
            )
        });
        drop(bar);
        let (pairs, results) = measured.with_context(|| format!("{scene}, {bodies} bodies"))?;
        let case = Case {
            scene: scene.to_owned(),
            bodies,
            density,
            threads: pool.current_num_threads(),
            frames: frames.len(),
            pairs,
            results,
        };
        if !args.json {
            writeln!(io::stdout(), "{case}")?;
        }
        cases.push(case);
    }
    Ok(())
}
