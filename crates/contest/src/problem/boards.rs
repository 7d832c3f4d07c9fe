//! A problem's inputs as a format, so that every command takes them.

use std::any::Any;
use std::io::Write;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use gridrace_core::Size;
use gridrace_core::problem::{InputFormat, ProblemBoard};
use gridrace_core::text::{ContestLimits, Input};
use gridrace_gen::Family;
use gridrace_gen::problem::{ProblemEditor, problem_families};
use gridrace_harness::{
    AnyFamily, Board, BoardFormat, Case, Cases, Contest, Draw, ErasedEditor, GENERATOR, Syntax, Task,
};
use gridrace_system::{Context, Ending, ProcessLimits, Program};
use itertools::Itertools;

use crate::{Problem, drawing};

impl Problem {
    pub fn task(self: &Arc<Self>) -> Task {
        let format = Arc::new(self.board_format());
        Task { format, answers: self.clone(), puzzle: None, reference_time: None }
    }

    /// The one that `task` was made from, unless that is a puzzle's.
    pub fn of(task: &Task) -> Option<&Self> {
        (&*task.answers as &dyn Any).downcast_ref()
    }

    fn board_format(self: &Arc<Self>) -> BoardFormat {
        let (input, summary) = (&self.format, "A problem from a file, whose reference is the truth");
        let families = problem_families(input).into_iter().map(built_family);
        let generator = self.generator.clone().map(|own| generator_family(own, Arc::clone(input)));
        BoardFormat {
            selector: ["--problem".to_owned(), self.path.clone()],
            families: families.chain(generator).collect(),
            usual_size: input.largest(),
            longest_side: InputFormat::LONGEST_SIDE,
            editor: Some(Arc::new(ErasedEditor(Box::new(ProblemEditor(Arc::clone(input)))))),
            drawing: Some(drawing(input)),
            contest: Some(self.contest()),
            ..BoardFormat::new(self.name.clone().leak(), summary, Arc::new(ProblemSyntax(Arc::clone(input))))
        }
    }

    fn contest(self: &Arc<Self>) -> Contest {
        let (input, most_boards) = (Arc::clone(&self.format), self.format.most_boards);
        let limits = ContestLimits::new(input.smallest(), input.largest());
        Contest {
            limits: if most_boards > 1 { limits.with_datasets() } else { limits },
            most_boards,
            bound_file: Some(self.path.clone()),
            is_square: input.is_square(),
            rules: self.has_rules().then(|| self.clone() as _),
            sample_boards: self.sample_boards.concat(),
            has_generator: self.generator.is_some(),
            read_strictly: Arc::new(move |name, stream| {
                let boards = input.validate(name, stream)?.into_iter().map(Board::new).collect_vec();
                Ok((boards.len() as u64, boards))
            }),
        }
    }
}

fn built_family(family: Family<Option<ProblemBoard>>) -> AnyFamily {
    let remedy = "move the condition that is hardest to meet from `where` into a `validator` program";
    family.map(move |board| {
        let board = board.map(Board::new);
        Arc::new(move |_: &Context| {
            board.clone().with_context(|| format!("gridrace cannot meet the problem's conditions: {remedy}"))
        }) as Draw
    })
}

fn generator_family(generator: Program, input: Arc<InputFormat>) -> AnyFamily {
    let claim = "What the problem's generator prints, at any size";
    Family::new(GENERATOR, claim, Size::square(1), move |_, random| {
        // Any language reads such a seed as an integer.
        let (seed, generator, input) = (random.below(1 << 31), generator.clone(), Arc::clone(&input));
        Arc::new(move |cx: &Context| drawn_by(cx, &generator, &input, seed)) as Draw
    })
}

/// One of the boards that `generator` prints for `seed`.
fn drawn_by(cx: &Context, generator: &Program, input: &Arc<InputFormat>, seed: usize) -> Result<Board> {
    let execution = generator.with_arguments([seed.to_string()]).run(cx, b"", ProcessLimits::for_helper())?;
    let (name, ending) = (format!("the output of `{generator} {seed}`"), execution.describe_end());
    ensure!(execution.ending == Ending::Exit(0), "the generator `{generator} {seed}` ended with {ending}");
    let entries = input.read(Input::new(&name, std::io::Cursor::new(execution.stdout)));
    let mut boards: Vec<_> = entries.map_ok(|entry| entry.board).try_collect()?;
    ensure!(!boards.is_empty(), "{name} has no board");
    Ok(Board::new(boards.swap_remove(seed % boards.len())))
}

struct ProblemSyntax(Arc<InputFormat>);

impl Syntax for ProblemSyntax {
    fn read(&self, input: Input) -> Cases {
        let entries = self.0.read(input).zip(1..);
        Box::new(entries.map(|(entry, number)| Ok(Case::new(number, Board::new(entry?.board)))))
    }

    /// Their number may come first, so all are gathered before any is written.
    fn write(&self, boards: &mut dyn Iterator<Item = Result<Board>>, out: &mut dyn Write) -> Result<()> {
        let boards: Vec<_> = boards.collect::<Result<_>>()?;
        Ok(out.write_all(self.0.text(boards.iter().map(Board::typed)).as_bytes())?)
    }

    fn size(&self, board: &Board) -> Size {
        board.typed::<ProblemBoard>().size()
    }

    fn check_size(&self, size: Size) -> Result<()> {
        Ok(self.0.check_size(size)?)
    }

    fn numbers(&self, board: &Board) -> Vec<String> {
        let (format, board) = (&self.0, board.typed::<ProblemBoard>());
        let is_shown =
            |&own: &usize| format.is_single(own) && !format.is_side(own) && format.position_of(own).is_none();
        let numbers = (0..format.variables.len()).filter(is_shown);
        numbers
            .map(|own| format!("{} = {}", format.variables[own].name, board.fields[own].number(0)))
            .collect()
    }
}
