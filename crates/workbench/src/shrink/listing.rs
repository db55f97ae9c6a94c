//! Two forms of a function as lines, with one name for whatever they share.

use std::collections::HashMap;
use std::ops::Range;

use llrefine_llvm::{is_worth_showing, symbol_name, words};
use similar::{Algorithm, DiffOp, capture_diff_slices};

/// The places of the names in some text that start with one of some sigils, outside strings.
pub fn names(text: &str, sigils: &[u8]) -> Vec<Range<usize>> {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    let after_string = |open: usize| text[open + 1..].find('"').map_or(text.len(), |close| open + close + 2);
    while at < bytes.len() {
        let start = at;
        at = match (bytes[at], bytes.get(at + 1)) {
            (b'"', _) => after_string(at),
            (sigil, Some(b'"')) if sigils.contains(&sigil) => after_string(at + 1),
            (sigil, _) if sigils.contains(&sigil) => {
                at + 1
                    + bytes[at + 1..].iter().take_while(|it| it.is_ascii_alphanumeric() || b"-$._".contains(it)).count()
            }
            _ => at + 1,
        };
        found.extend((at > start + 1 && bytes[start] != b'"').then_some(start..at));
    }
    found
}

/// The text with another name for each local that has one.
pub fn renamed<'n>(text: &str, new: impl Fn(&str) -> Option<&'n str>) -> String {
    let mut text = text.to_owned();
    for place in names(&text, b"%").into_iter().rev() {
        if let Some(name) = new(&text[place.clone()]) {
            text.replace_range(place, name);
        }
    }
    text
}

/// The parts of some text between the separators that lie outside brackets and strings.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0, false);
    let separates = |c: char| {
        is_quoted ^= c == '"';
        depth += i32::from(!is_quoted && "([{<".contains(c)) - i32::from(!is_quoted && ")]}>".contains(c));
        c == separator && depth == 0 && !is_quoted
    };
    text.split(separates).map(str::trim).filter(|it| !it.is_empty()).collect()
}

/// A label or an instruction.
pub struct Line {
    /// The same on both sides, for a line that they share.
    pub number: usize,
    /// The value or the block that it defines.
    pub name: Option<String>,
    /// The type of its value.
    pub ty: String,
    /// Empty for a label.
    pub text: String,
}

pub struct Listing {
    /// All else that the module has: a line for each, or a whole definition.
    pub others: Vec<String>,
    /// The header up to the parameters.
    pub start: String,
    pub result: String,
    /// Each one's name, and its type alone and with its attributes.
    pub parameters: Vec<[String; 3]>,
    pub attributes: Vec<String>,
    /// Each starts with its label.
    pub blocks: Vec<Vec<Line>>,
}

fn tidy(line: &str) -> String {
    words(line).filter(|word| is_worth_showing(word)).collect::<Vec<_>>().join(" ")
}

impl Listing {
    fn read(module: &str, name: &str) -> Option<Self> {
        let text = llrefine_llvm::print(module.as_bytes(), "module").ok()?;
        let module = llrefine_llvm::read(text.as_bytes(), "module").ok()?;
        let function = module.function(name).filter(|it| it.is_definition())?;
        let own_name = |line: &str| {
            names(line, b"@").into_iter().next().filter(|it| symbol_name(&line[it.start + 1..it.end]) == name)
        };
        let (mut others, mut is_inside) = (Vec::<String>::new(), false);
        for line in text.lines().filter(|it| !it.is_empty() && !it.starts_with(';')).map(tidy) {
            let was_inside = is_inside;
            is_inside = line.starts_with("define ") || is_inside && line != "}";
            match others.last_mut().filter(|_| was_inside) {
                Some(definition) => definition.extend(["\n", &line]),
                None => others.push(line),
            }
        }
        let own = others.remove(others.iter().position(|it| it.starts_with("define ") && own_name(it).is_some())?);
        let header = own.lines().next()?.strip_suffix(" {")?;
        let (start, rest) = header.split_at(own_name(header)?.end);
        let mut rest = split(rest, ' ').into_iter();
        let list = split(rest.next()?.strip_prefix('(')?.strip_suffix(')')?, ',');
        let parameter = |(local, text): (&llrefine_ir::Local, &str)| {
            [
                local.name.clone(),
                local.ty.to_string(),
                text.strip_suffix(&local.name).unwrap_or(text).trim_end().to_owned(),
            ]
        };
        let block = |block: &llrefine_ir::Block| {
            let label =
                Line { number: 0, name: Some(format!("%{}", block.name)), ty: String::new(), text: String::new() };
            let line = |it: &llrefine_ir::Instruction| {
                let local = it.result.map(|id| &function.locals[id.0]);
                let (name, ty) =
                    (local.map(|it| it.name.clone()), local.map(|it| it.ty.to_string()).unwrap_or_default());
                Line { number: 0, name, ty, text: tidy(&it.text) }
            };
            [label].into_iter().chain(block.instructions.iter().map(line)).collect()
        };
        // On its own, a private function would have no caller.
        let start = words(start).filter(|it| !matches!(*it, "internal" | "private" | "dso_local" | "hidden"));
        Some(Self {
            start: start.collect::<Vec<_>>().join(" "),
            result: function.result.to_string(),
            parameters: function.parameters().iter().zip(list).map(parameter).collect(),
            attributes: rest.map(str::to_owned).collect(),
            blocks: function.blocks.iter().map(block).collect(),
            others,
        })
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.blocks.iter().flatten()
    }

    /// Gives each line its number, and names each value and block after that.
    fn number(&mut self, numbers: &[usize]) {
        let mut new = HashMap::new();
        for (index, [name, ..]) in self.parameters.iter_mut().enumerate() {
            new.insert(std::mem::replace(name, format!("%a{index}")), format!("%a{index}"));
        }
        for (line, &number) in self.blocks.iter_mut().flatten().zip(numbers) {
            line.number = number;
            let own = format!("%{}{number}", if line.text.is_empty() { 'b' } else { 'v' });
            new.extend(line.name.as_mut().map(|name| (std::mem::replace(name, own.clone()), own)));
        }
        for line in self.blocks.iter_mut().flatten() {
            line.text = renamed(&line.text, |name| new.get(name).map(String::as_str));
        }
    }

    /// The function in two modules.
    pub fn aligned(modules: [&str; 2], name: &str) -> Option<[Self; 2]> {
        let [mut source, mut target] = [Self::read(modules[0], name)?, Self::read(modules[1], name)?];
        // Passes renumber values and change promises, so lines are paired by the rest.
        let shape = |line: &Line| {
            let fixed = words(&line.text).filter(|it| !it.contains(['%', '!']));
            let callee = names(&line.text, b"@").into_iter().next().map(|it| line.text[it].to_owned());
            (line.ty.clone(), fixed.filter(|it| !matches!(*it, "tail" | "=")).take(1).collect::<String>(), callee)
        };
        let [old, new] = [&source, &target].map(|it| it.lines().map(shape).collect::<Vec<_>>());
        let mut numbers: Vec<_> = (old.len()..old.len() + new.len()).collect();
        for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
            if let DiffOp::Equal { old_index, new_index, len } = step {
                (0..len).for_each(|offset| numbers[new_index + offset] = old_index + offset);
            }
        }
        source.number(&Vec::from_iter(0..old.len()));
        target.number(&numbers);
        (source.parameters.len() == target.parameters.len()).then_some([source, target])
    }
}
