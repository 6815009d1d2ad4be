//! The step in which all ranks learn that they make the same call, and that none has bad input.
//!
//! Every collective call starts with one, and all have one shape. So ranks that make different calls
//! still meet, and part with an error.

use std::{array, thread};

use bytemuck::{CheckedBitPattern, Pod, Zeroable, checked};

use crate::Error;
use crate::link::Link;

/// Rust's own, for a program that panics.
const PANIC_EXIT_CODE: i32 = 101;

#[derive(Clone, Copy, CheckedBitPattern)]
#[repr(u64)]
pub(crate) enum Call {
    New,
    SetPeriod,
    SetSkin,
    SetPairLimit,
    PairsWithin,
    PairsTouching,
    /// A later stage of a search.
    Check,
    RefreshPayloads,
    SendToHalo,
    SendToOwners,
    Drop,
}

impl Call {
    fn name(self) -> &'static str {
        match self {
            Self::SetPeriod => "set_period",
            Self::SetSkin => "set_skin",
            Self::SetPairLimit => "set_pair_limit",
            Self::PairsWithin => "pairs_within",
            Self::PairsTouching => "pairs_touching",
            Self::RefreshPayloads => "refresh_payloads",
            Self::SendToHalo => "send_to_halo",
            Self::SendToOwners => "send_to_owners",
            Self::New | Self::Check | Self::Drop => {
                unreachable!("no other call is compared with it")
            }
        }
    }

    fn subject_of_arguments(self) -> &'static str {
        match self {
            Self::New => "the types of the domain",
            Self::SetPeriod => "the period",
            Self::SetSkin => "the skin",
            Self::SetPairLimit => "the pair limit",
            Self::PairsWithin => "the distance",
            Self::SendToHalo | Self::SendToOwners => "the type of the values",
            Self::PairsTouching | Self::Check | Self::RefreshPayloads | Self::Drop => {
                unreachable!("it has no arguments")
            }
        }
    }
}

/// An error that only one rank knows of, in a form that can be sent. Of several, the least counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fault {
    kind: u64,
    values: [u64; 2],
}

impl Fault {
    const POSITION: u64 = 0;
    const RADIUS: u64 = 1;
    const ID: u64 = 2;
    const LENGTH: u64 = 3;
    const PAIRS: u64 = 4;
    const PARTICLES: u64 = 5;
    const NONE: Self = Self::of(u64::MAX, [0; 2]);

    pub(crate) fn non_finite_position(id: u64) -> Self {
        Self::of(Self::POSITION, [id, 0])
    }

    pub(crate) fn invalid_radius(id: u64, radius: f64) -> Self {
        Self::of(Self::RADIUS, [id, radius.to_bits()])
    }

    pub(crate) fn duplicate_id(id: u64) -> Self {
        Self::of(Self::ID, [id, 0])
    }

    pub(crate) fn length_mismatch(particles: usize, values: usize) -> Self {
        Self::of(Self::LENGTH, [particles as u64, values as u64])
    }

    pub(crate) fn too_many_pairs(limit: usize) -> Self {
        Self::of(Self::PAIRS, [limit as u64, 0])
    }

    pub(crate) fn too_many_particles() -> Self {
        Self::of(Self::PARTICLES, [0; 2])
    }

    const fn of(kind: u64, values: [u64; 2]) -> Self {
        Self { kind, values }
    }

    fn into_error(self, rank: usize) -> Error {
        let [first, second] = self.values;
        match self.kind {
            Self::POSITION => Error::NonFinitePosition { id: first, rank },
            Self::RADIUS => Error::InvalidRadius {
                id: first,
                rank,
                radius: f64::from_bits(second),
            },
            Self::ID => Error::RepeatedId { id: first },
            Self::LENGTH => Error::LengthMismatch {
                rank,
                particles: first as usize,
                values: second as usize,
            },
            Self::PAIRS => Error::TooManyPairs {
                rank,
                limit: first as usize,
            },
            Self::PARTICLES => Error::TooManyParticles { rank },
            _ => unreachable!("some rank has a fault"),
        }
    }
}

/// What one rank brings to an agreement.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vote {
    call: u64,
    arguments: [u64; 3],
    fault: Fault,
}

impl Link {
    /// Fails on every rank if they differ in the call or its arguments, or if one has a fault.
    pub(crate) fn agree(
        &mut self,
        call: Call,
        arguments: &[u64],
        fault: Option<Fault>,
    ) -> Result<(), Error> {
        self.agree_and_poll(call, arguments, fault, []).map(|[]| ())
    }

    /// The same, and says of each flag whether any rank has raised it.
    pub(crate) fn agree_and_poll<const N: usize>(
        &mut self,
        call: Call,
        arguments: &[u64],
        fault: Option<Fault>,
        flags: [bool; N],
    ) -> Result<[bool; N], Error> {
        if let Some(rank) = self.leaver {
            return Err(Error::RankLeft { rank });
        }
        let mut vote = Vote {
            call: call as u64,
            arguments: [0; 3],
            fault: fault.unwrap_or(Fault::NONE),
        };
        vote.arguments[..arguments.len()].copy_from_slice(arguments);
        let flags = (0..N).map(|bit| u64::from(flags[bit]) << bit).sum();

        // The ranks differ in a bit if one has it set and another has it clear.
        let [a, b, c] = vote.arguments;
        let has_fault = u64::from(fault.is_some());
        let words = [flags, has_fault, vote.call, !vote.call, a, !a, b, !b, c, !c];
        let [flags, has_fault, bits @ ..] = self.any(words);
        let differs = |&[set, clear]: &[u64; 2]| set & clear != 0;
        if has_fault != 0 || bits.as_chunks().0.iter().any(differs) {
            return Err(self.explain(call, vote));
        }
        Ok(array::from_fn(|bit| flags >> bit & 1 == 1))
    }

    /// Makes one error of all votes, so that it is the same on every rank.
    fn explain(&mut self, call: Call, vote: Vote) -> Error {
        let votes = self.gather(vote);
        let first = votes[0];
        self.leaver = (votes.iter()).position(|vote| vote.call == Call::Drop as u64);
        if let Some(rank) = self.leaver {
            return Error::RankLeft { rank };
        }
        if let Some(rank) = votes.iter().position(|vote| vote.call != first.call) {
            let name = |vote: Vote| checked::cast::<u64, Call>(vote.call).name();
            return Error::DifferentCalls {
                rank,
                called: name(votes[rank]),
                expected: name(first),
            };
        }
        if let Some(rank) = (votes.iter()).position(|vote| vote.arguments != first.arguments) {
            let subject = call.subject_of_arguments();
            return Error::DifferentArguments { rank, subject };
        }
        let faults = votes.iter().map(|vote| vote.fault).zip(0..);
        let (fault, rank) = faults.min().expect("there is a rank");
        fault.into_error(rank)
    }
}

/// A rank that just went away would leave the others waiting for ever.
impl Drop for Link {
    fn drop(&mut self) {
        if thread::panicking() && self.ranks > 1 {
            Self::abort(PANIC_EXIT_CODE);
        }
        // An error only says that the others wanted to go on, and they have been told.
        let _ = self.agree(Call::Drop, &[], None);
    }
}
