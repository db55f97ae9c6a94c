//! "Terminator Instructions", with `phi` and `landingpad`.

use llrefine_ir::{BlockId, ConstantKind, Op, Operand, Type};
use num_bigint::BigUint;
use smallvec::SmallVec;

use crate::bits::{index, ones, small};
use crate::machine::Machine;
use crate::stop::{Result, Site, cause, undefined, unmodelled};
use crate::value::{Scalar, Unlisted, Value};

/// Where control goes after an instruction.
pub(crate) enum Flow {
    /// On, with this result.
    Next(Value),
    Jump(BlockId),
    /// Into the frame that has just been pushed.
    Entered,
    Return(Value),
    /// The call that is running throws.
    Throw(Scalar),
    /// The function itself throws.
    Resume(Scalar),
}

pub(super) fn unreachable() -> Result<Flow> {
    undefined("unreachable", "control reaches `unreachable`")
}

impl<'m> Machine<'m, '_> {
    pub(super) fn ret(&mut self, value: Option<&'m Operand>) -> Result<Flow> {
        Ok(Flow::Return(value.map_or_else(|| Ok(Value::new()), |value| self.operand(value))?))
    }

    /// The value on which to branch, or `None` if the semantics lets the branch take any side.
    #[inline]
    fn condition(&mut self, operand: &'m Operand) -> Result<Option<u128>> {
        let condition = self.scalar(operand)?;
        if (condition.is_poison() || condition.is_undef()) && !self.rules.branch_on_poison_is_undefined() {
            return Ok(None);
        }
        Ok(Some(self.decisive(&condition, cause("", "the branch is on poison or undef"))?.bits))
    }

    /// "If `cond` is `poison` or `undef`, this instruction has undefined behavior."
    #[inline]
    pub(super) fn branch(&mut self, condition: &'m Operand, sides: [BlockId; 2]) -> Result<Flow> {
        Ok(Flow::Jump(sides[self.condition(condition)?.map_or_else(|| self.choose(2), index)]))
    }

    pub(super) fn switch(
        &mut self,
        value: &'m Operand,
        default: BlockId,
        cases: &[(BigUint, BlockId)],
    ) -> Result<Flow> {
        let width = self.width(self.type_of(value))?;
        let Some(bits) = self.condition(value)? else {
            return Ok(Flow::Jump(cases.get(self.choose(cases.len() + 1)).map_or(default, |case| case.1)));
        };
        self.spend(cases.len() as u64 / 8)?;
        let cases = cases.iter().map(|(case, block)| (u128::try_from(case).unwrap_or_default(), *block));
        cases.clone().for_each(|(case, _)| self.host.compared(self.frame.site, [bits, case], width));
        Ok(Flow::Jump(cases.clone().find(|case| case.0 == bits).map_or(default, |case| case.1)))
    }

    /// Goes to a block. "The `phi` instruction logically takes on the value specified by the pair corresponding to the
    /// predecessor basic block that executed just prior to the current block."
    #[inline]
    pub fn jump(&mut self, to: BlockId) -> Result<()> {
        let (from, function) = (self.frame.site, self.frame.function);
        self.host.jumped(from, to.0);
        self.frame.site = Site { block: small(to.0), index: 0, ..from };
        let mut values = SmallVec::<[_; 4]>::new();
        for instruction in &function.blocks[to.0].instructions {
            let (Op::Phi { fast_math, incoming }, Some(result)) = (&instruction.op, instruction.result) else { break };
            let operand = incoming.iter().find(|it| it.0.0 == from.block as usize);
            let mut value = self.operand(&operand.expect("the verifier wants an entry for each predecessor").1)?;
            self.flag_value(&function.locals[result.0].ty, &mut value, function.flags_of_phi(*fast_math))?;
            values.push((instruction, value));
            self.frame.site.index += 1;
        }
        self.frame.site.index = 0;
        for (instruction, value) in values {
            self.define(instruction, value);
        }
        Ok(())
    }

    /// The personality function picks the selector, and whether a pad without a cleanup is entered at all.
    pub(super) fn landingpad(&mut self, ty: &'m Type, cleanup: bool, clauses: &'m [(bool, Operand)]) -> Result<Value> {
        let is_any = |(catches, clause): &(bool, Operand)| {
            *catches && matches!(clause, Operand::Constant(it) if it.kind == ConstantKind::Zero)
        };
        if !cleanup && !clauses.iter().any(is_any) {
            self.doubt("whether a clause matches the exception")?;
        }
        match (self.exception.take(), &self.lanes(ty)?[..]) {
            (Some(exception), [(Type::Ptr(0), _), (Type::Int(_), width)]) => {
                let selector = self.loosen(Scalar::default(), Unlisted::bits(ones(*width)), "an exception's selector");
                if !clauses.is_empty() && !self.config.covers_all && self.is_selector_used() {
                    return unmodelled("the selector of a `landingpad` with clauses");
                }
                Ok([exception, selector].into_iter().collect())
            }
            _ => unmodelled("this kind of exception pad"),
        }
    }

    /// Zero is the selector of a cleanup alone, so with clauses it is a real one only if nothing looks at it.
    fn is_selector_used(&self) -> bool {
        let is_pad =
            |ty: &Type| matches!(ty, Type::Struct { fields, .. } if fields.len() == 2 && fields[0].ty.is_pointer());
        self.frame.function.instructions().any(|it| match &it.op {
            Op::ExtractValue { aggregate, path } => path == &[1] && is_pad(self.type_of(aggregate)),
            Op::Store { value, .. } | Op::Return(Some(value)) => is_pad(self.type_of(value)),
            Op::Call(call) => call.arguments.iter().any(|it| is_pad(self.type_of(it))),
            _ => false,
        })
    }

    pub(super) fn resume(&mut self, exception: &'m Operand) -> Result<Flow> {
        match &self.operand(exception)?[..] {
            [exception, _] => Ok(Flow::Resume(exception.clone())),
            _ => unmodelled("this kind of exception"),
        }
    }
}
