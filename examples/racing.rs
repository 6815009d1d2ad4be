//! A car drives a lap past checkpoints, leaves the course in a bend, and scrapes along the wall.

use std::f32::consts::{FRAC_PI_2, TAU};

use jostle::{Body, Error, EventKind, Pose, Shape, Vec2, World};

const WALL: u64 = 100;
const FRAMES: u16 = 200;

fn ring(radius: f32) -> Vec<Vec2> {
    let corner = |step: u8| Vec2::from_angle(f32::from(step % 48) * TAU / 48.0) * radius;
    (0..=48).map(corner).collect()
}

/// The world, the car's track, and what happened.
fn lap() -> Result<(World, Vec<Vec2>, Vec<String>), Error> {
    let mut world = World::new();
    let course = Shape::polygon_with_holes(&ring(50.0), &[ring(38.0)])?;
    let fixed = |shape: Shape| Body::new(shape, Pose::IDENTITY).with_static(true);
    // The course is a body only so that it is drawn.
    world.insert(fixed(course.clone()).with_active(false))?;
    world.insert(fixed(Shape::polyline(&ring(55.0))?).with_tag(WALL))?;
    for (number, outward) in (1..).zip([Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]) {
        let gate = Shape::segment(outward * 36.0, outward * 55.0)?;
        world.insert(fixed(gate).with_sensor(true).with_tag(number))?;
    }
    let chassis = Shape::rectangle(Vec2::new(4.0, 2.0))?;
    let car = world.insert(Body::new(chassis.clone(), Vec2::new(44.0, 0.0)))?;

    let mut track = Vec::new();
    let mut log = Vec::new();
    let mut was_on_course = true;
    for frame in 0..FRAMES {
        let angle = f32::from(frame) / f32::from(FRAMES) * TAU;
        let drift = (10.8 - 30.0 * (angle - 2.4).powi(2)).max(0.0);
        world.set_pose(
            car,
            Pose::new(Vec2::from_angle(angle) * (44.0 + drift), angle + FRAC_PI_2),
        )?;
        world.detect()?;
        for event in world
            .events()
            .iter()
            .filter(|event| event.kind() == EventKind::Began)
        {
            log.push(match event.tags()[0] {
                WALL => "hit the wall".to_owned(),
                number => format!("passed checkpoint {number}"),
            });
        }
        // The wall pushes the car back.
        world.relax(1)?;
        let pose = world.pose(car).unwrap_or_default();
        let is_on_course = jostle::contains(&course, Pose::IDENTITY, &chassis, pose);
        if is_on_course != was_on_course {
            log.push(
                if is_on_course {
                    "is back"
                } else {
                    "left the course"
                }
                .to_owned(),
            );
        }
        was_on_course = is_on_course;
        track.push(pose.position());
    }
    Ok((world, track, log))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (world, track, log) = lap()?;
    log.iter().for_each(|line| println!("the car {line}"));
    let drawing = jostle_draw::Drawing::of(&world)
        .with_width(600)
        .with_path(track);
    drawing.picture().save("racing.svg")?;
    println!("wrote racing.svg");
    Ok(())
}

#[test]
fn the_lap_goes_as_told_and_stays_within_the_wall() {
    let (_, track, log) = lap().unwrap();
    assert_eq!(
        log.join(", "),
        "passed checkpoint 1, left the course, hit the wall, is back, passed checkpoint 2, passed checkpoint 3"
    );
    assert!(track.iter().all(|at| at.length() < 54.0));
}
