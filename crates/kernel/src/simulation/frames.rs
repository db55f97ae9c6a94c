//! What a loop leaves alone in memory.
//!
//! A cut point's memory may be a parameter that ranges only over what some kinds of write can make of an older memory.
//! Each goal that closes the cut must have got its memory in that way, so a load that none of those writes can touch reads
//! what it would have read before the loop.

use llrefine_encode::origins::Origin;
use rustc_hash::FxHashSet;

use super::access::AccessId;
use super::aliasing::Span;
use super::graph::{Clobber, Frame, Node, NodeId};
use super::state::Simulation;

impl Frame {
    fn allows(&self, access: AccessId, place: Option<(NodeId, u64)>) -> bool {
        self.writes.iter().any(|&(own, at)| own == access && (at.is_none() || at == place))
    }
}

impl Simulation<'_> {
    /// Whether effects leave some bytes as they are.
    pub(super) fn is_out_of_reach(&self, read: Span, effects: Clobber) -> bool {
        let origin = read.access.map(|it| &self.access(it).origin);
        effects == Clobber::Nothing
            || effects == Clobber::OffStack && self.is_in_slot(read)
            || matches!(origin, Some(Origin::Own { escapes: false, .. }))
    }

    /// Whether the changes of a frame leave some bytes as they are. `memory` stands in for a pointer that is not known.
    pub(super) fn is_spared(&self, read: Span, memory: NodeId, frame: &Frame) -> bool {
        let span = |&(access, place): &(_, Option<(_, _)>)| Span {
            pointer: place.map_or(memory, |it| it.0),
            size: place.map(|it| it.1),
            access: Some(access),
        };
        self.is_out_of_reach(read, frame.effects) && frame.writes.iter().all(|it| self.are_disjoint(read, span(it)))
    }

    /// Whether a value is one that a parameter ranges over, as far as its frame goes.
    pub fn keeps_frame(&self, parameter: NodeId, value: NodeId) -> bool {
        let Node::Framed { memory: start, frame, .. } = self.graph.node(parameter) else { return true };
        self.comes_from(value, &[parameter, *start], frame.effects, |access, place| frame.allows(access, place))
    }

    /// Whether a memory is made from one of some others by such effects, and by writes that pass a test.
    pub(super) fn comes_from(
        &self,
        memory: NodeId,
        starts: &[NodeId],
        effects: Clobber,
        allows: impl Fn(AccessId, Option<(NodeId, u64)>) -> bool,
    ) -> bool {
        let (mut seen, mut pending) = (FxHashSet::from_iter(starts.iter().copied()), vec![memory]);
        while let Some(node) = pending.pop() {
            let (is_allowed, earlier) = match self.graph.node(node) {
                _ if !seen.insert(node) => continue,
                Node::Write { memory, pointer, size, access, .. } => {
                    (allows(*access, size.map(|it| (*pointer, it))), std::slice::from_ref(memory))
                }
                Node::Effect { memory, clobber, .. } => (*clobber <= effects, std::slice::from_ref(memory)),
                Node::Framed { memory, frame: inner, .. } => (
                    inner.effects <= effects && inner.writes.iter().all(|it| allows(it.0, it.1)),
                    std::slice::from_ref(memory),
                ),
                Node::Join { arms, .. } => (true, &arms[..]),
                _ => return false,
            };
            if !is_allowed {
                return false;
            }
            pending.extend(earlier);
        }
        true
    }
}
