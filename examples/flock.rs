//! Vicsek's model: each bird takes the mean heading of those near it, plus noise, in a periodic box.
//! As the noise falls, the birds come to fly as one.

use jostle::{Body, Error, Particles, Pose, Shape, Vec2, World};
use jostle_scenes::Random;

const BIRDS: usize = 900;
const SIDE: f32 = 18.0;
const SPEED: f32 = 0.2;
const STEPS: usize = 600;
/// The width of the random turn in each step, in radians.
const NOISES: [f32; 3] = [5.0, 2.5, 0.5];

/// The birds' last positions and headings.
fn fly(noise: f32) -> Result<(Vec<[f32; 2]>, Vec<Vec2>), Error> {
    let mut random = Random::new(1);
    let mut positions: Vec<[f32; 2]> = (0..BIRDS).map(|_| random.point(0.0, SIDE).into()).collect();
    let mut headings: Vec<Vec2> = (0..BIRDS).map(|_| random.direction()).collect();
    let mut particles = Particles::<f32, 2>::new();
    particles.set_period([Some(SIDE); 2])?;

    for _ in 0..STEPS {
        let lists = particles.neighbors_within(&positions, 1.0)?;
        let steer = |(near, own): (&[u32], &Vec2)| {
            let sum = near
                .iter()
                .fold(*own, |sum, &other| sum + headings[other as usize]);
            Vec2::from_angle(noise * random.between(-0.5, 0.5)).rotate(sum.normalize_or(*own))
        };
        headings = lists.iter().zip(&headings).map(steer).collect();
        for (position, heading) in positions.iter_mut().zip(&headings) {
            // The search would take positions outside the box too, but the picture would not.
            *position = (Vec2::from(*position) + *heading * SPEED)
                .rem_euclid(Vec2::splat(SIDE))
                .into();
        }
    }
    Ok((positions, headings))
}

/// From near 0, for headings at random, to 1, where all are the same.
fn order(headings: &[Vec2]) -> f32 {
    headings.iter().sum::<Vec2>().length() / headings.len() as f32
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arrow = Shape::polygon(&[
        Vec2::new(0.25, 0.0),
        Vec2::new(-0.15, 0.08),
        Vec2::new(-0.15, -0.08),
    ])?;
    let mut pictures = Vec::new();
    for noise in NOISES {
        let (positions, headings) = fly(noise)?;
        let title = format!("noise {noise}: order {:.2}", order(&headings));
        println!("{title}");
        // A world only serves to draw them.
        let mut world = World::new();
        for (&position, heading) in positions.iter().zip(&headings) {
            world.insert(Body::new(
                arrow.clone(),
                Pose::new(position.into(), heading.to_angle()),
            ))?;
        }
        pictures.push(
            jostle_draw::Drawing::of(&world)
                .with_title(title)
                .with_width(600)
                .picture(),
        );
    }
    jostle_draw::Picture::sheet(&pictures, 3).save("flock.svg")?;
    println!("wrote flock.svg");
    Ok(())
}

#[test]
fn the_order_rises_as_the_noise_falls() {
    let [high, middle, low] = NOISES.map(|noise| order(&fly(noise).unwrap().1));
    assert!(
        high < 0.15 && (0.3..0.8).contains(&middle) && low > 0.9,
        "{high} {middle} {low}"
    );
}
