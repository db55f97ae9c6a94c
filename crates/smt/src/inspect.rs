//! Looking inside terms. No walk recurses, as terms can be very deep.

use crate::facts::Facts;
use crate::node::Op;
use crate::{Bv, Sort, Symbol, Term, Terms};

impl Terms {
    /// The sort of a term.
    #[inline]
    pub fn sort(&self, term: Term) -> Sort {
        self.node(term).shape.sort
    }

    /// The width of a bit-vector, or one for a Boolean.
    #[inline]
    pub fn width(&self, term: Term) -> u32 {
        self.sort(term).width()
    }

    /// The union of the marks of all variables beneath `term`, in constant time.
    pub fn marks(&self, term: Term) -> u8 {
        self.node(term).marks
    }

    #[inline]
    pub(crate) fn view(&self, term: Term) -> (Op, &[Term]) {
        let shape = &self.node(term).shape;
        (shape.op, &shape.args)
    }

    #[inline]
    pub(crate) fn op(&self, term: Term) -> Op {
        self.view(term).0
    }

    #[inline]
    pub(crate) fn args(&self, term: Term) -> &[Term] {
        self.view(term).1
    }

    #[inline]
    pub(crate) fn value(&self, term: Term) -> Option<&Bv> {
        self.node(term).value.as_ref()
    }

    #[inline]
    pub(crate) fn facts(&self, term: Term) -> Option<Facts> {
        self.node(term).facts
    }

    /// Whether `term` is a constant of either sort.
    pub fn is_const(&self, term: Term) -> bool {
        self.op(term) == Op::Const
    }

    /// Whether `term` is a variable.
    pub fn is_var(&self, term: Term) -> bool {
        self.op(term) == Op::Var
    }

    /// The value of a Boolean constant.
    pub fn as_bool(&self, term: Term) -> Option<bool> {
        (term <= Term::FALSE).then_some(term == Term::TRUE)
    }

    /// The value of a constant. A Boolean is one bit.
    pub fn as_const(&self, term: Term) -> Option<Bv> {
        self.value(term).cloned()
    }

    /// The unsigned value of a constant, if it fits.
    pub fn as_u64(&self, term: Term) -> Option<u64> {
        self.value(term)?.to_u64()
    }

    /// The terms that `term` is built from.
    pub fn operands(&self, term: Term) -> &[Term] {
        self.args(term)
    }

    /// The condition and the two arms of an `ite`.
    pub fn as_ite(&self, term: Term) -> Option<(Term, Term, Term)> {
        match self.view(term) {
            (Op::Ite, &[condition, then, otherwise]) => Some((condition, then, otherwise)),
            _ => None,
        }
    }

    /// The function and the arguments of an application.
    pub fn as_apply(&self, term: Term) -> Option<(Symbol, Vec<Term>)> {
        match self.view(term) {
            (Op::Apply(symbol), args) => Some((symbol, args.to_vec())),
            _ => None,
        }
    }

    /// Terms whose conjunction is `term`, none of them a conjunction. True has none.
    pub fn conjuncts(&self, term: Term) -> Vec<Term> {
        let mut found = self.reachable(&[term], |term| self.op(term) == Op::And);
        found.retain(|&term| self.op(term) != Op::And && term != Term::TRUE);
        found
    }

    /// Terms whose disjunction is `term`, none of them a disjunction. False has none.
    pub fn disjuncts(&self, term: Term) -> Vec<Term> {
        self.conjuncts(self.not(term)).into_iter().map(|term| self.not(term)).collect()
    }

    /// The variables beneath `roots` that have any of `marks`, oldest first. Zero selects them all.
    pub fn variables(&self, roots: &[Term], marks: u8) -> Vec<Term> {
        let mut found = self.marked(roots, marks);
        found.retain(|&term| self.is_var(term));
        found
    }

    /// The subterms of `roots` that have any of `marks`, children first. Zero selects them all.
    pub fn marked(&self, roots: &[Term], marks: u8) -> Vec<Term> {
        let wanted = |term| marks == 0 || self.marks(term) & marks != 0;
        let mut found = self.reachable(roots, wanted);
        found.retain(|&term| wanted(term));
        found
    }

    /// The applications of uninterpreted functions beneath `roots`, innermost first.
    pub fn applications(&self, roots: &[Term]) -> Vec<Term> {
        let mut found = self.subterms(roots);
        found.retain(|&term| matches!(self.op(term), Op::Apply(_)));
        found
    }

    /// `roots` and everything beneath them, each once, children first.
    pub fn subterms(&self, roots: &[Term]) -> Vec<Term> {
        self.reachable(roots, |_| true)
    }

    /// Like [`Terms::subterms`], but looks beneath only the terms that `descend` accepts.
    pub(crate) fn reachable(&self, roots: &[Term], descend: impl Fn(Term) -> bool) -> Vec<Term> {
        let mut seen = self.visited.take();
        seen.resize(self.len(), false);
        let mut is_new = |term: &Term| !std::mem::replace(&mut seen[term.index()], true);
        let mut found: Vec<Term> = roots.iter().copied().filter(&mut is_new).collect();
        let mut next = 0;
        while let Some(&term) = found.get(next) {
            next += 1;
            if descend(term) {
                found.extend(self.args(term).iter().copied().filter(&mut is_new));
            }
        }
        found.iter().for_each(|term| seen[term.index()] = false);
        self.visited.set(seen);
        found.sort_unstable();
        found
    }

    /// Unsigned bounds on the value of `term`, both included. They need not be tight.
    pub fn unsigned_range(&self, term: Term) -> (Bv, Bv) {
        let width = self.width(term);
        match (self.value(term), self.facts(term).map(Facts::bounds)) {
            (Some(value), _) => (value.clone(), value.clone()),
            (None, Some((min, max))) => (Bv::new(width, min), Bv::new(width, max)),
            (None, None) => (Bv::zero(width), Bv::ones(width)),
        }
    }

    /// Signed bounds on the value of `term`, both included. They need not be tight.
    pub fn signed_range(&self, term: Term) -> (Bv, Bv) {
        let width = self.width(term);
        let sign = Bv::signed_min(width);
        match (self.value(term), self.facts(term).map(|facts| facts.biased().bounds())) {
            (Some(value), _) => (value.clone(), value.clone()),
            (None, Some((min, max))) => (Bv::new(width, min).xor(&sign), Bv::new(width, max).xor(&sign)),
            (None, None) => (sign, Bv::signed_max(width)),
        }
    }
}
