//! The builder with which a puzzle is registered.

use std::marker::PhantomData;
use std::sync::Arc;

use gridrace_core::text::{self, ContestLimits};
use gridrace_core::{Engine, GridBoard, GridFormat, Puzzle, Size, Sketch};
use gridrace_gen::{Editor, Enumeration, Family, GridEditor};

use crate::{
    AnyPuzzle, Board, BoardFormat, Contest, Drawing, EngineEntry, EngineSet, ErasedEditor, Flag,
    FlagSettings, KattisPackage, MOST_DATASETS, RegisteredPuzzle, erased_family,
};

/// A puzzle on its way into a `Registry`.
///
/// It starts with the generic engines and heuristics. All else is optional, and what is left out switches
/// off only the commands that need it. Names follow the rules of a `Registry`.
// What only some puzzles have is a value here, since an associated type could not be added to `Puzzle` later.
pub struct PuzzleEntry<P: Puzzle>(pub(crate) RegisteredPuzzle, PhantomData<P>);

impl<P: Puzzle> PuzzleEntry<P> {
    /// `puzzle` under its default rules, as `--puzzle NAME`. `summary` is its line in `list`.
    pub fn new(name: &'static str, summary: &'static str, puzzle: P) -> Self {
        let engines = EngineSet::new(puzzle);
        let format = Arc::new(BoardFormat::new(name, summary, engines.rules.clone()));
        let puzzle = AnyPuzzle { format, engines, package: None, replacements: Vec::new() };
        let mut registered = RegisteredPuzzle { puzzle, flags: vec![], adapt: None, plugged_in: vec![] };
        registered.mark_built_in();
        Self(registered, PhantomData)
    }

    /// Gives `change` all that is registered so far. Built-in puzzles use it for what a plug-in has no use for.
    #[doc(hidden)]
    pub fn with(mut self, change: impl FnOnce(&mut RegisteredPuzzle)) -> Self {
        change(&mut self.0);
        self
    }

    fn with_format(self, change: impl FnOnce(&mut BoardFormat)) -> Self {
        self.with(|own| change(own.format()))
    }

    /// Adds an engine that serves this puzzle alone.
    pub fn engine<E: Engine<P>>(self, name: &'static str, summary: &'static str) -> Self {
        self.with(|own| own.add_engine(EngineEntry::engine::<P, E>(name, summary)))
    }

    /// Adds families, which `gen`, `evolve` and `stress` need.
    pub fn families(self, families: impl IntoIterator<Item = Family<P::Board>>) -> Self {
        self.with(|own| families.into_iter().for_each(|family| own.add_family(erased_family(family))))
    }

    /// Sets the size that families fill when the user gives none (30x30 otherwise), and the longest side
    /// that the user may ask for (4,096 otherwise). `grid` and `contest` also set these, and the last call wins.
    pub fn sizes(self, usual: Size, longest_side: usize) -> Self {
        self.with_format(|format| (format.usual_size, format.longest_side) = (usual, longest_side))
    }

    /// Adds a flag, such as a rule variant. Its name must be none of gridrace's own flags.
    pub fn flag(mut self, Flag { spec, apply }: Flag<P>) -> Self {
        self.0.take_name("flag", spec.name, &["puzzle", "help"], false);
        self.0.flags.push(Box::new(move |rules, text| Ok(Arc::new(apply(rules.typed(), text)?))));
        self.with_format(|format| format.flags.specs.push(spec))
    }

    /// Names a setting of the flags, each with its value unless it is a switch, for the conformance suite
    /// to run under.
    pub fn tested_variant(self, flags: &[(&'static str, Option<&str>)]) -> Self {
        self.with_format(|format| format.standard.tested_variants.push(FlagSettings::of(flags)))
    }

    /// A [tested variant](Self::tested_variant) that is also in the default set of `bench` and `check`.
    pub fn benchmark_variant(self, flags: &[(&'static str, Option<&str>)]) -> Self {
        let tested = self.tested_variant(flags);
        tested.with_format(|format| format.standard.benchmark_variants.push(FlagSettings::of(flags)))
    }

    /// Adds a file of boards and their answers under the default rules, for the conformance suite.
    pub fn sample(self, boards: &'static str, answers: &'static str) -> Self {
        self.with_format(|format| format.standard.samples.push((boards, answers)))
    }

    /// Adds a family that only the conformance suite uses, for boards that no one file can hold.
    pub fn test_family(self, family: Family<P::Board>) -> Self {
        self.with_format(|format| format.standard.test_families.push(erased_family(family)))
    }

    /// Sets the edits that shrinking and `evolve` need.
    pub fn editor(self, editor: impl Editor<P::Board>) -> Self {
        self.with_format(|format| format.editor = Some(Arc::new(ErasedEditor(Box::new(editor)))))
    }

    /// Sets the list of all small boards that `check --exhaustive` needs.
    pub fn enumeration(self, enumeration: Enumeration<P::Board>) -> Self {
        self.with_format(|format| format.enumeration = Some(enumeration.map(Board::new)))
    }

    /// Says what a board looks like, and in which letters, for `show`.
    pub fn drawing(self, format: GridFormat, sketch: fn(&P::Board) -> Sketch) -> Self {
        let sketch = Arc::new(move |board: &Board| sketch(board.typed()));
        self.with_format(|own| {
            own.drawing = Some(Drawing { letters: format, sketch, numbers: None, details: None })
        })
    }

    /// Sets the texts that `suite` needs, beside the [contest's limits](Self::contest) and the families.
    pub fn kattis(self, package: KattisPackage) -> Self {
        self.with(|own| own.puzzle.package = Some(package))
    }
}

impl<P: Puzzle<Board: GridBoard>> PuzzleEntry<P> {
    /// Sets the [editor](Self::editor), the [drawing](Self::drawing) and the longest side of a board of letters.
    pub fn grid(mut self) -> Self {
        self.0.format().longest_side = P::Board::FORMAT.longest_side();
        self.editor(GridEditor::default()).drawing(P::Board::FORMAT, |board| board.sketch().clone())
    }

    /// Sets a contest's limits, which `validate` and `stress` need. Its largest size becomes the usual one.
    pub fn contest(self, limits: ContestLimits) -> Self {
        let count = move |name: &str, stream| text::validate_grids::<P::Board>(name, stream, limits);
        let read_strictly = Arc::new(move |name: &str, stream| Ok((count(name, stream)?, Vec::new())));
        let most_boards = if limits.has_datasets() { MOST_DATASETS } else { 1 };
        let (bound_file, rules, is_square, has_generator) = (None, None, false, false);
        let contest = Some(Contest {
            limits,
            most_boards,
            bound_file,
            is_square,
            read_strictly,
            rules,
            sample_boards: Vec::new(),
            has_generator,
        });
        self.with_format(|format| (format.contest, format.usual_size) = (contest, limits.largest()))
    }
}
