//! IR and `opt` from other releases of LLVM.

use crate::support::{Folder, increment};

/// Correct only while `dereferenceable` lasts for the whole call.
fn hoist(attribute: &str) -> [String; 2] {
    ["", "%v = load i8, ptr %p"].map(|load| {
        format!(
            "declare void @g()\ndefine void @f(ptr dereferenceable(1) %p) {attribute} {{\n  call void @g()\n  {load}\n  ret void\n}}\n"
        )
    })
}

#[test]
fn the_preset_follows_the_syntax_unless_one_is_stated() {
    let ([old, old_target], [new, new_target]) = (hoist(""), hoist("noipa"));
    let files = [("a.src.ll", &*old), ("a.tgt.ll", &*old_target), ("b.src.ll", &*new), ("b.tgt.ll", &*new_target)];
    let folder = Folder::with(&files);
    folder.run("check a.src.ll a.tgt.ll").exits(0).prints("semantics llvm-22 (the default)");
    folder.run("check b.src.ll b.tgt.ll").exits(1).prints("llvm-23 (`noipa` at b.src.ll:2 is newer than LLVM 22)");
    folder.run("check b.src.ll b.tgt.ll --semantics llvm-22").exits(0).prints("llvm-22 (from --semantics)");
    let report = folder.run("gate . --format json").exits(1).json();
    assert_eq!((&report["results"][0]["verdict"], &report["results"][0]["preset"]), (&"correct".into(), &().into()));
    assert_eq!(report["results"][1]["preset"]["spec"], "llvm-23");
    folder.run("check b.src.ll --passes dce").refuses("b.src.ll:2: `noipa` is newer than this opt");
}

#[test]
fn the_preset_follows_the_version_of_opt() {
    let [source, target] = hoist("");
    let folder = Folder::with(&[("a.ll", &source), ("made.ll", &target)]);
    for (version, code, spec) in [("22.1.0", 0, "llvm-22"), ("23.1.0", 1, "llvm-23"), ("24.0.0git", 1, "llvm-main")] {
        let made = folder.path("made.ll");
        folder.write_script(
            "opt",
            &format!("case $* in *--version*) echo 'LLVM version {version}' ;; *) cat '{}' ;; esac", made.display()),
        );
        for command in ["check", "gate"] {
            let report =
                folder.run(&format!("{command} a.ll --passes any --opt ./opt --format json")).exits(code).json();
            assert_eq!(report["settings"]["spec"], spec);
        }
    }
}

#[test]
fn newer_bitcode_goes_through_opt() {
    let folder = Folder::with(&[("made.ll", &(increment("src", "") + &increment("tgt", "")))]);
    folder.write("a.bc", b"BC\xc0\xde of a later format");
    let made = folder.path("made.ll");
    folder.write_script(
        "opt",
        &format!("case $* in *--version*) echo 'LLVM version 23.1.0' ;; *) cat '{}' ;; esac", made.display()),
    );
    folder.run("check a.bc").refuses("cannot read the bitcode");
    folder.run("check a.bc --opt ./opt").exits(0).prints("llvm-23 (opt is that of LLVM 23)");
}

#[test]
fn an_unknown_instruction_costs_only_its_function() {
    let module = |value: &str| {
        format!(
            "@g = internal global i8 0\ndefine void @odd() {{\n  novel ptr @g\n  ret void\n}}\n{}\
             define i8 @read() {{\n  %v = load i8, ptr @g\n  ret i8 {value}\n}}\n",
            increment("plain", "")
        )
    };
    let run = Folder::with(&[("a.ll", &module("%v")), ("b.ll", &module("0"))]).run("check a.ll b.ll --format json");
    assert_eq!(run.column("verdict")[..2], ["unsupported", "correct"]);
    assert!(run.column("reason")[0].contains("`novel` on line 3"));
    assert_ne!(run.column("verdict")[2], "correct", "the unknown instruction may write @g");
}
