//! When one call promises no more than another.

use llrefine_encode::Subject;
use llrefine_encode::classify::number;
use llrefine_ir::{
    Access, Attributes, Call, Captures, Components, ConstantKind, Function, MemoryEffects, Operand, ValueAttributes,
};

use super::uses::union;

/// C's allocators, each with its number of parameters and how many of the last ones multiply to the size.
const ALLOCATORS: [(&str, usize, usize); 4] = [("malloc", 1, 1), ("calloc", 2, 2), ("realloc", 2, 1), ("free", 1, 0)];

/// Adds what the C standard says of a call to one of its allocators, so that it makes no difference whether the module
/// says so too. The call must have been taken for the library's, which is where `allockind` then comes from.
pub(super) fn add_standard(caller: Subject<'_>, call: &Call, callee: Option<&Function>, attributes: &mut Attributes) {
    let is_builtin = |it: &&Function| {
        let mut all =
            [&it.attributes, &call.attributes, &caller.function.attributes].into_iter().map(|it| &it.function);
        !it.is_definition()
            && all.all(|it| !it.nobuiltin && !it.strings.keys().any(|key| key.starts_with("no-builtin")))
    };
    let own = |it: &Function| ALLOCATORS.iter().find(|row| (row.0, row.1) == (&*it.name, call.arguments.len()));
    let (Some(&(_, count, factors)), Some(kind)) =
        (callee.filter(is_builtin).and_then(own), attributes.function.allockind)
    else {
        return;
    };
    let flags = &mut attributes.function;
    (flags.nounwind, flags.willreturn, flags.nofree) = (true, true, flags.nofree || kind.alloc);
    flags.strings.entry("alloc-family".into()).or_insert_with(|| "malloc".into());
    attributes.parameters.iter_mut().for_each(|it| it.noundef = true);
    if !kind.alloc {
        attributes.parameters[0].captures = Captures { returned: Components::NONE, other: Components::NONE };
    }
    if factors > 0 {
        let size = call.arguments[count - factors..].iter().try_fold(1_u64, |all, it| all.checked_mul(number(it)?));
        // A claim that C does not make may turn the result into poison.
        let (result, natural) = (&mut attributes.result, u64::from(caller.module.layout.pointer(0).width) / 4);
        result.noundef |= !result.nonnull && result.align.is_none_or(|it| it <= natural);
        result.noalias = true;
        if size >= Some(attributes.result.dereferenceable_or_null) {
            attributes.result.dereferenceable_or_null = 0;
        }
    }
}

/// `strtol` and its siblings hand their string on only through the place for the end, if there is one.
pub(super) fn add_parsing(library: Option<&str>, call: &Call, attributes: &mut Attributes) {
    let parses =
        matches!(library, Some("strtol" | "strtoll" | "strtoul" | "strtoull" | "strtof" | "strtod" | "strtold"));
    if parses && matches!(&call.arguments[1], Operand::Constant(it) if it.kind == ConstantKind::Zero) {
        attributes.parameters[0].captures = Captures { returned: Components::NONE, other: Components::NONE };
    }
}

fn widen_value(source: &ValueAttributes, target: &mut ValueAttributes) {
    if target.byval.is_none() && source.access.or(target.access) == target.access {
        target.access = source.access;
    }
    let (old, new) = (source.captures, &mut target.captures);
    if target.byval.is_none()
        && union(old.other, new.other) == new.other
        && union(old.returned, new.returned) == new.returned
    {
        *new = old;
    }
    target.dereferenceable = target.dereferenceable.max(source.dereferenceable);
    target.dereferenceable_or_null = target.dereferenceable_or_null.max(source.dereferenceable_or_null);
}

/// Whether the target's attributes are the source's, less some that only add undefined behavior or poison.
pub(super) fn are_implied(source: &Attributes, target: &Attributes) -> bool {
    let (mut filled, mut source) = (target.clone(), source.clone());
    let old = &mut source.function;
    // To free an object or to synchronise is to write.
    let MemoryEffects { argument, inaccessible, errno, other } = old.memory;
    if !argument.or(inaccessible).or(errno).or(other).write && !old.convergent {
        (old.nofree, old.nosync) = (true, true);
    }
    let new = &mut filled.function;
    let pairs = [
        (&mut new.nounwind, old.nounwind),
        (&mut new.willreturn, old.willreturn),
        (&mut new.nofree, old.nofree),
        (&mut new.nosync, old.nosync),
        (&mut new.nocallback, old.nocallback),
        (&mut new.norecurse, old.norecurse),
    ];
    pairs.into_iter().for_each(|(own, theirs)| *own |= theirs);
    // The step that follows the call deals with this one.
    new.noreturn = old.noreturn;
    // `willreturn` implies it.
    new.mustprogress = old.mustprogress || new.mustprogress && !old.willreturn;
    let parts = |it: MemoryEffects| [it.argument, it.inaccessible, it.errno, it.other];
    let is_within = |(old, new): (Access, Access)| old.or(new) == new;
    if parts(old.memory).into_iter().zip(parts(new.memory)).all(is_within) {
        new.memory = old.memory;
    }
    if old.hidden_memory.into_iter().zip(new.hidden_memory).all(is_within) {
        new.hidden_memory = old.hidden_memory;
    }
    source.parameters.iter().zip(&mut filled.parameters).for_each(|(old, new)| widen_value(old, new));
    filled == source
}
