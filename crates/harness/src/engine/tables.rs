//! Prepares each map once for an engine, and shares the table between that engine's instances.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Once, OnceLock};
use std::time::{Duration, Instant};

use gridrace_core::{Preparation, Run, Stop, TableFiles, Tally, VectorLevel};
use gridrace_system::{Caught, cache, catch_panic, memory, tell};
use itertools::Itertools;
use parking_lot::Mutex;

use crate::is_set;

/// Tables that no one holds are dropped once there may be this many bytes of them.
const MOST_IDLE_BYTES: usize = 256 << 20;
/// They are also dropped once there are about this many of them.
const MOST_IDLE_MAPS: usize = 256;

/// How preparing one map ended, and how long it took. A failure is kept too, so that it is not tried for each query.
pub struct BuiltTable {
    pub result: Caught<Preparation>,
    time: Duration,
}

/// The bytes of all the tables in this process.
static HELD_BYTES: AtomicU64 = AtomicU64::new(0);

pub(crate) fn memory_beside_tables() -> u64 {
    memory::available().saturating_sub(HELD_BYTES.load(Ordering::Relaxed))
}

impl Drop for BuiltTable {
    fn drop(&mut self) {
        HELD_BYTES.fetch_sub(self.bytes().unwrap_or(0) as u64, Ordering::Relaxed);
    }
}

impl BuiltTable {
    fn bytes(&self) -> Option<usize> {
        Some(self.result.as_ref().ok()?.as_ref().ok()?.as_ref()?.bytes())
    }
}

/// Filled by the first thread that needs the map. The others wait.
pub type TableSlot = OnceLock<BuiltTable>;

/// Some tables of one engine, each with the key of its map. None of them is prepared again while this lives.
#[derive(Clone, Default)]
pub struct HeldTables(pub(crate) Vec<(u64, Arc<TableSlot>)>);

/// What was prepared, by the keys of the maps.
pub type TableCosts = BTreeMap<u64, TableCost>;

impl HeldTables {
    pub fn costs(&self) -> TableCosts {
        let cost = |map: &BuiltTable| Some(TableCost { time: map.time, bytes: Some(map.bytes()? as u64) });
        let costs = self.0.iter().filter_map(|(key, map)| Some((*key, cost(map.wait())?)));
        costs.into_grouping_map().reduce(|sum, _, cost| sum.plus(cost)).into_iter().collect()
    }
}

#[derive(Clone, Copy)]
pub struct TableCost {
    pub time: Duration,
    /// An external engine need not say.
    pub bytes: Option<u64>,
}

impl TableCost {
    fn plus(self, other: Self) -> Self {
        let bytes = self.bytes.zip(other.bytes).map(|(own, other)| own.saturating_add(other));
        Self { time: self.time.saturating_add(other.time), bytes }
    }
}

/// Keeps tables from one run of the program to the next.
#[derive(Debug)]
pub(crate) struct CacheFolder;

impl TableFiles for CacheFolder {
    fn load(&self, name: &str, table: &mut [u8]) -> bool {
        cache::load_table(name, table)
    }

    fn save(&self, name: &str, table: &[u8]) {
        cache::save_table(name, table);
    }
}

/// All that one engine has prepared.
pub struct TableCache {
    engine: Arc<str>,
    are_needless: AtomicBool,
    cache: Mutex<Cache>,
    budget_warning: Once,
}

#[derive(Default)]
struct Cache {
    maps: HashMap<(u64, VectorLevel), Arc<TableSlot>>,
    /// The maps that the last sweep kept, and the bytes prepared since.
    kept: usize,
    new_bytes: usize,
}

type Prepare<'a> = dyn FnMut(&mut Run<Tally>) -> Preparation + Send + 'a;

impl TableCache {
    pub fn new(engine: &str, may_prepare: bool) -> Arc<Self> {
        let (engine, are_needless) = (engine.into(), AtomicBool::new(!may_prepare));
        Arc::new(Self { engine, are_needless, cache: Mutex::default(), budget_warning: Once::new() })
    }

    #[inline]
    pub fn are_needless(&self) -> bool {
        self.are_needless.load(Ordering::Relaxed)
    }

    /// What `prepare` gives for the map with the key `map`. It is called only if no one has done so yet.
    pub(crate) fn of_map(&self, map: u64, run: &mut Run<Tally>, prepare: &mut Prepare<'_>) -> Arc<TableSlot> {
        let shared = self.cache.lock().entry((map, run.vector_level()));
        shared.get_or_init(|| {
            let prepared = on_own_threads(|| {
                let start = Instant::now();
                BuiltTable { result: catch_panic(|| prepare(run)), time: start.elapsed() }
            });
            self.note(&prepared, is_set(run.interrupt()));
            prepared
        });
        shared
    }

    fn note(&self, prepared: &BuiltTable, is_interrupted: bool) {
        HELD_BYTES.fetch_add(prepared.bytes().unwrap_or(0) as u64, Ordering::Relaxed);
        let mut cache = self.cache.lock();
        cache.new_bytes = cache.new_bytes.saturating_add(prepared.bytes().unwrap_or(0));
        match prepared.result {
            Ok(Ok(None)) => self.are_needless.store(true, Ordering::Relaxed),
            Ok(Err(Stop::OutOfBudget)) if !is_interrupted => self.budget_warning.call_once(|| {
                let advice = "raise --timeout or --max-expanded, which hold for preparation as for one query";
                tell(format!(
                    "warning: {} ran out of budget while it prepared its tables: {advice}",
                    self.engine
                ));
            }),
            _ => {}
        }
    }
}

impl Cache {
    fn entry(&mut self, key: (u64, VectorLevel)) -> Arc<TableSlot> {
        let is_full = self.new_bytes > MOST_IDLE_BYTES || self.maps.len() > 2 * self.kept + MOST_IDLE_MAPS;
        if is_full && !self.maps.contains_key(&key) {
            self.maps.retain(|_, map| Arc::strong_count(map) > 1);
            (self.kept, self.new_bytes) = (self.maps.len(), 0);
        }
        Arc::clone(self.maps.entry(key).or_default())
    }
}

/// Runs `work` in a pool of its own, while this thread sleeps.
///
/// The usual pool's threads may all be waiting for this very table. And a thread of that pool that waited through
/// rayon would take up other queries meanwhile, one of which could then wait for the table for ever.
fn on_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        pool.expect("the system starts a few more threads")
    });
    let pool = &*POOL;
    std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join()).expect("`work` catches its panics")
}
