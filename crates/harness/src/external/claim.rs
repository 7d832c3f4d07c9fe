//! An answer as an external engine or a file gives it, which may be rounded.

use std::ops::RangeInclusive;

use gridrace_core::{Answer, Cost, Guarantee};

use crate::{AnyPuzzle, Expected, Maps, Replayed};

/// The published scenarios give lengths to this precision or a finer one, so it is taken as enough. Cells
/// that cost less than 1 need a finer one.
const FINE_DIGIT: f64 = 0.01;

/// An answer as it was printed, perhaps rounded.
#[derive(Clone, Debug)]
pub struct Claim {
    /// Empty for a linked engine, which prints nothing.
    pub text: String,
    /// The least and the most that it can mean. They are crossed if it lies between two costs.
    least: Answer,
    most: Answer,
    digits: Digits,
}

/// How finely a claim was printed.
#[derive(Clone, Copy, Debug)]
enum Digits {
    /// It is no rounded number.
    Exact,
    Enough,
    /// With the least and the most that it means if it only lacks its last zeros.
    Few([Answer; 2]),
}

/// What a claim that fits the right answer shows of the engine that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    /// It is right, whatever digits the engine prints elsewhere.
    Unambiguous,
    /// It is right, and the engine prints enough digits.
    Fine,
    /// It is right if the engine drops trailing zeros, as in `4` for 4.00.
    Terse,
    /// It is rounded so far that a wrong answer would print the same.
    Coarse,
}

impl Claim {
    pub fn exactly(text: &str, answer: Answer) -> Self {
        Self { text: text.to_owned(), least: answer, most: answer, digits: Digits::Exact }
    }

    /// What an engine means by printing `word`, if that is one of the puzzle's answers. Letter case counts.
    pub fn read(word: &str, puzzle: &AnyPuzzle) -> Option<Self> {
        if word == puzzle.format_answer(Answer::Unsolvable) {
            return Some(Self::exactly(word, Answer::Unsolvable));
        }
        let of_length = |maps: &dyn Maps| Self::of_length(word, maps.unit(), maps.cheapest_cost());
        puzzle.format.maps.as_deref().map_or_else(|| Self::of_word(word, puzzle), of_length)
    }

    /// Whether it keeps `guarantee` on a board whose right answer is `optimum`.
    pub fn keeps(&self, guarantee: Guarantee, optimum: Answer) -> bool {
        guarantee.admits(self.meaning(Some(optimum)), optimum)
    }

    /// A length in units of `unit`, to within half of its last digit. No step costs less than `cheapest`.
    fn of_length(text: &str, unit: Cost, cheapest: f64) -> Option<Self> {
        let ((length, last_digit), fine_digit) =
            (length_and_last_digit(text)?, FINE_DIGIT * cheapest.min(1.0));
        let range = |last_digit: f64| {
            let (least, most) = unrounded(length, last_digit).into_inner();
            [(least * unit as f64).ceil(), (most * unit as f64).floor()]
                .map(|cost| Answer::Solved(cost as Cost))
        };
        let [least, most] = range(last_digit);
        // Only an empty path rounds to 0, unless a step can.
        let is_empty = length == 0.0 && last_digit < 2.0 * cheapest;
        let most = if is_empty { least } else { most };
        let is_enough = last_digit < 2.0 * fine_digit || (last_digit < 1.0 && length > 0.0 && least >= most);
        let digits = if is_enough { Digits::Enough } else { Digits::Few(range(fine_digit)) };
        Some(Self { text: text.to_owned(), least, most, digits })
    }

    /// What a length may have been before it was printed. None is for no path.
    pub fn length(&self) -> Option<RangeInclusive<f64>> {
        length_and_last_digit(&self.text).map(|(length, last_digit)| unrounded(length, last_digit))
    }

    /// The cost that `puzzle` prints as `text`. Its answers are numbers that grow with the cost.
    fn of_word(text: &str, puzzle: &AnyPuzzle) -> Option<Self> {
        let (number, printed) =
            (text.parse::<f64>().ok()?, |cost| puzzle.format_answer(Answer::Solved(cost)));
        let (mut low, mut high) = (0, 1 << 53);
        while low < high {
            let middle = Cost::midpoint(low, high);
            if printed(middle).parse::<f64>().ok()? < number { low = middle + 1 } else { high = middle }
        }
        (printed(low) == text).then(|| Self::exactly(text, Answer::Solved(low)))
    }

    /// What a file's answer stands for, unless `puzzle` prints no such answer.
    pub fn of_expected(expected: &Expected, puzzle: &AnyPuzzle) -> Option<Self> {
        let unsolvable = Self::exactly(&expected.to_string(), Answer::Unsolvable);
        match expected {
            _ if puzzle.admits(expected, Answer::Unsolvable) => Some(unsolvable),
            Expected::Word(word) => Self::of_word(word, puzzle),
            Expected::Published(published) => {
                let (least, most) = published.costs()?.into_inner();
                Some(Self { least: Answer::Solved(least), most: Answer::Solved(most), ..unsolvable })
            }
        }
    }

    /// As it was printed, or would be.
    pub fn shown(&self, puzzle: &AnyPuzzle) -> String {
        if self.text.is_empty() { puzzle.format_answer(self.least) } else { self.text.clone() }
    }

    /// The middle of what it can mean.
    pub fn estimate(&self) -> Answer {
        let ends = self.least.cost().zip(self.most.cost());
        ends.map_or(self.least, |(least, most)| Answer::Solved(least.midpoint(most)))
    }

    /// Whether its digits show that an engine kept `guarantee`, on a board whose answer is `optimal`.
    pub fn precision(&self, optimal: Answer, guarantee: Guarantee) -> Precision {
        let hides_nothing = guarantee.admits(self.most, optimal)
            && (guarantee != Guarantee::Optimal || self.least == optimal);
        match self.digits {
            Digits::Enough => Precision::Fine,
            Digits::Few([least, most]) if !hides_nothing && self.least < self.most => {
                let is_terse = guarantee.admits(optimal.max(least), optimal) && optimal <= most;
                if is_terse { Precision::Terse } else { Precision::Coarse }
            }
            _ => Precision::Unambiguous,
        }
    }

    /// What it means if the `optimal` answer is known: that very answer if it can, or else the nearest.
    pub fn meaning(&self, optimal: Option<Answer>) -> Answer {
        match optimal {
            Some(optimal) if optimal > self.most => self.most,
            Some(optimal) => optimal.max(self.least),
            None => self.least,
        }
    }

    /// A legal path of a cost that it can mean tells what it means.
    pub fn narrow_to(&mut self, path: &Replayed) {
        if let &Replayed::Legal(cost) = path
            && (self.least..=self.most).contains(&Answer::Solved(cost))
        {
            (self.least, self.most) = (Answer::Solved(cost), Answer::Solved(cost));
        }
    }
}

fn length_and_last_digit(text: &str) -> Option<(f64, f64)> {
    let length = text.parse::<f64>().ok().filter(|length| (0.0..1e15).contains(length))?;
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    // Nothing is rounded further than to a whole number.
    Some((length, 10f64.powf(exponent.parse::<f64>().ok()? - decimals as f64).min(1.0)))
}

fn unrounded(length: f64, last_digit: f64) -> RangeInclusive<f64> {
    /// A sum of a million steps in 64-bit floating point is good to this share.
    const ROUNDING: f64 = 1e-10;
    let slack = last_digit / 2.0 + length * ROUNDING;
    length - slack..=length + slack
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_judged_at_the_precision_printed() {
        const UNIT: Cost = 38_613_965;
        let truth = Answer::Solved(100 * UNIT + 54_608_393);
        let is_right = |text| Claim::of_length(text, UNIT, 1.0).unwrap().meaning(Some(truth)) == truth;
        for text in ["101", "101.4", "101.414", "1.01414e+02", "101.41421356", "101.41421356237305"] {
            assert!(is_right(text), "{text}");
        }
        for text in ["102", "101.0", "101.415", "1e2", "101.41421366", "101.41421300", "0"] {
            assert!(!is_right(text), "{text}");
        }
        for text in ["-1", "nan", "inf", "1e400", "1,5", ""] {
            assert!(Claim::of_length(text, UNIT, 1.0).is_none(), "{text}");
        }
    }

    #[test]
    fn digits_are_too_few_only_where_they_could_hide_a_wrong_answer() {
        let precision = |text, unit, optimal, factor| {
            let claim = Claim::of_length(text, unit, 1.0).unwrap();
            claim.precision(Answer::Solved(optimal), Guarantee::of_factor(factor))
        };
        assert_eq!(precision("4", 1000, 4243, 1.0), Precision::Coarse);
        assert_eq!(precision("4.2", 1000, 4243, 1.0), Precision::Coarse);
        assert_eq!(precision("4.24", 1000, 4243, 1.0), Precision::Fine);
        assert_eq!(precision("4", 1000, 4000, 1.0), Precision::Terse);
        assert_eq!(precision("0", 1000, 0, 1.0), Precision::Unambiguous);
        assert_eq!(precision("4", 1000, 4243, 1.5), Precision::Unambiguous);
        assert_eq!(precision("4", 1, 4, 1.0), Precision::Unambiguous);
        assert_eq!(precision("4.5", 2, 9, 1.0), Precision::Fine);
    }

    #[test]
    fn only_answers_within_the_guarantee_pass_for_the_optimal_ones() {
        let kept = |guarantee| {
            let keeps = |text, optimum| Claim::of_length(text, 100, 1.0).unwrap().keeps(guarantee, optimum);
            let [ten, none] = [Answer::Solved(1000), Answer::Unsolvable];
            let gives_up = Claim::exactly("-1", none).keeps(guarantee, ten);
            [keeps("15", ten), keeps("16", ten), keeps("9", ten), gives_up, keeps("4", none)]
        };
        assert_eq!(kept(Guarantee::Optimal), [false; 5]);
        assert_eq!(kept(Guarantee::Within(1.5)), [true, false, false, false, false]);
        assert_eq!(kept(Guarantee::AnyPath), [true, true, false, false, false]);
        // The last cost within the bound, and the first past it, as they are printed.
        let keeps = |text| {
            let claim = Claim::of_length(text, 38_613_965, 1.0).unwrap();
            claim.keeps(Guarantee::Within(1.5), Answer::Solved(54_608_393))
        };
        assert_eq!(["2.12132033", "2.12132036"].map(keeps), [true, false]);
    }

    #[test]
    fn cheap_cells_need_more_digits() {
        let precision = |text| {
            Claim::of_length(text, 1_000_000, 0.001)
                .unwrap()
                .precision(Answer::Solved(4243), Guarantee::Optimal)
        };
        assert_eq!(["0", "0.004", "0.0042"].map(precision), [Precision::Coarse; 3]);
        assert_eq!(precision("0.00424"), Precision::Fine);
    }

    #[test]
    fn a_length_between_two_costs_means_neither() {
        let claim = Claim::of_length("12.3", 2, 1.0).unwrap();
        for optimal in (20..30).map(Answer::Solved) {
            assert_ne!(claim.meaning(Some(optimal)), optimal);
        }
    }
}
