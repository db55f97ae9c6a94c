//! Metadata nodes, which are compared by their contents and so between modules.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{Constant, ConstantKind};

/// An operand of a metadata node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum NodeOperand {
    Null,
    String(Vec<u8>),
    Constant(Arc<Constant>),
    Node(Node),
    /// A reference back to the node that is this many levels further out. Zero is the node that holds the operand.
    Enclosing(usize),
    /// A debug-information node, whose contents are not kept.
    Debug,
}

struct Contents {
    distinct: Option<usize>,
    operands: Vec<NodeOperand>,
    /// BLAKE3 of the other fields. Nodes share their operands, so a comparison by walking could take exponential time.
    digest: blake3::Hash,
}

/// A metadata tuple. Cloning, comparing and hashing take constant time.
#[derive(Clone)]
pub struct Node(Arc<Contents>);

/// Feeds BLAKE3 the bytes of a derived [`Hash`], which differ for unequal values.
struct Digesting(blake3::Hasher);

impl Hasher for Digesting {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.finalize().as_bytes().iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
    }
}

impl Node {
    /// `distinct` is the number that tells a `distinct` node from the module's others.
    pub fn new(distinct: Option<usize>, operands: Vec<NodeOperand>) -> Self {
        let mut hasher = Digesting(blake3::Hasher::new());
        (distinct, &operands).hash(&mut hasher);
        Self(Arc::new(Contents { distinct, operands, digest: hasher.0.finalize() }))
    }

    /// The number of a `distinct` node. A module numbers them in the order of their first use.
    pub fn distinct(&self) -> Option<usize> {
        self.0.distinct
    }

    /// In the order written.
    pub fn operands(&self) -> &[NodeOperand] {
        &self.0.operands
    }

    /// The operand at `index`, if it is a node.
    pub fn node(&self, index: usize) -> Option<&Self> {
        if let NodeOperand::Node(node) = self.operands().get(index)? { Some(node) } else { None }
    }

    /// The operand at `index`, if it is an integer that fits.
    pub fn integer(&self, index: usize) -> Option<u64> {
        let NodeOperand::Constant(constant) = self.operands().get(index)? else { return None };
        if let ConstantKind::Bits(bits) = &constant.kind { bits.try_into().ok() } else { None }
    }

    /// A name that exactly the equal nodes share.
    pub fn fingerprint(&self) -> String {
        self.0.digest.to_string()
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest.as_bytes() == other.0.digest.as_bytes()
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0.digest.as_bytes());
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "!{}", self.0.digest)
    }
}
