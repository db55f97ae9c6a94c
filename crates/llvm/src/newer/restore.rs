//! From what LLVM 22 prints of a translation back to the user's syntax.

use llrefine_ir::CARRIED;

use super::carrier::{Carried, HIDDEN_INTRINSIC};
use super::floats;
use super::module::Translation;
use super::tokens::{Kind, Tokens, lex};
use super::vocabulary::starts_type;
use crate::listing::unescape;

impl Translation {
    /// Any printed lines.
    pub fn restore(&self, text: &str) -> String {
        let line = |line: &str| match line.strip_prefix("target datalayout") {
            Some(_) if self.layout.is_empty() => String::new(),
            Some(_) => format!("target datalayout = \"{}\"", self.layout),
            None => self.restore_words(&Carried::split(line).map_or_else(|| line.to_owned(), instruction)),
        };
        text.split('\n').map(line).collect::<Vec<_>>().join("\n")
    }

    fn restore_words(&self, line: &str) -> String {
        let (tokens, mut out, mut copied) = (Tokens::new(line), String::new(), 0);
        let stand_in = |ptr: usize| {
            let is_pointer = tokens.at(ptr) == "ptr" && tokens.at(ptr + 1) == "addrspace";
            self.stand_ins.name(tokens.at(ptr + 3).parse().ok().filter(|_| is_pointer)?)
        };
        let (mut float, mut is_byte) = (None, false);
        for (position, token) in tokens.all.iter().enumerate() {
            if token.offset < copied {
                continue;
            }
            if token.kind == Kind::Word && starts_type(token) {
                (float, is_byte) = (floats::kind_named(token.text), stand_in(position).is_some());
            }
            let casts_to_stand_in = || stand_in(tokens.after_word(position).saturating_sub(6)).is_some();
            let (end, restored) = match (token.kind, token.text) {
                (_, "ptr") => (position + 5, stand_in(position).map(str::to_owned)),
                (_, "null") if is_byte => (position + 1, Some("0".to_owned())),
                (_, "inttoptr") if casts_to_stand_in() => {
                    (tokens.after_word(position), Some(tokens.at(position + 3).to_owned()))
                }
                (_, "addrspacecast") if casts_to_stand_in() => (position + 1, Some("bitcast".to_owned())),
                (Kind::Number, literal) => {
                    let known = float.and_then(|kind| self.floats.get(&(kind, floats::digits(kind, literal)?)));
                    (position + 1, known.filter(|_| literal.contains(['.', 'x'])).cloned())
                }
                (Kind::String, quoted) => {
                    let spelling = quoted.trim_matches('"').strip_prefix(CARRIED);
                    (position + 1, spelling.map(|it| String::from_utf8_lossy(&unescape(it)).into_owned()))
                }
                (_, name) => (position + 1, name.strip_prefix(HIDDEN_INTRINSIC).map(|rest| format!("@llvm.{rest}"))),
            };
            if let Some((restored, last)) = restored.zip(tokens.all.get(end - 1)) {
                out.extend([&line[copied..token.offset], &restored]);
                copied = last.end();
            }
        }
        out + &line[copied..]
    }
}

/// An instruction from its carrier.
fn instruction((Carried { head, tail }, carrier): (Carried, String)) -> String {
    if head.starts_with(Carried::BODY) {
        return tail.trim_matches(['\n', '\r']).to_owned();
    }
    let opcode = lex(&carrier).find(|it| it.kind == Kind::Word).map_or(0, |it| it.offset);
    let (before, own) = carrier.split_at(opcode);
    let tokens = Tokens::new(own);
    let positions = || tokens.outermost(0..tokens.all.len());
    match positions().find(|&it| tokens.at(0) == "call" && tokens.at(it) == "null") {
        Some(callee) => {
            let attachments = &own[tokens.all[tokens.after(callee + 1) - 1].end()..];
            let gap = if tail.is_empty() { "" } else { " " };
            format!("{before}{head} {}{gap}{tail}{attachments}", tokens.source(tokens.inside(callee + 1)))
        }
        None => {
            let ty = positions().find(|&it| starts_type(&tokens.all[it])).map_or(0, |it| tokens.all[it].offset);
            format!("{before}{head} {}", &own[ty..])
        }
    }
}
