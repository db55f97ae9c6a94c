//! Values as a user reads and writes them.

use llrefine_ir::{FloatKind, Type};

use crate::bits::{fits_signed, fits_unsigned, index, low64, ones, signed, wrap};
use crate::host::{Datum, Owner};
use crate::ieee::Format;
use crate::memory::objects::{Kind, Memory};
use crate::value::{Member, Scalar};
use crate::world::World;

/// The most members of an aggregate that are shown.
const SHOWN: usize = 32;

/// Spells the values of one run.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Printer<'a, 'm> {
    pub memory: &'a Memory<'m>,
    pub world: Option<&'a World>,
}

/// An integer or a float.
pub fn show_number(ty: &Type, bits: u128) -> String {
    match *ty {
        Type::Int(1) => (bits == 1).to_string(),
        Type::Int(width) => signed(bits, width).to_string(),
        Type::Byte { .. } => format!("{:#04x}", bits & 0xff),
        Type::Float(kind) => match Format::new(kind).filter(|_| kind.width() <= 64) {
            Some(format) if format.is_nan(bits) => format!("NaN ({bits:#x})"),
            Some(format) if kind == FloatKind::Double => format!("{:?}", format.to_host(bits)),
            #[expect(clippy::cast_possible_truncation, reason = "the value came from a format that `f32` holds")]
            Some(format) => format!("{:?}", format.to_host(bits) as f32),
            None => format!("{bits:#x}"),
        },
        _ if bits == 0 => "null".into(),
        _ => format!("address {bits:#x}"),
    }
}

/// A pointer, as an object's name and an offset.
pub fn show_offset(name: &str, offset: i64) -> String {
    match offset {
        0 => format!("&{name}"),
        ..0 => format!("&{name} - {}", offset.unsigned_abs()),
        _ => format!("&{name} + {offset}"),
    }
}

impl World {
    /// The name of an object. Foreign ones are numbered in the order of their first use.
    pub fn name(&self, object: usize) -> String {
        match &self.objects()[object].owner {
            Owner::Symbol(name) => format!("@{name}"),
            Owner::Foreign(_) => {
                format!(
                    "object{}",
                    self.objects()[..=object].iter().filter(|it| matches!(it.owner, Owner::Foreign(_))).count()
                )
            }
        }
    }

    /// An address in an object.
    pub fn show_address(&self, object: usize, address: u64) -> String {
        show_offset(&self.name(object), address.wrapping_sub(self.objects()[object].extent.bounds.start).cast_signed())
    }
}

impl Printer<'_, '_> {
    /// A value of any type.
    pub fn value(self, ty: &Type, value: &[Scalar]) -> String {
        let list = |members: &mut dyn Iterator<Item = &Type>| {
            let mut rest = value;
            let mut shown: Vec<_> = (members.take(SHOWN))
                .map(|member| {
                    let own;
                    (own, rest) = rest.split_at(index(member.lane_count()));
                    self.value(member, own)
                })
                .collect();
            shown.extend((!rest.is_empty()).then(|| "...".to_owned()));
            shown.join(", ")
        };
        match ty {
            _ if !value.is_empty() && value.iter().all(Scalar::is_poison) => "poison".into(),
            Type::Vector { element, len, .. } => format!("<{}>", list(&mut (0..*len).map(|_| &**element))),
            Type::Array { element, len, .. } => format!("[{}]", list(&mut (0..*len).map(|_| &**element))),
            Type::Struct { fields, .. } => format!("{{ {} }}", list(&mut fields.iter().map(|field| &field.ty))),
            _ => value.first().map_or_else(String::new, |scalar| self.scalar(ty, scalar)),
        }
    }

    fn scalar(self, ty: &Type, scalar: &Scalar) -> String {
        let width = if let Type::Int(width) = ty { *width } else { scalar.varying().count_ones() };
        match &scalar.members()[..] {
            [only] => self.member(ty, *only),
            _ if *scalar == Scalar::undef(width) => "undef".into(),
            members => {
                let shown: Vec<_> = members.iter().take(3).map(|&it| self.member(ty, it)).collect();
                format!("undef, such as {}", shown.join(" or "))
            }
        }
    }

    fn member(self, ty: &Type, member: Member) -> String {
        let Some(object) = self.memory.object(member.provenance).filter(|_| ty.is_pointer()) else {
            return show_number(ty, member.bits);
        };
        let offset = low64(member.bits).wrapping_sub(object.base).cast_signed();
        match (self.world.zip(object.shared), object.kind) {
            (Some((world, shared)), _) => world.show_address(shared as usize, low64(member.bits)),
            (_, Kind::Variable | Kind::Function(_)) => show_offset(&format!("@{}", object.name), offset),
            _ => show_offset(object.name, offset),
        }
    }
}

/// Reads one scalar: a number in decimal, its bits in hexadecimal, `true`, `false`, `null`, `@symbol`, `undef` or
/// `poison`.
pub fn parse_scalar(ty: &Type, text: &str) -> Option<Datum> {
    let hexadecimal =
        |width| u128::from_str_radix(text.strip_prefix("0x")?, 16).ok().filter(|&bits| bits <= ones(width));
    Some(Datum::Bits(match (text, ty) {
        ("undef", _) => return Some(Datum::Undef),
        ("poison", _) => return Some(Datum::Poison),
        ("true" | "false", Type::Int(1)) => u128::from(text == "true"),
        ("null", Type::Ptr(_)) => 0,
        (_, Type::Ptr(_)) => return Some(Datum::Pointer(Owner::Symbol(text.strip_prefix('@')?.into()), 0)),
        (_, &Type::Int(width @ ..=crate::bits::WIDEST)) => (hexadecimal(width))
            .or_else(|| text.parse().ok().filter(|&number| fits_unsigned(Some(number), width)))
            .or_else(|| {
                text.parse().ok().filter(|&number| fits_signed(Some(number), width)).map(|it| wrap(it, width))
            })?,
        (_, Type::Byte { .. }) => return parse_scalar(&Type::Int(8), text),
        (_, Type::Float(kind)) if text.starts_with("0x") => hexadecimal(kind.width())?,
        (_, Type::Float(kind)) => Format::new(*kind)?.parse(text)?,
        _ => return None,
    }))
}
