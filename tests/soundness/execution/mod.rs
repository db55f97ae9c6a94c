//! Programs without UB give the same result and memory in the encoder and in the interpreter as under `lli`.

mod program;

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::process::Command;

use llrefine::Verdict;
use program::{BYTES, PRELUDE};

use crate::{Tally, check, first_seed, is_decided, options, pairs_wanted};

/// How many programs share one run of `lli`.
const BATCH: usize = 100;

fn lli() -> Command {
    let mut command = Command::new(Path::new(llrefine_llvm::TOOLS).join("lli"));
    command.arg("-O0");
    command
}

/// Each program's result, and then the bytes that it leaves in `@g`.
fn observe(runner: &mut Command, bodies: &[String]) -> Vec<Vec<u8>> {
    let (mut module, mut calls) = (format!("{PRELUDE}declare i64 @write(i32, ptr, i64)\n"), String::new());
    for (index, body) in bodies.iter().enumerate() {
        writeln!(module, "define i64 @f{index}() {body}").unwrap();
        writeln!(calls, "%r{index} = call i64 @f{index}()\nstore i64 %r{index}, ptr %out").unwrap();
        writeln!(calls, "call i64 @write(i32 1, ptr %out, i64 8)\ncall i64 @write(i32 1, ptr @g, i64 {BYTES})")
            .unwrap();
    }
    let mut file = tempfile::NamedTempFile::new().unwrap();
    writeln!(file, "{module}define i32 @main() {{\n%out = alloca i64\n{calls}ret i32 0\n}}").unwrap();
    let output = runner.arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{runner:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(output.stdout.len(), bodies.len() * (8 + BYTES));
    output.stdout.chunks(8 + BYTES).map(<[u8]>::to_vec).collect()
}

/// A body that does nothing but give an observation.
fn constants(observed: &[u8]) -> String {
    let (result, memory) = observed.split_first_chunk().unwrap();
    let bytes = memory.iter().map(|byte| format!("i8 {byte}")).collect::<Vec<_>>().join(", ");
    format!("{{\n  store [{BYTES} x i8] [{bytes}], ptr @g\n  ret i64 {}\n}}", i64::from_le_bytes(*result))
}

#[test]
#[cfg_attr(target_endian = "big", ignore = "the modules have LLVM's default layout, which is little-endian")]
fn programs_run_as_under_lli() {
    let (mut tally, options) = (Tally::default(), options("llvm-22", &[]));
    let seeds: Vec<_> = (first_seed()..=first_seed() + pairs_wanted() / 100 + 30).collect();
    for seeds in seeds.chunks(BATCH) {
        let bodies: Vec<_> = seeds.iter().map(|&seed| program::generate(seed)).collect();
        for ((&seed, body), mut observed) in seeds.iter().zip(&bodies).zip(observe(&mut lli(), &bodies)) {
            let (right, mut random) = (constants(&observed), fastrand::Rng::with_seed(seed));
            observed[random.usize(..8 + BYTES)] ^= 1 << random.u8(..8);
            let wrong = constants(&observed);
            // A program that gave poison or UB here would pass the first check alone.
            let checks = [
                (body, &right, Verdict::Correct),
                (&right, body, Verdict::Correct),
                (body, &wrong, Verdict::Incorrect),
            ];
            tally.count("programs");
            for (source, target, expected) in checks {
                let module = format!("{PRELUDE}define i64 @src() {source}\ndefine i64 @tgt() {target}\n");
                match check(&module, &options).map(|results| results[0].verdict) {
                    Ok(verdict) if verdict == expected => tally.count(verdict.name()),
                    Ok(verdict) if !is_decided(verdict) => tally.count("undecided"),
                    other => {
                        tally.disagreements.push(format!("; EXPECT: {expected}\n; Seed {seed}: {other:?}\n{module}"))
                    }
                }
            }
        }
    }
    tally.conclude(&format!("Generated programs against lli, from seed {}", first_seed()));
    assert!(tally.of("undecided") * 20 <= tally.of("programs"), "too many checks are undecided");
}

#[test]
#[cfg_attr(target_endian = "big", ignore = "the modules have LLVM's default layout, which is little-endian")]
fn the_interpreter_prints_what_lli_does() {
    let mut tally = Tally::default();
    let seeds: Vec<_> = (first_seed()..first_seed() + (pairs_wanted() / 50).max(200)).collect();
    for seeds in seeds.chunks(BATCH) {
        let bodies: Vec<_> = seeds.iter().map(|&seed| program::generate(seed)).collect();
        let own = observe(Command::new(env!("CARGO_BIN_EXE_llrefine")).args(["run", "--no-config"]), &bodies);
        for ((seed, own), theirs) in seeds.iter().zip(own).zip(observe(&mut lli(), &bodies)) {
            tally.count("programs");
            tally.disagreements.extend((own != theirs).then(|| format!("; Seed {seed}: {own:?}, and lli {theirs:?}")));
        }
    }
    tally.conclude(&format!("Generated programs in the interpreter against lli, from seed {}", first_seed()));
}
