//! The length of the way out from each node, by the fast marching method.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Lattice;

/// Within this distance of a wall, a way counts as longer. So ways swing wide of corners and cross
/// a door over its whole width.
const WALL_RANGE: f32 = 1.2;
/// By how much, right at the wall.
const WALL_PENALTY: f32 = 0.2;

/// The length for each node; infinite where there is no way to any of `goals`.
pub(super) fn lengths(lattice: &Lattice, goals: &[usize]) -> Vec<f32> {
    let mut settled = vec![f32::INFINITY; lattice.len()];
    // The bits of a length sort as it does.
    let entry = |length: f32, node: usize| Reverse(u64::from(length.to_bits()) << 32 | node as u64);
    let mut front: BinaryHeap<_> = goals.iter().map(|&goal| entry(0.0, goal)).collect();
    while let Some(Reverse(bits)) = front.pop() {
        let node = bits as u32 as usize;
        if settled[node].is_finite() {
            continue;
        }
        settled[node] = f32::from_bits((bits >> 32) as u32);
        for &next in lattice.around(node).as_flattened() {
            if settled[next].is_infinite() && lattice.has_room(next) {
                let least = lattice
                    .around(next)
                    .map(|[a, b]| settled[a].min(settled[b]));
                let nearness = (1.0 - lattice.clearance(next) / WALL_RANGE).max(0.0);
                let step = lattice.spacing * (1.0 + WALL_PENALTY * nearness * nearness);
                front.push(entry(one_step_beyond(least, step), next));
            }
        }
    }
    settled
}

/// The length at a node, from the least beside it on each axis, for a straight front.
fn one_step_beyond([x, y]: [f32; 2], step: f32) -> f32 {
    let gap = (x - y).abs();
    if gap < step {
        x.min(y) + (gap + (2.0 * step * step - gap * gap).sqrt()) / 2.0
    } else {
        x.min(y) + step
    }
}
