//! Saved results as one page, with charts that need no script and no network.

mod axis;
mod charts;
mod dots;
mod html;
mod medium;
mod plot;
mod series_styles;
mod short_paths;
mod steps;

use std::collections::HashSet;

use gridrace_race::Results;
use gridrace_system::printable;
use itertools::{Itertools, chain};

use self::html::Chapter;
use self::short_paths::{last_parts, short_names, shorten_paths, without_folders};
use crate::UserLabels;

pub(crate) use self::{axis::*, charts::*, dots::*, medium::*, plot::*, series_styles::*, steps::*};

/// For the whole page. A dot takes about 15 bytes.
const MOST_DOTS: usize = 120_000;

/// A chapter for each file of results.
pub struct HtmlReport {
    /// Each one's name and contents.
    files: Vec<(String, Results)>,
    labels: UserLabels,
}

impl HtmlReport {
    pub fn new(mut files: Vec<(String, Results)>, mut labels: UserLabels) -> Self {
        let names = short_names(&files.iter().map(|(name, _)| name.as_str()).collect_vec(), 1, last_parts);
        for (name, results) in &mut files {
            name.clone_from(&names[name]);
            let engines = shorten_paths(results);
            let renamed = labels
                .0
                .iter()
                .filter_map(|(engine, label)| Some((engines.get(engine)?.clone(), label.clone())));
            labels.0.extend(renamed.collect_vec());
        }
        Self { files, labels }
    }

    fn chapters(&self, medium: Medium) -> (Vec<Chapter<'_>>, SeriesStyles) {
        let rows = self.files.iter().flat_map(|(_, results)| &results.results);
        let styles = SeriesStyles::new(rows, self.labels.clone(), medium);
        let most_dots = MOST_DOTS / self.files.len().max(1);
        let chapters = self.files.iter().map(|(file, results)| Chapter {
            file,
            results,
            topics: topics(results, &styles, most_dots),
        });
        (chapters.collect(), styles)
    }

    /// The page, which says that `command` made it.
    pub fn page(&self, command: &str) -> String {
        let (chapters, styles) = self.chapters(Medium::Page);
        let page = html::page(&chapters, &styles, &without_folders(command)).0;
        // It may be printed on a terminal.
        page.split('\n').map(|line| printable(line) + "\n").collect()
    }

    /// Each chart as a file for a paper: a name that no other has, and the contents.
    pub fn chart_files(&self) -> Vec<(String, String)> {
        let (mut taken, mut files) = (HashSet::new(), Vec::new());
        for (number, chapter) in (1..).zip(&self.chapters(Medium::Paper).0) {
            let prefix = if self.files.len() > 1 { format!("{number}-") } else { String::new() };
            for Chart { name, svg } in chapter.topics.iter().flat_map(|(.., charts)| charts) {
                let stem = format!("{prefix}{}", file_stem(name));
                let mut choices = chain([stem.clone()], (2..).map(|copy| format!("{stem}_{copy}")));
                let free = choices.find(|choice| taken.insert(choice.clone())).expect("they never end");
                files.push((free + ".svg", format!("{}\n", svg.0)));
            }
        }
        files
    }
}

/// The first words of `name`, in a form that any file system and LaTeX take.
fn file_stem(name: &str) -> String {
    let mut words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.join("-").to_lowercase().chars().take(100).collect()
}
