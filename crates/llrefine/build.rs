//! Records where Z3 is, so that the binary runs from any folder with no environment variables.

fn main() {
    println!("cargo::rerun-if-env-changed=Z3_LIBRARY_PATH_OVERRIDE");
    if let Ok(folder) = std::env::var("Z3_LIBRARY_PATH_OVERRIDE") {
        // The second folder lets the binary be copied elsewhere with the library beside it.
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}:$ORIGIN");
    }
}
