//! A finding as lines of text, and as a card on a page.

use gridrace_harness::Finding;
use gridrace_system::{counted, printable};
use itertools::chain;
use maud::{Markup, html};

pub(crate) fn finding_text(finding: &Finding) -> String {
    let Finding { puzzle, kind, message, boards, answers, command, .. } = finding;
    let mut lines = vec![format!("FINDING ({puzzle}, {kind}): {message}")];
    lines.extend(finding.first_seen.iter().map(|at| format!("  boards:    {boards}; the first is {at}")));
    lines.extend(finding.board.iter().flat_map(|board| board.lines()).map(|line| format!("    {line}")));
    for (label, text) in transcript(finding) {
        let text = text.replace('\n', &format!("\n{:13}", ""));
        lines.push(format!("  {:11}{text}", label.to_lowercase() + ":"));
    }
    let width = answers.iter().map(|(engine, _)| engine.len()).max().unwrap_or(0);
    lines.extend(answers.iter().map(|(engine, answer)| format!("  {engine:width$}  {answer}")));
    lines.extend(finding.file.iter().map(|file| format!("  saved:     {file}")));
    lines.extend(finding.original_file.iter().map(|file| format!("  unshrunk:  {file}")));
    lines.push(format!("  reproduce: {command}"));
    lines.extend(finding.shrinking.iter().map(|why| format!("  shrinking: {why}")));
    lines.extend(finding.shrink_command.iter().map(|command| format!("  continue:  {command}")));
    lines.join("\n").lines().map(|line| printable(line) + "\n").collect()
}

/// What an external engine was asked, and what it said.
fn transcript(Finding { request, reply, .. }: &Finding) -> impl Iterator<Item = (&str, &str)> {
    let reply = reply.as_deref().map(|reply| if reply.is_empty() { "(nothing)" } else { reply });
    chain(Some("Request").zip(request.as_deref()), Some("Reply").zip(reply))
}

pub(crate) fn finding_card(finding: &Finding) -> Markup {
    let facts = [
        ("First seen", finding.first_seen.as_ref()),
        ("Saved", finding.file.as_ref()),
        ("Unshrunk", finding.original_file.as_ref()),
        ("Shrinking", finding.shrinking.as_ref()),
        ("Continue", finding.shrink_command.as_ref()),
    ];
    html! {
        div.finding {
            h3 { (finding.culprit) ": " (finding.kind) " on " (finding.puzzle) }
            p { (finding.message) }
            @if let Some(board) = &finding.board { pre { (board) } }
            dl {
                @for (term, text) in transcript(finding) { dt { (term) } dd { code { (text) } } }
                @for (engine, answer) in &finding.answers { dt { (engine) } dd { (answer) } }
                @if finding.boards > 0 { dt { "Seen on" } dd { (counted(finding.boards, "board")) } }
                @for (term, fact) in facts { @if let Some(fact) = fact { dt { (term) } dd { (fact) } } }
                dt { "Reproduce" } dd { code { (finding.command) } }
            }
        }
    }
}
