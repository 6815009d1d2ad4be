//! Listing the changes since a frame, and applying them to another world.

use super::change::Change;
use crate::bodies::Bodies;
use crate::dimension::PointOps;
use crate::{Dimension, Error, Geometry, Placement};

pub(crate) fn changes_since<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    frame: u64,
) -> Result<Vec<Change<S, P>>, Error> {
    let store = bodies.store();
    let repeats = bodies.changes().slots().is_empty();
    let describe = |slot: u32, is_altered: bool, is_teleported: bool| {
        let id = store.id_at(slot);
        let (from, turn) = bodies.start_to_follow(slot, repeats);
        let moved = Change::Moved {
            id,
            pose: store.pose(slot),
            from,
        };
        // A new variant would break the codecs that users have written for the others.
        let again = (is_teleported && store.holds(id)).then(|| moved.clone());
        let change = match store.body_at(slot) {
            None => Change::Removed { id },
            Some(body) if is_altered => Change::Inserted { id, body, from },
            Some(_) => moved,
        };
        let turned = turn.map(|turn| Change::Turned {
            id,
            from: P::turned_at(&turn, from),
        });
        std::iter::once(change).chain(again).chain(turned)
    };
    if frame == 0 {
        let slots = 0..store.slot_count() as u32;
        return Ok(slots.flat_map(|slot| describe(slot, true, false)).collect());
    }
    let since = bodies.journal().since_frame(frame)?;
    let changes_of = |slot: u32| {
        let marks = since.marks(slot);
        describe(
            slot,
            marks.altered > 0 || !since.cells(slot).is_empty(),
            marks.teleported > 0,
        )
    };
    Ok(since.slots().into_iter().flat_map(changes_of).collect())
}

/// The change that the one at `index` follows, if that is a second move and so says that its body was teleported.
fn before_a_teleport<S: Geometry, P: Placement<S>>(
    changes: &[Change<S, P>],
    index: usize,
) -> Option<&Change<S, P>> {
    let (first, earlier) = changes[..index].split_last()?;
    let id = changes[index].id();
    let is_second = matches!(changes[index], Change::Moved { .. })
        && matches!(first, Change::Inserted { .. } | Change::Moved { .. })
        && first.id() == id
        && earlier.last().is_none_or(|change| change.id() != id);
    is_second.then_some(first)
}

/// Applies all of `changes`, or on an error none.
pub(crate) fn apply<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &mut Bodies<S, D, P>,
    changes: &[Change<S, P>],
) -> Result<(), Error> {
    check(bodies, changes)?;
    for (index, change) in changes.iter().enumerate() {
        match *change {
            Change::Inserted { id, ref body, from } => {
                bodies.put(id, Some(body.clone()));
                bodies.set_path_start(id.slot, from);
            }
            Change::Moved { id, pose, from } => {
                bodies.move_to(id.slot, pose);
                bodies.set_path_start(id.slot, from);
                if before_a_teleport(changes, index).is_some() {
                    bodies.note_teleport(id.slot);
                }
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
    for (index, change) in changes.iter().enumerate() {
        let id = change.id();
        let first = before_a_teleport(changes, index);
        if let Change::Turned { from, .. } = change {
            if id.index() + 1 != least_slot {
                return Err(Error::OutOfStep(id));
            } else if !from.is_finite() {
                return Err(Error::NonFinitePose(id));
            }
            continue;
        }
        // The leader reports every slot that it adds, so a gap means that some were missed.
        let is_next = (least_slot..=slot_count).contains(&id.index()) && id.generation > 0;
        if !is_next && first.is_none() {
            return Err(Error::OutOfStep(id));
        }
        slot_count = slot_count.max(id.index() + 1);
        least_slot = id.index() + 1;
        let (pose, from) = match change {
            Change::Inserted { body, from, .. } => {
                bodies.check(Some(id), body).map(|()| (&body.pose, from))?
            }
            Change::Moved { pose, from, .. } if first.is_some() || store.holds(id) => (pose, from),
            Change::Moved { .. } => return Err(Error::OutOfStep(id)),
            Change::Turned { .. } | Change::Removed { .. } => continue,
        };
        if !(pose.is_finite() && from.is_finite_point()) {
            return Err(Error::NonFinitePose(id));
        }
        match (first, change) {
            (Some(Change::Inserted { body, .. }), _) => {
                bodies.check(Some(id), &body.clone().with_pose(*pose))?
            }
            (_, Change::Moved { .. }) => bodies.check_turn(id, *pose)?,
            _ => {}
        }
    }
    Ok(())
}
