//! `jostle-io`.

use std::error::Error as StdError;
use std::fmt::Debug;
use std::fmt::Display;
use std::hash::Hash;
use std::path::Path;

use jostle::glam::DVec3;
use jostle::*;
use jostle_io::*;

use crate::pin::{AllAuto, Value};

signatures! {
    impl for Document;
    fn read(path = impl AsRef<Path>, options: &ReadOptions) -> Result<Document, ReadError>;
    fn read_together(paths = &[impl AsRef<Path>], options: &ReadOptions) -> Result<Vec<Document>, ReadError>;
    fn parse(path = impl AsRef<Path>, bytes: &[u8], options: &ReadOptions) -> Result<Document, ReadError>;
    fn format(this: &Document) -> Format;
    fn origin(this: &Document) -> DVec3;
    fn warnings(this: &Document) -> &[String];
    fn frame_labels(this: &Document) -> &[Label];
    fn frame_count(this: &Document) -> usize;
    fn id_count(this: &Document) -> usize;
    fn name(this: &Document, tag: u64) -> Label;
    fn layer_names(this: &Document) -> &[Label];
    fn bodies(this: &Document, frame: usize) -> impl Iterator<Item = Body> + Send;
    fn bodies3(this: &Document, frame: usize) -> impl Iterator<Item = Body<Shape3>> + Send;
}
implements! { Document: AllAuto + Debug }

implements! { ErrorKind: Value + AllAuto + Eq + Hash }
numbered! { ErrorKind: Io, Broken, Ambiguous, TooLarge, Unsupported, InvalidOption; _ }

signatures! {
    impl for ReadError;
    fn kind(this: &ReadError) -> ErrorKind;
    fn path(this: &ReadError) -> &Path;
    fn line(this: &ReadError) -> Option<usize>;
}
implements! { ReadError: AllAuto + Clone + Debug + PartialEq + Eq + StdError + Display }

signatures! {
    impl for Format;
    fn y_points_down(this: Format) -> bool;
}
implements! { Format: Value + AllAuto + Eq + Hash }
numbered! { Format: Table, GeoJson, Wkt, Tiled, GridMap, Png; _ }

signatures! {
    impl for Label;
    fn as_number(this: &Label) -> Option<f64>;
}
implements! { Label: AllAuto + Clone + Debug + PartialEq + Eq + Hash + From<i64> + Ord + PartialOrd + Display }

implements! { DecimalMark: Value + AllAuto + Eq + Hash }
numbered! { DecimalMark: Point, Comma; _ }

signatures! {
    impl for ReadOptions;
    fn new() -> ReadOptions;
    fn with_radius(this: ReadOptions, radius: f64) -> ReadOptions;
    fn with_scale(this: ReadOptions, scale: f64) -> ReadOptions;
    fn with_columns(this: ReadOptions, names = impl IntoIterator<Item = impl Into<String>>) -> ReadOptions;
    fn with_decimal_mark(this: ReadOptions, mark: DecimalMark) -> ReadOptions;
    fn with_format(this: ReadOptions, format: Format) -> ReadOptions;
    fn with_3d(this: ReadOptions, in_space: bool) -> ReadOptions;
    fn with_skip_bad_rows(this: ReadOptions, skips_bad_rows: bool) -> ReadOptions;
    fn with_progress(this: ReadOptions, report = impl Fn(u64, u64) + Send + Sync + 'static) -> ReadOptions;
}
implements! { ReadOptions: Send + Sync + Unpin + Clone + Default + Debug }

signatures! {
    mod jostle_io;
    fn read_mask(path = impl AsRef<Path>) -> Result<Mask, ReadError>;
}

const _: () = assert!(Format::Lammps as usize == 6);
signatures! {
    impl for Document;
    fn particles(this: &Document, frame: usize) -> Option<impl Iterator<Item = Particle> + Send>;
    fn period(this: &Document, frame: usize) -> [Option<f64>; 3];
}

signatures! {
    impl for Particle;
    fn tag(this: &Particle) -> u64;
    fn layers(this: &Particle) -> u64;
    fn position(this: &Particle) -> [f64; 3];
    fn radius(this: &Particle) -> f64;
}
implements! { Particle: Value + AllAuto }

const _: () = assert!(Format::Obj as usize == 7 && Format::Stl as usize == 8);
const _: () = assert!(Format::Gltf as usize == 9);
signatures! {
    impl for Format;
    fn is_mesh(this: Format) -> bool;
}

signatures! {
    mod jostle_io;
    fn read_mesh(path = impl AsRef<Path>) -> Result<Shape3, ReadError>;
}

signatures! {
    impl for Document;
    fn summary(this: &Document) -> Option<&str>;
    fn advice(this: &Document) -> impl Iterator<Item = (&str, Option<Remedy>)> + Send;
    fn tiled_object(this: &Document, tag: u64) -> Option<&TiledObject>;
    fn tags(this: &Document, frame: usize) -> impl ExactSizeIterator<Item = u64> + Send;
}

signatures! {
    impl for ReadError;
    fn remedies(this: &ReadError) -> &[Remedy];
}
implements! { Remedy: Value + AllAuto + Eq + Hash }
numbered! {
    Remedy: Radius, Scale, Columns, AngleUnit, DateOrder, DecimalMark, ThreeDimensions, SkipBadRows, Encoding, IdProperty, Layers,
    TileMaps, SolidLayers, MemoryLimit, Period; _
}

signatures! {
    impl for Label;
    fn since(this: &Label, earlier: &Label) -> Option<f64>;
}

signatures! {
    impl for ReadOptions;
    fn with_encoding(this: ReadOptions, label = impl Into<String>) -> ReadOptions;
    fn with_standard_input(this: ReadOptions, takes_standard_input: bool) -> ReadOptions;
    fn with_id_property(this: ReadOptions, name = impl Into<String>) -> ReadOptions;
    fn with_layers(this: ReadOptions, names = impl IntoIterator<Item = impl Into<String>>) -> ReadOptions;
    fn without_layers(this: ReadOptions, names = impl IntoIterator<Item = impl Into<String>>) -> ReadOptions;
    fn with_tile_maps(this: ReadOptions, has_tile_maps: bool) -> ReadOptions;
    fn with_solid_layers(this: ReadOptions, names = impl IntoIterator<Item = impl Into<String>>) -> ReadOptions;
    fn with_memory_limit(this: ReadOptions, bytes: u64) -> ReadOptions;
}

signatures! {
    impl for TiledObject;
    fn name(this: &TiledObject) -> &str;
    fn class(this: &TiledObject) -> &str;
    fn layer(this: &TiledObject) -> &str;
    fn properties(this: &TiledObject) -> impl Iterator<Item = (&str, &Property)> + Send;
}
const _: for<'a> fn(&'a TiledObject, &str) -> Option<&'a Property> = TiledObject::property;
const _: for<'a> fn(&'a TiledObject, &str) -> Option<&'a Property> = TiledObject::layer_property;
implements! { TiledObject: AllAuto + Clone + Debug }

signatures! {
    impl for Property;
    fn as_bool(this: &Property) -> Option<bool>;
    fn as_i64(this: &Property) -> Option<i64>;
    fn as_f64(this: &Property) -> Option<f64>;
    fn as_str(this: &Property) -> Option<&str>;
    fn as_list(this: &Property) -> Option<&[Property]>;
    fn members(this: &Property) -> impl Iterator<Item = (&str, &Property)> + Send;
}
const _: for<'a> fn(&'a Property, &str) -> Option<&'a Property> = Property::member;
implements! { Property: AllAuto + Clone + Debug + PartialEq }
