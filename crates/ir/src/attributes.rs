//! Attributes of functions, calls, parameters and results, and the metadata that means the same.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;

use crate::{Class, Namespace};

/// How the key of a string attribute starts that stands for a keyword which is not known. The rest is its spelling.
pub const CARRIED: &str = "llrefine:";

/// The attributes among some strings that are keywords which are not known.
pub fn unknown_keywords(strings: &BTreeMap<String, String>) -> impl Iterator<Item = &str> {
    strings.keys().filter_map(|key| key.strip_prefix(CARRIED))
}

/// The half-open, possibly wrapping range `low..high`. It is empty if the two are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Range {
    pub low: BigUint,
    pub high: BigUint,
}

/// What may be done to some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Access {
    pub read: bool,
    pub write: bool,
}

impl Access {
    /// Reading and writing.
    pub const ANY: Self = Self { read: true, write: true };
    /// Neither.
    pub const NONE: Self = Self { read: false, write: false };
    /// Reading only.
    pub const READ: Self = Self { read: true, write: false };
    /// Writing only.
    pub const WRITE: Self = Self { read: false, write: true };

    /// What both allow.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self { read: self.read && other.read, write: self.write && other.write }
    }

    /// What either allows.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self { read: self.read || other.read, write: self.write || other.write }
    }
}

impl Default for Access {
    fn default() -> Self {
        Self::ANY
    }
}

/// `memory(...)`. The default allows everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MemoryEffects {
    /// `argmem`.
    pub argument: Access,
    /// `inaccessiblemem`, together with the `target_mem` locations.
    pub inaccessible: Access,
    /// `errnomem`.
    pub errno: Access,
    /// Everything else.
    pub other: Access,
}

/// The parts of a pointer that may be captured. The default is all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Components {
    /// Set whenever `address` is.
    pub address_is_null: bool,
    pub address: bool,
    /// Set whenever `provenance` is.
    pub read_provenance: bool,
    pub provenance: bool,
}

impl Components {
    /// `captures(none)`.
    pub const NONE: Self = Self { address_is_null: false, address: false, read_provenance: false, provenance: false };
}

impl Default for Components {
    fn default() -> Self {
        Self { address_is_null: true, address: true, read_provenance: true, provenance: true }
    }
}

/// `captures(...)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Captures {
    /// Through the return value.
    pub returned: Components,
    /// In any other way.
    pub other: Components,
}

/// The attributes of a parameter, argument or result. A load's metadata takes the same form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct ValueAttributes {
    pub nonnull: bool,
    pub noundef: bool,
    /// The string attribute `"not_poison"`.
    pub not_poison: bool,
    pub align: Option<u64>,
    /// The value lies in one of these. No ranges means no constraint.
    pub ranges: Vec<Range>,
    /// The excluded classes, in the bit order of `llvm.is.fpclass`.
    pub nofpclass: u16,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    /// `readonly`, `writeonly` or `readnone`.
    pub access: Access,
    pub captures: Captures,
    pub noalias: bool,
    pub nofree: bool,
    pub returned: bool,
    pub writable: bool,
    pub dead_on_unwind: bool,
    pub dead_on_return: bool,
    /// How many bytes `dead_on_return` speaks of, if it says.
    pub dead_bytes: Option<u64>,
    pub nofreeobj: bool,
    /// Byte ranges, each `start..end`.
    pub initializes: Vec<(i64, i64)>,
    /// The allocation size of the `byval` type, and its ABI alignment.
    pub byval: Option<(u64, u64)>,
    /// The allocation size of the `sret` type, and its ABI alignment.
    pub sret: Option<(u64, u64)>,
    pub allocptr: bool,
    pub allocalign: bool,
    /// The attributes that affect the ABI, by keyword: `signext`, `zeroext`, `inreg`, `byval`, `sret`, `nest`, ...
    pub abi: BTreeSet<String>,
    /// The attributes that a user has defined.
    pub conditions: Vec<crate::Condition>,
    /// The string attributes to which an axis from another crate gives a meaning.
    pub outside: BTreeMap<String, String>,
    /// The string attributes that are neither hints nor `"not_poison"`.
    pub strings: BTreeMap<String, String>,
    /// Attributes that have a meaning but no field here, in full, such as `inalloca(i8)`.
    pub unsupported: BTreeSet<String>,
}

/// `allockind(...)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct AllocKind {
    pub alloc: bool,
    pub realloc: bool,
    pub free: bool,
    pub uninitialized: bool,
    pub zeroed: bool,
    pub aligned: bool,
}

/// The attributes of a function or call as a whole.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct FunctionAttributes {
    pub memory: MemoryEffects,
    /// `inaccessiblemem`, `target_mem0` and `target_mem1`, which `memory.inaccessible` takes together.
    pub hidden_memory: [Access; 3],
    pub nounwind: bool,
    pub willreturn: bool,
    pub noreturn: bool,
    pub mustprogress: bool,
    pub norecurse: bool,
    pub nocallback: bool,
    pub nosync: bool,
    pub nofree: bool,
    pub speculatable: bool,
    pub nocreateundeforpoison: bool,
    pub null_pointer_is_valid: bool,
    pub nobuiltin: bool,
    pub builtin: bool,
    pub strictfp: bool,
    pub returns_twice: bool,
    pub convergent: bool,
    pub naked: bool,
    pub noduplicate: bool,
    pub allockind: Option<AllocKind>,
    /// The arguments that give the element size and the count.
    pub allocsize: Option<(u32, Option<u32>)>,
    /// The least and greatest `vscale`.
    pub vscale_range: Option<(u32, Option<u32>)>,
    /// The string attributes to which an axis from another crate gives a meaning.
    pub outside: BTreeMap<String, String>,
    /// Every other string attribute that is not a hint, such as `"mergeable"`, `"alloc-family"` and `"denormal-fp-math"`.
    pub strings: BTreeMap<String, String>,
    /// Attributes that have a meaning but no field here. Hints such as `cold` are dropped.
    pub unsupported: BTreeSet<String>,
}

/// All the attributes of a function or of a call site.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    /// LLVM's number for the calling convention.
    pub convention: u32,
    /// Those of the function as a whole.
    pub function: FunctionAttributes,
    /// Those of the result.
    pub result: ValueAttributes,
    /// One entry for each parameter, or for each argument of a call.
    pub parameters: Vec<ValueAttributes>,
}

impl Attributes {
    /// Those that the table classes as fixed, as LLVM spells them.
    pub fn fixed_parts(&self) -> Vec<String> {
        let function = &self.function;
        let values = self.parameters.iter().chain([&self.result]).map(|it| (&it.strings, &it.unsupported));
        let mut parts = Vec::new();
        for (index, (strings, unsupported)) in
            [(&function.strings, &function.unsupported)].into_iter().chain(values).enumerate()
        {
            let is_fixed = |key: &str| index > 0 || Namespace::StringAttribute.class(key) == Class::Fixed;
            let strings = strings.iter().filter(|it| is_fixed(it.0)).map(|(key, value)| {
                key.strip_prefix(CARRIED).map_or_else(|| format!("\"{key}\"=\"{value}\""), str::to_owned)
            });
            let place = || match index {
                0 => String::new(),
                _ if index > self.parameters.len() => " on the result".to_owned(),
                _ => format!(" on parameter {index}"),
            };
            parts.extend(strings.chain(unsupported.iter().cloned()).map(|part| part + &place()));
        }
        parts.extend(function.naked.then(|| "naked".to_owned()));
        parts.extend(function.noduplicate.then(|| "noduplicate".to_owned()));
        parts.extend(function.returns_twice.then(|| "returns_twice".to_owned()));
        parts
    }

    /// Whether any is a keyword that is not known.
    pub fn has_unknown_keywords(&self) -> bool {
        let values = self.parameters.iter().chain([&self.result]).map(|it| &it.strings);
        values.chain([&self.function.strings]).flat_map(unknown_keywords).next().is_some()
    }

    /// The string attributes that the table classes as promises, and that are in force.
    pub fn promises(&self) -> Vec<&str> {
        let in_force = self.function.strings.iter().filter(|it| it.1 != "false").map(|it| it.0.as_str());
        in_force.filter(|key| Namespace::StringAttribute.class(key) == Class::Promise).collect()
    }
}

/// An alias scope. Numbers are unique within a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Scope {
    pub domain: u32,
    pub id: u32,
}

/// The metadata on an instruction that has a meaning. Debug locations and hints are dropped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Metadata {
    /// `!range`, `!nonnull`, `!align`, `!noundef`, `!nofpclass` and `!dereferenceable[_or_null]`.
    pub value: ValueAttributes,
    /// `!invariant.load`.
    pub invariant_load: bool,
    /// `!llvm.loop` holds `llvm.loop.mustprogress`.
    pub mustprogress: bool,
    /// `!alias.scope`, or the argument of `llvm.experimental.noalias.scope.decl`.
    pub alias_scopes: Vec<Scope>,
    /// `!noalias`.
    pub noalias_scopes: Vec<Scope>,
    /// `!callees`.
    pub callees: Vec<std::sync::Arc<crate::Constant>>,
    /// Every other attachment that is not a hint, by kind. [`crate::Namespace::Metadata`] says which are promises and
    /// which are fixed. A loop property is here under its own name, and a funclet's depth under [`FUNCLET_DEPTH`].
    pub unmodelled: BTreeMap<String, crate::Node>,
}

impl Metadata {
    /// Whether it has `!alias.scope`, `!noalias` or `!llvm.access.group`.
    pub fn excludes_others(&self) -> bool {
        !self.alias_scopes.is_empty()
            || !self.noalias_scopes.is_empty()
            || self.unmodelled.contains_key("llvm.access.group")
    }
}

/// The key in [`Metadata::unmodelled`] for how deeply a `catchswitch` or `cleanuppad` lies `within` other pads.
pub const FUNCLET_DEPTH: &str = "funclet depth";
