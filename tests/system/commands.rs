//! The commands in the documentation run as written, in a folder that has the files which they name.
//!
//! Those that build llrefine or measure it are left out. The ones that show their output are in `tests/cli/docs.rs`.

use std::fs;
use std::os::unix::fs::symlink;

use llrefine_llvm::TOOLS;

use crate::support::*;

/// How the lines start that build llrefine or measure it.
const BUILDS: [&str; 4] = ["./dev ", "LLVM_PREFIX=", "cargo install ", "benches/"];

/// InstCombine copies the eight bytes as one integer, which spreads the poison of one.
const MISCOMPILED: &str = "
define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}
";

fn users_folder() -> Folder {
    let read = |name: &str| fs::read_to_string(project().join(name)).unwrap();
    let lit = |pass| format!("; RUN: opt -passes={pass} -S %s\n; RUN: opt -passes=instcombine -S %s\n{MISCOMPILED}");
    let folder = Folder::with(&[
        ("before.ll", &increment("f", "")),
        ("after.ll", &increment("f", "nsw")),
        ("both.ll", &right()),
        ("module.ll", MISCOMPILED),
        ("transform.srctgt.ll", &wrong()),
        ("tests/a.srctgt.ll", &right()),
        ("fold.ll", &right()),
        ("program.ll", "define i32 @main() { ret i32 0 }"),
        ("program.c", "int twice(int x) { return x + x; }"),
        ("llvm/test/Transforms/SimplifyCFG/a.ll", &lit("simplifycfg")),
        ("llvm/test/Transforms/GVN/pre.ll", &lit("gvn")),
        ("Makefile", "CFLAGS = -O2\nprogram.o:\n"),
        ("Cargo.toml", "[package]\nname = 'twice'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n[workspace]"),
        ("lib.rs", "#[no_mangle] pub fn twice(x: u8) -> u8 { x.wrapping_mul(2) }"),
        ("docs/every-width.ll", &read("docs/every-width.ll")),
    ]);
    let entry =
        serde_json::json!([{ "directory": folder.path(""), "file": "program.c", "command": "cc -O2 -c program.c" }]);
    folder.write("build/compile_commands.json", entry.to_string());
    for (path, link) in
        [(BINARY.into(), "bin/llrefine"), (TOOLS.into(), "build/bin"), (project().join("corpus"), "corpus")]
    {
        fs::create_dir_all(folder.path(link).parent().unwrap()).unwrap();
        symlink::<std::path::PathBuf, _>(path, folder.path(link)).unwrap();
    }
    folder
}

/// The lines of a page's shell blocks, and the commands in its text that name a file.
fn commands(page: &str) -> Vec<&str> {
    let (blocks, prose): (Vec<_>, Vec<_>) = page.split("```").enumerate().partition(|it| it.0 % 2 == 1);
    let lines = blocks.into_iter().filter_map(|it| it.1.strip_prefix("sh\n")).flat_map(str::lines);
    let quoted = prose.into_iter().flat_map(|it| it.1.split('`').skip(1).step_by(2));
    let is_complete = |it: &&str| it.starts_with("llrefine ") && (it.contains(".ll") || it.contains(".c"));
    let is_run = |it: &&str| !it.is_empty() && !BUILDS.iter().any(|start| it.starts_with(start));
    lines.chain(quoted.filter(is_complete)).filter(is_run).collect()
}

#[test]
fn every_command_in_the_docs_runs_as_written() {
    let pages = fs::read_dir(project().join("docs")).unwrap().map(|it| it.unwrap().path());
    let mut count = 0;
    for page in pages.filter(|it| it.extension().is_some_and(|it| it == "md")).chain([project().join("README.md")]) {
        let (text, folder, mut exports) = (fs::read_to_string(&page).unwrap(), users_folder(), String::new());
        folder.write("known.jsonl", "{\"llrefine_baseline\":2}\n");
        for command in commands(&text) {
            let mut shell = folder.program("bash");
            shell.envs(std::env::vars().filter(|it| it.0.starts_with("RUSTUP_")));
            let run = Run::of(shell.arg("-c").arg(format!("PATH=$PWD/bin:$PATH\n{exports}{command}")));
            // Some of the files have a fault for the command to find.
            let is_refuted = run.code == Some(1) && (run.stdout.contains("incorrect") || run.stdout.contains("ERROR"));
            assert!(run.code == Some(0) || is_refuted, "{}: {command}\n{}{}", page.display(), run.stdout, run.stderr);
            exports.extend(command.starts_with("export ").then(|| format!("{command}\n")));
            count += 1;
        }
    }
    assert!(count >= 40, "only {count} commands were found");
}
