//! Metadata nodes.

use inkwell::llvm_sys::LLVMValueKind::LLVMMetadataAsValueValueKind;
use llrefine_ir::{Node, NodeOperand};

use crate::ffi::Value;
use crate::lowering::Lowering;

/// A node on a cycle is lowered anew for each way to reach it, which a few lines of input can make exponential.
const MOST_REPEATS: usize = 1_000_000;

impl<'m> Lowering<'m> {
    /// A node. Any other metadata becomes the one operand of a node.
    pub fn node(&mut self, value: Value<'m>) -> Node {
        match self.node_operand(value, &mut Vec::new()).0 {
            NodeOperand::Node(node) => node,
            other => Node::new(None, vec![other]),
        }
    }

    /// An operand of the last node in `path`, and the first place in `path` that it refers back to.
    fn node_operand(&mut self, value: Value<'m>, path: &mut Vec<Value<'m>>) -> (NodeOperand, usize) {
        let closed = |operand| (operand, usize::MAX);
        if let Some(known) = self.nodes.get(&value) {
            return closed(NodeOperand::Node(known.clone()));
        } else if value.kind() != LLVMMetadataAsValueValueKind {
            return closed(NodeOperand::Constant(self.constant(value)));
        } else if let Some(text) = value.node_string() {
            return closed(NodeOperand::String(text.to_vec()));
        } else if let Some(wrapped) = value.wrapped_value() {
            return self.node_operand(wrapped, path);
        } else if !value.is_tuple() || self.refusal.is_some() {
            return closed(NodeOperand::Debug);
        } else if let Some(place) = path.iter().position(|&outer| outer == value) {
            return (NodeOperand::Enclosing(path.len() - 1 - place), place);
        }
        let next = self.distinct_numbers.len();
        let distinct = value.is_distinct().then(|| *self.distinct_numbers.entry(value).or_insert(next));
        let (mut operands, mut outermost) = (Vec::new(), usize::MAX);
        path.push(value);
        for operand in value.node_operands() {
            let (operand, place) = operand.map_or(closed(NodeOperand::Null), |it| self.node_operand(it, path));
            operands.push(operand);
            outermost = outermost.min(place);
        }
        path.pop();
        let node = Node::new(distinct, operands);
        if outermost >= path.len() {
            self.nodes.insert(value, node.clone());
            return closed(NodeOperand::Node(node));
        }
        self.repeated_nodes += 1;
        if self.repeated_nodes > MOST_REPEATS {
            self.refusal = Some(format!("cycles of metadata unfold to more than the limit of {MOST_REPEATS} nodes"));
        }
        (NodeOperand::Node(node), outermost)
    }
}
