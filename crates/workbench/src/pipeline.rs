//! A pass pipeline as a list of passes, any of which can be left out.

/// One pass, with the adaptors around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    /// Outermost first. Each has its place in the text, which tells `function(a,b)` from `function(a),function(b)`.
    adaptors: Vec<(usize, String)>,
    name: String,
}

/// Takes apart a pipeline such as `function(sroa<modify-cfg>,loop(indvars)),globaldce`.
pub fn parse(text: &str) -> Vec<Pass> {
    let (mut passes, mut adaptors, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, delimiter) in text.match_indices([',', '(', ')']).chain([(text.len(), ",")]) {
        let name = text[start..at].trim().to_owned();
        start = at + 1;
        if delimiter == "(" {
            adaptors.push((at, name));
        } else if !name.is_empty() {
            passes.push(Pass { adaptors: adaptors.clone(), name });
        }
        if delimiter == ")" {
            adaptors.pop();
        }
    }
    passes
}

/// The pipeline that runs these passes, as `-passes` takes it.
pub fn print(passes: &[Pass]) -> String {
    let mut text = String::new();
    let mut open: &[(usize, String)] = &[];
    for Pass { adaptors, name } in passes {
        let shared = open.iter().zip(adaptors).take_while(|(one, other)| one == other).count();
        text += &")".repeat(open.len() - shared);
        if !text.is_empty() {
            text.push(',');
        }
        text.extend(adaptors[shared..].iter().flat_map(|(_, adaptor)| [adaptor, "("]));
        text += name;
        open = adaptors;
    }
    text + &")".repeat(open.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a,function<x>(b<p;q>,loop(c,d)),function(e),function(f)";

    #[test]
    fn a_pipeline_prints_as_it_was_written() {
        assert_eq!(print(&parse(TEXT)), TEXT);
    }

    #[test]
    fn a_pass_keeps_its_adaptors_when_others_are_left_out() {
        assert_eq!(print(&parse(TEXT)[3..5]), "function<x>(loop(d)),function(e)");
    }

    #[test]
    fn unbalanced_text_loses_no_pass() {
        assert_eq!(print(&parse("a),f(b,,g(")), "a,f(b)");
    }
}
