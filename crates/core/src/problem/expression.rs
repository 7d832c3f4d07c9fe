//! Arithmetic and conditions on the numbers of a board.

use std::fmt;

use super::Interval;

/// What joins two expressions. The other signs of a formula are written in terms of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

/// The tree of a [`Formula`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expression {
    /// A number as it was typed.
    Constant(i64),
    /// The variable with this index.
    Number(usize),
    /// How many cells of the first grid have one of these letters, each an index in the alphabet.
    Count(Vec<usize>),
    /// The total of an expression over the boards of an input.
    Sum(Box<Expression>),
    /// An operator, with its left and its right side.
    Apply(Operator, Box<[Expression; 2]>),
}

impl Expression {
    /// Its bounds, where `leaf` gives those of each number, count and sum.
    pub fn bounds(&self, leaf: &impl Fn(&Self) -> Interval) -> Interval {
        match self {
            &Self::Constant(value) => Interval::point(value),
            Self::Apply(operator, sides) => sides[0].bounds(leaf).apply(*operator, sides[1].bounds(leaf)),
            _ => leaf(self),
        }
    }

    /// Its numbers, counts and sums, but not what is inside a sum.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Constant(_) => Vec::new(),
            Self::Apply(_, sides) => sides.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// The variables among its [leaves](Self::leaves).
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.leaves().into_iter().filter_map(Self::as_variable)
    }

    /// The variable that it is, if it is nothing else.
    pub fn as_variable(&self) -> Option<usize> {
        if let &Self::Number(variable) = self { Some(variable) } else { None }
    }

    /// Whether it is true or false, and not a number.
    pub fn is_condition(&self) -> bool {
        use Operator::{And, AtMost, Equal, Less, Or, Unequal};
        matches!(self, Self::Apply(Less | AtMost | Equal | Unequal | And | Or, _))
    }

    /// Whether it is about all the boards of an input.
    pub fn has_sum(&self) -> bool {
        self.leaves().iter().any(|leaf| matches!(leaf, Self::Sum(_)))
    }
}

/// An expression, which prints as the user typed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    /// As it was typed.
    pub text: String,
    /// What that means.
    pub tree: Expression,
}

impl From<i64> for Formula {
    fn from(value: i64) -> Self {
        Self { text: value.to_string(), tree: Expression::Constant(value) }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
