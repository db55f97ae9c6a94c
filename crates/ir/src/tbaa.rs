//! `!tbaa` access tags, by LangRef's "`tbaa` Metadata". A tag that is malformed or in the new format promises nothing
//! here, and only an equal tag implies it.

use crate::{Node, NodeOperand};

/// A type, and an offset into it.
type Position<'n> = (&'n Node, u64);

struct Tag<'n> {
    /// From the base type down through the fields to the access type, and then up through its parents to the root.
    path: Vec<Position<'n>>,
    /// Where the access type is in `path`.
    access: usize,
    immutable: bool,
}

/// The field of a structure that holds an offset, or the parent of a scalar. The outer `None` is a malformed type.
fn next((ty, offset): Position<'_>) -> Option<Option<Position<'_>>> {
    match ty.operands() {
        // In the new format a type starts with its parent.
        [NodeOperand::Node(_), ..] => None,
        [] | [_] | [NodeOperand::Enclosing(0), NodeOperand::String(_)] => Some(None),
        [_, NodeOperand::Node(parent)] => Some(Some((parent, offset))),
        all => {
            let field = |index| Some((ty.node(index)?, ty.integer(index + 1)?));
            let fields: Vec<_> = (1..all.len()).step_by(2).map(field).collect::<Option<_>>()?;
            let &(inner, start) = fields.iter().take_while(|&&(_, start)| start <= offset).last()?;
            Some(Some((inner, offset - start)))
        }
    }
}

impl<'n> Tag<'n> {
    fn parse(tag: &'n Node) -> Option<Self> {
        let immutable = match tag.operands().len() {
            3 => false,
            4 => tag.integer(3)? != 0,
            _ => return None,
        };
        let mut path = vec![(tag.node(0)?, tag.integer(2)?)];
        while let Some(position) = next(path[path.len() - 1])? {
            path.push(position);
        }
        let access_type = tag.node(1)?;
        let access = path.iter().position(|&position| position == (access_type, 0))?;
        Some(Self { path, access, immutable })
    }

    fn root(&self) -> &'n Node {
        self.path[self.path.len() - 1].0
    }

    /// Whether the other's base type is on this one's path, at the other's offset unless either is a scalar there.
    fn reaches(&self, other: &Self) -> bool {
        let (base, offset) = other.path[0];
        let meets = |(index, &(ty, own)): (usize, &Position<'_>)| {
            ty == base && (own == offset || index >= self.access || other.access == 0)
        };
        self.path.iter().enumerate().any(meets)
    }
}

/// Whether a tag says that its location is constant, or `None` if it is not understood.
pub fn is_immutable(tag: &Node) -> Option<bool> {
    Tag::parse(tag).map(|it| it.immutable)
}

/// An offset, a size and a tag.
pub type Field<'n> = (u64, u64, &'n Node);

/// The fields of a `!tbaa.struct` node, if their tags are understood and mutable.
pub fn fields(node: &Node) -> Option<Vec<Field<'_>>> {
    let field = |index| {
        let tag = node.node(index + 2).filter(|tag| is_immutable(tag) == Some(false))?;
        Some((node.integer(index)?, node.integer(index + 1)?, tag))
    };
    (0..node.operands().len()).step_by(3).map(field).collect()
}

/// Whether accesses with these tags may touch the same byte.
pub fn may_alias(a: &Node, b: &Node) -> bool {
    let Some((a, b)) = Tag::parse(a).zip(Tag::parse(b)) else { return true };
    a.root() != b.root() || a.reaches(&b) || b.reaches(&a)
}

/// Whether `strong` makes every promise that `weak` makes.
///
/// That is so if the path of `weak` is a tail of the path of `strong`, since whatever meets a path at one position
/// follows it from there.
pub fn implies(strong: &Node, weak: &Node) -> bool {
    strong == weak
        || Tag::parse(strong).zip(Tag::parse(weak)).is_some_and(|(strong, weak)| {
            let is_same_access = strong.path[strong.access] == weak.path[weak.access];
            let is_scalar_above = weak.access == 0 && weak.path.len() <= strong.path.len() - strong.access;
            strong.path.ends_with(&weak.path)
                && (is_same_access || is_scalar_above)
                && (strong.immutable || !weak.immutable)
        })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Constant, ConstantKind, Type};

    fn number(value: u64) -> NodeOperand {
        NodeOperand::Constant(Arc::new(Constant { ty: Type::Int(64), kind: ConstantKind::Bits(value.into()) }))
    }

    fn ty(name: &str, fields: &[(&Node, u64)]) -> Node {
        let fields = fields.iter().flat_map(|&(ty, offset)| [NodeOperand::Node(ty.clone()), number(offset)]);
        Node::new(None, [NodeOperand::String(name.into())].into_iter().chain(fields).collect())
    }

    fn tag(base: &Node, access: &Node, rest: &[u64]) -> Node {
        let types = [base, access].map(|ty| NodeOperand::Node(ty.clone()));
        Node::new(None, types.into_iter().chain(rest.iter().copied().map(number)).collect())
    }

    #[test]
    fn tags_follow_their_paths() {
        let byte = ty("char", &[(&ty("root", &[]), 0)]);
        let [int, float] = ["int", "float"].map(|name| ty(name, &[(&byte, 0)]));
        let inner = ty("inner", &[(&int, 0), (&int, 4), (&float, 8)]);
        let outer = ty("outer", &[(&float, 0), (&inner, 4)]);
        let foreign = ty("int", &[(&ty("other root", &[]), 0)]);
        let [any, int_tag, float_tag, foreign] = [&byte, &int, &float, &foreign].map(|ty| tag(ty, ty, &[0]));
        let [first, second, nested] = [tag(&inner, &int, &[0]), tag(&inner, &int, &[4]), tag(&outer, &int, &[8])];
        let (immutable, malformed) = (tag(&int, &int, &[0, 1]), tag(&inner, &float, &[0]));

        for (a, b) in [(&any, &first), (&int_tag, &nested), (&second, &nested), (&foreign, &float_tag)] {
            assert!(may_alias(a, b) && may_alias(b, a));
        }
        for (a, b) in [(&int_tag, &float_tag), (&first, &second), (&first, &nested), (&float_tag, &nested)] {
            assert!(!may_alias(a, b) && !may_alias(b, a));
        }
        for (strong, weak) in [(&nested, &second), (&second, &int_tag), (&nested, &any), (&immutable, &int_tag)] {
            assert!(implies(strong, weak) && !implies(weak, strong));
        }
        let all = [any, int_tag, float_tag, foreign, first, second, nested, immutable, malformed.clone()];
        for strong in &all {
            assert!(may_alias(strong, &malformed));
            for weak in all.iter().filter(|weak| implies(strong, weak)) {
                assert!(all.iter().all(|other| may_alias(weak, other) || !may_alias(strong, other)));
            }
        }
    }
}
