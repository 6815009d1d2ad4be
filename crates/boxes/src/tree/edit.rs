//! Changes to single items, each in logarithmic time.

use std::array;

use jostle_runtime::{prefetch, prefetch_line};

use super::node::{ABSENT, Entry, ITEM, Node, WIDTH, girth};
use super::storage::{BoxTree, Link, ROOT};
use crate::{Aabb, Layers, empty_box};

/// An item that moves stays in its leaf until that has swollen by this factor.
const MOST_SWELLING: f64 = 1.25;
/// A leaf that a removal leaves with fewer items is dissolved. Thin leaves would else multiply, and since each
/// clings to its parent, the parents would come to cover each other.
const FEWEST_IN_A_LEAF: usize = 4;
/// Each half of a node that is split gets at least so many entries.
const FEWEST_AFTER_SPLIT: usize = 5;
/// A child is chosen by the area that it gains, and by this share of its area, which breaks ties.
/// With much more, a small child takes items from a large neighbour that covers them, and creeps over it.
const WEIGHT_OF_SIZE: f64 = 1e-6;

impl<const D: usize> BoxTree<D> {
    /// Adds an item, which must not be there.
    pub fn insert(&mut self, id: u32, aabb: &Aabb<D>, layers: Layers) {
        debug_assert!(id < ITEM && aabb.is_valid() && self.place_of(id).is_none());
        if self.places.len() <= id as usize {
            self.places.resize(id as usize + 1, ABSENT);
        }
        if self.is_empty() {
            self.new_node();
            self.settle(ROOT);
        }
        self.len += 1;
        let mut node = ROOT;
        while !self.nodes[node].is_leaf() {
            node = best_child(&self.nodes[node], aabb);
            // The way back up needs these. In a large tree, each would be a wait of its own.
            self.prefetch(node as u32);
            prefetch(
                self.layers.as_ptr().wrapping_add(node),
                size_of::<[Layers; WIDTH]>(),
            );
            prefetch_line(&self.links, node);
        }
        let entry = Entry {
            aabb: *aabb,
            layers,
            child: id | ITEM,
        };
        self.add_to(node, entry);
    }

    /// Gives an item, which must be there, another box.
    #[inline]
    pub fn relocate(&mut self, id: u32, aabb: &Aabb<D>) {
        debug_assert!(aabb.is_valid() && self.place_of(id).is_some());
        let place = self.places[id as usize] as usize;
        let leaf = place / WIDTH;
        self.nodes[leaf].set_box(place % WIDTH, aabb);
        if !self.links[leaf].bounds.contains(aabb) {
            self.follow_out_of_leaf(id, place);
        }
    }

    #[inline(never)]
    fn follow_out_of_leaf(&mut self, id: u32, place: usize) {
        let leaf = place / WIDTH;
        let bounds = self.nodes[leaf].bounds();
        if girth(&bounds) > MOST_SWELLING * self.links[leaf].settled_girth {
            let entry = self.entry_at(place);
            self.remove(id);
            return self.insert(id, &entry.aabb, entry.layers);
        }
        // The leaf's old room is kept, if there is little of it, for what goes back and forth.
        let roomy = bounds.union(&self.links[leaf].bounds);
        let has_room = girth(&roomy) <= MOST_SWELLING * self.links[leaf].settled_girth;
        let mut bounds = if has_room { roomy } else { bounds };
        let mut node = leaf;
        loop {
            self.links[node].bounds = bounds;
            if node == ROOT {
                return;
            }
            let place = self.links[node].place as usize;
            node = place / WIDTH;
            self.nodes[node].set_box(place % WIDTH, &bounds);
            if self.links[node].bounds.contains(&bounds) {
                return;
            }
            bounds = self.nodes[node].bounds();
        }
    }

    /// Removes an item, if it is there.
    #[inline]
    pub fn remove(&mut self, id: u32) {
        let Some(place) = self.place_of(id) else {
            return;
        };
        let leaf = place / WIDTH;
        let left = self.nodes[leaf].len() - 1;
        self.take(place);
        if leaf != ROOT && left < FEWEST_IN_A_LEAF {
            self.dissolve(leaf, left);
        }
    }

    /// Takes all `count` items out of a leaf, and inserts them again.
    #[inline(never)]
    fn dissolve(&mut self, leaf: usize, count: usize) {
        let mut orphans = [Entry::vacant(); FEWEST_IN_A_LEAF];
        // The last item fills each gap, so the first lane yields them all.
        for orphan in &mut orphans[..count] {
            *orphan = self.take(leaf * WIDTH);
        }
        for orphan in &orphans[..count] {
            self.insert(orphan.child & !ITEM, &orphan.aabb, orphan.layers);
        }
    }

    /// Takes the item in a place out of the tree.
    fn take(&mut self, place: usize) -> Entry<D> {
        let entry = self.entry_at(place);
        debug_assert!(entry.child != ABSENT && entry.child & ITEM != 0);
        self.places[(entry.child & !ITEM) as usize] = ABSENT;
        self.len -= 1;
        self.vacate(place);
        entry
    }

    /// Empties a place, and drops each node that is then empty.
    fn vacate(&mut self, place: usize) {
        let node = place / WIDTH;
        let last = node * WIDTH + self.nodes[node].len() - 1;
        if place != last {
            self.put(place, &self.entry_at(last));
        }
        self.put(last, &Entry::vacant());
        if !last.is_multiple_of(WIDTH) {
            self.settle_edited(node, 0.0);
        } else if node == ROOT {
            debug_assert!(self.is_empty());
            self.clear();
        } else {
            self.spare.push(node as u32);
            self.vacate(self.links[node].place as usize);
        }
    }

    /// Gives a node one more entry. A full node is split, and its parent gets the new half.
    fn add_to(&mut self, node: usize, entry: Entry<D>) {
        let len = self.nodes[node].len();
        if len < WIDTH {
            let bounds = self.nodes[node].bounds();
            let widening = girth(&bounds.union(&entry.aabb)) - girth(&bounds);
            self.put(node * WIDTH + len, &entry);
            return self.settle_edited(node, widening);
        }
        let mut entries: [_; WIDTH + 1] = array::from_fn(|lane| {
            if lane < WIDTH {
                self.entry_at(node * WIDTH + lane)
            } else {
                entry
            }
        });
        let cut = arrange_for_split(&mut entries);
        let sibling = self.new_node();
        let second = self.fill(sibling, &entries[cut..]);
        if node == ROOT {
            // The root keeps its index, so both halves move down.
            let other = self.new_node();
            let first = self.fill(other, &entries[..cut]);
            self.fill(ROOT, &[first, second]);
        } else {
            let first = self.fill(node, &entries[..cut]);
            let place = self.links[node].place as usize;
            self.put(place, &first);
            self.add_to(place / WIDTH, second);
        }
    }

    /// Replaces the entries of a node, and returns the one for its parent.
    fn fill(&mut self, node: usize, entries: &[Entry<D>]) -> Entry<D> {
        for lane in 0..WIDTH {
            self.put(
                node * WIDTH + lane,
                entries.get(lane).unwrap_or(&Entry::vacant()),
            );
        }
        self.settle(node)
    }

    /// Fits a node's box to its entries, and returns the entry for its parent.
    pub(super) fn settle(&mut self, node: usize) -> Entry<D> {
        let entry = self.entry_for(node);
        self.links[node].bounds = entry.aabb;
        self.links[node].settled_girth = girth(&entry.aabb);
        entry
    }

    /// Settles a node that has gained or lost an entry, which has added `widening` to its girth.
    ///
    /// A leaf's swelling still counts afterward. Else each item that left would let the rest swell anew.
    fn settle_edited(&mut self, node: usize, widening: f64) {
        let earned = self.links[node].settled_girth + widening;
        self.settle_from(node);
        if self.nodes[node].is_leaf() {
            let settled = &mut self.links[node].settled_girth;
            *settled = settled.min(earned);
        }
    }

    /// Settles a node and its ancestors, as far up as that changes anything.
    fn settle_from(&mut self, mut node: usize) {
        loop {
            let entry = self.settle(node);
            if node == ROOT {
                return;
            }
            let place = self.links[node].place as usize;
            let before = self.entry_at(place);
            if before.aabb == entry.aabb && before.layers == entry.layers {
                return;
            }
            self.put(place, &entry);
            node = place / WIDTH;
        }
    }

    fn new_node(&mut self) -> usize {
        if let Some(spare) = self.spare.pop() {
            return spare as usize;
        }
        self.nodes.push(Node::VACANT);
        self.layers.push(Default::default());
        self.links.push(Link::default());
        self.nodes.len() - 1
    }
}

/// The child of an inner node in which `aabb` does the least harm.
fn best_child<const D: usize>(node: &Node<D>, aabb: &Aabb<D>) -> usize {
    let costs: [f64; WIDTH] = array::from_fn(|lane| {
        let own = node.box_at(lane);
        girth(&own.union(aabb)).powi(2) - (1.0 - WEIGHT_OF_SIZE) * girth(&own).powi(2)
    });
    let lane = (0..node.len()).min_by(|&a, &b| costs[a].total_cmp(&costs[b]));
    node.children[lane.unwrap_or(0)] as usize
}

/// Sorts the entries along the axis that gives the smallest halves, and says where to cut them.
fn arrange_for_split<const D: usize>(entries: &mut [Entry<D>; WIDTH + 1]) -> usize {
    let sort = |entries: &mut [Entry<D>], axis: usize| {
        let center = |entry: &Entry<D>| entry.aabb.lower()[axis].midpoint(entry.aabb.upper()[axis]);
        // Among equal boxes, like layers stay together.
        entries.sort_unstable_by(|a, b| {
            center(a)
                .total_cmp(&center(b))
                .then(a.layers.on.cmp(&b.layers.on))
        });
    };
    let mut best = (f64::INFINITY, 0, WIDTH / 2);
    for axis in 0..D {
        sort(entries, axis);
        // `costs[cut]` sums the areas of the two halves, each weighed by its entries.
        let mut costs = [0.0; WIDTH + 1];
        let mut front = empty_box();
        let mut back = empty_box();
        for count in 1..=WIDTH {
            front = front.union(&entries[count - 1].aabb);
            back = back.union(&entries[WIDTH + 1 - count].aabb);
            costs[count] += girth(&front).powi(2) * count as f64;
            costs[WIDTH + 1 - count] += girth(&back).powi(2) * count as f64;
        }
        for (cut, &cost) in costs
            .iter()
            .enumerate()
            .take(WIDTH + 2 - FEWEST_AFTER_SPLIT)
            .skip(FEWEST_AFTER_SPLIT)
        {
            if cost < best.0 {
                best = (cost, axis, cut);
            }
        }
    }
    let (_, axis, cut) = best;
    sort(entries, axis);
    cut
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many leaves a search for `region` opens below `node`.
    fn leaves_opened(tree: &BoxTree<2>, node: usize, region: &Aabb<2>) -> usize {
        let node = &tree.nodes[node];
        if node.is_leaf() {
            return 1;
        }
        (0..node.len())
            .filter(|&lane| node.box_at(lane).intersects(region))
            .map(|lane| leaves_opened(tree, node.children[lane] as usize, region))
            .sum()
    }

    /// The boxes cover a square evenly, whichever run of `numbers` is taken.
    fn scattered(number: u32, side: f32) -> Aabb<2> {
        let corner = [0.754_877_666_246, 0.569_840_290_998]
            .map(|step: f64| (f64::from(number) * step).fract() as f32 * side);
        Aabb::new(corner, corner.map(|low| low + 1.0))
    }

    fn opened_by_a_thousand(tree: &BoxTree<2>, side: f32) -> usize {
        let numbers = 10_000_000..10_001_000;
        (numbers.map(|number| leaves_opened(tree, ROOT, &scattered(number, side)))).sum()
    }

    #[test]
    fn the_leaves_of_a_tree_that_grew_item_by_item_hardly_overlap() {
        const SIDE: f32 = 2200.0;
        let mut tree = BoxTree::default();
        (0..300_000).for_each(|id| tree.insert(id, &scattered(id, SIDE), Layers::default()));
        let opened = opened_by_a_thousand(&tree, SIDE);
        assert!(opened < 1300, "a thousand searches opened {opened} leaves");
    }

    #[test]
    fn a_tree_whose_items_keep_jumping_stays_small_and_tight() {
        const ITEMS: u32 = 10_000;
        const SIDE: f32 = 400.0;
        let mut tree = BoxTree::new((0..ITEMS).map(|id| (id, scattered(id, SIDE))));
        for jump in ITEMS..30 * ITEMS {
            // The hash picks the items in no order.
            let id = (jump.wrapping_mul(jump).wrapping_mul(0x9E37_79B9) >> 8) % ITEMS;
            tree.relocate(id, &scattered(jump, SIDE));
        }
        tree.validate();
        let nodes = tree.nodes.len();
        assert!(nodes < ITEMS as usize / 6, "there are {nodes} nodes");
        let opened = opened_by_a_thousand(&tree, SIDE);
        assert!(opened < 1300, "a thousand searches opened {opened} leaves");
    }

    #[test]
    fn leaves_do_not_swell_on_and_on_as_their_items_drift_apart() {
        const ITEMS: u32 = 10_000;
        const SIDE: f32 = 400.0;
        let mut tree = BoxTree::new((0..ITEMS).map(|id| (id, scattered(id, SIDE))));
        for step in 0..200 {
            for id in 0..ITEMS {
                let way = glam::Vec2::from_angle(id as f32) * 0.5 * step as f32;
                let center = scattered(id, SIDE).center() + way;
                tree.relocate(id, &Aabb::<2>::from_center(center, [0.5; 2]));
            }
        }
        tree.validate();
        let opened = opened_by_a_thousand(&tree, SIDE);
        assert!(opened < 5000, "a thousand searches opened {opened} leaves");
    }
}
