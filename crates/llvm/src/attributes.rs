//! Attributes. One that is neither lowered nor a hint is kept as unsupported.

use std::rc::Rc;

use inkwell::attributes::Attribute;
use inkwell::llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex};
use llrefine_ir::{
    Access, AllocKind, Attributes, CARRIED, Captures, Components, FunctionAttributes, MemoryEffects, Namespace, Range,
    ValueAttributes,
};

use crate::carried;
use crate::constants::parse_bits;
use crate::ffi::{self, Value};
use crate::listing::escape;
use crate::lowering::Lowering;

/// Value attributes that a caller and its callee must agree on.
const ABI: &[&str] = &[
    "alignstack",
    "byref",
    "byval",
    "inalloca",
    "inreg",
    "nest",
    "noext",
    "preallocated",
    "signext",
    "sret",
    "swiftasync",
    "swifterror",
    "swiftself",
    "zeroext",
];

/// Splits `range(i8 0, 4)` into its keyword and the rest.
fn split(spelling: &str) -> (&str, &str) {
    spelling.split_at(spelling.find(['(', ' ', '=']).unwrap_or(spelling.len()))
}

fn arguments(text: &str) -> Vec<&str> {
    text.split(['(', ')', ',', ' ']).filter(|word| !word.is_empty()).collect()
}

/// The key and the value of a string attribute, unless it is a hint.
fn string(attribute: Attribute) -> Option<(String, String)> {
    let [key, value] = ffi::string_attribute(attribute).map(escape);
    (!Namespace::StringAttribute.is_hint(&key)).then_some((key, value))
}

fn bit(bits: u64, position: u32) -> bool {
    bits >> position & 1 == 1
}

fn halves(bits: u64) -> (u32, u32) {
    ((bits >> 32) as u32, (bits & 0xffff_ffff) as u32)
}

/// Two bits for each location, in the order of LLVM's `IRMemLocation`.
fn location(bits: u64, index: u32) -> Access {
    Access { read: bit(bits, 2 * index), write: bit(bits, 2 * index + 1) }
}

fn memory(bits: u64) -> MemoryEffects {
    let at = |index| location(bits, index);
    MemoryEffects { argument: at(0), inaccessible: at(1).or(at(4)).or(at(5)), errno: at(2), other: at(3) }
}

fn components(bits: u64) -> Components {
    Components {
        address_is_null: bit(bits, 0),
        address: bit(bits, 1),
        read_provenance: bit(bits, 2),
        provenance: bit(bits, 3),
    }
}

fn allockind(bits: u64) -> AllocKind {
    AllocKind {
        alloc: bit(bits, 0),
        realloc: bit(bits, 1),
        free: bit(bits, 2),
        uninitialized: bit(bits, 3),
        zeroed: bit(bits, 4),
        aligned: bit(bits, 5),
    }
}

impl<'m> Lowering<'m> {
    /// The attributes of a function or a call.
    pub fn attributes(&mut self, holder: Value<'m>, convention: u32, parameter_count: u32) -> Attributes {
        Attributes {
            convention,
            function: self.function_attributes(holder),
            result: self.value_attributes(holder, LLVMAttributeReturnIndex),
            parameters: (1..=parameter_count).map(|index| self.value_attributes(holder, index)).collect(),
        }
    }

    fn spelling(&mut self, attribute: Attribute) -> Rc<str> {
        let print = || ffi::print_attribute(self.context, &self.scratch, attribute).into();
        self.spellings.entry(attribute.as_mut_ptr()).or_insert_with(print).clone()
    }

    /// An attribute's spelling, with the members of a named type in place of its name.
    fn in_full(&mut self, attribute: Attribute) -> String {
        let spelling = self.spelling(attribute);
        if attribute.is_type() {
            format!("{}({})", split(&spelling).0, self.spelt_out(ffi::Type::of_attribute(attribute)))
        } else {
            spelling.to_string()
        }
    }

    fn function_attributes(&mut self, holder: Value<'m>) -> FunctionAttributes {
        let mut out = FunctionAttributes::default();
        for attribute in holder.attributes(LLVMAttributeFunctionIndex) {
            if attribute.is_string() {
                let string = string(attribute).filter(|(key, _)| {
                    key.strip_prefix(CARRIED)
                        .and_then(|spelling| carried::function_attribute(spelling, &mut out))
                        .is_none()
                });
                out.strings.extend(string);
                continue;
            }
            let bits = || attribute.get_enum_value();
            let spelling = self.spelling(attribute);
            match split(&spelling).0 {
                "memory" => {
                    (out.memory, out.hidden_memory) = (memory(bits()), [1, 4, 5].map(|it| location(bits(), it)))
                }
                "nounwind" => out.nounwind = true,
                "willreturn" => out.willreturn = true,
                "noreturn" => out.noreturn = true,
                "mustprogress" => out.mustprogress = true,
                "norecurse" => out.norecurse = true,
                "nocallback" => out.nocallback = true,
                "nosync" => out.nosync = true,
                "nofree" => out.nofree = true,
                "speculatable" => out.speculatable = true,
                "nocreateundeforpoison" => out.nocreateundeforpoison = true,
                "null_pointer_is_valid" => out.null_pointer_is_valid = true,
                "nobuiltin" => out.nobuiltin = true,
                "builtin" => out.builtin = true,
                "strictfp" => out.strictfp = true,
                "returns_twice" => out.returns_twice = true,
                "convergent" => out.convergent = true,
                "naked" => out.naked = true,
                "noduplicate" => out.noduplicate = true,
                "allockind" => out.allockind = Some(allockind(bits())),
                "allocsize" => {
                    let (size, count) = halves(bits());
                    out.allocsize = Some((size, (count != u32::MAX).then_some(count)));
                }
                "vscale_range" => {
                    let (least, greatest) = halves(bits());
                    out.vscale_range = Some((least, (greatest != 0).then_some(greatest)));
                }
                // On a function this aligns the frame, which no instruction can observe.
                "alignstack" => {}
                hint if Namespace::Attribute.is_hint(hint) => {}
                _ => out.unsupported.extend([self.in_full(attribute)]),
            }
        }
        out
    }

    fn value_attributes(&mut self, holder: Value<'m>, index: u32) -> ValueAttributes {
        let mut out = ValueAttributes::default();
        for attribute in holder.attributes(index) {
            if attribute.is_string() {
                let string = string(attribute).filter(|(key, _)| {
                    key.strip_prefix(CARRIED)
                        .and_then(|spelling| carried::value_attribute(spelling, &mut out))
                        .is_none()
                });
                out.strings.extend(string);
                out.not_poison |= out.strings.remove("not_poison").is_some();
            } else {
                self.value_attribute(attribute, &mut out);
            }
        }
        out
    }

    fn value_attribute(&mut self, attribute: Attribute, out: &mut ValueAttributes) {
        let spelling = self.spelling(attribute);
        let (keyword, rest) = split(&spelling);
        let bits = || attribute.get_enum_value();
        if ABI.contains(&keyword) {
            out.abi.insert(if keyword == "alignstack" { &spelling } else { keyword }.to_owned());
        }
        match keyword {
            "nonnull" => out.nonnull = true,
            "noundef" => out.noundef = true,
            "align" => out.align = Some(bits()),
            "range" => {
                let words = arguments(rest);
                let width = words[0][1..].parse().expect("a range starts with its integer type");
                out.ranges.push(Range { low: parse_bits(words[1], width), high: parse_bits(words[2], width) });
            }
            "nofpclass" => out.nofpclass = (bits() & 0x3ff) as u16,
            "dereferenceable" => out.dereferenceable = bits(),
            "dereferenceable_or_null" => out.dereferenceable_or_null = bits(),
            "readnone" => out.access = Access::NONE,
            "readonly" => out.access = out.access.and(Access::READ),
            "writeonly" => out.access = out.access.and(Access::WRITE),
            "captures" => out.captures = Captures { returned: components(bits()), other: components(bits() >> 4) },
            "noalias" => out.noalias = true,
            "nofree" => out.nofree = true,
            "returned" => out.returned = true,
            "writable" => out.writable = true,
            "dead_on_unwind" => out.dead_on_unwind = true,
            "dead_on_return" => out.dead_on_return = true,
            "initializes" => {
                let bound = |text: &str| text.parse().expect("the bounds of `initializes` have 64 bits");
                out.initializes = arguments(rest).chunks(2).map(|pair| (bound(pair[0]), bound(pair[1]))).collect();
            }
            "byval" | "sret" => {
                let ty = ffi::Type::of_attribute(attribute);
                match self.fixed_size(ty).map(|size| (size, self.data_layout.alignment(ty))) {
                    // An opaque type promises no bytes.
                    None if keyword == "sret" && self.size(ty).is_none() => out.sret = Some((0, 1)),
                    None => out.unsupported.extend([self.in_full(attribute)]),
                    extent if keyword == "byval" => out.byval = extent,
                    extent => out.sret = extent,
                }
            }
            "allocptr" => out.allocptr = true,
            "allocalign" => out.allocalign = true,
            hint if Namespace::Attribute.is_hint(hint) => {}
            "elementtype" => out.abi.extend([self.in_full(attribute)]),
            "alignstack" | "inreg" | "nest" | "noext" | "signext" | "swiftasync" | "swiftself" | "zeroext" => {}
            _ => out.unsupported.extend([self.in_full(attribute)]),
        }
    }
}
