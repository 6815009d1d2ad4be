//! Evenly spaced nodes over the floor, each of which knows how far the nearest wall is.

use jostle::{Aabb2, IVec2, ShapeKind, Vec2};

use crate::scenario::{Floor, Parameters};

/// Each divides a metre, so that the nodes sit evenly in the cells of a grid map.
const SPACINGS: [f32; 5] = [0.1, 0.125, 0.25, 0.5, 1.0];
/// The spacing is the finest that needs no more nodes than this. Narrow doors need fine nodes, but
/// on a grid map none is narrower than a metre.
const NODES_OF_A_PLAN: f32 = 16e6;
const NODES_OF_A_GRID: f32 = 4e6;
/// Clearances are whole centimetres up to this many, rounded down.
const FARTHEST: u8 = 150;
/// Through a narrower gap one has to squeeze.
const SHOULDER_ROOM: f32 = 0.6;

pub struct Lattice {
    /// Where the first node is. The outermost nodes lie off the floor.
    first: Vec2,
    pub spacing: f32,
    size: IVec2,
    nodes: Vec<Node>,
    least_clearance: u8,
    radius: f32,
}

#[derive(Clone, Copy)]
struct Node {
    clearance: u8,
    /// How many walls may be in sight of someone for whom this is the nearest node.
    walls: u8,
    /// Whether it lies in a gap without [`SHOULDER_ROOM`].
    is_tight: bool,
}

impl Lattice {
    pub const BYTES_A_NODE: usize = size_of::<Node>();

    /// The spacing of the nodes over `floor`, and how many there are on each axis.
    pub fn layout(floor: &Floor) -> (f32, IVec2) {
        let (finest, most) = match floor.shape.kind() {
            ShapeKind::Tiles { .. } => (0.25, NODES_OF_A_GRID),
            _ => (0.0, NODES_OF_A_PLAN),
        };
        let extent = floor.bounds.size();
        let fits =
            |&spacing: &f32| spacing >= finest && (extent / spacing).element_product() <= most;
        let spacing = SPACINGS.into_iter().find(fits).unwrap_or(1.0);
        (spacing, (extent / spacing).ceil().as_ivec2() + 2)
    }

    pub fn over(floor: &Floor, model: &Parameters) -> Self {
        let (spacing, size) = Self::layout(floor);
        let open = Node {
            clearance: FARTHEST,
            walls: 0,
            is_tight: false,
        };
        let mut lattice = Self {
            first: floor.bounds.min() - spacing / 2.0,
            spacing,
            size,
            nodes: vec![open; size.x as usize * size.y as usize],
            least_clearance: (model.radius.max(spacing / 2.0) * 100.0 - 0.01).ceil() as u8,
            radius: model.radius,
        };
        for &wall in &floor.walls {
            lattice.note_wall(wall, model.sight);
        }
        // A wall that runs midway between two nodes leaves both with room, but one is inside it.
        for node in lattice.nodes_in(floor.bounds) {
            let index = lattice.index(node);
            if lattice.nodes[index].clearance == lattice.least_clearance
                && !floor.holds(lattice.position(node))
            {
                lattice.nodes[index].clearance = 0;
            }
        }
        // The outermost nodes have no room, so that every node with room has four neighbours.
        let rows = (0..size.x).flat_map(|x| [0, size.y - 1].map(|y| IVec2::new(x, y)));
        let columns = (0..size.y).flat_map(|y| [0, size.x - 1].map(|x| IVec2::new(x, y)));
        for node in rows.chain(columns) {
            let index = lattice.index(node);
            lattice.nodes[index].clearance = 0;
        }
        for node in lattice.nodes_in(floor.bounds) {
            let index = lattice.index(node);
            lattice.nodes[index].is_tight = lattice.has_room(index) && lattice.is_hemmed_in(node);
        }
        lattice
    }

    /// Whether no node nearby has shoulder room.
    fn is_hemmed_in(&self, node: IVec2) -> bool {
        // The middle of a gap may lie between two nodes.
        let enough = (SHOULDER_ROOM - self.spacing) / 2.0 - 0.001;
        let is_roomy = |node: IVec2| self.clearance(self.index(node)) >= enough;
        let near = Aabb2::from_center(self.position(node), Vec2::splat(SHOULDER_ROOM));
        !is_roomy(node) && !self.nodes_in(near).any(is_roomy)
    }

    fn note_wall(&mut self, [from, to]: [Vec2; 2], sight: f32) {
        let along = to - from;
        // A person is at most half a cell's diagonal from the nearest node.
        let range = sight.max(f32::from(FARTHEST) * 0.01) + self.spacing * 0.71;
        for node in self.nodes_in(Aabb2::new(from.min(to) - range, from.max(to) + range)) {
            let offset = self.position(node) - from;
            let share = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
            let distance = offset.distance(along * share);
            let index = self.index(node);
            let node = &mut self.nodes[index];
            // The tenth of a millimetre keeps a whole number from being rounded down.
            node.clearance = node.clearance.min((distance * 100.0 + 0.01) as u8);
            node.walls = node.walls.saturating_add((distance <= range).into());
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn index(&self, node: IVec2) -> usize {
        node.y as usize * self.size.x as usize + node.x as usize
    }

    pub fn position(&self, node: IVec2) -> Vec2 {
        self.first + node.as_vec2() * self.spacing
    }

    /// The least of the four nodes around `point`, and how far toward the greatest the point lies.
    pub fn cell_of(&self, point: Vec2) -> (IVec2, Vec2) {
        let scaled = (point - self.first) / self.spacing;
        let node = scaled.as_ivec2().clamp(IVec2::ZERO, self.size - 2);
        (node, scaled - node.as_vec2())
    }

    /// The nodes within `region`, but for the outermost.
    pub fn nodes_in(&self, region: Aabb2) -> impl Iterator<Item = IVec2> + use<> {
        let scaled = |corner: Vec2| (corner - self.first) / self.spacing;
        let low = scaled(region.min()).ceil().as_ivec2().max(IVec2::ONE);
        let high = scaled(region.max()).floor().as_ivec2().min(self.size - 2);
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }

    /// The nodes before and after one along x, and then along y. It must not be an outermost one.
    pub fn around(&self, index: usize) -> [[usize; 2]; 2] {
        let row = self.size.x as usize;
        [[index - 1, index + 1], [index - row, index + row]]
    }

    /// No wall is nearer to the node than this.
    pub fn clearance(&self, index: usize) -> f32 {
        f32::from(self.nodes[index].clearance) * 0.01
    }

    pub fn is_tight(&self, index: usize) -> bool {
        self.nodes[index].is_tight
    }

    /// A door of this width is sure to have a node with room.
    pub fn narrowest_door(&self) -> f32 {
        (2.0 * self.radius).max(self.spacing) + self.spacing
    }

    /// No wall is nearer to `point` than this, which may be negative.
    pub fn clearance_at(&self, point: Vec2) -> f32 {
        let nearest = self.nearest(point);
        self.clearance(self.index(nearest)) - point.distance(self.position(nearest))
    }

    /// At most this many walls are in sight of `point`.
    pub fn walls_in_sight(&self, point: Vec2) -> u8 {
        self.nodes[self.index(self.nearest(point))].walls
    }

    fn nearest(&self, point: Vec2) -> IVec2 {
        let scaled = (point - self.first) / self.spacing + 0.5;
        scaled.as_ivec2().clamp(IVec2::ONE, self.size - 2)
    }

    /// Whether a person fits at the node, if it is on the floor. No wall passes between two such
    /// nodes that are next to each other, so a way that starts on the floor stays on it.
    pub fn has_room(&self, index: usize) -> bool {
        self.nodes[index].clearance >= self.least_clearance
    }
}
