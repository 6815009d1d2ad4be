//! Two hulls of points, each with a radius, by trying every direction that could part them.

use glam::{DQuat, DVec3, I64Vec3, Quat, Vec3};
use jostle_geometry::{Aabb3, Pose3, Shape3};
use jostle_narrow::Relation;
use jostle_scenes::Random;
use num_rational::Ratio;

/// The hull of some points, grown by a radius.
#[derive(Clone, Debug)]
pub struct Figure {
    pub shape: Shape3,
    pub points: Vec<Vec3>,
    pub radius: f32,
}

impl Figure {
    pub fn new(points: Vec<Vec3>, radius: f32) -> Self {
        let shape = match points[..] {
            [center] => Shape3::sphere_at(center, radius),
            [a, b] => Shape3::capsule(a, b, radius),
            _ => Shape3::convex_hull(&points),
        };
        Self {
            shape: shape.unwrap(),
            points,
            radius,
        }
    }

    pub fn of_box(min: Vec3, max: Vec3) -> Self {
        let corner =
            |bits: usize| Vec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
        Self {
            shape: Shape3::aabb(Aabb3::new(min, max)).unwrap(),
            points: (0..8).map(corner).collect(),
            radius: 0.0,
        }
    }

    /// One of whole numbers up to 3, each times `scale`. Many are flat, or have points on their edges and faces.
    pub fn whole(random: &mut Random, scale: f32) -> Self {
        let kind = random.below(9);
        let radius = if kind < 2 { random.below(3) } else { 0 };
        let mut point = || whole(random, 4) * scale;
        if kind == 8 {
            let [a, b] = [point(), point()];
            return Self::of_box(a.min(b), a.max(b));
        }
        Self::new((0..=kind).map(|_| point()).collect(), radius as f32 * scale)
    }

    /// One of any kind, about as large as 2.
    pub fn any(random: &mut Random) -> Self {
        let center = random.point3(-0.5, 0.5) * random.below(2) as f32;
        let size = random.point3(0.05, 1.0);
        match random.below(10) {
            0 => Self::new(vec![center], size.x),
            1 | 2 => Self::new(
                vec![center - size, center + size],
                size.x * random.below(4).min(1) as f32,
            ),
            3..=5 => Self::of_box(center - size, center + size),
            6 => Self::new(
                (0..3 + random.below(3))
                    .map(|_| random.point(-1.0, 1.0).extend(center.z))
                    .collect(),
                0.0,
            ),
            _ => Self::new(
                (0..3 + random.below(8))
                    .map(|_| center + random.direction3() * size)
                    .collect(),
                0.0,
            ),
        }
    }

    pub fn at(&self, pose: Pose3) -> Placed {
        let turn = DQuat::from_array(pose.rotation().to_array().map(f64::from)).normalize();
        let place = |point: &Vec3| pose.position().as_dvec3() + turn * point.as_dvec3();
        Placed {
            points: self.points.iter().map(place).collect(),
            radius: self.radius.into(),
        }
    }
}

pub fn whole(random: &mut Random, below: usize) -> Vec3 {
    [(); 3].map(|()| random.below(below) as f32).into()
}

/// A pose near the origin. Many have a quarter turn or none, or all but that, which makes edges and faces parallel.
pub fn any_pose(random: &mut Random, reach: f32) -> Pose3 {
    let quarter = Quat::from_vec4(Vec3::AXES[random.below(3)].extend(1.0)).normalize();
    let hair = random.direction3() * 0.1_f32.powf(random.between(2.0, 8.0));
    let rotation = match random.below(8) {
        0 => Quat::IDENTITY,
        1 => quarter,
        2 | 3 => Quat::from_vec4(hair.extend(1.0)),
        4 => Quat::from_rotation_y(random.between(0.0, 6.0)),
        _ => random.rotation(),
    };
    Pose3::new(random.point3(-reach, reach), rotation)
}

#[derive(Clone)]
pub struct Placed {
    pub points: Vec<DVec3>,
    pub radius: f64,
}

impl Placed {
    pub fn point(point: Vec3) -> Self {
        Self {
            points: vec![point.as_dvec3()],
            radius: 0.0,
        }
    }

    pub fn moved(&self, motion: DVec3) -> Self {
        Self {
            points: self.points.iter().map(|point| point + motion).collect(),
            ..*self
        }
    }

    pub fn gap_along(&self, other: &Self, normal: DVec3) -> f64 {
        let reach = |placed: &Self, way: DVec3| {
            placed
                .points
                .iter()
                .map(|point| point.dot(way))
                .fold(f64::MIN, f64::max)
                + placed.radius
        };
        -reach(self, normal) - reach(other, -normal)
    }

    /// The distance, or the depth with a minus sign.
    pub fn gap(&self, other: &Self) -> f64 {
        let ways = directions(&self.points, &other.points, DVec3::AXES, DVec3::cross);
        let gaps = ways
            .into_iter()
            .filter_map(DVec3::try_normalize)
            .map(|way| self.gap_along(other, way));
        gaps.fold(f64::MIN, f64::max)
    }
}

/// The normals of all faces, edges and corners that the difference of two hulls can have nearest to the origin.
fn directions<V>(a: &[V], b: &[V], axes: [V; 3], cross: fn(V, V) -> V) -> Vec<V>
where
    V: Copy + std::ops::Sub<Output = V> + std::ops::Neg<Output = V>,
{
    let mut ways = Vec::new();
    let mut edges = axes.to_vec();
    for (own, other) in [(a, b), (b, a)] {
        for (count, &from) in own.iter().enumerate() {
            ways.extend(other.iter().map(|&point| point - from));
            for &to in &own[..count] {
                edges.push(to - from);
                ways.extend(
                    other
                        .iter()
                        .map(|&point| cross(to - from, cross(point - from, to - from))),
                );
            }
        }
    }
    for (count, &edge) in edges.iter().enumerate() {
        ways.extend(edges[..count].iter().map(|&other| cross(edge, other)));
    }
    ways.iter().flat_map(|&way| [way, -way]).collect()
}

/// The relation of figures of whole numbers, in rational arithmetic.
pub fn exact_relation(a: &Figure, b: &Figure, offset: Vec3) -> Relation {
    let of_a: Vec<I64Vec3> = a.points.iter().map(|point| point.as_i64vec3()).collect();
    let of_b: Vec<I64Vec3> = b
        .points
        .iter()
        .map(|&point| (point + offset).as_i64vec3())
        .collect();
    let signed_square = |way: I64Vec3| {
        let gap = of_b.iter().map(|point| point.dot(way)).min()?
            - of_a.iter().map(|point| point.dot(way)).max()?;
        (way != I64Vec3::ZERO).then(|| Ratio::new_raw(gap * gap.abs(), way.length_squared()))
    };
    let squared = directions(&of_a, &of_b, I64Vec3::AXES, I64Vec3::cross)
        .into_iter()
        .filter_map(signed_square)
        .max();
    match squared
        .unwrap()
        .cmp(&Ratio::from(((a.radius + b.radius) as i64).pow(2)))
    {
        std::cmp::Ordering::Less => Relation::Overlapping,
        std::cmp::Ordering::Equal => Relation::Touching,
        std::cmp::Ordering::Greater => Relation::Apart,
    }
}
