//! Types and constants, which are translated alike wherever they stand.

use std::collections::BTreeMap;

use llrefine_ir::FloatKind;

use super::edits::Edits;
use super::floats;
use super::tokens::Kind;
use super::vocabulary::{byte_width, starts_type};
use crate::listing::unescape;

/// The last scalar type to be written, which is that of a literal.
#[derive(Clone, Copy)]
enum Scalar {
    Float(FloatKind),
    /// With the position of the word.
    Byte(usize),
    Pointer(u32),
    Other,
}

impl Edits<'_> {
    /// `ones` has the address spaces whose null is all ones, with their widths.
    pub fn values(&mut self, ones: &BTreeMap<u32, u32>) {
        let (tokens, mut scalar) = (self.tokens, Scalar::Other);
        for (position, token) in tokens.all.iter().enumerate() {
            match (token.kind, token.text, scalar) {
                (Kind::Word, "null", Scalar::Pointer(space))
                    if ones.contains_key(&space) && !self.is_in_node(position) =>
                {
                    self.replace(position, format!("inttoptr (i{} -1 to ptr addrspace({space}))", ones[&space]));
                }
                (Kind::Word, "ptr", _) => {
                    let has_space = tokens.at(position + 1) == "addrspace";
                    scalar = Scalar::Pointer(tokens.at(position + 3).parse().ok().filter(|_| has_space).unwrap_or(0));
                }
                (Kind::Word, "c", Scalar::Byte(ty)) if tokens.kind(position + 1) == Kind::String => {
                    self.string(position, ty)
                }
                (Kind::Word, "true" | "false", Scalar::Byte(ty)) | (Kind::Number, _, Scalar::Byte(ty)) => {
                    // Only a phi has a constant without its type.
                    let is_incoming = tokens.before(position) == "[" && tokens.at(position + 1) == ",";
                    if ty + 1 == position || is_incoming {
                        self.replace(position, self.byte_constant(ty, token.text));
                    }
                }
                (Kind::Word, word, _) if byte_width(word).is_some() => {
                    let stand_in = self.stand_ins.add(word);
                    self.replace(position, stand_in);
                    scalar = Scalar::Byte(position);
                }
                (Kind::Word, "bitcast", _)
                    if [1, 2].map(|it| tokens.at(position + it)) == ["(", "ptr"]
                        && byte_width(tokens.before(tokens.inside(position + 1).end)).is_some() =>
                {
                    self.replace(position, "addrspacecast");
                }
                (Kind::Word, word, _) if starts_type(token) => {
                    scalar = floats::kind_named(word).map_or(Scalar::Other, Scalar::Float)
                }
                (Kind::Number, literal, Scalar::Float(kind)) if floats::is_new(kind, literal) => {
                    if let Some(digits) = floats::digits(kind, literal) {
                        self.floats.entry((kind, digits)).or_insert_with(|| literal.to_owned());
                        self.replace(position, floats::spell(kind, digits));
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether a `null` is an operand of metadata. A pointer comes after its type, or is compared or joined.
    fn is_in_node(&self, position: usize) -> bool {
        let tokens = self.tokens;
        let mut line = (0..position).rev().take_while(|&it| !tokens.starts_line(it + 1));
        !matches!(tokens.before(position), "ptr" | ")") && line.any(|it| tokens.at(it).starts_with('!'))
    }

    fn byte_constant(&self, ty: usize, value: &str) -> String {
        format!("inttoptr (i{} {value} to {})", &self.tokens.at(ty)[1..], self.render(ty..ty + 1))
    }

    /// `c"..."` for an array of bytes.
    fn string(&mut self, position: usize, ty: usize) {
        let text = self.tokens.at(position + 1).trim_matches('"');
        let ascii: String =
            text.chars().map(|it| if it.is_ascii() { it.into() } else { format!("\\{:02X}", u32::from(it)) }).collect();
        let element = |byte: &u8| format!("{} {}", self.render(ty..ty + 1), self.byte_constant(ty, &byte.to_string()));
        let elements: Vec<_> = unescape(&ascii).iter().map(element).collect();
        self.replace(position, format!("[{}]", elements.join(", ")));
        self.replace(position + 1, "");
    }
}
