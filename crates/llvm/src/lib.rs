//! Reads LLVM modules with LLVM's own parser and verifier, and lowers them to [`llrefine_ir`].
//!
//! This is the only crate that links LLVM. LLVM may abort on damaged bitcode, so a program that must survive any input
//! calls [`read`] in a process of its own.

mod attributes;
mod carried;
mod constants;
mod constructors;
mod error;
mod ffi;
mod function;
mod instruction;
mod listing;
mod lists;
mod location;
mod lowering;
mod metadata;
mod module;
mod newer;
mod node;
mod opcodes;
mod parse;
mod partners;
mod symbol;
mod types;
mod unmodelled;
mod variables;

use std::collections::BTreeMap;
use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
use typed_arena::Arena;

use partners::Adjustments;

pub use error::{Error, MAJOR_VERSION};
pub use listing::{is_instruction, is_worth_showing, spell_out_group, symbol_name, unescape, words};
pub use newer::tokens::{Kind, Token, lex};
pub use newer::{NewerSyntax, newer_syntax};

/// A pass plug-in for the `opt` of this LLVM, which prints what each pass changes. `recorder/recorder.cpp` has the format.
pub const RECORDER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/recorder.so"));

/// The folder that holds `opt` and the other tools of the LLVM that this crate was built with.
pub const TOOLS: &str = env!("LLVM_BIN_DIR");

/// The version of the linked LLVM, such as `22.1.8`.
pub fn version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

/// Applies and removes a byte-order mark. Anything without one, bitcode included, is unchanged.
pub fn decode(bytes: &[u8]) -> Vec<u8> {
    let mut decoded = Vec::with_capacity(bytes.len());
    let mut reader = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    reader.read_to_end(&mut decoded).expect("reading from memory cannot fail");
    decoded
}

/// Parses, verifies and lowers textual IR or bitcode. `name` stands for the input in errors.
pub fn read(bytes: &[u8], name: &str) -> Result<llrefine_ir::Module, Error> {
    read_adjusted(bytes, name, &Adjustments::default())
}

fn read_adjusted(bytes: &[u8], name: &str, adjustments: &Adjustments) -> Result<llrefine_ir::Module, Error> {
    let contexts = Arena::new();
    let (context, parsed) = parse::parse(&contexts, &decode(bytes), name, |_| {})?;
    module::lower(context, &parsed.module, parsed.translation.as_ref(), adjustments)
        .map_err(|message| Error::whole(name, message))
}

/// Reads a source and a target, each given with its name, so that their symbols correspond by name.
pub fn read_pair([source, target]: [(&[u8], &str); 2]) -> Result<[llrefine_ir::Module; 2], Error> {
    let adjust = |module, (bytes, name), adjustments| match adjustments == Adjustments::default() {
        true => Ok(module),
        false => read_adjusted(bytes, name, &adjustments),
    };
    let (old, new) = (read(source.0, source.1)?, read(target.0, target.1)?);
    let renumbering = partners::for_target([&old, &new]);
    let mut new = adjust(new, target, renumbering)?;
    new.has_partners = [&old, &new].iter().flat_map(|it| &it.functions).all(|it| it.unread_syntax().is_none());
    let changes = partners::for_source([&old, &new]);
    let doubts = partners::doubtful_merges([&old, &new], &changes.merged);
    let mut old = llrefine_ir::Module { refined: doubts, ..adjust(old, source, changes)? };
    if new.has_partners {
        variables::follow(&mut old, &new);
        constructors::follow(&mut old, &new);
        lists::follow(&mut old, &new);
    }
    Ok([old, new])
}

/// A module as LLVM prints it, with no debug information, and with attribute groups spelt out where they are used.
pub fn print(bytes: &[u8], name: &str) -> Result<String, Error> {
    let contexts = Arena::new();
    let (_, parsed) = parse::parse(&contexts, &decode(bytes), name, |_| {})?;
    Ok(parsed.restore(listing::spell_out_groups(&parsed.module.print_to_string().to_string_lossy())))
}

/// A module as LLVM prints it. Of its debug information there remains a comment `; at LINE:COLUMN FILE` above each
/// definition and instruction that has a place in the source.
pub fn print_with_locations(bytes: &[u8], name: &str) -> Result<String, Error> {
    let (contexts, mut comments) = (Arena::new(), Vec::new());
    let (_, parsed) = parse::parse(&contexts, &decode(bytes), name, |module| comments = location::comments(module))?;
    Ok(parsed.restore(location::annotate(&parsed.module.print_to_string().to_string_lossy(), comments)))
}

/// The line, counted from 1, on which textual IR defines each function.
pub fn definition_lines(text: &[u8]) -> BTreeMap<String, usize> {
    let name = |line: &[u8]| {
        let line = String::from_utf8_lossy(line.trim_ascii_start().strip_prefix(b"define")?);
        let (_, rest) = line.split_once('@')?;
        let name = rest.strip_prefix('"').map_or_else(|| rest.split('(').next(), |quoted| quoted.split('"').next());
        Some(name?.trim_end().to_owned())
    };
    text.split(|&byte| byte == b'\n').zip(1..).filter_map(|(line, number)| Some((name(line)?, number))).collect()
}
