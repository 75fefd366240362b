//! A stream of text, let through one checked sentence at a time.

use crate::coach::llm::numbers::Numbers;

const LEFT_OUT: &str = "[Left out: a number that is not in your data.]";

pub(super) struct Sentences {
    known: Numbers,
    unfinished: String,
    was_left_out: bool,
    pub(super) passed: Vec<String>,
}

impl Sentences {
    pub(super) fn new(known: Numbers) -> Self {
        Self { known, unfinished: String::new(), was_left_out: false, passed: Vec::new() }
    }

    /// The lines that can now be shown.
    pub(super) fn add(&mut self, piece: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for each in piece.chars() {
            // A full stop ends nothing until a space shows that it is no decimal point.
            let ends = each.is_whitespace()
                && self.unfinished.ends_with(['.', '!', '?'])
                && !is_list_mark(self.unfinished.trim());
            if ends || each == '\n' {
                lines.extend(self.finish());
            } else {
                self.unfinished.push(each);
            }
        }
        lines
    }

    fn finish(&mut self) -> Option<String> {
        let sentence = std::mem::take(&mut self.unfinished);
        let sentence = match sentence.trim().split_once(' ') {
            Some((mark, rest)) if is_list_mark(mark) => format!("- {rest}"),
            _ => Some(sentence.trim().to_owned()).filter(|it| !it.is_empty())?,
        };
        if self.known.cover(&sentence) {
            self.was_left_out = false;
            self.passed.push(sentence.clone());
            return Some(sentence);
        }
        (!std::mem::replace(&mut self.was_left_out, true)).then(|| LEFT_OUT.to_owned())
    }
}

fn is_list_mark(text: &str) -> bool {
    text.len() == 2
        && text.starts_with(|it: char| it.is_ascii_digit())
        && text.ends_with(['.', ')'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_shown_when_it_is_whole_however_it_arrives() {
        let mut sentences = Sentences::new(Numbers::of(&["6.5 km".to_owned()]));
        let shown = ["You ran 6.", "5 km.", " Run 6", "5 km! Or 9. ", "Then:\n1. Rest.\nAnd 6"]
            .map(|piece| sentences.add(piece).join("|"));
        assert_eq!(shown, ["", "", "You ran 6.5 km.", LEFT_OUT, "Then:|- Rest."]);
    }
}
