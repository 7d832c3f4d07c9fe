//! A registered puzzle, before the user's flags are applied.

use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use gridrace_core::{Heuristic, Puzzle};

use crate::{
    ALL, AUTO, AnyFamily, AnyPuzzle, BoardFormat, EngineEntry, FlagSettings, Flags, HeuristicEntry, MIXED,
    RegisteredName, Rules, assert_free,
};

pub struct RegisteredPuzzle {
    /// Under its default rules.
    pub puzzle: AnyPuzzle,
    /// What each of its flags does, in the order of their specs.
    pub(crate) flags: Vec<Box<ApplyFlag>>,
    /// Changes the parts of the format that depend on the rules.
    pub adapt: Option<Adapt>,
    /// The names that plug-ins have registered. Using one twice panics.
    pub(crate) plugged_in: Vec<RegisteredName>,
}

type ApplyFlag = dyn Fn(&dyn Rules, &str) -> Result<Arc<dyn Rules>, String> + Send + Sync;
type Adapt = fn(&dyn Rules, &mut BoardFormat);

impl RegisteredPuzzle {
    pub fn name(&self) -> &'static str {
        self.puzzle.format.name
    }

    pub fn flags(&self) -> &Flags {
        &self.puzzle.format.flags
    }

    pub fn format(&mut self) -> &mut BoardFormat {
        Arc::make_mut(&mut self.puzzle.format)
    }

    /// Marks all that is registered so far as gridrace's own.
    pub(crate) fn mark_built_in(&mut self) {
        self.puzzle.engines.mark_built_in();
        self.plugged_in.clear();
    }

    pub fn add_engine(&mut self, entry: EngineEntry) {
        let replaced = self.puzzle.engines.entries.extract_if(.., |known| known.name == entry.name).count();
        self.take_name("engine", &entry.name, &[AUTO], replaced > 0);
        self.puzzle.engines.entries.push(entry);
    }

    pub fn add_heuristic<P: Puzzle, H: Heuristic<P> + Default>(
        &mut self,
        name: &'static str,
        summary: &'static str,
    ) {
        self.add_engine(EngineEntry::astar_under::<P, H>(name, summary));
        let AnyPuzzle { engines, replacements, .. } = &mut self.puzzle;
        let replaced = engines.heuristics.extract_if(.., |known| known.name == name);
        replacements.extend(replaced.map(|_| RegisteredName::new("heuristic", name)));
        engines.heuristics.push(HeuristicEntry::boxed::<P, H>(name, summary));
    }

    pub fn add_family(&mut self, family: AnyFamily) {
        // A plug-in's families join the default boards.
        self.format().standard.families_are_opt_in &= family.is_opt_in();
        let replaced = self.format().families.extract_if(.., |known| known.name() == family.name()).count();
        self.take_name("family", family.name(), &[MIXED], replaced > 0 || family.name() == ALL);
        self.format().families.push(family);
    }

    pub(crate) fn take_name(&mut self, kind: &str, name: &str, reserved: &[&str], replaces_built_in: bool) {
        let registered = RegisteredName::new(kind, name);
        assert_free(kind, name, reserved.contains(&name) || self.plugged_in.contains(&registered));
        self.puzzle.replacements.extend(replaces_built_in.then(|| registered.clone()));
        self.plugged_in.push(registered);
    }

    /// The puzzle with the `given` flags applied.
    pub fn under(&self, given: &FlagSettings) -> Result<Arc<AnyPuzzle>> {
        let (mut format, mut rules) = ((*self.puzzle.format).clone(), Arc::clone(&self.puzzle.engines.rules));
        for (name, value) in &given.0 {
            let unknown = || format!("--{name} does not apply to the puzzle `{}`", format.name);
            let index = format.flags.specs.iter().position(|own| own.name == *name).with_context(unknown)?;
            let text = value.as_deref().unwrap_or_default();
            rules = self.flags[index](&*rules, text)
                .map_err(|cause| anyhow!("invalid value {text:?} for --{name}: {cause}"))?;
        }
        format.flags.given = given.clone();
        format.flags.variant = format.flags.given_where(|flag, _| flag.changes_rules);
        format.syntax = rules.clone();
        self.adapt.inspect(|adapt| adapt(&*rules, &mut format));
        let (format, engines) = (Arc::new(format), self.puzzle.engines.under(rules));
        Ok(Arc::new(AnyPuzzle { format, engines, ..self.puzzle.clone() }))
    }
}
