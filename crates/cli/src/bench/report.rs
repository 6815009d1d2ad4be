//! The results as tables, JSON and a chart.

use std::fmt;

use jostle_draw::{Chart, Picture};
use serde::Serialize;

/// The default, which is `auto` or no skin, is recommended unless another is faster by more than this factor.
const WORTH_CHOOSING: f64 = 1.1;

#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    /// the pairs of bounding boxes, on each strategy
    Broad,
    /// a world's edits and its contacts, on each strategy
    Frames,
    /// touching pairs with and without a skin, neighbour lists, and the nearest
    Particles,
}

#[derive(Serialize)]
pub struct Report {
    work: Work,
    simd: &'static str,
    cases: Vec<Case>,
    recommendation: String,
}

#[derive(Serialize)]
pub struct Case {
    #[serde(skip)]
    pub work: Work,
    pub scene: String,
    /// In the fullest frame.
    pub bodies: usize,
    pub density: Option<f32>,
    pub threads: usize,
    pub frames: usize,
    /// The mean of a frame.
    pub pairs: f64,
    pub results: Vec<Measurement>,
}

#[derive(Serialize)]
pub struct Measurement {
    pub strategy: String,
    /// Whether it answers the same question as the first, and so can be recommended.
    #[serde(skip)]
    pub finds_pairs: bool,
    pub median_ms: f64,
    /// Over all frames, in the median turn.
    pub mean_ms: f64,
    pub worst_ms: f64,
    pub ns_per_body: f64,
    pub peak_bytes: usize,
}

impl Measurement {
    /// Where candidates are kept, the median would hide the frames that find them anew.
    pub fn usual_ms(&self, work: Work) -> f64 {
        match work {
            Work::Broad => self.median_ms,
            Work::Frames | Work::Particles => self.mean_ms,
        }
    }
}

impl Case {
    fn time_of(&self, strategy: &str) -> Option<f64> {
        self.results
            .iter()
            .find(|result| result.strategy == strategy)
            .map(|result| result.ns_per_body)
    }

    /// What a chart can run along.
    fn axes(&self) -> [(&'static str, f64); 3] {
        [
            ("bodies", self.bodies as f64),
            ("density", self.density.unwrap_or(1.0).into()),
            ("threads", self.threads as f64),
        ]
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let density = self
            .density
            .filter(|&density| density != 1.0)
            .map(|density| format!(", density {density}"));
        let threads = if self.threads == 1 {
            "thread"
        } else {
            "threads"
        };
        writeln!(
            f,
            "{}: {} bodies{}, {:.0} pairs a frame, {} {threads}",
            self.scene,
            self.bodies,
            density.unwrap_or_default(),
            self.pairs,
            self.threads
        )?;
        let [kind, usual] = match self.work {
            Work::Broad => ["strategy", "median ms"],
            Work::Frames => ["strategy", "mean ms"],
            Work::Particles => ["search", "mean ms"],
        };
        let names = self.results.iter().map(|result| result.strategy.len());
        let width = names.fold(9, usize::max);
        writeln!(
            f,
            "  {kind:<width$} {usual:>11} {:>11} {:>10} {:>10}",
            "worst ms", "ns a body", "memory MB"
        )?;
        self.results.iter().try_for_each(|result| {
            writeln!(
                f,
                "  {:<width$} {:>11.4} {:>11.4} {:>10.1} {:>10.2}",
                result.strategy,
                result.usual_ms(self.work),
                result.worst_ms,
                result.ns_per_body,
                result.peak_bytes as f64 / 1e6
            )
        })
    }
}

impl Report {
    /// There must be a case.
    pub fn new(work: Work, simd: &'static str, cases: Vec<Case>) -> Self {
        // The geometric mean over all cases, of those that ran in all.
        let score = |name: &str| {
            let logarithms = cases.iter().map(|case| case.time_of(name).map(f64::ln));
            let mean = (logarithms.sum::<Option<f64>>()? / cases.len() as f64).exp();
            let is_default = ["auto", "pairs"].contains(&name);
            Some(if is_default {
                mean / WORTH_CHOOSING
            } else {
                mean
            })
        };
        let rivals = cases[0].results.iter().filter(|result| result.finds_pairs);
        let best = rivals
            .filter_map(|result| Some((score(&result.strategy)?, &result.strategy)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            work,
            simd,
            recommendation: best.map_or("auto", |(_, name)| name).to_owned(),
            cases,
        }
    }

    pub fn conclusion(&self) -> String {
        let rivals = |case: &Case| {
            case.results
                .iter()
                .filter(|result| result.finds_pairs)
                .count()
        };
        let agreed = match (self.cases.iter().any(|case| rivals(case) > 1), self.work) {
            (false, _) => "",
            (true, Work::Broad) => "All strategies found the same pairs. ",
            (true, Work::Frames) => "All strategies found the same contacts. ",
            (true, Work::Particles) => "All skins gave the same pairs. ",
        };
        let subject = match self.work {
            Work::Broad => "the broad phase",
            Work::Frames if self.cases[0].frames == 1 => {
                "inserting all bodies into a wide world and `detect`"
            }
            Work::Frames => "a wide world's edits and `detect`",
            Work::Particles => "`Particles` in f64",
        };
        format!(
            "{agreed}Times are of {subject}, with {}.\nRecommended: {}",
            self.simd, self.recommendation
        )
    }

    /// Time a body along the first of bodies, density and threads that varies, in a panel for each
    /// scene and each value of the other two.
    pub fn chart(&self) -> Picture {
        let varies = |axis: &usize| {
            self.cases
                .iter()
                .any(|case| case.axes()[*axis] != self.cases[0].axes()[*axis])
        };
        let along = (0..3).find(varies).unwrap_or(0);
        let title = |case: &Case| {
            let others = (0..3)
                .filter(|axis| *axis != along && varies(axis))
                .map(|axis| case.axes()[axis]);
            others.fold(case.scene.clone(), |title, (name, value)| {
                format!("{title}, {name} {}", value as f32)
            })
        };
        let titles = each_once(self.cases.iter().map(title));
        let results = self.cases.iter().flat_map(|case| &case.results);
        let names = each_once(results.map(|result| result.strategy.as_str()));
        let panel = |shown: &String| {
            let chart = Chart::new(shown, self.cases[0].axes()[along].0, "ns a body")
                .with_log_axes(along < 2, true);
            let lines = names.iter().map(|&name| {
                let cases = self.cases.iter().filter(|case| title(case) == *shown);
                let mut points: Vec<_> = cases
                    .filter_map(|case| Some([case.axes()[along].1, case.time_of(name)?]))
                    .collect();
                points.sort_by(|a, b| a[0].total_cmp(&b[0]));
                (name, points)
            });
            lines
                .filter(|(_, points)| !points.is_empty())
                .fold(chart, |chart, (name, points)| chart.with_line(name, points))
                .picture()
        };
        Picture::sheet(&titles.iter().map(panel).collect::<Vec<_>>(), 2)
    }
}

/// In the order in which they first come.
fn each_once<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}
