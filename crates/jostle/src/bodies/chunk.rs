//! One task's share of a batch of moves: a range of slots, with their records, starts and bits.

use jostle_runtime::{PAGE, Page, prefetch_line};

use super::ball::Ball;
use super::flags::Flags;
use super::record::Record;
use crate::{BodyId, Geometry, Placement};

/// Its slots. They are whole pages of records, and whole words of a set of slots.
pub(super) const CHUNK: usize = 8 * PAGE;
/// Records are fetched so far ahead, since the CPU's own foresight ends with each page of memory.
const RECORDS_AHEAD: usize = 32;

pub(super) struct Chunk<'a, S: Geometry, P: Placement<S>> {
    pub pages: &'a mut [Page<Record<S>>],
    pub balls: &'a mut [Ball<P::Point>],
    pub starts: &'a mut [P::Point],
    /// The slots that have changed since the last frame, and those that this batch moves.
    pub changed: &'a mut [u64],
    pub moved: &'a mut [u64],
}

impl<S: Geometry, P: Placement<S>> Chunk<'_, S, P> {
    /// `ids` ascend, and lie in the chunk. It returns all flags of the bodies that have moved.
    #[inline(always)]
    pub(super) fn move_all<T: Copy>(
        &mut self,
        ids: &[BodyId],
        values: &[T],
        posed: impl Fn(&P, T) -> P,
    ) -> Flags {
        let mut flags = Flags::empty();
        let mut next = 0;
        // A page that has none of the ids is not written, and so stays shared with the clones.
        while let Some(first) = ids.get(next) {
            let page = first.index() % CHUNK / PAGE;
            let end = (first.index() / PAGE + 1) * PAGE;
            if let Some(ahead) = self.pages.get(page + 1) {
                ahead.prefetch_first(RECORDS_AHEAD);
            }
            let records = self.pages[page].to_write();
            let rest = ids[next..].iter().zip(&values[next..]);
            for (id, &value) in rest.take_while(|(id, _)| id.index() < end) {
                next += 1;
                let at = id.index() % CHUNK;
                prefetch_line(records, at % PAGE + RECORDS_AHEAD);
                let record = &mut records[at % PAGE];
                let before = P::joined(&record.pose, self.balls[at].center);
                let pose = posed(&before, value);
                if before.is_same_as(&pose) {
                    continue;
                }
                // As `Changes::note`, on this task's share.
                let bit = 1 << (at % 64);
                if (self.changed[at / 64] | self.moved[at / 64]) & bit == 0 {
                    self.starts[at] = before.position();
                }
                self.moved[at / 64] |= bit;
                flags |= record.flags;
                record.pose = pose.single();
                self.balls[at].center = pose.position();
            }
        }
        for (changed, moved) in self.changed.iter_mut().zip(&*self.moved) {
            *changed |= moved;
        }
        flags
    }
}
