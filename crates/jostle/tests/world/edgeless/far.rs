//! What is particular to a wide world.

use jostle::glam::dvec2;
use jostle::{
    Body, DVec2, Filter, Options, Ray, Relation, Shape, Slide, Vec2, WidePose, WideWorld,
};
use jostle_scenes::Random;

fn disc(radius: f32, at: DVec2) -> jostle::WideBody {
    Body::wide(Shape::circle(radius).unwrap(), at)
}

#[test]
fn a_relation_is_exact_for_the_difference_in_f64() {
    for shape in [Shape::circle(0.5), Shape::rectangle(Vec2::ONE)].map(Result::unwrap) {
        for from in [0.3, 4.5e6 + 0.3, -1e9_f64].map(|x| (x + 1.0) - 1.0) {
            let touching = from + 1.0;
            for (x, relation) in [
                (touching.next_up(), None),
                (touching, Some(Relation::Touching)),
                (touching.next_down(), Some(Relation::Overlapping)),
            ] {
                let mut world = WideWorld::new();
                world
                    .insert_many([from, x].map(|x| Body::wide(shape.clone(), dvec2(x, 7e8))))
                    .unwrap();
                world.detect().unwrap();
                assert_eq!(
                    world.contacts().first().map(|found| found.relation()),
                    relation,
                    "{x}"
                );
            }
        }
    }
}

/// Boxes in `f32` would have all bodies of a far cluster meet, and so pass the limit on pairs.
#[test]
fn far_clusters_have_no_more_candidates_than_near_ones() {
    const EACH: usize = 1500;
    let random = &mut Random::new(1);
    let mut world = WideWorld::with_options(Options::default().with_pair_limit(4 * 8 * EACH));
    let mut ids = Vec::new();
    let mut offsets = Vec::new();
    for _ in 0..8 * EACH {
        offsets.push(random.point(0.0, 60.0).as_dvec2());
        ids.push(world.insert(disc(0.5, DVec2::ZERO)).unwrap());
    }
    let mut counts = Vec::new();
    for spread in [100.0, 1e9, 1e6, 1e12, 100.0] {
        let middle = |index: usize| {
            dvec2(
                ((index % 8) as f64 - 2.0) * spread,
                (index % 8 % 3) as f64 * spread,
            )
        };
        let positions: Vec<_> = offsets
            .iter()
            .enumerate()
            .map(|(index, offset)| middle(index) + (*offset * 1024.0).round() / 1024.0)
            .collect();
        world.set_positions(&ids, &positions).unwrap();
        world.detect().unwrap();
        counts.push(world.contacts().len());
        assert!(
            world
                .bodies_at(positions[77], Filter::ALL)
                .contains(&ids[77])
        );
    }
    assert!(
        counts[0] > EACH && counts.iter().all(|&count| count == counts[0]),
        "{counts:?}"
    );
}

#[test]
fn a_ray_from_afar_hits_to_a_fraction_of_a_millimetre() {
    let random = &mut Random::new(2);
    let mut world = WideWorld::new();
    let harbours = [
        dvec2(0.1, 0.2),
        dvec2(2e6, 1.3e6),
        dvec2(-7e8, 3e8),
        dvec2(9e8, 9e8),
    ];
    for harbour in harbours {
        for berth in 0..100 {
            world
                .insert(
                    disc(
                        0.1,
                        harbour + dvec2(f64::from(berth % 10), f64::from(berth / 10)) * 30.0,
                    )
                    .with_static(true),
                )
                .unwrap();
        }
    }
    let bodies: Vec<_> = world.bodies().collect();
    for _ in 0..200 {
        let (id, target) = &bodies[random.below(bodies.len())];
        let center = target.pose().position();
        let origin = harbours[random.below(4)] + 4000.0 + random.point(0.0, 900.0).as_dvec2();
        let direction = (center - origin).normalize();
        let ray = Ray::new(origin, direction);
        let hits = world.cast_ray_all(ray, f32::INFINITY, Filter::ALL);
        let hit = hits.iter().find(|hit| hit.id() == *id).unwrap();
        assert!(
            hit.point().distance(center - direction * 0.1) < 1e-4,
            "{hit:?}"
        );
        assert!((f64::from(hit.t()) / (center.distance(origin) - 0.1) - 1.0).abs() < 1e-6);
        assert_eq!(
            world.cast_ray(ray, f32::INFINITY, Filter::ALL).as_ref(),
            hits.first()
        );
    }
}

#[test]
fn the_ends_of_a_long_way_are_fine() {
    let mut world = WideWorld::new();
    let ends = [dvec2(0.123, 5.0), dvec2(2e6 + 0.456, 5.0)];
    let ids = world.insert_many(ends.map(|end| disc(1.0, end))).unwrap();
    let way = world.distance(ids[0], ids[1]).unwrap();
    assert!(
        way.points()[0].distance(ends[0] + DVec2::X) < 1e-6
            && way.points()[1].distance(ends[1] - DVec2::X) < 1e-6
    );
    assert!(
        world.nearest(ends[0], 2, Filter::ALL)[1]
            .point()
            .distance(ends[1] - DVec2::X)
            < 1e-6
    );
}

#[test]
fn a_bullet_stays_in_a_room_far_out() {
    let middle = dvec2(1e9, -3e9);
    let mut world = WideWorld::new();
    let room = [[-9.0, -9.0], [9.0, -9.0], [0.0, 9.0], [-9.0, -9.0]].map(Vec2::from);
    world
        .insert(Body::wide(Shape::polyline(&room).unwrap(), middle).with_static(true))
        .unwrap();
    for radius in [0.0, 0.1] {
        let bullet = world.insert(disc(radius, middle).with_fast(true)).unwrap();
        let mut velocity = Vec2::new(31.0, 17.0);
        for _ in 0..2000 {
            world
                .set_position(
                    bullet,
                    world.pose(bullet).unwrap().position() + velocity.as_dvec2(),
                )
                .unwrap();
            world.detect().unwrap();
            let hit = world.first_hit(bullet).unwrap();
            world.teleport(bullet, hit.pose()).unwrap();
            velocity = jostle::response::reflect(velocity, hit.normal());
        }
        world.remove(bullet).unwrap();
    }
}

#[test]
fn any_finite_position_is_taken() {
    let numbers = [0.0, 1e-300, 1e17, -1e38, 4e38, 1e200, f64::MAX, f64::MIN];
    let random = &mut Random::new(3);
    let mut point = || dvec2(numbers[random.below(8)], numbers[random.below(8)]);
    for period in [[None; 2], [Some(10.0), None], [Some(1e30), Some(10.0)]] {
        let mut world = WideWorld::new();
        world.set_period(period).unwrap();
        world.set_manifold_margin(Some(0.1)).unwrap();
        world.keep_history(2);
        let shapes = [
            Shape::circle(1.0),
            Shape::rectangle(Vec2::ONE),
            Shape::segment(Vec2::ZERO, Vec2::ONE),
        ]
        .map(Result::unwrap);
        let body = |index: usize| {
            Body::wide(shapes[index % 3].clone(), point())
                .with_fast(index.is_multiple_of(4))
                .with_static(index.is_multiple_of(5))
        };
        let ids = world.insert_many((0..40).map(body)).unwrap();
        for round in 0..12 {
            for &id in &ids {
                world
                    .set_pose(id, WidePose::new(point(), round as f32))
                    .unwrap();
            }
            let twin = world.pose(ids[1]).unwrap();
            world.set_pose(ids[2], twin).unwrap();
            world.detect().unwrap();
            assert!(world.contacts_of(ids[1]).any(|found| found.b() == ids[2]));
            assert!(
                world
                    .contacts()
                    .iter()
                    .all(|found| found.depth().is_finite()
                        && found.normal().is_normalized()
                        && found.points()[0].is_finite())
            );
            assert!(
                world
                    .bodies_within(twin.position(), 1.0, Filter::ALL)
                    .contains(&ids[1])
            );
            assert_eq!(world.nearest(point(), 40, Filter::ALL).len(), 40);
            world.cast_ray_all(Ray::new(point(), point()), f32::INFINITY, Filter::ALL);
            world.cast_ray_all(
                Ray::new(point(), dvec2(0.3, 0.1)),
                f32::INFINITY,
                Filter::ALL,
            );
            world.distance(ids[3], ids[4]).unwrap();
            world
                .find_neighbors(Filter::ALL, &mut jostle::Neighbors::within(2.0))
                .unwrap();
            if round > 0 {
                assert!(
                    world
                        .at(round as f64 + 0.5)
                        .unwrap()
                        .pose(ids[3])
                        .unwrap()
                        .is_finite()
                );
            }
            world
                .move_and_slide(ids[6], Vec2::ONE, Slide::TOP_DOWN)
                .unwrap();
            world.relax(2).unwrap();
            assert!(world.bodies().all(|(_, body)| body.pose().is_finite()));
        }
    }
}

#[test]
fn from_afar_the_nearer_of_two_comes_first() {
    let random = &mut Random::new(5);
    let hull = Shape::rectangle(Vec2::new(10.0, 4.0)).unwrap();
    for round in 0..400 {
        let at = dvec2(5e5, 7e6) + random.point(0.0, 100.0).as_dvec2() * 1.001;
        let mut world = WideWorld::new();
        let behind = world
            .insert(Body::wide(hull.clone(), at + dvec2(0.0, 0.01)))
            .unwrap();
        let ahead = world.insert(Body::wide(hull.clone(), at)).unwrap();
        let from = dvec2(at.x + [0.0, 1234.5][round % 2], 5e6);
        let ray = Ray::new(from, (at - from).normalize());
        let first = world.cast_ray(ray, f32::INFINITY, Filter::ALL).unwrap();
        assert_eq!(first.id(), ahead, "{round}");
        let all = world.cast_ray_all(ray, f32::INFINITY, Filter::ALL);
        assert!(all.iter().map(|hit| hit.id()).eq([ahead, behind]));
        assert_eq!(
            world.nearest(from, 1, Filter::ALL)[0].id(),
            ahead,
            "{round}"
        );
    }
}

/// The pair limit of each world is far below what the coordinates of its positions in `f32` would give.
#[test]
fn clusters_stay_apart_among_loners_and_in_long_periods() {
    const EACH: usize = 2000;
    for (period, loners) in [
        ([None; 2], 3 * EACH),
        ([Some(4e11); 2], 0),
        ([Some(1e15), Some(300.0)], 0),
    ] {
        let random = &mut Random::new(2);
        let mut world = WideWorld::with_options(Options::default().with_pair_limit(20 * EACH));
        world.set_period(period).unwrap();
        let offsets: Vec<_> = (0..EACH)
            .map(|_| (random.point(0.0, 80.0) * 64.0).round().as_dvec2() / 64.0)
            .collect();
        let touching = (0..EACH)
            .flat_map(|a| (0..a).map(move |b| (a, b)))
            .filter(|&(a, b)| offsets[a].distance_squared(offsets[b]) <= 1.0)
            .count();
        for middle in [DVec2::ZERO, DVec2::splat(1e11)] {
            world
                .insert_many(offsets.iter().map(|&offset| disc(0.5, middle + offset)))
                .unwrap();
        }
        let loner = |_| disc(0.5, random.point(-2e11, 2e11).as_dvec2());
        world.insert_many((0..loners).map(loner)).unwrap();
        world.detect().unwrap();
        assert_eq!(world.contacts().len(), 2 * touching, "{period:?}");
    }
}

#[test]
fn slanted_needles_stay_apart_beside_a_far_cluster() {
    let mut world = WideWorld::with_options(Options::default().with_pair_limit(200_000));
    let needle = Shape::segment(Vec2::splat(-5000.0), Vec2::splat(5000.0)).unwrap();
    let needles = (0..4000).map(|index| Body::wide(needle.clone(), dvec2(index.into(), 0.0)));
    world.insert_many(needles).unwrap();
    let row = (0..500).map(|index| disc(0.5, dvec2(1e12 + f64::from(index), 1e12)));
    world.insert_many(row).unwrap();
    world.detect().unwrap();
    assert_eq!(world.contacts().len(), 499);
}
