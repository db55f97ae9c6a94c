//! SAT sweeping: find nodes that agree under simulation, prove them equal with small queries, and merge them.
//!
//! Once the nodes around a change are merged, hash-consing merges everything above them for free.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::abstraction::is_expensive;
use super::simulate::Inputs;
use super::smtlib::Query;
use super::window::window;
use super::{Limit, Solver, naming};
use crate::node::{Args, Op};
use crate::{Evaluator, Sort, Term, TermMap, Terms};

/// A smaller formula goes to Z3 whole, unless it has expensive operators.
const LARGE: usize = 100;
const LARGE_WITH_FLOATS: usize = 2_000;
const RUNS: u64 = 64;
/// A node that changes in fewer runs than this agrees with too many others by chance.
const LEAST_CHANGES: u32 = 6;
/// How far the windows of one proof reach: nodes that one side alone uses, and nodes that both use.
const WINDOWS: [(usize, usize); 3] = [(64, 0), (64, 6), (200, 40)];
/// Z3 resource units for one window.
const PROOF_RESOURCES: u64 = 400_000;
/// Sweeping stops proving once failures outnumber merges by this much.
const PATIENCE: usize = 24;
/// A class that fails this often holds nodes that differ only in rare cases, and is given up.
const CLASS_FAILURES: usize = 2;

impl Solver {
    /// An equivalent formula with fewer distinct nodes. The first `spared` terms of the table are left as they are.
    pub(super) fn sweep(&mut self, terms: &Terms, formula: Term, spared: usize, limit: Limit) -> Term {
        let nodes = terms.subterms(&[formula]);
        if nodes.len() < LARGE && nodes.iter().filter(|&&node| is_expensive(terms, node)).count() < 2 {
            return formula;
        }
        // Random floats are seldom NaNs or zeros, so nodes that differ only on those look alike and mislead.
        if nodes.len() < LARGE_WITH_FLOATS
            && nodes.iter().any(|&node| matches!(terms.op(node), Op::Float(..) | Op::OrNan(_)))
        {
            return formula;
        }
        let signatures: TermMap<_> = nodes.iter().copied().zip(signatures(terms, formula)).collect();
        let mut merged = TermMap::<Term>::default();
        let mut representatives = FxHashMap::<(Sort, u64, Args), Term>::default();
        let mut failures = TermMap::<Args>::default();
        let (mut twin_patience, mut redundancy_patience) = (PATIENCE, PATIENCE);
        for &node in &nodes {
            let rebuilt = terms.map_args(node, |arg| merged[&arg]);
            merged.insert(node, rebuilt);
            let Some(signature) = signatures[&node] else { continue };
            let mut class =
                |operands| *representatives.entry((terms.sort(node), signature, operands)).or_insert(rebuilt);
            let operands = terms.args(node).iter().copied();
            // A node that mimics an operand is either redundant or acts in a case that simulation missed.
            // Its twin is then the node with the same data operands, and failing to remove it says little.
            let (twin, redundancy) = if operands.clone().any(|arg| signatures[&arg] == Some(signature)) {
                let data = operands.filter(|&arg| terms.sort(arg) == terms.sort(node)).map(|arg| merged[&arg]);
                (class(data.collect()), class(Args::new()))
            } else {
                (class(Args::new()), rebuilt)
            };
            for (candidate, patience) in [(twin, &mut twin_patience), (redundancy, &mut redundancy_patience)] {
                if candidate == rebuilt || node.index() < spared || *patience == 0 || self.within(limit).is_err() {
                    continue;
                }
                // A negation shares the record of its operand, which has just been tried.
                let (failed, atom) = (failures.entry(terms.atom(candidate).0).or_default(), terms.atom(rebuilt).0);
                if failed.len() == CLASS_FAILURES || failed.contains(&atom) {
                    continue;
                }
                let known = terms.swept.borrow().get(&(candidate, rebuilt)).copied();
                let is_equal = known.unwrap_or_else(|| self.prove_equal(terms, [candidate, rebuilt], limit));
                if is_equal || self.within(limit).is_ok() {
                    terms.swept.borrow_mut().insert((candidate, rebuilt), is_equal);
                }
                if is_equal {
                    self.count("sweeping merges", 1);
                    merged.insert(node, candidate);
                    *patience += 1;
                    break;
                }
                self.count("sweeping failures", 1);
                failed.push(atom);
                *patience -= 1;
            }
        }
        merged[&formula]
    }

    fn prove_equal(&mut self, terms: &Terms, [a, b]: [Term; 2], limit: Limit) -> bool {
        if terms.eq(a, b) == Term::TRUE {
            return true;
        }
        if let Some(general) = naming::generalised(terms, [a, b])
            && self.prove_in_windows(terms, general, &WINDOWS[..1], limit)
        {
            return true;
        }
        self.prove_in_windows(terms, [a, b], &WINDOWS, limit)
    }

    fn prove_in_windows(&mut self, terms: &Terms, [a, b]: [Term; 2], windows: &[(usize, usize)], limit: Limit) -> bool {
        // Rewriting the equation would bring in terms from outside the window.
        let equal = terms.intern(Op::Eq, Sort::Bool, &[a, b]);
        let mut last_size = None;
        for &(separate, shared) in windows {
            let (inside, cuts) = window(terms, a, b, separate, shared);
            if last_size.replace(inside.len()) == Some(inside.len()) {
                continue;
            }
            // Other Booleans are the equation itself and the congruence lemmas.
            let opaque = |term| cuts.contains(&term) || (terms.sort(term) != Sort::Bool && !inside.contains(&term));
            let query = Query { assertions: vec![terms.not(equal)], opaque: &opaque };
            let ceiling = (self.spent + PROOF_RESOURCES).min(limit.resources.unwrap_or(u64::MAX));
            match self.ask(terms, query, Limit { resources: Some(ceiling), ..limit }) {
                Ok(None) => return true,
                Ok(Some(_)) => {}
                Err(_) => break,
            }
        }
        false
    }
}

/// For each subterm in order, a hash of its values, if they vary enough to tell it from others.
fn signatures(terms: &Terms, formula: Term) -> Vec<Option<u64>> {
    let mut evaluator = Evaluator::new(terms, &[formula]);
    let nodes = terms.subterms(&[formula]);
    let mut states = vec![(FxHasher::default(), 0); nodes.len()];
    let mut previous = evaluator.values().to_vec();
    let mut inputs = Inputs::new(terms, formula);
    let slot = |term: &Term| nodes.partition_point(|node| node < term);
    let sides = |&node: &Term| match terms.view(node) {
        (Op::Eq, [a, b]) if terms.width(*a) > 8 => Some((slot(a), slot(b))),
        _ => None,
    };
    let equations: Vec<_> = nodes.iter().map(sides).collect();
    for _ in 0..RUNS {
        inputs.run(terms, &mut evaluator);
        let values = evaluator.values();
        for (index, ((hasher, changes), previous)) in states.iter_mut().zip(&mut previous).enumerate() {
            // A wide equation seldom holds by chance, so it is known by how far it is from holding.
            let value =
                equations[index].map_or_else(|| values[index].clone(), |(a, b)| values[a].sub(&values[b]).abs());
            value.hash(hasher);
            *changes += u32::from(value != *previous);
            *previous = value;
        }
    }
    states.into_iter().map(|(hasher, changes)| (changes >= LEAST_CHANGES).then(|| hasher.finish())).collect()
}
