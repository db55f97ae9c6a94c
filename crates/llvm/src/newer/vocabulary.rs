//! Which words LLVM 22 knows, and which came with a later release.

use std::collections::HashSet;
use std::sync::LazyLock;

use llrefine_ir::Namespace;

use super::floats;
use super::tokens::{Kind, Token};

/// The version that LLVM's main branch has.
pub const MAIN: u32 = 24;

/// The keywords in `LLToken.h`, with spaces between them. It has neither the types nor the attributes.
const KEYWORDS: &str = env!("LLVM_KEYWORDS");
const TYPES: [&str; 7] = ["label", "metadata", "ptr", "target", "token", "void", "x86_amx"];
const FAST_MATH: [&str; 8] = ["afn", "arcp", "contract", "fast", "ninf", "nnan", "nsz", "reassoc"];

static KNOWN: LazyLock<HashSet<&str>> =
    LazyLock::new(|| KEYWORDS.split(' ').chain(Namespace::Attribute.entries().map(|it| it.0)).chain(TYPES).collect());

/// The release that brought a keyword.
pub fn release_of(word: &str) -> Option<u32> {
    match word {
        "denormal_fpenv" | "elementwise" | "flatten" | "fmaximumnum" | "fminimumnum" | "noipa" | "nooutline"
        | "prefalign" | "target_mem" => Some(23),
        "bitextract" | "bitinsert" | "likely_module_local" | "nofreeobj" | "sanitize_concurrency" => Some(MAIN),
        _ => byte_width(word).map(|_| 23),
    }
}

fn width(word: &str, prefix: &str) -> Option<u32> {
    word.strip_prefix(prefix)?.parse().ok()
}

/// The bits in a byte type. LangRef allows up to 2²³.
pub fn byte_width(word: &str) -> Option<u32> {
    width(word, "b").filter(|width| (1..=1 << 23).contains(width))
}

pub fn is_fast_math(word: &str) -> bool {
    FAST_MATH.contains(&word)
}

pub fn starts_type(token: &Token<'_>) -> bool {
    match token.kind {
        Kind::Word => {
            let word = token.text;
            TYPES.contains(&word)
                || floats::kind_named(word).is_some()
                || width(word, "i").or(byte_width(word)).is_some()
        }
        Kind::Name => token.text.starts_with('%'),
        _ => matches!(token.text, "<" | "[" | "{"),
    }
}

/// Whether a word is no keyword of LLVM 22's, but could be one of a later release's.
pub fn is_new(word: &str) -> bool {
    let is_known = KNOWN.contains(word)
        || floats::kind_named(word).is_some()
        || ["i", "cc"].iter().any(|prefix| width(word, prefix).is_some())
        || ["u0x", "s0x"].iter().any(|prefix| word.starts_with(prefix));
    !is_known && !word.contains(|letter: char| letter.is_ascii_uppercase())
}

/// Whether a new word is a keyword with a letter left out, doubled or swapped. Such a slip stays a syntax error.
pub fn is_slip(word: &str) -> bool {
    let without = |word: &str, at: usize| [&word[..at], &word[at + 1..]].concat();
    let lacks_letter =
        |known: &&str| known.len() == word.len() + 1 && (0..known.len()).any(|at| without(known, at) == word);
    let is_muddled = |at: usize| {
        let (one, next) = (&word[at - 1..at], &word[at..=at]);
        let mended =
            if one == next { without(word, at) } else { [&word[..at - 1], next, one, &word[at + 1..]].concat() };
        KNOWN.contains(&*mended)
    };
    let longest = 40;
    release_of(word).is_none()
        && word.len() < longest
        && (KNOWN.iter().any(lacks_letter) || (1..word.len()).any(is_muddled))
}
