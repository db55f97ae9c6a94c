//! How stated goals lead to each other, and whether that amounts to a proof.

use petgraph::algo::{is_cyclic_directed, kosaraju_scc};
use petgraph::graphmap::DiGraphMap;

use super::goal::{Goal, Refusal, Trail, ensure};

struct Derivation {
    successors: Vec<usize>,
    trails: [Trail; 2],
    /// Whether it goes round a loop and the loop's rank shrinks.
    shrinks: bool,
    /// Whether the target is ahead by a range.
    is_ahead: bool,
}

/// What each stated goal follows from, once that is known. The first is the whole pair's.
#[derive(Default)]
pub(super) struct Derivations(Vec<Option<Derivation>>);

impl Derivations {
    pub fn state(&mut self) -> usize {
        self.0.push(None);
        self.0.len() - 1
    }

    pub fn derive(&mut self, goal: &Goal, successors: Vec<usize>, shrinks: bool) {
        let is_ahead = !goal.ranges.is_empty();
        self.0[goal.origin] = Some(Derivation { successors, trails: goal.trails, shrinks, is_ahead });
    }

    /// Checks that no goal is left, and that each way to go round for ever is a behavior of the source's.
    pub fn check(&self, source_must_progress: bool) -> Result<(), Refusal> {
        let (mut seen, mut pending, mut edges) = (vec![false; self.0.len()], vec![0], Vec::new());
        while let Some(goal) = pending.pop() {
            if !std::mem::replace(&mut seen[goal], true) {
                let derivation = self.0[goal].as_ref().ok_or(Refusal::Inapplicable("a goal that is left"))?;
                pending.extend(&derivation.successors);
                if !derivation.shrinks {
                    edges.extend(derivation.successors.iter().map(|&to| (goal, to, derivation)));
                }
            }
        }
        let among = |wanted: fn(&Derivation) -> bool| {
            let edges = edges.iter().filter(|edge| wanted(edge.2));
            DiGraphMap::<usize, [Trail; 2]>::from_edges(
                edges.map(|&(from, to, derivation)| (from, to, derivation.trails)),
            )
        };
        ensure(!is_cyclic_directed(&among(|it| !it.trails[0].has_jumped)), "a loop that only the target goes round")?;
        // A source that goes round alone has no effects. Where it must make progress, doing so for ever is undefined.
        let is_excused = |graph: DiGraphMap<usize, [Trail; 2]>| {
            let mut component = vec![0; self.0.len()];
            for (index, goals) in kosaraju_scc(&graph).into_iter().enumerate() {
                goals.into_iter().for_each(|goal| component[goal] = index);
            }
            source_must_progress
                || graph.all_edges().all(|(from, to, trails)| component[from] != component[to] || trails[0].stays_bound)
        };
        ensure(is_excused(among(|it| !it.trails[1].has_jumped)), "a loop that only the source goes round")?;
        ensure(is_excused(among(|it| it.is_ahead)), "a loop that may never store what the target has")?;
        ensure(is_excused(among(|it| it.trails[1].stays_bound)), "a loop that must make progress only in the target")
    }
}
