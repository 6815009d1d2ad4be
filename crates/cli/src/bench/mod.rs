//! `jostle bench`

mod boxes;
mod frames;
mod measure;
mod particles;
mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser};
use jostle::{Aabb, Dimension, SimdLevel, Strategy};
use jostle_io::{Document, Format};
use jostle_scenes::{Recipe, Scene};

use crate::console::{progress_bar, tell};
use crate::input::{Origins, Reading, thread_count};
use crate::memory::{BYTES_A_TIMED_PAIR, bytes_a_listed_pair};
use crate::period::Wrapping;
use crate::playback::Files;
use boxes::Boxes;
use frames::{Frames, Script};
use measure::Entrant;
use particles::Trajectory;
use report::{Case, Report, Work};

/// Brute force takes part unasked up to this many bodies.
const MOST_FOR_BRUTE_FORCE: usize = 20_000;
/// Fewer frames are baked where all would hold more boxes than this.
const MOST_BAKED_BOXES: usize = 40_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// Your own file, as for `pairs`, in place of the built-in scenes
    #[arg(conflicts_with_all = ["scene", "bodies", "density"])]
    file: Option<PathBuf>,
    /// What to time; all but the broad phase need a file
    #[arg(long, default_value = "broad", requires_ifs = [("frames", "file"), ("particles", "file")])]
    work: Work,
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
    wrapping: Wrapping,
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
    } else if args.work == Work::Broad && args.wrapping.is_given() {
        bail!("--period needs --work frames or --work particles");
    } else if args.work == Work::Particles && !args.strategy.is_empty() {
        bail!("particles have no strategies; leave out --strategy");
    } else if cfg!(debug_assertions) {
        tell(format_args!(
            "warning: this is a debug build, and its times mean little; use --release"
        ));
    }
    let mut bench = Bench {
        args,
        cases: Vec::new(),
    };
    match &args.file {
        None => bench.time_scenes()?,
        Some(path) if args.work == Work::Broad => bench.time_boxes_of(path)?,
        Some(path) => bench.time_bodies_of(path)?,
    }

    let report = Report::new(args.work, SimdLevel::best().name(), bench.cases);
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

struct Bench<'a> {
    args: &'a Args,
    cases: Vec<Case>,
}

/// What a case is of.
#[derive(Clone, Copy)]
struct Subject<'a> {
    name: &'a str,
    density: Option<f32>,
}

impl Bench<'_> {
    fn time_scenes(&mut self) -> Result<()> {
        let args = self.args;
        let is_chosen =
            |scene: &Scene| (args.scene.iter()).any(|name| name == scene.name || name == "all");
        let scenes = if args.scene.is_empty() {
            Scene::STANDARD.to_vec()
        } else {
            Scene::all().filter(is_chosen).collect()
        };
        for scene in scenes {
            for &bodies in &args.bodies {
                for &density in &args.density {
                    let recipe = Recipe::new(bodies);
                    let frames = scene.bake(Recipe {
                        density,
                        frames: recipe.frames.min(MOST_BAKED_BOXES / bodies).max(2),
                        ..recipe
                    });
                    let subject = Subject {
                        name: scene.name,
                        density: Some(density),
                    };
                    self.time_boxes(subject, &frames)?;
                }
            }
        }
        Ok(())
    }

    fn time_boxes_of(&mut self, path: &Path) -> Result<()> {
        let reading = &self.args.reading;
        let [document] = reading.read([path], Origins::Shared)?;
        let name = file_name(path);
        let subject = Subject {
            name: &name,
            density: None,
        };
        let frames = 0..document.frame_count();
        let format = document.format();
        if reading.in_space || format.is_mesh() || format == Format::Lammps {
            let boxes = |frame| {
                (document.bodies3(frame))
                    .map(|body| body.shape().bounds(body.pose()))
                    .collect()
            };
            self.time_boxes(subject, &Vec::from_iter(frames.map(boxes)))
        } else {
            let boxes = |frame| {
                (document.bodies(frame))
                    .map(|body| body.shape().bounds(body.pose()))
                    .collect()
            };
            self.time_boxes(subject, &Vec::from_iter(frames.map(boxes)))
        }
    }

    fn time_bodies_of(&mut self, path: &Path) -> Result<()> {
        let wrapping = &self.args.wrapping;
        let mut reading = self.args.reading.clone();
        reading.in_space |= wrapping.implies_3d();
        let files = Files::read(&reading, path, None)?;
        let in_space = reading.in_space || files.are_all_solid();
        wrapping.check(in_space)?;
        let name = file_name(path);
        let subject = Subject {
            name: &name,
            density: None,
        };
        if self.args.work == Work::Frames {
            // A script holds every frame's bodies at once.
            files.check_all_frames_fit(reading.memory.body_limit())?;
        }
        match (self.args.work, in_space) {
            (Work::Frames, false) => self.time_frames(
                subject,
                &Script::of(&files, wrapping, Document::wide_bodies)?,
            ),
            (Work::Frames, true) => self.time_frames(
                subject,
                &Script::of(&files, wrapping, Document::wide_bodies3)?,
            ),
            (_, false) => self.time_particles(subject, &Trajectory::<2>::of(&files, wrapping)?),
            (_, true) => self.time_particles(subject, &Trajectory::<3>::of(&files, wrapping)?),
        }
    }

    fn time_boxes<const D: usize>(
        &mut self,
        subject: Subject<'_>,
        frames: &[Vec<Aabb<D>>],
    ) -> Result<()> {
        let bodies = Vec::from_iter(frames.iter().map(Vec::len));
        let strategies = self.strategies(&bodies);
        let limit = self.args.reading.memory.pair_limit(0, BYTES_A_TIMED_PAIR);
        let entrant =
            |&strategy| -> Box<dyn Entrant> { Box::new(Boxes::new(frames, strategy, limit)) };
        self.time(subject, &bodies, || {
            strategies.iter().map(entrant).collect()
        })
    }

    fn time_frames<S: Dimension<D>, const D: usize>(
        &mut self,
        subject: Subject<'_>,
        script: &Script<S, D>,
    ) -> Result<()> {
        let strategies = self.strategies(&script.bodies);
        // Each strategy has a world of its own.
        let worlds = strategies.len();
        let bodies = worlds * script.bodies.iter().max().unwrap_or(&0);
        let bytes = worlds as u64 * bytes_a_listed_pair(D == 3, true);
        let limit = self.args.reading.memory.pair_limit(bodies, bytes);
        let entrant =
            |&strategy| -> Box<dyn Entrant> { Box::new(Frames::new(script, strategy, limit)) };
        self.time(subject, &script.bodies, || {
            strategies.iter().map(entrant).collect()
        })
    }

    fn time_particles<const D: usize>(
        &mut self,
        subject: Subject<'_>,
        trajectory: &Trajectory<D>,
    ) -> Result<()> {
        let limit = self.args.reading.memory.pair_limit(0, BYTES_A_TIMED_PAIR);
        self.time(subject, &trajectory.bodies(), || trajectory.entrants(limit))
    }

    fn strategies(&self, bodies: &[usize]) -> Vec<Strategy> {
        if !self.args.strategy.is_empty() {
            return self.args.strategy.clone();
        }
        let are_few = bodies.iter().all(|&count| count <= MOST_FOR_BRUTE_FORCE);
        let takes_part = |strategy: &Strategy| *strategy != Strategy::BruteForce || are_few;
        Strategy::ALL.iter().copied().filter(takes_part).collect()
    }

    /// Runs new `entrants` on each number of threads, and prints the tables as they come.
    fn time<'a>(
        &mut self,
        Subject { name, density }: Subject<'_>,
        bodies: &[usize],
        entrants: impl Fn() -> Vec<Box<dyn Entrant + 'a>>,
    ) -> Result<()> {
        let args = self.args;
        let most = bodies.iter().copied().max().filter(|&most| most > 0);
        let most = most.with_context(|| format!("{name} has no bodies"))?;
        let title = format!("{name}, {most} bodies");
        let budget = Duration::from_secs_f32(args.seconds);
        // To rayon, zero means one for each core.
        let unasked = args.threads.is_empty().then_some(&0);
        for &threads in args.threads.iter().chain(unasked) {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()?;
            let bar = progress_bar(&title, 1);
            let entrants = entrants();
            let measured =
                pool.install(|| measure::measure(entrants, args.work, bodies, budget, &bar));
            drop(bar);
            let (pairs, results) = measured.with_context(|| title.clone())?;
            let case = Case {
                work: args.work,
                scene: name.to_owned(),
                bodies: most,
                density,
                threads: pool.current_num_threads(),
                frames: bodies.len(),
                pairs,
                results,
            };
            if !args.json {
                writeln!(io::stdout(), "{case}")?;
            }
            self.cases.push(case);
        }
        Ok(())
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
