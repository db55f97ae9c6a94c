//! Links LLVM's IR reader, statically where possible: the shared library triples the start-up time.

use std::path::{Path, PathBuf};
use std::process::Command;

// inkwell refers to the execution engine when it drops a module.
const COMPONENTS: [&str; 4] = ["irreader", "analysis", "target", "executionengine"];

fn ask(config: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new(config).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Builds the plug-in that `--each-pass` gives to `opt`. It takes LLVM's symbols from the `opt` that loads it.
fn build_recorder(config: &Path) {
    const SOURCE: &str = "recorder/recorder.cpp";
    println!("cargo::rerun-if-changed={SOURCE}");
    let output = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default()).join("recorder.so");
    let mut compiler = Command::new(std::env::var_os("CXX").unwrap_or_else(|| "g++".into()));
    compiler.args(ask(config, &["--cxxflags"]).unwrap_or_default().split_whitespace());
    // With `now`, an `opt` that lacks a symbol refuses the plug-in at once.
    compiler.args(["-O1", "-w", "-s", "-shared", "-fPIC", "-Wl,-z,now", SOURCE, "-o"]).arg(output);
    if !compiler.status().is_ok_and(|status| status.success()) {
        println!("cargo::error=cannot compile {SOURCE}. It needs a C++ compiler and LLVM's headers.");
    }
}

/// The keywords of LLVM's lexer. Any other word is from a later release.
fn keywords(config: &Path) -> String {
    let header = Path::new(&ask(config, &["--includedir"]).unwrap_or_default()).join("llvm/AsmParser/LLToken.h");
    let text = std::fs::read_to_string(header).expect("LLVM's headers are installed");
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    words.filter_map(|word| word.strip_prefix("kw_")).collect::<Vec<_>>().join(" ")
}

fn main() {
    println!("cargo::rerun-if-env-changed=LLVM_SYS_221_PREFIX");
    let prefix = std::env::var_os("LLVM_SYS_221_PREFIX").map(PathBuf::from);
    let config = prefix.map_or_else(|| "llvm-config-22".into(), |prefix| prefix.join("bin/llvm-config"));
    if !ask(&config, &["--version"]).is_some_and(|version| version.starts_with("22.")) {
        println!("cargo::error={} is not LLVM 22. Set LLVM_SYS_221_PREFIX, or build with ./dev.", config.display());
        return;
    }
    println!("cargo::rerun-if-changed={}/llvm-config", ask(&config, &["--bindir"]).unwrap_or_default());
    println!("cargo::rustc-env=LLVM_BIN_DIR={}", ask(&config, &["--bindir"]).unwrap_or_default());
    println!("cargo::rustc-link-search=native={}", ask(&config, &["--libdir"]).unwrap_or_default());

    println!("cargo::rustc-env=LLVM_KEYWORDS={}", keywords(&config));
    build_recorder(&config);

    let libraries = |mode| ask(&config, &[&[mode, "--libs"], &COMPONENTS[..]].concat());
    let (kind, names) = match libraries("--link-static") {
        Some(names) => ("static:-bundle", names),
        None => ("dylib", libraries("--link-shared").unwrap_or_default()),
    };
    for name in names.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
        println!("cargo::rustc-link-lib={kind}={name}");
    }

    // The reader needs neither of these, and LLVM's Z3 would take the place of ours.
    let system = ask(&config, &["--link-static", "--system-libs"]).unwrap_or_default();
    for name in system.split_whitespace().filter_map(|flag| flag.strip_prefix("-l")) {
        if !matches!(name, "z3" | "xml2") {
            println!("cargo::rustc-link-lib={name}");
        }
    }
    println!("cargo::rustc-link-lib=stdc++");
}
