//! The meaning of each operation, checked against LLVM's constant folder, this processor and this C library.

mod coverage;
mod float;
mod integer;
mod library;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use llrefine_check::{FunctionResult, Options, Pair, Verdict, check};
use llrefine_ir::Module;
use llrefine_semantics::Registry;

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[usize::try_from(self.next() >> 40).unwrap() % items.len()]
    }

    fn bits(&mut self, width: u32) -> u128 {
        (u128::from(self.next()) << 64 | u128::from(self.next())) >> (128 - width)
    }
}

/// The output of one of LLVM's tools on a module.
fn run_tool(name: &str, arguments: &[&str], module: &str) -> Vec<u8> {
    let mut command = Command::new(Path::new(llrefine_llvm::TOOLS).join(name));
    let mut child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{name} failed");
    output.stdout
}

fn read(module: impl AsRef<[u8]>) -> Module {
    llrefine_llvm::read(module.as_ref(), "test").unwrap_or_else(|error| panic!("{error}"))
}

fn judge(source: &Module, target: &Module, name: &str) -> FunctionResult {
    let mut options = Options::new(Registry::builtin().parse("llvm-22").unwrap());
    (options.timeout, options.always_check_vacuity) = (Duration::from_secs(600), true);
    check(source, target, &Pair { source: name.into(), target: name.into() }, &options)
}

/// What is wrong, unless the target refines the source and the source is defined.
fn objection(source: &Module, target: &Module, name: &str) -> Option<String> {
    let result = judge(source, target, name);
    (result.verdict != Verdict::Correct || result.vacuous)
        .then(|| format!("{name}: {}: {}", result.verdict, result.reason))
}

/// Computations on constants, each beside a reference that LLVM folds. The two must refine each other.
#[derive(Default)]
struct Folds {
    /// Ours, and the references.
    modules: [String; 2],
    names: Vec<String>,
}

impl Folds {
    /// One function for each side. Each runs its template on every row of `inputs`, and returns the results `%r`.
    ///
    /// A template's instructions end with `;`, and `$0`, `$1` and `$2` stand for the inputs.
    fn add(&mut self, name: &str, result: &str, templates: [&str; 2], inputs: &[Vec<String>]) {
        for (part, rows) in inputs.chunks(64).enumerate() {
            let (name, ty) = (format!("{name} {part}"), format!("[{} x {result}]", rows.len()));
            for (module, template) in self.modules.iter_mut().zip(templates) {
                writeln!(module, "define {ty} @\"{name}\"() {{\n%all0 = select i1 true, {ty} poison, {ty} poison")
                    .unwrap();
                for (index, row) in rows.iter().enumerate() {
                    let code = template.replace('%', &format!("%v{index}.")).replace(';', "\n");
                    let code =
                        row.iter().enumerate().fold(code, |code, (at, input)| code.replace(&format!("${at}"), input));
                    writeln!(
                        module,
                        "{code}\n%all{} = insertvalue {ty} %all{index}, {result} %v{index}.r, {index}",
                        index + 1
                    )
                    .unwrap();
                }
                writeln!(module, "ret {ty} %all{}\n}}", rows.len()).unwrap();
            }
            self.names.push(name);
        }
    }

    fn assert_agree(&self) {
        self.assert_refined(true);
    }

    /// Asserts that the folded constants refine ours, and perhaps the reverse.
    fn assert_refined(&self, both_ways: bool) {
        let ours = read(&self.modules[0]);
        let folded = read(run_tool("opt", &["-passes=instsimplify"], &self.modules[1]));
        let faults = self.names.iter().filter_map(|name| match folded.function(name).unwrap().instructions().count() {
            1 => objection(&ours, &folded, name).or_else(|| both_ways.then(|| objection(&folded, &ours, name))?),
            _ => Some(format!("{name}: LLVM does not fold the reference")),
        });
        let faults: Vec<_> = faults.collect();
        assert!(!self.names.is_empty() && faults.is_empty(), "{faults:#?}");
    }
}

/// Asserts that each function of a module gives here what it gives under `lli`.
///
/// Each is listed with its result type and that type's size in bytes.
fn assert_runs_alike(module: &str, functions: &[(String, String, usize)]) {
    let mut driver = format!(
        "{module}\ndeclare i64 @write(i32, ptr, i64)\ndefine i32 @main() {{\n%out = alloca [64 x i8], align 64\n"
    );
    for (index, (name, ty, size)) in functions.iter().enumerate() {
        writeln!(driver, "%r{index} = call {ty} @\"{name}\"()\nstore {ty} %r{index}, ptr %out").unwrap();
        writeln!(driver, "call i64 @write(i32 1, ptr %out, i64 {size})").unwrap();
    }
    let mut output = run_tool("lli", &["-O0"], &(driver + "ret i32 0\n}")).into_iter();
    let mut observed = String::new();
    for (name, ty, size) in functions {
        let bytes: Vec<_> = output.by_ref().take(*size).map(|byte| format!("i8 {byte}")).collect();
        let value = format!("bitcast <{size} x i8> <{}> to {ty}", bytes.join(", "));
        writeln!(observed, "define {ty} @\"{name}\"() {{\n%r = {value}\nret {ty} %r\n}}").unwrap();
    }
    let (ours, observed) = (read(module), read(observed));
    let fault =
        |(name, ..): &(String, _, _)| objection(&ours, &observed, name).or_else(|| objection(&observed, &ours, name));
    let faults: Vec<_> = functions.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}
