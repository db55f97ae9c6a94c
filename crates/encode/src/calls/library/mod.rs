//! Functions of the C and C++ libraries, which the optimiser knows by name.
//!
//! A function in the [`table`] has the attributes that its specification implies. Many have a meaning here too, and
//! the rest are calls to the environment.

mod copy;
mod integer;
mod math;
mod output;
mod scan;
mod search;
mod table;

use std::collections::{BTreeMap, BTreeSet};

use llrefine_ir::{
    Access, Attributes, Captures, Components, Function, MemoryEffects, Module, Op, Type, ValueAttributes,
};
use llrefine_smt::Term;

use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::world::Result;
use crate::{Lane, Pointer, Value, World};
use table::{Effects, Model, Row};

/// How a library function is treated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LibraryModel {
    /// It has its C meaning, at least on some arguments.
    Meaning,
    /// It is a call to the environment, with the attributes that its specification implies.
    Attributes,
}

/// Each library function with a known type: its name, its type in the table's notation, and how it is treated.
pub fn library_functions() -> impl Iterator<Item = (&'static str, &'static str, LibraryModel)> {
    table::ROWS.iter().flat_map(|row| {
        let is_opaque = matches!(row.model, Model::Approximated | Model::Attributes);
        let is_opaque = is_opaque && !matches!(row.effects, Effects::Allocator(_));
        let model = if is_opaque { LibraryModel::Attributes } else { LibraryModel::Meaning };
        row.entries().map(move |(name, ty)| (name, ty, model))
    })
}

/// Whether an allocator reports failure by an exception rather than by null.
pub(super) fn throws_on_failure(name: &str) -> bool {
    (name.starts_with("_Znw") || name.starts_with("_Zna")) && !name.contains("nothrow")
}

/// The library functions that the two sides have different numbers of calls to.
pub(crate) fn changed_calls<'a>(sides: [impl Iterator<Item = &'a Op>; 2]) -> BTreeSet<&'a str> {
    let mut counts = BTreeMap::<_, [usize; 2]>::new();
    for (side, ops) in sides.into_iter().enumerate() {
        let names = ops.filter_map(|op| if let Op::Call(call) = op { call.callee_name() } else { None });
        names.for_each(|name| counts.entry(name).or_default()[side] += 1);
    }
    counts.retain(|name, [old, new]| old != new && table::is_known(name));
    counts.into_keys().collect()
}

/// Whether a definition that other modules can see has the name of a library function.
pub(super) fn is_redefined(function: &Function) -> bool {
    function.linkage != llrefine_ir::Linkage::Internal && table::is_known(&function.name)
}

/// The attributes that a declaration has by virtue of its name and type.
pub(super) fn known_attributes(module: &Module, function: &Function) -> Option<Attributes> {
    table::find(module, function).map(|(row, name)| attributes_of(row, name))
}

fn parameter_attributes(word: &str, effects: Effects) -> ValueAttributes {
    let (letter, mut it) = (word.as_bytes()[0], ValueAttributes::default());
    it.access = match letter.to_ascii_lowercase() {
        b'r' | b'k' => Access::READ,
        b'w' => Access::WRITE,
        _ => Access::ANY,
    };
    if matches!(letter.to_ascii_lowercase(), b'r' | b'w' | b'm') {
        let returned = if word.len() > 1 { Components::default() } else { Components::NONE };
        it.captures = Captures { returned, other: Components::NONE };
    }
    it.dereferenceable = letter.is_ascii_uppercase().into();
    it.noundef = letter.is_ascii_uppercase() || matches!(effects, Effects::Stream | Effects::Blocking);
    (it.returned, it.allocalign) = (word.ends_with('='), letter == b'a');
    it
}

fn attributes_of(row: &Row, name: &str) -> Attributes {
    use Effects::*;
    let (effects, words) = (row.effects, row.ty.split(' ').skip(1).filter(|word| *word != "..."));
    let parameters = words.clone().map(|word| parameter_attributes(word, effects)).collect();
    let mut it = Attributes { parameters, ..Attributes::default() };
    if table::has_restrict_pointers(name) {
        it.parameters.iter_mut().take(2).for_each(|parameter| parameter.noalias = parameter.access != Access::ANY);
        it.parameters[0].noalias = true;
    }
    let none = Access::NONE;
    let nothing = MemoryEffects { argument: none, inaccessible: none, errno: none, other: none };
    let pointers = words.clone().zip(&it.parameters).filter(|(word, _)| !matches!(*word, "i" | "l" | "z" | "f"));
    let argument = pointers.fold(none, |all, (_, parameter)| all.or(parameter.access));
    let function = &mut it.function;
    function.memory = match effects {
        Pure => nothing,
        Errno => MemoryEffects { errno: Access::WRITE, ..nothing },
        Arguments | Checked => MemoryEffects { argument, ..nothing },
        Duplicates => MemoryEffects { argument, inaccessible: Access::ANY, ..nothing },
        Reads => MemoryEffects {
            argument: Access::READ,
            inaccessible: Access::READ,
            errno: Access::READ,
            other: Access::READ,
        },
        Returns | Stream | Blocking => MemoryEffects::default(),
        Allocator(kind) => MemoryEffects {
            argument: if kind.alloc { none } else { Access::ANY },
            inaccessible: Access::ANY,
            ..nothing
        },
    };
    if let Allocator(kind) = effects {
        let mut sizes = (0..).zip(words).filter(|(_, word)| *word == "n").map(|(index, _)| index);
        (function.allockind, function.allocsize) = (Some(kind), sizes.next().map(|size| (size, sizes.next())));
        it.parameters[0].allocptr = !kind.alloc;
        it.result.nonnull = throws_on_failure(name);
        return it;
    }
    function.nofree = true;
    function.nounwind = effects != Blocking;
    function.willreturn = !matches!(effects, Checked | Stream | Blocking);
    function.nocallback = !matches!(effects, Stream | Blocking | Duplicates);
    function.nosync = matches!(effects, Pure | Errno | Arguments | Checked);
    it.result.noundef = matches!(effects, Stream | Blocking) && !row.ty.starts_with('v');
    it.result.noalias = effects == Duplicates;
    it
}

/// Whether a counterexample may rest on something that the optimiser knows about a function and the model does not.
pub(super) fn may_be_rewritten(world: &World<'_>, function: &Function) -> bool {
    let [source, target] = world.subjects.map(|it| it.module.function(&function.name).map(|it| &it.attributes));
    match table::find(world.subjects[0].module, function).map(|(row, _)| row.model) {
        Some(Model::Math | Model::Integer | Model::Search | Model::Copy | Model::Approximated) => true,
        _ => table::is_known(&function.name) && (source != target || !world.survey.changed_library_calls.is_empty()),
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
        let Some((row, name)) = known.filter(|_| site.call.bundles.iter().all(|bundle| bundle.tag == "funclet")) else {
            return Ok(None);
        };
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
            self.assume("Library functions have their C meaning.");
        }
        Ok(value)
    }

    /// An integer argument that must be well defined.
    fn plain_argument(&mut self, request: &Request<'_, '_>, index: usize) -> Term {
        self.defined(&request.arguments[index], "", "an argument of the library function is poison or undef")[0].bits
    }

    /// A `size_t` argument, in the address width.
    fn size_argument(&mut self, request: &Request<'_, '_>, index: usize) -> Term {
        self.t.resize(self.plain_argument(request, index), self.world.address_width(), false)
    }

    /// A pointer argument, which must be well defined when it is `used`.
    fn pointer_argument(&mut self, request: &Request<'_, '_>, index: usize, used: Term) -> Pointer {
        let value = &request.arguments[index];
        let is_unusable = self.t.or(self.ill_defined(value), self.object_varies(value[0]));
        self.ub(self.t.and(used, is_unusable), "", "the pointer is poison or undef");
        self.resolve(self.world.pointer(self.assumed_defined(value)[0], request.types[index]))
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

/// Whether LLVM knows a function of this name.
pub fn is_library_function(name: &str) -> bool {
    library_functions().any(|(known, ..)| known == name)
}
