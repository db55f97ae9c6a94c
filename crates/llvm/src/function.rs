//! Functions: their signatures, and the numbering of their values and blocks.

use inkwell::llvm_sys::LLVMUnnamedAddr::LLVMGlobalUnnamedAddr;
use llrefine_ir::{Attributes, Block, BlockId, Function, Local, Type, ValueId};
use rustc_hash::FxHashMap;

use crate::ffi::{self, Value};
use crate::listing::{FunctionText, printed_name};
use crate::lowering::Lowering;

/// The ids of one function's values and blocks.
#[derive(Default)]
pub struct Numbering<'m> {
    pub values: FxHashMap<Value<'m>, ValueId>,
    pub blocks: FxHashMap<ffi::Block<'m>, BlockId>,
    locals: Vec<Local>,
    unnamed: usize,
}

impl<'m> Numbering<'m> {
    /// Unnamed values and blocks share one sequence of numbers.
    fn name(&mut self, name: &[u8]) -> String {
        if !name.is_empty() {
            return printed_name(name);
        }
        self.unnamed += 1;
        (self.unnamed - 1).to_string()
    }

    fn define(&mut self, value: Value<'m>, ty: Type) {
        if ty != Type::Void {
            let name = ["%", &self.name(value.name())].concat();
            self.values.insert(value, ValueId(self.locals.len()));
            self.locals.push(Local { name, ty });
        }
    }
}

impl<'m> Lowering<'m> {
    pub fn function(&mut self, function: Value<'m>, text: FunctionText) -> Function {
        let mut numbering = Numbering::default();
        for parameter in (0..function.parameter_count()).map(|index| function.parameter(index)) {
            numbering.define(parameter, self.ty(parameter.ty()));
        }
        let mut blocks = Vec::new();
        for block in function.blocks() {
            numbering.blocks.insert(block, BlockId(blocks.len()));
            let name = numbering.name(block.name());
            let mut length = 0;
            for instruction in block.instructions() {
                numbering.define(instruction, self.ty(instruction.ty()));
                length += 1;
            }
            blocks.push(Block { name, instructions: Vec::with_capacity(length) });
        }
        let mut lines = text.instructions.into_iter();
        for (block, out) in function.blocks().into_iter().zip(&mut blocks) {
            for instruction in block.instructions() {
                let line = lines.next().expect("LLVM prints every instruction");
                out.instructions.push(self.instruction(instruction, line, &numbering));
            }
        }
        assert!(lines.next().is_none(), "LLVM prints nothing but instructions in a body");

        let written_alignment = Some(function.alignment().into()).filter(|&align: &u64| align != 0);
        let mut lowered = Function {
            name: self.names[&function].clone(),
            intrinsic: function.intrinsic_name().map(|name| name.trim_start_matches("llvm.").to_owned()),
            linkage: self.linkage(function, &text.header),
            unnamed_addr: function.unnamed_address() == LLVMGlobalUnnamedAddr,
            align: written_alignment.max(self.function_alignment),
            result: self.ty(function.value_type().result()),
            parameter_count: function.parameter_count() as usize,
            variadic: function.value_type().is_variadic(),
            attributes: self.declared_attributes(function),
            personality: function.has_personality().then(|| self.constant(function.personality())),
            locals: numbering.locals,
            blocks,
            header: self.translation.map(|it| it.restore(&text.header)).unwrap_or(text.header),
        };
        if lowered.intrinsic.is_none() {
            crate::newer::intrinsics::recognise(&mut lowered);
        }
        lowered
    }

    /// A function's attributes, and the other parts of its header that have a meaning.
    fn declared_attributes(&mut self, function: Value<'m>) -> Attributes {
        let mut out = self.attributes(function, function.function_convention(), function.parameter_count());
        out.function.strings.extend(function.garbage_collector().map(|name| ("gc".to_owned(), name)));
        let unsupported = [
            ("prefix", function.has_prefix()),
            ("prologue", function.has_prologue()),
            ("!callback", function.has_global_metadata(self.context.get_kind_id("callback"))),
        ];
        let present = unsupported.into_iter().filter(|&(_, present)| present);
        out.function.unsupported.extend(present.map(|(name, _)| name.to_owned()));
        out
    }
}
