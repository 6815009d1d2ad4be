use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use jostle::glam::DVec2;

use crate::markup::{FONT, INK, Markup};

/// A finished picture.
#[derive(Clone, PartialEq)]
pub struct Picture {
    pub(crate) size: DVec2,
    pub(crate) elements: String,
}

/// Why a picture cannot be saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// The file's name says neither SVG nor PNG.
    #[error("{}: a picture's name must end in .svg or .png", .0.display())]
    UnknownFormat(PathBuf),
    /// It has too many pixels or shapes to be made a PNG.
    #[error("the picture cannot be made a PNG ({0}); save it as SVG")]
    TooLarge(String),
    /// The file cannot be written.
    #[error("{}: {}", .0.display(), .1)]
    Io(PathBuf, io::Error),
    /// The file's name says PNG, and this build has that feature off.
    #[error("{}: saving a PNG needs the feature `png` of jostle-draw", .path.display())]
    #[non_exhaustive]
    NoPngFeature {
        /// The file.
        path: PathBuf,
    },
}

impl Picture {
    /// Several pictures in rows of `columns`.
    pub fn sheet(pictures: &[Self], columns: usize) -> Self {
        let mut markup = Markup::default();
        let mut size = DVec2::new(1.0, 0.0);
        for row in pictures.chunks(columns.max(1)) {
            let mut x = 0.0;
            for picture in row {
                markup.add(format_args!(
                    "<g transform=\"translate({x} {})\">\n{}</g>",
                    size.y, picture.elements
                ));
                x += picture.size.x;
            }
            size = DVec2::new(
                size.x.max(x),
                size.y + row.iter().map(|picture| picture.size.y).fold(0.0, f64::max),
            );
        }
        Self {
            size: size.max(DVec2::ONE),
            elements: markup.0,
        }
    }

    /// The picture as an SVG document.
    pub fn to_svg(&self) -> String {
        let [width, height] = self.size.ceil().to_array();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"{FONT}, Verdana, sans-serif\" font-size=\"12\" fill=\"{INK}\" stroke-linejoin=\"round\" stroke-linecap=\"round\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            self.elements
        )
    }

    /// The picture as the bytes of a PNG file. It needs the feature `png`, which is on by default.
    #[cfg(feature = "png")]
    pub fn to_png(&self) -> Result<Vec<u8>, DrawError> {
        crate::raster::png(&self.to_svg(), self.size).map_err(DrawError::TooLarge)
    }

    /// Writes it as SVG or PNG, by the extension of `path`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), DrawError> {
        let path = path.as_ref();
        let bytes = match path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("svg") => self.to_svg().into_bytes(),
            #[cfg(feature = "png")]
            Some("png") => self.to_png()?,
            #[cfg(not(feature = "png"))]
            Some("png") => {
                return Err(DrawError::NoPngFeature {
                    path: path.to_owned(),
                });
            }
            _ => return Err(DrawError::UnknownFormat(path.to_owned())),
        };
        fs::write(path, bytes).map_err(|error| DrawError::Io(path.to_owned(), error))
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({} x {})", self.size.x, self.size.y)
    }
}
