//! The inside of a worker. Its standard input is a socket to the parent.

use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::{Context, Result, anyhow};
use llrefine_check::Options;
use llrefine_semantics::Registry;
use nix::sys::resource::{Resource, setrlimit};

use super::pairing::Modules;
use super::protocol::{Limits, LoadError, PairInfo, Request, send};
use crate::input::Input;
use crate::{STACK_BYTES, on_big_stack};

/// The first argument of a worker. The second is its memory limit in megabytes.
pub const ARGUMENT: &str = "__worker";

/// Answers requests until the parent is gone.
pub fn serve(registry: &Registry, memory_limit: u64) -> ! {
    // The parent watches the memory that is in use. This stops a request for far more between two of its looks.
    let ceiling = (memory_limit << 21) + 4 * STACK_BYTES as u64;
    let _ = setrlimit(Resource::RLIMIT_DATA, ceiling, ceiling);
    let _ = setrlimit(Resource::RLIMIT_CORE, 0, 0);
    exit_after(|| {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let (sender, receiver) = mpsc::channel();
        let (registry, replies) = (registry.clone(), socket.try_clone()?);
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || exit_after(|| answer(registry, &receiver, &replies)))?;
        // This thread does nothing but read, so it sees at once when the parent dies, however busy the solver is.
        receive(&socket, &sender)
    })
}

/// Ends the process without running destructors, which a forked worker shares with its parent.
#[allow(clippy::print_stderr, unsafe_code)]
fn exit_after(work: impl FnOnce() -> Result<()>) -> ! {
    if let Ok(Err(error)) = catch_unwind(AssertUnwindSafe(work)) {
        eprintln!("{error:#}");
    }
    // SAFETY: `_exit` has no preconditions.
    unsafe { nix::libc::_exit(1) }
}

fn receive(socket: &UnixStream, requests: &Sender<(Request, Vec<Input>)>) -> Result<()> {
    let mut reader = BufReader::new(socket);
    while let Some(line) = reader.by_ref().lines().next() {
        let request = serde_json::from_str(&line?)?;
        let mut contents = Vec::new();
        if let Request::Load { inputs, .. } | Request::Print { inputs } = &request {
            for (name, len) in inputs {
                let mut bytes = vec![0; *len];
                reader.read_exact(&mut bytes)?;
                contents.push(Input { name: name.clone(), bytes });
            }
        }
        requests.send((request, contents))?;
    }
    Ok(())
}

fn answer(mut registry: Registry, requests: &Receiver<(Request, Vec<Input>)>, replies: &UnixStream) -> Result<()> {
    let mut modules = None;
    for (request, inputs) in requests {
        match request {
            Request::Load { pairing, .. } => {
                modules = None;
                let reply: Result<Vec<PairInfo>, LoadError> = Modules::load(&inputs, pairing).map(|(loaded, pairs)| {
                    modules = Some(loaded);
                    pairs
                });
                send(replies, &reply)?;
            }
            Request::Print { .. } => {
                let printed = llrefine_llvm::print_with_locations(&inputs[0].bytes, &inputs[0].name);
                send(replies, &printed.map_err(|error| LoadError::Invalid(error.to_string())))?;
            }
            Request::Check { pair, spec, limits } => {
                crate::definitions::adopt(&limits.attributes, &mut registry)?;
                let options = options(&registry, &spec, limits)?;
                let modules = modules.as_mut().context("no module is loaded")?.under(&options.semantics);
                let check = || llrefine_check::check(modules.source(), modules.target_of(&pair), &pair, &options);
                // A new thread has a new Z3 context, so what a budget buys does not depend on the pairs that came before.
                send(replies, &if options.budget.is_some() { on_big_stack(check)? } else { check() })?;
            }
        }
    }
    Ok(())
}

fn options(registry: &Registry, spec: &str, limits: Limits) -> Result<Options> {
    let mut options = Options::new(registry.parse(spec)?);
    options.timeout = limits.timeout;
    options.budget = limits.budget;
    options.unroll = limits.unroll;
    options.undef_inputs = limits.undef_inputs;
    options.poison_inputs = limits.poison_inputs;
    for name in limits.disabled {
        options.disabled.insert(name.parse().map_err(|_| anyhow!("unknown shortcut {name}"))?);
    }
    options.dump_smt = limits.dump_smt.map(Into::into);
    options.stats = limits.stats;
    options.always_check_vacuity = limits.always_check_vacuity;
    Ok(options)
}
