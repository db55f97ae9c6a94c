//! The library functions that LLVM knows by name: their types, what they may do, and how each is modelled.

use llrefine_ir::{AllocKind, FloatKind, Function, Module, Type};

/// What a function may do, whatever its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effects {
    /// Nothing.
    Pure,
    /// Set `errno`.
    Errno,
    /// Access memory through its arguments.
    Arguments,
    /// The same, or end the program.
    Checked,
    /// Read any memory.
    Reads,
    /// Access any memory, and return.
    Returns,
    /// Input and output, which need not return.
    Stream,
    /// The same, where a thread may be cancelled.
    Blocking,
    /// Allocate a copy of an argument.
    Duplicates,
    /// Allocate or free. The size is the product of the `n` parameters, and an `a` parameter is the alignment.
    Allocator(AllocKind),
}

/// The file that gives a function's meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Model {
    Math,
    Integer,
    Search,
    Copy,
    Output,
    /// Its result is not modelled, though LLVM may know it.
    Approximated,
    /// LLVM knows no more than its attributes.
    Attributes,
}

/// Functions of one type.
///
/// A type is a word for the result and a word for each parameter. `v` is void, `i` an `int`, `l` a `long` or
/// `long long`, `z`, `n` and `a` a `size_t`, and `f` a float of the name's precision. A pointer is `p`, or says what
/// is done through it: `r` read, `w` written, `m` both, and none of those three is captured; `k` is read and kept.
/// A capital letter must point to at least one byte. The result is a pointer marked `=`, or is based on one marked `^`.
pub(super) struct Row {
    names: &'static str,
    pub ty: &'static str,
    pub effects: Effects,
    pub model: Model,
}

const fn row(names: &'static str, ty: &'static str, effects: Effects, model: Model) -> Row {
    Row { names, ty, effects, model }
}

const NOTHING: AllocKind =
    AllocKind { alloc: false, realloc: false, free: false, uninitialized: false, zeroed: false, aligned: false };
const FRESH: Effects = Effects::Allocator(AllocKind { alloc: true, uninitialized: true, ..NOTHING });
const ALIGNED: Effects = Effects::Allocator(AllocKind { alloc: true, uninitialized: true, aligned: true, ..NOTHING });
const ZEROED: Effects = Effects::Allocator(AllocKind { alloc: true, zeroed: true, ..NOTHING });
const RESIZES: Effects = Effects::Allocator(AllocKind { realloc: true, ..NOTHING });
const FREES: Effects = Effects::Allocator(AllocKind { free: true, ..NOTHING });

#[rustfmt::skip]
pub(super) const ROWS: &[Row] = {
    use {Effects::*, Model::*};
    &[
        row("fabs floor ceil trunc round roundeven rint nearbyint", "f f", Pure, Math),
        row("fmin fmax fminimum_num fmaximum_num copysign", "f f f", Pure, Math),
        row("sqrt cbrt sin cos tan asin acos atan sinh cosh tanh", "f f", Errno, Math),
        row("exp exp2 exp10 expm1 log log2 log10 log1p", "f f", Errno, Math),
        row("pow atan2 fmod hypot cabs", "f f f", Errno, Math),
        row("ldexp scalbn", "f f i", Errno, Math),
        row("frexp modf", "f f W", Arguments, Math),
        row("asinh acosh atanh erf tgamma logb", "f f", Errno, Approximated),
        row("remainder fdim nextafter", "f f f", Errno, Approximated),
        row("ilogb", "i f", Errno, Approximated),

        row("abs ffs fls isdigit isascii toascii", "i i", Pure, Integer),
        row("labs llabs", "l l", Pure, Integer),
        row("ffsl ffsll flsl flsll", "i l", Pure, Integer),
        row("atoi", "i R", Reads, Integer),
        row("atol atoll", "l R", Reads, Integer),
        row("strtol strtoll strtoul strtoull", "l K m i", Returns, Integer),

        row("strlen", "z R", Arguments, Search),
        row("strnlen", "z r z", Arguments, Search),
        row("strchr strrchr", "p R^ i", Arguments, Search),
        row("memchr memrchr", "p r^ i z", Arguments, Search),
        row("strcmp", "i R R", Arguments, Search),
        row("strncmp memcmp bcmp", "i r r z", Arguments, Search),
        row("strspn strcspn", "z R R", Arguments, Search),
        row("strstr strpbrk", "p R^ R", Arguments, Search),
        row("wcslen", "z R", Arguments, Approximated),
        row("strcasecmp strcoll", "i R R", Reads, Approximated),
        row("strncasecmp", "i r r z", Reads, Approximated),

        row("memcpy memmove", "p w= r z", Arguments, Copy),
        row("mempcpy", "p w^ r z", Arguments, Copy),
        row("memset", "p w= i z", Arguments, Copy),
        row("bcopy", "v r w z", Arguments, Copy),
        row("bzero", "v w z", Arguments, Copy),
        row("strcpy", "p W= R", Arguments, Copy),
        row("stpcpy", "p W^ R", Arguments, Copy),
        row("strncpy", "p w= r z", Arguments, Copy),
        row("stpncpy", "p w^ r z", Arguments, Copy),
        row("strcat", "p M= R", Arguments, Copy),
        row("strncat", "p M= r z", Arguments, Copy),
        row("strdup", "p R", Duplicates, Copy),
        row("strndup", "p r z", Duplicates, Copy),
        row("__memcpy_chk __memmove_chk __mempcpy_chk __strncpy_chk __stpncpy_chk", "p w^ r z z", Checked, Copy),
        row("__memset_chk", "p w^ i z z", Checked, Copy),
        row("__strcpy_chk __stpcpy_chk", "p W^ R z", Checked, Copy),
        row("__strcat_chk", "p M^ R z", Checked, Copy),
        row("__strncat_chk", "p M^ r z z", Checked, Copy),
        row("memccpy", "p w^ r i z", Arguments, Approximated),
        row("strlcpy strlcat", "z m r z", Arguments, Approximated),
        row("strtok", "p p r", Returns, Approximated),
        row("strtod strtof strtold", "f K m", Returns, Approximated),
        row("atof", "f R", Reads, Approximated),

        row("printf", "i R ...", Stream, Output),
        row("fprintf", "i m R ...", Stream, Output),
        row("sprintf", "i W R ...", Stream, Output),
        row("snprintf", "i w z R ...", Stream, Output),
        row("puts", "i R", Stream, Output),
        row("putchar putchar_unlocked", "i i", Stream, Output),
        row("fputs fputs_unlocked", "i R m", Stream, Output),
        row("fputc putc fputc_unlocked putc_unlocked", "i i m", Stream, Output),
        row("fwrite fwrite_unlocked", "z r z z m", Stream, Output),

        row("vprintf vscanf", "i r p", Stream, Attributes),
        row("vfprintf vfscanf vsprintf", "i m r p", Stream, Attributes),
        row("vsnprintf", "i m z r p", Stream, Attributes),
        row("scanf", "i r ...", Stream, Attributes),
        row("sscanf", "i r r ...", Stream, Attributes),
        row("fscanf", "i m r ...", Stream, Attributes),
        row("fread fread_unlocked", "z w z z m", Stream, Attributes),
        row("fgets fgets_unlocked", "p w^ i m", Stream, Attributes),
        row("getchar getchar_unlocked", "i", Stream, Attributes),
        row("fgetc getc fgetc_unlocked getc_unlocked fclose fflush feof fileno", "i m", Stream, Attributes),
        row("ungetc", "i i m", Stream, Attributes),
        row("fseek fseeko fseeko64", "i m l i", Stream, Attributes),
        row("ftell ftello ftello64", "l m", Stream, Attributes),
        row("abort", "v", Stream, Attributes),
        row("rewind clearerr", "v m", Stream, Attributes),
        row("perror", "v r", Stream, Attributes),
        row("remove unlink rmdir", "i r", Stream, Attributes),
        row("rename utime utimes", "i r r", Stream, Attributes),
        row("stat lstat stat64 lstat64", "i r m", Stream, Attributes),
        row("fstat fstat64", "i i m", Stream, Attributes),
        row("access chmod mkdir", "i r i", Stream, Attributes),
        row("open open64", "i r i ...", Blocking, Attributes),
        row("_ZSt9terminatev", "v", Blocking, Attributes),
        row("read", "z i m z", Blocking, Attributes),
        row("write", "z i r z", Blocking, Attributes),

        row("malloc valloc _Znwm _Znam _Znwj _Znaj", "p n", FRESH, Attributes),
        row("_ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwjRKSt9nothrow_t _ZnajRKSt9nothrow_t", "p n p", FRESH, Attributes),
        row("_ZnwmSt11align_val_t _ZnamSt11align_val_t _ZnwjSt11align_val_t _ZnajSt11align_val_t", "p n a", FRESH, Attributes),
        row("_ZnwmSt11align_val_tRKSt9nothrow_t _ZnamSt11align_val_tRKSt9nothrow_t", "p n a p", FRESH, Attributes),
        row("aligned_alloc memalign", "p a n", ALIGNED, Attributes),
        row("calloc", "p n n", ZEROED, Attributes),
        row("realloc", "p p n", RESIZES, Attributes),
        row("reallocarray", "p p n n", RESIZES, Attributes),
        row("free _ZdlPv _ZdaPv", "v p", FREES, Attributes),
        row("_ZdlPvm _ZdaPvm _ZdlPvj _ZdaPvj _ZdlPvSt11align_val_t _ZdaPvSt11align_val_t", "v p z", FREES, Attributes),
        row("_ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t", "v p z z", FREES, Attributes),
        row("_ZdlPvRKSt9nothrow_t _ZdaPvRKSt9nothrow_t", "v p p", FREES, Attributes),
    ]
};

/// Other functions that LLVM gives attributes to, folds, or treats specially.
const OTHERS: &str = "exit _Exit atexit chown closedir ctermid fdopen ferror fgetpos fiprintf flockfile fopen \
    fopen64 fork fsetpos fstatvfs ftrylockfile funlockfile getenv getitimer getlogin_r getpwnam gets gettimeofday htonl \
    htons ntohl ntohs iprintf siprintf lchown memset_pattern4 memset_pattern8 memset_pattern16 mktime opendir pclose \
    popen posix_memalign pread pvalloc pwrite qsort readlink reallocf realpath setbuf setitimer setvbuf statvfs \
    strtok_r strxfrm system times tmpfile uname unsetenv vsscanf __cxa_atexit __cxa_guard_acquire __cxa_guard_release \
    __cxa_guard_abort __cxa_throw tmpfile64 statvfs64 fstatvfs64 execl execle execlp execv execvP execve execvp execvpe \
    _IO_getc _IO_putc __isoc99_scanf __isoc99_sscanf __strdup __strndup __strtok_r __atomic_load __atomic_store \
    __sincospi_stret __sincospif_stret __small_printf __small_fprintf __small_sprintf __nvvm_reflect vec_malloc vec_calloc \
    vec_realloc vec_free __kmpc_alloc_shared __kmpc_free_shared";
/// How the names of the other allocators start.
const OTHER_ALLOCATORS: [&str; 9] =
    ["_Znw", "_Zna", "_ZdlPv", "_ZdaPv", "__size_returning_new", "??2@", "??3@", "??_U@", "??_V@"];
/// The same, for the functions that come in three precisions.
const OTHER_MATH: &str = "cabs nan nexttoward remquo scalbln sincos __sinpi __cospi __exp10";

/// Whether C forbids the buffers in a function's first two arguments to overlap.
pub(super) fn has_restrict_pointers(name: &str) -> bool {
    let listed = "memcpy __memcpy_chk mempcpy memccpy strcpy stpcpy strncpy stpncpy strcat strncat sprintf snprintf";
    listed.split(' ').any(|it| it == name)
}

/// A name without the decoration that some systems give it.
fn undecorated(name: &str) -> &str {
    let name = name.split('$').next().unwrap_or(name);
    name.strip_prefix("__").and_then(|name| name.strip_suffix("_finite")).unwrap_or(name)
}

/// Whether LLVM may know something about a function of this name.
pub(super) fn is_known(name: &str) -> bool {
    let has = |list: &str, name: &str| list.split_whitespace().any(|known| known == name);
    let (name, stem) = (undecorated(name), undecorated(name).strip_suffix(['f', 'l']).unwrap_or(name));
    ROWS.iter().any(|row| row.named(name).is_some())
        || has(OTHERS, name)
        || OTHER_ALLOCATORS.iter().any(|start| name.starts_with(start))
        || has(OTHER_MATH, name)
        || has(OTHER_MATH, stem)
        || name.starts_with("__") && name.ends_with("_chk")
}

/// The row for a declaration, and its name there.
pub(super) fn find(module: &Module, function: &Function) -> Option<(&'static Row, &'static str)> {
    if function.is_definition() || function.intrinsic.is_some() {
        return None;
    }
    let name = undecorated(&function.name);
    let (row, listed) = ROWS.iter().find_map(|row| Some((row, row.named(name)?)))?;
    let int = if ["avr", "msp430"].iter().any(|it| module.triple.starts_with(it)) { 16 } else { 32 };
    let precision = if row.ty.contains("K") { name.strip_prefix("strto") } else { name.strip_prefix(listed) };
    let fits = |(word, ty): (&str, &Type)| match (word.as_bytes()[0], ty) {
        (b'v', ty) => *ty == Type::Void,
        (b'i', ty) => *ty == Type::Int(int),
        (b'l', ty) => matches!(ty, Type::Int(32 | 64)),
        // A C++ name says what type its size has.
        (b'n', Type::Int(32)) if name.starts_with("_Znwj") || name.starts_with("_Znaj") => true,
        (b'z' | b'n' | b'a', ty) => *ty == Type::Int(module.layout.pointer(0).index_width),
        (b'f', Type::Float(FloatKind::Float)) => precision == Some("f"),
        (b'f', Type::Float(FloatKind::Double)) => precision != Some("f"),
        (b'f', ty) => {
            matches!(ty, Type::Float(FloatKind::X86Fp80 | FloatKind::Fp128)) && matches!(precision, Some("l" | "ld"))
        }
        (_, ty) => matches!(ty, Type::Ptr(_)),
    };
    let words: Vec<_> = row.ty.split(' ').filter(|word| *word != "...").collect();
    let types = [&function.result].into_iter().chain(function.parameters().iter().map(|parameter| &parameter.ty));
    let same_shape = words.len() == function.parameter_count + 1 && function.variadic == row.ty.ends_with("...");
    (same_shape && words.into_iter().zip(types).all(fits)).then_some((row, listed))
}

impl Row {
    /// The listed name that this is, perhaps with a suffix for its precision.
    fn named(&self, name: &str) -> Option<&'static str> {
        let stem = name.strip_suffix(['f', 'l']).filter(|_| self.ty.contains(" f"));
        self.names.split(' ').find(|&listed| listed == name || Some(listed) == stem)
    }

    /// Every name, with its type.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.names.split(' ').map(|name| (name, self.ty))
    }
}
