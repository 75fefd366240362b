//! `DOSSIER.md`: what lasts about the athlete, in their own words. It is private, but for the
//! sections whose heading says "(shared)".

pub(crate) const NAME: &str = "DOSSIER.md";
pub(crate) const MOST_BYTES: usize = 24_000;
/// Of the shared sections, so much fits into the brief.
pub(crate) const MOST_SHARED_BYTES: usize = 400;

/// A heading's text in lower case, if the line is one, in Markdown or in bold.
fn heading(line: &str) -> Option<String> {
    let line = line.trim();
    let is_one = line.starts_with('#') || (line.starts_with("**") && line.ends_with("**"));
    is_one.then(|| line.trim_matches(['#', '*', ' ', ':']).to_lowercase())
}

/// The lines under the headings that `is_meant`, without bullets and without the template's hints.
/// Any heading ends a section, so a subsection is private unless it is marked too.
fn lines_under(text: &str, is_meant: impl Fn(&str) -> bool) -> Vec<String> {
    let mut parts = text.split("<!--");
    let first = parts.next().unwrap_or_default();
    let after_hints = parts.map(|part| part.split_once("-->").unwrap_or_default().1);
    let text: String = std::iter::once(first).chain(after_hints).collect();
    let (mut is_inside, mut lines) = (false, Vec::new());
    for line in text.lines().map(str::trim) {
        match heading(line) {
            Some(heading) => is_inside = is_meant(&heading),
            None if line.starts_with("```") || line.starts_with("---") => is_inside = false,
            None if is_inside => {
                let words = line.trim_start_matches(['-', '*', '•', ' ']).replace("**", "");
                lines.extend(Some(words).filter(|words| !words.is_empty()));
            }
            None => {}
        }
    }
    lines
}

/// Whole lines, as many as fit.
pub(crate) fn shared_lines(text: &str) -> Vec<String> {
    let mut used = 0;
    let lines = lines_under(text, |heading| heading.ends_with("(shared)")).into_iter();
    let lines = lines.map(|line| feedzone_render::words::clipped(&line, (300, 300)));
    let fits = |line: &String| {
        used += line.len() + 1;
        used <= MOST_SHARED_BYTES
    };
    lines.take_while(fits).collect()
}

/// The answers to the first conversation's questions, as `Goal: ...` lines.
pub(crate) fn answers(text: &str) -> Vec<String> {
    lines_under(text, |heading| heading == "for the coach")
}

/// The dossier in a chat's answer, from its title to the end of its code block, if it has one.
pub(crate) fn find(text: &str) -> Option<String> {
    let is_title = |line: &&str| heading(line).is_some_and(|it| it.starts_with("dossier"));
    let lines = text.lines().skip_while(|line| !is_title(line));
    let lines = lines.take_while(|line| !line.trim_start().starts_with("```"));
    Some(lines.flat_map(|line| [line, "\n"]).collect::<String>()).filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEMPLATE: &str = include_str!("../../../infra/chat/DOSSIER.md");

    #[test]
    fn the_empty_template_shares_nothing() {
        assert_eq!(find(TEMPLATE).as_deref(), Some(TEMPLATE));
        assert_eq!(shared_lines(TEMPLATE), [""; 0]);
    }

    #[test]
    fn only_a_marked_section_is_shared() {
        let text = "Here it is:\r\n```markdown\r\n# Dossier\r\n## Health (not shared)\r\nAsthma\r\n\
            ## About me (Shared)\r\n- I like hills <!-- a hint -->\r\n### Medication\r\nInhaler\r\n\
            **Kit (shared)**\r\n* A trainer\r\n```\r\nAnything else?";
        assert_eq!(shared_lines(text), ["I like hills", "A trainer"]);
        assert!(
            find(text).is_some_and(|it| it.starts_with("# Dossier\n") && it.ends_with("trainer\n"))
        );
    }
}
