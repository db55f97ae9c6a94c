//! Functions of the C and C++ libraries, which the optimiser knows by name.

use llrefine_ir::{Access, AllocKind, Attributes, Function, MemoryEffects, Module, Type, ValueAttributes};

use crate::calls::site::Site;
use crate::encoder::Encoder;
use crate::world::Result;
use crate::{Value, World};

/// Whether an allocator reports failure by an exception rather than by null.
pub(super) fn throws_on_failure(name: &str) -> bool {
    matches!(name, "_Znwm" | "_Znam" | "_Znwj" | "_Znaj")
}

/// The attributes that a declaration has by virtue of its name and type.
pub(super) fn known_attributes(_: &Module, function: &Function) -> Option<Attributes> {
    let letter = |ty: &Type| match ty {
        Type::Void => 'v',
        Type::Ptr(_) => 'p',
        Type::Int(_) => 'i',
        _ => '?',
    };
    let shape: String =
        [&function.result].into_iter().chain(function.parameters().iter().map(|it| &it.ty)).map(letter).collect();
    let fresh = AllocKind { alloc: true, uninitialized: true, ..AllocKind::default() };
    let (kind, size) = match (&*function.name, &*shape) {
        _ if function.is_definition() => return None,
        ("malloc" | "_Znwm" | "_Znam" | "_Znwj" | "_Znaj", "pi") => (fresh, Some((0, None))),
        ("calloc", "pii") => (AllocKind { zeroed: true, uninitialized: false, ..fresh }, Some((0, Some(1)))),
        ("realloc", "ppi") => (AllocKind { realloc: true, ..AllocKind::default() }, Some((1, None))),
        ("free" | "_ZdlPv" | "_ZdaPv", "vp") | ("_ZdlPvm" | "_ZdaPvm", "vpi") => {
            (AllocKind { free: true, ..AllocKind::default() }, None)
        }
        _ => return None,
    };
    let mut attributes =
        Attributes { parameters: vec![ValueAttributes::default(); function.parameter_count], ..Attributes::default() };
    let argument = if kind.alloc { Access::NONE } else { Access::ANY };
    attributes.function.memory =
        MemoryEffects { argument, inaccessible: Access::ANY, errno: Access::NONE, other: Access::NONE };
    (attributes.function.allockind, attributes.function.allocsize) = (Some(kind), size);
    attributes.parameters[0].allocptr = !kind.alloc;
    attributes.result.nonnull = throws_on_failure(&function.name);
    Some(attributes)
}

/// Whether the optimiser may know more about a function than its attributes say.
pub(super) fn may_be_rewritten(_: &World<'_>, function: &Function) -> bool {
    const KNOWN: &str = "printf fprintf sprintf snprintf puts putchar fputs fputc fwrite strlen strnlen strcmp strncmp strcpy strncpy \
                         strcat strncat strchr strrchr strstr memcpy memmove memset memcmp bcmp memchr memrchr";
    KNOWN.split_whitespace().any(|name| name == &*function.name)
}

impl<'a> Encoder<'a, '_> {
    /// The result of a library function, or `None` if it is not modelled.
    pub(super) fn library_call(&mut self, _: &Site<'a>, _: &[Value], _: &'a Type) -> Result<Option<Value>> {
        Ok(None)
    }
}
