//! Headers and instructions.

use std::collections::HashSet;
use std::ops::Range;

use super::carrier::Carried;
use super::edits::Edits;
use super::intrinsics;
use super::tokens::Kind;
use super::vocabulary::{byte_width, is_fast_math, starts_type};

/// How the instructions start that need no result, and so no `=`.
const STATEMENTS: [&str; 16] = [
    "br",
    "call",
    "callbr",
    "catchret",
    "cleanupret",
    "fence",
    "indirectbr",
    "invoke",
    "musttail",
    "notail",
    "resume",
    "ret",
    "store",
    "switch",
    "tail",
    "unreachable",
];
/// The instructions that a call cannot stand for, so that they can carry no unknown flag.
const STRUCTURAL: [&str; 14] = [
    "alloca",
    "br",
    "catchpad",
    "catchret",
    "catchswitch",
    "cleanuppad",
    "cleanupret",
    "fence",
    "indirectbr",
    "landingpad",
    "phi",
    "resume",
    "ret",
    "switch",
];
/// What follows a function's attributes in its header.
const AFTER_ATTRIBUTES: [&str; 7] = ["comdat", "gc", "partition", "personality", "prefix", "prologue", "section"];

/// What a function's text may refer to.
pub struct Surroundings<'t> {
    pub declared: HashSet<&'t str>,
    /// The variables whose definitions have unknown words.
    pub unread: HashSet<&'t str>,
    /// Whether an access to a vector has another alignment by default than LLVM 22 would give it.
    pub aligns_vectors_by_element: bool,
}

impl<'t> Edits<'t> {
    /// Translates the `define` or `declare` at a position, and returns the position after it.
    pub fn function(&mut self, start: usize, around: &Surroundings<'t>) -> Option<usize> {
        let (tokens, rest) = (self.tokens, start + 1..self.tokens.all.len());
        let name = tokens.outermost(rest.clone()).find(|&it| tokens.all[it].is_global())?;
        let tail = (tokens.at(name + 1) == "(").then(|| tokens.after(name + 1))?;
        let opens_body = |&it: &usize| {
            tokens.at(it) == "{" && !matches!(tokens.before(it), "!" | "}" | "prefix" | "prologue" | "personality")
        };
        let body = match tokens.at(start) {
            "define" => Some(tokens.outermost(tail..rest.end).find(opens_body)?),
            _ => None,
        };
        let end = body.unwrap_or_else(|| tokens.after_line(tail - 1));
        let mut unknown = self.result(start + 1..name).1.or(self.arguments(name + 1, false));
        let carriers = self.attributes(tail..end);
        let late = tokens
            .outermost(tail..end)
            .find(|&it| AFTER_ATTRIBUTES.contains(&tokens.at(it)) || tokens.at(it).starts_with('!'));
        if !carriers.is_empty() {
            self.append(late.unwrap_or(end) - 1, &carriers);
        }
        let Some(open) = body else { return Some(end) };
        let body = tokens.inside(open);
        for instruction in self.instructions(body.clone()) {
            unknown = unknown.or(self.instruction(instruction, around));
        }
        let is_unread = |&it: &usize| self.is_new(it) || around.unread.contains(tokens.at(it));
        if let Some(position) = unknown.or_else(|| body.clone().find(is_unread)).filter(|_| !body.is_empty()) {
            let head = format!(
                "{}the unknown word `{}` on line {}",
                Carried::BODY,
                tokens.at(position),
                tokens.line(position)
            );
            let tail = tokens.text[tokens.all[open].end()..tokens.all[body.end].offset].to_owned();
            self.remove(body.clone());
            self.replace(body.start, format!("unreachable{}", Carried { head, tail }.attachment()));
        }
        Some(tokens.after(open))
    }

    /// The attributes and the type that start a range. Returns where the type starts, and any unknown word in it.
    fn result(&mut self, range: Range<usize>) -> (usize, Option<usize>) {
        let tokens = self.tokens;
        let is_type = |&it: &usize| {
            let is_named = tokens.all.get(tokens.after_word(it)).is_some_and(|next| next.is_global());
            starts_type(&tokens.all[it]) && tokens.before(it) != "!" || is_named && self.is_new(it)
        };
        let Some(ty) = tokens.outermost(range.clone()).find(is_type) else { return (range.end, None) };
        let (unknown, carriers) = (self.unknown_types(ty..tokens.after_type(ty)), self.attributes(range.start..ty));
        if !carriers.is_empty() {
            self.prepend(ty, &carriers);
        }
        (ty, unknown)
    }

    /// The parameters or arguments in the parentheses at `open`. Returns any unknown word in their types.
    fn arguments(&mut self, open: usize, have_values: bool) -> Option<usize> {
        let (tokens, mut unknown) = (self.tokens, None);
        for argument in tokens.list(tokens.inside(open)) {
            let ty = argument.start..tokens.after_type(argument.start).min(argument.end);
            unknown = unknown.or(self.unknown_types(ty.clone()));
            let value = tokens.outermost(ty.end..argument.end).filter(|&it| have_values && tokens.at(it) != "(").last();
            let is_expression =
                |&it: &usize| matches!(tokens.at(it), "getelementptr" | "add" | "sub" | "xor" | "trunc");
            let value = tokens.outermost(ty.end..argument.end).find(is_expression).or(value);
            let carriers = self.attributes(ty.end..value.unwrap_or(argument.end));
            if !carriers.is_empty() {
                self.append(ty.end - 1, &carriers);
            }
        }
        unknown
    }

    /// The instructions of a body, each from its opcode on.
    fn instructions(&self, body: Range<usize>) -> Vec<Range<usize>> {
        let (tokens, mut found, mut open) = (self.tokens, Vec::new(), None);
        for position in tokens.outermost(body.clone()) {
            let (text, before) = (tokens.at(position), tokens.before(position));
            let is_label = tokens.kind(position) == Kind::Label || tokens.at(position + 1) == ":";
            let is_result = text.starts_with('%') && tokens.at(position + 1) == "=";
            let is_opcode = before == "=" && tokens.before(position - 1).starts_with('%')
                || STATEMENTS.contains(&text) && !before.ends_with("tail")
                || before != "," && tokens.starts_line(position) && self.is_new(position);
            if is_label || is_result || is_opcode || text.starts_with("#dbg") {
                found.extend(std::mem::replace(&mut open, is_opcode.then_some(position)).map(|start| start..position));
            }
        }
        found.extend(open.map(|start| start..body.end));
        found
    }

    /// Returns a word that makes the function unreadable.
    fn instruction(&mut self, whole: Range<usize>, around: &Surroundings<'t>) -> Option<usize> {
        let (tokens, opcode) = (self.tokens, self.tokens.at(whole.start));
        let is_attachment = |&it: &usize| tokens.at(it) == "," && tokens.at(it + 1).starts_with('!');
        let own = whole.start..tokens.outermost(whole.clone()).find(is_attachment).unwrap_or(whole.end);
        if matches!(opcode, "call" | "callbr" | "invoke" | "musttail" | "notail" | "tail") {
            return self.call(own, around);
        }
        let first_type = tokens.outermost(own.start + 1..own.end).find(|&it| starts_type(&tokens.all[it]))?;
        let (head, operands) = (own.start..first_type, tokens.list(first_type..own.end));
        let has_bytes = own.clone().any(|it| byte_width(tokens.at(it)).is_some());
        let has_vector = own.clone().any(|it| tokens.at(it) == "<");
        if around.aligns_vectors_by_element
            && has_vector
            && matches!(opcode, "load" | "store")
            && tokens.at(own.end - 2) != "align"
        {
            return Some(own.start);
        }
        match (opcode, &operands[..]) {
            ("bitcast", [_]) if has_bytes => {
                let to = tokens.outermost(own.clone()).filter(|&it| tokens.at(it) == "to").last()?;
                self.carry_in_call(own.clone(), first_type..to, to + 1..own.end);
            }
            ("bitextract", [ty, source, _]) => self.carry_in_call(own.clone(), source.start..own.end, ty.clone()),
            ("bitinsert", [_, _, _]) => {
                self.carry_in_call(own.clone(), first_type..own.end, first_type..tokens.after_type(first_type));
            }
            ("atomicrmw", [_, value, ..]) if has_vector && !tokens.before(first_type).starts_with('f') => {
                let is_mode = |&it: &usize| {
                    matches!(tokens.at(it), "syncscope" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst")
                };
                let mode = tokens.outermost(value.clone()).find(is_mode)?;
                self.carry_in_call(own.clone(), first_type..mode, value.start..tokens.after_type(value.start));
            }
            // An unknown word before a value is a type, and no flag.
            _ if self.is_new(own.start)
                || STRUCTURAL.contains(&opcode)
                || tokens.at(first_type).starts_with('%') && opcode != "getelementptr" => {}
            _ => self.carry_flags(head, own.end),
        }
        None
    }

    fn carry_in_call(&mut self, own: Range<usize>, operands: Range<usize>, result: Range<usize>) {
        let tokens = self.tokens;
        let call = format!("call {} null({})", self.render(result), self.render(operands.clone()));
        let carried = Carried {
            head: tokens.source(own.start..operands.start).to_owned(),
            tail: tokens.source(operands.end..own.end).to_owned(),
        };
        // What is left unknown must still be found.
        if !(operands.start..own.end).any(|it| self.is_new(it)) {
            self.remove(own.clone());
            self.replace(own.start, call + &carried.attachment());
        }
    }

    fn carry_flags(&mut self, head: Range<usize>, end: usize) {
        let (tokens, mut is_carried) = (self.tokens, false);
        for position in tokens.outermost(head.start + 1..head.end) {
            match (tokens.at(head.start), tokens.at(position)) {
                ("atomicrmw", "fmaximumnum" | "fminimumnum") => self.replace(position, &tokens.at(position)[..4]),
                // Any operation will do in place of one that is not known, as long as it takes the type.
                ("atomicrmw", _) if position + 1 == head.end && self.is_new(position) => self.replace(position, "xchg"),
                ("addrspacecast", "nonnull") => self.replace(position, ""),
                ("sitofp" | "uitofp", flag) if is_fast_math(flag) => self.replace(position, ""),
                _ if self.is_new(position) => self.remove(position..tokens.after_word(position)),
                _ => continue,
            }
            is_carried = true;
        }
        if is_carried {
            self.append(end - 1, &Carried { head: tokens.source(head).to_owned(), tail: String::new() }.attachment());
        }
    }

    fn call(&mut self, own: Range<usize>, around: &Surroundings<'t>) -> Option<usize> {
        let tokens = self.tokens;
        let (ty, unknown) = self.result(own.start + 1..own.end);
        let follows_callee = |&it: &usize| {
            let is_callee = matches!(tokens.kind(it - 1), Kind::Name | Kind::String)
                || matches!(tokens.before(it), "null" | "poison" | "undef");
            tokens.at(it) == "(" && is_callee
        };
        let open = tokens.outermost(tokens.after_type(ty)..own.end).skip(1).find(follows_callee)?;
        let (unknown, tail) = (unknown.or(self.arguments(open, true)), tokens.after(open));
        let end =
            tokens.outermost(tail..own.end).find(|&it| matches!(tokens.at(it), "[" | "," | "to")).unwrap_or(own.end);
        let carriers = self.attributes(tail..end);
        if !carriers.is_empty() {
            self.append(tail - 1, &carriers);
        }
        let callee = tokens.before(open);
        if callee.strip_prefix('@').and_then(intrinsics::release_of).is_some() && !around.declared.contains(callee) {
            let ty_of = |start: usize| self.render(start..tokens.after_type(start));
            let types: Vec<_> = tokens.list(tokens.inside(open)).into_iter().map(|it| ty_of(it.start)).collect();
            self.declarations.insert(callee, format!("declare {} {callee}({})", ty_of(ty), types.join(", ")));
        }
        // LLVM 22 allows no bundle on `llvm.assume` so many operands.
        unknown.or((end..own.end).find(|&it| callee == "@llvm.assume" && tokens.at(it) == "\"range\""))
    }
}
