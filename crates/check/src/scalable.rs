//! Functions with scalable vectors, which are checked for one value of `vscale` at a time.

use llrefine_encode::Subject;
use llrefine_ir::Module;
use llrefine_kernel::module;

use crate::budget::Budget;
use crate::{FunctionResult, Pair, Shortcut, Verdict};

/// How many values are tried when `vscale_range` leaves too many for a proof.
const SAMPLE: usize = 3;
/// The greatest `vscale` that a proof may need. It is that of the widest SVE machine.
const GREATEST: u32 = 16;

/// The verdict of `judge` on the modules, with `vscale` replaced by constants if the pair needs that.
pub(crate) fn for_each_vscale<'o>(
    budget: &mut Budget<'o>,
    modules: [&Module; 2],
    pair: &Pair,
    judge: impl Fn(&mut Budget<'o>, [&Module; 2]) -> FunctionResult,
) -> FunctionResult {
    let subject = |module, name| Some(Subject { module, function: Module::function(module, name)? });
    let Some((source, target)) =
        subject(modules[0], &pair.source).zip(subject(modules[1], &pair.target)).filter(|&(source, target)| {
            (source.function.has_scalable_values() || target.function.has_scalable_values())
                && !(budget.options.uses(Shortcut::Identity) && module::identity(source, target).is_some())
        })
    else {
        return judge(budget, modules);
    };
    let ranges = [source, target].map(|it| it.function.attributes.function.vscale_range);
    let is_complete = ranges[0].and_then(|(_, greatest)| greatest).is_some_and(|greatest| greatest <= GREATEST);
    let allowed = (0..32).map(|power| 1 << power).filter(|&vscale| source.function.allows_vscale(vscale));
    let values: Vec<u32> = allowed.take(if is_complete { usize::MAX } else { SAMPLE }).collect();

    let decisive = llrefine_kernel::scalable::decisive_vscale([source, target]);
    let is_complete = is_complete || decisive.is_some_and(|least| values.iter().any(|&it| u64::from(it) >= least));
    if !is_complete {
        let general = budget.within(0.3, |budget| judge(budget, modules));
        if general.verdict == Verdict::Correct {
            return general;
        }
    }
    let mut worst: Option<FunctionResult> = None;
    let mut checked = Vec::new();
    for (index, &vscale) in values.iter().enumerate() {
        let fixed = modules.map(|module| module.with_vscale(vscale));
        // A further value adds little to a result that cannot be a proof.
        let share = if is_complete || index == 0 { 1.0 } else { 0.25 };
        let mut result = budget.within(share, |budget| judge(budget, [&fixed[0], &fixed[1]]));
        if result.verdict == Verdict::Incorrect || result.verdict > Verdict::Bounded && checked.is_empty() {
            result.reason = format!("{}, when vscale is {vscale}", result.reason);
            return result;
        }
        if result.verdict > Verdict::Bounded {
            break;
        }
        checked.push(vscale.to_string());
        if let Some(earlier) = worst {
            result.vacuous &= earlier.vacuous;
            result.always_poison &= earlier.always_poison;
            result.assumptions.extend(earlier.assumptions);
            result.relies_on.extend(earlier.relies_on);
            if earlier.verdict > result.verdict {
                (result.verdict, result.bound, result.reason) = (earlier.verdict, earlier.bound, earlier.reason);
            }
        }
        worst = Some(result);
    }
    let mut result = worst.expect("`vscale_range` allows some value");
    for list in [&mut result.assumptions, &mut result.relies_on] {
        list.sort();
        list.dedup();
    }
    if !is_complete || checked.len() < values.len() {
        let known = if result.verdict == Verdict::Bounded { &result.reason } else { "no counterexample" };
        result.reason = format!("{known} when vscale is {}", checked.join(" or "));
        (result.verdict, result.vacuous) = (Verdict::Bounded, false);
    } else if !result.vacuous && result.verdict == Verdict::Correct {
        result.reason.clear();
    }
    result
}
