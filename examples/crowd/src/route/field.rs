//! Which way to go, and how far it is, at any point.

use std::collections::VecDeque;

use jostle::{Aabb2, IVec2, Vec2};

use super::{Lattice, march};
use crate::error::SetupError;
use crate::human::RADIUS;
use crate::place::{Group, Place};

/// The ways out for one group.
pub struct Field {
    nodes: Vec<Node>,
    /// The group's exits, each made thick enough to hold a node.
    pub exits: Vec<Aabb2>,
}

#[derive(Clone, Copy)]
struct Node {
    length: f32,
    /// A unit vector times `i16::MAX`, or zero in an exit.
    direction: [i16; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Way {
    /// Of any length, and zero in an exit.
    pub direction: Vec2,
    pub length: f32,
}

impl Field {
    pub fn new(place: &Place, group: &Group, lattice: &Lattice) -> Result<Self, SetupError> {
        let nodes_of = |region: Aabb2| {
            let nodes = lattice
                .nodes_in(region)
                .map(|node| (lattice.index(node), lattice.position(node)));
            nodes
                .filter(|&(index, at)| lattice.has_room(index) && place.floor.holds(at))
                .map(|(index, _)| index)
        };
        let mut exits = Vec::new();
        let mut goals = Vec::new();
        for &exit in &group.exits {
            // An exit may be drawn as a line, or just beyond the floor's edge.
            let across = if exit.size().x < exit.size().y {
                Vec2::X
            } else {
                Vec2::Y
            };
            let grown = |by: Vec2| Aabb2::new(exit.min() - by, exit.max() + by);
            let tries = [Vec2::ZERO, across, Vec2::ONE]
                .map(|axes| grown(axes * (RADIUS + lattice.spacing)));
            let known = goals.len();
            let found = tries.into_iter().find(|&exit| {
                goals.extend(nodes_of(exit));
                goals.len() > known
            });
            exits.push(
                found
                    .ok_or_else(|| SetupError::ExitOffFloor(place.describe(exit), place.span()))?,
            );
        }

        let lengths = march::lengths(lattice, &goals);
        let node = |(index, &length): (usize, &f32)| {
            let downhill = |[before, after]: [usize; 2]| {
                if lengths[before] < lengths[after] {
                    (lengths[before] - length).min(0.0)
                } else {
                    (length - lengths[after]).max(0.0)
                }
            };
            let slope = length
                .is_finite()
                .then(|| Vec2::from(lattice.around(index).map(downhill)));
            let direction = slope.unwrap_or_default().normalize_or_zero() * f32::from(i16::MAX);
            Node {
                length,
                direction: direction.to_array().map(|part| part as i16),
            }
        };
        let nodes = lengths.iter().enumerate().map(node).collect();
        Ok(Self { nodes, exits })
    }

    /// Whether an exit can be reached from a node.
    pub fn leads_out(&self, index: usize) -> bool {
        self.nodes[index].length.is_finite()
    }

    /// The first exit that is not joined by floor to any of `points`.
    pub fn exit_cut_off_from(&self, lattice: &Lattice, points: &[Vec2]) -> Option<usize> {
        let mut is_joined = vec![false; self.nodes.len()];
        let around = |&point: &Vec2| {
            lattice.nodes_in(Aabb2::from_center(
                point,
                Vec2::splat(2.0 * lattice.spacing),
            ))
        };
        let mut pending: VecDeque<usize> = points
            .iter()
            .flat_map(around)
            .map(|node| lattice.index(node))
            .collect();
        while let Some(node) = pending.pop_front() {
            if self.leads_out(node) && !std::mem::replace(&mut is_joined[node], true) {
                pending.extend(lattice.around(node).as_flattened());
            }
        }
        (self.exits.iter()).position(|&exit| {
            !lattice
                .nodes_in(exit)
                .any(|node| is_joined[lattice.index(node)])
        })
    }

    /// The way from a person at `point`, blended from the four nodes around. `sees` says whether
    /// no wall stands before a node, and is asked only where one might.
    pub fn way_from(
        &self,
        lattice: &Lattice,
        point: Vec2,
        sees: impl Fn(Vec2) -> bool,
    ) -> Option<Way> {
        let (least, share) = lattice.cell_of(point);
        let first = lattice.index(least);
        let above = lattice.index(least + IVec2::Y);
        let nodes = [
            self.nodes[first],
            self.nodes[first + 1],
            self.nodes[above],
            self.nodes[above + 1],
        ];
        // No wall passes between nodes that have room.
        let is_open = nodes.iter().all(|node| node.length.is_finite());
        let mut sum = Way::default();
        let mut total = 0.0;
        for (node, corner) in nodes
            .into_iter()
            .zip([Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE])
        {
            let offset = (corner - share) * lattice.spacing;
            if is_open || node.length.is_finite() && sees(point + offset) {
                let weight = (Vec2::ONE - corner - share).abs().element_product() + 1e-6;
                let direction = Vec2::new(node.direction[0].into(), node.direction[1].into())
                    * f32::from(i16::MAX).recip();
                sum.direction += direction * weight;
                sum.length += (node.length + direction.dot(offset)) * weight;
                total += weight;
            }
        }
        (total > 0.0).then(|| Way {
            direction: sum.direction,
            length: sum.length / total,
        })
    }

    /// The way for someone who was pushed into a niche without nodes: to the nearest in sight.
    pub fn way_back(
        &self,
        lattice: &Lattice,
        point: Vec2,
        sees: impl Fn(Vec2) -> bool,
    ) -> Option<Way> {
        let near = Aabb2::from_center(point, Vec2::splat(4.0 * lattice.spacing + 2.0));
        let mut nodes: Vec<_> = (lattice
            .nodes_in(near)
            .filter(|&node| self.leads_out(lattice.index(node))))
        .map(|node| {
            (
                lattice.position(node),
                self.nodes[lattice.index(node)].length,
            )
        })
        .collect();
        nodes.sort_by(|a, b| {
            a.0.distance_squared(point)
                .total_cmp(&b.0.distance_squared(point))
        });
        let (at, length) = nodes.into_iter().find(|&(at, _)| sees(at))?;
        Some(Way {
            direction: at - point,
            length: length + at.distance(point),
        })
    }
}
