//! The flags and attributes that the target of a correct transform might also carry.

use llrefine_ir::{Access, Definition, MemoryEffects, Place, Type, ValueAttributes};
use llrefine_report::Action;

use super::text::{Body, Edit, Line};

pub fn flags(opcode: &str) -> &'static [&'static str] {
    match opcode {
        "add" | "sub" | "mul" | "shl" | "trunc" => &["nuw", "nsw"],
        "udiv" | "sdiv" | "lshr" | "ashr" => &["exact"],
        "or" => &["disjoint"],
        "zext" | "uitofp" => &["nneg"],
        "icmp" => &["samesign"],
        "getelementptr" => &["inbounds", "nuw"],
        "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fneg" | "fcmp" | "fpext" | "fptrunc" => &["nnan", "ninf", "nsz"],
        _ => &[],
    }
}

/// Puts a word at a place where a word ends. Words with the same `group` there are alternatives.
fn add(line: &Line, at: usize, word: &str, group: &'static str, to: &str) -> Edit {
    let edit = line.edit(Action::Add, format!("add `{word}` to {to}"), at..at, &format!(" {word}"));
    Edit { choice: Some((line.offset + at, group)), ..edit }
}

/// The attributes that a value lacks, each with its group.
fn value_attributes(ty: &Type, has: &ValueAttributes, is_parameter: bool) -> Vec<(&'static str, &'static str)> {
    let is_pointer = matches!(ty, Type::Ptr(_));
    let is_open = is_pointer && is_parameter && has.access == Access::ANY;
    let candidates = [
        ("noundef", "noundef", *ty != Type::Void && !has.noundef),
        ("nonnull", "nonnull", is_pointer && !has.nonnull),
        ("captures(none)", "captures", is_pointer && is_parameter && has.captures == Default::default()),
        ("readnone", "access", is_open),
        ("readonly", "access", is_open),
        ("writeonly", "access", is_open),
    ];
    candidates.into_iter().filter(|candidate| candidate.2).map(|(word, group, _)| (word, group)).collect()
}

/// The spellings of the attributes that a user has defined, and that a value could have and lacks.
fn lacking(defined: &[&Definition], ty: &Type, has: &ValueAttributes, place: Place) -> impl Iterator<Item = String> {
    defined.iter().filter(|it| !has.strings.contains_key(&*it.name)).filter_map(move |it| it.spelling(ty, place))
}

fn on_header(Body { function, header, .. }: &Body, defined: &[&Definition]) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    let (name, _) = header.words().into_iter().find(|(_, word)| word.starts_with('@'))?;
    if let Some(before) = header.text[..name.start].strip_suffix(&format!(" {} ", function.result)) {
        let missing = value_attributes(&function.result, &function.attributes.result, false);
        edits.extend(missing.into_iter().map(|(word, group)| add(header, before.len(), word, group, "the result")));
        let missing = lacking(defined, &function.result, &function.attributes.result, Place::Result);
        edits.extend(missing.map(|word| Edit { choice: None, ..add(header, before.len(), &word, "", "the result") }));
    }
    for (parameter, has) in function.parameters().iter().zip(&function.attributes.parameters) {
        let at = header.uses(&parameter.name).last()?.start - 1;
        let missing = value_attributes(&parameter.ty, has, true);
        edits.extend(missing.into_iter().map(|(word, group)| add(header, at, word, group, &parameter.name)));
        let missing = lacking(defined, &parameter.ty, has, Place::Argument);
        edits.extend(missing.map(|word| Edit { choice: None, ..add(header, at, &word, "", &parameter.name) }));
    }

    let mut at = header.after_brackets(name.end);
    for (range, word) in header.words() {
        if range.start == at + 1 && matches!(word, "unnamed_addr" | "local_unnamed_addr" | "addrspace") {
            at = range.end;
        }
    }
    let has = &function.attributes.function;
    let promises =
        [("nounwind", has.nounwind), ("willreturn", has.willreturn), ("nofree", has.nofree), ("nosync", has.nosync)];
    edits.extend(promises.into_iter().filter(|it| !it.1).map(|(word, _)| add(header, at, word, word, "the function")));
    let missing =
        defined.iter().filter(|it| !has.strings.contains_key(&*it.name)).filter_map(|it| it.function_spelling());
    edits.extend(missing.map(|word| Edit { choice: None, ..add(header, at, &word, "", "the function") }));
    if has.memory == MemoryEffects::default() {
        let effects = ["none", "argmem: read", "argmem: write", "argmem: readwrite", "read", "write"];
        edits.extend(effects.map(|effect| add(header, at, &format!("memory({effect})"), "memory", "the function")));
    }
    Some(edits)
}

pub fn additions(target: &Body, defined: &[&Definition]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for line in &target.instructions {
        let (Some(name), Some((opcode, end))) = (line.defines(), line.opcode()) else { continue };
        let words = line.words();
        let missing =
            flags(opcode).iter().filter(|flag| !words.iter().any(|(_, word)| [**flag, "fast"].contains(word)));
        edits.extend(missing.map(|flag| add(line, end, flag, flag, name)));
    }
    edits.extend(on_header(target, defined).into_iter().flatten());
    edits
}
