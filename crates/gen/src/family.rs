//! A named, seeded maker of boards.

use std::sync::Arc;

use gridrace_core::Size;

use crate::Random;

/// What a board should be like.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The height and width. Only an [edge case](Kind::Edge) may make a smaller board.
    pub size: Size,
    /// The share of walls, from 0 to 1, for a family that [takes one](Family::takes_density).
    pub density: Option<f64>,
    /// The moves of a random walk from the goal, for a family that [takes them](Family::takes_walk_length).
    pub walk_length: Option<u32>,
    /// Whether only boards with no solution will be kept. A family that never makes one by chance may do so now.
    pub is_unsolvable: bool,
    /// The most queries, numbers in a list or letters in a word, for a board that has such lines.
    pub longest_list: Option<usize>,
}

impl Request {
    /// A board of `size`, at the family's own density.
    pub fn new(size: Size) -> Self {
        Self { size, density: None, walk_length: None, is_unsolvable: false, longest_list: None }
    }

    /// The same, with this [`longest_list`](Self::longest_list).
    pub fn with_longest_list(self, longest_list: Option<usize>) -> Self {
        Self { longest_list, ..self }
    }
}

/// What a family is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A kind of terrain.
    Layout,
    /// Built to make some engine work hard, or the answer large.
    Trap,
    /// One rule of the puzzle decides the answer.
    Rule,
    /// A corner of the input limits.
    Edge,
}

/// A size that a family cannot fill.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the family `{family}` cannot fill {size}: its smallest size is {smallest}")]
pub struct TooSmall {
    family: &'static str,
    size: Size,
    smallest: Size,
}

/// Its last argument is the board's place in its series.
type Build<B> = dyn Fn(&Request, &mut Random, u64) -> B + Send + Sync;

/// Where a family is used without being named.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inclusion {
    Everywhere,
    OptIn,
    OnlyByName,
}

/// All of a family that does not depend on its type of board.
#[derive(Clone)]
struct Traits {
    name: &'static str,
    claim: &'static str,
    kind: Kind,
    smallest: Size,
    takes_density: bool,
    takes_walk_length: bool,
    is_benchmark: bool,
    inclusion: Inclusion,
    series_length: u64,
}

/// Boards of one kind, at any size. A name, a request, a seed and an index always give the same board.
#[derive(Clone)]
pub struct Family<B> {
    traits: Traits,
    build: Arc<Build<B>>,
}

impl<B: 'static> Family<B> {
    /// A [layout](Kind::Layout) whose boards `build` makes. `claim` says in a line what is true of them all.
    /// `build` is asked only for sizes that hold `smallest`, upright or on its side.
    pub fn new(
        name: &'static str,
        claim: &'static str,
        smallest: Size,
        build: impl Fn(&Request, &mut Random) -> B + Send + Sync + 'static,
    ) -> Self {
        Self::in_series(name, claim, smallest, 1, move |request, random, _| build(request, random))
    }

    /// As [`new`](Self::new), where each `series_length` boards in a row belong together. `build` gets the same
    /// random choices for all of them, and each one's place in the series.
    pub(crate) fn in_series(
        name: &'static str,
        claim: &'static str,
        smallest: Size,
        series_length: u64,
        build: impl Fn(&Request, &mut Random, u64) -> B + Send + Sync + 'static,
    ) -> Self {
        let (kind, inclusion) = (Kind::Layout, Inclusion::Everywhere);
        let traits = Traits {
            name,
            claim,
            kind,
            smallest,
            takes_density: false,
            takes_walk_length: false,
            is_benchmark: false,
            inclusion,
            series_length,
        };
        Self { traits, build: Arc::new(build) }
    }

    /// Says what the family is for.
    pub fn of_kind(self, kind: Kind) -> Self {
        Self { traits: Traits { kind, ..self.traits }, ..self }
    }

    /// Says that the family reads [`Request::density`].
    pub fn with_density(self) -> Self {
        Self { traits: Traits { takes_density: true, ..self.traits }, ..self }
    }

    /// Says that the family reads [`Request::walk_length`].
    pub fn with_walk_length(self) -> Self {
        Self { traits: Traits { takes_walk_length: true, ..self.traits }, ..self }
    }

    /// Puts the family in the set that `bench` and `check` use when given no boards.
    pub fn in_benchmark(self) -> Self {
        Self { traits: Traits { is_benchmark: true, ..self.traits }, ..self }
    }

    /// Keeps the family out of `mixed` and the default boards.
    /// It is still there by its name, in `--family all`, and for `stress`, `suite` and `evolve`.
    pub fn opt_in(self) -> Self {
        Self { traits: Traits { inclusion: Inclusion::OptIn, ..self.traits }, ..self }
    }

    /// Says whether the family is used only where it is named, as one is whose boards need more than the usual rules.
    pub fn only_by_name(self, is_only_by_name: bool) -> Self {
        let inclusion = match self.traits.inclusion {
            _ if is_only_by_name => Inclusion::OnlyByName,
            Inclusion::OnlyByName => Inclusion::Everywhere,
            other => other,
        };
        Self { traits: Traits { inclusion, ..self.traits }, ..self }
    }

    /// The same family, with each board passed through `convert`.
    pub fn map<C>(self, convert: impl Fn(B) -> C + Send + Sync + 'static) -> Family<C> {
        let Self { traits, build } = self;
        let build = Arc::new(move |request: &Request, random: &mut Random, place| {
            convert(build(request, random, place))
        });
        Family { traits, build }
    }

    /// The name on the command line.
    pub fn name(&self) -> &'static str {
        self.traits.name
    }

    /// What is true of every board of the family.
    pub fn claim(&self) -> &'static str {
        self.traits.claim
    }

    /// What the family is for.
    pub fn kind(&self) -> Kind {
        self.traits.kind
    }

    /// The least size, either way round.
    pub fn smallest(&self) -> Size {
        self.traits.smallest
    }

    /// Whether the family reads [`Request::density`].
    pub fn takes_density(&self) -> bool {
        self.traits.takes_density
    }

    /// Whether the family reads [`Request::walk_length`].
    pub fn takes_walk_length(&self) -> bool {
        self.traits.takes_walk_length
    }

    /// Whether the family is in the default set.
    pub fn is_benchmark(&self) -> bool {
        self.traits.is_benchmark
    }

    /// Whether the family stays out of `mixed` and the default boards.
    pub fn is_opt_in(&self) -> bool {
        self.traits.inclusion != Inclusion::Everywhere
    }

    /// Whether it stays out of `--family all` and `evolve` too.
    pub fn is_only_by_name(&self) -> bool {
        self.traits.inclusion == Inclusion::OnlyByName
    }

    /// How many boards in a row belong together, as queries on one map do. A mixture keeps them together.
    pub fn series_length(&self) -> u64 {
        self.traits.series_length
    }

    /// Checks that the family can fill `size`.
    pub fn fits(&self, size: Size) -> Result<(), TooSmall> {
        if self.traits.smallest.fits_in(size) || self.traits.smallest.fits_in(size.transposed()) {
            Ok(())
        } else {
            Err(TooSmall { family: self.traits.name, size, smallest: self.traits.smallest })
        }
    }

    /// Board number `index` of `seed`. The size must be within the puzzle's limit.
    pub fn generate(&self, request: &Request, seed: u64, index: u64) -> Result<B, TooSmall> {
        self.fits(request.size)?;
        let (series, place) = (index / self.traits.series_length, index % self.traits.series_length);
        Ok((self.build)(request, &mut Random::for_item(seed, self.traits.name, series), place))
    }
}
