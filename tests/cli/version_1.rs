//! The configuration, baseline and reports in `version-1/` are as llrefine 0.1.0 took and wrote them.

use crate::support::*;

fn checkout() -> Folder {
    let folder = Folder::with(&[]);
    Run::of(folder.program("cp").arg("-r").arg(project().join("tests/cli/version-1/.")).arg(".")).exits(0);
    folder
}

#[test]
fn the_configuration_and_the_baseline_still_open_and_an_update_upgrades_the_baseline() {
    let folder = checkout();
    let run = folder.run("gate c --format json").exits(0);
    assert!(run.stderr.contains("2 known failures may have changed unnoticed"), "{}", run.stderr);
    let (settings, old) = (&run.json()["settings"], folder.read("shard-1.json"));
    let old: serde_json::Value = serde_json::from_str(&old).unwrap();
    // The configuration names a preset, which has since gained a setting.
    assert_eq!(settings["spec"].as_str().unwrap().replace("undef=whole,", ""), old["settings"]["spec"]);
    for key in ["timeout", "budget", "unroll", "memory_limit", "undef_inputs", "allow"] {
        assert_eq!(settings[key], old["settings"][key], "{key}");
    }

    let update = folder.run("gate c --update-baseline --format json").exits(0);
    assert_eq!(update.json()["fixed"], serde_json::json!([]));
    let known = folder.read("known.jsonl");
    let [header, line, function] = known.lines().collect::<Vec<_>>()[..] else { panic!("{known}") };
    assert_eq!(header, r#"{"llrefine_baseline":2}"#);
    assert!(line.contains(r#""passes":"no-such-pass","failure":"#) && function.contains("digest"), "{known}");
    assert_eq!(folder.run("gate c").exits(0).stderr, "");
}

#[test]
fn an_update_of_part_of_the_corpus_keeps_the_other_old_entries() {
    let folder = checkout();
    folder.run("gate c/wrong.srctgt.ll --update-baseline").exits(0);
    assert!(folder.read("known.jsonl").contains("{\"file\":\"c/test.ll\"}\n"));
    folder.run("gate c").exits(0);
}

#[test]
fn the_reports_still_merge_whole() {
    let folder = checkout();
    let merged = folder.run("merge shard-1.json shard-2.json --format json").exits(0).json();
    let mut count = 0;
    for shard in ["shard-1.json", "shard-2.json"] {
        let old: serde_json::Value = serde_json::from_str(&folder.read(shard)).unwrap();
        for list in ["results", "unusable"] {
            for old in old[list].as_array().unwrap() {
                let is_kept =
                    |new: &serde_json::Value| old.as_object().unwrap().iter().all(|(key, it)| new[key] == *it);
                assert!(merged[list].as_array().unwrap().iter().any(is_kept), "{old}");
                count += 1;
            }
        }
    }
    assert_eq!(count, 6);
}
