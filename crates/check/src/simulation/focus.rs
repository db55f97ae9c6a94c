//! What a query should look at: the code that has changed, then more of what lies above it, and the facts about that.

use std::collections::VecDeque;

use llrefine_ir::{BinaryOp, Op};
use llrefine_kernel::simulation::{Context, Fact, Focus, Node, NodeId, Simulation};
use rustc_hash::{FxHashMap, FxHashSet};

/// How far a query looks.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    /// How many operations that both sides compute are expanded on one path.
    pub depth: u32,
    /// The most nodes that are expanded for the claim.
    pub nodes: usize,
    /// The most facts, and how often those that are taken may bring in others.
    pub facts: usize,
    pub rounds: u32,
}

/// The queries that are tried for one claim, in order.
pub(super) const REACHES: [Reach; 4] = [
    Reach { depth: 0, nodes: 48, facts: 0, rounds: 0 },
    Reach { depth: 1, nodes: 48, facts: 8, rounds: 1 },
    Reach { depth: 3, nodes: 80, facts: 20, rounds: 2 },
    Reach { depth: 7, nodes: 160, facts: 60, rounds: 3 },
];
/// The query that comes first for a claim about the counter or the addresses of a vector loop.
pub(super) const ACROSS_LANES: Reach = Reach { depth: 6, nodes: 200, facts: 16, rounds: 2 };
/// How many facts back one is sought that bears on a claim.
const FACTS_SEEN: usize = 1500;
/// The most nodes that are looked at below one fact.
const FACT_NODES: usize = 24;

/// Which sides have computed each node, one bit for each.
pub(super) type Authors = FxHashMap<NodeId, u8>;
pub(super) const BOTH: u8 = 3;

struct Chooser<'s, 'a> {
    simulation: &'s Simulation<'a>,
    authors: &'s Authors,
    reach: Reach,
    is_absurd: bool,
    /// The newest join, which counts even if the claim does not depend on it.
    last_join: Option<Context>,
    focus: Focus,
    /// The nodes that the query has so far, constants aside.
    present: FxHashSet<NodeId>,
}

/// The operands of a node that a query can expand.
fn expansion(simulation: &Simulation<'_>, node: NodeId) -> Option<Vec<NodeId>> {
    match simulation.graph.node(node) {
        Node::Apply(operation, _) if simulation.graph.makes_choice(*operation) => None,
        Node::Apply(..) | Node::Join { .. } => Some(simulation.graph.operands(node)),
        Node::Outcome { of, .. } => {
            simulation.graph.as_instruction(*of).filter(|it| matches!(it.0, Op::Freeze(_))).map(|it| it.1.to_vec())
        }
        _ => None,
    }
}

/// Whether a fact gives the value of a loop's parameter.
pub(super) fn is_tracking(simulation: &Simulation<'_>, fact: &Fact) -> bool {
    matches!(*fact, Fact::Refines(_, it) if matches!(simulation.graph.node(it), Node::Symbol { is_parameter: true, .. }))
}

pub(super) fn focus(
    simulation: &Simulation<'_>,
    authors: &Authors,
    context: Context,
    claim: &Fact,
    reach: Reach,
    is_wanted: impl Fn(Context, &Fact) -> bool,
) -> Focus {
    let mut chooser = Chooser {
        simulation,
        authors,
        reach,
        is_absurd: *claim == Fact::Absurd,
        last_join: None,
        focus: Focus::default(),
        present: FxHashSet::default(),
    };
    let conditions = simulation.facts().all(context).take(FACTS_SEEN).filter(|it| matches!(it.1, Fact::Among(..)));
    let roots = match claim {
        Fact::Absurd => {
            let is_wild = |&pointer: &NodeId| {
                let base = simulation.graph.base_and_offset(pointer).0;
                simulation.graph.as_constant(base).is_some() && simulation.object(base).is_none()
            };
            let recent = simulation.facts().all(context).take(FACTS_SEEN);
            let accessed =
                recent.filter_map(|it| if let Fact::Accessed { pointer, .. } = it.1 { Some(*pointer) } else { None });
            conditions
                .take(1 + reach.rounds as usize)
                .flat_map(|it| it.1.nodes())
                .chain(accessed.filter(is_wild).take(1))
                .collect()
        }
        _ => claim.nodes(),
    };
    // Only a refinement can be settled without a look at what its nodes compute.
    let depth = reach.depth + u32::from(!matches!(claim, Fact::Refines(..)));
    for (node, is_expanded) in chooser.cone(&roots, depth, reach.nodes) {
        chooser.add(node, is_expanded);
    }
    let known = simulation.facts().all(context).filter(|it| is_wanted(it.0, it.1));
    let known: Vec<_> = known.take(if reach.facts == 0 { 0 } else { FACTS_SEEN }).collect();
    chooser.last_join = known.iter().find(|it| matches!(it.1, Fact::Arms(..)) && reach.rounds > 1).map(|it| it.0);
    for _ in 0..reach.rounds {
        let present = chooser.present.clone();
        for wants_conditions in [true, false] {
            for &(entry, fact) in &known {
                chooser.consider(entry, fact, &present, (wants_conditions, false));
            }
        }
    }
    chooser.focus
}

impl Chooser<'_, '_> {
    fn add(&mut self, node: NodeId, is_expanded: bool) {
        if self.simulation.graph.as_constant(node).is_none()
            || self.simulation.graph.ty(node).is_pointer() && self.focus.facts.is_empty() && self.is_absurd
            || self.simulation.object(node).is_some()
        {
            self.present.insert(node);
        }
        self.focus.expanded.extend(is_expanded.then_some(node));
    }

    /// Whether a node adds a constant to one that does too, as the counter of an unrolled loop does.
    fn counts_on(&self, node: NodeId) -> bool {
        let graph = &self.simulation.graph;
        let earlier = |node| match graph.as_instruction(node)? {
            (Op::Binary { op: BinaryOp::Add, .. } | Op::Gep { .. }, &[from, step]) => {
                graph.as_constant(step).map(|_| from)
            }
            _ => None,
        };
        earlier(node).and_then(earlier).is_some()
    }

    /// The nodes below some roots, the nearest first, and whether each is expanded.
    fn cone(&self, roots: &[NodeId], depth: u32, limit: usize) -> Vec<(NodeId, bool)> {
        let mut pending: VecDeque<_> = roots.iter().map(|&root| (root, depth)).collect();
        let (mut found, mut expanded) = (Vec::new(), FxHashSet::default());
        while let Some((node, depth)) = pending.pop_front() {
            if expanded.contains(&node) {
                continue;
            }
            let operands = expansion(self.simulation, node).filter(|_| expanded.len() < limit);
            let is_ground = operands.iter().flatten().all(|&it| self.simulation.graph.as_constant(it).is_some());
            let is_free = is_ground || self.authors.get(&node) != Some(&BOTH) || depth > 0 && self.counts_on(node);
            let left = depth.checked_sub((!is_free).into());
            found.push((node, operands.is_some() && left.is_some()));
            if let Some((operands, left)) = operands.zip(left) {
                expanded.insert(node);
                pending.extend(operands.into_iter().map(|operand| (operand, left)));
            }
        }
        found
    }

    /// Takes a fact if it speaks of a node in `present`, or if it is a condition and `is_needed`. Says whether it did.
    fn consider(
        &mut self,
        entry: Context,
        fact: &Fact,
        present: &FxHashSet<NodeId>,
        (wants_conditions, is_needed): (bool, bool),
    ) -> bool {
        let is_taken = self.focus.facts.contains(&entry);
        if self.focus.facts.len() >= self.reach.facts && !is_needed && !is_taken {
            return false;
        }
        let roots = match fact {
            Fact::Arms(selector, arms) => {
                let (facts, is_selected) = (self.simulation.facts(), present.contains(selector));
                if !is_selected && self.reach.rounds < 3 && !is_needed && self.last_join != Some(entry) {
                    return false;
                }
                let mut is_used = false;
                for (own, fact) in
                    arms.iter().flat_map(|&arm| facts.since(arm, facts.parent(entry)).take(FACTS_SEEN / 10))
                {
                    let is_needed = is_selected && self.focus.facts.len() < 2 * self.reach.facts;
                    is_used |= self.consider(own, fact, present, (wants_conditions, is_needed));
                }
                // What is known of a joined value then tells which arm was taken.
                self.present.extend(Some(*selector).filter(|_| is_used && wants_conditions));
                self.focus.facts.extend(is_used.then_some(entry));
                return is_used;
            }
            Fact::Among(..) | Fact::NotFalse(_) | Fact::Absurd if wants_conditions => fact.nodes(),
            _ if wants_conditions && is_tracking(self.simulation, fact) => fact.nodes(),
            Fact::Accessed { pointer: node, .. } | Fact::Defined(node) | Fact::Aligned(node, _)
                if !wants_conditions =>
            {
                vec![*node]
            }
            Fact::Safe(node) if !wants_conditions && self.simulation.graph.as_instruction(*node).is_some() => {
                vec![*node]
            }
            _ => return false,
        };
        if is_taken && !wants_conditions {
            return true;
        }
        let cone = self.cone(&roots, self.reach.depth + 2, FACT_NODES);
        // The nodes that lead to one that is present. Operands are older than their users.
        let (mut order, mut leading) = (cone.clone(), FxHashSet::default());
        order.sort_unstable();
        for (node, is_expanded) in order {
            let leads = || expansion(self.simulation, node).into_iter().flatten().any(|it| leading.contains(&it));
            if present.contains(&node) || is_expanded && leads() {
                leading.insert(node);
            }
        }
        let is_pointer = |node: &NodeId| self.simulation.graph.ty(*node).is_pointer();
        let is_relevant = match fact {
            // Many pointers share a base, and little follows from that.
            Fact::Accessed { .. } => {
                present.contains(&roots[0])
                    || self.reach.rounds > 1 && leading.iter().any(|it| present.contains(it) && is_pointer(it))
            }
            Fact::Defined(node) if is_pointer(node) => {
                present.contains(node) || leading.iter().any(|it| !is_pointer(it))
            }
            _ => !leading.is_empty() || is_needed && wants_conditions,
        };
        if !is_relevant {
            return is_taken;
        }
        self.focus.facts.insert(entry);
        let near = self
            .cone(&roots, self.reach.depth.min(2), FACT_NODES)
            .into_iter()
            .filter(|_| wants_conditions && !is_taken);
        // A later round may have brought in what lies below a fact's own nodes.
        let links =
            |node| is_taken && expansion(self.simulation, node).into_iter().flatten().any(|it| leading.contains(&it));
        let on_the_way =
            cone.into_iter().filter(|it| it.1 && leading.contains(&it.0) && (!present.contains(&it.0) || links(it.0)));
        for (node, is_expanded) in near.filter(|it| !present.contains(&it.0)).chain(on_the_way).collect::<Vec<_>>() {
            self.add(node, is_expanded);
            for operand in expansion(self.simulation, node).into_iter().flatten().filter(|_| is_expanded) {
                self.add(operand, false);
            }
        }
        true
    }
}
