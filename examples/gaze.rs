//! In 3D: which thing the eyes look at, and which finger touches it first.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3, TAU};

use jostle::glam::Quat;
use jostle::{Body, Error, EventKind, Filter, Pose3, Ray, Shape3, Vec3, World3};

const THINGS: u64 = 1 << 0;
const HAND: u64 = 1 << 1;

/// A cylinder is the hull of its two rims.
fn cylinder(radius: f32, height: f32) -> Result<Shape3, Error> {
    let rim = (0..24_u8).map(|step| (f32::from(step) * TAU / 24.0).sin_cos());
    let ends = |(x, z)| [-0.5, 0.5].map(|y| Vec3::new(x * radius, y * height, z * radius));
    Ok(Shape3::convex_hull(
        &rim.flat_map(ends).collect::<Vec<_>>(),
    )?)
}

fn play() -> Result<Vec<String>, Error> {
    // A body's tag is its index in one of these lists.
    let leaning_back = Quat::from_rotation_x(FRAC_PI_3);
    let things = [
        (
            "cup",
            cylinder(0.04, 0.1)?,
            Pose3::at(Vec3::new(-0.4, 1.2, 0.6)),
        ),
        (
            "book",
            Shape3::cuboid(Vec3::new(0.2, 0.3, 0.04))?,
            Pose3::new(Vec3::new(0.0, 1.2, 0.6), leaning_back),
        ),
        (
            "lamp",
            Shape3::sphere(0.1)?,
            Pose3::at(Vec3::new(0.0, 1.0, 1.2)),
        ),
    ];
    // These lie around the middle of the palm, so one pose places them all.
    let bone = |from: [f32; 3], to: [f32; 3]| Shape3::capsule(from.into(), to.into(), 0.01);
    let parts = [
        ("palm", Shape3::cuboid(Vec3::new(0.08, 0.02, 0.08))?),
        ("finger", bone([0.0, 0.0, 0.04], [0.0, 0.0, 0.125])?),
        ("thumb", bone([0.02, 0.0, 0.0], [0.04, 0.0, 0.085])?),
    ];

    let mut world = World3::new();
    for (tag, (_, shape, pose)) in (0..).zip(&things) {
        let thing = Body::new(shape.clone(), *pose).with_tag(tag);
        world.insert(thing.with_static(true).with_layers(THINGS))?;
    }
    let mut hand = Vec::new();
    for (tag, (_, shape)) in (0..).zip(&parts) {
        let part = Body::new(shape.clone(), Vec3::ZERO).with_tag(tag);
        hand.push(world.insert(part.with_layers(HAND).with_layer_mask(THINGS))?);
    }

    // The lamp is hidden behind the book.
    let mut log = Vec::new();
    let eyes = Vec3::new(0.0, 1.6, 0.0);
    for (wanted, _, pose) in &things {
        let gaze = Ray::new(eyes, (pose.position() - eyes).normalize());
        if let Some(hit) = world.cast_ray(gaze, 5.0, Filter::layers(THINGS)) {
            let seen = things[world.tag(hit.id()).unwrap_or_default() as usize].0;
            log.push(format!(
                "looking for the {wanted}, it sees the {seen} at {:.2} m",
                hit.t()
            ));
        }
    }

    let thumb_up = Quat::from_rotation_z(FRAC_PI_2);
    for centimetres in 20..50_u8 {
        let palm = Vec3::new(-0.4, 1.2, f32::from(centimetres) / 100.0);
        world.set_poses(&hand, &[Pose3::new(palm, thumb_up); 3])?;
        world.detect()?;
        let events = world.events().iter();
        for event in events.filter(|event| event.kind() == EventKind::Began) {
            let [thing, part] = event.tags().map(|tag| tag as usize);
            log.push(format!(
                "at {centimetres} cm, the {} touches the {}",
                parts[part].0, things[thing].0
            ));
        }
    }
    Ok(log)
}

fn main() -> Result<(), Error> {
    play()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

#[test]
fn the_book_hides_the_lamp_and_the_finger_comes_first() {
    let expected = [
        // Its middle is 0.825 away, and 0.721 along the floor, of which its radius takes 0.04.
        "looking for the cup, it sees the cup at 0.78 m",
        // The cover's plane is 0.626 away, and the gazes meet it at cosines of 0.896 and 0.835.
        "looking for the book, it sees the book at 0.70 m",
        "looking for the lamp, it sees the book at 0.75 m",
        // The cup begins at 56, and the tips are 13.5 and 9.5 ahead. A thumb to the side would need 49.
        "at 43 cm, the finger touches the cup",
        "at 47 cm, the thumb touches the cup",
    ];
    assert_eq!(play().unwrap(), expected);
}
