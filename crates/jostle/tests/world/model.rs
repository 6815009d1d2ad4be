//! Random edits and queries against a naive model: a sorted map of bodies, searched in full.

use std::collections::{BTreeMap, BTreeSet};

use jostle::{
    Aabb2, Body, BodyId, EventKind, Filter, Hit, Mask, Neighbors, Pose, Ray, Relation, Shape,
    Strategy, Vec2, World,
};
use jostle_scenes::{Random, random_polygon};
use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::test_runner::RngSeed;

use crate::{assert_contacts, by_brute_force};

/// Half of all positions are whole numbers, so that shapes often just touch and hits often tie.
pub fn random_pose(random: &mut Random) -> Pose {
    match (random.point(0.0, 24.0), random.below(2)) {
        (position, 0) => position.round().into(),
        (position, _) => Pose::new(position, random.between(0.0, 7.0)),
    }
}

pub fn random_shape(random: &mut Random) -> Shape {
    let shape = match random.below(12) {
        0 => Shape::point(Vec2::ZERO),
        1 => Shape::capsule(
            Vec2::ZERO,
            random.point(-3.0, 3.0).round(),
            random.below(2) as f32,
        ),
        2 => Shape::polygon(&[[0.0, 0.0], [3.0, 0.0], [1.0, 1.0], [0.0, 3.0]].map(Vec2::from)),
        3 => Shape::mask(Mask::from_fn(3, 3, |_, _| random.below(2) == 0).unwrap()),
        4..7 => Shape::rectangle(Vec2::splat(2.0)),
        7..9 => Ok(random_polygon(random, 7, 1.5)),
        _ => Shape::circle(1.0),
    };
    shape.unwrap()
}

pub fn random_body(random: &mut Random) -> Body {
    (Body::new(random_shape(random), random_pose(random)).with_tag(random.below(1000) as u64))
        .with_static(random.below(5) == 0)
        .with_sensor(random.below(8) == 0)
        .with_active(random.below(10) != 0)
        .with_layers(1 << [0, 1, 63][random.below(3)])
        .with_layer_mask(if random.below(4) == 0 { 0b11 } else { u64::MAX })
}

struct Model {
    world: World,
    bodies: BTreeMap<BodyId, Body>,
    tags: BTreeMap<BodyId, u64>,
    pairs: BTreeSet<(BodyId, BodyId)>,
    least: Relation,
    odd_tags_meet: bool,
    random: Random,
}

impl Model {
    fn edit(&mut self) {
        let world = &mut self.world;
        let random = &mut self.random;
        let choice = random.below(12);
        let Some((&id, body)) = self
            .bodies
            .iter()
            .nth(random.below(self.bodies.len()))
            .filter(|_| choice > 2)
        else {
            let body = random_body(random);
            let id = world.insert(body.clone()).unwrap();
            assert!(self.tags.insert(id, body.tag()).is_none());
            self.bodies.insert(id, body);
            return;
        };
        let body = body.clone();
        let pose = random_pose(random);
        let shape = random_shape(random);
        let nudged = body
            .pose()
            .with_position(body.pose().position() + random.point(-0.3, 0.3));
        let changed = match choice {
            3 => return assert_eq!(world.remove(id).ok(), self.bodies.remove(&id)),
            4 => world
                .set_shape(id, shape.clone())
                .map(|()| body.with_shape(shape)),
            5 => world
                .set_active(id, !body.is_active())
                .map(|()| body.clone().with_active(!body.is_active())),
            6 => {
                let other = random_body(random);
                world.update(id, |_| other.clone()).map(|()| other)
            }
            7 => {
                let mut tiles = body.shape().clone();
                assert_eq!(
                    world.set_tile(id, 1, 1, true).is_ok(),
                    tiles.set_tile(1, 1, true).is_ok()
                );
                Ok(body.with_shape(tiles))
            }
            8 => world
                .set_poses(&[id], &[pose])
                .map(|()| body.with_pose(pose)),
            _ => world.set_pose(id, nudged).map(|()| body.with_pose(nudged)),
        };
        let changed = changed.unwrap();
        self.tags.insert(id, changed.tag());
        self.bodies.insert(id, changed);
    }

    fn change_rules(&mut self) {
        self.least = [Relation::Touching, Relation::Overlapping][self.random.below(2)];
        self.world
            .set_touching_is_contact(self.least == Relation::Touching);
        self.odd_tags_meet = self.random.below(3) > 0;
        if self.odd_tags_meet {
            self.world.clear_pair_filter()
        } else {
            self.world
                .set_pair_filter(|ids, tags| ids[0] < ids[1] && tags[0] & tags[1] & 1 == 0)
        }
    }

    fn check_frame(&mut self) {
        self.world.detect().unwrap();
        assert!(
            self.world.bodies().eq(self.bodies.clone()) && self.world.len() == self.bodies.len()
        );
        let mut expected = by_brute_force(&self.world);
        expected.retain(|(a, b, found)| {
            found.relation() >= self.least
                && (self.odd_tags_meet || self.tags[a] & self.tags[b] & 1 == 0)
        });
        assert_contacts(&self.world, &expected);

        let pairs: BTreeSet<_> = expected.iter().map(|&(a, b, _)| (a, b)).collect();
        let kind = |pair| {
            if pairs.contains(pair) {
                EventKind::Began
            } else {
                EventKind::Ended
            }
        };
        let events = pairs
            .symmetric_difference(&self.pairs)
            .map(|pair| (*pair, kind(pair), [self.tags[&pair.0], self.tags[&pair.1]]));
        assert!(
            self.world
                .events()
                .iter()
                .map(|event| ((event.a(), event.b()), event.kind(), event.tags()))
                .eq(events)
        );
        let began = self
            .world
            .events()
            .iter()
            .filter(|event| event.kind() == EventKind::Began);
        for event in began {
            assert_eq!(
                event.is_sensor(),
                self.bodies[&event.a()].is_sensor() | self.bodies[&event.b()].is_sensor()
            );
        }
        for &id in self.bodies.keys() {
            let both_ways = self
                .world
                .contacts()
                .iter()
                .flat_map(|&contact| [contact, contact.flipped()]);
            assert!(
                self.world
                    .contacts_of(id)
                    .eq(both_ways.filter(|contact| contact.a() == id))
            );
        }
        self.pairs = pairs;
    }

    fn check_queries(&mut self) {
        let world = &self.world;
        let random = &mut self.random;
        let excluded = self.bodies.keys().next().copied().unwrap_or_default();
        let is_filtered = random.below(2) == 0;
        let by_tag = |_: BodyId, tag: u64| !tag.is_multiple_of(5);
        let filter = if is_filtered {
            Filter::layers(0b11)
                .excluding(excluded)
                .without_sensors()
                .matching(&by_tag)
        } else {
            Filter::ALL
        };
        let passes = |id: BodyId, body: &Body| {
            body.layers() & 0b11 != 0
                && id != excluded
                && !body.is_sensor()
                && by_tag(id, body.tag())
        };
        let wanted = || {
            self.bodies
                .iter()
                .filter(|&(&id, body)| body.is_active() && (!is_filtered || passes(id, body)))
        };

        let shape = random_shape(random);
        let pose = random_pose(random);
        let motion = random.point(-9.0, 9.0).round();
        let point = pose.position();
        let aabb = Aabb2::from_corner(pose.position(), [3.0; 2]);
        let meeting = |shape: Shape, pose: Pose| {
            let meets = wanted().filter(|(_, body)| {
                jostle::relate(&shape, pose, body.shape(), body.pose()) >= self.least
            });
            meets.map(|(&id, _)| id).collect::<Vec<_>>()
        };
        assert_eq!(
            world.bodies_meeting(&shape, pose, filter),
            meeting(shape.clone(), pose)
        );
        assert_eq!(
            world.bodies_at(point, filter),
            meeting(Shape::default(), point.into())
        );
        assert_eq!(
            world.bodies_within(point, 3.0, filter),
            meeting(Shape::circle(3.0).unwrap(), point.into())
        );
        assert_eq!(
            world.bodies_in_box(aabb, filter),
            meeting(Shape::aabb(aabb).unwrap(), Pose::IDENTITY)
        );

        let sorted = |mut found: Vec<(f32, BodyId)>| {
            found.sort_by(|a, b| a.partial_cmp(b).unwrap());
            found
        };
        let hits = |cast: &dyn Fn(&Body) -> Option<Hit>| {
            sorted(
                wanted()
                    .filter_map(|(&id, body)| Some((cast(body)?.t(), id)))
                    .collect(),
            )
        };
        let ray = Ray::new(point, motion);
        let plain = |hit: jostle::BodyHit| (hit.t(), hit.id());
        let expected = hits(&|body| jostle::cast_ray(ray, 2.0, body.shape(), body.pose()));
        assert_eq!(
            world
                .cast_ray_all(ray, 2.0, filter)
                .into_iter()
                .map(plain)
                .collect::<Vec<_>>(),
            expected
        );
        assert_eq!(
            world.cast_ray(ray, 2.0, filter).map(plain),
            expected.first().copied()
        );
        assert_eq!(world.cast_ray_any(ray, 2.0, filter), !expected.is_empty());
        let mut batch = Vec::new();
        world.cast_rays(&[ray; 2], 2.0, filter, &mut batch);
        assert_eq!(batch, [world.cast_ray(ray, 2.0, filter); 2]);
        let expected = hits(&|body| jostle::sweep(&shape, pose, motion, body.shape(), body.pose()));
        assert_eq!(
            world
                .sweep_all(&shape, pose, motion, filter)
                .into_iter()
                .map(plain)
                .collect::<Vec<_>>(),
            expected
        );
        assert_eq!(
            world.sweep(&shape, pose, motion, filter).map(plain),
            expected.first().copied()
        );
        assert_eq!(
            world.sweep_any(&shape, pose, motion, filter),
            !expected.is_empty()
        );

        let distances = wanted().filter_map(|(&id, body)| {
            Some((
                jostle::distance(&Shape::default(), point, body.shape(), body.pose())?.distance(),
                id,
            ))
        });
        let nearest = world
            .nearest(point, 5, filter)
            .into_iter()
            .map(|near| (near.distance(), near.id()));
        assert!(nearest.eq(sorted(distances.collect()).into_iter().take(5)));

        let mut all = Neighbors::within(3.0);
        let mut three = Neighbors::within(3.0).nearest(3);
        world
            .find_neighbors(filter, &mut all)
            .and(world.find_neighbors(filter, &mut three))
            .unwrap();
        for (&id, body) in wanted() {
            let gaps = wanted().map(|(&other, its)| {
                (
                    body.pose()
                        .position()
                        .as_dvec2()
                        .distance(its.pose().position().as_dvec2()),
                    other,
                )
            });
            let expected = sorted(
                gaps.filter(|&(gap, other)| gap <= 3.0 && other != id)
                    .map(|(gap, other)| (gap as f32, other))
                    .collect(),
            );
            let listed = |lists: &Neighbors| {
                lists
                    .of(id)
                    .iter()
                    .map(|near| (near.distance(), near.id()))
                    .collect::<Vec<_>>()
            };
            assert_eq!(
                (sorted(listed(&all)), listed(&three)),
                (expected.clone(), expected.into_iter().take(3).collect())
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Default::default() })]

    #[test]
    fn the_world_follows_a_naive_model(seed in any::<u64>()) {
        let world = World::with_options(Strategy::ALL[seed as usize % Strategy::ALL.len()]);
        let (bodies, tags, pairs) = Default::default();
        let mut model = Model { world, bodies, tags, pairs, least: Relation::Touching, odd_tags_meet: true, random: Random::new(seed) };
        for round in 0..80 {
            let edits = if round % 20 == 0 { 200 } else { model.random.below(8) };
            (0..edits).for_each(|_| model.edit());
            match model.random.below(12) {
                0 => model.change_rules(),
                1..6 => model.check_queries(),
                _ => model.check_frame(),
            }
        }
    }
}
