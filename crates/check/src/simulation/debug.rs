#![allow(clippy::all)]
use llrefine_encode::operation::Computation;
use llrefine_ir::*;
use llrefine_kernel::simulation::{Fact, Node, NodeId, Simulation};
pub fn level() -> u32 {
    static L: std::sync::OnceLock<u32> = std::sync::OnceLock::new();
    *L.get_or_init(|| std::env::var("DBG").ok().and_then(|s| s.parse().ok()).unwrap_or(0))
}
fn id(n: NodeId) -> String {
    format!("{n:?}").replace("NodeId(", "").replace(')', "")
}
pub fn node(s: &Simulation<'_>, n: NodeId, d: u32) -> String {
    let g = &s.graph;
    let q = if g.is_single(n) { "" } else { "?" };
    let list = |xs: &[NodeId]| xs.iter().map(|&x| node(s, x, d.saturating_sub(1))).collect::<Vec<_>>().join(", ");
    let fl = |f: &Flags| {
        [
            (f.nsw, ".nsw"),
            (f.nuw, ".nuw"),
            (f.exact, ".ex"),
            (f.disjoint, ".dj"),
            (f.nneg, ".nneg"),
            (f.samesign, ".ss"),
            (f.inbounds, ".ib"),
        ]
        .iter()
        .filter(|x| x.0)
        .map(|x| x.1)
        .collect::<String>()
    };
    match g.node(n) {
        Node::Constant(c) => {
            g.as_integer(n).map_or_else(|| format!("{:?}", c.kind).chars().take(24).collect(), |v| v.to_string())
        }
        Node::Symbol { is_parameter, .. } => format!("{}{}{q}", if *is_parameter { "p" } else { "s" }, id(n)),
        _ if d == 0 => format!("n{}{q}", id(n)),
        Node::Apply(o, xs) => format!(
            "{}({})",
            match &g.operation(*o).computation {
                Computation::Attributes(a) => format!("attr{}{:?}", if a.nonnull { ".nonnull" } else { "" }, a.align),
                Computation::Instruction(op) => match op {
                    Op::Binary { op, flags, .. } => format!("{op:?}{}", fl(flags)),
                    Op::ICmp { predicate, flags, .. } => format!("{predicate:?}{}", fl(flags)),
                    Op::Cast { op, flags, .. } => format!("{op:?}{}:{}", fl(flags), g.ty(n)),
                    Op::Gep { flags, steps, .. } => format!(
                        "gep{}{:?}",
                        fl(flags),
                        steps
                            .iter()
                            .map(|s| match s {
                                GepStep::Field { offset, .. } => *offset as i64,
                                GepStep::Index { stride, .. } => -(stride.bytes as i64),
                            })
                            .collect::<Vec<_>>()
                    ),
                    Op::Call(c) => c.callee_name().unwrap().to_owned(),
                    op => format!("{op:?}").split([' ', '(']).next().unwrap().to_owned(),
                },
            },
            list(xs)
        ),
        Node::Outcome { of, .. } => format!("o{}:{}", id(n), node(s, *of, d)),
        Node::Join { selector, arms } => format!("J{}({})", id(*selector), list(arms)),
        Node::Load { memory, base, offset } => {
            format!("L{}[m{} {}+{}]", id(n), id(*memory), node(s, *base, d.saturating_sub(2)), *offset as i64)
        }
        _ => format!("m{}", id(n)),
    }
}
pub fn fact(s: &Simulation<'_>, f: &Fact, d: u32) -> String {
    let name = format!("{f:?}");
    let extra = match f {
        Fact::Among(_, c) => format!("{}{:?}", if c.is_complement { "!" } else { "" }, c.listed),
        Fact::Aligned(_, a) => a.to_string(),
        _ => String::new(),
    };
    format!(
        "{} {} {extra}",
        name.split([' ', '(']).next().unwrap(),
        f.nodes().iter().map(|&n| node(s, n, d)).collect::<Vec<_>>().join("  <=  ")
    )
}
