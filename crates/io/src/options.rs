use std::fmt;
use std::sync::Arc;

use crate::error::{Problem, quoted};
use crate::memory::MemoryLimit;
use crate::{ErrorKind, Format, TextDecoder};

/// The mark before the fraction of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

/// How to read a file. An ordinary one needs none of these.
#[derive(Clone, Default)]
pub struct ReadOptions {
    pub(crate) radius: Option<f64>,
    pub(crate) scale: Option<f64>,
    pub(crate) columns: Option<Vec<String>>,
    pub(crate) decimal_mark: Option<DecimalMark>,
    pub(crate) format: Option<Format>,
    pub(crate) in_space: bool,
    pub(crate) skips_bad_rows: bool,
    pub(crate) has_own_origins: bool,
    pub(crate) takes_standard_input: bool,
    encoding: Option<String>,
    pub(crate) id_property: Option<String>,
    pub(crate) layers: Option<Vec<String>>,
    pub(crate) skipped_layers: Vec<String>,
    pub(crate) solid_layers: Vec<String>,
    pub(crate) has_tile_maps: bool,
    pub(crate) memory_limit: MemoryLimit,
    pub(crate) progress: Option<Arc<dyn Fn(u64, u64) + Send + Sync>>,
}

impl ReadOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes circles of what has only a position. The radius is not [scaled](Self::with_scale).
    #[must_use]
    pub fn with_radius(self, radius: f64) -> Self {
        Self {
            radius: Some(radius),
            ..self
        }
    }

    /// Multiplies the file's lengths.
    #[must_use]
    pub fn with_scale(self, scale: f64) -> Self {
        Self {
            scale: Some(scale),
            ..self
        }
    }

    /// Names the first columns of a table, in place of any header. `_` passes one over.
    ///
    /// Or says what some columns of the header hold, as in `["x=x_est", "angle/deg=heading", "_=r"]`.
    #[must_use]
    pub fn with_columns(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            columns: Some(strings(names)),
            ..self
        }
    }

    /// Says which mark a table's numbers use. The other one then groups thousands.
    #[must_use]
    pub fn with_decimal_mark(self, mark: DecimalMark) -> Self {
        Self {
            decimal_mark: Some(mark),
            ..self
        }
    }

    /// Says what the file is, where its name and first bytes do not.
    #[must_use]
    pub fn with_format(self, format: Format) -> Self {
        Self {
            format: Some(format),
            ..self
        }
    }

    /// Whether a table's `z` column counts. By default it does not, since trajectory files use it
    /// for a person's height.
    #[must_use]
    pub fn with_3d(self, in_space: bool) -> Self {
        Self { in_space, ..self }
    }

    /// Whether a table's row that cannot be read is a warning, and not an error.
    #[must_use]
    pub fn with_skip_bad_rows(self, skips_bad_rows: bool) -> Self {
        Self {
            skips_bad_rows,
            ..self
        }
    }

    /// Whether each body that lies far out for its size gets an origin of its own, for
    /// [`wide_bodies`](crate::Document::wide_bodies). Then no body is rounded more for another that is far
    /// from it, and what bodies share in the file they share exactly in the world.
    ///
    /// By default all have [one origin](crate::Document::origin), as an ordinary world needs. Leave it so for
    /// [`bodies`](crate::Document::bodies), which would round the own origins to `f32` with no warning.
    #[must_use]
    pub fn with_own_origins(self, has_own_origins: bool) -> Self {
        Self {
            has_own_origins,
            ..self
        }
    }

    /// Names the encoding of text that has no byte-order mark, by a label such as `cp1251` or `shift_jis`.
    #[must_use]
    pub fn with_encoding(self, label: impl Into<String>) -> Self {
        Self {
            encoding: Some(label.into()),
            ..self
        }
    }

    /// Whether the path `-` stands for standard input.
    #[must_use]
    pub fn with_standard_input(self, takes_standard_input: bool) -> Self {
        Self {
            takes_standard_input,
            ..self
        }
    }

    /// Takes the ids of GeoJSON features from this property. Each must have a value of its own.
    #[must_use]
    pub fn with_id_property(self, name: impl Into<String>) -> Self {
        Self {
            id_property: Some(name.into()),
            ..self
        }
    }

    /// Reads only these layers of a Tiled map. A name may be a layer's, a group's, or a path such as `world/walls`.
    #[must_use]
    pub fn with_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            layers: Some(strings(names)),
            ..self
        }
    }

    /// Leaves out these [layers](Self::with_layers) of a Tiled map.
    #[must_use]
    pub fn without_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            skipped_layers: strings(names),
            ..self
        }
    }

    /// Whether the tiles of a layer whose collision shape fills their cell become one
    /// [tile map](jostle::Shape::tiles). Other tiles, such as slopes, stay bodies of their own.
    #[must_use]
    pub fn with_tile_maps(self, has_tile_maps: bool) -> Self {
        Self {
            has_tile_maps,
            ..self
        }
    }

    /// Makes [tile maps](Self::with_tile_maps) of these layers, in which a tile with no collision shapes is solid too.
    #[must_use]
    pub fn with_solid_layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            solid_layers: strings(names),
            ..self
        }
    }

    /// Refuses a file whose bodies would take more than about so many bytes. The default is 16 GB.
    #[must_use]
    pub fn with_memory_limit(self, bytes: u64) -> Self {
        Self {
            memory_limit: MemoryLimit(bytes),
            ..self
        }
    }

    /// Calls `report` now and then with how many bytes of a table or dump are read, and how many it has. It is not
    /// called for a pipe.
    #[must_use]
    pub fn with_progress(self, report: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self {
            progress: Some(Arc::new(report)),
            ..self
        }
    }

    pub(crate) fn scale(&self) -> f64 {
        self.scale.unwrap_or(1.0)
    }

    /// The meaning and the header's name of each column that is given as `x=NAME`.
    pub(crate) fn renamed_columns(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self
            .columns
            .iter()
            .flatten()
            .filter_map(|entry| entry.split_once('='));
        pairs.map(|(meaning, name)| (meaning, name.trim()))
    }

    pub(crate) fn decoder(&self) -> Result<TextDecoder, Problem> {
        let Some(label) = &self.encoding else {
            return Ok(TextDecoder::new());
        };
        TextDecoder::for_encoding(label).ok_or_else(|| {
            let cause = format!(
                "{} is no known encoding; try a label such as utf-8, latin1, cp1251 or shift_jis",
                quoted(label)
            );
            ErrorKind::InvalidOption.because(cause)
        })
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        if self
            .radius
            .is_some_and(|radius| !(0.0..=f32::MAX.into()).contains(&radius))
        {
            Err(ErrorKind::InvalidOption.because("the radius must be finite and not negative"))
        } else if self
            .scale
            .is_some_and(|scale| !(scale > 0.0 && scale.is_finite()))
        {
            Err(ErrorKind::InvalidOption.because("the scale must be finite and above zero"))
        } else {
            Ok(())
        }
    }
}

fn strings(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

impl fmt::Debug for ReadOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadOptions")
            .field("radius", &self.radius)
            .field("scale", &self.scale)
            .field("columns", &self.columns)
            .finish_non_exhaustive()
    }
}
