//! Reads tilesets and objects, with the files to which they refer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use jostle::glam::DVec2;

use super::element::{self, Element, Growth};
use super::model::{Form, Gid, Object, Tile, Tileset, Tilesets};
use super::{figures, json, properties, xml};
use crate::error::{Problem, quoted};
use crate::figure::Figure;
use crate::source::Source;
use crate::text::Text;
use crate::{ErrorKind, ReadOptions};

/// A map's template has a tileset, whose shapes have templates. A longer chain of files goes round in a circle.
const LONGEST_CHAIN: usize = 8;

/// The tree of a file in either syntax, whose root must be `root`.
pub(super) fn tree<'a>(
    text: &'a str,
    root: &str,
    options: &ReadOptions,
) -> Result<Element<'a>, Problem> {
    let growth = Growth::new(options.memory_limit);
    let tree = if text.trim_start().starts_with('{') {
        json::parse(text, growth)?
    } else {
        xml::parse(text, growth)?
    };
    if tree.name != root {
        let cause = format!(
            "the file holds a {}, and not a Tiled {root}",
            quoted(&tree.name)
        );
        return Err(ErrorKind::Unsupported.because(cause));
    }
    Ok(tree)
}

pub(super) struct Loader<'a> {
    options: &'a ReadOptions,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<PathBuf, Object>,
    /// How many files are being read, each for the one before.
    chain: usize,
    /// What the collision shapes take. A template can multiply them.
    figure_bytes: u64,
}

impl<'a> Loader<'a> {
    pub(super) fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            tilesets: HashMap::new(),
            templates: HashMap::new(),
            chain: 0,
            figure_bytes: 0,
        }
    }

    /// Those of a map or a template that is in `folder`.
    pub(super) fn tilesets(
        &mut self,
        owner: &Element<'_>,
        folder: &Path,
    ) -> Result<Tilesets, Problem> {
        let mut all = Vec::new();
        for entry in owner.all("tileset") {
            let tileset = match entry.get("source") {
                // The editor has the tiles for its automapping rules built in.
                Some(source) if source.starts_with(":/") || source.starts_with("qrc:") => {
                    Rc::new(Tileset {
                        count: u32::MAX,
                        ..Tileset::default()
                    })
                }
                Some(source) => self
                    .tileset_file(folder, source)
                    .map_err(|problem| problem.at(entry.line))?,
                None => Rc::new(self.tileset(entry, folder)?),
            };
            all.push((entry.whole("firstgid")?.unwrap_or(1), tileset));
        }
        all.sort_by_key(|&(first, _)| first);
        Ok(Tilesets(all))
    }

    pub(super) fn object(
        &mut self,
        element: &Element<'_>,
        tilesets: &Tilesets,
        folder: &Path,
    ) -> Result<Object, Problem> {
        let mut object = match element.get("template") {
            Some(source) => self
                .template_file(folder, source)
                .map_err(|problem| problem.at(element.line))?,
            None => Object::default(),
        };
        object.id = element.whole("id")?.unwrap_or(0);
        object.position = element.vector(["x", "y"], DVec2::ZERO)?;
        object.size = element.vector(["width", "height"], object.size)?;
        object.rotation = element.number("rotation")?.unwrap_or(object.rotation);
        object.name = element.get("name").map_or(object.name, Arc::from);
        object.class = element.class().map_or(object.class, Arc::from);
        object.form = form(element, tilesets)?.unwrap_or(object.form);
        if element.child("properties").is_some() {
            object
                .properties
                .insert(0, Arc::new(properties::of(element)));
        }
        Ok(object)
    }

    fn tileset(&mut self, element: &Element<'_>, folder: &Path) -> Result<Tileset, Problem> {
        let size = element.vector(["tilewidth", "tileheight"], DVec2::ZERO)?;
        let has_one_image = element.child("image").is_some();
        let mut tileset = Tileset {
            // Old versions leave the count out.
            count: element
                .whole("tilecount")?
                .filter(|&count| count > 0)
                .unwrap_or(if has_one_image { u32::MAX } else { 0 }),
            offset: (element.child("tileoffset")).map_or(Ok(DVec2::ZERO), |offset| {
                offset.vector(["x", "y"], DVec2::ZERO)
            })?,
            anchor: anchor(element.get("objectalignment").unwrap_or_default()),
            is_drawn_at_cell_size: element.get("tilerendersize") == Some("grid"),
            keeps_aspect: element.get("fillmode") == Some("preserve-aspect-fit"),
            plain: Tile {
                size,
                ..Tile::default()
            },
            ..Tileset::default()
        };
        for tile in element.all("tile") {
            let id = tile
                .whole("id")?
                .ok_or_else(|| tile.broken("a tile has no id"))?;
            tileset.tiles.insert(id, self.tile(tile, size, folder)?);
        }
        Ok(tileset)
    }

    fn tile(
        &mut self,
        element: &Element<'_>,
        usual_size: DVec2,
        folder: &Path,
    ) -> Result<Tile, Problem> {
        // A tile with an image of its own may be a part of that, as in an atlas.
        let image = element.child("image");
        let whole = image.map_or(Ok(DVec2::ZERO), |image| {
            image.vector(["width", "height"], DVec2::ZERO)
        })?;
        let part = element.vector(["width", "height"], whole)?;
        let own_size = [part, whole]
            .into_iter()
            .find(|size| size.min_element() > 0.0);

        let mut shapes = Vec::new();
        for shape in element
            .all("objectgroup")
            .flat_map(|group| group.all("object"))
        {
            if let Some(figure) =
                figures::plain(&self.object(shape, &Tilesets::default(), folder)?)
            {
                self.figure_bytes += figure.footprint() as u64;
                self.options
                    .memory_limit
                    .check(self.figure_bytes, "the collision shapes")?;
                shapes.push(figure);
            }
        }
        Ok(Tile {
            size: own_size.unwrap_or(usual_size),
            is_size_guessed: image.is_some() && own_size.is_none(),
            collision: (!shapes.is_empty()).then_some(Figure::Many(shapes)),
            class: element.class().unwrap_or_default().into(),
            properties: Arc::new(properties::of(element)),
        })
    }

    fn tileset_file(&mut self, folder: &Path, source: &str) -> Result<Rc<Tileset>, Problem> {
        let path = locate(folder, source);
        if !self.tilesets.contains_key(&path) {
            let tileset = self.read_file(&path, "tileset", Self::tileset)?;
            self.tilesets.insert(path.clone(), Rc::new(tileset));
        }
        Ok(self.tilesets[&path].clone())
    }

    fn template_file(&mut self, folder: &Path, source: &str) -> Result<Object, Problem> {
        let path = locate(folder, source);
        if !self.templates.contains_key(&path) {
            let object = self.read_file(&path, "template", |this, template, folder| {
                let tilesets = this.tilesets(template, folder)?;
                let object = template
                    .child("object")
                    .ok_or_else(|| template.broken("the template has no object"))?;
                this.object(object, &tilesets, folder)
            })?;
            self.templates.insert(path.clone(), object);
        }
        Ok(self.templates[&path].clone())
    }

    fn read_file<T>(
        &mut self,
        path: &Path,
        root: &str,
        read: impl FnOnce(&mut Self, &Element<'_>, &Path) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        if self.chain == LONGEST_CHAIN {
            return Err(ErrorKind::Broken
                .because("the file refers to itself, by way of templates or tilesets"));
        }
        // A pipe or a device might never end.
        if !path.is_file() {
            return Err(ErrorKind::Io.because(format!(
                "it needs the {root} {}, which is not there",
                path.display()
            )));
        }
        self.chain += 1;
        let result = Source::open(path).and_then(|source| {
            let mut text = Text::new(source, self.options)?;
            let tree = tree(text.read_all()?, root, self.options)?;
            read(self, &tree, path.parent().unwrap_or(path))
        });
        self.chain -= 1;
        result.map_err(|problem| Problem {
            cause: format!("it needs {}", problem.clone().in_file(path)),
            line: None,
            ..problem
        })
    }
}

/// A map that was edited by hand on Windows may have backslashes.
fn locate(folder: &Path, source: &str) -> PathBuf {
    folder.join(source.replace('\\', "/"))
}

/// Empty where the object does not say, and so has its template's.
fn form(object: &Element<'_>, tilesets: &Tilesets) -> Result<Option<Form>, Problem> {
    if let Some(gid) = object.whole("gid")?.map(Gid).filter(|gid| gid.number() > 0) {
        return Ok(Some(Form::Tile(tilesets.find(gid))));
    }
    for child in &object.children {
        return Ok(Some(match child.name.as_str() {
            "ellipse" => Form::Ellipse,
            "capsule" => Form::Capsule,
            "point" => Form::Point,
            "text" => Form::Text,
            "polygon" => Form::Polygon(points(child)?),
            "polyline" => Form::Polyline(points(child)?),
            _ => continue,
        }));
    }
    Ok(None)
}

fn points(element: &Element<'_>) -> Result<Rc<[DVec2]>, Problem> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(DVec2::new(element::number(x)?, element::number(y)?))
    };
    let invalid = |pair| {
        element.broken(format_args!(
            "{} is not a point of a {}",
            quoted(pair),
            element.name
        ))
    };
    let pairs = element.get("points").unwrap_or_default().split_whitespace();
    pairs
        .map(|pair| point(pair).ok_or_else(|| invalid(pair)))
        .collect()
}

fn anchor(alignment: &str) -> DVec2 {
    let x = match alignment {
        "top" | "center" | "bottom" => 0.5,
        "topright" | "right" | "bottomright" => 1.0,
        _ => 0.0,
    };
    let y = match alignment {
        "topleft" | "top" | "topright" => 0.0,
        "left" | "center" | "right" => 0.5,
        _ => 1.0,
    };
    DVec2::new(x, y)
}
