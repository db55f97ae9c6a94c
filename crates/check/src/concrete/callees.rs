//! Which callees the interpreter may treat as unknown functions.

use llrefine_encode::is_library_function;
use llrefine_interpret::Familiarity;
use llrefine_ir::Module;

/// The functions of the C library that an optimiser leaves alone, and of whose results it knows nothing.
const KEPT: &[&str] = &[
    "_exit", "abort", "close", "exit", "fclose", "fflush", "fgetc", "fopen", "fread", "fseek", "ftell", "getc",
    "getchar", "lseek", "open", "read", "ungetc", "write",
];

/// Those of which an optimiser may drop a call, or replace it by another.
const REPLACEABLE: &[&str] =
    &["feof", "ferror", "fprintf", "fputc", "fputs", "fwrite", "printf", "putc", "putchar", "puts", "strerror"];

/// How the names start of other functions that LLVM folds, rewrites or knows to be allocators.
const KNOWN_PREFIXES: &[&str] = &[
    "??",
    "_Zd",
    "_Zn",
    "__atomic_",
    "__cospi",
    "__cxa_atexit",
    "__cxa_guard_",
    "__kmpc_",
    "__nvvm_",
    "__sincospi",
    "__sinpi",
    "__size_returning_new",
    "__small_",
    "__str",
    "atexit",
    "fiprintf",
    "iprintf",
    "memset_pattern",
    "nan",
    "nexttoward",
    "omp_",
    "posix_memalign",
    "pvalloc",
    "reallocf",
    "remquo",
    "scalbln",
    "sincos",
    "siprintf",
    "vec_",
];

/// Whether an optimiser may know a function by its name, in any precision and in a checked or a finite variant.
fn is_known(name: &str) -> bool {
    is_library_function(name)
        || name.strip_suffix(['f', 'l']).is_some_and(is_library_function)
        || KNOWN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.starts_with("__") && (name.ends_with("_finite") || name.ends_with("_chk"))
}

pub(super) fn is_replaceable(name: &str) -> bool {
    !KEPT.contains(&name)
}

pub(super) fn familiarity(modules: [&Module; 2], name: &str) -> Familiarity {
    let functions = modules.map(|module| module.function(name));
    // What one module says of a declaration holds in the other too, and the interpreter sees one module at a time.
    let is_disputed = matches!(functions, [Some(source), Some(target)]
        if !(source.is_definition() && target.is_definition() && source.linkage != llrefine_ir::Linkage::Interposable)
            && (source.attributes != target.attributes || source.blocks != target.blocks));
    let may_end = !matches!(name, "_exit" | "abort" | "exit")
        || functions.iter().flatten().all(|it| it.attributes.function.noreturn);
    match () {
        () if is_disputed => Familiarity::Known,
        () if (KEPT.contains(&name) || REPLACEABLE.contains(&name)) && may_end => Familiarity::Stream,
        () if is_known(name) || !may_end => Familiarity::Known,
        () => Familiarity::Unknown,
    }
}
