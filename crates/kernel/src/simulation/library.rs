//! What the C standard says of some library calls, beyond their attributes.

use llrefine_ir::Type;

use super::facts::Fact;
use super::goal::Goal;
use super::graph::NodeId;
use super::program::{Cases, Length};
use super::state::Simulation;

/// The longest constant string that is measured.
const STRING_LIMIT: u64 = 4096;

/// By the name of the intrinsic or the library function.
pub(super) fn sized(name: &str) -> Option<Length> {
    let (position, pointers, is_whole): (_, &[_], _) = match name {
        "memcpy" | "memmove" | "memcmp" | "bcmp" => (2, &[0, 1], true),
        // `memrchr` starts from the last byte.
        "memset" | "memrchr" => (2, &[0], true),
        "strncmp" | "strncpy" => (2, &[0, 1], false),
        "memchr" => (2, &[0], false),
        "snprintf" | "strnlen" => (1, &[0], false),
        _ => return None,
    };
    Some(Length { position, pointers, is_whole })
}

impl Simulation<'_> {
    /// What `strlen` gives for a pointer into a constant.
    pub(super) fn constant_length(&mut self, pointer: NodeId, ty: &Type) -> Option<NodeId> {
        let (base, start) = self.graph.base_and_offset(pointer);
        let variable = self.as_global(base)?;
        let byte = |at| llrefine_encode::classify::number_in(variable, start.checked_add(at)?, &Type::Int(8));
        let mut bytes = (0..STRING_LIMIT).map_while(byte);
        let length = bytes.position(|it| it.kind == llrefine_ir::ConstantKind::Bits(0_u8.into()))?;
        Some(self.bits(ty.clone(), length))
    }

    /// What `memcmp` gives where `bcmp` gives this: zero for zero, and otherwise anything else.
    pub(super) fn ordered_difference(&mut self, goal: &mut Goal, difference: NodeId) -> NodeId {
        let ty = self.graph.ty(difference).clone();
        let (zero, other) = (self.bits(ty.clone(), 0_u8), self.graph.symbol(&ty, true));
        self.learn(goal, Fact::Among(other, Cases::not_zero()));
        let is_zero = self.compare(llrefine_ir::IntPredicate::Eq, [difference, zero]);
        self.select([is_zero, zero, other])
    }
}
