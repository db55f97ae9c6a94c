//! How what LLVM 22 cannot express is spelt for it, and found again in what it prints.

use std::fmt::Write;

use llrefine_ir::CARRIED;

use crate::listing::{escape, unescape};

/// The first of the address spaces that stand for types. LLVM allows 24 bits.
const FIRST_SPACE: u32 = 0xf0_0000;
/// How the name of an attachment that carries an instruction starts.
pub const ATTACHMENT: &str = "llrefine.";
/// What the name of an intrinsic gains when LLVM 22 must not know it, as its signature has changed.
pub const HIDDEN_INTRINSIC: &str = "@llvm.newer.";

pub fn attribute(spelling: &str) -> String {
    format!(" \"{CARRIED}{}\" ", escape(spelling.as_bytes()))
}

/// The types that address spaces stand for, as the user spells them.
#[derive(Default)]
pub struct StandIns(indexmap::IndexSet<String>);

impl StandIns {
    /// The type that stands for one.
    pub fn add(&mut self, name: &str) -> String {
        format!("ptr addrspace({})", FIRST_SPACE as usize + self.0.insert_full(name.to_owned()).0)
    }

    pub fn name(&self, space: u32) -> Option<&str> {
        self.0.get_index(space.checked_sub(FIRST_SPACE)? as usize).map(String::as_str)
    }

    pub fn all(&self) -> impl Iterator<Item = (u32, &str)> {
        (FIRST_SPACE..).zip(self.0.iter().map(String::as_str))
    }
}

/// The words of an instruction that its carrier lacks.
pub struct Carried {
    /// Those before its operands. For a whole body, [`Self::BODY`] and what is unknown in it.
    pub head: String,
    /// Those after them, or the text of the body.
    pub tail: String,
}

impl Carried {
    pub const BODY: &str = "?";

    /// The attachment to put at the end of the carrier. Each character stands for a byte of the input.
    pub fn attachment(&self) -> String {
        let mut out = format!(", !{ATTACHMENT}");
        for character in self.head.replace('\n', " ").chars().chain(['\n']).chain(self.tail.chars()) {
            let _ = write!(out, "\\{:02X}", u32::from(character));
        }
        out + " !{} "
    }

    /// What a printed instruction carries, and the instruction without its attachment.
    pub fn split(line: &str) -> Option<(Self, String)> {
        let (before, rest) = line.rsplit_once(&format!(", !{ATTACHMENT}"))?;
        let (name, rest) = rest.split_once(" !")?;
        let payload = String::from_utf8_lossy(&unescape(name)).into_owned();
        let (head, tail) = payload.split_once('\n')?;
        let others = rest.trim_start_matches(|it: char| it.is_ascii_digit());
        Some((Self { head: head.to_owned(), tail: tail.to_owned() }, format!("{before}{others}")))
    }
}
