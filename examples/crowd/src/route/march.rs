//! The length of the way to a goal from each node, by the fast marching method.

use std::collections::VecDeque;

use jostle::{IVec2, Vec2};

use super::Lattice;

/// Within this distance of a wall, a way counts as longer. So ways swing wide of corners and cross
/// a door over its whole width.
const WALL_RANGE: f32 = 1.2;
/// By how much, right at the wall.
const WALL_PENALTY: f32 = 0.2;
/// By how much in a gap that one has to squeeze through. Nobody takes a long one to skip a queue.
const SQUEEZE_PENALTY: f32 = 7.0;
/// The front is sorted only into buckets, of which so many make the shortest step.
const BUCKETS_A_STEP: f32 = 8.0;
/// Stands for the length of a node that is on the front.
const ON_THE_FRONT: f32 = f32::MAX;

/// Sets the length for each node; infinite where there is no way to any of `goals`. `delay_at` says
/// how many metres more each metre counts at a point.
pub(super) fn march(
    lattice: &Lattice,
    goals: &[IVec2],
    delay_at: impl Fn(Vec2) -> f32,
    lengths: &mut [f32],
) {
    lengths.fill(f32::INFINITY);
    for &goal in goals {
        lengths[lattice.index(goal)] = 0.0;
    }
    let step_to = |node: IVec2| {
        let index = lattice.index(node);
        let nearness = (1.0 - lattice.clearance(index) / WALL_RANGE).max(0.0);
        let squeeze = if lattice.is_tight(index) {
            SQUEEZE_PENALTY
        } else {
            0.0
        };
        let penalty = WALL_PENALTY * nearness * nearness + squeeze;
        lattice.spacing * (1.0 + penalty + delay_at(lattice.position(node)))
    };
    let mut front = Front::new(lattice.spacing / BUCKETS_A_STEP);
    // A node joins the front once, when the first node beside it is settled.
    let spread = |node: IVec2, length: f32, lengths: &mut [f32], front: &mut Front| {
        for side in [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y] {
            let next = node + side;
            let index = lattice.index(next);
            if lengths[index] == f32::INFINITY && lattice.has_room(index) {
                lengths[index] = ON_THE_FRONT;
                let step = step_to(next);
                front.push(length + step, (next, step));
            }
        }
    };
    for &goal in goals {
        spread(goal, 0.0, lengths, &mut front);
    }
    let mut bucket = Vec::new();
    while front.take_nearest(&mut bucket) {
        for &(node, step) in &bucket {
            let index = lattice.index(node);
            debug_assert_eq!(lengths[index], ON_THE_FRONT);
            // Its place in the queue was only a guess. The length is found now, when more around it are settled.
            let [[left, right], [below, above]] = lattice.around(index);
            let least = [
                lengths[left].min(lengths[right]),
                lengths[below].min(lengths[above]),
            ];
            let length = one_step_beyond(least, step);
            lengths[index] = length;
            spread(node, length, lengths, &mut front);
        }
    }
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

/// Nodes, each with the length of a step onto it.
type Bucket = Vec<(IVec2, f32)>;

/// A queue of nodes by their lengths, in buckets of one width. Unlike a heap, it compares nothing.
struct Front {
    buckets: VecDeque<Bucket>,
    /// The number of buckets that have been taken.
    taken: usize,
    buckets_a_metre: f32,
    nodes: usize,
}

impl Front {
    fn new(width: f32) -> Self {
        Self {
            buckets: VecDeque::new(),
            taken: 0,
            buckets_a_metre: width.recip(),
            nodes: 0,
        }
    }

    #[inline]
    fn push(&mut self, length: f32, entry: (IVec2, f32)) {
        let bucket = ((length * self.buckets_a_metre) as usize).saturating_sub(self.taken);
        if bucket >= self.buckets.len() {
            self.buckets.resize(bucket + 1, Bucket::new());
        }
        self.buckets[bucket].push(entry);
        self.nodes += 1;
    }

    /// Swaps `bucket`, whose memory is used again, for the nearest. Says whether any node was left.
    fn take_nearest(&mut self, bucket: &mut Bucket) -> bool {
        if self.nodes == 0 {
            return false;
        }
        bucket.clear();
        std::mem::swap(bucket, &mut self.buckets[0]);
        self.buckets.rotate_left(1);
        self.taken += 1;
        self.nodes -= bucket.len();
        true
    }
}
