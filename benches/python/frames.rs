//! Plays the frames that `frames.py` sends, and answers with the time that they take in Rust.
//!
//! Its arguments are the dimensions, the bits of a position, the number of bodies and that of frames. It reads, all in
//! `f64`, each body's radius and number of corners (0 for a ball) and then each frame's positions. After that, each byte
//! has it play all frames once, and print the seconds and the number of deep contacts.

use std::error::Error;
use std::f32::consts::TAU;
use std::io::{Read, stdin};
use std::time::Instant;

use jostle::{Body, DVec2, DVec3, Dimension, Placement, Shape, Shape3, Vec2, Vec3, WorldOf};

type Failure = Box<dyn Error>;

const DEEP: f32 = 0.1;

fn main() -> Result<(), Failure> {
    let arguments = std::env::args().skip(1).map(|argument| argument.parse());
    let arguments: Vec<usize> = arguments.collect::<Result<_, _>>()?;
    let &[dimensions, bits, bodies, frames] = &arguments[..] else {
        return Err("frames.py runs this".into());
    };
    let sizes = read(2 * bodies)?;
    let (sizes, _) = sizes.as_chunks::<2>();
    let numbers = read(frames * bodies * dimensions)?;
    let shapes = sizes
        .iter()
        .map(|&[radius, corners]| shape(radius as f32, corners as usize));
    let spheres = sizes
        .iter()
        .map(|&[radius, _]| Shape3::sphere(radius as f32));
    let flat = numbers.chunks(2).map(DVec2::from_slice);
    let solid = numbers.chunks(3).map(DVec3::from_slice);
    match (dimensions, bits) {
        (2, 32) => play(
            shapes.map(|shape| Ok(Body::new(shape?, Vec2::ZERO))),
            flat.map(|at| at.as_vec2()),
        ),
        (2, _) => play(
            shapes.map(|shape| Ok(Body::wide(shape?, DVec2::ZERO))),
            flat,
        ),
        (_, 32) => play(
            spheres.map(|shape| Ok(Body::new(shape?, Vec3::ZERO))),
            solid.map(|at| at.as_vec3()),
        ),
        _ => play(
            spheres.map(|shape| Ok(Body::wide(shape?, DVec3::ZERO))),
            solid,
        ),
    }
}

fn read(count: usize) -> Result<Vec<f64>, Failure> {
    let mut numbers = vec![0.0; count];
    stdin().read_exact(bytemuck::cast_slice_mut(&mut numbers))?;
    Ok(numbers)
}

fn shape(radius: f32, corners: usize) -> Result<Shape, jostle::ShapeError> {
    if corners == 0 {
        return Shape::circle(radius);
    }
    let corner = |index: usize| Vec2::from_angle(TAU * index as f32 / corners as f32) * radius;
    Shape::polygon(&(0..corners).map(corner).collect::<Vec<_>>())
}

fn play<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: impl Iterator<Item = Result<Body<S, P>, Failure>>,
    positions: impl Iterator<Item = P::Point>,
) -> Result<(), Failure> {
    let positions: Vec<_> = positions.collect();
    let mut world = WorldOf::<S, D, P>::new();
    let ids = world.insert_many(bodies.collect::<Result<Vec<_>, _>>()?)?;
    for byte in stdin().lock().bytes() {
        byte?;
        let start = Instant::now();
        let mut deep = 0;
        for frame in positions.chunks(ids.len()) {
            world.set_positions(&ids, frame)?;
            world.detect()?;
            deep += world
                .contacts()
                .iter()
                .filter(|contact| contact.depth() > DEEP)
                .count();
        }
        println!("{} {deep}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
