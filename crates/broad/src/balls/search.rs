//! All searches behind one trait object.

use std::any::Any;

use jostle_runtime::{Buffer, SimdLevel};

use super::drift::is_all_within;
use super::input::{Balls, Numbers, Question, Subset};
use super::lists::Lists;
use super::rounds::{PastLimit, Rounds, Settings};
use super::sift::Sifter;
use super::space::Space;
use super::swept::Swept;
use super::tree::Nearest;

/// The searches, with their working memory. It carries nothing from one to the next.
pub trait BallSearch<const D: usize>: Send + Sync {
    /// Whether the many balls of `question` lie evenly and are of like size. Their search is then at its quickest.
    fn is_even(&mut self, question: &Question<'_, D>) -> bool;

    /// Replaces `pairs` by the answer to `question`.
    fn find_pairs(
        &mut self,
        question: &Question<'_, D>,
        settings: Settings,
        pairs: &mut Buffer<[u32; 2]>,
    ) -> Result<(), PastLimit>;

    /// Replaces `lists` by the answer to `question`, which has one set of points. Each pair is in two.
    fn find_lists(
        &mut self,
        question: &Question<'_, D>,
        settings: Settings,
        lists: &mut Lists,
    ) -> Result<(), PastLimit>;

    /// The same for points in `f32` in an open space, and quicker where they are not [even](Self::is_even). The
    /// limit is one on the pairs whose boxes meet.
    fn sweep_lists(
        &mut self,
        question: &Question<'_, D>,
        settings: Settings,
        lists: &mut Lists,
    ) -> Result<(), PastLimit>;

    /// Replaces `lists` by the `count` nearest of `points`, which has so many, for each of `seekers`
    /// or else for each of `points` itself.
    fn find_nearest(
        &mut self,
        simd: SimdLevel,
        space: &Space<D>,
        points: Balls<'_, D>,
        seekers: Option<Balls<'_, D>>,
        count: usize,
        lists: &mut Lists,
    );

    /// Replaces `order` by the indices of `points`, such that those near in it are near in space.
    fn find_order(&mut self, points: Balls<'_, D>, space: &Space<D>, order: &mut Vec<u32>);

    /// Whether each position of `now` is finite, and surely within `limit` of the same one of `then`.
    fn is_all_within(
        &self,
        simd: SimdLevel,
        space: &Space<D>,
        then_and_now: [Numbers<'_>; 2],
        limit: f64,
    ) -> bool;

    /// Replaces `pairs` by those of the sifter's candidates for which `question` holds.
    fn sift(
        &self,
        sifter: &mut Sifter,
        question: &Question<'_, D>,
        simd: SimdLevel,
        pairs: &mut Buffer<[u32; 2]>,
    );
}

/// The searches in two or three dimensions.
///
/// As with the strategies, the detour through `Any` has them compiled here, once and with this crate's
/// optimisation, and not again in each crate that names a dimension.
pub fn new_search<const D: usize>() -> Box<dyn BallSearch<D>> {
    const { assert!(D == 2 || D == 3, "particles have two or three dimensions") };
    let search = new_search_in(D).downcast::<Box<dyn BallSearch<D>>>();
    *search.expect("it has the dimensions that were asked for")
}

#[inline(never)]
fn new_search_in(dimensions: usize) -> Box<dyn Any> {
    match dimensions {
        2 => Box::<Box<dyn BallSearch<2>>>::new(Box::<Searches<2>>::default()),
        _ => Box::<Box<dyn BallSearch<3>>>::new(Box::<Searches<3>>::default()),
    }
}

#[derive(Default)]
struct Searches<const D: usize> {
    rounds: Rounds<D>,
    nearest: Nearest<D>,
    swept: Swept<D>,
    /// For lists, the pairs that the first grid does not have.
    further_pairs: Buffer<[u32; 2]>,
}

impl<const D: usize> BallSearch<D> for Searches<D> {
    fn is_even(&mut self, question: &Question<'_, D>) -> bool {
        (self.rounds.planner).is_even(Subset::all(question.first), question.gap, &question.space)
    }

    fn find_pairs(
        &mut self,
        question: &Question<'_, D>,
        settings: Settings,
        pairs: &mut Buffer<[u32; 2]>,
    ) -> Result<(), PastLimit> {
        self.rounds.run(question, settings, pairs, None)
    }

    fn find_lists(
        &mut self,
        question: &Question<'_, D>,
        settings: Settings,
        lists: &mut Lists,
    ) -> Result<(), PastLimit> {
        debug_assert!(question.second.is_none());
        lists.reset(question.first.len());
        self.rounds
            .run(question, settings, &mut self.further_pairs, Some(lists))?;
        lists.add_pairs(&self.further_pairs);
        Ok(())
    }

    fn sweep_lists(
        &mut self,
        question: &Question<'_, D>,
        settings: Settings,
        lists: &mut Lists,
    ) -> Result<(), PastLimit> {
        self.swept
            .run(question, settings, &mut self.further_pairs)?;
        lists.reset(question.first.len());
        lists.add_pairs(&self.further_pairs);
        Ok(())
    }

    fn find_nearest(
        &mut self,
        simd: SimdLevel,
        space: &Space<D>,
        points: Balls<'_, D>,
        seekers: Option<Balls<'_, D>>,
        count: usize,
        lists: &mut Lists,
    ) {
        lists.reset(seekers.unwrap_or(points).len());
        if count == 0 || lists.count() == 0 {
            return;
        }
        let [targets, others] = &mut self.rounds.trees;
        targets.fill_leaves(Subset::all(points), space);
        targets.build_nodes(count + 1);
        let others = seekers.map(|seekers| {
            others.fill_leaves(Subset::all(seekers), space);
            &*others
        });
        self.nearest
            .write_lists(simd, space, targets, others, count, lists);
    }

    fn find_order(&mut self, points: Balls<'_, D>, space: &Space<D>, order: &mut Vec<u32>) {
        let tree = &mut self.rounds.trees[0];
        tree.fill_leaves(Subset::all(points), space);
        order.clear();
        order.extend(tree.indices());
    }

    fn is_all_within(
        &self,
        simd: SimdLevel,
        space: &Space<D>,
        then_and_now: [Numbers<'_>; 2],
        limit: f64,
    ) -> bool {
        is_all_within(simd, space, then_and_now, limit)
    }

    fn sift(
        &self,
        sifter: &mut Sifter,
        question: &Question<'_, D>,
        simd: SimdLevel,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        sifter.sift(question, simd, pairs);
    }
}
