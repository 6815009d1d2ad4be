//! How a level is cut up does not show: to a character, to a fast body or to a solver.

use jostle::{Body, BodyId, Filter, Impact, Pose, Shape, Slide, Vec2, World, contact, response};
use jostle_scenes::Random;

use crate::rooms::{Room, rooms};

fn in_every_room(test: impl Fn(&Room, &mut Random)) {
    rooms(96).for_each(|(room, mut random)| test(&room, &mut random));
}

#[test]
fn characters_walk_alike() {
    in_every_room(|room, random| {
        let stairs = Slide::side_view(Vec2::Y)
            .with_step(0.3 * room.scale)
            .with_ground_snap(0.3 * room.scale)
            .with_constant_speed(true);
        for (kind, hero) in room.heroes(0.7) {
            for (mode, slide) in [
                ("side", Slide::side_view(Vec2::Y)),
                ("stairs", stairs),
                ("top", Slide::TOP_DOWN),
            ] {
                play(
                    room,
                    &hero,
                    slide,
                    mode,
                    &format!("room {}, {kind}, {mode}", room.seed),
                    random,
                );
            }
        }
    });
}

fn play(room: &Room, hero: &Shape, slide: Slide<'_>, mode: &str, name: &str, random: &mut Random) {
    let (scale, rounding) = (room.scale, room.rounding());
    let mut at = room.free_place(hero, 0.0, random).position();
    let mut worlds = room.worlds(&Body::new(hero.clone(), at));
    let mut velocity = Vec2::ZERO;
    let mut steering = Vec2::ZERO;
    let mut last = (Vec2::ZERO, false);
    let mut frames_at_rest = 0;
    for frame in 0..300 {
        let is_new_input = frame % 30 == 0;
        if is_new_input {
            steering = random.direction() * [0.0, 0.05, 0.15, 0.6][random.below(4)] * scale;
        }
        let jumps = is_new_input && last.1 && random.below(2) == 0;
        velocity = match mode {
            "top" => steering,
            _ => Vec2::new(
                steering.x,
                if jumps {
                    0.35 * scale
                } else {
                    velocity.y - 0.02 * scale
                },
            ),
        };
        let name = format!(
            "{name}, frame {frame}, from {} by {}",
            (at - room.origin) / scale,
            velocity / scale
        );
        let moves: Vec<_> = worlds
            .iter_mut()
            .map(|(_, world, id)| {
                (
                    world.move_and_slide(*id, velocity, slide).unwrap(),
                    world.pose(*id).unwrap().position(),
                )
            })
            .collect();
        let (slid, end) = &moves[0];
        for ((other, other_end), (build, ..)) in moves.iter().zip(&worlds) {
            assert!(
                other_end.distance(*end) <= 0.002 * scale + 8.0 * rounding,
                "{name}: {build} is off by {}",
                (other_end - end) / scale
            );
            assert_eq!(
                other.on_floor(),
                slid.on_floor(),
                "{name}: {build} has another floor"
            );
            assert!(!other.is_crushed(), "{name}: {build} is crushed");
            let depth = contact(room.solid(), room.origin, hero, *other_end)
                .map_or(0.0, |found| found.depth());
            assert!(
                room.holds(*other_end) && depth <= rounding,
                "{name}: {build} is {depth} deep"
            );
        }

        let moved = slid.motion();
        let is_still = moved.length() <= rounding;
        let is_free = |way: Vec2| {
            [0.01, 0.02]
                .iter()
                .all(|&far| room.is_clear(hero, end + way * far * scale))
        };
        let pace = velocity.x.abs();
        if mode == "top" {
            let ways = [-1.2, -0.6, 0.0, 0.6, 1.2]
                .map(|turn| Vec2::from_angle(turn).rotate(velocity.normalize_or_zero()));
            assert!(
                !(is_still && velocity != Vec2::ZERO && ways.into_iter().any(is_free)),
                "{name}: it sticks"
            );
        } else {
            let ways = [0.0, 0.3, 0.6, 0.8].map(|rise| Vec2::new(velocity.x.signum(), rise));
            assert!(
                !(is_still
                    && slid.on_floor()
                    && pace > 8.0 * rounding
                    && ways.into_iter().any(is_free)),
                "{name}: it sticks"
            );
            assert!(
                !(is_still && velocity.y < -0.01 * scale && !slid.on_floor()),
                "{name}: it hangs"
            );
            assert!(
                !(slid.on_floor() && is_free(Vec2::NEG_Y)),
                "{name}: it stands on air"
            );
            // Its first frame at rest may undo a rounding error.
            frames_at_rest = if last.1 && pace == 0.0 && !jumps {
                frames_at_rest + 1
            } else {
                0
            };
            assert!(
                frames_at_rest < 2 || moved == Vec2::ZERO,
                "{name}: it creeps by {moved}"
            );
        }
        let is_steady = !is_new_input && (mode == "top" || (last.1 && slid.on_floor()));
        assert!(
            !is_steady || is_still || (moved + last.0).length() > 0.1 * moved.length(),
            "{name}: it shakes by {}",
            moved / scale
        );
        last = (moved, slid.on_floor());
        velocity = slid.remaining(velocity);
        at = *end;
    }
}

/// The first hit of a fast body that flies for one frame.
fn fly(world: &mut World, id: BodyId, from: Vec2, velocity: Vec2) -> Option<Impact> {
    world.teleport(id, from).unwrap();
    world.set_position(id, from + velocity).unwrap();
    world.detect().unwrap();
    world.first_hit(id)
}

#[test]
fn fast_bodies_bounce_alike_and_stay_in() {
    in_every_room(|room, random| {
        for (kind, shape) in room
            .heroes(0.3)
            .into_iter()
            .chain([("point", Shape::default())])
        {
            let mut at = room.free_place(&shape, 0.0, random).position();
            let mut worlds = room.worlds(&Body::new(shape, at).with_fast(true));
            let mut velocity = random.direction() * [0.7, 5.0, 40.0][random.below(3)] * room.scale;
            for frame in 0..150 {
                let name = format!(
                    "room {}, {kind}, frame {frame}, from {} by {}",
                    room.seed,
                    (at - room.origin) / room.scale,
                    velocity / room.scale
                );
                let hits: Vec<_> = worlds
                    .iter_mut()
                    .map(|(_, world, id)| fly(world, *id, at, velocity))
                    .collect();
                for (hit, (build, ..)) in hits.iter().zip(&worlds) {
                    let summary = |hit: &Option<Impact>| {
                        hit.map_or((at + velocity, Vec2::ZERO), |hit| {
                            (hit.pose().position(), hit.normal())
                        })
                    };
                    let ((end, normal), expected) = (summary(hit), summary(&hits[0]));
                    assert!(
                        end.distance(expected.0) <= 8.0 * room.rounding()
                            && normal.distance(expected.1) < 2e-3,
                        "{name}: {build} has {hit:?} for {:?}",
                        hits[0]
                    );
                }
                at = hits[0].map_or(at + velocity, |hit| hit.pose().position());
                velocity =
                    hits[0].map_or(velocity, |hit| response::reflect(velocity, hit.normal()));
                assert!(room.holds(at), "{name}: it is out");
            }
        }
    });
}

/// Where `shape` lies once it has flown into the room's surface, and a little further.
fn sunken_place(room: &Room, shape: &Shape, angle: f32, random: &mut Random) -> Pose {
    let mut pose = room.free_place(shape, angle, random);
    let (_, world, _) = &room.worlds(&Body::new(Shape::default(), room.origin))[0];
    // The second flight runs along the surface, and so often ends in a corner.
    let mut motion = random.direction() * 40.0 * room.scale;
    let mut sinking = Vec2::ZERO;
    for _ in 0..1 + random.below(2) {
        let Some(hit) = world.sweep(shape, pose, motion, Filter::ALL.closing_only()) else {
            break;
        };
        pose = pose.with_position(pose.position() + motion * hit.t());
        sinking -= hit.normal() * random.between(0.002, 0.01) * room.scale;
        motion = hit.normal().perp()
            * if hit.t() < 1.0 && random.below(2) == 0 {
                motion.length()
            } else {
                -motion.length()
            };
    }
    pose.with_position(pose.position() + sinking)
}

#[test]
fn sunken_fast_bodies_meet_the_same_wall() {
    in_every_room(|room, random| {
        for (kind, shape) in room.heroes(0.6) {
            let mut worlds = room.worlds(&Body::new(shape.clone(), room.origin).with_fast(true));
            for shot in 0..20 {
                let from = sunken_place(room, &shape, 0.0, random).position();
                let velocity = [
                    Vec2::X,
                    Vec2::NEG_X,
                    Vec2::Y,
                    Vec2::NEG_Y,
                    random.direction(),
                ][random.below(5)]
                    * 30.0
                    * room.scale;
                let name = format!(
                    "room {}, {kind}, shot {shot}, from {} by {}",
                    room.seed,
                    (from - room.origin) / room.scale,
                    velocity / room.scale
                );
                let hits: Vec<_> = worlds
                    .iter_mut()
                    .map(|(build, world, id)| {
                        fly(world, *id, from, velocity)
                            .unwrap_or_else(|| panic!("{name}: {build} hits nothing"))
                    })
                    .collect();
                for (hit, (build, ..)) in hits.iter().zip(&worlds) {
                    let end = hit.pose().position();
                    assert!(room.holds(end), "{name}: {build} lets it out");
                    assert!(
                        end.distance(hits[0].pose().position())
                            <= 0.02 * room.scale + 8.0 * room.rounding(),
                        "{name}: {build} has {} {} for {} {}",
                        (end - room.origin) / room.scale,
                        hit.normal(),
                        (hits[0].pose().position() - room.origin) / room.scale,
                        hits[0].normal()
                    );
                }
            }
        }
    });
}

#[test]
fn solvers_get_the_same_points() {
    in_every_room(|room, random| {
        for (kind, shape) in room.heroes(0.8) {
            let mut worlds = room.worlds(&Body::new(shape.clone(), room.origin));
            for trial in 0..30 {
                let angle = [0.0, 0.003, 0.03, 3.0][random.below(4)] * random.between(-1.0, 1.0);
                let pose = sunken_place(room, &shape, angle, random);
                let margin = [0.0, 0.05][random.below(2)] * room.scale;
                let tables: Vec<Vec<(Vec2, Vec2, f32)>> = worlds
                    .iter_mut()
                    .map(|(_, world, id)| {
                        world.set_manifold_margin(Some(margin)).unwrap();
                        world.set_pose(*id, pose).unwrap();
                        world.detect().unwrap();
                        let rows = world.manifolds().iter();
                        rows.flat_map(|row| {
                            row.points().iter().map(|point| {
                                (
                                    row.normal(),
                                    (point.position() - room.origin) / room.scale,
                                    point.depth() / room.scale,
                                )
                            })
                        })
                        .collect()
                    })
                    .collect();
                let name = format!(
                    "room {}, {kind}, trial {trial}, at {} turned {angle}, margin {}",
                    room.seed,
                    (pose.position() - room.origin) / room.scale,
                    margin / room.scale
                );
                let near = 1e-3 + 4.0 * room.rounding() / room.scale;
                // Where two polylines cross, a point lies along them by as far as it has sunk.
                let is_in =
                    |table: &[(Vec2, Vec2, f32)], (normal, point, depth): &(Vec2, Vec2, f32)| {
                        table.iter().any(|other| {
                            other.0.distance(*normal) < 2e-3
                                && other.1.distance(*point) < near + 0.025
                                && (other.2 - depth).abs() < near
                        })
                    };
                let whole = &tables[0];
                assert!(
                    whole.iter().all(|point| point.2 < 0.1),
                    "{name}: it is too deep: {whole:.4?}"
                );
                assert!(
                    !whole.is_empty() || room.is_clear(&shape, pose),
                    "{name}: there is none"
                );
                for (table, (build, ..)) in tables.iter().zip(&worlds) {
                    let is_known = |(_, point, _): &(Vec2, Vec2, f32)| {
                        whole
                            .iter()
                            .any(|other| other.1.distance(*point) < near + 0.025)
                    };
                    // Far out, a point within rounding of a corner may count for both of its faces.
                    let is_as_long = table.len() == whole.len() || room.origin != Vec2::ZERO;
                    assert!(
                        is_as_long
                            && table.iter().all(is_known)
                            && whole.iter().all(|point| is_in(table, point)),
                        "{name}: {build} has {table:.4?} for {whole:.4?}"
                    );
                }
            }
        }
    });
}
