//! Reads a problem file's `format` or `header`, with its `ranges`, into statements and variables.

use anyhow::anyhow;
use gridrace_core::problem::{Formula, InputFormat, Shape, Statement, Variable};
use gridrace_harness::unknown;
use itertools::Itertools;
use lazy_regex::regex_captures;
use toml::Spanned;

use crate::{InputKeys, Located, Scope, Text, fail_at, letter_set};

const EARLIER: &str = "it must be one number that comes earlier, and is not on another repeated line";

/// One line of the format, before its names mean anything.
enum Line<'a> {
    Grid([&'a str; 2]),
    Items { repeat: Option<&'a str>, items: Vec<Item<'a>> },
}

/// `NAME`, `NAME[LENGTH]` or `NAME[LENGTH] of LETTERS`.
#[derive(Clone, Copy, Default)]
struct Item<'a> {
    name: &'a str,
    length: Option<&'a str>,
    letters: Option<&'a str>,
}

pub(crate) struct Layout<'a> {
    keys: &'a InputKeys,
    pub statements: Vec<Statement>,
    pub variables: Vec<Variable>,
    /// Every name, the hidden ones too.
    pub names: Vec<String>,
    /// The variables that are one number for the whole board.
    pub singles: Vec<usize>,
}

impl<'a> Layout<'a> {
    /// `source` is the whole file.
    pub(crate) fn parse(input: &'a Spanned<InputKeys>, source: &str) -> Located<Self> {
        let keys = input.get_ref();
        let (text, closing) = match (&keys.format, &keys.header) {
            (Some(format), None) => (format, None),
            (None, Some(header)) => (header, Some("grid")),
            (Some(_), Some(header)) => {
                return fail_at(header, "`header` is short for a `format`: give only one of them");
            }
            (None, None) => {
                return fail_at(input, "give the `format` of a board, or the `header` above its grid");
            }
        };
        let lines = located_lines(text, source).chain(closing.map(|line| (line, text.span().start)));
        let lines: Vec<_> = lines
            .map(|(line, at)| Ok((parse_line(keys, line).map_err(|cause| (at, cause))?, at)))
            .try_collect()?;
        let written = lines
            .iter()
            .flat_map(|line| if let Line::Items { items, .. } = &line.0 { &items[..] } else { &[] });
        let written = written.map(|item| item.name).collect_vec();
        if let Some(name) = written.iter().duplicates().next() {
            return fail_at(text, format!("the format has `{name}` twice"));
        }
        let is_hidden = |name: &&str| !written.contains(name) && keys.ranges.contains_key(*name);
        let names =
            written.iter().copied().chain(keys.ranges.keys().map(|key| key.get_ref().as_str())).unique();
        let names = names.map(str::to_owned).collect();
        let mut layout =
            Self { keys, statements: Vec::new(), variables: Vec::new(), names, singles: Vec::new() };

        let sides =
            lines.iter().flat_map(|line| if let Line::Grid(sides) = &line.0 { &sides[..] } else { &[] });
        let hidden_sides =
            sides.copied().filter(is_hidden).unique().map(|name| (Item { name, ..Item::default() }, false));
        layout.add_line(None, hidden_sides.collect(), text.span().start)?;
        for (line, at) in &lines {
            match line {
                Line::Grid(sides) => layout.add_grid(*sides, *at)?,
                Line::Items { repeat, items } => {
                    let with_length = items.iter().flat_map(|&item| {
                        let hidden = item.letters.and(item.length).map(str::trim).filter(is_hidden);
                        hidden
                            .map(|name| (Item { name, ..Item::default() }, false))
                            .into_iter()
                            .chain([(item, true)])
                    });
                    layout.add_line(*repeat, with_length.collect(), *at)?;
                }
            }
        }
        if let Some(key) = keys.ranges.keys().find(|key| layout.index_of(key.get_ref()).is_none()) {
            return Err((key.span().start, unknown("name in the format", key.get_ref(), written)));
        }
        match layout.statements.iter().filter(|own| matches!(own, Statement::Grid(_))).count() {
            1 | 2 => Ok(layout),
            _ => fail_at(text, "a format has one `grid`, or two"),
        }
    }

    pub(crate) fn index_of(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| variable.name == name)
    }

    pub(crate) fn scope(&self, usable: impl IntoIterator<Item = usize>, rule: &'static str) -> Scope<'_> {
        Scope {
            variables: &self.variables,
            usable: usable.into_iter().collect(),
            rule,
            alphabet: &[],
            names: &self.names,
        }
    }

    fn add_grid(&mut self, sides: [&str; 2], at: usize) -> Located<()> {
        let (scope, longest) = (self.scope(self.singles.clone(), EARLIER), InputFormat::LONGEST_SIDE as i128);
        let side = |text: &str| {
            let side = scope.number(text, at)?;
            let lengths = scope.widest_range(&[side.clone(), side.clone()]);
            if side.tree.as_variable().is_none() && side.tree.variables().count() > 0 {
                return Err((at, anyhow!("a side of a grid is a name or a number, which `{text}` is not")));
            }
            let at = self.keys.ranges.get_key_value(text).map_or(at, |(key, _)| key.span().start);
            let is_within = lengths.least >= 1 && lengths.most <= longest;
            if is_within {
                Ok(side)
            } else {
                Err((at, anyhow!("`{text}` is a side, so its range must be within 1 to {longest}")))
            }
        };
        let sides = [side(sides[0])?, side(sides[1])?];
        self.statements.push(Statement::Grid(sides));
        Ok(())
    }

    /// Each of `items` comes with whether it is written.
    fn add_line(&mut self, repeat: Option<&str>, items: Vec<(Item<'_>, bool)>, at: usize) -> Located<()> {
        let repeat =
            repeat.map(|count| self.scope(self.singles.clone(), EARLIER).number(count, at)).transpose()?;
        let (first, mut usable) = (self.variables.len(), self.singles.clone());
        for (item, is_written) in items {
            // Two words may share a hidden length, which the first then shows.
            if self.index_of(item.name).is_none() {
                let variable = self.variable(item, is_written, &self.scope(usable.clone(), EARLIER), at)?;
                usable.extend((variable.shape == Shape::Number).then_some(self.variables.len()));
                self.variables.push(variable);
            }
        }
        if repeat.is_none() {
            self.singles = usable;
        }
        let variables = first..self.variables.len();
        self.statements.extend((!variables.is_empty()).then_some(Statement::Line { variables, repeat }));
        Ok(())
    }

    fn variable(
        &self,
        Item { name, length, letters }: Item<'_>,
        is_written: bool,
        scope: &Scope<'_>,
        at: usize,
    ) -> Located<Variable> {
        let shape = match (length.map(|length| scope.number(length, at)).transpose()?, letters) {
            (None, _) => Shape::Number,
            (Some(length), None) => Shape::List(length),
            (Some(length), Some(letters)) => Shape::Word(length, letter_set(letters, at)?),
        };
        let range = match (self.keys.ranges.get_key_value(name), &shape) {
            (None, Shape::Word(_, letters)) => [0, letters.len() as i64 - 1].map(Formula::from),
            (Some((key, _)), Shape::Word(..)) => {
                return fail_at(key, format!("`{name}` is a word, which has letters and no range"));
            }
            (Some((key, bounds)), _) => scope.range(name, bounds, key.span().start)?,
            (None, _) if self.keys.is_in_position(name) => [i64::MIN, i64::MAX].map(Formula::from),
            (None, _) => {
                return Err((at, anyhow!("`{name}` has no range: add it to `ranges` or to `positions`")));
            }
        };
        if !is_written && scope.widest_range(&range).least < 1 {
            return Err((
                at,
                anyhow!("`{name}` is not written in the input, so its range must start at 1 or more"),
            ));
        }
        Ok(Variable { name: name.to_owned(), shape, range, is_written })
    }
}

/// The lines of `text` that are not blank, each with its byte in `source`.
fn located_lines<'a>(text: &'a Text, source: &str) -> impl Iterator<Item = (&'a str, usize)> {
    let lines = text.get_ref().lines().map(str::trim).filter(|line| !line.is_empty());
    lines.scan(text.span().start, move |from, line| {
        // A line with an escape in it is not found, and is then placed after the one before.
        let at = source[*from..text.span().end].find(line).map(|offset| *from + offset);
        *from = at.map_or(*from, |at| at + line.len());
        Some((line, at.unwrap_or(*from)))
    })
}

fn parse_line<'a>(keys: &InputKeys, line: &'a str) -> anyhow::Result<Line<'a>> {
    let (words, has_range) =
        (line.split_whitespace().collect_vec(), |name: &&str| keys.ranges.contains_key(*name));
    match words[..] {
        // Any word may be the name of a number.
        _ if words.iter().all(has_range) => Ok(Line::Items {
            repeat: None,
            items: words.iter().map(|name| Item { name, ..Item::default() }).collect(),
        }),
        ["grid"] => match ["H", "W"].map(|name| Some(name).filter(has_range)) {
            [None, None] => Err(anyhow!(
                "a grid needs a range for H, its rows, and for W, its columns, or for one if it is square. \
                 For other names, write a `format` with a line such as `grid n m`"
            )),
            [rows, columns] => {
                Ok(Line::Grid([rows.or(columns), columns.or(rows)].map(Option::unwrap_or_default)))
            }
        },
        ["grid", rows, columns] => Ok(Line::Grid([rows, columns])),
        ["grid", ..] => {
            Err(anyhow!("write `grid` alone, or with its rows and its columns, as in `grid 2 N`"))
        }
        ["repeat", ..] => {
            match line["repeat".len()..].split_once(':').map(|(count, rest)| (count, rest.trim())) {
                Some((_, rest)) if regex_captures!(r"^(?:grid|repeat)(?:\s|$)", rest).is_some() => {
                    Err(anyhow!("only a line of numbers, lists and words can be repeated"))
                }
                Some((count, rest)) if !rest.is_empty() => {
                    Ok(Line::Items { repeat: Some(count), items: parse_items(rest)? })
                }
                _ => Err(anyhow!("write how often and then the line, as in `repeat Q: r c`")),
            }
        }
        _ => Ok(Line::Items { repeat: None, items: parse_items(line)? }),
    }
}

fn parse_items(mut rest: &str) -> anyhow::Result<Vec<Item<'_>>> {
    let mut items = Vec::new();
    while !rest.is_empty() {
        let found = regex_captures!(r"^([^\s\[\]]+)(?:\[([^\]]+)\](?:\s+of\s+(\S+))?)?(?:\s+|$)", rest);
        let Some((whole, name, length, letters)) = found.filter(|found| found.1 != "of") else {
            anyhow::bail!(
                "expected a name, a list such as `A[N]` or a word such as `S[N] of UDLR`, found `{}`",
                rest.escape_debug()
            );
        };
        let [length, letters] = [length, letters].map(|part| Some(part).filter(|part| !part.is_empty()));
        items.push(Item { name, length, letters });
        rest = &rest[whole.len()..];
    }
    Ok(items)
}
