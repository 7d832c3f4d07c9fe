//! Finds the conditions between two positions, or two numbers of a repeated line: that a rectangle's corners or an
//! interval's ends are in order, or that a start is not its goal.

use anyhow::Result;
use gridrace_core::problem::{InputFormat, Shape};
use gridrace_gen::problem::fitted;
use itertools::Itertools;

use crate::{FormatDraft, Notes, Observed, Prober, Sample};

/// Adds each such condition that all `inputs` keep, unless the validator accepts a board that breaks it.
pub(crate) fn add_order_rules(
    draft: &mut FormatDraft,
    inputs: &[Sample],
    prober: Option<Prober<'_>>,
    notes: &mut Notes,
) -> Result<()> {
    let (observed, original) = (Observed::new(draft, inputs)?, draft.clone());
    let holds = |rule: &String| {
        original
            .with(rule.clone())
            .format()
            .is_some_and(|format| observed.boards().all(|board| format.check(board).is_ok()))
    };
    // Such a board breaks only that rule, as it keeps those that were found before.
    let is_enforced = |draft: &FormatDraft, prober: Prober<'_>, breach: &String| {
        let format = draft.with(breach.clone()).format()?;
        let sample = observed
            .boards()
            .filter(|own| own.fields.iter().all(|field| field.lines().len() > 0))
            .min_by_key(|own| own.size().area() < 6)?;
        Some(!prober.accepts(&format, Some(fitted(&format, sample.clone(), 0)?)))
    };
    for Rule { text, breach, is_usual } in
        candidates(&observed.format).iter().filter(|rule| holds(&rule.text))
    {
        let verdict = prober.and_then(|prober| is_enforced(draft, prober, breach));
        if verdict.is_none() && *is_usual {
            notes.remark(
                "where",
                format!("every sample has `{text}`. Take it out if the statement does not promise it"),
            );
        }
        draft.conditions.extend(verdict.unwrap_or(*is_usual).then(|| text.clone()));
    }
    Ok(())
}

struct Rule {
    text: String,
    breach: String,
    /// Whether it is likely enough to be taken from the samples alone.
    is_usual: bool,
}

fn candidates(format: &InputFormat) -> Vec<Rule> {
    let name = |variable: usize| &format.variables[variable].name;
    let line_of =
        |variable: usize| format.lines().position(|line| line.0.contains(&variable) && line.1.is_some());
    let in_order = |one: usize, next: usize, is_usual: bool| {
        let (a, b) = (name(one), name(next));
        [
            Rule { text: format!("{a} <= {b}"), breach: format!("{a} > {b}"), is_usual },
            Rule { text: format!("{a} != {b}"), breach: format!("{a} == {b}"), is_usual: false },
        ]
    };
    let mut rules = Vec::new();
    for ([r, c], [r2, c2]) in format.positions.iter().map(|position| position.variables).tuple_windows() {
        if line_of(r) == line_of(r2) {
            let is_repeated = line_of(r).is_some();
            rules.extend(
                [(r, r2), (c, c2)]
                    .into_iter()
                    .filter(|_| is_repeated)
                    .flat_map(|(one, next)| in_order(one, next, true)),
            );
            let [r, c, r2, c2] = [r, c, r2, c2].map(name);
            let (text, breach) =
                (format!("{r} != {r2} or {c} != {c2}"), format!("{r} == {r2} and {c} == {c2}"));
            rules.push(Rule { text, breach, is_usual: !is_repeated });
        }
    }
    let is_plain = |&own: &usize| {
        format.variables[own].shape == Shape::Number
            && line_of(own).is_some()
            && format.position_of(own).is_none()
    };
    let neighbours = (0..format.variables.len())
        .filter(is_plain)
        .tuple_windows()
        .filter(|&(one, next)| line_of(one) == line_of(next));
    rules.extend(neighbours.flat_map(|(one, next)| in_order(one, next, false)));
    rules
}
