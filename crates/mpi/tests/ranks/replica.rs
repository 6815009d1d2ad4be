//! A domain beside a copy of all its particles, which each rank searches alone for the right answer.

use std::collections::BTreeMap;

use bytemuck::Pod;
use jostle::{Particles, Real};
use jostle_mpi::mpi::traits::Communicator;
use jostle_mpi::{Domain, Error, Step};
use jostle_scenes::Random;

use crate::launch::{World, gather};

pub trait Number: Real + Pod {
    fn of(value: f64) -> Self;
}

impl Number for f32 {
    fn of(value: f64) -> Self {
        value as f32
    }
}

impl Number for f64 {
    fn of(value: f64) -> Self {
        value
    }
}

/// All 53 bits are random, so that `f64` is tried in full.
pub fn between(random: &mut Random, low: f64, high: f64) -> f64 {
    let share = (random.below(1 << 26) << 27 | random.below(1 << 27)) as f64 / (1_u64 << 53) as f64;
    low + share * (high - low)
}

#[derive(Clone, Copy, Debug)]
pub struct Ball<const D: usize> {
    pub position: [f64; D],
    pub radius: f64,
}

#[derive(Clone, Copy, Debug)]
pub enum Ask {
    Within(f64),
    Touching,
}

/// The payload is the id and the number of changes so far, so a stale or misplaced one shows.
pub struct Replica<'a, T, const D: usize> {
    world: &'a World,
    pub domain: Domain<T, D, [u64; 2]>,
    pub balls: BTreeMap<u64, Ball<D>>,
    alone: Particles<T, D>,
    changes: u64,
    inserted: u64,
}

impl<'a, T: Number, const D: usize> Replica<'a, T, D> {
    pub fn new(world: &'a World, period: [Option<f64>; D], skin: f64) -> Self {
        let mut replica = Self {
            world,
            domain: Domain::new(world).unwrap(),
            balls: BTreeMap::new(),
            alone: Particles::new(),
            changes: 0,
            inserted: 0,
        };
        replica.set_period(period);
        replica.domain.set_skin(T::of(skin)).unwrap();
        replica
    }

    pub fn set_period(&mut self, period: [Option<f64>; D]) {
        let period = period.map(|period| period.map(T::of));
        self.domain.set_period(period).unwrap();
        self.alone.set_period(period).unwrap();
    }

    /// The ranks take turns. The ids are in no order, and use all their bits.
    pub fn insert(&mut self, balls: impl IntoIterator<Item = Ball<D>>) {
        for ball in balls {
            let id = self.inserted.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let rank = self.inserted % self.world.size() as u64;
            self.insert_on(rank as i32, id, ball);
        }
    }

    pub fn insert_on(&mut self, rank: i32, id: u64, ball: Ball<D>) {
        self.inserted += 1;
        self.balls.insert(id, ball);
        if rank == self.world.rank() {
            let payload = [id, self.changes];
            (self.domain).insert(id, ball.position.map(T::of), T::of(ball.radius), payload);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(u64) -> bool) {
        self.balls.retain(|&id, _| keep(id));
        self.domain.retain(|particle| keep(particle.id()));
    }

    pub fn change(&mut self, mut change: impl FnMut(u64, &mut Ball<D>)) {
        self.changes += 1;
        self.balls
            .iter_mut()
            .for_each(|(&id, ball)| change(id, ball));
        for mut particle in self.domain.iter_mut() {
            let ball = self.balls[&particle.id()];
            *particle.position = ball.position.map(T::of);
            if particle.radius() != T::of(ball.radius) {
                particle.set_radius(T::of(ball.radius));
            }
            particle.payload[1] += 1;
        }
    }

    pub fn search(&mut self, ask: Ask) -> Result<Step<'_, T, D, [u64; 2]>, Error> {
        match ask {
            Ask::Within(distance) => self.domain.pairs_within(T::of(distance)),
            Ask::Touching => self.domain.pairs_touching(),
        }
    }

    /// The pairs of ids in one process, in order.
    pub fn expected(&mut self, ask: Ask) -> Vec<[u64; 2]> {
        let ids: Vec<u64> = self.balls.keys().copied().collect();
        let positions: Vec<_> = self
            .balls
            .values()
            .map(|ball| ball.position.map(T::of))
            .collect();
        let radii: Vec<_> = self.balls.values().map(|ball| T::of(ball.radius)).collect();
        let pairs = match ask {
            Ask::Within(distance) => self.alone.pairs_within(&positions, T::of(distance)),
            Ask::Touching => self.alone.pairs_touching(&positions, &radii),
        };
        sorted(pairs.unwrap().iter().copied(), &ids)
    }

    /// Searches, compares all that a step gives with one process, and gives the number of pairs.
    pub fn check(&mut self, ask: Ask) -> usize {
        let expected = self.expected(ask);
        let world = self.world;
        let changes = self.changes;
        let balls = self.balls.clone();
        let step = self.search(ask).unwrap();
        let ids = step.ids();

        let mut owned = gather(world, &ids[..step.owned_count()]);
        owned.sort_unstable();
        assert!(owned.iter().eq(balls.keys()), "each has one owner");
        for (index, id) in ids.iter().enumerate() {
            assert_eq!(step.positions()[index], balls[id].position.map(T::of));
            assert_eq!(step.radii()[index], T::of(balls[id].radius));
            assert_eq!(step.payloads()[index], [*id, changes]);
        }

        let is_own = |index: u32| (index as usize) < step.owned_count();
        assert!((step.pairs().chain(step.pairs_both_sides())).all(|[a, b]| a < b && is_own(a)));
        let once = gather(world, sorted(step.pairs(), ids).as_flattened());
        let mut once = once.as_chunks::<2>().0.to_vec();
        once.sort_unstable();
        assert!(
            once == expected,
            "{} pairs, not {}",
            once.len(),
            expected.len()
        );

        let mut lists: BTreeMap<u64, Vec<u64>> = (ids[..step.owned_count()].iter())
            .map(|&id| (id, Vec::new()))
            .collect();
        let mut both_sides = expected.clone();
        both_sides.retain(|pair| pair.iter().any(|id| lists.contains_key(id)));
        assert!(sorted(step.pairs_both_sides(), ids) == both_sides);

        // The pairs are in order, and so the lists come out in order.
        for (id, other) in both_sides.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]) {
            lists.entry(id).and_modify(|list| list.push(other));
        }
        let near = step.neighbors();
        assert_eq!([near.len(), near.iter().len()], [step.owned_count(); 2]);
        let flat =
            (near.offsets().array_windows()).map(|&[start, end]| &near.indices()[start..end]);
        assert!(flat.eq(near.iter()) && near.offsets().last() == Some(&near.indices().len()));
        for (index, list) in step.neighbors().iter().enumerate() {
            assert_eq!(step.neighbors().of(index), list);
            let list: Vec<u64> = list.iter().map(|&other| ids[other as usize]).collect();
            assert_eq!(list, lists[&ids[index]]);
        }
        assert!(step.neighbors().of(step.owned_count()).is_empty());
        assert!(step.neighbors().of(usize::MAX).is_empty());
        expected.len()
    }
}

fn sorted(pairs: impl Iterator<Item = [u32; 2]>, ids: &[u64]) -> Vec<[u64; 2]> {
    let pairs = pairs.map(|pair| pair.map(|index| ids[index as usize]));
    let mut pairs: Vec<_> = pairs.map(|[a, b]| [a.min(b), a.max(b)]).collect();
    pairs.sort_unstable();
    pairs
}

/// Balls with radii of 0.2 to 0.6, in a cube from `low` to `high`.
pub fn uniform<const D: usize>(
    random: &mut Random,
    count: usize,
    [low, high]: [f64; 2],
) -> Vec<Ball<D>> {
    let ball = |_| Ball {
        position: std::array::from_fn(|_| between(random, low, high)),
        radius: between(random, 0.2, 0.6),
    };
    (0..count).map(ball).collect()
}

/// Runs a generic function in both precisions and both dimensions.
macro_rules! in_all_types {
    ($test:ident) => {
        crate::launch::on_ranks(|world| {
            $test::<f32, 2>(world);
            $test::<f32, 3>(world);
            $test::<f64, 2>(world);
            $test::<f64, 3>(world);
        })
    };
}

pub(crate) use in_all_types;
