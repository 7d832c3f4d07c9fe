//! The engines and heuristics of one puzzle, and how `NAME[:HEURISTIC][:KEY=VALUE]...` picks from them.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use gridrace_core::{Guarantee, Puzzle};
use gridrace_system::catch_panic;
use itertools::{Itertools, chain};
use parking_lot::Mutex;

use crate::{
    AUTO, AUTO_ORDER, AnyEngine, EngineEntry, HeuristicEntry, Inclusion, LITERAL, ParameterSpec, Rules,
    Settings, auto, unknown,
};

#[derive(Clone)]
pub struct EngineSet {
    pub rules: Arc<dyn Rules>,
    pub(crate) entries: Vec<EngineEntry>,
    /// Kept for `auto` and `literal`, which judge others, even when a plug-in replaces them in `entries`.
    built_in: Vec<EngineEntry>,
    pub heuristics: Vec<HeuristicEntry>,
    /// Searches with a heuristic, whose names are listed and checked as engines of their own. Only `auto` runs these very
    /// entries, as a plug-in may replace either half of a name.
    pub pairs: Vec<EngineEntry>,
    /// Engines with settings for some of the boards, which `auto` tries before all others.
    pub first_choices: Vec<EngineEntry>,
    /// Each name gives one engine, so that all who ask for it share what it prepares.
    named: Arc<Mutex<HashMap<String, AnyEngine>>>,
}

impl EngineSet {
    /// With the generic engines and heuristics.
    pub fn new<P: Puzzle>(puzzle: P) -> Self {
        let (entries, heuristics) = (EngineEntry::built_in::<P>(), HeuristicEntry::built_in::<P>());
        let (rules, named) = (Arc::new(puzzle), Arc::default());
        let (built_in, pairs, first_choices) = (Vec::new(), Vec::new(), Vec::new());
        Self { rules, entries, built_in, heuristics, pairs, first_choices, named }
    }

    /// Marks all engines so far as gridrace's own.
    pub fn mark_built_in(&mut self) {
        self.entries.iter_mut().for_each(|entry| entry.is_built_in = true);
        self.heuristics.iter_mut().for_each(|entry| entry.is_built_in = true);
        self.built_in = chain(&self.entries, &self.pairs).cloned().collect();
    }

    /// The same engines under other `rules`, with those that judge them.
    pub fn under(&self, rules: Arc<dyn Rules>) -> Self {
        let mut set = Self { rules, named: Arc::default(), ..self.clone() };
        set.entries.push(auto(self.choices_of_auto(), &set.rules));
        set.entries.extend(Some(self.literal_entry()).filter(|entry| *entry.name != *LITERAL));
        set
    }

    fn choices_of_auto(&self) -> impl Iterator<Item = &EngineEntry> {
        let usual =
            AUTO_ORDER.iter().filter_map(|name| self.built_in.iter().find(|entry| *entry.name == **name));
        self.first_choices.iter().chain(usual)
    }

    /// `auto` for single boards, which prepares nothing that must be repaid. A board whose states are too many to
    /// number may need tables even so.
    pub fn quick_auto(&self) -> AnyEngine {
        let choices =
            self.choices_of_auto().filter(|entry| entry.break_even.is_none() || self.rules.is_stored());
        auto(choices, &self.rules).under(&self.rules, AUTO, None)
    }

    /// The built-in brute force.
    pub fn literal(&self) -> AnyEngine {
        let entry = self.literal_entry();
        entry.under(&self.rules, &entry.name, None)
    }

    /// It gets another name if a plug-in took its own.
    fn literal_entry(&self) -> EngineEntry {
        let mut entry = self.built_in.iter().find(|own| *own.name == *LITERAL).expect("it is there").clone();
        if self.entry(LITERAL).is_some_and(|own| !own.is_built_in) {
            (entry.name, entry.inclusion) = ("built-in literal".into(), Inclusion::Unlisted);
        }
        entry
    }

    /// Every name that is an engine by itself.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names_where(|_| true)
    }

    fn names_where(&self, is_wanted: fn(Inclusion) -> bool) -> impl Iterator<Item = &str> + Clone {
        let wanted = chain(&self.entries, &self.pairs).filter(move |entry| is_wanted(entry.inclusion));
        wanted.map(|entry| &*entry.name).unique()
    }

    /// Every listed engine, with its defaults.
    pub fn all(&self) -> Vec<AnyEngine> {
        let listed = self.names_where(|inclusion| matches!(inclusion, Inclusion::Usual | Inclusion::Extra));
        listed.flat_map(|name| self.get(name)).collect()
    }

    /// The engines of the default benchmark.
    pub fn usual(&self) -> Vec<AnyEngine> {
        self.names_where(|inclusion| inclusion == Inclusion::Usual).flat_map(|name| self.get(name)).collect()
    }

    /// Whether the engine `name` would not finish on this puzzle's usual boards.
    pub fn is_intractable(&self, name: &str) -> bool {
        self.find(&Settings::split(name).0)
            .is_some_and(|(entry, _)| entry.inclusion == Inclusion::Intractable)
    }

    /// Whether `name` is a search that a heuristic may follow.
    pub fn takes_heuristic(&self, name: &str) -> bool {
        self.entry(name).is_some_and(|entry| entry.takes_heuristic)
    }

    fn entry(&self, name: &str) -> Option<&EngineEntry> {
        self.entries.iter().find(|entry| *entry.name == *name)
    }

    /// Each way to read `head` as an engine and what follows it, the longest engine first.
    fn readings<'a>(&self, head: &'a str) -> impl Iterator<Item = (&EngineEntry, Option<&'a str>)> {
        let splits = head.rmatch_indices(':').map(|(colon, _)| (&head[..colon], Some(&head[colon + 1..])));
        chain([(head, None)], splits).filter_map(|(engine, rest)| Some((self.entry(engine)?, rest)))
    }

    /// The engine that `head` names, and its heuristic.
    fn find(&self, head: &str) -> Option<(&EngineEntry, Option<HeuristicEntry>)> {
        self.readings(head).find_map(|(entry, rest)| {
            let Some(name) = rest else { return Some((entry, None)) };
            let heuristic = *self.heuristics.iter().find(|heuristic| heuristic.name == name)?;
            entry.takes_heuristic.then_some((entry, Some(heuristic)))
        })
    }

    /// How near `name` comes to an engine of this set: 0 if not even its start does, and 2 if all but its
    /// settings do.
    pub fn nearness(&self, name: &str) -> u8 {
        let (head, _) = Settings::split(name);
        u8::from(self.readings(&head).next().is_some()) + u8::from(self.find(&head).is_some())
    }

    /// The engine that `name` stands for, or an error that gives the choices.
    pub fn get(&self, name: &str) -> Result<AnyEngine> {
        if let Some(known) = self.named.lock().get(name) {
            return Ok(known.clone());
        }
        let (head, settings) = Settings::split(name);
        let Some((entry, heuristic)) = self.find(&head) else { return Err(self.why_unknown(&head)) };
        let engine = configured(entry.under(&self.rules, name, heuristic), settings)?;
        Ok(self.named.lock().entry(name.to_owned()).or_insert(engine).clone())
    }

    fn why_unknown(&self, head: &str) -> anyhow::Error {
        match self.readings(head).next() {
            Some((entry, Some(rest))) if entry.takes_heuristic => {
                let what = format!("heuristic for `{}` (write a parameter as KEY=VALUE)", entry.name);
                unknown(&what, rest, self.heuristics.iter().map(|heuristic| heuristic.name))
            }
            Some((entry, _)) => {
                let searches = self.names().filter(|name| self.takes_heuristic(name)).join(", ");
                anyhow!("`{}` takes no heuristic\nchoose from: {searches}", entry.name)
            }
            None => unknown("engine", head, self.names()),
        }
    }
}

/// The error for a `name` that starts with none of the `known` engines, which it calls `what`.
pub fn unknown_engine<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> anyhow::Error {
    let ((head, settings), known) = (Settings::split(name), known.collect_vec());
    if head.is_empty() && !settings.0.is_empty() {
        let name = name.escape_debug();
        anyhow!("`{name}` names no engine: give each its whole name, as in wastar:w=1.5,wastar:w=2")
    } else if known.contains(&&*head) {
        anyhow!("`{head}` has no parameters")
    } else {
        unknown(what, &head, known)
    }
}

/// `engine` with `settings` on each of its instances. One instance is made here, to try them and to ask for its
/// guarantee.
fn configured(engine: AnyEngine, settings: Settings) -> Result<AnyEngine> {
    let AnyEngine { name, make, .. } = engine.clone();
    let tried = catch_panic(|| {
        let mut solver = make();
        settings.apply(&name, solver.parameters())?;
        let guarantee = Guarantee::of_factor(solver.guarantee().factor());
        anyhow::Ok((guarantee, ParameterSpec::of_all(&solver.parameters())))
    });
    let (guarantee, parameters) = match tried {
        Ok(tried) => tried?,
        // It will panic on its first board too, which is a finding.
        Err(_) if settings.0.is_empty() => return Ok(engine),
        Err(panic) => bail!("`{name}` {panic}"),
    };

    let make = move || {
        let mut solver = make();
        settings.apply(&name, solver.parameters()).expect("the first instance took these settings");
        solver
    };
    Ok(AnyEngine { guarantee, parameters, make: Arc::new(make), ..engine })
}
