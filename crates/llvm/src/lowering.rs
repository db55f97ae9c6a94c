//! What is kept while one module is lowered.

use std::rc::Rc;
use std::sync::Arc;

use inkwell::context::Context;
use inkwell::llvm_sys::prelude::LLVMAttributeRef;
use llrefine_ir::{Constant, Layout, Node, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ffi::{self, DataLayout, Value};
use crate::newer::Translation;

/// How large a type is when it is written out in full. An array's element counts once.
#[derive(Clone, Copy)]
pub struct Extent {
    pub(crate) depth: u32,
    pub(crate) parts: u64,
    /// Tells apart the types that are too large to keep.
    pub(crate) digest: u64,
}

/// What is known about one module while it is lowered. Each thing that LLVM uniques is lowered once.
pub struct Lowering<'m> {
    pub context: &'m Context,
    /// A module to print attributes in.
    pub scratch: inkwell::module::Module<'m>,
    pub data_layout: DataLayout<'m>,
    pub layout: Layout,
    /// What the module was read from, if that was a later release's syntax.
    pub translation: Option<&'m Translation>,
    /// The values of `names`, if there is a translation.
    pub symbol_names: FxHashSet<Arc<str>>,
    pub function_alignment: Option<u64>,
    pub mentions_inrange: bool,
    pub(crate) semantic_interposition: bool,
    pub names: FxHashMap<Value<'m>, Arc<str>>,
    pub types: FxHashMap<ffi::Type<'m>, Type>,
    pub extents: FxHashMap<ffi::Type<'m>, Extent>,
    /// The sizes of the types that are too large to keep.
    pub sizes: FxHashMap<ffi::Type<'m>, Option<u64>>,
    /// The limit that the module is past.
    pub refusal: Option<String>,
    pub constants: FxHashMap<Value<'m>, Arc<Constant>>,
    pub spellings: FxHashMap<LLVMAttributeRef, Rc<str>>,
    pub scope_numbers: FxHashMap<Value<'m>, u32>,
    pub nodes: FxHashMap<Value<'m>, Node>,
    pub distinct_numbers: FxHashMap<Value<'m>, usize>,
    /// How often a node on a cycle has been lowered.
    pub repeated_nodes: usize,
}

impl Lowering<'_> {
    /// Printed text, in the user's syntax.
    pub fn restore(&self, printed: &str) -> String {
        self.translation.map_or_else(|| printed.to_owned(), |it| it.restore(printed))
    }
}
