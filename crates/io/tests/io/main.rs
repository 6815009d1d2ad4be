//! The readers, on files made for the purpose.

mod damage;
mod dumps;
mod geometry;
mod levels;
mod limits;
mod maps;
mod meshes;
mod origins;
mod scenes;
mod tables;
mod text;
mod times;
mod trajectories;

use jostle::{Aabb2, World};
use jostle_io::{Document, ReadError, ReadOptions, Remedy};

const LEVEL: &str = include_str!("level.tmx");
const LEVEL_AS_JSON: &str = include_str!("level.tmj");
const PARKS: &str = include_str!("parks.geojson");

fn parse(name: &str, content: impl AsRef<[u8]>) -> Result<Document, ReadError> {
    Document::parse(name, content.as_ref(), &ReadOptions::new())
}

fn parse_with(
    name: &str,
    content: impl AsRef<[u8]>,
    options: ReadOptions,
) -> Result<Document, ReadError> {
    Document::parse(name, content.as_ref(), &options)
}

/// A table whose points are circles of radius 0.25.
fn table(content: impl AsRef<[u8]>) -> Document {
    parse_with("t.csv", content, ReadOptions::new().with_radius(0.25)).unwrap()
}

#[track_caller]
fn assert_warns(document: &Document, part: &str, remedy: Option<Remedy>) {
    let advice: Vec<_> = document.advice().collect();
    assert!(
        advice
            .iter()
            .any(|(text, offered)| text.contains(part) && *offered == remedy),
        "{advice:?}"
    );
    assert!(
        advice.iter().all(|(text, _)| !text.contains("--")),
        "{advice:?}"
    );
}

#[track_caller]
fn assert_quiet(document: &Document) {
    assert_eq!(document.warnings(), [""; 0]);
}

/// Each row, as in `0 7 [1.5, 2]`.
fn rows(document: &Document) -> Vec<String> {
    let row = |frame: usize| {
        document.bodies(frame).map(move |body| {
            format!(
                "{} {} {}",
                document.frame_labels()[frame],
                document.name(body.tag()),
                body.pose().position()
            )
        })
    };
    (0..document.frame_count()).flat_map(row).collect()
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
