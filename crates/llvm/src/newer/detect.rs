//! Which release of LLVM a text needs.

use super::tokens::{Kind, lex};
use super::vocabulary::{self, MAIN};
use super::{floats, intrinsics, layout};

/// Something in a module that LLVM 22 does not have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewerSyntax {
    /// The major version of the first LLVM that has it. What llrefine has never seen is put down to the main branch.
    pub release: u32,
    /// As it is written.
    pub word: String,
    /// Counted from 1.
    pub line: usize,
}

/// The first of the newest things in textual IR, if any is newer than LLVM 22.
pub fn newer_syntax(text: &str) -> Option<NewerSyntax> {
    let (mut newest, mut float, mut earlier) = (None::<(u32, usize, usize)>, None, [("", 0); 2]);
    for token in lex(text) {
        let [(second_last, _), (last, last_offset)] = earlier;
        let pair = match (last, token.text) {
            ("dead_on_return" | "asm", "(") => Some(23),
            ("sitofp" | "uitofp", flag) if vocabulary::is_fast_math(flag) => Some(23),
            ("addrspacecast", "nonnull") | ("atomic", "elementwise") => Some(MAIN),
            _ => None,
        };
        let own = match token.kind {
            Kind::Word => {
                float = floats::kind_named(token.text).or(float);
                let is_unknown = || !vocabulary::is_slip(token.text);
                vocabulary::is_new(token.text)
                    .then(|| vocabulary::release_of(token.text).or_else(|| is_unknown().then_some(MAIN)))
                    .flatten()
            }
            Kind::Number => float.filter(|&kind| floats::is_new(kind, token.text)).map(|_| 23),
            Kind::Label => (token.text == "target_mem:" && matches!(last, "(" | ",")).then_some(23),
            Kind::Name if token.text == "!nofreeobj" => Some(MAIN),
            Kind::Name => token.text.strip_prefix('@').and_then(intrinsics::release_of),
            Kind::String => (second_last == "datalayout" && layout::is_new(token.text.trim_matches('"'))).then_some(23),
            Kind::Mark => None,
        };
        if let Some(release) = pair.or(own).filter(|&release| newest.is_none_or(|it| it.0 < release)) {
            newest = Some((release, if pair.is_some() { last_offset } else { token.offset }, token.end()));
            if release == MAIN {
                break;
            }
        }
        earlier = [(last, last_offset), (token.text, token.offset)];
    }
    let (release, start, end) = newest?;
    Some(NewerSyntax { release, word: text[start..end].to_owned(), line: text[..start].matches('\n').count() + 1 })
}
