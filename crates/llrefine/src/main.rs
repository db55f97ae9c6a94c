//! The `llrefine` command.

fn main() -> std::process::ExitCode {
    llrefine::cli::main(llrefine::Registry::builtin())
}
