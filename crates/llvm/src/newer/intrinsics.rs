//! The intrinsics that LLVM 22 takes for plain functions, and that have a meaning here.

use llrefine_ir::{Access, Function, FunctionAttributes, MemoryEffects, Type};

use super::vocabulary::MAIN;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Binary,
    /// A division, with a mask.
    Masked,
    Reduction,
}

/// Each one's name without `llvm.` and types, and the release that brought it.
const ALL: [(&str, u32, Shape); 10] = [
    ("masked.sdiv", 23, Shape::Masked),
    ("masked.srem", 23, Shape::Masked),
    ("masked.udiv", 23, Shape::Masked),
    ("masked.urem", 23, Shape::Masked),
    ("pdep", 23, Shape::Binary),
    ("pext", 23, Shape::Binary),
    ("smulh", MAIN, Shape::Binary),
    ("umulh", MAIN, Shape::Binary),
    ("vector.reduce.fmaximumnum", MAIN, Shape::Reduction),
    ("vector.reduce.fminimumnum", MAIN, Shape::Reduction),
];

fn named(symbol: &str) -> Option<(&'static str, u32, Shape)> {
    let symbol = symbol.strip_prefix("llvm.")?;
    ALL.into_iter().find(|it| {
        symbol
            .strip_prefix(it.0)
            .is_some_and(|types| types.is_empty() || types.strip_prefix('.').is_some_and(are_types))
    })
}

/// Whether the end of a name only spells types, such as `v4i32.i1`.
fn are_types(suffix: &str) -> bool {
    let is_type = |part: &str| {
        let scalar = part
            .trim_start_matches("nx")
            .strip_prefix('v')
            .map_or(part, |it| it.trim_start_matches(|it: char| it.is_ascii_digit()));
        ["i", "f", "bf", "ppcf"]
            .iter()
            .any(|it| scalar.strip_prefix(it).is_some_and(|width| width.parse::<u32>().is_ok()))
    };
    suffix.split('.').all(is_type)
}

/// The release that brought the intrinsic with this name, which has no `@`.
pub fn release_of(symbol: &str) -> Option<u32> {
    named(symbol).map(|it| it.1)
}

/// Makes a declaration the intrinsic that its name and type say, with the attributes that LLVM gives it.
pub fn recognise(function: &mut Function) {
    let Some((name, _, shape)) = named(&function.name).filter(|_| !function.variadic) else { return };
    let (types, result): (Vec<_>, _) = (function.parameters().iter().map(|it| &it.ty).collect(), &function.result);
    let is_binary = types.len() >= 2 && types[..2] == [result; 2] && matches!(result.scalar(), Type::Int(_));
    let fits = match (shape, &types[..], result) {
        (Shape::Binary, [_, _], _) => is_binary,
        (Shape::Masked, [_, _, mask], &Type::Vector { len, scalable, .. }) => {
            is_binary && **mask == Type::Vector { element: Type::Int(1).into(), len, scalable }
        }
        (Shape::Reduction, [Type::Vector { element, .. }], Type::Float(_)) => **element == *result,
        _ => false,
    };
    if fits {
        let is_total = shape != Shape::Masked;
        function.intrinsic = Some(name.to_owned());
        function.attributes.function =
            FunctionAttributes { speculatable: is_total, nocreateundeforpoison: is_total, ..pure() };
    }
}

/// The attributes of something that returns, and touches no memory.
pub fn pure() -> FunctionAttributes {
    let access = Access::NONE;
    FunctionAttributes {
        memory: MemoryEffects { argument: access, inaccessible: access, errno: access, other: access },
        hidden_memory: [access; 3],
        nounwind: true,
        willreturn: true,
        nocallback: true,
        nosync: true,
        nofree: true,
        ..FunctionAttributes::default()
    }
}
