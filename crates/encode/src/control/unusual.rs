//! Control that leaves a block by an unusual way: to a funclet, to a computed label, or from inline assembly.

use llrefine_ir::{BlockId, Call, Op, Operand, Type};
use llrefine_smt::{Sort, Term};

use crate::encoder::Encoder;
use crate::stop::{Result, unsupported};
use crate::{Lane, Role, Side, Value};

impl<'a> Encoder<'a, '_> {
    /// `catchswitch`, or a `cleanupret` to another pad. The exception goes to the first successor that accepts it.
    pub fn dispatch_exception(
        &mut self,
        token: Option<&'a Operand>,
        successors: &[BlockId],
        ty: &Type,
    ) -> Result<Value> {
        let t = self.t;
        if let Some(token) = token {
            self.state.exception = self.operand(token)?;
        }
        let (exception, mut uncaught, mut outer) = (self.state.exception.clone(), Term::TRUE, None);
        for &block in successors {
            let mut ops = self.function().blocks[block.0].instructions.iter().map(|instruction| &instruction.op);
            let Some(Op::Call(catchpad)) = ops.find(|op| !matches!(op, Op::Phi { .. })) else {
                outer = Some(block);
                continue;
            };
            let mut about = vec![self.context.member(exception[0].bits)];
            for value in self.operand_list(&catchpad.arguments[1..])? {
                about.extend(value.iter().map(|lane| self.context.member(lane.bits)));
            }
            let name = format!("catchpad.matches{:?}", about.iter().map(|&it| t.width(it)).collect::<Vec<_>>());
            let matches = self.context.observe(name, Role::Common, &about, Sort::Bool);
            self.approximate(Term::TRUE, "which exceptions a `catchpad` accepts is not modelled");
            self.jump(t.and(uncaught, matches), block)?;
            uncaught = t.and(uncaught, t.not(matches));
        }
        match outer {
            Some(block) => self.jump(uncaught, block)?,
            None => self.leave(uncaught, None)?,
        }
        Ok(if *ty == Type::Void { Vec::new() } else { exception })
    }

    /// `blockaddress`: some address other than null. Blocks correspond by the order in which the function names
    /// them, or by their positions if other code does.
    pub fn label(&mut self, function: &str, block: BlockId, ty: &Type) -> Lane {
        let (t, width) = (self.t, self.context.layout.width(ty));
        self.approximate(Term::TRUE, "the addresses of blocks are matched by their order");
        let owner = if *self.context.subject(self.side).function.name == *function { "" } else { function };
        let named = self.context.analysis.labels[self.side as usize].iter().position(|&it| it == block);
        let place =
            named.filter(|_| owner.is_empty()).map_or_else(|| format!("at {}", block.0), |rank| rank.to_string());
        let bits = self.context.observe(format!("label@{owner} {place}"), Role::Integer, &[], Sort::Bv(width));
        let bits = t.ite(t.is_zero(bits), t.int(width, 1), bits);
        Lane { bits, poison: Term::FALSE, provenance: Some(self.context.no_provenance()) }
    }

    /// `indirectbr`.
    pub fn jump_indirectly(&mut self, address: &'a Operand, destinations: &[BlockId]) -> Result<()> {
        let (t, value) = (self.t, self.operand(address)?);
        let bits = self.defined(&value, "", "the address is poison or undef")[0].bits;
        let (function, ty) = (self.function(), self.type_of(address));
        let places: std::collections::BTreeMap<_, _> =
            destinations.iter().map(|&block| (self.label(&function.name, block, ty).bits, block)).collect();
        let labels: Vec<_> = places.keys().copied().collect();
        let coincide = |index: usize| t.any(labels[..index].iter().map(|&other| t.eq(labels[index], other)));
        let coincide = t.any((0..labels.len()).map(coincide));
        // No real program has two blocks at one address, so the source's runs in which they are do not count.
        match self.side {
            Side::Source => self.ub(coincide, "", "two blocks have one address"),
            Side::Target => {
                self.unchecked_obligation(coincide, "the target jumps to a computed label where the source does not")
            }
        }
        self.ub(t.all(places.keys().map(|&label| t.ne(bits, label))), "", "the address is not of a listed block");
        places.into_iter().try_for_each(|(label, block)| self.jump(t.eq(bits, label), block))
    }

    /// After a `callbr`, the assembly has chosen one of its labels.
    pub fn leave_assembly(&mut self, call: &Call) -> Result<()> {
        let t = self.t;
        if call.labels.len() > 1 && self.run.events.last().is_none_or(|event| event.step != self.step) {
            return unsupported("a `callbr` that writes nothing");
        }
        let exit = self.context.observe("callbr.exit".into(), Role::Integer, &[self.state.events], Sort::Bv(16));
        let mut ways = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (index, &block) in (0..).zip(&call.labels) {
            let is_last = index + 1 == call.labels.len() as u128;
            let taken = if is_last { t.ule(t.int(16, index), exit) } else { t.eq(t.int(16, index), exit) };
            ways.entry(block).or_default().push(taken);
        }
        ways.into_iter().try_for_each(|(block, ways)| self.jump(t.any(ways), block))
    }
}
