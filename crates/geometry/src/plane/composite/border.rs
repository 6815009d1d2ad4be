//! The border of an area that is cut into triangles.

use std::slice;

use glam::Vec2;

use super::pieces::Pieces;
use crate::plane::hull::{Hull, edges_of};
use crate::plane::outline::by_position;

#[derive(Debug)]
pub(crate) struct AreaBorder {
    /// The edges that no two triangles share.
    pub edges: Pieces,
    /// One corner of each set of edges that hang together.
    pub samples: Pieces,
}

impl AreaBorder {
    /// The `triangles` must not overlap.
    pub(crate) fn of<'a>(triangles: impl Iterator<Item = &'a [Vec2]>) -> Self {
        let mut edges: Vec<[Vec2; 2]> = triangles.flat_map(edges_of).collect();
        edges.iter_mut().for_each(|ends| ends.sort_by(by_position));
        edges.sort_by(|a, b| by_position(&a[0], &b[0]).then(by_position(&a[1], &b[1])));
        let unshared = edges.chunk_by(|a, b| a == b).filter(|same| same.len() == 1);
        let edges: Vec<[Vec2; 2]> = unshared.map(|same| same[0]).collect();
        let samples = one_corner_of_each_part(&edges);
        let samples = samples
            .iter()
            .map(|corner| Hull::new(slice::from_ref(corner), 0.0));
        Self {
            edges: Pieces::new(edges.iter().map(|ends| Hull::new(ends, 0.0)))
                .expect("an area has a border"),
            samples: Pieces::new(samples).expect("a border has corners"),
        }
    }
}

/// A depth-first search from each corner that none has reached.
fn one_corner_of_each_part(edges: &[[Vec2; 2]]) -> Vec<Vec2> {
    let mut links: Vec<[Vec2; 2]> = edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
    links.sort_by(|a, b| by_position(&a[0], &b[0]));
    let mut is_followed = vec![false; links.len()];
    let mut samples = Vec::new();
    let mut waiting = Vec::new();
    for start in 0..links.len() {
        if !is_followed[start] {
            samples.push(links[start][0]);
            waiting.push(links[start][0]);
        }
        while let Some(corner) = waiting.pop() {
            let mut link = links.partition_point(|[from, _]| by_position(from, &corner).is_lt());
            // All links of a corner are followed at once.
            while link < links.len() && links[link][0] == corner && !is_followed[link] {
                is_followed[link] = true;
                waiting.push(links[link][1]);
                link += 1;
            }
        }
    }
    samples
}
