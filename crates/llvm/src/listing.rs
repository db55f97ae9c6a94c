//! The module as LLVM prints it, cut into lines. Printing each instruction alone would take quadratic time.

use std::collections::HashMap;
use std::fmt::Write;

/// String attributes that only guide code generation. They would fill a report's lines.
const CODE_GENERATION: [&str; 8] = [
    "frame-pointer",
    "min-legal-vector-width",
    "no-trapping-math",
    "probe-stack",
    "stack-protector-buffer-size",
    "target-cpu",
    "target-features",
    "tune-cpu",
];

/// The text of one function.
pub struct FunctionText {
    pub header: String,
    pub instructions: Vec<String>,
}

/// The text of a module's parts, each in the module's order.
#[derive(Default)]
pub struct Listing {
    /// Variables, then aliases, then ifuncs.
    pub globals: Vec<String>,
    pub functions: Vec<FunctionText>,
    pub assembly: String,
}

impl Listing {
    pub fn new(text: &str) -> Self {
        let groups = attribute_groups(text);
        let mut listing = Self::default();
        for line in text.lines() {
            if line.starts_with('@') {
                listing.globals.push(spell_out(line, &groups));
            } else if line.starts_with("module asm ") {
                listing.assembly += line;
            } else if line.starts_with("define ") || line.starts_with("declare ") {
                let header = spell_out(line.strip_suffix(" {").unwrap_or(line), &groups);
                listing.functions.push(FunctionText { header, instructions: Vec::new() });
            } else if let (Some(rest), Some(function)) = (line.strip_prefix("  "), listing.functions.last_mut()) {
                // A switch, invoke or landing pad goes on over lines that are indented further.
                match function.instructions.last_mut() {
                    Some(last) if rest.starts_with([' ', ']']) => *last += &format!(" {}", rest.trim_start()),
                    _ => function.instructions.push(spell_out(rest, &groups)),
                }
            }
        }
        listing
    }
}

/// Splits at the spaces outside quotes. LLVM prints a quote inside a string as `\22`.
pub fn words(line: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let (text, mut quoted) = (rest?, false);
        let end = text.bytes().position(|byte| {
            quoted ^= byte == b'"';
            byte == b' ' && !quoted
        });
        rest = end.map(|end| &text[end + 1..]);
        Some(&text[..end.unwrap_or(text.len())])
    })
}

/// Whether a line of a printed module is the first of an instruction.
pub fn is_instruction(line: &str) -> bool {
    line.strip_prefix("  ").is_some_and(|rest| !rest.starts_with([' ', ']']))
}

/// Whether a word is anything but an attribute that only guides code generation.
pub fn is_worth_showing(word: &str) -> bool {
    !word.strip_prefix('"').and_then(|rest| rest.split('"').next()).is_some_and(|key| CODE_GENERATION.contains(&key))
}

/// The attributes between the braces of a group, as they are spelt outside one.
pub fn spell_out_group(group: &str) -> impl Iterator<Item = String> {
    words(group)
        .map(|word| word.strip_prefix("alignstack=").map_or_else(|| word.into(), |it| format!("alignstack({it})")))
}

fn attribute_group(line: &str) -> Option<(&str, String)> {
    let (number, group) = line.strip_prefix("attributes ")?.strip_suffix(" }")?.split_once(" = { ")?;
    Some((number, spell_out_group(group).filter(|word| is_worth_showing(word)).collect::<Vec<_>>().join(" ")))
}

/// LLVM prints the groups after the last function.
fn attribute_groups(text: &str) -> HashMap<&str, String> {
    text.lines().rev().take_while(|&line| line != "}").filter_map(attribute_group).collect()
}

/// The text of a module, with the attribute groups of functions and calls spelt out.
pub fn spell_out_groups(text: &str) -> String {
    let groups = attribute_groups(text);
    let line = |line: &str| match line.strip_prefix("  ") {
        Some(instruction) => format!("  {}\n", spell_out(instruction, &groups)),
        None if line.starts_with("define ") || line.starts_with("declare ") => spell_out(line, &groups) + "\n",
        None => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

/// Replaces `#0` with the attributes that it stands for.
fn spell_out(line: &str, groups: &HashMap<&str, String>) -> String {
    if !line.contains('#') {
        return line.to_owned();
    }
    let mut out = String::with_capacity(line.len());
    for word in words(line) {
        let bare = word.trim_end_matches(',');
        let spelling = groups.get(bare).map_or(bare, String::as_str);
        if !out.is_empty() && !spelling.is_empty() {
            out.push(' ');
        }
        out.extend([spelling, &word[bare.len()..]]);
    }
    out
}

/// Bytes as LLVM prints them between quotes.
pub fn escape(name: &[u8]) -> String {
    let mut out = String::with_capacity(name.len());
    for &byte in name {
        match byte {
            b'\\' => out.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => out.push(byte.into()),
            _ => write!(out, "\\{byte:02X}").expect("writing to a string cannot fail"),
        }
    }
    out
}

/// A local's or block's name as LLVM prints it, without the `%`.
pub fn printed_name(name: &[u8]) -> String {
    let plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
    if name.first().is_some_and(u8::is_ascii_digit) || !name.iter().all(plain) {
        format!("\"{}\"", escape(name))
    } else {
        escape(name)
    }
}

/// A global's name as text. Different globals keep different names, so `@"0"` keeps its quotes to differ from `@0`.
pub fn symbol(name: &[u8]) -> String {
    match std::str::from_utf8(name) {
        Ok(text) if text.bytes().all(|byte| byte.is_ascii_digit()) => format!("\"{text}\""),
        Ok(text) if !text.contains(|c: char| c.is_control() || c == '\\' || c == '"') => text.to_owned(),
        _ => escape(name),
    }
}

/// The bytes that LLVM prints between quotes as this text.
pub fn unescape(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.as_bytes());
        let code = escaped.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = if code.is_some() { &escaped[2..] } else { escaped.strip_prefix('\\').unwrap_or(escaped) };
    }
    bytes.extend(rest.as_bytes());
    bytes
}

/// The name in the lowered module of a global that LLVM prints as `@` and this text.
pub fn symbol_name(printed: &str) -> String {
    match printed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => symbol(&unescape(quoted)),
        None => printed.to_owned(),
    }
}
