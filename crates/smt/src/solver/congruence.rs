//! A query with every operator on bit-vectors as an unknown function, and the rewriter to say what they mean.
//!
//! Where two programs do the same arithmetic along differently shaped paths, logic and equality settle the query, and
//! no circuit is built. A model picks a path. What the rewriter makes of each operator on that path is then added as a
//! lemma, until there is no model or nothing new. Every lemma is true, so unsat is a proof.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::backend::Values;
use super::smtlib::{Logic, Name};
use super::{Limit, Solver};
use crate::node::{Args, Op};
use crate::{Fingerprints, Sort, Term, TermMap, Terms};

/// The most models that are refuted by lemmas.
const ROUNDS: usize = 40;

/// It is given up after this many failures, and two more for each proof.
const PATIENCE: u64 = 6;

/// What some operators come to on some operands.
type Lemmas = BTreeMap<(Op, Sort, Args), Term>;

fn sort_name(sort: Sort) -> String {
    match sort {
        Sort::Bool => "Bool".into(),
        Sort::Bv(width) => format!("Bits{width}"),
    }
}

/// The operator and operands of a term. Those that commute are put in an order that equal values share.
fn view(terms: &Terms, term: Term, fingerprints: &mut Fingerprints) -> (Op, Args) {
    let (op, mut args) = (terms.op(term), Args::from_slice(terms.args(term)));
    if matches!(op, Op::Add | Op::Mul | Op::BvAnd | Op::BvOr | Op::BvXor) {
        args.sort_by_cached_key(|&arg| fingerprints.of(terms, &[arg]));
    }
    (op, args)
}

struct Writer<'a> {
    terms: &'a Terms,
    declarations: String,
    functions: BTreeMap<(Op, Vec<Sort>, Sort), usize>,
}

impl Writer<'_> {
    fn name(&self, term: Term) -> String {
        self.terms.as_bool(term).map_or_else(|| Name(term).to_string(), |value| value.to_string())
    }

    fn application(&mut self, op: Op, sort: Sort, args: &[Term]) -> String {
        let head = match op {
            Op::Not => "not".to_owned(),
            Op::And => "and".to_owned(),
            Op::Eq => "=".to_owned(),
            Op::Ite => "ite".to_owned(),
            _ => {
                let (parameters, count) =
                    (args.iter().map(|&arg| self.terms.sort(arg)).collect(), self.functions.len());
                let number = self.functions.entry((op, parameters, sort)).or_insert_with_key(|(_, parameters, _)| {
                    let parameters = parameters.iter().copied().map(sort_name).collect::<Vec<_>>().join(" ");
                    let _ = writeln!(self.declarations, "(declare-fun f{count} ({parameters}) {})", sort_name(sort));
                    count
                });
                format!("f{number}")
            }
        };
        format!("({head} {})", args.iter().map(|&arg| self.name(arg)).collect::<Vec<_>>().join(" "))
    }
}

/// The script, in which each of `conditions` is a constant that a model gives a value.
fn script(
    terms: &Terms,
    formula: Term,
    conditions: &BTreeSet<Term>,
    lemmas: &Lemmas,
    order: &mut Fingerprints,
) -> String {
    let mentioned = lemmas.iter().flat_map(|((_, _, args), result)| args.iter().chain([result]).copied());
    let nodes = terms.subterms(&mentioned.chain([formula]).collect::<Vec<_>>());
    let mut writer = Writer { terms, declarations: String::new(), functions: BTreeMap::new() };
    for sort in nodes.iter().map(|&node| terms.sort(node)).filter(|&it| it != Sort::Bool).collect::<BTreeSet<_>>() {
        let _ = writeln!(writer.declarations, "(declare-sort {} 0)", sort_name(sort));
    }
    let (mut bindings, mut facts, mut depth) = (String::new(), String::new(), 0);
    let mut constants = BTreeMap::<Sort, Vec<String>>::new();
    for node in nodes.into_iter().filter(|&node| terms.as_bool(node).is_none()) {
        let ((op, ref args), sort) = (view(terms, node, order), terms.sort(node));
        if args.is_empty() || conditions.contains(&node) {
            let _ = writeln!(writer.declarations, "(declare-const {} {})", Name(node), sort_name(sort));
        }
        if op == Op::Const {
            constants.entry(sort).or_default().push(writer.name(node));
        } else if conditions.contains(&node) && !args.is_empty() {
            let _ = write!(facts, "\n (= {} {})", Name(node), writer.application(op, sort, args));
        } else if !args.is_empty() {
            let _ = writeln!(bindings, "(let (({} {}))", Name(node), writer.application(op, sort, args));
            depth += 1;
        }
    }
    for ((op, sort, args), &result) in lemmas {
        let _ = write!(facts, "\n (= {} {})", writer.application(*op, *sort, args), writer.name(result));
    }
    for names in constants.values().filter(|names| names.len() > 1) {
        let _ = write!(facts, "\n (distinct {})", names.join(" "));
    }
    format!("{}(assert\n{bindings}(and {}{facts}){})\n", writer.declarations, writer.name(formula), ")".repeat(depth))
}

/// Adds what the rewriter knows of `nodes` on the path that `values` picks.
///
/// With `is_local`, an operator that the rewriter leaves alone stays as it is, so that the lemmas serve other paths too.
fn learn(
    terms: &Terms,
    nodes: &[Term],
    (values, is_local): (&Values, bool),
    lemmas: &mut Lemmas,
    order: &mut Fingerprints,
) {
    let mut on_path = TermMap::<Term>::default();
    for &node in nodes {
        let ((op, old), sort) = (view(terms, node, order), terms.sort(node));
        let value = match (op, &old[..]) {
            (Op::Ite, &[condition, then, otherwise]) if sort != Sort::Bool => {
                on_path[if values.get(&condition).is_some_and(|it| it.is_one()) { &then } else { &otherwise }]
            }
            _ if old.iter().all(|&arg| terms.sort(arg) == Sort::Bool || on_path[&arg] == arg) => node,
            _ => {
                let args: Args = old.iter().map(|arg| on_path[arg]).collect();
                let value = terms.build(op, sort, &args);
                let is_rewritten = view(terms, value, order) != (op, args.clone());
                lemmas.extend(is_rewritten.then_some(((op, sort, args), value)));
                if is_local && !is_rewritten { node } else { value }
            }
        };
        on_path.insert(node, value);
    }
}

impl Solver {
    /// Whether rewriting along each path shows that `formula` is false. Each kind of question has its own count of
    /// `failures`, so that one does not use up the patience for another.
    pub(super) fn refutes_by_congruence(&mut self, terms: &Terms, formula: Term, limit: Limit) -> bool {
        let logic = Logic { functions: true, floats: false, integers: false };
        let [proofs, failed] =
            ["solved by congruence", "congruence failures"].map(|it| self.stats.get(it).unwrap_or(&0));
        if !self.config.congruence || *failed > PATIENCE + 2 * proofs {
            return false;
        }
        let nodes = &terms.subterms(&[formula]);
        let conditions: BTreeSet<_> = nodes.iter().filter_map(|&node| Some(terms.as_ite(node)?.0)).collect();
        let (mut lemmas, mut order) = (Lemmas::new(), Fingerprints::default());
        for _ in 0..ROUNDS {
            let query =
                (script(terms, formula, &conditions, &lemmas, &mut order), conditions.iter().copied().collect());
            let Ok(answer) = self.within(limit).and_then(|()| self.send(terms, query, logic, limit)) else { break };
            let (Some(values), known) = (answer, lemmas.len()) else {
                self.count("solved by congruence", 1);
                return true;
            };
            let mut learns = |is_local| {
                learn(terms, nodes, (&values, is_local), &mut lemmas, &mut order);
                lemmas.len() > known
            };
            if !learns(true) && !learns(false) {
                break;
            }
        }
        self.count("congruence failures", 1);
        false
    }
}
