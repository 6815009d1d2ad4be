//! A small rigid-body solver on the world's manifolds. It stacks a pyramid, and lets a ladder slip.

use jostle::{Aabb2, Body, BodyId, Error, Mask, Pose, Shape, Vec2, World, glam::vec2};

const TIME_STEP: f32 = 1.0 / 60.0;
const GRAVITY: Vec2 = vec2(0.0, -10.0);
const PASSES: usize = 30;
/// An overlap of this much is left alone, and a fifth of any more is undone in each step.
const SLOP: f32 = 0.002;

/// How a body moves. Its origin is its centroid. The default, with no inverse mass, never does.
#[derive(Clone, Copy, Default)]
struct Motion {
    inverse_mass: f32,
    inverse_inertia: f32,
    velocity: Vec2,
    spin: f32,
}

/// One point of contact. The axes are the normal and the tangent.
struct Constraint {
    id: u64,
    bodies: [usize; 2],
    arms: [Vec2; 2],
    axes: [Vec2; 2],
    /// The least speed at which the bodies must part. At a near miss they may still close.
    parting: f32,
    impulses: [f32; 2],
}

impl Constraint {
    fn apply(&self, motions: &mut [Motion], impulse: Vec2) {
        for (side, impulse) in [-impulse, impulse].into_iter().enumerate() {
            let motion = &mut motions[self.bodies[side]];
            motion.velocity += impulse * motion.inverse_mass;
            motion.spin += self.arms[side].perp_dot(impulse) * motion.inverse_inertia;
        }
    }

    fn solve(&mut self, motions: &mut [Motion], friction: f32) {
        for (index, axis) in self.axes.into_iter().enumerate() {
            let sides = [0, 1].map(|side| (motions[self.bodies[side]], self.arms[side]));
            let speeds =
                sides.map(|(motion, arm)| axis.dot(motion.velocity + arm.perp() * motion.spin));
            let gives = sides.map(|(motion, arm)| {
                motion.inverse_mass + motion.inverse_inertia * arm.perp_dot(axis).powi(2)
            });
            let grip = friction * self.impulses[0];
            let (wanted, least, most) = [(self.parting, 0.0, f32::MAX), (0.0, -grip, grip)][index];
            let needed = (wanted - (speeds[1] - speeds[0])) / (gives[0] + gives[1]);
            let total = (self.impulses[index] + needed).clamp(least, most);
            self.apply(motions, axis * (total - self.impulses[index]));
            self.impulses[index] = total;
        }
    }
}

struct Solver {
    world: World,
    friction: f32,
    /// Both by [`BodyId::index`].
    ids: Vec<BodyId>,
    motions: Vec<Motion>,
    /// Beside the rows of [`World::manifolds`].
    constraints: Vec<Vec<Constraint>>,
}

impl Solver {
    fn new(walls: Vec<Shape>, friction: f32) -> Result<Self, Error> {
        let mut world = World::new();
        world.set_manifold_margin(Some(0.1))?;
        let walls = walls
            .into_iter()
            .map(|shape| world.insert(Body::new(shape, Vec2::ZERO).with_static(true)));
        let ids = walls.collect::<Result<Vec<_>, _>>()?;
        let motions = vec![Motion::default(); ids.len()];
        Ok(Self {
            world,
            friction,
            ids,
            motions,
            constraints: Vec::new(),
        })
    }

    fn add_box(&mut self, size: Vec2, pose: Pose) -> Result<BodyId, Error> {
        let shape = Shape::rectangle(size)?;
        let mass = shape.mass_properties()?;
        self.motions.push(Motion {
            inverse_mass: mass.area().recip(),
            inverse_inertia: mass.inertia().recip(),
            ..Motion::default()
        });
        let id = self.world.insert(Body::new(shape, pose))?;
        self.ids.push(id);
        Ok(id)
    }

    fn pose(&self, id: BodyId) -> Pose {
        self.world.pose(id).unwrap_or(Pose::IDENTITY)
    }

    /// Each point starts from the impulses that the point with its id had in the last step.
    fn next_constraints(&self) -> Vec<Vec<Constraint>> {
        let rows = self.world.manifolds().iter().map(|row| {
            let before = row
                .previous_index()
                .map_or(&[][..], |index| &self.constraints[index as usize]);
            let points = row.points().iter().map(|point| {
                let same = before.iter().find(|old| old.id == point.id());
                let depth = point.depth();
                Constraint {
                    id: point.id(),
                    bodies: [row.a(), row.b()].map(|id| id.index()),
                    arms: [row.a(), row.b()].map(|id| point.position() - self.pose(id).position()),
                    axes: [row.normal(), row.normal().perp()],
                    parting: (depth.min(0.0) + 0.2 * (depth - SLOP).max(0.0)) / TIME_STEP,
                    impulses: same.map_or([0.0; 2], |old| old.impulses),
                }
            });
            points.collect()
        });
        rows.collect()
    }

    fn step(&mut self) -> Result<(), Error> {
        self.world.detect()?;
        self.constraints = self.next_constraints();
        for motion in self
            .motions
            .iter_mut()
            .filter(|motion| motion.inverse_mass > 0.0)
        {
            motion.velocity += GRAVITY * TIME_STEP;
        }
        for each in self.constraints.iter().flatten() {
            each.apply(
                &mut self.motions,
                each.axes[0] * each.impulses[0] + each.axes[1] * each.impulses[1],
            );
        }
        for _ in 0..PASSES {
            for each in self.constraints.iter_mut().flatten() {
                each.solve(&mut self.motions, self.friction);
            }
        }
        for (&id, motion) in self.ids.iter().zip(&self.motions) {
            let pose = self.pose(id);
            let position = pose.position() + motion.velocity * TIME_STEP;
            self.world.set_pose(
                id,
                Pose::new(position, pose.angle() + motion.spin * TIME_STEP),
            )?;
        }
        Ok(())
    }
}

/// A floor at y = 1 and a wall at x = 1, as one tile map and as two boxes.
fn corners() -> Result<[Vec<Shape>; 2], Error> {
    let map = Shape::tiles(Mask::from_fn(16, 12, |x, y| x == 0 || y == 0)?, Vec2::ONE)?;
    let floor = Shape::aabb(Aabb2::new([0.0, 0.0], [16.0, 1.0]))?;
    let wall = Shape::aabb(Aabb2::new([0.0, 1.0], [1.0, 12.0]))?;
    Ok([vec![map], vec![floor, wall]])
}

/// Drops 55 boxes in ten rows. Returns the world after five seconds, the top box and the greatest speed.
fn pyramid() -> Result<(World, Vec2, f32), Error> {
    let [map, _] = corners()?;
    let mut solver = Solver::new(map, 0.6)?;
    let mut top = None;
    for row in 0..10 {
        for column in 0..10 - row {
            let at = vec2(
                3.0 + 1.1 * (column as f32 + 0.5 * row as f32),
                1.55 + 1.05 * row as f32,
            );
            top = Some(solver.add_box(Vec2::ONE, at.into())?);
        }
    }
    (0..300).try_for_each(|_| solver.step())?;
    let top = top.map_or(Vec2::NAN, |id| solver.pose(id).position());
    let speeds = solver
        .motions
        .iter()
        .map(|motion| motion.velocity.length() + motion.spin.abs());
    Ok((solver.world, top, speeds.fold(0.0, f32::max)))
}

/// The track of the middle of a ladder that leans in an icy corner.
fn ladder(corner: Vec<Shape>) -> Result<Vec<Vec2>, Error> {
    let mut solver = Solver::new(corner, 0.1)?;
    let id = solver.add_box(vec2(0.2, 6.0), Pose::new(vec2(2.53, 3.69), 0.5))?;
    (0..300)
        .map(|_| solver.step().map(|()| solver.pose(id).position()))
        .collect()
}

/// How far the two ladders ever are from each other, and where the first ends.
fn ladders() -> Result<(f32, Vec2), Error> {
    let [on_map, on_boxes] = corners()?.map(ladder);
    let (on_map, on_boxes) = (on_map?, on_boxes?);
    let distances = on_map.iter().zip(&on_boxes).map(|(a, b)| a.distance(*b));
    Ok((distances.fold(0.0, f32::max), on_map[on_map.len() - 1]))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (world, top, speed) = pyramid()?;
    println!("the pyramid's top is at {top:.3}, and no box is faster than {speed:.1e}");
    let (apart, end) = ladders()?;
    println!(
        "the ladder slips to {end:.3}; on a tile map and on two boxes it differs by {apart:.1e}"
    );
    jostle_draw::Drawing::of(&world)
        .picture()
        .save("solver.svg")?;
    println!("wrote solver.svg");
    Ok(())
}

#[test]
fn the_pyramid_comes_to_rest() {
    let (_, top, speed) = pyramid().unwrap();
    assert!(
        top.distance(vec2(7.95, 10.5)) < 0.05 && speed < 1e-3,
        "{top} {speed}"
    );
}

#[test]
fn the_ladder_slips_alike_on_a_tile_map_and_on_two_boxes() {
    let (apart, end) = ladders().unwrap();
    assert!(apart < 1e-3 && (end.y - 1.1).abs() < 0.01, "{apart} {end}");
}
