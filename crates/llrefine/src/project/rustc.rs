//! The command line of rustc.

use std::ffi::OsString;
use std::path::Path;

use super::command::Compilation;

/// Options that say what to write, or that may be given only once.
const REPLACED: [&str; 6] = ["--emit", "--out-dir", "-o", "--error-format", "--json", "--cap-lints"];
const REPLACED_CODEGEN: [&str; 3] = ["incremental", "codegen-units", "extra-filename"];
const WRITE_IR: [&str; 4] = ["--emit=llvm-ir", "-Cno-prepopulate-passes", "-Ccodegen-units=1", "--cap-lints=allow"];

pub fn compilations(program: &Path, arguments: &[OsString], folder: &Path) -> Vec<Compilation> {
    let (mut kept, mut opt_arguments, mut output) = (Vec::new(), Vec::new(), OsString::new());
    let (mut source, mut level, mut has_debug_info) = (None, "0".to_owned(), false);
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let text = word.to_str().unwrap_or_default();
        let (option, joined) = match text.strip_prefix("-C") {
            Some(rest) => ("-C", Some(rest).filter(|rest| !rest.is_empty())),
            None => text.split_once('=').map_or((text, None), |(option, value)| (option, Some(value))),
        };
        let mut value = || joined.or_else(|| words.next()?.to_str()).unwrap_or_default();
        match option {
            "--print" => return Vec::new(),
            "-C" | "--codegen" => {
                let setting = value();
                match setting.split_once('=').unwrap_or((setting, "")) {
                    ("opt-level", value) => value.clone_into(&mut level),
                    ("debuginfo", _) => has_debug_info = true,
                    ("metadata", value) => output.push(value),
                    ("llvm-args", value) => opt_arguments.extend(value.split_whitespace().map(str::to_owned)),
                    (name, _) if REPLACED_CODEGEN.contains(&name) => continue,
                    _ => {}
                }
                kept.push(format!("-C{setting}").into());
            }
            _ if REPLACED.contains(&option) => {
                // `cargo check` makes no code.
                if matches!((option, value()), ("--emit", "metadata" | "dep-info,metadata")) {
                    return Vec::new();
                }
            }
            _ => {
                match option {
                    "-O" => "3".clone_into(&mut level),
                    "-g" => has_debug_info = true,
                    _ if Path::new(word).extension().is_some_and(|ending| ending == "rs") => source = Some(word),
                    _ => {}
                }
                kept.push(word.clone());
            }
        }
    }
    let Some(source) = source.filter(|_| level != "0") else { return Vec::new() };
    kept.extend(
        WRITE_IR.into_iter().chain((!has_debug_info).then_some("-Cdebuginfo=line-tables-only")).map(Into::into),
    );
    let (program, folder, passes) = (program.to_owned(), folder.to_owned(), format!("default<O{level}>"));
    vec![Compilation { program, folder, source: source.into(), output, arguments: kept, passes, opt_arguments }]
}
