//! `llrefine distinguish`.

use crate::support::*;

#[test]
fn every_two_variants_of_every_axis_have_a_witness_that_the_gate_confirms() {
    for axis in llrefine::Registry::builtin().axes() {
        for (index, one) in axis.variants.iter().enumerate() {
            for other in &axis.variants[index + 1..] {
                let (folder, name) = (Folder::with(&[]), &axis.name);
                let specs = format!("{name}={} {name}={}", one.name, other.name);
                // A counterexample that needs a partly undef input, or spare bits that are set, gives `unknown`.
                if ["undef=on undef=whole", "odd-stores=unspecified odd-stores=zero-extend"].contains(&&*specs) {
                    continue;
                }
                folder.run(&format!("distinguish {specs} --first --time-limit 3600 --save found")).exits(0);
                let verdicts = folder.run("gate found --format json").exits(0).column("verdict");
                assert_eq!(verdicts[..2], ["correct", "incorrect"]);
            }
        }
    }
}

#[test]
fn it_searches_both_directions() {
    let folder = Folder::with(&[("llrefine.toml", "[presets]\nstrict = \"range=ub\"")]);
    let found = folder.run("distinguish llvm-22 strict --time-limit 3600 --format json").exits(0).json();
    let [first, second] = [0, 1].map(|side| found["witnesses"][side].as_str().unwrap());
    assert!(first.contains("; EXPECT(llvm-22): correct\n; EXPECT(range=ub): incorrect\n"), "{first}");
    assert!(second.contains("; EXPECT(range=ub): correct\n; EXPECT(llvm-22): incorrect\n"), "{second}");
}

#[test]
fn each_reading_of_nofree_allows_something_that_the_other_forbids() {
    let run = Folder::with(&[]).run("distinguish nofree=strong nofree=weak --time-limit 3600 --format json");
    let found = run.exits(0).json();
    assert!([0, 1].iter().all(|side| found["witnesses"][side].as_str().is_some_and(|it| it.contains("nofree"))));
}

#[test]
fn without_a_witness_it_says_how_far_it_searched() {
    let folder = Folder::with(&[]);
    let run = folder.run("distinguish llvm-22 deref-scope=entry --max-size 1 --time-limit 3600").exits(3);
    run.prints("Nothing was found that llvm-22 allows and deref-scope=entry forbids").prints("all up to size 1");
    folder.run("distinguish llvm-22 nonnull=poison").refuses("the two semantics are the same");
    folder.run("distinguish llvm-22 nonnull=maybe").refuses("`maybe`");
}
