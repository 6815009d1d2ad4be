//! Two bodies, and the contact between them.

use jostle::{Body, Shape, Vec2, World};

fn main() -> Result<(), jostle::Error> {
    let mut world = World::new();
    let wedge = Shape::polygon(&[Vec2::ZERO, Vec2::X, Vec2::Y])?;
    world.insert(Body::new(wedge, Vec2::ZERO))?;
    let ball = world.insert(Body::new(Shape::circle(0.5)?, Vec2::new(-3.0, 0.5)))?;

    world.set_pose(ball, Vec2::new(-0.25, 0.5))?; // in every frame: move,
    world.detect()?; // detect,
    let contact = world.contacts()[0]; // and read
    println!("{} deep along {}", contact.depth(), contact.normal());
    assert_eq!((contact.depth(), contact.normal()), (0.25, Vec2::NEG_X));
    Ok(())
}

#[test]
fn it_runs_and_is_the_program_of_the_readme() {
    main().unwrap();
    let program = include_str!("first_contact.rs")
        .split("\n\n")
        .skip(1)
        .take(3);
    assert!(include_str!("../README.md").contains(&program.collect::<Vec<_>>().join("\n\n")));
}
