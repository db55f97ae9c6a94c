//! How the target's atomic operations compare with the source's, before either is run.
//!
//! A stronger ordering or scope only takes behaviours away. So the target may be encoded with the source's weaker one, and a
//! fence beside one that is as strong may be left out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use llrefine_ir::{Call, Function, Instruction, Module, Op, Operand, Ordering, Type};

pub(crate) const PUBLISHED_LATE: &str =
    "an object that is published after a release is taken to be shared from the start";

pub(crate) fn acquires(ordering: Ordering) -> bool {
    matches!(ordering, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
}

pub(crate) fn releases(ordering: Ordering) -> bool {
    matches!(ordering, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst)
}

pub(crate) fn is_ordered(ordering: Ordering) -> bool {
    !matches!(ordering, Ordering::NotAtomic | Ordering::Unordered)
}

/// Whether a function may give a pointer to another thread with no release at that point. What that thread sees of the
/// object then depends on the releases that came before, when nobody had the pointer.
pub(crate) fn publishes_weakly(function: &Function) -> bool {
    let may_be_address = |value: &Operand| {
        let ty = function.type_of(value).scalar();
        matches!(value, Operand::Value(_)) && !matches!(ty, Type::Int(..16) | Type::Float(_))
    };
    function.instructions().any(|it| match &it.op {
        Op::Fence { ordering, .. } => releases(*ordering),
        Op::Store { value, mode, .. } | Op::CmpXchg { new: value, mode, .. } | Op::AtomicRmw { value, mode, .. } => {
            mode.ordering != Ordering::NotAtomic && !releases(mode.ordering) && may_be_address(value)
        }
        _ => false,
    })
}

pub(crate) fn has_atomics(function: &Function) -> bool {
    function.instructions().filter_map(|it| Strength::of(&it.op)).any(|it| it.orderings[0] != Ordering::NotAtomic)
}

/// Whether the definitions that a call leads to have an access that acquires or releases.
pub(crate) fn leads_to_synchronisation(module: &Module, call: &Call) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![call]);
    while let Some(call) = pending.pop() {
        let callee = call.callee_name().filter(|&name| seen.insert(name)).and_then(|name| module.function(name));
        for Instruction { op, .. } in
            callee.filter(|it| !it.attributes.function.nosync).iter().flat_map(|it| it.instructions())
        {
            if let Op::Call(inner) = op {
                pending.push(inner);
            } else if Strength::of(op).is_some_and(|it| it.orderings.into_iter().any(|it| acquires(it) || releases(it)))
            {
                return true;
            }
        }
    }
    false
}

/// How strongly an operation synchronises.
#[derive(Clone, PartialEq)]
pub(crate) struct Strength {
    /// On success and on failure.
    pub orderings: [Ordering; 2],
    pub scope: Arc<str>,
}

impl Strength {
    fn of(op: &Op) -> Option<Self> {
        let (orderings, scope) = match op {
            Op::Load { mode, .. } | Op::Store { mode, .. } | Op::AtomicRmw { mode, .. } => {
                ([mode.ordering; 2], &mode.scope)
            }
            Op::CmpXchg { mode, failure, .. } => ([mode.ordering, *failure], &mode.scope),
            Op::Fence { ordering, scope } => ([*ordering; 2], scope),
            _ => return None,
        };
        Some(Self { orderings, scope: Arc::clone(scope) })
    }

    fn is_at_most(&self, other: &Self) -> bool {
        let at_most = |(weak, strong): (Ordering, Ordering)| {
            weak as u8 <= strong as u8 && (weak, strong) != (Ordering::Acquire, Ordering::Release)
        };
        let is_narrower = self.scope == other.scope || other.scope.is_empty() || &*self.scope == "singlethread";
        self.orderings.into_iter().zip(other.orderings).all(at_most)
            && (is_narrower || self.orderings[0] == Ordering::NotAtomic)
    }
}

/// An access or a fence.
#[derive(Clone)]
struct Operation<'a> {
    op: &'a Op,
    /// Whether the value is a pointer, and how many lanes it has.
    shape: Option<(bool, u64)>,
    strength: Strength,
}

impl Operation<'_> {
    fn is_like(&self, other: &Self) -> bool {
        std::mem::discriminant(self.op) == std::mem::discriminant(other.op)
    }

    fn covers(&self, weaker: &Self) -> bool {
        self.is_like(weaker) && self.shape == weaker.shape && weaker.strength.is_at_most(&self.strength)
    }

    fn is_relaxed(&self) -> bool {
        self.strength.orderings[0] == Ordering::Monotonic && !matches!(self.op, Op::Load { mode, .. } if mode.volatile)
    }

    fn acquires(&self) -> bool {
        !matches!(self.op, Op::Store { .. }) && self.strength.orderings.into_iter().any(acquires)
    }

    fn releases(&self) -> bool {
        !matches!(self.op, Op::Load { .. }) && releases(self.strength.orderings[0])
    }
}

/// Whether an instruction is a fence beside another that does all that it does.
pub(crate) fn is_redundant_fence(block: &[Instruction], index: usize) -> bool {
    let fence = |index: usize| {
        // `!mmra` makes a fence order fewer accesses.
        let fence = block.get(index).filter(|it| matches!(it.op, Op::Fence { .. }) && it.metadata.is_none());
        fence.and_then(|it| Strength::of(&it.op))
    };
    let Some(own) = fence(index) else { return false };
    fence(index + 1).is_some_and(|next| own.is_at_most(&next))
        || index.checked_sub(1).and_then(fence).is_some_and(|last| own != last && own.is_at_most(&last))
}

fn operations<'a>(functions: &[&'a Function]) -> Vec<Operation<'a>> {
    let mut found = Vec::new();
    for &function in functions {
        for block in function.blocks.iter().map(|it| &it.instructions) {
            for (index, Instruction { op, result, .. }) in block.iter().enumerate() {
                let Some(strength) = Strength::of(op).filter(|_| !is_redundant_fence(block, index)) else { continue };
                let ty = match op {
                    Op::Store { value, .. } | Op::CmpXchg { new: value, .. } => Some(function.type_of(value)),
                    _ => result.map(|id| &function.locals[id.0].ty),
                };
                found.push(Operation { op, shape: ty.map(|ty| (ty.is_pointer(), ty.lane_count())), strength });
            }
        }
    }
    found
}

fn ordered<'a>(all: &[Operation<'a>]) -> Vec<Operation<'a>> {
    all.iter().filter(|it| is_ordered(it.strength.orderings[0])).cloned().collect()
}

pub(crate) struct Orderings {
    /// The strengths that the target's operations are encoded with, where those are not their own.
    pub weakened: HashMap<*const Op, Strength>,
    /// Whether the target may have a valid reason for other events than the source's.
    pub are_rewritten: bool,
    /// Whether the two sides' ordered operations differ in number or in strength.
    pub differ: bool,
    /// Whether the target has an `unordered` access in a scope that is narrower than all of the source's.
    pub narrows_unordered: bool,
    /// Whether a load of the target's may race where the source's accesses do not.
    pub may_race: bool,
}

impl Orderings {
    pub fn new(bodies: &[Vec<&Function>; 2]) -> Self {
        let [old, mut new] = [0, 1].map(|side| operations(&bodies[side]));
        let may_race = old.iter().any(|it| it.strength.orderings[0] != Ordering::NotAtomic);
        let is_unordered = |it: &&Operation<'_>| it.strength.orderings[0] == Ordering::Unordered;
        let count = |all: &[Operation<'_>], scope: &Arc<str>| {
            all.iter().filter(is_unordered).filter(|it| it.strength.scope == *scope).count()
        };
        let narrows_unordered = new.iter().filter(is_unordered).map(|it| &it.strength.scope).any(|scope| {
            !scope.is_empty()
                && old.iter().filter(is_unordered).any(|it| it.strength.scope != *scope)
                && count(&new, scope) > count(&old, scope)
        });
        let mut weakened = HashMap::new();
        // Whether a call is safe anywhere depends on the events that it really has.
        let lists = [(ordered(&old), ordered(&new)), (old.clone(), new.clone())];
        let mut lists = lists.iter().filter(|_| !bodies[1][0].attributes.function.speculatable);
        let aligned =
            lists.find(|(old, new)| old.len() == new.len() && old.iter().zip(new).all(|(old, new)| new.covers(old)));
        if let Some((olds, news)) = aligned {
            let changed = olds.iter().zip(news).filter(|(old, new)| old.strength != new.strength);
            weakened.extend(changed.map(|(old, new)| (std::ptr::from_ref(new.op), old.strength.clone())));
            // Blocks may have changed places, and then only a proof means anything.
            let is_uniform =
                olds.iter().all(|one| olds.iter().all(|other| !one.is_like(other) || one.strength == other.strength));
            if is_uniform || bodies[0].iter().map(|it| it.blocks.len()).sum::<usize>() == 1 {
                for operation in &mut new {
                    operation.strength =
                        weakened.get(&std::ptr::from_ref(operation.op)).unwrap_or(&operation.strength).clone();
                }
            }
        }
        let (old, new) = (ordered(&old), ordered(&new));
        let differ = !old.iter().map(|it| &it.strength).eq(new.iter().map(|it| &it.strength));
        Self { weakened, narrows_unordered, are_rewritten: are_rewritten(&old, &new), differ, may_race }
    }
}

/// Whether the target's operations are not merely some of the source's, perhaps weakened.
fn are_rewritten(source: &[Operation<'_>], target: &[Operation<'_>]) -> bool {
    // No rewrite does without synchronising.
    let is_lost = |does: fn(&Operation<'_>) -> bool| source.iter().any(does) && !target.iter().any(does);
    let is_new = |new: &Operation<'_>| {
        let as_strong = |all: &[Operation<'_>]| all.iter().filter(|it| it.covers(new)).count();
        let of_kind = |all: &[Operation<'_>]| all.iter().filter(|it| it.is_like(new)).count();
        // Loads may merge, which a sequence of events cannot express.
        as_strong(source) < as_strong(target) || of_kind(source) > of_kind(target)
    };
    let relaxed_loads =
        |all: &[Operation<'_>]| all.iter().filter(|it| matches!(it.op, Op::Load { .. }) && it.is_relaxed()).count();
    let drops_load = relaxed_loads(source) > relaxed_loads(target) && source.len() > target.len();
    // A fence may do for an access what its own ordering did.
    let leans_on_fence = |does: fn(&Operation<'_>) -> bool| {
        let count = |all: &[Operation<'_>], is_fence| {
            all.iter().filter(|it| does(it) && matches!(it.op, Op::Fence { .. }) == is_fence).count()
        };
        count(target, true) > 0 && count(source, false) > count(target, false)
    };
    let is_explained = drops_load
        || target.iter().any(is_new)
        || leans_on_fence(|it| it.acquires())
        || leans_on_fence(|it| it.releases());
    !is_lost(|it| it.acquires()) && !is_lost(|it| it.releases()) && is_explained
}

/// Whether another thread might not tell if two operations on different locations change places.
pub(crate) fn may_commute(first: &Op, second: &Op) -> bool {
    let operation = |op| {
        let strength = Strength::of(op).filter(|_| !matches!(op, Op::Fence { .. }))?;
        Some(Operation { op, shape: None, strength })
    };
    operation(first).zip(operation(second)).is_some_and(|(first, second)| {
        let are_both = |holds: fn(&Operation<'_>) -> bool| holds(&first) && holds(&second);
        let is_volatile = |it: &Operation<'_>| matches!(it.op, Op::Load { mode, .. } | Op::Store { mode, .. } | Op::AtomicRmw { mode, .. } | Op::CmpXchg { mode, .. } if mode.volatile);
        !first.acquires() && !second.releases() && !are_both(is_volatile) && !are_both(|it| it.strength.orderings[0] == Ordering::SeqCst)
    })
}
