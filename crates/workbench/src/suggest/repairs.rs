//! The edits that might make an incorrect transform correct.

use llrefine_ir::{Definition, Local, Type};
use llrefine_report::{Action, Change};

use super::text::{Body, Edit, Line};

/// The flags and attributes that only add poison, UB or latitude, so that the code means no less without them.
const PROMISES: &str = "nsw nuw exact disjoint nneg samesign inbounds nusw nnan ninf nsz arcp contract afn reassoc fast \
    tail nonnull noundef \"not_poison\" range nofpclass dereferenceable dereferenceable_or_null noalias captures \
    readnone readonly writeonly returned writable initializes dead_on_unwind dead_on_return memory nounwind willreturn \
    noreturn mustprogress norecurse nocallback nosync nofree speculatable nocreateundeforpoison \"mergeable\"";

/// The intrinsics whose last argument says that some input gives poison.
const POISON_SWITCHES: [&str; 3] = ["@llvm.abs.", "@llvm.ctlz.", "@llvm.cttz."];

/// Every way to drop one promise from a line of the target.
pub fn drops(line: &Line, defined: &[&Definition]) -> Vec<Edit> {
    let words = line.words();
    let mut edits = Vec::new();
    for (index, (range, word)) in words.iter().enumerate() {
        let with_next = words.get(index + 1).map_or(range.clone(), |(next, _)| range.start..next.end);
        let mut replace = |range: std::ops::Range<usize>, text: &str| {
            let old = line.text[range.clone()].trim_start_matches([',', ' ']);
            let description = match text {
                "" => format!("drop `{old}` from the target"),
                _ => format!("weaken `{old}` to `{text}` in the target"),
            };
            edits.push(line.edit(Action::Drop, description, range, text));
        };
        let after_comma = line.text[..range.start].ends_with(", ");
        match *word {
            "align" if !after_comma => replace(with_next.start - 1..with_next.end, ""),
            "align" if line.is(&["load", "store"]) && &line.text[with_next.clone()] != "align 1" => {
                replace(with_next, "align 1");
            }
            "true" if POISON_SWITCHES.iter().any(|name| line.text.contains(name)) => replace(range.clone(), "false"),
            kind if kind.starts_with('!') && after_comma => replace(with_next.start - 2..with_next.end, ""),
            word if defined.iter().any(|it| word.split('=').next() == Some(&format!("\"{}\"", it.name))) => {
                replace(range.start - 1..range.end, "");
            }
            word if PROMISES.split(' ').any(|promise| promise == word) => replace(range.start - 1..range.end, ""),
            _ => {}
        }
    }
    edits
}

/// A `freeze` of a value before one line, which these lines then use in its place.
fn freeze(local: &Local, before: &Line, users: &[&Line], description: String) -> Edit {
    let Local { name, ty } = local;
    let frozen = name.strip_suffix('"').map_or_else(|| format!("{name}.fr"), |open| format!("{open}.fr\""));
    // A name cannot start with a digit unless it is all digits.
    let frozen = if name[1..].starts_with(|c: char| c.is_ascii_digit()) { frozen.replace('%', "%v") } else { frozen };
    let line = format!("{frozen} = freeze {ty} {name}");
    let mut splices = vec![before.splice(0..0, &format!("  {line}\n"))];
    for user in users {
        splices.extend(user.uses(name).into_iter().map(|range| user.splice(range, &frozen)));
    }
    Edit { change: Change { action: Action::Freeze, description, line: Some(line) }, splices, choice: None }
}

/// The edits that freeze a value of the target for all its uses, and those that freeze it for one.
pub fn freezes(target: &Body) -> (Vec<Edit>, Vec<Edit>) {
    let (mut everywhere, mut once) = (Vec::new(), Vec::new());
    let lines = &target.instructions;
    let is_plain = |local: &&Local| matches!(local.ty.scalar(), Type::Int(_) | Type::Float(_) | Type::Ptr(_));
    let (mut definitions, mut uses) = (std::collections::HashMap::new(), std::collections::HashMap::<_, Vec<_>>::new());
    for (position, line) in lines.iter().enumerate() {
        definitions.extend(line.defines().map(|name| (name, position)));
        for (_, word) in line.words().into_iter().skip(line.defines().iter().len()) {
            uses.entry(word).or_default().push(line);
        }
    }
    for (index, local) in target.function.locals.iter().enumerate().filter(|(_, local)| is_plain(local)) {
        let name = local.name.as_str();
        let mut users = uses.remove(name).unwrap_or_default();
        users.dedup_by_key(|line| line.offset);
        let mut following = lines.iter().skip(definitions.get(name).map_or(0, |position| position + 1));
        let Some(before) = following.find(|line| !line.is(&["phi"])).filter(|_| !users.is_empty()) else { continue };
        let choice = Some((index, "freeze"));
        everywhere.push(Edit { choice, ..freeze(local, before, &users, format!("freeze {name} in the target")) });
        for user in users.iter().filter(|user| users.len() > 1 && !user.is(&["phi"])) {
            let description = format!("freeze the operand {name} of the target's `{}`", user.text.trim_start());
            once.push(Edit { choice, ..freeze(local, user, &[user], description) });
        }
    }
    (everywhere, once)
}

/// The edits that make the source require an attribute of a parameter or of a call's argument.
pub fn requirements(source: &Body, attribute: &str) -> Vec<Edit> {
    let calls = source.instructions.iter().filter(|line| line.is(&["call", "invoke"]));
    let mut edits = Vec::new();
    for line in [&source.header].into_iter().chain(calls) {
        let role = if line.offset == source.header.offset { "parameter" } else { "argument" };
        for (range, name) in line.words() {
            if name.starts_with('%') && line.text[range.end..].starts_with([',', ')']) {
                let description = format!("require `{attribute}` of the source's {role} {name}");
                let edit = line.edit(Action::Require, description, range.start..range.start, &format!("{attribute} "));
                edits.push(Edit { choice: Some((line.offset + range.start, "require")), ..edit });
            }
        }
    }
    edits
}
