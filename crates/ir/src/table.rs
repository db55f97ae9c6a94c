//! The closed table: how each attribute, metadata kind, operand bundle, and property of a symbol or module may change.
//!
//! Whatever it does not list is [`Class::Fixed`].

/// How a transformation may change something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// It has a meaning in the encoder, which decides.
    Modelled,
    /// It cannot change behavior, by this section of LangRef. Lowering drops it.
    Hint(&'static str),
    /// It only adds undefined behavior, poison or latitude. The target may drop it or keep it, and may not add it.
    Promise,
    /// Both sides must have it unchanged.
    Fixed,
}

/// The kinds of name that the table classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// An attribute with a keyword.
    Attribute,
    /// One that came after LLVM 22.
    LaterAttribute,
    /// An attribute in quotes.
    StringAttribute,
    /// An attachment to an instruction, a function or a variable.
    Metadata,
    /// An entry of `!llvm.loop`.
    LoopProperty,
    /// The tag of an operand bundle, other than on `llvm.assume`.
    Bundle,
    /// A key of [`crate::Symbol::properties`].
    SymbolProperty,
    /// Such as `llvm.ident`.
    NamedMetadata,
    /// An entry of `!llvm.module.flags`.
    ModuleFlag,
}

use Class::{Fixed, Hint, Modelled, Promise};

/// A class and its names, with spaces or commas between them. A name that ends in `*` is a prefix.
type Rows = &'static [(Class, &'static str)];

const ATTRIBUTES: Rows = &[
    (Modelled, "allockind allocsize builtin convergent memory mustprogress nobuiltin nocallback nocreateundeforpoison"),
    (Modelled, "nofree norecurse noreturn nosync nounwind null_pointer_is_valid speculatable strictfp vscale_range"),
    (Modelled, "willreturn align allocalign allocptr byval captures dead_on_return dead_on_unwind dereferenceable"),
    (Modelled, "dereferenceable_or_null initializes noalias nofpclass nonnull noundef range readnone readonly"),
    (Modelled, "returned sret writable writeonly"),
    // These say how a value is passed, and a caller and its callee must agree on them.
    (Modelled, "alignstack elementtype inreg nest noext signext swiftasync swiftself zeroext"),
    // These steer the optimiser.
    (Hint("Function Attributes"), "alwaysinline cold hot inlinehint minsize noinline nomerge optdebug"),
    (Hint("Function Attributes"), "optforfuzzing optnone optsize"),
    // These steer instrumentation, which has not been added yet.
    (Hint("Function Attributes"), "disable_sanitizer_instrumentation noprofile nosanitize_bounds nosanitize_coverage"),
    (Hint("Function Attributes"), "sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory"),
    (Hint("Function Attributes"), "sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_thread"),
    (Hint("Function Attributes"), "sanitize_realtime_blocking sanitize_type skipprofile"),
    // These choose between machine code of the same meaning.
    (Hint("Function Attributes"), "fn_ret_thunk_extern hybrid_patchable jumptable nocf_check noimplicitfloat"),
    (Hint("Function Attributes"), "nonlazybind noredzone safestack shadowcallstack speculative_load_hardening"),
    (Hint("Function Attributes"), "ssp sspreq sspstrong uwtable"),
    // Only the verifier reads it.
    (Hint("Parameter Attributes"), "immarg"),
    (Fixed, "byref coro_elide_safe coro_only_destroy_when_complete inalloca naked nodivergencesource preallocated"),
    (Fixed, "noduplicate presplitcoroutine returns_twice swifterror"),
];

const LATER_ATTRIBUTES: Rows = &[
    (Modelled, "denormal_fpenv nofreeobj"),
    (Hint("Function Attributes"), "flatten likely_module_local noipa nooutline sanitize_concurrency"),
    (Hint("Functions"), "prefalign"),
];

const STRING_ATTRIBUTES: Rows = &[
    (Modelled, "alloc-family denormal-fp-math denormal-fp-math-f32 mergeable no-builtins no-builtin-* not_poison"),
    (Hint("Function Attributes"), "frame-pointer min-legal-vector-width no-inline-line-tables no-jump-tables"),
    (Hint("Function Attributes"), "probe-stack stack-probe-size stack-protector-buffer-size warn-stack-size"),
    (Hint("Call Site Attributes"), "vector-function-abi-variant"),
    (Promise, "approx-func-fp-math less-precise-fpmad no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math"),
    (Promise, "unsafe-fp-math"),
];

const METADATA: Rows = &[
    (Modelled, "alias.scope align callees dereferenceable dereferenceable_or_null invariant.load llvm.loop noalias"),
    (Modelled, "nofpclass nonnull noundef range"),
    (Hint("Specialized Metadata Nodes"), "dbg DIAssignID heapallocsite"),
    (Hint("'prof' Metadata"), "prof section_prefix"),
    (Hint("'irr_loop' Metadata"), "irr_loop"),
    (Hint("'unpredictable' Metadata"), "make.implicit unpredictable"),
    (Hint("'load' Instruction"), "mem.cache_hint nontemporal"),
    (Hint("'inline_history' Metadata"), "inline_history"),
    (Hint("'annotation' Metadata"), "annotation"),
    (Hint("'nosanitize' Metadata"), "nosanitize pcsections"),
    (Hint("'memprof' Metadata"), "callsite memprof"),
    (Hint("'alloc_token' Metadata"), "alloc_token"),
    (Hint("Inline Asm Metadata"), "srcloc"),
    // It only keeps a pass from cloning a loop twice.
    (Hint("'llvm.loop'"), "irce.loop.clone loop_constrainer.loop.clone"),
    (Promise, "callee_type captures fpmath invariant.group llvm.access.group llvm.loop.parallel_accesses"),
    (Promise, "llvm.mem.parallel_loop_access mmra noalias.addrspace nofree nofreeobj tbaa tbaa.struct"),
    (Fixed, "absolute_symbol associated callback coro.outside.frame exclude func_sanitize implicit.ref kcfi_type"),
    (Fixed, "llvm.preserve.access.index type vcall_visibility"),
];

const LOOP_PROPERTIES: Rows = &[
    (Modelled, "llvm.loop.mustprogress"),
    (Promise, "llvm.loop.parallel_accesses"),
    (Hint("'llvm.loop'"), "llvm.loop.* llvm.licm.*"),
];

const SYMBOL_PROPERTIES: Rows = &[
    (Promise, "dso_local local_unnamed_addr unnamed_addr"),
    (Fixed, "addrspace attributes code_model comdat dll_storage linkage partition prefix prologue sanitizer"),
    (Fixed, "thread_local visibility"),
];

const MODULE_FLAGS: Rows = &[
    (Hint("Module Flags Metadata"), "CG Profile,ProfileSummary,"),
    (Hint("Specialized Metadata Nodes"), "CodeView,Debug Info Version,Dwarf Version,debug-info-assignment-tracking,"),
];

impl Namespace {
    fn rows(self) -> Rows {
        match self {
            Self::Attribute => ATTRIBUTES,
            Self::LaterAttribute => LATER_ATTRIBUTES,
            Self::StringAttribute => STRING_ATTRIBUTES,
            Self::Metadata => METADATA,
            Self::LoopProperty => LOOP_PROPERTIES,
            Self::Bundle => &[(Modelled, "deopt funclet")],
            Self::SymbolProperty => SYMBOL_PROPERTIES,
            Self::NamedMetadata => &[
                (Hint("Specialized Metadata Nodes"), "llvm.dbg.* llvm.debugify"),
                (Hint("Named Metadata"), "llvm.commandline llvm.ident"),
            ],
            Self::ModuleFlag => MODULE_FLAGS,
        }
    }

    /// Every name that is listed, with its class.
    pub fn entries(self) -> impl Iterator<Item = (&'static str, Class)> {
        self.rows().iter().flat_map(|&(class, names)| {
            names.split_terminator(if names.contains(',') { ',' } else { ' ' }).map(move |name| (name, class))
        })
    }

    /// The class of a name.
    pub fn class(self, name: &str) -> Class {
        let fits = |listed: &str| listed.strip_suffix('*').map_or(listed == name, |prefix| name.starts_with(prefix));
        self.entries().find(|&(listed, _)| fits(listed)).map_or(Fixed, |(_, class)| class)
    }

    /// Whether a name is a [`Class::Hint`].
    pub fn is_hint(self, name: &str) -> bool {
        matches!(self.class(name), Hint(_))
    }
}
