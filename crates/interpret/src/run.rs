//! A run from its start to its end.

use llrefine_ir::{Instruction, Op, Type};

use crate::bits::{low64, small};
use crate::host::{Datum, Host, Key, Traced};
use crate::instructions::control::Flow;
use crate::machine::{Config, Frame, Machine, Program};
use crate::memory::objects::{Backing, Byte, Kind, Memory, Object};
use crate::outcome::{Ending, Run};
use crate::rules::Rules;
use crate::show::Printer;
use crate::stop::{Result, unmodelled};
use crate::value::{Member, Scalar, Value};
use crate::world::World;

/// Who calls the function.
pub enum Caller<'a> {
    /// Nobody: the module is a whole program. These are the lanes of the arguments, one after another.
    Arguments(&'a [Datum]),
    /// The C runtime, which gives `main` this name and no other argument.
    Runtime(&'a str),
    /// The rest of a program, which the host makes up as it is needed.
    World(&'a mut World),
}

impl<'m> Program<'m> {
    /// Runs the definition at a position in the module.
    pub fn run(
        &self,
        function: usize,
        caller: Caller<'_>,
        rules: &Rules<'_>,
        config: Config,
        host: &mut dyn Host,
    ) -> Run<'m> {
        let module = self.module;
        let (world, given, name) = match caller {
            Caller::Arguments(given) => (None, given, None),
            Caller::Runtime(name) => (None, &[][..], Some(name)),
            Caller::World(world) => (Some(world), &[][..], None),
        };
        let mut machine = Machine {
            module,
            program: self,
            rules,
            host,
            world,
            config,
            frame: Frame::new(module, small(function)),
            callers: Vec::new(),
            memory: Memory::new(module.layout.big_endian),
            permissions: Default::default(),
            tags: Default::default(),
            symbols: Default::default(),
            shared: Default::default(),
            queried: Vec::new(),
            overwritten: Default::default(),
            // Above the world's symbols, and where pointers are wide enough, above its foreign objects too.
            next_address: if module.layout.pointer(0).width < 48 { 1 << 30 } else { 7 << 44 },
            events: Vec::new(),
            writes: Vec::new(),
            exception: None,
            epoch: 0,
            steps: 0,
            checkpoint: 0,
            latitude: None,
            has_tied_lanes: false,
        };
        let mut arguments = Vec::new();
        let ending = machine.arguments(given, name).and_then(|values| {
            arguments.clone_from(&values);
            machine.start(values)
        });
        let frames = [&machine.frame].into_iter().chain(machine.callers.iter().rev());
        let stack = frames.map(|frame| frame.site).collect();
        let writes = machine.take_writes();
        let Machine { events, queried, memory, steps, latitude, .. } = machine;
        Run {
            ending: ending.unwrap_or_else(|stop| Ending::Stops(*stop)),
            stack,
            arguments,
            events,
            queried,
            writes,
            memory,
            steps,
            latitude,
        }
    }
}

impl<'m> Machine<'m, '_> {
    fn arguments(&mut self, given: &[Datum], name: Option<&str>) -> Result<Vec<Value>> {
        if self.world.is_none() {
            self.open_streams()?;
        }
        let mut lanes = name.map(|name| self.command_line(name)).transpose()?.unwrap_or_default().into_iter();
        let (mut given, mut values) = (given.iter(), Vec::new());
        for (index, parameter) in self.frame.function.parameters().iter().enumerate() {
            let mut value = Value::new();
            for (lane, (ty, width)) in self.lanes(&parameter.ty)?.into_iter().enumerate() {
                value.push(match (lanes.next(), given.next()) {
                    (Some(scalar), _) => scalar,
                    (_, Some(datum)) => self.datum(datum, width)?,
                    _ => self.input(&Key::Argument { index, lane }, ty, Some(lane), false)?,
                });
            }
            values.push(value);
        }
        Ok(values)
    }

    /// A new object that holds some bytes.
    fn holding(&mut self, name: &'m str, bytes: &[Byte]) -> Result<Member> {
        let pointer = self.allocate(Object::new(Kind::Variable, name, bytes.len() as u64, 16, Backing::Zero))?;
        self.write_bytes(pointer.provenance.object, low64(pointer.bits), bytes).map(|()| pointer)
    }

    /// `argc`, `argv` and `envp`.
    fn command_line(&mut self, name: &str) -> Result<Vec<Scalar>> {
        let name: Vec<_> = name.bytes().chain([0]).map(Byte::Bits).collect();
        let name = self.holding("argv[0]", &name)?;
        let [first, null] = [name.into(), Scalar::default()].map(|it: Scalar| self.encode(&Type::Ptr(0), &[it]));
        let null = null?;
        Ok(vec![
            1.into(),
            self.holding("argv", &[&first?[..], &null].concat())?.into(),
            self.holding("envp", &null)?.into(),
        ])
    }

    /// Makes `stdout` and `stderr` point to themselves, which is how the library tells them apart.
    fn open_streams(&mut self) -> Result<()> {
        for name in ["stdout", "stderr"] {
            if self.module.globals.get(name).is_some_and(|it| it.initializer.is_none() && it.size >= Some(8)) {
                let pointer = self.symbol(name)?;
                let bytes = self.encode(&Type::Ptr(0), &[pointer.into()])?;
                self.write_bytes(pointer.provenance.object, low64(pointer.bits), &bytes)?;
            }
        }
        match self.module.globals.get("llvm.global_ctors").or(self.module.globals.get("llvm.global_dtors")) {
            Some(list) if list.size != Some(0) => unmodelled(format!("@{}", list.name)),
            _ => Ok(()),
        }
    }

    fn start(&mut self, mut arguments: Vec<Value>) -> Result<Ending> {
        if self.rules.is_extended(self.module) {
            return unmodelled("the hooks of an axis from another crate");
        }
        let function = self.frame.function;
        for ((value, parameter), attributes) in
            arguments.iter_mut().zip(function.parameters()).zip(&function.attributes.parameters)
        {
            if self.constrain(&parameter.ty, value, attributes)? {
                return unmodelled("an argument that makes the caller skip the call");
            }
        }
        self.push(self.frame.site.function, None, arguments)?;
        loop {
            self.spend(1)?;
            let (site, function) = (self.frame.site, self.frame.function);
            let instruction = &function.blocks[site.block as usize].instructions[site.index as usize];
            match self.execute(instruction) {
                Ok(Flow::Next(value)) => self.define(instruction, value),
                flow => {
                    // An `invoke` that has returned is traced with its result.
                    if self.config.trace && !matches!((&flow, &instruction.op), (Ok(Flow::Jump(_)), Op::Call(_))) {
                        let depth = self.callers.len() - usize::from(matches!(flow, Ok(Flow::Entered)));
                        self.host.traced(&Traced { site, depth, value: None, poison: None });
                    }
                    if let Some(ending) = self.follow(flow?)? {
                        return Ok(ending);
                    }
                }
            }
        }
    }

    /// Passes control on, through as many frames as need be.
    #[inline]
    fn follow(&mut self, mut flow: Flow) -> Result<Option<Ending>> {
        loop {
            let outcome = match flow {
                Flow::Entered => return Ok(None),
                Flow::Jump(block) => return self.jump(block).map(|()| None),
                Flow::Next(value) => {
                    self.define(self.frame.site.instruction(self.module), value);
                    return Ok(None);
                }
                Flow::Return(value) => Ok(value),
                Flow::Resume(exception) => Err(exception),
                Flow::Throw(exception) => match &self.frame.site.instruction(self.module).op {
                    Op::Call(call) if call.invoke.is_some() => {
                        self.exception = Some(exception);
                        return call.invoke.map_or(Ok(()), |(_, pad)| self.jump(pad)).map(|()| None);
                    }
                    _ => Err(exception),
                },
            };
            let call = self.frame.call;
            flow = match (self.pop(outcome)?, call) {
                (Ok(value), None) => return Ok(Some(Ending::Returns(value))),
                (Err(exception), None) => return Ok(Some(Ending::Unwinds(exception.into()))),
                (Ok(value), Some(call)) => self.finish_call(self.frame.site.instruction(self.module), call, value)?,
                (Err(exception), Some(_)) => Flow::Throw(exception),
            };
        }
    }

    /// Gives the running instruction its result, and moves on to the next.
    #[inline]
    pub(crate) fn define(&mut self, instruction: &'m Instruction, value: Value) {
        if self.config.trace {
            self.trace(instruction, &value);
        }
        if let Some(id) = instruction.result {
            self.frame.values[id.0] = value;
        }
        self.frame.site.index += 1;
    }

    #[cold]
    fn trace(&mut self, instruction: &'m Instruction, value: &Value) {
        let (site, printer) = (self.frame.site, Printer { memory: &self.memory, world: self.world.as_deref() });
        let shown = instruction.result.map(|id| printer.value(&self.frame.function.locals[id.0].ty, value));
        let poison = value.iter().filter_map(Scalar::origin).find(|it| it.site == Some(site)).map(|it| it.cause);
        self.host.traced(&Traced { site, depth: self.callers.len(), value: shown.as_deref(), poison });
    }
}
