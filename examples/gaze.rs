//! In 3D: which box the eyes look at, and which a hand of spheres touches.

use jostle::{Body, Error, EventKind, Filter, Ray, Shape3, Vec3, World3};

const THINGS: u64 = 1 << 0;
const HAND: u64 = 1 << 1;
/// A name and a centre. A thing's tag is its index here.
const SHELF: [(&str, [f32; 3]); 3] = [
    ("cup", [-0.4, 1.2, 0.6]),
    ("book", [0.0, 1.2, 0.6]),
    ("lamp", [0.0, 0.8, 1.2]),
];
/// From the palm, which comes first.
const JOINTS: [(&str, [f32; 3]); 3] = [
    ("palm", [0.0; 3]),
    ("finger", [0.0, 0.0, 0.1]),
    ("thumb", [-0.05, 0.0, 0.05]),
];

fn play() -> Result<Vec<String>, Error> {
    let mut world = World3::new();
    let mut log = Vec::new();
    for (tag, (_, center)) in (0..).zip(SHELF) {
        let thing = Body::new(Shape3::cuboid(Vec3::splat(0.2))?, Vec3::from(center));
        world.insert(thing.with_static(true).with_layers(THINGS).with_tag(tag))?;
    }
    let mut hand = Vec::new();
    for tag in 0..JOINTS.len() as u64 {
        let joint = Body::new(Shape3::sphere(0.015)?, Vec3::ZERO).with_tag(tag);
        hand.push(world.insert(joint.with_layers(HAND).with_layer_mask(THINGS))?);
    }

    // The lamp is hidden behind the book.
    let eyes = Vec3::new(0.0, 1.6, 0.0);
    for (wanted, center) in SHELF {
        let gaze = Ray::new(eyes, (Vec3::from(center) - eyes).normalize());
        if let Some(hit) = world.cast_ray(gaze, 5.0, Filter::layers(THINGS)) {
            let seen = SHELF[world.tag(hit.id()).unwrap_or_default() as usize].0;
            log.push(format!(
                "looking for the {wanted}, it sees the {seen} at {:.2} m",
                hit.t()
            ));
        }
    }
    for centimetres in 20..46_u8 {
        let palm = Vec3::new(-0.4, 1.2, f32::from(centimetres) / 100.0);
        world.set_poses(&hand, &JOINTS.map(|(_, offset)| palm + Vec3::from(offset)))?;
        world.detect()?;
        for event in world
            .events()
            .iter()
            .filter(|event| event.kind() == EventKind::Began)
        {
            let [thing, joint] = event.tags().map(|tag| tag as usize);
            log.push(format!(
                "the {} touches the {}",
                JOINTS[joint].0, SHELF[thing].0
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
        "looking for the cup, it sees the cup at 0.69 m",
        "looking for the book, it sees the book at 0.60 m",
        "looking for the lamp, it sees the book at 0.60 m",
        "the finger touches the cup",
        "the thumb touches the cup",
    ];
    assert_eq!(play().unwrap(), expected);
}
