//! Frames of a wide world and of one that wraps around, against the same in a plain one.

use std::array;

use jostle::{
    Body, DVec2, DVec3, Dimension, Placement, Pose, Pose3, Shape, Shape3, Strategy, Vec2, WidePose,
    WidePose3, WorldOf,
};
use jostle_scenes::{
    Mix, ParticleScene, Random, Recipe, Solid, SolidScene, TILES_A_SIDE, caves, space_frames,
};

use crate::cell_list::CellList;
use crate::race::{Entrant, Tally, nearly_same_pairs, print_head, race};
use crate::settings::Settings;
use crate::worlds::{VALID, posed_in_turn, shape_scene};

const FAR: f64 = 1e9;
const BODIES: usize = 100_000;

/// The bodies, and in each frame the poses of the first ones.
struct Play<S: Kind<D>, const D: usize> {
    bodies: Vec<Body<S>>,
    frames: Vec<Vec<S::Pose>>,
    period: [f32; D],
    /// For each body, where the wide world has its origin.
    origins: Vec<[f64; D]>,
}

trait Kind<const D: usize>: Dimension<D, Vector: From<[f32; D]>> {
    fn position(pose: &Self::Pose) -> [f32; D];
    fn moved(pose: Self::Pose, origin: [f64; D]) -> Self::WidePose;
    fn of_radius(radius: f32) -> Self;
}

impl Kind<2> for Shape {
    fn position(pose: &Pose) -> [f32; 2] {
        pose.position().into()
    }

    fn moved(pose: Pose, origin: [f64; 2]) -> WidePose {
        WidePose::from(pose).with_position(DVec2::from(origin) + pose.position().as_dvec2())
    }

    fn of_radius(radius: f32) -> Self {
        Self::circle(radius).expect(VALID)
    }
}

impl Kind<3> for Shape3 {
    fn position(pose: &Pose3) -> [f32; 3] {
        pose.position().into()
    }

    fn moved(pose: Pose3, origin: [f64; 3]) -> WidePose3 {
        WidePose3::from(pose).with_position(DVec3::from(origin) + pose.position().as_dvec3())
    }

    fn of_radius(radius: f32) -> Self {
        Self::sphere(radius).expect(VALID)
    }
}

pub fn against_plain(settings: &Settings) -> Vec<Tally> {
    let mut tallies = [
        Tally::new("A wide world, against a plain one", 1.0 / 1.25, 1.0 / 1.25),
        Tally::new(
            "A world that wraps, against an open one",
            1.0 / 1.15,
            1.0 / 1.15,
        ),
    ];
    print_head("plain", "wide or wrapping", "ns a body");
    let mut in_plane = |name: &str, play: &dyn Fn() -> Play<Shape, 2>| {
        if settings.includes(name) {
            play().run(name, settings, &mut tallies);
        }
    };
    in_plane("circles", &|| shaped("uniform", Mix::Circles));
    in_plane("polygons", &|| shaped("uniform", Mix::Both));
    in_plane("slow", &|| shaped("slow", Mix::Both));
    in_plane("resting", &|| shaped("resting", Mix::Both));
    in_plane("islands", &islands);
    in_plane("bullets", &bullets);
    in_plane("caves", &in_caves);
    in_plane("grains", &|| grains(1));
    let mut in_space = |name: &str, play: &dyn Fn() -> Play<Shape3, 3>| {
        if settings.includes(name) {
            play().run(name, settings, &mut tallies);
        }
    };
    in_space("grains3", &|| grains(1));
    in_space("leaping3", &|| grains(30));
    in_space("solids", &|| {
        let scene = SolidScene::new(&space_frames(Recipe::new(20_000)), &Solid::ALL, 64, 1);
        Play::new(scene.shapes, scene.poses)
    });
    tallies.into()
}

fn shaped(scene: &str, mix: Mix) -> Play<Shape, 2> {
    let scene = shape_scene(scene, BODIES, mix);
    Play::new(scene.shapes, scene.poses)
}

/// Sixteen scenes that lie side by side, and in the wide world 10⁸ apart.
fn islands() -> Play<Shape, 2> {
    let scene = shape_scene("uniform", BODIES / 16, Mix::Both);
    let island = Play::new(scene.shapes.clone(), scene.poses);
    let cells = || (0..16).map(|cell| Vec2::new((cell % 4) as f32, (cell / 4) as f32));
    let frame = |poses: &Vec<Pose>| {
        let corners = cells().map(|cell| cell * (island.period[0] + 8.0));
        let moved = |corner| {
            poses
                .iter()
                .map(move |pose| pose.with_position(pose.position() + corner))
        };
        corners.flat_map(moved).collect()
    };
    let shapes = cells().flat_map(|_| scene.shapes.clone()).collect();
    let mut play = Play::new(shapes, island.frames.iter().map(frame).collect());
    let origin = |cell: Vec2| (cell.as_dvec2() * 1e8).to_array();
    play.origins = cells()
        .flat_map(|cell| vec![origin(cell); scene.shapes.len()])
        .collect();
    play
}

/// One body in twenty is fast.
fn bullets() -> Play<Shape, 2> {
    let mut play = shaped("uniform", Mix::Circles);
    for body in play.bodies.iter_mut().step_by(20) {
        *body = body.clone().with_fast(true);
    }
    play
}

/// Circles on a map that fills the period.
fn in_caves() -> Play<Shape, 2> {
    let mut random = Random::new(3);
    let side = TILES_A_SIDE as f32;
    let circles: Vec<_> = (0..BODIES / 2)
        .map(|_| (random.point(0.0, side), random.point(-0.2, 0.2)))
        .collect();
    let frame = |time: f32| {
        circles
            .iter()
            .map(|&(start, step)| Pose::at(start + step * time))
            .collect()
    };
    let mut play = Play::new(
        vec![Shape::of_radius(0.3); circles.len()],
        [0.0, 1.0, 2.0, 1.0].map(frame).into(),
    );
    let map = Shape::tiles(caves(), Vec2::ONE).expect(VALID);
    play.bodies
        .push(Body::new(map, Vec2::ZERO).with_static(true));
    play.origins.push(play.origins[0]);
    play.period = [side; 2];
    play
}

/// It takes one frame of their drift in so many.
fn grains<S: Kind<D>, const D: usize>(stride: usize) -> Play<S, D> {
    let mut cells = CellList::<D>::default();
    let scene = ParticleScene::grains(BODIES, |positions, radii| {
        cells.pairs(positions, radii, 0.0).to_vec()
    });
    let poses = |frame: Vec<[f32; D]>| {
        frame
            .into_iter()
            .map(|at| S::Vector::from(at).into())
            .collect()
    };
    let frames = scene.frames(60).into_iter().step_by(stride).map(poses);
    Play::new(
        scene
            .radii
            .iter()
            .map(|&radius| S::of_radius(radius))
            .collect(),
        frames.collect(),
    )
}

impl<S: Kind<D>, const D: usize> Play<S, D> {
    /// The period is the extent of the positions, so bodies do meet across the border.
    fn new(shapes: Vec<S>, frames: Vec<Vec<S::Pose>>) -> Self {
        let extent = |axis: usize| {
            let all = || frames[0].iter().map(|pose| S::position(pose)[axis]);
            all().fold(f32::MIN, f32::max) - all().fold(f32::MAX, f32::min)
        };
        let posed = shapes.into_iter().zip(&frames[0]);
        Self {
            bodies: posed.map(|(shape, &pose)| Body::new(shape, pose)).collect(),
            period: array::from_fn(extent),
            origins: vec![[FAR; D]; frames[0].len()],
            frames,
        }
    }

    fn run(&self, name: &str, settings: &Settings, tallies: &mut [Tally; 2]) {
        let far = |(&pose, &origin): (&S::Pose, &[f64; D])| S::moved(pose, origin);
        let wide_frames: Vec<Vec<_>> = self
            .frames
            .iter()
            .map(|poses| poses.iter().zip(&self.origins).map(far).collect())
            .collect();
        let wide_body = |(body, &origin): (&Body<S>, _)| {
            body.clone().with_wide_pose(S::moved(body.pose(), origin))
        };
        let wide_bodies = self.bodies.iter().zip(&self.origins).map(wide_body);
        let mut entrants = [
            entrant(settings, [None; D], self.bodies.clone(), &self.frames),
            entrant(settings, [None; D], wide_bodies.collect(), &wide_frames),
            entrant(
                settings,
                self.period.map(Some),
                self.bodies.clone(),
                &self.frames,
            ),
        ];
        let times = race(
            &mut entrants,
            self.frames.len(),
            settings.budget(),
            |answers| {
                nearly_same_pairs(&answers[..2], 1e-4);
                // The border adds pairs.
                nearly_same_pairs(answers, 0.1);
            },
        );
        let [plain, wide, wrapping] =
            [0, 1, 2].map(|entrant| times[entrant].each(self.bodies.len()));
        tallies[0].compare(&format!("{name}, wide"), plain, wide);
        tallies[1].compare(&format!("{name}, wrapping"), plain, wrapping);
    }
}

fn entrant<'a, S: Dimension<D>, const D: usize, P: Placement<S>>(
    settings: &Settings,
    period: [Option<P::Real>; D],
    bodies: Vec<Body<S, P>>,
    frames: &'a [Vec<P>],
) -> Entrant<'a> {
    let mut world = WorldOf::<S, D, P>::with_options(settings.options(Strategy::Auto));
    world.set_period(period).expect(VALID);
    let mut ids = world.insert_many(bodies).expect(VALID);
    ids.truncate(frames[0].len());
    posed_in_turn(world, ids, frames)
}
