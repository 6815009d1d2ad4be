use glam::{Quat, Vec3};
use jostle_geometry::{Pose3, Ray, Shape3};
use jostle_narrow::{Counting, Relation, cast_ray3, cast3, contact3, distance3, relate3, sweep3};
use jostle_scenes::{Random, bumpy_ball, hills};

use super::manifolds::floors;
use super::oracle::{Figure, any_pose, whole};
use super::seeds;

fn corners_of(mesh: &Shape3, triangle: usize) -> [Vec3; 3] {
    mesh.triangles()[triangle].map(|index| mesh.vertices()[index as usize])
}

/// A shape of any kind, and its convex pieces. A mesh crosses itself, and has triangles without an area.
fn with_pieces(random: &mut Random) -> (Shape3, Vec<Shape3>) {
    let count = 1 + random.below(40);
    match random.below(3) {
        0 => {
            let shape = Figure::any(random).shape;
            (shape.clone(), vec![shape])
        }
        1 => {
            let member = |_| {
                Figure::any(random)
                    .shape
                    .translated(random.point3(-2.0, 2.0))
                    .unwrap()
            };
            let members: Vec<_> = (0..count / 2 + 1).map(member).collect();
            (Shape3::compound(members.clone()).unwrap(), members)
        }
        _ => {
            let vertices: Vec<Vec3> = (0..count + 3)
                .map(|at| random.point3(-0.7, 0.7) + Vec3::X * (at as f32 * 0.1 - 2.0))
                .collect();
            let triangles: Vec<[u32; 3]> = (0..count)
                .map(|at| [(); 3].map(|()| (at + random.below(4)) as u32))
                .collect();
            let mesh = Shape3::mesh(&vertices, &triangles).unwrap();
            let pieces = (0..count)
                .map(|triangle| Shape3::convex_hull(&corners_of(&mesh, triangle)).unwrap())
                .collect();
            (mesh, pieces)
        }
    }
}

#[test]
fn a_mesh_or_compound_answers_as_its_pieces_do() {
    let mut meetings = 0;
    for (seed, mut random) in seeds(800) {
        let [(a, of_a), (b, of_b)] = [(); 2].map(|()| with_pieces(&mut random));
        let [at_a, at_b] = [(); 2].map(|()| any_pose(&mut random, 2.0));
        let pairs = || of_a.iter().flat_map(|a| of_b.iter().map(move |b| (a, b)));
        let relation = pairs()
            .map(|(a, b)| relate3(a, at_a, b, at_b))
            .max()
            .unwrap();
        assert_eq!(relate3(&a, at_a, &b, at_b), relation, "seed {seed}");

        let distance = pairs()
            .map(|(a, b)| distance3(a, at_a, b, at_b).unwrap().distance())
            .fold(f32::MAX, f32::min);
        assert!(
            (distance3(&a, at_a, &b, at_b).unwrap().distance() - distance).abs() < 1e-6,
            "seed {seed}"
        );

        let motion = (at_b.position() - at_a.position()) * 1.5 + random.point3(-1.0, 1.0);
        let first = pairs()
            .filter_map(|(a, b)| Some(sweep3(a, at_a, motion, b, at_b)?.t()))
            .fold(2.0, f32::min);
        let found = sweep3(&a, at_a, motion, &b, at_b).map_or(2.0, |hit| hit.t());
        assert!(
            (found - first).abs() < 1e-6,
            "seed {seed}: {found} for {first}"
        );

        let contact = contact3(&a, at_a, &b, at_b);
        assert_eq!(
            contact.map_or(Relation::Apart, |found| found.relation()),
            relation,
            "seed {seed}"
        );
        if let Some(found) = contact {
            meetings += 1;
            let freed = at_b.with_position(at_b.position() + found.normal() * found.depth());
            let deepest = |pose| {
                pairs()
                    .filter_map(|(a, b)| Some(contact3(a, at_a, b, pose)?.depth()))
                    .fold(0.0, f32::max)
            };
            assert!(
                deepest(freed) < 1e-5 && found.depth() > deepest(at_b) - 1e-5,
                "seed {seed}: {found:?}"
            );
        }
    }
    assert!(meetings > 150);
}

#[test]
fn no_shorter_move_frees_a_shape_that_lies_a_little_in_terrain() {
    let terrain = hills(24);
    for (seed, mut random) in seeds(300) {
        let shape = Figure::any(&mut random).shape;
        let above = Pose3::new(random.point3(4.0, 20.0).with_y(20.0), random.rotation());
        let fall = 40.0
            * sweep3(&shape, above, Vec3::NEG_Y * 40.0, &terrain, Vec3::ZERO)
                .unwrap()
                .t();
        let sunk = above.position() - Vec3::Y * (fall + random.between(0.001, 0.1));
        let Some(found) = contact3(&terrain, Vec3::ZERO, &shape, above.with_position(sunk)) else {
            continue;
        };
        for _ in 0..20 {
            let way = (found.normal() + random.direction3() * random.between(0.0, 0.5)).normalize();
            let shorter = above.with_position(sunk + way * (found.depth() - 2e-5).max(0.0));
            assert_ne!(
                relate3(&terrain, Vec3::ZERO, &shape, shorter),
                Relation::Apart,
                "seed {seed}: {found:?}"
            );
        }
    }
}

#[test]
fn no_ray_slips_out_through_an_edge_or_a_corner_of_a_closed_mesh() {
    let cube = Shape3::convex_hull(&Figure::of_box(Vec3::NEG_ONE, Vec3::ONE).points).unwrap();
    let meshes = [
        bumpy_ball(12),
        Shape3::mesh(cube.vertices(), cube.triangles()).unwrap(),
    ];
    for (seed, mut random) in seeds(40_000) {
        let mesh = &meshes[seed as usize % 2];
        let [a, b, _] = corners_of(mesh, random.below(mesh.triangles().len()));
        let aim = a.lerp(b, [0.0, 0.5, random.between(0.0, 1.0)][random.below(3)]);
        let start = [
            Vec3::ZERO,
            (whole(&mut random, 3) - 1.0) * 0.25,
            random.point3(-0.4, 0.4),
        ][random.below(3)];
        let pose = if seed % 3 == 0 {
            Pose3::IDENTITY
        } else {
            any_pose(&mut random, 10.0)
        };
        let origin = pose.transform_point(start);
        let ray = Ray::new(origin, pose.transform_point(aim) - origin);
        let hit = cast_ray3(ray, f32::INFINITY, mesh, pose)
            .unwrap_or_else(|| panic!("seed {seed}: {ray:?}"));
        assert!(
            hit.t() > 0.0 && hit.normal().dot(ray.direction()) <= 0.0,
            "seed {seed}"
        );

        let spot = hit.mesh_point().unwrap();
        let corners = corners_of(mesh, spot.triangle())
            .into_iter()
            .zip(spot.weights());
        let point = pose.transform_point(corners.map(|(corner, weight)| corner * weight).sum());
        assert!(point.abs_diff_eq(hit.point(), 1e-5), "seed {seed}: {hit:?}");
        let closing = cast3(
            Counting::Closing,
            (&Shape3::default(), &origin.into()),
            ray.direction(),
            9.0,
            (mesh, &pose),
        );
        assert_eq!(closing.map(|hit| hit.t()), Some(hit.t()), "seed {seed}");
    }
}

#[test]
fn a_ray_hits_the_nearest_of_all_triangles() {
    let mesh = bumpy_ball(10);
    let triangles: Vec<_> = (0..mesh.triangles().len())
        .map(|index| corners_of(&mesh, index).map(|corner| corner.as_dvec3()))
        .collect();
    for (seed, mut random) in seeds(2000) {
        let origin = random.point3(-2.0, 2.0);
        let direction = random.point3(-1.0, 1.0) - origin;
        let time = |&[a, b, c]: &[glam::DVec3; 3]| {
            let solved = glam::DMat3::from_cols(b - a, c - a, -direction.as_dvec3())
                .try_inverse()?
                * (origin.as_dvec3() - a);
            (solved.min_element() >= 0.0 && solved.x + solved.y <= 1.0).then_some(solved.z as f32)
        };
        let expected = triangles.iter().filter_map(time).fold(9.0, f32::min);
        let found = cast_ray3(Ray::new(origin, direction), 9.0, &mesh, Vec3::ZERO)
            .map_or(9.0, |hit| hit.t());
        assert!(
            (found - expected).abs() < 1e-6,
            "seed {seed}: {found} for {expected}"
        );
    }
}

#[test]
fn a_sweep_meets_no_cut_of_any_floor() {
    let shapes = [Shape3::sphere(0.5), Shape3::cuboid(Vec3::ONE)].map(Result::unwrap);
    let floors = floors();
    for (seed, mut random) in seeds(600) {
        let (shape, floor) = (&shapes[seed as usize % 2], &floors[seed as usize % 5]);
        let start = (whole(&mut random, 5) - 2.0) * 0.5;
        let way = (whole(&mut random, 5) - 2.0).with_y(0.0);
        let hit = sweep3(
            shape,
            start.with_y(2.5),
            way - Vec3::Y * 4.0,
            floor,
            Vec3::ZERO,
        )
        .unwrap();
        assert!(
            (hit.t() - 0.5).abs() < 1e-6 && hit.normal().abs_diff_eq(Vec3::Y, 1e-5),
            "seed {seed}: {hit:?}"
        );

        let turn = Quat::from_rotation_y(random.below(2) as f32);
        for sunk in [0.0, 1e-7, 1e-4, 0.02] {
            let pose = Pose3::new(start.with_y(0.5 - sunk), turn);
            let hit = cast3(
                Counting::Closing,
                (shape, &pose),
                way,
                1.0,
                (floor, &Pose3::IDENTITY),
            );
            assert_eq!(hit, None, "seed {seed}, {sunk} deep");
        }
    }
}

#[test]
fn a_ball_that_has_sunk_into_a_floor_still_hits_a_ramp() {
    let heights = [0.0, 0.0, 2.0, 0.0, 0.0, 2.0];
    let ramp = Shape3::height_field(&heights, 3, glam::Vec2::splat(4.0)).unwrap();
    let ball = Shape3::sphere(0.5).unwrap();
    let start = Pose3::at(Vec3::new(1.0, 0.45, 2.0));
    let hit = cast3(
        Counting::Closing,
        (&ball, &start),
        Vec3::X * 5.0,
        1.0,
        (&ramp, &Pose3::IDENTITY),
    )
    .unwrap();
    assert!(
        hit.normal()
            .abs_diff_eq(Vec3::new(-1.0, 2.0, 0.0).normalize(), 1e-6),
        "{hit:?}"
    );
}

#[test]
fn a_cut_between_the_members_of_a_compound_is_inside_it() {
    let tiles = floors().pop().unwrap();
    let point = Shape3::default();
    assert_eq!(
        relate3(&point, Vec3::new(1.0, 0.0, 2.0), &tiles, Vec3::ZERO),
        Relation::Touching
    );
    let within = Vec3::new(1.0, -0.25, 2.0);
    assert_eq!(
        relate3(&point, within, &tiles, Vec3::ZERO),
        Relation::Overlapping
    );
    let found = contact3(&tiles, Vec3::ZERO, &point, within).unwrap();
    assert!(
        (found.normal() * found.depth()).abs_diff_eq(Vec3::Y * 0.25, 1e-6),
        "{found:?}"
    );
    let above = Pose3::at(within + Vec3::Y);
    let hit = cast3(
        Counting::Closing,
        (&point, &above),
        Vec3::NEG_Y,
        9.0,
        (&tiles, &Pose3::IDENTITY),
    )
    .unwrap();
    assert_eq!((hit.t(), hit.normal()), (0.75, Vec3::Y));
}

#[test]
fn two_meshes_that_touch_on_a_face_have_its_normal_and_no_other() {
    let mesh_of = |points: &[Vec3]| {
        let hull = Shape3::convex_hull(points).unwrap();
        Shape3::mesh(hull.vertices(), hull.triangles()).unwrap()
    };
    let corners = Figure::of_box(Vec3::ZERO, Vec3::ONE).points;
    let cube = mesh_of(&corners);
    for axis in 0..3 {
        let ramp: Vec<Vec3> = corners
            .iter()
            .copied()
            .filter(|at| at[axis] + at[(axis + 1) % 3] < 2.0)
            .collect();
        for other in [cube.clone(), mesh_of(&ramp)] {
            let way = Vec3::AXES[axis];
            let found = contact3(&cube, Vec3::ZERO, &other, way).unwrap();
            assert_eq!(
                (found.relation(), found.normal()),
                (Relation::Touching, way)
            );
            let surfaces = jostle_narrow::manifolds3(&cube, Vec3::ZERO, &other, way, 0.0);
            assert!(
                surfaces.iter().all(|surface| surface.normal() == way),
                "{surfaces:?}"
            );
        }
    }
}

#[test]
fn a_ball_between_two_on_its_axis_leaves_sideways_and_touches_one() {
    let ball_at = |x: f32| Shape3::sphere_at(Vec3::X * x, 0.5).unwrap();
    let pair = Shape3::compound([ball_at(-0.5), ball_at(0.5)]).unwrap();
    let found = contact3(&pair, Vec3::ZERO, &ball_at(0.0), Vec3::ZERO).unwrap();
    assert!((found.depth() - 0.75_f32.sqrt()).abs() < 1e-5, "{found:?}");
    let found = contact3(&pair, Vec3::Y * 0.5, &floors()[0], Vec3::ZERO).unwrap();
    assert_eq!(found.points()[0].abs(), Vec3::X * 0.5);
}

#[test]
fn nothing_flat_falls_through_a_seam() {
    let shapes = [
        Shape3::segment(Vec3::NEG_Y, Vec3::Y),
        Shape3::segment(Vec3::ZERO, Vec3::X * 0.3),
        Shape3::cuboid(Vec3::new(0.4, 0.4, 0.0)),
    ];
    let floor = &floors()[2];
    for shape in shapes.iter().flatten() {
        let start = Pose3::at(Vec3::new(0.5, 2.0, 1.0));
        let hit = cast3(
            Counting::Closing,
            (shape, &start),
            Vec3::NEG_Y,
            9.0,
            (floor, &Pose3::IDENTITY),
        );
        assert_eq!(hit.map(|hit| hit.normal()), Some(Vec3::Y), "{shape:?}");
    }
}
