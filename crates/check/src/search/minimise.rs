//! Making a counterexample as plain as it can be: no undef, poison or rare event unless needed, and small numbers.

use llrefine_encode::{Role, mark};
use llrefine_smt::{Bv, Evaluator, Model, Term};

use super::choices::OPEN;
use super::inputs::of_roles;
use super::{Inputs, Search};

/// How many terms shrinking may evaluate in all.
const WORK: usize = 600_000;
/// An offset beyond this is hard to read.
const NEAR: u64 = 1 << 16;

impl Search<'_, '_, '_> {
    pub fn minimise(&mut self, mut model: Model) -> Model {
        let (context, t, formula) = (self.context, self.context.t, self.obligation.guessed());
        let unusual = of_roles(context, formula, &[Role::Undef, Role::Poison, Role::Rare]);
        model = self.shrink(model, &unusual);
        let learnt = t.all(self.obligation.instances().filter(|&instance| model.holds(t, instance)));
        for roles in [&[Role::Undef, Role::Poison][..], &[Role::Undef]] {
            if model.holds(t, t.any(of_roles(context, formula, roles)))
                && let Some(plainer) = self.without(t.and(formula, learnt), roles, 0.03)
            {
                model = self.shrink(plainer, &unusual);
            }
        }
        let mut numbers = of_roles(context, formula, &[Role::Integer, Role::Float, Role::Byte]);
        numbers.extend(
            t.variables(&[formula], mark::TARGET | mark::PROBE)
                .into_iter()
                .filter(|&it| context.role_of_input(it).is_none()),
        );
        model = self.shrink(model, &numbers);
        self.shrink_objects(model)
    }

    /// Moves pointers together, and the ends of each object in towards them, as long as the failure stays.
    fn shrink_objects(&mut self, mut model: Model) -> Model {
        let (context, t, formula) = (self.context, self.context.t, self.obligation.guessed());
        let mut evaluator = Evaluator::new(t, &[formula]);
        let (mut runs, original) = ((WORK / t.subterms(&[formula]).len()).max(8), model.clone());
        let mut try_value = |model: &mut Model, input: Term, value: Bv| {
            let mut trial = model.clone();
            match t.as_apply(input) {
                Some((symbol, at)) => trial.set_entry(symbol, at.iter().map(|&it| model.eval(t, it)).collect(), value),
                None => trial.set(input, value),
            }
            let Some(left) = runs.checked_sub(1) else { return false };
            runs = left;
            evaluator.run(&mut trial, &mut |missing| Inputs::zero(t, missing));
            let holds = evaluator.holds(formula) && context.broken_facts(&[formula], &trial).is_empty();
            if holds {
                *model = trial;
            }
            holds
        };
        let pointers = of_roles(context, formula, &[Role::Address]);
        let number = |model: &Model, term| model.eval(t, term).to_u64().unwrap_or(0);
        for (index, &pointer) in pointers.iter().enumerate().skip(1) {
            let (first, own) = (number(&model, pointers[0]), number(&model, pointer));
            let places = (index as u64..8).flat_map(|step| [4 * step, 16 * step]).map(|gap| first.wrapping_add(gap));
            let mut nearer =
                places.filter(|place| first != 0 && own != 0 && place.abs_diff(first) < own.abs_diff(first));
            nearer.any(|place| try_value(&mut model, pointer, Bv::new(t.width(pointer), place.into())));
        }
        let addresses: Vec<_> = pointers.iter().map(|&it| number(&model, it)).filter(|&it| it != 0).collect();
        for (role, is_low) in [(Role::Low, true), (Role::High, false)] {
            for end in of_roles(context, formula, &[role]) {
                let (mut at, width) = (number(&model, end), t.width(end));
                // An end does not pass a pointer, whose offset would then look stranger than before.
                let gaps =
                    addresses.iter().filter_map(|&it| if is_low { it.checked_sub(at) } else { at.checked_sub(it) });
                let mut room = gaps.min().unwrap_or(u64::from(u32::MAX));
                for step in [room].into_iter().chain((0..u64::BITS).rev().map(|bit| 1 << bit)) {
                    let moved = if is_low { at.wrapping_add(step) } else { at.wrapping_sub(step) };
                    if (1..=room).contains(&step) && try_value(&mut model, end, Bv::new(width, moved.into())) {
                        (at, room) = (moved, room - step);
                    }
                }
            }
        }
        // A pointer that is near no object of the formula's, or that plays no part, may as well be null.
        let lows: Vec<_> = of_roles(context, formula, &[Role::Low]).into_iter().map(|it| number(&model, it)).collect();
        for pointer in pointers {
            if lows.iter().all(|low| low.abs_diff(number(&model, pointer)) > NEAR) {
                try_value(&mut model, pointer, Bv::zero(t.width(pointer)));
            }
        }
        let roles = [Role::Address, Role::Object];
        let used = of_roles(context, self.whole(), &roles);
        let lanes = context.arguments().iter().flatten().flat_map(|lane| lane.terms());
        for input in lanes.flat_map(|term| of_roles(context, term, &roles)) {
            if !used.contains(&input) && t.as_apply(input).is_none() {
                model.set(input, Bv::zero(t.width(input)));
            }
        }
        if self.is_confirmed(&mut model) { model } else { original }
    }

    /// Gives smaller values to some variables and applications, as long as the failure stays.
    fn shrink(&mut self, original: Model, inputs: &[Term]) -> Model {
        let (t, formula) = (self.context.t, self.obligation.guessed());
        let has_choices = t.marks(self.whole()) & OPEN != 0;
        let mut evaluator = Evaluator::new(t, &[formula]);
        let (mut runs, mut confirmations) = ((WORK / t.subterms(&[formula]).len()).max(8), 24);
        let mut model = original;
        evaluator.run(&mut model, &mut |missing| Inputs::zero(t, missing));
        let points: Vec<Vec<Bv>> = (inputs.iter())
            .map(|&input| {
                t.as_apply(input).map_or_else(Vec::new, |(_, at)| at.iter().map(|&it| evaluator.value(it)).collect())
            })
            .collect();
        for (&input, point) in inputs.iter().zip(points) {
            let symbol = t.as_apply(input).map(|(symbol, _)| symbol);
            let mut current = symbol.map_or_else(|| model.get(input), |symbol| model.entry(symbol, &point)).cloned();
            while let Some(value) = current.take() {
                for candidate in smaller(&value) {
                    if runs == 0 || confirmations == 0 || self.budget.solver.exhausted().is_some() {
                        return model;
                    }
                    runs -= 1;
                    let mut trial = model.clone();
                    match symbol {
                        Some(symbol) => trial.set_entry(symbol, point.clone(), candidate.clone()),
                        None => trial.set(input, candidate.clone()),
                    }
                    evaluator.run(&mut trial, &mut |missing| Inputs::zero(t, missing));
                    if evaluator.holds(formula) && self.context.broken_facts(&[formula], &trial).is_empty() {
                        confirmations -= usize::from(has_choices);
                        if self.is_confirmed(&mut trial) {
                            (model, current) = (trial, Some(candidate));
                            break;
                        }
                    }
                }
            }
        }
        model
    }
}

/// Values that read more easily than this one, the best first.
fn smaller(value: &Bv) -> Vec<Bv> {
    let width = value.width();
    let size = |value: &Bv| {
        let is_extreme = *value == Bv::signed_min(width) || *value == Bv::signed_max(width);
        if is_extreme && width > 8 { (128_u32.into(), false) } else { (value.abs().to_big(), value.is_negative()) }
    };
    let mut all: Vec<_> = [0, 1, -1, 2, -2, 3, 4].into_iter().map(|small| Bv::from_i128(width, small)).collect();
    all.extend([Bv::signed_max(width), Bv::signed_min(width), value.neg()]);
    all.extend([value.trunc(width.div_ceil(2)).sext(width), value.sdiv(&Bv::new(width, 2))]);
    all.extend((0..width.min(64)).rev().filter(|&bit| value.abs().bit(bit)).map(|bit| {
        let step = Bv::power_of_two(width, bit);
        if value.is_negative() { value.add(&step) } else { value.sub(&step) }
    }));
    all.retain(|candidate| size(candidate) < size(value));
    all
}
