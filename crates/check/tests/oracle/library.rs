//! Library functions: their meanings against this machine's C library, and their attributes against LLVM's.

use std::fmt::Write;

use llrefine_encode::library_functions;

use crate::{Random, assert_runs_alike, objection, read, run_tool};

/// Each call, with how to make a number of its result. `%a` and `%b` are strings, `%c` is a character, `%n` is small,
/// and `%d` is a buffer that starts with a string.
const CALLS: &str = "
    number i64 @strlen(ptr %a)
    number i64 @strnlen(ptr %a, i64 %n)
    number i64 @strspn(ptr %a, ptr %b)
    number i64 @strcspn(ptr %a, ptr %b)
    sign i32 @strcmp(ptr %a, ptr %b)
    sign i32 @strncmp(ptr %a, ptr %b, i64 %n)
    sign i32 @memcmp(ptr %a, ptr %b, i64 %n)
    truth i32 @bcmp(ptr %a, ptr %b, i64 %n)
    %a ptr @strchr(ptr %a, i32 %c)
    %a ptr @strrchr(ptr %a, i32 %c)
    %a ptr @memchr(ptr %a, i32 %c, i64 %n)
    %a ptr @memrchr(ptr %a, i32 %c, i64 %n)
    %a ptr @strstr(ptr %a, ptr %b)
    %a ptr @strpbrk(ptr %a, ptr %b)
    %d ptr @strcpy(ptr %d, ptr %a)
    %d ptr @stpcpy(ptr %d, ptr %a)
    %d ptr @strncpy(ptr %d, ptr %a, i64 %n)
    %d ptr @stpncpy(ptr %d, ptr %a, i64 %n)
    %d ptr @strcat(ptr %d, ptr %a)
    %d ptr @strncat(ptr %d, ptr %a, i64 %n)
    %d ptr @memcpy(ptr %d, ptr %a, i64 %n)
    %d ptr @mempcpy(ptr %d, ptr %a, i64 %n)
    %d ptr @memset(ptr %d, i32 %c, i64 %n)
    %d ptr @__stpcpy_chk(ptr %d, ptr %a, i64 24)
    sign i32 (ptr, ptr, ...) @sprintf(ptr %d, ptr @format, ptr %a, i32 %c)
    number i64 @strtol(ptr @number, ptr null, i32 0)
    sign i32 @ffs(i32 %c)
    truth i32 @isdigit(i32 %c)";

fn string(random: &mut Random) -> String {
    let mut byte = |_| format!("i8 {}", random.pick(&[0, 97, 97, 97, 98, 98, 200]));
    format!("<8 x i8> <{}, i8 0>", (0..7).map(&mut byte).collect::<Vec<_>>().join(", "))
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]
fn string_functions_agree_with_the_c_library() {
    let mut module =
        "@format = constant [8 x i8] c\"%s%%-%c\\00\"\n@number = constant [8 x i8] c\" -0x1fz\\00\"\n".to_owned();
    let (mut functions, mut random) = (Vec::new(), Random(2));
    for (reading, call) in CALLS.trim().lines().map(|line| line.trim().split_once(' ').unwrap()) {
        let (result, name) = (
            call.split(' ').next().unwrap(),
            call.split(['@', '(']).find(|it| it.ends_with(char::is_alphabetic)).unwrap(),
        );
        let parameters = call.split_once('(').unwrap().1.split(')').next().unwrap().split(", ");
        let types: Vec<_> = parameters.map(|parameter| parameter.split(' ').next().unwrap()).collect();
        writeln!(module, "declare {result} @{name}({})", types.join(", ")).unwrap();
        let number = match reading {
            "number" => "%k = add i64 %r, 0".into(),
            "sign" if name.contains("cmp") => "%k = call i64 @llvm.scmp(i32 %r, i32 0)".into(),
            "sign" => "%k = sext i32 %r to i64".into(),
            "truth" => "%t = icmp ne i32 %r, 0; %k = zext i1 %t to i64".into(),
            base => format!(
                "%x = ptrtoint ptr %r to i64; %y = ptrtoint ptr {base} to i64; %z = sub i64 %x, %y;\
                 %t = icmp eq ptr %r, null; %k = select i1 %t, i64 -1, i64 %z"
            ),
        };
        for round in 0..12 {
            let [a, b, d] = [(); 3].map(|()| string(&mut random));
            let (c, n) = (random.pick(&[0, 48, 97, 98, 200]), random.bits(3));
            let body = format!(
                "%a = alloca i64; %b = alloca i64; %d = alloca <4 x i64>; store <4 x i64> splat (i64 -1), ptr %d;\
                 store {a}, ptr %a, align 1; store {b}, ptr %b, align 1; store {d}, ptr %d, align 1; %c = add i32 {c}, 0; %n = add i64 {n}, 0;\
                 %r = call {call}; {number}; %all = load <4 x i64>, ptr %d; %out = insertelement <4 x i64> %all, i64 %k, i32 3"
            );
            let name = format!("{name} {round}");
            writeln!(module, "define <4 x i64> @\"{name}\"() {{\n{}\nret <4 x i64> %out\n}}", body.replace(';', "\n"))
                .unwrap();
            functions.push((name, "<4 x i64>".to_owned(), 32));
        }
    }
    assert_runs_alike(&module, &functions);
}

#[test]
fn what_llvm_infers_for_a_declaration_follows_from_the_table() {
    let (mut module, mut names) = ("target triple = \"x86_64-unknown-linux-gnu\"\n".to_owned(), Vec::new());
    for (name, words, _) in library_functions().filter(|(name, ..)| !name.starts_with("_Z")) {
        let ty = |word: &str| match word {
            "v" => "void",
            "i" => "i32",
            "l" | "z" | "n" | "a" => "i64",
            "f" if name == "strtof" => "float",
            "f" if name == "strtold" => "x86_fp80",
            "f" => "double",
            "..." => "...",
            _ => "ptr",
        };
        let (result, types) = (ty(&words[..1]), words.split(' ').skip(1).map(ty).collect::<Vec<_>>());
        let fixed = types.iter().filter(|ty| **ty != "...").enumerate();
        let parameters = fixed.map(|(index, ty)| format!("{ty} noundef %x{index}")).collect::<Vec<_>>().join(", ");
        let (call, types) = (if result == "void" { "call" } else { "%r = call" }, types.join(", "));
        writeln!(module, "declare {result} @{name}({types})\ndefine void @call.{name}({parameters}) {{").unwrap();
        writeln!(module, "{call} {result} ({types}) @{name}({parameters})\nret void\n}}").unwrap();
        names.push(format!("call.{name}"));
    }
    // Both go through `opt`, which fills in the data layout.
    let [source, target] = ["-passes=verify", "-passes=inferattrs"].map(|it| read(run_tool("opt", &[it], &module)));
    assert_ne!(source.function("strlen"), target.function("strlen"));
    let faults: Vec<_> = names.iter().filter_map(|name| objection(&source, &target, name)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
