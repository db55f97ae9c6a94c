//! The symbolic execution of one side: its position, and the ways to record what happens there.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Instant;

use llrefine_ir::{Function, Instruction, Module, Operand, Type};
use llrefine_semantics::extension::{Extension, Fresh};
use llrefine_smt::{Term, TermSet, Terms};

use crate::frame::Frame;
use crate::history::{Arrival, Descent, Memo, Promises};
use crate::memory::State;
use crate::memory::object::ANY;
use crate::stop::Result;
use crate::tables::log::NodeId;
use crate::value::any_poison;
use crate::{Assumption, Cause, CauseKind, ChoiceKind, Execution, Lane, PairContext, Pointer, Side, Step, Stop, Value};

pub(crate) type Message = std::borrow::Cow<'static, str>;

/// The most terms that one check may build.
const TERM_LIMIT: usize = 12_000_000;

pub(crate) struct Encoder<'a, 'r> {
    pub context: &'a PairContext<'a>,
    pub t: &'a Terms,
    pub side: Side,
    pub module: &'a Module,
    /// The target's execution, while the source is encoded.
    pub target: Option<&'r Execution<'a>>,
    pub partners: &'r [Option<usize>],
    /// When the current instruction runs.
    pub reach: Term,
    pub state: State,
    pub frames: Vec<Frame<'a>>,
    /// The call that made each frame but the first.
    pub descents: Vec<Descent>,
    pub run: Execution<'a>,
    /// The current instruction's place in the steps.
    pub step: usize,
    /// The contents of the constant globals read so far.
    pub tables: BTreeMap<u64, Option<NodeId>>,
    /// The placeholders that have been stored.
    pub stored_undefs: TermSet,
    /// The object of each pointer that has become a number, by that number.
    pub numbered: BTreeMap<Term, Term>,
    /// The next tag bit for a parameter of a callee.
    pub next_tag: u32,
    /// The results of `allocsize` calls to the environment, each with its size.
    pub sized_results: Vec<(Pointer, Term)>,
    /// When a callee may have made an object, and left in it a pointer of the function's own that no write shows.
    pub has_boxed: Term,
    pub callee_writes: Vec<crate::memory::written::CalleeWrite>,
    /// The results of calls that may be the address of an allocation, or else that in a parameter.
    pub returned_addresses: Vec<(Term, Option<usize>)>,
    /// Those of them that give no right to write.
    pub read_only_addresses: Vec<Term>,
    pub promises: Promises<'a>,
    pub memos: Vec<Memo<'a>>,
    pub arrivals: Vec<Arrival>,
    /// The axes from other crates that have a say, each with its state.
    pub extensions: Vec<Box<dyn Extension>>,
    pub nests: BTreeMap<&'a str, Rc<llrefine_ir::LoopNest>>,
}

impl<'a, 'r> Encoder<'a, 'r> {
    pub fn new(
        context: &'a PairContext<'a>,
        side: Side,
        target: Option<&'r Execution<'a>>,
        partners: &'r [Option<usize>],
    ) -> Self {
        let state = State::on_entry(context);
        let extensions = context.reading.extensions(&context.subjects.map(|it| it.module));
        Self {
            context,
            t: context.t,
            side,
            module: context.subject(side).module,
            target,
            partners,
            reach: Term::TRUE,
            run: Execution::new(state.memory.clone()),
            state,
            frames: Vec::new(),
            descents: Vec::new(),
            step: 0,
            tables: BTreeMap::new(),
            stored_undefs: TermSet::default(),
            next_tag: 0,
            sized_results: Vec::new(),
            callee_writes: Vec::new(),
            has_boxed: Term::FALSE,
            returned_addresses: Vec::new(),
            numbered: BTreeMap::new(),
            read_only_addresses: Vec::new(),
            promises: Promises::default(),
            memos: Vec::new(),
            arrivals: Vec::new(),
            extensions: extensions.into_iter().map(Fresh::fresh).collect(),
            nests: BTreeMap::new(),
        }
    }

    pub fn frame(&self) -> &Frame<'a> {
        self.frames.last().expect("a function is running")
    }

    pub fn frame_mut(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a function is running")
    }

    pub fn function(&self) -> &'a Function {
        self.frame().function
    }

    pub fn type_of(&self, operand: &'a Operand) -> &'a Type {
        match operand {
            Operand::Constant(constant) => &constant.ty,
            Operand::Value(_) => self.function().type_of(operand),
        }
    }

    /// The current instruction, unless a function is being entered.
    pub fn instruction(&self) -> Option<&'a Instruction> {
        self.run.steps.get(self.step).and_then(|step| step.instruction)
    }

    /// Starts a step, unless a limit has been reached.
    pub fn begin_step(&mut self, text: &'a str, instruction: Option<&'a Instruction>) -> Result<()> {
        self.step = self.run.steps.len();
        if self.step >= self.context.settings.step_limit || self.t.len() > TERM_LIMIT {
            return Err(Stop::Limit("the encoding is too large".into()));
        }
        if Instant::now() >= self.context.settings.deadline {
            return Err(Stop::Timeout);
        }
        let depth = u32::try_from(self.frames.len().saturating_sub(1)).unwrap_or(u32::MAX);
        let (causes, remarks) = (Vec::new(), Vec::new());
        self.run.steps.push(Step {
            reach: self.reach,
            text,
            instruction,
            function: self.function(),
            enters: None,
            depth,
            result: None,
            causes,
            remarks,
        });
        Ok(())
    }

    pub fn operand(&mut self, operand: &'a Operand) -> Result<Value> {
        match operand {
            Operand::Constant(constant) => self.constant(constant),
            Operand::Value(id) => match &self.frame().values[id.0] {
                Some(value) => Ok(value.clone()),
                // Its definition cannot have run, so neither can this use.
                None => self.poison_value(&self.function().locals[id.0].ty),
            },
        }
    }

    /// The operands of one instruction. Each is a separate use, so they share no undef choices.
    pub fn operand_list(&mut self, operands: impl IntoIterator<Item = &'a Operand>) -> Result<Vec<Value>> {
        let mut taken = TermSet::default();
        let apart = |operand| {
            let value = self.operand(operand)?;
            self.context.freshen_undef(value, &mut taken)
        };
        operands.into_iter().map(apart).collect()
    }

    pub fn operands<const N: usize>(&mut self, operands: [&'a Operand; N]) -> Result<[Value; N]> {
        Ok(self.operand_list(operands)?.try_into().expect("there is one value for each operand"))
    }

    /// Records undefined behavior for when any member of `condition` holds here.
    pub fn ub(&mut self, condition: Term, keyword: &'static str, message: impl Into<Message>) {
        if condition == Term::FALSE || self.reach == Term::FALSE {
            return;
        }
        let condition = self.t.and(self.reach, self.context.possibly(self.side, condition));
        self.fault_at(self.step, condition, keyword, message);
    }

    /// Records undefined behavior at any step so far. `condition` has no sets, and implies that the step runs.
    pub fn fault_at(&mut self, step: usize, condition: Term, keyword: &'static str, message: impl Into<Message>) {
        if condition != Term::FALSE {
            let message = message.into();
            self.run.faults.push((condition, step));
            self.run.steps[step].causes.push(Cause { kind: CauseKind::Ub, condition, keyword, message });
        }
    }

    /// Records why a result is poison, and gives `condition` back.
    pub fn poison(&mut self, condition: Term, keyword: &'static str, message: impl Into<Message>) -> Term {
        if condition != Term::FALSE {
            let message = message.into();
            self.run.steps[self.step].causes.push(Cause { kind: CauseKind::Poison, condition, keyword, message });
        }
        condition
    }

    /// [`Self::poison`] for a flag. The condition is built only if the flag is `set`.
    pub fn flag(
        &mut self,
        set: bool,
        keyword: &'static str,
        message: &'static str,
        condition: impl FnOnce(&Terms) -> Term,
    ) -> Term {
        if set { self.poison(condition(self.t), keyword, message) } else { Term::FALSE }
    }

    /// Notes that a counterexample in which `condition` holds here may be spurious.
    pub fn approximate(&mut self, condition: Term, why: impl Into<String>) {
        let some_member = self.t.or(self.context.member(condition), self.context.has_undef(&[condition]));
        let condition = self.t.and(self.reach, some_member);
        if condition != Term::FALSE {
            self.run.approximations.push((condition, why.into()));
        }
    }

    /// Notes that a promise may be broken when `condition` holds, though the model cannot tell. In the source that
    /// might excuse a counterexample, and in the target it stands in the way of a proof.
    pub fn unchecked_obligation(&mut self, condition: Term, why: impl Into<String>) {
        if self.side == Side::Source {
            return self.approximate(condition, why);
        }
        self.bar_proof(condition, why);
    }

    /// No proof stands while `condition` can hold here, on either side.
    pub fn bar_proof(&mut self, condition: Term, why: impl Into<String>) {
        let condition = self.t.and(self.reach, self.context.possibly(Side::Target, condition));
        if condition != Term::FALSE {
            self.run.unchecked_obligations.push((condition, why.into()));
        }
    }

    /// Neither a proof nor a counterexample rests on a run in which this holds.
    pub fn leave_open(&mut self, condition: Term, why: &'static str) {
        self.bar_proof(condition, why);
        self.approximate(condition, why);
    }

    pub fn assume(&mut self, assumption: Assumption) {
        self.run.assumptions.insert(assumption);
    }

    /// Says what the environment does when `condition` holds, for the story of a counterexample.
    pub fn remark(&mut self, condition: Term, words: impl FnOnce() -> String) {
        if condition != Term::FALSE {
            self.run.steps[self.step].remarks.push((condition, words()));
        }
    }

    /// See [`PairContext::choose`].
    pub fn choose(&self, kind: ChoiceKind, anchor: Term, usual: Term) -> Term {
        self.context.choose(self.side, kind, self.context.member(anchor), self.context.member(usual))
    }

    /// When a value is poison or has more than one member.
    pub fn ill_defined(&self, value: &[Lane]) -> Term {
        let poison = self.context.possibly(self.side, any_poison(self.t, value));
        self.t.any(value.iter().map(|lane| self.context.varies(self.side, lane.bits)).chain([poison]))
    }

    /// Makes it undefined behavior for the value to be poison or undef, and gives its one member.
    pub fn defined(&mut self, value: &[Lane], keyword: &'static str, message: &'static str) -> Value {
        self.ub(self.ill_defined(value), keyword, message);
        self.assumed_defined(value)
    }

    /// A value that is known to be neither poison nor undef.
    pub fn assumed_defined(&self, value: &[Lane]) -> Value {
        self.context.member_of(value).into_iter().map(|lane| Lane { poison: Term::FALSE, ..lane }).collect()
    }

    /// When undef decides which object a pointer means. Only one of them can hold its address.
    pub fn object_varies(&self, lane: Lane) -> Term {
        let (t, context) = (self.t, self.context);
        let Some(object) = lane.provenance.map(|it| it.object).filter(|&it| context.is_set(it)) else {
            return Term::FALSE;
        };
        let usual = context.member(object);
        let varies = context.varies(self.side, t.ite(context.is_object(object, ANY), usual, object));
        t.and(varies, t.not(context.is_object(usual, ANY)))
    }

    /// A pointer that is about to be accessed.
    pub fn accessed_pointer(&mut self, lane: Lane, ty: &Type) -> Pointer {
        let pointer = self.defined(&[lane], "", "the pointer is poison or undef")[0];
        self.ub(self.object_varies(lane), "", "the pointer's object is undef");
        self.context.pointer(pointer, ty)
    }

    /// [`Self::accessed_pointer`] for an operand.
    pub fn accessed_operand(&mut self, operand: &'a Operand) -> Result<Pointer> {
        let lane = self.operand(operand)?[0];
        Ok(self.accessed_pointer(lane, self.type_of(operand)))
    }

    /// A pointer operand, which must be well defined.
    pub fn pointer_operand(&mut self, operand: &'a Operand) -> Result<Pointer> {
        let value = self.operand(operand)?;
        let lane = self.defined(&value, "", "the pointer is poison or undef")[0];
        Ok(self.context.pointer(lane, self.type_of(operand)))
    }
}
