//! A character runs over tiles, up a slope, and jumps through a one-way platform.

use jostle::{Body, Error, Mask, Pose, Shape, Slide, Vec2, World};

const LEVEL: [&str; 7] = [
    "                   #",
    "                   #",
    "                   #",
    "                   #",
    "          ##########",
    "          ##########",
    "####################",
];
const TIME_STEP: f32 = 1.0 / 60.0;

/// The level, and the track of the character's feet.
fn play() -> Result<(World, Vec<Vec2>), Error> {
    let mut world = World::new();
    let fixed = |shape: Shape, at: Vec2| Body::new(shape, at).with_static(true);
    let solid = Mask::from_fn(20, 7, |x, y| {
        LEVEL[y as usize].as_bytes()[x as usize] == b'#'
    })?;
    // y points up, so the rows go down from the top of the level.
    world.insert(fixed(
        Shape::tiles(solid, Vec2::new(1.0, -1.0))?,
        Vec2::new(0.0, 7.0),
    ))?;
    let slope = Shape::triangle(Vec2::ZERO, Vec2::new(4.0, 0.0), Vec2::new(4.0, 2.0))?;
    world.insert(fixed(slope, Vec2::new(6.0, 1.0)))?;
    let platform = Shape::segment(Vec2::ZERO, Vec2::new(6.0, 0.0))?;
    world.insert(fixed(platform, Vec2::new(13.0, 5.0)).with_one_way(Vec2::Y))?;

    let shape = Shape::rectangle(Vec2::new(0.6, 1.2))?.translated(Vec2::new(0.0, 0.6))?;
    let hero = world.insert(Body::new(shape, Vec2::new(1.0, 2.5)))?;
    let mut velocity = Vec2::ZERO;
    let mut track = Vec::new();
    let mut has_jumped = false;
    for _ in 0..300 {
        velocity = Vec2::new(4.0, velocity.y - 30.0 * TIME_STEP);
        let slid = world.move_and_slide(hero, velocity * TIME_STEP, Slide::side_view(Vec2::Y))?;
        velocity = slid.remaining(velocity);
        let feet = world.pose(hero).unwrap_or(Pose::IDENTITY).position();
        if slid.on_floor() && feet.x > 14.0 && !has_jumped {
            velocity.y = 13.0;
            has_jumped = true;
        }
        track.push(feet);
    }
    Ok((world, track))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (world, track) = play()?;
    for (frame, feet) in track.iter().enumerate().skip(29).step_by(30) {
        println!("{:.1} s: at {feet:.2}", (frame + 1) as f32 * TIME_STEP);
    }
    jostle_draw::Drawing::of(&world)
        .with_path(track)
        .picture()
        .save("platformer.svg")?;
    println!("wrote platformer.svg");
    Ok(())
}

#[test]
fn it_keeps_its_pace_and_ends_on_the_platform_at_the_wall() {
    let (_, track) = play().unwrap();
    assert!(
        track[..260]
            .windows(2)
            .all(|step| (step[1].x - step[0].x - 4.0 * TIME_STEP).abs() < 1e-4)
    );
    assert!(
        track[299].distance(Vec2::new(18.7, 5.0)) < 1e-4,
        "{}",
        track[299]
    );
}
