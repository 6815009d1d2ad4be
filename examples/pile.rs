//! Grains are poured onto a rough floor. With friction they settle in a pile, and without it they run.
//!
//! Friction is a spring in each contact that stretches as the two surfaces slide, until they slip
//! (Cundall and Strack's model). Its stretch must last from step to step, which takes a `PairTracker`.

use jostle::{Body, Error, PairTracker, Particles, Shape, Vec2, World};

/// The first grains are the floor, and never move.
const FLOOR: usize = 70;
const POURED: usize = 240;
const STIFFNESS: f32 = 4000.0;
const DAMPING: f32 = 25.0;
const STEP: f32 = 0.004;
const STEPS: usize = 20_000;

struct Grains {
    positions: Vec<[f32; 2]>,
    radii: Vec<f32>,
    velocities: Vec<Vec2>,
}

/// Each grain has a mass of one, and does not turn.
fn pour(friction: f32) -> Result<Grains, Error> {
    let mut grains = Grains {
        positions: (0..FLOOR).map(|at| [at as f32, 0.0]).collect(),
        radii: vec![0.5; FLOOR],
        velocities: vec![Vec2::ZERO; FLOOR],
    };
    let mut particles = Particles::<f32, 2>::new();
    particles.set_period([Some(FLOOR as f32), None])?;
    particles.set_skin(0.2)?;
    let metric = particles.metric();
    let mut tracker = PairTracker::new();
    let mut stretches: Vec<f32> = Vec::new();

    for step in 0..STEPS {
        let poured = grains.positions.len() - FLOOR;
        if step % 50 == 0 && poured < POURED {
            let scatter = (poured as f32 * 0.618).fract();
            grains.positions.push([31.0 + 8.0 * scatter, 16.0]);
            grains
                .radii
                .push(0.35 + 0.25 * (poured as f32 * 0.414).fract());
            grains.velocities.push(Vec2::new(0.0, -2.0));
        }
        let pairs = particles.pairs_touching(&grains.positions, &grains.radii)?;
        let carried = |previous: &Option<u32>| previous.map_or(0.0, |at| stretches[at as usize]);
        stretches = tracker.update(pairs).iter().map(carried).collect();

        let mut forces = vec![Vec2::NEG_Y; grains.positions.len()];
        for (pair, stretch) in pairs.iter().zip(&mut stretches) {
            let [a, b] = pair.map(|index| index as usize);
            let apart = Vec2::from(metric.displacement(grains.positions[a], grains.positions[b]));
            let (normal, distance) = apart.normalize_and_length();
            let velocity = grains.velocities[b] - grains.velocities[a];
            let overlap = grains.radii[a] + grains.radii[b] - distance;
            let push = (STIFFNESS * overlap - DAMPING * velocity.dot(normal)).max(0.0);
            // Coulomb's law: the spring slips where it would pull harder than friction allows.
            let longest = friction * push / STIFFNESS;
            *stretch = (*stretch + velocity.dot(normal.perp()) * STEP).clamp(-longest, longest);
            let force = normal * push - normal.perp() * STIFFNESS * *stretch;
            forces[a] -= force;
            forces[b] += force;
        }
        for (at, force) in forces.into_iter().enumerate().skip(FLOOR) {
            // A little drag, as of air.
            grains.velocities[at] = grains.velocities[at] * (1.0 - 0.2 * STEP) + force * STEP;
            grains.positions[at] =
                (Vec2::from(grains.positions[at]) + grains.velocities[at] * STEP).into();
        }
    }
    Ok(grains)
}

fn height(grains: &Grains) -> f32 {
    grains
        .positions
        .iter()
        .map(|position| position[1])
        .fold(0.0, f32::max)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut pictures = Vec::new();
    for friction in [0.6, 0.0] {
        let grains = pour(friction)?;
        let title = format!(
            "friction {friction}: the top grain is {:.1} high",
            height(&grains)
        );
        println!("{title}");
        // A world only serves to draw them.
        let mut world = World::new();
        for (&[x, y], &radius) in grains.positions.iter().zip(&grains.radii) {
            world.insert(Body::new(
                Shape::circle(radius)?,
                Vec2::new(x.rem_euclid(FLOOR as f32), y),
            ))?;
        }
        pictures.push(jostle_draw::Drawing::of(&world).with_title(title).picture());
    }
    jostle_draw::Picture::sheet(&pictures, 1).save("pile.svg")?;
    println!("wrote pile.svg");
    Ok(())
}

#[test]
fn friction_holds_a_pile_at_rest_that_is_twice_as_high() {
    let (rough, smooth) = (pour(0.6).unwrap(), pour(0.0).unwrap());
    assert!(
        rough
            .velocities
            .iter()
            .all(|velocity| velocity.length() < 0.01)
    );
    assert!(
        rough.positions[FLOOR..]
            .iter()
            .all(|position| position[1] > 0.0)
    );
    assert!(height(&rough) > 2.0 * height(&smooth));
}
