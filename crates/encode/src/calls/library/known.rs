//! What is known of a library function from its name and its type alone.

use std::collections::{BTreeMap, BTreeSet};

use llrefine_ir::{Access, Attributes, Captures, Components, Function, MemoryEffects, Module, Op, ValueAttributes};

use crate::calls::library::table::{self, Effects, Model, Row};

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

/// Whether LLVM knows a function of this name.
pub fn is_library_function(name: &str) -> bool {
    library_functions().any(|(known, ..)| known == name)
}

/// Whether a declaration of this name may mean more than its attributes say, under any of its spellings.
pub fn may_be_library_function(name: &str) -> bool {
    table::is_known(name)
}

/// Whether an allocator reports failure by an exception rather than by null.
pub(crate) fn throws_on_failure(name: &str) -> bool {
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
pub(crate) fn is_redefined(function: &Function) -> bool {
    function.linkage != llrefine_ir::Linkage::Internal && table::is_known(&function.name)
}

/// The attributes that a declaration has by virtue of its name and type.
pub(crate) fn known_attributes(module: &Module, function: &Function) -> Option<Attributes> {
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

pub(super) fn attributes_of(row: &Row, name: &str) -> Attributes {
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
    function.noreturn = name == "abort";
    function.nounwind = effects != Blocking;
    function.willreturn = !matches!(effects, Checked | Stream | Blocking);
    function.nocallback = !matches!(effects, Stream | Blocking | Duplicates);
    function.nosync = matches!(effects, Pure | Errno | Arguments | Checked);
    it.result.noundef = matches!(effects, Stream | Blocking) && !row.ty.starts_with('v');
    it.result.noalias = effects == Duplicates;
    it
}
