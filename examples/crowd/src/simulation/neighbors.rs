//! Who sees whom, four at a time.

use std::cell::OnceCell;

use jostle::NeighborLists;
use rayon::prelude::*;

use super::space::Space;
use super::walker::{Four, Walker};
use crate::route::Lattice;

/// People are shared among threads in runs of this many.
pub(super) const PEOPLE_A_TASK: usize = 256;

/// The neighbours of one run of people, without those behind walls.
#[derive(Clone, Default)]
pub(super) struct Acquaintances {
    /// A person's last four are filled up with themselves.
    others: Vec<u32>,
    /// Where each person's part of `others` ends.
    ends: Vec<u32>,
}

/// What it takes to tell who sees whom.
pub(super) struct Surroundings<'a> {
    /// Everyone within `sight`, walls aside.
    pub near: &'a NeighborLists,
    pub sight: f32,
    pub walkers: &'a [Walker],
    pub lattice: &'a Lattice,
    pub space: &'a Space,
}

impl Acquaintances {
    pub(super) fn list_all(all: &mut Vec<Self>, around: &Surroundings<'_>) {
        all.resize(
            around.walkers.len().div_ceil(PEOPLE_A_TASK),
            Self::default(),
        );
        let tasks = all.par_iter_mut().enumerate();
        tasks.for_each(|(task, own)| own.list(task * PEOPLE_A_TASK, around));
    }

    fn list(&mut self, first: usize, around: &Surroundings<'_>) {
        self.others.clear();
        self.ends.clear();
        for (place, me) in around
            .walkers
            .iter()
            .enumerate()
            .skip(first)
            .take(PEOPLE_A_TASK)
        {
            let near = around.near.of(place);
            // To hide someone, walls must be crossed twice.
            if me.clearance >= around.sight || around.lattice.walls_in_sight(me.position) < 2 {
                self.others.extend_from_slice(near);
            } else {
                let sight = OnceCell::new();
                let sees = |&other: &u32| {
                    let other = &around.walkers[other as usize];
                    // Nor can they hide one where the free discs around the two cover the line between them.
                    me.position.distance(other.position) < me.clearance + other.clearance
                        || sight.get_or_init(|| around.space.sight_from(me.position, around.sight))(
                            other.position,
                        )
                };
                self.others.extend(near.iter().copied().filter(sees));
            }
            self.others
                .resize(self.others.len().next_multiple_of(4), place as u32);
            self.ends.push(self.others.len() as u32);
        }
        // A jam moves on, and each run would keep the room that it once needed.
        self.others.shrink_to(self.others.len() * 5 / 4);
    }

    /// The neighbours of `me`, who is at `index` in the run, as they stand now.
    pub(super) fn of(
        &self,
        index: usize,
        me: &Walker,
        walkers: &[Walker],
    ) -> impl Iterator<Item = Four> {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        let (fours, _) = self.others[start as usize..self.ends[index] as usize].as_chunks();
        fours.iter().map(move |ids| Four::seen_by(me, ids, walkers))
    }
}
