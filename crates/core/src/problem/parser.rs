//! Reads a formula, such as `1 <= K <= H * W` or `count(".") >= 2`, by recursive descent.

use super::Operator::{Add, And, AtMost, Divide, Equal, Less, Max, Min, Multiply, Or, Power, Remainder};
use super::Operator::{Subtract, Unequal};
use super::{Expression, Formula, Operator};
use crate::text::quoted;

/// It bounds the depth of the tree, and so of every recursion over it.
const LONGEST_FORMULA: usize = 500;

/// A sign that begins with another comes before that one.
const COMPARISONS: [(&str, Operator); 7] =
    [("<=", AtMost), (">=", AtMost), ("<", Less), (">", Less), ("==", Equal), ("=", Equal), ("!=", Unequal)];

/// What the words of a formula may stand for.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    /// The index of the variable that has a name, or why it cannot be used here.
    pub variable: &'a dyn Fn(&str) -> Result<usize, String>,
    /// The letters that can be counted.
    pub alphabet: &'a [u8],
}

type Parsed = Result<Expression, String>;

impl Formula {
    /// The formula that `text` is, or what is wrong with it.
    pub fn parse(text: &str, names: Names<'_>) -> Result<Self, String> {
        if text.len() > LONGEST_FORMULA {
            return Err(format!("a formula has at most {LONGEST_FORMULA} characters"));
        }
        let mut parser = Parser { rest: text.trim(), names };
        let tree = parser.disjunction()?;
        if !parser.rest.is_empty() {
            return Err(parser.expected("an operator"));
        }
        Ok(Self { text: text.trim().to_owned(), tree })
    }
}

fn joined(operator: Operator, left: Expression, right: Expression) -> Expression {
    Expression::Apply(operator, Box::new([left, right]))
}

fn negated(operand: Expression) -> Expression {
    joined(Subtract, Expression::Constant(0), operand)
}

/// `rest` never starts with a space.
struct Parser<'a> {
    rest: &'a str,
    names: Names<'a>,
}

impl<'a> Parser<'a> {
    fn disjunction(&mut self) -> Parsed {
        self.series(&[("||", Or), ("or", Or)], Self::conjunction)
    }

    fn conjunction(&mut self) -> Parsed {
        self.series(&[("&&", And), ("and", And)], Self::comparisons)
    }

    /// `a < b < c` means what it does in a statement, and not what it does in C.
    fn comparisons(&mut self) -> Parsed {
        let (mut left, mut all) = (self.terms()?, Vec::new());
        while let Some(&(sign, operator)) = COMPARISONS.iter().find(|(sign, _)| self.take(sign)) {
            let right = self.terms()?;
            let mut sides = [std::mem::replace(&mut left, right.clone()), right];
            sides.rotate_left(usize::from(sign.starts_with('>')));
            all.push(Expression::Apply(operator, Box::new(sides)));
        }
        Ok(all.into_iter().reduce(|all, next| joined(And, all, next)).unwrap_or(left))
    }

    fn terms(&mut self) -> Parsed {
        self.series(&[("+", Add), ("-", Subtract)], Self::factors)
    }

    fn factors(&mut self) -> Parsed {
        self.series(&[("*", Multiply), ("/", Divide), ("%", Remainder)], Self::factor)
    }

    fn factor(&mut self) -> Parsed {
        if self.take("-") {
            return self.factor().map(negated);
        }
        if self.take("!") {
            return Ok(joined(Equal, self.factor()?, Expression::Constant(0)));
        }
        let base = self.atom()?;
        Ok(if self.take("^") || self.take("**") { joined(Power, base, self.factor()?) } else { base })
    }

    fn atom(&mut self) -> Parsed {
        if self.take("(") {
            return self.closed(Self::disjunction, ")");
        }
        match self.word() {
            "" => Err(self.expected("a number or a name")),
            digits if digits.starts_with(|first: char| first.is_ascii_digit()) => constant(digits),
            function if self.take("(") => self.call(function),
            name => (self.names.variable)(name).map(Expression::Number),
        }
    }

    fn call(&mut self, function: &str) -> Parsed {
        match function {
            "count" => self.closed(Self::letters, ")"),
            "sum" => self.closed(Self::disjunction, ")").map(|term| Expression::Sum(Box::new(term))),
            "abs" => self.closed(Self::disjunction, ")").map(|own| joined(Max, own.clone(), negated(own))),
            "min" | "max" => {
                let operator = if function == "min" { Min } else { Max };
                self.closed(|parser| parser.series(&[(",", operator)], Self::disjunction), ")")
            }
            _ => Err(format!("unknown function `{function}`: use count, sum, abs, min or max")),
        }
    }

    fn letters(&mut self) -> Parsed {
        if self.names.alphabet.is_empty() {
            return Err("`count` is for a condition in `where`, on a grid of letters".to_owned());
        }
        let quote = self.rest.chars().next().filter(|first| "\"'".contains(*first));
        let Some((letters, rest)) = quote.and_then(|quote| self.rest[1..].split_once(quote)) else {
            return Err(self.expected("letters in quotes"));
        };
        self.rest = rest.trim_start();
        let index = |letter: char| {
            let index = self.names.alphabet.iter().position(|&known| char::from(known) == letter);
            index.ok_or_else(|| format!("{} is not one of the grid's letters", quoted(&letter.to_string())))
        };
        let mut indices = letters.chars().map(index).collect::<Result<Vec<_>, _>>()?;
        indices.sort_unstable();
        indices.dedup();
        Ok(Expression::Count(indices))
    }

    /// Operands with any of `signs` between them, joined from the left.
    fn series(&mut self, signs: &[(&str, Operator)], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let mut left = operand(self)?;
        while let Some(&(_, operator)) = signs.iter().find(|(sign, _)| self.take(sign)) {
            left = joined(operator, left, operand(self)?);
        }
        Ok(left)
    }

    fn closed(&mut self, inside: impl FnOnce(&mut Self) -> Parsed, bracket: &str) -> Parsed {
        let inside = inside(self)?;
        if self.take(bracket) { Ok(inside) } else { Err(self.expected(&format!("`{bracket}`"))) }
    }

    /// Takes `sign` if it comes next.
    fn take(&mut self, sign: &str) -> bool {
        let rest = self.rest.strip_prefix(sign);
        let rest = rest.filter(|rest| !sign.ends_with(is_in_word) || !rest.starts_with(is_in_word));
        rest.map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn word(&mut self) -> &'a str {
        let (word, rest) = self.rest.split_at(self.rest.find(|c| !is_in_word(c)).unwrap_or(self.rest.len()));
        self.rest = rest.trim_start();
        word
    }

    fn expected(&self, what: &str) -> String {
        let found = if self.rest.is_empty() { "the end".to_owned() } else { quoted(self.rest) };
        format!("expected {what}, found {found}")
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Such as `200000`, `200_000` or `2e5`.
fn constant(word: &str) -> Parsed {
    let digits = word.replace('_', "");
    let (digits, zeros) = digits.split_once(['e', 'E']).unwrap_or((&digits, "0"));
    let value = || digits.parse::<i64>().ok()?.checked_mul(10_i64.checked_pow(zeros.parse().ok()?)?);
    value()
        .map(Expression::Constant)
        .ok_or_else(|| format!("{} is not a whole number that fits in 64 bits", quoted(word)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::Interval;

    /// `H` is 3 and `order` is 4. There are 10 of `.` and 11 of `#`.
    fn value(text: &str) -> Result<i128, String> {
        let variable = |name: &str| ["H", "order"].iter().position(|own| *own == name).ok_or(name.to_owned());
        let formula = Formula::parse(text, Names { variable: &variable, alphabet: b".#" })?;
        let leaf = |leaf: &Expression| match leaf {
            Expression::Count(letters) => letters.iter().map(|&letter| 10 + letter as i64).sum(),
            leaf => 3 + leaf.as_variable().unwrap() as i64,
        };
        Ok(formula.tree.bounds(&|own| Interval::point(leaf(own))).least)
    }

    #[test]
    fn formulas_mean_what_they_do_in_a_statement() {
        let cases = [
            ("1 + H * order - 2 - 1", 10),
            ("2 * 10^5 == 2e5 = 200_000", 1),
            ("-2 ** 2 + 7 / 2 + 7 % -4", 2),
            ("5 > order >= H", 1),
            ("1 <= order <= H", 0),
            ("H != 3 or order < 5 and !(H < 3)", 1),
            ("max(1, H, 2) * min(order, 9) + abs(H - order)", 13),
            ("count('#') + count(\".#.\")", 32),
        ];
        cases.into_iter().for_each(|(text, expected)| assert_eq!(value(text), Ok(expected), "{text}"));
    }

    #[test]
    fn a_mistake_is_named() {
        let cases = [
            ("H order", "expected an operator, found `order`"),
            ("(H", "expected `)`, found the end"),
            ("H +", "expected a number or a name, found the end"),
            ("count(\"x\")", "`x` is not one of the grid's letters"),
            ("2H", "`2H` is not a whole number that fits in 64 bits"),
            ("1e19", "`1e19` is not a whole number that fits in 64 bits"),
        ];
        cases.into_iter().for_each(|(text, cause)| assert_eq!(value(text), Err(cause.to_owned())));
    }
}
