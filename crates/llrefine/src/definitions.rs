//! The `[attributes]` of `llrefine.toml`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use llrefine_ir::{Definition, Meaning, Place, into_tests};
use llrefine_semantics::Registry;
use serde::{Deserialize, Serialize};

/// What an alias may stand for, on a value and on a function.
const ON_VALUES: &str = "noundef \"not_poison\" nonnull align dereferenceable dereferenceable_or_null noalias nofree \
                         nofreeobj captures readnone readonly writeonly";
const ON_FUNCTIONS: &str =
    "memory mustprogress nocallback nofree norecurse noreturn nosync nounwind speculatable willreturn \"mergeable\"";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum On {
    Argument,
    Result,
    Load,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attribute {
    about: Option<String>,
    condition: Option<String>,
    on: Option<Vec<On>>,
    violation: Option<String>,
    alias: Option<String>,
}

fn condition(name: &str, text: &str, on: Option<&[On]>) -> Result<Meaning> {
    let tests = into_tests(llrefine_llvm::read(text.as_bytes(), "condition")?)
        .map_err(|it| anyhow!("in its condition: {it}"))?;
    for test in tests.functions.iter().filter(|it| it.is_definition() && Definition::KEYWORDS.contains(&name)) {
        let wanted = if name == "align" { "i1 (ptr, i64)" } else { "i1 (ptr)" };
        ensure!(
            test.signature() == wanted,
            "in its condition: @{} is {}, and must be {wanted}",
            test.name,
            test.signature()
        );
    }
    let on = on.unwrap_or(&[On::Argument, On::Result, On::Load]);
    ensure!(!on.is_empty(), "`on` is empty");
    let place = |on: &On| match on {
        On::Argument => Place::Argument,
        On::Result => Place::Result,
        On::Load => Place::Load,
    };
    Ok(Meaning::Condition(tests, on.iter().map(place).collect()))
}

fn alias(text: &str, registry: &Registry) -> Result<Meaning> {
    let semantics = registry.parse("")?;
    let is_added =
        |it: &&Definition| !matches!(it.meaning, Meaning::Alias(..)) && !Definition::KEYWORDS.contains(&&*it.name);
    let added: Vec<_> = semantics.definitions().map(|it| it.0).filter(is_added).collect();
    let (keyword, rest) = text.split_at(text.find(['(', ' ', '=']).unwrap_or(text.len()));
    let keyword = keyword.trim_matches('"');
    let is_one = rest.trim().bytes().all(|it| it.is_ascii_digit())
        || rest.find(')') == Some(rest.len() - 1) && rest.starts_with('(')
        || rest.strip_prefix("=\"").and_then(|it| it.strip_suffix('"')).is_some_and(|it| it.parse::<i128>().is_ok());
    ensure!(is_one, "an alias stands for one attribute, which `{text}` is not");
    let own = added.iter().find(|it| *it.name == *keyword);
    let read = |listed: &str, is_added: bool, declaration: &str| -> Result<_> {
        let listed = listed.split_whitespace().find(|it| it.trim_matches('"') == keyword).map(str::to_owned);
        let Some(spelling) = listed.or(is_added.then(|| format!("\"{keyword}\""))) else { return Ok(None) };
        let module = llrefine_llvm::read(declaration.replace('#', &format!("{spelling}{rest}")).as_bytes(), "alias")?;
        Ok(module.function("f").map(|it| it.attributes.clone()))
    };
    let value = read(ON_VALUES, own.is_some(), "declare void @f(ptr #)")?;
    let function = read(ON_FUNCTIONS, own.is_some_and(|it| it.function_spelling().is_some()), "declare void @f() #")?;
    if value.is_none() && function.is_none() {
        let known = format!("{ON_VALUES} {ON_FUNCTIONS}").split_whitespace().collect::<Vec<_>>().join(", ");
        bail!("it cannot be an alias of `{text}`; expected an attribute with a condition, or one of {known}");
    }
    Ok(Meaning::Alias(
        value.map(|mut it| Box::new(it.parameters.swap_remove(0))),
        function.map(|it| Box::new(it.function)),
    ))
}

impl Attribute {
    pub fn is_alias(&self) -> bool {
        self.alias.is_some()
    }

    pub fn register(&self, name: &str, registry: &mut Registry) -> Result<()> {
        let (meaning, about) = match self {
            Self { condition: Some(text), alias: None, on, .. } => {
                (condition(name, text, on.as_deref())?, format!("What a value that breaks `\"{name}\"` leads to."))
            }
            Self { condition: None, alias: Some(text), on: None, violation: None, .. } => {
                (alias(text.trim(), registry)?, format!("Whether `\"{name}\"` is another name for `{text}`."))
            }
            Self { condition: None, alias: Some(_), .. } => bail!("an alias takes neither `on` nor `violation`"),
            _ => bail!("it needs either a `condition` or an `alias`"),
        };
        let (definition, about) = (Definition { name: name.into(), meaning }, self.about.as_ref().unwrap_or(&about));
        Ok(registry.add_attribute(definition, about, self.violation.as_deref(), serde_json::to_string(self)?)?)
    }
}

/// Gives a registry the attributes of another process's [`Registry::origins`].
pub fn adopt(origins: &[(String, String)], registry: &mut Registry) -> Result<()> {
    let own = registry.origins();
    for (name, origin) in origins.iter().filter(|it| !own.contains(it)) {
        serde_json::from_str::<Attribute>(origin)?.register(name, registry).with_context(|| name.clone())?;
    }
    Ok(())
}
