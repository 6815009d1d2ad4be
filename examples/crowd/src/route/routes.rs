//! The ways of all groups, and their review as jams come and go.

use jostle::{Aabb2, IVec2, Vec2};
use rayon::prelude::*;

use super::congestion::Congestion;
use super::{Field, Lattice};
use crate::error::SetupError;
use crate::scenario::{Goal, Parameters, Scenario};

/// A floor with many nodes is reviewed less often: a second for so many, within these limits.
const NODES_A_SECOND: usize = 300_000;
const SECONDS_A_REVIEW: [usize; 2] = [2, 10];

pub struct Routes {
    pub lattice: Lattice,
    /// Groups that make for the same goals share one.
    pub fields: Vec<Field>,
    /// For each group, the number of the field for each leg of its way.
    pub legs: Vec<Vec<usize>>,
    /// The scenario's goals, each made thick enough to hold a node.
    pub goals: Vec<Aabb2>,
    congestion: Congestion,
    /// Whether the fields lead around jams.
    has_detours: bool,
}

impl Routes {
    pub fn bytes_for(scenario: &Scenario) -> usize {
        let (spacing, size) = Lattice::layout(&scenario.floor);
        let nodes = size.x as usize * size.y as usize;
        let destinations = destinations(scenario);
        let nodes_of = |&goal: &usize| {
            let size = scenario.goals[goal]
                .area
                .size()
                .min(scenario.floor.bounds.size());
            (size / spacing).element_product() as usize
        };
        let ends: usize = destinations.iter().copied().flatten().map(nodes_of).sum();
        // Those are held twice while the fields are made.
        2 * ends * size_of::<IVec2>()
            + nodes * (Lattice::BYTES_A_NODE + destinations.len() * Field::BYTES_A_NODE)
            + Congestion::bytes_for(scenario.floor.bounds, spacing)
    }

    pub fn new(scenario: &Scenario) -> Result<Self, SetupError> {
        let lattice = Lattice::over(&scenario.floor, &scenario.model);
        let located = scenario
            .goals
            .iter()
            .map(|goal| locate(goal, scenario, &lattice));
        let (goals, nodes): (Vec<_>, Vec<_>) = located.collect::<Result<_, _>>()?;

        let destinations = destinations(scenario);
        let field = |goals: &&[usize]| {
            let ends = goals
                .iter()
                .flat_map(|&goal| &nodes[goal])
                .copied()
                .collect();
            Field::new(&lattice, goals.to_vec(), ends)
        };
        let number = |leg: &[usize]| destinations.partition_point(|&other| other < leg);
        let legs = scenario
            .groups
            .iter()
            .map(|group| group.legs().map(number).collect());
        Ok(Self {
            fields: destinations.par_iter().map(field).collect(),
            legs: legs.collect(),
            goals,
            congestion: Congestion::over(scenario.floor.bounds, lattice.spacing),
            has_detours: false,
            lattice,
        })
    }

    pub fn seconds_a_review(&self) -> f64 {
        let [least, most] = SECONDS_A_REVIEW;
        (self.lattice.len() / NODES_A_SECOND).clamp(least, most) as f64
    }

    /// Takes the position of everyone who wants to walk, and the share of their free speed that they make.
    pub fn note_progress(&mut self, walkers: impl Iterator<Item = (Vec2, f32)>) {
        self.congestion.note(walkers);
    }

    /// Finds the ways anew, with the waits that were noted.
    pub fn review(&mut self, model: &Parameters) {
        let kept = libm::expf(-self.seconds_a_review() as f32 / model.wait_memory);

        let has_jam = self.congestion.has_jam();
        if has_jam || self.has_detours {
            let weight = if has_jam { model.wait_weight } else { 0.0 };
            let delay_at = |point: Vec2| weight * self.congestion.delay_at(point);
            let fields = self.fields.par_iter_mut();
            fields.for_each(|field| field.find_anew(&self.lattice, delay_at));
        }
        self.congestion.fade(kept);
        self.has_detours = has_jam;
    }
}

/// Each set of goals that ends some leg, once and in order.
fn destinations(scenario: &Scenario) -> Vec<&[usize]> {
    let mut all: Vec<_> = scenario
        .groups
        .iter()
        .flat_map(|group| group.legs())
        .collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// A goal's area and the nodes in it. It may be drawn as a line, or just beyond the floor's edge.
fn locate(
    goal: &Goal,
    scenario: &Scenario,
    lattice: &Lattice,
) -> Result<(Aabb2, Vec<IVec2>), SetupError> {
    let size = goal.area.size();
    let across = if size.x < size.y { Vec2::X } else { Vec2::Y };
    for axes in [Vec2::ZERO, across, Vec2::ONE] {
        let margin = axes * (scenario.model.radius + lattice.spacing);
        let area = Aabb2::new(goal.area.min() - margin, goal.area.max() + margin);
        let has_room = |&node: &IVec2| {
            lattice.has_room(lattice.index(node)) && scenario.floor.holds(lattice.position(node))
        };
        let nodes: Vec<_> = lattice.nodes_in(area).filter(has_room).collect();
        if !nodes.is_empty() {
            return Ok((area, nodes));
        }
    }
    Err(goal.label.blame(SetupError::GoalOffFloor {
        goal: goal.title(),
        span: scenario.span(),
    }))
}
