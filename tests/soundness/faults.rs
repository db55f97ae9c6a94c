//! A check on the generator and the referee: with the encoder made blind to a construct, they must find a wrong proof.

use llrefine::Verdict;
use llrefine_check::pair_modules;

use crate::referee::{hold, options, verdicts};
use crate::{Tally, rows};

const MOST_SEEDS: u64 = 200_000;

/// What is hidden from the encoder: on each line that has the first text, these texts.
const FAULTS: &[(&str, &str, &[&str])] = &[
    (
        "attributes on intrinsics",
        "@llvm.mem",
        &["nonnull", "align 2", "readonly", "dereferenceable(2)", "memory(read)"],
    ),
    ("type tags", "!tbaa", &[", !tbaa !6", ", !tbaa !7", ", !tbaa !8"]),
    ("alias scopes", "!11", &[", !noalias !11", ", !alias.scope !11"]),
    ("exceptions", "define", &["nounwind"]),
    ("fast-math flags", "half", &["nnan", "ninf"]),
];

#[test]
fn a_blind_encoder_is_caught() {
    let (mut tally, options) = (Tally::default(), options("llvm-22", &[]));
    for (fault, marker, hidden) in FAULTS {
        let hide = |line: &str| {
            let hidden = hidden.iter().filter(|_| line.contains(marker));
            hidden.fold(format!("{line}\n"), |line, text| line.replace(text, ""))
        };
        let is_caught = |seed| {
            let texts = rows::generate(seed);
            let blinded = texts.each_ref().map(|text| text.lines().map(hide).collect::<String>());
            if texts == blinded {
                return false;
            }
            let read = |texts: &[String; 2]| texts.each_ref().map(|it| llrefine_llvm::read(it.as_bytes(), "generated"));
            let ([Ok(source), Ok(target)], [Ok(old), Ok(new)]) = (read(&texts), read(&blinded)) else { return false };
            let pairs = pair_modules(&old, &new).unwrap();
            let results = verdicts([&old, &new], &pairs, &options).unwrap();
            let (pair, result) = pairs.iter().zip(&results).find(|it| it.0.source == "f").unwrap();
            let mut own = Tally::default();
            if result.verdict == Verdict::Correct {
                hold([&source, &target], pair, (result, &options), &mut own, String::new);
            }
            tally.count(format!("{fault}: pairs until the first wrong proof"));
            !own.disagreements.is_empty()
        };
        assert!((1..MOST_SEEDS).any(is_caught), "no pair shows the lack of {fault}");
    }
    tally.conclude("An encoder that is blind to one construct");
}
