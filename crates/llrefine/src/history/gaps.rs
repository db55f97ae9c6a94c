//! Telling a known fault of LLVM's from a new one: the fault is taken out of the step, which is then checked again.

use std::sync::LazyLock;

use llrefine_report::Gap;
use regex_lite::Regex;

use super::slice::Slice;

/// The alignment and the name of the destination, the same of the source, and the size.
static SMALL_COPY: LazyLock<Regex> = LazyLock::new(|| {
    let pointer = r"ptr (?:[^,]*?align (\d+) )?[^,%@]*([%@][^,]+)";
    Regex::new(&format!(
        r"^ +(?:tail )?call void @llvm\.mem(?:cpy|move)\.p0\.p0\.i\d+\({pointer}, {pointer}, i\d+ ([248]), i1 false\)"
    ))
    .expect("the pattern is valid")
});

fn as_integer_copy(number: usize, line: &str) -> Option<String> {
    let parts = line.contains("@llvm.mem").then(|| SMALL_COPY.captures(line))??;
    let [to_align, to, from_align, from, size] =
        [1, 2, 3, 4, 5].map(|index| parts.get(index).map_or("1", |it| it.as_str()));
    let (ty, value) = (format!("i{}", 8 * size.parse::<u32>().ok()?), format!("%llrefine.copy.{number}"));
    Some(format!(
        "  {value} = load {ty}, ptr {from}, align {from_align}\n  store {ty} {value}, ptr {to}, align {to_align}"
    ))
}

fn with_frozen_switch(number: usize, line: &str) -> Option<String> {
    let (operand, rest) = line.strip_prefix("  switch ")?.split_once(", label ")?;
    let (ty, value) = (operand.split(' ').next()?, format!("%llrefine.frozen.{number}"));
    Some(format!("  {value} = freeze {operand}\n  switch {ty} {value}, label {rest}"))
}

/// The gap that a step may have, and modules that differ in all else. They explain a verdict, and never give one.
pub fn without_gap(modules @ Slice { source, target, .. }: &Slice, pass: &str) -> Option<(Gap, Slice)> {
    type Edit = fn(usize, &str) -> Option<String>;
    let count = |text: &str, edit: Edit| text.lines().filter_map(|line| edit(0, line)).count();
    let patch = |text: &str, edit: Edit| {
        text.lines()
            .enumerate()
            .map(|(number, line)| edit(number, line).unwrap_or_else(|| line.to_owned()) + "\n")
            .collect::<String>()
    };
    let (gap, source, target) =
        if pass == "InstCombinePass" && count(source, as_integer_copy) > count(target, as_integer_copy) {
            // The new accesses take their types from the copy's `!tbaa.struct`. LLVM takes this other kind for a hint.
            let untyped = patch(target, as_integer_copy).replace(", !tbaa !", ", !nosanitize !");
            (Gap::CopyAsInteger, patch(source, as_integer_copy), untyped)
        } else if pass == "SimplifyCFGPass" && count(target, with_frozen_switch) > 0 {
            (Gap::SwitchOnUndef, source.clone(), patch(target, with_frozen_switch))
        } else {
            return None;
        };
    Some((gap, Slice { source, target, ..*modules }))
}
