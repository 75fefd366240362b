//! Boxes on an issue as buttons. A box's line ends with hidden words, which a tick says to the coach.

use crate::text::comment_text;

const SAYS: (&str, &str) = (" <!-- say: ", " -->");

/// `words` are our own.
pub(crate) fn button(label: &str, words: &str) -> String {
    format!("- [ ] {}{}{words}{}\n", comment_text(label), SAYS.0, SAYS.1)
}

/// The words of each box that is ticked in `after` and was not in `before`.
pub fn ticked<'a>(before: &str, after: &'a str) -> Vec<&'a str> {
    fn all(text: &str) -> impl Iterator<Item = &str> {
        let lines =
            text.lines().filter(|line| line.starts_with("- [x] ") || line.starts_with("- [X] "));
        lines
            .filter_map(|line| line.trim_end().strip_suffix(SAYS.1)?.rsplit_once(SAYS.0))
            .map(|it| it.1)
    }
    all(after).filter(|words| !all(before).any(|earlier| earlier == *words)).collect()
}

pub(crate) fn approval_box(id: &str) -> String {
    button("Approve", &format!("approve {id}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_tick_counts() {
        let boxes = button("Sync", "sync") + &button("Ill", "I am ill");
        let (one, both) =
            (boxes.replacen("[ ]", "[x]", 1), boxes.replace("[ ]", "[x]").replace('\n', "\r\n"));
        assert_eq!(
            [ticked(&boxes, &one), ticked(&one, &both), ticked(&both, &one)],
            [vec!["sync"], vec!["I am ill"], vec![]]
        );
    }
}
