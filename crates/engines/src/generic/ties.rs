//! A*'s queue, which orders the states that have the same f by their g.
//!
//! Under a consistent bound that order matters only in the last *layer* of equal f, as all states of the others are
//! expanded anyway. A map has thousands of small layers, and sorting each makes a search take half as long again.
//! So a layer is taken newest first until it has had a small share of the work so far, and is sorted only
//! if it goes on. The search makes at most about that share more expansions than under the strict order.

use gridrace_core::{Cost, Shape, State};

use super::best_first::Open;
use crate::storage::{Label, Layers};

pub(super) const HIGH_G: &str = "high-g";
const STRICT_HIGH_G: &str = "strict-high-g";
const LOW_G: &str = "low-g";
const NEWEST: &str = "newest";
pub(super) const TIE_RULES: [&str; 4] = [HIGH_G, STRICT_HIGH_G, LOW_G, NEWEST];

/// A layer may go unsorted for one part in this many of the pops before it.
const UNSORTED_SHARE: u64 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Order {
    #[default]
    HighGWhereItMatters,
    HighG,
    Newest,
    /// For costs of 32 bits, g goes in the low half of the key.
    LowGInKey,
    /// A child then sinks to the bottom of its layer, which is slow if that is large.
    LowGBySorting,
}

#[derive(Clone, Debug, Default)]
pub(super) struct TiedQueue<L> {
    layers: Layers<(State, L)>,
    order: Order,
    pops: u64,
    /// The count of pops from which the layer is sorted.
    sorted_from: u64,
}

impl<L: Label> TiedQueue<L> {
    /// `rule` is one of [`TIE_RULES`].
    pub(super) fn choose(&mut self, rule: &str, shape: Shape) {
        self.order = match rule {
            HIGH_G if shape.is_consistent() => Order::HighGWhereItMatters,
            HIGH_G | STRICT_HIGH_G => Order::HighG,
            LOW_G if shape.has_narrow_costs() => Order::LowGInKey,
            LOW_G => Order::LowGBySorting,
            _ => Order::Newest,
        };
    }

    #[inline(never)]
    fn pop_in_order(&mut self, mut is_fresh: impl FnMut(&(State, L)) -> bool) -> Option<(Cost, (State, L))> {
        loop {
            let popped = match self.order {
                Order::Newest => return self.layers.pop(),
                _ if self.pops < self.sorted_from => self.layers.pop_in_layer(),
                Order::LowGInKey => return self.layers.pop().map(|(key, entry)| (key >> u32::BITS, entry)),
                Order::LowGBySorting => self.layers.pop_highest_in_layer(|&(_, g)| !g),
                Order::HighG | Order::HighGWhereItMatters => self.layers.pop_highest_in_layer(|&(_, g)| g),
            };
            if popped.is_some() {
                return popped;
            }
            let (mut entries, allowed) = (self.layers.next_layer()? as u64, self.pops / UNSORTED_SHARE);
            if entries > allowed {
                // A large layer is often mostly stale.
                entries = self.layers.retain_unsorted(&mut is_fresh) as u64;
            }
            let may_wait = self.order == Order::HighGWhereItMatters && entries <= allowed;
            self.sorted_from = if may_wait { self.pops + allowed } else { 0 };
        }
    }
}

impl<L: Label> Open<L> for TiedQueue<L> {
    fn clear(&mut self) {
        self.layers.clear();
        (self.pops, self.sorted_from) = (0, if self.order == Order::Newest { u64::MAX } else { 0 });
    }

    #[inline(always)]
    fn push(&mut self, f: Cost, entry @ (_, g): (State, L)) {
        let is_in_key = size_of::<L>() < size_of::<Cost>() && self.order == Order::LowGInKey;
        // No path costs as much as the cap, so a state that is capped is never needed.
        self.layers.push(if is_in_key { f.min(u32::MAX.into()) << u32::BITS | g.into() } else { f }, entry);
    }

    #[inline(always)]
    fn pop(&mut self, is_fresh: impl FnMut(&(State, L)) -> bool) -> Option<(Cost, (State, L))> {
        self.pops += 1;
        let popped = match self.order {
            _ if self.pops < self.sorted_from => self.layers.pop_in_layer(),
            Order::HighGWhereItMatters => self.layers.pop_highest_in_layer(|&(_, g)| g),
            _ => None,
        };
        if popped.is_some() { popped } else { self.pop_in_order(is_fresh) }
    }

    fn memory(&self) -> usize {
        self.layers.memory()
    }
}
