//! Guesses at how the loops of the two sides line up: which go together, where to cut, and how far apart they run.

use llrefine_encode::induction::{GroupPlan, LoopPlan, Plan};

use super::outline::{Outline, stem};

/// One way to line the loops up.
pub(super) struct Shape {
    pub plan: Plan,
    /// Whether to look for numeric invariants.
    pub thorough: bool,
}

/// For each loop of the target, the source's loop that it comes from.
fn origins(source: &[Outline], target: &[Outline]) -> Vec<Option<usize>> {
    let mut scores = Vec::new();
    for (new, one) in target.iter().enumerate() {
        for (old, other) in source.iter().enumerate() {
            // Two loops that run for ever and do nothing need not keep in step.
            if one.is_endless && other.is_endless && (one.is_quiet || other.is_quiet) {
                continue;
            }
            scores.push((one.likeness(other) + 20 * usize::from(old == new && source.len() == target.len()), old, new));
        }
    }
    scores.sort_by_key(|&(score, old, new)| (std::cmp::Reverse(score), old, new));
    let mut origins = vec![None; target.len()];
    for &(_, old, new) in &scores {
        if origins[new].is_none() && !origins.contains(&Some(old)) {
            origins[new] = Some(old);
        }
    }
    // Unswitching makes several loops of one.
    for &(score, old, new) in &scores {
        origins[new] = origins[new].or((score >= 60).then_some(old));
    }
    origins
}

/// The plans to try, the likeliest first.
pub(super) fn shapes([source, target]: &[Vec<Outline>; 2]) -> Vec<Shape> {
    let origins = origins(source, target);
    let mut base = Plan::default();
    let cut = |group| LoopPlan { group, block: None, peel: 0, stride: 1, slots: Vec::new() };
    for (old, outline) in source.iter().enumerate() {
        let paired = origins.contains(&Some(old));
        base.groups.push(GroupPlan { paired, endless: !paired && outline.is_endless, ..GroupPlan::default() });
        base.loops[0].insert(outline.key.clone(), cut(old));
    }
    for (outline, origin) in target.iter().zip(&origins) {
        base.loops[1].insert(outline.key.clone(), cut(origin.unwrap_or(base.groups.len())));
        base.groups.extend(origin.is_none().then(|| GroupPlan { endless: outline.is_endless, ..GroupPlan::default() }));
    }
    let pairs: Vec<_> =
        target.iter().zip(&origins).filter_map(|(new, origin)| Some([&source[(*origin)?], new])).collect();
    let varied = |plan: &Plan, change: &dyn Fn([&Outline; 2], usize, &mut LoopPlan)| {
        let mut plan = plan.clone();
        for (pair, side) in pairs.iter().flat_map(|&pair| [(pair, 0), (pair, 1)]) {
            plan.loops[side].entry(pair[side].key.clone()).and_modify(|own| change(pair, side, own));
        }
        plan
    };

    // Rotation moves the test from the start of a loop to its end.
    let rotated = varied(&base, &|pair, side, plan| {
        let (own, other) = (pair[side], pair[1 - side]);
        let is_named = other.header().parse::<u32>().is_err();
        let namesake = own.waypoints.iter().find(|(_, name)| is_named && stem(name) == stem(other.header()));
        let is_followed = is_named && other.waypoints.iter().any(|(_, name)| stem(name) == stem(own.header()));
        plan.block = match namesake {
            Some(&(block, _)) => Some(block).filter(|&block| block != own.waypoints[0].0),
            None => own.after_test.filter(|_| other.after_test.is_none() && !is_followed),
        };
    });
    let is_rotated = rotated.loops.iter().flatten().any(|(_, plan)| plan.block.is_some());
    let peeled = |plan: &Plan, peels: [u32; 2]| varied(plan, &|_, side, plan| plan.peel = peels[side]);
    let mut plans = vec![rotated.clone()];
    if !pairs.is_empty() {
        plans.push(peeled(&rotated, [1, 1]));
    }
    plans.extend(is_rotated.then(|| base.clone()));

    let ratio =
        |pair: [&Outline; 2], side: usize| u32::try_from((pair[1 - side].size + 1) / pair[side].size).unwrap_or(0);
    for side in [0, 1] {
        // Peeling copies the body to before the loop, and unrolling copies it within.
        let outside = |it: &Outline| it.function_size - it.size;
        if pairs.iter().any(|pair| outside(pair[1 - side]) >= outside(pair[side]) + pair[side].size / 2) {
            plans.extend((1..=3).map(|count| peeled(&base, if side == 0 { [count, 0] } else { [0, count] })));
        }
        let has_grown = |pair: [&Outline; 2]| 2 * pair[1 - side].size >= 3 * pair[side].size;
        let most = pairs.iter().filter(|&&pair| has_grown(pair)).map(|&pair| 3 * ratio(pair, side)).max().unwrap_or(0);
        for stride in [2, 4, 8, 3].into_iter().filter(|&stride| stride <= most) {
            plans.push(varied(&base, &|pair, own, plan| {
                plan.stride = if own == side && has_grown(pair) { stride } else { 1 }
            }));
        }
    }
    let quick = (base.groups.iter().all(|group| group.paired || group.endless))
        .then_some(Shape { plan: rotated, thorough: false });
    quick.into_iter().chain(plans.into_iter().map(|plan| Shape { plan, thorough: true })).collect()
}
