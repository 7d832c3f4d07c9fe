//! How `bench` and `merge` print and save their results.

use std::path::PathBuf;

use anyhow::Result;

use super::format::{Format, tell_allowed_gaps, tell_the_rest};
use crate::cli::help::OUTPUT;
use crate::records::{Results, Verdict};
use crate::render::{View, results_summary, trackers};
use crate::system::output::print;
use crate::system::{files, shell};

#[derive(clap::Args)]
pub(crate) struct ResultsOutput {
    /// Give each engine a row on each workload, with its interval, expanded states and memory
    #[arg(long, help_heading = OUTPUT)]
    verbose: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t, help_heading = OUTPUT)]
    format: ResultsFormat,
    /// Save the results as JSON, in a new file or over earlier results; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = OUTPUT)]
    pub(crate) save: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum ResultsFormat {
    #[default]
    Text,
    Json,
    Csv,
    Markdown,
    Latex,
    Bencher,
    GithubBenchmark,
}

impl ResultsOutput {
    /// Whether the rows of single boards would be neither printed nor saved.
    pub(crate) fn drops_single_boards(&self) -> bool {
        self.save.is_none() && matches!(self.format, ResultsFormat::Bencher | ResultsFormat::GithubBenchmark)
    }

    /// Prints `results`, and saves them if asked to. Neither is lost if the other fails. `program` is gridrace's name.
    pub(crate) fn print_and_save(&self, results: &Results, verdict: &Verdict, program: &str) -> Result<()> {
        let Some(path) = &self.save else { return print(&self.text(results, verdict, program)) };
        let saved = Results::ensure_may_save_to(path).and_then(|()| files::write(path, &results.to_json()));
        let text = self.text(results, verdict, program);
        if self.format == ResultsFormat::Json && files::is_standard_output(path) {
            return saved;
        }
        files::print_beside(path, &text).and(saved)
    }

    fn text(&self, results: &Results, verdict: &Verdict, program: &str) -> String {
        let figures_only = |json: fn(&Results) -> String| {
            tell_the_rest(&results.document());
            tell_allowed_gaps(verdict);
            json(results)
        };
        match self.format {
            ResultsFormat::Text if self.verbose => Format::Text.text(results, verdict),
            ResultsFormat::Text => {
                let saved = self.save.as_ref().filter(|path| !files::is_standard_output(path));
                results_summary(results, verdict, program, saved.map(shell::path_argument).as_deref())
            }
            ResultsFormat::Json => Format::Json.text(results, verdict),
            ResultsFormat::Csv => Format::Csv.text(results, verdict),
            ResultsFormat::Markdown => Format::Markdown.text(results, verdict),
            ResultsFormat::Latex => Format::Latex.text(results, verdict),
            ResultsFormat::Bencher => figures_only(trackers::bencher),
            ResultsFormat::GithubBenchmark => figures_only(trackers::github_benchmark),
        }
    }
}
