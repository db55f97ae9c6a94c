//! libm: the intrinsic of the same name, and `errno`.

use llrefine_ir::{Access, Type};
use llrefine_smt::Term;

use super::Request;
use crate::encoder::Encoder;
use crate::memory::object;
use crate::stop::Result;
use crate::tables::log::Data;
use crate::{Lane, Pointer, Value};

/// The classes of `llvm.is.fpclass`.
const NAN: u16 = 0x3;
const INFINITE: u16 = 0x204;
const SUBNORMAL: u16 = 0x90;
const ZERO: u16 = 0x60;

/// `EDOM` and `ERANGE`, which every common C library numbers alike.
const DOMAIN_ERROR: u128 = 33;
const RANGE_ERROR: u128 = 34;

impl<'a> Encoder<'a, '_> {
    pub(super) fn math_call(&mut self, request: &Request<'a, '_>, may_fail: bool) -> Result<Option<Value>> {
        let (ty, flags) = (request.result, request.site.call.fast_math);
        // The rounding mode and the exception flags are observable there.
        if request.site.attributes.function.strictfp {
            return Ok(None);
        }
        if let "frexp" | "modf" = request.name {
            let stored = if request.name == "frexp" { &Type::Int(32) } else { ty };
            let Some(parts) = self.float_function(request.name, &request.arguments[..1], ty, stored, flags)? else {
                return Ok(None);
            };
            let pointer = self.pointer_argument(request, 1, Term::TRUE);
            self.write_value(pointer, vec![parts[1]], stored, 1)?;
            return Ok(Some(vec![parts[0]]));
        }
        let name = match request.name {
            "fmin" => "minnum",
            "fmax" => "maxnum",
            "fminimum_num" => "minimumnum",
            "fmaximum_num" => "maximumnum",
            "fmod" => "frem",
            "cabs" => "hypot",
            "scalbn" => "ldexp",
            name => name,
        };
        let Some(value) = self.float_function(name, request.arguments, ty, ty, flags)? else { return Ok(None) };
        if may_fail && request.site.attributes.function.memory.errno.write {
            self.set_errno(request, value[0])?;
        }
        Ok(Some(value))
    }

    fn set_errno(&mut self, request: &Request<'a, '_>, result: Lane) -> Result<()> {
        let (t, context, ty) = (self.t, self.context, request.result);
        let floats = request.arguments.iter().zip(&request.types).filter(|(_, own)| **own == ty);
        let operands: Vec<_> = floats.map(|(value, _)| context.member(value[0].bits)).collect();
        let mut any_in = |values: &[Term], classes| {
            values
                .iter()
                .map(|&bits| self.float_in_class(bits, ty, classes))
                .collect::<Result<Vec<_>>>()
                .map(|it| t.any(it))
        };
        let bits = [context.member(result.bits)];
        let outside = t.and(any_in(&bits, NAN)?, t.not(any_in(&operands, NAN)?));
        let overflows = t.and(any_in(&bits, INFINITE)?, t.not(any_in(&operands, INFINITE)?));
        let underflows = t.and(any_in(&bits, ZERO | SUBNORMAL)?, t.not(any_in(&operands, ZERO | INFINITE)?));
        let (overflows, underflows) = match request.name {
            "sqrt" | "fmod" | "cbrt" | "cos" | "acos" => (Term::FALSE, Term::FALSE),
            "log" | "log2" | "log10" => (overflows, Term::FALSE),
            "hypot" | "cabs" if request.site.call.fast_math.afn => (overflows, Term::FALSE),
            _ => (overflows, underflows),
        };
        // With `nnan` or `ninf`, LLVM takes the error not to happen.
        let fails = t.and(t.any([outside, overflows, underflows]), t.not(context.member(result.poison)));
        self.approximate(fails, "when a math function sets `errno` depends on the library");
        let errno = self.some_pointer(object::ERRNO, context.no_provenance().tags);
        self.check_callee_attributes(errno, Access::WRITE, fails);
        self.unchecked_new_noalias(fails);
        if fails != Term::FALSE {
            let address = context.by_extent(self.side, errno.object, |base, _| base, |low, _| low);
            let code = Lane::defined(t.ite(outside, t.int(32, DOMAIN_ERROR), t.int(32, RANGE_ERROR)));
            let bytes = context.bytes_of(&[code], &Type::Int(32));
            self.poke(Pointer { address, ..errno }, &Data::Bytes(bytes.into()), 1, fails);
        }
        Ok(())
    }
}
