//! Worker processes. Z3 can overrun its time-out and LLVM can abort, so both run where they can be killed.

mod pairing;
mod process;
mod protocol;
mod serve;

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, Result};
use llrefine_check::{FunctionResult, Pair};
use llrefine_semantics::{Registry, Semantics};

pub use process::Death;
use process::Worker;
pub use protocol::{Effort, Limits, LoadError, PairInfo, Pairing, Subject};
pub use serve::{ARGUMENT, serve};

use crate::input::Input;

/// How long LLVM may take to read a pair of modules.
const READING_TIME: Duration = Duration::from_secs(120);

/// Lends a worker to each thread that asks, and starts one when none is idle.
pub struct Pool {
    idle: Mutex<Vec<Worker>>,
    limits: Limits,
}

impl Pool {
    /// Call this before starting any thread. The first worker is then a fork, which saves loading LLVM and Z3 twice.
    pub fn new(registry: &Registry, limits: Limits) -> Result<Self> {
        let first = Worker::fork(registry, limits.memory_limit).context("cannot start a worker")?;
        Ok(Self { idle: Mutex::new(first.into_iter().collect()), limits })
    }

    fn take(&self, subject: Option<&Subject>) -> Result<Worker> {
        let mut idle = self.idle.lock().expect("no thread panics with this lock");
        idle.retain_mut(Worker::is_alive);
        let best =
            idle.iter().position(|worker| subject.is_some_and(|it| worker.holds(it))).or(idle.len().checked_sub(1));
        match best {
            Some(index) => Ok(idle.swap_remove(index)),
            None => Worker::spawn(self.limits.memory_limit).context("cannot start a worker"),
        }
    }

    pub fn timeout(&self) -> Duration {
        self.limits.timeout
    }

    fn give_back(&self, worker: Worker) {
        if worker.is_reusable() {
            self.idle.lock().expect("no thread panics with this lock").push(worker);
        }
    }

    /// Reads the modules and pairs their functions. Bad input is a [`LoadError`].
    pub fn list(&self, subject: &Subject) -> Result<Vec<PairInfo>> {
        self.read(Some(subject), &subject.name(), |worker| worker.load(subject, READING_TIME))
    }

    /// A module as this LLVM prints it, with its places in the source code.
    pub fn print(&self, input: &Input) -> Result<String> {
        self.read(None, &input.name, |worker| worker.print(input, READING_TIME))
    }

    fn read<T>(
        &self,
        subject: Option<&Subject>,
        name: &str,
        ask: impl FnOnce(&mut Worker) -> Result<Result<T, LoadError>, Death>,
    ) -> Result<T> {
        let mut worker = self.take(subject)?;
        let reply =
            ask(&mut worker).map_err(|death| LoadError::Invalid(format!("{name}: LLVM cannot read it: {death}")))?;
        self.give_back(worker);
        Ok(reply?)
    }

    /// Checks one pair of a subject that has been listed. The inner error is the worker's end, and costs only this pair.
    pub fn check(
        &self,
        subject: &Subject,
        pair: &Pair,
        semantics: &Semantics,
    ) -> Result<Result<FunctionResult, Death>> {
        let mut worker = self.take(Some(subject))?;
        if !worker.holds(subject) {
            match worker.load(subject, READING_TIME) {
                Ok(reply) => drop(reply?),
                Err(death) => return Ok(Err(death)),
            }
        }
        let effort = if let Pairing::Step { effort, .. } = subject.pairing { effort } else { Effort::Full };
        let timeout = effort.share(self.limits.timeout);
        // Asking takes an encoding of the whole pair, which few steps of real code allow.
        let always_check_vacuity = self.limits.always_check_vacuity && !matches!(subject.pairing, Pairing::Step { .. });
        let result = worker.check(pair, semantics, &Limits { timeout, always_check_vacuity, ..self.limits.clone() });
        if result.is_ok() {
            self.give_back(worker);
        }
        Ok(result)
    }
}
