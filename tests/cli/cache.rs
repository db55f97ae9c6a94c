//! The cache.

use std::fs;
use std::path::PathBuf;

use crate::support::*;

fn cache_files(folder: &Folder) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder.path(".cache/llrefine")).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

fn cached(folder: &Folder, options: &str) -> Vec<String> {
    folder.run(&format!("gate c --format json {options}")).column("cached")
}

#[test]
fn whatever_can_change_a_verdict_is_in_the_key() {
    let folder = Folder::with(&[("c/a.srctgt.ll", NEEDS_UB)]);
    let changes = [
        "",
        "--semantics nonnull=ub",
        "--timeout 50",
        "--budget 10000000",
        "--unroll 3",
        "--memory-limit 999",
        "--no-undef-inputs",
        "--no-poison-inputs",
    ];
    for options in changes {
        assert_eq!([cached(&folder, options), cached(&folder, options)], [["false"], ["true"]], "{options}");
    }
    assert_eq!(cached(&folder, "--no-cache"), ["false"]);
    assert_eq!(cached(&folder, "--semantics select=either-arm --jobs 3"), ["true"]);
    folder.write("c/a.srctgt.ll", right());
    assert_eq!(folder.run("gate c --format json").exits(0).column("cached"), ["false"]);
}

#[test]
fn a_rebuilt_opt_is_run_again() {
    let folder = Folder::with(&[("c/a.ll", &increment("f", ""))]);
    folder.write_script("opt", "cat");
    folder.run("gate c --passes p --opt ./opt").exits(0);
    folder.write_script("opt", "sed 's/add/add nsw/'");
    folder.run("gate c --passes p --opt ./opt").exits(1);
}

#[test]
fn a_damaged_entry_is_a_miss() {
    let folder = Folder::with(&[("c/a.srctgt.ll", &wrong())]);
    let damages: [fn(String) -> String; 3] = [
        |text| text.replace("\"incorrect\"", "\"correct\""),
        |text| text[..text.len() - 9].to_owned(),
        |_| "\0\0".into(),
    ];
    folder.run("gate c").exits(1);
    for damage in damages {
        let [file] = &cache_files(&folder)[..] else { panic!() };
        fs::write(file, damage(fs::read_to_string(file).unwrap())).unwrap();
        assert_eq!(folder.run("gate c --format json").exits(1).column("cached"), ["false"]);
        assert_eq!(cached(&folder, ""), ["true"]);
    }
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_a_warning() {
    let folder = Folder::with(&[("c/a.srctgt.ll", &right()), ("file", "")]);
    assert!(folder.run("gate c --cache file").exits(0).stderr.starts_with("warning: cannot write the cache"));
}

#[test]
fn concurrent_runs_share_it() {
    let folder = Folder::with(&[]);
    (0..20).for_each(|index| folder.write(&format!("c/{index}.srctgt.ll"), format!("; {index}\n{}", wrong())));
    let runs = [(); 3].map(|()| folder.command("gate c --format json").spawn().unwrap());
    for run in runs {
        assert_eq!(Run::from(run.wait_with_output().unwrap()).exits(1).column("verdict"), ["incorrect"; 20]);
    }
    assert_eq!(cached(&folder, ""), ["true"; 20]);
}

#[test]
fn a_killed_run_loses_nothing_that_it_finished() {
    let folder = Folder::with(&[("c/a.srctgt.ll", &right()), ("c/b.srctgt.ll", &wrong()), ("c/z.srctgt.ll", HARD)]);
    let mut run = folder.command("gate c --jobs 1 --timeout 1000").spawn().unwrap();
    eventually("it has reached the last file", || (cache_files(&folder).len() == 3).then_some(()));
    run.kill().unwrap();
    run.wait().unwrap();
    folder.write("c/z.srctgt.ll", UNSUPPORTED);
    assert_eq!(cached(&folder, "--timeout 1000"), ["true", "true", "false"]);
}

#[test]
fn an_unknown_can_be_retried() {
    let folder = Folder::with(&[("c/a.srctgt.ll", &right()), ("c/z.srctgt.ll", HARD)]);
    assert_eq!(cached(&folder, "--budget 100000"), ["false", "false"]);
    assert_eq!(cached(&folder, "--budget 100000"), ["true", "true"]);
    assert_eq!(cached(&folder, "--budget 100000 --retry-unknown"), ["true", "false"]);
}

#[test]
fn what_was_used_least_recently_is_evicted_and_nothing_else() {
    let folder = Folder::with(&[("c/a.srctgt.ll", &right()), (".cache/llrefine/v1/00/notes", "mine")]);
    let long_ago = |path: &PathBuf, seconds| {
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        fs::File::open(path).unwrap().set_modified(time).unwrap();
    };
    folder.run("gate c").exits(0);
    cache_files(&folder).iter().for_each(|path| long_ago(path, 1));
    let stale = [1, 2].map(|age| folder.path(&format!(".cache/llrefine/v1/00/{age:062}")));
    for (path, seconds) in stale.iter().zip([2, 3]) {
        fs::File::create(path).unwrap().set_len(400 << 20).unwrap();
        long_ago(path, seconds);
    }
    folder.write("c/b.srctgt.ll", wrong());
    assert_eq!(cached(&folder, ""), ["true", "false"]);
    assert_eq!(stale.each_ref().map(|path| path.exists()), [false, true]);
    folder.write("c/c.srctgt.ll", UNSUPPORTED);
    assert_eq!(cached(&folder, "--cache-limit 1"), ["true", "true", "false"]);
    assert_eq!((stale[1].exists(), folder.read(".cache/llrefine/v1/00/notes")), (false, "mine".to_owned()));
}
