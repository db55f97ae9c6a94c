//! Rebuilding terms with some parts replaced.

use crate::node::{Args, Op};
use crate::{Bv, Model, Symbol, Term, TermMap, Terms};

impl Terms {
    /// `term` with each operand passed through `replace`, normalised again if any changed.
    pub(crate) fn map_args(&self, term: Term, replace: impl FnMut(Term) -> Term) -> Term {
        let (op, old) = self.view(term);
        let new: Args = old.iter().copied().map(replace).collect();
        if *new == *old { term } else { self.build(op, self.sort(term), &new) }
    }

    /// `roots` with every key of `replacements` replaced at once by its value.
    pub fn substitute(&self, roots: &[Term], replacements: &TermMap<Term>) -> Vec<Term> {
        let Some(&oldest) = replacements.keys().min() else { return roots.to_vec() };
        // A term that contains a key is no older than the key and has all of its marks.
        let marks =
            replacements.keys().try_fold(0, |all, &key| Some(self.marks(key)).filter(|&m| m != 0).map(|m| all | m));
        let may_contain_key = |term| term > oldest && marks.is_none_or(|marks| self.marks(term) & marks != 0);
        let mut new = TermMap::default();
        for term in self.reachable(roots, |term| may_contain_key(term) && !replacements.contains_key(&term)) {
            if let Some(&replacement) = replacements.get(&term) {
                assert_eq!(self.sort(term), self.sort(replacement), "a replacement has the wrong sort");
                new.insert(term, replacement);
            } else if may_contain_key(term) {
                new.insert(term, self.map_args(term, |arg| *new.get(&arg).unwrap_or(&arg)));
            }
        }
        roots.iter().map(|root| *new.get(root).unwrap_or(root)).collect()
    }

    /// `roots` with every function, and every variable that has none of `keep_marks`, fixed by `model`.
    ///
    /// Whatever the model lacks is zero.
    pub fn specialize(&self, roots: &[Term], model: &Model, keep_marks: u8) -> Vec<Term> {
        let mut new = TermMap::default();
        for term in self.subterms(roots) {
            let result = match self.view(term) {
                (Op::Var, _) if self.marks(term) & keep_marks == 0 => self.value_or_zero(term, model.get(term)),
                (Op::Apply(symbol), args) => {
                    self.table_lookup(term, symbol, &args.iter().map(|arg| new[arg]).collect::<Args>(), model)
                }
                _ => self.map_args(term, |arg| new[&arg]),
            };
            new.insert(term, result);
        }
        roots.iter().map(|root| new[root]).collect()
    }

    fn value_or_zero(&self, term: Term, value: Option<&Bv>) -> Term {
        self.literal(self.sort(term), value.cloned().unwrap_or_else(|| Bv::zero(self.width(term))))
    }

    fn table_lookup(&self, application: Term, symbol: Symbol, args: &[Term], model: &Model) -> Term {
        if let Some(point) = args.iter().map(|&arg| self.as_const(arg)).collect::<Option<Vec<Bv>>>() {
            return self.value_or_zero(application, model.entry(symbol, &point));
        }
        let entries = model.entries_of(symbol).filter(|(_, value)| !value.is_zero());
        entries.fold(self.value_or_zero(application, None), |rest, (point, value)| {
            let equal = args.iter().zip(point).map(|(&arg, at)| self.eq(arg, self.value_or_zero(arg, Some(at))));
            self.ite(self.all(equal), self.value_or_zero(application, Some(value)), rest)
        })
    }
}
