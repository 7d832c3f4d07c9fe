//! The heap, against a sorted list.

use gridrace_core::Cost;
use gridrace_engines::Heap;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[test]
fn keys_may_come_in_any_order() {
    let (random, mut heap) = (&mut Xoshiro256PlusPlus::seed_from_u64(4), Heap::default());
    for keys in [0..=3, 0..=2000, Cost::MAX - 2..=Cost::MAX, 0..=Cost::MAX].iter().cycle().take(40) {
        let mut entries: Vec<(Cost, usize)> = Vec::new();
        heap.clear();
        for entry in 0..1000 {
            if random.random_bool(0.55) {
                entries.push((random.random_range(keys.clone()), entry));
                heap.push(entries[entries.len() - 1].0, entry);
                continue;
            }
            let least = entries.iter().map(|&(key, _)| key).min();
            assert_eq!(heap.peek(), least);
            let popped = heap.pop().map(|popped| entries.iter().position(|&own| own == popped).unwrap());
            assert_eq!(popped.map(|place| entries.swap_remove(place).0), least);
        }
    }
}

#[test]
fn keys_may_drift_cluster_and_stray() {
    let (random, mut heap) = (&mut Xoshiro256PlusPlus::seed_from_u64(5), Heap::default());
    for (spread, step) in [(3, 1), (1000, 1), (1 << 20, 1), (50, 1 << 32), (1 << 40, 1)] {
        let (mut sorted, mut last) = (std::collections::BTreeSet::new(), 1 << 50);
        heap.clear();
        for entry in 0..30_000 {
            if random.random_bool(0.6) {
                let near = last + step * random.random_range(0..spread) - step * (spread / 4)
                    + random.random_range(0..3);
                let key =
                    [0, Cost::MAX, random.random()].get(random.random_range(0..300)).map_or(near, |&key| key);
                sorted.insert((key, entry));
                heap.push(key, entry);
            } else if let Some(&(least, _)) = sorted.first() {
                assert!(heap.pop().is_some_and(|popped| popped.0 == least && sorted.remove(&popped)));
                last = if (1 << 48..1 << 60).contains(&least) { least } else { last };
            }
        }
        assert!(std::iter::from_fn(|| heap.pop()).map(|(key, _)| key).eq(sorted.iter().map(|own| own.0)));
    }
}
