//! Runs two builds or two programs against each other, on every workload, until a deadline.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_core::Answer;
use gridrace_gen::Random;

use super::duel::{Duel, MARGIN, SIDES, left};
use super::side::Side;
use super::{Compared, Comparison, Executable, Method, Verdict};
use crate::checking::{Examiner, Finding, FindingsFolder, Rigour};
use crate::game::{Game, Limits};
use crate::options::Session;
use crate::programs::Program;
use crate::results::distinct;
use crate::timing::{Feed, RISK, ensure_one_puzzle, plays};
use crate::workload::{Case, Workload, batches};
use crate::{interrupt, names, progress};

const TIME_PER_ROW: Duration = Duration::from_millis(500);
const LEAST_TIME: Duration = Duration::from_secs(10);
/// With a set number of pairs there is no hurry.
const LONGEST_TIME: Duration = Duration::from_secs(365 * 24 * 3600);
/// For each input. More would narrow the interval far below the noise floor.
const MOST_PAIRS: usize = 1000;
/// The deadline is looked at after checking this many cells.
const BATCH_CELLS: usize = 256 << 10;

pub(crate) enum Rivals {
    /// With the engines that were named, or none for all.
    Builds([Executable; 2], Vec<String>),
    Programs([Program; 2]),
}

pub(crate) struct Trial<'a> {
    pub(crate) rivals: Rivals,
    pub(crate) session: &'a Session<'a>,
    pub(crate) folder: &'a FindingsFolder,
    pub(crate) started: Instant,
    pub(crate) time: Option<Duration>,
    /// For each input.
    pub(crate) pairs: Option<usize>,
    /// In percent.
    pub(crate) noise_floor: f64,
    pub(crate) seed: u64,
}

/// Boards with their proved answers.
type Solved = Vec<(Case, Option<Answer>)>;

impl Trial<'_> {
    pub(crate) fn run(&self, workloads: &[Workload]) -> Result<Comparison> {
        let [old, new] = self.names();
        let mut comparison = Comparison { old, new, method: Method::Paired, ..Comparison::default() };
        let mut fields = self.fields(workloads)?;
        let rows = fields.iter().flatten().filter(|duel| duel.is_open()).count();
        let time = self
            .time
            .or(self.pairs.map(|_| LONGEST_TIME))
            .unwrap_or(LEAST_TIME.max(TIME_PER_ROW * rows as u32));
        let deadline = self.started + time;
        let progress = progress::bar("comparing", (time < LONGEST_TIME).then_some(time.as_secs()));
        let is_on = || {
            progress.set_position(self.started.elapsed().as_secs());
            Instant::now() < deadline && !interrupt::is_requested()
        };

        for field in fields.iter_mut().filter(|field| field.iter().any(Duel::is_open)).take_while(|_| is_on())
        {
            let Some(cases) = self.solve(field[0].workload, deadline, &mut comparison.findings)? else {
                break;
            };
            match self.feeds(&field[0].workload.game, &cases) {
                _ if cases.is_empty() => field.clear(),
                Some(feeds) => field
                    .iter_mut()
                    .take_while(|_| is_on())
                    .try_for_each(|duel| duel.warm_up(Rc::clone(&feeds), deadline))?,
                None => field.iter_mut().for_each(|duel| {
                    duel.close(Verdict::Unfinished, "Some board has no checked answer".to_owned())
                }),
            }
        }
        // Rows share the time evenly, so a slow one does not starve the rest of pairs.
        let mut duels: Vec<Duel<'_>> = fields.into_iter().flatten().collect();
        let (mut random, pairs) = (Random::new(self.seed), self.pairs.unwrap_or(MOST_PAIRS));
        while is_on()
            && let Some(duel) = duels
                .iter_mut()
                .filter(|duel| duel.wants_a_turn(pairs, left(deadline)))
                .min_by_key(|duel| duel.spent)
        {
            duel.take_turn(&mut random, deadline)?;
        }
        self.judge(duels, &mut comparison);
        Ok(comparison)
    }

    fn names(&self) -> [String; 2] {
        match &self.rivals {
            Rivals::Builds(builds, _) => builds.each_ref().map(|build| build.path.display().to_string()),
            Rivals::Programs(programs) => programs.each_ref().map(Program::to_string),
        }
    }

    /// The duels of each workload.
    fn fields<'w>(&self, workloads: &'w [Workload]) -> Result<Vec<Vec<Duel<'w>>>> {
        match &self.rivals {
            Rivals::Programs(programs) => {
                ensure_one_puzzle(workloads)?;
                let field = |workload: &'w Workload| {
                    let row = Compared::new(workload.game.name, &workload.name(), "program");
                    vec![Duel::new(workload, row, Some(programs.clone().map(Side::Program)))]
                };
                Ok(workloads.iter().filter(|workload| plays(workload, self.session)).map(field).collect())
            }
            Rivals::Builds(builds, named) => {
                let listed = |workload: &'w Workload| {
                    builds.iter().flat_map(|build| build.engines(workload.game.name))
                };
                let known = || workloads.iter().flat_map(listed).chain([Game::AUTO]);
                if let Some(name) = named.iter().find(|name| known().all(|engine| engine != *name)) {
                    return Err(names::unknown("engine of either build, for these boards", name, known()));
                }
                let field = |workload: &'w Workload| {
                    let mut engines: Vec<&str> = named.iter().map(String::as_str).collect();
                    engines.extend(listed(workload).filter(|_| named.is_empty()));
                    distinct(engines.into_iter())
                        .into_iter()
                        .filter_map(|engine| self.build_duel(builds, workload, engine))
                        .collect()
                };
                Ok(workloads.iter().map(field).collect())
            }
        }
    }

    fn build_duel<'w>(
        &self,
        builds: &[Executable; 2],
        workload: &'w Workload,
        engine: &str,
    ) -> Option<Duel<'w>> {
        let game = &workload.game;
        let row = Compared::new(game.name, &workload.name(), engine);
        let side =
            |build: &Executable| Side::Build(build.timing_command(game, engine, self.session.vector_level));
        let (row, sides) = match builds.each_ref().map(|build| build.has(game.name, engine)) {
            [true, true] => (row, Some(builds.each_ref().map(side))),
            [true, false] => (row.only_in_old(), None),
            [false, true] => (row.only_in_new(), None),
            [false, false] => return None,
        };
        Some(Duel::new(workload, row, sides))
    }

    /// Proves the answer of each board, unless time runs out.
    fn solve(
        &self,
        workload: &Workload,
        deadline: Instant,
        findings: &mut Vec<Finding>,
    ) -> Result<Option<Solved>> {
        let game = &workload.game;
        let mut limits = Limits::unbounded(self.session.vector_level);
        limits.budget.timeout = Some(left(deadline));
        let rigour = Rigour { prove: true, ..Rigour::default() };
        let examiner = Examiner::new(Arc::clone(game), vec![game.auto.clone()], limits, rigour);
        let (mut solved, mut first_fault) = (Vec::new(), None);
        for batch in batches(game, workload.cases()?, BATCH_CELLS) {
            batch.error.map_or(Ok(()), Err)?;
            for (examination, case) in examiner.examine_all(&batch.cases).into_iter().zip(batch.cases) {
                first_fault =
                    first_fault.or(examination.faults.into_iter().next().map(|fault| (fault, case.number)));
                solved.push((case, examination.answer));
            }
            if Instant::now() >= deadline || interrupt::is_requested() {
                return Ok(None);
            }
        }
        findings.extend(first_fault.map(|(fault, board)| Finding {
            puzzle: game.title(),
            culprit: fault.culprit.to_string(),
            kind: fault.offence.to_string(),
            message: format!(
                "{fault}, on board {board} of {}, in the executable that compares",
                workload.name()
            ),
            boards: 1,
            command: self.session.command(["check".to_owned()].into_iter().chain(workload.arguments())),
            ..Finding::default()
        }));
        Ok(Some(solved))
    }

    fn feeds(&self, game: &Game, cases: &Solved) -> Option<Rc<[Feed]>> {
        match self.rivals {
            Rivals::Builds(..) => Some(Rc::new([Feed::of(game, cases)?])),
            Rivals::Programs(_) => Feed::for_contest(game, cases).map(Rc::from),
        }
    }

    /// The risk of a false verdict is split among the rows, so a wide table raises no more false alarms.
    fn judge(&self, duels: Vec<Duel<'_>>, comparison: &mut Comparison) {
        let risk = RISK / duels.iter().filter(|duel| duel.is_open()).count().max(1) as f64;
        for duel in duels {
            for (side, failure) in SIDES.iter().zip(&duel.failures) {
                let culprit = format!("{side} {}", duel.row.engine);
                failure.iter().for_each(|failure| {
                    failure.report(
                        &culprit,
                        duel.workload,
                        self.session,
                        self.folder,
                        &mut comparison.findings,
                    )
                });
            }
            comparison.results.push(duel.finish(risk, self.noise_floor));
        }
        let notes = &mut comparison.notes;
        notes.push(format!(
            "The ratio is NEW's time over OLD's. All intervals hold together 95 times in 100. Slower means that \
             the whole interval is above a noise floor of {}%, and same that it is within {}%.",
            self.noise_floor,
            MARGIN * self.noise_floor
        ));
        if comparison.results.iter().any(|row| row.verdict == Verdict::TooNoisy) {
            notes.push(
                "Some rows are too noisy to tell: give more --seconds, or fewer engines and workloads."
                    .to_owned(),
            );
        }
        if let Rivals::Builds([old, new], _) = &self.rivals {
            let dropped = old.puzzles().filter(|puzzle| new.puzzles().all(|other| other != *puzzle));
            notes.extend(dropped.map(|puzzle| format!("The puzzle {puzzle} is only in OLD.")));
        }
        notes.extend(interrupt::is_requested().then(|| "Interrupted: these results are partial.".to_owned()));
    }
}
