//! A loop's relation in words, for the report. A primed name is the target's.

use llrefine_ir::IntPredicate::{Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
use llrefine_kernel::simulation::Point;

use super::plan::{Bound, Form, Invariant, Key, Role};
use super::relation::State;
use super::walker::Walker;

impl Walker<'_, '_, '_> {
    /// What holds at a pair of cut points, apart from the equality of values with one name.
    pub fn describe(&self, at: [Point; 2], region: usize, entry: &State) -> Vec<String> {
        let plan = &self.lessons.plans[&at];
        let roles = plan.roles.iter().filter(|it| entry.contains_key(it.0)).filter_map(|(&key, role)| {
            if let Role::Combines(_, lanes) = role {
                return Some(format!("{} combines {} lanes", self.name(key), lanes.len()));
            }
            let Role::Follows(other, form) = role else { return None };
            let [own, other] = [key, *other].map(|it| self.name(it));
            match form {
                Form::Same if own.strip_suffix('\'') == Some(&other) => None,
                Form::Same => Some(format!("{own} = {other}")),
                Form::Cast(op) => Some(format!("{own} = {} {other}", format!("{op:?}").to_lowercase())),
                Form::Affine(_, ratio) => Some(format!("{own} moves {ratio} times as far as {other}")),
                Form::Apply(..) => Some(format!("{own} is computed from {other}")),
            }
        });
        let all = self.invariants(plan, at, region, entry);
        let is_implied = |invariant: &Invariant| match *invariant {
            Invariant::Compares(_, Uge, Bound::Constant(0)) => true,
            Invariant::Compares(key, predicate, bound) => {
                let stronger: &[_] = match predicate {
                    Ne => &[Slt, Sgt, Ult, Ugt],
                    Sle => &[Slt],
                    Sge => &[Sgt],
                    Ule => &[Ult],
                    Uge => &[Ugt],
                    _ => &[],
                };
                stronger.iter().any(|&it| all.contains(&Invariant::Compares(key, it, bound)))
            }
            Invariant::Strides(key, step) => all.contains(&Invariant::Strides(key, 2 * step)),
            Invariant::Tracks(.., widening) => widening.is_some(),
            Invariant::Defined(_) | Invariant::NotPoison(_) | Invariant::KeepsObject(_) => false,
            Invariant::ZeroWith(..) | Invariant::Remains(..) => false,
        };
        let facts = all.iter().filter(|it| !is_implied(it)).map(|invariant| match *invariant {
            Invariant::Defined(key) => format!("{} is defined", self.name(key)),
            Invariant::KeepsObject(key) => format!("{} stays with its object", self.name(key)),
            Invariant::NotPoison(key) => format!("{} is not poison", self.name(key)),
            Invariant::Tracks(key, leader, step, _) => {
                format!("{} moves {step} times as far as {}", self.name(key), self.name(leader))
            }
            Invariant::ZeroWith(key, other) => format!("{} is zero where {} is", self.name(key), self.name(other)),
            Invariant::Remains([key, end], laps) => {
                format!("{} is a multiple of {} iterations short of {}", self.name(key), laps.lanes, self.name(end))
            }
            Invariant::Strides(key, step) => format!("{} moves in steps of {step}", self.name(key)),
            Invariant::Compares(key, predicate, bound) => {
                let bound = match bound {
                    Bound::Constant(number) => number.to_string(),
                    Bound::Before(key) => format!("{} - 1", self.name(key)),
                    Bound::Length(_) => "the length".into(),
                    Bound::Value(key) => self.name(key),
                    Bound::Entry(key) => format!("{} on entry", self.name(key)),
                };
                format!("{} {} {bound}", self.name(key), format!("{predicate:?}").to_lowercase())
            }
        });
        roles.chain(facts).map(|it| format!("at %{}: {it}", self.shapes[0].label(at[0]))).collect()
    }

    fn name(&self, key: Key) -> String {
        match key {
            Key::Source(variable) => self.shapes[0].name(variable).to_owned(),
            Key::Target(variable) => format!("{}'", self.shapes[1].name(variable)),
            Key::Cell(load) => format!("what `{}` reads", self.shapes[0].text(load)),
            Key::Stored(_) => "what the source has stored".into(),
            Key::Laps => "the number of iterations".into(),
            Key::Covered(_) => "the number of bytes stored".into(),
            Key::Memory => "memory".into(),
            Key::Life => "what is alive".into(),
        }
    }
}
