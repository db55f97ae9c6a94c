//! The loops of a function, and an order in which to run its blocks.
//!
//! A loop is a strongly connected component. Without the edges into its header it falls apart into blocks and inner
//! loops in topological order, so irreducible control flow needs no special case.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::DfsPostOrder;

use crate::{BlockId, Function, Op, Operand, ValueId};

/// A block or a whole loop, by its index in [`LoopNest::loops`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Region {
    Block(BlockId),
    Loop(usize),
}

/// One loop.
#[derive(Clone, Debug)]
pub struct Loop {
    /// Where each iteration starts.
    pub header: BlockId,
    /// One iteration, in topological order.
    pub body: Vec<Region>,
    /// Its blocks, with those of inner loops.
    pub blocks: BTreeSet<BlockId>,
    /// The loop around it.
    pub parent: Option<usize>,
    /// Whether it can be entered at the header only.
    pub reducible: bool,
    /// Whether a latch carries `llvm.loop.mustprogress`.
    pub mustprogress: bool,
    /// The values defined in it and used outside it.
    pub live_out: BTreeSet<ValueId>,
}

/// The reachable blocks of a function, arranged into loops.
#[derive(Clone, Debug)]
pub struct LoopNest {
    /// The outermost regions, in topological order.
    pub body: Vec<Region>,
    /// Outer loops come before their inner loops.
    pub loops: Vec<Loop>,
    /// The innermost loop of each block.
    pub loop_of: Vec<Option<usize>>,
    /// The successors of each block.
    pub successors: Vec<Vec<BlockId>>,
    /// The block that defines each value. Parameters have none.
    pub defined_in: Vec<Option<BlockId>>,
    /// Each reachable block's place in reverse post-order.
    rank: Vec<Option<usize>>,
}

impl LoopNest {
    /// Analyses a definition.
    pub fn new(function: &Function) -> Self {
        let successors: Vec<Vec<BlockId>> = (function.blocks.iter())
            .map(|block| block.instructions.last().map(|last| last.op.successors()).unwrap_or_default())
            .collect();
        let mut graph = DiGraphMap::<BlockId, ()>::new();
        graph.add_node(BlockId(0));
        for (from, targets) in successors.iter().enumerate() {
            graph.extend(targets.iter().map(|&to| (BlockId(from), to)));
        }
        let mut walk = DfsPostOrder::new(&graph, BlockId(0));
        let mut order: Vec<_> = std::iter::from_fn(|| walk.next(&graph)).collect();
        order.reverse();
        let mut rank = vec![None; successors.len()];
        for (index, block) in order.iter().enumerate() {
            rank[block.0] = Some(index);
        }
        let mut defined_in = vec![None; function.locals.len()];
        for (index, block) in function.blocks.iter().enumerate() {
            for value in block.instructions.iter().filter_map(|instruction| instruction.result) {
                defined_in[value.0] = Some(BlockId(index));
            }
        }
        let loop_of = vec![None; successors.len()];
        let mut nest = Self { body: Vec::new(), loops: Vec::new(), loop_of, successors, defined_in, rank };
        nest.body = nest.arrange(function, &graph, &order.into_iter().collect(), None);
        nest.find_live_out(function);
        nest
    }

    /// The loops around a block, innermost first.
    pub fn loops_around(&self, block: BlockId) -> impl Iterator<Item = usize> {
        std::iter::successors(self.loop_of[block.0], |&index| self.loops[index].parent)
    }

    /// Whether control can reach the block.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.rank[block.0].is_some()
    }

    fn arrange(
        &mut self,
        function: &Function,
        whole: &DiGraphMap<BlockId, ()>,
        blocks: &BTreeSet<BlockId>,
        parent: Option<usize>,
    ) -> Vec<Region> {
        let header = parent.map(|index| self.loops[index].header);
        let mut graph = DiGraphMap::<BlockId, ()>::new();
        for &from in blocks {
            graph.add_node(from);
            let inside = self.successors[from.0].iter().filter(|to| blocks.contains(to) && Some(**to) != header);
            graph.extend(inside.map(|&to| (from, to)));
        }
        let mut regions = Vec::new();
        for component in kosaraju_scc(&graph).into_iter().rev() {
            let first = *component.iter().min_by_key(|block| self.rank[block.0]).expect("a component has a block");
            if component.len() == 1 && !graph.contains_edge(first, first) {
                self.loop_of[first.0] = parent;
                regions.push(Region::Block(first));
                continue;
            }
            let blocks: BTreeSet<_> = component.into_iter().collect();
            let predecessors = |block: BlockId| whole.neighbors_directed(block, petgraph::Incoming);
            let entered =
                |block: BlockId| predecessors(block).any(|from| self.is_reachable(from) && !blocks.contains(&from));
            let reducible = blocks.iter().all(|&block| block == first || !entered(block));
            let mut latches = predecessors(first).filter(|from| blocks.contains(from));
            let mustprogress = latches.all(|latch| {
                let last = function.blocks[latch.0].instructions.last();
                last.and_then(|last| last.metadata.as_ref()).is_some_and(|metadata| metadata.mustprogress)
            });
            let index = self.loops.len();
            let (body, live_out) = (Vec::new(), BTreeSet::new());
            self.loops.push(Loop {
                header: first,
                body,
                blocks: blocks.clone(),
                parent,
                reducible,
                mustprogress,
                live_out,
            });
            self.loops[index].body = self.arrange(function, whole, &blocks, Some(index));
            regions.push(Region::Loop(index));
        }
        regions
    }

    fn find_live_out(&mut self, function: &Function) {
        if self.loops.is_empty() {
            return;
        }
        for (value, user) in uses(function) {
            let Some(definition) = self.defined_in[value.0] else { continue };
            let left: Vec<_> =
                self.loops_around(definition).filter(|&index| !self.loops[index].blocks.contains(&user)).collect();
            for index in left {
                self.loops[index].live_out.insert(value);
            }
        }
    }
}

/// Each use of a value, with the block that reads it. A phi reads at the end of the incoming block.
fn uses(function: &Function) -> Vec<(ValueId, BlockId)> {
    let mut found = Vec::new();
    for (index, block) in function.blocks.iter().enumerate() {
        for instruction in &block.instructions {
            let operands: Vec<_> = match &instruction.op {
                Op::Phi { incoming, .. } => incoming.iter().map(|(from, operand)| (operand, *from)).collect(),
                op => op.operands().into_iter().map(|operand| (operand, BlockId(index))).collect(),
            };
            found.extend(operands.into_iter().filter_map(|(operand, user)| match operand {
                Operand::Value(value) => Some((*value, user)),
                Operand::Constant(_) => None,
            }));
        }
    }
    found
}
