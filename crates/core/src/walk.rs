//! A state space as a depth-first search sees it.

use std::ops::Range;

use crate::{Cost, Space, State};

/// A position that makes and undoes moves in place, so that a search need store no state.
///
/// A [`Node`](Self::Node) is what the search carries down with it, such as the last move and a lower bound that is
/// updated move by move. Every method but [`start`](Self::start) is given the node of the current position.
pub trait Walk {
    /// The small part of a position that is copied, and not changed in place.
    type Node: Copy;
    /// One move.
    type Move: Copy;
    /// The moves of one position.
    type Moves: Iterator<Item = Self::Move>;

    /// The node of the start. It is asked for before any move is made.
    fn start(&mut self) -> Self::Node;

    /// The moves worth trying, which leave out the one that would undo the last.
    fn moves(&mut self, node: Self::Node) -> Self::Moves;

    /// The node that `step` would lead to, and its cost. Most moves are cut off and never made.
    fn child(&self, node: Self::Node, step: Self::Move) -> (Self::Node, Cost);

    /// The value of [`Space::to_goal`], for the current node or a child of it.
    fn to_goal(&self, node: Self::Node) -> Cost;

    /// Makes the move `step`.
    fn make(&mut self, node: Self::Node, step: Self::Move);

    /// Takes back the last move, which was `step` from `node`.
    fn undo(&mut self, node: Self::Node, step: Self::Move);

    /// Whether the current position is a goal.
    fn is_goal(&self, node: Self::Node) -> bool;

    /// The current position as a state of the space, for the path.
    fn state(&mut self, node: Self::Node) -> State;
}

/// The walk of a space that has none of its own.
pub(crate) struct Branching<'a, S> {
    space: &'a mut S,
    /// The path from the start to the current state.
    line: Vec<State>,
    /// The edges that leave each state of the line, in its order.
    edges: Vec<(State, Cost)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Branch {
    state: State,
    /// Where its own edges go in the list.
    first_edge: usize,
}

/// An edge's index in the list, and the end of those of its state.
#[derive(Clone, Copy)]
pub(crate) struct Edge(usize, usize);

pub(crate) struct Edges(Range<usize>);

impl Iterator for Edges {
    type Item = Edge;

    #[inline]
    fn next(&mut self) -> Option<Edge> {
        self.0.next().map(|index| Edge(index, self.0.end))
    }
}

impl<'a, S: Space> Branching<'a, S> {
    pub(crate) fn new(space: &'a mut S) -> Self {
        Self { line: vec![space.start()], edges: Vec::new(), space }
    }
}

impl<S: Space> Walk for Branching<'_, S> {
    type Node = Branch;
    type Move = Edge;
    type Moves = Edges;

    fn start(&mut self) -> Branch {
        Branch { state: self.line[0], first_edge: 0 }
    }

    #[inline]
    fn moves(&mut self, node: Branch) -> Edges {
        self.edges.truncate(node.first_edge);
        self.space.branches(&self.line, |_, next, edge| self.edges.push((next, edge)));
        Edges(node.first_edge..self.edges.len())
    }

    #[inline]
    fn child(&self, _: Branch, Edge(index, end): Edge) -> (Branch, Cost) {
        let (state, cost) = self.edges[index];
        (Branch { state, first_edge: end }, cost)
    }

    #[inline]
    fn to_goal(&self, node: Branch) -> Cost {
        self.space.to_goal(node.state)
    }

    #[inline]
    fn make(&mut self, _: Branch, Edge(index, _): Edge) {
        self.line.push(self.edges[index].0);
    }

    #[inline]
    fn undo(&mut self, _: Branch, _: Edge) {
        self.line.pop();
    }

    #[inline]
    fn is_goal(&self, node: Branch) -> bool {
        self.space.is_goal(node.state)
    }

    fn state(&mut self, node: Branch) -> State {
        node.state
    }
}
