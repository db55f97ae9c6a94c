//! `--shard` and `llrefine merge`.

use serde_json::Value;

use crate::support::*;

const GATE: &str = "gate c --budget 1000000 --no-cache --format json";

fn sharded() -> Folder {
    let folder =
        Folder::with(&[("c/broken.srctgt.ll", "define"), ("c/hard.srctgt.ll", HARD), ("c/odd.srctgt.ll", UNSUPPORTED)]);
    (0..6).for_each(|index| {
        folder.write(&format!("c/{index}.srctgt.ll"), if index % 3 == 0 { wrong() } else { right() })
    });
    (1..=4).for_each(|index| {
        folder.write(&format!("{index}.json"), folder.run(&format!("{GATE} --shard {index}/4")).stdout)
    });
    folder
}

fn without_times(mut report: Value) -> Value {
    report["results"].as_array_mut().unwrap().iter_mut().for_each(|result| result["seconds"] = 0.into());
    report
}

#[test]
fn four_shards_merged_equal_one_run() {
    let folder = sharded();
    let merged = folder.run("merge 3.json 1.json 4.json 2.json --format json").exits(1);
    assert_eq!(merged.column("verdict").len(), 8);
    assert_eq!(without_times(merged.json()), without_times(folder.run(GATE).json()));
    folder.run("merge 1.json 2.json 3.json 4.json --baseline known --update-baseline").exits(0);
    folder.run(&format!("{GATE} --baseline known")).exits(0);
}

#[test]
fn merge_refuses_shards_that_are_not_one_whole_run() {
    let folder = sharded();
    folder.run("merge 1.json 2.json 4.json").refuses("shard 3/4 is missing");
    folder.run("merge 1.json 2.json 2.json 3.json 4.json").refuses("shard 2/4 is repeated");
    let refuses = |last: String, message| {
        folder.write("last.json", last);
        folder.run("merge 1.json 2.json 3.json last.json").refuses(message);
    };
    refuses(folder.run(&format!("{GATE} --shard 4/5")).stdout, "a different number of shards");
    refuses(folder.run(&format!("{GATE} --shard 4/4 --no-undef-inputs")).stdout, "a different set of options");
    refuses(folder.run(GATE).stdout, "not the report of a run with --shard");
    refuses(folder.read("4.json")[..100].to_owned(), "not a whole JSON report");
    refuses("{\"schema\": 2}".to_owned(), "has schema 2");
    folder.write("c/0.srctgt.ll", right());
    refuses(folder.run(&format!("{GATE} --shard 4/4")).stdout, "a different corpus");
}

#[test]
fn a_shard_may_be_empty_but_must_exist() {
    let folder = Folder::with(&[("c/a.srctgt.ll", &right())]);
    assert_eq!(folder.run(&format!("{GATE} --shard 2/2")).exits(0).column("verdict").len(), 0);
    for shard in ["0/2", "3/2", "1"] {
        folder.run(&format!("{GATE} --shard {shard}")).refuses("expected I/N");
    }
}

#[test]
fn merge_refuses_shards_that_ran_another_opt() {
    let folder = Folder::with(&[("c/a.ll", &increment("f", "")), ("c/b.ll", &increment("g", "")), ("elsewhere/x", "")]);
    let merge = |second: &str| {
        folder.run(&format!("gate c --passes dce --shard 2/2 --report json=2.json {second}")).exits(0);
        folder.run("merge 1.json 2.json")
    };
    ["opt", "other", "elsewhere/opt"].iter().for_each(|name| folder.write_script(name, "cat"));
    folder.run("gate c --passes dce --shard 1/2 --report json=1.json --opt ./opt").exits(0);
    merge("--opt ./other").refuses("a different opt");
    merge("--opt ./opt --opt-arg -x").refuses("a different set of options");
    merge("--opt elsewhere/opt").exits(0).prints("/opt\n");
    folder.write_script("opt", "cat # rebuilt");
    merge("--opt ./opt").refuses("a different opt");
}

#[test]
fn merge_refuses_a_function_that_no_shard_has() {
    let folder = Folder::with(&[("c/a.ll", &increment("f", "")), ("c/b.ll", &increment("g", ""))]);
    let merge = |second: &str| {
        for index in [1, 2] {
            let options = format!("--function f --function {second} --shard {index}/2 --report json={index}.json");
            folder.run(&format!("gate c --passes dce {options}")).exits(0);
        }
        folder.run("merge 1.json 2.json")
    };
    merge("g").exits(0);
    merge("typo").refuses("no function is named @typo");
}
