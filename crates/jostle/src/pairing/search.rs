//! All the candidates that a frame, the manifolds or `relax` ask for.
//!
//! - **Static bodies** stay out of the broad phase. Movers are looked up in their tree.
//! - **Fast bodies** are paired among themselves by the boxes of their paths. The others look up their own
//!   paths among those. Path boxes for all in one broad phase would be simpler, but bodies that jump across
//!   the world would then all be candidates of each other.
//! - **Where few have changed**, only those go through the broad phase, and look up the rest in the tree of movers.

use jostle_broad::{check_options, too_many_pairs};
use jostle_runtime::SparseBits;

use super::among::Among;
use super::bounds::{Bounds, Span, usual_width};
use super::job::{Job, Stop};
use super::lookup::{Index, Targets, look_up};
use super::sorter::PairSorter;
use super::statics::Statics;
use crate::bodies::{Bodies, Flags};
use crate::dimension::{PointOps, PoseOps};
use crate::rules::Rules;
use crate::{BroadError, BroadPhase, Dimension, Placement};

/// Whose pairs are sought.
#[derive(Clone, Copy)]
pub(crate) enum Who<'a> {
    All,
    /// Those of the bodies in these slots, picked from among all pairs. `has_static` says if one is static.
    Many {
        slots: &'a SparseBits,
        has_static: bool,
    },
    /// The same, at a cost that follows their number.
    Few(&'a SparseBits),
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub who: Who<'a>,
    /// Bodies that are up to this far apart are candidates.
    pub margin: f32,
    /// Whether fast bodies count along their paths. There is no margin then.
    pub follows_paths: bool,
    /// Bodies with any of these flags are passed over.
    pub unwanted: Flags,
    /// The most candidates that there may be.
    pub limit: usize,
}

impl Request<'_> {
    /// The pairs of all bodies where they are, up to the rules' limit.
    pub(crate) fn all(rules: &Rules, margin: f32) -> Self {
        Self {
            who: Who::All,
            margin,
            follows_paths: false,
            unwanted: Flags::empty(),
            limit: rules.pair_limit,
        }
    }
}

/// The working memory of a search. What it finds does not depend on earlier ones.
#[derive(Default)]
pub(crate) struct PairSearch<const D: usize> {
    sorter: PairSorter,
    /// The slots of the bodies that seek, by kind.
    ordinary: Vec<u32>,
    fast: Vec<u32>,
    statics: Vec<u32>,
    /// Of the ordinary ones, those that are looked up among static bodies, if not all are.
    outdated: Vec<u32>,
    among_ordinary: Among<D>,
    among_fast: Among<D>,
    paths: Index<D>,
    with_statics: Statics<D>,
}

impl<const D: usize> PairSearch<D> {
    /// Those of the last search.
    pub(crate) fn candidates(&self) -> &PairSorter {
        &self.sorter
    }

    /// Finds the candidates, or says why it cannot. `broad` is the broad phase to work with.
    pub(crate) fn find<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        request: Request<'_>,
    ) -> Result<(), BroadError> {
        if self.find_within_limit(bodies, rules, broad, request)? {
            return Ok(());
        }
        Err(past_the_limit(bodies, rules))
    }

    /// The same, but it only says whether they are within the limit.
    pub(crate) fn find_within_limit<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        request: Request<'_>,
    ) -> Result<bool, BroadError> {
        debug_assert!(!request.follows_paths || request.margin == 0.0);
        check_options(broad)?;
        let job = Job {
            bounds: Bounds {
                bodies,
                margin: request.margin,
                path_flag: if request.follows_paths {
                    Flags::HAS_PATH
                } else {
                    Flags::empty()
                },
            },
            rules,
            broad,
            limit: request.limit,
            involving: match request.who {
                Who::Many { slots, .. } => Some(slots),
                _ => None,
            },
        };
        match self.run(&job, request) {
            Ok(()) => Ok(true),
            Err(Stop::PastLimit) => Ok(false),
            Err(Stop::Invalid(error)) => Err(error),
        }
    }

    fn run<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        request: Request<'_>,
    ) -> Result<(), Stop> {
        let bodies = job.bounds.bodies;
        let store = bodies.store();
        let takes_all = self.list_seekers(job, request);
        let ordinary = if takes_all {
            bodies.movers().slots()
        } else {
            &self.ordinary
        };
        let fast = &self.fast[..];
        let sorter = &mut self.sorter;
        sorter.restart(store.slot_count(), store.period().wraps());

        self.among_ordinary
            .pair_up(job, Span::End, ordinary, sorter)?;
        if !fast.is_empty() {
            self.among_fast.pair_up(job, Span::Path, fast, sorter)?;
        }
        if !fast.is_empty() && !ordinary.is_empty() {
            self.paths
                .rebuild(job, Span::Path, fast, usual_width(bodies, ordinary));
            look_up(
                job,
                Span::Path,
                ordinary,
                Targets::Index(&self.paths, fast),
                sorter,
                |_, _, _| true,
            )?;
        }

        if !request.unwanted.contains(Flags::STATIC) {
            let mut seekers = ordinary;
            if let Who::Many {
                slots,
                has_static: false,
            } = request.who
            {
                self.outdated.clear();
                self.outdated.extend(
                    ordinary
                        .iter()
                        .filter(|&&slot| slots.contains(slot as usize)),
                );
                seekers = &self.outdated;
            }
            self.with_statics
                .pair_up(job, Span::End, seekers, request.unwanted, sorter)?;
            self.with_statics
                .pair_up(job, Span::Path, fast, request.unwanted, sorter)?;
        }
        if let Who::Few(slots) = request.who {
            self.look_up_the_rest(job, request.unwanted, slots)?;
        }
        job.room_after(self.sorter.len()).map(drop)
    }

    /// Lists the bodies that seek by kind, unless they are just all movers, which it then says.
    fn list_seekers<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        request: Request<'_>,
    ) -> bool {
        let bodies = job.bounds.bodies;
        self.ordinary.clear();
        self.fast.clear();
        self.statics.clear();
        let mut add = |slot: u32| {
            // A mover that is a plain ball needs no look at its record.
            if !matches!(request.who, Who::Few(_))
                && bodies.store().balls()[slot as usize].is_plain()
            {
                return self.ordinary.push(slot);
            }
            let flags = bodies.store().record(slot).flags;
            if !flags.contains(Flags::ACTIVE) || flags.intersects(request.unwanted) {
                return;
            }
            if flags.contains(Flags::STATIC) {
                self.statics.push(slot);
            } else if flags.intersects(job.bounds.path_flag) {
                self.fast.push(slot);
            } else {
                self.ordinary.push(slot);
            }
        };
        match request.who {
            Who::Few(slots) => slots.iter().for_each(|slot| add(slot as u32)),
            _ if !request.follows_paths && (request.unwanted - Flags::STATIC).is_empty() => {
                return true;
            }
            _ => bodies.movers().slots().iter().copied().for_each(add),
        }
        false
    }

    /// The pairs of the few bodies in `seeking` with the movers that are not, and so have not moved.
    fn look_up_the_rest<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        unwanted: Flags,
        seeking: &SparseBits,
    ) -> Result<(), Stop> {
        let bodies = job.bounds.bodies;
        let tree = Targets::Tree(bodies.mover_tree());
        let path_flag = job.bounds.path_flag;
        let has_fast_at_rest =
            !path_flag.is_empty() && bodies.movers().fast_count() > self.fast.len();
        // Without further flags to look at, the target's record is left where it is.
        let mut seek = |span: Span, seekers: &[u32], needed: Flags, unwanted: Flags| {
            let has_flags = |flags: Flags| flags.contains(needed) && !flags.intersects(unwanted);
            look_up(job, span, seekers, tree, &mut self.sorter, |_, _, slot| {
                !seeking.contains(slot as usize)
                    && ((needed | unwanted).is_empty()
                        || has_flags(bodies.store().record(slot).flags))
            })
        };
        seek(Span::End, &self.statics, Flags::empty(), unwanted)?;
        seek(Span::Path, &self.fast, Flags::empty(), unwanted)?;
        if has_fast_at_rest {
            seek(Span::Path, &self.ordinary, path_flag, unwanted)?;
            return seek(
                Span::End,
                &self.ordinary,
                Flags::empty(),
                unwanted | path_flag,
            );
        }
        seek(Span::End, &self.ordinary, Flags::empty(), unwanted)
    }
}

/// The error of bodies that have too many pairs.
pub(crate) fn past_the_limit<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    rules: &Rules,
) -> BroadError {
    let store = bodies.store();
    let is_active = |&slot: &u32| store.record(slot).flags.contains(Flags::ACTIVE);
    let slots: Vec<u32> = (0..store.slot_count() as u32).filter(is_active).collect();
    too_many_pairs(rules.pair_limit, slots.len(), |index| {
        let (shape, turned) = store.record(slots[index]).posed();
        let pose = turned.placed_at(store.position(slots[index]).to_single());
        (shape.bounds_at(&pose), store.layers(slots[index]))
    })
}
