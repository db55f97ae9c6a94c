//! Types, their sizes, and the data layout.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use inkwell::llvm_sys::LLVMTypeKind::*;
use llrefine_ir::{Field, FloatKind, Layout, PointerLayout, Size, Type};

use crate::ffi;
use crate::lowering::{Extent, Lowering};
use crate::newer::byte_width;

const DEEPEST: u32 = 1000;
/// Named structures can share members, so a short text can stand for a type that is too large to compare or print.
const MOST_PARTS: u64 = 10_000_000;

fn members(ty: ffi::Type<'_>) -> Vec<ffi::Type<'_>> {
    match ty.kind() {
        LLVMArrayTypeKind => vec![ty.element()],
        LLVMStructTypeKind if !ty.is_opaque() => (0..ty.field_count()).map(|index| ty.field(index)).collect(),
        _ => Vec::new(),
    }
}

impl<'m> Lowering<'m> {
    pub fn ty(&mut self, ty: ffi::Type<'m>) -> Type {
        if let Some(known) = self.types.get(&ty) {
            return known.clone();
        }
        let Extent { depth, parts, digest } = self.extent(ty);
        if depth > DEEPEST {
            self.refusal = Some(format!("a type is nested more deeply than the limit of {DEEPEST} levels"));
        }
        // Once the module is refused, its other types no longer matter.
        let lowered = if parts > MOST_PARTS || self.refusal.is_some() {
            Type::Unsupported(format!("#{digest:x}, which unfolds to over {MOST_PARTS} fields").into())
        } else {
            self.modelled_type(ty).unwrap_or_else(|| Type::Unsupported(self.spelt_out(ty).into()))
        };
        self.types.insert(ty, lowered.clone());
        lowered
    }

    /// A type's text. It names its members' types, so where they have members of their own it ends in their digest.
    pub fn spelt_out(&mut self, ty: ffi::Type<'m>) -> String {
        let (text, Extent { depth, digest, .. }) = (self.restore(&ty.print()), self.extent(ty));
        let text = text.split_once(" = type ").map_or(&*text, |(name, body)| if depth == 0 { name } else { body });
        if depth > 1 && text.contains('%') { format!("{text} #{digest:x}") } else { text.to_owned() }
    }

    fn extent(&mut self, ty: ffi::Type<'m>) -> Extent {
        if let Some(&known) = self.extents.get(&ty) {
            return known;
        }
        let (mut depth, mut parts, mut hasher) = (0, 1_u64, DefaultHasher::new());
        match ty.kind() {
            LLVMArrayTypeKind => ty.array_len().hash(&mut hasher),
            LLVMStructTypeKind => ty.is_packed().hash(&mut hasher),
            _ => self.restore(&ty.print()).hash(&mut hasher),
        }
        for member in members(ty) {
            let inner = self.extent(member);
            (depth, parts) = (depth.max(inner.depth + 1), parts.saturating_add(inner.parts));
            inner.digest.hash(&mut hasher);
        }
        let extent = Extent { depth, parts, digest: hasher.finish() };
        self.extents.insert(ty, extent);
        extent
    }

    fn modelled_type(&mut self, ty: ffi::Type<'m>) -> Option<Type> {
        Some(match ty.kind() {
            LLVMVoidTypeKind => Type::Void,
            LLVMIntegerTypeKind => Type::Int(ty.int_width()),
            // A funclet's token stands for its exception. Of any other, only the intrinsics that take it know anything.
            LLVMTokenTypeKind => {
                let fields = [Field { ty: Type::Ptr(0), offset: 0 }, Field { ty: Type::Int(32), offset: 8 }];
                Type::Struct { fields: fields.into(), size: 16 }
            }
            LLVMHalfTypeKind => Type::Float(FloatKind::Half),
            LLVMBFloatTypeKind => Type::Float(FloatKind::BFloat),
            LLVMFloatTypeKind => Type::Float(FloatKind::Float),
            LLVMDoubleTypeKind => Type::Float(FloatKind::Double),
            LLVMX86_FP80TypeKind => Type::Float(FloatKind::X86Fp80),
            LLVMFP128TypeKind => Type::Float(FloatKind::Fp128),
            LLVMPPC_FP128TypeKind => Type::Float(FloatKind::PpcFp128),
            LLVMPointerTypeKind => match self.translation.and_then(|it| it.stand_ins.name(ty.address_space())) {
                Some(name) => Type::bytes(byte_width(name).filter(|width| width.is_multiple_of(8))?, None)?,
                None => Type::Ptr(ty.address_space()),
            },
            kind @ (LLVMVectorTypeKind | LLVMScalableVectorTypeKind) if self.ty(ty.element()).holds_bytes() => {
                Type::bytes(u32::try_from(self.ty(ty.element()).lane_count() * 8).ok()?, Some(ty.vector_len()))
                    .filter(|_| kind == LLVMVectorTypeKind)?
            }
            kind @ (LLVMVectorTypeKind | LLVMScalableVectorTypeKind) => Type::Vector {
                element: Arc::new(Some(self.ty(ty.element())).filter(|ty| !matches!(ty, Type::Unsupported(_)))?),
                len: ty.vector_len(),
                scalable: kind == LLVMScalableVectorTypeKind,
            },
            LLVMArrayTypeKind => Type::Array {
                stride: self.fixed_size(ty.element())?,
                element: Arc::new(self.ty(ty.element())),
                len: ty.array_len(),
            },
            LLVMStructTypeKind if !ty.is_opaque() => {
                let indices = 0..ty.field_count();
                if !indices.clone().all(|index| self.fixed_size(ty.field(index)).is_some()) {
                    return None;
                }
                let fields = indices
                    .map(|index| Field { ty: self.ty(ty.field(index)), offset: self.data_layout.offset(ty, index) });
                Type::Struct { fields: fields.collect(), size: self.data_layout.size(ty) }
            }
            LLVMStructTypeKind
            | LLVMLabelTypeKind
            | LLVMFunctionTypeKind
            | LLVMMetadataTypeKind
            | LLVMX86_AMXTypeKind
            | LLVMTargetExtTypeKind => return None,
        })
    }

    /// The allocation size of a type that has one here.
    pub fn size(&mut self, ty: ffi::Type<'m>) -> Option<Size> {
        match self.ty(ty) {
            // An address can be computed over a type that is too large for a value.
            _ if self.extent(ty).parts > MOST_PARTS && self.refusal.is_none() => {
                if !self.sizes.contains_key(&ty) {
                    let is_sized = members(ty).into_iter().all(|member| self.fixed_size(member).is_some());
                    self.sizes.insert(ty, is_sized.then(|| self.data_layout.size(ty)));
                }
                self.sizes[&ty].map(|bytes| Size { bytes, scalable: false })
            }
            Type::Void | Type::Unsupported(_) => None,
            // LLVM 22 would round its size up as it does under any other layout.
            Type::Vector { .. }
                if ty.kind() != LLVMPointerTypeKind
                    && self.translation.is_some_and(|it| it.aligns_vectors_by_element()) =>
            {
                None
            }
            Type::Vector { len, scalable: true, .. } => {
                Some(Size { bytes: self.data_layout.size(ty.element().vector_of(len)), scalable: true })
            }
            _ => Some(Size { bytes: self.data_layout.size(ty), scalable: false }),
        }
    }

    pub fn fixed_size(&mut self, ty: ffi::Type<'m>) -> Option<u64> {
        self.size(ty).filter(|size| !size.scalable).map(|size| size.bytes)
    }
}

/// Reads the parts of a data layout that LLVM's C interface does not give. LLVM has already validated it.
pub fn layout(text: &str) -> Layout {
    let mut layout = Layout { text: text.to_owned(), ..Layout::default() };
    for part in text.split('-') {
        match part {
            "E" | "e" => layout.big_endian = part == "E",
            _ => layout.pointers.extend(pointer_layout(part)),
        }
    }
    let listed = text.split('-').filter_map(|part| part.strip_prefix("ni:"));
    for space in listed.flat_map(|spaces| spaces.split(':')).filter_map(|space| space.parse().ok()) {
        layout.pointers.insert(space, PointerLayout { non_integral: true, ..layout.pointer(space) });
    }
    layout
}

/// `p[<flags>][<space>][(<name>)]:<size>:<abi>[:<preferred>[:<index>]]`. Both flags make a pointer non-integral.
fn pointer_layout(part: &str) -> Option<(u32, PointerLayout)> {
    let mut fields = part.strip_prefix('p')?.split(':');
    let head = fields.next()?.split('(').next()?;
    let space = head.trim_start_matches(['u', 'e']);
    let width = fields.next()?.parse().ok()?;
    let index_width = fields.nth(2).and_then(|bits| bits.parse().ok()).unwrap_or(width);
    Some((space.parse().unwrap_or(0), PointerLayout { width, index_width, non_integral: space != head }))
}

/// The alignment in bytes that `Fi<bits>` or `Fn<bits>` promises for every function.
pub fn function_alignment(layout: &str) -> Option<u64> {
    let bits = layout.split('-').find_map(|part| part.strip_prefix("Fi").or_else(|| part.strip_prefix("Fn")))?;
    Some(bits.parse::<u64>().ok()? / 8)
}
