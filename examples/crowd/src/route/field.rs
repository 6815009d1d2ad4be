//! Which way to go, and how far it is, at any point.

use std::collections::VecDeque;

use jostle::{Aabb2, IVec2, Vec2};

use super::Lattice;
use super::march::march;

/// The ways to some goals, of which any one will do.
pub struct Field {
    /// Their numbers in the scenario, in ascending order.
    pub goals: Vec<usize>,
    /// The nodes within them.
    ends: Vec<IVec2>,
    /// For each node; infinite where there is no way.
    lengths: Vec<f32>,
    has_detours: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Way {
    /// Of any length, and zero in a goal.
    pub direction: Vec2,
    /// In metres, with a wait counted as so many more.
    pub length: f32,
}

impl Field {
    pub(super) const BYTES_A_NODE: usize = size_of::<f32>();

    /// The ways on an empty floor.
    pub(super) fn new(lattice: &Lattice, goals: Vec<usize>, ends: Vec<IVec2>) -> Self {
        let mut lengths = vec![0.0; lattice.len()];
        march(lattice, &ends, |_| 0.0, &mut lengths);
        Self {
            goals,
            ends,
            lengths,
            has_detours: false,
        }
    }

    /// Finds the ways anew. `delay_at` says how many metres more each metre counts at a point.
    pub(super) fn lead_around(&mut self, lattice: &Lattice, delay_at: impl Fn(Vec2) -> f32) {
        march(lattice, &self.ends, delay_at, &mut self.lengths);
        self.has_detours = true;
    }

    /// Goes back to the ways on an empty floor.
    pub(super) fn straighten(&mut self, lattice: &Lattice) {
        if std::mem::take(&mut self.has_detours) {
            march(lattice, &self.ends, |_| 0.0, &mut self.lengths);
        }
    }

    /// Whether a goal can be reached from a node.
    pub fn leads_out(&self, index: usize) -> bool {
        self.lengths[index].is_finite()
    }

    /// For each node, whether it leads out and floor joins it to any of `points`.
    pub fn nodes_joined_to(&self, lattice: &Lattice, points: &[Vec2]) -> Vec<bool> {
        let mut is_joined = vec![false; self.lengths.len()];
        let mut pending = VecDeque::new();
        for &point in points {
            let near = Aabb2::from_center(point, Vec2::splat(2.0 * lattice.spacing));
            pending.extend(lattice.nodes_in(near).map(|node| lattice.index(node)));
            while let Some(node) = pending.pop_front() {
                if self.leads_out(node) && !std::mem::replace(&mut is_joined[node], true) {
                    pending.extend(lattice.around(node).as_flattened());
                }
            }
        }
        is_joined
    }

    /// The way from a person at `point`, blended from the four nodes around. `sees` says whether
    /// no wall stands before a node, and is asked only where one might.
    pub fn way_from(
        &self,
        lattice: &Lattice,
        point: Vec2,
        sees: impl Fn(Vec2) -> bool,
    ) -> Option<Way> {
        const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        let (least, share) = lattice.cell_of(point);
        let nodes = CORNERS.map(|corner| lattice.index(least + corner));
        let lengths = nodes.map(|node| self.lengths[node]);
        // No wall passes between nodes that have room.
        if lengths.iter().all(|length| length.is_finite()) {
            let mut way = way_across(lengths, share);
            // A cell is flatter than any slope only where two ways part. To blend them would be to take neither.
            if way.direction.length() < 0.9 * lattice.spacing {
                let nearest = least + (share + 0.5).as_ivec2().clamp(IVec2::ZERO, IVec2::ONE);
                way.direction = self.fall_at(lattice, lattice.index(nearest));
            }
            return Some(way);
        }
        let mut sum = Way::default();
        let mut total = 0.0;
        for (node, corner) in nodes
            .into_iter()
            .zip(CORNERS.map(|corner| corner.as_vec2()))
        {
            let offset = (corner - share) * lattice.spacing;
            if self.leads_out(node) && sees(point + offset) {
                let weight = (Vec2::ONE - corner - share).abs().element_product() + 1e-6;
                let fall = self.fall_at(lattice, node);
                sum.direction += fall.normalize_or_zero() * weight;
                sum.length += (self.lengths[node] + fall.dot(offset) / lattice.spacing) * weight;
                total += weight;
            }
        }
        (total > 0.0).then(|| Way {
            direction: sum.direction,
            length: sum.length / total,
        })
    }

    /// On each axis, how much shorter the way is from the better node beside this one, and to which side.
    fn fall_at(&self, lattice: &Lattice, node: usize) -> Vec2 {
        let length = self.lengths[node];
        let fall = |sides: [usize; 2]| {
            let [before, after] = sides.map(|side| self.lengths[side]);
            if before < after {
                (before - length).min(0.0)
            } else {
                (length - after).max(0.0)
            }
        };
        lattice.around(node).map(fall).into()
    }

    /// The way for someone who was pushed into a niche without nodes: to the nearest in sight.
    pub fn way_back(
        &self,
        lattice: &Lattice,
        point: Vec2,
        sees: impl Fn(Vec2) -> bool,
    ) -> Option<Way> {
        let near = Aabb2::from_center(point, Vec2::splat(4.0 * lattice.spacing + 2.0));
        let nodes = lattice.nodes_in(near);
        let mut nodes: Vec<_> = nodes
            .filter(|&node| self.leads_out(lattice.index(node)))
            .collect();
        let distance = |node: IVec2| lattice.position(node).distance(point);
        nodes.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        let node = nodes
            .into_iter()
            .find(|&node| sees(lattice.position(node)))?;
        Some(Way {
            direction: lattice.position(node) - point,
            length: self.lengths[lattice.index(node)] + distance(node),
        })
    }
}

/// Down the bilinear surface through the lengths at a cell's corners, from `share` of the way across.
fn way_across([low_left, low_right, high_left, high_right]: [f32; 4], share: Vec2) -> Way {
    let low_rise = low_right - low_left;
    let high_rise = high_right - high_left;
    let low = low_left + low_rise * share.x;
    let high = high_left + high_rise * share.x;
    let rise = Vec2::new(low_rise + (high_rise - low_rise) * share.y, high - low);
    Way {
        direction: -rise,
        length: low + rise.y * share.y,
    }
}
