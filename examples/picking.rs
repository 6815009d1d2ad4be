//! Which triangle of a mesh was clicked, and where in it.

use jostle::{Body, Pose, Shape, TriangleMesh, Vec2, World};

/// Four triangles around the middle of a square.
const VERTICES: [[f32; 2]; 5] = [[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [0.0, 8.0], [4.0, 4.0]];
const TRIANGLES: [[u32; 3]; 4] = [[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]];
/// Inside two of them, on a shared edge, on the shared corner, and outside.
const CLICKS: [[f32; 2]; 5] = [[4.0, 2.0], [1.0, 4.5], [6.0, 6.0], [4.0, 4.0], [9.0, 1.0]];

fn mesh() -> Result<TriangleMesh, jostle::ShapeError> {
    TriangleMesh::new(&VERTICES.map(Vec2::from), &TRIANGLES)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = mesh()?;
    let mut world = World::new();
    world.insert(Body::new(mesh.shape(), Pose::IDENTITY))?;
    for click in CLICKS.map(Vec2::from) {
        match mesh.locate(click) {
            Some(hit) => println!(
                "{click}: triangle {}, weights {:?}",
                hit.triangle(),
                hit.weights()
            ),
            None => println!("{click}: nothing"),
        }
        world.insert(Body::new(Shape::circle(0.08)?, click).with_sensor(true))?;
    }
    jostle_draw::Drawing::of(&world)
        .with_width(500)
        .picture()
        .save("picking.svg")?;
    println!("wrote picking.svg");
    Ok(())
}

#[test]
fn each_click_picks_one_triangle() {
    let hits = CLICKS.map(|click| mesh().unwrap().locate(click.into()));
    assert_eq!(
        hits.map(|hit| hit.map(|hit| hit.triangle())),
        [Some(0), Some(3), Some(1), Some(0), None]
    );
    assert_eq!(hits[0].unwrap().weights(), [0.25, 0.25, 0.5]);
}
