//! A generated function: the ways to grow it by one step, the ways to simplify it, and its text.

use std::collections::BTreeSet;

use super::grammar::{DECLARATIONS, Family, Form, Type};

/// The place of a flag or attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Slot {
    Input(usize),
    Result,
    Function,
    /// An instruction's number, and a slot of its template.
    Instruction(usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Operand {
    /// An input or a constant.
    Given(&'static str),
    /// The result of the instruction with this number.
    Value(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Instruction {
    /// It stays the same when an earlier instruction is deleted, so that both sides use the same names.
    number: usize,
    form: &'static Form,
    operands: Vec<Operand>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub family: &'static Family,
    marks: BTreeSet<(Slot, &'static str)>,
    body: Vec<Instruction>,
    returned: Operand,
}

impl Program {
    /// The function of a family that does nothing but return.
    pub fn root(family: &'static Family) -> Self {
        let mut root = Self { family, marks: BTreeSet::new(), body: Vec::new(), returned: Operand::Value(0) };
        root.returned = root.operands(family.result, 0)[0];
        root
    }

    /// What an operand of the instruction at a position can be: the latest value first, and the constants last.
    fn operands(&self, ty: Type, position: usize) -> Vec<Operand> {
        let inputs = self.family.inputs.iter().filter(|input| input.0 == ty).map(|it| Operand::Given(it.1));
        let results = self.body[..position].iter().filter(|earlier| earlier.form.result == Some(ty));
        let values = inputs.chain(results.map(|earlier| Operand::Value(earlier.number)));
        values.rev().chain(ty.constants().iter().copied().map(Operand::Given)).collect()
    }

    fn changed(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }

    /// Every function that has one more attribute, one more instruction at its end, or one other operand.
    pub fn growths(&self) -> impl Iterator<Item = Self> {
        let marked = self.free_marks().into_iter().map(|mark| self.changed(|it| _ = it.marks.insert(mark)));
        let longer = self.family.forms.iter().map(|form| self.followed_by(form));
        marked.chain(longer).chain(self.with_other_operand()).chain(self.with_other_result())
    }

    fn free_marks(&self) -> Vec<(Slot, &'static str)> {
        let family = self.family;
        let parameters = family.inputs.iter().enumerate().filter(|(_, (_, name))| name.starts_with('%'));
        let inner = self.body.iter().flat_map(|Instruction { number, form, .. }| {
            form.slots.iter().enumerate().map(|(index, &marks)| (Slot::Instruction(*number, index), marks))
        });
        let attributes = |ty: Type| family.value_attributes.unwrap_or(ty.attributes());
        let slots = parameters.map(|(index, (ty, _))| (Slot::Input(index), attributes(*ty)));
        let whole = [(Slot::Result, attributes(family.result)), (Slot::Function, family.function_attributes)];
        let keyword = |mark: &'static str| mark.split('(').next();
        let marks = slots.chain(whole).chain(inner).flat_map(|(slot, marks)| marks.iter().map(move |&it| (slot, it)));
        marks.filter(|new| !self.marks.iter().any(|old| old.0 == new.0 && keyword(old.1) == keyword(new.1))).collect()
    }

    fn followed_by(&self, form: &'static Form) -> Self {
        let number = self.body.len();
        let operand = |(index, &ty): (usize, &Type)| {
            // Two operands of one type differ where there are two values to give them.
            let options = self.operands(ty, number);
            let values = options.len() - ty.constants().len();
            options[form.operands[..index].iter().filter(|&&earlier| earlier == ty).count() % values.max(1)]
        };
        self.changed(|it| {
            it.body.push(Instruction {
                number,
                form,
                operands: form.operands.iter().enumerate().map(operand).collect(),
            });
            if form.result == Some(self.family.result) {
                it.returned = Operand::Value(number);
            }
        })
    }

    fn with_other_operand(&self) -> Vec<Self> {
        let mut found = Vec::new();
        for (position, instruction) in self.body.iter().enumerate() {
            for (index, &ty) in instruction.form.operands.iter().enumerate() {
                let others = self.operands(ty, position).into_iter().filter(|&it| it != instruction.operands[index]);
                found.extend(others.map(|other| self.changed(|it| it.body[position].operands[index] = other)));
            }
        }
        found
    }

    fn with_other_result(&self) -> impl Iterator<Item = Self> {
        let options = self.operands(self.family.result, self.body.len());
        options.into_iter().filter(|&other| other != self.returned).map(|other| self.changed(|it| it.returned = other))
    }

    /// What an optimiser might turn it into, or out of: the same less one attribute or instruction, with two neighbours
    /// swapped, or if it only returns a chosen operand, with another. A pointer result may always give way to null.
    pub fn simplifications(&self) -> Vec<Self> {
        let mut found: Vec<_> = self.marks.iter().map(|mark| self.changed(|it| _ = it.marks.remove(mark))).collect();
        for (position, instruction) in self.body.iter().enumerate() {
            let value = Operand::Value(instruction.number);
            let used = self.returned == value || self.body.iter().any(|later| later.operands.contains(&value));
            let stand_ins = instruction.form.result.filter(|_| used).map(|ty| self.operands(ty, position));
            found.extend(stand_ins.unwrap_or(vec![value]).into_iter().map(|other| self.without(position, other)));
        }
        for (position, pair) in self.body.windows(2).enumerate() {
            if !pair[1].operands.contains(&Operand::Value(pair[0].number)) && pair[0].form != pair[1].form {
                found.push(self.changed(|it| it.body.swap(position, position + 1)));
            }
        }
        if self.family.result == Type::Pointer && matches!(self.returned, Operand::Value(_)) {
            found.push(self.changed(|it| it.returned = Operand::Given("null")));
        }
        if self.body.is_empty() && self.returned != self.operands(self.family.result, 0)[0] {
            found.extend(self.with_other_result());
        }
        found
    }

    fn without(&self, position: usize, stand_in: Operand) -> Self {
        self.changed(|it| {
            let gone = it.body.remove(position).number;
            it.marks.retain(|&(slot, _)| !matches!(slot, Slot::Instruction(number, _) if number == gone));
            let uses = it.body.iter_mut().flat_map(|later| &mut later.operands).chain([&mut it.returned]);
            uses.filter(|operand| **operand == Operand::Value(gone)).for_each(|operand| *operand = stand_in);
        })
    }

    /// The marks in a slot, each after a space.
    fn marks_in(&self, slot: Slot) -> String {
        self.marks.iter().filter(|mark| mark.0 == slot).flat_map(|mark| [" ", mark.1]).collect()
    }

    fn uses_input(&self, index: usize) -> bool {
        let input = Operand::Given(self.family.inputs[index].1);
        self.returned == input
            || self.body.iter().any(|instruction| instruction.operands.contains(&input))
            || self.marks.iter().any(|mark| mark.0 == Slot::Input(index))
    }

    fn print(&self, name: &str, parameters: &[usize]) -> String {
        let family = self.family;
        let spell = |operand| match operand {
            Operand::Given(text) => text.to_owned(),
            Operand::Value(number) => format!("%v{number}"),
        };
        let parameter = |&index: &usize| {
            let (ty, name) = family.inputs[index];
            format!("{}{} {name}", ty.name(), self.marks_in(Slot::Input(index)))
        };
        let (ty, parameters) = (family.result.name(), Vec::from_iter(parameters.iter().map(parameter)).join(", "));
        let (result, function) = (self.marks_in(Slot::Result), self.marks_in(Slot::Function));
        let mut text = format!("define{result} {ty} @{name}({parameters}){function} {{\n");
        for &Instruction { number, form, ref operands } in &self.body {
            let mut line = form.template.replace('?', &number.to_string());
            for (index, &operand) in operands.iter().enumerate() {
                line = line.replace(&format!("${index}"), &spell(operand));
            }
            for index in 0..form.slots.len() {
                line = line.replace(&format!(" #{index}"), &self.marks_in(Slot::Instruction(number, index)));
            }
            if form.result.is_some() {
                line.insert_str(line.rfind("\n  ").map_or(0, |at| at + "\n  ".len()), &format!("%v{number} = "));
            }
            text.extend(["  ", &line.replace(" ,", ","), "\n"]);
        }
        text + &format!("  ret {ty} {}\n}}\n", spell(self.returned))
    }

    /// A module with this function as `@src`, and another of its family as `@tgt`.
    pub fn transform_into(&self, target: &Self) -> String {
        let inputs = self.family.inputs;
        let needed =
            |&index: &usize| inputs[index].1.starts_with('%') && (self.uses_input(index) || target.uses_input(index));
        let parameters: Vec<_> = (0..inputs.len()).rev().filter(needed).collect();
        let functions = format!("{}\n{}", self.print("src", &parameters), target.print("tgt", &parameters));
        let declarations = DECLARATIONS.iter().filter(|(name, _)| functions.contains(name));
        let declarations: String = declarations.flat_map(|(_, line)| [line, "\n"]).collect();
        if declarations.is_empty() { functions } else { format!("{declarations}\n{functions}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_generated_transform_is_valid_and_changes_something() {
        let grow = |level: &[Program]| level.iter().flat_map(Program::growths).collect::<Vec<_>>();
        let first = grow(&Vec::from_iter(super::super::grammar::FAMILIES.iter().map(Program::root)));
        for program in grow(&first).iter().chain(&first) {
            for simpler in program.simplifications() {
                assert_ne!(&simpler, program);
                let text = program.transform_into(&simpler);
                assert_eq!(llrefine_llvm::read(text.as_bytes(), "generated").err(), None, "{text}");
            }
        }
    }
}
