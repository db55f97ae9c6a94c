//! Refuses a Z3 that is too old, and records where Z3 is, so that the binary needs no environment variables.

/// A version that `z3-sys` reports.
fn version(name: &str) -> Option<[u32; 3]> {
    let part = |part| std::env::var(format!("DEP_Z3_{name}_{part}")).ok()?.parse().ok();
    Some([part("MAJOR")?, part("MINOR")?, part("PATCH")?])
}

fn main() {
    if let Some((found, minimum)) = version("VERSION").zip(version("MIN_SUPPORTED")).filter(|(found, it)| found < it) {
        let [found, minimum] = [found, minimum].map(|[major, minor, patch]| format!("{major}.{minor}.{patch}"));
        println!(
            "cargo::error=the system's Z3 is {found}, and llrefine needs {minimum} or later. \
             Add `--features vendored-z3` to build Z3 from source, or build with ./dev, which fetches it."
        );
    }
    println!("cargo::rerun-if-env-changed=Z3_LIBRARY_PATH_OVERRIDE");
    if let Ok(folder) = std::env::var("Z3_LIBRARY_PATH_OVERRIDE") {
        // The first folder lets the binary be copied elsewhere with the library beside it.
        println!("cargo::rustc-link-arg=-Wl,-rpath,$ORIGIN:{folder}");
    }
}
