//! Numbers packed states in the order that they come.
//!
//! The states lie in one list, and a hash table with open addressing holds only their numbers. The table is rebuilt
//! from the list when it grows, so the old and the new one are never in memory together.

use std::hint::black_box;
use std::marker::PhantomData;

use bytemuck::Pod;

use crate::State;

const WORD: usize = size_of::<u64>();
const FEWEST_SLOTS: usize = 256;

pub(super) struct StateTable<P> {
    /// Each state in turn, in `stride` words.
    words: Vec<u64>,
    stride: usize,
    count: usize,
    /// 0, or a state's number plus 1 in the bits of `number_mask`. The other bits are of its hash, which saves
    /// looking at most of the states that differ.
    slots: Vec<u32>,
    number_mask: u32,
    /// The count at which the slots are four fifths full.
    room: usize,
    /// The count past which no state is taken.
    pub(super) most: usize,
    /// The greatest length that `words` has had. What it has only reserved takes no memory.
    most_words: usize,
    packed: PhantomData<P>,
}

impl<P> Default for StateTable<P> {
    fn default() -> Self {
        let (words, slots, packed) = (Vec::new(), Vec::new(), PhantomData);
        Self { words, stride: 1, count: 0, slots, number_mask: 0, room: 0, most: 0, most_words: 0, packed }
    }
}

impl<P: Pod + Eq> StateTable<P> {
    const WORDS: usize = size_of::<P>().div_ceil(WORD);

    /// Empties it for states that use their first `bytes`.
    pub(super) fn reset(&mut self, bytes: usize) {
        self.most_words = self.most_words.max(self.words.len());
        // Words follow the bytes in memory, so on any other order of bytes the unused ones of a number come first.
        let bytes = if cfg!(target_endian = "little") { bytes } else { size_of::<P>() };
        (self.stride, self.count) = (bytes.div_ceil(WORD).clamp(1, Self::WORDS), 0);
        self.words.clear();
        self.rebuild(FEWEST_SLOTS);
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// What a state takes once the table is full.
    pub(super) fn bytes_per_state(&self) -> usize {
        self.stride * WORD + 5
    }

    #[inline]
    pub(super) fn get(&self, state: State) -> P {
        let (mut packed, words) = (P::zeroed(), &self.words[state as usize * self.stride..][..self.stride]);
        for (index, bytes) in bytemuck::bytes_of_mut(&mut packed).chunks_mut(WORD).enumerate() {
            bytes.copy_from_slice(&words.get(index).unwrap_or(&0).to_ne_bytes()[..bytes.len()]);
        }
        packed
    }

    /// Starts to fetch the slot of `packed`, so that the misses of several lookups overlap.
    #[inline]
    pub(super) fn warm_up(&self, packed: P) {
        black_box(self.slots[self.first_slot(hash(packed))]);
    }

    /// The number of `packed`, unless it is new and there is no room.
    #[inline]
    pub(super) fn number(&mut self, packed: P) -> Option<State> {
        let hash = hash(packed);
        let (mut slot, tag) = (self.first_slot(hash), hash as u32 & !self.number_mask);
        while self.slots[slot] != 0 {
            let untagged = self.slots[slot] ^ tag;
            if untagged <= self.number_mask && self.get(untagged - 1) == packed {
                return Some(untagged - 1);
            }
            slot = self.slot_after(slot);
        }
        if self.count >= self.most {
            return None;
        }
        let number = self.append(packed);
        self.slots[slot] = tag | (number + 1);
        if self.count >= self.room {
            self.grow();
        }
        Some(number)
    }

    /// Gives `packed` the next number, by which alone it can be found.
    #[inline]
    pub(super) fn append(&mut self, packed: P) -> State {
        for (index, word) in words_of(&packed).enumerate() {
            if index < self.stride {
                self.words.push(word);
            } else {
                assert!(word == 0, "a state uses more bytes than its graph declares");
            }
        }
        self.count += 1;
        self.count as State - 1
    }

    /// Forgets the states that were [appended](Self::append) after the first `count`.
    #[inline]
    pub(super) fn truncate(&mut self, count: usize) {
        self.count = count;
        self.words.truncate(count * self.stride);
    }

    #[cold]
    fn grow(&mut self) {
        // Doubling would waste too much of a table that fills most of the memory.
        let wanted = if self.count < 1 << 16 { 4 * self.count } else { self.count + self.count / 2 };
        let room = wanted.min(self.most.saturating_add(1));
        self.words.reserve_exact((room - self.count) * self.stride);
        self.rebuild(room + room / 4 + 4);
    }

    fn rebuild(&mut self, slots: usize) {
        self.slots.clear();
        if self.slots.capacity() < slots {
            self.slots = Vec::new();
            self.slots.reserve_exact(slots);
        }
        self.slots.resize(slots, 0);
        self.room = slots / 5 * 4;
        self.number_mask = u32::try_from(slots.next_power_of_two() - 1).unwrap_or(u32::MAX);
        for number in 0..self.count as State {
            let hash = hash(self.get(number));
            let mut slot = self.first_slot(hash);
            while self.slots[slot] != 0 {
                slot = self.slot_after(slot);
            }
            self.slots[slot] = hash as u32 & !self.number_mask | (number + 1);
        }
    }

    #[inline]
    fn first_slot(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn slot_after(&self, slot: usize) -> usize {
        if slot + 1 == self.slots.len() { 0 } else { slot + 1 }
    }

    pub(super) fn memory(&self) -> usize {
        self.most_words.max(self.words.len()) * WORD + self.slots.capacity() * size_of::<u32>()
    }
}

#[inline]
fn words_of<P: Pod>(packed: &P) -> impl Iterator<Item = u64> {
    bytemuck::bytes_of(packed).chunks(WORD).map(|bytes| {
        let mut word = [0; WORD];
        word[..bytes.len()].copy_from_slice(bytes);
        u64::from_ne_bytes(word)
    })
}

#[inline]
fn hash<P: Pod>(packed: P) -> u64 {
    let mix = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    mix(words_of(&packed).fold(0, |hash, word| mix(hash ^ word)))
}
