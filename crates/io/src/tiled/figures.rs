//! Where Tiled draws an object or a tile's collision shapes. y points down.

use jostle::glam::{DAffine2, DMat2, DVec2};

use super::model::{Form, Object, PlacedTile, Tileset};
use crate::figure::Figure;

/// An object in its layer, or why it has no shape.
pub(super) fn of_object(object: &Object) -> Result<Figure, &'static str> {
    let Form::Tile(placed) = &object.form else {
        return plain(object).ok_or("it is text");
    };
    let placed = placed.as_ref().ok_or("its tile is in no tileset")?;
    let tile = placed.tile();
    let has_area = |size: &DVec2| size.x != 0.0 && size.y != 0.0;
    let size = Some(object.size).filter(has_area).unwrap_or(tile.size);
    let natural = Some(tile.size).filter(has_area).unwrap_or(size);
    if !has_area(&size) {
        return Err("neither it nor its tile has a size");
    }
    let from_anchor = DAffine2::from_translation(-size * placed.tileset.anchor);
    let drawn = fitted(&placed.tileset, natural, size) * flipped(natural, placed.gid.flips());
    let map = placement(object) * from_anchor * drawn;
    Ok(match &tile.collision {
        Some(shapes) => shapes.mapped(&map),
        None => Figure::rectangle(natural).mapped(&map),
    })
}

/// A tile's collision shapes, from the top left of its cell.
pub(super) fn of_tile(placed: &PlacedTile, cell_size: DVec2) -> Option<Figure> {
    let tile = placed.tile();
    let figure = tile.collision.as_ref()?;
    let mut natural = if tile.size.min_element() > 0.0 {
        tile.size
    } else {
        cell_size
    };
    // The diagonal flip comes first, and exchanges the axes.
    let mut map = DAffine2::IDENTITY;
    if placed.gid.flips_diagonally() {
        map = DAffine2::from_mat2(DMat2::from_cols(DVec2::Y, DVec2::X));
        natural = map.transform_vector2(natural);
    }
    let size = if placed.tileset.is_drawn_at_cell_size {
        cell_size
    } else {
        natural
    };
    // A tile of another size than its cell stands on the cell's bottom left.
    let standing = DAffine2::from_translation(DVec2::new(0.0, cell_size.y - size.y));
    let drawn =
        standing * fitted(&placed.tileset, natural, size) * flipped(natural, placed.gid.flips());
    Some(figure.mapped(&(drawn * map)))
}

/// Whether a tile's shapes are one rectangle that is its cell.
pub(super) fn fills_cell(shapes: &Figure, cell_size: DVec2) -> bool {
    let Figure::Many(shapes) = shapes else {
        return false;
    };
    let [Figure::Polygon(rings)] = &shapes[..] else {
        return false;
    };
    let ring = &rings[0];
    let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|corner| corner * cell_size);
    // A bow tie has the same corners.
    let is_level = |side: usize| ring[side].cmpeq(ring[(side + 1) % 4]).any();
    ring.len() == 4 && corners.iter().all(|corner| ring.contains(corner)) && (0..4).all(is_level)
}

/// Empty for text and for a tile.
pub(super) fn plain(object: &Object) -> Option<Figure> {
    let size = object.size;
    let figure = match &object.form {
        Form::Point => Figure::Point(DVec2::ZERO),
        Form::Rectangle if size == DVec2::ZERO => Figure::Point(DVec2::ZERO),
        Form::Rectangle => Figure::rectangle(size),
        Form::Ellipse => {
            Figure::Round([DVec2::ONE; 2], 1.0).mapped(&DAffine2::from_scale(size / 2.0))
        }
        Form::Capsule => {
            let radius = size.min_element() / 2.0;
            Figure::Round([DVec2::splat(radius), size - radius], radius)
        }
        Form::Polyline(line) => Figure::Line(line.to_vec()),
        Form::Polygon(ring) => Figure::polygon(vec![ring.to_vec()]),
        Form::Text | Form::Tile(_) => return None,
    };
    Some(figure.mapped(&placement(object)))
}

/// An object turns clockwise about its own position.
fn placement(object: &Object) -> DAffine2 {
    let (sin, cos) = libm::sincos(object.rotation.to_radians());
    // Quarter turns must come out exact, or boxes that touch in the editor would not here.
    let axis = if object.rotation % 90.0 == 0.0 {
        DVec2::new(cos, sin).round()
    } else {
        DVec2::new(cos, sin)
    };
    DAffine2::from_cols(axis, axis.perp(), object.position)
}

/// Mirrors a tile within its own box.
fn flipped(size: DVec2, flips: [bool; 2]) -> DAffine2 {
    let flips = DVec2::from(flips.map(f64::from));
    DAffine2::from_translation(size * flips) * DAffine2::from_scale(1.0 - 2.0 * flips)
}

/// Scales a tile into a box, and applies its tileset's drawing offset.
fn fitted(tileset: &Tileset, natural: DVec2, size: DVec2) -> DAffine2 {
    let stretch = size / natural;
    let scale = if tileset.keeps_aspect {
        DVec2::splat(stretch.min_element())
    } else {
        stretch
    };
    DAffine2::from_translation((size - natural * scale) / 2.0 + tileset.offset * scale)
        * DAffine2::from_scale(scale)
}
