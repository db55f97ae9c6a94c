//! The command line of Clang, and of the compilers that share it.

use std::ffi::OsString;
use std::path::Path;

use super::command::Compilation;

const SOURCE_ENDINGS: [&str; 7] = ["c", "cc", "cp", "cpp", "cxx", "c++", "i"];

/// With these a command compiles nothing.
const STOPS_EARLY: [&str; 6] = ["-E", "-M", "-MM", "-###", "-fsyntax-only", "--precompile"];

/// Options whose value is the next word.
#[rustfmt::skip]
const TAKE_VALUES: [&str; 35] = [
    "-o", "-x", "-D", "-U", "-I", "-L", "-l", "-B", "-F", "-T", "-u", "-z", "-MF", "-MT", "-MQ", "-MJ", "-include",
    "-include-pch", "-imacros", "-isystem", "-iquote", "-idirafter", "-iprefix", "-isysroot", "--sysroot", "-target", "-arch",
    "-mllvm", "-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor", "--param", "--serialize-diagnostics", "-ivfsoverlay",
];

/// How the options start that would write a file of the build's again.
const WRITE_FILES: [&str; 7] = [
    "-M",
    "-Wp,-M",
    "-save-temps",
    "--serialize-diagnostics",
    "-ftime-trace",
    "-fsave-optimization-record",
    "-fstack-usage",
];

/// Line tables and names change no code, and the command's own options come later and override them.
const FOR_REPORTS: [&str; 2] = ["-gline-tables-only", "-fno-discard-value-names"];
const WRITE_IR: [&str; 6] = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-w", "-Qunused-arguments"];

/// Whether a file is C or C++, by its name.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|ending| SOURCE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// The level that the rest of an `-O` option stands for, unless it optimises nothing.
fn level(option: &str) -> Option<&str> {
    match option {
        "0" => None,
        "" | "g" => Some("1"),
        "1" | "2" | "s" | "z" => Some(option),
        _ => Some("3"),
    }
}

pub fn compilations(program: &Path, arguments: &[OsString], folder: &Path) -> Vec<Compilation> {
    let (mut kept, mut sources, mut opt_arguments) =
        (Vec::from(FOR_REPORTS.map(OsString::from)), Vec::new(), Vec::new());
    let (mut optimisation, mut pipeline, mut language, mut output) = (None, "default", None, OsString::new());
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let option = word.to_str().unwrap_or_default();
        let value = if TAKE_VALUES.contains(&option) { words.next() } else { None };
        let joined =
            |name| value.cloned().or_else(|| option.strip_prefix(name).map(OsString::from)).unwrap_or_default();
        match option {
            _ if STOPS_EARLY.contains(&option) => return Vec::new(),
            _ if !word.as_encoded_bytes().starts_with(b"-") => {
                let is_code = |name: &OsString| name == "c" || name == "c++";
                if language.as_ref().map_or(is_source(Path::new(word)), is_code) {
                    sources.push((word, language.clone()));
                }
            }
            "-" | "-c" | "-S" => {}
            _ if WRITE_FILES.iter().any(|start| option.starts_with(start)) => {}
            _ if option.starts_with("-o") => output = joined("-o"),
            _ if option.starts_with("-x") => language = Some(joined("-x")).filter(|name| name != "none"),
            _ => {
                kept.extend([word].into_iter().chain(value).cloned());
                if let Some(rest) = option.strip_prefix("-O") {
                    optimisation = level(rest);
                } else if let Some(path) = option.strip_prefix("-fpass-plugin=") {
                    let path = path_clean::clean(folder.join(path));
                    opt_arguments.push(format!("-load-pass-plugin={}", path.display()));
                }
                match option {
                    "-mllvm" => opt_arguments.extend(value.map(|value| value.to_string_lossy().into_owned())),
                    "-flto=thin" => pipeline = "thinlto-pre-link",
                    "-flto" | "-flto=full" | "-flto=auto" => pipeline = "lto-pre-link",
                    "-fno-lto" => pipeline = "default",
                    _ => {}
                }
            }
        }
    }
    let Some(optimisation) = optimisation else { return Vec::new() };
    let compilation = |(source, language): (&OsString, Option<OsString>)| {
        let language = language.into_iter().flat_map(|name| ["-x".into(), name]);
        let own = WRITE_IR.map(OsString::from).into_iter().chain(language).chain([source.clone()]);
        Compilation {
            program: program.to_owned(),
            folder: folder.to_owned(),
            source: source.into(),
            output: output.clone(),
            arguments: kept.iter().cloned().chain(own).collect(),
            passes: format!("{pipeline}<O{optimisation}>"),
            opt_arguments: opt_arguments.clone(),
        }
    };
    sources.into_iter().map(compilation).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Vec<Compilation> {
        compilations(Path::new("cc"), &line.split(' ').map(OsString::from).collect::<Vec<_>>(), Path::new("/project"))
    }

    #[test]
    fn a_command_keeps_its_options_and_loses_its_outputs() {
        let [one, two] = &parse("-O3 -I x.c -MD -MF a.d -c a.c lib.o -x c++ b.txt -oout -Os -mllvm -flag")[..] else {
            panic!()
        };
        let words = one.arguments[FOR_REPORTS.len()..].join(" ".as_ref());
        assert_eq!(words, &*format!("-O3 -I x.c -Os -mllvm -flag {} a.c", WRITE_IR.join(" ")));
        assert_eq!((&*one.passes, &one.opt_arguments[..]), ("default<Os>", &["-flag".to_owned()][..]));
        assert!(two.arguments.ends_with(&["-x", "c++", "b.txt"].map(OsString::from)));
    }

    #[test]
    fn a_command_that_optimises_nothing_has_no_unit() {
        for line in ["-c a.c", "-O2 -O0 a.c", "-O2 -E a.c", "-O2 a.o b.o -o a.c", "-O2 -x assembler a.c", "--version"] {
            assert!(parse(line).is_empty(), "{line}");
        }
    }
}
