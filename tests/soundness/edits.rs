//! Verdicts after small edits: to the target of a real step, and to both sides in ways that mean nothing.
//!
//! The steps are the pairs of `corpus/`, or else each `X.src.ll` and `X.tgt.ll` in the folder `SOUNDNESS_STEPS`.

use fastrand::Rng;
use llrefine::Verdict;
use llrefine_check::{pair_modules, pair_within};
use llrefine_ir::Module;

use crate::referee::{hold, options, verdicts};
use crate::{Tally, corpus, first_seed, is_decided, pairs_wanted, rows};

/// Each changes the meaning of an instruction, either way round.
const SWAPS: &[(&str, &str)] = &[
    ("= add ", "= sub "),
    ("= add i", "= add nsw i"),
    ("= sub i", "= sub nuw i"),
    ("= mul i", "= mul nsw i"),
    ("= shl i", "= shl nuw i"),
    ("= and ", "= xor "),
    ("= or i", "= or disjoint i"),
    ("= lshr ", "= ashr "),
    ("= zext i", "= sext i"),
    ("= zext i", "= zext nneg i"),
    ("= trunc i", "= trunc nuw i"),
    ("= udiv ", "= sdiv "),
    ("= fadd ", "= fsub "),
    ("= fmul ", "= fdiv "),
    ("icmp eq ", "icmp ne "),
    (" ult ", " ule "),
    (" slt ", " sle "),
    (" ugt ", " sgt "),
    (" sgt ", " sge "),
    ("getelementptr i8", "getelementptr inbounds i8"),
    ("= load i", "= load volatile i"),
    ("  store i", "  store volatile i"),
    (", 1\n", ", 2\n"),
    (", 0\n", ", -1\n"),
    (" 0, ", " 1, "),
    (", align 4", ", align 8"),
];

/// Changes one token in the body of the last function whose `define` line has `marker`.
fn edit(text: &str, marker: &str, random: &mut Rng) -> Option<String> {
    let header = text.lines().rfind(|line| line.starts_with("define") && line.contains(marker))?;
    let start = text.rfind(header)? + header.len();
    let body = &text[start..start + text[start..].find("\n}")? + 1];
    let swaps = SWAPS.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    let is_code = |at: usize| !body[..at].rsplit('\n').next().unwrap_or("").contains(';');
    let places: Vec<_> = swaps
        .flat_map(|(old, new)| body.match_indices(old).map(move |(at, _)| (at, old, new)))
        .filter(|it| is_code(it.0))
        .collect();
    let (at, old, new) = random.choice(places)?;
    Some(format!("{}{new}{}", &text[..start + at], &text[start + at + old.len()..]))
}

fn read(text: &str) -> Option<Module> {
    llrefine_llvm::read(text.as_bytes(), "edited").ok()
}

/// Each step's name, its source unless that is in the same module, and its target.
fn steps() -> Vec<(String, Option<String>, String)> {
    let Some(folder) = std::env::var_os("SOUNDNESS_STEPS") else {
        return corpus::files().into_iter().map(|(name, text)| (name, None, text)).collect();
    };
    let paths = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().path().display().to_string());
    let step = |path: String| {
        let [source, target] = ["src", "tgt"]
            .map(|side| std::fs::read_to_string(format!("{}.{side}.ll", path.strip_suffix(".src.ll")?)).ok());
        Some((path, Some(source?), target?))
    };
    paths.filter_map(step).collect()
}

#[test]
fn proofs_of_edited_steps_hold_in_the_interpreter() {
    let (mut tally, steps, options) = (Tally::default(), steps(), options("llvm-22", &[]));
    for seed in first_seed()..first_seed() + pairs_wanted() / 4 {
        let random = &mut Rng::with_seed(seed);
        let (name, source, text) = random.choice(&steps).unwrap();
        let Some(edited) = edit(text, if source.is_some() { "@" } else { "@tgt" }, random) else { continue };
        let Some(target) = read(&edited) else { continue };
        let source = source.as_deref().and_then(read);
        let modules = [source.as_ref().unwrap_or(&target), &target];
        let pairs =
            source.as_ref().map_or_else(|| pair_within(&target), |source| pair_modules(source, &target)).unwrap();
        let changed = edited.lines().zip(text.lines()).find(|(new, old)| new != old);
        let case = || format!("; Seed {seed}: {name}, with {changed:?}");
        match verdicts(modules, &pairs, &options) {
            Ok(results) => pairs
                .iter()
                .zip(&results)
                .for_each(|(pair, result)| _ = hold(modules, pair, (result, &options), &mut tally, case)),
            Err(error) => tally.disagreements.push(format!("; {error}\n{}", case())),
        }
    }
    tally.conclude("Steps with an edited target");
    assert!(tally.of("correct") > 0 && tally.of("incorrect") > 0);
}

#[test]
fn a_changed_token_defeats_the_identity_rule() {
    let (mut tally, files) = (Tally::default(), corpus::files());
    for seed in first_seed()..first_seed() + pairs_wanted() {
        let random = &mut Rng::with_seed(seed);
        let (name, text) = random.choice(&files).unwrap();
        let Some((old, new)) = read(text).zip(edit(text, "@tgt", random).as_deref().and_then(read)) else { continue };
        for function in new.functions.iter().filter(|it| it.is_definition()) {
            let original = old.function(&function.name).unwrap();
            // LLVM's printer is the judge of whether anything has changed.
            if function.instructions().zip(original.instructions()).any(|(new, old)| new.text != old.text) {
                tally.count("edited functions");
                if llrefine_ir::change::same_code(original, function) {
                    tally.disagreements.push(format!("; Seed {seed}: {name} @{}", function.name));
                }
            }
        }
    }
    tally.conclude("Functions with one token changed");
    assert!(tally.of("edited functions") * 10 > pairs_wanted());
}

fn verdict(texts: &[String; 2]) -> Option<Verdict> {
    let (source, target) = read(&texts[0]).zip(read(&texts[1]))?;
    let results =
        verdicts([&source, &target], &pair_modules(&source, &target).unwrap(), &options("llvm-22", &[])).unwrap();
    results.iter().find(|it| it.function == "f").map(|it| it.verdict)
}

#[test]
fn names_and_dead_code_reverse_no_verdict() {
    let dead = [
        "%dead = mul nsw i8 %x, %y",
        "%dead = alloca i32",
        "%dead = freeze i8 poison",
        "br i1 false, label %never, label %live\nnever:\nstore i8 1, ptr null\nunreachable\nlive:",
    ];
    let mut tally = Tally::default();
    for seed in first_seed()..first_seed() + pairs_wanted() / 6 {
        let (texts, random) = (rows::generate(seed), &mut Rng::with_seed(!seed));
        let Some(usual) = verdict(&texts).filter(|&it| is_decided(it)) else { continue };
        let (mut renamed, mut padded, side) = (texts.clone(), texts.clone(), random.usize(..2));
        renamed[side] = renamed[side].replace("%v", "%other").replace("%x", "%first").replace("entry:", "start:");
        padded[side] = padded[side]
            .replace("%a = alloca [2 x i8]\n", &format!("%a = alloca [2 x i8]\n{}\n", random.choice(dead).unwrap()));
        for (change, texts) in [("renaming", renamed), ("dead code", padded)] {
            match verdict(&texts).unwrap() {
                verdict if verdict == usual => tally.count(format!("{change}: the same verdict")),
                verdict if !is_decided(verdict) => tally.count(format!("{change}: undecided")),
                verdict => {
                    tally.disagreements.push(format!("; Seed {seed}: {verdict} after {change}\n{}", texts.concat()))
                }
            }
        }
    }
    tally.conclude("Generated pairs, renamed and with dead code");
    assert!(tally.of("renaming: undecided") * 20 < tally.of("renaming: the same verdict"));
    assert!(tally.of("dead code: undecided") * 10 < tally.of("dead code: the same verdict"));
}
