//! A result's evidence as text: for a counterexample, both runs with each value beside its instruction.

use llrefine_check::{Counterexample, FunctionResult, Step, Trace};

use crate::style::{FAINT, FAULT, Palette, STRONG, VALUE, printable};

/// Values line up in a column, but a longer instruction than this does not push the column out.
const WIDEST_COLUMN: usize = 72;

/// The lines that follow a result's headline, each ending in a newline.
pub fn explain(result: &FunctionResult, palette: Palette) -> String {
    let mut lines = result.counterexample.as_ref().map_or_else(Vec::new, |found| counterexample(found, palette));
    lines.extend(remarks(result).iter().map(|remark| palette.paint(FAINT, remark)));
    lines.iter().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") }).collect()
}

/// What a verdict rests on, and the counters if there are any.
pub(crate) fn remarks(result: &FunctionResult) -> Vec<String> {
    let mut remarks: Vec<_> = result.invariants.iter().map(|invariant| format!("invariant: {invariant}")).collect();
    remarks.extend(result.assumptions.iter().map(|assumption| format!("assumes: {assumption}")));
    remarks.extend(result.hints.iter().map(|hint| format!("hint: {hint}")));
    if !result.relies_on.is_empty() {
        remarks.push(format!("relies on the verdict of: @{}", result.relies_on.join(", @")));
    }
    if !result.stats.is_empty() {
        let counters: Vec<_> = result.stats.iter().map(|(name, value)| format!("{name}={value}")).collect();
        remarks.push(format!("stats: {:.3} s, {}", result.seconds, counters.join(" ")));
    }
    remarks
}

fn counterexample(found: &Counterexample, palette: Palette) -> Vec<String> {
    let mut lines = vec![String::new()];
    if !found.inputs.is_empty() {
        let heading = if found.needs_undef { "Inputs (the failure needs undef)" } else { "Inputs" };
        lines.push(palette.paint(STRONG, heading));
        let inputs = found.inputs.iter();
        lines.extend(inputs.map(|it| format!("  {} = {}", printable(&it.name), palette.paint(VALUE, &it.value))));
        lines.push(String::new());
    }
    let steps = found.source.steps.iter().chain(&found.target.steps).filter(|step| step.value.is_some());
    let column = steps.map(width).filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0);
    for (side, run) in [("Source", &found.source), ("Target", &found.target)] {
        trace(side, run, column, palette, &mut lines);
    }
    if !found.story.is_empty() {
        lines.extend(found.story.iter().map(|sentence| printable(sentence).into_owned()));
        lines.push(String::new());
    }
    lines
}

fn indent(step: &Step) -> String {
    "  ".repeat(step.depth as usize + 1)
}

fn width(step: &Step) -> usize {
    indent(step).len() + step.text.chars().count()
}

/// Whether a run leaves its first block, so that labels are worth showing.
pub(crate) fn branches(run: &Trace) -> bool {
    run.steps.iter().filter(|step| step.label.is_some()).count() > 1
}

fn trace(side: &str, run: &Trace, column: usize, palette: Palette, lines: &mut Vec<String>) {
    lines.push(format!("{}  {}", palette.paint(STRONG, side), printable(&run.header)));
    let branches = branches(run);
    for step in &run.steps {
        let indent = indent(step);
        if let Some(label) = step.label.as_ref().filter(|_| branches) {
            lines.push(format!("{}{}:", &indent[2..], printable(label)));
        }
        let mut line = format!("{indent}{}", printable(&step.text));
        if let Some(value) = &step.value {
            line += &" ".repeat(column.saturating_sub(width(step)) + 2);
            line += &palette.paint(if step.note.is_some() { FAULT } else { VALUE }, &format!("; {value}"));
        }
        lines.push(line);
        if let Some(note) = &step.note {
            let [before, keyword, _] = split_at_keyword(step).map(|part| part.chars().count());
            let marker = palette.paint(FAULT, &format!("{} {}", "^".repeat(keyword), note.message));
            lines.push(format!("{indent}{}{marker}", " ".repeat(before)));
        }
    }
    lines.push(format!("  => {}", palette.paint(STRONG, &run.outcome)));
    lines.push(String::new());
}

/// The text before, of and after what a step's note points at: its keyword as a whole word, or else the opcode.
pub(crate) fn split_at_keyword(step: &Step) -> [&str; 3] {
    let text = step.text.as_str();
    let Some(note) = &step.note else { return [text, "", ""] };
    let in_name = |c: char| c.is_alphanumeric() || "_%@".contains(c);
    let whole = |keyword: &str| {
        let alone = |&(at, _): &(usize, &str)| {
            !text[..at].ends_with(in_name) && !text[at + keyword.len()..].starts_with(in_name)
        };
        text.match_indices(keyword).find(alone).map(|(at, _)| at..at + keyword.len())
    };
    let span = note.keyword.as_deref().filter(|keyword| !keyword.is_empty()).and_then(whole).unwrap_or_else(|| {
        let start = text.find(" = ").filter(|_| text.starts_with('%')).map_or(0, |at| at + 3);
        start..text[start..].find(' ').map_or(text.len(), |len| start + len)
    });
    [&text[..span.start], &text[span.clone()], &text[span.end..]]
}
