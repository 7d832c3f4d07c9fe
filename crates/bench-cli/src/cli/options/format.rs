//! `--format`, and how `bench` and `merge` print and save their results.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use derive_more::Display;
use gridrace_harness::{Ruling, Verdict};
use gridrace_race::Results;
use gridrace_report::{View, results_summary, trackers};
use gridrace_system::{Context, print, shell, tell};

use crate::cli::{OUTPUT, one_of};

#[derive(Clone, Copy, Debug, Default, Display, PartialEq, Eq, ValueEnum)]
#[display(rename_all = "kebab-case")]
pub(crate) enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Markdown,
    Latex,
    Bencher,
    #[display("bencher-v1")]
    BencherV1,
    GithubBenchmark,
}

impl Format {
    /// Those of any record. The others are for the results of `bench`.
    pub(crate) const USUAL: &[Self] = &[Self::Text, Self::Json, Self::Csv, Self::Markdown, Self::Latex];

    pub(crate) fn print(self, view: &impl View, verdict: &Verdict) -> Result<()> {
        print(&self.text(view, verdict))
    }

    /// What has no place in a format of figures goes to standard error. A tracker's format is the caller's to write.
    pub(crate) fn text(self, view: &impl View, verdict: &Verdict) -> String {
        let mut document = view.document();
        match self {
            Self::Text => return document.verdict(verdict).text(),
            Self::Markdown => return document.verdict(verdict).markdown(),
            Self::Latex => return document.verdict(verdict).latex(),
            _ => document.remarks(self != Self::Json).for_each(tell),
        }
        // A pass must still say what it left out.
        let has_gaps = verdict.ruling() == Ruling::Passed && !verdict.gaps().is_empty();
        verdict.last_line().iter().filter(|_| has_gaps).for_each(tell);
        match self {
            Self::Csv => view.csv_table().csv(),
            Self::Json => view.json(verdict),
            _ => String::new(),
        }
    }
}

#[derive(clap::Args)]
pub(crate) struct FormatOption {
    /// How to print the results
    #[arg(long, default_value = "text", value_parser = one_of(Format::USUAL), help_heading = OUTPUT)]
    pub format: Format,
}

#[derive(clap::Args)]
pub(crate) struct ResultsOutput {
    /// Give each engine a row on each workload, with its interval, expanded states and memory
    #[arg(long, help_heading = OUTPUT)]
    verbose: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, help_heading = OUTPUT)]
    format: Format,
    /// Save the results as JSON, which a name that ends in .gz compresses; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    pub save: Option<PathBuf>,
}

impl ResultsOutput {
    /// Whether the rows of single boards would be neither printed nor saved.
    pub(crate) fn drops_single_boards(&self) -> bool {
        self.save.is_none()
            && matches!(self.format, Format::Bencher | Format::BencherV1 | Format::GithubBenchmark)
    }

    /// Prints `results`, and saves them if asked to. Neither is lost if the other fails.
    pub(crate) fn print_and_save(&self, cx: &Context, results: &Results, verdict: &Verdict) -> Result<()> {
        let Some(path) = &self.save else { return print(&self.text(cx, results, verdict)) };
        let saved = Results::ensure_may_save_to(cx, path, true).and_then(|()| results.save(cx, path));
        let text = self.text(cx, results, verdict);
        if self.format == Format::Json && cx.is_standard_output(path) {
            return saved;
        }
        cx.print_beside(path, &text).and(saved)
    }

    fn text(&self, cx: &Context, results: &Results, verdict: &Verdict) -> String {
        if self.format == Format::Text && !self.verbose {
            let saved =
                self.save.as_ref().filter(|path| !cx.is_standard_output(path)).map(shell::path_argument);
            return results_summary(results, verdict, &cx.program_name(), saved.as_deref());
        }
        let text = self.format.text(results, verdict);
        match self.format {
            Format::Bencher => trackers::bencher(results),
            Format::BencherV1 => trackers::bencher_v1(results),
            Format::GithubBenchmark => trackers::github_benchmark(results),
            _ => text,
        }
    }
}
