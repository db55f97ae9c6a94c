//! The contents of memory, as a shared graph of writes. A read walks back until it knows the answer.

use std::rc::Rc;

use llrefine_smt::{Sort, Term};

use crate::tables::byte::Byte;
use crate::tables::log::{Data, Node, NodeId, Place, Reach, Snapshot};
use crate::tables::symbols::EnvironmentStep;
use crate::{PairContext, Role};

impl Data {
    pub fn size(&self, context: &PairContext<'_>) -> Term {
        match self {
            Self::Bytes(bytes) => context.size(bytes.len() as u64),
            Self::Fill { size, .. } | Self::Copy { size, .. } => *size,
        }
    }
}

impl PairContext<'_> {
    pub(crate) fn add_node(&self, node: Node) -> NodeId {
        let log = &mut *self.log.borrow_mut();
        *log.ids.entry(Rc::new(node)).or_insert_with_key(|node| {
            log.nodes.push(Rc::clone(node));
            NodeId(log.nodes.len() - 1)
        })
    }

    pub(crate) fn node(&self, id: NodeId) -> Rc<Node> {
        Rc::clone(&self.log.borrow().nodes[id.0])
    }

    pub(crate) fn merge_nodes(&self, condition: Term, then: NodeId, otherwise: NodeId) -> NodeId {
        match self.t.as_bool(condition) {
            _ if then == otherwise => then,
            Some(holds) => {
                if holds {
                    then
                } else {
                    otherwise
                }
            }
            None => self.add_node(Node::Merge { condition, then, otherwise }),
        }
    }

    pub(crate) fn advance(&self, place: Place, distance: Term) -> Place {
        let align = self.t.as_u64(distance).map_or(1, |distance| 1 << (distance | place.align).trailing_zeros());
        Place { position: self.t.add(place.position, distance), align, ..place }
    }

    pub(crate) fn read_snapshot(&self, snapshot: &Snapshot, distance: Term, count: usize) -> Vec<Byte> {
        let pick = |rest: Option<Vec<Byte>>, &(when, node, place): &(Term, NodeId, Place)| {
            let bytes = self.read(node, self.advance(place, distance), count);
            Some(rest.map_or_else(|| bytes.to_vec(), |rest| Byte::select_each(self.t, when, &bytes, &rest)))
        };
        snapshot.0.iter().rev().fold(None, pick).unwrap_or_else(|| vec![self.poison_byte(); count])
    }

    /// `count` bytes from a place.
    pub(crate) fn read(&self, node: NodeId, place: Place, count: usize) -> Rc<[Byte]> {
        if let Some(bytes) = self.log.borrow().reads.get(&(node, place, count)) {
            return Rc::clone(bytes);
        }
        let t = self.t;
        let positions = || (0..count as u64).map(|index| t.add(place.position, self.size(index)));
        let bytes: Rc<[Byte]> = match &*self.node(node) {
            Node::Supplied(environment_step) => {
                positions().map(|position| self.supplied_byte(environment_step, place.object, position)).collect()
            }
            Node::Uniform(byte) => vec![*byte; count].into(),
            Node::Table(table) => positions().map(|position| self.table_byte(table, position)).collect(),
            Node::OpaqueTable(table) => positions().map(|position| self.opaque_table_byte(*table, position)).collect(),
            Node::Free { previous, .. } => self.read(*previous, place, count),
            Node::Merge { condition, then, otherwise } => {
                Byte::select_each(t, *condition, &self.read(*then, place, count), &self.read(*otherwise, place, count))
                    .into()
            }
            Node::Write { previous, when, place: written, data } => {
                match t.and(*when, t.eq(place.object, written.object)) {
                    Term::FALSE => self.read(*previous, place, count),
                    same => self.overlay(*previous, place, self.hits(same, place, count, *written, data)),
                }
            }
            Node::Clobber { previous, environment_step, reaches } => {
                let hit = |position| {
                    let chosen = self.picks_byte(environment_step, "writes", place.object, position);
                    let written =
                        t.any(reaches.iter().map(|reach| t.and(self.covers(reach, place), t.or(reach.reads, chosen))));
                    if written == Term::FALSE {
                        Vec::new()
                    } else {
                        vec![(written, self.supplied_byte(environment_step, place.object, position))]
                    }
                };
                self.overlay(*previous, place, positions().map(hit).collect())
            }
        };
        self.log.borrow_mut().reads.insert((node, place, count), Rc::clone(&bytes));
        bytes
    }

    fn covers(&self, reach: &Reach, place: Place) -> Term {
        let t = self.t;
        let meant = reach.object.map_or(Term::TRUE, |object| t.eq(object, place.object));
        t.all([reach.writes, meant, t.is_zero(t.bvand(place.tags, reach.noalias_mask))])
    }

    /// For each byte of a read, the bytes of a write that it may be, and when.
    fn hits(&self, same: Term, place: Place, count: usize, written: Place, data: &Data) -> Vec<Vec<(Term, Byte)>> {
        let t = self.t;
        let distance = t.sub(place.position, written.position);
        if let (Data::Bytes(bytes), true) = (data, self.settings.cells) {
            // Two accesses that are both made of aligned cells overlap cell by cell.
            let cell = 1_usize << (place.align | written.align | count as u64 | bytes.len() as u64).trailing_zeros();
            if bytes.len() / cell <= 16 && t.as_const(distance).is_none() {
                let hit = |index: usize| {
                    let start = t.add(place.position, self.size((index - index % cell) as u64));
                    let meets = |from: usize| t.and(same, t.eq(start, t.add(written.position, self.size(from as u64))));
                    (0..bytes.len()).step_by(cell).map(|from| (meets(from), bytes[from + index % cell])).collect()
                };
                return (0..count).map(hit).collect();
            }
        }
        let offsets = (0..count as u64).map(|index| t.add(distance, self.size(index)));
        let covered: Vec<_> = offsets.map(|offset| (t.and(same, t.ult(offset, data.size(self))), offset)).collect();
        if covered.iter().all(|&(covered, _)| covered == Term::FALSE) {
            return vec![Vec::new(); count];
        }
        let bytes = match data {
            Data::Bytes(bytes) => covered.iter().map(|&(_, offset)| self.index_bytes(bytes, offset)).collect(),
            Data::Fill { byte, .. } => vec![*byte; count],
            Data::Copy { from, .. } => self.read_snapshot(from, distance, count),
        };
        covered.into_iter().zip(bytes).map(|((covered, _), byte)| vec![(covered, byte)]).collect()
    }

    fn overlay(&self, previous: NodeId, place: Place, hits: Vec<Vec<(Term, Byte)>>) -> Rc<[Byte]> {
        let certain = |hits: &Vec<(Term, Byte)>| hits.iter().find(|hit| hit.0 == Term::TRUE).map(|hit| hit.1);
        if let Some(bytes) = hits.iter().map(certain).collect() {
            return bytes;
        }
        let old = self.read(previous, place, hits.len());
        let conditions = |hits: &[(Term, Byte)]| hits.iter().map(|hit| hit.0).collect::<Vec<_>>();
        let mut bytes = Vec::new();
        for cell in hits.chunk_by(|one, other| conditions(one) == conditions(other)) {
            let cover = |old: Vec<Byte>, index: usize| {
                Byte::select_each(
                    self.t,
                    cell[0][index].0,
                    &cell.iter().map(|hits| hits[index].1).collect::<Vec<_>>(),
                    &old,
                )
            };
            bytes.extend((0..cell[0].len()).fold(old[bytes.len()..][..cell.len()].to_vec(), cover));
        }
        bytes.into()
    }

    /// The byte at an offset that is known to be in range, or else does not matter.
    pub(super) fn index_bytes(&self, bytes: &[Byte], offset: Term) -> Byte {
        let t = self.t;
        if let Some(offset) = t.as_u64(offset) {
            return usize::try_from(offset)
                .ok()
                .and_then(|offset| bytes.get(offset).copied())
                .unwrap_or_else(|| self.poison_byte());
        }
        match bytes {
            [] => self.poison_byte(),
            [first, rest @ ..] if rest.iter().all(|byte| byte == first) => *first,
            _ => {
                let bit = (bytes.len() - 1).ilog2();
                let (low, high) = bytes.split_at(1 << bit);
                match t.bit(offset, bit) {
                    Term::TRUE => self.index_bytes(high, offset),
                    Term::FALSE => self.index_bytes(low, offset),
                    set => Byte::select(t, set, self.index_bytes(high, offset), self.index_bytes(low, offset)),
                }
            }
        }
    }

    /// When one of the caller's objects is alive, according to a log of lifetimes.
    pub(crate) fn is_alive(&self, node: NodeId, object: Term) -> Term {
        if let Some(&alive) = self.log.borrow().alive.get(&(node, object)) {
            return alive;
        }
        let t = self.t;
        let alive = match &*self.node(node) {
            _ if self.is_shared_heap(object) == Term::FALSE => self.is_alive_on_entry(object),
            Node::Supplied(_) | Node::Uniform(_) | Node::Table(_) | Node::OpaqueTable(_) | Node::Write { .. } => {
                self.is_alive_on_entry(object)
            }
            Node::Merge { condition, then, otherwise } => {
                t.ite(*condition, self.is_alive(*then, object), self.is_alive(*otherwise, object))
            }
            Node::Free { previous, when, object: freed } => {
                t.and(self.is_alive(*previous, object), t.not(t.and(*when, t.eq(object, *freed))))
            }
            Node::Clobber { previous, environment_step, reaches } => {
                let meant =
                    |reach: &Reach| t.and(reach.writes, reach.object.map_or(Term::TRUE, |only| t.eq(only, object)));
                let freed = t.all([
                    self.is_shared_heap(object),
                    t.any(reaches.iter().map(meant)),
                    self.picks_to_free(environment_step, object),
                ]);
                t.and(self.is_alive(*previous, object), t.not(freed))
            }
        };
        self.log.borrow_mut().alive.insert((node, object), alive);
        alive
    }

    /// When the environment frees an object, if it may.
    pub(crate) fn picks_to_free(&self, environment_step: &EnvironmentStep, object: Term) -> Term {
        self.outcome(environment_step, "frees_object", Role::Rare, &[object], Sort::Bool)
    }
}
