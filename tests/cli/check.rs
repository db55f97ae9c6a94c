//! `llrefine check` and `llrefine semantics`.

use std::fs::File;
use std::path::Path;

use crate::support::*;

#[test]
fn the_exit_code_follows_the_verdict() {
    let folder = Folder::with(&[("right.ll", &right()), ("wrong.ll", &wrong()), ("odd.ll", UNSUPPORTED)]);
    folder.run("check right.ll").exits(0).prints("@src: correct");
    folder.run("check wrong.ll").exits(1).prints("@src: incorrect");
    folder.run("check odd.ll").exits(3).prints("@src: unsupported").prints("ppc_fp128");
}

#[test]
fn a_counterexample_points_at_the_flag() {
    let folder = Folder::with(&[("a.ll", &wrong())]);
    let run = folder.run("check a.ll").prints("i8 %x = 127");
    let lines: Vec<_> = run.stdout.lines().collect();
    let at = lines.iter().position(|line| line.contains("%y = add nsw i8 %x, 1")).unwrap();
    assert!(lines[at].ends_with("; poison"), "{}", run.stdout);
    assert_eq!(lines[at + 1].find("^^^ "), lines[at].find("nsw"), "{}", run.stdout);
    assert!(!run.stdout.contains('\x1b'));
    folder.run("check a.ll --color always").prints("\x1b[");
}

#[test]
fn json_has_the_evidence_as_fields() {
    let report = Folder::with(&[("a.ll", &wrong())]).run("check a.ll --format json --no-undef-inputs").exits(1).json();
    let result = &report["results"][0];
    assert_eq!((&report["schema"], &report["settings"]["undef_inputs"]), (&1.into(), &false.into()));
    assert_eq!([&result["function"], &result["verdict"], &result["file"]], ["src", "incorrect", "a.ll"]);
    assert_eq!(result["counterexample"]["obligation"], "poison");
    assert_eq!(result["counterexample"]["inputs"][0]["value"], "127");
    assert!(result["seconds"].is_f64() && result["reason"].is_string());
}

#[test]
fn two_modules_pair_by_name_in_any_number_of_jobs() {
    let folder = Folder::with(&[
        ("a.ll", &[increment("f", ""), increment("g", "nsw"), increment("gone", "")].concat()),
        ("b.ll", &[increment("g", ""), increment("f", "nsw")].concat()),
    ]);
    for jobs in [1, 3] {
        let run = folder.run(&format!("check a.ll b.ll --format json --jobs {jobs}")).exits(1);
        assert_eq!(run.column("function"), ["f", "g", "gone"]);
        assert_eq!(run.column("verdict")[..2], ["incorrect", "correct"]);
        assert_ne!(run.column("verdict")[2], "correct");
        assert_eq!(run.column("line"), ["1", "5", "9"]);
    }
    assert_eq!(folder.run("check a.ll b.ll --format json --function @g").exits(0).column("function"), ["g"]);
}

#[test]
fn every_way_to_save_a_module_gives_the_same_report() {
    let folder = Folder::with(&[
        ("a.ll", &wrong()),
        ("-odd 'name' é.ll", &format!("\u{feff}{}", wrong().replace('\n', "\r\n"))),
    ]);
    folder.write(
        "utf16.ll",
        format!("\u{feff}{}", wrong()).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    Run::of(folder.program(Path::new(llrefine_llvm::TOOLS).join("llvm-as")).arg("a.ll")).exits(0);
    let expected = folder.run("check a.ll").exits(1).stdout;
    for file in ["a.bc", "utf16.ll", "-- \"-odd 'name' é.ll\""] {
        assert_eq!(folder.run(&format!("check {file}")).stdout, expected);
    }
    assert_eq!(Run::of(folder.command("check -").stdin(File::open(folder.path("a.bc")).unwrap())).stdout, expected);
}

#[test]
fn passes_make_the_target_even_where_opt_fills_in_the_data_layout() {
    let text =
        "\u{feff}target triple = \"i686-unknown-linux\"\ndefine i8 @f(i8 %x) {\n  %y = mul i8 %x, 2\n  ret i8 %y\n}\n";
    let folder = Folder::with(&[("a.ll", text)]);
    let run = folder.run("check a.ll --passes instcombine --format json --report html=a.html").exits(0);
    assert_eq!(run.column("passes"), ["instcombine"]);
    assert!(run.json()["results"][0]["listing"]["target"].as_str().unwrap().contains("shl i8 %x, 1"));
}

#[test]
fn opt_can_be_the_users_own() {
    let folder = Folder::with(&[("a.ll", &increment("f", ""))]);
    folder.write_script("buggy", "test \"$*\" = '-extra -passes=a;b c -S' && sed 's/add/add nsw/'");
    folder.run("check a.ll --passes 'a;b c' --opt ./buggy --opt-arg -extra").exits(1);
    folder.write_script("stuck", "exec sleep 1000");
    folder.run("check a.ll --passes a --opt ./stuck --opt-timeout 0.1").refuses("opt was stopped after 0.1 s");
    folder.run("check a.ll --passes a --opt ./absent").refuses("absent (--opt names another opt)");
    folder.run("check a.ll --passes no-such-pass").refuses("unknown pass name 'no-such-pass'");
}

#[test]
fn bad_input_gets_its_place_and_cause() {
    let plain = increment("f", "");
    let folder = Folder::with(&[
        ("a.ll", &plain),
        ("empty.ll", "\n"),
        ("syntax.ll", &plain.replace("add", "ad")),
        ("invalid.ll", &plain.replace("%x, 1", "%y, 1")),
        ("wider.ll", &plain.replace("i8", "i16")),
        ("big.ll", &format!("target datalayout = \"E\"\n{plain}")),
        ("little.ll", &format!("target datalayout = \"e-p:32:32\"\n{plain}")),
        ("declared.ll", "declare void @f()"),
    ]);
    File::create(folder.path("huge.ll")).unwrap().set_len(1 << 30).unwrap();
    let cases = [
        ("absent.ll", "cannot read absent.ll: No such file"),
        (".", "cannot read .: Is a directory"),
        ("empty.ll", "empty.ll: the file is empty"),
        ("huge.ll", "huge.ll: larger than the limit of 256 MB"),
        ("a.ll syntax.ll", "syntax.ll:2:8: expected instruction opcode"),
        ("syntax.ll --passes dce", "syntax.ll:2:8: expected instruction opcode"),
        ("invalid.ll a.ll", "invalid.ll:1: LLVM's verifier rejects @f: Only PHI nodes"),
        ("a.ll wider.ll", "a.ll and wider.ll: "),
        ("big.ll little.ll", "data layout"),
        ("a.ll", "@src"),
        ("declared.ll declared.ll", "nothing to check"),
        ("a.ll a.ll --function g", "no pair has a function named @g"),
        ("a.ll a.ll --semantics nonul=ub", "unknown axis `nonul`"),
        ("a.ll a.ll --semantics nonnull=maybe", "`maybe`"),
        ("a.ll a.ll --timeout 0", "the timeout must be above 0"),
        ("a.ll a.ll --timeout nan", "the timeout must be above 0"),
        ("a.ll a.ll --jobs 0", "the number of jobs"),
        ("a.ll a.ll --disable everything", "invalid value 'everything'"),
        ("a.ll a.ll --passes dce", "cannot be used with"),
        ("a.ll a.ll --each-pass", "--each-pass needs --passes"),
        ("a.ll a.ll --report json=.", "cannot write .: it is a folder"),
        ("- -", "standard input can hold only one"),
    ];
    for (arguments, message) in cases {
        folder.run(&format!("check {arguments}")).refuses(message);
    }
}

#[test]
fn narrowing_the_inputs_changes_the_verdict_and_is_reported() {
    let text = "define i8 @src(i8 %x) {\n  %y = freeze i8 %x\n  ret i8 %y\n}\ndefine i8 @tgt(i8 %x) {\n  ret i8 %x\n}";
    let folder = Folder::with(&[("a.ll", text)]);
    folder.run("check a.ll --no-undef-inputs").exits(1).prints("Undef inputs were not checked.");
    folder.run("check a.ll --no-poison-inputs").exits(1).prints("Poison inputs were not checked.");
    folder.run("check a.ll --no-undef-inputs --no-poison-inputs").exits(0);
}

#[test]
fn the_flags_for_looking_inside_reach_the_checker() {
    let folder = Folder::with(&[("hard.ll", HARD), ("a.ll", &wrong())]);
    folder.run("check hard.ll --budget 100000 --dump-smt queries --stats").exits(3).prints("stats: ");
    let query = std::fs::read_dir(folder.path("queries")).unwrap().next().unwrap().unwrap().path();
    assert!(std::fs::read_to_string(query).unwrap().contains("(check-sat"));
    let all = llrefine::Shortcut::ALL.iter().map(|shortcut| shortcut.name()).collect::<Vec<_>>().join(",");
    let report = folder.run(&format!("check a.ll --format json --disable {all}")).exits(1).json();
    assert_eq!(report["settings"]["disabled"].as_array().unwrap().len(), llrefine::Shortcut::ALL.len());
}

#[test]
fn a_preset_from_the_configuration_is_listed_and_reaches_every_worker() {
    let config =
        "\u{feff}semantics = \"team\"\r\n[presets]\r\nzeroth = \"nonnull=ub\"\r\nteam = \"zeroth,undef=off\"\r\n";
    let folder = Folder::with(&[("llrefine.toml", config), ("a.ll", NEEDS_UB)]);
    folder.run("semantics").exits(0).prints("nonnull=poison (default)").prints("team = nonnull=ub,undef=off");
    assert_eq!(folder.run("semantics --format json").json()["axes"][0]["variants"][1]["name"], "ub");
    folder.run("check a.ll").exits(0).prints("semantics nonnull=ub,undef=off");
    folder.run("check a.ll --semantics llvm-22").exits(1);
    folder.run("check a.ll --no-config").exits(1);
    for (config, message) in [("timeuot = 1", "unknown field `timeuot`"), ("version = 2", "not version 2")] {
        folder.write("llrefine.toml", config);
        folder.run("check a.ll").refuses(message);
    }
}

#[test]
fn a_file_that_is_not_current_ir_is_called_what_it_is() {
    let plain = increment("f", "");
    let cases = [
        ("a.h", "#include <stdio.h>\nint main(void) { return 0; }".to_owned(), "C or C++ source"),
        ("c.ll", "int twice(int x) { return 2 * x; }".to_owned(), "C or C++ source"),
        ("load.ll", "define i8 @f(i8* %p) {\n  %v = load i8* %p\n  ret i8 %v\n}".to_owned(), "an older LLVM"),
        ("fold.ll", "@g = global i64 udiv (i64 ptrtoint (ptr @g to i64), i64 3)".to_owned(), "an older LLVM"),
        ("log.ll", format!("*** IR Dump At Start ***\n{plain}"), "-print-changed"),
        ("after.ll", format!("; *** IR Dump After DCEPass on f ***\n{plain}").repeat(2), "-print-after"),
        ("a.o", "\x7fELF\x02\x01".to_owned(), "an object file"),
        ("typo.ll", plain.replace("add", "ad"), "expected instruction opcode"),
    ];
    for (name, text, cause) in cases {
        let run = Folder::with(&[(name, &text)]).run(&format!("check {name}"));
        assert!(!run.stderr.contains("newer"), "{}", run.stderr);
        run.refuses(cause);
    }
}

#[test]
fn a_source_that_always_returns_poison_is_flagged() {
    let folder = Folder::with(&[]);
    let flagged = |body: &str| {
        let target = "define i8 @tgt(i8 noundef %x) { ret i8 0 }";
        folder.write("a.ll", format!("define i8 @src(i8 noundef %x) {{\n{body}\nret i8 %y\n}}\n{target}"));
        folder.run("check a.ll --timeout 1000 --format json").exits(0).column("always_poison") == ["true"]
    };
    assert!(!flagged("%y = shl i8 0, %x"));
    assert!(flagged("%big = or i8 %x, 8\n%y = shl i8 1, %big"));
    assert!(flagged("%y = shl i8 %x, 8"));
    folder.run("check a.ll").prints("@src: correct (vacuous as to the result: the source always returns poison)");
    folder.run("gate a.ll").prints("1 correct (1 always poison)");
    folder.run("compare a.ll --axis nonnull").prints("The source always returns poison");
    folder.run("alive-tv a.ll").prints("WARNING: Source function always returns poison.");
}

#[test]
fn a_bound_is_at_least_one_iteration() {
    let folder = Folder::with(&[("a.ll", LATE_DIFFERENCE)]);
    for (bound, verdict) in [(0, "unknown"), (1, "bounded")] {
        let run = folder.run(&format!("check a.ll --format json --timeout 60 --unroll {bound}")).exits(3);
        assert_eq!(run.column("verdict"), [verdict]);
    }
}

#[test]
fn a_capture_is_told_with_its_pointer_its_part_and_its_route() {
    let text = "declare void @g(i8, ptr captures(address))
        define void @src(ptr %p, ptr %q) { call void @g(i8 0, ptr %q)  ret void }
        define void @tgt(ptr %p, ptr captures(address_is_null) %q) { call void @g(i8 0, ptr %q)  ret void }";
    let run = Folder::with(&[("t.srctgt.ll", text)]).run("check t.srctgt.ll").exits(1);
    run.prints("the address of %q is captured as argument 2 of the call to @g, which breaks `captures`");
}
