//! Where Tiled draws an object or a tile's collision shapes. y points down.

use jostle::glam::{DAffine2, DMat2, DVec2};
use tiled::{
    FillMode, LayerTile, Object, ObjectAlignment, ObjectData, ObjectShape, Tile, TileRenderSize,
    Tileset,
};

use crate::figure::Figure;

/// An object in its layer, or why it has no shape.
pub(super) fn of_object(object: &Object<'_>) -> Result<Figure, &'static str> {
    let Some(placed) = object.get_tile() else {
        return plain(object).ok_or("it is text");
    };
    let tile = placed.get_tile().ok_or("its tile is not in the tileset")?;
    let tileset = placed.get_tileset();
    let natural = size_of(&tile, tileset);
    let size = match object.shape {
        ObjectShape::Rect { width, height } if width != 0.0 && height != 0.0 => {
            vector(width, height)
        }
        _ => natural,
    };
    let figure = collision_of(&tile).unwrap_or_else(|| Figure::rectangle(natural));
    let from_anchor = DAffine2::from_translation(-size * anchor(tileset.object_alignment));
    let drawn = fitted(tileset, natural, size) * flipped(natural, [placed.flip_h, placed.flip_v]);
    Ok(figure.mapped(&(placement(object) * from_anchor * drawn)))
}

/// A tile's collision shapes, from the top left of its cell.
pub(super) fn of_tile(placed: &LayerTile<'_>, cell_size: DVec2) -> Option<Figure> {
    let tile = placed.get_tile()?;
    let tileset = placed.get_tileset();
    let figure = collision_of(&tile)?;
    let mut natural = size_of(&tile, tileset);
    // The diagonal flip comes first, and exchanges the axes.
    let mut map = DAffine2::IDENTITY;
    if placed.flip_d {
        map = DAffine2::from_mat2(DMat2::from_cols(DVec2::Y, DVec2::X));
        natural = map.transform_vector2(natural);
    }
    let size = if tileset.tile_render_size == TileRenderSize::Grid {
        cell_size
    } else {
        natural
    };
    // A tile of another size than its cell stands on the cell's bottom left.
    let standing = DAffine2::from_translation(DVec2::new(0.0, cell_size.y - size.y));
    Some(figure.mapped(
        &(standing
            * fitted(tileset, natural, size)
            * flipped(natural, [placed.flip_h, placed.flip_v])
            * map),
    ))
}

fn plain(object: &ObjectData) -> Option<Figure> {
    let points = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| vector(x, y)).collect();
    let figure = match object.shape {
        ObjectShape::Rect {
            width: 0.0,
            height: 0.0,
        }
        | ObjectShape::Point(..) => Figure::Point(DVec2::ZERO),
        ObjectShape::Rect { width, height } => Figure::rectangle(vector(width, height)),
        ObjectShape::Ellipse { width, height } => Figure::Round([DVec2::ONE; 2], 1.0)
            .mapped(&DAffine2::from_scale(vector(width, height) / 2.0)),
        ObjectShape::Capsule { width, height } => {
            let radius = f64::from(width.min(height)) / 2.0;
            Figure::Round(
                [DVec2::splat(radius), vector(width, height) - radius],
                radius,
            )
        }
        ObjectShape::Polyline { points: ref line } => Figure::Line(points(line)),
        ObjectShape::Polygon { points: ref ring } => Figure::Polygon(vec![points(ring)]),
        ObjectShape::Text { .. } => return None,
    };
    Some(figure.mapped(&placement(object)))
}

fn collision_of(tile: &Tile<'_>) -> Option<Figure> {
    let figures: Vec<Figure> = tile
        .collision
        .as_ref()?
        .object_data()
        .iter()
        .filter_map(plain)
        .collect();
    (!figures.is_empty()).then_some(Figure::Many(figures))
}

/// An object turns clockwise about its own position.
fn placement(object: &ObjectData) -> DAffine2 {
    let (sin, cos) = libm::sincos(f64::from(object.rotation).to_radians());
    // Quarter turns must come out exact, or boxes that touch in the editor would not here.
    let axis = if object.rotation % 90.0 == 0.0 {
        DVec2::new(cos, sin).round()
    } else {
        DVec2::new(cos, sin)
    };
    DAffine2::from_cols(axis, axis.perp(), vector(object.x, object.y))
}

fn size_of(tile: &Tile<'_>, tileset: &Tileset) -> DVec2 {
    let own = tile
        .image
        .as_ref()
        .map(|image| DVec2::new(image.width.into(), image.height.into()));
    own.filter(|size| size.min_element() > 0.0)
        .unwrap_or(DVec2::new(
            tileset.tile_width.into(),
            tileset.tile_height.into(),
        ))
}

/// Mirrors a tile within its own box.
fn flipped(size: DVec2, flips: [bool; 2]) -> DAffine2 {
    let flips = DVec2::from(flips.map(f64::from));
    DAffine2::from_translation(size * flips) * DAffine2::from_scale(1.0 - 2.0 * flips)
}

/// Scales a tile into a box, and applies its tileset's drawing offset.
fn fitted(tileset: &Tileset, natural: DVec2, size: DVec2) -> DAffine2 {
    let stretch = size / natural;
    let scale = if tileset.fill_mode == FillMode::Stretch {
        stretch
    } else {
        DVec2::splat(stretch.min_element())
    };
    let offset = DVec2::new(tileset.offset_x.into(), tileset.offset_y.into());
    DAffine2::from_translation((size - natural * scale) / 2.0 + offset * scale)
        * DAffine2::from_scale(scale)
}

/// Where in a tile object its position lies, as shares of its size.
fn anchor(alignment: ObjectAlignment) -> DVec2 {
    use ObjectAlignment::*;
    let x = match alignment {
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
        _ => 0.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        _ => 1.0,
    };
    DVec2::new(x, y)
}

fn vector(x: f32, y: f32) -> DVec2 {
    DVec2::new(x.into(), y.into())
}
