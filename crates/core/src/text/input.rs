//! A named stream of bytes.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// A file, standard input or text in memory. Reading it gives UTF-8 with no byte-order mark.
pub struct Input {
    name: String,
    path: Option<PathBuf>,
    stream: Box<dyn Read + Send>,
}

impl Input {
    /// A stream that messages call `name`.
    pub fn new(name: impl Into<String>, stream: impl Read + Send + 'static) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream);
        Self { name: name.into(), path: None, stream: Box::new(decoded) }
    }

    /// The file at `path`.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        Ok(Self { path: Some(path.to_owned()), ..Self::new(path.display().to_string(), File::open(path)?) })
    }

    /// Text in memory.
    pub fn text(text: impl Into<Vec<u8>>) -> Self {
        Self::new("text", Cursor::new(text.into()))
    }

    /// What messages call this input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where the input lies, if it is a file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Up to `length` of the next bytes, which are still there to be read.
    pub fn peek(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.stream.by_ref().take(length as u64).read_to_end(&mut head)?;
        let rest = std::mem::replace(&mut self.stream, Box::new(io::empty()));
        // A terminal would wait for a second end of input.
        let rest = rest.take(if head.len() < length { 0 } else { u64::MAX });
        self.stream = Box::new(Cursor::new(head.clone()).chain(rest));
        Ok(head)
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}
