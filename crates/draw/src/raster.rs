//! From SVG to PNG.

use jostle::glam::DVec2;
use resvg::{tiny_skia, usvg};

/// 16,384 pixels square.
const MOST_PIXELS: f64 = (1 << 28) as f64;

/// The bytes of a PNG file that shows `svg`, or why there are none.
pub(crate) fn png(svg: &str, size: DVec2) -> Result<Vec<u8>, String> {
    let pixels = size.ceil().as_uvec2();
    let pixmap =
        (size.element_product() <= MOST_PIXELS).then(|| tiny_skia::Pixmap::new(pixels.x, pixels.y));
    let mut pixmap = pixmap
        .flatten()
        .ok_or("it is past the limit of 2^28 pixels")?;
    let font = &usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts
    });
    let resolvers = usvg::Resolvers {
        font,
        ..usvg::Resolvers::default()
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers);
    let tree = tree.map_err(|error| error.to_string())?;
    resvg::render(
        &tree,
        tiny_skia::Transform::identity(),
        &mut pixmap.as_mut(),
    );
    pixmap.encode_png().map_err(|error| error.to_string())
}
