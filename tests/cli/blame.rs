//! `--each-pass`.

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

#[test]
fn it_names_the_pass_that_breaks_a_function_and_saves_the_pair() {
    let folder = Folder::with(&[("a.ll", MODULE)]);
    // This is the real opt, except that the shift which InstCombine makes gets a wrong flag.
    let opt = format!("{}/opt", llrefine_llvm::TOOLS);
    folder.write_script(
        "buggy",
        &format!("'{opt}' \"$@\" >out 2>err\nsed 's/shl/shl nsw/' out\nsed 's/shl/shl nsw/' err >&2"),
    );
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
