//! A guarantee in JSON and CSV, for `#[serde(with)]`: `optimal`, `within 1.5` or `any path`.

use anyhow::Result;
use gridrace_core::Guarantee;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(guarantee: &Guarantee, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(guarantee)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Guarantee, D::Error> {
    let text = String::deserialize(deserializer)?;
    let within =
        text.strip_prefix("within ").and_then(|factor| factor.parse().ok()).map(Guarantee::of_factor);
    let mut known = within.into_iter().chain([Guarantee::Optimal, Guarantee::AnyPath]);
    let found = known.find(|guarantee| guarantee.to_string() == text);
    found.ok_or_else(|| D::Error::custom(format!("{text:?} is not a guarantee")))
}
