//! Checks that the generators do what they promise. `GRIDRACE_SEEDS=200` tries the claims on more boards.

mod claims;
mod enumeration;
mod every_family;
mod evolution;
mod measure;
mod misread;
mod octile_editing;
mod shrinking;
mod tiles;
