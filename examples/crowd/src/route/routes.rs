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
/// Ways that meet at a smaller cosine than this are head-on.
pub const HEAD_ON: f32 = -0.3;

pub struct Routes {
    pub lattice: Lattice,
    /// Groups that make for the same goals share one.
    pub fields: Vec<Field>,
    /// For each group, the number of the field for each leg of its way.
    pub legs: Vec<Vec<usize>>,
    /// The scenario's goals, each made thick enough to hold a node.
    pub goals: Vec<Aabb2>,
    /// One for each field.
    congestion: Vec<Congestion>,
}

/// How someone who wants to walk is getting on.
#[derive(Clone, Copy)]
pub struct Progress {
    pub field: usize,
    pub position: Vec2,
    /// A unit vector along their way.
    pub direction: Vec2,
    /// The share of their free speed that they make in that direction.
    pub made: f32,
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
            + destinations.len() * Congestion::bytes_for(scenario.floor.bounds, spacing)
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
            congestion: vec![
                Congestion::over(scenario.floor.bounds, lattice.spacing);
                destinations.len()
            ],
            lattice,
        })
    }

    pub fn seconds_a_review(&self) -> f64 {
        let [least, most] = SECONDS_A_REVIEW;
        (self.lattice.len() / NODES_A_SECOND).clamp(least, most) as f64
    }

    /// A field counts all who do not come against it. A queue on the far side of a door is no wait of one's own,
    /// and those who shunned it would only clog the door.
    pub fn note_progress(&mut self, everyone: impl Iterator<Item = Progress> + Clone + Sync) {
        let fields = self.fields.par_iter().zip(&mut self.congestion).enumerate();
        fields.for_each(|(number, (field, congestion))| {
            let goes_along = |one: &Progress| {
                let way = || field.way_from(&self.lattice, one.position, |_| true);
                one.field == number
                    || way().is_some_and(|way| {
                        way.direction.normalize_or_zero().dot(one.direction) > HEAD_ON
                    })
            };
            congestion.note(
                everyone
                    .clone()
                    .filter(goes_along)
                    .map(|one| (one.position, one.made)),
            );
        });
    }

    /// Finds the ways anew, with the waits that were noted.
    pub fn review(&mut self, model: &Parameters) {
        let kept = libm::expf(-self.seconds_a_review() as f32 / model.wait_memory);
        let fields = self.fields.par_iter_mut().zip(&mut self.congestion);
        fields.for_each(|(field, congestion)| {
            if congestion.has_jam() {
                field.lead_around(&self.lattice, |point| {
                    model.wait_weight * congestion.delay_at(point)
                });
            } else {
                field.straighten(&self.lattice);
            }
            congestion.fade(kept);
        });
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
