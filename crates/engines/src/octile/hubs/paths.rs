//! The steps from each cell to each of its hubs, in about two bytes for each such pair.
//!
//! The paths to one hub form a tree. It is cut into chains, each of which goes on into the child with most descendants
//! (Sleator and Tarjan 1983). A chain is a string of steps towards the hub, and ends in a link to the middle of another.
//! So a path of hundreds of steps is a few strings, and only a few reads miss the cache.

/// Each of these ends a chain. A step is its index, which is below 8.
const AT_HUB: u8 = 0x80;
/// Four bytes follow it, which tell how far before it the path goes on.
const LINK: u8 = 0x81;

/// A cell of a tree. The root is the first, and each other one comes after its parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct TreeNode {
    pub(super) parent: u32,
    pub(super) step_to_parent: u8,
    /// Whether a path begins here.
    pub(super) is_source: bool,
}

/// The chains of `tree`, and where the path of each source begins in them. They can be moved as a whole.
pub(super) fn chains_of(tree: &[TreeNode]) -> (Vec<u8>, Vec<u32>) {
    #[derive(Clone, Copy, Default)]
    struct Subtree {
        sources: u32,
        heaviest_child: u32,
        sources_of_that_child: u32,
        chain_below: u32,
    }
    let mut subtrees = vec![Subtree::default(); tree.len()];
    for (index, node) in tree.iter().enumerate().skip(1).rev() {
        subtrees[index].sources += u32::from(node.is_source);
        let Subtree { sources, chain_below, .. } = subtrees[index];
        let parent = &mut subtrees[node.parent as usize];
        parent.sources += sources;
        if sources > parent.sources_of_that_child {
            (parent.heaviest_child, parent.sources_of_that_child) = (index as u32, sources);
            parent.chain_below = chain_below + 1;
        }
    }

    let (mut bytes, mut starts) = (vec![AT_HUB; subtrees[0].chain_below as usize + 1], vec![0; tree.len()]);
    starts[0] = subtrees[0].chain_below;
    for (index, node) in tree.iter().enumerate().skip(1).filter(|&(index, _)| subtrees[index].sources > 0) {
        let parent_start = starts[node.parent as usize];
        if subtrees[node.parent as usize].heaviest_child as usize == index {
            starts[index] = parent_start - 1;
        } else {
            starts[index] = bytes.len() as u32 + subtrees[index].chain_below;
            bytes.resize(starts[index] as usize + 2, LINK);
            bytes.extend((starts[index] + 1 - parent_start).to_le_bytes());
        }
        bytes[starts[index] as usize] = node.step_to_parent;
    }
    (bytes, starts)
}

/// Chains are read in blocks of this many bytes, so as many must follow the last one.
pub(super) const BLOCK: usize = 32;

/// Adds the `steps` of the chain that goes on at `start` in `chains`, and tells where the path goes on after it.
#[inline(always)]
pub(super) fn follow_chain(chains: &[u8], start: usize, steps: &mut Vec<u8>) -> Option<usize> {
    let mut end = start;
    loop {
        let block: &[u8; BLOCK] = chains[end..].first_chunk().expect("a block follows the last chain");
        let [first, second] = bytemuck::cast::<_, [[u8; 16]; 2]>(*block).map(|half| {
            (u128::from_le_bytes(half) & u128::from_le_bytes([AT_HUB; 16])).trailing_zeros() as usize / 8
        });
        let length = first + std::hint::select_unpredictable(first == 16, second, 0);
        // A copy of a fixed size has no branch.
        steps.extend_from_slice(block);
        steps.truncate(steps.len() - BLOCK + length);
        end += length;
        if length < BLOCK {
            break;
        }
    }
    match chains[end..] {
        [LINK, a, b, c, d, ..] => Some(end - u32::from_le_bytes([a, b, c, d]) as usize),
        _ => None,
    }
}
