//! Types and the data layout.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

impl FloatKind {
    /// The number of bits in a value.
    pub fn width(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }

    /// The type's keyword.
    pub fn name(self) -> &'static str {
        match self {
            Self::Half => "half",
            Self::BFloat => "bfloat",
            Self::Float => "float",
            Self::Double => "double",
            Self::X86Fp80 => "x86_fp80",
            Self::Fp128 => "fp128",
            Self::PpcFp128 => "ppc_fp128",
        }
    }
}

/// A member of a structure.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// Its type.
    pub ty: Type,
    /// Its distance from the start of the structure, in bytes.
    pub offset: u64,
}

/// A type. Structures are compared by shape, not by name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Type {
    Void,
    Int(u32),
    Float(FloatKind),
    /// A pointer into this address space.
    Ptr(u32),
    /// Eight bits of raw memory. It stands only in a [`Self::Vector`], which is a byte type or a vector of one, with its
    /// bytes in the order of memory.
    Byte {
        /// The bits in an element, if the type is a vector.
        element_width: Option<u32>,
    },
    Vector {
        element: Arc<Type>,
        len: u32,
        scalable: bool,
    },
    /// `stride` is the element's allocation size in bytes.
    Array {
        element: Arc<Type>,
        len: u64,
        stride: u64,
    },
    /// `size` is in bytes and includes padding.
    Struct {
        fields: Arc<[Field]>,
        size: u64,
    },
    /// `metadata`, an opaque structure or a target type, as LLVM prints it.
    Unsupported(Arc<str>),
}

impl Type {
    /// The byte type with `width` bits, or a vector of `len` of them.
    pub fn bytes(width: u32, len: Option<u32>) -> Option<Self> {
        let element = Arc::new(Self::Byte { element_width: len.map(|_| width) });
        Some(Self::Vector { element, len: (width / 8).checked_mul(len.unwrap_or(1))?, scalable: false })
    }

    /// Whether any of its scalars is a byte.
    pub fn holds_bytes(&self) -> bool {
        match self {
            Self::Array { element, .. } => element.holds_bytes(),
            Self::Struct { fields, .. } => fields.iter().any(|field| field.ty.holds_bytes()),
            _ => matches!(self.scalar(), Self::Byte { .. }),
        }
    }

    /// Whether any of its scalars is a pointer, or a byte that may be part of one.
    pub fn holds_pointer(&self) -> bool {
        match self {
            Self::Array { element, .. } => element.holds_pointer(),
            Self::Struct { fields, .. } => fields.iter().any(|field| field.ty.holds_pointer()),
            _ => matches!(self.scalar(), Self::Ptr(_) | Self::Byte { .. }),
        }
    }

    /// A vector's element, or else the type itself.
    pub fn scalar(&self) -> &Type {
        match self {
            Self::Vector { element, .. } => element,
            _ => self,
        }
    }

    /// How many scalars a value holds once vectors and aggregates are flattened.
    pub fn lane_count(&self) -> u64 {
        match self {
            Self::Void => 0,
            Self::Int(_) | Self::Float(_) | Self::Ptr(_) | Self::Byte { .. } | Self::Unsupported(_) => 1,
            Self::Vector { len, .. } => u64::from(*len),
            Self::Array { element, len, .. } => element.lane_count().saturating_mul(*len),
            Self::Struct { fields, .. } => {
                fields.iter().fold(0, |sum, field| sum.saturating_add(field.ty.lane_count()))
            }
        }
    }

    /// The type of each flattened scalar, in order. Check [`Self::lane_count`] first.
    pub fn lanes(&self) -> Vec<&Type> {
        match self {
            Self::Void => Vec::new(),
            Self::Int(_) | Self::Float(_) | Self::Ptr(_) | Self::Byte { .. } | Self::Unsupported(_) => vec![self],
            Self::Vector { element, len, .. } => vec![element; *len as usize],
            Self::Array { element, len, .. } => element.lanes().repeat(usize::try_from(*len).unwrap_or(usize::MAX)),
            Self::Struct { fields, .. } => fields.iter().flat_map(|field| field.ty.lanes()).collect(),
        }
    }

    /// Whether it is a vector whose length is a multiple of `vscale`.
    pub fn is_scalable(&self) -> bool {
        matches!(self, Self::Vector { scalable: true, .. })
    }

    /// Whether this is a pointer or a vector of pointers.
    pub fn is_pointer(&self) -> bool {
        matches!(self.scalar(), Self::Ptr(_))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => out.write_str("void"),
            Self::Int(width) => write!(out, "i{width}"),
            Self::Float(kind) => out.write_str(kind.name()),
            Self::Ptr(0) => out.write_str("ptr"),
            Self::Ptr(space) => write!(out, "ptr addrspace({space})"),
            Self::Byte { .. } => out.write_str("b8"),
            Self::Vector { element, len, scalable: false } => match **element {
                Self::Byte { element_width: None } => write!(out, "b{}", len * 8),
                Self::Byte { element_width: Some(width) } => write!(out, "<{} x b{width}>", len / (width / 8)),
                _ => write!(out, "<{len} x {element}>"),
            },
            Self::Vector { element, len, scalable: true } => write!(out, "<vscale x {len} x {element}>"),
            Self::Array { element, len, .. } => write!(out, "[{len} x {element}]"),
            Self::Struct { fields, .. } => {
                let fields: Vec<_> = fields.iter().map(|field| field.ty.to_string()).collect();
                write!(out, "{{ {} }}", fields.join(", "))
            }
            Self::Unsupported(name) => out.write_str(name),
        }
    }
}

/// A number of bytes, times `vscale` if it is scalable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Size {
    pub bytes: u64,
    pub scalable: bool,
}

/// The pointers of one address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PointerLayout {
    /// The bits in a pointer.
    pub width: u32,
    /// The bits that `getelementptr` computes in.
    pub index_width: u32,
    /// Whether the pointer's integer value is unstable.
    pub non_integral: bool,
}

/// What remains of the data layout once sizes and offsets are worked out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The `target datalayout` string.
    pub text: String,
    /// Whether the most significant byte comes first.
    pub big_endian: bool,
    /// By address space. One that is not listed is like space 0, which by default has 64-bit pointers.
    pub pointers: BTreeMap<u32, PointerLayout>,
}

impl Layout {
    /// Whether two layouts are the same. Newer versions of LLVM add entries for the x86 address spaces 270 to 272 to the
    /// layouts of other targets, so those do not count.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let counts = |entry: &&str| !["p270:32:32", "p271:32:32", "p272:64:64"].contains(entry);
        self.text.split('-').filter(counts).eq(other.text.split('-').filter(counts))
    }

    /// The pointers of an address space.
    pub fn pointer(&self, space: u32) -> PointerLayout {
        let listed = self.pointers.get(&space).or_else(|| self.pointers.get(&0));
        listed.copied().unwrap_or(PointerLayout { width: 64, index_width: 64, non_integral: false })
    }

    /// The bits in a scalar, and zero for any other type.
    pub fn width(&self, scalar: &Type) -> u32 {
        match scalar {
            Type::Int(width) => *width,
            Type::Byte { .. } => 8,
            Type::Float(kind) => kind.width(),
            Type::Ptr(space) => self.pointer(*space).width,
            Type::Void | Type::Vector { .. } | Type::Array { .. } | Type::Struct { .. } | Type::Unsupported(_) => 0,
        }
    }

    /// The bytes that a load or store of the type touches.
    pub fn store_size(&self, ty: &Type) -> u64 {
        match ty {
            Type::Vector { element, len, .. } => (u64::from(self.width(element)) * u64::from(*len)).div_ceil(8),
            Type::Array { len, stride, .. } => len.saturating_mul(*stride),
            Type::Struct { size, .. } => *size,
            _ => u64::from(self.width(ty)).div_ceil(8),
        }
    }
}
