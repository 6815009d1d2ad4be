//! The command line.

use std::time::Duration;

use clap::{Parser, ValueEnum};
use jostle::{Options, SimdLevel, Strategy};
use jostle_scenes::Scene;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Race {
    /// Broad phases against broccoli and parry
    Broad,
    /// The R-tree adapter against rstar itself
    Rtree,
    /// The 3D broad phase against parry3d
    Space,
    /// Contact manifolds against Box2D and parry
    Contact,
    /// Whole frames against the faster broad phase with Box2D's manifolds
    Frame,
    /// Whole frames against rapier's collision pipeline
    Rapier,
    /// Contacts of turned boxes, capsules and hulls against parry3d
    Contact3,
    /// First-hit rays on a mesh against parry3d
    Mesh,
    /// Whole frames of turning solids against rapier3d's collision pipeline
    Frame3,
    /// First-hit rays against parry
    Rays,
    /// Neighbour lists against rstar
    Neighbors,
    /// Particles against a cell list and kiddo; its scenes are touching, skin, lists and nearest
    Particles,
    /// Particles that suit no grid, against a gas
    Uneven,
    /// Frames of jammed grains against a cell list
    Grains,
    /// A world's neighbour lists against a cell list
    Lists,
    /// Frames and rays on a tile map against one static box a tile
    Tiles,
    /// Crowds on layers that lie on one spot, against the same side by side
    Floors,
    /// Frames of a wide world and of one that wraps, against a plain one
    Edgeless,
    /// Queries and moves in those worlds
    EdgelessCalls,
    /// Pushing bodies apart against a frame
    Relax,
    /// A whole game as the guide recommends, against one with boxes and a separation of its own
    Game,
    /// Hard-hexagon Monte Carlo against cells of its own
    Hexagons,
    /// Steps that must cost what has changed, in a world and in one ten times as large
    Growth,
    /// Clones, their first frames and looks into the past, against the same without a history or a rollback
    Rollback,
    /// A million bodies saved and loaded, against a second, and the cost of deltas
    Saves,
    /// Two threads against one, and a million bodies against 100,000
    Scaling,
}

/// Races jostle against broccoli, parry, rstar, Box2D, rapier, kiddo and a cell list.
#[derive(Parser)]
pub struct Settings {
    /// The races to run [default: all]
    pub races: Vec<Race>,
    /// Thread counts
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    pub threads: Vec<usize>,
    /// Body counts of the broad-phase races
    #[arg(long, value_delimiter = ',', default_value = "1000,10000,100000")]
    pub bodies: Vec<usize>,
    /// Only these scenes
    #[arg(long, value_delimiter = ',')]
    scene: Vec<String>,
    /// Seconds to spend on each case, beyond three turns
    #[arg(long, default_value_t = 0.5)]
    seconds: f64,
    /// Vector instructions for jostle, such as avx2 [default: the best]
    #[arg(long, value_parser = simd_named)]
    pub simd: Option<SimdLevel>,
}

fn simd_named(name: &str) -> Result<SimdLevel, String> {
    let levels = SimdLevel::available();
    levels
        .iter()
        .copied()
        .find(|level| level.name() == name)
        .ok_or(format!("this machine has {levels:?}"))
}

impl Settings {
    pub fn options(&self, strategy: Strategy) -> Options {
        Options::new(strategy).with_simd(self.simd.unwrap_or_default())
    }

    pub fn budget(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    pub fn includes(&self, scene: &str) -> bool {
        self.scene.is_empty() || self.scene.iter().any(|name| name == scene)
    }

    /// Each chosen one of `scenes` at each body count.
    pub fn cases(&self, scenes: impl IntoIterator<Item = Scene>) -> Vec<(Scene, usize)> {
        let chosen = |scene: &Scene| self.includes(scene.name);
        let sizes = |scene| self.bodies.iter().map(move |&bodies| (scene, bodies));
        scenes.into_iter().filter(chosen).flat_map(sizes).collect()
    }
}
