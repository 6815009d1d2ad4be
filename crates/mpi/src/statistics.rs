/// What one rank has done since its [`Domain`](crate::Domain) was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub(crate) bytes: u64,
    pub(crate) messages: u64,
    pub(crate) collectives: u64,
    pub(crate) migrations: u64,
    pub(crate) halo_rebuilds: u64,
    pub(crate) cuts: u64,
    pub(crate) most_held: usize,
}

impl Statistics {
    /// The bytes of its [`messages`](Self::messages).
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The messages that it has sent to single ranks.
    pub fn messages(&self) -> u64 {
        self.messages
    }

    /// The collective operations of MPI that it has joined. They carry counts and checks, and no
    /// particles.
    pub fn collectives(&self) -> u64 {
        self.collectives
    }

    /// The particles that it has handed to another owner.
    pub fn migrations(&self) -> u64 {
        self.migrations
    }

    /// The searches that moved particles to their owners and chose the halos anew: all of them,
    /// unless there is a [skin](crate::Domain::set_skin). It is the same on every rank.
    pub fn halo_rebuilds(&self) -> u64 {
        self.halo_rebuilds
    }

    /// How often space has been cut. It is the same on every rank.
    pub fn cuts(&self) -> u64 {
        self.cuts
    }

    /// The most particles that it has held at once in a search, with its halo and those in transit.
    pub fn most_held(&self) -> usize {
        self.most_held
    }

    pub(crate) fn note_held(&mut self, particles: usize) {
        self.most_held = self.most_held.max(particles);
    }
}
