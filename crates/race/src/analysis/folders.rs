//! Groups workloads by the map or the folder that their boards came from.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

use crate::WorkloadRecord;

/// What a row of a table of means stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupBy {
    /// A workload that is not on one map stands alone.
    Map,
    /// A generated workload stands alone.
    Folder,
    /// All workloads together.
    Puzzle,
}

/// The folders that some workloads were read from.
pub struct Folders {
    count: usize,
    /// How many leading parts of their paths tell none of them apart.
    shared_parts: usize,
    /// The ` buckets=A-B every=N` of all the workloads, if it is the same.
    pub shared_choice: String,
}

impl Folders {
    pub fn of<'a>(workloads: impl Iterator<Item = &'a WorkloadRecord>) -> Self {
        let parts = workloads.map(|workload| &workload.parts).collect_vec();
        let mut choices = parts.iter().map(|own| own.file.iter().map(|_| own.excerpt()).join(""));
        let shared_choice = choices.all_equal_value().unwrap_or_default();
        let folders = parts.iter().flat_map(|own| &own.file).map(|file| folder_parts(file.as_ref()));
        let folders = folders.unique().collect_vec();
        let shortest = folders.iter().map(Vec::len).min().unwrap_or(0);
        let is_shared = |&part: &usize| folders.iter().map(|parts| parts[part]).all_equal();
        // A folder keeps its last part.
        let shared_parts = (0..shortest.saturating_sub(1)).take_while(is_shared).count();
        Self { count: folders.len(), shared_parts, shared_choice }
    }

    pub fn are_several(&self) -> bool {
        self.count > 1
    }

    /// The name of the workload's group. Queries that were chosen in another way are in another group.
    pub(crate) fn group_name(&self, workload: &WorkloadRecord, by: GroupBy) -> String {
        if by == GroupBy::Puzzle {
            return "all".to_owned();
        }
        let parts = &workload.parts;
        let Some(path) = parts.file.as_ref().map(Path::new) else { return parts.short_name() };
        let folder = PathBuf::from_iter(&folder_parts(path)[self.shared_parts..]);
        let map = workload.map.as_deref().map(AsRef::as_ref).or(path.file_name()).unwrap_or(path.as_os_str());
        let name = match by {
            GroupBy::Folder if folder.as_os_str().is_empty() => ".".into(),
            GroupBy::Folder => folder,
            _ if self.are_several() => folder.join(map),
            _ => map.into(),
        };
        format!("{}{}", name.display(), &parts.excerpt()[self.shared_choice.len()..])
    }
}

fn folder_parts(file: &Path) -> Vec<Component<'_>> {
    file.parent().into_iter().flat_map(Path::components).filter(|part| *part != Component::CurDir).collect()
}

#[cfg(test)]
mod tests {
    use gridrace_harness::WorkloadParts;

    use super::*;

    fn names(workloads: &[(&str, Option<u64>, Option<&str>)], by: GroupBy) -> Vec<String> {
        let record = |&(file, every, map): &(&str, _, Option<&str>)| {
            let parts = WorkloadParts { file: Some(file.to_owned()), every, ..Default::default() };
            WorkloadRecord { parts, map: map.map(str::to_owned), ..Default::default() }
        };
        let records = workloads.iter().map(record).collect_vec();
        let folders = Folders::of(records.iter());
        records.iter().map(|record| folders.group_name(record, by)).collect()
    }

    #[test]
    fn names_lose_what_all_share_and_keep_what_tells_them_apart() {
        let tree = [
            ("./sets/dao/a.scen", None, Some("arena")),
            ("sets/dao/b.scen", Some(3), Some("arena")),
            ("sets/old every=2/dao/a.scen", None, None),
        ];
        assert_eq!(names(&tree, GroupBy::Folder), ["dao", "dao every=3", "old every=2/dao"]);
        let maps = ["dao/arena", "dao/arena every=3", "old every=2/dao/a.scen"];
        assert_eq!(names(&tree, GroupBy::Map), maps);
        assert_eq!(names(&tree[..1], GroupBy::Map), ["arena"]);
        assert_eq!(names(&tree[..1], GroupBy::Folder), ["dao"]);
        assert_eq!(names(&[("a.scen", None, None), ("/b/c.scen", None, None)], GroupBy::Folder), [".", "/b"]);
    }
}
