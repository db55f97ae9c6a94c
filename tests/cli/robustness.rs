//! Old input, huge input, and output that cannot be written.

use std::fs::File;

use crate::support::*;

#[test]
fn typed_pointers_give_the_same_report_as_opaque_ones() {
    let function = |name, align| {
        format!("define i32 @{name}(i32* %p) {{\n  %v = load i32, i32* %p, align {align}\n  ret i32 %v\n}}\n")
    };
    let typed = function("src", 1) + &function("tgt", 4);
    let folder = Folder::with(&[("typed.ll", &typed), ("opaque.ll", &typed.replace("i32*", "ptr"))]);
    assert_eq!(folder.run("check typed.ll").exits(1).stdout, folder.run("check opaque.ll").stdout);
}

#[test]
fn a_reader_that_leaves_early_changes_nothing() {
    let folder = Folder::with(&[("a.ll", &wrong())]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Run::of(folder.command("check a.ll --report json=a.json").stdout(writer)).exits(1).stderr, "");
    assert!(folder.read("a.json").contains("incorrect"));
}

#[test]
fn a_full_disk_is_an_error_and_the_other_reports_are_still_written() {
    let folder = Folder::with(&[("a.ll", &right())]);
    let full = File::options().write(true).open("/dev/full").unwrap();
    Run::of(folder.command("check a.ll --report json=a.json").stdout(full)).refuses("No space left on device");
    assert!(folder.read("a.json").contains("correct"));
}

#[test]
fn a_report_that_cannot_be_finished_leaves_the_old_one_whole() {
    let folder = Folder::with(&[("a.ll", &right()), ("out/a.html", "old")]);
    // The page is larger than this limit on the size of a file, and the results are not.
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" check a.ll --report html=out/a.html";
    let run = Run::of(folder.program("sh").args(["-c", script, BINARY])).exits(2);
    assert!(run.stderr.contains("cannot write out/a.html"), "{}", run.stderr);
    assert_eq!((folder.read("out/a.html").as_str(), folder.path("out").read_dir().unwrap().count()), ("old", 1));
}

#[test]
fn a_type_past_a_limit_is_refused_by_name() {
    let doubling: String =
        (0..40).map(|level| format!("%t{} = type {{ %t{level}, %t{level} }}\n", level + 1)).collect();
    let check = |ty: &str, [old, new]: [&str; 2]| {
        let function = |name, mark| format!("define {ty} @{name}({ty} {mark} %x) {{ ret {ty} %x }}\n");
        let text = format!("%t0 = type {{ i8 }}\n{doubling}{}{}", function("src", old), function("tgt", new));
        Folder::with(&[("a.ll", &text)]).run("check a.ll")
    };
    let run = |ty: &str| check(ty, ["noundef", ""]);
    let nested = |depth| "{".repeat(depth) + "i8" + &"}".repeat(depth);
    run(&nested(1000)).exits(0);
    run(&nested(1001)).refuses("a.ll: a type is nested more deeply than the limit of 1000 levels");
    run(&nested(3_000_000)).refuses("nested too deeply");
    // To drop an attribute needs no look at the value.
    let run = |ty: &str| check(ty, ["", "noundef"]);
    run("%t40").exits(3).prints("unsupported").prints("unfolds to over 10000000 fields");
    run("i65537").exits(3).prints("unsupported").prints("65536 bits");
    run("<4097 x i8>").exits(3).prints("unsupported").prints("4096 scalars");
}

#[test]
fn a_table_of_megabytes_is_read() {
    let words: Vec<_> = (0..500_000_u32).map(|index| format!("i32 {}", index.wrapping_mul(2_654_435_761))).collect();
    let table = format!("@table = constant [500000 x i32] [{}]\n", words.join(", "));
    let read = |name, index, result| {
        format!(
            "define i32 @{name}(i64 noundef %i) {{
               %p = getelementptr inbounds i32, ptr @table, i64 {index}
               %v = load i32, ptr %p
               %twice = add i32 %v, %v
               %shifted = shl i32 %v, 1
               ret {result}
             }}\n"
        )
    };
    let pairs = [
        read("src_fold", "400000", "i32 %v") + &read("tgt_fold", "0", &words[400_000]),
        read("src_misfold", "400000", "i32 %v") + &read("tgt_misfold", "0", &words[400_001]),
        read("src_any", "%i", "i32 %twice") + &read("tgt_any", "%i", "i32 %shifted"),
        read("src_open", "%i", "i32 %v") + &read("tgt_open", "%i", "i32 %shifted"),
    ];
    for layout in ["e", "E"] {
        let folder = Folder::with(&[("a.ll", &format!("target datalayout = \"{layout}\"\n{table}{}", pairs.concat()))]);
        let run = folder.run("check a.ll --timeout 100 --format json --disable hunting");
        assert_eq!(run.column("verdict"), ["correct", "incorrect", "correct", "unknown"]);
        assert!(run.column("reason")[3].contains("a table of over 128 KiB"), "{}", run.stdout);
    }
}
