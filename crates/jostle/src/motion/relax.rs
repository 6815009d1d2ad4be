//! Pushing all overlapping bodies apart.

use std::mem;

use jostle_runtime::{BitSet, Buffer, for_each, worth_threads};
use smallvec::SmallVec;

use super::{moved, rounding_at};
use crate::body::Flags;
use crate::dimension::NarrowPhase;
use crate::frame::Job;
use crate::response::push_apart;
use crate::{BodyId, Contact, Error, Shape, Vec2, World};

/// Freeing a body from walls takes about as long as this many bodies in the broad phase.
const COST_OF_FREEING: usize = 40;

/// The working memory of [`World::relax`].
#[derive(Default)]
pub(crate) struct Relaxation<V: crate::Vector> {
    contacts: Buffer<Contact<V>>,
    earlier: Buffer<Contact<V>>,
    /// The bodies pushed in this round.
    pushed: BitSet,
    /// The position of each body before its first push, to put it back after an error.
    origins: Vec<(u32, V)>,
    has_origin: BitSet,
    /// The bodies that may be in a static one, and where each is free.
    walled: Vec<(BodyId, V)>,
}

impl World {
    /// Pushes overlapping bodies apart, the lighter ones further, in up to `rounds` passes.
    ///
    /// One pass frees a pair. A crowd needs several, since a push can lead into a third body. It stops
    /// early once nothing overlaps, and returns the greatest depth that its last pass met.
    ///
    /// Static bodies have the last word in each pass, and count as one shape, so nothing is squeezed
    /// into a seam between two. Sensors and one-way bodies take no part, and fast bodies count only
    /// where they now are. It makes no frame:
    /// [`contacts`](Self::contacts) and events change with the next [`detect`](Self::detect).
    ///
    /// # Errors
    ///
    /// Past the pair limit. No body is moved then.
    pub fn relax(&mut self, rounds: usize) -> Result<f32, Error> {
        let mut work = mem::take(&mut *self.relaxation);
        work.origins.clear();
        work.has_origin.clear();
        let result = self.relax_with(&mut work, rounds);
        if result.is_err() {
            for &(slot, origin) in &work.origins {
                self.move_checked(
                    slot as usize,
                    self.store.records[slot as usize].pose.with_position(origin),
                );
            }
        }
        *self.relaxation = work;
        result
    }

    fn relax_with(&mut self, work: &mut Relaxation<Vec2>, rounds: usize) -> Result<f32, Error> {
        let mut deepest = 0.0;
        for round in 0..rounds {
            let is_first = round == 0;
            let may_keep = !is_first || self.gather_stale();
            mem::swap(&mut work.contacts, &mut work.earlier);
            let job = Job {
                rules: &self.rules,
                statics: self.indexes.statics(&self.store, self.rules.simd),
                stale: if is_first { &self.stale } else { &work.pushed },
                kept: may_keep.then_some(if is_first {
                    &self.contacts[..]
                } else {
                    &work.earlier[..]
                }),
                statics_changed: is_first && self.statics_changed,
                sweeps: false,
            };
            match job.kept.filter(|_| job.stale.count() == 0) {
                // Right after a frame, its contacts still hold.
                Some(kept) => {
                    work.contacts.clear();
                    work.contacts.extend_from_slice(kept);
                }
                None => self
                    .pipeline
                    .run(&mut self.store, job, &mut work.contacts)?,
            }
            work.pushed.clear();
            deepest = self.push_all(work);
            if work.pushed.count() == 0 {
                break;
            }
        }
        Ok(deepest)
    }

    /// One pass, in the order of the contacts. Each push sees those before it.
    fn push_all(&mut self, work: &mut Relaxation<Vec2>) -> f32 {
        let contacts = mem::take(&mut work.contacts);
        let mut deepest = 0.0_f32;
        let mut walled = mem::take(&mut work.walled);
        walled.clear();
        for contact in contacts.iter() {
            if contact.depth() == 0.0
                || contact.is_sensor()
                || contact.ids.iter().any(|&id| self.is_one_way(id))
            {
                continue;
            }
            deepest = deepest.max(contact.depth());
            let [a, b] = contact.ids.map(|id| &self.store.records[id.index()]);
            if (a.flags | b.flags).has(Flags::STATIC) {
                walled.push((
                    contact.ids[usize::from(a.flags.has(Flags::STATIC))],
                    Vec2::ZERO,
                ));
            } else if let Some(now) = Shape::contact(self.rules.simd, a.posed(), b.posed()) {
                let masses = contact.ids.map(|id| self.store.details[id.index()].mass);
                let from = [a.pose.position(), b.pose.position()];
                let pushes = push_apart(now.normal(), now.depth(), masses);
                if now.depth() > rounding_at(from[0]) {
                    (0..2).for_each(|side| {
                        self.push(work, contact.ids[side], moved(from[side], pushes[side]))
                    });
                }
            }
        }
        work.contacts = contacts;

        if !self
            .indexes
            .statics(&self.store, self.rules.simd)
            .is_unused()
        {
            walled.extend(
                work.pushed
                    .iter()
                    .map(|slot| (self.store.id_at(slot as u32), Vec2::ZERO)),
            );
        }
        walled.sort_unstable_by_key(|&(id, _)| id);
        walled.dedup_by_key(|&mut (id, _)| id);
        // Walls stay put, so each body's way out of them is found on its own.
        for_each(
            worth_threads(walled.len() * COST_OF_FREEING),
            walled.chunks_mut(64),
            |bodies| {
                for (id, position) in bodies {
                    let pose = self.store.records[id.index()].pose;
                    *position = self.freed(*id, pose, |pose| self.walls_near(*id, pose));
                }
            },
        );
        for &(id, position) in &walled {
            let way = position.distance(self.store.records[id.index()].pose.position());
            if self.store.details[id.index()].mass.is_finite() && way > rounding_at(position) {
                self.push(work, id, position);
            }
        }
        work.walled = walled;
        deepest
    }

    fn walls_near(&self, id: BodyId, pose: &crate::Pose) -> SmallVec<[BodyId; 8]> {
        let mut walls = SmallVec::new();
        let region = self.store.records[id.index()].shape.bounds(*pose);
        self.indexes
            .statics(&self.store, self.rules.simd)
            .meeting(&region, |slot| {
                let wall = self.store.id_at(slot);
                walls.extend((self.can_block(id, wall) && !self.is_one_way(wall)).then_some(wall));
            });
        walls
    }

    fn push(&mut self, work: &mut Relaxation<Vec2>, id: BodyId, position: Vec2) {
        let pose = self.store.records[id.index()].pose;
        if pose.position() != position {
            if work.has_origin.insert(id.index()) {
                work.origins.push((id.slot, pose.position()));
            }
            work.pushed.insert(id.index());
            self.move_checked(id.index(), pose.with_position(position));
        }
    }
}
