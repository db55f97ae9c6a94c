//! The attributes of two holders together, such as a call site and its callee.

use crate::{Access, Components, FunctionAttributes, MemoryEffects, ValueAttributes};

/// Combines what two effects allow, location by location.
pub fn map_effects(
    one: MemoryEffects,
    other: MemoryEffects,
    combine: impl Fn(Access, Access) -> Access,
) -> MemoryEffects {
    MemoryEffects {
        argument: combine(one.argument, other.argument),
        inaccessible: combine(one.inaccessible, other.inaccessible),
        errno: combine(one.errno, other.errno),
        other: combine(one.other, other.other),
    }
}

macro_rules! add_flags {
    ($merged:ident, $other:ident: $($flag:ident)*) => { $($merged.$flag |= $other.$flag;)* };
}

/// Adds what another holder says of a function.
pub fn add_function(merged: &mut FunctionAttributes, other: &FunctionAttributes) {
    add_flags!(merged, other: nounwind willreturn noreturn mustprogress norecurse nocallback nosync nofree speculatable);
    add_flags!(merged, other: null_pointer_is_valid strictfp returns_twice convergent naked nocreateundeforpoison);
    merged.memory = map_effects(merged.memory, other.memory, Access::and);
    merged.allockind = merged.allockind.or(other.allockind);
    merged.allocsize = merged.allocsize.or(other.allocsize);
    merged.strings.extend(other.strings.clone());
    merged.outside.extend(other.outside.clone());
    merged.unsupported.extend(other.unsupported.clone());
}

/// Adds what another holder says of a value. Its ranges, if it has any, take the place of the old ones.
pub fn add_value(merged: &mut ValueAttributes, other: &ValueAttributes) {
    let both = |one: Components, other: Components| Components {
        address_is_null: one.address_is_null && other.address_is_null,
        address: one.address && other.address,
        read_provenance: one.read_provenance && other.read_provenance,
        provenance: one.provenance && other.provenance,
    };
    add_flags!(merged, other: nonnull noundef not_poison nofpclass noalias nofree returned writable);
    merged.dead_bytes = match (merged.dead_on_return, other.dead_on_return) {
        (true, true) => merged.dead_bytes.zip(other.dead_bytes).map(|(one, other)| one.max(other)),
        _ => merged.dead_bytes.or(other.dead_bytes),
    };
    add_flags!(merged, other: nofreeobj dead_on_unwind dead_on_return allocptr allocalign);
    merged.align = merged.align.max(other.align);
    merged.dereferenceable = merged.dereferenceable.max(other.dereferenceable);
    merged.dereferenceable_or_null = merged.dereferenceable_or_null.max(other.dereferenceable_or_null);
    merged.access = merged.access.and(other.access);
    merged.captures.returned = both(merged.captures.returned, other.captures.returned);
    merged.captures.other = both(merged.captures.other, other.captures.other);
    merged.byval = merged.byval.or(other.byval);
    merged.sret = merged.sret.or(other.sret);
    if !other.ranges.is_empty() {
        merged.ranges.clone_from(&other.ranges);
    }
    if merged.initializes.is_empty() {
        merged.initializes.clone_from(&other.initializes);
    }
    for condition in &other.conditions {
        merged.conditions.extend((!merged.conditions.contains(condition)).then(|| condition.clone()));
    }
    merged.abi.extend(other.abi.clone());
    merged.strings.extend(other.strings.clone());
    merged.outside.extend(other.outside.clone());
    merged.unsupported.extend(other.unsupported.clone());
}
