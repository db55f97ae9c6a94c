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
