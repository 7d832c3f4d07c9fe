//! Checks a file against its contest's exact format and limits.

use std::io::{Cursor, Read};

use anyhow::{Context as _, Result};
use gridrace_core::text::Input;
use gridrace_harness::{BoardFile, BoardFormat, MOST_DATASETS, RECOGNITION_BYTES, recognize};
use gridrace_system::tell;

/// The number of boards in a valid file, or its first fault. Failing to read it is an error.
pub fn validate_file(file: &BoardFile, formats: &[&BoardFormat]) -> Result<Result<u64, String>> {
    let (name, mut stream, mut head) = (file.name(), file.open_raw()?, Vec::new());
    let read = stream.by_ref().take(RECOGNITION_BYTES as u64).read_to_end(&mut head);
    read.with_context(|| format!("cannot read {name}"))?;
    let format = formats[recognize(formats, &Input::text(head.clone()).peek(RECOGNITION_BYTES)?, name)?];
    let contest = format.require_contest("`validate`")?;
    // A terminal would wait for a second end of input.
    let rest = stream.take(if head.len() < RECOGNITION_BYTES { 0 } else { u64::MAX });
    let (count, boards) = match (contest.read_strictly)(name, Box::new(Cursor::new(head).chain(rest))) {
        Err(error) if error.is_io => return Err(error.into()),
        Err(error) => return Ok(Err(error.to_string())),
        Ok(read) => read,
    };
    if contest.bound_file.is_none() && count > MOST_DATASETS as u64 {
        let packages = format!("the packages that `suite` writes allow only {MOST_DATASETS}");
        tell(format!("note: {name} has {count} boards: the contest states no bound, but {packages}"));
    }
    let rejection = format.rejection(&file.cx, &boards)?;
    Ok(rejection.map_or(Ok(count), |why| Err(format!("{name}: the validator rejects it, with {why}"))))
}
