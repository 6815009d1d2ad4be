//! Listing the changes since a frame, and applying them to another world.

use super::change::Change;
use crate::bodies::Bodies;
use crate::dimension::PointOps;
use crate::{Dimension, Error, Placement};

pub(crate) fn changes_since<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    frame: u64,
) -> Result<Vec<Change<S, P>>, Error> {
    let store = bodies.store();
    let changes = bodies.changes();
    // With nothing changed since the last frame, the follower is to repeat that frame, with its paths.
    let repeats = changes.slots().is_empty();
    let in_motion = if repeats {
        changes.last_slots()
    } else {
        changes.slots()
    };
    let path_start = |slot: u32| {
        if in_motion.contains(slot as usize) {
            changes.latest_start(slot)
        } else {
            store.position(slot)
        }
    };
    let with_turn = |change: Change<S, P>| {
        let id = change.id();
        let turn = bodies.turns().of(id.slot).map(|starts| {
            let pose = if repeats {
                starts.of_last_frame
            } else {
                starts.of_this_frame
            };
            let from = P::turned_at(&pose, path_start(id.slot));
            Change::Turned { id, from }
        });
        std::iter::once(change).chain(turn)
    };
    let change = |slot: u32, is_altered: bool| {
        let id = store.id_at(slot);
        let Some(body) = store.body_at(slot) else {
            return Change::Removed { id };
        };
        let pose = body.pose;
        let from = path_start(slot);
        if is_altered {
            Change::Inserted { id, body, from }
        } else {
            Change::Moved { id, pose, from }
        }
    };
    if frame == 0 {
        let slots = 0..store.slot_count() as u32;
        return Ok(slots
            .map(|slot| change(slot, true))
            .flat_map(with_turn)
            .collect());
    }
    let journal = bodies.journal();
    let age = journal.age_of(frame as f64)?;
    let altered = journal.more_than_moved(age);
    let slots = journal.earlier(age).into_iter().map(|earlier| earlier.slot);
    Ok(slots
        .map(|slot| change(slot, altered.contains(&slot)))
        .flat_map(with_turn)
        .collect())
}

/// Applies all of `changes`, or on an error none.
pub(crate) fn apply<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &mut Bodies<S, D, P>,
    changes: &[Change<S, P>],
) -> Result<(), Error> {
    check(bodies, changes)?;
    for change in changes {
        match *change {
            Change::Inserted { id, ref body, from } => {
                bodies.put(id, Some(body.clone()));
                bodies.set_path_start(id.slot, from);
            }
            Change::Moved { id, pose, from } => {
                bodies.move_to(id.slot, pose);
                bodies.set_path_start(id.slot, from);
            }
            Change::Turned { id, from } => bodies.set_turn_start(id.slot, from.single()),
            Change::Removed { id } => bodies.put(id, None),
        }
    }
    Ok(())
}

fn check<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    changes: &[Change<S, P>],
) -> Result<(), Error> {
    let store = bodies.store();
    let mut slot_count = store.slot_count();
    // Slots must ascend, so no change can undo what an earlier one was checked against.
    let mut least_slot = 0;
    for change in changes {
        let id = change.id();
        if let Change::Turned { from, .. } = change {
            if id.index() + 1 != least_slot {
                return Err(Error::OutOfStep(id));
            } else if !from.is_valid() {
                return Err(Error::NonFinitePose(id));
            }
            continue;
        }
        // The leader reports every slot that it adds, so a gap means that some were missed.
        if !(least_slot..=slot_count).contains(&id.index()) || id.generation == 0 {
            return Err(Error::OutOfStep(id));
        }
        slot_count = slot_count.max(id.index() + 1);
        least_slot = id.index() + 1;
        let (pose, from) = match change {
            Change::Inserted { body, from, .. } => {
                bodies.check(Some(id), body).map(|()| (&body.pose, from))?
            }
            Change::Moved { pose, from, .. } if store.get(id).is_ok() => (pose, from),
            Change::Moved { .. } => return Err(Error::OutOfStep(id)),
            Change::Turned { .. } | Change::Removed { .. } => continue,
        };
        if !(pose.is_valid() && from.is_finite_point()) {
            return Err(Error::NonFinitePose(id));
        }
        if matches!(change, Change::Moved { .. }) {
            bodies.check_turn(id, *pose)?;
        }
    }
    Ok(())
}
