//! `--each-pass`.

use std::io::{BufRead, BufReader};

use crate::support::*;

const MODULE: &str = "
define i8 @victim(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %v = load i8, ptr %slot
  %y = mul i8 %v, 2
  %again = mul i8 %v, 2
  %z = xor i8 %y, 1
  ret i8 %z
}
define i8 @tidied(i8 %x) {
  %dead = add i8 %x, 1
  ret i8 %x
}
define void @idle() {
  ret void
}
";

/// A script for the real opt, except that its output and its log go through a `sed` command.
fn editing_opt(edit: &str) -> String {
    format!("'{}/opt' \"$@\" >out 2>err || exit\nsed '{edit}' out\nsed '{edit}' err >&2", llrefine_llvm::TOOLS)
}

/// Makes a script refuse the recorder, as the opt of another release does.
const NO_PLUG_INS: &str = "case $* in *load-pass-plugin*) exit 1 ;; esac\n";

#[test]
fn it_names_the_pass_that_breaks_a_function_and_saves_the_pair() {
    let folder = Folder::with(&[("a.ll", MODULE)]);
    folder.write_script("buggy", &editing_opt("s/shl/shl nsw/"));
    for command in ["check", "gate"] {
        let options = "--passes mem2reg,dce,instcombine,gvn --opt ./buggy --each-pass --save-reproducers saved";
        let run = folder.run(&format!("{command} a.ll {options} --format json")).exits(1);
        assert_eq!(run.column("verdict"), ["incorrect", "correct", "correct"]);
        assert_eq!(run.column("pass"), ["InstCombinePass", "null", "null"]);
        assert_eq!(run.column("reason")[1..], ["proved in 1 step", "no pass changes it"]);
    }
    let saved = folder.run("gate saved --function victim --format json").exits(1);
    let [file] = &saved.column("file")[..] else { panic!("{}", saved.stdout) };
    assert!(folder.read(file).starts_with("; @victim of a.ll is incorrect after InstCombinePass"));
    assert!(!folder.read(file).contains("alloca"));
}

#[test]
fn it_follows_a_whole_default_pipeline() {
    let run =
        Folder::with(&[("a.ll", MODULE)]).run("check a.ll --passes 'default<O2>' --each-pass --format json").exits(0);
    assert!(run.column("reason").iter().all(|reason| reason.starts_with("proved in ")), "{}", run.stdout);
}

#[test]
fn a_change_to_a_constant_that_a_function_reaches_through_another_is_a_step() {
    let module = "@inner = constant i8 41\n@outer = constant ptr @inner
        define i8 @reader() { %p = load ptr, ptr @outer  %v = load i8, ptr %p  ret i8 %v }";
    let folder = Folder::with(&[("a.ll", module)]);
    folder.write_script("buggy", &format!("'{}/opt' \"$@\" | sed 's/i8 41/i8 42/'", llrefine_llvm::TOOLS));
    let run = folder.run("check a.ll --passes dce --opt ./buggy --each-pass --format json");
    assert_ne!(run.column("verdict"), ["correct"]);
}

#[test]
fn other_text_on_standard_error_is_not_read_as_ir() {
    let folder = Folder::with(&[("a.ll", MODULE)]);
    folder.write_script("other", &format!("{NO_PLUG_INS}exec '{}/opt' \"$@\"", llrefine_llvm::TOOLS));
    let passes = "mem2reg,print<domtree>,dce,print,instcombine,print<scalar-evolution>";
    for opt in ["", "--opt ./other"] {
        let command =
            format!("check a.ll --passes '{passes}' --opt-arg=-debug-pass-manager {opt} --each-pass --format json");
        let reasons = folder.run(&command).exits(0).column("reason");
        assert_eq!(reasons, ["proved in 3 steps", "proved in 1 step", "no pass changes it"]);
    }
}

#[test]
fn a_caller_is_no_better_than_a_callee_that_was_inlined_into_it() {
    let module = "
        define i8 @leaf(i8 %x) { %y = mul i8 %x, 2  ret i8 %y }
        define i8 @caller(i8 %x) { %y = call i8 @leaf(i8 %x)  ret i8 %y }
        define i8 @outer(i8 %x) { %y = call i8 @caller(i8 %x) noinline  ret i8 %y }
        define i8 @other(i8 %x) { ret i8 %x }";
    let folder = Folder::with(&[("a.ll", module)]);
    for start in ["", NO_PLUG_INS] {
        folder.write_script("buggy", &(start.to_owned() + &editing_opt("s/shl/shl nsw/")));
        let command = "check a.ll --passes 'function(instcombine),inline' --opt ./buggy --each-pass --format json";
        let run = folder.run(command).exits(1);
        assert_eq!(run.column("verdict"), ["incorrect", "unknown", "unknown", "correct"]);
        assert_eq!(run.column("reason")[2], "it relies on @leaf, which is incorrect after InstCombinePass");
        assert_eq!(folder.run(&format!("{command} --function 'c*r'")).column("function"), ["leaf", "caller"]);
    }
}

#[test]
fn a_dead_function_that_the_inliner_empties_is_no_alarm() {
    let module = "
        define linkonce_odr i8 @small(i8 %x) { %y = add i8 %x, 1  ret i8 %y }
        define i8 @caller(i8 %x) { %y = call i8 @small(i8 %x)  ret i8 %y }";
    let folder = Folder::with(&[("a.ll", module)]);
    folder.write_script("other", &format!("{NO_PLUG_INS}exec '{}/opt' \"$@\"", llrefine_llvm::TOOLS));
    for opt in ["", "--opt ./other"] {
        folder.run(&format!("check a.ll --passes 'default<O2>' --each-pass {opt}")).exits(0).prints("2 correct");
    }
}

/// Each of these edits would be right if the function were all that the module held.
#[test]
fn a_step_is_checked_with_what_the_rest_of_the_module_does() {
    let variable = "@v = internal global i8 0
        define void @writer() { store i8 1, ptr @v  ret void }
        define i8 @reader() { %x = load i8, ptr @v  ret i8 %x }";
    let convention = "define internal i8 @callee(i8 %x) { ret i8 %x }
        define i8 @caller(i8 %x) { %y = call i8 @callee(i8 %x)  ret i8 %y }";
    let address = "@v = global i8 0
        define i64 @address() { %x = ptrtoint ptr @v to i64  ret i64 %x }";
    let edits = [
        (variable, "/store i8 1/d"),
        (variable, "s/ret i8 %x/ret i8 0/"),
        (convention, "s/define internal/& fastcc/"),
        (address, "s/@v = global/@v = local_unnamed_addr global/"),
    ];
    for (module, edit) in edits {
        let folder = Folder::with(&[("a.ll", module)]);
        folder.write_script("buggy", &buggy_opt(edit));
        let run = folder.run("check a.ll --passes instcombine --opt ./buggy --each-pass --format json");
        assert!(run.column("verdict").iter().any(|verdict| verdict != "correct"), "{edit}: {}", run.stdout);
    }
}

#[test]
fn a_counterexample_that_no_caller_can_bring_about_is_no_alarm() {
    let module = "define internal i8 @callee(i8 %x) { %y = add i8 %x, 1  ret i8 %y }
        define i8 @caller() { %y = call i8 @callee(i8 3)  ret i8 %y }";
    Folder::with(&[("a.ll", module)]).run("check a.ll --passes ipsccp,globalopt --each-pass").exits(0);
}

#[test]
fn a_second_run_checks_only_the_steps_that_are_new() {
    let folder = Folder::with(&[("a.ll", MODULE)]);
    let command = "gate a.ll --passes mem2reg,dce --each-pass --format json";
    assert_eq!(folder.run(command).exits(0).column("cached"), ["false"; 3]);
    folder.write("a.ll", MODULE.replace("add i8 %x, 1", "add i8 %x, 2"));
    assert_eq!(folder.run(command).exits(0).column("cached"), ["true", "false", "false"]);
}

#[test]
fn a_result_is_printed_while_others_are_still_being_checked() {
    let (source, target) = HARD.split_once("define i1 @tgt_hard").unwrap();
    let folder = Folder::with(&[("a.ll", &(increment("quick", "") + source))]);
    folder.write("b.ll", format!("{}define i1 @src_hard{target}", increment("quick", "")));
    let script = format!("'{}/opt' \"$@\" >/dev/null\ncat '{}'", llrefine_llvm::TOOLS, folder.path("b.ll").display());
    folder.write_script("buggy", &script);
    let mut child = folder.command("check a.ll --passes dce --opt ./buggy --each-pass --timeout 100").spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(first.unwrap().unwrap(), "@quick [dce]: correct: no pass changes it");
}

#[test]
fn a_known_gap_is_described_once_and_hides_no_other_fault() {
    let copier = |name| {
        format!(
            "define i8 @{name}(ptr noundef %to, ptr noundef %from, i8 %x) {{
               call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 false)
               %y = mul i8 %x, 2
               ret i8 %y
             }}\n"
        )
    };
    let folder = Folder::with(&[("a.ll", &(copier("one") + &copier("two")))]);
    let command = "gate a.ll --passes instcombine --each-pass --timeout 2000";
    let run = folder.run(command).exits(1).prints("@two [instcombine]: incorrect after InstCombinePass: a known gap");
    assert_eq!((run.stdout.matches("spreads one byte").count(), run.stdout.matches("Inputs").count()), (1, 0));
    folder.run(&format!("{command} --allow gap")).exits(0);

    folder.write_script("buggy", &editing_opt("s/shl/shl nsw/"));
    assert_eq!(
        folder.run(&format!("{command} --allow gap --opt ./buggy --format json")).exits(1).column("gap"),
        ["null"; 2]
    );
}

#[test]
fn a_switch_that_simplifycfg_makes_is_a_known_gap() {
    let module = "declare void @act()
        define void @f(ptr %p) {
          %x = load i16, ptr %p
          %first = icmp eq i16 %x, 257
          br i1 %first, label %yes, label %next
        next:
          %second = icmp eq i16 %x, 514
          br i1 %second, label %yes, label %no
        yes:
          call void @act()
          ret void
        no:
          ret void
        }";
    let run = Folder::with(&[("a.ll", module)])
        .run("gate a.ll --passes simplifycfg --each-pass --timeout 2000 --allow gap --format json");
    assert_eq!(run.exits(0).column("gap"), ["switch-on-undef"]);
}

#[test]
fn only_a_body_that_is_available_elsewhere_may_become_a_declaration() {
    let module = |linkage| {
        format!(
            "define {linkage} void @callee() {{\n ret void\n}}\ndefine void @caller() {{\n call void @callee()\n ret void\n}}"
        )
    };
    let folder = Folder::with(&[("a.ll", &module("available_externally")), ("b.ll", &module("linkonce_odr"))]);
    folder.run("check a.ll --passes elim-avail-extern --each-pass").exits(0);
    folder.write_script("buggy", &buggy_opt("/@callee() {/,/}/c declare void @callee()"));
    folder.run("check b.ll --passes instcombine --opt ./buggy --each-pass").exits(3).prints("2 unknown");
}
