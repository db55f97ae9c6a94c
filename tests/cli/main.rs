//! The command line, tested through the built executable.

mod alive_tv;
mod attributes;
mod baseline;
mod blame;
mod cache;
mod check;
mod children;
mod compare;
mod distinguish;
mod docs;
mod expect;
mod files;
mod folds;
mod formats;
mod gate;
mod limits;
mod lit;
mod reduce;
mod releases;
mod robustness;
mod run;
mod shards;
mod suggest;
#[path = "../support/mod.rs"]
mod support;
mod version_1;
