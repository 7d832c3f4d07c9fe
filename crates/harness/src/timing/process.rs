//! Times a whole process.

use std::time::Duration;

use anyhow::Result;
use gridrace_system::{Context, Ending, Execution, ProcessLimits, Program, elapsed};

use crate::{Culprit, FatalFault, Fault, NoSample, Sample, Sampled, Test, Timer, judge};

#[derive(Clone)]
pub struct ProcessTimer {
    pub cx: Context,
    /// What its faults are reported under.
    pub name: String,
    pub program: Program,
    pub limits: ProcessLimits,
}

impl ProcessTimer {
    /// With 30 s by the wall clock for each run.
    pub fn new(cx: &Context, name: String, program: Program) -> Self {
        Self { cx: cx.clone(), name, program, limits: ProcessLimits::only(Duration::from_secs(30)) }
    }

    /// A run that is not yet judged.
    pub fn run(&self, test: &Test, limit: Option<Duration>) -> Result<Execution, NoSample> {
        let time = limit.unwrap_or(self.limits.time);
        let run =
            self.program.run(&self.cx, test.input().as_bytes(), ProcessLimits { time, ..self.limits })?;
        let late = || format!("after {} on board {}", elapsed(time), test.cases[0].number);
        if run.ending == Ending::TimeLimit { Err(NoSample::OutOfBudget(late())) } else { Ok(run) }
    }

    /// The sample that `execution` gives, if its `output` is right.
    pub fn verify(&self, test: &Test, execution: &Execution, output: &[u8]) -> Sampled {
        let Execution { ending, wall_time, cpu_time, unqueued_time, peak_memory: memory, .. } = *execution;
        let Some(Fault { culprit, kind, detail, board, .. }) = judge(&self.cx, test, ending, output)? else {
            return Ok(Sample {
                wall_time,
                cpu_time,
                memory,
                ..Sample::of(unqueued_time.unwrap_or(wall_time))
            });
        };
        if culprit != Culprit::Program {
            return Err(NoSample::Error(FatalFault(format!("{culprit} failed: {detail}")).into()));
        }
        let detail = match board {
            _ if detail.is_empty() => format!("ended with {}", execution.describe_end()),
            Some(_) => format!("is wrong at {detail}"),
            None => format!("is wrong, as {detail}"),
        };
        Err(NoSample::Wrong(Box::new(Fault {
            board: board.or(Some(test.cases[0].number)),
            input: test.boards(),
            rerun: Some(self.program.clone()),
            may_not_have_started: execution.stdout.is_empty()
                && matches!(ending, Ending::Exit(1 | 2 | 126 | 127)),
            ..Fault::new(Culprit::Engine(self.name.as_str().into()), kind, detail)
        })))
    }
}

impl Timer for ProcessTimer {
    fn sample(&mut self, test: &Test, limit: Option<Duration>) -> Sampled {
        let execution = self.run(test, limit)?;
        self.verify(test, &execution, &execution.stdout)
    }
}
