//! Asteroids: rocks drift and bullets fly in a world that wraps around.

use jostle::{Body, BodyId, Error, Pose, Shape, Vec2, World};

const SCREEN: Vec2 = Vec2::new(80.0, 60.0);
const ROCKS: u64 = 1;
const BULLETS: u64 = 1 << 1;
const SHIP: Vec2 = Vec2::new(76.0, 30.0);

fn rock(number: u8) -> Result<Body, Error> {
    let corner =
        |turn: u8| Vec2::from_angle(f32::from(turn) * 0.9) * f32::from(3 + (turn * 2 + number) % 3);
    let shape = Shape::polygon(&Vec::from_iter((0..7).map(corner)))?;
    Ok(Body::new(shape, Vec2::new(23.0, 13.0) * f32::from(number)).with_layers(ROCKS))
}

/// The world after so many frames, and where rocks were shot. The ship fires to the right, off the screen.
fn play(frames: usize) -> Result<(World, Vec<Vec2>), Error> {
    let mut world = World::new();
    world.set_period([Some(SCREEN.x), Some(SCREEN.y)])?;
    let mut velocities: Vec<(BodyId, Vec2)> = Vec::new();
    for number in 0..16 {
        velocities.push((
            world.insert(rock(number)?)?,
            Vec2::from_angle(number.into()) * 0.2,
        ));
    }
    let bullet = Body::new(Shape::circle(0.3)?, SHIP).with_fast(true);
    let bullet = bullet.with_layers(BULLETS).with_layer_mask(ROCKS);

    let mut shots = Vec::new();
    for frame in 0..frames {
        if frame % 30 == 0 {
            velocities.push((world.insert(bullet.clone())?, Vec2::new(9.0, 1.0)));
        }
        for &(id, velocity) in &velocities {
            let pose = world.pose(id).ok_or(Error::StaleId(id))?;
            // A bullet that comes back in on the left has gone the short way, and hits nothing in between.
            let position = world.wrapped(pose.position() + velocity);
            world.set_pose(id, Pose::new(position, pose.angle() + 0.01))?;
        }
        world.detect()?;
        for &(id, _) in &velocities {
            if let Some(hit) = world.first_hit(id).filter(|hit| world.contains(hit.id())) {
                shots.push(world.wrapped(hit.point()));
                world.remove_many(&[id, hit.id()])?;
            }
        }
        velocities.retain(|&(id, _)| world.contains(id));
    }
    Ok((world, shots))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (world, shots) = play(100)?;
    for shot in shots {
        println!("a rock was shot at {shot:.1}");
    }
    jostle_draw::Drawing::of(&world)
        .picture()
        .save("asteroids.svg")?;
    println!("wrote asteroids.svg");
    Ok(())
}

#[test]
fn shots_leave_on_the_right_and_hit_on_the_left() {
    let (world, shots) = play(100).unwrap();
    assert_eq!((shots.len(), world.len()), (4, 12));
    assert!(shots.iter().any(|shot| shot.x < SCREEN.x / 2.0));
}
