//! The meaning of one operation on its own, as terms over its operands.
//!
//! The operation is run as a function of one instruction, so it means here just what it means in a whole function.

use std::sync::Arc;
use std::time::{Duration, Instant};

use llrefine_ir::{
    Attributes, Block, Call, Constant, Function, Instruction, Local, Op, Operand, Type, ValueAttributes, ValueId,
};
use llrefine_semantics::Reading;
use llrefine_smt::{Term, TermMap, Terms};

pub use crate::calls::site::call_attributes;
use crate::calls::site::is_builtin;
use crate::memory::object;
use crate::value::{terms_of, with_terms};
use crate::{Lane, PairContext, Provenance, Settings, Side, Subject, Value, mark};

/// The bits that name the object of a pointer whose origin is not known.
pub const OBJECT_WIDTH: u32 = object::WIDTH - 1;

/// The most scalars in a value that holds a pointer.
const MOST_LANES: u64 = 64;

/// What an operation does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Computation {
    /// An instruction whose operands are numbered from zero, in the order written.
    Instruction(Op),
    /// The same with an `!fpmath`, which says how far off its result may be.
    Inexact(Op, llrefine_ir::Node),
    /// Passing the one operand through attributes such as `nonnull`.
    Attributes(ValueAttributes),
}

/// A computation with its types.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    /// What it does.
    pub computation: Computation,
    /// The type of each operand.
    pub operands: Vec<Type>,
    /// The type of the result.
    pub result: Type,
}

/// An operation's result and its undefined behavior, for any operands that are not sets.
pub struct Meaning {
    operands: Vec<Value>,
    result: Value,
    ub: Term,
}

impl Meaning {
    /// The meaning of an operation in `host`, where some operands are these constants.
    ///
    /// There is none if the operation makes a choice, is not modelled exactly, or leaves the first address space.
    pub fn new(
        t: &Terms,
        reading: &Reading<'_>,
        host: Subject<'_>,
        operation: &Operation,
        constants: &[Option<Arc<Constant>>],
    ) -> Option<Self> {
        (!matches!(operation.computation, Computation::Inexact(..))).then_some(())?;
        let function = alone(host.function, operation, constants);
        Self::of(t, reading, Subject { module: host.module, function: &function })
    }

    /// The same, for a function with no loop.
    pub(crate) fn of(t: &Terms, reading: &Reading<'_>, subject: Subject<'_>) -> Option<Self> {
        let context = context_of(t, reading, subject)?;
        let run = context.run_target().ok()?;
        let is_exact =
            run.approximations.is_empty() && run.unchecked_obligations.is_empty() && run.assumptions.is_empty();
        let is_pure = run.events.is_empty() && run.queries.is_empty() && context.choices(Side::Target).is_empty();
        let (result, ub) = (run.returns?.value, t.any(run.faults.iter().map(|fault| fault.0)));
        let is_closed = terms_of(&result).into_iter().chain([ub]).all(|term| t.marks(term) & !mark::INPUT == 0);
        (is_exact && is_pure && is_closed).then(|| Self { operands: context.arguments().to_vec(), result, ub })
    }

    /// Takes a pointer. The result is the first address of its object and the address past the end, and the undefined
    /// behavior is when no object can lie so.
    pub fn extent(t: &Terms, reading: &Reading<'_>, host: Subject<'_>) -> Option<Self> {
        let computation = Computation::Attributes(ValueAttributes::default());
        let function = alone(
            host.function,
            &Operation { computation, operands: vec![Type::Ptr(0)], result: Type::Ptr(0) },
            &[None],
        );
        let context = context_of(t, reading, Subject { module: host.module, function: &function })?;
        let (low, high) = context.extent(context.arguments()[0][0].provenance?.object);
        let ub = t.not(context.facts(t.ule(low, high)));
        Some(Self { operands: context.arguments().to_vec(), result: vec![Lane::defined(low), Lane::defined(high)], ub })
    }

    /// Whether computing it can be undefined behavior.
    pub fn may_fault(&self) -> bool {
        self.ub != Term::FALSE
    }

    /// The result for some operands, and when computing it is undefined behavior.
    pub fn apply(&self, t: &Terms, operands: &[Value]) -> (Value, Term) {
        let mut actual = TermMap::default();
        for (formal, given) in self.operands.iter().flatten().zip(operands.iter().flatten()) {
            actual.extend([(formal.bits, given.bits), (formal.poison, given.poison)]);
            if let Some((formal, given)) = formal.provenance.zip(given.provenance) {
                actual.insert(t.variables(&[formal.object], mark::INPUT)[0], t.trunc(given.object, OBJECT_WIDTH));
            }
        }
        let mut terms = t.substitute(&[terms_of(&self.result), vec![self.ub]].concat(), &actual);
        let ub = terms.pop().expect("the last term is the undefined behavior");
        (with_terms(&self.result, terms), ub)
    }
}

/// The provenance that [`OBJECT_WIDTH`] bits name. Zero is that of null.
pub fn provenance(t: &Terms, name: Term) -> Provenance {
    Provenance { object: t.zext(name, object::WIDTH), tags: t.zero(object::TAG_WIDTH) }
}

/// The name of the library function that a call is to.
pub fn library_name<'a>(caller: Subject<'a>, call: &Call, callee: &'a Function) -> Option<&'a str> {
    let is_known = crate::calls::library::known::known_attributes(caller.module, callee).is_some();
    (is_known && !callee.is_definition() && is_builtin(caller.function, call, Some(callee))).then_some(&callee.name)
}

fn context_of<'a>(t: &'a Terms, reading: &'a Reading<'a>, subject: Subject<'a>) -> Option<PairContext<'a>> {
    let is_foreign =
        |ty: &Type| ty.lane_count() > MOST_LANES || ty.lanes().iter().any(|it| matches!(it, Type::Ptr(1..)));
    if subject.function.locals.iter().any(|local| local.ty.holds_pointer() && is_foreign(&local.ty)) {
        return None;
    }
    // One instruction cannot take long, so it needs no deadline of its caller's.
    let settings = Settings { undef_inputs: false, ..Settings::new(Instant::now() + Duration::from_secs(3600)) };
    PairContext::new(t, reading, subject, subject, settings).ok()
}

/// A function that returns the operation's result. Of the host's attributes it keeps those that instructions consult.
fn alone(host: &Function, operation: &Operation, constants: &[Option<Arc<Constant>>]) -> Function {
    let count = operation.operands.len();
    let mut attributes = Attributes { parameters: vec![ValueAttributes::default(); count], ..Attributes::default() };
    attributes.function.null_pointer_is_valid = host.attributes.function.null_pointer_is_valid;
    attributes.function.strings.clone_from(&host.attributes.function.strings);
    let operand = |ValueId(index)| constants[index].clone().map_or(Operand::Value(ValueId(index)), Operand::Constant);
    let line = |result, op| Instruction { result, op, metadata: None, text: String::new() };
    let instructions = match &operation.computation {
        Computation::Instruction(op) | Computation::Inexact(op, _) => {
            let mut op = op.clone();
            for own in op.operands_mut() {
                if let Operand::Value(id) = *own {
                    *own = operand(id);
                }
            }
            vec![line(Some(ValueId(count)), op), line(None, Op::Return(Some(Operand::Value(ValueId(count)))))]
        }
        Computation::Attributes(constraints) => {
            attributes.result = constraints.clone();
            vec![line(None, Op::Return(Some(operand(ValueId(0)))))]
        }
    };
    let local = |ty: &Type| Local { name: "%operand".into(), ty: ty.clone() };
    Function {
        name: host.name.clone(),
        intrinsic: None,
        linkage: host.linkage,
        unnamed_addr: false,
        align: None,
        result: operation.result.clone(),
        parameter_count: count,
        variadic: false,
        attributes,
        personality: None,
        locals: operation.operands.iter().chain([&operation.result]).map(local).collect(),
        blocks: vec![Block { name: String::new(), instructions }],
        header: String::new(),
    }
}
