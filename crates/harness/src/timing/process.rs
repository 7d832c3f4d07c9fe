//! Times a whole process.

use std::time::Duration;

use anyhow::Result;
use gridrace_system::{Context, Ending, Execution, ProcessLimits, Program, elapsed};

use crate::{Culprit, Fault, NoSample, Output, Rerun, Sample, Sampled, Test, Timer, judge};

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
    pub fn verify(&self, test: &Test, execution: &Execution, output: Output<'_>) -> Sampled {
        let Execution { ending, wall_time, cpu_time, unqueued_time, peak_memory: memory, .. } = *execution;
        let Some(rejection) = judge(&self.cx, test, output)? else {
            let time = unqueued_time.unwrap_or(wall_time);
            return Ok(Sample { wall_time, cpu_time, memory, ..Sample::of(time) });
        };
        let Self { name, program, .. } = self;
        let may_not_have_started =
            execution.stdout.is_empty() && matches!(ending, Ending::Exit(1 | 2 | 126 | 127));
        Err(NoSample::rejected(rejection, |kind, cause, index| {
            let detail =
                if cause.is_empty() { format!("ended with {}", execution.describe_end()) } else { cause };
            let fault = Fault::new(Culprit::Engine(name.as_str().into()), kind, detail);
            let rerun = match program.is_source() {
                true => Rerun::Source(program.to_string()),
                false => Rerun::Shell(program.shell_command()),
            };
            let fault = fault.on_board(test.cases[index].number);
            Fault { input: test.boards(), rerun: Some(rerun), may_not_have_started, ..fault }
        }))
    }
}

impl Timer for ProcessTimer {
    fn sample(&mut self, test: &Test, limit: Option<Duration>) -> Sampled {
        let execution = self.run(test, limit)?;
        self.verify(test, &execution, Output::Printed(execution.ending, &execution.stdout))
    }
}
