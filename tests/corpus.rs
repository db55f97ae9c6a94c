//! Every file in `corpus/` gets the verdicts that its `EXPECT` lines state. A time-out is a failure.

use std::path::Path;
use std::process::Command;

fn expectations_hold(path: &Path) -> datatest_stable::Result<()> {
    assert!(std::fs::read_to_string(path)?.contains("; EXPECT"), "{} states no verdict", path.display());
    let mut command = Command::new(env!("CARGO_BIN_EXE_llrefine"));
    let output =
        command.args(["gate", "--no-cache", "--no-config", "--jobs", "1", "--timeout", "60"]).arg(path).output()?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success(), "{stdout}{stderr}");
    Ok(())
}

datatest_stable::harness! {
    { test = expectations_hold, root = "../../corpus", pattern = r"\.(srctgt|src)\.ll$" },
}
