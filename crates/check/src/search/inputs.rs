//! Plausible inputs for testing: boundary and random numbers, and pointers that lead somewhere. Every check sees the
//! same sequence.

use std::collections::BTreeMap;

use llrefine_encode::{PairContext, Role};
use llrefine_smt::{Bv, Evaluator, Missing, Model, Term, Terms};

/// How many terms testing may evaluate in all.
const WORK: usize = 150_000;

pub(crate) struct Inputs<'a> {
    context: &'a PairContext<'a>,
    state: u64,
    run: usize,
    runs: usize,
    /// The formula's constants by width. They are the values that its tests look for.
    constants: BTreeMap<u32, Vec<Bv>>,
    /// The numbers given out in this run, so that two inputs are sometimes equal.
    given: Vec<Bv>,
    /// How many objects have an address, so that the next gets another.
    placed: u64,
}

impl<'a> Inputs<'a> {
    pub fn new(context: &'a PairContext<'a>, formula: Term) -> Self {
        let (t, mut constants) = (context.t, BTreeMap::<_, Vec<_>>::new());
        let terms = t.subterms(&[formula]);
        for value in terms.iter().filter_map(|&term| t.as_const(term)) {
            constants.entry(value.width()).or_default().push(value);
        }
        let runs = (WORK / terms.len()).clamp(16, 200);
        Self { context, state: 0, run: 0, runs, constants, given: Vec::new(), placed: 0 }
    }

    /// How many runs cost about as much as one easy query.
    pub fn affordable_runs(&self) -> usize {
        self.runs
    }

    /// Evaluates on fresh inputs, and gives them.
    pub fn run(&mut self, evaluator: &mut Evaluator) -> Model {
        let mut model = Model::default();
        self.extend(evaluator, &mut model);
        model
    }

    /// Evaluates with fresh values for what a model lacks.
    pub fn extend(&mut self, evaluator: &mut Evaluator, model: &mut Model) {
        self.given.clear();
        let roles = model.variables().map(|it| self.context.role_of(it));
        let roles = roles.chain(model.entries().map(|(symbol, ..)| self.context.role_of_symbol(symbol)));
        self.placed = roles.filter(|&role| role == Some(Role::Placement)).count() as u64;
        evaluator.run(model, &mut |missing| self.pick(missing));
        self.run += 1;
    }

    /// Gives the plainest values to whatever some terms need and a model lacks.
    pub fn complete(context: &'a PairContext<'a>, roots: &[Term], model: &mut Model) -> Evaluator {
        let mut evaluator = Evaluator::new(context.t, roots);
        Self::new(context, Term::TRUE).extend(&mut evaluator, model);
        evaluator
    }

    pub fn zero(t: &Terms, missing: Missing<'_>) -> Bv {
        Bv::zero(match missing {
            Missing::Var(variable) => t.width(variable),
            Missing::Entry(_, _, sort) => sort.width(),
        })
    }

    /// SplitMix64.
    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn below(&mut self, count: usize) -> usize {
        usize::try_from(self.next() >> 33).unwrap_or(0) % count
    }

    fn pick(&mut self, missing: Missing<'_>) -> Bv {
        let (context, width) = (self.context, Self::zero(self.context.t, missing).width());
        let role = match missing {
            Missing::Var(variable) => context.role_of(variable),
            Missing::Entry(symbol, ..) => context.role_of_symbol(symbol),
        };
        // All pointers lead into one large object, which takes up the second quarter of the address space or 1 GB.
        let room = context.address_width().clamp(8, 32) - 2;
        let number = |value: u64| Bv::new(width, value.into());
        let is_late = self.run * 4 >= self.runs * 3;
        match role {
            Some(Role::Object | Role::Lookup) => number(PairContext::ordinary_object(0, self.run % 2 == 1)),
            Some(Role::Low) => number(1 << room),
            Some(Role::High) => number(2 << room),
            Some(Role::Size) => number(1 << (room - 6).min(12)),
            Some(Role::Address) if self.run % 8 == 7 && self.below(3) == 0 => number(0),
            Some(Role::Address) => {
                self.address(room, [(64, 10), (3, 10), (64, 10), (3, 3)][self.run % 4]).resize(width, false)
            }
            Some(Role::Placement) => {
                self.placed += 1;
                let address =
                    Bv::new(context.address_width(), ((2 << room) + (self.placed << (room - 6).min(18))).into());
                address.lshr_by(address.width().saturating_sub(width)).resize(width, false)
            }
            _ if self.run == 0 => Bv::new(width, (role == Some(Role::Common)).into()),
            Some(Role::Poison | Role::Undef) => {
                let odds = if matches!(missing, Missing::Var(_)) { 3 } else { 12 };
                Bv::from_bool(is_late && self.below(odds) == 0)
            }
            Some(Role::Rare) if self.run % 4 != 3 || self.below(4) != 0 => number(0),
            Some(Role::Rare) if width == 1 => number(1),
            Some(Role::Common) => Bv::from_bool(self.below(4) != 0).zext(width),
            // In these runs every word of memory is a pointer that leads somewhere.
            Some(Role::Byte) if self.run % 5 > 2 && context.loads_pointers() => match missing {
                Missing::Entry(_, [.., position], _) => {
                    context.byte_of_pointer(&self.address(room, (64, 10)), position)
                }
                _ => number(0),
            },
            // Memory is mostly read in wider units, which should often be small numbers too.
            Some(Role::Byte) if !self.run.is_multiple_of(3) => match missing {
                Missing::Entry(_, [.., address], _) if address.trailing_zeros() < 2 => number(0),
                _ => number(self.below(4) as u64),
            },
            Some(Role::Float) => self.float(width),
            _ => self.integer(width),
        }
    }

    /// One of some places in the large object, which lie a power of two apart.
    fn address(&mut self, room: u32, (places, stride): (usize, u32)) -> Bv {
        Bv::new(64, (3 << (room - 1)) + ((self.below(places) as u128) << stride.min(room - 6)))
    }

    fn random(&mut self, width: u32) -> Bv {
        (0..width.div_ceil(64))
            .fold(Bv::zero(width), |value, _| value.shl_by(64).or(&Bv::new(width, self.next().into())))
    }

    fn known(&mut self, width: u32) -> Option<Bv> {
        let (own, index) = (self.below(3) == 0, self.below(1 << 20));
        let given: Vec<_> = self.given.iter().filter(|value| value.width() == width).take(8).collect();
        match self.constants.get(&width) {
            Some(constants) if !own || given.is_empty() => Some(constants[index % constants.len()].clone()),
            _ => given.get(index % given.len().max(1)).map(|&value| value.clone()),
        }
    }

    fn integer(&mut self, width: u32) -> Bv {
        let small = |value: usize| Bv::new(width, value as u128);
        let value = match self.below([4, 12, 16, 24][self.run % 4]) {
            _ if width == 1 => small(self.below(2)),
            0 => small(self.below(2)),
            1..=3 => small(self.below(9)),
            4 => Bv::ones(width),
            5 => Bv::signed_min(width),
            6 => Bv::signed_max(width),
            7 => small(self.below(9)).neg(),
            8..=10 => self
                .known(width)
                .unwrap_or_else(|| small(0))
                .add(&small([0, 0, 1, 2][self.below(4)]))
                .sub(&small(self.below(2))),
            11 => Bv::power_of_two(width, u32::try_from(self.below(width as usize)).unwrap_or(0)),
            12 => small(self.below(width as usize + 1)),
            _ => self.random(width),
        };
        self.given.push(value.clone());
        value
    }

    fn float(&mut self, width: u32) -> Bv {
        let exponent = match width {
            16 => 5,
            32 => 8,
            64 => 11,
            _ => 15,
        };
        let fraction = width - 1 - exponent;
        let make = |exponent: usize, top: usize| {
            Bv::new(width, exponent as u128).shl_by(fraction).or(&Bv::new(width, top as u128).shl_by(fraction - 3))
        };
        let (one, infinite) = ((1 << (exponent - 1)) - 1, (1 << exponent) - 1);
        let magnitude = match self.below(14) {
            0 | 1 => make(0, 0),
            2 => make(one, 0),
            3 => make(infinite, 0),
            4 => make(infinite, 4),
            5 => make(0, self.below(8)).or(&Bv::new(width, 1)),
            6 => make(infinite, 0).sub(&Bv::new(width, 1)),
            7 | 8 => make(one - 2 + self.below(8), self.below(8)),
            9 | 10 => make(one - 2 + self.below(8), 0).or(&self.random(width).lshr_by(exponent + 1)),
            11 => self.known(width).unwrap_or_else(|| make(0, 0)),
            _ => self.random(width),
        };
        let value = if self.below(3) == 0 { magnitude.xor(&Bv::signed_min(width)) } else { magnitude };
        self.given.push(value.clone());
        value
    }
}

/// The variables and applications in a formula that have one of some roles.
pub(super) fn of_roles(context: &PairContext<'_>, formula: Term, roles: &[Role]) -> Vec<Term> {
    let mut found = context.t.subterms(&[formula]);
    found.retain(|&term| context.role_of_input(term).is_some_and(|role| roles.contains(&role)));
    found
}
