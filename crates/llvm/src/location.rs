//! Places in the source code, kept as comments when the rest of the debug information is dropped.

use inkwell::module::Module;

use crate::ffi::{self, Value};
use crate::listing::{escape, is_instruction};

fn comment(value: Value<'_>) -> Option<String> {
    let (folder, file, line, column) = value.source_location();
    let path = if file.starts_with(b"/") || folder.is_empty() { file.to_vec() } else { [folder, b"/", file].concat() };
    // A function with no debug information has the line -1.
    (!file.is_empty() && line != 0 && line != u32::MAX).then(|| format!("; at {line}:{column} {}\n", escape(&path)))
}

/// One entry for each definition and each instruction, in the order that they are printed.
pub fn comments(module: &Module<'_>) -> Vec<Option<String>> {
    let mut comments = Vec::new();
    for function in ffi::functions(module).filter(|function| !function.is_declaration()) {
        comments.push(comment(function));
        comments.extend(function.blocks().into_iter().flat_map(|block| block.instructions()).map(comment));
    }
    comments
}

/// Puts each comment above its line of the printed module.
pub fn annotate(printed: &str, comments: Vec<Option<String>>) -> String {
    let (mut text, mut comments) = (String::with_capacity(printed.len()), comments.into_iter());
    for line in printed.split_inclusive('\n') {
        if line.starts_with("define ") || is_instruction(line) {
            text.extend(comments.next().flatten());
        }
        text += line;
    }
    text
}
