//! Where a scenario's map may lie. Published scenarios give paths that do not exist, or that lead to the same
//! map at another scale.

use std::path::{Path, PathBuf};

/// How far above a scenario the root of a tree such as HOG2's may be: `scenarios/mapf/scen-even/x.scen`.
const LEVELS: usize = 3;

/// The paths to try for the map `name`, likeliest first. `scenario` is `None` for standard input, and `chosen`
/// is the user's own map, or folder of maps.
pub(super) fn places(name: &str, scenario: Option<&Path>, chosen: Option<&Path>) -> Vec<PathBuf> {
    let parts: Vec<&str> = name.split(['/', '\\']).collect();
    let file = parts[parts.len() - 1];
    let folder = scenario.and_then(Path::parent).unwrap_or(Path::new(""));
    let real_folder = Path::new(".").join(folder).canonicalize().unwrap_or_default();
    let above = || real_folder.ancestors().take(LEVELS + 1);
    // The scenarios in `scenarios/SET` are for the maps in `maps/SET`.
    let sets: Vec<_> = above().take(LEVELS - 1).filter_map(Path::file_name).collect();
    let in_sets = |maps: PathBuf| sets.iter().map(move |set| maps.join(set).join(file));
    let tail = |root: &Path, first: usize| root.join(parts[first..].join("/"));
    match chosen {
        Some(map) if !map.is_dir() => vec![map.to_owned()],
        Some(maps) => {
            let named =
                (0..parts.len()).filter(|&first| !parts[first].is_empty()).map(|first| tail(maps, first));
            let by_set = in_sets(maps.to_owned()).chain(in_sets(maps.join("maps")));
            [maps.join(file)].into_iter().chain(by_set).chain(named).collect()
        }
        None => {
            let mut places = vec![folder.join(file), folder.join(name)];
            // Standard input lies beside nothing, so the path that it gives comes first.
            if scenario.is_none() {
                places.reverse();
            }
            for root in above().skip(1) {
                places.extend(in_sets(root.join("maps")).chain([root.join("maps").join(file)]));
                places.extend((parts.len() > 1).then(|| tail(root, 0)));
            }
            places
        }
    }
}
