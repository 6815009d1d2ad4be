use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Property;
use crate::property::Properties;

/// What a Tiled map says about a body: an object, a placed tile, or a layer that became a tile map.
///
/// As in the editor, an object takes what it does not set from its template, and then from its tile.
///
/// ```
/// # use jostle_io::{Document, ReadOptions};
/// # #[cfg(feature = "tiled")] {
/// let map = br#"<map><objectgroup name="things">
///     <object id="1" type="coin" width="8" height="8">
///         <properties><property name="worth" type="int" value="5"/></properties>
///     </object>
/// </objectgroup></map>"#;
/// let document = Document::parse("level.tmx", map, &ReadOptions::new())?;
/// for body in document.bodies(0) {
///     let object = document.tiled_object(body.tag()).unwrap();
///     assert_eq!((object.layer(), object.class()), ("things", "coin"));
///     assert_eq!(object.property("worth").and_then(|worth| worth.as_i64()), Some(5));
/// }
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TiledObject {
    pub(crate) name: Arc<str>,
    pub(crate) class: Arc<str>,
    pub(crate) layer: Arc<TiledLayer>,
    /// Its own, and then those that it inherits. They are shared, since a template may have very many instances.
    pub(crate) properties: Vec<Arc<Properties>>,
}

#[derive(Debug, Default)]
pub(crate) struct TiledLayer {
    pub name: Arc<str>,
    pub properties: Arc<Properties>,
}

impl TiledObject {
    /// Its name, which may be empty. A tile has none, and a tile map has its layer's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its class, which some versions of Tiled call its type. It may be empty.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The name of its layer, without those of the groups around that.
    pub fn layer(&self) -> &str {
        &self.layer.name
    }

    /// One custom property of that layer.
    pub fn layer_property(&self, name: &str) -> Option<&Property> {
        self.layer.properties.get(name)
    }

    /// One custom property.
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties
            .iter()
            .find_map(|properties| properties.get(name))
    }

    /// All its custom properties, sorted by name.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &Property)> {
        // Of two with one name the later stays, so its own come last.
        let mut all = BTreeMap::new();
        for (name, property) in self
            .properties
            .iter()
            .rev()
            .flat_map(|properties| properties.iter())
        {
            all.insert(name.as_str(), property);
        }
        all.into_iter()
    }
}
