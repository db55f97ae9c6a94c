//! `getelementptr`, and what a program can learn of addresses.
//!
//! The address of a foreign object is an input. That of any other is a choice, so whatever depends on it is loose.

use llrefine_ir::{Flags, GepStep, IntPredicate, Operand, Type};
use smallvec::SmallVec;

use crate::bits::{fits_signed, fits_unsigned, low64, ones, signed, wrap};
use crate::machine::{Fault, Machine, poison_if};
use crate::memory::objects::{Backing, Kind};
use crate::stop::{Result, cause, unmodelled};
use crate::value::{Member, Provenance, Scalar, Unlisted, Value};

const ADDRESS: &str = "the address of an object";

/// An index with its width, and the bytes that one of it stands for.
type Term<T> = (T, u32, u64);

/// The address after each offset, with the least and the greatest on the way.
fn offset(
    flags: Flags,
    base: u128,
    terms: impl Iterator<Item = Term<u128>>,
    width: u32,
) -> std::result::Result<[u128; 3], Fault> {
    let keyword = if flags.inbounds { "inbounds" } else { "nusw" };
    let (mut address, mut total) = (base & ones(width), 0u128);
    let (mut least, mut greatest) = (address, address);
    for (index, own, stride) in terms.filter(|term| term.0 != 0) {
        let short = wrap(signed(index, own), width);
        // The index type has at most 64 bits, so none of these overflows.
        let (stride, number) = (u128::from(stride) & ones(width), signed(short, width));
        let step = (short * stride) & ones(width);
        if flags.nusw {
            let wraps = number != signed(index, own)
                || !fits_signed(Some(number * signed(stride, width)), width)
                || !fits_signed(Some(signed(total, width) + signed(step, width)), width)
                || !fits_unsigned(address.checked_add_signed(signed(step, width)), width);
            poison_if(wraps, keyword, "the offset or the address wraps")?;
        }
        if flags.nuw {
            let wraps =
                own > width && short != index || (short * stride).max(total + step).max(address + step) > ones(width);
            poison_if(wraps, "nuw", "the offset or the address wraps as an unsigned number")?;
        }
        (address, total) = ((address + step) & ones(width), (total + step) & ones(width));
        (least, greatest) = (least.min(address), greatest.max(address));
    }
    Ok([base & !ones(width) | address, least, greatest])
}

impl<'m> Machine<'m, '_> {
    /// The bits of an integer, or those of a pointer that are its address.
    #[inline]
    pub fn address_width(&self, ty: &Type) -> Result<u32> {
        let width = self.width(ty)?;
        Ok(if let Type::Ptr(space) = ty.scalar() { self.module.layout.pointer(*space).index_width } else { width })
    }

    #[inline]
    pub(super) fn getelementptr(
        &mut self,
        ty: &'m Type,
        flags: Flags,
        base: &'m Operand,
        steps: &'m [GepStep],
    ) -> Result<Value> {
        let width = self.address_width(ty)?;
        let mut terms = SmallVec::<[Term<Value>; 4]>::new();
        for step in steps {
            terms.push(match step {
                GepStep::Field { offset, zero } => (Scalar::from(u128::from(!zero)).into(), 2, *offset),
                GepStep::Index { stride, .. } if stride.scalable => return unmodelled("`vscale`"),
                GepStep::Index { index, stride } => {
                    (self.operand(index)?, self.width(self.type_of(index))?, stride.bytes)
                }
            });
        }
        let base = self.operand(base)?;
        let Type::Vector { len, .. } = ty else {
            return Ok(self.offset_lane(ty, flags, &base[0], &terms, 0, width)?.into());
        };
        terms.iter().map(|term| &term.0).chain([&base]).filter(|it| it.len() == 1).for_each(|it| self.tie(&it[0]));
        (0..*len as usize)
            .map(|lane| self.offset_lane(ty, flags, &base[lane.min(base.len() - 1)], &terms, lane, width))
            .collect()
    }

    #[inline]
    fn offset_lane(
        &mut self,
        ty: &Type,
        flags: Flags,
        base: &Scalar,
        terms: &[Term<Value>],
        lane: usize,
        width: u32,
    ) -> Result<Scalar> {
        let indices = terms.iter().map(|term| &term.0[lane.min(term.0.len() - 1)]);
        if base.is_plain() && indices.clone().all(Scalar::is_plain) {
            let terms = indices.zip(terms).map(|(index, term)| (index.bits, term.1, term.2));
            return self.offset_member(ty, flags, base.first(), terms, width);
        }
        let operands: Vec<_> = [base].into_iter().chain(indices).collect();
        if let Some(&poison) = operands.iter().find(|it| it.is_poison()) {
            return Ok(poison.clone());
        }
        let lists: Vec<_> = operands.iter().map(|it| it.members()).collect();
        let ways = lists.iter().fold(1usize, |ways, list| ways.saturating_mul(list.len()));
        self.spend(ways as u64)?;
        let (mut members, mut is_loose) = (Vec::new(), operands.iter().any(|it| it.unlisted() != Unlisted::NONE));
        for mut way in 0..ways {
            let mut picks = lists.iter().map(|list| (list[way % list.len()], way /= list.len()).0).collect::<Vec<_>>();
            let base = picks.remove(0);
            let terms = picks.iter().zip(terms).map(|(index, term)| (index.bits, term.1, term.2));
            let result = self.offset_member(ty, flags, base, terms, width)?;
            if result.is_poison() {
                return Ok(result);
            }
            is_loose |= !result.is_plain();
            members.push(result.first());
        }
        let poison = flags != Flags::default() || operands.iter().any(|it| it.unlisted().poison);
        let undef = operands.iter().any(|it| it.is_undef() || it.unlisted().undef);
        Ok(Scalar::set(members, if is_loose { Unlisted { bits: ones(width), undef, poison } } else { Unlisted::NONE }))
    }

    #[inline]
    fn offset_member(
        &mut self,
        ty: &Type,
        flags: Flags,
        base: Member,
        terms: impl Iterator<Item = Term<u128>> + Clone,
        width: u32,
    ) -> Result<Scalar> {
        let moves = terms.clone().any(|term| term.0 != 0);
        let [address, least, greatest] = match offset(flags, base.bits, terms, width) {
            Ok(addresses) => addresses,
            Err(Fault::Poison(cause) | Fault::Undefined(cause)) => return Ok(self.poison(cause)),
        };
        let result = Scalar::from(Member { bits: address, ..base });
        // "`getelementptr` with all-zero indices is always considered to be `inbounds`."
        if !moves || flags == Flags::default() {
            return Ok(result);
        }
        let may_be_poison = Unlisted { poison: true, ..Unlisted::NONE };
        let (is_inside, is_sure) = match self.memory.object(base.provenance) {
            // Wrapping depends on the address alone, which is an input.
            Some(object) if object.kind == Kind::Foreign && !flags.inbounds => (true, true),
            Some(object) => {
                let is_vague = object.is_vague && !matches!(object.backing, Backing::Initialiser(_));
                let is_inside = self.reaches(base.provenance, low64(least)..low64(greatest));
                (is_inside, is_inside || flags.inbounds && !is_vague)
            }
            None if base.provenance == Provenance::WILD => (false, false),
            None => (!flags.inbounds, !flags.inbounds || !self.is_null_valid(ty)),
        };
        Ok(match (is_inside, is_sure) {
            (true, _) => result,
            (false, true) => self.poison(cause("inbounds", "the address leaves its object")),
            (false, false) => self.loosen(result, may_be_poison, ADDRESS),
        })
    }

    /// Whether a pointer's address is a choice.
    pub fn is_placed_freely(&self, pointer: &Scalar) -> bool {
        pointer.members().iter().any(|it| self.memory.object(it.provenance).is_some_and(|it| it.kind != Kind::Foreign))
    }

    /// Whether a pointer lies in its object, or at its end if `may_end`.
    pub fn is_inside(&mut self, pointer: &Scalar, may_end: bool) -> bool {
        let address = low64(pointer.bits);
        pointer.is_plain()
            && self.memory.object(pointer.provenance).is_some()
            && address
                .checked_add(u64::from(!may_end))
                .is_some_and(|end| self.reaches(pointer.provenance, address..end))
    }

    /// The result of comparing two pointers, loosened unless it is the same wherever their objects lie.
    pub fn compared_pointers(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        [a, b]: [&Scalar; 2],
        result: Scalar,
    ) -> Scalar {
        use IntPredicate::*;
        if !self.is_placed_freely(a) && !self.is_placed_freely(b) {
            return result;
        }
        let (is_equality, is_unsigned) = (matches!(predicate, Eq | Ne), !matches!(predicate, Sgt | Sge | Slt | Sle));
        let is_null = |it: &Scalar| it.is_plain() && it.bits == 0;
        let is_sure = if !a.is_plain() || !b.is_plain() || flags.samesign || !is_unsigned {
            false
        } else if a.provenance.object == b.provenance.object {
            is_equality || self.is_inside(a, true) && self.is_inside(b, true)
        } else if is_null(a) || is_null(b) {
            self.is_inside(if is_null(a) { b } else { a }, true) && !self.is_null_valid(&Type::Ptr(0))
        } else {
            // Two live objects do not overlap, unless they are symbols that may be merged or be aliases.
            let objects = [a, b]
                .map(|it| self.memory.object(it.provenance).filter(|it| it.is_live).map(|it| (it.kind, it.is_vague)));
            let is_symbol = |kind| matches!(kind, Kind::Variable | Kind::Function(_));
            match objects {
                [Some((Kind::Function(_), _)), Some((Kind::Function(_) | Kind::Foreign, _))]
                | [Some((Kind::Foreign, _)), Some((Kind::Function(_), _))] => is_equality && self.world.is_none(),
                [Some(x), Some(y)] if !(is_symbol(x.0) && is_symbol(y.0) && (x.1 || y.1)) => {
                    is_equality && self.is_inside(a, false) && self.is_inside(b, false)
                }
                _ => false,
            }
        };
        if is_sure {
            result
        } else {
            self.loosen(result, Unlisted { bits: 1, undef: false, poison: flags.samesign }, ADDRESS)
        }
    }

    /// The address of a pointer, as a number. Its object's alignment fixes the low bits.
    pub fn address(&mut self, pointer: &Scalar, width: u32, exposes: bool) -> Scalar {
        let mut number = pointer.map_bits(|bits| bits & ones(width));
        for member in pointer.members() {
            if exposes {
                self.expose(member.provenance);
            }
            if member.provenance.parameter != 0 {
                self.note("the address of a parameter, which it may capture");
            }
            if let Some(object) = self.memory.object(member.provenance).filter(|it| it.kind != Kind::Foreign) {
                let free = ones(width) & !u128::from(object.align - 1);
                number = self.loosen(number, Unlisted::bits(free), ADDRESS);
            }
        }
        number
    }
}
