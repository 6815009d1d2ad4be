//! An adapter over `rstar`: it bulk-loads the tree, and we join the tree with itself in parallel.

use jostle_boxes::Aabb;
use jostle_runtime::Scratch;
use rstar::{AABB, Envelope, ParentNode, RTreeNode, RTreeObject};

use crate::kernel::Output;
use crate::{PairFinder, PairSink};

/// The join is cut into tasks this many levels below the root, which makes up to 6^3 of them.
const TASK_DEPTH: usize = 3;

struct Item<const D: usize> {
    /// Ready-made, since rstar asks for it in every comparison.
    envelope: AABB<[f32; D]>,
    index: u32,
}

impl<const D: usize> RTreeObject for Item<D> {
    type Envelope = AABB<[f32; D]>;

    #[inline]
    fn envelope(&self) -> Self::Envelope {
        self.envelope
    }
}

type Node<const D: usize> = RTreeNode<Item<D>>;

#[derive(Clone, Default)]
pub(crate) struct RTree<const D: usize> {
    tree: Scratch<Option<rstar::RTree<Item<D>>>>,
    /// For each task, the way from the root to its node.
    paths: Vec<Path>,
}

#[derive(Clone, Copy, Default)]
struct Path {
    turns: [usize; TASK_DEPTH],
    len: usize,
}

impl<const D: usize> PairFinder<D> for RTree<D> {
    fn prepare(&mut self, boxes: &[Aabb<D>]) -> usize {
        // Dropping the old tree first halves the peak, and hands its memory to the new one.
        *self.tree = None;
        let items = boxes.iter().zip(0..).map(|(aabb, index)| Item {
            envelope: AABB::from_bounds(*aabb.lower(), *aabb.upper()),
            index,
        });
        let tree = self.tree.insert(rstar::RTree::bulk_load(items.collect()));
        self.paths.clear();
        list_paths(tree.root(), Path::default(), &mut self.paths);
        self.paths.len()
    }

    fn run(&self, task: usize, _: &[Aabb<D>], pairs: &mut PairSink<'_, D>) {
        let Some(tree) = &*self.tree else { return };
        let Path { turns, len } = self.paths[task];
        // Everything after the task's node is a later sibling of it or of one of its ancestors.
        let mut later: [&[Node<D>]; TASK_DEPTH] = [&[]; TASK_DEPTH];
        let mut siblings = tree.root().children();
        let mut ours = None;
        for (later, &turn) in later.iter_mut().zip(&turns[..len]) {
            *later = &siblings[turn + 1..];
            ours = Some(&siblings[turn]);
            if let RTreeNode::Parent(parent) = &siblings[turn] {
                siblings = parent.children();
            }
        }
        let Some(ours) = ours else { return };
        within(ours, &mut pairs.output);
        for siblings in later {
            against(ours, siblings, &mut pairs.output);
        }
    }

    fn regions(&self, _: &[Aabb<D>], regions: &mut Vec<Aabb<D>>) {
        let mut waiting: Vec<&ParentNode<Item<D>>> =
            self.tree.iter().map(|tree| tree.root()).collect();
        while let Some(parent) = waiting.pop() {
            for child in parent.children() {
                if let RTreeNode::Parent(child) = child {
                    regions.push(Aabb::new(
                        child.envelope().lower(),
                        child.envelope().upper(),
                    ));
                    waiting.push(child);
                }
            }
        }
    }
}

fn list_paths<const D: usize>(parent: &ParentNode<Item<D>>, path: Path, paths: &mut Vec<Path>) {
    for (turn, child) in parent.children().iter().enumerate() {
        let mut path = Path {
            len: path.len + 1,
            ..path
        };
        path.turns[path.len - 1] = turn;
        match child {
            RTreeNode::Parent(child) if path.len < TASK_DEPTH => list_paths(child, path, paths),
            _ => paths.push(path),
        }
    }
}

fn within<const D: usize>(node: &Node<D>, output: &mut Output<'_>) {
    if let RTreeNode::Parent(parent) = node {
        for (index, child) in parent.children().iter().enumerate() {
            within(child, output);
            against(child, &parent.children()[index + 1..], output);
        }
    }
}

/// Finds the pairs with one box below `node` and the other below one of `others`.
fn against<const D: usize>(node: &Node<D>, others: &[Node<D>], output: &mut Output<'_>) {
    let envelope = node.envelope();
    for other in others
        .iter()
        .filter(|other| envelope.intersects(&other.envelope()))
    {
        match (node, other) {
            _ if output.is_full() => return,
            (RTreeNode::Leaf(a), RTreeNode::Leaf(b)) => output.push(a.index, b.index),
            // Changing sides at each step takes both nodes down in turn.
            (RTreeNode::Parent(parent), _) => against(other, parent.children(), output),
            (_, RTreeNode::Parent(parent)) => against(node, parent.children(), output),
        }
    }
}
