//! `jostle-draw`.

use std::error::Error as StdError;
use std::fmt::Debug;
use std::fmt::Display;
use std::path::Path;
use std::path::PathBuf;

use jostle::*;
use jostle_draw::*;

use crate::pin::{AllAuto, is};

signatures! {
    impl for Chart;
    fn new(title = impl Into<String>, x_label = impl Into<String>, y_label = impl Into<String>) -> Chart;
    fn with_log_axes(this: Chart, x: bool, y: bool) -> Chart;
    fn with_line(this: Chart, name = impl Into<String>, points = impl IntoIterator<Item = [f64; 2]>) -> Chart;
    fn with_points(this: Chart, name = impl Into<String>, points = impl IntoIterator<Item = [f64; 2]>) -> Chart;
    fn picture(this: &Chart) -> Picture;
}
implements! { Chart: AllAuto + Clone + Debug }

signatures! {
    impl['a] for Drawing<'a>;
    fn of(world: &'a World) -> Drawing<'a>;
    fn with_title(this: Drawing<'a>, title = impl Into<String>) -> Drawing<'a>;
    fn with_width(this: Drawing<'a>, pixels: u32) -> Drawing<'a>;
    fn with_y_down(this: Drawing<'a>, y_points_down: bool) -> Drawing<'a>;
    fn with_boxes(this: Drawing<'a>, shows_boxes: bool) -> Drawing<'a>;
    fn with_regions(this: Drawing<'a>, shows_regions: bool) -> Drawing<'a>;
    fn with_labels(this: Drawing<'a>, label = impl Fn(BodyId, u64) -> String + 'a) -> Drawing<'a>;
    fn with_path(this: Drawing<'a>, points = impl IntoIterator<Item = Vec2>) -> Drawing<'a>;
    fn picture(this: &Drawing<'a>) -> Picture;
}
implements! { Drawing<'static>: Unpin + Debug }

signatures! {
    impl for HeatMap;
    fn from_fn(region: Aabb2, columns: u32, rows: u32, value = impl FnMut(u32, u32) -> Option<f32>) -> HeatMap;
    fn with_title(this: HeatMap, title = impl Into<String>) -> HeatMap;
    fn with_scale(this: HeatMap, top: f32, unit = impl Into<String>) -> HeatMap;
    fn with_floor(this: HeatMap, floor: Shape) -> HeatMap;
    fn with_y_down(this: HeatMap, y_points_down: bool) -> HeatMap;
    fn color(share: f32) -> [u8; 3];
    fn picture(this: &HeatMap) -> Picture;
    fn with_axes(this: HeatMap, unit = impl Into<String>, origin: jostle::DVec2) -> HeatMap;
    fn with_marks(this: HeatMap, kind = impl Into<String>, color: [u8; 3], marks = impl IntoIterator<Item = (String, Vec<Vec2>)>) -> HeatMap;
    fn pixel(this: &HeatMap, point: Vec2) -> Vec2;
}
implements! { HeatMap: AllAuto + Clone + Debug }

implements! { DrawError: Send + Sync + Unpin + Debug + StdError + Display }
const _: fn(DrawError) = |value| match value {
    DrawError::UnknownFormat(a) => is::<PathBuf>(a),
    DrawError::TooLarge(a) => is::<String>(a),
    DrawError::Io(a, b) => is::<(PathBuf, std::io::Error)>((a, b)),
    _ => (),
};

signatures! {
    impl for Picture;
    fn sheet(pictures: &[Picture], columns: usize) -> Picture;
    fn to_svg(this: &Picture) -> String;
    fn to_png(this: &Picture) -> Result<Vec<u8>, DrawError>;
    fn save(this: &Picture, path = impl AsRef<Path>) -> Result<(), DrawError>;
}
implements! { Picture: AllAuto + Clone + PartialEq + Debug }

signatures! {
    mod jostle_draw;
    fn svg(world: &World) -> String;
}

signatures! {
    impl['a] for Drawing3<'a>;
    fn of(world: &'a World3) -> Drawing3<'a>;
    fn with_title(this: Drawing3<'a>, title = impl Into<String>) -> Drawing3<'a>;
    fn with_width(this: Drawing3<'a>, pixels: u32) -> Drawing3<'a>;
    fn with_boxes(this: Drawing3<'a>, shows_boxes: bool) -> Drawing3<'a>;
    fn with_regions(this: Drawing3<'a>, shows_regions: bool) -> Drawing3<'a>;
    fn with_labels(this: Drawing3<'a>, label = impl Fn(BodyId, u64) -> String + 'a) -> Drawing3<'a>;
    fn with_path(this: Drawing3<'a>, points = impl IntoIterator<Item = Vec3>) -> Drawing3<'a>;
    fn picture(this: &Drawing3<'a>) -> Picture;
}
implements! { Drawing3<'static>: Unpin + Debug }
