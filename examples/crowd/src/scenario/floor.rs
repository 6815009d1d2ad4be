//! The walkable area, and the walls around it.

use jostle::{Aabb2, Body, Filter, Pose, Ray, Relation, Shape, Vec2, World};

use crate::error::SetupError;

const LARGEST_AREA: f32 = 64e6;
/// Up to here, `f32` holds a position to a few millimetres.
const LONGEST_SIDE: f32 = 50e3;
const SHORTEST_SIDE: f32 = 0.2;
/// A slanted wall is cut up until its bounding box is no thicker than this.
const THICKEST_BOUNDS: f32 = 4.0;
/// A narrower crack between two parts of the floor is taken for a drawing error, and is no wall.
const THINNEST_WALL: f32 = 0.004;

pub type Ring = Vec<Vec2>;

pub struct Floor {
    pub shape: Shape,
    pub bounds: Aabb2,
    /// The closed rings of each part, to be filled by the even-odd rule.
    pub outlines: Vec<Vec<Ring>>,
    pub walls: Vec<[Vec2; 2]>,
}

impl Floor {
    /// The union of `parts`, which may abut or overlap.
    pub fn new(parts: Vec<Shape>) -> Result<Self, SetupError> {
        if parts.is_empty() {
            return Err(SetupError::NoFloor);
        }
        let outlines = parts.iter().map(Shape::outline).collect::<Result<_, _>>()?;
        let is_one_part = parts.len() == 1;
        let shape = if is_one_part {
            parts[0].clone()
        } else {
            Shape::compound(parts)?
        };
        let bounds = shape.bounds(Pose::IDENTITY);
        let size = bounds.size();
        if size.element_product() > LARGEST_AREA || size.max_element() > LONGEST_SIDE {
            return Err(SetupError::FloorTooLarge(size.x, size.y));
        }
        if size.max_element() < SHORTEST_SIDE {
            return Err(SetupError::FloorTooSmall(size.x, size.y));
        }
        let mut floor = Self {
            shape,
            bounds,
            outlines,
            walls: Vec::new(),
        };
        let edges = (floor.outlines.iter().flatten()).flat_map(|ring| ring.windows(2));
        floor.walls = edges.flat_map(|ends| cut_up([ends[0], ends[1]])).collect();
        if !is_one_part {
            floor.walls = floor.outer_stretches()?;
        }
        Ok(floor)
    }

    pub fn relation_to(&self, shape: &Shape) -> Relation {
        jostle::relate(shape, Pose::IDENTITY, &self.shape, Pose::IDENTITY)
    }

    pub fn holds(&self, point: Vec2) -> bool {
        holds(&self.shape, point)
    }

    /// The stretches of the parts' edges that do not have floor on both sides.
    fn outer_stretches(&self) -> Result<Vec<[Vec2; 2]>, SetupError> {
        let mut edges = World::new();
        for &[from, to] in &self.walls {
            edges.insert(Body::new(Shape::segment(from, to)?, Pose::IDENTITY).with_static(true))?;
        }
        let mut stretches = Vec::new();
        for &[from, to] in &self.walls {
            let along = to - from;
            let side = along.perp().normalize_or_zero() * THINNEST_WALL;
            // What lies beside an edge changes only where a ray along that side meets another edge.
            let rays = [side, -side].map(|side| Ray::new(from + side, along));
            let hits = rays
                .iter()
                .flat_map(|&ray| edges.cast_ray_all(ray, 1.0, Filter::ALL));
            let mut cuts: Vec<f32> = hits.map(|hit| hit.t()).chain([0.0, 1.0]).collect();
            cuts.sort_by(f32::total_cmp);
            for cut in cuts.windows(2) {
                let middle = cut[0].midpoint(cut[1]);
                let is_seam = rays.iter().all(|ray| self.holds(ray.point_at(middle)));
                if !is_seam && (cut[1] - cut[0]) * along.length() > THINNEST_WALL {
                    stretches.push([from.lerp(to, cut[0]), from.lerp(to, cut[1])]);
                }
            }
        }
        Ok(stretches)
    }
}

pub fn holds(shape: &Shape, point: Vec2) -> bool {
    jostle::relate(&Shape::default(), point, shape, Pose::IDENTITY) != Relation::Apart
}

fn cut_up([from, to]: [Vec2; 2]) -> impl Iterator<Item = [Vec2; 2]> {
    let pieces = ((to - from).abs().min_element() / THICKEST_BOUNDS)
        .ceil()
        .max(1.0);
    let point = move |index: u32| match index as f32 / pieces {
        1.0 => to,
        share => from + (to - from) * share,
    };
    (0..pieces as u32).map(move |index| [point(index), point(index + 1)])
}
