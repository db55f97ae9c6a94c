//! Progress on standard error: a bar with an estimate on a terminal, and plain lines in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: Option<ProgressBar>,
    unit: &'static str,
    /// When the last plain line was written.
    last_line: Mutex<Instant>,
}

impl Progress {
    /// Counts `unit`s, such as files.
    pub fn new(unit: &'static str) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, about {eta} left");
        let bar = ProgressBar::new(0).with_style(style.expect("the template is valid")).with_message(unit);
        Self { bar: Some(bar.with_finish(ProgressFinish::AndClear)), unit, last_line: Mutex::new(Instant::now()) }
    }

    pub fn hidden() -> Self {
        Self { bar: None, unit: "", last_line: Mutex::new(Instant::now()) }
    }

    pub fn expect(&self, count: usize) {
        self.bar.iter().for_each(|bar| bar.inc_length(count as u64));
    }

    /// Takes the bar away while something else is printed.
    pub fn suspend(&self, print: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    /// For work whose size grows as it goes.
    pub fn set(&self, done: usize, all: usize) {
        if let Some(bar) = &self.bar {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        }
        self.advance();
    }

    pub fn advance(&self) {
        let Some(bar) = &self.bar else { return };
        bar.inc(1);
        let mut last_line = self.last_line.lock().expect("no thread panics with this lock");
        if last_line.elapsed() >= LINE_INTERVAL && !io::stderr().is_terminal() {
            *last_line = Instant::now();
            let (done, total, left) = (bar.position(), bar.length().unwrap_or(0), HumanDuration(bar.eta()));
            let _ = writeln!(io::stderr(), "checked {done}/{total} {}, about {left} left", self.unit);
        }
    }
}
