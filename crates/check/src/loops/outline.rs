//! What a loop looks like, for guessing which loop of the other side it corresponds to.

use std::collections::{BTreeMap, BTreeSet};

use llrefine_encode::induction::{LoopKey, Visit};
use llrefine_ir::{BlockId, Op, Region};

pub(super) struct Outline {
    pub key: LoopKey,
    /// How many instructions it has.
    pub size: usize,
    /// How many its function has.
    pub function_size: usize,
    /// The blocks that every iteration passes through, in order, with their names.
    pub waypoints: Vec<(BlockId, String)>,
    /// If it tests before it works, the block where the work begins.
    pub after_test: Option<BlockId>,
    /// The places of its stores.
    pub stores: Vec<(BlockId, usize)>,
    /// Whether it has no exit.
    pub is_endless: bool,
    /// Whether it certainly has no events.
    pub is_quiet: bool,
    /// Where it is written.
    pub place: (Vec<(BlockId, usize)>, BlockId),
    reach: llrefine_smt::Term,
    depth: usize,
    /// How often each name and each kind of instruction occurs.
    features: BTreeMap<String, usize>,
}

/// A name without what passes add when they copy it.
pub(super) fn stem(name: &str) -> &str {
    let name = name.trim_start_matches(['%', '*']);
    [".us", ".i", ".lver", ".epil", ".prol"].iter().fold(name, |name, suffix| {
        name.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix(suffix).unwrap_or(name)
    })
}

impl Outline {
    pub fn new(visit: &Visit<'_>) -> Self {
        let (function, nest, info) = (visit.function, &visit.nest, &visit.nest.loops[visit.key.index]);
        let (mut features, mut stores, mut size) = (BTreeMap::new(), Vec::new(), 0);
        for &block in &info.blocks {
            let mut names = vec![stem(&function.blocks[block.0].name).to_owned()];
            for (position, instruction) in function.blocks[block.0].instructions.iter().enumerate() {
                size += 1;
                names.extend(instruction.result.map(|id| stem(&function.locals[id.0].name).to_owned()));
                names.push(match &instruction.op {
                    Op::Call(call) => format!("@{}", call.callee_name().unwrap_or("")),
                    op => format!("{:?}", std::mem::discriminant(op)),
                });
                stores.extend(matches!(instruction.op, Op::Store { .. }).then_some((block, position)));
            }
            for name in names.into_iter().filter(|name| name.parse::<u32>().is_err()) {
                *features.entry(name).or_default() += 1;
            }
        }

        let mut instructions = info.blocks.iter().flat_map(|block| &function.blocks[block.0].instructions);
        let is_quiet = instructions.all(|instruction| match &instruction.op {
            Op::Load { mode, .. } | Op::Store { mode, .. } => {
                !mode.volatile && mode.ordering == llrefine_ir::Ordering::NotAtomic
            }
            Op::Call(_) | Op::AtomicRmw { .. } | Op::CmpXchg { .. } | Op::Fence { .. } => false,
            _ => true,
        });

        let blocks_of = |region: &Region| match *region {
            Region::Block(block) => BTreeSet::from([block]),
            Region::Loop(inner) => nest.loops[inner].blocks.clone(),
        };
        let places: BTreeMap<_, _> = info
            .body
            .iter()
            .enumerate()
            .flat_map(|(at, region)| blocks_of(region).into_iter().map(move |it| (it, at)))
            .collect();
        let (mut furthest, mut waypoints, mut after_test, mut has_tested) = (0, Vec::new(), None, false);
        let mut ends_with_test = false;
        for (at, region) in info.body.iter().enumerate() {
            if let (&Region::Block(block), true) = (region, furthest <= at) {
                waypoints.push((block, function.blocks[block.0].name.clone()));
                after_test = after_test.or(has_tested.then_some(block));
            }
            let successors: Vec<_> =
                blocks_of(region).iter().flat_map(|it| nest.successors[it.0].iter().copied()).collect();
            let leaves = successors.iter().any(|it| !places.contains_key(it));
            has_tested |= leaves;
            ends_with_test |= leaves && successors.contains(&info.header);
            let place = |to: &BlockId| if *to == info.header { Some(usize::MAX) } else { places.get(to).copied() };
            furthest = successors.iter().filter_map(place).fold(furthest, usize::max);
        }
        Self {
            key: visit.key.clone(),
            size,
            function_size: function.instructions().count(),
            waypoints,
            after_test: after_test.filter(|_| !ends_with_test),
            stores,
            place: (visit.key.calls.clone(), info.header),
            reach: visit.reach,
            is_endless: !has_tested,
            is_quiet,
            depth: nest.loops_around(info.header).count(),
            features,
        }
    }

    pub fn header(&self) -> &str {
        self.waypoints.first().map_or("", |header| &header.1)
    }

    /// How alike two loops are, from 0 to about 200.
    pub fn likeness(&self, other: &Self) -> usize {
        let shared: usize =
            self.features.iter().map(|(name, &count)| count.min(other.features.get(name).copied().unwrap_or(0))).sum();
        let all = self.features.values().chain(other.features.values()).sum::<usize>() - shared;
        let is_namesake = stem(self.header()) == stem(other.header()) && self.header().parse::<u32>().is_err();
        100 * shared / all.max(1)
            + 50 * usize::from(is_namesake)
            + 30 * usize::from(self.depth == other.depth)
            + 25 * usize::from(self.reach == other.reach)
    }
}
