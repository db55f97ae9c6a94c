//! Finding the target's expression that equals one of the source's over the reals, and running it in its place.

use llrefine_ir::FastMath;
use llrefine_smt::{FloatOp, Term, TermMap};

use super::algebra::Rational;
use super::ledger::{Ledger, Node};
use super::licence::shared;
use super::number::Kind;
use super::operation::Mode;
use crate::Lane;
use crate::encoder::Encoder;
use crate::stop::Result;

type Counts = std::collections::BTreeMap<Term, u64>;

/// A `reassoc` expression of the source's, as far as it has been taken apart.
struct Expression {
    /// The values that it is made of, by key.
    leaves: TermMap<Lane>,
    /// The flags on all of its operations.
    flags: FastMath,
    /// The values met on the side being read.
    seen: TermMap<Option<Rational>>,
    /// Whether it divides. If not, the target may divide only by constants, since a divisor might be zero.
    divides: bool,
}

impl Encoder<'_, '_> {
    /// The new intermediate values go into `steps`, each with the flags of its user.
    pub(super) fn reassociated(
        &mut self,
        op: FloatOp,
        kind: Kind,
        lanes: &[Lane],
        mode: Mode,
        steps: &mut Vec<(Lane, FastMath)>,
    ) -> Result<Option<Lane>> {
        let Some(target) = self.target.filter(|_| mode.flags.reassoc).map(|target| &target.floats) else {
            return Ok(None);
        };
        let mut expression =
            Expression { leaves: TermMap::default(), flags: mode.flags, seen: TermMap::default(), divides: false };
        let root = Node { op: Some(op), operands: lanes.to_vec(), flags: mode.flags };
        let Some(value) = self.node_value(&root, kind, None, &mut expression) else { return Ok(None) };
        expression.seen.clear();
        let results = target.order.iter().rev().filter(|(own, _)| *own == kind).map(|&(_, key)| key);
        let mut leaves: Vec<_> = expression.leaves.keys().copied().collect();
        leaves.sort_unstable();
        for key in results.chain(leaves) {
            let Some(other) = self.key_value(key, kind, Some(target), &mut expression) else { continue };
            if let Some(negated) = [value.clone(), value.negated()].iter().position(|value| value.equals(&other)) {
                let old: Vec<_> = lanes.iter().map(|&lane| self.key(kind, lane)).collect();
                let [old, new] = [(&old[..], &self.run.floats), (&[key], target)]
                    .map(|(roots, ledger)| self.leaf_uses(roots, kind, ledger, &expression, &mut TermMap::default()));
                let repeated = new.iter().filter(|&(leaf, count)| Some(count) > old.get(leaf));
                let repeated: Vec<_> = repeated.map(|(leaf, _)| expression.leaves[leaf].bits).collect();
                let why = "the target uses a value that may be undef more often than the source";
                self.bar_proof(self.context.has_undef(&repeated), why);
                let lane = self.rebuild(key, kind, target, &expression, (&mut TermMap::default(), steps))?;
                return Ok(Some(if negated == 1 { self.negated(lane) } else { lane }));
            }
        }
        Ok(None)
    }

    /// How often some expressions use each leaf.
    fn leaf_uses(
        &self,
        roots: &[Term],
        kind: Kind,
        ledger: &Ledger,
        it: &Expression,
        done: &mut TermMap<Counts>,
    ) -> Counts {
        let mut total = Counts::new();
        for &key in roots {
            let leaf = [key, self.t.float_negate(key)].into_iter().find(|key| it.leaves.contains_key(key));
            if let (None, None, Some((node, _))) = (leaf, done.get(&key), self.signed_entry(&ledger.nodes, key)) {
                let operands: Vec<_> = node.operands.iter().map(|&lane| self.key(kind, lane)).collect();
                // An identity has the key of its own operand, and this entry ends that cycle.
                done.insert(key, Counts::new());
                let counts = self.leaf_uses(&operands, kind, ledger, it, done);
                done.insert(key, counts);
            }
            for (leaf, count) in leaf.map_or_else(|| done.get(&key).cloned().unwrap_or_default(), |it| [(it, 1)].into())
            {
                total.entry(leaf).and_modify(|sum| *sum = sum.saturating_add(count)).or_insert(count);
            }
        }
        total
    }

    /// A value over the reals. In the source this finds the leaves, and in the `target` it must end at them.
    fn key_value(&self, key: Term, kind: Kind, target: Option<&Ledger>, it: &mut Expression) -> Option<Rational> {
        let signed = |value: Rational, negated| if negated { value.negated() } else { value };
        if let Some(bits) = self.t.as_const(key) {
            return Rational::constant(kind.format, &bits);
        }
        if let Some((_, negated)) = self.signed_entry(&it.leaves, key) {
            return Some(signed(Rational::variable(if negated { self.t.float_negate(key) } else { key }), negated));
        }
        if let Some(known) = it.seen.get(&key) {
            return known.clone();
        }
        // An identity has the key of its own operand, and this entry ends that cycle.
        it.seen.insert(key, None);
        let (node, negated) = self.signed_entry(&target.unwrap_or(&self.run.floats).nodes, key)?;
        let value = self.node_value(node, kind, target, it).map(|value| signed(value, negated));
        it.seen.insert(key, value.clone());
        value
    }

    fn node_value(&self, node: &Node, kind: Kind, target: Option<&Ledger>, it: &mut Expression) -> Option<Rational> {
        let is_algebraic = |node: &Node| {
            node.flags.reassoc
                && matches!(node.op, None | Some(FloatOp::Add | FloatOp::Mul | FloatOp::Div | FloatOp::Fma))
        };
        let mut values = Vec::new();
        for &lane in &node.operands {
            let key = self.key(kind, lane);
            let is_inner = self.signed_entry(&self.run.floats.nodes, key).is_some_and(|(node, _)| is_algebraic(node));
            if target.is_none() && !is_inner && !self.t.is_const(key) && self.signed_entry(&it.leaves, key).is_none() {
                it.leaves.insert(key, lane);
            }
            values.push(self.key_value(key, kind, target, it)?);
        }
        if target.is_none() {
            it.flags = shared(it.flags, node.flags);
        }
        if node.op == Some(FloatOp::Div) && !self.t.is_const(self.key(kind, node.operands[1])) {
            it.divides |= target.is_none();
            it.divides.then_some(())?;
        }
        match (node.op, &values[..]) {
            (None, [a]) => Some(a.negated()),
            (Some(FloatOp::Add), [a, b]) => a.plus(b),
            (Some(FloatOp::Mul), [a, b]) => a.times(b),
            (Some(FloatOp::Div), [a, b]) => a.over(b),
            (Some(FloatOp::Fma), [a, b, c]) => a.times(b)?.plus(c),
            _ => None,
        }
    }

    /// Runs the target's expression on the source's leaves.
    fn rebuild(
        &mut self,
        key: Term,
        kind: Kind,
        target: &Ledger,
        it: &Expression,
        (done, steps): (&mut TermMap<Lane>, &mut Vec<(Lane, FastMath)>),
    ) -> Result<Lane> {
        if self.t.is_const(key) {
            return Ok(Lane::defined(kind.pack(self.t, key)));
        }
        if let Some((&lane, negated)) = self.signed_entry(&it.leaves, key).or(self.signed_entry(done, key)) {
            return Ok(if negated { self.negated(lane) } else { lane });
        }
        let (node, negated) = self.signed_entry(&target.nodes, key).expect("the expression has a value");
        let (mut operands, flags) = (Vec::new(), shared(node.flags, it.flags));
        for &lane in &node.operands {
            let key = self.key(kind, lane);
            let operand = self.rebuild(key, kind, target, it, (done, steps))?;
            if self.signed_entry(done, key).is_some() {
                steps.push((operand, it.flags));
            }
            operands.push(operand);
        }
        let operands = self.uses(&operands)?;
        let lane = match node.op {
            Some(op) => self.exactly(op, kind, &operands, Mode::new(flags)),
            None => self.negate(kind, operands[0], flags),
        };
        let lane = if negated { self.negated(lane) } else { lane };
        done.insert(key, lane);
        Ok(lane)
    }
}
