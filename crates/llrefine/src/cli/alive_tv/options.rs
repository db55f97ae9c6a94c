//! The flags that were given.

use std::path::PathBuf;

use clap::ArgMatches;

use crate::cli::options::CheckFlags;
use crate::engine::Pipeline;

pub(crate) struct Options(pub ArgMatches);

impl Options {
    pub fn on(&self, switch: &str) -> bool {
        self.0.get_one(switch) == Some(&true)
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.0.get_one(name).copied()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get_one(name).map(String::as_str)
    }

    pub fn path(&self, name: &str) -> Option<&PathBuf> {
        self.0.get_one(name)
    }

    pub fn flags(&self) -> CheckFlags {
        CheckFlags {
            function: self.0.get_many("func").into_iter().flatten().cloned().collect(),
            timeout: self.number("smt-to").map(|ms| f64::from(if ms == 0 { u32::MAX } else { ms }) / 1000.0),
            unroll: self.number("src-unroll").max(self.number("tgt-unroll")).filter(|&bound| bound > 0),
            memory_limit: self.number("smt-max-mem").filter(|&limit| limit > 0).map(Into::into),
            no_undef_inputs: self.on("disable-undef-input"),
            no_poison_inputs: self.on("disable-poison-input"),
            always_check_vacuity: self.on("fail-src-ub"),
            ..CheckFlags::default()
        }
    }

    pub fn pipeline(&self) -> Pipeline {
        match self.text("passes").unwrap_or("O2") {
            level @ ("O0" | "O1" | "O2" | "O3" | "Os" | "Oz") => Pipeline::new(&format!("default<{level}>")),
            passes => Pipeline::new(passes),
        }
    }
}
