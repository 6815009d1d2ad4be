//! A sprite with a smaller hitbox walks through a coin, which scores once.

use jostle::{Aabb2, Body, Error, EventKind, Shape, Vec2, World};

const COIN: u64 = 1;

/// Each x of the sprite at which it scored. y points down, as on a screen.
fn walk(touching_counts: bool) -> Result<Vec<u16>, Error> {
    let mut world = World::new();
    world.set_touching_is_contact(touching_counts);
    // The pose is the top left of the 64 x 64 sprite, and the hitbox lies within it.
    let hitbox = Shape::aabb(Aabb2::from_corner([12.0, 8.0], [40.0, 48.0]))?;
    let hero = world.insert(Body::new(hitbox, Vec2::ZERO))?;
    let coin = Body::new(Shape::circle(8.0)?, Vec2::new(80.0, 32.0));
    world.insert(coin.with_sensor(true).with_static(true).with_tag(COIN))?;

    let mut scores = Vec::new();
    for x in 0..100 {
        world.set_position(hero, Vec2::new(f32::from(x), 0.0))?;
        world.detect()?;
        // The contact lasts for many frames, but begins in only one.
        for event in world.events() {
            if event.kind() == EventKind::Began && event.tags().contains(&COIN) {
                scores.push(x);
            }
        }
    }
    Ok(scores)
}

fn main() -> Result<(), Error> {
    println!("where touching counts, it scores at x = {:?}", walk(true)?);
    println!("where it must overlap, it scores at x = {:?}", walk(false)?);
    Ok(())
}

#[test]
fn the_coin_scores_once_and_a_pixel_later_if_it_must_overlap() {
    assert_eq!(
        (walk(true).unwrap(), walk(false).unwrap()),
        (vec![20], vec![21])
    );
}
