//! Warns where files are sound, but their contacts are likely not what was meant.

use std::collections::BTreeSet;

use crate::frames::Frames;
use crate::reference_system::ReferenceSystem;
use crate::rows::Rows;
use crate::warnings::Warnings;
use crate::{Label, ReadOptions, Remedy};

/// A body that is so many degrees wide, about 2 km, was likely given in metres.
const WIDE_IN_DEGREES: f64 = 0.02;

/// One of the files that are read together.
pub(crate) struct File<'a> {
    pub rows: &'a Rows,
    pub frames: &'a Frames,
    pub frame_labels: &'a [Label],
    pub system: Option<&'a ReferenceSystem>,
    pub warnings: &'a mut Warnings,
}

pub(crate) fn warn(files: &mut [File<'_>], options: &ReadOptions) {
    of_sizes(files, options);
    of_systems(files);
    of_frame_kinds(files);
    files.iter_mut().for_each(of_close_frames);
    match files {
        [only] => of_lone_rows(only),
        _ => of_frames_apart(files),
    }
}

fn of_sizes(files: &mut [File<'_>], options: &ReadOptions) {
    let smallest = files.iter().map(|file| file.rows.loss.smallest);
    let smallest = smallest.fold(f64::INFINITY, f64::min);
    for file in files.iter_mut() {
        if let Some(warning) = file.rows.loss.warning(smallest, options.has_own_origins) {
            file.warnings.add_for_file(warning, None);
        }
    }
    let has_rows = |file: &&mut File<'_>| file.frames.row_count() > 0;
    if let Some(file) = files.iter_mut().find(has_rows)
        && smallest.is_infinite()
        && options.radius.is_none()
    {
        let warning = "all bodies are points with no radius, which meet only where they coincide";
        file.warnings.add_for_file(warning.into(), Remedy::Radius);
    }

    let widest = files
        .iter()
        .map(|file| file.rows.widest)
        .fold(0.0, f64::max);
    if let Some(file) = files.iter_mut().find(has_rows)
        && widest == 0.0
        && options.radius.is_some_and(|radius| radius > 0.0)
    {
        let warning =
            "the radius is not used, since it makes circles only of points, and there are none";
        file.warnings.add_for_file(warning.into(), None);
    }
    let is_in_degrees =
        |file: &&mut File<'_>| file.system.is_some_and(ReferenceSystem::is_in_degrees);
    if let Some(file) = files.iter_mut().find(is_in_degrees)
        && widest >= WIDE_IN_DEGREES
        && options.scale.is_none()
    {
        let warning = format!(
            "longitude and latitude are in degrees, and so are radii and sizes: a body is {} degrees wide, \
             about {:.0} km; for metres, project the positions first",
            widest as f32,
            widest * 111.0
        );
        file.warnings.add_for_file(warning, None);
    }
}

fn of_systems(files: &mut [File<'_>]) {
    let Some(first) = files.iter().find_map(|file| file.system) else {
        return;
    };
    for file in files {
        if let Some(own) = file.system.filter(|own| !own.may_be(first)) {
            let warning = format!(
                "its reference system is {own}, but another file's is {first}, and nothing is converted"
            );
            file.warnings.add_for_file(warning, None);
        }
    }
}

fn of_frame_kinds(files: &mut [File<'_>]) {
    let mut kinds = BTreeSet::new();
    for file in files {
        let before = kinds.len();
        let mut own: Vec<_> = file.frame_labels.iter().map(Label::kind).collect();
        own.dedup();
        kinds.extend(own);
        if kinds.len() > before.max(1) {
            let kinds = Vec::from_iter(kinds.iter().copied()).join(" and ");
            let warning = format!(
                "the frames mix {kinds}; a local time is taken as UTC, and other kinds never coincide"
            );
            file.warnings.add_for_file(warning, None);
        }
    }
}

/// A time that is summed step by step may differ in its last digits from one body to the next.
fn of_close_frames(file: &mut File<'_>) {
    let are_close = |[earlier, later]: &&[Label; 2]| match (earlier.as_number(), later.as_number())
    {
        (Some(a), Some(b)) => (a.fract() != 0.0 || b.fract() != 0.0) && b - a < 1e-14 * b.abs(),
        _ => false,
    };
    if let Some([earlier, later]) = file.frame_labels.array_windows().find(are_close) {
        let warning = format!(
            "{earlier} and {later} are different frames; round the times if they are meant to be one"
        );
        file.warnings.add_for_file(warning, None);
    }
}

/// Sensors that each have their own clock give every row a frame to itself.
fn of_lone_rows(file: &mut File<'_>) {
    let frames = file.frames;
    let lone_body = |frame: usize| match *frames.rows(frame) {
        [row] => Some(file.rows.tag(row as usize)),
        _ => None,
    };
    let takes_turns = |&frame: &usize| {
        lone_body(frame - 1)
            .zip(lone_body(frame))
            .is_some_and(|(a, b)| a != b)
    };
    let turns = (1..frames.count()).filter(takes_turns).count();
    let is_shared = (0..frames.count()).any(|frame| frames.rows(frame).len() > 1);
    let share = if !is_shared && turns > 0 {
        "no two bodies share a time stamp"
    } else if 2 * turns > frames.row_count() {
        "most rows have a time stamp to themselves"
    } else {
        return;
    };
    let warning = format!(
        "{share}, and bodies meet only within a frame; resample the tracks to common times"
    );
    file.warnings.add_for_file(warning, None);
}

fn of_frames_apart(files: &mut [File<'_>]) {
    let mut timed = files
        .iter_mut()
        .filter(|file| !file.frame_labels.is_empty());
    let Some(first) = timed.next() else {
        return;
    };
    for file in timed {
        let is_shared = |label| first.frame_labels.binary_search(label).is_ok();
        if !file.frame_labels.iter().any(is_shared) {
            let warning =
                "it shares no frame or time stamp with the other file, so their bodies never meet";
            file.warnings.add_for_file(warning.into(), None);
        }
    }
}
