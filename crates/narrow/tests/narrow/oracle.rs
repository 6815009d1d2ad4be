//! Relations in rational arithmetic, from borders alone: no convex pieces and no separating axes.

use std::cmp::Ordering;

use jostle_narrow::Relation;
use num_rational::Ratio;

use crate::figures::{Figure, Point, cells};

type Q = Ratio<i128>;
type P = [Q; 2];
type Edge = [P; 2];

/// The points within `radius` of `edges`, and if it is an area also those inside them.
pub struct Region {
    edges: Vec<Edge>,
    radius: Q,
    is_area: bool,
}

fn q(whole: i32) -> Q {
    Q::from_integer(whole.into())
}

fn minus(a: P, b: P) -> P {
    [a[0] - b[0], a[1] - b[1]]
}

fn dot(a: P, b: P) -> Q {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: P, b: P) -> Q {
    a[0] * b[1] - a[1] * b[0]
}

fn at([from, to]: Edge, share: Q) -> P {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

/// The share of the edge at which it is nearest to `point`.
fn nearest_share([from, to]: Edge, point: P) -> Q {
    let along = minus(to, from);
    if from == to {
        q(0)
    } else {
        (dot(minus(point, from), along) / dot(along, along)).clamp(q(0), q(1))
    }
}

fn squared_distance_to(edge: Edge, point: P) -> Q {
    let gap = minus(at(edge, nearest_share(edge, point)), point);
    dot(gap, gap)
}

/// The share of `a` at which it crosses `b` at a point inside both.
fn crossing(a: Edge, b: Edge) -> Option<Q> {
    let u = minus(a[1], a[0]);
    let v = minus(b[1], b[0]);
    let between = minus(b[0], a[0]);
    let shares =
        (cross(u, v) != q(0)).then(|| [v, u].map(|other| cross(between, other) / cross(u, v)))?;
    shares
        .iter()
        .all(|&share| q(0) < share && share < q(1))
        .then_some(shares[0])
}

fn squared_distance(a: Edge, b: Edge) -> Q {
    let of_ends = [(a, b[0]), (a, b[1]), (b, a[0]), (b, a[1])]
        .map(|(edge, end)| squared_distance_to(edge, end));
    if crossing(a, b).is_some() {
        q(0)
    } else {
        of_ends.into_iter().min().unwrap()
    }
}

fn midpoints(mut values: Vec<Q>) -> Vec<Q> {
    values.sort();
    values.dedup();
    values.windows(2).map(|two| (two[0] + two[1]) / 2).collect()
}

impl Region {
    pub fn new(figure: &Figure, offset: Point) -> Self {
        let ring = |ring: &[Point]| {
            (0..ring.len())
                .map(|i| [ring[i], ring[(i + 1) % ring.len()]])
                .collect::<Vec<_>>()
        };
        let boxed = |[a, b]: [Point; 2]| ring(&[a, [b[0], a[1]], b, [a[0], b[1]]]);
        let (edges, radius, is_area) = match figure {
            &Figure::Round(ends, radius) => (vec![ends], radius, false),
            &Figure::Box([a, b]) if a[0] == b[0] || a[1] == b[1] => (vec![[a, b]], 0, false),
            &Figure::Box(corners) => (boxed(corners), 0, true),
            Figure::Polygon(rings) => (
                rings.iter().flat_map(|corners| ring(corners)).collect(),
                0,
                true,
            ),
            Figure::Polyline(points) => (
                points.windows(2).map(|two| [two[0], two[1]]).collect(),
                0,
                false,
            ),
            &Figure::Cells { bits, .. } => {
                let all: Vec<_> = cells(bits).flat_map(boxed).collect();
                (
                    all.iter()
                        .copied()
                        .filter(|&[a, b]| !all.contains(&[b, a]))
                        .collect(),
                    0,
                    true,
                )
            }
        };
        let edges = edges
            .into_iter()
            .map(|edge| edge.map(|[x, y]| [q(x + offset[0]), q(y + offset[1])]))
            .collect();
        Self {
            edges,
            radius: q(radius),
            is_area,
        }
    }

    fn is_on_border(&self, point: P) -> bool {
        self.edges
            .iter()
            .any(|&edge| squared_distance_to(edge, point) == q(0))
    }

    /// The heights at which its edges pass over `x`.
    fn heights(&self, x: Q) -> impl Iterator<Item = Q> {
        let spanning = self
            .edges
            .iter()
            .filter(move |[a, b]| (a[0] <= x) != (b[0] <= x));
        spanning.map(move |&[a, b]| at([a, b], (x - a[0]) / (b[0] - a[0]))[1])
    }

    fn has_inside(&self, point: P) -> bool {
        self.is_area
            && self.heights(point[0]).filter(|&y| y > point[1]).count() % 2 == 1
            && !self.is_on_border(point)
    }

    /// The ends of its edges, and a point of each stretch into which `other` cuts them.
    fn border_samples(&self, other: &Self) -> Vec<P> {
        let along = |&edge: &Edge| {
            let cuts = other.edges.iter().flat_map(|&its| {
                [
                    crossing(edge, its),
                    Some(nearest_share(edge, its[0])),
                    Some(nearest_share(edge, its[1])),
                ]
            });
            midpoints(cuts.flatten().chain([q(0), q(1)]).collect())
                .into_iter()
                .map(move |share| at(edge, share))
                .chain(edge)
        };
        self.edges.iter().flat_map(along).collect()
    }

    /// A point in each cell into which the two borders cut the plane.
    fn cell_samples(&self, other: &Self) -> Vec<P> {
        let corners = self.edges.iter().chain(&other.edges).flatten().copied();
        let crossings = self.edges.iter().flat_map(|&a| {
            other
                .edges
                .iter()
                .filter_map(move |&b| Some(at(a, crossing(a, b)?)))
        });
        let column = |x: Q| {
            midpoints(self.heights(x).chain(other.heights(x)).collect())
                .into_iter()
                .map(move |y| [x, y])
        };
        midpoints(corners.chain(crossings).map(|point| point[0]).collect())
            .into_iter()
            .flat_map(column)
            .collect()
    }

    fn squared_distance(&self, other: &Self) -> Q {
        self.edges
            .iter()
            .flat_map(|&a| other.edges.iter().map(move |&b| squared_distance(a, b)))
            .min()
            .unwrap()
    }

    pub fn relation(&self, other: &Self) -> Relation {
        let reach = self.radius + other.radius;
        let meets_interior = match (self.is_area, other.is_area) {
            (true, true) => self
                .cell_samples(other)
                .into_iter()
                .any(|point| self.has_inside(point) && other.has_inside(point)),
            (true, false) => other
                .border_samples(self)
                .into_iter()
                .any(|point| self.has_inside(point)),
            (false, true) => return other.relation(self),
            (false, false) => self
                .edges
                .iter()
                .any(|&a| other.edges.iter().any(|&b| crossing(a, b).is_some())),
        };
        match self.squared_distance(other).cmp(&(reach * reach)) {
            _ if meets_interior => Relation::Overlapping,
            Ordering::Less => Relation::Overlapping,
            Ordering::Equal => Relation::Touching,
            Ordering::Greater => Relation::Apart,
        }
    }

    pub fn distance(&self, other: &Self) -> f64 {
        let float = |number: Q| *number.numer() as f64 / *number.denom() as f64;
        match self.relation(other) {
            Relation::Apart => {
                float(self.squared_distance(other)).sqrt() - float(self.radius + other.radius)
            }
            _ => 0.0,
        }
    }

    /// For an area: whether all of `inner` is in it.
    pub fn contains(&self, inner: &Self) -> bool {
        if inner.is_area {
            self.cell_samples(inner)
                .into_iter()
                .all(|point| self.has_inside(point) || !inner.has_inside(point))
        } else if inner.radius > q(0) {
            self.has_inside(inner.edges[0][0])
                && self.squared_distance(inner) >= inner.radius * inner.radius
        } else {
            inner
                .border_samples(self)
                .into_iter()
                .all(|point| self.has_inside(point) || self.is_on_border(point))
        }
    }

    pub fn is_area(&self) -> bool {
        self.is_area
    }

    /// Whether two of its edges cross, and whether any that are not neighbours meet at all.
    pub fn crosses_and_touches_itself(&self) -> (bool, bool) {
        let count = self.edges.len();
        let pairs = || {
            (0..count).flat_map(|i| {
                (i + 2..count.min(i + count - 1)).map(move |j| (self.edges[i], self.edges[j]))
            })
        };
        (
            pairs().any(|(a, b)| crossing(a, b).is_some()),
            pairs().any(|(a, b)| squared_distance(a, b) == q(0)),
        )
    }
}
