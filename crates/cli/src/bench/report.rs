//! The results as tables, JSON and a chart.

use std::fmt;

use jostle::Strategy;
use jostle_draw::{Chart, Picture};
use serde::Serialize;

/// `auto` is recommended unless another is faster by more than this factor, since it adapts.
const WORTH_CHOOSING: f64 = 1.1;

#[derive(Serialize)]
pub struct Report {
    simd: &'static str,
    cases: Vec<Case>,
    recommendation: &'static str,
}

#[derive(Serialize)]
pub struct Case {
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
    pub strategy: &'static str,
    pub median_ms: f64,
    pub worst_ms: f64,
    pub ns_per_body: f64,
    pub peak_bytes: usize,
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
        writeln!(
            f,
            "  {:<9} {:>11} {:>11} {:>10} {:>10}",
            "strategy", "median ms", "worst ms", "ns a body", "memory MB"
        )?;
        self.results.iter().try_for_each(|Measurement { strategy, median_ms, worst_ms, ns_per_body, peak_bytes }| {
            writeln!(f, "  {strategy:<9} {median_ms:>11.4} {worst_ms:>11.4} {ns_per_body:>10.1} {:>10.2}", *peak_bytes as f64 / 1e6)
        })
    }
}

impl Report {
    pub fn new(simd: &'static str, cases: Vec<Case>) -> Self {
        // The geometric mean over all cases, of the strategies that ran in all.
        let score = |strategy: &Strategy| {
            let logarithms: Option<f64> = cases
                .iter()
                .map(|case| case.time_of(strategy.name()).map(f64::ln))
                .sum();
            let favour = if *strategy == Strategy::Auto {
                WORTH_CHOOSING
            } else {
                1.0
            };
            Some((
                (logarithms? / cases.len() as f64).exp() / favour,
                strategy.name(),
            ))
        };
        let best = Strategy::ALL
            .iter()
            .filter_map(score)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            simd,
            recommendation: best.map_or("auto", |(_, name)| name),
            cases,
        }
    }

    pub fn conclusion(&self) -> String {
        let agreed = if self.cases.iter().any(|case| case.results.len() > 1) {
            "All strategies found the same pairs. "
        } else {
            ""
        };
        format!(
            "{agreed}Times are of the broad phase, with {}.\nRecommended: {}",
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
        let mut titles: Vec<String> = Vec::new();
        for title in self.cases.iter().map(title) {
            if !titles.contains(&title) {
                titles.push(title);
            }
        }
        let panel = |shown: &String| {
            let chart = Chart::new(shown, self.cases[0].axes()[along].0, "ns a body")
                .with_log_axes(along < 2, true);
            let lines = Strategy::ALL.iter().map(|strategy| {
                let cases = self.cases.iter().filter(|case| title(case) == *shown);
                let mut points: Vec<_> = cases
                    .filter_map(|case| Some([case.axes()[along].1, case.time_of(strategy.name())?]))
                    .collect();
                points.sort_by(|a, b| a[0].total_cmp(&b[0]));
                (strategy.name(), points)
            });
            lines
                .filter(|(_, points)| !points.is_empty())
                .fold(chart, |chart, (name, points)| chart.with_line(name, points))
                .picture()
        };
        Picture::sheet(&titles.iter().map(panel).collect::<Vec<_>>(), 2)
    }
}
