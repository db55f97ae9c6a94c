//! The values that a loop carries: finding them, reading them, and replacing them by variables.

use llrefine_ir::{BlockId, Loop, Op, Operand, Type, ValueId};
use llrefine_smt::{Sort, Term, TermSet};

use super::{Arrival, Cut, Home, LoopPlan, Slot, SlotPlan};
use crate::encoder::Encoder;
use crate::memory::bytes::as_len;
use crate::memory::object::{self, TAG_WIDTH};
use crate::undef::Shape;
use crate::world::Result;
use crate::{Lane, Pointer, Provenance, Role, Side, Value};

/// The bits that pick one member of a set. No query looks at more than a few members.
const PICK_WIDTH: u32 = 16;

impl<'a> Encoder<'a, '_> {
    fn phis(&self, block: BlockId) -> impl Iterator<Item = ValueId> + use<'a> {
        let instructions = self.function().blocks[block.0].instructions.iter();
        instructions.take_while(|it| matches!(it.op, Op::Phi { .. })).filter_map(|phi| phi.result)
    }

    pub(super) fn find_slots(&mut self, info: &Loop, block: BlockId, plan: &LoopPlan) -> Result<Vec<Slot>> {
        let (function, nest) = (self.function(), &self.frame().nest);
        let is_carried = |value: &ValueId| nest.defined_in[value.0].is_some_and(|it| info.blocks.contains(&it));
        let mut slots = Vec::new();
        for value in nest.live_at(function, block).into_iter().filter(is_carried) {
            let (home, local) = (Home::Value(value), &function.locals[value.0]);
            let unchanged = || SlotPlan {
                home: home.clone(),
                variable: None,
                poison: false,
                looser: false,
                set: false,
                moves: false,
            };
            let plan = plan.slots.iter().find(|slot| slot.home == home).cloned().unwrap_or_else(unchanged);
            slots.push(Slot { plan, name: local.name.clone(), ty: local.ty.clone(), pointer: None });
        }
        for plan in &plan.slots {
            if let Some((pointer, name, ty)) = self.locate(info, &plan.home)? {
                slots.push(Slot { plan: plan.clone(), name, ty, pointer: Some(pointer) });
            }
        }
        Ok(slots)
    }

    /// The pointer, a name and the type of a slot in memory.
    fn locate(&mut self, info: &Loop, home: &Home) -> Result<Option<(Pointer, String, Type)>> {
        let (world, function) = (self.world, self.function());
        Ok(match home {
            Home::Value(_) => None,
            Home::Local(place, offset, ty) => {
                let allocation = world.objects.borrow().allocations[self.side as usize].get(*place).cloned();
                allocation.filter(|it| self.state.memory.local(it.index).is_some()).map(|it| {
                    let start = Pointer {
                        address: it.address,
                        object: world.allocation_id(it.index),
                        tags: self.t.zero(TAG_WIDTH),
                        space: 0,
                    };
                    let name =
                        if *offset == 0 { format!("*{}", it.name) } else { format!("*({} + {offset})", it.name) };
                    (start.at(self.t, *offset), name, ty.clone())
                })
            }
            Home::Stored(block, position) => {
                let Op::Store { value, pointer, .. } = &function.blocks[block.0].instructions[*position].op else {
                    return Ok(None);
                };
                let name = match pointer {
                    Operand::Value(id) => format!("*{}", function.locals[id.0].name),
                    Operand::Constant(_) => format!("*@{}", pointer.symbols().concat()),
                };
                let lane = self.before_loop(info, pointer, 0)?.map(|value| world.member_of(&value)[0]);
                lane.map(|lane| {
                    (self.resolve(world.pointer(lane, self.type_of(pointer))), name, self.type_of(value).clone())
                })
            }
        })
    }

    /// The value of an operand that is the same in every iteration.
    fn before_loop(&mut self, info: &Loop, operand: &'a Operand, depth: u32) -> Result<Option<Value>> {
        let Operand::Value(id) = operand else { return self.operand(operand).map(Some) };
        if self.frame().nest.defined_in[id.0].is_none_or(|block| !info.blocks.contains(&block)) {
            return self.operand(operand).map(Some);
        }
        let is_address = |op: &&Op| matches!(op, Op::Gep { .. } | Op::Cast { op: llrefine_ir::CastOp::BitCast, .. });
        let Some(op) = self.definition(operand).filter(is_address).filter(|_| depth < 4) else { return Ok(None) };
        for operand in op.operands() {
            match (self.before_loop(info, operand, depth + 1)?, operand) {
                (None, _) => return Ok(None),
                (value, Operand::Value(id)) => self.frame_mut().values[id.0] = value,
                (_, Operand::Constant(_)) => {}
            }
        }
        self.pure(op, self.type_of(operand)).map(Some)
    }

    /// Reads the slots, with control at the cut.
    pub(super) fn arrival(&mut self, slots: &[Slot], block: BlockId, phis: &[Value]) -> Result<Arrival> {
        let (world, step) = (self.world, self.run.steps.len());
        let mut arrival =
            Arrival { reach: self.reach, values: Vec::new(), lossy: Vec::new(), step, state: self.state.clone() };
        for slot in slots {
            let (value, lossy) = match (&slot.plan.home, slot.pointer) {
                (_, Some(pointer)) => {
                    let bytes = self.peek(pointer, as_len(world.layout.store_size(&slot.ty)), 1)?;
                    let value = world.value_of(&bytes, &slot.ty);
                    let lossy = world.bytes_differ(&bytes, &world.bytes_of(&value, &slot.ty));
                    (value, lossy)
                }
                (&Home::Value(id), None) => {
                    let known = self.phis(block).position(|phi| phi == id).map(|at| phis[at].clone());
                    let value = known.or_else(|| self.frame().values[id.0].clone());
                    (value.map_or_else(|| self.poison_value(&slot.ty), Ok)?, Term::FALSE)
                }
                (_, None) => unreachable!("a slot in memory has a pointer"),
            };
            arrival.values.push(value);
            arrival.lossy.push(lossy);
        }
        Ok(arrival)
    }

    /// Gives each slot that changes any value. Returns the values for the phis of the cut's block.
    pub(super) fn forget_slots(&mut self, cut: &mut Cut, block: BlockId, mut phis: Vec<Value>) -> Result<Vec<Value>> {
        for (index, slot) in cut.slots.clone().iter().enumerate() {
            let value = match slot.plan.variable {
                Some(number) => self.any_value(cut, index, number)?,
                None => cut.entry.values[index].clone(),
            };
            match (&slot.plan.home, slot.pointer) {
                (_, Some(pointer)) => {
                    let bytes = self.world.bytes_of(&value, &slot.ty);
                    self.write_bytes(pointer, bytes, 1);
                }
                (&Home::Value(id), None) => match self.phis(block).position(|phi| phi == id) {
                    Some(at) => phis[at].clone_from(&value),
                    None => self.define(id, value.clone()),
                },
                (_, None) => unreachable!("a slot in memory has a pointer"),
            }
            cut.head.values[index] = value;
        }
        Ok(phis)
    }

    fn any_value(&self, cut: &mut Cut, index: usize, number: usize) -> Result<Value> {
        let (t, world, slot) = (self.t, self.world, cut.slots[index].clone());
        let family = format!("loop{}.{}.{number}", cut.group, cut.ordinal);
        // A set is the image of any function.
        let pick = slot.plan.set.then(|| {
            let plain = world.named(format!("{family}.pick"), "pick", Sort::Bv(PICK_WIDTH), Role::Integer);
            world.shaped(Shape { plain, undef: vec![Term::TRUE] }, &mut TermSet::default())
        });
        let mut value = Vec::new();
        for (lane, scalar) in world.lanes(&slot.ty)?.into_iter().enumerate() {
            let mut any = |field: usize, aspect: &str, sort, role| {
                let key = format!("{family}.{lane}{aspect}");
                let variable = world.named(key.clone(), &format!("{}{aspect}", slot.name), sort, role);
                cut.variables.push((variable, index, lane, field));
                match pick.filter(|_| field != 1) {
                    None => variable,
                    Some(pick) => {
                        let is_set = world.named(format!("{family}.set"), "set", Sort::Bool, Role::Undef);
                        t.ite(is_set, world.observe(key, role, &[pick], sort), variable)
                    }
                }
            };
            let bits = any(0, "", Sort::Bv(world.layout.width(scalar)), crate::environment::role_of_type(scalar));
            let provenance = match cut.entry.values[index][lane].provenance {
                Some(_) if slot.plan.moves => Some(Provenance {
                    object: any(2, ".object", Sort::Bv(object::WIDTH), Role::Object),
                    tags: if world.survey.has_tags {
                        any(3, ".tags", Sort::Bv(TAG_WIDTH), Role::Rare)
                    } else {
                        t.zero(TAG_WIDTH)
                    },
                }),
                unchanged => unchanged,
            };
            let aspects =
                [(slot.plan.poison, ".poison"), (slot.plan.looser && self.side == Side::Source, ".source.poison")];
            let flags: Vec<_> =
                aspects.iter().filter(|it| it.0).map(|it| any(1, it.1, Sort::Bool, Role::Poison)).collect();
            value.push(Lane { bits, poison: t.any(flags), provenance });
        }
        Ok(value)
    }
}
