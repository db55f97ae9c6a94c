//! What the source is certain to do next.

use llrefine_encode::Side;
use llrefine_ir::{IntPredicate, Type};
use rustc_hash::FxHashSet;

use super::facts::Fact;
use super::goal::{Goal, Refusal};
use super::program::{Effect, Instruction};
use super::state::Simulation;

impl Simulation<'_> {
    /// Adds the facts that the source meets on every path from here, before any effect and within `fuel` steps.
    ///
    /// Undefined behavior that is certain to come, with nothing to observe on the way, excuses what the target does now.
    pub fn foresee(&mut self, goal: &mut Goal, mut fuel: usize, lookup_fuel: usize) {
        for fact in self.facts_ahead(goal.clone(), &mut fuel, lookup_fuel).unwrap_or_else(|| vec![Fact::Absurd]) {
            self.learn(goal, fact);
        }
    }

    /// At the header of a counting loop, adds that the accesses of its last lap do not wrap round, since they lie in objects.
    /// Nor do those that are known already.
    pub fn foresee_last_lap(&mut self, goal: &mut Goal, mut fuel: usize) {
        let recent = self.facts.all(goal.context).take(2 * fuel).map(|it| it.1.clone()).collect();
        let last = self.in_last_lap(goal).and_then(|ahead| self.facts_ahead(ahead, &mut fuel, 0));
        for fact in [recent, last.unwrap_or_default()].into_iter().flatten() {
            if let (Fact::Accessed { pointer, size, .. }, Type::Int(32..)) = (fact, self.index_type())
                && let (Ok(size), Type::Ptr(0)) = (u16::try_from(size), self.graph.ty(pointer))
            {
                let size = self.bits(self.index_type(), size);
                let end = self.moved(pointer, size);
                let fits = self.comparison(IntPredicate::Ule, [pointer, end]);
                self.learn(goal, fits);
            }
        }
    }

    /// Passes a call that only computes.
    fn call_ahead(&mut self, ahead: &mut Goal, effect: &Effect) -> Result<(), Refusal> {
        let operands: Vec<_> =
            effect.operands.iter().map(|&it| ahead.value(Side::Source, it)).collect::<Result<_, _>>()?;
        // A lifetime may have started on the way.
        let is_timeless = ahead.pending.is_empty() || operands.iter().all(|&it| !self.graph.ty(it).holds_pointer());
        if let Some(call) = self.as_call(ahead, effect, &operands).filter(|_| is_timeless) {
            self.learn(ahead, Fact::Calls(call, ahead.point(Side::Source)));
        }
        self.skip_effect(ahead)
    }

    /// There is none if every path has undefined behavior. The stores on the way stay pending.
    fn facts_ahead(&mut self, mut ahead: Goal, fuel: &mut usize, lookup_fuel: usize) -> Option<Vec<Fact>> {
        let (program, start, mut later) = (self.program(Side::Source), ahead.context, Some(Vec::new()));
        self.count_on(&mut ahead);
        while let Some(left) = fuel.checked_sub(1) {
            *fuel = left;
            let taken = match program.at(ahead.point(Side::Source)) {
                Instruction::Unreachable => return None,
                Instruction::Effect(effect) if effect.repeats.is_some() => self.call_ahead(&mut ahead, effect),
                Instruction::Effect(effect) if effect.is_marker() => {
                    Self::advance(&mut ahead, Side::Source, None);
                    Ok(())
                }
                Instruction::Effect(effect) => {
                    let Some(write) = self.as_store(&ahead, effect) else { break };
                    ahead.pending.push(write);
                    Self::advance(&mut ahead, Side::Source, None);
                    Ok(())
                }
                Instruction::Store { .. } => self.source_accesses(&mut ahead, lookup_fuel),
                // A load of what may have been stored on the way reads something that is not known.
                &Instruction::Load { to, pointer, ref ty, align, .. } => {
                    self.source_accesses(&mut ahead, lookup_fuel).or_else(|_| {
                        let (pointer, size) = (ahead.value(Side::Source, pointer)?, self.size_of(ty)?);
                        self.note_access(&mut ahead, pointer, size, align);
                        Self::advance(&mut ahead, Side::Source, Some((to, self.graph.symbol(ty, false))));
                        Ok(())
                    })
                }
                Instruction::Jump(_) => self.jump(&mut ahead, Side::Source, 0).map(|()| self.count_on(&mut ahead)),
                Instruction::Branch(..) => {
                    let Ok(ways) = self.ways(&mut ahead, Side::Source) else { break };
                    let known = ways.iter().position(|way| self.knows(ahead.context, way));
                    later = None;
                    for (position, fact) in
                        ways.into_iter().enumerate().filter(|way| known.is_none_or(|it| it == way.0))
                    {
                        let mut way = ahead.clone();
                        self.learn(&mut way, fact);
                        let followed = self.jump(&mut way, Side::Source, position).is_ok();
                        let own = if followed { self.facts_ahead(way, fuel, lookup_fuel) } else { Some(Vec::new()) };
                        later = match (later, own) {
                            (Some(common), Some(own)) => {
                                let own: FxHashSet<_> = own.into_iter().collect();
                                Some(common.into_iter().filter(|fact| own.contains(fact)).collect::<Vec<_>>())
                            }
                            (only, None) | (None, only) => only,
                        };
                    }
                    break;
                }
                _ => self.step(&mut ahead, Side::Source),
            };
            if taken.is_err() {
                break;
            }
        }
        let mut facts: Vec<_> = self.facts.since(ahead.context, start).map(|(_, fact)| fact.clone()).collect();
        facts.reverse();
        facts.extend(later?);
        Some(facts)
    }
}
