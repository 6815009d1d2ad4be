//! The broad phases: each takes a frame's boxes and lists every overlapping pair.

use broccoli::aabb::ManySwappable;
use broccoli_rayon::prelude::*;
use jostle::{Aabb, Aabb2, BroadPhase, Options};
use rstar::primitives::{GeomWithData, Rectangle};

use crate::race::{Contestant, Entrant};

pub trait Broad<const D: usize> {
    fn update(&mut self, boxes: &[Aabb<D>]);
    fn pairs(&self) -> &[[u32; 2]];
}

/// Enters a broad phase in a race over `frames`.
pub fn entrant<'a, const D: usize>(
    broad: impl Broad<D> + 'a,
    frames: &'a [Vec<Aabb<D>>],
) -> Entrant<'a> {
    struct Playing<'a, B, const D: usize>(B, &'a [Vec<Aabb<D>>]);

    impl<B: Broad<D>, const D: usize> Contestant for Playing<'_, B, D> {
        fn step(&mut self, frame: usize) {
            self.0.update(&self.1[frame]);
        }

        fn answer(&self) -> Vec<[u32; 2]> {
            self.0.pairs().to_vec()
        }
    }

    Box::new(Playing(broad, frames))
}

pub fn jostle<const D: usize>(options: Options) -> BroadPhase<D> {
    BroadPhase::with_options(options)
}

impl<const D: usize> Broad<D> for BroadPhase<D> {
    fn update(&mut self, boxes: &[Aabb<D>]) {
        BroadPhase::update(self, boxes).expect("the scenes are valid");
    }

    fn pairs(&self) -> &[[u32; 2]] {
        BroadPhase::pairs(self)
    }
}

pub fn parallel() -> bool {
    rayon::current_num_threads() > 1
}

/// Builds a tree in every frame, which is how broccoli is meant to be used.
#[derive(Default)]
pub struct Broccoli {
    items: Vec<ManySwappable<(broccoli::axgeom::Rect<f32>, u32)>>,
    pairs: Vec<[u32; 2]>,
}

impl Broad<2> for Broccoli {
    fn update(&mut self, boxes: &[Aabb2]) {
        let rect =
            |aabb: &Aabb2| broccoli::rect(aabb.min().x, aabb.max().x, aabb.min().y, aabb.max().y);
        self.items.clear();
        self.items
            .extend(boxes.iter().map(rect).zip(0..).map(ManySwappable));
        self.pairs.clear();
        if parallel() {
            self.pairs = broccoli::Tree::par_new(&mut self.items)
                .par_find_colliding_pairs_acc_closure(
                    std::mem::take(&mut self.pairs),
                    |_| Vec::new(),
                    |all, mut part| all.append(&mut part),
                    |pairs, a, b| pairs.push([a.0.1, b.0.1]),
                );
        } else {
            broccoli::Tree::new(&mut self.items)
                .find_colliding_pairs(|a, b| self.pairs.push([a.0.1, b.0.1]));
        }
    }

    fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }
}

/// Runs a broad phase on fat boxes, and keeps its pairs until a box has left its fat one.
pub struct Fat<B> {
    broad: B,
    margin: f32,
    boxes: Vec<Aabb2>,
    pairs: Vec<[u32; 2]>,
}

impl<B> Fat<B> {
    pub fn new(broad: B, margin: f32) -> Self {
        Self {
            broad,
            margin,
            boxes: Vec::new(),
            pairs: Vec::new(),
        }
    }
}

impl<B: Broad<2>> Broad<2> for Fat<B> {
    fn update(&mut self, boxes: &[Aabb2]) {
        let all_fit = self
            .boxes
            .iter()
            .zip(boxes)
            .all(|(fat, aabb)| fat.contains(aabb));
        if !all_fit || self.boxes.len() != boxes.len() {
            let fatten =
                |aabb: &Aabb2| Aabb2::new(aabb.min() - self.margin, aabb.max() + self.margin);
            self.boxes.clear();
            self.boxes.extend(boxes.iter().map(fatten));
            self.broad.update(&self.boxes);
        }
        self.pairs.resize(self.broad.pairs().len(), [0; 2]);
        let mut kept = 0;
        for &[a, b] in self.broad.pairs() {
            self.pairs[kept] = [a, b];
            kept += usize::from(boxes[a as usize].intersects(&boxes[b as usize]));
        }
        self.pairs.truncate(kept);
    }

    fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }
}

/// Bulk-loads a tree and joins it with itself.
#[derive(Default)]
pub struct Rstar(Vec<[u32; 2]>);

impl Broad<2> for Rstar {
    fn update(&mut self, boxes: &[Aabb2]) {
        let item = |(aabb, index): (&Aabb2, u32)| {
            GeomWithData::new(Rectangle::from_corners(*aabb.lower(), *aabb.upper()), index)
        };
        let tree = rstar::RTree::bulk_load(boxes.iter().zip(0..).map(item).collect());
        let candidates = tree.intersection_candidates_with_other_tree(&tree);
        self.0.clear();
        self.0.extend(
            candidates
                .map(|(a, b)| [a.data, b.data])
                .filter(|[a, b]| a < b),
        );
    }

    fn pairs(&self) -> &[[u32; 2]] {
        &self.0
    }
}

/// Keeps parry's `Bvh` from frame to frame: changed leaves are updated in place, those that jumped
/// are inserted anew, and the tree is refitted. Its optimiser pays in some scenes and not in
/// others, so both ways run and the faster counts.
macro_rules! parry_bvh {
    ($name:ident, $parry:ident, $dimensions:literal) => {
        pub struct $name {
            optimizes: bool,
            tree: $parry::partitioning::Bvh,
            workspace: $parry::partitioning::BvhWorkspace,
            last: Vec<Aabb<$dimensions>>,
            updates: Vec<($parry::bounding_volume::Aabb, u32, f32)>,
            statuses: Vec<$parry::partitioning::BvhLeafUpdateStatus>,
            pairs: Vec<[u32; 2]>,
        }

        impl $name {
            pub fn new(optimizes: bool) -> Self {
                Self {
                    optimizes,
                    tree: Default::default(),
                    workspace: Default::default(),
                    last: Vec::new(),
                    updates: Vec::new(),
                    statuses: Vec::new(),
                    pairs: Vec::new(),
                }
            }

            pub fn convert(aabb: &Aabb<$dimensions>) -> $parry::bounding_volume::Aabb {
                $parry::bounding_volume::Aabb::new((*aabb.lower()).into(), (*aabb.upper()).into())
            }

            pub fn build(boxes: &[Aabb<$dimensions>]) -> $parry::partitioning::Bvh {
                let leaves = boxes.iter().map(Self::convert).enumerate();
                $parry::partitioning::Bvh::from_iter(Default::default(), leaves)
            }

            fn refit(&mut self, boxes: &[Aabb<$dimensions>]) {
                (boxes.len()..self.last.len()).for_each(|index| self.tree.remove(index as u32));
                let parallel = parallel();
                self.updates.clear();
                for (aabb, index) in boxes.iter().zip(0..) {
                    let last = self.last.get(index as usize);
                    let near = |last: &Aabb<$dimensions>| {
                        (last.min() - aabb.min()).abs().max_element() < 2.0
                    };
                    if last == Some(aabb) {
                    } else if !last.is_some_and(near) {
                        self.tree.remove(index);
                        self.tree.insert(Self::convert(aabb), index);
                    } else if parallel {
                        self.updates.push((Self::convert(aabb), index, 0.0));
                    } else {
                        self.tree
                            .insert_or_update_partially(Self::convert(aabb), index, 0.0);
                    }
                }
                if parallel {
                    self.tree.insert_or_update_batch_partially_parallel(
                        &self.updates,
                        &mut self.statuses,
                    );
                }
                if self.optimizes {
                    self.tree.optimize_incremental(&mut self.workspace);
                }
                if parallel {
                    self.tree.refit_parallel(&mut self.workspace)
                } else {
                    self.tree.refit(&mut self.workspace)
                }
            }
        }

        impl Broad<$dimensions> for $name {
            fn update(&mut self, boxes: &[Aabb<$dimensions>]) {
                if self.last.is_empty() {
                    self.tree = Self::build(boxes);
                } else {
                    self.refit(boxes);
                }
                boxes.clone_into(&mut self.last);
                if parallel() {
                    let pairs = self.tree.traverse_bvtt_single_tree_parallel::<false>();
                    self.pairs = pairs.into_iter().map(Into::into).collect();
                } else {
                    self.pairs.clear();
                    self.tree
                        .traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut |a, b| {
                            self.pairs.push([a, b])
                        });
                }
            }

            fn pairs(&self) -> &[[u32; 2]] {
                &self.pairs
            }
        }
    };
}

parry_bvh!(Parry2, parry2d, 2);
parry_bvh!(Parry3, parry3d, 3);
