//! The files of a package's statement. problemtools and BAPCtools take only LaTeX, and DOMjudge a PDF or plain text.

use gridrace_system::NamedFile;
use itertools::Itertools;

use crate::{
    Package, PackageFolder, PackageFormat, PackageTest, Statement, StatementBody, markdown_as_latex,
    plain_text, split_title, text_as_latex,
};

const TITLE: &str = "\\problemname{";
/// Shows every page of `original.pdf`. Only the two engines can count them, so problemtools' HTML has the first.
const PDF_PAGES: &str = r"\newcommand{\originalpage}[1]{\begin{center}\includegraphics[page=#1,width=\textwidth,height=0.85\textheight,keepaspectratio]{original.pdf}\end{center}}
\originalpage{1}
\newcount\originalpages \originalpages=1
\ifdefined\pdflastximagepages \originalpages=\pdflastximagepages \fi
\ifdefined\lastsavedimageresourcepages \originalpages=\lastsavedimageresourcepages \fi
\newcount\shownpages \shownpages=1
\def\otherpages{\ifnum\shownpages<\originalpages \advance\shownpages by 1 \originalpage{\the\shownpages}\otherpages\fi}
\otherpages";

/// The title that `body` gives itself.
pub(super) fn title(body: &StatementBody) -> Option<String> {
    let title = match body {
        StatementBody::Latex(text) => plain_text(text[text.find(TITLE)?..].lines().next()?),
        StatementBody::Markdown(text) => split_title(text).0?,
        _ => return None,
    };
    Some(title.trim().to_owned()).filter(|title| !title.is_empty())
}

/// The languages of the LaTeX statements that the user put in `folder` or edited.
fn users_languages(folder: &PackageFolder) -> impl Iterator<Item = &str> {
    let files = folder.files("").filter(|file| folder.is_users(file));
    let endings = files
        .filter_map(|file| file.strip_prefix(folder.format.statement_folder())?.strip_prefix("/problem."));
    endings.filter_map(|ending| if ending == "tex" { Some("en") } else { ending.strip_suffix(".tex") })
}

/// Those of all the package's statements, its own first. A placeholder makes way for the user's.
pub(super) fn languages<'a>(statement: &'a Statement, folder: &'a PackageFolder) -> Vec<&'a str> {
    let Statement { body, language, .. } = statement;
    let is_written = !matches!(body, StatementBody::Missing(_)) || users_languages(folder).next().is_none();
    is_written.then_some(&**language).into_iter().chain(users_languages(folder)).unique().collect()
}

/// Each is made from the user's edit of the one before: the Markdown, the LaTeX, and the plain text.
pub(super) fn files(package: &Package, folder: &PackageFolder, title: &str) -> Vec<NamedFile> {
    let Package { statement, format, tests, .. } = package;
    let (beside, language) = (format.statement_folder(), languages(statement, folder)[0]);
    let [latex_file, markdown_file, pdf_file] =
        ["tex", "md", "pdf"].map(|extension| format!("{beside}/problem.{language}.{extension}"));
    let edited = |file: &str| folder.text(file).filter(|_| folder.is_users(file));
    let pictures =
        statement.pictures.iter().map(|(name, contents)| (format!("{beside}/{name}"), contents.clone()));
    let (mut files, is_legacy) = (pictures.collect_vec(), *format == PackageFormat::Legacy);
    let (body, source_text) = match &statement.body {
        StatementBody::Latex(text) => (text.clone(), None),
        StatementBody::Markdown(text) => {
            files.extend((!is_legacy).then(|| (markdown_file.clone(), text.clone().into())));
            let text = edited(&markdown_file).unwrap_or_else(|| text.clone());
            (markdown_as_latex(&text), Some(text))
        }
        StatementBody::Text(text) => (text_as_latex(text), Some(text.clone())),
        StatementBody::Pdf(pdf) => {
            let copies = [pdf_file, format!("{beside}/original.pdf"), "problem.pdf".to_owned()];
            files.extend(copies.map(|file| (file, pdf.clone())));
            (PDF_PAGES.to_owned(), None)
        }
        StatementBody::Missing(placeholder) => (placeholder.clone(), None),
    };
    let has_title = matches!(&statement.body, StatementBody::Latex(text) if text.contains(TITLE));
    let latex =
        if has_title { body } else { format!("{TITLE}{}}}\n\n{}\n", text_as_latex(title), body.trim()) };
    // The legacy format takes a statement that names no language for English.
    let unnamed = edited(&format!("{beside}/problem.tex")).filter(|_| language == "en");
    let users_latex = edited(&latex_file).or(unnamed.clone());
    if !matches!(statement.body, StatementBody::Pdf(_)) {
        let text =
            users_latex.as_deref().map(plain_text).or(source_text).unwrap_or_else(|| plain_text(&latex));
        files.push(("problem.txt".to_owned(), format!("{}\n{}", text.trim(), samples(tests)).into()));
    }
    files.extend(unnamed.is_none().then(|| (latex_file, latex.into())));
    files
}

fn samples(tests: &[PackageTest]) -> String {
    let sample = |(number, PackageTest { test, .. }): (u32, &PackageTest)| {
        format!("\nSample input {number}\n\n{}\nSample output {number}\n\n{}", test.input(), test.answers)
    };
    (1..).zip(tests.iter().filter(|own| own.is_sample())).map(sample).join("")
}
