//! The frame count and the history in a save. The forms here must stay as they are.

use std::collections::VecDeque;

use jostle_runtime::SparseBits;
use serde::{Deserialize, Serialize};
use triomphe::Arc;

use super::journal::Journal;
use super::packed::{ShapeRef, ShapeTable, Skips, Stance, Traits};
use super::step::{Step, TileEdit};
use crate::error::{ensure, invalid};
use crate::serial::{loaded_limit, saved_limit};
use crate::{BodyId, Dimension, Error, Geometry, Placement};

/// A time is an `f64`, which counts only twice as far.
const MOST_FRAMES: u64 = 1 << 52;
/// All the edits before a load count as one, since no feed can have seen only some of them.
const EDIT: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct SavedHistory<S: Geometry, P: Placement<S>> {
    frame: u64,
    capacity: u64,
    /// By age.
    steps: Vec<SavedStep<S, P>>,
}

/// Each list is sorted, and has its slots as [`Skips`].
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct SavedStep<S: Geometry, P: Placement<S>> {
    poses: Vec<(u32, Stance<S, P>)>,
    /// With their generations.
    states: Vec<(u32, u32, Option<Unplaced<S>>)>,
    tiles: Vec<(u32, Vec<SavedTile>)>,
    teleported: Vec<u32>,
}

type Unplaced<S> = (ShapeRef<S>, Traits<S>);

/// A column and a row, and [whether that cell was solid](TileEdit::was_solid).
type SavedTile = (u32, u32, Option<bool>);

impl<S: Geometry, P: Placement<S>> Journal<S, P> {
    pub(super) fn save<const D: usize>(&self, table: &mut ShapeTable<S>) -> SavedHistory<S, P>
    where
        S: Dimension<D>,
    {
        let steps = self
            .open
            .iter()
            .chain(self.closed.iter().map(|step| &**step));
        SavedHistory {
            frame: self.frame,
            capacity: saved_limit(self.capacity),
            steps: steps.map(|step| SavedStep::of(step, table)).collect(),
        }
    }
}

impl<S: Geometry, P: Placement<S>> SavedHistory<S, P> {
    /// Of so many slots, those that have `changed` since the last frame.
    pub(super) fn load(
        self,
        shapes: &[S],
        slots: usize,
        changed: &SparseBits,
    ) -> Result<Journal<S, P>, Error> {
        ensure(self.frame <= MOST_FRAMES, "the frame is out of range")?;
        ensure(
            self.steps.len() as u64 <= self.capacity.min(self.frame),
            "the history is too long",
        )?;
        let mut steps = self.steps.into_iter().map(|step| step.load(shapes, slots));
        let open = steps.next().transpose()?;
        let has_all = |step: &Step<S, P>| {
            step.poses
                .sorted()
                .iter()
                .map(|entry| entry.0 as usize)
                .eq(changed.iter())
        };
        ensure(
            open.as_ref().is_none_or(has_all),
            "the history lacks a change",
        )?;
        let mut closed = VecDeque::<Arc<Step<S, P>>>::new();
        for step in steps.rev() {
            let mut step = step?;
            step.close(closed.front().map(|older| &**older));
            closed.push_front(Arc::new(step));
        }
        Ok(Journal {
            frame: self.frame,
            capacity: loaded_limit(self.capacity),
            open,
            closed,
            edits: EDIT,
            edits_by_the_last_frame: EDIT,
            timeline: Default::default(),
        })
    }
}

impl<S: Geometry, P: Placement<S>> SavedStep<S, P> {
    fn of<const D: usize>(step: &Step<S, P>, table: &mut ShapeTable<S>) -> Self
    where
        S: Dimension<D>,
    {
        let mut skips = Skips::default();
        let poses = step
            .poses
            .sorted()
            .into_iter()
            .map(|(slot, pose)| (skips.before(*slot), Stance::of(*pose)))
            .collect();

        let mut skips = Skips::default();
        let states = step.states.sorted().into_iter().map(|(slot, (id, body))| {
            let body = body
                .as_ref()
                .map(|body| (table.add(&body.shape), Traits::of(body)));
            (skips.before(*slot), id.generation, body)
        });
        let states = states.collect();

        let mut skips = Skips::default();
        let cells: Vec<_> = step.tiles.iter().collect();
        let tiles = cells.chunk_by(|a, b| a.0[0] == b.0[0]).map(|cells| {
            let tiles = cells
                .iter()
                .map(|&(&[_, x, y], edit)| (x, y, edit.was_solid));
            (skips.before(cells[0].0[0]), tiles.collect())
        });
        let tiles = tiles.collect();

        let mut skips = Skips::default();
        let teleported = step.marks.iter().filter(|(_, marks)| marks.teleported > 0);
        let teleported = teleported.map(|(&slot, _)| skips.before(slot)).collect();
        Self {
            poses,
            states,
            tiles,
            teleported,
        }
    }

    fn load(self, shapes: &[S], slots: usize) -> Result<Step<S, P>, Error> {
        let mut step = Step::default();
        let mut changed = Vec::new();
        let mut skips = Skips::default();
        for (skipped, stance) in self.poses {
            let slot = skips.slot(skipped, slots)?;
            step.poses.push(slot, stance.pose()?);
            changed.push(slot);
        }
        let changed_slot = |skips: &mut Skips, skipped: u32| {
            let slot = skips.slot(skipped, slots)?;
            ensure(
                changed.binary_search(&slot).is_ok(),
                "the history lacks a pose",
            )
            .map(|()| slot)
        };

        let mut skips = Skips::default();
        for (skipped, generation, body) in self.states {
            let slot = changed_slot(&mut skips, skipped)?;
            let unpack =
                |(shape, traits): Unplaced<S>| traits.body(shape.shape(shapes)?, P::default());
            let body = body.map(unpack).transpose()?;
            if body
                .as_ref()
                .is_some_and(|body| generation == 0 || body.check().is_err())
            {
                return Err(invalid("the history has a body that no world can have"));
            }
            step.states.push(slot, (BodyId { slot, generation }, body));
            step.marks.entry(slot).or_default().altered = EDIT;
        }

        let mut skips = Skips::default();
        for (skipped, tiles) in self.tiles {
            let slot = changed_slot(&mut skips, skipped)?;
            step.tiles
                .extend(tiles.into_iter().map(|(x, y, was_solid)| {
                    (
                        [slot, x, y],
                        TileEdit {
                            was_solid,
                            number: EDIT,
                        },
                    )
                }));
        }

        let mut skips = Skips::default();
        for skipped in self.teleported {
            step.marks
                .entry(skips.slot(skipped, slots)?)
                .or_default()
                .teleported = EDIT;
        }
        Ok(step)
    }
}
