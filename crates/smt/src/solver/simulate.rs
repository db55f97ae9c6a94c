//! Running a formula on boundary and pseudo-random inputs. The inputs are the same on every run.

use crate::{Bv, Evaluator, Model, Term, Terms};

const SAMPLES: u64 = 24;

/// A stream of input values.
pub(super) struct Inputs {
    state: u64,
    /// Out of eight, how many values are boundary cases.
    boundary_share: u64,
}

impl Inputs {
    /// The inputs for the run with this number. Runs differ in how much they favour boundaries.
    pub fn for_run(run: u64) -> Self {
        Self { state: run << 32, boundary_share: [8, 0, 6, 2][(run % 4) as usize] }
    }

    /// SplitMix64.
    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    fn value(&mut self, width: u32) -> Bv {
        if self.next() % 8 >= self.boundary_share {
            let digit = |value: Bv, _| value.shl_by(64).or(&Bv::new(width, self.next().into()));
            return (0..width.div_ceil(64)).fold(Bv::zero(width), digit);
        }
        match self.next() % 8 {
            // One bit is usually a flag for poison or the like, which hides everything else when set.
            choice if width == 1 => Bv::from_bool(choice == 0),
            0 | 1 => Bv::zero(width),
            2 => Bv::new(width, 1),
            3 => Bv::ones(width),
            4 => Bv::signed_min(width),
            5 => Bv::signed_max(width),
            _ => Bv::new(width, (self.next() % 32).into()),
        }
    }

    /// Runs `evaluator` on fresh values, and returns them.
    pub fn run(&mut self, terms: &Terms, evaluator: &mut Evaluator) -> Model {
        let mut model = Model::default();
        evaluator.run_with(|term, input| model.get_or_choose(input, || self.value(terms.width(term))));
        model
    }
}

/// A model of `formula`, if one of a few guesses is.
pub(super) fn sample(terms: &Terms, formula: Term) -> Option<Model> {
    let mut evaluator = Evaluator::new(terms, &[formula]);
    (0..SAMPLES)
        .find_map(|run| Some(Inputs::for_run(run).run(terms, &mut evaluator)).filter(|_| evaluator.holds(formula)))
}

/// Fills what `model` lacks with zeros, and tells whether `formula` then holds.
pub(super) fn complete(terms: &Terms, formula: Term, model: &mut Model) -> bool {
    let mut evaluator = Evaluator::new(terms, &[formula]);
    evaluator.run_with(|term, input| model.get_or_choose(input, || Bv::zero(terms.width(term))));
    evaluator.holds(formula)
}
