//! A layer, with what it takes from the groups around it.

use std::sync::Arc;

use jostle::glam::DVec2;

use super::element::Element;
use super::properties;
use crate::error::Problem;
use crate::tiled_object::TiledLayer;
use crate::{ErrorKind, ReadOptions};

/// Each layer has a copy of its groups' names.
const LONGEST_PATH: usize = 1024;

#[derive(Clone)]
pub(super) struct Layer<'a> {
    pub element: &'a Element<'a>,
    pub described: Arc<TiledLayer>,
    /// The names of its groups and its own, parted by slashes.
    pub path: String,
    pub offset: DVec2,
    /// Whether it scrolls at another speed than the map, as a backdrop does.
    pub has_parallax: bool,
    /// Whether an option names it, or a group around it.
    is_named: bool,
    is_skipped: bool,
    pub is_solid: bool,
}

impl<'a> Layer<'a> {
    /// All the layers and groups of a map, each group before what it holds.
    pub(super) fn all_of(
        map: &'a Element<'a>,
        options: &ReadOptions,
    ) -> Result<Vec<Self>, Problem> {
        let root = Self {
            element: map,
            described: Arc::default(),
            path: String::new(),
            offset: DVec2::ZERO,
            has_parallax: false,
            is_named: options.layers.is_none(),
            is_skipped: false,
            is_solid: false,
        };
        let mut all = Vec::new();
        root.add_inner(options, &mut all)?;
        Ok(all)
    }

    pub(super) fn is_chosen(&self) -> bool {
        self.is_named && !self.is_skipped
    }

    fn add_inner(&self, options: &ReadOptions, all: &mut Vec<Self>) -> Result<(), Problem> {
        for element in &self.element.children {
            if ["layer", "objectgroup", "imagelayer", "group"].contains(&element.name.as_str()) {
                let layer = self.inner(element, options)?;
                all.push(layer.clone());
                layer.add_inner(options, all)?;
            }
        }
        Ok(())
    }

    fn inner(&self, element: &'a Element<'a>, options: &ReadOptions) -> Result<Self, Problem> {
        let name = element.get("name").unwrap_or_default();
        let path = if self.element.name == "map" {
            name.to_owned()
        } else {
            format!("{}/{name}", self.path)
        };
        if path.len() > LONGEST_PATH {
            let cause = format!(
                "the name of a layer, with those of its groups, is past the limit of {LONGEST_PATH} bytes"
            );
            return Err(ErrorKind::TooLarge.because(cause).at(element.line));
        }
        let is_among = |names: &[String]| names.iter().any(|other| other == name || *other == path);
        let is_solid = is_among(&options.solid_layers);
        Ok(Self {
            element,
            described: Arc::new(TiledLayer {
                name: name.into(),
                properties: Arc::new(properties::of(element)),
            }),
            offset: self.offset + element.vector(["offsetx", "offsety"], DVec2::ZERO)?,
            has_parallax: self.has_parallax
                || element.vector(["parallaxx", "parallaxy"], DVec2::ONE)? != DVec2::ONE,
            is_named: self.is_named
                || is_solid
                || is_among(options.layers.as_deref().unwrap_or_default()),
            is_skipped: self.is_skipped || is_among(&options.skipped_layers),
            is_solid: self.is_solid || is_solid,
            path,
        })
    }
}
