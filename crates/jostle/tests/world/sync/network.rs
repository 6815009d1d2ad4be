//! A server that rolls back, and clients whose deltas are lost, repeated and reordered.

use std::collections::{BTreeMap, BTreeSet};

use jostle::*;
use jostle_scenes::Random;

use crate::plays::game::Game;
use crate::plays::kinds::{Kind, Shapes, on_every_kind};

const TICKS: usize = 90;
/// From this tick on, the network makes no more mistakes.
const CALM: usize = 75;

#[derive(Clone, Copy, Debug)]
enum View {
    All,
    Layers,
    /// It changes with the ticks.
    Predicate,
    /// It moves.
    Region,
}

/// A delta on its way, with what the server showed when it made it.
#[derive(Clone)]
struct Packet<S: Geometry, P: Placement<S>> {
    arrives: usize,
    bytes: Vec<u8>,
    shown: BTreeMap<BodyId, Body<S, P>>,
    frame: u64,
}

struct Client<S: Shapes<D>, const D: usize, P: Kind<S>> {
    view: View,
    joins: usize,
    /// So many ticks lie between its deltas.
    interval: usize,
    feed: Feed<S, P>,
    wire: Vec<Packet<S, P>>,
    world: WorldOf<S, D, P>,
    own: BTreeMap<BodyId, Body<S, P>>,
    /// The number of the last delta that was made, and of the last that was taken.
    sent: u64,
    taken: u64,
}

#[derive(Debug, Default)]
struct Counts {
    deltas: usize,
    full_states: usize,
    late: usize,
    missed: usize,
}

impl<S: Shapes<D>, const D: usize, P: Kind<S>> Client<S, D, P> {
    fn send(&mut self, server: &WorldOf<S, D, P>, center: DVec3, tick: usize, random: &mut Random) {
        let is_shown = |_, tag: u64| !(tag as usize + tick / 7).is_multiple_of(3);
        let near = server.bodies_within(P::point_at(center), 5.0, Filter::ALL);
        let delta = match self.view {
            View::All => server.delta(&mut self.feed, Filter::ALL),
            View::Layers => server.delta(&mut self.feed, Filter::layers(1).without_sensors()),
            View::Predicate => server.delta(&mut self.feed, Filter::ALL.matching(&is_shown)),
            View::Region => server.delta_of(&mut self.feed, &near),
        };

        let delta = delta.unwrap();
        let shown = server.bodies().filter(|(id, body)| match self.view {
            View::All => true,
            View::Layers => body.layers() & 1 != 0 && !body.is_sensor(),
            View::Predicate => is_shown(*id, body.tag()),
            View::Region => near.contains(id),
        });
        let mut packet = Packet {
            arrives: tick,
            bytes: delta.to_bytes(),
            shown: shown.collect(),
            frame: server.frame(),
        };
        self.sent = delta.number();
        match random.below(if tick < CALM { 12 } else { 1 }) {
            1 => return,
            2 => packet.arrives += 1 + random.below(5),
            3 => self.wire.push(Packet {
                arrives: tick + random.below(5),
                ..packet.clone()
            }),
            _ => {}
        }
        self.wire.push(packet);
    }

    fn receive(&mut self, tick: usize, counts: &mut Counts) {
        for packet in Vec::from_iter(self.wire.extract_if(.., |packet| packet.arrives <= tick)) {
            let before = self.world.to_bytes();
            let delta = Delta::from_bytes(&packet.bytes).unwrap();
            let had = BTreeSet::from_iter(self.world.bodies().map(|(id, _)| id));
            let result = self.world.follow(&delta);
            match &result {
                Ok(changes) => {
                    let now = BTreeSet::from_iter(self.world.bodies().map(|(id, _)| id));
                    assert_eq!(
                        BTreeSet::from_iter(changes.entered()),
                        now.difference(&had).collect()
                    );
                    assert_eq!(
                        BTreeSet::from_iter(changes.left()),
                        had.difference(&now).collect()
                    );
                    assert!(
                        delta.number() == self.taken + 1
                            || (delta.is_full() && delta.number() > self.taken)
                    );
                    self.taken = delta.number();
                    self.assert_shows(&packet);
                    counts.deltas += 1;
                    counts.full_states += usize::from(delta.is_full());
                }
                Err(Error::LateDelta { .. }) => {
                    assert!(delta.number() <= self.taken);
                    counts.late += 1;
                }
                Err(Error::MissedDelta { .. }) => {
                    assert!(delta.number() > self.taken + 1);
                    self.feed.restart();
                    counts.missed += 1;
                }
                Err(other) => panic!("{other}"),
            }
            assert!(
                result.is_ok() || self.world.to_bytes() == before,
                "a refused delta has left a trace"
            );
        }
        self.world.detect().unwrap();
    }

    fn assert_shows(&self, packet: &Packet<S, P>) {
        let mut own = BTreeMap::new();
        let mut followed = BTreeMap::new();
        for (id, body) in self.world.bodies() {
            match self.world.leader_id(id) {
                Some(leader_id) => {
                    assert_eq!(self.world.local_id(leader_id), Some(id));
                    followed.insert(leader_id, body)
                }
                None => own.insert(id, body),
            };
        }
        assert!(
            followed == packet.shown,
            "{:?} differs in frame {}",
            self.view,
            packet.frame
        );
        assert!(
            own == self.own,
            "a delta has touched the client's own bodies"
        );
        assert_eq!(self.world.leader_frame(), Some(packet.frame));
    }

    /// Fires or loses a bullet of its own, or goes through a save.
    fn act(&mut self, game: &mut Game<S>) {
        match game.random.below(10) {
            0..3 => {
                let body = game.body().with_fast(false);
                self.own
                    .insert(self.world.insert(body.clone()).unwrap(), body);
            }
            3..5 => drop(
                self.own
                    .pop_first()
                    .map(|(id, _)| self.world.remove(id).unwrap()),
            ),
            5 => self.world = WorldOf::from_bytes(&self.world.to_bytes()).unwrap(),
            _ => {}
        }
    }
}

#[test]
fn each_client_matches_the_server_or_is_told_and_recovers() {
    fn play<S: Shapes<D>, const D: usize, P: Kind<S>>(seed: u64) {
        let (mut game, mut server) = Game::<S>::start::<D, P>(seed, 40);
        server.keep_history(5);
        let mut random = Random::new(seed + 100);
        let setups = [
            (View::All, 0, 1),
            (View::Layers, 0, 2),
            (View::Predicate, 0, 1),
            (View::Region, 0, 1),
            (View::Region, 9, 3),
            (View::All, 40, 3),
        ];
        let mut clients = setups.map(|(view, joins, interval)| Client {
            view,
            joins,
            interval,
            feed: Feed::new(seed),
            wire: Vec::new(),
            world: WorldOf::new(),
            own: BTreeMap::new(),
            sent: 0,
            taken: 0,
        });
        let mut snapshot = server.clone();
        let mut center = game.position();
        let mut counts = Counts::default();
        for tick in 0..TICKS {
            match random.below(20) {
                0 => server.clone_from(&snapshot),
                1 => server = WorldOf::from_bytes(&snapshot.to_bytes()).unwrap(),
                2..6 => snapshot = server.clone(),
                6 => server
                    .set_period([(tick % 2 == 0).then(|| P::length(20.0)); D])
                    .unwrap(),
                _ => {}
            }
            center = center.lerp(game.position(), 0.2);
            // Deltas are made before, after and amid the edits of a frame.
            let phase = random.below(4);
            for now in 0..3 {
                match now {
                    1 => server.detect().unwrap(),
                    _ if now == 0 || phase == 2 => drop(game.edit(&mut server)),
                    _ => {}
                }
                for client in clients
                    .iter_mut()
                    .filter(|client| tick >= client.joins && tick % client.interval == 0)
                {
                    if now == phase.min(2) {
                        client.send(&server, center, tick, &mut random);
                    }
                }
            }
            for client in &mut clients {
                client.act(&mut game);
                client.receive(tick, &mut counts);
            }
        }
        assert!(
            clients.iter().all(|client| client.taken == client.sent),
            "not all have recovered"
        );
        assert!(
            counts.late > 5 && counts.missed > 5 && counts.deltas > 3 * counts.full_states / 2,
            "{counts:?}"
        );
    }
    for seed in 0..4 {
        on_every_kind!(play(seed));
    }
}

#[test]
fn a_client_that_misses_nothing_has_the_contacts_and_the_history_of_the_server() {
    fn play<S: Shapes<D>, const D: usize, P: Kind<S>>(seed: u64) {
        let (mut game, mut server) = Game::<S>::start::<D, P>(seed, 50);
        server.keep_history(4);
        // The first gets its deltas before the server's frame, and the last only every third.
        let mut clients = [(); 3].map(|()| (Feed::new(0), WorldOf::<S, D, P>::new()));
        for (_, world) in &mut clients {
            world.keep_history(4);
            world.detect().unwrap();
        }
        server.detect().unwrap();
        let send = |server: &WorldOf<S, D, P>,
                    (feed, world): &mut (Feed<S, P>, WorldOf<S, D, P>)| {
            let delta = server.delta(feed, Filter::ALL).unwrap();
            assert_eq!(delta.is_full(), delta.number() == 1);
            world
                .follow(&Delta::from_bytes(&delta.to_bytes()).unwrap())
                .and(world.detect())
                .unwrap();
        };
        for tick in 0..31 {
            game.edit(&mut server);
            send(&server, &mut clients[0]);
            server.detect().unwrap();
            let served = if tick % 3 == 0 { 3 } else { 2 };
            clients[1..served]
                .iter_mut()
                .for_each(|client| send(&server, client));

            let expected = contacts(&server, Some);
            for (index, (_, client)) in clients[..served].iter().enumerate() {
                assert_eq!(
                    contacts(client, |id| client.leader_id(id)),
                    expected,
                    "client {index}, tick {tick}"
                );
            }
            for (_, client) in clients[..2].iter().filter(|_| tick > 1) {
                let time = server.frame() as f64 - 0.5;
                let [led, followed] = [&server, client].map(|world| world.at(time).unwrap());
                assert!(
                    server
                        .bodies()
                        .all(|(id, _)| led.body(id) == followed.body(client.local_id(id).unwrap()))
                );
            }
        }
    }
    for seed in 0..4 {
        on_every_kind!(play(seed));
    }
}

/// The pairs by the leader's ids, each with whether it met along a path.
fn contacts<S: Dimension<D>, const D: usize, P: Placement<S>>(
    world: &WorldOf<S, D, P>,
    leader_id: impl Fn(BodyId) -> Option<BodyId>,
) -> BTreeSet<(BodyId, BodyId, bool)> {
    let pair = |contact: &Contact<S::Vector, P::Point>| {
        let [a, b] = [contact.a(), contact.b()].map(|id| leader_id(id).unwrap());
        (a.min(b), a.max(b), contact.time_of_impact().is_some())
    };
    world.contacts().iter().map(pair).collect()
}
