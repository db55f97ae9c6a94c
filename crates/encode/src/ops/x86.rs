//! The x86 integer intrinsics: shifts, shuffles, packs, multiplies and bit fields.
//!
//! A result lane is poison if a lane that it is computed from is. Most instructions work on each 128 bits separately.

use llrefine_ir::Type;
use llrefine_smt::{Term, Terms};

use crate::encoder::Encoder;
use crate::ops::integer_intrinsic::saturate;
use crate::value::{any_poison, join};
use crate::{Lane, Value};

const FAMILIES: [&str; 9] = ["sse", "sse2", "ssse3", "sse41", "avx", "avx2", "avx512", "bmi", "pclmulqdq"];

/// The lane that a shuffle's index picks. The number of lanes is a power of two, and higher bits are ignored.
fn pick(t: &Terms, lanes: &[Lane], index: Lane) -> Lane {
    let halve = |lanes: Vec<Lane>, bit| {
        lanes.chunks(2).map(|pair| Lane::select(t, t.bit(index.bits, bit), pair[1], pair[0])).collect()
    };
    (0..lanes.len().ilog2()).fold(lanes.to_vec(), halve)[0].or_poison(t, index.poison)
}

/// Unlike LLVM's shifts, these shift every bit out when the count is too large.
fn shift(t: &Terms, name: &str, lane: Lane, count: Lane) -> Lane {
    let (width, wide) = (t.width(lane.bits), t.width(count.bits));
    let too_far = t.ule(t.int(wide, width.into()), count.bits);
    let amount = t.ite(too_far, t.int(width, width.into()), t.resize(count.bits, width, false));
    let bits = match &name[..4] {
        "psll" => t.shl(lane.bits, amount),
        "psrl" => t.lshr(lane.bits, amount),
        _ => t.ashr(lane.bits, amount),
    };
    Lane::new(bits, t.or(lane.poison, count.poison))
}

/// `pdep` and `pext`, which move bits between the low end and the places that a mask marks.
fn scatter_bits(t: &Terms, value: Term, mask: Term, deposits: bool) -> Term {
    let width = t.width(value);
    let (mut result, mut count) = (t.zero(width), t.zero(width));
    for place in 0..width {
        let (marked, place) = (t.zext(t.extract(mask, place, place), width), t.int(width, place.into()));
        let (from, to) = if deposits { (count, place) } else { (place, count) };
        result = t.bvor(result, t.shl(t.bvand(t.lshr(value, from), marked), to));
        count = t.add(count, marked);
    }
    result
}

/// The low `count` bits of a value, or all of them.
fn low_bits(t: &Terms, value: Term, count: Term) -> Term {
    let width = t.width(value);
    t.bvand(value, t.bvnot(t.shl(t.ones(width), t.zext(count, width))))
}

/// The operations on the lanes at one position.
fn lanewise(t: &Terms, name: &str, lanes: &[Lane]) -> Option<Term> {
    let (a, b, width) = (lanes[0].bits, lanes.get(1)?.bits, t.width(lanes[0].bits));
    let product = |signed| t.mul(t.resize(a, 2 * width, signed), t.resize(b, 2 * width, signed));
    Some(match name {
        "pavg" => t.extract(t.add(t.add(t.zext(a, width + 1), t.zext(b, width + 1)), t.int(width + 1, 1)), width, 1),
        "psign" => t.ite(t.is_zero(b), t.zero(width), t.ite(t.is_negative(b), t.neg(a), a)),
        "pmulh" | "pmulhu" => t.extract(product(name == "pmulh"), 31, 16),
        "pmul.hr.sw" => t.extract(t.add(product(true), t.int(32, 1 << 14)), 30, 15),
        "pdep" | "pext" => scatter_bits(t, a, b, name == "pdep"),
        "bzhi" => low_bits(t, a, t.trunc(b, 8)),
        "bextr" => low_bits(t, t.lshr(a, t.zext(t.trunc(b, 8), width)), t.extract(b, 15, 8)),
        "pternlog" => {
            let table = t.as_u64(lanes[3].bits)?;
            let literal = |row: u32, index: usize| match row >> (2 - index) & 1 {
                0 => t.bvnot(lanes[index].bits),
                _ => lanes[index].bits,
            };
            let term = |row| t.bvand(t.bvand(literal(row, 0), literal(row, 1)), literal(row, 2));
            (0..8).filter(|row| table >> row & 1 == 1).fold(t.zero(width), |sum, row| t.bvor(sum, term(row)))
        }
        _ => return None,
    })
}

/// The operations that make one lane of `width` bits from neighbouring lanes of each operand.
fn across(t: &Terms, name: &str, a: &[Lane], b: &[Lane], width: u32) -> Option<Term> {
    let sum = |part: &dyn Fn(Term, Term) -> Term| {
        a.iter().zip(b).map(|(a, b)| part(a.bits, b.bits)).reduce(|sum, part| t.add(sum, part))
    };
    match name {
        "pmadd.wd" | "pmaddw" => sum(&|a, b| t.mul(t.sext(a, 32), t.sext(b, 32))),
        "pmadd.ub.sw" | "pmaddubs" => Some(saturate(t, sum(&|a, b| t.mul(t.zext(a, 18), t.sext(b, 18)))?, 16, true).0),
        "psad.bw" => sum(&|a, b| t.zext(t.ite(t.ult(a, b), t.sub(b, a), t.sub(a, b)), width)),
        _ => None,
    }
}

/// The operations that put the first operand's results before the second's, within 128 bits.
fn halves(t: &Terms, name: &str, lanes: &[Lane], width: u32) -> Option<Value> {
    let lane = |group: &[Lane]| {
        let (a, b) = (group[0].bits, group[group.len() - 1].bits);
        let combine = |a, b| if name.starts_with("phadd") { t.add(a, b) } else { t.sub(a, b) };
        let bits = match name {
            "phadd" | "phsub" => combine(a, b),
            "phadd.sw" | "phsub.sw" => saturate(t, combine(t.sext(a, 17), t.sext(b, 17)), 16, true).0,
            "packsswb" | "packssdw" => saturate(t, a, width, true).0,
            "packuswb" | "packusdw" => t.ite(t.is_negative(a), t.zero(width), saturate(t, a, width, false).0),
            _ => return None,
        };
        Some(Lane::new(bits, any_poison(t, group)))
    };
    lanes.chunks(if name.starts_with("pack") { 1 } else { 2 }).map(lane).collect()
}

/// The instruction in an intrinsic's name, without the words that only restate its types.
fn mnemonic(name: &str) -> Option<String> {
    let mut words: Vec<_> = name.strip_prefix("x86.")?.split('.').collect();
    let is_size = |word: &str| word.starts_with(|first: char| first.is_ascii_digit());
    let is_type =
        |word: &str| matches!(word, "b" | "w" | "d" | "q" | "ps" | "pd" | "qi" | "hi" | "si" | "di" | "sf" | "df");
    words.retain(|word| !is_size(word) && !is_type(word));
    FAMILIES.contains(words.first()?).then(|| words[usize::from(words.len() > 1)..].join("."))
}

impl Encoder<'_, '_> {
    /// The result of an x86 intrinsic, or `None` if it is not modelled.
    pub fn x86_intrinsic(&self, name: &str, arguments: &[Value], ty: &Type) -> Option<Value> {
        // The MMX forms pack their lanes into one i64.
        if matches!(ty, Type::Vector { len: 1, .. }) {
            return None;
        }
        let (t, name) = (self.t, mnemonic(name)?);
        let (a, b) = (arguments.first()?, arguments.get(1).unwrap_or(&arguments[0]));
        let (width, count) = (self.context.layout.width(ty.scalar()), ty.lanes().len());
        let block = (128 / t.width(a.first()?.bits).min(128)) as usize;
        let blocks = || a.chunks(block).zip(b.chunks(block));
        let at = |index: usize| arguments.iter().map(|value| value[index.min(value.len() - 1)]).collect::<Vec<_>>();
        Some(match &*name {
            "psll" | "psrl" | "psra" => {
                let low = &b[..b.len() / 2];
                let count = Lane::new(join(t, low.iter().map(|lane| lane.bits)), any_poison(t, low));
                a.iter().map(|&lane| shift(t, &name, lane, count)).collect()
            }
            "pslli" | "psrli" | "psrai" | "psllv" | "psrlv" | "psrav" => {
                (0..count).map(|index| shift(t, &name, a[index], at(index)[1])).collect()
            }
            "pshuf" => {
                let shuffle = |lanes, index: Lane| {
                    let zero = Lane::new(t.zero(8), index.poison);
                    Lane::select(t, t.is_negative(index.bits), zero, pick(t, lanes, index))
                };
                blocks().flat_map(|(lanes, indices)| indices.iter().map(move |&index| shuffle(lanes, index))).collect()
            }
            "vpermilvar" => {
                // The form for doubles reads bit 1 of the index.
                let index = |index: Lane| Lane { bits: t.extract(index.bits, 2, u32::from(width == 64)), ..index };
                blocks().flat_map(|(lanes, indices)| indices.iter().map(move |&at| pick(t, lanes, index(at)))).collect()
            }
            "permd" | "permps" | "permvar" => b.iter().map(|&index| pick(t, a, index)).collect(),
            "vpermi2var" => b.iter().map(|&index| pick(t, &[&a[..], &arguments[2]].concat(), index)).collect(),
            "pblendvb" | "blendvps" | "blendvpd" | "blendv" => {
                let blend =
                    |x: Vec<Lane>| Lane::select(t, t.is_negative(x[2].bits), x[1], x[0]).or_poison(t, x[2].poison);
                (0..count).map(at).map(blend).collect()
            }
            "pmovmskb" | "movmsk" => {
                let signs = join(t, a.iter().map(|lane| t.to_bv(t.is_negative(lane.bits))));
                vec![Lane::new(t.zext(signs, width), any_poison(t, a))]
            }
            "pclmulqdq" => {
                let halves = t.as_u64(arguments[2][0].bits)?;
                let product = |(a, b): (&[Lane], &[Lane])| {
                    let (a, b) = (a[usize::from(halves & 1 != 0)], b[usize::from(halves & 16 != 0)]);
                    let part = |bit: u32| {
                        t.ite(t.bit(b.bits, bit), t.shl(t.zext(a.bits, 128), t.int(128, bit.into())), t.zero(128))
                    };
                    let product = (0..64).map(part).fold(t.zero(128), |sum, part| t.bvxor(sum, part));
                    [0, 64].map(|low| Lane::new(t.extract(product, low + 63, low), t.or(a.poison, b.poison)))
                };
                blocks().flat_map(product).collect()
            }
            _ if name.starts_with("pack") || name.starts_with("phadd") || name.starts_with("phsub") => {
                blocks().map(|(a, b)| halves(t, &name, &[a, b].concat(), width)).collect::<Option<Vec<_>>>()?.concat()
            }
            _ if count > 0 && a.len() > count && b.len() == a.len() => {
                let groups = a.chunks(a.len() / count).zip(b.chunks(a.len() / count));
                let lane =
                    |(a, b)| Some(Lane::new(across(t, &name, a, b, width)?, t.or(any_poison(t, a), any_poison(t, b))));
                groups.map(lane).collect::<Option<_>>()?
            }
            _ if count == a.len() && arguments.iter().all(|value| !value.is_empty()) => {
                let lane = |lanes: Vec<Lane>| Some(Lane::new(lanewise(t, &name, &lanes)?, any_poison(t, &lanes)));
                (0..count).map(at).map(lane).collect::<Option<_>>()?
            }
            _ => return None,
        })
    }
}
