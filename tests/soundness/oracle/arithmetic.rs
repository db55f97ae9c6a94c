//! LangRef's integer operations, on one member of each operand.

use super::value::Value;
use crate::pairs::Statement;

/// `None` is UB.
pub fn apply(name: &str, statement: &Statement, operands: [u8; 3]) -> Option<Value> {
    let width = i32::from(statement.operands[0].ty.width());
    let has = |flag| statement.flags.contains(&flag);
    let [a, b, c] = operands.map(i32::from);
    let [sa, sb] = [a, b].map(|bits| bits << (32 - width) >> (32 - width));
    let ones = i32::from(statement.ty.ones());
    let (min, max) = (-(ones / 2) - 1, ones / 2);
    // Takes the exact result under each reading of the operands.
    let wrapping = |unsigned: i32, signed: i32| {
        (unsigned, has("nuw") && !(0..=ones).contains(&unsigned) || has("nsw") && !(min..=max).contains(&signed))
    };
    let compare = |holds: bool| (i32::from(holds), has("samesign") && (sa < 0) != (sb < 0));
    let count = |counts: &dyn Fn(&i32) -> bool| (0..width).filter(counts).map(|_| 1).sum::<i32>();
    let (result, is_poison) = match name {
        "udiv" | "urem" | "sdiv" | "srem" if b == 0 => return None,
        "sdiv" | "srem" if sa == min && sb == -1 => return None,
        "shl" | "lshr" | "ashr" | "ushl.sat" | "sshl.sat" if b >= width => (0, true),
        "add" => wrapping(a + b, sa + sb),
        "sub" => wrapping(a - b, sa - sb),
        "mul" => wrapping(a * b, sa * sb),
        "shl" => wrapping(a << b, sa << b),
        "trunc" => wrapping(a, sa),
        "zext" => (a, has("nneg") && sa < 0),
        "sext" => (sa, false),
        "udiv" => (a / b, has("exact") && a % b != 0),
        "sdiv" => (sa / sb, has("exact") && sa % sb != 0),
        "urem" => (a % b, false),
        "srem" => (sa % sb, false),
        "lshr" => (a >> b, has("exact") && a % (1 << b) != 0),
        "ashr" => (sa >> b, has("exact") && a % (1 << b) != 0),
        "and" => (a & b, false),
        "or" => (a | b, has("disjoint") && a & b != 0),
        "xor" => (a ^ b, false),
        "eq" => compare(a == b),
        "ne" => compare(a != b),
        "ult" => compare(a < b),
        "ule" => compare(a <= b),
        "ugt" => compare(a > b),
        "uge" => compare(a >= b),
        "slt" => compare(sa < sb),
        "sle" => compare(sa <= sb),
        "sgt" => compare(sa > sb),
        "sge" => compare(sa >= sb),
        "umin" => (a.min(b), false),
        "umax" => (a.max(b), false),
        "smin" => (sa.min(sb), false),
        "smax" => (sa.max(sb), false),
        "uadd.sat" => ((a + b).min(ones), false),
        "usub.sat" => ((a - b).max(0), false),
        "ushl.sat" => ((a << b).min(ones), false),
        "sadd.sat" => ((sa + sb).clamp(min, max), false),
        "ssub.sat" => ((sa - sb).clamp(min, max), false),
        "sshl.sat" => ((sa << b).clamp(min, max), false),
        "abs" => (sa.abs(), has("poison") && sa == min),
        "ctpop" => (count(&|bit| (a >> bit) & 1 == 1), false),
        "ctlz" => (count(&|bit| a >> bit == 0), has("poison") && a == 0),
        "cttz" => (count(&|bit| a % (2 << bit) == 0), has("poison") && a == 0),
        "bitreverse" => ((0..width).fold(0, |reversed, bit| reversed * 2 + ((a >> bit) & 1)), false),
        "fshl" => (((a << width) | b) >> (width - c % width), false),
        "fshr" => (((a << width) | b) >> (c % width), false),
        _ => panic!("the oracle has no rule for {name}"),
    };
    Some(if is_poison { Value::Poison } else { Value::One(u8::try_from(result & ones).unwrap()) })
}
