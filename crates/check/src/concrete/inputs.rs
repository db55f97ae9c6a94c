//! Inputs for a hunt. A recipe is a seed, from which every input follows, and a list of exceptions.

use std::hash::{BuildHasher, Hash};

use fastrand::Rng;
use llrefine_interpret::bits::{low64, ones, sign_bit};
use llrefine_interpret::{Datum, Extent, Key, Owner, Request, Site, parse_scalar};
use llrefine_ir::{ConstantKind, Op, Operand, Subject, Type};
use rustc_hash::{FxBuildHasher, FxHashMap};

const FLOATS: &[&str] =
    &["0", "-0", "1", "-1", "2", "0.5", "3", "0.1", "-2.5", "1e4", "1e-5", "1e30", "1e-40", "inf", "-inf", "nan"];

/// The kinds of input other than plain values that a hunt may use.
#[derive(Clone, Copy, Default)]
pub(super) struct Unusual {
    pub poison: bool,
    pub undef_arguments: bool,
    pub undef_elsewhere: bool,
    pub sets: bool,
    /// Objects are freed during calls.
    pub frees: bool,
}

/// What all recipes for a pair draw on.
pub(super) struct Stock {
    /// The integers that the two functions compare with.
    constants: Vec<u128>,
    /// The variables that the caller may point to.
    variables: Vec<Owner>,
    pointer_width: u32,
    pub unusual: Unusual,
}

#[derive(Clone, Default)]
pub(super) struct Recipe {
    pub seed: u64,
    /// Few numbers are other than small, and no two pointers meet.
    pub is_tame: bool,
    pub exceptions: FxHashMap<Key, Datum>,
    /// Another seed for the inputs that an instruction reads, or else one value for them all.
    pub sites: FxHashMap<Site, Result<u64, u128>>,
}

fn random(seed: u64, about: impl Hash) -> Rng {
    Rng::with_seed(FxBuildHasher.hash_one((seed, about, seed)))
}

impl Stock {
    pub fn new(subjects: [Subject<'_>; 2], unusual: Unusual) -> Self {
        let (mut constants, mut variables) = (vec![0], Vec::new());
        for op in subjects.iter().flat_map(|it| it.function.instructions()).map(|it| &it.op) {
            if let Op::Switch { cases, .. } = op {
                constants.extend(cases.iter().filter_map(|case| u128::try_from(&case.0).ok()));
            }
            for operand in op.operands() {
                match if let Operand::Constant(it) = operand { &it.kind } else { continue } {
                    ConstantKind::Bits(bits) if !matches!(op, Op::Gep { .. }) => constants.extend(u128::try_from(bits)),
                    ConstantKind::Global(name) => {
                        let is_open = |it: &Subject<'_>| {
                            it.module.globals.get(name).is_some_and(|it| {
                                !it.constant && !it.unnamed_addr && it.linkage == llrefine_ir::Linkage::External
                            })
                        };
                        let owner = Owner::Symbol(name.clone());
                        variables
                            .extend((subjects.iter().all(is_open) && !variables.contains(&owner)).then_some(owner));
                    }
                    _ => {}
                }
            }
        }
        constants.sort_unstable();
        constants.dedup();
        Self { constants, variables, pointer_width: subjects[0].module.layout.pointer(0).width, unusual }
    }

    /// Each foreign object has a window of addresses: the first window's start, the bits of a window's size, and how
    /// many are for ordinary objects. Half as many again are for objects that nothing else points to.
    fn windows(&self) -> (u64, u32, u64) {
        if self.pointer_width < 48 { (1 << 31, 22, 256) } else { (1 << 32, 32, 1 << 14) }
    }

    pub fn extent(&self, object: u64) -> Extent {
        let (start, bits, _) = self.windows();
        let (middle, reach) = (start + (object << bits) + (1 << (bits - 1)), 1 << (bits - 3));
        Extent { bounds: middle..middle, room: middle - reach..middle + reach }
    }

    fn pointer(&self, object: u64, offset: u64) -> Datum {
        Datum::Pointer(Owner::Foreign(object), self.extent(object).bounds.start + offset)
    }

    /// An input of some type with these bits, if there is one.
    pub fn with_bits(&self, ty: &Type, width: u32, bits: u128) -> Option<Datum> {
        let (start, shift, count) = self.windows();
        if !ty.is_pointer() || bits == 0 {
            return Some(Datum::Bits(bits & ones(width)));
        }
        let object = low64(bits).checked_sub(start)? >> shift;
        (object < count && self.extent(object).room.contains(&low64(bits)))
            .then(|| Datum::Pointer(Owner::Foreign(object), low64(bits)))
    }

    /// A number from one of several distributions, which start with the smallest.
    pub fn integer(&self, kind: u8, width: u32, random: &mut Rng) -> u128 {
        let constant = self.constants[random.usize(..self.constants.len())];
        let bits = match kind {
            _ if width == 1 => random.u128(..2),
            0 => random.u128(..2),
            1 => random.u128(..4),
            2 | 3 => random.u128(1..9),
            4 => random.u128(..20),
            5 => random.u128(..256),
            6 => 0,
            7 => constant,
            8 => constant.wrapping_add(random.u128(..3)).wrapping_sub(1),
            9 => random.u128(1..5).wrapping_neg(),
            10 => (1u128 << random.u32(..width)).wrapping_sub(random.u128(..2)),
            11 => sign_bit(width).wrapping_sub(random.u128(..2)),
            12 => random.u128(..) >> random.u32(128 - width..128),
            _ => random.u128(..),
        };
        bits & ones(width)
    }

    /// Any plain value of a type.
    pub fn any(&self, ty: &Type, width: u32, kind: u8, random: &mut Rng) -> Datum {
        let (_, _, count) = self.windows();
        match ty {
            Type::Ptr(0) if self.pointer_width >= 32 => match kind {
                ..=7 | 13.. => self.pointer(random.u64(..count), 0),
                8 if !self.variables.is_empty() => {
                    Datum::Pointer(self.variables[random.usize(..self.variables.len())].clone(), 0)
                }
                9 => Datum::Bits(0),
                10 => self.pointer(0, 0),
                _ => self.pointer(0, random.u64(..3) << random.u32(..4)),
            },
            Type::Ptr(_) => Datum::Bits(0),
            Type::Float(_) if kind < 12 => {
                let text = FLOATS[random.usize(..if kind < 4 { FLOATS.len() / 2 } else { FLOATS.len() })];
                parse_scalar(ty, text).unwrap_or(Datum::Bits(0))
            }
            _ => Datum::Bits(self.integer(kind, width, random)),
        }
    }

    fn unusual(&self, request: &Request<'_>, random: &mut Rng) -> Option<Datum> {
        let is_argument = matches!(request.key, Key::Argument { .. });
        let may_be_undef = if is_argument { self.unusual.undef_arguments } else { self.unusual.undef_elsewhere };
        match random.u8(..if is_argument { 6 } else { 16 }) {
            0 if self.unusual.poison => Some(Datum::Poison),
            1 if may_be_undef => Some(Datum::Undef),
            2 if may_be_undef && is_argument && self.unusual.sets && !request.ty.is_pointer() => {
                Some(Datum::Set((0..2).map(|_| self.integer(random.u8(..14), request.width, random)).collect()))
            }
            _ => None,
        }
    }

    pub fn input(&self, recipe: &Recipe, request: &Request<'_>) -> Datum {
        let Request { key, ty, width, site, .. } = *request;
        let exception = recipe.exceptions.get(key).filter(|it| ty.is_pointer() || !matches!(it, Datum::Pointer(..)));
        if matches!(key, Key::Frees { .. }) && !self.unusual.frees {
            return Datum::Bits(0);
        }
        if request.is_fresh {
            let (count, event) =
                (self.windows().2, if let Key::Result { event, .. } = key { *event as u64 } else { u64::MAX });
            let is_null = event >= count / 2
                || exception == Some(&Datum::Bits(0))
                || *ty != Type::Ptr(0)
                || self.pointer_width < 32;
            return if is_null { Datum::Bits(0) } else { self.pointer(count + event, 0) };
        }
        if let Some(datum) = exception.filter(|it| !ty.is_pointer() || !matches!(it, Datum::Bits(1..))) {
            return datum.clone();
        }
        // The arguments all have the first instruction as their site, so each takes a kind of its own.
        let is_argument = matches!(key, Key::Argument { .. });
        let seed = match recipe.sites.get(&site).filter(|_| !is_argument) {
            Some(&Ok(seed)) => seed,
            Some(&Err(bits)) if matches!(ty, Type::Int(2..)) => return Datum::Bits(bits & ones(width)),
            _ => recipe.seed,
        };
        let (mut own, mut shared) = (random(seed, key), random(seed, (site, is_argument.then_some(key))));
        let odds = match key {
            Key::Throws { .. } => Some(if recipe.is_tame { 64 } else { 4 }),
            Key::Overwrites { argument: None, .. } => Some(if recipe.is_tame { 64 } else { 3 }),
            Key::Overwrites { .. } => Some(2),
            Key::Frees { .. } => Some(6),
            Key::Vscale => return Datum::Bits([1, 2, 4, 8, 16, 3][own.usize(..6)]),
            Key::Argument { .. } | Key::Memory { .. } | Key::Result { .. } | Key::Query { .. } => None,
        };
        if let Some(odds) = odds {
            return Datum::Bits(u128::from(shared.u8(..odds) == 0));
        }
        if let Some(datum) =
            (!recipe.is_tame && recipe.seed.is_multiple_of(2)).then(|| self.unusual(request, &mut own)).flatten()
        {
            return datum;
        }
        let is_wild = !recipe.is_tame || seed != recipe.seed;
        self.any(ty, width, shared.u8(..if is_wild { 15 } else { Rng::with_seed(seed).u8(2..8) }), &mut own)
    }
}
