//! Telling a known fault of LLVM's from a new one: the source is given the fault too, and the step is checked again.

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

/// The gap that a step may have, and modules that differ in all else. They explain a verdict, and never give one.
pub fn without_gap(modules: &Slice) -> Option<(Gap, Slice)> {
    let copies = |text: &str| text.lines().filter_map(|line| as_integer_copy(0, line)).count();
    if copies(&modules.source) <= copies(&modules.target) {
        return None;
    }
    let patch = |text: &str| {
        let line =
            |(number, line): (usize, &str)| as_integer_copy(number, line).unwrap_or_else(|| line.to_owned()) + "\n";
        text.lines().enumerate().map(line).collect::<String>()
    };
    // The new accesses take their types from the copy's `!tbaa.struct`. LLVM takes this other kind for a hint.
    let target = patch(&modules.target).replace(", !tbaa !", ", !nosanitize !");
    Some((Gap::CopyAsInteger, Slice { source: patch(&modules.source), target, ..*modules }))
}
