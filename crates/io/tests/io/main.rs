//! The readers, on files made for the purpose.

mod damage;
mod dumps;
mod geometry;
mod maps;
mod meshes;
mod origins;
mod scenes;
mod tables;

use jostle::{Aabb2, World};
use jostle_io::{Document, ReadError, ReadOptions};

const LEVEL: &str = include_str!("level.tmx");
const PARKS: &str = include_str!("parks.geojson");

fn parse(name: &str, content: impl AsRef<[u8]>) -> Result<Document, ReadError> {
    Document::parse(name, content.as_ref(), &ReadOptions::new())
}

/// Each body of the first frame, by its id and its bounds.
fn bounds(document: &Document) -> Vec<(String, [f32; 4])> {
    let corners = |aabb: Aabb2| [aabb.min().x, aabb.min().y, aabb.max().x, aabb.max().y];
    let bodies = document.bodies(0);
    bodies
        .map(|body| {
            (
                document.name(body.tag()).to_string(),
                corners(body.shape().bounds(body.pose())),
            )
        })
        .collect()
}

/// The contacts of the first frame, as in `0 2 overlapping`.
fn contacts(document: &Document) -> Vec<String> {
    let mut world = World::new();
    document
        .bodies(0)
        .for_each(|body| _ = world.insert(body).unwrap());
    world.detect().unwrap();
    let name = |id| document.name(world.tag(id).unwrap());
    world
        .contacts()
        .iter()
        .map(|contact| {
            format!(
                "{} {} {}",
                name(contact.a()),
                name(contact.b()),
                contact.relation()
            )
        })
        .collect()
}
