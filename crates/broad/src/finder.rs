//! What a strategy implements.

use jostle_boxes::Aabb;

use crate::cells::Workspace;

use crate::kernel::Output;

/// A broad-phase strategy. Every built-in one implements this, and so can yours.
///
/// A strategy indexes a frame's boxes and cuts the search into independent tasks. The driver checks
/// the boxes, runs the tasks on rayon, enforces the pair limit and joins the pairs in task order.
/// Between them, the tasks must offer each overlapping pair exactly once. For the same order on
/// every machine, let the tasks follow the data and not the thread count.
///
/// ```
/// # use jostle_broad::{BroadPhase, Options, PairFinder, PairSink};
/// # use jostle_boxes::Aabb2;
/// /// Sorts along x, and looks ahead from each box.
/// #[derive(Clone, Default)]
/// struct SortAlongX(Vec<u32>);
///
/// impl PairFinder<2> for SortAlongX {
///     fn prepare(&mut self, boxes: &[Aabb2]) -> usize {
///         let left = |index: &u32| boxes[*index as usize].min().x;
///         self.0 = (0..boxes.len() as u32).collect();
///         self.0.sort_by(|a, b| left(a).total_cmp(&left(b)));
///         boxes.len()
///     }
///
///     fn run(&self, task: usize, boxes: &[Aabb2], pairs: &mut PairSink<2>) {
///         let right = boxes[self.0[task] as usize].max().x;
///         let ahead = self.0[task + 1..].iter();
///         for &other in ahead.take_while(|&&other| boxes[other as usize].min().x <= right) {
///             pairs.offer(self.0[task], other);
///         }
///     }
/// }
///
/// let mut broad = BroadPhase::with_finder(SortAlongX::default(), Options::default());
/// broad.update(&[Aabb2::new([1.0, 1.0], [3.0, 3.0]), Aabb2::new([0.0, 0.0], [2.0, 2.0])])?;
/// assert_eq!(broad.pairs(), [[0, 1]]);
/// # Ok::<(), jostle_broad::BroadError>(())
/// ```
pub trait PairFinder<const D: usize>: Send + Sync {
    /// Indexes this frame's boxes, which are all valid, and returns the number of tasks.
    fn prepare(&mut self, boxes: &[Aabb<D>]) -> usize;

    /// Offers the pairs of one task to `pairs`. `boxes` are those last given to `prepare`.
    fn run(&self, task: usize, boxes: &[Aabb<D>], pairs: &mut PairSink<'_, D>);

    /// Adds the cells, nodes or strips into which it divided `boxes`, for drawing.
    fn regions(&self, _boxes: &[Aabb<D>], _regions: &mut Vec<Aabb<D>>) {}
}

/// A finder as a broad phase holds it: behind a pointer that can be cloned.
pub(crate) trait BoxedFinder<const D: usize>: PairFinder<D> {
    fn boxed_clone(&self) -> Box<dyn BoxedFinder<D>>;
}

impl<const D: usize, F: PairFinder<D> + Clone + 'static> BoxedFinder<D> for F {
    fn boxed_clone(&self) -> Box<dyn BoxedFinder<D>> {
        Box::new(self.clone())
    }
}

impl<const D: usize> Clone for Box<dyn BoxedFinder<D>> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }
}

/// Takes the pairs that one task of a [`PairFinder`] finds.
pub struct PairSink<'a, const D: usize> {
    pub(crate) boxes: &'a [Aabb<D>],
    pub(crate) output: Output<'a>,
    pub(crate) workspace: &'a mut Workspace<D>,
}

impl<const D: usize> PairSink<'_, D> {
    /// Offers two indices in either order. They are kept if they name two boxes that meet.
    #[inline]
    pub fn offer(&mut self, a: u32, b: u32) {
        if let (Some(first), Some(second)) =
            (self.boxes.get(a as usize), self.boxes.get(b as usize))
            && a != b
            && first.intersects(second)
        {
            self.output.push(a, b);
        }
    }

    /// Whether the frame is past the pair limit. It will then be refused, so the task may stop.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.output.is_full()
    }
}
