//! A function in its module: what a replacement needs beyond a body that refines the source's.

use std::collections::BTreeSet;

use llrefine_encode::{is_library_function, promises_more};
use llrefine_ir::{Function, Linkage, Module, Op, References, Subject, ValueAttributes, change, named_by};
use llrefine_semantics::{Axis, Reading};
use llrefine_smt::{Term, Terms};

use crate::{Claim, Proof, Rejection};

/// Why the target cannot replace the source, whatever their bodies mean.
pub fn forbidden_change(source: Subject<'_>, target: Subject<'_>) -> Option<String> {
    if source.function.signature() != target.function.signature() {
        return Some("the signatures differ".into());
    }
    change::abi_change(source.function, target.function)
        .or_else(|| change::forbidden_change(source, target, is_library_function))
}

/// The IR loses nothing that has a meaning, so a function refines itself if all that it can reach is unchanged too.
pub fn identity(source: Subject<'_>, target: Subject<'_>) -> Option<Proof> {
    let is_same =
        change::is_unchanged(source, target, is_library_function) && forbidden_change(source, target).is_none();
    is_same.then(|| Proof::about(Claim::Replacement, [source, target]))
}

/// The definitions that a pair leads to, if every symbol that it leads to stands for the same thing on both sides, given
/// that those definitions refine their own sources.
pub fn shared_symbols(source: Subject<'_>, target: Subject<'_>) -> Option<BTreeSet<String>> {
    let modules = [source.module, target.module];
    let named: BTreeSet<_> = [source, target].iter().flat_map(|it| named_by(it.function)).collect();
    let changed = change::changed(modules, named.iter().copied(), is_library_function);
    let is_defined = |name: &str| modules.map(|module| module.function(name).map(Function::is_definition));
    let is_shared = |name: &&str| match is_defined(name) {
        // Only one side can name it.
        _ if modules.iter().any(|module| !module.symbols.contains_key(*name)) => true,
        [Some(true), Some(true)] => source.function.name == target.function.name,
        // Each direct call takes in its callee's attributes, apart from the convention.
        [Some(false), Some(false)] => {
            let [old, new] = modules.map(|module| module.function(name).map(|it| &it.attributes.convention));
            old == new && !References::new(target.module).is_address_taken(name)
        }
        _ => false,
    };
    let definitions = named.iter().chain(&changed).filter(|name| is_defined(name) == [Some(true); 2]);
    changed.iter().all(is_shared).then(|| definitions.map(|&name| name.to_owned()).collect())
}

/// A simulation's proof about a pair, which it has shown of a rewritten one with each symbol taken to mean the same on
/// both sides.
pub(crate) fn simulated(
    claim: Claim,
    originals: [Subject<'_>; 2],
    [source, target]: [Subject<'_>; 2],
) -> Option<Proof> {
    let mut proof = Proof::about(claim, originals);
    (proof.is_simulation, proof.opaque_bodies) = (true, shared_symbols(source, target)?);
    Some(proof)
}

/// The claims that the target's attributes add, which hold of its body on every input, each with the pair that it is
/// about. It fails if one of them cannot be checked.
pub fn added_claims<'m>(
    [source, target]: [Subject<'m>; 2],
    reading: &Reading<'_>,
) -> Result<Vec<(Claim, [Subject<'m>; 2])>, Rejection> {
    let [old, new] = [source, target].map(|subject| &subject.function.attributes.function);
    let is_recursive = || References::new(target.module).may_recur(&target.function.name);
    let parameters = || source.function.attributes.parameters.iter().zip(&target.function.attributes.parameters);
    let writable = |it: &ValueAttributes| u64::from(it.writable) * it.dereferenceable.max(it.dereferenceable_or_null);
    let slot = |it: &ValueAttributes| it.byval.map(|(_, natural)| it.align.unwrap_or(natural));
    let unchecked = [
        (parameters().any(|(old, new)| writable(new) > writable(old) && new.sret.is_none()), "writable"),
        (parameters().any(|(old, new)| slot(old) != slot(new)), "align"),
        // No run has an input that such a parameter rules out, and a speculated call may.
        (new.speculatable && !old.speculatable && parameters().any(|it| it.0.noundef), "speculatable"),
        (new.allockind.is_some() && new.allockind != old.allockind, "allockind"),
        (new.allocsize.is_some() && new.allocsize != old.allocsize, "allocsize"),
        (new.nocreateundeforpoison && !old.nocreateundeforpoison, "nocreateundeforpoison"),
        (new.mustprogress && !old.mustprogress && !new.willreturn && is_recursive(), "mustprogress"),
    ];
    if let Some((_, keyword)) = unchecked.into_iter().find(|claim| claim.0) {
        return Err(Rejection::Unchecked(format!("the target claims `{keyword}`, which is not checked")));
    }
    let may_be_replaced = matches!(target.function.linkage, Linkage::Equivalent | Linkage::Interposable);
    if may_be_replaced && promises_more(&source.function.attributes, &target.function.attributes) {
        return Err(Rejection::Unchecked(
            "the target adds attributes, and the linker may pick a body that lacks them".into(),
        ));
    }
    let mut claims = Vec::new();
    if new.speculatable && !old.speculatable {
        claims.push((Claim::Speculatable, [source, target]));
    }
    let is_mergeable = new.strings.contains_key("mergeable") && !old.strings.contains_key("mergeable");
    if is_mergeable && reading.of(Axis::MERGEABLE).repeats(&Terms::default(), Term::TRUE) != Term::FALSE {
        claims.push((Claim::Repeatable, [target, target]));
    }
    Ok(claims)
}

/// A replacement, from the proofs of refinement and of each added claim.
pub fn replacement(subjects: [Subject<'_>; 2], reading: &Reading<'_>, proofs: &[Proof]) -> Result<Proof, Rejection> {
    let ([source, target], mut proof) = (subjects, Proof::about(Claim::Replacement, subjects));
    forbidden_change(source, target).map_or(Ok(()), |change| Err(Rejection::Changed(change)))?;
    for (claim, pair) in added_claims(subjects, reading)?.into_iter().chain([(Claim::Refinement, subjects)]) {
        if claim == Claim::Repeatable && !llrefine_ir::keeps_to_itself(target, &source.function.name) {
            let words = "the target claims \"mergeable\", and what other code does between two calls is not modelled";
            return Err(Rejection::Unchecked(words.into()));
        }
        if claim == Claim::Repeatable && !crate::memo::keeps_calls_apart(target) {
            let words =
                "the target claims \"mergeable\", and a call with other arguments may change what a call relies on";
            return Err(Rejection::Unchecked(words.into()));
        }
        proof.rely_on(&Proof::about(claim, pair), proofs)?;
    }
    Ok(proof)
}

/// The two definitions with these names, if they have one type.
pub fn subjects<'m>(modules: [&'m Module; 2], names: [&str; 2]) -> Option<[Subject<'m>; 2]> {
    let subject = |side: usize| {
        let function = modules[side].function(names[side]).filter(|it| it.is_definition())?;
        Some(Subject { module: modules[side], function })
    };
    Some([subject(0)?, subject(1)?]).filter(|[old, new]| old.function.signature() == new.function.signature())
}

/// A private function runs only below its entry points, so it may change in any way that their proofs have followed.
/// An entry point that is not a pair has a verdict of its own, which is no proof while it can still be called.
pub fn through_callers(modules: [&Module; 2], name: &str, proofs: &[Proof]) -> Result<Proof, Rejection> {
    let mut proof = Proof::new(Claim::Replacement, modules, [name; 2]);
    let callers = llrefine_ir::entry_points(modules, name).ok_or(Rejection::Incomplete)?;
    // The modules may be excerpts, so a function that nothing calls counts as dead only once the target has emptied it.
    let is_emptied = |it: Subject<'_>| it.function.instructions().all(|it| it.op == Op::Unreachable);
    if callers.is_empty() && subjects(modules, [name; 2]).is_some_and(|[_, new]| !is_emptied(new)) {
        return Err(Rejection::Incomplete);
    }
    for pair in callers.into_iter().filter_map(|caller| subjects(modules, [caller; 2])) {
        proof.rely_on(&Proof::about(Claim::Replacement, pair), proofs)?;
    }
    check_private(modules, name, &proof.opaque_bodies).map(|()| proof)
}

/// A private function that refines its source in the context of its calls, given a simulation of each caller. A caller
/// that needs a context itself needs the same of its own callers. The calls are finitely deep, so a circle does no harm.
pub fn in_context(
    modules: [&Module; 2],
    name: &str,
    reading: &Reading<'_>,
    proofs: &[Proof],
) -> Result<Proof, Rejection> {
    let own @ [source, target] = subjects(modules, [name; 2]).ok_or(Rejection::Incomplete)?;
    forbidden_change(source, target).map_or(Ok(()), |change| Err(Rejection::Changed(change)))?;
    if !added_claims(own, reading)?.is_empty() {
        return Err(Rejection::Incomplete);
    }
    let (mut proof, references) = (Proof::about(Claim::Replacement, own), References::new(modules[1]));
    let simulations: Vec<_> = proofs.iter().filter(|it| it.is_simulation).cloned().collect();
    let (mut seen, mut pending) = (BTreeSet::from([name]), vec![name]);
    while let Some(next) = pending.pop() {
        let pair = subjects(modules, [next; 2]).ok_or(Rejection::Incomplete)?;
        if proof.rely_on(&Proof::about(Claim::Refinement, pair), &simulations).is_err() {
            proof.rely_on(&Proof::about(Claim::InContext, pair), &simulations)?;
            pending.extend(references.users(next).flatten().filter(|&caller| seen.insert(caller)));
        }
    }
    Ok(proof)
}

/// What runs of its callers cannot show about a private function, if they have left these bodies opaque.
pub fn check_private(modules: [&Module; 2], name: &str, opaque_bodies: &BTreeSet<String>) -> Result<(), Rejection> {
    // A run of one caller cannot show that the function is not entered again through another.
    let [old, new] = modules.map(|module| module.function(name).filter(|it| it.attributes.function.norecurse));
    if old.is_none() && new.is_some_and(|it| !llrefine_ir::is_plainly_not_recursive(modules[1], it)) {
        let words = "the target claims `norecurse`, which neither its callers nor its callees imply";
        return Err(Rejection::Unchecked(words.into()));
    }
    // Its signature and its ABI are its callers' affair, and all else that is fixed stays so.
    let subject =
        |module| Some(Subject { module, function: Module::function(module, name).filter(|it| it.is_definition())? });
    if let Some((source, target)) = subject(modules[0]).zip(subject(modules[1]))
        && let Some(change) = change::forbidden_change(source, target, is_library_function)
    {
        return Err(Rejection::Changed(change));
    }
    // A private callee has no verdict to lean on but this one.
    let is_public =
        |name: &str| modules[0].function(name).is_some_and(|it| it.is_definition() && it.linkage != Linkage::Internal);
    let skipped = opaque_bodies.iter().map(String::as_str).filter(|it| !is_public(it));
    match change::changed(modules, skipped, is_library_function).first() {
        Some(callee) => Err(Rejection::Changed(format!("the body of @{callee} was not followed"))),
        None => Ok(()),
    }
}

/// A definition may go if its linkage allows that and nothing uses it any more, or if it is `available_externally` and
/// becomes a declaration.
pub fn dropped(modules @ [source, target]: [&Module; 2], name: &str) -> Option<Proof> {
    let may_go = source.function(name)?.is_definition() && source.symbols[name].discardable;
    let is_gone = target.function(name).is_none() && References::new(target).users(name).next().is_none();
    // Such a body only shows the optimiser what another module defines.
    let is_declared = |new: &Function| {
        let (old, symbols) = (source.function(name), modules.map(|it| &it.symbols[name]));
        let [before, after] =
            symbols.map(|it| it.properties.iter().filter(|it| *it.0 != "linkage").collect::<Vec<_>>());
        symbols[0].properties.get("linkage").is_some_and(|it| it == "available_externally")
            && (new.is_definition(), new.linkage, before) == (false, Linkage::External, after)
            && old.is_some_and(|old| {
                (&old.attributes, old.signature(), old.align) == (&new.attributes, new.signature(), new.align)
            })
    };
    (may_go && (is_gone || target.function(name).is_some_and(is_declared)))
        .then(|| Proof::new(Claim::Replacement, modules, [name; 2]))
}

/// A new private function that is only ever called has no meaning of its own to keep. Its callers answer for it.
pub fn added(modules @ [source, target]: [&Module; 2], name: &str) -> Option<Proof> {
    let is_private = target.function(name)?.linkage == Linkage::Internal && target.symbols[name].section.is_empty();
    (is_private && !source.symbols.contains_key(name) && !References::new(target).is_address_taken(name))
        .then(|| Proof::new(Claim::Replacement, modules, [name; 2]))
}
