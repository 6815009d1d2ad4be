//! Turned shapes and meshes in space, against parry3d and rapier3d.

use jostle::{Body, Pose3, Ray, Shape3, ShapeKind3, Strategy, Vec3, World3};
use jostle_scenes::{Random, Recipe, Solid, SolidScene, bumpy_ball, hills, space_frames};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::RayCast;
use parry3d::shape::{SharedShape, TriMesh};
use rapier3d::prelude::{
    ActiveCollisionTypes, BroadPhaseBvh, ColliderBuilder, ColliderSet, CollisionPipeline,
    IslandManager, NarrowPhase, RigidBodySet,
};

use crate::race::{Entrant, Tally, entrant_of, nearly_same_pairs, print_head, race};
use crate::settings::Settings;
use crate::worlds::{VALID, insert_all, posed_in_turn};

/// The shapes of a case that has few, as a game's props are.
const FEW_SHAPES: usize = 96;

pub fn contacts(settings: &Settings) -> Vec<Tally> {
    const PAIRS: usize = 5_000;
    let mut tally = Tally::new("contact3, against parry3d", 4.0, 1.5);
    print_head("parry3d", "jostle", "ns a pair");
    let cases: [(&str, &[Solid]); 4] = [
        ("boxes", &[Solid::Box]),
        ("capsules", &[Solid::Capsule]),
        ("hulls", &[Solid::Hull]),
        ("mix", &Solid::ALL),
    ];
    for (name, kinds) in cases
        .into_iter()
        .filter(|(name, _)| settings.includes(name))
    {
        let mut random = Random::new(1);
        let shape = |index: usize| {
            let size = random.point3(0.5, 1.5);
            kinds[index % kinds.len()].shape(&mut random, size)
        };
        let shapes: Vec<Shape3> = (0..FEW_SHAPES).map(shape).collect();
        let pair = |_| {
            let at = random.point3(-50.0, 50.0);
            let away = random.direction3() * random.between(0.75, 1.75);
            [at, at + away].map(|at| (random.below(FEW_SHAPES), Pose3::new(at, random.rotation())))
        };
        let pairs: Vec<[(usize, Pose3); 2]> = (0..PAIRS).map(pair).collect();
        let parry_shapes: Vec<_> = shapes.iter().map(parry_shape).collect();
        let parry_pairs: Vec<_> = pairs
            .iter()
            .map(|pair| pair.map(|(shape, pose)| (shape, parry_pose(&pose))))
            .collect();

        let mut entrants = [
            asking(&pairs, |&[(a, at_a), (b, at_b)]| {
                jostle::contact3(&shapes[a], at_a, &shapes[b], at_b)
            }),
            asking(&parry_pairs, |[(a, at_a), (b, at_b)]| {
                parry3d::query::contact(at_a, &*parry_shapes[*a], at_b, &*parry_shapes[*b], 0.0)
                    .ok()?
            }),
        ];
        let times = race(&mut entrants, 1, settings.budget(), |answers| {
            nearly_same_pairs(answers, 0.01)
        });
        let case = format!("{name}, {}% meet", 100 * entrants[0].answer().len() / PAIRS);
        tally.compare(&case, times[1].each(PAIRS), times[0].each(PAIRS));
    }
    vec![tally]
}

pub fn rays(settings: &Settings) -> Vec<Tally> {
    const RAYS: usize = 50_000;
    let mut tally = Tally::new("A ray on a mesh, against parry3d", 2.0, 2.0);
    print_head("parry3d", "jostle", "ns a ray");
    type Aim = fn(&mut Random) -> [Vec3; 2];
    let cases: [(&str, Shape3, Aim); 3] = [
        ("ball", bumpy_ball(224), |random| {
            [random.direction3() * 3.0, random.point3(-1.0, 1.0)]
        }),
        ("hills", hills(317), |random| {
            [30.0, -10.0].map(|y| random.point3(0.0, 317.0).with_y(y))
        }),
        ("ground", hills(317), |random| {
            let feet = random.point3(0.0, 317.0).with_y(12.0);
            [feet, feet + random.point3(-0.3, 0.3) - Vec3::Y]
        }),
    ];
    for (name, mesh, aim) in cases
        .into_iter()
        .filter(|(name, ..)| settings.includes(name))
    {
        let mut random = Random::new(1);
        let pose = Pose3::new(random.point3(-5.0, 5.0), random.rotation());
        let ray = |_| {
            let [from, to] = aim(&mut random).map(|point| pose.transform_point(point));
            Ray::new(from, (to - from).normalize())
        };
        let rays: Vec<Ray<Vec3>> = (0..RAYS).map(ray).collect();
        let vertices = mesh.vertices().iter().copied().map(parry_vector).collect();
        let parry_mesh = TriMesh::new(vertices, mesh.triangles().to_vec()).expect(VALID);
        let parry_pose = parry_pose(&pose);

        let mut entrants = [
            asking(&rays, |&ray| jostle::cast_ray3(ray, f32::MAX, &mesh, pose)),
            asking(&rays, |ray| {
                let ray = parry3d::query::Ray::new(
                    parry_vector(ray.origin()),
                    parry_vector(ray.direction()),
                );
                parry_mesh.cast_ray_and_get_normal(&parry_pose, &ray, f32::MAX, true)
            }),
        ];
        let times = race(&mut entrants, 1, settings.budget(), |answers| {
            nearly_same_pairs(answers, 0.01)
        });
        let case = format!("{name}, {}% hit", 100 * entrants[0].answer().len() / RAYS);
        tally.compare(&case, times[1].each(RAYS), times[0].each(RAYS));
    }
    vec![tally]
}

pub fn frames(settings: &Settings) -> Vec<Tally> {
    const BODIES: usize = 20_000;
    let mut tally = Tally::new("Frame in space, against rapier3d", 8.0, 4.0);
    print_head("rapier3d", "jostle", "ns a body");
    let cases = [
        ("shared", FEW_SHAPES, 1.0),
        ("distinct", BODIES, 1.0),
        ("crowded", FEW_SHAPES, 3.0),
    ];
    for (name, distinct, crowding) in cases
        .into_iter()
        .filter(|(name, ..)| settings.includes(name))
    {
        let mut recipe = Recipe::new(BODIES);
        recipe.density *= crowding;
        let scene = SolidScene::new(&space_frames(recipe), &Solid::ALL, distinct, 1);
        let mut world = World3::with_options(settings.options(Strategy::Auto));
        let posed = scene.shapes.iter().zip(&scene.poses[0]);
        let ids = insert_all(
            &mut world,
            posed.map(|(shape, &pose)| Body::new(shape.clone(), pose)),
        );
        let own = posed_in_turn(world, ids, &scene.poses);
        let mut entrants = [own, rapier(&scene, distinct)];
        let times = race(
            &mut entrants,
            scene.poses.len(),
            settings.budget(),
            |answers| nearly_same_pairs(answers, 0.02),
        );
        let case = format!(
            "{name}, {:.1} a body",
            entrants[0].answer().len() as f32 / BODIES as f32
        );
        tally.compare(&case, times[1].each(BODIES), times[0].each(BODIES));
    }
    vec![tally]
}

/// Stores what `ask` finds for each question.
fn asking<'a, Q, A: 'a>(questions: &'a [Q], ask: impl Fn(&Q) -> Option<A> + 'a) -> Entrant<'a> {
    entrant_of(
        Vec::<(u32, A)>::new(),
        move |found, _| {
            found.clear();
            found.extend(
                (0..)
                    .zip(questions)
                    .filter_map(|(index, question)| Some((index, ask(question)?))),
            );
        },
        |found| found.iter().map(|&(index, _)| [index; 2]).collect(),
    )
}

/// Colliders without rigid bodies, which share their shapes as the scene's bodies do.
fn rapier<'a>(scene: &SolidScene, distinct: usize) -> Entrant<'a> {
    let frames: Vec<Vec<Pose>> = scene
        .poses
        .iter()
        .map(|poses| poses.iter().map(parry_pose).collect())
        .collect();
    let shapes: Vec<_> = scene.shapes[..distinct].iter().map(parry_shape).collect();
    let mut colliders = ColliderSet::new();
    let mut handles = Vec::new();
    for (body, (shape, &pose)) in scene.shapes.iter().zip(&frames[0]).enumerate() {
        let first = (body >= distinct)
            .then(|| scene.shapes.iter().position(|other| other == shape))
            .flatten();
        let builder = ColliderBuilder::new(shapes[first.unwrap_or(body)].clone()).position(pose);
        handles.push(colliders.insert(builder.active_collision_types(ActiveCollisionTypes::all())));
    }
    entrant_of(
        (
            CollisionPipeline::new(),
            IslandManager::new(),
            BroadPhaseBvh::new(),
            NarrowPhase::new(),
            RigidBodySet::new(),
            colliders,
        ),
        move |(pipeline, islands, broad, narrow, bodies, colliders), frame| {
            for (&handle, pose) in handles.iter().zip(&frames[frame]) {
                colliders[handle].set_position(*pose);
            }
            pipeline.step(0.0, islands, broad, narrow, bodies, colliders, &(), &());
        },
        |(_, _, _, narrow, ..)| {
            let touching = narrow
                .contact_pairs()
                .filter(|pair| pair.has_any_active_contact());
            touching
                .map(|pair| {
                    [pair.collider1, pair.collider2].map(|handle| handle.into_raw_parts().0)
                })
                .collect()
        },
    )
}

fn parry_vector(vector: Vec3) -> Vector {
    vector.to_array().into()
}

fn parry_pose(pose: &Pose3) -> Pose {
    Pose::from_parts(
        parry_vector(pose.position()),
        Rotation::from_array(pose.rotation().to_array()),
    )
}

fn parry_shape(shape: &Shape3) -> SharedShape {
    match shape.kind() {
        ShapeKind3::Aabb(aabb) => SharedShape::cuboid(aabb.max().x, aabb.max().y, aabb.max().z),
        ShapeKind3::Capsule([a, b], radius) => {
            SharedShape::capsule(parry_vector(a), parry_vector(b), radius)
        }
        _ => {
            let corners: Vec<_> = shape.vertices().iter().copied().map(parry_vector).collect();
            SharedShape::convex_hull(&corners).expect(VALID)
        }
    }
}
