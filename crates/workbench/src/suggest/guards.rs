//! The edits that narrow a transform: a flag on the source, or a condition on its inputs.

use std::collections::HashSet;

use llrefine_report::{Action, Change};

use super::additions;
use super::text::{Body, Edit, Line};
use crate::fold::Fold;
use crate::fold::precondition::Guarded;
use crate::fold::print::Printer;

/// In a longer source, only the lines that the transform has changed get flags.
const SHORT: usize = 32;

pub const ONLY_WHEN: &str = "apply it only when ";

const FAST_MATH: [&str; 6] = ["nnan", "ninf", "nsz", "reassoc", "arcp", "contract"];

/// Flags that are tried together. All at once would often leave the source no defined result.
pub const FAMILIES: [&[&str]; 7] = [
    &["nsw"],
    &["nuw"],
    &["nsw", "exact"],
    &["nuw", "exact"],
    &["nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds"],
    &["nnan", "ninf", "nsz"],
    &FAST_MATH,
];

/// Each flag that an instruction of the source lacks, and the edit that adds it.
pub fn flags(source: &Body, target: &Body) -> Vec<(&'static str, Edit)> {
    let kept: HashSet<_> = target.instructions.iter().map(|line| line.text).collect();
    let is_float = |name: &str| {
        source.function.locals.iter().any(|it| it.name == name && matches!(it.ty.scalar(), llrefine_ir::Type::Float(_)))
    };
    let mut edits = Vec::new();
    for line in source.instructions.iter().filter(|it| source.instructions.len() <= SHORT || !kept.contains(it.text)) {
        let (Some(name), Some((opcode, end))) = (line.defines(), line.opcode()) else { continue };
        let candidates = match opcode {
            "fadd" | "fsub" | "fmul" | "fdiv" => &FAST_MATH[..],
            "call" | "select" if is_float(name) => &FAST_MATH[..3],
            _ => additions::flags(opcode),
        };
        let words = line.words();
        for &flag in candidates.iter().filter(|flag| !words.iter().any(|(_, word)| [**flag, "fast"].contains(word))) {
            let description = format!("{ONLY_WHEN}the source has `{flag}` on {name}");
            edits.push((flag, line.edit(Action::Flag, description, end..end, &format!(" {flag}"))));
        }
    }
    edits
}

/// The sets of inputs that a condition may speak of, the best first, and whether they stand for constants.
pub fn scopes(fold: &Fold) -> Vec<(Vec<usize>, bool)> {
    let (constants, count) = (fold.constants(), fold.inputs.len());
    // With no names to go by, the first input is taken for the one that the fold knows least about.
    let first = if constants.is_empty() { (Vec::from_iter(1..count), false) } else { (constants, true) };
    let all = (first.0.len() < count).then(|| (Vec::from_iter(0..count), false));
    [first].into_iter().chain(all).collect()
}

/// Puts the `llvm.assume` of a condition at the start of the source.
pub fn assumption(source: &Body, guarded: &Guarded) -> Edit {
    let mut printer = Printer::within(&guarded.fold, source.function.locals.iter().map(|it| it.name.clone()).collect());
    printer.value(guarded.assumption);
    let code: String = printer.lines.iter().map(|line| format!("  {line}\n")).collect();
    let (description, line) = (format!("{ONLY_WHEN}{}", guarded.sentence), Some(printer.lines.join("\n")));
    Edit {
        change: Change { action: Action::Precondition, description, line },
        splices: vec![source.instructions[0].splice(0..0, &code)],
        choice: None,
    }
}

/// Gives the source's parameters the `noundef` that a fold's inputs have, if they lack any.
pub fn noundef(source: &Body, fold: &Fold) -> Option<Edit> {
    let (header, function): (Line<'_>, _) = (source.header, source.function);
    let lacking =
        (0..fold.inputs.len()).filter(|&it| fold.inputs[it].noundef && !function.attributes.parameters[it].noundef);
    let names: Vec<_> = lacking.map(|it| &*function.locals[it].name).collect();
    let mut text = header.text.to_owned();
    for name in names.iter().rev() {
        text.insert_str(header.uses(name).last()?.start, "noundef ");
    }
    let description = format!("require `noundef` of the source's {}", names.join(" and "));
    (!names.is_empty()).then(|| header.edit(Action::Require, description, 0..header.text.len(), &text))
}
