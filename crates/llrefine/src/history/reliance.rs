//! Whose verdict rests on whose, and until when.

use std::collections::{HashMap, HashSet};

use super::item::Name;
use super::timeline::History;

/// A step that has no proof, and the symbol that it is about.
pub type Taint = (usize, Name);

/// A symbol's step matters to each symbol that leads to it at that step or later. So a callee that is broken and then
/// inlined counts against its caller, and one that is broken after its last call has gone does not.
#[derive(Default)]
pub struct Reliance {
    /// For each symbol, the earliest taint that it rests on. An earlier step reaches wherever a later one does.
    taints: HashMap<Name, Taint>,
}

impl Reliance {
    /// Takes in a group of symbols, which lead only to each other and to those of earlier groups. Each edge has a user,
    /// what it uses, and the last step at which it does. Each seed is a taint, and a symbol that rests on it directly.
    pub fn settle(&mut self, edges: &[(&Name, &Name, usize)], mut seeds: Vec<(Taint, Name)>) {
        let mut users = HashMap::<_, Vec<_>>::new();
        for &(user, used, until) in edges {
            users.entry(used).or_default().push((user, until));
            seeds.extend(self.taints.get(used).filter(|it| it.0 <= until).map(|it| (it.clone(), user.clone())));
        }
        seeds.sort_unstable();
        for (taint, first) in &seeds {
            let mut pending = vec![first];
            while let Some(name) = pending.pop() {
                if !self.taints.contains_key(name) {
                    self.taints.insert(name.clone(), taint.clone());
                    let users = users.get(name).into_iter().flatten();
                    pending.extend(users.filter(|&&(_, until)| taint.0 <= until).map(|&(user, _)| user));
                }
            }
        }
    }

    pub fn taint(&self, name: &str) -> Option<&Taint> {
        self.taints.get(name)
    }
}

/// The symbols that these lead to in any state, themselves included, but for those that have been reached before.
pub fn reach<'h>(history: &'h History, mut pending: Vec<&'h Name>, reached: &mut HashSet<&'h Name>) -> Vec<&'h Name> {
    let mut found = Vec::new();
    while let Some(name) = pending.pop() {
        if reached.insert(name) {
            found.push(name);
            pending.extend(history.versions(name).flat_map(|(item, _)| item.mentions.keys()));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_counts_against_those_that_still_lead_to_its_symbol() {
        let [leaf, early, late, outer]: [Name; 4] = ["leaf", "early", "late", "outer"].map(Name::from);
        let mut reliance = Reliance::default();
        reliance.settle(&[(&early, &leaf, 4), (&late, &leaf, 5)], vec![((5, leaf.clone()), leaf.clone())]);
        reliance.settle(&[(&outer, &early, 9), (&outer, &late, 7), (&outer, &outer, 9)], Vec::new());
        let taints = [&leaf, &early, &late, &outer].map(|name| reliance.taint(name).map(|taint| taint.0));
        assert_eq!(taints, [Some(5), None, Some(5), Some(5)]);
    }
}
