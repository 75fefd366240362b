//! The `NOTE:` lines with which a coach opens a description.

const PREFIX: &str = "NOTE:";

pub(crate) struct Description<'a> {
    pub(crate) notes: Vec<String>,
    /// What follows the opening notes. A later `NOTE:` line is ordinary text.
    pub(crate) body: &'a str,
}

impl<'a> Description<'a> {
    pub(crate) fn of(text: Option<&'a str>) -> Self {
        let mut notes = Vec::new();
        let mut body = text.unwrap_or_default().trim();
        while let Some((prefix, rest)) = body.split_at_checked(PREFIX.len())
            && prefix.eq_ignore_ascii_case(PREFIX)
        {
            let (note, rest) = rest.split_once('\n').unwrap_or((rest, ""));
            if !note.trim().is_empty() {
                notes.push(note.trim().to_owned());
            }
            body = rest.trim_start();
        }
        Self { notes, body }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_opening_lines_are_notes() {
        let check = |text: &str, notes: &[&str], body: &str| {
            let description = Description::of(Some(text));
            assert_eq!(description.notes, notes, "{text}");
            assert_eq!(description.body, body, "{text}");
        };
        check("\n note: a \r\n\nNOTE:\nNote:b\n\n- 5m\r\n\n- 2m \n", &["a", "b"], "- 5m\r\n\n- 2m");
        check("Easy\nNOTE: late", &[], "Easy\nNOTE: late");
        check("NOTE: alone", &["alone"], "");
        check("Noteé: x", &[], "Noteé: x");
    }
}
