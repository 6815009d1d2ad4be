//! The parts of a glTF file that place triangles.
//!
//! `gltf`'s own root would refuse a file for a fault in a material, and round its transforms to `f32`.

use gltf::json::{Accessor, Buffer, Index, Mesh, buffer};
use serde::Deserialize;

use crate::ErrorKind;
use crate::error::{Problem, quoted};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub accessors: Vec<Accessor>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<buffer::View>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub scene: Option<Index<Scene>>,
    pub scenes: Vec<Scene>,
    extensions_required: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Scene {
    pub nodes: Vec<Index<Node>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Vec<Index<Node>>,
    pub mesh: Option<Index<Mesh>>,
    pub skin: Option<u32>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
pub(super) struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
}

#[derive(Deserialize)]
pub(super) struct Instancing {
    pub attributes: InstanceAttributes,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct InstanceAttributes {
    pub translation: Option<Index<Accessor>>,
    pub rotation: Option<Index<Accessor>>,
    pub scale: Option<Index<Accessor>>,
}

impl Root {
    pub(super) fn parse(json: &[u8]) -> Result<Self, Problem> {
        let root: Self = serde_json::from_slice(json).map_err(|error| {
            let fault = if error.is_eof() {
                "the file is cut short"
            } else {
                "this is not valid glTF 2"
            };
            ErrorKind::Broken.because(format!("{fault}: {error}"))
        })?;
        match root
            .extensions_required
            .iter()
            .find(|name| !is_understood(name))
        {
            Some(name) if name.ends_with("_compression") => {
                Err(ErrorKind::Unsupported.because(format!(
                    "the meshes are compressed with {}; export them without compression",
                    quoted(name)
                )))
            }
            Some(name) => Err(ErrorKind::Unsupported
                .because(format!("the file needs the extension {}", quoted(name)))),
            None => Ok(root),
        }
    }
}

/// Whether the extension is read, or changes only how things look.
fn is_understood(extension: &str) -> bool {
    const PARTS: [&str; 6] = [
        "_material",
        "_texture",
        "_lights",
        "_technique",
        "_mesh_quantization",
        "_mesh_gpu_instancing",
    ];
    PARTS.iter().any(|part| extension.contains(part))
}

/// The item at `index`, which a message calls `kind`.
pub(super) fn item<'a, T>(items: &'a [T], index: Index<T>, kind: &str) -> Result<&'a T, Problem> {
    let missing =
        || ErrorKind::Broken.because(format!("there is no {kind} with the index {index}"));
    items.get(index.value()).ok_or_else(missing)
}
