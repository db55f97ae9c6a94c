//! A call whose operands have been evaluated.

use llrefine_ir::{Attributes, Call, Function, FunctionAttributes, Instruction, Type, ValueAttributes};

use crate::value::{Scalar, Value};

pub(crate) struct CallSite<'m> {
    pub instruction: &'m Instruction,
    pub call: &'m Call,
    /// `None` for a function of the caller's.
    pub callee: Option<&'m Function>,
    /// That of the result.
    pub ty: &'m Type,
    pub arguments: Vec<Value>,
}

impl<'m> CallSite<'m> {
    /// The call site's and the callee's.
    pub fn attributes(&self) -> [&'m Attributes; 2] {
        [&self.call.attributes, self.callee.map_or(&self.call.attributes, |it| &it.attributes)]
    }

    pub fn has(&self, attribute: impl Fn(&FunctionAttributes) -> bool) -> bool {
        self.attributes().iter().any(|it| attribute(&it.function))
    }

    /// That of the callee, if it has one.
    pub fn name(&self) -> &'m str {
        self.callee.map_or("", |it| &it.name)
    }

    /// The first lane of an argument.
    pub fn scalar(&self, index: usize) -> &Scalar {
        &self.arguments[index][0]
    }

    /// The position of the first argument with an attribute.
    pub fn position(&self, attribute: impl Fn(&ValueAttributes) -> bool) -> Option<usize> {
        (0..self.arguments.len()).find(|&index| parameter(self.attributes(), index).into_iter().any(&attribute))
    }
}

/// What the call site and the callee say of an argument. A variadic one has only the call site's word.
pub(crate) fn parameter([site, callee]: [&Attributes; 2], index: usize) -> [&ValueAttributes; 2] {
    let own = &site.parameters[index];
    [own, callee.parameters.get(index).unwrap_or(own)]
}
