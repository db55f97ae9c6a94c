//! Tests that need other programs: the HTML page in Chromium, builds with Clang, and the GNU parallel recipe.

mod build;
mod commands;
mod older;
#[path = "../support/mod.rs"]
mod support;

use std::os::unix::fs::MetadataExt;

use support::*;

/// Opens a page in headless Chromium, runs a script in it, and returns what the script passed to `say`.
fn in_browser(folder: &Folder, page: &str, script: &str) -> Vec<String> {
    let harness = format!(
        "<script>const said = [], say = (x) => said.push(x), $ = (query) => document.querySelector(query);
         const visible = (query) => [...document.querySelectorAll(query)].filter((it) => it.checkVisibility());
         {script}
         document.body.textContent = 'SAID' + said.join(';') + 'SAID';</script></body>"
    );
    folder.write("page.html", page.replace("</body>", &harness));
    let mut chromium = folder.program(std::env::var_os("CHROMIUM").unwrap_or_else(|| "chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]);
    chromium.args(["--disable-component-update", "--disable-sync", "--user-data-dir=profile", "--dump-dom"]);
    // Chromium refuses to start its sandbox as root.
    if folder.path("page.html").metadata().unwrap().uid() == 0 {
        chromium.arg("--no-sandbox");
    }
    let dom = Run::of(chromium.arg(folder.path("page.html"))).exits(0).stdout;
    let said = dom.split_once("<body>SAID").unwrap_or_else(|| panic!("the script did not finish:\n{dom}")).1;
    said.split("SAID").next().unwrap().split(';').map(str::to_owned).collect()
}

fn corpus() -> Folder {
    let named = wrong().replace("@src", "@\"src_<img src=x>\"").replace("@tgt", "@\"tgt_<img src=x>\"");
    Folder::with(&[("c/fine.srctgt.ll", &right()), ("c/planted.srctgt.ll", &named), ("c/reading.srctgt.ll", NEEDS_UB)])
}

#[test]
fn the_gate_page_filters_and_opens_its_results() {
    let folder = corpus();
    let script = "
        say(visible('.chart div').length); say(visible('.item').length); say(document.images.length);
        $('[value=incorrect]').click(); say($('#shown').value); $('[value=incorrect]').click();
        $('#notable').click(); say($('#shown').value);
        $('#search').value = 'PLANTED'; $('#search').dispatchEvent(new Event('input', { bubbles: true }));
        say(visible('.item').length); say(visible('mark').length);
        visible('summary')[0].click(); say(visible('mark').some((mark) => mark.textContent === 'nsw'));
        const [source, target] = visible('.sides:last-child > div').slice(-2).map((side) => side.getBoundingClientRect());
        say(source.width > 0 && (source.top === target.top || innerWidth < 900));
        say(performance.getEntriesByType('resource').length);";
    let said = in_browser(&folder, &folder.run("gate c --format html").exits(1).stdout, script);
    assert_eq!(said, ["2", "3", "0", "1 of 3", "2 of 3", "1", "0", "true", "true", "0"]);
}

#[test]
fn a_cell_of_the_matrix_opens_its_evidence() {
    let folder = corpus();
    let script = "
        const [poison, ub] = visible('#matrix button');
        say(visible('.cell').length);
        poison.click(); say(visible('.cell')[0].innerText.includes('Counterexample'));
        ub.click(); say(visible('.cell').map((cell) => cell.querySelector('p').textContent.split(':')[0]));
        ub.click(); say(visible('.cell').length);
        $('#notable').click(); say($('#shown').value);";
    let said = in_browser(&folder, &folder.run("compare c --axis nonnull --format html").exits(0).stdout, script);
    assert_eq!(said, ["0", "true", "correct under nonnull=ub", "0", "1 of 3"]);
}

#[test]
fn the_page_of_a_build_has_a_cell_for_each_function_and_pass() {
    let (folder, plug_in) = build::project_with_plug_in();
    let script = "
        const passes = [...document.querySelectorAll('#grid th')].map((cell) => cell.textContent);
        say(visible('#grid .item').length); say($('#shown').value); say(visible('#grid .cell').length);
        const [broken, ...others] = visible('#grid button.incorrect');
        say(others.length); say(passes[broken.parentElement.cellIndex]); say(broken.closest('tr').querySelector('code').textContent);
        say(getComputedStyle(broken).backgroundColor !== getComputedStyle($('#grid button.correct')).backgroundColor);
        broken.click(); say(visible('#grid .gone')[0].textContent.includes('udiv')); say(visible('#grid .new')[0].textContent.includes('sdiv'));
        $('[value=correct]').click(); say(visible('#grid .item').length);";
    let run = folder.run(&format!("check src/shapes.c --clang-arg=-fpass-plugin={plug_in} --format html")).exits(1);
    assert_eq!(
        in_browser(&folder, &run.stdout, script),
        ["3", "3 of 3", "0", "0", "Signing", "mean", "true", "true", "true", "2"]
    );
}

#[test]
fn the_gnu_parallel_recipe_gives_the_verdicts_of_one_run() {
    let folder = corpus();
    folder.write("c/it's odd.srctgt.ll", right());
    let mut recipe = folder.program(project().join("docs/recipes/gnu-parallel.sh"));
    let run = Run::of(recipe.env("LLREFINE", BINARY).args(["3", "out dir", "c", "c/it's odd.srctgt.ll"]));
    run.exits(1).prints("4 results: 2 correct, 2 incorrect");
    assert!(folder.read("out dir/report.html").contains("planted"));
}
