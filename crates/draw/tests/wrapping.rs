//! Pictures of wide worlds and of worlds that wrap, read back as pixels.

use std::f64::consts::PI;

use jostle::{
    Body, DVec2, DVec3, Shape, Shape3, Vec2, Vec3, WidePose, WideWorld, WideWorld3, World, World3,
};
use jostle_draw::{Drawing, Drawing3, Picture};
use resvg::tiny_skia::Pixmap;

/// The pixels for each unit, where 10 fill a picture of 440.
const SCALE: f64 = 40.0;

/// How many pixels above the legend have the blue of a free body.
fn blue_area(picture: &Picture) -> f64 {
    let pixmap = Pixmap::decode_png(&picture.to_png().unwrap()).unwrap();
    let pixels = &pixmap.pixels()[..(pixmap.width() * (pixmap.height() - 25)) as usize];
    let is_blue = |pixel: &&_| {
        let pixel: &resvg::tiny_skia::PremultipliedColorU8 = pixel;
        pixel.blue().saturating_sub(pixel.red()) > 35
    };
    pixels.iter().filter(is_blue).count() as f64
}

fn torus(bodies: impl IntoIterator<Item = Body>) -> World {
    let mut world = World::new();
    world.set_period([Some(10.0); 2]).unwrap();
    for body in bodies {
        world.insert(body).unwrap();
    }
    world.detect().unwrap();
    world
}

fn ball(x: f32, y: f32) -> Body {
    Body::new(Shape::circle(2.0).unwrap(), Vec2::new(x, y))
}

#[test]
fn a_wide_world_looks_the_same_far_from_the_origin() {
    let [near, far] = [0.0, 1e10].map(|x| {
        let mut plane = WideWorld::new();
        let mut space = WideWorld3::new();
        for step in [0.0, 0.75] {
            let pose = WidePose::new(DVec2::splat(x + step), 0.3);
            plane
                .insert(Body::wide(Shape::rectangle(Vec2::ONE * 2.0).unwrap(), pose))
                .unwrap();
            space
                .insert(Body::wide(
                    Shape3::cuboid(Vec3::ONE).unwrap(),
                    DVec3::splat(x + step),
                ))
                .unwrap();
        }
        plane.detect().unwrap();
        space.detect().unwrap();
        let flat = Drawing::of_wide(&plane)
            .with_boxes(true)
            .with_wide_path([DVec2::splat(x), DVec2::new(x + 3.0, x)]);
        let sheet = Picture::sheet(&[flat.picture(), Drawing3::of_wide(&space).picture()], 2);
        Pixmap::decode_png(&sheet.to_png().unwrap()).unwrap()
    });
    let differences = near
        .data()
        .iter()
        .zip(far.data())
        .map(|(a, b)| a.abs_diff(*b));
    assert!(differences.filter(|&difference| difference > 8).count() < 100);
}

#[test]
fn a_body_shows_once_wherever_the_border_cuts_it() {
    for [x, y] in [[5.0, 5.0], [0.5, 5.0], [9.0, 0.0], [-30.5, 71.0]] {
        let world = torus([ball(x, y)]);
        let area = blue_area(&Drawing::of(&world).with_width(440).picture());
        assert!(
            (area / (PI * 4.0 * SCALE * SCALE) - 1.0).abs() < 0.03,
            "{x} {y}: {area}"
        );
    }
}

#[test]
fn a_contact_across_the_border_is_marked_within_the_box() {
    let world = torus([ball(-22.5, 5.0), ball(0.5, 5.0)]);
    let svg = Drawing::of(&world).with_width(440).picture().to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let marks = document
        .descendants()
        .find(|node| node.attribute("class") == Some("contacts"));
    let x = marks.unwrap().attribute("d").unwrap()[1..]
        .split(' ')
        .next();
    let x = (x.unwrap().parse::<f64>().unwrap() - 20.0) / SCALE;
    assert!((8.5..=9.5).contains(&x), "{x}");
}

#[test]
fn a_solid_has_an_image_beyond_each_border_that_it_crosses() {
    let mut world = World3::new();
    world.set_period([Some(10.0), None, Some(10.0)]).unwrap();
    world
        .insert(Body::new(
            Shape3::sphere(1.0).unwrap(),
            Vec3::new(20.5, 0.0, 9.5),
        ))
        .unwrap();
    let svg = Drawing3::of(&world)
        .with_labels(|_, _| "ball".to_owned())
        .picture()
        .to_svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let top = document
        .descendants()
        .find(|node| node.attribute("class") == Some("top"))
        .unwrap();
    assert_eq!(
        top.descendants()
            .filter(|node| node.has_tag_name("circle"))
            .count(),
        4
    );
    assert_eq!(svg.matches(">ball<").count(), 3);
}
