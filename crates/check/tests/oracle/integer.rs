//! Every integer instruction and intrinsic, on all inputs of one to four bits.
//!
//! The folder ignores poison flags, so their references work the condition out in 32 bits.

use llrefine_check::Verdict;

use crate::{Folds, judge, read};

const WIDTHS: [u32; 4] = [1, 2, 3, 4];

/// Every row of `count` numbers of `width` bits that `keeps` accepts. They are signed.
fn rows(width: u32, count: u32, keeps: impl Fn(&[i64]) -> bool) -> Vec<Vec<String>> {
    let row =
        |all: i64| (0..count).map(|index| (all >> (index * width)) << (64 - width) >> (64 - width)).collect::<Vec<_>>();
    (0..1 << (width * count))
        .map(row)
        .filter(|row| keeps(row))
        .map(|row| row.iter().map(i64::to_string).collect())
        .collect()
}

fn all(width: u32, count: u32) -> Vec<Vec<String>> {
    rows(width, count, |_| true)
}

/// Whether dividing is defined.
fn divides(width: u32, signed: bool, row: &[i64]) -> bool {
    row[1] != 0 && !(signed && row[1] == -1 && row[0] == -1 << (width - 1))
}

/// Adds a case whose templates write `T` for the type.
fn add(folds: &mut Folds, width: u32, result: &str, ours: &str, reference: &str, inputs: &[Vec<String>]) {
    let typed = |text: &str| text.replace('T', &format!("i{width}"));
    folds.add(&typed(ours), &typed(result), [&typed(ours), &typed(reference)], inputs);
}

fn add_folded(folds: &mut Folds, width: u32, result: &str, ours: &str, inputs: &[Vec<String>]) {
    add(folds, width, result, ours, ours, inputs);
}

/// Sets `%w` to the result of `op` in 32 bits, `%n` to its low bits, and `%fits` to whether they are all of it.
fn widely(op: &str, extend: &str) -> String {
    let amount = if op == "shl" { "zext" } else { extend };
    format!(
        "%a = {extend} T $0 to i32; %b = {amount} T $1 to i32; %w = {op} i32 %a, %b; %n = trunc i32 %w to T;\
         %e = {extend} T %n to i32; %fits = icmp eq i32 %e, %w;"
    )
}

#[test]
fn instructions_agree_with_the_folder() {
    let mut folds = Folds::default();
    for width in WIDTHS {
        for op in ["add", "sub", "mul", "shl", "lshr", "ashr", "and", "or", "xor"] {
            add_folded(&mut folds, width, "T", &format!("%r = {op} T $0, $1"), &all(width, 2));
        }
        for op in ["udiv", "urem", "sdiv", "srem"] {
            let inputs = rows(width, 2, |row| divides(width, op.starts_with('s'), row));
            add_folded(&mut folds, width, "T", &format!("%r = {op} T $0, $1"), &inputs);
        }
        for predicate in ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"] {
            add_folded(&mut folds, width, "i1", &format!("%r = icmp {predicate} T $0, $1"), &all(width, 2));
        }
        for op in ["zext", "sext"] {
            add_folded(&mut folds, width, "i7", &format!("%r = {op} T $0 to i7"), &all(width, 1));
        }
        add_folded(&mut folds, width, "T", "%r = trunc i5 $0 to T", &all(5, 1));
        add_folded(&mut folds, width, "T", "%c = icmp slt T $0, 0; %r = select i1 %c, T $1, T $0", &all(width, 2));
    }
    folds.assert_agree();
}

#[test]
fn flags_give_poison_exactly_when_their_promise_fails() {
    let mut folds = Folds::default();
    for width in WIDTHS {
        let mut flagged = |result: &str, op: &str, flag: &str, rest: &str, holds: &str, inputs: &[Vec<String>]| {
            let reference = format!("%x = {op} {rest}; {holds} %r = select i1 %fits, {result} %x, {result} poison");
            let (name, predicate) = op.split_once(' ').unwrap_or((op, ""));
            add(&mut folds, width, result, &format!("%r = {name} {flag} {predicate} {rest}"), &reference, inputs);
        };
        let pairs = all(width, 2);
        for (flag, extend) in [("nsw", "sext"), ("nuw", "zext")] {
            for op in ["add", "sub", "mul", "shl"] {
                flagged("T", op, flag, "T $0, $1", &widely(op, extend), &pairs);
            }
            let holds = format!("%e = {extend} T %x to i5; %fits = icmp eq i5 %e, $0;");
            flagged("T", "trunc", flag, "i5 $0 to T", &holds, &all(5, 1));
        }
        for (op, inverse) in [("lshr", "shl"), ("ashr", "shl"), ("udiv", "mul"), ("sdiv", "mul")] {
            let inputs = rows(width, 2, |row| inverse == "shl" || divides(width, op == "sdiv", row));
            flagged(
                "T",
                op,
                "exact",
                "T $0, $1",
                &format!("%b = {inverse} T %x, $1; %fits = icmp eq T %b, $0;"),
                &inputs,
            );
        }
        flagged("T", "or", "disjoint", "T $0, $1", "%b = and T $0, $1; %fits = icmp eq T %b, 0;", &pairs);
        flagged("i7", "zext", "nneg", "T $0 to i7", "%fits = icmp sge T $0, 0;", &all(width, 1));
        flagged("half", "uitofp", "nneg", "T $0 to half", "%fits = icmp sge T $0, 0;", &all(width, 1));
        for op in ["icmp ult", "icmp sge", "icmp eq"] {
            flagged("i1", op, "samesign", "T $0, $1", "%b = xor T $0, $1; %fits = icmp sge T %b, 0;", &pairs);
        }
    }
    folds.assert_agree();
}

#[test]
fn division_is_undefined_exactly_on_zero_and_on_overflow() {
    for (width, op) in [1, 3].into_iter().flat_map(|width| ["udiv", "urem", "sdiv", "srem"].map(|op| (width, op))) {
        let undefined = rows(width, 2, |row| !divides(width, op.starts_with('s'), row));
        let empty = read("define void @f() {\nunreachable\n}");
        for row in all(width, 2) {
            let source = read(format!("define void @f() {{\n{op} i{width} {}, {}\nret void\n}}", row[0], row[1]));
            let expected = if undefined.contains(&row) { Verdict::Correct } else { Verdict::Incorrect };
            assert_eq!(judge(&source, &empty, "f").verdict, expected, "{op} i{width} {row:?}");
        }
    }
}

#[test]
fn intrinsics_agree_with_the_folder() {
    let mut folds = Folds::default();
    let call = |result: &str, name: &str, arguments: &str| format!("%r = call {result} @llvm.{name}({arguments})");
    for width in WIDTHS {
        let (pairs, triples) = (all(width, 2), all(width.min(3), 3));
        for name in ["smax", "smin", "umax", "umin", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat"] {
            add_folded(&mut folds, width, "T", &call("T", name, "T $0, T $1"), &pairs);
        }
        for name in ["sadd", "ssub", "smul", "uadd", "usub", "umul"] {
            let code = call("{T, i1}", &format!("{name}.with.overflow"), "T $0, T $1");
            add_folded(&mut folds, width, "{T, i1}", &code, &pairs);
        }
        for name in ["scmp", "ucmp"] {
            add_folded(&mut folds, width, "i3", &call("i3", name, "T $0, T $1"), &pairs);
        }
        for name in ["fshl", "fshr"].into_iter().filter(|_| width < 4) {
            add_folded(&mut folds, width, "T", &call("T", name, "T $0, T $1, T $2"), &triples);
        }
        for name in ["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"].into_iter().filter(|_| width < 4)
        {
            let code = call("T", &format!("vector.reduce.{name}"), "<3 x T> <T $0, T $1, T $2>");
            add_folded(&mut folds, width, "T", &code, &triples);
        }
        for (name, extend, limit) in [
            ("ushl.sat", "zext", "%l = add T -1, 0;"),
            ("sshl.sat", "sext", "%m = lshr T -1, 1; %h = ashr i32 %a, 31; %s = trunc i32 %h to T; %l = xor T %m, %s;"),
        ] {
            let limit = if width == 1 { limit.replace("lshr T -1, 1", "add T 0, 0") } else { limit.to_owned() };
            let reference = format!(
                "{} {limit} %x = select i1 %fits, T %n, T %l; %p = shl T 0, $1; %r = or T %x, %p",
                widely("shl", extend)
            );
            add(&mut folds, width, "T", &call("T", name, "T $0, T $1"), &reference, &pairs);
        }
        let part = |bit: u32| {
            format!(
                "%b{bit} = and T $1, {}; %p{bit} = mul T $0, %b{bit}; %s{} = xor T %s{bit}, %p{bit};",
                1 << bit,
                bit + 1
            )
        };
        let reference =
            format!("%s0 = add T 0, 0; {} %r = add T %s{width}, 0", (0..width).map(part).collect::<String>());
        add(&mut folds, width, "T", &call("T", "clmul", "T $0, T $1"), &reference, &pairs);
    }
    for width in [1, 2, 3, 4, 7, 8] {
        for name in ["ctpop", "bitreverse"] {
            add_folded(&mut folds, width, "T", &call("T", name, "T $0"), &all(width, 1));
        }
        for (name, flag) in ["abs", "ctlz", "cttz"].into_iter().flat_map(|name| [(name, false), (name, true)]) {
            add_folded(&mut folds, width, "T", &call("T", name, &format!("T $0, i1 {flag}")), &all(width, 1));
        }
    }
    for width in [16, 48] {
        let code = format!("%a = mul T $0, 9029; {}", call("T", "bswap", "T %a"));
        add_folded(&mut folds, width, "T", &code, &all(8, 1));
    }
    folds.assert_agree();
}

/// LangRef leaves the direction of rounding open, so these take the inputs whose exact result is representable.
#[test]
fn fixed_point_intrinsics_agree_with_wide_arithmetic() {
    let mut folds = Folds::default();
    for (width, scale) in [(2, 0), (3, 1), (4, 0), (4, 2), (4, 3)] {
        for name in ["smul", "umul", "sdiv", "udiv"] {
            let (signed, multiplies) = (name.starts_with('s'), name.ends_with("mul"));
            let (least, greatest) =
                if signed { (-1 << (width - 1), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) };
            let exact = |row: &[i64]| {
                let [a, b] = [row[0], row[1]].map(|value| if signed { value } else { value & greatest });
                let (above, below) = if multiplies { (a * b, 1 << scale) } else { (a << scale, b) };
                (above.checked_rem(below) == Some(0)).then(|| above / below)
            };
            let (extend, wide) = (
                if signed { "sext" } else { "zext" },
                match multiplies {
                    true => format!("%p = mul i32 %a, %b; %w = ashr i32 %p, {scale};"),
                    false => format!("%p = shl i32 %a, {scale}; %w = sdiv i32 %p, %b;"),
                },
            );
            let reference = format!(
                "%a = {extend} T $0 to i32; %b = {extend} T $1 to i32; {wide} %l = call i32 @llvm.smax(i32 %w, i32 {least});\
                 %g = call i32 @llvm.smin(i32 %l, i32 {greatest}); %r = trunc i32 %g to T"
            );
            for suffix in ["", ".sat"] {
                let inputs = rows(width, 2, |row| {
                    exact(row).is_some_and(|it| !suffix.is_empty() || (least..=greatest).contains(&it))
                });
                let ours = format!("%r = call T @llvm.{name}.fix{suffix}(T $0, T $1, i32 {scale})");
                add(&mut folds, width, "T", &ours, &reference, &inputs);
            }
        }
    }
    folds.assert_agree();
}
