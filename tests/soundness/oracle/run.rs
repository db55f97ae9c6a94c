//! One run of a function, in a given world and with given choices for its freezes.

use super::arithmetic;
use super::value::Value;
use super::world::{CELLS, FIRST_ALLOCA, Fact, Question, World};
use crate::pairs::{Atom, Base, Callee, Function, Op, Operand, Promise, Statement, Type};

/// A call, or the return.
pub struct Event {
    pub callee: Option<Callee>,
    pub value: Value,
    pub epoch: u8,
    /// The visible cells that have been written in this epoch, with their contents.
    pub written: Vec<(u8, Value)>,
}

pub struct Behavior {
    pub events: Vec<Event>,
    /// Whether UB follows the events.
    pub is_undefined: bool,
}

/// Why a run stops.
enum Stop {
    Undefined,
    Returned(Value),
    /// A callee unwinds or never returns.
    Left,
    Asks(Question),
}

impl From<Question> for Stop {
    fn from(question: Question) -> Self {
        Self::Asks(question)
    }
}

struct Run<'a> {
    function: &'a Function,
    world: &'a World,
    cell: Type,
    /// What each freeze chooses, and how many choices it has. The run adds those that it meets first.
    choices: &'a mut Vec<(usize, usize)>,
    chosen: usize,
    work: &'a mut u64,
    locals: Vec<Value>,
    /// `None` stands for what the cell held at the start of the epoch.
    memory: [Option<Value>; CELLS as usize],
    epoch: u8,
    /// The cells below this are visible outside the function.
    visible: u8,
    events: Vec<Event>,
}

pub fn run(
    function: &Function,
    (world, cell): (&World, Type),
    choices: &mut Vec<(usize, usize)>,
    work: &mut u64,
) -> Result<Behavior, Question> {
    let mut memory = [None; CELLS as usize];
    memory[usize::from(FIRST_ALLOCA)..].fill(Some(Value::undef(cell)));
    let (locals, events) = (Vec::with_capacity(32), Vec::new());
    let mut run = Run {
        world,
        function,
        cell,
        choices,
        chosen: 0,
        work,
        locals,
        memory,
        epoch: 0,
        visible: FIRST_ALLOCA,
        events,
    };
    let returned = match run.enter().and_then(|()| run.block(&function.body)) {
        Ok(value) | Err(Stop::Returned(value)) => keep(function.result.1, value),
        stopped => stopped,
    };
    match returned {
        Ok(value) => run.synchronise(None, value),
        Err(Stop::Asks(question)) => return Err(question),
        Err(_) => {}
    }
    Ok(Behavior { events: run.events, is_undefined: matches!(returned, Err(Stop::Undefined)) })
}

/// Branches, addresses and `noundef` need a set with one member.
fn definite(value: Value) -> Result<u8, Stop> {
    if let Value::One(member) = value { Ok(member) } else { Err(Stop::Undefined) }
}

fn keep(promise: Promise, mut value: Value) -> Result<Value, Stop> {
    if let Some((low, high)) = promise.range
        && value.members().any(|member| member.wrapping_sub(low) >= high.wrapping_sub(low))
    {
        value = Value::Poison;
    }
    if promise.noundef { definite(value).map(Value::One) } else { Ok(value) }
}

impl Run<'_> {
    fn enter(&mut self) -> Result<(), Stop> {
        for (index, &(ty, promise)) in self.function.parameters.iter().enumerate() {
            self.locals.push(keep(promise, self.world.value(Fact::Parameter(index), ty)?)?);
        }
        self.check_dereferenceable()
    }

    /// `dereferenceable` holds until the function returns.
    fn check_dereferenceable(&self) -> Result<(), Stop> {
        for (index, _) in (0..).zip(&self.function.pointers).filter(|it| *it.1) {
            let first = self.world.address(Base::Argument(index))?;
            self.cell_at(Value::One(first))?;
            self.cell_at(Value::One(first + 1))?;
        }
        Ok(())
    }

    fn cell_at(&self, pointer: Value) -> Result<u8, Stop> {
        let cell = definite(pointer)?;
        if self.world.is_live(cell, self.epoch)? { Ok(cell) } else { Err(Stop::Undefined) }
    }

    fn operand(&self, operand: Operand) -> Result<Value, Stop> {
        Ok(match operand.atom {
            Atom::Local(id) => self.locals[id],
            Atom::Constant(bits) => Value::One(bits),
            Atom::Undef => Value::undef(operand.ty),
            Atom::Poison => Value::Poison,
            Atom::Base(base) => Value::One(self.world.address(base)?),
        })
    }

    fn define(&mut self, id: usize, value: Value) {
        if self.locals.len() <= id {
            self.locals.resize(id + 1, Value::Poison);
        }
        self.locals[id] = value;
    }

    fn block(&mut self, block: &[Statement]) -> Result<Value, Stop> {
        let mut value = Value::Poison;
        for statement in block {
            *self.work += 1;
            value = keep(statement.promise, self.statement(statement)?)?;
            self.define(statement.id, value);
        }
        Ok(value)
    }

    fn statement(&mut self, statement: &Statement) -> Result<Value, Stop> {
        let mut operands = [Value::One(0); 3];
        for (value, &operand) in operands.iter_mut().zip(&statement.operands) {
            *value = self.operand(operand)?;
        }
        let [first, second, third] = operands;
        let over_first = |each: &dyn Fn(u8) -> Value| first.members().map(each).reduce(Value::union);
        Ok(match statement.op {
            Op::Arithmetic(name) => self.arithmetic(name, statement, operands)?,
            Op::Select => over_first(&|test| if test == 1 { second } else { third }).unwrap_or(Value::Poison),
            Op::Freeze => self.freeze(if first == Value::Poison { Value::undef(statement.ty) } else { first }),
            Op::Cell(base) => {
                let start = self.world.address(base)?;
                over_first(&|index| Value::One(start + index)).unwrap_or(Value::Poison)
            }
            Op::Load => {
                let cell = self.cell_at(first)?;
                let initial = || self.world.value(Fact::Contents { cell, epoch: self.epoch }, self.cell);
                self.memory[usize::from(cell)].map_or_else(initial, Ok)?
            }
            Op::Store => *self.memory[usize::from(self.cell_at(second)?)].insert(first),
            Op::Call(callee) => self.call(callee, first, statement.ty)?,
            Op::Assume | Op::Require if first != Value::One(1) => return Err(Stop::Undefined),
            Op::ReturnIf if definite(first)? == 1 => return Err(Stop::Returned(second)),
            Op::If => self.block(&statement.blocks[usize::from(definite(first)? != 1)])?,
            Op::Loop { rotated } => self.repeat(statement, rotated, first, second)?,
            Op::Assume | Op::Require | Op::ReturnIf | Op::Yield => first,
        })
    }

    /// Each use of an undef value chooses afresh, so every combination of members is possible.
    fn arithmetic(&mut self, name: &str, statement: &Statement, mut operands: [Value; 3]) -> Result<Value, Stop> {
        let is_poison = operands.contains(&Value::Poison);
        if is_poison && !matches!(name, "udiv" | "sdiv" | "urem" | "srem") {
            return Ok(Value::Poison);
        }
        // Poison may be refined to any value, so a division is UB if it would be for one of them.
        operands.iter_mut().filter(|it| **it == Value::Poison).for_each(|it| *it = Value::undef(statement.ty));
        let mut result = is_poison.then_some(Value::Poison);
        for a in operands[0].members() {
            for b in operands[1].members() {
                for c in operands[2].members() {
                    *self.work += 1;
                    let value = arithmetic::apply(name, statement, [a, b, c]).ok_or(Stop::Undefined)?;
                    result = Some(result.map_or(value, |so_far| so_far.union(value)));
                }
            }
        }
        Ok(result.unwrap())
    }

    fn freeze(&mut self, set: Value) -> Value {
        if self.chosen == self.choices.len() {
            self.choices.push((0, set.members().count()));
        }
        self.chosen += 1;
        Value::One(set.members().nth(self.choices[self.chosen - 1].0).unwrap())
    }

    fn repeat(&mut self, statement: &Statement, rotated: bool, count: Value, mut value: Value) -> Result<Value, Stop> {
        for counter in u8::MIN.. {
            let goes_on = count.members().map(|count| Value::One(u8::from(counter < count))).reduce(Value::union);
            if (counter > 0 || !rotated) && definite(goes_on.unwrap_or(Value::Poison))? == 0 {
                break;
            }
            self.define(statement.id + 1, Value::One(counter));
            self.define(statement.id + 2, value);
            value = self.block(&statement.blocks[0])?;
        }
        Ok(value)
    }

    fn call(&mut self, callee: Callee, argument: Value, ty: Type) -> Result<Value, Stop> {
        let call = self.events.len();
        if callee == Callee::Note {
            self.events.push(Event { callee: Some(callee), value: argument, epoch: self.epoch, written: Vec::new() });
        } else {
            if callee == Callee::Capture {
                self.visible = FIRST_ALLOCA + 2;
            }
            self.synchronise(Some(callee), argument);
            self.check_dereferenceable()?;
            if !self.world.holds(Fact::Returns { call })? {
                return Err(Stop::Left);
            }
        }
        Ok(self.world.value(Fact::Result { call }, ty)?)
    }

    /// Shows the visible memory to the outside, which may then write all of it.
    fn synchronise(&mut self, callee: Option<Callee>, value: Value) {
        let written = (0..self.visible).filter_map(|cell| Some((cell, self.memory[usize::from(cell)].take()?)));
        self.events.push(Event { callee, value, epoch: self.epoch, written: written.collect() });
        self.epoch += 1;
    }
}
