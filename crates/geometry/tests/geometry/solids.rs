use std::collections::BTreeSet;

use glam::{DMat3, DVec3, Quat, Vec2, Vec3};
use jostle_geometry::exact::side_of_plane;
use jostle_geometry::{Pose3, Shape3, ShapeError, ShapeKind3};
use proptest::prelude::*;

use crate::seeded;

fn cube_corners() -> Vec<Vec3> {
    (0..8)
        .map(|bits| {
            Vec3::select(
                [1, 2, 4].map(|bit| bits & bit != 0).into(),
                Vec3::ONE,
                Vec3::ZERO,
            )
        })
        .collect()
}

fn whole_points(side: u8) -> impl Strategy<Value = Vec<Vec3>> {
    prop::collection::vec(
        [0..side, 0..side, 0..side].prop_map(|at| Vec3::from(at.map(f32::from))),
        1..40,
    )
}

fn pose() -> impl Strategy<Value = Pose3> {
    (
        [-9.0..9.0_f32, -9.0..9.0, -9.0..9.0],
        [-1.0..1.0_f32, -1.0..1.0, -1.0..1.0, 0.1..1.0],
    )
        .prop_map(|(at, turn)| Pose3::new(at.into(), Quat::from_array(turn)))
}

/// A closed surface with every point on or behind each of its triangles is the hull.
fn check_hull(points: &[Vec3]) {
    let hull = Shape3::convex_hull(points).unwrap();
    let mut edges = Vec::new();
    for &[a, b, c] in hull.triangles() {
        let corners = [a, b, c].map(|index| hull.vertices()[index as usize]);
        assert!(
            points
                .iter()
                .all(|&point| side_of_plane(corners, point).is_le())
        );
        edges.extend([[a, b], [b, c], [c, a]]);
    }
    let known: BTreeSet<_> = edges.iter().copied().collect();
    assert!(edges.iter().all(|&[a, b]| known.contains(&[b, a])));
    assert!(hull.vertices().iter().all(|corner| points.contains(corner)));
    if hull.mass_properties().volume() > 0.0 {
        assert_eq!(hull.triangles().len(), 2 * hull.vertices().len() - 4);
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_hull_holds_its_points_and_needs_each_corner(points in whole_points(4), power in -140..120) {
        check_hull(&points);
        let hull = Shape3::convex_hull(&points).unwrap();
        prop_assert_eq!(hull.bounds(Vec3::ZERO).max(), points.iter().copied().fold(Vec3::MIN, Vec3::max));
        let volume = hull.mass_properties().volume();
        for left_out in (0..hull.vertices().len()).filter(|_| volume > 0.0) {
            let mut rest = hull.vertices().to_vec();
            rest.remove(left_out);
            prop_assert!(Shape3::convex_hull(&rest).unwrap().mass_properties().volume() < volume);
        }
        let scale = 2_f64.powi(power) as f32;
        let scaled: Vec<Vec3> = points.iter().map(|point| point * scale).collect();
        prop_assert_eq!(Shape3::convex_hull(&scaled).unwrap().vertices().len(), hull.vertices().len());
    }

    #[test]
    fn a_hull_of_points_that_are_coplanar_but_for_rounding_is_exact(points in whole_points(3), pose in pose()) {
        check_hull(&points.iter().map(|&point| pose.transform_point(point)).collect::<Vec<_>>());
    }

    #[test]
    fn bounds_hold_every_corner_and_little_more(points in whole_points(9), pose in pose()) {
        let bounds = Shape3::convex_hull(&points).unwrap().bounds(pose);
        let placed = || points.iter().map(|&point| pose.transform_point(point));
        let [min, max] = [placed().fold(Vec3::MAX, Vec3::min), placed().fold(Vec3::MIN, Vec3::max)];
        prop_assert!(bounds.min().cmple(min).all() && bounds.max().cmpge(max).all());
        prop_assert!(bounds.min().abs_diff_eq(min, 1e-5) && bounds.max().abs_diff_eq(max, 1e-5));
        let by_glam = pose.position() + pose.rotation() * points[0];
        prop_assert!(pose.transform_point(points[0]).abs_diff_eq(by_glam, 1e-3));
    }
}

#[test]
fn a_hull_takes_its_simplest_kind() {
    let kind = |points: &[Vec3]| Shape3::convex_hull(points).unwrap().kind();
    assert_eq!(kind(&[Vec3::X; 5]), ShapeKind3::Point(Vec3::X));
    assert_eq!(
        kind(&[Vec3::ONE, Vec3::ZERO, Vec3::ONE * 0.5]),
        ShapeKind3::Segment([Vec3::ZERO, Vec3::ONE])
    );
    assert!(matches!(
        kind(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(0.5, 0.5, 0.0)]),
        ShapeKind3::Triangle(_)
    ));
    assert_eq!(
        Shape3::convex_hull(&cube_corners()[..4])
            .unwrap()
            .vertices()
            .len(),
        4
    );
    let quarter = Pose3::new(Vec3::ZERO, Quat::from_xyzw(0.0, 0.0, 1.0, 1.0));
    let turned = Shape3::cuboid(Vec3::new(1.0, 2.0, 3.0))
        .unwrap()
        .transformed(quarter);
    assert_eq!(turned, Shape3::cuboid(Vec3::new(2.0, 1.0, 3.0)));
}

#[test]
fn a_hull_of_very_many_corners_is_built() {
    let on_a_ball = |index: u16| {
        let height = 1.0 - f32::from(index) / 10_000.0;
        (Vec2::from_angle(2.4 * f32::from(index)) * (1.0 - height * height).sqrt()).extend(height)
    };
    let hull = Shape3::convex_hull(&(0..20_000).map(on_a_ball).collect::<Vec<_>>()).unwrap();
    assert!(
        hull.vertices().len() > 19_900 && (hull.mass_properties().volume() - 4.1888).abs() < 0.005
    );
}

#[test]
fn bad_input_is_refused_by_name() {
    let corners = cube_corners();
    let nan = [Vec3::ZERO, Vec3::X, Vec3::NAN];
    assert!(matches!(
        Shape3::convex_hull(&nan),
        Err(ShapeError::NonFinitePoint3(_))
    ));
    assert!(matches!(
        Shape3::mesh(&nan, &[[0, 1, 2]]),
        Err(ShapeError::NonFinitePoint3(_))
    ));
    let dangling = Shape3::mesh(&corners, &[[0, 1, 2], [0, 1, 8]]);
    assert!(matches!(
        dangling,
        Err(ShapeError::NoSuchVertex { triangle: 1, .. })
    ));
    for empty in [
        Shape3::convex_hull(&[]),
        Shape3::mesh(&corners, &[]),
        Shape3::compound([]),
    ] {
        assert_eq!(empty, Err(ShapeError::Empty));
    }
    assert_eq!(
        Shape3::capsule(Vec3::X, Vec3::Y, -1.0),
        Err(ShapeError::InvalidRadius(-1.0))
    );
    for (len, columns) in [(6, 0), (6, 1), (6, 6), (7, 3)] {
        let field = Shape3::height_field(&vec![0.0; len], columns, Vec2::ONE);
        assert!(matches!(field, Err(ShapeError::InvalidGrid { .. })));
    }
    assert_eq!(
        Shape3::height_field(&[0.0; 4], 2, Vec2::X),
        Err(ShapeError::InvalidCellSize(Vec2::X))
    );
}

#[test]
fn a_height_field_numbers_its_triangles_as_it_says() {
    let field = Shape3::height_field(
        &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0],
        3,
        Vec2::new(2.0, 3.0),
    )
    .unwrap();
    assert_eq!(
        (field.triangles().len(), field.vertices()[5]),
        (8, Vec3::new(4.0, 5.0, 3.0))
    );
    assert_eq!(field.triangles()[4..6], [[3, 6, 4], [4, 6, 7]]);
}

/// The volume, centroid and inertia of the cells of a fine grid whose centres are inside.
fn by_counting(is_inside: impl Fn(DVec3) -> bool) -> (f64, DVec3, DMat3) {
    const STEP: f64 = 0.025;
    let center = |cell: i32| {
        (glam::IVec3::new(cell % 160, cell / 160 % 160, cell / 25_600).as_dvec3() - 79.5) * STEP
    };
    let cells: Vec<DVec3> = (0..160 * 160 * 160)
        .map(center)
        .filter(|&at| is_inside(at))
        .collect();
    let centroid = cells.iter().sum::<DVec3>() / cells.len() as f64;
    let inertia = |arm: DVec3| {
        DMat3::IDENTITY * arm.length_squared()
            - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z)
    };
    let sum: DMat3 = cells.iter().map(|at| inertia(at - centroid)).sum();
    (
        cells.len() as f64 * STEP.powi(3),
        centroid,
        sum * STEP.powi(3),
    )
}

#[test]
fn mass_properties_agree_with_counting_cells() {
    let [from, to] = [Vec3::new(-0.8, 0.1, -0.5), Vec3::new(0.9, 0.7, 0.4)];
    let in_capsule = |at: DVec3| {
        let axis = (to - from).as_dvec3();
        let share = ((at - from.as_dvec3()).dot(axis) / axis.length_squared()).clamp(0.0, 1.0);
        at.distance(from.as_dvec3() + axis * share) < 0.6
    };
    let capsule = Shape3::capsule(from, to, 0.6).unwrap();
    let pose = Pose3::new(
        Vec3::new(0.2, -0.3, 0.1),
        Quat::from_xyzw(1.0, 2.0, 3.0, 4.0),
    );
    let in_brick = |at: DVec3| {
        (pose.rotation().inverse() * (at.as_vec3() - pose.position()))
            .abs()
            .cmplt(Vec3::new(1.0, 0.5, 0.3))
            .all()
    };
    let brick = Shape3::cuboid(Vec3::new(2.0, 1.0, 0.6))
        .unwrap()
        .transformed(pose)
        .unwrap();
    let inside_out: Vec<[u32; 3]> = brick
        .triangles()
        .iter()
        .map(|&[a, b, c]| [a, c, b])
        .collect();
    let ball = Shape3::sphere_at(Vec3::splat(1.4), 0.5).unwrap();

    let cases = [
        (capsule, by_counting(in_capsule)),
        (
            Shape3::mesh(brick.vertices(), &inside_out).unwrap(),
            by_counting(in_brick),
        ),
        (brick.clone(), by_counting(in_brick)),
        (
            Shape3::compound([brick.clone(), ball]).unwrap(),
            by_counting(|at| in_brick(at) || (at - 1.4).length() < 0.5),
        ),
    ];
    for (shape, (volume, centroid, inertia)) in cases {
        let found = shape.mass_properties();
        assert!(
            (f64::from(found.volume()) - volume).abs() < 0.01,
            "{found:?}"
        );
        assert!(
            found.centroid().as_dvec3().abs_diff_eq(centroid, 0.005),
            "{found:?}"
        );
        assert!(
            found.inertia().as_dmat3().abs_diff_eq(inertia, 0.015),
            "{found:?} for {inertia}"
        );
    }
    let open = Shape3::mesh(brick.vertices(), &brick.triangles()[1..]).unwrap();
    assert_eq!(open.mass_properties().volume(), 0.0);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_sheet_with_two_sides_has_no_volume(pose in pose()) {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::ONE].map(|corner| pose.transform_point(corner));
        let sheet = Shape3::mesh(&corners, &[[0, 1, 2], [1, 2, 3], [2, 1, 0], [3, 2, 1]]).unwrap();
        prop_assert_eq!(sheet.mass_properties().volume(), 0.0);
    }
}
