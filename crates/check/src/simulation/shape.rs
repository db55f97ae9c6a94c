//! What the search needs to know of one side's control flow.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use llrefine_encode::classify::number;
use llrefine_ir::{self as ir, BlockId, Op, Operand, Region};
use llrefine_kernel::simulation::{Effect, Input, Instruction, Point, Program, Variable};
use rustc_hash::FxHashMap;

/// How many blocks may lie between a branch and the loops that it chooses between.
const PREHEADER_DEPTH: usize = 7;

/// What one loop does, with the loops in it.
#[derive(Default)]
pub(super) struct LoopSummary {
    /// The rank of its last block.
    pub end: usize,
    pub assigned: BTreeSet<Variable>,
    pub loads: Vec<Point>,
    pub comparisons: Vec<Point>,
    pub writes: bool,
    pub frees: bool,
}

pub(super) struct Shape<'a> {
    pub program: Rc<Program<'a>>,
    /// Each block's place in an order in which only back edges go backwards, and a loop's blocks are together.
    pub rank: Vec<usize>,
    pub loops: Vec<LoopSummary>,
    /// The one step that assigns a variable, if it has just one.
    pub definitions: FxHashMap<Variable, Option<Point>>,
    pub load_count: usize,
    pub store_count: usize,
    /// Its calls that only compute, each counted once for each loop around it.
    pub looped_calls: usize,
    /// How many calls it has to `llvm.memset` and `llvm.memcpy`, and the same with each counted once for each loop around it.
    pub transfer_count: usize,
    pub looped_transfers: usize,
    /// How many effects of each kind the source could leave out.
    pub dispensable: BTreeMap<Option<String>, usize>,
}

/// The callee of a dispensable effect. An `alloca` has none.
pub(super) fn kind_of(effect: &Effect) -> Option<String> {
    if let Op::Call(call) = &effect.op { call.callee_name().map(str::to_owned) } else { None }
}

impl<'a> Shape<'a> {
    pub fn new(program: Rc<Program<'a>>) -> Self {
        let mut shape = Self {
            rank: vec![0; program.blocks.len()],
            loops: program.nest.loops.iter().map(|_| LoopSummary::default()).collect(),
            definitions: FxHashMap::default(),
            load_count: 0,
            store_count: 0,
            looped_calls: 0,
            transfer_count: 0,
            looped_transfers: 0,
            dispensable: BTreeMap::new(),
            program: Rc::clone(&program),
        };
        shape.number(&program.nest.body, &mut 0);
        for (block, steps) in program.blocks.iter().enumerate().map(|(index, steps)| (BlockId(index), steps)) {
            for (step, (instruction, _)) in steps.iter().enumerate() {
                shape.record(Point { block, step }, instruction);
            }
        }
        shape
    }

    fn number(&mut self, regions: &[Region], next: &mut usize) {
        for &region in regions {
            match region {
                Region::Block(block) => (self.rank[block.0], *next) = (*next, *next + 1),
                Region::Loop(index) => {
                    self.number(&Rc::clone(&self.program).nest.loops[index].body, next);
                    self.loops[index].end = *next - 1;
                }
            }
        }
    }

    fn record(&mut self, point: Point, instruction: &Instruction) {
        let copied = || instruction.edges().iter().flat_map(|edge| edge.copies.iter().map(|copy| (edge.to, copy.0)));
        if let Some(result) = instruction.result() {
            self.definitions.entry(result).and_modify(|it| *it = None).or_insert(Some(point));
        }
        self.definitions.extend(copied().map(|(_, variable)| (variable, None)));
        self.load_count += usize::from(matches!(instruction, Instruction::Load { .. }));
        self.store_count += usize::from(matches!(instruction, Instruction::Store { .. }));
        self.transfer_count += usize::from(matches!(instruction, Instruction::Effect(it) if it.is_plain_transfer));
        if let Instruction::Effect(effect) = instruction
            && effect.is_dispensable
        {
            *self.dispensable.entry(kind_of(effect)).or_default() += 1;
        }
        let position = self.program.blocks[point.block.0][point.step].1;
        let compares = matches!(self.program.function.blocks[point.block.0].instructions[position].op, Op::ICmp { .. });
        for index in self.program.nest.loops_around(point.block) {
            let (summary, blocks) = (&mut self.loops[index], &self.program.nest.loops[index].blocks);
            summary.assigned.extend(
                copied().filter(|copy| blocks.contains(&copy.0)).map(|copy| copy.1).chain(instruction.result()),
            );
            match instruction {
                Instruction::Load { .. } => summary.loads.push(point),
                Instruction::Apply { .. } if compares => summary.comparisons.push(point),
                Instruction::Store { .. } => summary.writes = true,
                Instruction::Effect(effect) => {
                    self.looped_transfers += usize::from(effect.is_plain_transfer);
                    self.looped_calls += usize::from(effect.repeats.is_some());
                    (summary.writes, summary.frees) = (true, summary.frees || effect.may_free)
                }
                _ => {}
            }
        }
    }

    /// Whether a step comes from a call to `llvm.memset` or `llvm.memcpy`.
    pub fn is_within_transfer(&self, point: Point) -> bool {
        let rest = &self.program.blocks[point.block.0][point.step..];
        let mut own = rest.iter().take_while(|step| step.1 == rest[0].1);
        own.any(|step| matches!(&step.0, Instruction::Effect(it) if it.is_plain_transfer))
    }

    /// The phis of a loop's header, each with the value that a back edge gives it.
    pub fn back_copies(&self, region: usize) -> impl Iterator<Item = (Variable, Input)> {
        let own = &self.program.nest.loops[region];
        let edges = own.blocks.iter().filter_map(|it| self.program.blocks[it.0].last()).flat_map(|it| it.0.edges());
        edges.filter(|it| it.to == own.header).flat_map(|it| it.copies.iter().copied())
    }

    /// How many steps lie in loops.
    pub fn looped_steps(&self) -> usize {
        self.program
            .blocks
            .iter()
            .zip(&self.program.nest.loop_of)
            .filter(|it| it.1.is_some())
            .map(|it| it.0.len())
            .sum()
    }

    /// The innermost loop around a point.
    pub fn loop_at(&self, point: Point) -> Option<usize> {
        self.program.nest.loop_of[point.block.0]
    }

    /// How many steps a loop has.
    pub fn length(&self, region: usize) -> usize {
        self.program.nest.loops[region].blocks.iter().map(|it| self.program.blocks[it.0].len()).sum()
    }

    pub fn is_header(&self, point: Point) -> bool {
        point.step == 0 && self.loop_at(point).is_some_and(|it| self.program.nest.loops[it].header == point.block)
    }

    pub fn jumps_to_header(&self, block: BlockId) -> bool {
        matches!(self.program.nest.successors[block.0][..], [to] if to != block && self.is_header(Point { block: to, step: 0 }))
    }

    /// The headers of the loops whose back edges are all from branches on constants that lead elsewhere.
    pub fn spent_headers(&self) -> impl Iterator<Item = Point> {
        let leaves = |block: &BlockId, header| match self.program.function.blocks[block.0].instructions.last() {
            Some(ir::Instruction {
                op: Op::Branch { condition: it @ Operand::Constant(_), then, otherwise }, ..
            }) => *(if number(it) == Some(1) { then } else { otherwise }) != header || number(it).is_none(),
            last => matches!(last.map(|it| &it.op), Some(Op::Switch { value: Operand::Constant(_), .. })),
        };
        let spent = self.program.nest.loops.iter().enumerate().filter(move |(index, own)| {
            own.blocks.iter().filter(|it| self.is_latch(**it, *index)).all(|it| leaves(it, own.header))
        });
        spent.map(|it| Point { block: it.1.header, step: 0 })
    }

    /// Whether a block lies in a loop.
    pub fn is_within(&self, block: BlockId, index: usize) -> bool {
        (self.rank[self.program.nest.loops[index].header.0]..=self.loops[index].end).contains(&self.rank[block.0])
    }

    /// Whether a block is a few jumps or branches before the header of a loop that it is not in.
    pub fn leads_to_loop(&self, block: BlockId) -> bool {
        let mut reached = vec![block];
        (0..PREHEADER_DEPTH).any(|_| {
            let found = reached.iter().any(|&block| self.is_header(Point { block, step: 0 }));
            let onward = |&from: &BlockId| {
                self.program.nest.successors[from.0].iter().filter(move |to| self.rank[to.0] > self.rank[from.0])
            };
            reached = reached.iter().flat_map(onward).copied().take(PREHEADER_DEPTH * 4).collect();
            found
        })
    }

    pub fn is_latch(&self, block: BlockId, index: usize) -> bool {
        self.program.nest.successors[block.0].contains(&self.program.nest.loops[index].header)
    }

    /// Whether a block can leave its innermost loop.
    pub fn is_exiting(&self, block: BlockId) -> bool {
        let nest = &self.program.nest;
        nest.loop_of[block.0].is_some_and(|index| nest.successors[block.0].iter().any(|&to| !self.is_within(to, index)))
    }

    /// Whether each back edge of a loop comes from a block that can leave it instead.
    pub fn tests_last(&self, index: usize) -> bool {
        self.program.nest.loops[index]
            .blocks
            .iter()
            .all(|&block| !self.is_latch(block, index) || self.is_exiting(block))
    }

    /// For a loop that tests at its header and not last, where it goes on.
    pub fn after_test(&self, index: usize) -> Option<Point> {
        let (nest, header) = (&self.program.nest, self.program.nest.loops[index].header);
        let block = *nest.successors[header.0].iter().find(|it| nest.loop_of[it.0] == Some(index))?;
        (nest.successors[header.0].len() == 2 && self.is_exiting(header) && !self.tests_last(index))
            .then_some(Point { block, step: 0 })
    }

    pub fn label(&self, point: Point) -> &str {
        &self.program.function.blocks[point.block.0].name
    }

    /// The instruction that a step comes from.
    pub fn text(&self, point: Point) -> &str {
        &self.program.function.blocks[point.block.0].instructions[self.program.blocks[point.block.0][point.step].1].text
    }

    pub fn name(&self, variable: Variable) -> &str {
        self.program.function.locals.get(variable.0).map_or("a slot", |local| &local.name)
    }
}
