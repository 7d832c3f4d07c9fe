//! A puzzle, with everything that is registered for it.

use std::any::Any;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use gridrace_core::text::{self, ContestLimits};
use gridrace_core::{Engine, GridBoard, GridFormat, Heuristic, Puzzle, Search, Size, Sketch};
use gridrace_gen::{Editor, Enumeration, Family, GridEditor};

use super::auto::Repays;
use super::board::{Board, ErasedEditor};
use super::engine_entry::{EngineEntry, HeuristicEntry};
use super::engine_set::{AUTO, EngineMaker, EngineSet, Inclusion, LITERAL};
use super::extras::{Contest, Drawing, Extras, KattisPackage, MOST_DATASETS};
use super::flag::{Flag, FlagSettings, FlagSpec};
use super::map_methods::MapMethods;
use super::names::{self, RegisteredName};
use super::prover::SpaceProver;
use super::puzzle::{AnyPuzzle, Judges, Truth};
use super::workload::{ALL, MIXED};
use crate::system::files;

const USUAL_SIZE: Size = Size::square(30);

/// A puzzle on its way into a [`Registry`](crate::Registry).
///
/// It starts with the generic engines and heuristics. All else is optional, and what is left out switches
/// off only the commands that need it. Names follow the rules of a [`Registry`](crate::Registry#names).
pub struct PuzzleEntry<P: Puzzle> {
    name: &'static str,
    puzzle: P,
    engines: Vec<EngineEntry<P>>,
    /// Kept for `auto` and `literal`, which judge others, even when a plug-in replaces them in `engines`.
    built_in_engines: Vec<EngineEntry<P>>,
    heuristics: Vec<HeuristicEntry<P>>,
    /// Searches with a heuristic that count as engines of their own.
    pairs: Vec<&'static str>,
    flags: Vec<Flag<P>>,
    maps: Option<fn(P) -> Box<dyn MapMethods>>,
    /// The names that plug-ins have registered. Using one twice panics.
    plugged_in: Vec<RegisteredName>,
    pub(super) extras: Extras,
}

impl<P: Puzzle> PuzzleEntry<P> {
    /// `puzzle` under its default rules, as `--puzzle NAME`. `summary` is its line in `list`.
    pub fn new(name: &'static str, summary: &'static str, puzzle: P) -> Self {
        let (built_in_engines, pairs, flags, maps, plugged_in) = Default::default();
        let (engines, heuristics) = (EngineEntry::built_in(), HeuristicEntry::built_in());
        let extras = Extras { summary, ..Extras::default() };
        Self { name, puzzle, engines, built_in_engines, heuristics, pairs, flags, maps, plugged_in, extras }
            .sizes(USUAL_SIZE, 4096)
            .into_built_in()
    }

    /// Marks all that is registered so far as gridrace's own.
    pub(crate) fn into_built_in(mut self) -> Self {
        self.engines.iter_mut().for_each(|engine| engine.is_built_in = true);
        Self { built_in_engines: self.engines.clone(), plugged_in: Vec::new(), ..self }
    }

    /// Makes `SEARCH:HEURISTIC` one of the engines that `list` shows and `check` runs.
    pub(crate) fn listed_pair(mut self, name: &'static str) -> Self {
        self.pairs.push(name);
        self
    }

    /// Says that the boards are queries on Moving AI maps.
    pub(crate) fn on_maps(self) -> Self
    where
        P: MapMethods,
    {
        Self { maps: Some(|puzzle| Box::new(puzzle)), ..self }
    }

    /// Keeps the families and the enumeration so far from a command that names no puzzle.
    pub(crate) fn opt_in(mut self) -> Self {
        (self.extras.families_are_opt_in, self.extras.enumeration_is_opt_in) = (true, true);
        self
    }

    /// Adds `mixed` at each of `sizes`, and every board up to `exhaustively`, to the default set of `check`.
    pub(crate) fn also_checked(mut self, sizes: &'static [Size], exhaustively: Size) -> Self {
        (self.extras.checked_sizes, self.extras.checked_exhaustively) = (sizes, exhaustively);
        self
    }

    /// Adds an engine that serves this puzzle alone.
    pub fn engine<E: Engine<P>>(mut self, name: &'static str, summary: &'static str) -> Self {
        self.add_engine::<E>(name, summary);
        self
    }

    /// Adds an engine that `auto` takes only where the test that `repays` makes says so.
    pub(crate) fn prepared_engine<E: Engine<P>>(
        mut self,
        name: &'static str,
        summary: &'static str,
        repays: fn() -> Repays,
    ) -> Self {
        let mut entry = EngineEntry::engine::<E>(name, summary);
        entry.repays = Some(repays);
        self.add_entry(entry);
        self
    }

    /// Adds families, which `gen`, `evolve` and `stress` need.
    pub fn families(mut self, families: impl IntoIterator<Item = Family<P::Board>>) -> Self {
        families.into_iter().for_each(|family| self.add_family(family));
        self
    }

    /// Sets the size that families fill when the user gives none (30x30 otherwise), and the longest side
    /// that the user may ask for (4,096 otherwise). `grid` and `contest` also set these, and the last call wins.
    pub fn sizes(mut self, usual: Size, longest_side: usize) -> Self {
        (self.extras.usual_size, self.extras.longest_side) = (usual, longest_side);
        self
    }

    /// Adds a flag, such as a rule variant. If gridrace has a flag of that name, this one wins on this puzzle,
    /// where gridrace's is then spelled `--built-in-NAME`.
    pub fn flag(mut self, flag: Flag<P>) -> Self {
        self.take_name("flag", flag.spec.name, &["puzzle", "help"], false);
        self.extras.flags.push(flag.spec);
        self.flags.push(flag);
        self
    }

    /// Names a setting of the flags, each with its value unless it is a switch, for the conformance suite
    /// to run under.
    pub fn tested_variant(mut self, flags: &[(&'static str, Option<&str>)]) -> Self {
        self.extras.tested_variants.push(FlagSettings::of(flags));
        self
    }

    /// A [tested variant](Self::tested_variant) that is also in the default set of `bench` and `check`.
    pub fn benchmark_variant(mut self, flags: &[(&'static str, Option<&str>)]) -> Self {
        self.extras.benchmark_variants.push(FlagSettings::of(flags));
        self.tested_variant(flags)
    }

    /// Adds a file of boards and their answers under the default rules, for the conformance suite.
    pub fn sample(mut self, boards: &'static str, answers: &'static str) -> Self {
        self.extras.samples.push((boards, answers));
        self
    }

    /// Adds a family that only the conformance suite uses, for boards that no one file can hold.
    pub fn test_family(mut self, family: Family<P::Board>) -> Self {
        self.extras.test_families.push(family.map(Board::new));
        self
    }

    /// Sets the edits that shrinking and `evolve` need.
    pub fn editor(mut self, editor: impl Editor<P::Board>) -> Self {
        self.extras.editor = Some(Arc::new(ErasedEditor::new(editor)));
        self
    }

    /// Sets the list of all small boards that `check --exhaustive` needs.
    pub fn enumeration(mut self, enumeration: Enumeration<P::Board>) -> Self {
        self.extras.enumeration = Some(enumeration.map(Board::new));
        self
    }

    /// Says what a board looks like, and in which letters, for `show`.
    pub fn drawing(mut self, format: GridFormat, sketch: fn(&P::Board) -> Sketch) -> Self {
        self.extras.drawing = Some(Drawing { format, sketch: Arc::new(move |board| sketch(board.typed())) });
        self
    }

    /// Sets the texts that `suite` needs, beside the [contest's limits](Self::contest) and the families.
    pub fn kattis(mut self, package: KattisPackage) -> Self {
        self.extras.kattis = Some(package);
        self
    }

    pub(crate) fn add_engine<E: Engine<P>>(&mut self, name: &'static str, summary: &'static str) {
        self.add_entry(EngineEntry::engine::<E>(name, summary));
    }

    pub(crate) fn add_search<S: Search>(&mut self, name: &'static str, summary: &'static str) {
        self.add_entry(EngineEntry::search::<S>(name, summary));
    }

    pub(crate) fn add_heuristic<H: Heuristic<P>>(&mut self, name: &'static str, summary: &'static str) {
        self.add_entry(EngineEntry::astar_under::<H>(name, summary));
        let replaced = self.heuristics.extract_if(.., |known| known.name == name);
        self.extras.replacements.extend(replaced.map(|_| RegisteredName::new("heuristic", name)));
        self.heuristics.push(HeuristicEntry::plugged_in::<H>(name, summary));
    }

    fn add_entry(&mut self, entry: EngineEntry<P>) {
        let replaced = self.engines.extract_if(.., |known| known.name == entry.name).count();
        self.take_name("engine", &entry.name, &[AUTO], replaced > 0);
        self.engines.push(entry);
    }

    pub(crate) fn add_family(&mut self, family: Family<P::Board>) {
        // A plug-in's families join the default boards.
        self.extras.families_are_opt_in &= family.is_opt_in();
        let replaced = self.extras.families.extract_if(.., |known| known.name() == family.name()).count();
        self.take_name("family", family.name(), &[MIXED], replaced > 0 || family.name() == ALL);
        self.extras.families.push(family.map(Board::new));
    }

    fn take_name(&mut self, kind: &str, name: &str, reserved: &[&str], replaces_built_in: bool) {
        let registered = RegisteredName::new(kind, name);
        names::assert_free(kind, name, reserved.contains(&name) || self.plugged_in.contains(&registered));
        self.extras.replacements.extend(replaces_built_in.then(|| registered.clone()));
        self.plugged_in.push(registered);
    }
}

impl<P: Puzzle<Board: GridBoard>> PuzzleEntry<P> {
    /// Sets the [editor](Self::editor), the [drawing](Self::drawing) and the longest side of a board of letters.
    pub fn grid(mut self) -> Self {
        self.extras.longest_side = P::Board::FORMAT.longest_side();
        self.editor(GridEditor::default()).drawing(P::Board::FORMAT, |board| board.sketch().clone())
    }

    /// Sets a contest's limits, which `validate` and `stress` need. Its largest size becomes the usual one.
    pub fn contest(mut self, limits: ContestLimits) -> Self {
        let validate = move |name: &str, stream| {
            Ok((text::validate_grids::<P::Board>(name, stream, limits)?, Vec::new()))
        };
        let most_boards = if limits.has_datasets() { MOST_DATASETS } else { 1 };
        self.extras.contest = Some(Contest { limits, most_boards, validate: Arc::new(validate) });
        self.extras.usual_size = limits.largest();
        self
    }
}

/// A [`PuzzleEntry`] of any puzzle.
pub(crate) trait AnyEntry: Any + Send + Sync {
    fn name(&self) -> &'static str;

    fn flags(&self) -> &[FlagSpec];

    fn has_contest(&self) -> bool;

    fn flag_named(&self, name: &str) -> Option<&FlagSpec> {
        self.flags().iter().find(|flag| flag.name == name)
    }

    /// The puzzle with `flags` applied.
    fn build(&self, flags: &FlagSettings) -> Result<Arc<AnyPuzzle>>;
}

impl<P: Puzzle> AnyEntry for PuzzleEntry<P> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn flags(&self) -> &[FlagSpec] {
        &self.extras.flags
    }

    fn has_contest(&self) -> bool {
        self.extras.contest.is_some()
    }

    fn build(&self, flags: &FlagSettings) -> Result<Arc<AnyPuzzle>> {
        let (mut puzzle, mut variant) = (self.puzzle.clone(), FlagSettings::default());
        for (name, value) in &flags.0 {
            let Some(flag) = self.flags.iter().find(|flag| flag.spec.name == *name) else {
                bail!("--{name} does not apply to the puzzle `{}`", self.name)
            };
            let text = value.as_deref().unwrap_or_default();
            // The value may name a file that the puzzle reads.
            value.iter().for_each(files::protect);
            puzzle = (flag.apply)(puzzle, text)
                .map_err(|cause| anyhow!("invalid value {text:?} for --{name}: {cause}"))?;
            if flag.spec.changes_rules {
                variant.0.push((name, value.clone()));
            }
        }
        let [mut makers, built_in]: [Vec<_>; 2] = [&self.engines, &self.built_in_engines]
            .map(|entries| entries.iter().map(|entry| entry.for_puzzle(&puzzle, &self.heuristics)).collect());
        makers.push(EngineMaker::auto(&built_in));
        let unprepared: Vec<_> = built_in.iter().filter(|maker| maker.repays.is_none()).cloned().collect();
        let auto = EngineMaker::auto(&unprepared);
        let mut literal =
            built_in.into_iter().find(|engine| *engine.name == *LITERAL).expect("`new` adds it");

        if self.plugged_in.contains(&RegisteredName::new("engine", LITERAL)) {
            (literal.name, literal.inclusion) = ("built-in literal".into(), Inclusion::Unlisted);
            makers.push(literal.clone());
        }
        let heuristics = self.heuristics.iter().map(HeuristicEntry::erased).collect();
        let engines = EngineSet::new(makers, heuristics, self.pairs.clone());
        let (auto, literal) = (auto.optimal(), literal.optimal());
        let prover = SpaceProver::maker(puzzle.clone());
        let maps = self.maps.map(|erase| erase(puzzle.clone()));
        let (name, methods, extras) = (self.name, Box::new(puzzle), self.extras.clone());
        Ok(Arc::new(AnyPuzzle {
            name,
            flags: flags.clone(),
            variant,
            methods,
            maps,
            engines,
            truth: Truth::Engines(Box::new(Judges { prover, auto, literal })),
            extras,
        }))
    }
}
