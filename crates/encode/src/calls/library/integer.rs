//! The functions on integers and characters, and parsing a constant string.

use llrefine_smt::{Bv, Term};

use super::Request;
use crate::Assumption;
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{ChoiceKind, Lane, Value};

/// The number at the start of `text`, as `strtol` reads it, and where it ends.
fn parse(text: &[u8], base: u32) -> Option<(i128, usize)> {
    let mut start = text.iter().take_while(|byte| matches!(byte, b' ' | 9..=13)).count();
    let negative = text.get(start) == Some(&b'-');
    start += usize::from(matches!(text.get(start), Some(b'-' | b'+')));
    let (base, start) = match (base, &text[start..]) {
        (0 | 16, [b'0', b'x' | b'X', ..]) => (16, start + 2),
        // Libraries differ on whether this is a prefix.
        (0 | 2, [b'0', b'b' | b'B', ..]) => return None,
        (0, [b'0', ..]) => (8, start),
        (0, _) => (10, start),
        (2..=36, _) => (base, start),
        _ => return None,
    };
    let digits: Vec<_> = text[start..].iter().map_while(|&byte| char::from(byte).to_digit(base)).collect();
    let value = digits.iter().try_fold(0i128, |sum, &digit| sum.checked_mul(base.into())?.checked_add(digit.into()))?;
    (!digits.is_empty()).then_some((if negative { -value } else { value }, start + digits.len()))
}

impl<'a> Encoder<'a, '_> {
    pub(super) fn integer_call(&mut self, request: &Request<'a, '_>) -> Result<Option<Value>> {
        if request.types[0].is_pointer() {
            return self.parse_call(request);
        }
        let (t, operand, width) = (self.t, request.lane(0), self.context.layout.width(request.result));
        let (x, number) = (operand.bits, |value: u32| t.int(t.width(operand.bits), value.into()));
        // A test gives any value but zero for "yes".
        let truth = |this: &Self, holds| {
            let yes = this.choose(ChoiceKind::Other, holds, t.int(width, 1));
            t.ite(holds, t.ite(t.is_zero(yes), t.int(width, 1), yes), t.zero(width))
        };
        let mut poison = operand.poison;
        let bits = match request.name {
            "abs" | "labs" | "llabs" => {
                let least = t.eq(x, t.constant(Bv::signed_min(t.width(x))));
                poison = t.or(poison, self.poison(least, "", "the operand is the least value"));
                t.ite(t.is_negative(x), t.neg(x), x)
            }
            "ffs" | "ffsl" | "ffsll" => t.ite(t.is_zero(x), number(0), t.add(t.trailing_zeros(x), number(1))),
            "fls" | "flsl" | "flsll" => t.sub(number(t.width(x)), t.leading_zeros(x)),
            "isdigit" => truth(self, t.ult(t.sub(x, number(b'0'.into())), number(10))),
            "isascii" => truth(self, t.ult(x, number(128))),
            _ => t.bvand(x, number(127)),
        };
        Ok(Some(vec![Lane::new(t.resize(bits, width, false), poison)]))
    }

    /// Only a constant that parses and fits is modelled, since anything else may set `errno`.
    fn parse_call(&mut self, request: &Request<'a, '_>) -> Result<Option<Value>> {
        let (t, context, width) = (self.t, self.context, self.context.layout.width(request.result));
        let start = self.pointer_argument(request, 0, Term::TRUE);
        let base =
            request.arguments.get(2).filter(|base| base[0].poison == Term::FALSE).map(|base| t.as_u64(base[0].bits));
        let base =
            if request.arguments.len() == 1 { Some(10) } else { base.flatten().and_then(|it| it.try_into().ok()) };
        let Some((text, base)) = self.constant_string(start)?.zip(base) else { return Ok(None) };
        let Some((value, end)) =
            parse(&text, base).or((text.is_empty() && request.arguments.len() == 1).then_some((0, 0)))
        else {
            return Ok(None);
        };
        let fits = match request.name {
            "strtoul" | "strtoull" => value.unsigned_abs() >> width == 0,
            _ => matches!(value >> (width - 1), 0 | -1),
        };
        if !fits {
            return Ok(None);
        }
        self.assume(Assumption::CLocale);
        self.read_range(start, context.size(end as u64 + 1))?;
        if request.arguments.len() > 1 {
            let (place, end) = (self.pointer_argument(request, 1, Term::TRUE), self.lane_of(start.at(t, end as u64)));
            self.when(t.not(t.is_zero(place.address)), |this| this.write_value(place, vec![end], request.types[0], 1))?;
        }
        Ok(Some(vec![Lane::defined(t.sint(width, value))]))
    }
}
