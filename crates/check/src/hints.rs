//! String attributes that have no meaning, and were probably meant to.

use std::collections::BTreeSet;

use llrefine_ir::{CARRIED, Class, Module, Namespace, Op};
use llrefine_semantics::Semantics;

/// The attribute with a meaning that is spelt most nearly like a string, if any is near.
fn nearest(key: &str, semantics: &Semantics) -> Option<String> {
    let modelled = |space: Namespace| space.entries().filter(|it| it.1 == Class::Modelled).map(|it| it.0);
    let keywords = modelled(Namespace::Attribute).chain(modelled(Namespace::LaterAttribute)).map(|it| (it, ""));
    let defined =
        semantics.definitions().map(|it| &*it.0.name).filter(|it| !llrefine_ir::Definition::KEYWORDS.contains(it));
    let strings = modelled(Namespace::StringAttribute).filter(|it| !it.ends_with('*'));
    let (key, most) = (key.to_lowercase(), (key.len() / 4).min(2));
    let mut all: Vec<(&str, &str)> = keywords.chain(strings.map(|it| (it, "\""))).collect();
    all.extend(defined.map(|it| (it, "\"")));
    let near = all.into_iter().filter(|it| it.0.len().abs_diff(key.len()) <= most);
    let ranked = near.map(|(name, quote)| (strsim::osa_distance(&key, &name.to_lowercase()), name, quote));
    ranked.filter(|it| it.0 <= most).min().map(|(_, name, quote)| format!("{quote}{name}{quote}"))
}

/// The hints about two functions of prepared modules, with their calls and callees.
pub(crate) fn about(functions: [(&Module, &String); 2], semantics: &Semantics) -> Vec<String> {
    // Each with whether it stands on a value, where a compiler seldom puts a string.
    let mut keys = BTreeSet::new();
    for (module, function) in functions.into_iter().filter_map(|(module, name)| Some((module, module.function(name)?)))
    {
        let calls =
            || function.instructions().filter_map(|it| if let Op::Call(call) = &it.op { Some(call) } else { None });
        let callees = calls().filter_map(|call| module.function(call.callee_name()?));
        let all = callees.chain([function]).map(|it| &it.attributes).chain(calls().map(|call| &call.attributes));
        for attributes in all {
            let (function, result, parameters) = (&attributes.function, &attributes.result, &attributes.parameters);
            keys.extend(function.strings.keys().map(|key| (key, false)));
            keys.extend(parameters.iter().chain([result]).flat_map(|it| it.strings.keys()).map(|key| (key, true)));
        }
    }
    let hint = |(key, is_on_value): (&String, bool)| {
        let is_meaningful =
            !is_on_value && key != "not_poison" && Namespace::StringAttribute.class(key) != Class::Fixed;
        if is_meaningful || key.starts_with(CARRIED) {
            return None;
        }
        match nearest(key, semantics) {
            Some(other) if other == format!("\"{key}\"") => Some(format!("{other} has no meaning where it stands")),
            Some(other) => Some(format!("\"{key}\" has no meaning; did you mean {other}?")),
            None => is_on_value.then(|| format!("\"{key}\" has no meaning; llrefine.toml can give it one")),
        }
    };
    keys.into_iter().filter_map(hint).collect::<BTreeSet<_>>().into_iter().collect()
}
