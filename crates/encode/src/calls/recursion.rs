//! A callee whose body is not run may call back, which breaks `norecurse`.

use llrefine_ir::{Function, Linkage, Module, Op, is_plainly_not_recursive};
use llrefine_smt::Term;

use super::environment::Visit;
use super::permissions::Behaviour;
use crate::Side;
use crate::encoder::Encoder;

const REENTERED: &str = "the callee calls this function again, which breaks `norecurse`";

/// Whether another module can get into a function through one that may recurse, and that calls it first of all.
fn has_open_entry(module: &Module, function: &Function) -> bool {
    let is_open = |it: &&Function| it.linkage != Linkage::Internal && !it.attributes.function.norecurse;
    module.functions.iter().filter(is_open).filter_map(|it| it.blocks.first()).any(|entry| {
        let mut calls =
            entry.instructions.iter().filter_map(|it| if let Op::Call(call) = &it.op { Some(call) } else { None });
        calls.next().is_some_and(|call| call.callee_name() == Some(&function.name))
    })
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn check_recursion(&mut self, visit: &Visit<'a, '_>) {
        let calls_back = self.behaves(visit, None, Behaviour::CallsBack, "");
        self.check_function_attributes(calls_back, |it| it.norecurse, REENTERED);
        if visit.site.callee.is_some_and(|callee| self.frames.iter().any(|frame| frame.function.name == callee.name)) {
            self.check_function_attributes(
                Term::TRUE,
                |it| it.norecurse,
                "the function calls itself, which breaks `norecurse`",
            );
        }
        // A callee with a new `norecurse` may also be entered again by another way than through this caller.
        let innermost = self.frames[1..].iter().rev().find(|frame| frame.attributes.function.norecurse);
        let Some(function) = innermost.map(|frame| frame.function).filter(|_| self.side == Side::Target) else {
            return;
        };
        let old = self.context.subject(Side::Source).module.function(&function.name);
        if old.is_some_and(|it| !it.attributes.function.norecurse)
            && !is_plainly_not_recursive(self.module, function)
            && has_open_entry(self.module, function)
        {
            let enters = self.behaves(visit, None, Behaviour::CallsBack, &format!(" into @{}", function.name));
            self.ub(enters, "", REENTERED);
        }
    }
}
