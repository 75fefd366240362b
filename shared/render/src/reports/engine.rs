//! Fills a template with a view. A line that prints a missing value is dropped, and so is a
//! heading with nothing under it.

use std::collections::BTreeMap;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Rest, Serde, Value};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior};
use serde::Serialize;

use crate::text::markdown_text;

/// A report, and an athlete's template, stays under this.
pub const MOST_BYTES: usize = 15_000;
/// What a report leaves free for the notes at its end.
const NOTE_BYTES: usize = 300;
/// Bounds time and memory. The defaults need under a tenth.
const FUEL: u64 = 200_000;
/// No value holds it, since control characters are printed as spaces.
const MISSING: char = '\0';

/// The athlete's own templates, as the store has them.
pub type Overrides = BTreeMap<Template, Vec<u8>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Template {
    Pre,
    Post,
    Week,
    Block,
    Season,
    Race,
    /// One activity of the post-workout report.
    Activity,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refused {
    pub template: Template,
    pub why: String,
}

impl Template {
    /// Where the store keeps the athlete's own.
    pub const FOLDER: &str = "templates";
    pub const ALL: [Self; 7] =
        [Self::Pre, Self::Post, Self::Week, Self::Block, Self::Season, Self::Race, Self::Activity];

    pub fn name(self) -> &'static str {
        self.name_and_default().0
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|template| template.name() == name)
    }

    pub fn default_text(self) -> &'static str {
        self.name_and_default().1
    }

    /// `templates/week.md`.
    pub fn path(self) -> String {
        format!("{}/{}.md", Self::FOLDER, self.name())
    }

    fn name_and_default(self) -> (&'static str, &'static str) {
        match self {
            Self::Pre => ("pre", include_str!("../../templates/pre.md")),
            Self::Post => ("post", include_str!("../../templates/post.md")),
            Self::Week => ("week", include_str!("../../templates/week.md")),
            Self::Block => ("block", include_str!("../../templates/block.md")),
            Self::Season => ("season", include_str!("../../templates/season.md")),
            Self::Race => ("race", include_str!("../../templates/race.md")),
            Self::Activity => ("activity", include_str!("../../templates/activity.md")),
        }
    }
}

pub(super) struct Renderer<'a> {
    /// It has no loader, so a template reaches nothing but its view.
    environment: Environment<'static>,
    overrides: &'a Overrides,
    pub(super) refused: Vec<Refused>,
}

impl<'a> Renderer<'a> {
    pub(super) fn new(
        overrides: &'a Overrides,
        written: Option<String>,
        stale: Option<String>,
        hider: &str,
    ) -> Self {
        let mut environment = Environment::new();
        if let Ok(syntax) = SyntaxConfig::builder().line_statement_prefix("%").build() {
            environment.set_syntax(syntax);
        }
        environment.set_fuel(Some(FUEL));
        environment.set_recursion_limit(40);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_formatter(|out, _, value| {
            let text = match value {
                _ if value.is_none() => MISSING.to_string(),
                _ if value.is_safe() => value.to_string(),
                _ => markdown_text(&value.to_string()),
            };
            Ok(out.write_str(&text)?)
        });
        environment.add_filter("say", say);
        environment.add_function("listed", listed);
        // A zone's name is from the built-in database, and reads badly with its underscore escaped.
        environment.add_global("written", written.map(Value::from_safe_string));
        environment.add_global("stale", stale);
        environment.add_global("hider", hider);
        Self { environment, overrides, refused: Vec::new() }
    }

    pub(super) fn print(&mut self, template: Template, view: &impl Serialize) -> String {
        let view = Value::from(Serde(view));
        let mut note = String::new();
        match self.overrides.get(&template).map(|source| self.own(source, &view)) {
            Some(Ok(text)) => return text,
            Some(Err(why)) => {
                note = format!(
                    "\nThis is the default wording: {} could not be used. The sync's log says why.\n",
                    template.path()
                );
                if self.refused.iter().all(|refused| refused.template != template) {
                    self.refused.push(Refused { template, why });
                }
            }
            None => {}
        }
        match self.fill(template.default_text(), &view) {
            Ok(text) => cut(text) + &note,
            Err(why) => format!("This report could not be written: {}.\n", markdown_text(&why)),
        }
    }

    fn own(&self, source: &[u8], view: &Value) -> Result<String, String> {
        if source.len() >= MOST_BYTES {
            return Err(format!("it has {MOST_BYTES} bytes or more"));
        }
        let source = str::from_utf8(source).map_err(|_| "it is not saved as UTF-8".to_owned())?;
        match self.fill(&source.trim_start_matches('\u{feff}').replace("\r\n", "\n"), view)? {
            text if text.len() >= MOST_BYTES => {
                Err(format!("it prints {MOST_BYTES} bytes or more"))
            }
            // A gist cannot hold an empty file.
            text if text.is_empty() => Err("it prints nothing".to_owned()),
            text => Ok(text),
        }
    }

    fn fill(&self, source: &str, view: &Value) -> Result<String, String> {
        self.environment.render_str(source, view.clone()).map(|text| tidy(&text)).map_err(explain)
    }
}

fn explain(error: Error) -> String {
    let place = error.line().map(|line| format!("line {line}: ")).unwrap_or_default();
    match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => format!("{place}it loops or builds too much"),
        (kind, Some(detail)) => format!("{place}{kind}: {detail:.200}"),
        (kind, None) => format!("{place}{kind}"),
    }
}

fn defined(value: &Value) -> Result<Option<String>, Error> {
    if value.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    }
    Ok((!value.is_none()).then(|| value.to_string()))
}

/// The words with the value in place of their first `{}`, unless the value is missing.
fn say(value: &Value, words: &str) -> Result<Option<String>, Error> {
    Ok(defined(value)?.map(|text| words.replacen("{}", &text, 1)))
}

/// Those that are not missing, with commas between them.
fn listed(parts: Rest<Value>) -> Result<Option<String>, Error> {
    let parts = parts.iter().map(defined).collect::<Result<Vec<_>, _>>()?;
    Ok(Some(crate::words::listed(parts)).filter(|text| !text.is_empty()))
}

fn tidy(text: &str) -> String {
    let level = |line: &str| {
        line.split_once(' ').map_or(0, |(start, _)| {
            if start.bytes().all(|each| each == b'#') { start.len() } else { 0 }
        })
    };
    // From the end, so that a heading knows what follows it.
    let mut lines: Vec<&str> = Vec::new();
    for line in text.lines().rev().map(str::trim_end).filter(|line| !line.contains(MISSING)) {
        let next = lines.iter().rev().find(|line| !line.is_empty());
        let is_bare =
            level(line) > 1 && next.is_none_or(|next| (1..=level(line)).contains(&level(next)));
        let is_spare = line.is_empty() && lines.last().is_none_or(|next| next.is_empty());
        if !is_bare && !is_spare {
            lines.push(line);
        }
    }
    lines.iter().rev().skip_while(|line| line.is_empty()).flat_map(|line| [*line, "\n"]).collect()
}

fn cut(mut text: String) -> String {
    if text.len() >= MOST_BYTES - NOTE_BYTES {
        let end =
            text.as_bytes()[..MOST_BYTES - NOTE_BYTES].iter().rposition(|each| *each == b'\n');
        text.truncate(end.unwrap_or_default());
        text += "\n\nThe rest is left out for length.\n";
    }
    text
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_missing_leaves_no_trace_and_a_name_is_no_markup() {
        let source = "# T\n\n## Gone\n\n### Too\n- {{ none }} W\n\n## Kept\n\n\
                      - {{ listed(none|say('a {}'), name|say('b {}'), 1) }}\n- {{ listed(none) }}\n";
        let overrides = Overrides::from([(Template::Week, source.into())]);
        let text = Renderer::new(&overrides, None, None, "")
            .print(Template::Week, &json!({"name": "*a*\n# <b>"}));
        assert_eq!(text, "# T\n\n## Kept\n\n- b \\*a\\* \\# \\<b\\>, 1\n");
    }

    #[test]
    fn a_long_report_ends_on_a_whole_line() {
        let text = cut("é line\n".repeat(3000));
        assert!(
            text.len() < MOST_BYTES
                && text.ends_with("é line\n\nThe rest is left out for length.\n")
        );
    }
}
