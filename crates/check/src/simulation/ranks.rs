//! Why a loop that only the source has comes to an end: a number that shrinks each time round.

use llrefine_ir::{BinaryOp, Type};
use llrefine_kernel::simulation::{Goal, NodeId, Point};

use super::build;
use super::plan::{Bound, Plan, Role};
use super::prover::Strength;
use super::relation::State;
use super::walker::Walker;

impl Walker<'_, '_, '_> {
    pub fn needs_rank(&self, at: [Point; 2]) -> bool {
        self.lessons.ranks && !self.shapes[1].is_header(at[1])
    }

    /// A pointer's address, or else the value itself.
    fn as_number(&mut self, value: NodeId) -> NodeId {
        let graph = &mut self.prover.simulation.graph;
        let address = (*graph.ty(value) == Type::Ptr(0)).then(|| build::address(graph, value, &self.offset_type));
        address.flatten().unwrap_or(value)
    }

    /// The first rank that has not been refuted: a counter's distance to a bound or to an end of its range.
    pub fn rank(&mut self, plan: &Plan, at: [Point; 2], region: usize, entry: &State, state: &State) -> Option<NodeId> {
        if !self.needs_rank(at) {
            return None;
        }
        let (mut ranks, counters) = (Vec::new(), state.iter().filter(|it| *plan.role(*it.0) == Role::Free));
        for (&key, &counter) in counters {
            let counter = self.as_number(counter);
            let ty = self.prover.simulation.graph.ty(counter).clone();
            let Type::Int(width @ ..=64) = ty else { continue };
            let ends = [0, -1, i64::MAX >> (64 - width), i64::MIN >> (64 - width)].map(Bound::Constant);
            for bound in self.bounds(plan, key, at, region, entry).into_iter().chain(ends) {
                let bound = match bound {
                    Bound::Constant(number) => build::number(&mut self.prover.simulation.graph, &ty, number),
                    Bound::Before(_) | Bound::Length(_) => None,
                    Bound::Value(key) | Bound::Entry(key) => state.get(&key).map(|&it| self.as_number(it)),
                };
                let graph = &mut self.prover.simulation.graph;
                for pair in bound.into_iter().flat_map(|bound| [[bound, counter], [counter, bound]]) {
                    ranks.extend(build::binary(graph, BinaryOp::Sub, pair[0], pair[1]));
                }
            }
        }
        ranks.get(plan.refuted_ranks).copied()
    }

    /// Says whether the rank of the cut at this depth, if it has one, is smaller in a state. If not, it is refuted.
    pub fn fit_rank(&mut self, plan: &mut Plan, goal: &mut Goal, depth: usize, now: &State) -> bool {
        let (active, kernel) = (&self.active[depth], &mut self.prover.simulation);
        let relation = active.cut.relation();
        let Some(rank) = relation.rank.filter(|_| !active.is_stale) else { return true };
        let arguments =
            relation.parameters.iter().zip(&active.owners).filter_map(|(&it, key)| Some((it, *now.get(key)?)));
        let shrinks =
            kernel.instance(&active.cut, rank, &mut arguments.collect()).ok().and_then(|now| kernel.shrinks(now, rank));
        let holds = shrinks.is_some_and(|fact| self.prover.prove(goal, &fact, Strength::Guess));
        plan.refuted_ranks += usize::from(!holds);
        holds
    }
}
