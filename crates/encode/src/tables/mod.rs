//! What the context of a pair keeps. The files that give meaning fill these tables, and nothing here knows of them.

pub(crate) mod byte;
pub(crate) mod choices;
pub(crate) mod log;
pub(crate) mod objects;
pub(crate) mod symbols;
pub(crate) mod undefs;
