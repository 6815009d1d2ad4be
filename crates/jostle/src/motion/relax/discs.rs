//! A compact copy of the bodies that are being pushed, and the pushes themselves.

use jostle_narrow::circle_contact;
use jostle_runtime::{SparseBits, grown, prefetch_line};

use crate::bodies::{Bodies, Store};
use crate::dimension::{NarrowPhase, rounding_at};
use crate::{Manifold, Shape, SimdLevel, Vec2};

/// Two of these still have a finite sum.
const GREATEST_INVERSE_MASS: f32 = f32::MAX / 2.0;
/// A pass works at so many places of its list in turn, so that a push need not wait for the one before.
const STRANDS: usize = 4;
const LOOKAHEAD: usize = 16;

/// The ball that holds a body.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Disc {
    pub position: Vec2,
    /// It is negative unless the body is that ball.
    reach: f32,
    inverse_mass: f32,
}

#[derive(Default)]
pub(super) struct Discs {
    /// By slot. Only those of the members have a meaning.
    by_slot: Vec<Disc>,
    /// The slots that are in use, as a list and as a set. The set is left empty where all movers are members.
    members: Vec<u32>,
    listed: SparseBits,
    has_all: bool,
    /// Whether a member is one-way, and so takes no part.
    pub has_one_way: bool,
}

impl Disc {
    pub(super) fn is_immovable(&self) -> bool {
        self.inverse_mass == 0.0
    }
}

impl Discs {
    pub(super) fn members(&self) -> &[u32] {
        &self.members
    }

    #[inline(always)]
    pub(super) fn of(&self, slot: u32) -> &Disc {
        &self.by_slot[slot as usize]
    }

    pub(super) fn place(&mut self, slot: u32, position: Vec2) {
        self.by_slot[slot as usize].position = position;
    }

    pub(super) fn clear(&mut self, store: &Store<Shape>) {
        grown(&mut self.by_slot, store.slot_count());
        self.members.clear();
        self.listed.clear();
        self.has_all = false;
        self.has_one_way = false;
    }

    /// Makes a mover a member, as it is in the store, unless it is one.
    pub(super) fn add(&mut self, store: &Store<Shape>, slot: u32) {
        if !self.has_all && self.listed.insert(slot as usize) {
            self.members.push(slot);
            self.load(store, slot);
        }
    }

    /// The same for every mover.
    pub(super) fn add_all(&mut self, bodies: &Bodies<Shape, 2>) {
        let movers = bodies.movers().slots();
        if self.members.is_empty() {
            self.members.extend_from_slice(movers);
            movers
                .iter()
                .for_each(|&slot| self.load(bodies.store(), slot));
        } else if !self.has_all {
            movers
                .iter()
                .for_each(|&slot| self.add(bodies.store(), slot));
        }
        self.has_all = true;
    }

    #[inline(always)]
    fn load(&mut self, store: &Store<Shape>, slot: u32) {
        let record = store.record(slot);
        let details = store.details(slot);
        self.has_one_way |= details.solid_side != Vec2::ZERO;
        self.by_slot[slot as usize] = Disc {
            position: record.pose.position(),
            reach: if record.is_ball() {
                record.reach
            } else {
                -record.reach
            },
            inverse_mass: details.mass.recip().min(GREATEST_INVERSE_MASS),
        };
    }

    /// Writes those of `pairs` whose discs meet to `room`, and returns them.
    pub(super) fn meeting<'a>(
        &self,
        pairs: &[[u32; 2]],
        room: &'a mut Vec<[u32; 2]>,
    ) -> &'a [[u32; 2]] {
        let discs = &self.by_slot[..];
        let room = grown(room, pairs.len());
        let mut len = 0;
        for (index, &pair) in pairs.iter().enumerate() {
            if let Some(ahead) = pairs.get(index + LOOKAHEAD) {
                prefetch_line(discs, ahead[1] as usize);
            }
            let [a, b] = pair.map(|slot| &discs[slot as usize]);
            // Write always, advance by a bool. Squares that overflow or underflow are equal, and pass.
            room[len] = pair;
            len += usize::from(
                a.position.distance_squared(b.position) <= (a.reach.abs() + b.reach.abs()).powi(2),
            );
        }
        &room[..len]
    }

    /// The greatest depth among `pairs`.
    pub(super) fn deepest(&self, simd: SimdLevel, store: &Store<Shape>, pairs: &[[u32; 2]]) -> f32 {
        let depths = pairs
            .iter()
            .map(|&pair| contact(simd, store, &self.by_slot, pair).1);
        depths.fold(
            0.0,
            |deepest, depth| if depth > deepest { depth } else { deepest },
        )
    }

    /// One Gauss-Seidel pass: each push sees those before it. Says whether it has moved anything.
    pub(super) fn push_apart(
        &mut self,
        simd: SimdLevel,
        store: &Store<Shape>,
        pairs: &[[u32; 2]],
    ) -> bool {
        let discs = &mut self.by_slot[..];
        let mut has_moved = false;
        let strand_len = pairs.len().div_ceil(STRANDS);
        for step in 0..strand_len {
            for strand in 0..STRANDS {
                let Some(&pair) = pairs.get(strand * strand_len + step) else {
                    break;
                };
                if let Some(ahead) = pairs.get(strand * strand_len + step + LOOKAHEAD / STRANDS) {
                    prefetch_line(discs, ahead[1] as usize);
                }
                let (normal, depth) = contact(simd, store, discs, pair);
                let [a, b] = pair.map(|slot| discs[slot as usize]);
                // Whether they still overlap cannot be predicted, so those that do not get a push of zero.
                let depth =
                    std::hint::select_unpredictable(depth > rounding_at(a.position), depth, 0.0);
                let total = (a.inverse_mass + b.inverse_mass).max(f32::from_bits(1));
                let shares = Vec2::new(a.inverse_mass, b.inverse_mass) / total * depth;
                let to_a = (a.position - normal * shares.x).clamp(Vec2::MIN, Vec2::MAX);
                let to_b = (b.position + normal * shares.y).clamp(Vec2::MIN, Vec2::MAX);
                has_moved = has_moved || to_a != a.position || to_b != b.position;
                discs[pair[0] as usize].position = to_a;
                discs[pair[1] as usize].position = to_b;
            }
        }
        has_moved
    }
}

/// The normal and the depth of two bodies where their discs are. The depth is negative if they are apart.
#[inline(always)]
fn contact(simd: SimdLevel, store: &Store<Shape>, discs: &[Disc], pair: [u32; 2]) -> (Vec2, f32) {
    let [a, b] = pair.map(|slot| discs[slot as usize]);
    if a.reach.is_sign_positive() & b.reach.is_sign_positive()
        && let Some(found) = circle_contact((a.position, a.reach), (b.position, b.reach))
    {
        return (found.normal(), found.depth());
    }
    let found = contact_of_shapes(simd, store, pair, [a.position, b.position]);
    (found.normal(), found.depth())
}

#[inline(never)]
fn contact_of_shapes(
    simd: SimdLevel,
    store: &Store<Shape>,
    pair: [u32; 2],
    positions: [Vec2; 2],
) -> Manifold {
    let [a, b] = pair.map(|slot| store.record(slot));
    let poses = [
        a.pose.with_position(positions[0]),
        b.pose.with_position(positions[1]),
    ];
    Shape::contact(simd, (&a.shape, &poses[0]), (&b.shape, &poses[1])).unwrap_or_default()
}
