//! Pictures of worlds in space, read back as pixels.

use jostle::glam::Quat;
use jostle::{Body, Body3, Pose3, Shape3, Vec2, Vec3, World3};
use jostle_draw::{Drawing3, Picture};
use resvg::tiny_skia::Pixmap;

fn picture(bodies: impl IntoIterator<Item = Body3>) -> Picture {
    let mut world = World3::new();
    for body in bodies {
        world.insert(body).unwrap();
    }
    world.detect().unwrap();
    Drawing3::of(&world).with_width(400).picture()
}

/// How many pixels have the blue of a free body.
fn blue_area(picture: &Picture) -> f32 {
    let pixmap = Pixmap::decode_png(&picture.to_png().unwrap()).unwrap();
    let pixels = pixmap.pixels().iter();
    pixels
        .filter(|pixel| pixel.blue().saturating_sub(pixel.red()) > 30)
        .count() as f32
}

#[test]
fn the_sides_share_one_scale_and_line_up() {
    let ball = |at: Vec3| Body::new(Shape3::sphere(1.0).unwrap(), at);
    let svg = picture([ball(Vec3::ZERO), ball(Vec3::new(2.0, 3.0, 5.0))]).to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let [front, left, top] = ["front", "left", "top"].map(|side| {
        let panel = document
            .descendants()
            .find(|node| node.attribute("class") == Some(side));
        let circles = panel
            .unwrap()
            .descendants()
            .filter(|node| node.has_tag_name("circle"));
        let numbers = |circle: roxmltree::Node| {
            ["cx", "cy", "r"].map(|name| circle.attribute(name).unwrap().parse().unwrap())
        };
        circles.map(numbers).map(Vec3::from).collect::<Vec<_>>()
    });
    let scale = front[0].z;
    // Down the picture is positive.
    for (balls, step) in [
        (&front, [2.0, -3.0, 0.0]),
        (&left, [5.0, -3.0, 0.0]),
        (&top, [2.0, 5.0, 0.0]),
    ] {
        assert!(
            ((balls[1] - balls[0]) / scale).abs_diff_eq(step.into(), 0.01),
            "{balls:?}"
        );
    }
    assert_eq!((left[0].y, top[0].x), (front[0].y, front[0].x));
}

#[test]
fn a_mesh_covers_what_its_hull_does_however_it_is_wound() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE];
    let hull = Shape3::convex_hull(&corners).unwrap();
    let mut triangles = hull.triangles().to_vec();
    triangles
        .iter_mut()
        .step_by(2)
        .for_each(|triangle| triangle.reverse());
    let mesh = Shape3::mesh(hull.vertices(), &triangles).unwrap();
    let pose = Pose3::new(Vec3::X, Quat::from_xyzw(0.1, 0.5, 0.2, 0.8));
    let [of_hull, of_mesh] =
        [hull, mesh].map(|shape| blue_area(&picture([Body::new(shape, pose)])));
    assert!(
        of_hull > 10_000.0 && (of_mesh / of_hull - 1.0).abs() < 0.02,
        "{of_hull} {of_mesh}"
    );
}

#[test]
fn a_fine_mesh_is_drawn_by_its_contour() {
    let heights = (0..318 * 318).map(|at| ((at % 318) as f32 / 40.0).sin() * 30.0);
    let hills = Shape3::height_field(&heights.collect::<Vec<_>>(), 318, Vec2::ONE).unwrap();
    assert!(hills.triangles().len() > 200_000);
    let picture = picture([Body::new(hills, Vec3::ZERO)]);
    assert!(picture.to_svg().len() < 200_000);
    // From above it is a square of 168 pixels.
    assert!(blue_area(&picture) > 168.0 * 168.0);
}

#[test]
fn an_empty_flat_or_vast_world_has_a_picture() {
    let segment = |end: Vec3| vec![Body::new(Shape3::segment(-end, end).unwrap(), Vec3::ZERO)];
    for bodies in [
        Vec::new(),
        segment(Vec3::ZERO),
        segment(Vec3::Y),
        segment(Vec3::Z),
        segment(Vec3::MAX),
    ] {
        let svg = picture(bodies).to_svg();
        assert!(
            svg.contains("from +y") && !svg.contains("NaN") && !svg.contains("inf"),
            "{svg}"
        );
    }
}
