//! `llrefine semantics`: the axes, variants and presets.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, ValueEnum};
use llrefine_report::SCHEMA;
use llrefine_semantics::Registry;

use super::Exit;
use super::options::ConfigFlags;
use super::output::to_stdout;

const LINE_WIDTH: usize = 100;

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    Text,
    Json,
    Markdown,
}

#[derive(Args)]
pub struct Arguments {
    /// What to write to standard output
    #[arg(long, default_value = "text")]
    format: Form,
    #[command(flatten)]
    config: ConfigFlags,
}

pub fn run(arguments: &Arguments, mut registry: Registry) -> Result<Exit> {
    arguments.config.load(&mut registry)?;
    to_stdout(|out| match arguments.format {
        Form::Text => text(&registry, out),
        Form::Markdown => markdown(&registry, out),
        Form::Json => {
            let document =
                serde_json::json!({ "schema": SCHEMA, "axes": registry.axes(), "presets": registry.presets() });
            writeln!(out, "{document:#}")
        }
    })?;
    Ok(Exit::Success)
}

fn paragraph(out: &mut dyn Write, heading: &str, text: &str) -> io::Result<()> {
    let layout = textwrap::Options::new(LINE_WIDTH).initial_indent("      ").subsequent_indent("      ");
    writeln!(out, "  {heading}\n{}", textwrap::fill(text, layout))
}

fn text(registry: &Registry, out: &mut dyn Write) -> io::Result<()> {
    for axis in registry.axes() {
        writeln!(out, "{}: {}", axis.name, axis.about)?;
        for (index, variant) in axis.variants.iter().enumerate() {
            let default = if index == 0 { " (default)" } else { "" };
            paragraph(out, &format!("{}={}{default}", axis.name, variant.name), &variant.rule)?;
        }
        writeln!(out)?;
    }
    writeln!(out, "Presets")?;
    for preset in registry.presets() {
        let equals = if preset.spec.is_empty() { "" } else { " = " };
        paragraph(out, &format!("{}{equals}{}", preset.name, preset.spec), &preset.about)?;
    }
    Ok(())
}

fn markdown(registry: &Registry, out: &mut dyn Write) -> io::Result<()> {
    let cell = |text: &str| text.replace('|', "\\|");
    writeln!(out, "| Axis | Variant | Rule |\n|---|---|---|")?;
    for axis in registry.axes() {
        for (index, variant) in axis.variants.iter().enumerate() {
            let (name, default) =
                if index == 0 { (format!("`{}`", axis.name), " (default)") } else { Default::default() };
            writeln!(out, "| {name} | `{}`{default} | {} |", variant.name, cell(&variant.rule))?;
        }
    }
    writeln!(out, "\n| Preset | Settings | Meaning |\n|---|---|---|")?;
    for preset in registry.presets() {
        let spec = if preset.spec.is_empty() { "the defaults".to_owned() } else { format!("`{}`", preset.spec) };
        writeln!(out, "| `{}` | {spec} | {} |", preset.name, cell(&preset.about))?;
    }
    Ok(())
}
