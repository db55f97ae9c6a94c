//! A planted miscompile appears in every format, and its odd names stay text.

use serde_json::Value;

use crate::support::*;

const NAME: &str = "<script>x</script>|`&%,::]]>";
const FILE: &str = "c/a <b>,\n::c.src.ll";

fn planted() -> Folder {
    let name = format!("\"{NAME}\"");
    let target = FILE.replace(".src.", ".tgt.");
    Folder::with(&[("c/fine.srctgt.ll", &right()), (FILE, &increment(&name, "")), (&target, &increment(&name, "nsw"))])
}

#[test]
fn a_miscompile_fails_the_gate_in_every_format_and_passes_once_baselined() {
    let folder = planted();
    for format in ["text", "json", "junit", "sarif", "github", "markdown", "html"] {
        let run = folder.run(&format!("gate c --no-cache --format {format} --report {format}=out/{format}"));
        let run = run.exits(1).prints("incorrect").prints("127");
        assert_eq!(folder.read(&format!("out/{format}")), run.stdout);
    }
    folder.run("gate c --baseline known --update-baseline").exits(0);
    folder.run("gate c --baseline known").exits(0).prints("The gate passes: 1 as expected, 1 in the baseline");
    folder.run("gate c --baseline known --format junit").exits(0).prints("failures=\"0\"").prints("<skipped");
}

#[test]
fn names_stay_text() {
    let folder = planted();
    let render = |format: &str| folder.run(&format!("gate c --format {format}"));
    assert_eq!((&render("json").column("function")[0][..], &render("json").column("file")[0][..]), (NAME, FILE));
    render("text").prints("failed c/a <b>,\\n::c.src.ll:1: @<script>");

    let junit = render("junit").stdout;
    let junit = roxmltree::Document::parse(&junit).unwrap();
    let failure = junit.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.parent().unwrap().attribute("name").unwrap(), format!("@{NAME}"));

    let sarif = render("sarif").json();
    let [result] = &sarif["runs"][0]["results"].as_array().unwrap()[..] else { panic!("{sarif}") };
    let location: &Value = &result["locations"][0]["physicalLocation"];
    assert_eq!([&result["ruleId"], &result["level"]], ["incorrect", "error"]);
    assert_eq!(location["artifactLocation"]["uri"], "c/a%20%3Cb%3E%2C%0A%3A%3Ac.src.ll");

    let github = render("github")
        .prints("::error file=c/a <b>%2C%0A%3A%3Ac.src.ll,line=1,title=@<script>x</script>|`&%25%2C%3A%3A");
    assert_eq!(github.stdout.lines().filter(|line| line.starts_with("::")).count(), 1);

    render("markdown").prints(&format!("### `` @{NAME} `` in `c/a <b>,\\n::c.src.ll:1` is incorrect"));
    folder.run("compare c --axis nonnull --format markdown").prints("@<script>x</script>\\|`&%,::]]> `` | incorrect |");
    for html in [render("html"), folder.run("compare c --axis nonnull --format html")] {
        assert_eq!((html.stdout.matches("<script>").count(), html.stdout.contains("a <b>")), (1, false));
    }
}

#[test]
fn sarif_has_what_github_reads_and_no_known_failure() {
    let folder = Folder::with(&[("a.srctgt.ll", &wrong()), ("b.srctgt.ll", &wrong()), ("c.srctgt.ll", "define")]);
    let sarif = |options: &str| folder.run(&format!("gate . --format sarif {options}")).json()["runs"][0].take();
    let hashes = || -> std::collections::BTreeSet<_> {
        let hash = |it: &Value| it["partialFingerprints"]["primaryLocationLineHash"].as_str().unwrap().to_owned();
        sarif("")["results"].as_array().unwrap().iter().map(hash).collect()
    };
    let before = hashes();
    folder.write("a.srctgt.ll", format!("\n\n{}", wrong()));
    assert_eq!((before.len(), hashes()), (3, before));
    for rule in sarif("")["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!(rule["fullDescription"]["text"].is_string() && rule["help"]["text"].is_string(), "{rule}");
    }
    assert_eq!(sarif("--baseline known --update-baseline")["results"], serde_json::json!([]));
}

#[test]
fn markdown_fits_a_job_summary_and_says_what_it_left_out() {
    let module =
        |flag| (0..120).map(|index| increment(&format!("f{index}{}", "x".repeat(1000)), flag)).collect::<String>();
    let folder = Folder::with(&[]);
    for index in 0..10 {
        folder.write(&format!("{index}.src.ll"), module(""));
        folder.write(&format!("{index}.tgt.ll"), module("nsw"));
    }
    for command in ["gate .", "compare . --axis nonnull --cache cache"] {
        let page = folder.run(&format!("{command} --format markdown")).stdout;
        assert!((500_000..1 << 20).contains(&page.len()), "{}", page.len());
        assert!(page.lines().last().unwrap().contains("Left out to fit a job summary"));
        assert_eq!(page.matches("```").count() % 2, 0);
    }
}
