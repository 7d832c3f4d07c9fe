//! The engines and heuristics of one puzzle, and how `NAME[:HEURISTIC][:KEY=VALUE]...` picks from them.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use gridrace_core::Guarantee;
use itertools::{Itertools, chain};
use parking_lot::Mutex;

use super::auto::{AUTO_ORDER, Candidate, FirstThatAccepts, Repays};
use super::engine::AnyEngine;
use super::names;
use super::parameters::{ParameterSpec, Settings};
use super::preparation::Preparations;
use super::solver::Solver;
use crate::system::panics::catch_panic;

/// The name of the engine that tries those of [`AUTO_ORDER`] in turn.
pub(crate) const AUTO: &str = "auto";
/// The name of the brute force that judges the state space.
pub(crate) const LITERAL: &str = "literal";

/// When an engine runs without being named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Inclusion {
    /// Always.
    Usual,
    /// In all but the default benchmark, which must stay short.
    Extra,
    /// Never, and `list` leaves it out.
    Unlisted,
}

/// A registered engine, with its puzzle's type erased.
#[derive(Clone)]
pub(super) struct EngineMaker {
    pub(super) name: Arc<str>,
    pub(super) summary: &'static str,
    pub(super) inclusion: Inclusion,
    pub(super) is_built_in: bool,
    pub(super) may_prepare: bool,
    /// What `auto` asks before it lets the engine prepare.
    pub(super) repays: Option<fn() -> Repays>,
    pub(super) takes_heuristic: bool,
    pub(super) make: Arc<Make>,
}

/// Its first argument is the index of the chosen heuristic in [`EngineSet::heuristics`], if there is one.
type Make = dyn Fn(Option<usize>, Arc<Preparations>) -> Box<dyn Solver> + Send + Sync;

pub(crate) struct HeuristicMaker {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(super) parameters: Box<dyn Fn() -> Vec<ParameterSpec> + Send + Sync>,
}

impl HeuristicMaker {
    pub(crate) fn parameters(&self) -> Vec<ParameterSpec> {
        catch_panic(&self.parameters).unwrap_or_default()
    }
}

impl EngineMaker {
    /// The first of `engines`, in [`AUTO_ORDER`], that accepts the board.
    pub(super) fn auto(engines: &[Self]) -> Self {
        let named = |name: &&str| engines.iter().find(|engine| *engine.name == **name);
        let makers = AUTO_ORDER.iter().filter_map(named);
        let may_prepare = makers.clone().any(|maker| maker.repays.is_some());
        let choices = makers.map(|maker| (maker.optimal(), maker.repays)).collect_vec();
        let make = move |_, _| {
            let choices = choices.iter().map(|(engine, repays)| Candidate {
                solver: (engine.make)(),
                repays: repays.map(|new| new()),
            });
            Box::new(FirstThatAccepts(choices.collect())) as _
        };
        Self {
            name: AUTO.into(),
            summary: "The fastest engine that accepts the board",
            inclusion: Inclusion::Unlisted,
            is_built_in: true,
            may_prepare,
            repays: None,
            takes_heuristic: false,
            make: Arc::new(make),
        }
    }

    /// An engine that is known to be optimal, with its defaults.
    pub(super) fn optimal(&self) -> AnyEngine {
        self.under(Arc::clone(&self.name), None)
    }

    fn under(&self, name: Arc<str>, heuristic: Option<usize>) -> AnyEngine {
        let preparations = Preparations::new(&name, self.may_prepare || heuristic.is_some());
        let (make, shared) = (Arc::clone(&self.make), Arc::clone(&preparations));
        let make = Arc::new(move || make(heuristic, Arc::clone(&shared)));
        let (guarantee, parameters) = Default::default();
        AnyEngine {
            name,
            summary: self.summary,
            is_built_in: self.is_built_in,
            guarantee,
            parameters,
            make,
            preparations,
        }
    }
}

pub(crate) struct EngineSet {
    makers: Vec<EngineMaker>,
    pub(crate) heuristics: Vec<HeuristicMaker>,
    /// Names of a search with a heuristic, which are listed and checked as engines of their own.
    pairs: Vec<&'static str>,
    /// Each name gives one engine, so that all who ask for it share what it prepares.
    named: Mutex<HashMap<String, AnyEngine>>,
}

impl EngineSet {
    pub(super) fn new(
        makers: Vec<EngineMaker>,
        heuristics: Vec<HeuristicMaker>,
        pairs: Vec<&'static str>,
    ) -> Self {
        Self { makers, heuristics, pairs, named: Mutex::default() }
    }

    /// Every name that is an engine by itself.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names_where(|_| true)
    }

    fn names_where(&self, is_wanted: fn(Inclusion) -> bool) -> impl Iterator<Item = &str> + Clone {
        let registered = self.makers.iter().filter(move |maker| is_wanted(maker.inclusion));
        let pairs = self.pairs.iter().copied().filter(move |_| is_wanted(Inclusion::Extra));
        chain(registered.map(|maker| &*maker.name), pairs).unique()
    }

    /// Every listed engine, with its defaults.
    pub(crate) fn all(&self) -> Vec<AnyEngine> {
        self.names_where(|inclusion| inclusion != Inclusion::Unlisted)
            .flat_map(|name| self.get(name))
            .collect()
    }

    /// The engines of the default benchmark.
    pub(super) fn usual(&self) -> Vec<AnyEngine> {
        self.names_where(|inclusion| inclusion == Inclusion::Usual).flat_map(|name| self.get(name)).collect()
    }

    /// Whether `name` is a search that a heuristic may follow.
    pub(crate) fn takes_heuristic(&self, name: &str) -> bool {
        self.maker(name).is_some_and(|maker| maker.takes_heuristic)
    }

    fn maker(&self, name: &str) -> Option<&EngineMaker> {
        self.makers.iter().find(|maker| *maker.name == *name)
    }

    /// Each way to read `head` as an engine and what follows it, the longest engine first.
    fn readings<'a>(&self, head: &'a str) -> impl Iterator<Item = (&EngineMaker, Option<&'a str>)> {
        let splits = head.rmatch_indices(':').map(|(colon, _)| (&head[..colon], Some(&head[colon + 1..])));
        chain([(head, None)], splits).filter_map(|(engine, rest)| Some((self.maker(engine)?, rest)))
    }

    /// The engine that `head` names, and the place of its heuristic.
    fn find(&self, head: &str) -> Option<(&EngineMaker, Option<usize>)> {
        self.readings(head).find_map(|(maker, rest)| {
            let Some(name) = rest else { return Some((maker, None)) };
            let place = self.heuristics.iter().position(|heuristic| heuristic.name == name)?;
            maker.takes_heuristic.then_some((maker, Some(place)))
        })
    }

    /// How near `name` comes to an engine of this set: 0 if not even its start does, and 2 if all but its
    /// settings do.
    pub(super) fn nearness(&self, name: &str) -> u8 {
        let (head, _) = Settings::split(name);
        u8::from(self.readings(&head).next().is_some()) + u8::from(self.find(&head).is_some())
    }

    /// The engine that `name` stands for, or an error that gives the choices.
    pub(super) fn get(&self, name: &str) -> Result<AnyEngine> {
        if let Some(known) = self.named.lock().get(name) {
            return Ok(known.clone());
        }
        let (head, settings) = Settings::split(name);
        let Some((maker, heuristic)) = self.find(&head) else { return Err(self.why_unknown(&head)) };
        let mut engine = configured(maker.under(name.into(), heuristic), settings)?;
        engine.summary = heuristic.map_or(maker.summary, |place| self.heuristics[place].summary);
        Ok(self.named.lock().entry(name.to_owned()).or_insert(engine).clone())
    }

    fn why_unknown(&self, head: &str) -> anyhow::Error {
        match self.readings(head).next() {
            Some((maker, Some(rest))) if maker.takes_heuristic => {
                let what = format!("heuristic for `{}`, nor a KEY=VALUE", maker.name);
                names::unknown(&what, rest, self.heuristics.iter().map(|heuristic| heuristic.name))
            }
            Some((maker, _)) => {
                let searches = self.names().filter(|name| self.takes_heuristic(name)).join(", ");
                anyhow!("`{}` takes no heuristic\nchoose from: {searches}", maker.name)
            }
            None => names::unknown("engine", head, self.names()),
        }
    }
}

/// The error for a `name` that starts with none of the `known` engines, which it calls `what`.
pub(crate) fn unknown_engine<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a str>,
) -> anyhow::Error {
    let ((head, settings), known) = (Settings::split(name), known.collect_vec());
    if head.is_empty() && !settings.is_empty() {
        anyhow!(
            "`{}` names no engine: give each its whole name, as in wastar:w=1.5,wastar:w=2",
            name.escape_debug()
        )
    } else if known.contains(&&*head) {
        anyhow!("`{head}` has no parameters")
    } else {
        names::unknown(what, &head, known)
    }
}

/// `engine` with `settings` on each of its instances. One instance is made here, to try them and to ask for its
/// guarantee.
fn configured(engine: AnyEngine, settings: Settings) -> Result<AnyEngine> {
    let AnyEngine { name, make, .. } = engine.clone();
    let tried = catch_panic(|| {
        let mut solver = make();
        settings.apply(&name, solver.parameters())?;
        anyhow::Ok((
            Guarantee::of_factor(solver.guarantee().factor()),
            ParameterSpec::of_all(&solver.parameters()),
        ))
    });
    let (guarantee, parameters) = match tried {
        Ok(tried) => tried?,
        // It will panic on its first board too, which is a finding.
        Err(_) if settings.is_empty() => Default::default(),
        Err(panic) => bail!("`{name}` {panic}"),
    };
    if settings.is_empty() {
        return Ok(AnyEngine { guarantee, parameters, ..engine });
    }
    let make = move || {
        let mut solver = make();
        settings.apply(&name, solver.parameters()).expect("the first instance took these settings");
        solver
    };
    Ok(AnyEngine { guarantee, parameters, make: Arc::new(make), ..engine })
}
