//! Tells the axes from other crates what happens, and records what they make of it.

use llrefine_ir::{self as ir, Attributes};
use llrefine_semantics::extension::{self, Extension, Finding, Step};
use llrefine_smt::Term;

use crate::encoder::Encoder;
use crate::{Lane, Pointer, Value};

fn operand<'a>(value: &[Lane], attributes: &'a ir::ValueAttributes) -> extension::Operand<'a> {
    let scalar =
        |it: &Lane| extension::Scalar { bits: it.bits, poison: it.poison, object: it.provenance.map(|it| it.object) };
    extension::Operand { lanes: value.iter().map(scalar).collect(), attributes: &attributes.outside }
}

fn call<'a>(callee: Option<&'a str>, attributes: &'a Attributes, arguments: &[Value]) -> extension::Call<'a> {
    let arguments = arguments.iter().zip(&attributes.parameters).map(|(value, own)| operand(value, own)).collect();
    extension::Call { callee, attributes: &attributes.function.outside, arguments }
}

impl Encoder<'_, '_> {
    fn run_hooks(&mut self, hook: impl Fn(&mut dyn Extension, &mut Step<'_>)) {
        if self.extensions.is_empty() || self.reach == Term::FALSE {
            return;
        }
        let mut step = Step::new(self.t, self.reach);
        self.extensions.iter_mut().for_each(|it| hook(&mut **it, &mut step));
        self.state.hooks_run = self.run.steps.len();
        for finding in step.findings {
            match finding {
                Finding::Undefined(condition, message) => self.ub(condition, "", message),
                Finding::Unchecked(condition, reason) => self.unchecked_obligation(condition, reason),
            }
        }
    }

    pub fn tell_entry(&mut self) {
        if !self.extensions.is_empty() {
            let (frame, function) = (self.frame(), self.function());
            let arguments: Vec<_> = frame.values[..function.parameter_count].iter().flatten().cloned().collect();
            let attributes = frame.attributes.clone();
            self.run_hooks(|it, step| it.on_entry(step, &call(Some(&function.name), &attributes, &arguments)));
        }
    }

    pub fn tell_call(&mut self, callee: Option<&str>, attributes: &Attributes, arguments: &[Value]) {
        self.run_hooks(|it, step| it.on_call(step, &call(callee, attributes, arguments)));
    }

    pub fn tell_access(&mut self, Pointer { address, object, .. }: Pointer, size: Term, kind: ir::Access) {
        let access = extension::Access { address, object, size, reads: kind.read, writes: kind.write };
        self.run_hooks(|it, step| it.on_access(step, &access));
    }

    pub fn tell_free(&mut self, object: Term) {
        self.run_hooks(|it, step| it.on_free(step, object));
    }

    pub fn tell_return(&mut self, result: Option<&[Lane]>) {
        let attributes = self.frame().attributes.clone();
        self.run_hooks(|it, step| it.on_return(step, result.map(|it| operand(it, &attributes.result)).as_ref()));
    }

    /// An extension's state goes on through a callee's body, so the callee's own verdict cannot stand for it.
    pub fn note_unhooked_body(&mut self, title: &str) {
        if !self.extensions.is_empty() {
            self.unchecked_obligation(
                Term::TRUE,
                format!("an axis from another crate has not seen the body of {title}"),
            );
        }
    }
}
