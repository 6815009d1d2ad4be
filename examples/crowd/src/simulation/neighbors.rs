//! Who sees whom, four at a time.

use std::cell::OnceCell;

use jostle::Vec2;
use jostle::glam::{BVec4A, Mat4, Vec4};
use rayon::prelude::*;

use super::model::Walker;
use super::space::Space;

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

/// Four others, as one person sees them. One who is not there is very far away.
pub(super) struct Four {
    /// The way to each.
    pub x: Vec4,
    pub y: Vec4,
    pub distance: Vec4,
    pub free_speed: Vec4,
    pub goes_my_way: BVec4A,
    /// The right of way is with whoever is nearer the exit.
    pub goes_first: BVec4A,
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

impl Four {
    #[inline(always)]
    fn seen_by(me: &Walker, ids: &[u32; 4], walkers: &[Walker]) -> Self {
        let other = |lane: usize| &walkers[ids[lane] as usize];
        let a = other(0);
        let b = other(1);
        let c = other(2);
        let d = other(3);
        let row = |other: &Walker| {
            Vec4::new(
                other.position.x,
                other.position.y,
                other.way_length,
                other.free_speed,
            )
        };
        let lanes = Mat4::from_cols(row(a), row(b), row(c), row(d)).transpose();
        let x = lanes.x_axis - me.position.x;
        let y = lanes.y_axis - me.position.y;
        // Oneself is the filling.
        let x = Vec4::select(
            x.cmpeq(Vec4::ZERO) & y.cmpeq(Vec4::ZERO),
            Vec4::splat(Walker::GONE.x),
            x,
        );
        let goes_my_way =
            Vec4::new(a.group, b.group, c.group, d.group).cmpeq(Vec4::splat(me.group));
        Self {
            x,
            y,
            distance: (x * x + y * y).sqrt(),
            free_speed: lanes.w_axis,
            goes_my_way,
            goes_first: goes_my_way & lanes.z_axis.cmplt(Vec4::splat(me.way_length)),
        }
    }

    /// How far each is ahead in `direction`, and how far to the left of it.
    #[inline(always)]
    pub(super) fn ahead_and_aside(&self, direction: Vec2) -> (Vec4, Vec4) {
        (
            self.x * direction.x + self.y * direction.y,
            self.y * direction.x - self.x * direction.y,
        )
    }
}
