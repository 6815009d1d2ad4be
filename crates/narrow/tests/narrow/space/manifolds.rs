use glam::{Quat, Vec2, Vec3};
use jostle_geometry::{Pose3, Shape3};
use jostle_narrow::{SurfaceManifold, contact3, manifolds3};

use super::oracle::{Figure, Placed, any_pose};
use super::seeds;

/// The same floor from -4 to 4 at a height of 0, built in several ways.
pub fn floors() -> Vec<Shape3> {
    let corner = Vec3::new(-4.0, 0.0, -4.0);
    let field = |cells: usize| {
        let field = Shape3::height_field(
            &vec![0.0; (cells + 1).pow(2)],
            cells + 1,
            Vec2::splat(8.0 / cells as f32),
        );
        field.unwrap().translated(corner).unwrap()
    };
    let tile = |index: u8| {
        let start = corner + Vec3::new(f32::from(index % 8), 0.0, f32::from(index / 8));
        Figure::of_box(start - Vec3::Y, start + Vec3::new(1.0, 0.0, 1.0)).shape
    };
    let slab = Shape3::convex_hull(&Figure::of_box(corner - Vec3::Y, -corner).points).unwrap();
    vec![
        slab,
        field(1),
        field(8),
        field(32),
        Shape3::compound((0..64).map(tile)).unwrap(),
    ]
}

fn sorted(manifold: &SurfaceManifold<Vec3>) -> Vec<(u64, Vec3, f32)> {
    let mut points: Vec<_> = manifold
        .points()
        .iter()
        .map(|point| (point.id(), point.position(), point.depth()))
        .collect();
    points.sort_by_key(|point| point.0);
    points
}

#[test]
fn each_point_lies_midway_between_the_surfaces() {
    let mut counts = [0; 5];
    for (seed, mut random) in seeds(3000) {
        let [a, b] = [(); 2].map(|()| Figure::any(&mut random));
        let [at_a, at_b] = [(); 2].map(|()| any_pose(&mut random, 0.7));
        let gap = a.at(at_a).gap(&b.at(at_b));
        let found = manifolds3(&a.shape, at_a, &b.shape, at_b, 0.1);
        let case = || {
            format!(
                "seed {seed}: {:?} at {at_a:?}, {:?} at {at_b:?}, gap {gap}: {found:?}",
                a.shape, b.shape
            )
        };
        assert_eq!(found.len(), usize::from(gap <= 0.1), "{}", case());
        for manifold in &found {
            counts[manifold.points().len()] += 1;
            assert!(
                (f64::from(manifold.depth()) + gap).abs() < 1e-5,
                "{}",
                case()
            );
            assert!(
                sorted(manifold).is_sorted_by(|a, b| a.0 < b.0),
                "{}",
                case()
            );
            for point in manifold.points() {
                assert!(point.depth() >= -0.100_01, "{}", case());
                let half = (manifold.normal() * point.depth() * 0.5).as_dvec3();
                for (placed, half) in [(a.at(at_a), half), (b.at(at_b), -half)] {
                    // A point of a tilted capsule lies straight below its axis, which is within it.
                    let off = placed.gap(&Placed::point(point.position()).moved(half));
                    assert!(
                        off < 5e-4 && (off > -1e-4 || placed.radius > 0.0),
                        "{off} off, {}",
                        case()
                    );
                }
            }
        }
    }
    assert!(counts[1..].iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn a_shape_that_slides_over_any_floor_keeps_its_normal_its_points_and_their_ids() {
    let rim = (0..9).map(|step| Vec2::from_angle(step as f32 * 0.7) * 0.6);
    let prism: Vec<Vec3> = rim
        .flat_map(|at| [-0.5, 0.5].map(|y| Vec3::new(at.x, y, at.y)))
        .collect();
    let shapes = [
        (Shape3::sphere(0.5), 1),
        (Shape3::capsule(Vec3::NEG_X * 0.7, Vec3::X * 0.7, 0.5), 2),
        (Shape3::cuboid(Vec3::new(1.5, 1.0, 0.7)), 4),
        (Shape3::convex_hull(&prism), 4),
    ];
    let floors = floors();
    for (seed, mut random) in seeds(200) {
        let (shape, count) = &shapes[seed as usize % shapes.len()];
        let shape = shape.as_ref().unwrap();
        let level = Pose3::new(
            random.point3(-3.0, 3.0),
            if seed % 8 < 4 {
                Quat::IDENTITY
            } else {
                random.rotation()
            },
        );
        let up = level.rotation() * Vec3::Y;
        let turn = level.rotation() * Quat::from_rotation_y(random.between(0.0, 6.0));
        let depth = [0.02, 0.001, -0.01][random.below(3)];
        let mut first = None;
        for floor in floors.iter().cycle().take(3 * floors.len()) {
            let spot = (random.point3(-3.0, 3.0) * 4.0).round() / 4.0
                + random.point3(-0.01, 0.01) * random.below(2) as f32;
            let pose = Pose3::new(level.transform_point(spot.with_y(0.5 - depth)), turn);
            let found = manifolds3(shape, pose, floor, level, 0.05);
            let case = || {
                format!(
                    "seed {seed}: {:?} at {spot}, {depth} deep: {found:?}",
                    floor.kind()
                )
            };
            assert!(
                found.len() == 1 && found[0].normal().abs_diff_eq(-up, 1e-5),
                "{}",
                case()
            );
            let points = sorted(&found[0]);
            assert_eq!(points.len(), *count, "{}", case());
            let (earlier, position) = first.get_or_insert((points.clone(), pose.position()));
            for (own, other) in points.iter().zip(earlier) {
                assert!(
                    own.0 == other.0 && (own.2 - depth).abs() < 1e-5,
                    "{}",
                    case()
                );
                assert!(
                    (own.1 - pose.position()).abs_diff_eq(other.1 - *position, 1e-4),
                    "{}",
                    case()
                );
            }
            if depth > 0.0 {
                let contact = contact3(shape, pose, floor, level).unwrap();
                assert!(
                    contact.normal().abs_diff_eq(-up, 1e-4)
                        && (contact.depth() - depth).abs() < 1e-5,
                    "{contact:?}, {}",
                    case()
                );
            }
        }
    }
}

#[test]
fn an_inside_corner_has_a_manifold_for_each_wall() {
    let room = Shape3::convex_hull(&Figure::of_box(Vec3::ZERO, Vec3::splat(4.0)).points).unwrap();
    let room = Shape3::mesh(room.vertices(), room.triangles()).unwrap();
    for (shape, count) in [
        (Shape3::cuboid(Vec3::ONE).unwrap(), 4),
        (Shape3::sphere(0.5).unwrap(), 1),
    ] {
        let at = Vec3::new(0.49, 0.48, 0.47);
        let mut found = manifolds3(&shape, at, &room, Vec3::ZERO, 0.0);
        found.sort_by(|a, b| a.depth().total_cmp(&b.depth()));
        let summary: Vec<_> = found
            .iter()
            .map(|each| (each.normal(), each.points().len()))
            .collect();
        assert_eq!(summary, Vec3::AXES.map(|axis| (-axis, count)));
        let contact = contact3(&shape, at, &room, Vec3::ZERO).unwrap();
        assert!(
            (contact.normal() * contact.depth()).abs_diff_eq(at - 0.5, 1e-6),
            "{contact:?}"
        );
    }
}

#[test]
fn a_box_that_was_turned_in_its_own_coordinates_still_rests_on_four_corners() {
    for (seed, mut random) in seeds(50) {
        let turn = Pose3::new(Vec3::ZERO, random.rotation());
        let hull = Shape3::cuboid(Vec3::ONE)
            .unwrap()
            .transformed(turn)
            .unwrap();
        let back = Pose3::new(Vec3::Y * 0.49, turn.rotation().inverse());
        let found = manifolds3(&hull, back, &floors()[0], Vec3::ZERO, 0.0);
        assert_eq!(found[0].points().len(), 4, "seed {seed}");
    }
}

#[test]
fn a_margin_hides_no_overlap_with_terrain() {
    for (seed, mut random) in seeds(3000) {
        let heights = [(); 16].map(|()| random.between(-0.1, 0.1));
        let terrain = Shape3::height_field(&heights, 4, Vec2::ONE).unwrap();
        let pose = Pose3::new(
            random.point3(1.0, 2.0).with_y(random.between(0.45, 0.55)),
            Quat::from_rotation_y(random.between(0.0, 2.0)),
        );
        let cube = Shape3::cuboid(Vec3::ONE).unwrap();
        if let Some(contact) = contact3(&cube, pose, &terrain, Vec3::ZERO) {
            let deepest = manifolds3(&cube, pose, &terrain, Vec3::ZERO, 0.05)
                .iter()
                .map(SurfaceManifold::depth)
                .fold(-1.0, f32::max);
            assert!(
                deepest > 0.8 * contact.depth() - 1e-5,
                "seed {seed}: {deepest} for {contact:?}"
            );
        }
    }
}

#[test]
fn capsules_that_meet_end_to_end_have_their_true_depth() {
    let capsule = Shape3::capsule(Vec3::Y * -0.5, Vec3::Y * 0.5, 0.25).unwrap();
    for (seed, mut random) in seeds(500) {
        let noise = 0.1_f32.powf(random.between(3.0, 8.0));
        let pose = Pose3::new(
            Vec3::Y * 1.49 + random.direction3().with_y(0.0) * noise,
            Quat::from_scaled_axis(random.direction3() * noise),
        );
        let found = manifolds3(&capsule, Vec3::ZERO, &capsule, pose, 0.05);
        assert!(
            (found[0].depth() - 0.01).abs() < 1e-4,
            "seed {seed}: {found:?}"
        );
    }
}
