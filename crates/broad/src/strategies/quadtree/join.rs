//! Walks the tree against itself.

use fearless_simd::{dispatch, prelude::*};
use jostle_runtime::{BitSet, level_of};

use super::build::{Node, Subtree};
use crate::kernel::{Output, Probe};

type Branch<'a, const D: usize> = (&'a Subtree<D>, &'a Node<D>);

/// Finds the pairs among the boxes below `node`.
pub(super) fn within<const D: usize>(tree: &Subtree<D>, node: &Node<D>, output: &mut Output<'_>) {
    if node.is_leaf {
        return dispatch!(level_of(output.simd), simd => output.all_pairs(simd, tree.lanes.view(), node.contents.clone()));
    }
    let children = &tree.nodes[node.contents.clone()];
    for (index, child) in children.iter().enumerate() {
        within(tree, child, output);
        for later in &children[index + 1..] {
            between((tree, child), (tree, later), output);
        }
    }
}

/// Finds the pairs with one box below each of two nodes.
#[inline]
pub(super) fn between<const D: usize>(a: Branch<'_, D>, b: Branch<'_, D>, output: &mut Output<'_>) {
    if a.1.bounds.intersects(&b.1.bounds) && !output.is_full() {
        descend(a, b, output);
    }
}

fn descend<const D: usize>(a: Branch<'_, D>, b: Branch<'_, D>, output: &mut Output<'_>) {
    let half_perimeter = |node: &Node<D>| {
        (0..D)
            .map(|axis| node.bounds.upper()[axis] - node.bounds.lower()[axis])
            .sum::<f32>()
    };
    let (large, small) = if half_perimeter(a.1) >= half_perimeter(b.1) {
        (a, b)
    } else {
        (b, a)
    };
    // Opening the larger node rules out more.
    let ((tree, node), other) = match (large.1.is_leaf, small.1.is_leaf) {
        (true, true) => {
            return dispatch!(level_of(output.simd), simd => between_leaves(simd, large, small, output));
        }
        (true, false) => (small, large),
        (false, _) => (large, small),
    };
    for child in &tree.nodes[node.contents.clone()] {
        between((tree, child), other, output);
    }
}

/// Few boxes of the large leaf meet the bounds of the small one, so only those are tested against its boxes.
#[inline(always)]
fn between_leaves<S: Simd, const D: usize>(
    simd: S,
    (large_tree, large): Branch<'_, D>,
    (small_tree, small): Branch<'_, D>,
    output: &mut Output<'_>,
) {
    let large_lanes = large_tree.lanes.view();
    let small_lanes = small_tree.lanes.view();
    let region = Probe::of(simd, &small.bounds, 0);
    for start in large.contents.clone().step_by(64) {
        let count = (large.contents.end - start).min(64);
        let mut meeting = 0;
        for lane in (0..count).step_by(S::f32s::LEN) {
            meeting |= region.meets(&large_lanes, start + lane).to_bitmask() << lane;
        }
        // The last vector may have run on into the next leaf.
        let in_leaf = u64::MAX >> (64 - count);
        for lane in BitSet::ones(meeting & in_leaf) {
            let probe = Probe::new(simd, &large_lanes, start + lane);
            output.one_against(&probe, small_lanes, small.contents.clone());
        }
    }
}
