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
