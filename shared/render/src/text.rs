//! The athlete's own text stays text, wherever it is shown.

/// One line that neither a terminal nor GitHub Actions can take for a command.
pub fn log_line(text: &str) -> String {
    let line: String =
        text.chars().map(|each| if each.is_control() { ' ' } else { each }).collect();
    let line = line.replace("##[", "## [");
    if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
}

/// Markdown that shows the text as it is: the fence is longer than any run of backticks in it.
pub fn code_block(text: &str) -> String {
    let longest_run = text.split(|each| each != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", text.trim_end())
}

/// Markdown for a name within a line. In code it is no mention, link or markup.
pub(crate) fn inline_code(text: &str) -> String {
    let plain = text.chars().take(160).map(|each| match each {
        '`' => '\'',
        each if each.is_control() => ' ',
        each => each,
    });
    format!(
        "`{}`",
        Some(plain.collect::<String>().trim()).filter(|text| !text.is_empty()).unwrap_or("-")
    )
}

/// Markdown for running text in a file, where a mention tells nobody.
pub(crate) fn markdown_text(text: &str) -> String {
    let is_plain = |each: u8| each.is_ascii_alphanumeric() || b" ,.%+-()".contains(&each);
    if text.bytes().all(is_plain) && !text.contains("www.") {
        return text.to_owned();
    }
    let escaped = log_line(text).chars().fold(String::new(), |mut escaped, each| {
        escaped.extend("\\`*_[]<>&|~$@#".contains(each).then_some('\\'));
        escaped.push(each);
        escaped
    });
    // Without this, a bare address would still become a link.
    escaped.replace("://", ":&#8203;//").replace("www.", "www&#8203;.")
}

/// As [`markdown_text`], for an issue, where a mention or a number would notify somebody. It starts
/// no list, rule or heading.
pub(crate) fn comment_text(text: &str) -> String {
    let text = markdown_text(text).replace("\\@", "@&#8203;").replace("\\#", "#&#8203;");
    let is_listed = text.trim_start_matches(|it: char| it.is_ascii_digit()).starts_with([')', '.'])
        && text.split_once([')', '.']).is_some_and(|(_, rest)| rest.starts_with(' '));
    if is_listed || text.starts_with(['-', '+', '=', '#']) {
        format!("&#8203;{text}")
    } else {
        text
    }
}

/// `1 day`, `2 days`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_a_command() {
        assert_eq!(log_line("a\n::error::b\u{1b}[2J"), "a ::error::b [2J");
        assert_eq!(log_line(" ::add-mask::x ##[error]y"), " : :add-mask::x ## [error]y");
    }

    #[test]
    fn a_name_is_no_markup() {
        assert_eq!(inline_code("@a `b`\n# [c](d)"), "`@a 'b' # [c](d)`");
        assert_eq!(markdown_text("<b>*a*\n[c](http://d)"), r"\<b\>\*a\* \[c\](http:&#8203;//d)");
    }

    #[test]
    fn text_cannot_leave_its_block() {
        assert_eq!(code_block("plain"), "```text\nplain\n```\n");
        assert_eq!(code_block("a\n````\n@b"), "`````text\na\n````\n@b\n`````\n");
    }
}
