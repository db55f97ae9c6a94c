//! Assignments to variables and uninterpreted functions.

use std::collections::BTreeMap;

use crate::{Bv, Sort, Symbol, Term, TermMap};

/// Values for some variables and some points of uninterpreted functions. A Boolean is one bit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Model {
    variables: TermMap<Bv>,
    functions: BTreeMap<Symbol, BTreeMap<Vec<Bv>, Bv>>,
}

impl Model {
    /// Assigns a variable.
    pub fn set(&mut self, var: Term, value: Bv) {
        self.variables.insert(var, value);
    }

    /// The value of a variable, if it has one.
    pub fn get(&self, var: Term) -> Option<&Bv> {
        self.variables.get(&var)
    }

    /// Every assigned variable, in no order.
    pub fn variables(&self) -> impl Iterator<Item = Term> {
        self.variables.keys().copied()
    }

    /// Assigns one point of a function.
    pub fn set_entry(&mut self, symbol: Symbol, args: Vec<Bv>, value: Bv) {
        self.functions.entry(symbol).or_default().insert(args, value);
    }

    /// The value of a function at one point, if it has one.
    pub fn entry(&self, symbol: Symbol, args: &[Bv]) -> Option<&Bv> {
        self.functions.get(&symbol)?.get(args)
    }

    /// Every assigned point, ordered by symbol and then by arguments.
    pub fn entries(&self) -> impl Iterator<Item = (Symbol, &[Bv], &Bv)> {
        self.functions
            .keys()
            .flat_map(|&symbol| self.entries_of(symbol).map(move |(args, value)| (symbol, args, value)))
    }

    pub(crate) fn entries_of(&self, symbol: Symbol) -> impl Iterator<Item = (&[Bv], &Bv)> {
        self.functions.get(&symbol).into_iter().flatten().map(|(args, value)| (args.as_slice(), value))
    }

    pub(crate) fn lookup(&self, input: Missing<'_>) -> Option<&Bv> {
        match input {
            Missing::Var(var) => self.get(var),
            Missing::Entry(symbol, args, _) => self.entry(symbol, args),
        }
    }

    /// The value of `input`, which is chosen and recorded if there is none yet.
    pub(crate) fn get_or_choose(&mut self, input: Missing<'_>, choose: impl FnOnce() -> Bv) -> Bv {
        if let Some(value) = self.lookup(input) {
            return value.clone();
        }
        let value = choose();
        match input {
            Missing::Var(var) => self.set(var, value.clone()),
            Missing::Entry(symbol, args, _) => self.set_entry(symbol, args.to_vec(), value.clone()),
        }
        value
    }
}

/// A value that evaluation needs and the model lacks.
#[derive(Clone, Copy, Debug)]
pub enum Missing<'a> {
    /// A variable.
    Var(Term),
    /// A function at these arguments, with the sort of its result.
    Entry(Symbol, &'a [Bv], Sort),
}
