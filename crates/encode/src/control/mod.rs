//! Control flow. All paths are run at once: each block runs under the condition that reaches it, and the states of
//! its incoming edges are merged.

mod function;
mod loops;
mod unusual;

use llrefine_ir::{BlockId, Op, Operand, Region, Type, ValueId};
use llrefine_semantics::Axis;
use llrefine_smt::{Bv, Sort, Term, TermSet};
use num_bigint::BigUint;

use crate::encoder::Encoder;
use crate::frame::Edge;
use crate::memory::State;
use crate::stop::{Result, unsupported};
use crate::{Role, Value, value};

impl<'a> Encoder<'a, '_> {
    /// Joins edges, of which at most one is taken. They are told apart by what their conditions do not share.
    pub fn merge(&self, mut edges: Vec<Edge>) -> Option<Edge> {
        let t = self.t;
        if edges.len() <= 1 {
            return edges.pop();
        }
        let conjuncts: Vec<_> = edges.iter().map(|edge| t.conjuncts(edge.reach)).collect();
        let mut common: TermSet = conjuncts[0].iter().copied().collect();
        for others in &conjuncts[1..] {
            common = others.iter().copied().filter(|conjunct| common.contains(conjunct)).collect();
        }
        let own: Vec<_> =
            conjuncts.iter().map(|all| t.all(all.iter().copied().filter(|it| !common.contains(it)))).collect();
        let reach =
            t.all(conjuncts[0].iter().copied().filter(|it| common.contains(it)).chain([t.any(own.iter().copied())]));
        let mut merged = Edge { reach, ..edges.pop()? };
        for (edge, &taken) in edges.iter().zip(&own).rev() {
            merged.state = State::select(self.context, taken, &edge.state, &merged.state);
            for (merged, value) in merged.values.iter_mut().zip(&edge.values) {
                *merged = value::select(t, taken, value, merged);
            }
        }
        Some(merged)
    }

    /// An edge from here, taken when `condition` holds.
    pub fn edge(&self, condition: Term, values: Vec<Value>) -> Option<Edge> {
        let reach = self.t.and(self.reach, condition);
        (reach != Term::FALSE).then(|| Edge { reach, state: self.state.clone(), values })
    }

    /// Carries on along an edge, if there is one, and gives its values.
    pub fn follow(&mut self, edge: Option<Edge>) -> Option<Vec<Value>> {
        self.reach = edge.as_ref().map_or(Term::FALSE, |edge| edge.reach);
        let edge = edge?;
        self.state = edge.state;
        Some(edge.values)
    }

    /// Runs `body` only when `condition` holds.
    pub fn when(&mut self, condition: Term, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.either(condition, |this| body(this).map(|()| Vec::new()), Vec::new()).map(drop)
    }

    /// Gives the result of running `body` when `condition` holds, or else `otherwise`.
    pub fn either(
        &mut self,
        condition: Term,
        body: impl FnOnce(&mut Self) -> Result<Value>,
        otherwise: Value,
    ) -> Result<Value> {
        let t = self.t;
        let (before, inside) = (self.reach, t.and(self.reach, condition));
        if inside == Term::FALSE {
            return Ok(otherwise);
        }
        if inside == before {
            return body(self);
        }
        let skipped = self.state.clone();
        self.reach = inside;
        let value = body(self)?;
        self.state = State::select(self.context, condition, &self.state, &skipped);
        self.reach = if self.reach == inside { before } else { t.and(before, t.implies(condition, self.reach)) };
        Ok(value::select(t, condition, &value, &otherwise))
    }

    pub fn run_regions(&mut self, regions: &[Region]) -> Result<()> {
        regions.iter().try_for_each(|region| match *region {
            Region::Block(block) => self.run_block(block),
            Region::Loop(index) => self.run_loop(index),
        })
    }

    /// Merges the edges into a block.
    pub fn arrive(&mut self, block: BlockId) -> Option<Edge> {
        let edges = std::mem::take(&mut self.frame_mut().pending[block.0]);
        self.merge(edges)
    }

    fn run_block(&mut self, id: BlockId) -> Result<()> {
        let edge = self.arrive(id);
        let Some(phis) = self.follow(edge) else { return Ok(()) };
        self.frame_mut().block = id;
        let (function, first_step) = (self.function(), self.run.steps.len());
        let block = &function.blocks[id.0];
        let rest = &block.instructions[phis.len()..];
        for (instruction, value) in block.instructions.iter().zip(phis) {
            let (Op::Phi { fast_math, .. }, Some(result)) = (&instruction.op, instruction.result) else { continue };
            self.begin_step(&instruction.text, Some(instruction))?;
            let ty = &function.locals[result.0].ty;
            let value = self.fast_math_result(function.flags_of_phi(*fast_math), ty, value)?;
            let value = self.loosen(&instruction.op, ty, value);
            self.run.steps[self.step].result = Some((ty, value.clone()));
            self.define(result, value);
        }
        for instruction in rest {
            if self.reach != Term::FALSE {
                self.execute(instruction)?;
            }
        }
        if let Some(first) = self.run.steps.get_mut(first_step) {
            first.enters = Some(block);
        }
        Ok(())
    }

    pub fn define(&mut self, id: ValueId, value: Value) {
        let (t, reach) = (self.t, self.reach);
        let frame = self.frame_mut();
        let around = || {
            frame.nest.defined_in[id.0]
                .into_iter()
                .flat_map(|block| frame.nest.loops_around(block))
                .map(|index| &frame.nest.loops[index])
        };
        // In an irreducible loop a use may see the value of an earlier iteration.
        let irreducible = around().any(|it| !it.reducible);
        let mut current = value;
        if irreducible || around().any(|it| it.live_out.contains(&id)) {
            let latest = frame.latest[id.0]
                .as_ref()
                .map_or_else(|| current.clone(), |old| value::select(t, reach, &current, old));
            if irreducible {
                current.clone_from(&latest);
            }
            frame.latest[id.0] = Some(latest);
        }
        frame.values[id.0] = Some(current);
    }

    /// Passes control to a block when `condition` holds.
    pub fn jump(&mut self, condition: Term, to: BlockId) -> Result<()> {
        let Some(mut edge) = self.edge(condition, Vec::new()) else { return Ok(()) };
        let from = self.frame().block;
        for instruction in &self.function().blocks[to.0].instructions {
            let Op::Phi { incoming, .. } = &instruction.op else { break };
            let (_, operand) =
                incoming.iter().find(|(block, _)| *block == from).expect("the verifier wants an entry for each edge");
            edge.values.push(self.operand(operand)?);
        }
        let frame = self.frame_mut();
        for index in frame.nest.loops_around(from).filter(|&index| !frame.nest.loops[index].blocks.contains(&to)) {
            frame.loop_exits[index] += 1;
        }
        frame.pending[to.0].push(edge);
        Ok(())
    }

    /// The bits that a branch or a switch decides on.
    fn decision(&mut self, operand: &'a Operand) -> Result<Term> {
        let value = self.operand(operand)?;
        if value[0].poison == Term::FALSE && !self.context.is_set(value[0].bits) {
            return Ok(value[0].bits);
        }
        let reading = self.context.reading.of(Axis::BRANCH_ON_POISON);
        self.ub(reading.ub(self.t, self.ill_defined(&value)), "", "the condition is poison or undef");
        let is_always_ub = reading.ub(self.t, Term::TRUE) == Term::TRUE;
        Ok(if is_always_ub {
            self.context.member(value[0].bits)
        } else {
            self.context.freeze(self.side, &value)[0].bits
        })
    }

    pub fn branch(&mut self, condition: &'a Operand, then: BlockId, otherwise: BlockId) -> Result<()> {
        let holds = self.t.to_bool(self.decision(condition)?);
        self.jump(holds, then)?;
        self.jump(self.t.not(holds), otherwise)
    }

    pub fn switch(&mut self, value: &'a Operand, default: BlockId, cases: &[(BigUint, BlockId)]) -> Result<()> {
        let (t, bits) = (self.t, self.decision(value)?);
        let matches: Vec<_> =
            cases.iter().map(|(case, to)| (t.eq(bits, t.constant(Bv::from_big(t.width(bits), case))), *to)).collect();
        let mut conditions = std::collections::BTreeMap::<_, Vec<_>>::new();
        for &(condition, to) in &matches {
            conditions.entry(to).or_default().push(condition);
        }
        conditions.entry(default).or_default().push(t.all(matches.iter().map(|&(condition, _)| t.not(condition))));
        conditions.into_iter().try_for_each(|(to, conditions)| self.jump(t.any(conditions), to))
    }

    /// An exception leaves the current call when `condition` holds.
    pub fn throw(&mut self, condition: Term, invoke: Option<(BlockId, BlockId)>) -> Result<()> {
        let t = self.t;
        let lands = match invoke {
            Some((_, pad)) if condition != Term::FALSE => {
                let lands = self.lands_at(pad)?;
                self.jump(t.and(condition, lands), pad)?;
                lands
            }
            _ => Term::FALSE,
        };
        self.leave(t.and(condition, t.not(lands)), None)
    }

    /// When the personality function stops the exception in flight at a landing pad.
    fn lands_at(&mut self, pad: BlockId) -> Result<Term> {
        let t = self.t;
        let first = self.function().blocks[pad.0].instructions.iter().find(|it| !matches!(it.op, Op::Phi { .. }));
        let Some(Op::LandingPad { cleanup, clauses }) = first.map(|it| &it.op) else {
            // A `catchswitch` passes on what it does not catch.
            return Ok(Term::TRUE);
        };
        let mut ways = vec![t.bool(*cleanup), self.outer_clause().0];
        for (catches, clause) in clauses {
            ways.push(self.clause_applies(*catches, clause)?);
        }
        Ok(t.any(ways))
    }

    /// Once the function is inlined, its pads also have the clauses of its caller's. Gives when one of those catches the
    /// exception in flight, and its type.
    fn outer_clause(&mut self) -> (Term, crate::Lane) {
        let (context, thrown) = (self.context, self.context.member(self.state.exception[0].bits));
        let ty = context.observe("exception.outer".into(), Role::Address, &[thrown], self.t.sort(thrown));
        let is_listed = context.observe("exception.is_outer".into(), Role::Rare, &[thrown], Sort::Bool);
        let catches =
            self.t.and(is_listed, context.observe("exception.matches".into(), Role::Common, &[thrown, ty], Sort::Bool));
        self.approximate(
            catches,
            "a landing pad may be entered for a clause of a caller's, once the function is inlined",
        );
        (catches, crate::Lane::defined(ty))
    }

    /// When a `catch` or a `filter` stops the exception in flight.
    fn clause_applies(&mut self, catches: bool, clause: &'a Operand) -> Result<Term> {
        let (t, types) = (self.t, self.operand(clause)?);
        let matches = |kind: &crate::Lane| {
            let about = [self.context.member(self.state.exception[0].bits), kind.bits];
            t.or(
                t.is_zero(kind.bits),
                self.context.observe("exception.matches".into(), Role::Common, &about, Sort::Bool),
            )
        };
        let listed = t.any(types.iter().map(matches));
        Ok(if catches { listed } else { t.not(listed) })
    }

    fn check_exception_type(&self, ty: &Type) -> Result<()> {
        let is_usual = ty.lanes() == self.context.exception_type().lanes();
        if is_usual { Ok(()) } else { unsupported(format!("an exception of type {ty}")) }
    }

    /// The selector names the first clause that applies: positive for a `catch`, negative for a `filter`, and else zero.
    pub fn landing_pad(&mut self, clauses: &'a [(bool, Operand)], ty: &Type) -> Result<Value> {
        self.check_exception_type(ty)?;
        let (t, (is_outer, outer)) = (self.t, self.outer_clause());
        let mut selector = t.ite(is_outer, self.selector(true, &[outer]), t.zero(32));
        for (catches, clause) in clauses.iter().rev() {
            let types = self.operand(clause)?;
            let number = self.selector(*catches, &types);
            selector = t.ite(self.clause_applies(*catches, clause)?, number, selector);
        }
        self.run.landings.push((self.reach, selector));
        Ok(self.state.exception.iter().take(1).copied().chain([crate::Lane::defined(selector)]).collect())
    }

    /// The selector of a `catch` or a `filter` with these types.
    pub fn selector(&mut self, catches: bool, types: &[crate::Lane]) -> Term {
        let (t, types) = (self.t, Vec::from_iter(types.iter().map(|lane| self.context.member(lane.bits))));
        let name = format!("exception.selector.{catches}{:?}", Vec::from_iter(types.iter().map(|&it| t.width(it))));
        let number = self.context.observe(name, Role::Integer, &types, Sort::Bv(31));
        let number = t.concat(t.int(1, (!catches).into()), t.ite(t.is_zero(number), t.int(31, 1), number));
        self.run.selectors.extend(types.first().filter(|_| catches).map(|&ty| (t.resize(ty, 128, false), number)));
        number
    }

    pub fn resume(&mut self, exception: &'a Operand) -> Result<()> {
        self.check_exception_type(self.type_of(exception))?;
        self.state.exception = self.operand(exception)?;
        self.run.resumed.extend(self.state.exception.get(1).map(|&selector| (self.reach, selector)));
        self.leave(Term::TRUE, None)
    }

    /// Execution goes on for ever, or ends the program, when `condition` holds.
    pub fn diverge(&mut self, condition: Term) {
        self.check_function_attributes(condition, |it| it.willreturn, "it does not return, which breaks `willreturn`");
        self.run.diverges = self.t.or(self.run.diverges, self.t.and(self.reach, condition));
    }
}
