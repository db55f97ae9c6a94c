//! The search for an input on which a pair fails, steered by coverage and by the operands of comparisons.
//!
//! Work is counted in steps of the interpreter, so within its deadline a hunt is the same on every machine.

use std::time::Instant;

use fastrand::Rng;
use llrefine_interpret::bits::{ones, signed, wrap};
use llrefine_interpret::{Datum, Entry, Extent, Key, Owner, Request, Site};
use llrefine_ir::Subject;
use llrefine_semantics::Reading;

use super::coverage::{Coverage, Sample};
use super::inputs::{Recipe, Stock, Unusual};
use super::report::report;
use super::trial::{Judgement, Limits, Pair, Supply, Trial};
use crate::Counterexample;

/// What it costs to set a trial up, in steps.
const OVERHEAD: u64 = 150;
/// The least and the most steps that a source may take.
const STEPS: (u64, u64) = (4_000, 16_000_000);
/// How many inputs of a run are kept for mutation, and how many are tried for simpler values at the end.
const KEPT_INPUTS: usize = 2_000;
const SIMPLIFIED_INPUTS: usize = 60;
/// With their inputs, they take up to about 300 MB.
const MOST_PARENTS: usize = 1024;

/// How to hunt.
#[derive(Clone, Copy, Debug)]
pub struct Hunt {
    /// It ends after this many steps without reaching anything new, or twice as many as it took to get that far.
    pub patience: u64,
    /// It ends after this many steps in all.
    pub steps: u64,
    /// It ends at this time.
    pub deadline: Instant,
    /// Whether inputs may be poison or undef, and a new store or a broken promise about aliasing in the target counts.
    pub is_pedantic: bool,
    /// Another seed gives other inputs.
    pub seed: u64,
}

/// What a hunt has done.
#[derive(Debug, Default)]
pub struct Findings {
    /// The reason and the evidence.
    pub failure: Option<(String, Counterexample)>,
    /// How many inputs it has tried.
    pub trials: u64,
    /// On how many of them the source was defined, and the two sides were compared.
    pub compared: u64,
    /// How many steps the interpreter has taken.
    pub steps: u64,
}

/// A recipe that has reached something new.
struct Parent {
    recipe: Recipe,
    /// Each with the instruction that read it.
    inputs: Vec<(Entry, Site)>,
    samples: Vec<Sample>,
    /// Its children's limit.
    steps: u64,
    is_defined: bool,
    /// The work that has gone into its children, less for one that has reached a new place.
    spent: u64,
    weight: u64,
}

struct Watcher<'a> {
    stock: &'a Stock,
    recipe: &'a Recipe,
    coverage: &'a mut Coverage,
    sites: Vec<Site>,
    random: Rng,
}

impl Supply for Watcher<'_> {
    fn input(&mut self, _: usize, request: &Request<'_>) -> Datum {
        self.sites.push(request.site);
        self.stock.input(self.recipe, request)
    }
    fn extent(&mut self, object: u64) -> Extent {
        self.stock.extent(object)
    }
    fn arbitrary(&mut self, site: Site, lane: usize) -> u128 {
        let mut random = Rng::with_seed(self.recipe.seed ^ u64::from(site.index) << 32 ^ lane as u64);
        self.stock.integer(random.u8(..15), 128, &mut random)
    }
    fn halt(&self) -> Option<usize> {
        let mut random = Rng::with_seed(!self.recipe.seed);
        (!self.recipe.is_tame && random.u8(..8) == 0).then(|| random.usize(..3))
    }
    fn lean(&mut self, count: usize) -> usize {
        self.random.usize(..count)
    }
    fn jumped(&mut self, side: usize, from: Site, to: usize) {
        self.coverage.jumped(side, from, to);
    }
    fn compared(&mut self, side: usize, site: Site, operands: [u128; 2], width: u32) {
        self.coverage.compared(Sample { side, site, operands, width, inputs: self.sites.len() });
    }
}

struct Hunter<'m> {
    hunt: Hunt,
    pair: Pair<'m>,
    stock: Stock,
    coverage: Coverage,
    parents: Vec<Parent>,
    random: Rng,
    findings: Findings,
}

impl Hunt {
    /// Seeks an input on which the source is defined, and no choice of its explains the target's run.
    pub fn run<'m>(self, subjects: [Subject<'m>; 2], reading: &'m Reading<'m>) -> Findings {
        let mut pair = Pair::new(subjects, reading);
        pair.deadline = Some(self.deadline);
        let unusual = if self.is_pedantic {
            let rules = &pair.rules;
            Unusual {
                poison: true,
                frees: true,
                undef_arguments: !rules.undef_is_poison(),
                undef_elsewhere: !rules.uninitialised_is_poison(),
                sets: rules.inputs_may_be_partial(),
            }
        } else {
            Unusual::default()
        };
        let (stock, random) = (Stock::new(subjects, unusual), Rng::with_seed(self.seed));
        let mut hunter = Hunter {
            hunt: self,
            pair,
            stock,
            coverage: Coverage::new(),
            parents: Vec::new(),
            random,
            findings: Findings::default(),
        };
        hunter.findings.failure = hunter.search();
        hunter.findings
    }
}

impl<'m> Hunter<'m> {
    fn attempt(&mut self, recipe: &Recipe, steps: u64) -> (Trial<'m>, Vec<Site>) {
        let (stock, coverage, random) = (&self.stock, &mut self.coverage, Rng::with_seed(recipe.seed));
        let mut watcher = Watcher { stock, recipe, coverage, sites: Vec::new(), random };
        let runs = if self.hunt.is_pedantic { [256, 8] } else { [32, 2] };
        let mut trial =
            self.pair.try_input(&mut watcher, Limits { steps, runs, trace: false, is_pedantic: self.hunt.is_pedantic });
        trial.steps += OVERHEAD + 4 * watcher.sites.len() as u64;
        self.findings.trials += 1;
        self.findings.steps += trial.steps;
        (trial, watcher.sites)
    }

    fn search(&mut self) -> Option<(String, Counterexample)> {
        let (mut progress, mut retry, mut stretched) = (0, None, 0);
        while self.findings.steps < self.hunt.steps.min(progress + self.hunt.patience.max(2 * progress))
            && Instant::now() < self.hunt.deadline
        {
            let (parent, recipe, steps) = retry.take().unwrap_or_else(|| self.breed());
            let (trial, sites) = self.attempt(&recipe, steps);
            let is_defined = !matches!(trial.judgement, Judgement::SourceStops(_));
            self.findings.compared += u64::from(is_defined);
            if matches!(trial.judgement, Judgement::Fails(_)) {
                return self.conclude(recipe, trial, steps);
            }
            if let Some(parent) = parent {
                self.parents[parent].spent += trial.steps / self.parents[parent].weight;
            }
            // Runs that are stretched to the end of a loop take up to half of the work.
            let allowance = (self.findings.steps.max(self.hunt.patience) / 2).saturating_sub(stretched);
            let stretch = self.coverage.stretch(allowance.min(STEPS.1) / steps).filter(|_| trial.is_cut_short);
            let (novelty, samples) = self.coverage.finish(is_defined);
            // A long run may be the only way on, so it gets more steps while it keeps finding things or nothing else works.
            let is_stuck = self.findings.compared == 0 && 8 * steps < self.findings.steps;
            let steps_left = self.hunt.steps.saturating_sub(self.findings.steps);
            if let Some(times) = stretch {
                stretched += (times + 1) * steps;
                retry = Some((parent, recipe.clone(), (times + 1) * steps));
            } else if trial.is_cut_short && (novelty == 2 || is_stuck) && steps < STEPS.1.min(steps_left / 8) {
                retry = Some((parent, recipe.clone(), 4 * steps));
            }
            if novelty > 0 {
                progress = self.findings.steps;
                let inputs = trial.world.entries().iter().cloned().zip(sites).take(KEPT_INPUTS).collect();
                let weight = u64::from(novelty * novelty) * (1 + u64::from(is_defined));
                let steps = if trial.is_cut_short { steps } else { (2 * trial.steps).clamp(STEPS.0, STEPS.1) };
                let parent = Parent { recipe, inputs, samples, steps, is_defined, spent: trial.steps / weight, weight };
                if self.parents.len() < MOST_PARENTS {
                    self.parents.push(parent);
                } else if let Some(weakest) = self.parents.iter_mut().max_by_key(|it| it.spent) {
                    *weakest = parent;
                }
            }
        }
        None
    }

    /// The next recipe, with its parent and its limit.
    fn breed(&mut self) -> (Option<usize>, Recipe, u64) {
        let fresh_odds = if self.hunt.is_pedantic { 2 } else { 12 };
        if self.parents.len() < 2 || self.random.u8(..fresh_odds) == 0 {
            let is_tame = self.random.u8(..4) >= if self.hunt.is_pedantic { 3 } else { 1 } || self.findings.trials == 0;
            return (None, Recipe { seed: self.random.u64(..), is_tame, ..Recipe::default() }, STEPS.0);
        }
        let count = self.parents.len();
        let picks = [(); 6].map(|()| self.random.usize(..count));
        let index = picks.into_iter().chain([count - 1]).min_by_key(|&index| self.parents[index].spent).unwrap_or(0);
        let (parent, mut random) = (&self.parents[index], self.random.fork());
        let mut recipe = parent.recipe.clone();
        for _ in 0..[1, 1, 1, 2, 2, 3, 5, 8][random.usize(..8)] {
            match random.u8(..10) {
                0..5 if self.flip_comparison(parent, &mut recipe, &mut random).is_some() => {}
                9 if random.u8(..4) == 0 => recipe.seed = random.u64(..),
                _ => self.change_input(parent, &mut recipe, &mut random),
            }
        }
        (Some(index), recipe, parent.steps)
    }

    /// Changes an input that may lie behind one operand of a comparison, so that it meets the other.
    fn flip_comparison(&self, parent: &Parent, recipe: &mut Recipe, random: &mut Rng) -> Option<()> {
        let is_frontier = |sample: &&Sample| {
            let function = sample.site.function(self.pair.subjects[sample.side].module);
            let exits = function.blocks[sample.site.block as usize].instructions.last().map(|it| it.op.successors());
            exits.into_iter().flatten().any(|to| !self.coverage.has_taken(sample.side, sample.site, to.0))
        };
        let mut picks = [(); 6].map(|()| random.choice(&parent.samples)).into_iter().flatten();
        let sample = picks.clone().find(is_frontier).or_else(|| picks.next())?;
        let earlier = &parent.inputs[..sample.inputs.min(parent.inputs.len())];
        let bits = |entry: &Entry| match entry.datum {
            Datum::Bits(bits) => Some(bits),
            Datum::Pointer(Owner::Foreign(_), address) => Some(address.into()),
            _ => None,
        };
        let side = random.usize(..2);
        let sides = [[side, 1 - side], [1 - side, side]].map(|order| order.map(|side| sample.operands[side]));
        let matches =
            |own: u128| move |it: &&(Entry, Site)| it.0.width > 1 && bits(&it.0) == Some(own & ones(it.0.width));
        let direct = sides.into_iter().find_map(|[own, other]| {
            let candidates: Vec<_> = earlier.iter().rev().filter(matches(own)).take(8).collect();
            let position = random.usize(..candidates.len().max(1)).min(random.usize(..candidates.len().max(1)));
            Some((*candidates.get(position)?, [own, other]))
        });
        let ((entry, site), [own, other]) = match direct.filter(|_| random.u8(..4) > 0) {
            Some(found) => found,
            None => (recent(earlier, random)?, sides[0]),
        };
        let distance = signed(other, sample.width)
            .wrapping_sub(signed(own, sample.width))
            .wrapping_add([0, 0, 0, 1, -1][random.usize(..5)]);
        let distance = if random.u8(..12) == 0 { distance << random.u32(..4) } else { distance };
        let moved = wrap(bits(entry)?.cast_signed().wrapping_add(distance), entry.width);
        if random.u8(..5) == 0 {
            recipe.sites.insert(*site, Err(moved));
        }
        recipe.exceptions.insert(entry.key.clone(), self.stock.with_bits(&entry.ty, entry.width, moved)?);
        Some(())
    }

    fn change_input(&self, parent: &Parent, recipe: &mut Recipe, random: &mut Rng) {
        // What makes a run undefined has mostly been read a little before, and what shapes it at the start.
        let picked = match random.u8(..4) {
            0 | 1 if !parent.is_defined => recent(&parent.inputs, random),
            0 => random.choice(&parent.inputs[..parent.inputs.len().min(12)]),
            _ => random.choice(&parent.inputs),
        };
        let Some((Entry { key, ty, width, datum }, site)) = picked else { return };
        let datum = match (random.u8(..8), datum) {
            (0..2, _) if !matches!(key, Key::Argument { .. }) => {
                recipe.sites.insert(*site, Ok(random.u64(..)));
                return;
            }
            (2..4, &Datum::Bits(bits)) if !ty.is_pointer() => {
                let moved = [
                    bits.wrapping_add(random.u128(1..4)),
                    bits.wrapping_sub(1),
                    bits ^ 1 << random.u32(..*width),
                    bits << 1,
                    bits >> 1,
                ];
                Datum::Bits(moved[random.usize(..moved.len())] & ones(*width))
            }
            // Two pointers into one object.
            (2..4, Datum::Pointer(..)) => match random.choice(&parent.inputs).map(|it| &it.0.datum) {
                Some(&Datum::Pointer(Owner::Foreign(_), address)) => {
                    let near = u128::from(address) + (random.u128(..3) << random.u32(..6));
                    self.stock.with_bits(ty, *width, near).unwrap_or(Datum::Bits(0))
                }
                _ => return,
            },
            _ => self.stock.any(ty, *width, random.u8(..15), random),
        };
        recipe.exceptions.insert(key.clone(), datum);
    }

    /// Makes the inputs as plain as they can be, and tells the story.
    fn conclude(&mut self, mut recipe: Recipe, mut trial: Trial<'m>, steps: u64) -> Option<(String, Counterexample)> {
        let limit = self.findings.steps + self.hunt.patience.min(2_000_000);
        for position in 0..SIMPLIFIED_INPUTS {
            let Some(Entry { key, ty, datum, .. }) = trial.world.entries().get(position).cloned() else { break };
            let simpler = (0..3).map(Datum::Bits).take_while(|it| *it != datum && !ty.is_pointer());
            for candidate in simpler {
                if self.findings.steps + trial.steps > limit || Instant::now() > self.hunt.deadline {
                    break;
                }
                let mut changed = recipe.clone();
                changed.exceptions.insert(key.clone(), candidate);
                let (other, _) = self.attempt(&changed, steps);
                if matches!(other.judgement, Judgement::Fails(_)) && other.steps <= trial.steps {
                    (recipe, trial) = (changed, other);
                    break;
                }
            }
        }
        self.pair.deadline = None;
        let Judgement::Fails(failure) = trial.judgement else { return None };
        let mut watcher = Watcher {
            stock: &self.stock,
            recipe: &recipe,
            coverage: &mut self.coverage,
            sites: Vec::new(),
            random: Rng::with_seed(recipe.seed),
        };
        Some(report(&self.pair, &mut trial.world, *failure, &mut watcher))
    }
}

/// One of the last few, as a rule.
fn recent<'a, T>(items: &'a [T], random: &mut Rng) -> Option<&'a T> {
    let reach = items.len().min(2 << random.u32(..5));
    random.choice(&items[items.len() - reach..])
}
