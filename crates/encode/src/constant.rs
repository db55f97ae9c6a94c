//! Constants and constant expressions.

use llrefine_ir::{Constant, ConstantKind, Linkage, Type};
use llrefine_semantics::Axis;
use llrefine_smt::{Bv, Term, TermSet};

use crate::encoder::Encoder;
use crate::stop::{Result, unsupported};
use crate::tables::undefs::Shape;
use crate::{Lane, Value};

impl<'a> Encoder<'a, '_> {
    pub fn constant(&mut self, constant: &'a Constant) -> Result<Value> {
        let (t, ty) = (self.t, &constant.ty);
        if let ConstantKind::Metadata(_) = constant.kind {
            return Ok(Vec::new());
        }
        let count = self.context.lanes(ty)?.len();
        Ok(match &constant.kind {
            ConstantKind::Bits(bits) => {
                vec![Lane::defined(t.constant(Bv::from_big(self.context.layout.width(ty.scalar()), bits))); count]
            }
            ConstantKind::Zero => self.zero_value(ty)?,
            ConstantKind::Poison => self.poison_value(ty)?,
            ConstantKind::Undef => self.undef_value(ty)?,
            ConstantKind::Aggregate(elements) => {
                let (mut value, mut taken) = (Vec::new(), TermSet::default());
                for element in elements {
                    let element = self.constant(element)?;
                    value.extend(self.context.freshen_undef(element, &mut taken)?);
                }
                value
            }
            ConstantKind::Bytes(bytes) => bytes.iter().map(|&byte| Lane::defined(t.int(8, byte.into()))).collect(),
            ConstantKind::Splat(element) => self.constant(element)?.repeat(count),
            ConstantKind::Global(name) => match self.module.aliases.get(name) {
                Some(alias) if matches!(alias.linkage, Linkage::Interposable | Linkage::ExternWeak) => {
                    return unsupported(format!("the interposable alias @{name}"));
                }
                Some(alias) => {
                    let symbol = &self.module.symbols[name];
                    if symbol.is_address_observed && symbol.properties.contains_key("unnamed_addr") {
                        self.approximate(Term::TRUE, format!("the alias @{name} may have an address of its own"));
                    }
                    self.constant(&alias.target)?
                }
                // It may be the one that `errnomem` means.
                None if &**name == "errno" => return unsupported("a variable named @errno"),
                None => vec![self.context.global_pointer(self.side, name, ty)?],
            },
            ConstantKind::Expression(op) => self.pure(op, ty)?,
            ConstantKind::Metadata(_) => Vec::new(),
            ConstantKind::Label(function, block) => vec![self.label(function, *block, ty)],
            ConstantKind::Unsupported(what, _) => return unsupported(format!("the constant {what}")),
        })
    }

    pub fn zero_value(&self, ty: &Type) -> Result<Value> {
        let zero = |scalar: &Type| Lane {
            bits: self.t.zero(self.context.layout.width(scalar)),
            poison: Term::FALSE,
            provenance: match scalar {
                Type::Ptr(space) if self.null_is_valid(*space) => Some(self.context.any_provenance()),
                Type::Ptr(_) => Some(self.context.no_provenance()),
                Type::Byte { .. } => Some(self.context.number_provenance()),
                _ => None,
            },
        };
        Ok(self.context.lanes(ty)?.into_iter().map(zero).collect())
    }

    pub fn poison_value(&self, ty: &Type) -> Result<Value> {
        Ok(self.zero_value(ty)?.into_iter().map(|lane| Lane { poison: Term::TRUE, ..lane }).collect())
    }

    pub fn undef_value(&self, ty: &Type) -> Result<Value> {
        let meaning = self.context.reading.of(Axis::UNDEF).meaning(self.t, Term::TRUE);
        let mut taken = TermSet::default();
        let undef = |lane: Lane| Lane {
            bits: self.context.shaped(Shape { plain: lane.bits, undef: vec![meaning.undef] }, &mut taken),
            poison: meaning.poison,
            provenance: lane.provenance.map(|_| self.context.no_provenance()),
        };
        Ok(self.zero_value(ty)?.into_iter().map(undef).collect())
    }

    /// Whether an object may lie at address zero of an address space, in the running function.
    pub fn null_is_valid(&self, space: u32) -> bool {
        let function = self.frames.last().map_or(self.context.subject(self.side).function, |frame| frame.function);
        space != 0 || function.attributes.function.null_pointer_is_valid
    }
}
