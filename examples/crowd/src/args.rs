//! The command line.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use jostle::{DVec2, Shape, Strategy};

use crate::error::SetupError;
use crate::scenario::{self, LONGEST_RUN, MOST_PEOPLE, Scenario, Scene};

const PEOPLE_ON_A_MAP: usize = 100;

/// Walks a crowd to the exits of a place, and measures it. Lengths are metres.
///
/// It is an example of the jostle collision engine, not a tool for safety approval.
#[derive(clap::Parser)]
#[command(name = "crowd", version)]
pub struct Args {
    /// A TOML file with the floor, the groups, their goals, what to measure and the model's parameters
    #[arg(long, value_name = "FILE", conflicts_with_all = ["scene", "map", "agents", "start", "exit"])]
    pub scenario: Option<PathBuf>,
    /// A built-in place
    #[arg(long, default_value = "stadium", conflicts_with = "map")]
    pub scene: Scene,
    /// The walkable floor, as WKT, GeoJSON or a Moving AI .map
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// The number of people [default: the scene's own, or 100 on a map]
    #[arg(long, value_name = "N", value_parser = count(0, MOST_PEOPLE as u64))]
    pub agents: Option<usize>,
    /// Where they start [default: the scene's own, or anywhere on a map]
    #[arg(long, value_name = CORNERS, value_parser = rectangle, allow_hyphen_values = true)]
    pub start: Option<Rectangle>,
    /// An exit; repeat it for more [default: the scene's own, or a grid map's walkable border]
    #[arg(long, value_name = CORNERS, value_parser = rectangle, allow_hyphen_values = true)]
    pub exit: Vec<Rectangle>,
    /// Decides who starts where, and how fast each walks [default: the scenario's, or 1]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Stop after this much simulated time [default: the scenario's, or 3600]
    #[arg(long, value_name = "LIMIT", value_parser = number(0.0, LONGEST_RUN), allow_negative_numbers = true)]
    pub seconds: Option<f64>,

    /// The folder for the tables, the summary, the pictures and the replay
    #[arg(
        long,
        value_name = "DIR",
        default_value = "crowd-out",
        help_heading = "Output"
    )]
    pub out: PathBuf,
    /// Also write an animated GIF there
    #[arg(long, help_heading = "Output")]
    pub gif: bool,
    /// Write everyone's track as frame,id,x,y
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub trajectories: Option<PathBuf>,
    /// The frames of those tracks in a simulated second
    #[arg(long, value_name = "F", default_value_t = 10.0, value_parser = number(0.001, 1000.0), allow_negative_numbers = true, help_heading = "Output")]
    pub fps: f64,

    /// auto, grid, quadtree, rtree, sweep or brute
    #[arg(long, default_value_t, help_heading = ENGINE)]
    pub strategy: Strategy,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = count(1, 1024), help_heading = ENGINE)]
    pub threads: Option<usize>,
    /// Refuse a crowd that would take more memory [default: all that the process may have]
    #[arg(long, value_name = "GB", value_parser = number(0.001, 1e6), help_heading = ENGINE)]
    pub max_memory: Option<f64>,
}

const CORNERS: &str = "X0,Y0,X1,Y1";
const ENGINE: &str = "Engine (no result depends on these)";

/// Two opposite corners, in the map's own coordinates.
pub type Rectangle = [DVec2; 2];

fn rectangle(text: &str) -> Result<Rectangle, &'static str> {
    let coordinate = |part: &str| part.trim().parse().ok().filter(|x: &f64| x.abs() < 1e30);
    match text.split(',').map(coordinate).collect::<Vec<_>>()[..] {
        [Some(x0), Some(y0), Some(x1), Some(y1)] => Ok([DVec2::new(x0, y0), DVec2::new(x1, y1)]),
        _ => Err("expected the four finite numbers of two corners, as in 0,0,10,5"),
    }
}

fn count(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

fn number(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|x| (least..=most).contains(x));
        number.ok_or_else(|| format!("expected a number from {least} to {most}"))
    }
}

impl Args {
    pub fn scenario(&self) -> Result<Scenario, SetupError> {
        let mut scenario = match (&self.scenario, &self.map) {
            (Some(path), _) => scenario::read_file(path)?,
            (None, Some(path)) => scenario::read_map(path, self.agents.unwrap_or(PEOPLE_ON_A_MAP))?,
            (None, None) => self.scene.build(self.agents)?,
        };
        if self.start.is_some() || !self.exit.is_empty() {
            self.redirect(&mut scenario)?;
        }
        if scenario.goals.is_empty() {
            return Err(SetupError::NoExit);
        }
        scenario.seed = self.seed.unwrap_or(scenario.seed);
        scenario.seconds = self.seconds.unwrap_or(scenario.seconds);
        Ok(scenario)
    }

    /// Makes one group of everybody, with the start and the exits that the user has named.
    fn redirect(&self, scenario: &mut Scenario) -> Result<(), SetupError> {
        let people = scenario.people();
        let mut group = scenario.groups.swap_remove(0);
        group.people = people;
        if let Some(start) = self.start.map(|corners| scenario.local_box(corners)) {
            let shape = Shape::aabb(start)?;
            scenario.check_on_floor(format!("the start {}", scenario.describe(start)), &shape)?;
            group.start = Some(shape);
        }
        if self.exit.is_empty() {
            // The first group's exits come first.
            scenario.goals.truncate(group.exits.len());
        } else {
            let exits: Vec<_> = self
                .exit
                .iter()
                .map(|&corners| scenario.local_box(corners))
                .collect();
            scenario.goals.clear();
            scenario.has_named_exits = true;
            group.exits = scenario.add_exits(exits);
            group.needs_each_exit = group.start.is_some();
        }
        scenario.groups = vec![group];
        Ok(())
    }
}
