//! What is known on the way to a goal. Contexts form a tree, and each holds the facts between itself and the root.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::access::AccessId;
use super::graph::NodeId;
use super::program::{Cases, Point};

/// A statement about every member of the nodes that it names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// The first value refines the second.
    Refines(NodeId, NodeId),
    /// It has one member, which is not poison.
    Defined(NodeId),
    /// It is defined, and among these cases.
    Among(NodeId, Cases),
    /// It is true or poison.
    NotFalse(NodeId),
    /// Computing it has no undefined behavior.
    Safe(NodeId),
    /// The pointer is defined, and a multiple of this.
    Aligned(NodeId, u64),
    /// So many bytes from each of two pointers have no address in common once the second is moved on by a distance, unless
    /// one is poison.
    Apart([NodeId; 2], [u64; 2], u64),
    /// The source accesses these bytes through this pointer while the objects of `life` are alive.
    Accessed { pointer: NodeId, size: u64, align: u64, life: NodeId },
    /// The source reads `value` from this memory, making the promises of `access`.
    Loaded { memory: NodeId, pointer: NodeId, value: NodeId, align: u64, access: AccessId },
    /// If the source were to load from this memory, making these promises, it would read `value`.
    Holds { memory: NodeId, pointer: NodeId, value: NodeId, access: AccessId },
    /// The source has made this call, which only computes, and has got this result.
    Returned { call: NodeId, result: NodeId },
    /// The source is sure to make this call, which only computes, at this point.
    Calls(NodeId, Point),
    /// The facts of the arm that the selector picks hold. Each arm extends the context before this fact.
    Arms(NodeId, Rc<[Context]>),
    /// Nothing satisfies the context.
    Absurd,
}

/// What a fact is looked up by: its kind, its nodes and its first case.
type Key = (std::mem::Discriminant<Fact>, [Option<NodeId>; 2], Option<u64>);

impl Fact {
    fn key(&self) -> Key {
        let nodes = match *self {
            Self::Refines(one, other)
            | Self::Apart([one, other], ..)
            | Self::Loaded { memory: one, pointer: other, .. } => [Some(one), Some(other)],
            Self::Defined(only)
            | Self::Among(only, _)
            | Self::NotFalse(only)
            | Self::Safe(only)
            | Self::Aligned(only, _)
            | Self::Accessed { pointer: only, .. }
            | Self::Holds { memory: only, .. }
            | Self::Returned { call: only, .. }
            | Self::Calls(only, _)
            | Self::Arms(only, _) => [Some(only), None],
            Self::Absurd => [None; 2],
        };
        let case = if let Self::Among(_, cases) = self { cases.listed.first() } else { None };
        (std::mem::discriminant(self), nodes, case.and_then(|it| it.iter_u64_digits().next()))
    }

    pub fn nodes(&self) -> Vec<NodeId> {
        self.clone().nodes_mut().into_iter().map(|node| *node).collect()
    }

    pub fn nodes_mut(&mut self) -> Vec<&mut NodeId> {
        match self {
            Self::Refines(one, other)
            | Self::Apart([one, other], ..)
            | Self::Returned { call: one, result: other }
            | Self::Accessed { pointer: one, life: other, .. } => vec![one, other],
            Self::Defined(only)
            | Self::Among(only, _)
            | Self::NotFalse(only)
            | Self::Safe(only)
            | Self::Aligned(only, _)
            | Self::Calls(only, _)
            | Self::Arms(only, _) => vec![only],
            Self::Loaded { memory, pointer, value, .. } | Self::Holds { memory, pointer, value, .. } => {
                vec![pointer, memory, value]
            }
            Self::Absurd => Vec::new(),
        }
    }
}

/// A fact together with all those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Context(usize);

struct Entry {
    fact: Option<Fact>,
    parent: Context,
    /// An ancestor, spaced as in a skew-binary list so that any ancestor is a few jumps away.
    jump: Context,
    depth: usize,
    /// The context names no node from this one on.
    horizon: NodeId,
}

/// How many statements about one node a look-up tries, the newest first. Missing one costs a proof at most.
const LOOKUP_LIMIT: usize = 512;

pub struct Facts {
    entries: Vec<Entry>,
    index: FxHashMap<Key, Vec<Context>>,
}

impl Facts {
    pub(super) const NONE: Context = Context(0);

    pub(super) fn new(horizon: NodeId) -> Self {
        let root = Entry { fact: None, parent: Self::NONE, jump: Self::NONE, depth: 0, horizon };
        Self { entries: vec![root], index: FxHashMap::default() }
    }

    /// A context with one more fact, or a new one with none more.
    pub(super) fn extend(&mut self, parent: Context, fact: Option<Fact>, horizon: NodeId) -> Context {
        let (context, near) = (Context(self.entries.len()), self.entries[parent.0].jump);
        let far = self.entries[near.0].jump;
        let [depth, near_depth, far_depth] = [parent, near, far].map(|it| self.entries[it.0].depth);
        let jump = if depth - near_depth == near_depth - far_depth { far } else { parent };
        if let Some(fact) = &fact {
            self.index.entry(fact.key()).or_default().push(context);
        }
        self.entries.push(Entry { fact, parent, jump, depth: depth + 1, horizon });
        context
    }

    pub(super) fn horizon(&self, context: Context) -> NodeId {
        self.entries[context.0].horizon
    }

    /// Whether `context` is `ancestor` or extends it.
    pub fn extends(&self, mut context: Context, ancestor: Context) -> bool {
        let depth = self.entries[ancestor.0].depth;
        while self.entries[context.0].depth > depth {
            let Entry { jump, parent, .. } = self.entries[context.0];
            context = if self.entries[jump.0].depth >= depth { jump } else { parent };
        }
        context == ancestor
    }

    /// The longest context that both extend.
    pub(super) fn common(&self, mut one: Context, mut other: Context) -> Context {
        while one != other {
            let newer = if one > other { &mut one } else { &mut other };
            *newer = self.entries[newer.0].parent;
        }
        one
    }

    /// The context before its last fact.
    pub fn parent(&self, context: Context) -> Context {
        self.entries[context.0].parent
    }

    /// The last fact of a context.
    pub fn last(&self, context: Context) -> Option<&Fact> {
        self.entries[context.0].fact.as_ref()
    }

    /// The facts that a context adds to an ancestor, the newest first.
    pub fn since(&self, context: Context, ancestor: Context) -> impl Iterator<Item = (Context, &Fact)> {
        let path =
            std::iter::successors(Some(context), |&it| Some(self.parent(it))).take_while(move |&it| it > ancestor);
        path.filter_map(|it| Some((it, self.last(it)?)))
    }

    /// All the facts of a context, the newest first.
    pub fn all(&self, context: Context) -> impl Iterator<Item = (Context, &Fact)> {
        self.since(context, Self::NONE)
    }

    /// The facts of a context that are of the same kind as `like` and about the same nodes, the newest first.
    pub fn similar<'s>(&'s self, context: Context, like: &Fact) -> impl Iterator<Item = (Context, &'s Fact)> + use<'s> {
        let known = self.index.get(&like.key()).into_iter().flatten().rev().take(LOOKUP_LIMIT);
        known.filter(move |&&it| self.extends(context, it)).filter_map(|&it| Some((it, self.last(it)?)))
    }
}
