use glam::Vec2;
use jostle_geometry::{ShapeError, TriangleMesh};
use proptest::prelude::*;

use crate::seeded;

/// Five by five vertices, each a little off its place, and two triangles of unlike winding a square.
fn sheet(jitter: &[(f32, f32)]) -> (Vec<Vec2>, Vec<[u32; 3]>) {
    let vertices = (0..25)
        .zip(jitter)
        .map(|(i, &off)| Vec2::new((i % 5) as f32, (i / 5) as f32) + Vec2::from(off))
        .collect();
    let squares = (0..19).filter(|i| i % 5 < 4);
    (
        vertices,
        squares
            .flat_map(|i| [[i, i + 1, i + 6], [i, i + 5, i + 6]])
            .collect(),
    )
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_point_falls_through_a_crack(jitter in prop::collection::vec((-0.2_f32..0.2, -0.2_f32..0.2), 25), share in 0.0_f32..1.0) {
        let (vertices, triangles) = sheet(&jitter);
        let mesh = TriangleMesh::new(&vertices, &triangles).unwrap();
        for neighbour in [6, 7, 11, 13, 17, 18] {
            let point = vertices[12].lerp(vertices[neighbour], share);
            let spot = mesh.locate(point).unwrap();
            let corners = triangles[spot.triangle()].map(|index| vertices[index as usize]);
            let rebuilt: Vec2 = corners.iter().zip(spot.weights()).map(|(&corner, weight)| corner * weight).sum();
            prop_assert!(rebuilt.distance(point) < 2e-6);
        }
        for (index, &vertex) in (0..).zip(&vertices) {
            prop_assert_eq!(mesh.locate(vertex).map(|spot| spot.triangle()), triangles.iter().position(|corners| corners.contains(&index)));
        }
        prop_assert_eq!(mesh.locate(Vec2::splat(-1.0)), None);
        prop_assert_eq!(mesh.locate(Vec2::NAN), None);
    }
}

#[test]
fn a_dangling_index_is_refused() {
    let result = TriangleMesh::new(&[Vec2::ZERO, Vec2::X, Vec2::Y], &[[0, 1, 2], [0, 1, 3]]);
    assert!(matches!(
        result,
        Err(ShapeError::NoSuchVertex { triangle: 1, .. })
    ));
}
