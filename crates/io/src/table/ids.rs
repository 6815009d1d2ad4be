//! Chooses among the columns that may hold ids, once their values are known.

use std::mem::take;

use super::columns::{Column, Columns};
use super::names::Role;
use super::record::Record;
use crate::error::quoted;
use crate::frames::Frames;
use crate::label_column::LabelColumn;
use crate::sheet::Sheet;
use crate::{Label, Remedy};

pub(super) struct IdColumn {
    pub column: Column,
    /// Whether a fault in it is the file's, and no sign that it holds something else.
    pub is_required: bool,
    labels: LabelColumn,
    /// For each row, whether it has its id from the spare column.
    are_spare: Vec<bool>,
    first_blank_line: Option<usize>,
}

impl IdColumn {
    #[inline]
    pub(super) fn push(&mut self, record: &Record<'_>, line: usize) {
        let text = self.column.field(record);
        self.are_spare.extend(self.column.takes_spare(record));
        if text.is_empty() {
            self.first_blank_line.get_or_insert(line);
        } else if self.first_blank_line.is_none() {
            self.labels.push(Label::id(text));
        }
    }

    pub(super) fn footprint(&self) -> usize {
        self.labels.footprint()
    }

    /// Why it cannot be the ids of the sheet's rows.
    fn fault(&self, sheet: &Sheet) -> Option<String> {
        if let Some(line) = self.first_blank_line {
            return Some(format!("is blank on line {line}"));
        }
        let mut frames = Frames::new(
            sheet.lines.len(),
            sheet.frames.codes(),
            sheet.frames.distinct(),
        );
        let [first, second] = frames
            .sort_by_id(self.labels.codes())
            .err()?
            .map(|row| sheet.lines.get(row));
        Some(format!("is the same on lines {first} and {second}"))
    }

    /// SUMO counts vehicles and persons apart. Where an id is in both columns, all get the name of theirs.
    fn into_labels(self, names: &[String]) -> LabelColumn {
        if self.are_spare.is_empty() {
            return self.labels;
        }
        let mut sides = vec![[false; 2]; self.labels.distinct()];
        for (&code, &is_spare) in self.labels.codes().iter().zip(&self.are_spare) {
            sides[code as usize][usize::from(is_spare)] = true;
        }
        if !sides.contains(&[true; 2]) {
            return self.labels;
        }
        let kind = |index: usize| Label::text(names[index].trim_end_matches("_id"));
        let kinds = [self.column.index]
            .into_iter()
            .chain(self.column.spare)
            .map(kind)
            .collect();
        within(
            &(kinds, self.are_spare.into_iter().map(u32::from).collect()),
            self.labels,
        )
    }

    fn recurs(&self) -> bool {
        self.labels.distinct() < self.labels.codes().len()
    }
}

/// The best first.
pub(super) fn candidates(columns: &Columns) -> Vec<IdColumn> {
    let has_frames = columns.has(Role::Frame);
    // In a single frame, a body's position in the file serves as well as a guess.
    let mut all = (columns.all(Role::Id).iter()).filter(|column| {
        has_frames || !column.meaning.is_doubtful_id() || column.meaning.key == "name"
    });
    let Some(best) = all.next() else {
        return Vec::new();
    };
    let chosen = if best.meaning.is_doubtful_id() {
        [Some(best), all.next()]
    } else if best.meaning.key == "id" && has_frames {
        // A plain `id` may number the rows or the detections, beside a column that follows the bodies.
        let track = all.clone().find(|column| column.meaning.key == "trackid");
        [track.or(all.next()), Some(best)]
    } else {
        [Some(best), None]
    };
    let candidate = |column: &Column| IdColumn {
        column: column.clone(),
        is_required: column.index == best.index && !best.meaning.is_doubtful_id(),
        labels: LabelColumn::default(),
        are_spare: Vec::new(),
        first_blank_line: None,
    };
    chosen.into_iter().flatten().map(candidate).collect()
}

/// Gives the sheet its ids, and tells their column.
pub(super) fn settle(
    mut candidates: Vec<IdColumn>,
    recordings: LabelColumn,
    names: &[String],
    sheet: &mut Sheet,
) -> Option<Column> {
    if let [rival, plain] = &candidates[..]
        && plain.is_required
        && rival.column.meaning.key != "trackid"
        && (plain.recurs() || !rival.recurs())
    {
        candidates.remove(0);
    }
    let recordings = recordings.ranked();
    sheet.frames = within(&recordings, take(&mut sheet.frames));
    let mut warnings = Vec::new();
    let mut chosen = None;
    for candidate in candidates {
        let fault = if candidate.is_required {
            None
        } else {
            candidate.fault(sheet)
        };
        let Some(fault) = fault else {
            // One guess is as good as another, but a plain `id` may not follow the bodies.
            if !candidate.is_required {
                warnings.clear();
            }
            chosen = Some(candidate.column.clone());
            sheet.ids = within(&recordings, candidate.into_labels(names));
            break;
        };
        warnings.push(format!(
            "{} {fault}, and so is no id",
            quoted(&candidate.column.name)
        ));
    }
    for warning in warnings {
        sheet.warnings.add_for_file(warning, Remedy::Columns);
    }
    chosen
}

/// Each recording counts its frames and bodies anew, so where there are several, a label needs its recording.
fn within(
    (recordings, recording_of_row): &(Vec<Label>, Vec<u32>),
    column: LabelColumn,
) -> LabelColumn {
    if recordings.len() < 2 {
        return column;
    }
    let (labels, label_of_row) = column.ranked();
    let mut joined = LabelColumn::default();
    for (&label, &recording) in label_of_row.iter().zip(recording_of_row) {
        joined.push(
            labels[label as usize]
                .clone()
                .within(recordings[recording as usize].clone()),
        );
    }
    joined
}
