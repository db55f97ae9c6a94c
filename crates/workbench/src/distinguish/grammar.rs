//! What a generated function is made of. Nothing here knows what any axis means.
//!
//! In a template, `$0` is an operand, `#0` is a slot for flags or attributes, and `?` is a number that is unique to the
//! instruction. The result is that of the last line.

use std::hash::{Hash, Hasher};

use llrefine_ir::{Definition, Meaning, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int,
    Pointer,
    Float,
    /// One that has no instructions of its own.
    Other(&'static str),
}

use Type::*;

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Bool => "i1",
            Int => "i8",
            Pointer => "ptr",
            Float => "float",
            Other(name) => name,
        }
    }

    pub fn constants(self) -> &'static [&'static str] {
        match self {
            Bool => &["true", "poison"],
            Int => &["0", "undef", "poison"],
            Pointer => &["null"],
            Float => &["0.0", "-0.0", "1.0"],
            Other(_) => &["zeroinitializer", "poison"],
        }
    }

    /// The attributes of a parameter.
    pub fn attributes(self) -> &'static [&'static str] {
        match self {
            Bool => &["noundef"],
            Int => &["noundef", "\"not_poison\"", "range(i8 0, 2)"],
            Pointer => &["noundef", "nonnull", "align 2", "dereferenceable(1)", "byval(i8)", "readonly"],
            Float | Other(_) => &[],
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
#[derive(Debug)]
pub struct Family {
    /// Parameters and globals. An operand starts as the last of its type.
    pub inputs: &'static [(Type, &'static str)],
    pub result: Type,
    pub function_attributes: &'static [&'static str],
    /// Those of its parameters and its result, in place of their types' own.
    pub value_attributes: Option<&'static [&'static str]>,
    pub forms: &'static [Form],
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Family {}

impl Hash for Family {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

const PROMISES: &[&str] = &["memory(none)", "memory(read)", "nofree", "nosync", "\"mergeable\""];
const ARGUMENT: &[&str] = &["nonnull", "byval(i8)", "readonly"];

const LOAD: Form = form(Some(Int), "load i8, ptr $0, align 1", &[Pointer], &[]);
const STORE: Form = form(None, "store i8 $0, ptr $1, align 1", &[Int, Pointer], &[]);
const FREE: Form = form(None, "call void @free(ptr $0)", &[Pointer], &[]);
const GET: Form = form(Some(Int), "call i8 @get() #0", &[], &[PROMISES]);

pub static FAMILIES: &[Family] = &[
    Family {
        inputs: &[(Bool, "%c"), (Int, "%y"), (Int, "%x")],
        result: Int,
        function_attributes: &[],
        value_attributes: None,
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
        value_attributes: None,
        forms: &[
            LOAD,
            STORE,
            form(Some(Pointer), "alloca i8", &[], &[]),
            form(None, "call void @take(ptr #0 $0) #1", &[Pointer], &[ARGUMENT, &["memory(none)", "nofree"]]),
            FREE,
            form(None, "fence seq_cst", &[], &[]),
        ],
    },
    Family {
        inputs: &[(Pointer, "@cell")],
        result: Int,
        function_attributes: PROMISES,
        value_attributes: None,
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
        value_attributes: None,
        forms: &[
            form(Some(Float), "fsub #0 float $0, $1", &[Float, Float], &[&["nsz", "nnan"]]),
            form(Some(Float), "fneg #0 float $0", &[Float], &[&["nsz", "nnan"]]),
        ],
    },
    Family {
        inputs: &[(Pointer, "%p")],
        result: Int,
        function_attributes: &["memory(inaccessiblemem: readwrite)", "nosync", "nofree"],
        value_attributes: Some(&[]),
        forms: &[
            LOAD,
            form(None, "%unused? = load i8, ptr $0, align 1", &[Pointer], &[]),
            form(None, "call void @step() nofree", &[], &[]),
            form(None, "call void @step() memory(inaccessiblemem: readwrite)", &[], &[]),
            form(None, "fence seq_cst", &[], &[]),
            form(Some(Int), "load volatile i8, ptr $0, align 1", &[Pointer], &[]),
            form(Some(Int), "udiv i8 1, $0", &[Int], &[]),
        ],
    },
    Family {
        inputs: &[],
        result: Pointer,
        function_attributes: &["nofree"],
        value_attributes: Some(&[]),
        forms: &[
            form(Some(Pointer), "load atomic ptr, ptr @mail acquire, align 8", &[], &[]),
            form(Some(Pointer), "call noalias ptr @make() nofree", &[], &[]),
            FREE,
        ],
    },
    Family {
        inputs: &[(Pointer, "%p")],
        result: Int,
        function_attributes: &[],
        value_attributes: Some(&[]),
        forms: &[
            LOAD,
            STORE,
            form(None, "store i4 0, ptr $0, align 1", &[Pointer], &[]),
            form(Some(Int), "%low? = load i4, ptr $0, align 1\n  zext i4 %low? to i8", &[Pointer], &[]),
        ],
    },
    Family {
        inputs: &[(Pointer, "%p")],
        result: Int,
        function_attributes: &[],
        value_attributes: Some(&["noundef"]),
        forms: &[
            LOAD,
            form(
                Some(Pointer),
                "%slot? = alloca ptr\n  store ptr $0, ptr %slot?\n  %bits? = load i64, ptr %slot?\n  \
                 store i64 %bits?, ptr %slot?\n  load ptr, ptr %slot?",
                &[Pointer],
                &[],
            ),
        ],
    },
    Family {
        inputs: &[],
        result: Bool,
        function_attributes: &[],
        value_attributes: Some(&[]),
        forms: &[form(Some(Bool), "%scale? = call i8 @llvm.vscale.i8()\n  icmp ne i8 %scale?, 3", &[], &[])],
    },
];

fn leak<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    Vec::from_iter(items).leak()
}

/// The families that spell an attribute which a user has defined: one for each type that it can stand on. They last as
/// long as the process, like the others.
pub fn families_of(definition: &Definition) -> Vec<&'static Family> {
    let types = match &definition.meaning {
        Meaning::Condition(tests, _) => {
            tests.functions.iter().filter(|it| it.is_definition()).map(|it| it.locals[0].ty.clone()).collect()
        }
        _ => vec![llrefine_ir::Type::Ptr(0), llrefine_ir::Type::Int(8)],
    };
    let family = |ty: llrefine_ir::Type| {
        let [argument, result, load] = [Place::Argument, Place::Result, Place::Load]
            .map(|place| definition.spelling(&ty, place).map(|it| &*it.leak()));
        let (on_function, name) = (definition.function_spelling().map(|it| &*it.leak()), &*ty.to_string().leak());
        let (value, marks) = (Other(name), leak(argument.or(result).into_iter().chain(["noundef"])));
        let attachment = leak(load.map(|it| &*format!(", {it}").leak()).into_iter().chain([", !noundef !{}"]));
        let mut forms = vec![
            form(
                None,
                format!("call void (...) @sink({name} #0 $0) #1").leak(),
                leak([value]),
                leak([marks, leak(on_function)]),
            ),
            form(Some(value), format!("load {name}, ptr @mail, align 1 #0").leak(), &[], leak([attachment])),
        ];
        if ty.is_pointer() {
            let uses = ["%unused? = load i8, ptr $0", "store i8 0, ptr $0", FREE.template];
            forms.extend(uses.map(|template| form(None, template, leak([value]), &[])));
        }
        let (inputs, function_attributes) = (leak([(value, "%x")]), leak(on_function));
        let family =
            Family { inputs, result: value, function_attributes, value_attributes: Some(marks), forms: leak(forms) };
        [argument, result, load, on_function].iter().any(Option::is_some).then(|| &*Box::leak(Box::new(family)))
    };
    types.into_iter().filter_map(family).collect()
}

/// What a module must hold for each name that a function uses.
pub const DECLARATIONS: &[(&str, &str)] = &[
    ("@cell", "@cell = global i8 0"),
    ("@mail", "@mail = global [16 x i8] zeroinitializer, align 8"),
    ("@step", "declare void @step()"),
    ("@make", "declare ptr @make()"),
    ("@sink", "declare void @sink(...)"),
    ("@get", "declare i8 @get()"),
    ("@use", "declare void @use(i8)"),
    ("@take", "declare void @take(ptr)"),
    ("@free", "declare void @free(ptr allocptr) allockind(\"free\") \"alloc-family\"=\"malloc\" nounwind willreturn"),
];
