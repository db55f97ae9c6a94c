//! The user's files, as bytes.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MOST_MEGABYTES: u64 = 256;

/// A module that has not been parsed.
#[derive(Debug)]
pub struct Input {
    /// Stands for it in reports and errors.
    pub name: String,
    /// Text or bitcode, with no byte-order mark.
    pub bytes: Vec<u8>,
}

impl Input {
    /// Reads a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::read("<stdin>".to_owned(), io::stdin().lock(), 0);
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        let len = file.metadata().map_or(0, |metadata| metadata.len());
        Self::read(name, file, len)
    }

    /// Reads to the end. `known_len` allows a refusal before any reading.
    pub fn read(name: String, reader: impl Read, known_len: u64) -> Result<Self> {
        let limit = MOST_MEGABYTES << 20;
        let mut bytes = Vec::new();
        if known_len <= limit {
            reader.take(limit + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
        }
        ensure!(
            known_len.max(bytes.len() as u64) <= limit,
            "{name}: larger than the limit of {MOST_MEGABYTES} MB; split it with llvm-extract"
        );
        Ok(Self { name, bytes: llrefine_llvm::decode(&bytes) })
    }

    /// Whether it starts as bitcode does, bare or in its wrapper.
    pub fn is_bitcode(&self) -> bool {
        self.bytes.starts_with(b"BC\xc0\xde") || self.bytes.starts_with(b"\xde\xc0\x17\x0b")
    }

    /// The text in which to look for directives. Bitcode has none, and LLVM ends a comment at a lone carriage return.
    pub fn comments(&self) -> String {
        if self.is_bitcode() { String::new() } else { self.text().replace("\r\n", "\n").replace('\r', "\n") }
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

/// Reads a small text file, such as a configuration or a baseline.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(Input::open(path)?.text().into_owned())
}

/// Hashes bytes so that where one part ends and the next begins also counts.
pub fn hash_part(hasher: &mut blake3::Hasher, part: &[u8]) {
    hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
}
