//! Values for some of a fold's inputs, and whether the fold then holds for all values of the others.

use fastrand::Rng;

use super::evaluate::{Machine, Outcome, rounded};
use super::sketch::{Fold, Ty, ones};

/// The other inputs are enumerated if they have at most so many bits.
const ENUMERATED_BITS: u32 = 8;

const FLOATS: [f64; 14] =
    [0.0, 1.0, 2.0, 0.5, 3.0, 0.1, 1e-40, 1e-310, 1e30, 3e38, 1.7e308, 16_777_216.0, f64::INFINITY, f64::NAN];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub width: u32,
    /// One for each input. Those outside the scope are zero.
    pub inputs: Vec<u64>,
}

/// The inputs that a condition may speak of.
pub struct Scope {
    pub inputs: Vec<usize>,
    others: Vec<usize>,
    /// How many values of the others to try, where they are too many to enumerate.
    pub trials: usize,
}

/// A value of the sort that folds turn on, which may be related to some of its width.
fn integer(rng: &mut Rng, width: u32, related: &[u64]) -> u64 {
    let (power, other) = (1_u64 << rng.u32(..width), rng.choice(related).copied().unwrap_or_else(|| rng.u64(..)));
    ones(width)
        & match rng.u8(..16) {
            0 | 1 => rng.u64(..=u64::from(width)),
            2 => rng.i64(-4..3).cast_unsigned(),
            3 | 4 => power,
            5 => power - 1,
            6 => power.wrapping_neg(),
            7 => (1_u64 << (width - 1)).wrapping_add_signed(rng.i64(-2..2)),
            8 => other.wrapping_add_signed(rng.i64(-1..2)),
            9 => other.wrapping_mul(rng.i64(-2..5).cast_unsigned()),
            10 => other & rng.u64(..),
            11 => !other & if rng.bool() { u64::MAX } else { rng.u64(..) },
            12 => rng.u64(..) & (power - 1),
            _ => rng.u64(..),
        }
}

/// Gives some inputs new values.
fn sample(fold: &Fold, rng: &mut Rng, chosen: &[usize], known: &[usize], Point { width, inputs }: &mut Point) {
    for (position, &index) in chosen.iter().enumerate() {
        let (node, ty_of) = (fold.inputs[index].node, |index: usize| fold.nodes[fold.inputs[index].node].ty);
        let alike = known.iter().chain(&chosen[..position]).filter(|&&it| ty_of(it) == ty_of(index));
        let related: Vec<_> = alike.map(|&it| inputs[it]).collect();
        inputs[index] = match ty_of(index) {
            Ty::Int(_) => integer(rng, fold.bits(node, *width), &related),
            ty @ Ty::Float(_) => rounded(FLOATS[rng.usize(..FLOATS.len())].copysign(rng.f64() - 0.5), ty).to_bits(),
        };
    }
}

fn bits(fold: &Fold, chosen: &[usize], width: u32) -> u32 {
    chosen.iter().map(|&index| fold.bits(fold.inputs[index].node, width)).sum()
}

/// Gives some inputs the values that a number counts to.
fn spread(fold: &Fold, chosen: &[usize], mut number: u64, Point { width, inputs }: &mut Point) {
    for &index in chosen {
        let own = fold.bits(fold.inputs[index].node, *width);
        (inputs[index], number) = (number & ones(own), number >> own);
    }
}

impl Scope {
    pub fn new(fold: &Fold, inputs: Vec<usize>, trials: usize) -> Self {
        Self { others: (0..fold.inputs.len()).filter(|it| !inputs.contains(it)).collect(), inputs, trials }
    }

    /// Whether its own inputs and the others are few enough for [`Self::all_points`] and an exact outcome.
    pub fn can_enumerate(&self, fold: &Fold, width: u32, most_bits: u32) -> bool {
        bits(fold, &self.inputs, width) <= most_bits && bits(fold, &self.others, width) <= ENUMERATED_BITS
    }

    pub fn all_points(&self, fold: &Fold, width: u32) -> impl Iterator<Item = Point> {
        (0..1 << bits(fold, &self.inputs, width)).map(move |number| {
            let mut point = Point { width, inputs: vec![0; fold.inputs.len()] };
            spread(fold, &self.inputs, number, &mut point);
            point
        })
    }

    /// Every point if there are at most `most`, and else up to that many different ones.
    pub fn points(&self, fold: &Fold, width: u32, most: usize) -> Vec<Point> {
        if bits(fold, &self.inputs, width) <= most.ilog2() {
            return self.all_points(fold, width).collect();
        }
        let mut rng = Rng::with_seed(width.into());
        let point = |_| {
            let mut point = Point { width, inputs: vec![0; fold.inputs.len()] };
            sample(fold, &mut rng, &self.inputs, &[], &mut point);
            point
        };
        (0..most).map(point).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// The most telling outcome for any values of the other inputs.
    pub fn outcome(&self, fold: &Fold, machine: &mut Machine<'_>, point: &Point) -> Outcome {
        let (mut point, mut rng, mut worst) = (point.clone(), Rng::with_seed(0), Outcome::Moot);
        let enumerated =
            Some(bits(fold, &self.others, point.width)).filter(|&it| it <= ENUMERATED_BITS && 1 << it <= self.trials);
        for number in 0..enumerated.map_or(self.trials as u64, |bits| 1 << bits) {
            match enumerated {
                // An odd step visits every value, and leaves the small ones sooner.
                Some(_) => spread(fold, &self.others, number * 157, &mut point),
                None => sample(fold, &mut rng, &self.others, &self.inputs, &mut point),
            }
            worst = worst.max(machine.outcome(&point.inputs, point.width));
            if worst == Outcome::Invalid {
                break;
            }
        }
        worst
    }
}
