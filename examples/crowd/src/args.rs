//! The command line.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use jostle::glam::DVec2;
use jostle::{Relation, Shape, Strategy};

use crate::error::SetupError;
use crate::place::{self, Place, Scene};

const PEOPLE_ON_A_MAP: usize = 100;

/// Walks a crowd to the nearest exits of a place. Lengths are metres.
///
/// It is an example of the jostle collision engine, not a tool for safety approval.
#[derive(clap::Parser)]
#[command(name = "crowd", version)]
pub struct Args {
    /// A built-in place
    #[arg(long, default_value = "stadium", conflicts_with = "map")]
    pub scene: Scene,
    /// The walkable floor, as WKT, GeoJSON or a Moving AI .map
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// The number of people [default: the scene's own, or 100 on a map]
    #[arg(long, value_name = "N", value_parser = count(0, 10_000_000))]
    pub agents: Option<usize>,
    /// Where they start [default: the scene's own, or anywhere on a map]
    #[arg(long, value_name = CORNERS, value_parser = rectangle, allow_hyphen_values = true)]
    pub start: Option<Rectangle>,
    /// An exit; repeat it for more [default: the scene's own, or a grid map's walkable border]
    #[arg(long, value_name = CORNERS, value_parser = rectangle, allow_hyphen_values = true)]
    pub exit: Vec<Rectangle>,
    /// Decides who starts where, and how fast each walks
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// Stop after this much simulated time
    #[arg(long, value_name = "LIMIT", default_value_t = 3600.0, value_parser = number(0.0, 1e6), allow_negative_numbers = true)]
    pub seconds: f64,

    /// The folder for the heat map, the curve and the replay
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
    /// The map or scene, with the start and the exits that the user has named.
    pub fn place(&self) -> Result<Place, SetupError> {
        let mut place = match &self.map {
            Some(path) => place::read(path, self.agents.unwrap_or(PEOPLE_ON_A_MAP))?,
            None => self.scene.build(self.agents)?,
        };
        if self.start.is_some() || !self.exit.is_empty() {
            let people = place.people();
            place.groups.truncate(1);
            place.groups[0].people = people;
        }
        if let Some(start) = self.start.map(|corners| place.local(corners)) {
            let shape = Shape::aabb(start)?;
            if place.floor.relation_to(&shape) != Relation::Overlapping {
                return Err(SetupError::StartOffFloor(
                    place.describe(start),
                    place.span(),
                ));
            }
            place.groups[0].start = Some(shape);
        }
        if !self.exit.is_empty() {
            place.groups[0].exits = self
                .exit
                .iter()
                .map(|&corners| place.local(corners))
                .collect();
            place.has_named_exits = true;
        }
        if place.groups[0].exits.is_empty() {
            Err(SetupError::NoExit)
        } else {
            Ok(place)
        }
    }
}
