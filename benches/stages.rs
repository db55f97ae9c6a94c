//! The cost of lowering, rewriting and evaluation, on one long chain of arithmetic.

use std::fmt::Write;
use std::hint::black_box;

use criterion::{Criterion, Throughput};
use llrefine_smt::{Bv, Evaluator, Model, Sort, Term, Terms};

const LENGTH: u32 = 1000;

fn module() -> String {
    let mut text = String::from("define i32 @f(i32 %v0, i32 %y) {\n");
    for (index, op) in (0..LENGTH).zip(["add nsw", "xor", "mul", "or"].iter().cycle()) {
        writeln!(text, "  %v{} = {op} i32 %v{index}, %y", index + 1).expect("a string takes any text");
    }
    text + &format!("  ret i32 %v{LENGTH}\n}}\n")
}

fn chain(t: &Terms) -> Term {
    let [x, y] = ["x", "y"].map(|name| t.var(name, Sort::Bv(32)));
    (0..LENGTH).fold(x, |value, index| {
        let constant = t.int(32, index.into());
        match index % 4 {
            0 => t.add(value, constant),
            1 => t.bvxor(value, y),
            2 => t.mul(value, y),
            _ => t.ite(t.ult(value, y), constant, value),
        }
    })
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("stages");
    group.throughput(Throughput::Elements(LENGTH.into()));

    let text = module();
    group.bench_function("lowering", |bench| {
        bench.iter(|| llrefine_llvm::read(black_box(text.as_bytes()), "chain").expect("the module is valid"))
    });
    group.bench_function("rewriting", |bench| bench.iter(|| chain(&Terms::default())));
    let terms = Terms::default();
    let mut evaluator = Evaluator::new(&terms, &[chain(&terms)]);
    group.bench_function("evaluation", |bench| {
        bench.iter(|| evaluator.run(&mut Model::default(), &mut |_| black_box(Bv::new(32, 12_345))))
    });
    group.finish();
}
