//! Which workloads to run: files, families, every small board, or the default set.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use gridrace_core::Size;
use gridrace_gen::{Family, Kind, Request};
use gridrace_system::{Context, counted, grouped, tell};
use itertools::Itertools;

use crate::{
    BoardFile, BoardFormat, DefaultFamilies, EngineSelection, Excerpt, FamilySelection, MIXED, MapQueries,
    Recipe, Shard, Source, Task, TaskSelection, Workload, benchmark_families, files_in, unknown,
};

/// The default set has one workload this small, so that `literal` takes part.
const SMALL: Size = Size::square(6);
const SMALL_BOARDS: u64 = 40;
/// The boards at each size that `check` adds to the default set: enough for two turns of every family.
const CHECKED_BOARDS: u64 = 70;
/// How many layouts the default set repeats under each rule variant.
const VARIANT_FAMILIES: usize = 2;
/// Months of work for one machine, and still within reach of a cluster.
const MOST_EXHAUSTIVE_BOARDS: u64 = 1_000_000_000_000;

type Workloads = Result<Vec<Workload>>;

#[derive(Clone, Copy)]
pub struct BoardSelection<'a> {
    pub tasks: &'a TaskSelection,
    pub files: &'a [PathBuf],
    pub puzzle: Option<&'a str>,
    pub excerpt: Excerpt,
    pub shard: Option<Shard>,
    pub generated: FamilySelection<'a>,
    /// If the user names no puzzle, boards are generated only for those that have one of these.
    pub engines: EngineSelection<'a>,
}

impl BoardSelection<'_> {
    pub fn workloads(&self, cx: &Context) -> Workloads {
        let mut tasks = self.tasks.all(self.puzzle)?;
        if !self.files.is_empty() {
            let workload = |file| Ok(self.workload(self.tasks.recognize(&file, &tasks)?, Source::File(file)));
            let queries = MapQueries { count: self.generated.count, seed: self.generated.seed, ends: None };
            let files = files_in(cx, self.files)?.into_iter().map(|file| file.with_queries(queries));
            let workloads = files.unique_by(BoardFile::real_path).map(workload).collect::<Workloads>()?;
            queries.refuse_unless(workloads.iter().any(Workload::is_random))?;
            return Ok(workloads);
        }
        // `check` is asked whether the engines are right, so its default set takes the opt-in puzzles too.
        let is_thorough =
            self.generated.is_empty() && matches!(self.generated.usual, DefaultFamilies::Mixture(_));
        let owner = |name: &String| {
            let owners = tasks.iter().filter(|task| task.format.family_names().contains(name.as_str()));
            owners.exactly_one().ok().map(|task| task.format.name)
        };
        // To name a family that only one puzzle has is to name that puzzle.
        let named = self.generated.families.iter().filter_map(owner).collect_vec();
        self.narrow(&mut tasks, |own| {
            let is_usual =
                !own.standard.is_only_by_name && (is_thorough || !own.standard.families_are_opt_in);
            !own.families.is_empty() && (is_usual || named.contains(&own.name))
        });
        if !self.generated.is_empty() {
            return self.requested(cx, &tasks);
        }
        ensure!(!tasks.is_empty(), "no puzzle has families to generate boards from: give files");
        let generated = FamilySelection { usual: DefaultFamilies::EachFamily, ..self.generated };
        tasks
            .iter()
            .map(|task| Self { generated, ..*self }.default_set(cx, task, is_thorough))
            .flatten_ok()
            .collect()
    }

    /// A workload for each size up to `largest`, with every board of that size.
    pub fn exhaustive(&self, largest: Size) -> Workloads {
        let (mut tasks, mut workloads) = (self.tasks.all(self.puzzle)?, Vec::new());
        self.narrow(&mut tasks, |BoardFormat { enumeration, standard, .. }| {
            enumeration.is_some() && !standard.enumeration_is_opt_in && !standard.is_only_by_name
        });
        for task @ Task { format, .. } in &tasks {
            format.flags.refuse_those_for_files()?;
            let boards = format.require(&format.enumeration, "list of all boards", "--exhaustive")?;
            let add = |total: u64, size| {
                total.checked_add(boards.count(size)?).filter(|&sum| sum <= MOST_EXHAUSTIVE_BOARDS)
            };
            let Some(total) = largest.sizes_within().try_fold(0, add) else {
                let limit = grouped(MOST_EXHAUSTIVE_BOARDS);
                bail!("`{}` has more than the limit of {limit} boards up to {largest}", format.name)
            };
            tell(format!("{}: {} up to {largest}", format.title(), counted(total, "board")));
            workloads.extend(self.every_board(task, largest));
        }
        ensure!(!workloads.is_empty(), "there is no board up to {largest}");
        Ok(workloads)
    }

    /// Of several tasks it keeps those that are suitable, and have a selected engine. If none has one they stay, so that
    /// the mistake in the engine's name is what gets reported.
    fn narrow(&self, tasks: &mut Vec<Task>, is_suitable: impl Fn(&BoardFormat) -> bool) {
        let is_served = |task: &Task| self.engines.is_empty() || !self.engines.of(task).is_empty();
        // To name only engines of such a puzzle is to name the puzzle.
        if let Ok(only) = tasks.iter().filter(|task| is_served(task)).exactly_one()
            && only.format.standard.is_only_by_name
        {
            *tasks = vec![only.clone()];
        }
        if tasks.len() > 1 {
            tasks.retain(|task| is_suitable(&task.format));
        }
        if tasks.iter().any(is_served) {
            tasks.retain(is_served);
        }
    }

    fn every_board(&self, task: &Task, largest: Size) -> impl Iterator<Item = Workload> {
        let has_boards = |size: &Size| task.format.enumeration.iter().any(|all| all.count(*size) != Some(0));
        largest.sizes_within().filter(has_boards).map(|size| self.workload(task, Source::Every(size)))
    }

    fn workload(&self, task: &Task, source: Source) -> Workload {
        Workload::new(task, source, self.excerpt, self.shard)
    }

    fn generate(&self, cx: &Context, task: &Task, names: &[&str]) -> Workloads {
        let recipes = self.generated.recipes(cx, &task.format, names)?.into_iter();
        Ok(recipes.map(|recipe| self.workload(task, Source::Generated(recipe))).collect())
    }

    /// A family that only some of the puzzles have runs on those.
    fn requested(&self, cx: &Context, tasks: &[Task]) -> Workloads {
        let (named, mut workloads) = (|| self.generated.families.iter().map(String::as_str), Vec::new());
        let known = || tasks.iter().flat_map(|task| task.format.family_names());
        if let Some(name) = named().find(|name| tasks.len() > 1 && known().all(|known| known != *name)) {
            return Err(unknown("family", name, known()));
        }
        for task in tasks {
            let has = |name: &&str| tasks.len() == 1 || task.format.family_names().any(|own| own == *name);
            let own = named().filter(has).collect_vec();
            if self.generated.families.is_empty() || !own.is_empty() {
                workloads.extend(self.generate(cx, task, &own)?);
            }
        }
        Ok(workloads)
    }

    fn default_set(&self, cx: &Context, task: &Task, is_thorough: bool) -> Workloads {
        let format = &task.format;
        let recipe = |size, count| Recipe::new(format, MIXED, Request::new(size), self.generated.seed, count);
        let mixed = |size, count| recipe(size, count).map(|own| self.workload(task, Source::Generated(own)));
        let mut workloads = Vec::from_iter(mixed(SMALL, SMALL_BOARDS));
        workloads.iter_mut().for_each(|tiny| tiny.is_tiny_default = true);
        workloads.extend(self.generate(cx, task, &[])?);
        if is_thorough {
            for &size in format.standard.checked_sizes {
                workloads.push(mixed(size, CHECKED_BOARDS)?);
            }
            workloads.extend(self.every_board(task, format.standard.checked_exhaustively));
        }
        for variant in format.standard.benchmark_variants.iter().filter(|_| self.tasks.flags.is_empty()) {
            let task = &self.tasks.under(Some(format.name), variant)?[0];
            let layouts = benchmark_families(format).filter(|family| family.kind() == Kind::Layout);
            let names = layouts.take(VARIANT_FAMILIES).map(Family::name).collect_vec();
            for mut workload in self.generate(cx, task, &names)? {
                workload.is_asked_for = false;
                workloads.push(workload);
            }
        }
        Ok(workloads)
    }
}
