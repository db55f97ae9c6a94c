//! Metadata on instructions. A kind that is neither lowered nor a hint is kept as a node.

use inkwell::llvm_sys::LLVMValueKind::LLVMFunctionValueKind;
use llrefine_ir::{Class, Metadata, Namespace, Node, NodeOperand, Range, Scope};

use crate::constants::integer;
use crate::ffi::Value;
use crate::listing::escape;
use crate::lowering::Lowering;
use crate::newer::carrier::ATTACHMENT;

fn operands(node: Value) -> Vec<Value> {
    node.node_operands().into_iter().flatten().collect()
}

/// The verifier checks a node's shape only where LangRef allows the kind, so these return `None` for any other.
fn number(node: Value) -> Option<u64> {
    operands(node).first()?.as_integer()
}

fn ranges(node: Value) -> Option<Vec<Range>> {
    let range = |bounds: &[Value]| match bounds {
        &[low, high] if low.is_integer() && high.is_integer() => Some(Range { low: integer(low), high: integer(high) }),
        _ => None,
    };
    operands(node).chunks(2).map(range).collect()
}

impl<'m> Lowering<'m> {
    /// Lowers an instruction's attachments. Only its text has their names: it ends in `, !kind !0` for each.
    pub fn metadata(&mut self, instruction: Value<'m>, text: &str) -> Metadata {
        let (mut out, attachments) = (Metadata::default(), instruction.attachments());
        if attachments.is_empty() {
            return out;
        }
        for ((_, node), printed) in attachments.into_iter().rev().zip(text.rsplit(", !")) {
            let kind = printed.split(' ').next().unwrap_or(printed);
            if self.attachment(kind, node, &mut out).is_none() {
                out.unmodelled.insert(kind.to_owned(), self.node(node));
            }
        }
        out
    }

    fn attachment(&mut self, kind: &str, node: Value<'m>, out: &mut Metadata) -> Option<()> {
        match kind {
            "range" => out.value.ranges = ranges(node)?,
            "nonnull" => out.value.nonnull = true,
            "noundef" => out.value.noundef = true,
            "align" => out.value.align = Some(number(node)?),
            "nofpclass" => out.value.nofpclass = number(node)?.try_into().ok()?,
            "dereferenceable" => out.value.dereferenceable = number(node)?,
            "dereferenceable_or_null" => out.value.dereferenceable_or_null = number(node)?,
            "invariant.load" => out.invariant_load = true,
            "callees" => {
                let listed: Vec<_> = node.node_operands().into_iter().collect::<Option<_>>()?;
                if listed.is_empty() || listed.iter().any(|callee| callee.kind() != LLVMFunctionValueKind) {
                    return None;
                }
                out.callees = listed.into_iter().map(|callee| self.constant(callee)).collect();
            }
            "alias.scope" => out.alias_scopes = self.scopes(node)?,
            "noalias" => out.noalias_scopes = self.scopes(node)?,
            "llvm.loop" => operands(node).into_iter().for_each(|property| self.loop_property(property, out)),
            _ if Namespace::Metadata.is_hint(kind) || self.translation.is_some() && kind.starts_with(ATTACHMENT) => {}
            _ => return None,
        }
        Some(())
    }

    fn loop_property(&mut self, property: Value<'m>, out: &mut Metadata) {
        let Some(name) = operands(property).first().and_then(|name| name.node_string()).map(escape) else { return };
        match Namespace::LoopProperty.class(&name) {
            Class::Modelled => out.mustprogress = true,
            Class::Hint(_) => {}
            // A loop may have several properties of one name.
            Class::Promise | Class::Fixed => {
                let earlier = out.unmodelled.remove(&name);
                let all = earlier.into_iter().chain([self.node(property)]).map(NodeOperand::Node);
                out.unmodelled.insert(name, Node::new(None, all.collect()));
            }
        }
    }

    /// A list of scopes. A scope's second operand is its domain.
    pub fn scopes(&mut self, list: Value<'m>) -> Option<Vec<Scope>> {
        let mut number = |node| {
            let next = u32::try_from(self.scope_numbers.len()).ok()?;
            Some(*self.scope_numbers.entry(node).or_insert(next))
        };
        let scope = |scope| Some(Scope { domain: number(*operands(scope).get(1)?)?, id: number(scope)? });
        operands(list).into_iter().map(scope).collect()
    }
}
