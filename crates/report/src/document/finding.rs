//! A finding as lines of text, and as a card on a page.

use std::iter::zip;

use gridrace_harness::Finding;
use gridrace_system::{counted, printable};
use itertools::chain;
use maud::{Markup, html};

pub(crate) fn finding_text(finding: &Finding) -> String {
    let Finding { puzzle, kind, message, boards, answers, .. } = finding;
    let next_line = format!("\n{:13}", "");
    let labelled = |(label, text): (&str, &str)| {
        format!("  {:11}{}", label.to_lowercase() + ":", text.replace('\n', &next_line))
    };
    let mut lines = vec![format!("FINDING ({puzzle}, {kind}): {message}")];
    lines.extend(finding.first_seen.iter().map(|at| format!("  boards:    {boards}; the first is {at}")));
    lines.extend(finding.board.iter().flat_map(|board| board.lines()).map(|line| format!("    {line}")));
    lines.extend(transcript(finding).map(labelled));
    let width = answers.iter().map(|(engine, _)| engine.len()).max().unwrap_or(0);
    lines.extend(answers.iter().map(|(engine, answer)| format!("  {engine:width$}  {answer}")));
    lines.extend(Some("Hint").zip(finding.hint.as_deref()).map(labelled));
    lines.extend(files_and_commands(finding).map(labelled));
    lines.join("\n").lines().map(|line| printable(line) + "\n").collect()
}

/// What an external engine was asked, and what it said.
fn transcript(Finding { request, reply, .. }: &Finding) -> impl Iterator<Item = (&str, &str)> {
    let reply = reply.as_deref().map(|reply| if reply.is_empty() { "(nothing)" } else { reply });
    chain(Some("Request").zip(request.as_deref()), Some("Reply").zip(reply))
}

fn files_and_commands(finding: &Finding) -> impl Iterator<Item = (&str, &str)> {
    let Finding { file, original_file, command, shrinking, shrink_command, .. } = finding;
    let texts =
        [file.as_ref(), original_file.as_ref(), Some(command), shrinking.as_ref(), shrink_command.as_ref()];
    zip(["Saved", "Unshrunk", "Reproduce", "Shrinking", "Continue"], texts)
        .filter_map(|(label, text)| Some((label, &**text?)))
}

pub(crate) fn finding_card(finding: &Finding) -> Markup {
    html! {
        div.finding {
            h3 { (finding.culprit) ": " (finding.kind) " on " (finding.puzzle) }
            p { (finding.message) }
            @if let Some(hint) = &finding.hint { p { "Hint: " (hint) } }
            @if let Some(board) = &finding.board { pre { (board) } }
            dl {
                @for (term, text) in transcript(finding) { dt { (term) } dd { code { (text) } } }
                @for (engine, answer) in &finding.answers { dt { (engine) } dd { (answer) } }
                @if finding.boards > 0 { dt { "Seen on" } dd { (counted(finding.boards, "board")) } }
                @if let Some(at) = &finding.first_seen { dt { "First seen" } dd { (at) } }
                @for (term, text) in files_and_commands(finding) { dt { (term) } dd { code { (text) } } }
            }
        }
    }
}
