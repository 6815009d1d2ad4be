//! A break shot without friction: elastic bounces keep the energy.

use jostle::response::bounce;
use jostle::{Body, Error, Pose, Shape, Vec2, World};

const RADIUS: f32 = 0.028;
const TIME_STEP: f32 = 0.001;
const SHOT: Vec2 = Vec2::new(3.0, 0.02);

/// The table, each body's velocity, and the cue ball's track.
fn play() -> Result<(World, Vec<Vec2>, Vec<Vec2>), Error> {
    let mut world = World::new();
    let rack = (0..5_u8).flat_map(|row| {
        let place =
            move |ball: u8| Vec2::new(f32::from(row) * 0.9, f32::from(ball) - f32::from(row) / 2.0);
        (0..=row).map(move |ball| Vec2::new(0.6, 0.0) + place(ball) * 2.02 * RADIUS)
    });
    let mut balls = Vec::new();
    for at in [Vec2::new(-0.6, 0.0)].into_iter().chain(rack) {
        balls.push(world.insert(Body::new(Shape::circle(RADIUS)?, at).with_mass(0.17))?);
    }
    for side in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let cushion = Shape::rectangle(side.abs() * 0.1 + side.perp().abs() * Vec2::new(2.6, 1.4))?;
        let cushion = Body::new(cushion, side * Vec2::new(1.25, 0.65)).with_static(true);
        world.insert(cushion.with_mass(f32::INFINITY))?;
    }

    let mut velocities = vec![Vec2::ZERO; world.len()];
    let mut track = Vec::new();
    velocities[0] = SHOT;
    for _ in 0..4000 {
        for &ball in &balls {
            let at = world.pose(ball).unwrap_or(Pose::IDENTITY).position();
            world.set_position(ball, at + velocities[ball.index()] * TIME_STEP)?;
        }
        world.detect()?;
        for contact in world.contacts() {
            let ids = [contact.a(), contact.b()];
            let masses = ids.map(|id| world.body(id).map_or(0.0, |body| body.mass()));
            let [a, b] = ids.map(|id| id.index());
            [velocities[a], velocities[b]] = bounce(
                [velocities[a], velocities[b]],
                masses,
                contact.normal(),
                1.0,
            );
        }
        track.extend(world.pose(balls[0]).map(|pose| pose.position()));
    }
    Ok((world, velocities, track))
}

/// The energy now, as a share of the shot's. All balls weigh the same.
fn energy(velocities: &[Vec2]) -> f32 {
    velocities
        .iter()
        .map(|velocity| velocity.length_squared())
        .sum::<f32>()
        / SHOT.length_squared()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (world, velocities, track) = play()?;
    let moving = velocities
        .iter()
        .filter(|velocity| **velocity != Vec2::ZERO)
        .count();
    println!(
        "after 4 s, {moving} balls move, with {:.4}% of the energy",
        100.0 * energy(&velocities)
    );
    jostle_draw::Drawing::of(&world)
        .with_path(track)
        .picture()
        .save("billiards.svg")?;
    println!("wrote billiards.svg");
    Ok(())
}

#[test]
fn the_energy_is_shared_out_and_kept() {
    let (world, velocities, _) = play().unwrap();
    assert!((energy(&velocities) - 1.0).abs() < 1e-5);
    assert!(energy(&velocities[1..]) > 0.5);
    let mut balls = world.bodies().filter(|(_, body)| !body.is_static());
    assert!(balls.all(|(_, ball)| {
        ball.pose()
            .position()
            .abs()
            .cmplt(Vec2::new(1.2, 0.6))
            .all()
    }));
}
