//! What is particular to a border.

use std::collections::BTreeSet;

use allocation_counter::measure;
use jostle::{
    Body, BodyId, Filter, Options, Particles, Ray, Relation, Shape, Shape3, SimdLevel, Vec2, Vec3,
    World, World3, glam::vec2,
};
use jostle_scenes::Random;

use crate::stage::{map, slab, wall};
use crate::{ball, count, on_threads, scattered};

pub fn torus(side: f32) -> World {
    let mut world = World::new();
    world.set_period([Some(side); 2]).unwrap();
    world
}

#[test]
fn a_touch_across_the_border_is_exact_where_f32_cannot_hold_the_image() {
    // The image of the first lies at 1000 + 2⁻²⁰, and `f32` has steps of 2⁻¹⁴ there.
    let hair = 1.0 / (1 << 20) as f32;
    for shape in [Shape::circle(0.5), Shape::rectangle(Vec2::ONE)].map(Result::unwrap) {
        for (x, relation) in [
            (hair, None),
            (0.0, Some(Relation::Touching)),
            (-hair, Some(Relation::Overlapping)),
        ] {
            let mut world = torus(1000.0);
            let bodies = [x, 999.0].map(|x| Body::new(shape.clone(), vec2(x, 7.0)));
            world.insert_many(bodies.clone()).unwrap();
            let mut reversed = torus(1000.0);
            reversed.insert_many(bodies.into_iter().rev()).unwrap();
            for world in [&mut world, &mut reversed] {
                world.detect().unwrap();
                assert_eq!(
                    world.contacts().first().map(|found| found.relation()),
                    relation
                );
                assert!(world.contacts().iter().all(|found| found.depth() == -x));
            }
        }
    }
}

#[test]
fn a_body_may_lie_any_number_of_periods_out() {
    for periods in [1.0, -7.0, 4096.0, 2e9, -3e30] {
        let mut world = torus(8.0);
        world.insert(ball(1.0, 7.0, 0.0)).unwrap();
        let far = world
            .insert(ball(0.5, 8.0 * periods, -8.0 * periods))
            .unwrap();
        assert_eq!(count(&mut world), 1);
        assert_eq!(
            (world.contacts()[0].depth(), world.contacts()[0].normal()),
            (0.5, Vec2::X)
        );
        assert_eq!(world.bodies_at(vec2(0.25, 0.0), Filter::ALL), [far]);
    }
}

#[test]
fn a_shape_may_lie_far_off_its_position() {
    let mut world = torus(10.0);
    let off = world
        .insert(Body::new(slab([1209.0, 0.0], [1211.0, 1.0]), Vec2::ZERO))
        .unwrap();
    let near = world.insert(ball(0.5, 1.25, 0.5)).unwrap();
    assert_eq!(count(&mut world), 1);
    assert_eq!(world.contacts()[0].depth(), 0.25);
    assert_eq!(world.bodies_at(vec2(0.875, 0.5), Filter::ALL), [off, near]);
}

#[test]
fn a_map_that_fills_the_period_has_no_seam() {
    let mut world = torus(4.0);
    world.set_manifold_margin(Some(0.01)).unwrap();
    let level = world.insert(wall(map("..../..../..../####", 1.0))).unwrap();
    let cube = Body::new(Shape::rectangle(Vec2::ONE).unwrap(), vec2(3.0, 1.4999));
    let cube = world.insert(cube.with_fast(true)).unwrap();
    world.detect().unwrap();
    for step in 1..40 {
        world
            .set_position(
                cube,
                world.wrapped(vec2(3.0 + 0.1375 * step as f32, 1.4999)),
            )
            .unwrap();
        assert_eq!(count(&mut world), 1);
        assert_eq!(world.contacts()[0].normal(), Vec2::Y);
        assert_eq!(world.first_hit(cube), None);
        assert!(world.manifolds().iter().all(|row| row.normal() == Vec2::Y));
        assert_eq!(
            world
                .manifolds()
                .iter()
                .map(|row| row.points().len())
                .sum::<usize>(),
            2
        );
    }
    // The floor is a ceiling too.
    let hit = world
        .cast_ray(Ray::new(vec2(0.0, 3.0), Vec2::Y), 9.0, Filter::ALL)
        .unwrap();
    assert_eq!(
        (hit.id(), hit.t(), hit.point()),
        (level, 1.0, vec2(0.0, 4.0))
    );
}

#[test]
fn a_ray_goes_round_and_round_but_ends() {
    let mut world = torus(10.0);
    let post = world.insert(ball(0.25, 5.0, 5.0)).unwrap();
    let hit = |slope: f32| {
        world.cast_ray(
            Ray::new(Vec2::ZERO, vec2(1.0, slope)),
            f32::INFINITY,
            Filter::ALL,
        )
    };
    assert_eq!(hit(0.0), None);
    let late = hit(5.0 / 95.0).unwrap();
    assert!(late.id() == post && (94.0..95.0).contains(&late.t()));
    assert_eq!(hit(5.0 / 495.0), None);
}

#[test]
fn a_spinning_blade_hits_across_the_border() {
    let mut world = torus(20.0);
    let blade = Body::new(
        slab([0.0, -0.05], [3.0, 0.05]),
        jostle::Pose::new(vec2(19.0, 5.0), -1.2),
    );
    let blade = world.insert(blade.with_swept_turns(true)).unwrap();
    let post = world.insert(ball(0.1, 1.5, 5.0).with_static(true)).unwrap();
    assert_eq!(count(&mut world), 0);
    world
        .set_pose(blade, jostle::Pose::new(vec2(19.0, 5.0), 1.2))
        .unwrap();
    world.detect().unwrap();
    let hit = world.first_hit(blade).unwrap();
    assert!(
        hit.id() == post && (hit.t() - 0.475).abs() < 1e-3,
        "{hit:?}"
    );
}

#[test]
fn a_new_period_takes_effect_for_bodies_at_rest() {
    let mut world = World::new();
    world
        .insert_many([ball(1.0, 0.5, 0.0).with_static(true), ball(1.0, 9.0, 0.0)])
        .unwrap();
    for (period, contacts) in [
        (None, 0),
        (Some(10.0), 1),
        (Some(20.0), 0),
        (Some(10.0), 1),
        (None, 0),
    ] {
        world.set_period([period, None]).unwrap();
        assert_eq!(world.period(), [period, None]);
        assert_eq!(
            world.bodies_at(vec2(9.75, 0.0), Filter::ALL).len(),
            1 + contacts
        );
        assert_eq!([count(&mut world), count(&mut world)], [contacts; 2]);
    }
}

#[test]
fn points_are_wrapped_and_ways_are_short() {
    let mut world = World::new();
    world.set_period([Some(10.0), None]).unwrap();
    assert_eq!(world.wrapped(vec2(-0.5, -30.0)), vec2(9.5, -30.0));
    assert_eq!(world.wrapped(vec2(20.0, 30.0)), vec2(0.0, 30.0));
    assert_eq!(world.wrapped(vec2(-1e-12, 0.0)), Vec2::ZERO);
    assert!(
        world.wrapped(Vec2::NAN).is_nan() && world.displacement(Vec2::NAN, Vec2::ZERO).is_nan()
    );
    assert_eq!(
        world.displacement(vec2(9.0, 0.0), vec2(31.0, 40.0)),
        vec2(2.0, 40.0)
    );
}

#[test]
fn each_image_in_the_box_has_its_lines() {
    for (at, images) in [
        ([5.0, 5.0], 1),
        ([-25.0, 5.0], 1),
        ([0.0, 5.0], 2),
        ([30.0, -0.25], 4),
    ] {
        let mut world = torus(10.0);
        world
            .insert(Body::new(
                Shape::rectangle(Vec2::ONE).unwrap(),
                Vec2::from(at),
            ))
            .unwrap();
        let lines = world.debug_lines();
        assert_eq!(lines.len(), 4 * images);
        assert!(
            lines
                .iter()
                .flat_map(|line| line.ends())
                .all(|end| (end - 5.0).abs().max_element() <= 6.0)
        );
    }
    let mut world = torus(2.0);
    world.insert(wall(map("##/##", 1.0))).unwrap();
    assert_eq!(world.debug_lines().len(), 4);
}

fn pairs_of<V: jostle::Vector>(contacts: &[jostle::Contact<V>]) -> BTreeSet<[u32; 2]> {
    contacts
        .iter()
        .map(|found| [found.a(), found.b()].map(|id| id.index() as u32))
        .collect()
}

/// Slow steps keep a skin, and spheres have a search of their own.
#[test]
fn crowds_that_drift_have_the_pairs_of_periodic_particles() {
    let random = &mut Random::new(3);
    let mut flat = torus(90.0);
    let discs = flat.insert_many(scattered(9000, 90.0, random)).unwrap();
    let mut solid = World3::new();
    solid.set_period([Some(16.0), None, Some(16.0)]).unwrap();
    let sphere = |_| Body::new(Shape3::sphere(0.5).unwrap(), random.point3(0.0, 16.0));
    let spheres = solid.insert_many((0..3000).map(sphere)).unwrap();
    let mut in_plane = Particles::<f32, 2>::new();
    in_plane.set_period(flat.period()).unwrap();
    let mut in_space = Particles::<f32, 3>::new();
    in_space.set_period(solid.period()).unwrap();
    let mut at = vec![[0.0; 2]; discs.len()];
    let mut at3 = vec![[0.0; 3]; spheres.len()];
    for step in [0.3, 0.002, 0.002, 0.002, 0.002, 0.002, 0.3, 0.3] {
        flat.read_positions(&discs, &mut at).unwrap();
        solid.read_positions(&spheres, &mut at3).unwrap();
        at.iter_mut().for_each(|at| {
            *at = flat
                .wrapped(Vec2::from(*at) + random.point(-step, step))
                .into()
        });
        at3.iter_mut()
            .for_each(|at| *at = (Vec3::from(*at) + random.point3(-step, step)).into());
        flat.set_positions(&discs, &at).unwrap();
        solid.set_positions(&spheres, &at3).unwrap();
        flat.detect().unwrap();
        solid.detect().unwrap();
        let expected = in_plane.pairs_within(&at, 1.0).unwrap();
        assert_eq!(flat.contacts().len(), expected.len());
        assert_eq!(
            pairs_of(flat.contacts()),
            expected.iter().copied().collect()
        );
        let expected = in_space.pairs_within(&at3, 1.0).unwrap();
        assert_eq!(
            pairs_of(solid.contacts()),
            expected.iter().copied().collect()
        );
    }
}

/// So many long, slanted bodies are paired by their rods.
#[test]
fn slanted_needles_meet_across_the_border() {
    let random = &mut Random::new(4);
    let needles: Vec<_> = (0..600)
        .map(|index| {
            let way = vec2(7.0, [7.0, -7.0][usize::from(index % 50 == 0)]);
            let at = (random.point(0.0, 40.0) * 256.0).round() / 256.0;
            Body::new(Shape::capsule(-way, way, 0.01).unwrap(), at).with_static(index % 3 == 0)
        })
        .collect();
    let mut world = torus(40.0);
    world.insert_many(needles.clone()).unwrap();
    world.detect().unwrap();
    let mut expected = BTreeSet::new();
    for (first, a) in (0..).zip(&needles) {
        for (second, b) in (0..)
            .zip(&needles)
            .filter(|(second, b)| first < *second && !(a.is_static() && b.is_static()))
        {
            let image =
                a.pose().position() + world.displacement(a.pose().position(), b.pose().position());
            if jostle::relate(a.shape(), a.pose(), b.shape(), image) != Relation::Apart {
                expected.insert([first, second]);
            }
        }
    }
    assert!(expected.len() > 500);
    assert_eq!(pairs_of(world.contacts()), expected);
}

fn jostled(world: &mut World, ids: &[BodyId], random: &mut Random) {
    for &id in ids {
        let position = world.pose(id).unwrap().position() + random.point(-0.3, 0.3);
        world.set_position(id, position).unwrap();
    }
    world.detect().unwrap();
}

#[test]
fn every_thread_count_and_level_gives_the_same_bits() {
    let play = |simd: SimdLevel| {
        let random = &mut Random::new(5);
        let mut world = World::with_options(Options::default().with_simd(simd));
        world.set_period([Some(150.0); 2]).unwrap();
        let ids = world.insert_many(scattered(14_000, 150.0, random)).unwrap();
        jostled(&mut world, &ids, random);
        world.relax(3).unwrap();
        jostled(&mut world, &ids, random);
        world.contacts().to_vec()
    };
    let expected = on_threads(1, || play(SimdLevel::default()));
    for simd in SimdLevel::available() {
        assert!(on_threads(3, || play(simd)) == expected);
    }
}

#[test]
fn a_warm_frame_allocates_nothing() {
    on_threads(1, || {
        let mut world = torus(40.0);
        world.insert(wall(slab([0.0, 0.0], [40.0, 1.0]))).unwrap();
        let bodies = scattered(1000, 40.0, &mut Random::new(6));
        let ids = world.insert_many(bodies.clone()).unwrap();
        let homes: Vec<_> = bodies.iter().map(|body| body.pose()).collect();
        let mut play = || {
            world.set_poses(&ids, &homes).unwrap();
            jostled(&mut world, &ids, &mut Random::new(7));
        };
        (0..4).for_each(|_| play());
        assert_eq!(measure(play).count_total, 0);
    });
}
