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
    folder.run("gate c --baseline known --format sarif").exits(0).prints("\"suppressions\"");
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
