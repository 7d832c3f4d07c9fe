//! Saved results as one page, with charts that need no script and no network.

mod axis;
mod charts;
mod dots;
mod html;
mod plot;
mod series_styles;

use std::collections::HashSet;

use gridrace_race::Results;
use gridrace_system::printable;
use itertools::{Itertools, chain};

use self::html::Chapter;

pub(crate) use self::{axis::*, charts::*, dots::*, plot::*, series_styles::*};

/// For the whole page. A dot takes about 15 bytes.
const MOST_DOTS: usize = 120_000;

/// A chapter for each file of results.
pub struct HtmlReport {
    chapters: Vec<Chapter>,
    styles: SeriesStyles,
}

impl HtmlReport {
    /// Draws `files`: each one's name and contents.
    pub fn new(files: Vec<(String, Results)>) -> Self {
        let styles = SeriesStyles::new(files.iter().flat_map(|(_, results)| &results.results));
        let most_dots = MOST_DOTS / files.len().max(1);
        let chapter =
            |(file, results)| Chapter { file, topics: topics(&results, &styles, most_dots), results };
        Self { chapters: files.into_iter().map(chapter).collect(), styles }
    }

    /// The page, which says that `command` made it.
    pub fn page(&self, command: &str) -> String {
        // It may be printed on a terminal.
        let page = html::page(&self.chapters, &self.styles, command).0;
        page.split('\n').map(|line| printable(line) + "\n").collect()
    }

    /// Each chart as a file of its own: a name that no other has, and the contents.
    pub fn chart_files(&self) -> Vec<(String, String)> {
        let (mut taken, mut files) = (HashSet::new(), Vec::new());
        for (number, chapter) in (1..).zip(&self.chapters) {
            let prefix = if self.chapters.len() > 1 { format!("{number}-") } else { String::new() };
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
