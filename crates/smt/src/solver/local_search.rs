//! Repairing an assignment one input at a time, after Niemetz, Preiner and Biere (CAV 2016).
//!
//! Each move takes the wish that the formula be true down one path to an input, inverting each operator on the way as far
//! as it can. The wishes are only guesses: a model counts once it has been evaluated.

use smallvec::SmallVec;

use super::simulate::Inputs;
use crate::compute::compute;
use crate::node::Op;
use crate::{Bv, Missing, Model, Term, Terms};

/// The most moves, and the most nodes that they may pass over together. Z3 takes about as long to start on a query.
const MOVES: usize = 400;
const WORK: usize = 150_000;

struct Search<'t> {
    terms: &'t Terms,
    nodes: Vec<Term>,
    /// The positions of each node's operands.
    operands: Vec<SmallVec<[usize; 4]>>,
    values: Vec<Bv>,
    random: Inputs,
}

/// A model of `formula`, if a few moves from all zeros lead to one.
pub(super) fn search(terms: &Terms, formula: Term) -> Option<Model> {
    let nodes = terms.subterms(&[formula]);
    if nodes.iter().any(|&node| matches!(terms.op(node), Op::Float(..) | Op::OrNan(_))) {
        return None;
    }
    let position = |arg: &Term| nodes.partition_point(|node| node < arg);
    let operands = nodes.iter().map(|&node| terms.args(node).iter().map(position).collect()).collect();
    let values =
        nodes.iter().map(|&node| terms.as_const(node).unwrap_or_else(|| Bv::zero(terms.width(node)))).collect();
    let mut search = Search { terms, nodes, operands, values, random: Inputs::new(terms, formula) };
    let (root, mut changed) = (search.nodes.len() - 1, vec![true; search.nodes.len()]);
    for _ in 0..MOVES.min(WORK / search.nodes.len()) {
        search.update(&mut changed);
        if search.values[root].is_one() {
            return Some(search.model());
        }
        let mut wish = (root, Bv::from_bool(true));
        while let Some(lower) = search.descend(wish.0, &wish.1) {
            wish = lower;
        }
        if matches!(terms.op(search.nodes[wish.0]), Op::Var | Op::Apply(_)) {
            search.assign(wish.0, &wish.1, &mut changed);
        }
    }
    None
}

impl Search<'_> {
    /// Whether two nodes apply one function to equal values.
    fn are_one_point(&self, one: usize, other: usize) -> bool {
        self.terms.op(self.nodes[one]) == self.terms.op(self.nodes[other])
            && self.operands[one].iter().zip(&self.operands[other]).all(|(&a, &b)| self.values[a] == self.values[b])
    }

    fn assign(&mut self, input: usize, value: &Bv, changed: &mut [bool]) {
        let twins: Vec<_> = match self.operands[input][..] {
            [] => vec![input],
            _ => (0..self.nodes.len()).filter(|&other| self.are_one_point(input, other)).collect(),
        };
        for twin in twins {
            (self.values[twin], changed[twin]) = (value.clone(), true);
        }
    }

    /// Evaluates what depends on the changed nodes. An application keeps its value unless an earlier one is at its point.
    fn update(&mut self, changed: &mut [bool]) {
        let mut applications = Vec::new();
        for index in 0..self.nodes.len() {
            let value = match self.terms.op(self.nodes[index]) {
                Op::Apply(_) => {
                    applications.push(index);
                    let first = applications.iter().find(|&&other| self.are_one_point(index, other));
                    self.values[*first.unwrap_or(&index)].clone()
                }
                op if self.operands[index].iter().any(|&it| changed[it]) => {
                    compute(op, self.values[index].width(), self.operands[index].iter().map(|&it| &self.values[it]))
                }
                _ => continue,
            };
            changed[index] |= value != self.values[index];
            self.values[index] = value;
        }
        changed.fill(false);
    }

    fn model(&self) -> Model {
        let mut model = Model::default();
        for (index, &node) in self.nodes.iter().enumerate() {
            let args: Vec<_> = self.operands[index].iter().map(|&it| self.values[it].clone()).collect();
            let input = match self.terms.op(node) {
                Op::Var => Missing::Var(node),
                Op::Apply(symbol) => Missing::Entry(symbol, &args, self.terms.sort(node)),
                _ => continue,
            };
            model.get_or_choose(input, || self.values[index].clone());
        }
        model
    }

    /// One of a node's operands that is not a constant and passes a test, by its place among them.
    fn pick(&mut self, node: usize, is_fit: impl Fn(usize, &Bv) -> bool) -> Option<usize> {
        let open =
            |&(place, &it): &(usize, &usize)| !self.terms.is_const(self.nodes[it]) && is_fit(place, &self.values[it]);
        let places: SmallVec<[_; 8]> = self.operands[node].iter().enumerate().filter(open).map(|it| it.0).collect();
        places.get(self.random.below(places.len().max(1))).copied()
    }

    /// A value from `low` up to `high`, which may wrap. It is often one of the two.
    fn between(&mut self, low: &Bv, high: &Bv) -> Bv {
        let count = high.sub(low).add(&Bv::new(low.width(), 1));
        match self.random.below(5) {
            0 => low.clone(),
            1 => high.clone(),
            2 => high.sub(&self.random.value(low.width()).urem(&count)),
            _ => low.add(&self.random.value(low.width()).urem(&count)),
        }
    }

    /// The wish for an operand of a comparison.
    fn compare(&mut self, node: usize, is_signed: bool, is_less: bool) -> Option<(usize, Bv)> {
        let place = self.pick(node, |_, _| true)?;
        let (own, other) = (self.operands[node][place], self.values[self.operands[node][1 - place]].clone());
        let range = if is_signed { Terms::signed_range } else { Terms::unsigned_range };
        let ((least, most), gap) = (range(self.terms, self.nodes[own]), Bv::new(other.width(), is_less.into()));
        let is_below = |a: &Bv, b: &Bv| if is_signed { a.slt(b) } else { a.ult(b) };
        let value = if is_less == (place == 0) {
            if is_below(&least, &other) { self.between(&least, &other.sub(&gap)) } else { least }
        } else if is_below(&other, &most) {
            self.between(&other.add(&gap), &most)
        } else {
            most
        };
        Some((own, value))
    }

    /// An operand of a node, and a value for it that may give the node the wanted one.
    fn descend(&mut self, node: usize, wanted: &Bv) -> Option<(usize, Bv)> {
        let (op, operands, now) =
            (self.terms.op(self.nodes[node]), self.operands[node].clone(), self.values[node].clone());
        let place = match op {
            Op::Const | Op::Var | Op::Apply(_) | Op::Float(..) | Op::OrNan(_) => return None,
            Op::Ult | Op::Slt => return self.compare(node, op == Op::Slt, wanted.is_one()),
            Op::And => self.pick(node, |_, value| value != wanted)?,
            Op::Ite => {
                let taken = if self.values[operands[0]].is_one() { 1 } else { 2 };
                let odds = if self.values[operands[3 - taken]] == *wanted { 3 } else { 1 };
                let switches = self.terms.is_const(self.nodes[operands[taken]]) || self.random.below(4) < odds;
                return Some(if switches {
                    (operands[0], self.values[operands[0]].not())
                } else {
                    (operands[taken], wanted.clone())
                });
            }
            Op::Concat => {
                let mut end = wanted.width();
                let piece = |&it: &usize| {
                    let high = end - 1;
                    end -= self.values[it].width();
                    wanted.extract(high, end)
                };
                let pieces: Vec<_> = operands.iter().map(piece).collect();
                let place =
                    self.pick(node, |place, value| *value != pieces[place]).or_else(|| self.pick(node, |_, _| true))?;
                return Some((operands[place], pieces[place].clone()));
            }
            _ => self.pick(node, |_, _| true)?,
        };
        let (own, width) = (self.values[operands[place]].clone(), self.values[operands[place]].width());
        let others = operands.iter().enumerate().filter(|it| it.0 != place).map(|it| &self.values[*it.1]);
        let value = match (op, place, others.clone().next()) {
            (Op::And, ..) => wanted.clone(),
            (Op::Not | Op::BvNot, ..) => wanted.not(),
            (Op::Eq, _, Some(other)) if wanted.is_one() => other.clone(),
            (Op::Eq, ..) if width == 1 => own.not(),
            (Op::Add, ..) => own.add(wanted).sub(&now),
            (Op::BvXor | Op::BvAnd | Op::BvOr, ..) => {
                let flipped = wanted.xor(&now);
                if op == Op::BvXor { own.xor(&flipped) } else { own.and(&flipped.not()).or(&wanted.and(&flipped)) }
            }
            (Op::Mul, ..) => match others.fold(Bv::new(width, 1), |product, it| product.mul(it)) {
                rest if rest.is_zero() => Bv::new(width, 1),
                rest => wanted.lshr_by(rest.trailing_zeros()).mul(&rest.lshr_by(rest.trailing_zeros()).inverse()),
            },
            (Op::Extract { low }, ..) => own.xor(&wanted.xor(&now).zext(width).shl_by(low)),
            (Op::Sext, ..) => {
                let low = wanted.trunc(width).and(&Bv::signed_max(width));
                if wanted.is_negative() { low.or(&Bv::signed_min(width)) } else { low }
            }
            (Op::Udiv | Op::Sdiv, 0, Some(divisor)) => wanted.mul(divisor),
            (Op::Urem | Op::Srem, 0, _) => own.sub(&now).add(wanted),
            (Op::Shl, 0, Some(amount)) => wanted.lshr(amount),
            (Op::Lshr | Op::Ashr, 0, Some(amount)) => wanted.shl(amount),
            (Op::Shl | Op::Lshr | Op::Ashr, ..) => Bv::new(width, self.random.below(width as usize) as u128),
            (Op::MulOverflows { .. }, ..) if wanted.is_zero() => own.lshr_by(width / 2).lshr_by(1),
            _ => self.random.value(width),
        };
        Some((operands[place], value))
    }
}
