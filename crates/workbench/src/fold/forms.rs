//! A fold at other widths and float types, and on vectors.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use llrefine_check::Pair;
use llrefine_ir::Type;
use llrefine_llvm::{Kind, Token, lex};

use super::sketch::Fold;
use crate::modules::Modules;

const FLOAT_TYPES: [&str; 6] = ["half", "bfloat", "float", "double", "x86_fp80", "fp128"];

/// The type that the forms of a fold differ in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Template {
    ty: String,
}

fn integer_width(word: &str) -> Option<u32> {
    word.strip_prefix('i')?.parse().ok()
}

/// Whether a literal is a number of some width, read as signed or as unsigned.
fn fits(literal: &str, width: u32) -> bool {
    literal.parse::<i128>().is_ok_and(|value| width >= 127 || (-(1 << (width - 1))..1 << width).contains(&value))
}

fn finite_double(literal: &str) -> Option<f64> {
    Some(f64::from_bits(u64::from_str_radix(literal.strip_prefix("0x")?, 16).ok()?)).filter(|it| it.is_finite())
}

impl Template {
    /// `iN`, or else the fold's one float type, or else its one integer type besides `i1`.
    pub fn of(texts: &[String]) -> Result<Self> {
        let words: BTreeSet<_> =
            texts.iter().flat_map(|text| lex(text)).filter(|it| it.kind == Kind::Word).map(|it| it.text).collect();
        let floats: Vec<_> = FLOAT_TYPES.into_iter().filter(|it| words.contains(it)).collect();
        let integers: Vec<_> =
            words.iter().copied().filter(|it| integer_width(it).is_some_and(|width| width > 1)).collect();
        let ty = match (&floats[..], &integers[..]) {
            _ if words.contains("iN") => "iN",
            ([only], _) | ([], [only]) => *only,
            ([], []) => bail!("there is no type to vary: write it as iN"),
            _ => bail!("it has the types {}: write the one to vary as iN", [floats, integers].concat().join(", ")),
        };
        Ok(Self { ty: ty.to_owned() })
    }

    /// The types to try, the narrowest first.
    pub fn types(&self, widths: &[u32]) -> Vec<String> {
        if FLOAT_TYPES.contains(&&*self.ty) {
            return FLOAT_TYPES.map(str::to_owned).into();
        }
        widths.iter().map(|width| format!("i{width}")).collect()
    }

    /// The text at one type, unless it has a literal that does not fit that.
    pub fn fill(&self, text: &str, ty: &str) -> Option<String> {
        let (tokens, width): (Vec<Token<'_>>, _) = (lex(text).collect(), integer_width(ty));
        let (mut out, mut copied, mut is_varied) = (String::new(), 0, false);
        for (position, token) in tokens.iter().enumerate() {
            let before = position.checked_sub(1).map_or("", |it| tokens[it].text);
            let mut end = token.end();
            let new = match (token.kind, width) {
                _ if token.offset < copied => continue,
                (Kind::Word, _) if token.text == self.ty => {
                    is_varied = true;
                    ty.to_owned()
                }
                // The lexer may have taken `N-1` for the start of a label.
                (Kind::Word | Kind::Mark, Some(width)) if token.text == "N" || token.text.starts_with("N-") => {
                    let rest = &text[token.offset + 1..];
                    let digits =
                        rest.strip_prefix(['+', '-']).map_or(0, |it| it.bytes().take_while(u8::is_ascii_digit).count());
                    let offset = &rest[..digits + usize::from(digits > 0)];
                    end = token.offset + 1 + offset.len();
                    let value = (i128::from(width) + offset.parse::<i64>().map_or(0, i128::from)).to_string();
                    (!is_varied || fits(&value, width)).then_some(value)?
                }
                // The bits of a `double` are no literal of a wider type, but its exact digits are.
                (Kind::Number, None) if matches!(ty, "x86_fp80" | "fp128") => {
                    let Some(number) = finite_double(token.text) else { continue };
                    format!("{number:.1074}").trim_end_matches('0').to_owned() + "0"
                }
                (Kind::Number, Some(width))
                    if is_varied && (before == self.ty || before == ",") && !fits(token.text, width) =>
                {
                    return None;
                }
                // LLVM mends a name with the wrong types in it.
                (Kind::Name, _) if token.text.starts_with("@llvm.") && self.ty == "iN" => token.text.replace("iN", ty),
                _ => {
                    is_varied &= token.kind != Kind::Word || integer_width(token.text).is_none();
                    continue;
                }
            };
            out.extend([&text[copied..token.offset], &new]);
            copied = end;
        }
        Some(out + &text[copied..])
    }
}

/// A pair on vectors of so many lanes, as a module with `@src` and `@tgt`, and the type of the elements.
pub fn on_vectors(modules: &Modules, pair: &Pair, lanes: u32) -> Result<(String, String)> {
    let [source, target] = modules.subjects(pair).context("one side lacks the function")?;
    let fold = Fold::read(source, target).context("--lanes needs straight-line code on scalars, and this has")?;
    let parameters = source.function.parameters().iter().map(|it| &it.ty);
    let element = parameters.chain([&source.function.result]).find(|&it| *it != Type::Int(1));
    Ok((fold.print(fold.own_width(), Some(lanes)), element.unwrap_or(&Type::Int(1)).to_string()))
}
