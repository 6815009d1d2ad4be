//! The built-in strategies.

mod auto;
mod brute;
mod grid;
mod quadtree;
mod resting;
mod rtree;
mod survey;
mod sweep;
mod watch;

use std::any::Any;

pub(crate) use self::sweep::Sweep;
use crate::finder::BoxedFinder;
use crate::{Options, Strategy};

/// The finder that `options` names.
///
/// The detour through `Any` has the strategies compiled here, once and with this crate's
/// optimisation, and not again in each crate that names a dimension.
pub(crate) fn build<const D: usize>(options: &Options) -> Box<dyn BoxedFinder<D>> {
    let finder = build_in(D, options).downcast::<Box<dyn BoxedFinder<D>>>();
    *finder.expect("a broad phase is checked to have two or three dimensions as it is compiled")
}

#[inline(never)]
fn build_in(dimensions: usize, options: &Options) -> Box<dyn Any> {
    match dimensions {
        2 => Box::new(instantiate::<2>(options.clone())),
        _ => Box::new(instantiate::<3>(options.clone())),
    }
}

fn instantiate<const D: usize>(options: Options) -> Box<dyn BoxedFinder<D>> {
    match options.strategy {
        Strategy::Auto => Box::new(auto::Auto::new(options)),
        Strategy::Grid => Box::new(grid::Grid::new(options)),
        Strategy::Quadtree => Box::new(quadtree::Quadtree::new(options)),
        Strategy::RTree => Box::new(rtree::RTree::default()),
        Strategy::Sweep => Box::new(sweep::Sweep::new(options.simd)),
        Strategy::BruteForce => Box::new(brute::BruteForce),
    }
}
