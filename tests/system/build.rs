//! From a project's build command to the pass that broke it.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use llrefine_llvm::TOOLS;
use serde_json::json;

use crate::support::*;

fn small_project() -> Folder {
    // Most steps get only a part of the time-out.
    let folder = Folder::with(&[("llrefine.toml", "timeout = 600")]);
    for name in ["Makefile", "src/shapes.c", "src/main.cpp"] {
        folder.write(name, fs::read(project().join("tests/system/project").join(name)).unwrap());
    }
    folder
}

/// The project, and the path of a plug-in that miscompiles its function `mean`.
pub fn project_with_plug_in() -> (Folder, &'static str) {
    const PATH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/signing.so");
    static BUILT: LazyLock<()> = LazyLock::new(|| {
        let flags = Run::of(Command::new(format!("{TOOLS}/llvm-config")).arg("--cxxflags")).exits(0).stdout;
        let mut compiler = Command::new(format!("{TOOLS}/clang++"));
        compiler.args(flags.split_whitespace()).args(["-shared", "-fPIC", "-o", PATH]);
        Run::of(compiler.arg(project().join("tests/system/project/signing.cpp"))).exits(0);
    });
    LazyLock::force(&BUILT);
    (small_project(), PATH)
}

fn make(folder: &Folder, flags: &str) {
    let mut make = folder.program("make");
    make.args([format!("CC='{BINARY}' cc {TOOLS}/clang"), format!("CXX='{BINARY}' cc {TOOLS}/clang++")]);
    make.args([format!("CFLAGS={flags}"), format!("CXXFLAGS={flags}")]);
    Run::of(make.env("LLREFINE_UNITS", folder.path("units"))).exits(0);
    Run::of(&mut folder.program(folder.path("program"))).exits(0);
}

#[test]
fn a_planted_miscompile_is_traced_to_its_pass_function_and_line() {
    let (folder, plug_in) = project_with_plug_in();
    make(&folder, &format!("-O2 -g -MD -fpass-plugin={plug_in}"));
    let allowed = format!("--opt-arg=-load-pass-plugin={plug_in}");
    folder.run("gate units").exits(2).prints(&allowed);

    let run = folder.run(&format!("gate units {allowed} --report sarif=out.sarif --report json=out.json")).exits(1);
    let run = run.prints("failed src/shapes.c:9:18: @mean [default<O2>]: incorrect after SigningPass");
    run.prints("@mean_side [default<O2>]: unknown: it relies on @mean").prints("4 correct, 1 unknown, 1 incorrect");
    let sarif: serde_json::Value = serde_json::from_str(&folder.read("out.sarif")).unwrap();
    let place = json!({ "artifactLocation": { "uri": "src/shapes.c" }, "region": { "startLine": 9 } });
    assert_eq!(sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"], place);
}

#[test]
fn reduce_names_the_pass_of_a_plug_in() {
    let (folder, plug_in) = project_with_plug_in();
    let run = folder.run(&format!("reduce src/shapes.c --clang-arg=-fpass-plugin={plug_in} --time-limit 2")).exits(0);
    run.prints("miscompiles `@mean`").prints("The pass that breaks it is `SigningPass`.");
}

#[test]
fn shards_divide_the_functions_of_a_build() {
    let folder = small_project();
    make(&folder, "-O2");
    let all = folder.run("gate units --format json").exits(0).column("function");
    for index in 1..=3 {
        let run = folder.run(&format!("gate units --shard {index}/3 --format json")).exits(0);
        assert_eq!(run.column("function").len(), 2);
        folder.write(&format!("{index}.json"), run.stdout);
    }
    assert_eq!(folder.run("merge 1.json 2.json 3.json --format json").exits(0).column("function"), all);
}

#[test]
fn a_compilation_database_needs_no_build() {
    let folder = small_project();
    folder.write("src/broken.c", "int f( {");
    let entries = json!([
        { "directory": folder.path("src"), "file": "shapes.c", "command": "ccache gcc -O2 -DNAME=\"a b\" -c shapes.c -o shapes.o" },
        { "directory": "..", "file": "src/main.cpp", "arguments": ["c++", "-Os", "-MD", "-c", "src/main.cpp"] },
        { "directory": "..", "file": "src/broken.c", "arguments": ["cc", "-O1", "-c", "src/broken.c"] },
        { "directory": "..", "file": "src/plain.c", "arguments": ["cc", "-c", "src/plain.c"] },
    ]);
    folder.write("build/compile_commands.json", format!("\u{feff}{entries}"));
    let run = folder.run("gate build/compile_commands.json --format json").exits(2);
    assert_eq!(run.column("verdict"), ["correct"; 6]);
    assert_eq!((&*run.column("file")[0], &*run.column("passes")[0]), ("src/main.cpp", "default<Os>"));
    assert_eq!([0, 1].map(|at| run.json()["unusable"][at]["status"].clone()), ["failed", "skipped"]);
    assert!(["src/shapes.o", "main.d"].iter().all(|name| !folder.path(name).exists()));

    folder.write("bad.json", "{}");
    folder.run("gate bad.json").refuses("bad.json is not a compilation database");
}

#[test]
fn functions_go_by_their_demangled_names() {
    let folder = small_project();
    for name in ["geometry::fence", "geometry::fence(unsigned int)", "geo*::f?nce", "_ZN8geometry5fenceEj"] {
        let run = folder.run(&format!("check src/main.cpp --function '{name}'")).exits(0).prints("2 results");
        run.prints("src/main.cpp:9: geometry::fence(unsigned int) @_ZN8geometry5fenceEj [default<O2>]: correct");
    }
    folder.run("check src/main.cpp --function fence").refuses("named @fence");
}

#[test]
fn a_wrapped_compiler_ends_as_it_would_alone() {
    let folder = Folder::with(&[("bad.c", "int f( {"), ("fine.c", "int f(void) { return 0; }")]);
    let units = folder.path("units").display().to_string();
    let run = folder.run(&format!("cc --units '{units}' {TOOLS}/clang -O2 -c bad.c")).exits(1);
    assert!(run.stderr.contains("bad.c:1:8: error") && !folder.path("units").exists(), "{}", run.stderr);
    folder.run(&format!("cc {TOOLS}/clang -O2 -c fine.c")).refuses("LLREFINE_UNITS");

    // It builds, but has no IR to give.
    folder.run(&format!("cc --units '{units}' gcc -O2 -c fine.c")).exits(0);
    assert!(folder.path("fine.o").exists());
    folder.run("gate units").exits(2).prints("the compiler gave no IR");
}

#[test]
fn cargo_takes_it_as_a_wrapper() {
    let manifest = "[package]\nname = \"tiny\"\nedition = \"2021\"\n[workspace]\n";
    let library = "#[inline(never)]\npub fn mix(a: u32, b: u32) -> u32 {\n    (a ^ b) ^ b\n}\n";
    let folder = Folder::with(&[("Cargo.toml", manifest), ("src/lib.rs", library)]);
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--offline", "--target-dir", "target"]).current_dir(folder.path(""));
    Run::of(cargo.env("RUSTC_WRAPPER", BINARY).env("LLREFINE_UNITS", folder.path("units"))).exits(0);
    let run = folder.run("gate units --function tiny::mix --format json").exits(0);
    assert_eq!(run.column("location"), [r#"{"file":"src/lib.rs","line":2}"#]);
}

#[test]
fn a_shard_takes_no_known_failure_of_another_for_fixed() {
    let (folder, plug_in) = project_with_plug_in();
    let gate = format!("gate src/shapes.c --clang-arg=-fpass-plugin={plug_in} --baseline known.jsonl");
    folder.run(&format!("{gate} --update-baseline")).exits(0).prints("2 in the baseline");
    for index in 1..=3 {
        assert_eq!(folder.run(&format!("{gate} --shard {index}/3 --format json")).exits(0).json()["fixed"], json!([]));
    }
}
