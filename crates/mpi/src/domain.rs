use std::fmt;

use bytemuck::Pod;
use jostle::{Metric, ParticleError, Particles, Real};
use mpi::traits::Communicator;

use crate::agreement::{Call, Fault};
use crate::checks::{Census, Newcomers};
use crate::columns::Columns;
use crate::halo::{Halo, Reach};
use crate::link::Link;
use crate::migration::Ownership;
use crate::region::Space;
use crate::skin::Skin;
use crate::{Error, NeighborLists, Particle, Statistics, Step};

#[derive(Clone, Copy, PartialEq)]
enum Question<T> {
    Within(T),
    Touching,
}

/// One rank's share of a set of round particles that is spread over the ranks of a communicator.
///
/// Positions and radii are `T`, which is `f32` or `f64`, in `D` dimensions, 2 or 3. `P` is a payload of
/// your own that travels with each particle: any plain data that is [`Pod`], or `()` for none.
///
/// Every rank must call the methods marked *collective*, in the same order and with the same arguments.
/// If they do not, or one has bad input, all get the same [`Error`].
///
/// Dropping a domain is collective too: it waits for the others, and fails whatever else they call on it.
/// Calls on another domain, or of MPI itself, go unseen. Drop it before MPI is finalised.
/// A panic that drops it ends the program on all ranks.
pub struct Domain<T, const D: usize, P = ()> {
    link: Link,
    space: Space<D>,
    columns: Columns<T, D, P>,
    newcomers: Newcomers,
    ownership: Ownership,
    halo: Halo,
    /// What the halo was chosen for; none if it does not fit the particles or the settings.
    halo_question: Option<Question<T>>,
    skin: Skin<T, D>,
    /// It searches the own particles and the ghosts as one set.
    particles: Particles<T, D>,
    lists: NeighborLists,
}

impl<T: Real + Pod, const D: usize, P: Pod> Domain<T, D, P> {
    /// Collective. No particles, in open space, with no skin.
    pub fn new(communicator: &impl Communicator) -> Result<Self, Error> {
        let mut link = Link::new(communicator);
        let types = [size_of::<T>(), D, size_of::<P>()];
        link.agree(Call::New, &types.map(|size| size as u64), None)?;
        Ok(Self {
            link,
            space: Space::new([None::<T>; D]),
            columns: Columns::new(),
            newcomers: Newcomers::NONE,
            ownership: Ownership::default(),
            halo: Halo::default(),
            halo_question: None,
            skin: Skin::new(T::zeroed()),
            particles: Particles::new(),
            lists: NeighborLists::new(),
        })
    }

    /// Collective. Makes space wrap around, as [`Particles::set_period`] does.
    pub fn set_period(&mut self, period: [Option<T>; D]) -> Result<(), Error> {
        let bits = period.map(|period| period.map_or(u64::MAX, bits_of));
        self.link.agree(Call::SetPeriod, &bits, None)?;
        self.particles.set_period(period)?;
        let space = Space::new(period);
        if space != self.space {
            self.space = space;
            self.halo_question = None;
        }
        Ok(())
    }

    /// Collective. Sets a skin, as [`Particles::set_skin`] does.
    ///
    /// The halo reaches that much further too. Particles then keep their owners and their ghosts until
    /// one, on any rank, has moved or grown by half of it. It never changes the set of pairs.
    pub fn set_skin(&mut self, skin: T) -> Result<(), Error> {
        self.link.agree(Call::SetSkin, &[bits_of(skin)], None)?;
        self.particles.set_skin(skin)?;
        if skin != self.skin.width {
            self.skin = Skin::new(skin);
            self.halo_question = None;
        }
        Ok(())
    }

    /// Collective. Refuses a search in which a rank has more pairs, counting those within its halo.
    ///
    /// The default is that of [`Particles::set_pair_limit`], for each rank.
    pub fn set_pair_limit(&mut self, pairs: usize) -> Result<(), Error> {
        self.link.agree(Call::SetPairLimit, &[pairs as u64], None)?;
        self.particles.set_pair_limit(pairs);
        Ok(())
    }

    /// The length after which each axis wraps around.
    pub fn period(&self) -> [Option<T>; D] {
        self.particles.period()
    }

    /// Gives distances and displacement vectors, in the box as it is now.
    pub fn metric(&self) -> Metric<T, D> {
        self.particles.metric()
    }

    /// Adds a particle on this rank, wherever it lies. The next search checks it and moves it to its owner.
    ///
    /// Its id must differ from all others on all ranks. Give a point the radius zero.
    pub fn insert(&mut self, id: u64, position: [T; D], radius: T, payload: P) {
        self.columns.push(id, position, radius, payload);
        self.newcomers = self.newcomers.and(Newcomers::one(id));
        self.halo_question = None;
    }

    /// Removes those of this rank's particles for which `keep` is false. The rest keep their order.
    pub fn retain(&mut self, mut keep: impl FnMut(Particle<'_, T, D, P>) -> bool) {
        let particles = self.columns.iter_mut().zip(0..);
        let kept = particles.filter_map(|(particle, index)| keep(particle).then_some(index));
        let kept: Vec<u32> = kept.collect();
        if kept.len() < self.len() {
            self.columns.select(&kept);
            self.halo_question = None;
        }
    }

    /// This rank's particles, to move and change. Each search may give it others, in another order.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = Particle<'_, T, D, P>> {
        self.columns.iter_mut()
    }

    /// The number of this rank's particles.
    pub fn len(&self) -> usize {
        self.columns.owned
    }

    /// Whether this rank has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The ids of this rank's particles.
    pub fn ids(&self) -> &[u64] {
        self.columns.own_ids()
    }

    /// Their positions, which are never wrapped or rounded.
    pub fn positions(&self) -> &[[T; D]] {
        self.columns.own_positions()
    }

    /// Their radii.
    pub fn radii(&self) -> &[T] {
        self.columns.own_radii()
    }

    /// Their payloads.
    pub fn payloads(&self) -> &[P] {
        &self.columns.payloads[..self.len()]
    }

    /// This rank's traffic so far.
    pub fn statistics(&self) -> Statistics {
        self.link.statistics
    }

    /// Collective. Finds the pairs that are at most `distance` apart, whatever their radii.
    ///
    /// First it moves particles to their owners and brings the halo up to date, payloads included.
    pub fn pairs_within(&mut self, distance: T) -> Result<Step<'_, T, D, P>, Error> {
        self.find(Question::Within(distance))
    }

    /// Collective. The same for the pairs of balls that touch or overlap.
    pub fn pairs_touching(&mut self) -> Result<Step<'_, T, D, P>, Error> {
        self.find(Question::Touching)
    }

    fn find(&mut self, question: Question<T>) -> Result<Step<'_, T, D, P>, Error> {
        self.update_halo(question)?;
        self.columns.is_resized.set(false);
        let positions = &self.columns.positions;
        let metric = self.metric();
        let found = match question {
            Question::Within(distance) => self.particles.pairs_within(positions, distance),
            Question::Touching => self
                .particles
                .pairs_touching(positions, &self.columns.radii),
        };
        self.link
            .agree(Call::Check, &[], found.err().map(fault_of))?;
        let pairs = found.expect("no rank has a fault");
        Ok(Step::new(
            metric,
            &mut self.link,
            &self.halo,
            &mut self.columns,
            pairs,
            &mut self.lists,
        ))
    }

    fn update_halo(&mut self, question: Question<T>) -> Result<(), Error> {
        let holds =
            self.halo_question == Some(question) && self.skin.holds(self.metric(), &self.columns);
        let (call, distance) = match question {
            Question::Within(distance) => (Call::PairsWithin, distance),
            Question::Touching => (Call::PairsTouching, T::zeroed()),
        };
        let flags = [!holds, self.columns.is_resized.get()];
        let [is_stale, is_resized] =
            (self.link).agree_and_poll(call, &[bits_of(distance)], None, flags)?;

        if is_stale {
            let census = self.check_input(question)?;
            self.rebuild(question, distance, &census);
            return Ok(());
        }
        if is_resized {
            self.check_input(question)?;
            self.halo
                .send_to_ghosts(&mut self.link, &mut self.columns.radii);
        }
        self.halo
            .send_to_ghosts(&mut self.link, &mut self.columns.positions);
        self.halo
            .send_to_ghosts(&mut self.link, &mut self.columns.payloads);
        Ok(())
    }

    fn check_input(&mut self, question: Question<T>) -> Result<Census, Error> {
        let census = Census::take(&mut self.link, &self.columns, self.newcomers)?;
        // The two largest balls stand for all, so the verdict is that of one process.
        let mut judge = Particles::<f64, D>::new();
        judge.set_period(
            self.space
                .periods
                .map(|period| period.is_finite().then_some(period)),
        )?;
        match question {
            Question::Within(distance) => judge.pairs_within(&[], distance.into())?,
            Question::Touching => judge.pairs_touching(&[[0.0; D]; 2], &census.largest_radii)?,
        };
        Ok(census)
    }

    fn rebuild(&mut self, question: Question<T>, distance: T, census: &Census) {
        let reach = Reach {
            has_radii: question == Question::Touching,
            margin: 0.5 * distance.into() + 0.5 * self.skin.width.into(),
            largest_radius: census.largest_radii[0],
        };
        let (link, columns) = (&mut self.link, &mut self.columns);
        let shell = (self.ownership).settle(link, &self.space, columns, census, reach.depth());
        self.halo = Halo::new(link, &self.space, columns, &shell, reach);
        self.newcomers = Newcomers::NONE;
        self.halo_question = Some(question);
        self.skin.remember(&self.columns);
        // A change of skin has the search drop its candidates, so that it counts moves from now too.
        for width in [T::zeroed(), self.skin.width] {
            self.particles
                .set_skin(width)
                .expect("it was accepted before");
        }
        self.link.statistics.halo_rebuilds += 1;
    }
}

fn fault_of(error: ParticleError) -> Fault {
    match error {
        ParticleError::TooManyPairs { limit, .. } => Fault::too_many_pairs(limit),
        ParticleError::TooManyParticles { .. } => Fault::too_many_particles(),
        _ => unreachable!("the input was checked, but {error}"),
    }
}

/// What the ranks compare of a number. Both zeros give the same, and none gives `u64::MAX`.
fn bits_of<T: Real>(number: T) -> u64 {
    let number: f64 = number.into();
    if number.is_nan() {
        f64::NAN
    } else {
        number + 0.0
    }
    .to_bits()
}

impl<T, const D: usize, P> fmt::Debug for Domain<T, D, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Domain")
            .field("rank", &self.link.rank)
            .field("ranks", &self.link.ranks)
            .field("len", &self.columns.owned)
            .finish_non_exhaustive()
    }
}
