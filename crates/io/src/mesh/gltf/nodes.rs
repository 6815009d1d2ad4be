//! Where a glTF scene puts its meshes.

use std::collections::HashSet;

use gltf::json::Index;
use jostle::glam::{DAffine3, DMat4, DQuat, DVec4};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::schema::{InstanceAttributes, Node, Root, item};
use crate::ErrorKind;
use crate::error::Problem;

/// The transform to the world of each node, if it is in the default scene.
pub(super) fn placements(root: &Root) -> Result<Vec<Option<DAffine3>>, Problem> {
    let tops = match root.scene {
        None if root.scenes.is_empty() => orphans(root),
        scene => item(&root.scenes, scene.unwrap_or(Index::new(0)), "scene")?
            .nodes
            .clone(),
    };
    let in_a_cycle = |index: usize| {
        ErrorKind::Broken.because(format!(
            "node {index} has two parents, or is part of a cycle"
        ))
    };
    let mut placements = vec![None; root.nodes.len()];
    let mut waiting: Vec<_> = tops
        .into_iter()
        .map(|top| (top, DAffine3::IDENTITY))
        .collect();
    while let Some((index, parent)) = waiting.pop() {
        let node = item(&root.nodes, index, "node")?;
        let placement = parent * own_transform(node).ok_or_else(|| zero_rotation(index.value()))?;
        if placements[index.value()].replace(placement).is_some() {
            return Err(in_a_cycle(index.value()));
        }
        waiting.extend(node.children.iter().map(|&child| (child, placement)));
    }
    match placements.iter().position(Option::is_none) {
        Some(index) if root.scenes.is_empty() => Err(in_a_cycle(index)),
        _ => Ok(placements),
    }
}

/// The nodes without a parent, which stand for the scene in a file that has none.
fn orphans(root: &Root) -> Vec<Index<Node>> {
    let children = root.nodes.iter().flat_map(|node| &node.children);
    let children: HashSet<_> = children.map(Index::value).collect();
    let orphans = (0..root.nodes.len()).filter(|index| !children.contains(index));
    orphans.map(|index| Index::new(index as u32)).collect()
}

fn own_transform(node: &Node) -> Option<DAffine3> {
    match &node.matrix {
        Some(matrix) => Some(DAffine3::from_mat4(DMat4::from_cols_array(matrix))),
        None => composed(node.translation, node.rotation, node.scale),
    }
}

/// `None` if the rotation is no rotation.
fn composed(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> Option<DAffine3> {
    let rotation = rotation.map_or(DQuat::IDENTITY, DQuat::from_array);
    let rotation = DQuat::from_vec4(DVec4::from(rotation).try_normalize()?);
    Some(DAffine3::from_scale_rotation_translation(
        scale.unwrap_or([1.0; 3]).into(),
        rotation,
        translation.unwrap_or_default().into(),
    ))
}

fn zero_rotation(node: usize) -> Problem {
    ErrorKind::Broken.because(format!(
        "a rotation of node {node} is a zero or infinite quaternion"
    ))
}

/// The copies of its mesh that a node draws: one, unless it has `EXT_mesh_gpu_instancing`.
pub(super) struct Instances<'a> {
    pub len: usize,
    node: usize,
    translations: Option<Accessor<'a, 3>>,
    rotations: Option<Accessor<'a, 4>>,
    scales: Option<Accessor<'a, 3>>,
}

impl<'a> Instances<'a> {
    pub(super) fn of(buffers: &'a Buffers<'_>, node: usize) -> Result<Self, Problem> {
        let instancing = buffers.root.nodes[node].extensions.instancing.as_ref();
        let attributes = instancing.map_or_else(InstanceAttributes::default, |it| it.attributes);
        let vectors = |index| Accessor::new(buffers, index);
        let translations = attributes.translation.map(vectors).transpose()?;
        let scales = attributes.scale.map(vectors).transpose()?;
        let rotations = attributes
            .rotation
            .map(|index| Accessor::new(buffers, index))
            .transpose()?;
        let mut lens = (translations.iter().chain(&scales).map(|list| list.len))
            .chain(rotations.as_ref().map(|list| list.len));
        let len = lens.next().unwrap_or(1);
        if lens.any(|other| other != len) {
            return Err(ErrorKind::Broken.because(format!(
                "the instances of node {node} differ in their counts"
            )));
        }
        Ok(Self {
            len,
            node,
            translations,
            rotations,
            scales,
        })
    }

    /// The transform from one of them to the node.
    pub(super) fn transform(&self, index: usize) -> Result<DAffine3, Problem> {
        let transform = composed(
            self.translations.as_ref().map(|list| list.get(index)),
            self.rotations.as_ref().map(|list| list.get(index)),
            self.scales.as_ref().map(|list| list.get(index)),
        );
        transform.ok_or_else(|| zero_rotation(self.node))
    }
}
