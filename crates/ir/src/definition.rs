//! Attributes that a user defines. Their uses are rewritten into modelled ones before a module is checked or run, so
//! the table of classes never sees them as fixed, and whatever compares attributes tells them apart.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::{
    Attributes, Condition, FunctionAttributes, Metadata, Module, Op, Operand, Type, ValueAttributes, add_function,
    add_value,
};

/// Where a value is tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A parameter, or an argument of a call.
    Argument,
    /// That of a function or a call.
    Result,
    /// What a load gives. The attribute is spelt as metadata there.
    Load,
}

/// What an attribute stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// The [`Condition::tests`], and where they apply.
    Condition(Arc<Module>, Vec<Place>),
    /// Another attribute: on a value, and on a function.
    Alias(Option<Box<ValueAttributes>>, Option<Box<FunctionAttributes>>),
    /// Whatever the hooks of an axis make of it.
    Outside,
    /// It is dropped.
    Nothing,
}

/// A string attribute, or `nonnull` or `align`, with its meaning.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Definition {
    pub name: Arc<str>,
    pub meaning: Meaning,
}

impl Definition {
    /// The attributes with a keyword that a condition may redefine.
    pub const KEYWORDS: [&str; 2] = ["nonnull", "align"];

    /// How it can be written on a value of some type. A number, if it needs one, is the least that says much.
    pub fn spelling(&self, ty: &Type, place: Place) -> Option<String> {
        let number = match &self.meaning {
            _ if Self::KEYWORDS.contains(&&*self.name) || *ty == Type::Void => return None,
            Meaning::Condition(tests, places) if places.contains(&place) => {
                let fits = |number: &Option<i128>| {
                    let (attribute, tests) = (Arc::clone(&self.name), Arc::clone(tests));
                    Condition { attribute, number: *number, tests }.test(ty.scalar()).is_some()
                };
                [None, Some(2)].into_iter().find(fits)?
            }
            Meaning::Alias(Some(alias), _) if place != Place::Load && may_stand(alias, ty, place) => None,
            Meaning::Outside if place != Place::Load => None,
            _ => return None,
        };
        Some(match (place, number) {
            (Place::Load, _) => {
                format!("!{} !{{{}}}", self.name, number.map_or_else(String::new, |it| format!("i64 {it}")))
            }
            (_, Some(number)) => format!("\"{}\"=\"{number}\"", self.name),
            (_, None) => format!("\"{}\"", self.name),
        })
    }

    /// How it can be written on a function.
    pub fn function_spelling(&self) -> Option<String> {
        matches!(self.meaning, Meaning::Alias(_, Some(_)) | Meaning::Outside).then(|| format!("\"{}\"", self.name))
    }

    /// Rewrites its use on a value, and says whether there is one. Where `is_passing`, `align` says how a value is passed.
    fn on_value(&self, it: &mut ValueAttributes, ty: &Type, place: Place, is_passing: bool) -> bool {
        let name = &*self.name;
        let text = match (&self.meaning, name) {
            (Meaning::Condition(_, places), _) if !places.contains(&place) => None,
            (Meaning::Alias(None, _), _) => None,
            (_, "nonnull") => std::mem::take(&mut it.nonnull).then(String::new),
            (_, "align") => it.align.take_if(|_| !is_passing && it.byval.is_none()).map(|align| align.to_string()),
            _ => it.strings.remove(name),
        };
        let Some(text) = text else { return false };
        let is_meant = match &self.meaning {
            Meaning::Condition(tests, _) => {
                let (attribute, tests, number) = (Arc::clone(&self.name), Arc::clone(tests), text.parse().ok());
                it.conditions.push(Condition { attribute, number, tests });
                text.is_empty() || number.is_some()
            }
            Meaning::Alias(Some(alias), _) if text.is_empty() && may_stand(alias, ty, place) => {
                add_value(it, alias);
                true
            }
            Meaning::Alias(..) => false,
            Meaning::Outside => it.outside.insert(name.to_owned(), text.clone()).is_none(),
            Meaning::Nothing => true,
        };
        it.unsupported.extend((!is_meant).then(|| format!("\"{name}\"=\"{text}\" on {ty}")));
        true
    }

    fn on_function(&self, it: &mut FunctionAttributes) -> bool {
        let name = &*self.name;
        if matches!(self.meaning, Meaning::Condition(..) | Meaning::Alias(_, None)) {
            return false;
        }
        let Some(text) = it.strings.remove(name) else { return false };
        match &self.meaning {
            Meaning::Alias(_, Some(alias)) if text.is_empty() => {
                add_function(it, alias);
                it.hidden_memory = [0, 1, 2].map(|index| it.hidden_memory[index].and(alias.hidden_memory[index]));
            }
            Meaning::Alias(..) => it.unsupported.extend([format!("\"{name}\"=\"{text}\"")]),
            Meaning::Outside => it.outside.extend([(name.to_owned(), text)]),
            Meaning::Condition(..) | Meaning::Nothing => {}
        }
        true
    }

    fn on_all<'t>(
        &self,
        it: &mut Attributes,
        (result, arguments): (&Type, impl Iterator<Item = &'t Type>),
        is_intrinsic: bool,
    ) -> bool {
        let is_used = self.on_function(&mut it.function) | self.on_value(&mut it.result, result, Place::Result, false);
        let parameters = it.parameters.iter_mut().zip(arguments);
        parameters.fold(is_used, |is_used, (own, ty)| is_used | self.on_value(own, ty, Place::Argument, is_intrinsic))
    }

    fn on_load(&self, metadata: &mut Metadata, ty: &Type) -> bool {
        if !matches!(&self.meaning, Meaning::Condition(_, places) if places.contains(&Place::Load)) {
            return false;
        }
        if let Some(node) = metadata.unmodelled.remove(&*self.name) {
            let text = match (node.operands().len(), node.integer(0)) {
                (0, _) => String::new(),
                (1, Some(number)) => number.to_string(),
                _ => "not a number".to_owned(),
            };
            metadata.value.strings = BTreeMap::from([(self.name.to_string(), text)]);
        }
        self.on_value(&mut metadata.value, ty, Place::Load, false)
    }
}

/// Whether LLVM would let an attribute stand on a value.
fn may_stand(alias: &ValueAttributes, ty: &Type, place: Place) -> bool {
    let none = ValueAttributes::default;
    let (noundef, not_poison, strings) = (alias.noundef, alias.not_poison, alias.strings.clone());
    let is_for_any_type = *alias == ValueAttributes { noundef, not_poison, strings, ..none() };
    let is_for_arguments = alias.nofree || (alias.access, alias.captures) != (none().access, none().captures);
    is_for_any_type || matches!(ty, Type::Ptr(_)) && (place == Place::Argument || !is_for_arguments)
}

impl Module {
    /// Gives attributes their meanings. An alias must come before the attribute that it stands for.
    pub fn define(&mut self, definitions: &[Definition]) {
        let mut used = BTreeSet::new();
        for definition in definitions {
            let mut is_used = false;
            for function in &mut self.functions {
                let (locals, is_intrinsic) = (&function.locals, function.intrinsic.is_some());
                let types = (&function.result, locals.iter().map(|it| &it.ty));
                is_used |= definition.on_all(&mut function.attributes, types, is_intrinsic);
                for instruction in function.blocks.iter_mut().flat_map(|it| &mut it.instructions) {
                    let ty = instruction.result.map_or(&Type::Void, |id| &locals[id.0].ty);
                    is_used |= match (&mut instruction.op, &mut instruction.metadata) {
                        (Op::Call(call), _) => {
                            let is_intrinsic = call.callee_name().is_some_and(|it| it.starts_with("llvm."));
                            let arguments = call.arguments.iter().map(|operand| match operand {
                                Operand::Value(id) => &locals[id.0].ty,
                                Operand::Constant(constant) => &constant.ty,
                            });
                            definition.on_all(&mut call.attributes, (ty, arguments), is_intrinsic)
                        }
                        (Op::Load { .. }, Some(metadata)) => definition.on_load(metadata, ty),
                        _ => false,
                    };
                }
            }
            used.extend(is_used.then(|| Arc::clone(&definition.name)));
        }
        self.defined = Some(used);
    }
}
