//! Floating-point operations in every format, on boundary and seeded random inputs.
//!
//! Which NaN comes out is left open, so each result is compared with its NaNs made alike.

use std::fmt::Write;

use llrefine_smt::Format;

use crate::{Folds, Random, assert_runs_alike};

const FORMATS: [(&str, Format); 6] = [
    ("half", Format::HALF),
    ("bfloat", Format::BFLOAT),
    ("float", Format::SINGLE),
    ("double", Format::DOUBLE),
    ("x86_fp80", Format::X87),
    ("fp128", Format::QUAD),
];

/// A constant that is often special, subnormal, or close enough to one for operands to interact. A NaN is quiet.
fn constant(random: &mut Random, format: Format) -> String {
    let (bits, top) = (format.significand - 1, (1u128 << format.exponent) - 1);
    let near = top / 2 + random.bits(3) - 2;
    let (any, far) = (random.bits(format.exponent), (top / 2 + random.bits(6)).min(top));
    let exponent = random.pick(&[0, 0, 1, top - 1, top, near, near, near, near, far, any]);
    let (any, short) = (random.bits(bits), random.bits(2) << (bits - 2));
    let fraction = random.pick(&[0, 0, 1, (1 << bits) - 1, short, short, any, any]);
    let fraction = if exponent == top && fraction != 0 { fraction | 1 << (bits - 1) } else { fraction };
    let high = random.bits(1) << format.exponent | exponent;
    let high = if format == Format::X87 { high << 1 | u128::from(exponent != 0) } else { high };
    let name = FORMATS.iter().find(|it| it.1 == format).unwrap().0;
    format!(
        "bitcast (i{} u0x{:x} to {name})",
        format.width() + u32::from(format == Format::X87),
        high << bits | fraction
    )
}

fn rows(seed: u64, format: Format, count: usize) -> Vec<Vec<String>> {
    let mut random = Random(seed);
    let mut row = || {
        let mut row: Vec<_> = (0..3).map(|_| constant(&mut random, format)).collect();
        // Equal operands are a boundary of comparing, subtracting and dividing.
        if random.bits(3) == 0 {
            row[1] = row[0].clone();
        }
        row.push((random.next().cast_signed() >> random.bits(6)).to_string());
        row
    };
    (0..count).map(|_| row()).collect()
}

/// `code` sets `%f`. This sets `%r` to the same, or to 42 in place of a NaN.
fn without_nan(code: &str, ty: &str) -> String {
    format!("{code}; %n = fcmp uno {ty} %f, %f; %k = uitofp i8 42 to {ty}; %r = select i1 %n, {ty} %k, {ty} %f")
}

#[test]
fn operations_agree_with_the_folder() {
    let mut folds = Folds::default();
    for (seed, (ty, format)) in (0..).zip(FORMATS) {
        let inputs = rows(seed, format, 128);
        let mut add = |result: &str, code: String| {
            let code = if code.contains("%f =") { without_nan(&code, result) } else { code }.replace('T', ty);
            folds.add(&code, &result.replace('T', ty), [&code, &code], &inputs);
        };
        for op in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
            add("T", format!("%f = {op} T $0, $1"));
        }
        add("T", "%r = fneg T $0".into());
        for predicate in "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split(' ') {
            add("i1", format!("%r = fcmp {predicate} T $0, $1"));
        }
        // LLVM folds these in three formats only.
        if matches!(ty, "half" | "float" | "double") {
            for name in ["floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint"] {
                add("T", format!("%f = call T @llvm.{name}(T $0)"));
            }
            add("T", "%r = call T @llvm.fabs(T $0)".into());
        }
        for name in ["minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"] {
            add("T", format!("%f = call T @llvm.{name}(T $0, T $1)"));
        }
        add("T", "%r = call T @llvm.copysign(T $0, T $1)".into());
        add("T", "%f = call T @llvm.fma(T $0, T $1, T $2)".into());
        add("T", "%e = trunc i64 $3 to i32; %f = call T @llvm.ldexp(T $0, i32 %e)".into());
        add("T", "%p = call {T, i32} @llvm.frexp(T $0); %f = extractvalue {T, i32} %p, 0".into());
        let finite = "%c = call i1 @llvm.is.fpclass(T $0, i32 504); %r = select i1 %c, i32 %e, i32 0";
        add("i32", format!("%p = call {{T, i32}} @llvm.frexp(T $0); %e = extractvalue {{T, i32}} %p, 1; {finite}"));
        for bit in 0..10 {
            add("i1", format!("%r = call i1 @llvm.is.fpclass(T $0, i32 {})", 1 << bit));
        }
        for (op, integer) in
            ["fptosi", "fptoui"].into_iter().flat_map(|op| ["i1", "i3", "i32", "i130"].map(|it| (op, it)))
        {
            add(integer, format!("%r = {op} T $0 to {integer}"));
            add(integer, format!("%r = call {integer} @llvm.{op}.sat(T $0)"));
        }
        for op in ["sitofp", "uitofp"] {
            add("T", format!("%r = {op} i64 $3 to T"));
        }
        for (other, to) in FORMATS.into_iter().filter(|(_, to)| to.width() != format.width()) {
            let op = if to.width() < format.width() { "fptrunc" } else { "fpext" };
            add(other, format!("%f = {op} T $0 to {other}"));
        }
    }
    folds.assert_agree();
}

#[test]
fn flags_give_poison_on_the_classes_that_they_exclude() {
    let (mut folds, inputs) = (Folds::default(), rows(7, Format::HALF, 256));
    for (flag, classes) in [("nnan", 3), ("ninf", 516)] {
        for op in ["fadd", "fsub", "fmul", "fdiv", "frem"] {
            let test = |(index, value)| format!("%t{index} = call i1 @llvm.is.fpclass(half {value}, i32 {classes});");
            let tests: String = ["$0", "$1", "%x"].into_iter().enumerate().map(test).collect();
            let reference = format!(
                "%x = {op} half $0, $1; {tests} %u = or i1 %t0, %t1; %w = or i1 %u, %t2; %f = select i1 %w, half poison, half %x"
            );
            let [ours, reference] =
                [format!("%f = {op} {flag} half $0, $1"), reference].map(|it| without_nan(&it, "half"));
            folds.add(&ours, "half", [&ours, &reference], &inputs);
        }
    }
    folds.assert_agree();
}

#[test]
fn rounding_modes_agree_with_the_folder() {
    let (mut folds, inputs) = (Folds::default(), rows(8, Format::SINGLE, 192));
    for mode in ["tonearest", "tonearestaway", "towardzero", "upward", "downward"] {
        let rest = format!("metadata !\"round.{mode}\", metadata !\"fpexcept.ignore\"");
        for name in ["fadd", "fsub", "fmul", "fdiv", "fma", "rint"] {
            let operands = ["float $0,", "float $1,", "float $2,"][..match name {
                "rint" => 1,
                "fma" => 3,
                _ => 2,
            }]
                .concat();
            let code = without_nan(
                &format!("%f = call float @llvm.experimental.constrained.{name}({operands} {rest})"),
                "float",
            );
            folds.add(&format!("{name} {mode}"), "float", [&code, &code], &inputs);
        }
    }
    // The folded constant is defined in every mode, and the operation only in its own.
    folds.assert_refined(false);
}

/// The folder leaves these alone in some formats.
#[test]
fn operations_agree_with_this_machine() {
    let (mut module, mut functions) = (String::new(), Vec::new());
    let formats = FORMATS[2..]
        .iter()
        .filter(|(name, _)| *name != "fp128" && (*name != "x86_fp80" || cfg!(target_arch = "x86_64")));
    for (seed, &(ty, format)) in (20..).zip(formats) {
        let fits = "%a = call T @llvm.fabs(T %x); %l = uitofp i32 1000000 to T; %c = fcmp olt T %a, %l";
        let integer = |name| {
            format!(
                "%i = call i64 @llvm.{name}(T %x); {fits}; %j = select i1 %c, i64 %i, i64 0; %f = sitofp i64 %j to T"
            )
        };
        let part = |index| format!("%m = call {{T, T}} @llvm.modf(T %x); %f = extractvalue {{T, T}} %m, {index}");
        for code in ["%f = call T @llvm.sqrt(T %x)".into(), integer("lround"), integer("llrint"), part(0), part(1)] {
            for row in rows(seed, format, 24) {
                let name = format!("{} {} {}", functions.len(), code.replace('T', ty), row[0]);
                let body = without_nan(
                    &format!("%p = alloca T; store T {}, ptr %p; %x = load T, ptr %p; {code}", row[0]),
                    "T",
                );
                writeln!(
                    module,
                    "define {ty} @\"{name}\"() {{\n{}\nret {ty} %r\n}}",
                    body.replace('T', ty).replace(';', "\n")
                )
                .unwrap();
                functions.push((name, ty.to_owned(), format.width().div_ceil(8) as usize));
            }
        }
    }
    assert_runs_alike(&module, &functions);
}
