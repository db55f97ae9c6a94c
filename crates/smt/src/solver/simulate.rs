//! Running a formula on boundary and pseudo-random inputs. The inputs are the same on every run.

use std::collections::BTreeMap;

use crate::{Bv, Evaluator, Model, Term, TermMap, Terms};

const SAMPLES: u64 = 24;
/// How many terms one search near a model may evaluate.
const NEARBY_WORK: usize = 40_000;

/// A stream of input values.
pub(super) struct Inputs {
    state: u64,
    runs: usize,
    /// The formula's constants by width. They are the values that its tests look for.
    constants: BTreeMap<u32, Vec<Bv>>,
}

impl Inputs {
    pub fn new(terms: &Terms, formula: Term) -> Self {
        let mut constants = BTreeMap::<_, Vec<_>>::new();
        for value in terms.subterms(&[formula]).into_iter().filter_map(|term| terms.as_const(term)) {
            constants.entry(value.width()).or_default().push(value);
        }
        Self { state: 0, runs: 0, constants }
    }

    /// SplitMix64.
    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, count: usize) -> usize {
        usize::try_from(self.next() >> 33).unwrap_or(0) % count
    }

    pub fn value(&mut self, width: u32) -> Bv {
        // Runs differ in how many values out of eight are boundary cases.
        if self.next() % 8 >= [8, 0, 6, 2][self.runs % 4] {
            let digit = |value: Bv, _| value.shl_by(64).or(&Bv::new(width, self.next().into()));
            return (0..width.div_ceil(64)).fold(Bv::zero(width), digit);
        }
        let pick = self.next();
        match self.next() % 10 {
            // One bit is usually a flag for poison or the like, which hides everything else when set.
            choice if width == 1 => Bv::from_bool(choice == 0),
            0 | 1 => Bv::zero(width),
            2 => Bv::new(width, 1),
            3 => Bv::ones(width),
            4 => Bv::signed_min(width),
            5 => Bv::signed_max(width),
            6 => Bv::new(width, (pick % 32).into()),
            _ => match self.constants.get(&width) {
                Some(constants) => constants[usize::try_from(pick >> 32).unwrap_or(0) % constants.len()].clone(),
                None => Bv::new(width, (pick % 256).into()),
            },
        }
    }

    /// Runs `evaluator` on fresh values, and returns them.
    pub fn run(&mut self, terms: &Terms, evaluator: &mut Evaluator) -> Model {
        let mut model = Model::default();
        evaluator.run_with(|term, input| model.get_or_choose(input, || self.value(terms.width(term))));
        self.runs += 1;
        model
    }
}

/// A model of `formula`, if one of a few guesses is.
pub(super) fn sample(terms: &Terms, formula: Term) -> Option<Model> {
    let mut evaluator = Evaluator::new(terms, &[formula]);
    let mut inputs = Inputs::new(terms, formula);
    (0..SAMPLES).find_map(|_| Some(inputs.run(terms, &mut evaluator)).filter(|_| evaluator.holds(formula)))
}

/// A model of `formula` that differs from `values` in some of the wide inputs, if one of a few guesses is.
pub(super) fn sample_near(terms: &Terms, formula: Term, values: &TermMap<Bv>) -> Option<Model> {
    let mut evaluator = Evaluator::new(terms, &[formula]);
    let mut inputs = Inputs::new(terms, formula);
    let runs = (NEARBY_WORK / evaluator.values().len()).clamp(4, 128);
    (0..runs).find_map(|run| {
        let (mut model, mut latest) = (Model::default(), BTreeMap::<u32, Bv>::new());
        inputs.runs = run;
        evaluator.run_with(|term, input| {
            let width = terms.width(term);
            let mut choose = || match (inputs.next() % 8, values.get(&term), latest.get(&width)) {
                (pick, Some(value), _) if width < 16 || pick < [6, 3, 1][run % 3] => value.clone(),
                (7, _, Some(value)) => value.clone(),
                _ => inputs.value(width),
            };
            let value = model.get_or_choose(input, &mut choose);
            latest.insert(width, value.clone());
            value
        });
        evaluator.holds(formula).then_some(model)
    })
}

/// Fills what `model` lacks with zeros, and tells whether `formula` then holds.
pub(super) fn complete(terms: &Terms, formula: Term, model: &mut Model) -> bool {
    let mut evaluator = Evaluator::new(terms, &[formula]);
    evaluator.run_with(|term, input| model.get_or_choose(input, || Bv::zero(terms.width(term))));
    evaluator.holds(formula)
}
