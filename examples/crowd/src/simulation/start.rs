//! Where the people of a group start.

use jostle::{Aabb2, Particles, Shape, Vec2};
use jostle_scenes::Random;

use super::honeycomb::{Honeycomb, most_spots};
use super::space::Space;
use crate::error::SetupError;
use crate::route::{Field, Routes};
use crate::scenario::{Group, Scenario, holds};

/// The least gaps at the start: between two people, and to a wall or an exit.
const GAP: f32 = 0.04;
const WALL_GAP: f32 = 0.01;
/// An inflow has two spots for each person and so many more, as far as they fit.
const SPARE_SPOTS: usize = 1000;
const SAMPLED_NODES: usize = 20_000;

pub(super) struct Start<'a> {
    pub scenario: &'a Scenario,
    pub routes: &'a Routes,
    pub space: &'a Space,
    /// The group's number.
    pub number: usize,
}

/// The disc that a person needs free of others to start in.
pub(super) fn elbow_room(scenario: &Scenario) -> Result<Shape, jostle::ShapeError> {
    Shape::circle(scenario.model.radius + GAP)
}

/// Refuses a group that cannot fit even without walls, which takes no time to tell.
pub(super) fn check_size(scenario: &Scenario, group: &Group) -> Result<(), SetupError> {
    let most = most_spots(group.start_bounds(&scenario.floor), least_spacing(scenario));
    // A small start is filled soon enough, and that tells just how many it holds.
    if group.inflow.is_none() && group.people > most.max(100_000) {
        let asked = group.people;
        return Err(SetupError::StartTooSmall { asked, most });
    }
    Ok(())
}

fn least_spacing(scenario: &Scenario) -> f32 {
    2.0 * scenario.model.radius + GAP
}

impl Start<'_> {
    /// One spot for each person, or those at which an inflow may enter.
    pub(super) fn spots(&self, random: &mut Random) -> Result<Vec<Vec2>, SetupError> {
        let group = self.group();
        if group.people == 0 {
            return Ok(Vec::new());
        }
        let wanted = group
            .inflow
            .map_or(group.people, |_| 2 * group.people + SPARE_SPOTS);
        let mut spots = self.free_spots(wanted, random)?;
        self.check_ways(&spots)?;
        if group.inflow.is_none() && spots.len() < wanted {
            return Err(SetupError::TooManyPeople {
                asked: wanted,
                room: spots.len(),
                is_shared: self.space.has_people(),
            });
        }
        random.shuffle(&mut spots);
        spots.truncate(wanted);
        // Neighbours who lie together in memory are quicker to visit.
        let positions: Vec<[f32; 2]> = spots.iter().map(|spot| spot.to_array()).collect();
        let mut particles = Particles::new();
        let order = particles
            .spatial_order(&positions)
            .map_err(jostle::Error::from)?;
        Ok(order.iter().map(|&spot| spots[spot as usize]).collect())
    }

    /// If a good part of the start has no way out. A door that is drawn too short leaves a room empty so.
    pub(super) fn warning(&self) -> Option<String> {
        let lattice = &self.routes.lattice;
        let floor = &self.scenario.floor;
        let region = self.group().start_bounds(floor);
        let every =
            (region.size() / lattice.spacing).element_product() as usize / SAMPLED_NODES + 1;
        let mut sampled = 0;
        let mut cut_off = 0;
        for node in lattice.nodes_in(region).step_by(every) {
            let index = lattice.index(node);
            let position = lattice.position(node);
            if lattice.has_room(index) && self.holds(position) && floor.holds(position) {
                sampled += 1;
                cut_off += usize::from(!self.fields().all(|field| field.leads_out(index)));
            }
        }
        let percent = 100 * cut_off / sampled.max(1);
        let name = &self.group().label.name;
        (percent >= 3).then(|| {
            format!(
                "about {percent}% of the start of `{name}` has no way out, so nobody starts there"
            )
        })
    }

    fn group(&self) -> &Group {
        &self.scenario.groups[self.number]
    }

    /// One for each leg of the way.
    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.routes.legs[self.number]
            .iter()
            .map(|&field| &self.routes.fields[field])
    }

    fn holds(&self, point: Vec2) -> bool {
        self.group()
            .start
            .as_ref()
            .is_none_or(|start| holds(start, point))
    }

    /// At least those `wanted`, or else all that were found.
    fn free_spots(&self, wanted: usize, random: &mut Random) -> Result<Vec<Vec2>, SetupError> {
        let Self {
            scenario,
            routes,
            space,
            ..
        } = self;
        let lattice = &routes.lattice;
        let region = self.group().start_bounds(&scenario.floor);
        let nodes = lattice.nodes_in(region).map(|node| lattice.index(node));
        let nodes = nodes.filter(|&node| self.fields().all(|field| field.leads_out(node)));
        let area = nodes.count() as f32 * lattice.spacing * lattice.spacing;

        let reach = scenario.model.radius + WALL_GAP;
        let disc = Shape::circle(reach)?;
        let elbow_room = elbow_room(scenario)?;
        // With a waypoint to pass first, one may start in an exit.
        let exits = if self.group().waypoints.is_empty() {
            &self.group().exits[..]
        } else {
            &[]
        };
        let is_free = |&spot: &Vec2| {
            let has_way = |field: &Field| {
                field
                    .way_from(lattice, spot, |node| space.is_clear(spot, node))
                    .is_some()
            };
            self.fields().all(has_way)
                && self.holds(spot)
                && (lattice.clearance_at(spot) > reach || !space.meets_a_wall(&disc, spot))
                && !space.meets_a_person(&elbow_room, spot)
                && exits
                    .iter()
                    .all(|&exit| distance_to(routes.goals[exit], spot) > reach)
        };

        // Some three spots for each person leave chance enough to choose from.
        let spacing = (area / (3.0 * wanted as f32)).sqrt();
        let honeycomb = Honeycomb::new(region, spacing, least_spacing(scenario));
        Ok(honeycomb.free_spots(wanted, random, is_free))
    }

    /// Says why there are no `spots`, or which exit of the group's own none of them leads to.
    fn check_ways(&self, spots: &[Vec2]) -> Result<(), SetupError> {
        let lattice = &self.routes.lattice;
        let narrowest = lattice.narrowest_door();
        let cut_off = |goal: usize| SetupError::GoalCutOff {
            goal: self.scenario.goals[goal].title(),
            narrowest,
        };
        let last = self.fields().last().expect("every way has a leg");
        if spots.is_empty() {
            let region = self.group().start_bounds(&self.scenario.floor);
            let near = Aabb2::new(
                region.min() - lattice.spacing,
                region.max() + lattice.spacing,
            );
            let leads_out = |field: &Field, node| {
                field.leads_out(lattice.index(node)) && last.leads_out(lattice.index(node))
            };
            let is_reached =
                |field: &Field| lattice.nodes_in(near).any(|node| leads_out(field, node));
            if !is_reached(last) {
                return Err(SetupError::StartCutOff { narrowest });
            }
            let unreached = self.fields().find(|field| !is_reached(field));
            return Err(unreached.map_or(SetupError::NoRoom, |field| cut_off(field.goals[0])));
        }
        if self.group().needs_each_exit && last.goals.len() > 1 {
            let is_joined = last.nodes_joined_to(lattice, spots);
            let is_reached = |goal: usize| {
                let mut nodes = lattice.nodes_in(self.routes.goals[goal]);
                nodes.any(|node| is_joined[lattice.index(node)])
            };
            if let Some(&exit) = last.goals.iter().find(|&&exit| !is_reached(exit)) {
                return Err(cut_off(exit));
            }
        }
        Ok(())
    }
}

fn distance_to(area: Aabb2, point: Vec2) -> f32 {
    point.distance(point.clamp(area.min(), area.max()))
}
