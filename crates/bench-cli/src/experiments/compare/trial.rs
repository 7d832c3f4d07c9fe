//! Runs two builds or two programs against each other, on every workload, until a deadline.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridrace_core::Answer;
use gridrace_gen::Random;

use super::duel::{MARGIN, PairedRun, SIDES, left};
use super::rivals::Sides;
use super::{Comparison, Method, Verdict};
use crate::cli::Invocation;
use crate::experiments::check::{Checker, ExtraChecks, Finding, FindingsFolder};
use crate::model::{Case, SearchLimits, Workload, batches};
use crate::records::RISK;
use crate::system::{interrupt, progress};

const TIME_PER_ROW: Duration = Duration::from_millis(500);
const LEAST_TIME: Duration = Duration::from_secs(10);
/// With a set number of pairs there is no hurry.
const LONGEST_TIME: Duration = Duration::from_secs(365 * 24 * 3600);
/// For each input. More would narrow the interval far below the noise floor.
const MOST_PAIRS: usize = 1000;
/// The deadline is looked at after checking this many cells.
const BATCH_CELLS: usize = 256 << 10;

pub(crate) struct PairedComparison<'a> {
    pub(crate) rivals: Sides,
    pub(crate) invocation: &'a Invocation<'a>,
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

impl PairedComparison<'_> {
    pub(crate) fn run(&self, workloads: &[Workload]) -> Result<Comparison> {
        let [old, new] = self.rivals.names();
        let mut comparison = Comparison { old, new, method: Method::Paired, ..Comparison::default() };
        let mut fields = self.rivals.fields(workloads, self.invocation)?;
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

        for field in
            fields.iter_mut().filter(|field| field.iter().any(PairedRun::is_open)).take_while(|_| is_on())
        {
            let Some(cases) = self.solve(field[0].workload, deadline, &mut comparison.findings)? else {
                break;
            };
            match self.rivals.feeds(&field[0].workload.game, &cases) {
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
        let mut duels: Vec<PairedRun<'_>> = fields.into_iter().flatten().collect();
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

    /// Proves the answer of each board, unless time runs out.
    fn solve(
        &self,
        workload: &Workload,
        deadline: Instant,
        findings: &mut Vec<Finding>,
    ) -> Result<Option<Solved>> {
        let game = &workload.game;
        let mut limits = SearchLimits::unbounded(self.invocation.vector_level);
        limits.budget.timeout = Some(left(deadline));
        let extra_checks = ExtraChecks { prove: true, ..ExtraChecks::default() };
        let checker = Checker::new(Arc::clone(game), vec![game.auto.clone()], limits, extra_checks);
        let (mut solved, mut first_fault) = (Vec::new(), None);
        for batch in batches(game, workload.cases()?, BATCH_CELLS) {
            batch.error.map_or(Ok(()), Err)?;
            for (examination, case) in checker.examine_all(&batch.cases).into_iter().zip(batch.cases) {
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
            kind: fault.kind.to_string(),
            message: format!(
                "{fault}, on board {board} of {}, in the executable that compares",
                workload.name()
            ),
            boards: 1,
            command: self.invocation.command(["check".to_owned()].into_iter().chain(workload.arguments())),
            ..Finding::default()
        }));
        Ok(Some(solved))
    }

    /// The risk of a false verdict is split among the rows, so a wide table raises no more false alarms.
    fn judge(&self, duels: Vec<PairedRun<'_>>, comparison: &mut Comparison) {
        let risk = RISK / duels.iter().filter(|duel| duel.is_open()).count().max(1) as f64;
        for duel in duels {
            for (side, failure) in SIDES.iter().zip(&duel.failures) {
                let culprit = format!("{side} {}", duel.row.engine);
                failure.iter().for_each(|failure| {
                    failure.report(
                        &culprit,
                        duel.workload,
                        self.invocation,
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
        if let Sides::Builds([old, new], _) = &self.rivals {
            let dropped = old.puzzles().filter(|puzzle| new.puzzles().all(|other| other != *puzzle));
            notes.extend(dropped.map(|puzzle| format!("The puzzle {puzzle} is only in OLD.")));
        }
        notes.extend(interrupt::is_requested().then(|| "Interrupted: these results are partial.".to_owned()));
    }
}
