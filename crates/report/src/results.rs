//! The entries of a report. They wait in a temporary file, so that a large corpus needs little memory.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde::ser::{self, Serialize, SerializeSeq, Serializer};
use tempfile::SpooledTempFile;

use crate::Entry;

const BYTES_IN_MEMORY: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    file_index: usize,
    offset: u64,
    len: usize,
}

/// Entries, added in any order of files and read back sorted by file.
#[derive(Debug)]
pub struct Results {
    spool: Mutex<SpooledTempFile>,
    slots: Vec<Slot>,
}

impl Default for Results {
    fn default() -> Self {
        Self { spool: Mutex::new(SpooledTempFile::new(BYTES_IN_MEMORY)), slots: Vec::new() }
    }
}

impl Results {
    /// Adds an entry after the others of its file.
    pub fn push(&mut self, entry: &Entry) -> io::Result<()> {
        let bytes = serde_json::to_vec(entry)?;
        let spool = self.spool.get_mut().unwrap_or_else(PoisonError::into_inner);
        let offset = spool.seek(SeekFrom::End(0))?;
        spool.write_all(&bytes)?;
        self.slots.push(Slot { file_index: entry.file_index, offset, len: bytes.len() });
        Ok(())
    }

    /// Reads the entries one at a time.
    pub fn iter(&self) -> impl Iterator<Item = io::Result<Entry>> {
        let mut slots = self.slots.clone();
        slots.sort_unstable();
        slots.into_iter().map(|slot| {
            let mut bytes = vec![0; slot.len];
            let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
            spool.seek(SeekFrom::Start(slot.offset))?;
            spool.read_exact(&mut bytes)?;
            Ok(serde_json::from_slice(&bytes)?)
        })
    }
}

impl Serialize for Results {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.slots.len()))?;
        for entry in self.iter() {
            list.serialize_element(&entry.map_err(ser::Error::custom)?)?;
        }
        list.end()
    }
}

impl<'de> Deserialize<'de> for Results {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Fill(Results);

        impl<'de> Visitor<'de> for Fill {
            type Value = Results;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a list of results")
            }

            fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Results, A::Error> {
                while let Some(entry) = list.next_element()? {
                    self.0.push(&entry).map_err(de::Error::custom)?;
                }
                Ok(self.0)
            }
        }

        deserializer.deserialize_seq(Fill(Self::default()))
    }
}
