//! Enough of the C and C++ libraries for a self-contained test program.

mod format;
mod heap;
mod stdio;
mod string;

use llrefine_ir::{Function, Type};

use crate::bits::{low8, ones, signed, wrap};
use crate::calls::site::CallSite;
use crate::machine::{Machine, poison_if};
use crate::stop::{Result, Stop, cause, undefined, unmodelled};
use crate::value::Value;

/// What a function does.
pub(crate) type Meaning<'m, 'h> = fn(&mut Machine<'m, 'h>, &CallSite<'m>) -> Result<Value>;

/// A function's result and parameters: `p` for a pointer, `i` for an integer, `f` for a float and `v` for void.
fn shape(function: &Function) -> String {
    let letter = |ty: &Type| match ty {
        Type::Void => 'v',
        Type::Int(8..=64) => 'i',
        Type::Float(_) => 'f',
        Type::Ptr(0) => 'p',
        _ => '?',
    };
    [&function.result].into_iter().chain(function.parameters().iter().map(|it| &it.ty)).map(letter).collect()
}

impl<'m, 'h> Machine<'m, 'h> {
    /// The meaning of a declaration that has the name and the shape of a library function, or is an allocator.
    pub fn library_function(&self, site: &CallSite<'m>, function: &Function) -> Option<Meaning<'m, 'h>> {
        let is_whole_program = self.world.is_none();
        let is_off = |attributes: &llrefine_ir::Attributes| {
            attributes.function.strings.keys().any(|key| key.starts_with("no-builtin"))
        };
        let is_builtin =
            !is_off(&self.frame.function.attributes) && (!site.has(|it| it.nobuiltin) || site.has(|it| it.builtin));
        if !is_builtin && !is_whole_program {
            return None;
        }
        Some(match (&*function.name, shape(function).as_str()) {
            ("malloc", "pi") => |this, site| this.malloc(site, "malloc"),
            ("_Znwm", "pi") => |this, site| this.malloc(site, "_Znwm"),
            ("_Znam", "pi") => |this, site| this.malloc(site, "_Znam"),
            ("calloc", "pii") => Self::calloc,
            ("aligned_alloc", "pii") => Self::aligned_alloc,
            ("realloc", "ppi") => Self::realloc,
            ("free", "vp") => |this, site| this.release(site, "malloc"),
            ("_ZdlPv", "vp") | ("_ZdlPvm", "vpi") => |this, site| this.release(site, "_Znwm"),
            ("_ZdaPv", "vp") | ("_ZdaPvm", "vpi") => |this, site| this.release(site, "_Znam"),
            ("memcpy" | "memmove", "pppi") | ("memset", "ppii") => Self::bulk,
            ("memcmp" | "bcmp" | "strncmp", "ippi") | ("strcmp", "ipp") => Self::compare_strings,
            ("strlen", "ip") => Self::strlen,
            ("strcpy" | "strcat", "ppp") => Self::copy_string,
            ("strchr", "ppi") | ("memchr", "ppii") => Self::find_byte,
            ("abs" | "labs" | "llabs", "ii") => Self::abs,
            _ if site.has(|it| it.allockind.is_some_and(|kind| !kind.realloc)) => Self::allocator,
            _ if !is_whole_program => return None,
            ("printf", "ip") | ("fprintf" | "sprintf", "ipp") | ("snprintf", "ipip") => Self::printf,
            ("puts", "ip")
            | ("fputs", "ipp")
            | ("putchar", "ii")
            | ("fputc" | "putc", "iip")
            | ("fwrite", "ipiip")
            | ("write", "iipi")
            | ("fflush", "ip") => Self::put,
            ("exit" | "_Exit" | "_exit", "vi") => Self::exit,
            ("abort", "v") | ("__assert_fail", "vppip") => |_, _| Err(Stop::Halt.into()),
            (_, "ff" | "fff" | "ffff") => Self::math,
            _ => return None,
        })
    }

    /// An argument that C requires to be a value.
    fn number(&mut self, site: &CallSite<'m>, index: usize) -> Result<u128> {
        Ok(self.decisive(site.scalar(index), cause("", "an argument of a library function is poison or undef"))?.bits)
    }

    fn exit(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let status = low8(self.number(site, 0)?);
        if self.permissions.calls.iter().any(|call| call.has(|it| it.willreturn)) {
            return undefined("willreturn", "the program exits inside a `willreturn` function");
        }
        Err(Stop::Exit(status).into())
    }

    fn abs(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let width = self.width(site.ty)?;
        if self.width(self.type_of(&site.call.arguments[0]))? != width {
            return unmodelled("`abs` at two widths");
        }
        let result = self.apply(
            [site.scalar(0)],
            || (ones(width), true),
            |[it]| {
                let magnitude = wrap(signed(it.bits, width).wrapping_abs(), width);
                poison_if(magnitude > ones(width - 1), "", "the absolute value overflows")?;
                Ok(magnitude.into())
            },
        )?;
        if !result.is_plain() {
            self.doubt("an absolute value that C leaves undefined")?;
        }
        Ok(result.into())
    }

    /// A function of `<math.h>` is the intrinsic of the same name, and sets no `errno`.
    fn math(&mut self, site: &CallSite<'m>) -> Result<Value> {
        let name = site.name();
        let stem = match site.ty {
            Type::Float(llrefine_ir::FloatKind::Double) => name,
            _ => name.strip_suffix(['f', 'l']).unwrap_or(name),
        };
        let (stem, arity) = match stem {
            "fmin" => ("minimumnum", 2),
            "fmax" => ("maximumnum", 2),
            "fmod" | "pow" | "atan2" | "copysign" => (stem, 2),
            "fma" => (stem, 3),
            "fabs" | "sqrt" | "floor" | "ceil" | "trunc" | "round" | "rint" | "nearbyint" | "sin" | "cos" | "tan"
            | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "exp" | "exp2" | "log" | "log2" | "log10" => {
                (stem, 1)
            }
            _ => (stem, 0),
        };
        let is_uniform =
            site.arguments.len() == arity && site.call.arguments.iter().all(|it| self.type_of(it) == site.ty);
        let result = if is_uniform { self.float_intrinsic(stem, site)? } else { None };
        result.map_or_else(|| unmodelled(format!("a call of @{name}")), Ok)
    }
}
