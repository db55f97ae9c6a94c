//! The functions that measure, search and compare strings and memory.

use llrefine_smt::Term;

use super::Request;
use super::scan::{OPEN_STEPS, Walk};
use crate::encoder::Encoder;
use crate::stop::Result;
use crate::{ChoiceKind, Lane, Pointer, Value};

impl<'a> Encoder<'a, '_> {
    pub(super) fn search_call(&mut self, request: &Request<'a, '_>) -> Result<Option<Value>> {
        let (t, name, width) = (self.t, request.name, self.context.layout.width(request.result));
        let has_limit = name == "strnlen" || request.arguments.len() == 3;
        let limit = has_limit.then(|| self.size_argument(request, request.arguments.len() - 1));
        let used = limit.map_or(Term::TRUE, |limit| t.not(t.is_zero(limit)));
        let start = self.pointer_argument(request, 0, used);
        let (index, found) = match name {
            "strlen" | "strnlen" => (self.string_length(start, limit)?, Term::TRUE),
            "strcmp" | "strncmp" | "memcmp" | "bcmp" => {
                let other = self.pointer_argument(request, 1, used);
                return Ok(Some(vec![self.comparison(name, [start, other], limit, width)?]));
            }
            "strspn" | "strcspn" | "strpbrk" | "strstr" => {
                let other = self.pointer_argument(request, 1, used);
                let Some(outcome) = self.find_among(name, start, other)? else { return Ok(None) };
                outcome
            }
            _ => {
                let sought = t.trunc(request.lane(1).bits, 8);
                self.ub(t.and(used, self.ill_defined(&request.arguments[1])), "", "the character is poison or undef");
                let Some(outcome) = self.find_byte(name, start, self.context.member(sought), limit)? else {
                    return Ok(None);
                };
                outcome
            }
        };
        Ok(Some(vec![match request.result.is_pointer() {
            true => Lane::select(t, found, self.lane_of(start.plus(t, index)), self.zero_value(request.result)?[0]),
            false => Lane::defined(t.resize(index, width, false)),
        }]))
    }

    /// C fixes only the sign of the result, and for `bcmp` only whether it is zero.
    fn comparison(&mut self, name: &str, starts: [Pointer; 2], limit: Option<Term>, width: u32) -> Result<Lane> {
        let (t, reads_all) = (self.t, !name.starts_with("str"));
        let stops = &|[a, b]: [Term; 2]| t.or(t.ne(a, b), t.and(t.bool(!reads_all), t.is_zero(a)));
        let family = if reads_all { "memcmp" } else { "strcmp" };
        let stop = self.walk(&Walk { name: family, starts, limit, sought: &[], stops, reads_all })?;
        let ([a, b], zero) = (stop.bytes, t.zero(width));
        let (equal, less) = (t.or(t.not(stop.found), t.eq(a, b)), t.ult(a, b));
        if equal == Term::TRUE {
            return Ok(Lane::new(zero, stop.poison));
        }
        let difference = t.sub(t.zext(a, width), t.zext(b, width));
        // The difference is a choice apart, because it follows each member of an undef byte.
        let subtracts = self.choose(ChoiceKind::Other, difference, Term::TRUE);
        let chosen = t.ite(subtracts, difference, self.choose(ChoiceKind::Other, difference, zero));
        let has_sign = t.or(t.bool(name == "bcmp"), t.eq(t.is_negative(chosen), less));
        let unit = t.ite(less, t.ones(width), t.int(width, 1));
        Ok(Lane::new(t.ite(equal, zero, t.ite(t.and(has_sign, t.not(t.is_zero(chosen))), chosen, unit)), stop.poison))
    }

    /// Where a byte is, and whether it is there at all.
    fn find_byte(
        &mut self,
        name: &str,
        start: Pointer,
        sought: Term,
        limit: Option<Term>,
    ) -> Result<Option<(Term, Term)>> {
        let t = self.t;
        if limit.is_none() && t.as_u64(sought) == Some(0) {
            return Ok(Some((self.string_length(start, None)?, Term::TRUE)));
        }
        if let "strchr" | "memchr" = name {
            let stops = &|[byte]: [Term; 1]| t.or(t.eq(byte, sought), t.and(t.bool(limit.is_none()), t.is_zero(byte)));
            let name = if limit.is_none() { "strchr" } else { "memchr" };
            let stop = self.walk(&Walk { name, starts: [start], limit, sought: &[sought], stops, reads_all: false })?;
            let matches = t.or(t.bool(limit.is_some()), t.or(t.is_zero(sought), t.eq(stop.bytes[0], sought)));
            return Ok(Some((stop.index, t.and(stop.found, matches))));
        }
        let known = match limit {
            Some(limit) => self.greatest(limit),
            None => self.constant_string(start)?.map_or(u64::MAX, |text| text.len() as u64 + 1),
        };
        let bound = known.min(self.room_after(start));
        if bound > OPEN_STEPS {
            return Ok(None);
        }
        let size = match limit {
            Some(limit) => limit,
            None => t.add(self.string_length(start, None)?, self.context.size(1)),
        };
        self.read_range(start, size)?;
        let (mut last, mut found, mut unclear) = (self.context.size(0), Term::FALSE, Term::FALSE);
        for index in 0..bound {
            let (lane, inside) = (self.byte_at(start, index)?, t.ult(self.context.size(index), size));
            let matches = t.and(inside, t.eq(self.context.member(lane.bits), sought));
            // The search runs backwards, so it does not look at what comes before a match.
            unclear = t.or(t.and(inside, self.ill_defined(&[lane])), t.and(unclear, t.not(matches)));
            (last, found) = (t.ite(matches, self.context.size(index), last), t.or(found, matches));
        }
        self.ub(unclear, "", "a byte of the string is poison or undef");
        Ok(Some((last, found)))
    }

    /// The searches for a set of bytes or a substring, which are modelled if that is a constant.
    fn find_among(&mut self, name: &str, start: Pointer, other: Pointer) -> Result<Option<(Term, Term)>> {
        let (t, context) = (self.t, self.context);
        let (text, set) = (self.constant_string(start)?, self.constant_string(other)?);
        let outcome = match (name, &text, set.as_deref()) {
            ("strstr", _, Some([])) => (context.size(0), Term::TRUE),
            ("strstr", _, None) if start == other => (context.size(0), Term::TRUE),
            ("strspn" | "strcspn" | "strpbrk", Some(text), None) if text.is_empty() => (context.size(0), Term::FALSE),
            ("strstr", Some(text), Some(part)) => {
                let place = text.windows(part.len()).position(|window| window == part);
                self.read_range(start, context.size(place.map_or(text.len() + 1, |at| at + part.len()) as u64))?;
                (context.size(place.unwrap_or(0) as u64), t.bool(place.is_some()))
            }
            ("strcspn", _, Some([])) => (self.string_length(start, None)?, Term::TRUE),
            ("strstr" | "strpbrk", _, Some(&[only])) => {
                let Some(outcome) = self.find_byte("strchr", start, t.int(8, only.into()), None)? else {
                    return Ok(None);
                };
                outcome
            }
            ("strspn" | "strcspn" | "strpbrk", _, Some(set)) => {
                let sought: Vec<_> = set.iter().map(|&byte| t.int(8, byte.into())).collect();
                let is_member = |byte| t.any(sought.iter().map(|&member| t.eq(byte, member)));
                let stops =
                    &|[byte]: [Term; 1]| t.or(t.is_zero(byte), t.xor(is_member(byte), t.bool(name == "strspn")));
                let name = if name == "strspn" { "strspn" } else { "strcspn" };
                let stop =
                    self.walk(&Walk { name, starts: [start], limit: None, sought: &sought, stops, reads_all: false })?;
                (stop.index, is_member(stop.bytes[0]))
            }
            _ => return Ok(None),
        };
        self.read_range(other, context.size(set.map_or(0, |set| set.len() as u64) + 1))?;
        Ok(Some(outcome))
    }
}
