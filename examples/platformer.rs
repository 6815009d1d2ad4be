//! A character climbs stairs, pushes a crate into a pit, rides a lift and jumps onto a one-way platform.

use jostle::{Body, BodyId, Error, Mask, Pose, Shape, Slide, Vec2, World, glam::vec2};

const LEVEL: [&str; 8] = [
    "                           #",
    "                           #",
    "                           #",
    "                     #######",
    "                     #######",
    "                     #######",
    "     ###### ##       #######",
    "############################",
];
const TIME_STEP: f32 = 1.0 / 60.0;
const PACE: f32 = 4.0;
const GRAVITY: f32 = 30.0;
const LIFT_STOPS: [Vec2; 2] = [vec2(15.0, 2.0), vec2(20.0, 5.0)];

const HERO: Slide<'_> = Slide::side_view(Vec2::Y)
    .with_step(0.3)
    .with_ground_snap(0.3)
    .with_carry(true)
    .with_push(10.0);

/// A box whose origin is the middle of its lower side.
fn standing(width: f32, height: f32) -> Result<Shape, Error> {
    Ok(Shape::rectangle(vec2(width, height))?.translated(vec2(0.0, 0.5 * height))?)
}

fn level() -> Result<World, Error> {
    let mut world = World::new();
    let fixed = |shape: Shape, at: Vec2| Body::new(shape, at).with_static(true);
    let solid = Mask::from_fn(28, 8, |x, y| {
        LEVEL[y as usize].as_bytes()[x as usize] == b'#'
    })?;
    // y points up, so the rows go down from the top of the level.
    world.insert(fixed(Shape::tiles(solid, vec2(1.0, -1.0))?, vec2(0.0, 8.0)))?;
    for step in [1.0, 2.0, 3.0] {
        world.insert(fixed(
            standing(0.5, 0.25 * step)?,
            vec2(3.25 + 0.5 * step, 1.0),
        ))?;
    }
    let shelf = Shape::segment(Vec2::ZERO, vec2(3.0, 0.0))?;
    world.insert(fixed(shelf, vec2(24.0, 7.0)).with_one_way(Vec2::Y))?;
    Ok(world)
}

/// The world at the end, the crate, and the track of the character's feet.
fn play() -> Result<(World, BodyId, Vec<Vec2>), Error> {
    let mut world = level()?;
    let deck = Shape::rectangle(vec2(2.0, 0.25))?.translated(vec2(0.0, -0.125))?;
    let lift = world.insert(Body::new(deck, LIFT_STOPS[0]).with_mass(f32::INFINITY))?;
    let cargo = world.insert(Body::new(standing(0.8, 1.0)?, vec2(8.0, 2.0)).with_mass(5.0))?;
    let hero = world.insert(Body::new(standing(0.6, 1.2)?, vec2(1.0, 1.0)))?;

    let mut velocity = Vec2::ZERO;
    let mut feet = Vec2::ZERO;
    let mut ridden = 0.0_f32;
    let mut track = Vec::new();
    for _ in 0..480 {
        // The player waits in the middle of the lift, which sets it off.
        let is_riding = feet.x >= LIFT_STOPS[0].x && ridden < 1.0;
        if is_riding {
            ridden = (ridden + 0.5 * TIME_STEP).min(1.0);
            world.set_position(lift, LIFT_STOPS[0].lerp(LIFT_STOPS[1], ridden))?;
        }
        velocity = vec2(
            if is_riding { 0.0 } else { PACE },
            velocity.y - GRAVITY * TIME_STEP,
        );
        let slid = world.move_and_slide(hero, velocity * TIME_STEP, HERO)?;
        velocity = slid.remaining(velocity);
        world.move_and_slide(
            cargo,
            vec2(0.0, -12.0 * TIME_STEP),
            Slide::side_view(Vec2::Y),
        )?;

        feet = world.pose(hero).unwrap_or(Pose::IDENTITY).position();
        if slid.on_floor() && feet.x > 23.0 && feet.y < 6.0 {
            velocity.y = 13.0;
        }
        track.push(feet);
    }
    Ok((world, cargo, track))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (world, cargo, track) = play()?;
    for (frame, feet) in track.iter().enumerate().skip(59).step_by(60) {
        println!("{:.0} s: at {feet:.2}", (frame + 1) as f32 * TIME_STEP);
    }
    println!(
        "the crate is at {:.2}",
        world.pose(cargo).unwrap_or(Pose::IDENTITY).position()
    );
    jostle_draw::Drawing::of(&world)
        .with_path(track)
        .picture()
        .save("platformer.svg")?;
    println!("wrote platformer.svg");
    Ok(())
}

#[test]
fn it_keeps_its_pace_fills_the_pit_and_ends_on_the_shelf() {
    let (world, cargo, track) = play().unwrap();
    let keeps_pace = |step: &[Vec2]| (step[1].x - step[0].x - PACE * TIME_STEP).abs() < 1e-4;
    assert!(track[..130].windows(2).all(keeps_pace));
    let cargo = world.pose(cargo).unwrap().position();
    assert!(
        cargo.y == 1.0 && (11.4..11.61).contains(&cargo.x),
        "{cargo}"
    );
    assert!(
        track[479].distance(vec2(26.7, 7.0)) < 1e-4,
        "{}",
        track[479]
    );
}
