//! A problem's input format as a strict validator in C++. Each statement becomes a call of the helpers in
//! `kattis/validate.cpp`, and the variable with index 3 becomes the vector `v3`, with a value for each of its lines.

use gridrace_core::problem::{
    CellKind, Expression, Formula, Framing, InputFormat, Letters, Operator, Position, Shape, Statement,
    Variable,
};
use itertools::{Itertools, chain};

/// The C++ with which every package's format validator starts.
pub const STRICT_READER: &str = include_str!("../../kattis/strict_reader.hpp");
const HELPERS: &str = include_str!("../../kattis/validate.cpp");

pub fn strict_validator(format: &InputFormat) -> String {
    let (totals, conditions): (Vec<_>, Vec<_>) = format.conditions.iter().partition(|own| own.tree.has_sum());
    let sums = totals.iter().flat_map(|total| total.tree.leaves()).collect();
    let code = Code { format, sums };
    let declarations = format.variables.iter().enumerate().filter(|own| own.1.shape == Shape::Number);
    let add_to_sum = |(index, sum): (usize, &&Expression)| {
        let Expression::Sum(term) = sum else { unreachable!("such a condition has only sums") };
        format!("sums[{index}] += {};", code.expression(term))
    };
    let board = chain!(
        declarations.map(|(index, _)| format!("std::vector<Number> v{index};")),
        ["std::vector<Cells> grids;".to_owned()],
        format.statements.iter().flat_map(|statement| code.statement(statement)),
        format.positions.iter().map(|position| code.position(position)),
        conditions.into_iter().map(|condition| code.condition(condition)),
        code.sums.iter().enumerate().map(add_to_sum),
    );
    let closing = if let Framing::Until(words) = &format.framing { words.join(" ") } else { String::new() };
    let framing = format!(
        "read_boards(read_board, {}, {}, {});",
        format.framing == Framing::Counted,
        literal(closing.bytes()),
        format.most_boards
    );
    let main = chain!(
        [framing],
        totals.into_iter().map(|total| code.condition(total)),
        ["return VALID;".to_owned()]
    );
    format!(
        "{STRICT_READER}{HELPERS}\n// The format, from the problem file.\nstd::vector<Number> sums({});\n\n\
         void read_board() {{\n{}}}\n\nint main() {{\n{}}}\n",
        code.sums.len(),
        indented(board).map(|line| line + "\n").join(""),
        indented(main).map(|line| line + "\n").join(""),
    )
}

fn indented(lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

struct Code<'a> {
    format: &'a InputFormat,
    sums: Vec<&'a Expression>,
}

impl Code<'_> {
    fn statement(&self, statement: &Statement) -> Vec<String> {
        match statement {
            Statement::Grid(sides) => self.grid(sides),
            Statement::Line { variables, repeat } => {
                let is_written = variables.clone().any(|own| self.format.variables[own].is_written);
                let [start, end] =
                    ["start_line();", "end_line();"].map(|call| is_written.then(|| call.to_owned()));
                let line = chain!(start, variables.clone().map(|variable| self.variable(variable)), end);
                let Some(count) = repeat else { return line.collect() };
                let opening = format!(
                    "for (size_t line = 0, lines = length({}); line < lines; line++) {{",
                    self.formula(count)
                );
                chain!([opening], indented(line), ["}".to_owned()]).collect()
            }
        }
    }

    /// A length that is not written is measured on the text ahead.
    fn variable(&self, index: usize) -> String {
        let Variable { shape, range, is_written, .. } = &self.format.variables[index];
        let range = self.range(range);
        match shape {
            Shape::Number if *is_written => format!("v{index}.push_back(take_number({range}));"),
            Shape::Number if self.format.is_side(index) => {
                let above = self
                    .format
                    .lines()
                    .filter(|line| line.0.clone().any(|own| self.format.variables[own].is_written));
                let shown = if self.format.sides()[0].tree == Expression::Number(index) {
                    format!("lines_left() - {}", above.count())
                } else {
                    format!("last_row_width({})", self.format.cells.is_spaced)
                };
                format!("v{index}.push_back(within({shown}, {range}));")
            }
            Shape::Number => format!("v{index}.push_back(within(next_word_length(), {range}));"),
            Shape::List(length) => format!("take_list(length({}), {range});", self.formula(length)),
            Shape::Word(length, letters) => {
                format!("take_word(length({}), {});", self.formula(length), literal(letters.iter().copied()))
            }
        }
    }

    fn grid(&self, sides: &[Formula; 2]) -> Vec<String> {
        let (cells, sides) = (&self.format.cells, self.range(sides));
        let letters = format!(
            "grids.push_back(read_letters({sides}, {}, {}));",
            literal(cells.alphabet.iter().copied()),
            cells.is_spaced
        );
        match &cells.kind {
            CellKind::Numbers { range, wall } => {
                let wall = wall.map_or("NO_WALL".to_owned(), |wall| self.formula(&wall.into()));
                vec![format!("grids.push_back(read_numbers({sides}, {}, {wall}));", self.range(range))]
            }
            CellKind::Free(free) => {
                vec![
                    letters,
                    format!(
                        "check_each_letter(grids.back(), {}, {});",
                        self.formula(&free.used),
                        self.range(&free.each)
                    ),
                ]
            }
            CellKind::Roles(roles) => chain([letters], self.roles(roles)).collect(),
        }
    }

    fn roles(&self, letters: &Letters) -> Vec<String> {
        let first = 1 + usize::from(letters.wall.is_some());
        let marks = (first..).zip(letters.marks()).map(|(index, (_, counts))| {
            format!("check_count(grids.back().counts[{index}], {}ULL, {}ULL);", counts.start(), counts.end())
        });
        let [start, goal] = self
            .format
            .corner_ends(self.format.largest())
            .map(|corner| corner.is_some() && letters.has_open_corners);
        marks
            .chain([format!("check_edges(grids.back(), {}, {start}, {goal});", letters.has_border)])
            .collect()
    }

    fn position(&self, Position { variables: [row, column], letters }: &Position) -> String {
        let (first, letters) = (self.format.first_index, letters.iter().flatten().join(", "));
        format!("check_positions(grids[0], v{row}, v{column}, {first}, {{{letters}}});")
    }

    fn condition(&self, condition: &Formula) -> String {
        let repeated = condition.tree.variables().find(|&own| !self.format.is_single(own));
        let each_line = repeated.map(|own| format!("for (size_t line = 0; line < v{own}.size(); line++) "));
        format!(
            "{}require({}, {});",
            each_line.unwrap_or_default(),
            self.formula(condition),
            literal(condition.text.bytes())
        )
    }

    fn range(&self, bounds: &[Formula; 2]) -> String {
        bounds.iter().map(|bound| self.formula(bound)).join(", ")
    }

    fn formula(&self, formula: &Formula) -> String {
        self.expression(&formula.tree)
    }

    fn expression(&self, expression: &Expression) -> String {
        let (operator, [left, right]) = match expression {
            Expression::Constant(i64::MIN) => return "Number(LLONG_MIN)".to_owned(),
            Expression::Constant(value) => return format!("Number({value}LL)"),
            &Expression::Number(own) => {
                return format!("v{own}[{}]", if self.format.is_single(own) { "0" } else { "line" });
            }
            Expression::Count(letters) => {
                return format!("count_of(grids[0], {{{}}})", letters.iter().join(", "));
            }
            Expression::Sum(_) => {
                return format!(
                    "sums[{}]",
                    self.sums.iter().position(|sum| *sum == expression).expect("it is listed")
                );
            }
            Expression::Apply(operator, sides) => {
                (operator, sides.each_ref().map(|side| self.expression(side)))
            }
        };
        let call = |function: &str| format!("{function}({left}, {right})");
        let sign = |sign: &str| format!("Number({left} {sign} {right})");
        match operator {
            Operator::Add => call("add"),
            Operator::Subtract => call("subtract"),
            Operator::Multiply => call("multiply"),
            Operator::Divide => call("quotient"),
            Operator::Remainder => call("rest"),
            Operator::Power => call("power"),
            Operator::Min => call("std::min"),
            Operator::Max => call("std::max"),
            Operator::Less => sign("<"),
            Operator::AtMost => sign("<="),
            Operator::Equal => sign("=="),
            Operator::Unequal => sign("!="),
            Operator::And => sign("&&"),
            Operator::Or => sign("||"),
        }
    }
}

/// `?` is escaped too, as two of them may start a trigraph.
fn literal(bytes: impl Iterator<Item = u8>) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.map(escape).join(""))
}
