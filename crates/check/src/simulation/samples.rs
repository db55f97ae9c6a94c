//! The values that nodes have on a few small, positive inputs. Nodes that agree there are worth proving equal.
//!
//! Small inputs never overflow, so they also pair up what is equal only because of flags and ranges.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use llrefine_encode::operation::Computation;
use llrefine_ir::{BinaryOp, CastOp, Constant, ConstantKind, GepStep, IntPredicate, Op, Type};
use llrefine_kernel::simulation::{Context, Fact, Graph, Node, NodeId, Simulation};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How many inputs are small and positive. The others are zeros and ones, or large, and only help to choose a candidate.
const PLAIN: usize = 6;
const COUNT: usize = PLAIN + 4;

pub(super) type Sample = [u64; PLAIN];

#[derive(Default)]
pub(super) struct Samples {
    values: FxHashMap<NodeId, [u64; COUNT]>,
    /// For each selector, how many conditions the arm that it picks breaks.
    broken: FxHashMap<NodeId, [usize; COUNT]>,
    /// The parameters of loops among the nodes.
    parameters: BTreeSet<NodeId>,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20
}

/// The bits of a value that are followed.
pub(super) fn width(ty: &Type) -> u32 {
    if let Type::Int(width @ ..64) = ty.scalar() { *width } else { 64 }
}

pub(super) fn signed(value: u64, width: u32) -> i64 {
    (value << (64 - width)).cast_signed() >> (64 - width)
}

impl Samples {
    pub fn of(&mut self, graph: &Graph, node: NodeId) -> Sample {
        *self.all_of(graph, node).first_chunk().expect("the plain inputs come first")
    }

    /// On how many of the unusual inputs two nodes differ.
    pub fn distance(&mut self, graph: &Graph, one: NodeId, other: NodeId) -> usize {
        self.all_of(graph, one).into_iter().zip(self.all_of(graph, other)).filter(|(one, other)| one != other).count()
    }

    fn all_of(&mut self, graph: &Graph, node: NodeId) -> [u64; COUNT] {
        let mut pending = vec![node];
        while let Some(&next) = pending.last().filter(|_| !self.values.contains_key(&node)) {
            let needed = match graph.node(next) {
                Node::Apply(..) | Node::Join { .. } | Node::Outcome { .. } => graph.operands(next),
                _ => Vec::new(),
            };
            let waiting = pending.len();
            pending.extend(needed.iter().filter(|it| !self.values.contains_key(it)));
            if pending.len() == waiting {
                let run = |run: usize| {
                    let operands: Vec<_> = needed.iter().map(|it| self.values[it][run]).collect();
                    evaluate(graph, next, &operands, run) & u64::MAX >> (64 - width(graph.ty(next)))
                };
                let sample = std::array::from_fn(run);
                self.values.insert(next, sample);
                if matches!(graph.node(next), Node::Symbol { is_parameter: true, .. }) {
                    self.parameters.insert(next);
                }
                pending.pop();
            }
        }
        self.values[&node]
    }

    /// Lets the selector of a new join pick the arm whose conditions hold best, so that it agrees with a `select`.
    pub fn select(&mut self, simulation: &Simulation<'_>, join: Context) {
        let (facts, graph) = (simulation.facts(), &simulation.graph);
        let Some(Fact::Arms(selector, arms)) = facts.last(join) else { return };
        let mut best = [(usize::MAX, 0); COUNT];
        for (position, &arm) in (0..).zip(arms.iter()) {
            let mut broken = [0; COUNT];
            // What is tested from a loop onwards says little of whether the arm is taken.
            let end = self.first_loop(graph, facts.since(arm, facts.parent(join)).map(|it| it.1)).unwrap_or(*selector);
            for (_, fact) in facts.since(arm, facts.parent(join)) {
                let own = match fact {
                    Fact::Among(node, cases) if *node < end => {
                        self.all_of(graph, *node).map(|it| (!cases.contains(&it.into())).into())
                    }
                    Fact::Arms(inner, _) if *inner < end => self.broken.get(inner).copied().unwrap_or_default(),
                    _ => continue,
                };
                broken.iter_mut().zip(own).for_each(|(count, own)| *count += own);
            }
            best.iter_mut().zip(broken).for_each(|(best, count)| *best = (count, position).min(*best));
        }
        self.values.insert(*selector, best.map(|it| it.1));
        self.broken.insert(*selector, best.map(|it| it.0));
    }

    /// The first parameter of a loop that begins between two of the conditions among these facts.
    fn first_loop<'f>(&mut self, graph: &Graph, facts: impl Iterator<Item = &'f Fact>) -> Option<NodeId> {
        let tested: BTreeSet<_> =
            facts.filter_map(|it| if let Fact::Among(node, _) = it { Some(*node) } else { None }).collect();
        for &node in &tested {
            self.all_of(graph, node);
        }
        self.parameters.range(tested.first()?..=tested.last()?).next().copied()
    }

    pub fn agree(&mut self, graph: &Graph, one: NodeId, other: NodeId) -> bool {
        one == other || graph.have_one_type(one, other) && self.of(graph, one) == self.of(graph, other)
    }

    /// Whether a node has one value on all the inputs.
    pub fn is_fixed(&mut self, graph: &Graph, node: NodeId) -> bool {
        self.of(graph, node).windows(2).all(|pair| pair[0] == pair[1])
    }

    /// Whether two values agree, or are opposite conditions.
    pub fn are_related(&mut self, graph: &Graph, one: NodeId, other: NodeId) -> bool {
        let is_opposite = |this: &mut Self| this.of(graph, one) == this.of(graph, other).map(|bit| bit ^ 1);
        self.agree(graph, one, other) || *graph.ty(one) == Type::Int(1) && is_opposite(self)
    }
}

fn first_number(lane: &Constant) -> Option<u64> {
    if let ConstantKind::Bits(bits) = &lane.kind { Some(bits.iter_u64_digits().next().unwrap_or(0)) } else { None }
}

/// A vector is known by its first lane, as far as that is plain.
fn evaluate(graph: &Graph, node: NodeId, operands: &[u64], run: usize) -> u64 {
    let anything = || match (hash((node, run)), run.checked_sub(PLAIN)) {
        (random, Some(0..=2)) => random % 2,
        (random, Some(_)) => random.wrapping_mul(random),
        (random, None) if graph.ty(node).is_pointer() => (random % 4096 + 1) << 16,
        (random, None) => random % 61 + 3,
    };
    match graph.node(node) {
        Node::Constant(constant) => match &constant.kind {
            ConstantKind::Bits(bits) => bits.iter_u64_digits().next().unwrap_or(0),
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => 0,
            ConstantKind::Splat(first) => first_number(first).unwrap_or_else(anything),
            ConstantKind::Aggregate(lanes) if matches!(constant.ty, Type::Vector { .. }) => {
                first_number(&lanes[0]).unwrap_or_else(anything)
            }
            _ => anything(),
        },
        Node::Outcome { .. } => operands[0],
        Node::Join { arms, .. } => operands[1 + usize::try_from(operands[0]).unwrap_or(0) % arms.len()],
        Node::Apply(operation, inputs) => match &graph.operation(*operation).computation {
            Computation::Attributes(_) => operands[0],
            Computation::Instruction(op) | Computation::Inexact(op, _) => {
                let widths: Vec<_> = inputs.iter().map(|&input| width(graph.ty(input))).collect();
                compute(op, operands, &widths)
                    .unwrap_or_else(|| hash((std::mem::discriminant(op), operands.iter().fold(0, |a, b| a ^ hash(b)))))
            }
        },
        _ => anything(),
    }
}

fn compute(op: &Op, operands: &[u64], widths: &[u32]) -> Option<u64> {
    let (a, b) = (*operands.first()?, operands.get(1).copied().unwrap_or(0));
    let (x, y, shift) = (signed(a, widths[0]), signed(b, widths[0]), u32::try_from(b % 64).ok()?);
    Some(match op {
        Op::Binary { op, flags, .. } => match op {
            BinaryOp::Or if flags.disjoint => a.wrapping_add(b),
            BinaryOp::Add => a.wrapping_add(b),
            BinaryOp::Sub => a.wrapping_sub(b),
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::UDiv => a.checked_div(b).unwrap_or(0),
            BinaryOp::URem => a.checked_rem(b).unwrap_or(0),
            BinaryOp::SDiv => x.checked_div(y).unwrap_or(0).cast_unsigned(),
            BinaryOp::SRem => x.checked_rem(y).unwrap_or(0).cast_unsigned(),
            BinaryOp::Shl => a << shift,
            BinaryOp::LShr => a >> shift,
            BinaryOp::AShr => (x >> shift).cast_unsigned(),
            BinaryOp::And => a & b,
            BinaryOp::Or => a | b,
            BinaryOp::Xor => a ^ b,
        },
        Op::ICmp { predicate, .. } => u64::from(match predicate {
            IntPredicate::Eq => a == b,
            IntPredicate::Ne => a != b,
            IntPredicate::Ugt => a > b,
            IntPredicate::Uge => a >= b,
            IntPredicate::Ult => a < b,
            IntPredicate::Ule => a <= b,
            IntPredicate::Sgt => x > y,
            IntPredicate::Sge => x >= y,
            IntPredicate::Slt => x < y,
            IntPredicate::Sle => x <= y,
        }),
        Op::Cast { op: CastOp::SExt, .. } => x.cast_unsigned(),
        Op::Cast { .. } | Op::Freeze(_) => a,
        // Passes change the lanes of a constant that are then overwritten.
        Op::InsertElement { .. } if operands[2] == 0 => b,
        Op::ExtractElement { .. } if b == 0 => a,
        Op::Shuffle { mask, .. } if mask.iter().all(|&it| it == Some(0)) => a,
        Op::Select { .. } => operands[if a & 1 == 1 { 1 } else { 2 }],
        Op::Gep { steps, .. } => {
            let mut indices =
                operands.iter().zip(widths).skip(1).map(|(&index, &width)| signed(index, width).cast_unsigned());
            steps.iter().try_fold(a, |sum, step| match step {
                GepStep::Field { offset, .. } => Some(sum.wrapping_add(*offset)),
                GepStep::Index { stride, .. } => Some(sum.wrapping_add(indices.next()?.wrapping_mul(stride.bytes))),
            })?
        }
        Op::Call(call) => match call.callee_name()?.split('.').nth(1)? {
            "umin" => a.min(b),
            "umax" => a.max(b),
            "smin" => x.min(y).cast_unsigned(),
            "smax" => x.max(y).cast_unsigned(),
            "abs" => x.unsigned_abs(),
            "expect" => a,
            "fshl" => u64::try_from(
                (u128::from(a) << widths[0] | u128::from(b)) << (operands[2] % u64::from(widths[0])) >> widths[0]
                    & u128::from(u64::MAX),
            )
            .ok()?,
            _ => return None,
        },
        _ => return None,
    })
}
