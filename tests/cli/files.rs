//! Writing a report or a baseline loses nothing.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::*;

fn shell(folder: &Folder, script: &str) -> Run {
    Run::of(folder.program("sh").args(["-c", script, BINARY]))
}

#[test]
fn an_update_through_a_link_is_all_or_nothing() {
    let old = "{\"llrefine_baseline\":1}\n";
    let folder = Folder::with(&[("ci/known", old)]);
    (0..40).for_each(|index| folder.write(&format!("c/{index}.srctgt.ll"), wrong()));
    symlink("ci/known", folder.path("link")).unwrap();
    let update = "gate c --no-cache --baseline link --update-baseline";
    shell(&folder, &format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {update}")).refuses("cannot write link");
    assert_eq!(folder.read("ci/known"), old);
    folder.run(update).exits(0);
    assert_eq!((folder.path("link").is_symlink(), folder.read("ci/known").lines().count()), (true, 41));
}

#[test]
fn a_report_to_a_stream_is_appended() {
    let folder = Folder::with(&[("a.ll", &right())]);
    for redirection in ["/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/3 3>>log", "log >>log"] {
        folder.write("log", "earlier\n");
        shell(&folder, &format!("\"$0\" check a.ll --report junit={redirection}")).exits(0);
        let log = folder.read("log");
        assert!(log.starts_with("earlier\n") && log.ends_with("</testsuites>\n"), "{redirection}: {log}");
    }
    shell(&folder, "{ \"$0\" check a.ll --report junit=/dev/stdout; echo later; } >log").exits(0);
    let log = folder.read("log");
    assert!(log.starts_with("@src: correct") && log.ends_with("</testsuites>\nlater\n"), "{log}");
}

#[test]
fn a_replaced_file_keeps_its_mode() {
    let folder = Folder::with(&[("a.ll", &right()), ("out", "old")]);
    fs::set_permissions(folder.path("out"), fs::Permissions::from_mode(0o664)).unwrap();
    shell(&folder, "umask 077; \"$0\" check a.ll --report json=out").exits(0);
    assert_eq!(folder.path("out").metadata().unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn a_signal_during_a_write_leaves_only_the_old_file() {
    let folder = Folder::with(&[("a.ll", &right()), ("out/a.html", "old")]);
    // The page is larger than the limit, so writing it raises SIGXFSZ.
    assert_eq!(shell(&folder, "ulimit -c 0; ulimit -f 4; exec \"$0\" check a.ll --report html=out/a.html").code, None);
    assert_eq!((folder.read("out/a.html").as_str(), folder.path("out").read_dir().unwrap().count()), ("old", 1));
}

#[test]
fn an_output_never_overwrites_an_input() {
    let files = [
        ("c/a.src.ll", increment("f", "")),
        ("c/a.tgt.ll", increment("f", "nsw")),
        ("pair.ll", wrong()),
        ("known", "{\"llrefine_baseline\":1}\n".to_owned()),
        ("llrefine.toml", "version = 1".to_owned()),
    ];
    let folder = Folder::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    symlink("c/a.tgt.ll", folder.path("link")).unwrap();
    folder.run("gate c --shard 1/1 --report json=shard.json").exits(1);
    let commands = [
        "check pair.ll --report json=./c/../pair.ll",
        "check pair.ll --report json=llrefine.toml",
        "gate c --report json=link",
        "gate c --baseline known --report json=known",
        "gate c --baseline new --update-baseline --report json=new",
        "gate c --report json=out --report html=out",
        "compare c --axis nonnull --report json=c/a.src.ll",
        "merge shard.json --report html=shard.json",
        "reduce pair.ll -o pair.ll",
        "reduce c/a.src.ll -o c/a.ll",
    ];
    for command in commands {
        folder.run(command).refuses("it would overwrite");
    }
    shell(&folder, "\"$0\" check - --report json=pair.ll <pair.ll").refuses("it would overwrite");
    folder.run("alive-tv pair.ll -o pair.ll").exits(255);
    files.iter().for_each(|(name, text)| assert_eq!(&folder.read(name), text));
}
