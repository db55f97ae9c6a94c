//! The attributes and axes that have been added to the built-in ones.

use std::sync::Arc;

use llrefine_ir::Definition;

#[derive(Clone)]
pub(crate) struct Attribute {
    pub definition: Definition,
    /// The position of its axis.
    pub axis: usize,
    /// What it was made from, if that was text.
    pub origin: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Defined {
    /// Aliases come first.
    pub attributes: Vec<Attribute>,
    /// The position of each axis whose variants are extensions, with its attributes.
    pub extensions: Vec<(usize, Vec<Arc<str>>)>,
}
