//! The operations of MPI that the crate uses. No other file calls it.

use std::thread;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use mpi::collective::SystemOperation;
use mpi::request::{self, Request, Scope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Source};

use crate::Statistics;

/// MPI counts in `i32`, so more bytes than this go in several messages.
const LONGEST_MESSAGE: usize = 1 << 30;

/// So many consecutive items of a buffer go to a rank, or come from it.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub rank: usize,
    pub count: usize,
}

impl Part {
    /// The parts that are not empty, from a count for each rank.
    pub(crate) fn by_rank(counts: impl IntoIterator<Item = usize>) -> Vec<Self> {
        let parts = (0..).zip(counts).map(|(rank, count)| Self { rank, count });
        parts.filter(|part| part.count > 0).collect()
    }

    pub(crate) fn total(parts: &[Self]) -> usize {
        parts.iter().map(|part| part.count).sum()
    }
}

pub(crate) struct Link {
    communicator: SimpleCommunicator,
    pub rank: usize,
    pub ranks: usize,
    /// The rank that has dropped its domain, after which nothing may be sent.
    pub leaver: Option<usize>,
    pub statistics: Statistics,
}

impl Link {
    /// It has a communicator of its own, so that its messages never meet the user's.
    pub(crate) fn new(communicator: &impl Communicator) -> Self {
        Self {
            communicator: communicator.duplicate(),
            rank: communicator.rank() as usize,
            ranks: communicator.size() as usize,
            leaver: None,
            statistics: Statistics::default(),
        }
    }

    /// Each word's bitwise OR over all ranks.
    pub(crate) fn any<const N: usize>(&mut self, words: [u64; N]) -> [u64; N] {
        let mut all = words;
        self.reduce(&words, &mut all, SystemOperation::bitwise_or());
        all
    }

    /// Each count's maximum over all ranks.
    pub(crate) fn max<const N: usize>(&mut self, counts: [usize; N]) -> [usize; N] {
        let counts = counts.map(|count| count as i64);
        let mut all = counts;
        self.reduce(&counts, &mut all, SystemOperation::max());
        all.map(|count| count as usize)
    }

    /// Each count's sum over all ranks.
    pub(crate) fn sum(&mut self, counts: &[u64]) -> Vec<u64> {
        let mut all = counts.to_vec();
        self.reduce(counts, &mut all, SystemOperation::sum());
        all
    }

    /// Every rank's value, by rank.
    pub(crate) fn gather<V: Pod>(&mut self, value: V) -> Vec<V> {
        let mut all = vec![value; self.ranks];
        let (mine, room) = (
            bytemuck::bytes_of(&value),
            cast_slice_mut::<V, u8>(&mut all),
        );
        request::scope(|scope| {
            wait((self.communicator).immediate_all_gather_into(scope, mine, room));
        });
        self.statistics.collectives += 1;
        all
    }

    /// Tells any ranks how much they will get, and learns the same.
    pub(crate) fn announce(&mut self, to: &[Part]) -> Vec<Part> {
        let mut outgoing = vec![0_u64; self.ranks];
        for part in to {
            outgoing[part.rank] = part.count as u64;
        }
        let mut incoming = vec![0_u64; self.ranks];
        let (mine, room) = (&outgoing[..], &mut incoming[..]);
        request::scope(|scope| {
            wait((self.communicator).immediate_all_to_all_into(scope, mine, room));
        });
        self.statistics.collectives += 1;
        Part::by_rank(incoming.into_iter().map(|count| count as usize))
    }

    /// The same among neighbours alone, each of which must name this rank too.
    pub(crate) fn announce_to_neighbors(&mut self, to: &[Part]) -> Vec<Part> {
        let singles: Vec<Part> = to.iter().map(|&part| Part { count: 1, ..part }).collect();
        let outgoing: Vec<u64> = to.iter().map(|part| part.count as u64).collect();
        let mut incoming = vec![0; to.len()];
        self.exchange((&outgoing, &singles), (&mut incoming, &singles));
        let announced = |(part, count): (&Part, u64)| Part {
            rank: part.rank,
            count: count as usize,
        };
        to.iter().zip(incoming).map(announced).collect()
    }

    /// Sends the parts of `outgoing` and fills those of `incoming`. An empty part takes no message.
    pub(crate) fn exchange<V: Pod>(
        &mut self,
        (outgoing, to): (&[V], &[Part]),
        (incoming, from): (&mut [V], &[Part]),
    ) {
        assert_eq!(outgoing.len(), Part::total(to));
        assert_eq!(incoming.len(), Part::total(from));
        let mut outgoing: &[u8] = cast_slice(outgoing);
        let mut incoming: &mut [u8] = cast_slice_mut(incoming);
        let length = |part: &Part| ..part.count * size_of::<V>();
        let process = |part: &Part| self.communicator.process_at_rank(part.rank as i32);
        request::scope(|scope| {
            // All are posted before any is awaited, so no order of ranks can block.
            let mut requests = Vec::new();
            for part in from {
                let room = incoming
                    .split_off_mut(length(part))
                    .expect("it was counted");
                for message in room.chunks_mut(LONGEST_MESSAGE) {
                    requests.push(process(part).immediate_receive_into(scope, message));
                }
            }
            for part in to {
                let bytes = outgoing.split_off(length(part)).expect("it was counted");
                for message in bytes.chunks(LONGEST_MESSAGE) {
                    requests.push(process(part).immediate_send(scope, message));
                    if part.rank != self.rank {
                        self.statistics.messages += 1;
                        self.statistics.bytes += message.len() as u64;
                    }
                }
            }
            requests.into_iter().for_each(wait);
        });
    }

    /// Ends the program on all ranks. On another communicator, MPICH would leave those running that are busy.
    pub(crate) fn abort(exit_code: i32) -> ! {
        SimpleCommunicator::world().abort(exit_code)
    }

    fn reduce<V: Equivalence>(&mut self, mine: &[V], all: &mut [V], operation: SystemOperation) {
        request::scope(|scope| {
            wait((self.communicator).immediate_all_reduce_into(scope, mine, all, operation));
        });
        self.statistics.collectives += 1;
    }
}

/// MPICH's own wait spins. Where ranks share a core, that starves the very rank that is waited for.
fn wait<'a, D: ?Sized, S: Scope<'a>>(mut request: Request<'a, D, S>) {
    while let Err(pending) = request.test() {
        request = pending;
        thread::yield_now();
    }
}
