//! Random calls of every kind. What they are depends only on the seed and on what the world shows.

use std::fmt::Write;

use jostle::*;
use jostle_scenes::Random;

use super::kinds::{Kind, Shapes};

pub const SIDE: f32 = 16.0;

#[derive(Clone)]
pub struct Game<S> {
    pub random: Random,
    shapes: Vec<S>,
    /// Where the box of the bodies begins.
    corner: DVec3,
    has_fast_bodies: bool,
}

impl<S> Game<S> {
    /// By its seed, the world wraps or not, and has fast bodies or not.
    pub fn start<const D: usize, P: Kind<S>>(seed: u64, bodies: usize) -> (Self, WorldOf<S, D, P>)
    where
        S: Shapes<D>,
    {
        println!("{}, seed {seed}", P::NAME);
        Self::start_with(Options::default(), seed, bodies)
    }

    pub fn start_with<const D: usize, P: Kind<S>>(
        options: Options,
        seed: u64,
        bodies: usize,
    ) -> (Self, WorldOf<S, D, P>)
    where
        S: Shapes<D>,
    {
        let far = if P::NAME.starts_with("wide") {
            3e9
        } else {
            0.0
        };
        let mut game = Self {
            random: Random::new(seed),
            shapes: S::every_kind(),
            corner: DVec3::splat(far),
            has_fast_bodies: seed % 4 < 2,
        };
        let mut world = WorldOf::with_options(options);
        if seed % 2 == 1 {
            world.set_period([Some(P::length(SIDE)); D]).unwrap();
        }
        for _ in 0..bodies {
            world.insert(game.body()).unwrap();
        }
        (game, world)
    }

    pub fn position(&mut self) -> DVec3 {
        self.corner + (self.random.point3(0.0, SIDE) * Vec3::new(1.0, 1.0, 0.25)).as_dvec3()
    }

    pub fn pose<P: Kind<S>>(&mut self) -> P
    where
        S: Geometry,
    {
        P::pose(self.position(), self.angle())
    }

    fn angle(&mut self) -> f32 {
        self.random.between(-3.0, 3.0) * self.random.below(2) as f32
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.random.below(count) == 0
    }

    pub fn shape(&mut self) -> S
    where
        S: Clone,
    {
        self.shapes[self.random.below(self.shapes.len())].clone()
    }

    pub fn body<const D: usize, P: Kind<S>>(&mut self) -> Body<S, P>
    where
        S: Shapes<D>,
    {
        P::body(self.shape(), self.pose())
            .with_tag(self.random.below(1 << 20) as u64)
            .with_static(self.one_in(5))
            .with_sensor(self.one_in(10))
            .with_active(!self.one_in(12))
            .with_fast(self.one_in(8) && self.has_fast_bodies)
            .with_swept_turns(self.one_in(30) && self.has_fast_bodies)
            .with_layers(1 << [0, 0, 1, 63][self.random.below(4)])
            .with_layer_mask(if self.one_in(6) { 0b11 } else { u64::MAX })
            .with_mass([1.0, 1.0, 2.5, f32::INFINITY][self.random.below(4)])
            .with_one_way(S::way(if self.one_in(12) { Vec3::Y } else { Vec3::ZERO }))
    }

    /// Some changes to the bodies. It returns what the calls have.
    pub fn edit<const D: usize, P: Kind<S>>(&mut self, world: &mut WorldOf<S, D, P>) -> String
    where
        S: Shapes<D>,
    {
        let mut answers = String::new();
        // Quiet frames take other ways than busy ones.
        let rarity = [1, 1, 12][self.random.below(3)];
        for (id, body) in Vec::from_iter(world.bodies()) {
            let step = self.random.point3(-0.8, 0.8);
            let near = body.pose().coordinates() + step.as_dvec3();
            match self.random.below(60 * rarity) {
                0 => drop(world.remove(id).unwrap()),
                1 => write!(answers, "{:?}", world.insert(self.body())).unwrap(),
                2 => world.update(id, |_| self.body()).unwrap(),
                3 => world
                    .update(id, |body| body.with_tag(7).with_layers(2))
                    .unwrap(),
                4 => world.set_active(id, !body.is_active()).unwrap(),
                5 => world.teleport(id, self.pose::<P>()).unwrap(),
                6 => world
                    .teleport(id, self.pose::<P>())
                    .and(world.set_position(id, P::point_at(near)))
                    .unwrap(),
                7..11 => world.set_position(id, P::point_at(near)).unwrap(),
                11..18 => world.set_pose(id, P::pose(near, self.angle())).unwrap(),
                _ => {}
            }
            if self.one_in(3 * rarity) {
                S::dig(
                    world,
                    id,
                    [self.random.below(3) as u32, self.random.below(2) as u32],
                );
            }
            if id.index() % 8 == 0 && rarity == 1 {
                write!(
                    answers,
                    "{:?}",
                    world.move_and_slide(id, S::way(step * 0.3 - Vec3::Y), S::walking())
                )
                .unwrap();
            }
        }
        if self.one_in(5) {
            write!(answers, "{:?}", world.relax(3)).unwrap();
        }
        answers
    }

    /// A change to the rules, now and then.
    pub fn rule<const D: usize, P: Kind<S>>(&mut self, world: &mut WorldOf<S, D, P>)
    where
        S: Shapes<D>,
    {
        match self.random.below(12) {
            0 => world.set_touching_is_contact(self.one_in(2)),
            1 => world
                .set_manifold_margin(self.one_in(2).then_some(0.1))
                .unwrap(),
            2 => world.keep_history(self.random.below(6)),
            _ => {}
        }
    }
}

/// All that can be read of a world. Unlike `==`, its text tells the two zeros apart.
pub fn everything<S: Shapes<D>, const D: usize, P: Kind<S>>(
    world: &WorldOf<S, D, P>,
) -> Vec<String> {
    let frame = world.frame();
    let ids = || world.bodies().map(|(id, _)| id);
    let past = |back: f64| {
        world
            .at(frame as f64 - back)
            .map(|past| Vec::from_iter(past.bodies()))
    };
    vec![
        format!(
            "{frame} {:?} {:?}",
            world.period(),
            Vec::from_iter(world.bodies())
        ),
        format!(
            "{:?} {:?}",
            world.contacts(),
            Vec::from_iter(ids().flat_map(|id| world.contacts_of(id)))
        ),
        format!("{:?} {:?}", world.events(), world.previous_indices()),
        format!(
            "{:?} {:?}",
            world.manifolds(),
            Vec::from_iter(ids().map(|id| world.first_hit(id)))
        ),
        format!("{:?}", [0.0, 1.5, 3.0].map(past)),
        format!(
            "{:?}",
            [0, frame.saturating_sub(2)].map(|frame| world.changes_since(frame))
        ),
    ]
}

#[track_caller]
pub fn assert_same<S: Shapes<D>, const D: usize, P: Kind<S>>(
    a: &WorldOf<S, D, P>,
    b: &WorldOf<S, D, P>,
) {
    for (a, b) in everything(a).into_iter().zip(everything(b)) {
        let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
        let around =
            |text: &str| text[same.saturating_sub(150)..text.len().min(same + 100)].to_owned();
        assert!(a == b, "they differ:\n{}\n{}", around(&a), around(&b));
    }
}
