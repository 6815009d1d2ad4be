//! Thousands of fast bullets fly at a sprite, and hit only its solid pixels.

use std::collections::HashMap;

use jostle::{Body, BodyId, Contact, Error, Mask, Pose, Shape, Vec2, World};

const INVADER: [&str; 5] = [
    "  #     #  ",
    " ######### ",
    "## ##### ##",
    "###########",
    "# #     # #",
];
const ENEMIES: u64 = 1 << 0;
const BULLETS: u64 = 1 << 1;
const SHOTS: u16 = 3000;

/// Where bullet number `shot` starts: in a row that is 15 pixels wide.
fn muzzle(shot: u16) -> Vec2 {
    Vec2::new((f32::from(shot) + 0.5) / 200.0 - 2.0, 60.0)
}

/// The world, and where each bullet that hit did so.
fn play() -> Result<(World, Vec<Vec2>), Error> {
    let mut world = World::new();
    let pixels = Mask::from_fn(11, 5, |x, y| {
        INVADER[y as usize].as_bytes()[x as usize] == b'#'
    })?;
    let invader = Body::new(Shape::mask(pixels)?, Pose::IDENTITY);
    world.insert(invader.with_layers(ENEMIES).with_static(true))?;

    let mut bullets: HashMap<BodyId, Vec2> = HashMap::new();
    for at in (0..SHOTS).map(muzzle) {
        // Their mask has them pass through each other.
        let bullet = Body::new(Shape::point(Vec2::ZERO)?, at).with_fast(true);
        bullets.insert(
            world.insert(bullet.with_layers(BULLETS).with_layer_mask(ENEMIES))?,
            at,
        );
    }
    let mut impacts = Vec::new();
    for _ in 0..3 {
        // At 35 pixels a frame, no bullet is ever inside the sprite when a frame is detected.
        for (&bullet, at) in &mut bullets {
            at.y -= 35.0;
            world.set_position(bullet, *at)?;
        }
        world.detect()?;
        let hits: Vec<Contact> = world.contacts().to_vec();
        for hit in hits {
            impacts.push(hit.points()[0]);
            bullets.remove(&hit.b());
            world.remove(hit.b())?;
        }
    }
    bullets
        .into_keys()
        .try_for_each(|missed| world.remove(missed).map(drop))?;
    Ok((world, impacts))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut world, impacts) = play()?;
    println!("{} of {SHOTS} bullets hit", impacts.len());
    for &impact in impacts.iter().step_by(40) {
        world.insert(
            Body::new(Shape::circle(0.05)?, impact)
                .with_sensor(true)
                .with_layer_mask(0),
        )?;
    }
    world.detect()?;
    jostle_draw::Drawing::of(&world)
        .with_y_down(true)
        .picture()
        .save("shooter.svg")?;
    println!("wrote shooter.svg");
    Ok(())
}

#[test]
fn each_bullet_stops_at_the_lowest_pixel_of_its_column() {
    let (_, impacts) = play().unwrap();
    assert_eq!(impacts.len(), 11 * 200);
    for impact in impacts {
        let lowest = INVADER
            .iter()
            .rposition(|row| row.as_bytes()[impact.x as usize] == b'#');
        assert!(
            (impact.y - (lowest.unwrap() + 1) as f32).abs() < 1e-4,
            "{impact}"
        );
    }
}
