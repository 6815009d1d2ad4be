//! glTF 2, as text or binary.

mod accessor;
mod buffers;
mod nodes;
mod primitive;
mod schema;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use gltf::Glb;
use gltf::json::Mesh;
use jostle::glam::DAffine3;

use self::buffers::Buffers;
use self::nodes::{Instances, placements};
use self::primitive::Primitive;
use self::schema::{Node, Root, item};
use super::model::Model;
use crate::ErrorKind;
use crate::error::Problem;
use crate::part::Triangle;

/// Nodes share meshes, so a small file can ask for any number.
const MOST_TRIANGLES: usize = 10_000_000;

pub(super) fn parse_binary(path: &Path, bytes: &[u8]) -> Result<Model, Problem> {
    const HEADER_SIZE: usize = 12;
    let size = bytes.get(8..).and_then(<[u8]>::first_chunk);
    let size = size
        .map_or(HEADER_SIZE, |&size| u32::from_le_bytes(size) as usize)
        .max(HEADER_SIZE);
    let cut = || {
        let cause = format!(
            "the file is cut short: it has {} bytes of {size}",
            bytes.len()
        );
        ErrorKind::Broken.because(cause)
    };
    let bytes = bytes.get(..size).ok_or_else(cut)?;
    if size == HEADER_SIZE {
        return Err(ErrorKind::Broken.because("the header leaves no room for any content"));
    }
    let glb = Glb::from_slice(bytes).map_err(|error| match error {
        gltf::Error::Binary(gltf::binary::Error::Version(version)) => {
            ErrorKind::Unsupported.because(format!("this is glTF {version}; export it as glTF 2"))
        }
        error => ErrorKind::Broken.because(format!("this is not valid binary glTF: {error}")),
    })?;
    // Some programs pad the text with zeros.
    let end = glb
        .json
        .iter()
        .rposition(|&byte| byte != 0)
        .map_or(0, |last| last + 1);
    parse(path, &glb.json[..end], glb.bin.as_deref())
}

/// `chunk` is the buffer within a binary file.
pub(super) fn parse(path: &Path, json: &[u8], chunk: Option<&[u8]>) -> Result<Model, Problem> {
    let root = Root::parse(json)?;
    let buffers = Buffers::new(&root, path, chunk);
    let mut model = Model::default();

    // All is counted before any of it is unpacked.
    let mut surfaces = BTreeMap::new();
    let mut placed = Vec::new();
    let mut total = 0_usize;
    for (index, placement) in placements(&root)?.into_iter().enumerate() {
        let (Some(placement), Some(mesh)) = (placement, root.nodes[index].mesh) else {
            continue;
        };
        let surface = match surfaces.entry(mesh.value()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Surface::new(&buffers, item(&root.meshes, mesh, "mesh")?)?)
            }
        };
        if surface.triangle_count > 0 {
            let instances = Instances::of(&buffers, index)?;
            total = total.saturating_add(surface.triangle_count.saturating_mul(instances.len));
            placed.push((index, mesh.value(), placement, instances));
        }
    }
    if total > MOST_TRIANGLES {
        return Err(ErrorKind::TooLarge.because(format!(
            "the scene has {total} triangles, past the limit of {MOST_TRIANGLES}"
        )));
    }

    let skins = placed
        .iter()
        .filter(|(index, ..)| root.nodes[*index].skin.is_some());
    model.pass_over(skins.count(), "skins");
    model.pass_over(
        surfaces.values().filter(|surface| surface.morphs).count(),
        "morph targets",
    );
    model.pass_over(
        surfaces.values().map(|surface| surface.others).sum(),
        "points and lines",
    );
    model.pass_over(root.scenes.len().saturating_sub(1), "other scenes");

    let mut names = HashSet::new();
    for (index, mesh, placement, instances) in placed {
        let mut triangles = Vec::new();
        for instance in 0..instances.len {
            surfaces[&mesh].place(placement * instances.transform(instance)?, &mut triangles)?;
        }
        model.add(
            unique_name(&root.nodes[index], index, &mut names),
            triangles,
        )?;
    }
    Ok(model)
}

fn unique_name(node: &Node, index: usize, taken: &mut HashSet<String>) -> String {
    let name = node.name.clone().filter(|name| !name.is_empty());
    let mut name = name.unwrap_or_else(|| index.to_string());
    while !taken.insert(name.clone()) {
        name = format!("{name}#{index}");
    }
    name
}

/// The primitives of a mesh that have triangles.
struct Surface<'a> {
    primitives: Vec<Primitive<'a>>,
    triangle_count: usize,
    /// How many primitives are points or lines.
    others: usize,
    morphs: bool,
}

impl<'a> Surface<'a> {
    fn new(buffers: &'a Buffers<'_>, mesh: &Mesh) -> Result<Self, Problem> {
        let mut primitives = Vec::new();
        for primitive in &mesh.primitives {
            primitives.extend(Primitive::new(buffers, primitive)?);
        }
        let others = mesh.primitives.len() - primitives.len();
        primitives.retain(|primitive| primitive.triangle_count() > 0);
        Ok(Self {
            triangle_count: primitives
                .iter()
                .map(Primitive::triangle_count)
                .fold(0, usize::saturating_add),
            primitives,
            others,
            morphs: mesh
                .primitives
                .iter()
                .any(|primitive| primitive.targets.is_some()),
        })
    }

    fn place(&self, transform: DAffine3, triangles: &mut Vec<Triangle>) -> Result<(), Problem> {
        for primitive in &self.primitives {
            for at in 0..primitive.triangle_count() {
                triangles.push(
                    primitive
                        .triangle(at)?
                        .map(|corner| transform.transform_point3(corner)),
                );
            }
        }
        Ok(())
    }
}
