//! Functions of the C and C++ libraries, which the optimiser knows by name.
//!
//! A function in the [`table`] has the attributes that its specification implies. Many have a meaning here too, and
//! the rest are calls to the environment.

mod copy;
mod integer;
pub(crate) mod known;
mod math;
mod output;
mod scan;
mod search;
mod table;

use llrefine_ir::{Access, Attributes, Function, MemoryEffects, Type, ValueAttributes};
use llrefine_smt::Term;

use crate::Assumption;
use crate::calls::library::known::attributes_of;
use crate::calls::library::table::{Effects, Model};
use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{Lane, PairContext, Pointer, Value};

/// Whether a counterexample may rest on something that the optimiser knows about a function and the model does not.
pub(super) fn may_be_rewritten(context: &PairContext<'_>, function: &Function) -> bool {
    let [source, target] = context.subjects.map(|it| it.module.function(&function.name).map(|it| &it.attributes));
    match table::find(context.subjects[0].module, function).map(|(row, _)| row.model) {
        Some(Model::Math | Model::Integer | Model::Search | Model::Copy | Model::Approximated) => true,
        _ => {
            table::is_known(&function.name) && (source != target || !context.analysis.changed_library_calls.is_empty())
        }
    }
}

/// A call to a library function.
struct Request<'a, 'c> {
    /// As the table lists it.
    name: &'static str,
    site: &'c Site<'a>,
    arguments: &'c [Value],
    types: Vec<&'a Type>,
    result: &'a Type,
}

impl Request<'_, '_> {
    fn lane(&self, index: usize) -> Lane {
        self.arguments[index][0]
    }

    fn pointer(&self, index: usize) -> (Lane, &Type) {
        (self.lane(index), self.types[index])
    }
}

impl<'a> Encoder<'a, '_> {
    /// The result of a library function, or `None` if this call is not modelled.
    pub(super) fn library_call(
        &mut self,
        site: &Site<'a>,
        arguments: &[Value],
        result: &'a Type,
    ) -> Result<Option<Value>> {
        let known = site.callee.filter(|_| site.is_builtin).and_then(|callee| table::find(self.module, callee));
        let Some((row, name)) = known else { return Ok(None) };
        if promises_more(&site.attributes, &attributes_of(row, name), row.model) {
            return Ok(None);
        }
        let types = site.call.arguments.iter().map(|operand| self.type_of(operand)).collect();
        let request = Request { name, site, arguments, types, result };
        let value = match row.model {
            Model::Math => self.math_call(&request, row.effects == Effects::Errno)?,
            Model::Integer => self.integer_call(&request)?,
            Model::Search => self.search_call(&request)?,
            Model::Copy => self.copy_call(&request)?,
            Model::Output => self.output_call(&request)?,
            Model::Approximated | Model::Attributes => None,
        };
        if value.is_some() {
            self.assume(Assumption::CLibrary);
        }
        Ok(value)
    }

    /// An integer argument that must be well defined.
    fn plain_argument(&mut self, request: &Request<'_, '_>, index: usize) -> Term {
        self.defined(&request.arguments[index], "", "an argument of the library function is poison or undef")[0].bits
    }

    /// A `size_t` argument, in the address width.
    fn size_argument(&mut self, request: &Request<'_, '_>, index: usize) -> Term {
        self.t.resize(self.plain_argument(request, index), self.context.address_width(), false)
    }

    /// A pointer argument, which must be well defined when it is `used`.
    fn pointer_argument(&mut self, request: &Request<'_, '_>, index: usize, used: Term) -> Pointer {
        let value = &request.arguments[index];
        let is_unusable = self.t.or(self.ill_defined(value), self.object_varies(value[0]));
        self.ub(self.t.and(used, is_unusable), "", "the pointer is poison or undef");
        self.resolve(self.context.pointer(self.assumed_defined(value)[0], request.types[index]))
    }
}

/// Whether a call's attributes rule out something that the function does. The environment holds a callee to them.
fn promises_more(site: &Attributes, known: &Attributes, model: Model) -> bool {
    let (own, usual) = (&site.function, &known.function);
    let differs = |(own, usual): (&ValueAttributes, &ValueAttributes)| {
        (own.access, own.captures, own.returned) != (usual.access, usual.captures, usual.returned)
            || own.noalias && !usual.noalias && usual.access != Access::ANY
            || own.writable
            || own.dead_on_return
            || own.dead_on_unwind
            || !own.initializes.is_empty()
    };
    // Without errno a math function only computes its result.
    let memory =
        if model == Model::Math { MemoryEffects { errno: usual.memory.errno, ..own.memory } } else { own.memory };
    memory != usual.memory
        || own.willreturn != usual.willreturn
        || site.result.noalias != known.result.noalias
        || site.parameters.iter().zip(&known.parameters).any(differs)
}
