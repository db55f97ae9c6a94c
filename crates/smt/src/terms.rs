//! The term table: storage, hash-consing, constant folding and the limits on rewriting.

use std::cell::{Cell, RefCell};

use elsa::FrozenVec;
use rustc_hash::FxHashMap;

use crate::compute::compute;
use crate::facts::Facts;
use crate::node::{Args, Node, Op, Shape};
use crate::{Bv, Sort, Symbol, Term};

/// Rules build terms, which runs more rules. These two bound that work for each term the caller builds.
const REWRITE_DEPTH: u32 = 48;
const REWRITE_STEPS: usize = 600;
/// Operations are pushed into `ite` trees of at most this many leaves.
const TREE_LEAVES: u8 = 32;

/// How a table builds terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// Whether to normalise. Constants are folded either way.
    pub rewrite: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self { rewrite: true }
    }
}

pub(crate) struct Function {
    pub name: String,
    pub parameters: Vec<Sort>,
    pub result: Sort,
}

/// A table of terms in which equal structure is one node.
///
/// Builders take `&self` so that calls nest. They panic on operands of the wrong sort.
pub struct Terms {
    config: Config,
    nodes: FrozenVec<Box<Node>>,
    functions: FrozenVec<Box<Function>>,
    named_functions: RefCell<FxHashMap<(String, Sort), Symbol>>,
    names: RefCell<FxHashMap<Term, String>>,
    constants: RefCell<FxHashMap<Bv, Term>>,
    interned: RefCell<FxHashMap<Shape, Term>>,
    rewritten: RefCell<FxHashMap<Shape, Term>>,
    /// Scratch space for walks, which leave it all false.
    pub(crate) visited: Cell<Vec<bool>>,
    depth: Cell<u32>,
    steps_left: Cell<usize>,
    /// How often a limit has stopped the rewriter.
    cut_short: Cell<u64>,
}

impl Default for Terms {
    fn default() -> Self {
        Self::new(Config::default())
    }
}

impl Terms {
    /// A table holding only [`Term::TRUE`] and [`Term::FALSE`].
    pub fn new(config: Config) -> Self {
        let terms = Self {
            config,
            nodes: FrozenVec::new(),
            functions: FrozenVec::new(),
            named_functions: RefCell::default(),
            names: RefCell::default(),
            constants: RefCell::default(),
            interned: RefCell::default(),
            rewritten: RefCell::default(),
            visited: Cell::default(),
            depth: Cell::new(0),
            steps_left: Cell::new(0),
            cut_short: Cell::new(0),
        };
        for value in [true, false] {
            terms.push(Node::constant(Sort::Bool, Bv::from_bool(value)));
        }
        terms
    }

    /// The configuration given to [`Terms::new`].
    pub fn config(&self) -> Config {
        self.config
    }

    /// The number of nodes.
    #[expect(clippy::len_without_is_empty, reason = "a table always holds true and false")]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// A bit-vector constant.
    pub fn constant(&self, value: Bv) -> Term {
        assert!(value.width() > 0, "a bit-vector has at least one bit");
        let mut constants = self.constants.borrow_mut();
        *constants
            .entry(value)
            .or_insert_with_key(|value| self.push(Node::constant(Sort::Bv(value.width()), value.clone())))
    }

    /// A fresh variable. The name is only for display.
    pub fn var(&self, name: &str, sort: Sort) -> Term {
        self.marked_var(name, sort, 0)
    }

    /// A fresh variable whose `marks` show in every term built from it.
    pub fn marked_var(&self, name: &str, sort: Sort, marks: u8) -> Term {
        assert!(sort.width() > 0, "a bit-vector has at least one bit");
        let shape = Shape { op: Op::Var, sort, args: Args::new() };
        let facts = self.infer_facts(&shape);
        let var = self.push_with_negation(Node::plain(shape, marks, facts));
        self.names.borrow_mut().insert(var, name.to_owned());
        var
    }

    /// The name of a variable, or a label made from the index of any other term.
    pub fn name(&self, var: Term) -> String {
        self.names.borrow().get(&var).cloned().unwrap_or_else(|| format!("t{}", var.0))
    }

    /// A fresh uninterpreted function. The name is only for display.
    pub fn function(&self, name: &str, parameters: &[Sort], result: Sort) -> Symbol {
        let symbol = Symbol(self.functions.len().try_into().expect("too many functions"));
        self.functions.push(Box::new(Function { name: name.to_owned(), parameters: parameters.to_vec(), result }));
        symbol
    }

    /// The one uninterpreted function of this name and result. It always takes parameters of the same sorts.
    pub fn named_function(&self, name: &str, parameters: &[Sort], result: Sort) -> Symbol {
        let mut known = self.named_functions.borrow_mut();
        *known.entry((name.to_owned(), result)).or_insert_with(|| self.function(name, parameters, result))
    }

    pub(crate) fn signature(&self, symbol: Symbol) -> &Function {
        &self.functions[symbol.0 as usize]
    }

    #[inline]
    pub(crate) fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }

    /// Boolean negation.
    pub fn not(&self, term: Term) -> Term {
        let shape = &self.node(term).shape;
        assert_eq!(shape.sort, Sort::Bool, "expected a Boolean");
        if shape.op == Op::Not || term == Term::FALSE { Term(term.0 - 1) } else { Term(term.0 + 1) }
    }

    /// The constant of `sort` that a model writes as `value`.
    pub(crate) fn literal(&self, sort: Sort, value: Bv) -> Term {
        assert_eq!(sort.width(), value.width(), "the value has the wrong width");
        if sort == Sort::Bool { self.bool(!value.is_zero()) } else { self.constant(value) }
    }

    /// The normal form of a compound term.
    pub(crate) fn build(&self, op: Op, sort: Sort, args: &[Term]) -> Term {
        if let Some(folded) = self.fold(op, sort, args) {
            return folded;
        }
        if !self.config.rewrite || matches!(op, Op::Apply(_)) {
            return self.intern(op, sort, args);
        }
        let shape = Shape { op, sort, args: args.into() };
        if let Some(&known) = self.rewritten.borrow().get(&shape) {
            return known;
        }
        let (depth, cut_short) = (self.depth.get(), self.cut_short.get());
        if depth == 0 {
            self.steps_left.set(REWRITE_STEPS + 8 * args.len());
        } else if depth == REWRITE_DEPTH || self.steps_left.get() == 0 {
            self.cut_short.set(cut_short + 1);
            return self.intern(op, sort, args);
        }
        self.steps_left.set(self.steps_left.get() - 1);
        self.depth.set(depth + 1);
        let result = self.rewrite(op, sort, args).unwrap_or_else(|| self.intern(op, sort, args));
        self.depth.set(depth);
        debug_assert_eq!(self.sort(result), sort);
        // An outermost result is kept even if it was cut short, so that the same call gives the same term.
        if depth == 0 || self.cut_short.get() == cut_short {
            self.rewritten.borrow_mut().insert(shape, result);
        }
        result
    }

    /// What is simplified even when rewriting is off.
    fn fold(&self, op: Op, sort: Sort, args: &[Term]) -> Option<Term> {
        match (op, args) {
            (Op::Apply(_), _) => None,
            (Op::Not, &[a]) => Some(self.not(a)),
            (Op::Ite, &[Term::TRUE, chosen, _] | &[Term::FALSE, _, chosen]) => Some(chosen),
            (Op::And, []) => Some(Term::TRUE),
            (Op::And, _) if args.contains(&Term::FALSE) => Some(Term::FALSE),
            (Op::And, _) if args.contains(&Term::TRUE) => {
                Some(self.build(op, sort, &args.iter().copied().filter(|&a| a != Term::TRUE).collect::<Args>()))
            }
            (Op::And | Op::Add | Op::Mul | Op::BvAnd | Op::BvOr | Op::BvXor | Op::Concat, &[only]) => Some(only),
            (Op::Extract { .. } | Op::Sext, &[a]) if self.sort(a) == sort => Some(a),
            _ if args.iter().all(|&a| self.is_const(a)) => {
                let operands = args.iter().filter_map(|&a| self.value(a));
                Some(self.literal(sort, compute(op, sort.width(), operands)))
            }
            _ => None,
        }
    }

    /// The node with exactly this shape, or a constant if its facts leave it one value.
    pub(crate) fn intern(&self, op: Op, sort: Sort, args: &[Term]) -> Term {
        let shape = Shape { op, sort, args: args.into() };
        if let Some(&known) = self.interned.borrow().get(&shape) {
            return known;
        }
        let facts = self.infer_facts(&shape);
        if let Some(value) = facts.and_then(Facts::value).filter(|_| self.config.rewrite) {
            return self.int(sort.width(), value);
        }
        let marks = args.iter().fold(0, |marks, &a| marks | self.marks(a));
        let mut node = Node::plain(shape.clone(), marks, facts);
        match (op, args) {
            (Op::Concat, _) => node.sliceable_leaves = Some(1),
            (Op::Ite, &[_, a, b]) => {
                let (a, b) = (self.node(a), self.node(b));
                let total = |a: Option<u8>, b: Option<u8>| Some(a? + b?).filter(|&n| n <= TREE_LEAVES);
                node.constant_leaves = total(a.constant_leaves, b.constant_leaves);
                node.sliceable_leaves = total(a.sliceable_leaves, b.sliceable_leaves);
            }
            _ => {}
        }
        let term = self.push_with_negation(node);
        self.interned.borrow_mut().insert(shape, term);
        term
    }

    /// A Boolean is followed by its negation, so `not` needs no lookup and complements sort together.
    fn push_with_negation(&self, node: Node) -> Term {
        let (sort, marks) = (node.shape.sort, node.marks);
        let term = self.push(node);
        if sort == Sort::Bool {
            self.push(Node::plain(Shape { op: Op::Not, sort, args: Args::from_slice(&[term]) }, marks, None));
        }
        term
    }

    fn push(&self, node: Node) -> Term {
        let term = Term(self.nodes.len().try_into().expect("too many terms"));
        self.nodes.push(Box::new(node));
        term
    }
}

impl Node {
    fn plain(shape: Shape, marks: u8, facts: Option<Facts>) -> Self {
        Self { shape, marks, value: None, facts, constant_leaves: None, sliceable_leaves: None }
    }

    fn constant(sort: Sort, value: Bv) -> Self {
        Self {
            shape: Shape { op: Op::Const, sort, args: Args::new() },
            marks: 0,
            facts: Facts::of_constant(&value).filter(|_| sort != Sort::Bool),
            value: Some(value),
            constant_leaves: Some(1),
            sliceable_leaves: Some(1),
        }
    }
}
