//! Who sees whom, four at a time.

use std::cell::OnceCell;

use rayon::prelude::*;

use super::space::Space;
use super::walker::{Four, Walker};

/// People are shared among threads in runs of this many.
pub(super) const PEOPLE_A_TASK: usize = 256;

/// The neighbours of one run of people, without those behind walls.
#[derive(Clone, Default)]
pub(super) struct Acquaintances {
    /// A person's last four are filled up with themselves.
    others: Vec<[u32; 4]>,
    /// Where each person's part of `others` ends.
    ends: Vec<u32>,
}

impl Acquaintances {
    pub(super) fn list_all(all: &mut Vec<Self>, space: &Space, walkers: &[Walker]) {
        all.resize(walkers.len().div_ceil(PEOPLE_A_TASK), Self::default());
        all.par_iter_mut()
            .enumerate()
            .for_each(|(task, own)| own.list(task * PEOPLE_A_TASK, space, walkers));
    }

    fn list(&mut self, first: usize, space: &Space, walkers: &[Walker]) {
        self.others.clear();
        self.ends.clear();
        for (id, me) in walkers.iter().enumerate().skip(first).take(PEOPLE_A_TASK) {
            // To hide someone, walls must be crossed twice. Nor can they where the free discs
            // around the two cover the line between them.
            let sees_all = !me.is_inside() || space.lattice.walls_in_sight(me.position) < 2;
            let sight = OnceCell::new();
            let sees = |other: &Walker, distance: f32| {
                distance < me.clearance + other.clearance
                    || sight.get_or_init(|| space.sight_from(me.position))(other.position)
            };
            let mut filled = 4;
            for (other, distance) in space.neighbors_of(id) {
                if sees_all || sees(&walkers[other], distance) {
                    if filled == 4 {
                        self.others.push([id as u32; 4]);
                        filled = 0;
                    }
                    let last = self.others.len() - 1;
                    self.others[last][filled] = other as u32;
                    filled += 1;
                }
            }
            self.ends.push(self.others.len() as u32);
        }
    }

    /// The neighbours of the person at `index` in the run, as they stand now.
    pub(super) fn of<'a>(
        &'a self,
        index: usize,
        me: &'a Walker,
        walkers: &'a [Walker],
    ) -> impl Iterator<Item = Four> + Clone {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.others[start as usize..self.ends[index] as usize]
            .iter()
            .map(|ids| Four::seen_by(me, ids, walkers))
    }
}
