//! The text of a pair from which some parts have gone.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::listing::{Line, Listing, names, renamed, split};

/// Something that can go. Lines go by their numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// A terminator, which gives way to a return.
    Exit(usize),
    /// One of the two successors of a branch.
    Edge(usize, usize),
    Instruction(usize),
    /// The metadata of an instruction.
    Attachments(usize),
    /// The attributes of the parameter with this name.
    Parameter(String),
    /// An attribute of the function.
    Attribute(String),
}

/// The blocks that a terminator names.
fn successors(text: &str) -> Vec<&str> {
    names(text, b"%").into_iter().filter(|it| text[..it.start].ends_with("label ")).map(|it| &text[it]).collect()
}

/// Everything that can go, in stages, of which the earlier take away more.
pub fn parts(listings: &[Listing; 2]) -> [Vec<Part>; 4] {
    let mut stages: [IndexSet<Part>; 4] = Default::default();
    for listing in listings {
        for (last, others) in listing.blocks.iter().filter_map(|it| it[1..].split_last()) {
            stages[0].insert(Part::Exit(last.number));
            stages[1]
                .extend((0..2).filter(|_| last.text.starts_with("br i1 ")).map(|side| Part::Edge(last.number, side)));
            stages[2].extend(others.iter().map(|it| Part::Instruction(it.number)));
        }
        stages[3].extend(listing.lines().filter(|it| it.text.contains(", !")).map(|it| Part::Attachments(it.number)));
        stages[3].extend(listing.parameters.iter().map(|[name, ..]| Part::Parameter(name.clone())));
        stages[3].extend(listing.attributes.iter().cloned().map(Part::Attribute));
    }
    stages.map(Vec::from_iter)
}

fn instructions(listing: &Listing, block: &[Line], gone: &HashSet<Part>) -> Vec<String> {
    let text = |line: &Line| match line.text.split_once(", !") {
        Some((bare, _)) if gone.contains(&Part::Attachments(line.number)) => bare.to_owned(),
        _ => line.text.clone(),
    };
    let mut lines: Vec<_> =
        block[1..].iter().filter(|it| !gone.contains(&Part::Instruction(it.number))).map(text).collect();
    let (number, last) = (block[block.len() - 1].number, lines.len() - 1);
    if gone.contains(&Part::Exit(number)) {
        lines[last] = if listing.result == "void" {
            "ret void".into()
        } else {
            format!("ret {} zeroinitializer", listing.result)
        };
    } else if let Some(side) =
        (0..2).find(|&side| gone.contains(&Part::Edge(number, side)) && lines[last].starts_with("br i1 "))
    {
        lines[last] = format!("br label {}", successors(&lines[last])[1 - side]);
    }
    lines
}

/// The blocks that can still be reached, by name, with each run of them joined.
fn blocks(listing: &Listing, gone: &HashSet<Part>) -> IndexMap<String, Vec<String>> {
    let named = |block: &Vec<Line>| (block[0].name.clone().unwrap_or_default(), instructions(listing, block, gone));
    let mut blocks: IndexMap<_, _> = listing.blocks.iter().map(named).collect();
    let mut entries: HashMap<_, Vec<String>> = blocks.keys().take(1).map(|name| (name.clone(), Vec::new())).collect();
    let mut pending: Vec<_> = entries.keys().cloned().collect();
    while let Some(name) = pending.pop() {
        for next in blocks[&name].last().map_or_else(Vec::new, |it| successors(it)) {
            pending.extend((!entries.contains_key(next)).then(|| next.to_owned()));
            entries.entry(next.to_owned()).or_default().push(name.clone());
        }
    }
    blocks.retain(|name, _| entries.contains_key(name));
    let is_phi = |line: &str| line.contains(" = phi ");
    for (name, lines) in &mut blocks {
        for line in lines.iter_mut().filter(|it| is_phi(it)) {
            let (start, list) = line.split_at(line.find("[ ").unwrap_or(0));
            let is_kept = |entry: &&str| entries[name].iter().any(|from| entry.ends_with(&format!(", {from} ]")));
            *line = format!("{start}{}", split(list, ',').into_iter().filter(is_kept).collect::<Vec<_>>().join(", "));
        }
    }
    let mut index = 0;
    while let Some((name, lines)) = blocks.get_index(index) {
        let next = lines.last().and_then(|it| it.strip_prefix("br label "));
        let is_joinable = |next: &&str| *next != name && entries.get(*next).is_some_and(|it| it.len() == 1);
        let Some(next) = next.filter(is_joinable).filter(|next| !is_phi(&blocks[*next][0])).map(str::to_owned) else {
            index += 1;
            continue;
        };
        let (name, rest) = (name.clone(), blocks.shift_remove(&next).unwrap_or_default());
        blocks[&name].pop();
        blocks[&name].extend(rest);
        for line in blocks.values_mut().flatten().filter(|it| is_phi(it)) {
            *line = renamed(line, |it| (it == next).then_some(&*name));
        }
        index = blocks.get_index_of(&name).unwrap_or(0);
    }
    blocks
}

/// What a function needs of the rest of its module, in the order written.
fn needed<'l>(listing: &'l Listing, function: &str) -> Vec<&'l str> {
    const SIGILS: &[u8] = b"@!%$";
    let head = |item: &'l str| {
        names(item, if item.starts_with("de") { b"@" } else { SIGILS }).into_iter().next().map(|it| &item[it])
    };
    let items: HashMap<_, _> = listing.others.iter().filter_map(|it| Some((head(it)?, it.as_str()))).collect();
    let (mut found, mut pending) = (HashSet::new(), vec![function]);
    while let Some(text) = pending.pop() {
        let mentioned = names(text, SIGILS).into_iter().filter_map(|it| items.get(&text[it]).copied());
        pending.extend(mentioned.filter(|item| found.insert(*item)));
    }
    let is_needed = |item: &&str| {
        found.contains(item) || item.starts_with("target ") || item.starts_with('$') && function.contains("comdat")
    };
    listing.others.iter().map(String::as_str).filter(is_needed).collect()
}

/// The two modules.
pub fn render(listings: &[Listing; 2], gone: &HashSet<Part>) -> [String; 2] {
    let bodies = listings.each_ref().map(|listing| {
        let blocks = blocks(listing, gone);
        let mut text = String::new();
        for (name, lines) in &blocks {
            text.extend((blocks.len() > 1).then(|| format!("{}:\n", &name[1..])));
            text.extend(lines.iter().flat_map(|line| ["  ", line, "\n"]));
        }
        text
    });
    let used: HashSet<_> = bodies.iter().flat_map(|body| names(body, b"%").into_iter().map(|it| &body[it])).collect();
    let is_lost = |line: &&Line| gone.contains(&Part::Instruction(line.number));
    let lost = listings.iter().flat_map(Listing::lines).filter(is_lost);
    let lost: IndexSet<_> = lost
        .filter_map(|it| Some(format!("{} {}", it.ty, it.name.as_deref().filter(|name| used.contains(name))?)))
        .collect();
    [0, 1].map(|side| {
        let listing = &listings[side];
        let parameters = listing.parameters.iter().filter_map(|[name, ty, whole]| {
            match gone.contains(&Part::Parameter(name.clone())) {
                true => used.contains(&**name).then(|| format!("{ty} {name}")),
                false => Some(format!("{whole} {name}")),
            }
        });
        let parameters = parameters.chain(lost.iter().cloned()).collect::<Vec<_>>().join(", ");
        let attributes = listing.attributes.iter().filter(|it| !gone.contains(&Part::Attribute((*it).clone())));
        let attributes: String = attributes.flat_map(|it| [" ", it]).collect();
        let function = format!("{}({parameters}){attributes} {{\n{}}}\n", listing.start, bodies[side]);
        needed(listing, &function).into_iter().flat_map(|it| [it, "\n"]).chain([function.as_str()]).collect()
    })
}
