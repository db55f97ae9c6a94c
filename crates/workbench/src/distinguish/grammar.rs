//! What a generated function is made of. Nothing here knows of any axis.
//!
//! In a template, `$0` is an operand, `#0` is a slot for flags or attributes, and `?` is a number that is unique to the
//! instruction.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int,
    Pointer,
    Float,
}

use Type::*;

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Bool => "i1",
            Int => "i8",
            Pointer => "ptr",
            Float => "float",
        }
    }

    pub fn constants(self) -> &'static [&'static str] {
        match self {
            Bool => &["true", "poison"],
            Int => &["0", "undef", "poison"],
            Pointer => &["null"],
            Float => &["0.0", "-0.0", "1.0"],
        }
    }

    /// The attributes of a parameter.
    pub fn attributes(self) -> &'static [&'static str] {
        match self {
            Bool => &["noundef"],
            Int => &["noundef", "\"not_poison\"", "range(i8 0, 2)"],
            Pointer => &["noundef", "nonnull", "align 2", "dereferenceable(1)", "byval(i8)", "readonly"],
            Float => &[],
        }
    }
}

/// An instruction.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Form {
    pub result: Option<Type>,
    pub template: &'static str,
    pub operands: &'static [Type],
    /// What each slot can hold.
    pub slots: &'static [&'static [&'static str]],
}

const fn form(
    result: Option<Type>,
    template: &'static str,
    operands: &'static [Type],
    slots: &'static [&'static [&'static str]],
) -> Form {
    Form { result, template, operands, slots }
}

/// Functions over one kind of value. Keeping the kinds apart keeps the search small.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Family {
    /// Parameters and globals. An operand starts as the last of its type.
    pub inputs: &'static [(Type, &'static str)],
    pub result: Type,
    pub function_attributes: &'static [&'static str],
    pub forms: &'static [Form],
}

const PROMISES: &[&str] = &["memory(none)", "memory(read)", "nofree", "nosync", "\"mergeable\""];
const ARGUMENT: &[&str] = &["nonnull", "byval(i8)", "readonly"];

const LOAD: Form = form(Some(Int), "load i8, ptr $0, align 1", &[Pointer], &[]);
const STORE: Form = form(None, "store i8 $0, ptr $1, align 1", &[Int, Pointer], &[]);
const GET: Form = form(Some(Int), "call i8 @get() #0", &[], &[PROMISES]);

pub const FAMILIES: &[Family] = &[
    Family {
        inputs: &[(Bool, "%c"), (Int, "%y"), (Int, "%x")],
        result: Int,
        function_attributes: &[],
        forms: &[
            form(Some(Int), "add #0 i8 $0, $1", &[Int, Int], &[&["nsw"]]),
            form(Some(Int), "select i1 $0, i8 $1, i8 $2", &[Bool, Int, Int], &[]),
            form(Some(Int), "freeze i8 $0", &[Int], &[]),
            form(Some(Bool), "icmp eq i8 $0, $1", &[Int, Int], &[]),
            form(None, "br i1 $0, label %then?, label %join?\nthen?:\n  br label %join?\njoin?:", &[Bool], &[]),
            form(None, "call void @use(i8 #0 $0)", &[Int], &[&["noundef", "range(i8 0, 2)"]]),
        ],
    },
    Family {
        inputs: &[(Pointer, "%p")],
        result: Int,
        function_attributes: &["memory(none)", "memory(read)", "nofree"],
        forms: &[
            LOAD,
            STORE,
            form(Some(Pointer), "alloca i8", &[], &[]),
            form(None, "call void @take(ptr #0 $0) #1", &[Pointer], &[ARGUMENT, &["memory(none)", "nofree"]]),
            form(None, "call void @free(ptr $0)", &[Pointer], &[]),
            form(None, "fence seq_cst", &[], &[]),
        ],
    },
    Family {
        inputs: &[(Pointer, "@cell")],
        result: Int,
        function_attributes: PROMISES,
        forms: &[
            LOAD,
            STORE,
            GET,
            form(Some(Int), "load atomic i8, ptr $0 acquire, align 1", &[Pointer], &[]),
            form(None, "store atomic i8 $0, ptr $1 release, align 1", &[Int, Pointer], &[]),
            form(Some(Int), "atomicrmw add ptr $0, i8 1 seq_cst", &[Pointer], &[]),
        ],
    },
    Family {
        inputs: &[(Float, "%x")],
        result: Float,
        function_attributes: &[],
        forms: &[
            form(Some(Float), "fsub #0 float $0, $1", &[Float, Float], &[&["nsz", "nnan"]]),
            form(Some(Float), "fneg #0 float $0", &[Float], &[&["nsz", "nnan"]]),
        ],
    },
];

/// What a module must hold for each name that a function uses.
pub const DECLARATIONS: &[(&str, &str)] = &[
    ("@cell", "@cell = global i8 0"),
    ("@get", "declare i8 @get()"),
    ("@use", "declare void @use(i8)"),
    ("@take", "declare void @take(ptr)"),
    ("@free", "declare void @free(ptr allocptr) allockind(\"free\") \"alloc-family\"=\"malloc\" nounwind willreturn"),
];
