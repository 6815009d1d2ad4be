/// What would settle an [error](crate::ReadError::remedies) or a [warning](crate::Document::advice).
///
/// Messages name no option, so that each program can offer its own flag or menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Give points a size: [`with_radius`](crate::ReadOptions::with_radius).
    Radius,
    /// Convert the lengths: [`with_scale`](crate::ReadOptions::with_scale).
    Scale,
    /// Say what the columns hold: [`with_columns`](crate::ReadOptions::with_columns).
    Columns,
    /// Name a column `angle/deg`, `angle/compass` or `angle/rad`, [the same way](crate::ReadOptions::with_columns).
    AngleUnit,
    /// Name a column `frame/dmy` or `frame/mdy`, [the same way](crate::ReadOptions::with_columns).
    DateOrder,
    /// Say which it is: [`with_decimal_mark`](crate::ReadOptions::with_decimal_mark).
    DecimalMark,
    /// Read the z column: [`with_3d`](crate::ReadOptions::with_3d).
    ThreeDimensions,
    /// Do without such rows: [`with_skip_bad_rows`](crate::ReadOptions::with_skip_bad_rows).
    SkipBadRows,
    /// Name the text's: [`with_encoding`](crate::ReadOptions::with_encoding).
    Encoding,
    /// Take ids from a property: [`with_id_property`](crate::ReadOptions::with_id_property).
    IdProperty,
    /// Choose among a map's layers: [`with_layers`](crate::ReadOptions::with_layers) or
    /// [`without_layers`](crate::ReadOptions::without_layers).
    Layers,
    /// Make one body of a layer's solid tiles: [`with_tile_maps`](crate::ReadOptions::with_tile_maps).
    TileMaps,
    /// Count all of a layer's tiles as solid: [`with_solid_layers`](crate::ReadOptions::with_solid_layers).
    SolidLayers,
    /// Allow more memory: [`with_memory_limit`](crate::ReadOptions::with_memory_limit).
    MemoryLimit,
    /// Set the period of the world or the particles yourself.
    Period,
}
