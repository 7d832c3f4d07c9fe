//! The folder that keeps what takes long to make: compiled programs, and engines' tables.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;

use atomic_write_file::AtomicWriteFile;
use etcetera::BaseStrategy;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::tell;

/// None if the user has no home folder.
pub fn folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("gridrace"))
}

fn table_path(name: &str) -> io::Result<PathBuf> {
    Ok(folder().ok_or_else(|| io::Error::other("there is no home folder"))?.join("tables").join(name))
}

/// It covers the name, so that one table cannot pass for another.
fn checksum(name: &str, table: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(table, xxh3_64(name.as_bytes())).to_le_bytes()
}

/// Fills `table` from the file `name`, and says whether that was there, with the right length and checksum.
pub fn load_table(name: &str, table: &mut [u8]) -> bool {
    let Ok((mut file, path)) = table_path(name).and_then(|path| Ok((File::open(&path)?, path))) else {
        return false;
    };
    let mut rest = Vec::new();
    let is_read = file.read_exact(table).and_then(|()| file.take(9).read_to_end(&mut rest)).is_ok();
    let is_whole = is_read && rest == checksum(name, table);
    if !is_whole {
        tell(format!("note: {} is damaged, so it is built again", path.display()));
    }
    is_whole
}

/// Writes `table` and its checksum as the file `name`, whole or not at all. A failure costs only time, so it is a warning.
pub fn save_table(name: &str, table: &[u8]) {
    let saved = table_path(name).and_then(|path| {
        fs::create_dir_all(path.with_file_name(""))?;
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(table)?;
        file.write_all(&checksum(name, table))?;
        file.commit()
    });
    if let Err(error) = saved {
        tell(format!(
            "warning: cannot keep the table {name} for later runs: {error}; set XDG_CACHE_HOME to another folder"
        ));
    }
}
