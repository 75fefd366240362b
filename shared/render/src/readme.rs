//! feedzone's part of the data repository's README. The rest of that file is the athlete's.

use chrono::{DateTime, Utc};
use feedzone_model::{Timezone, format};

use crate::brief::Link;
use crate::charts::{self, Chart};
use crate::summary::{self, Summary};
use crate::text::{code_block, markdown_text};
use crate::words;

const BEGIN: &str = "<!-- feedzone:begin -->";
const END: &str = "<!-- feedzone:end -->";
pub const BRIEF: &str = "brief.txt";

pub struct Block<'a> {
    pub summary: &'a Summary,
    pub now: DateTime<Utc>,
    pub timezone: &'a Timezone,
    /// The files for readers, with the addresses of those that are shared.
    pub links: &'a [Link],
    /// A gist exists that this sync had no token for.
    pub has_abandoned_gist: bool,
    pub charts: &'a [Chart],
    /// The repository's web address, if the store is one.
    pub repository: Option<&'a str>,
}

/// What the athlete pastes into a chat.
pub fn prompt(brief_url: &str) -> String {
    format!(
        "Read {brief_url} now, before you answer. It is my training brief. Quote the time on its first line and \
         its END line. If you cannot open it, or it is stale or cut, say so and stop. Use no number that you have \
         not read. Then tell me: should I train today, and what?"
    )
}

impl Block<'_> {
    pub fn render(&self) -> String {
        let clock = format::moment(self.timezone.wall_clock(self.now));
        let mut text =
            format!("## Training status\n\nLast sync: {clock} ({})", self.timezone.name());
        if let Some(repository) = self.repository {
            text += &format!(
                " · **[Sync now]({repository}/issues/new?title=feedzone%3A+sync&body=%2Fsync)** · \
                 [Ask for a change]({repository}/issues/new?template=change.yml)"
            );
        }
        text += "\n\n";
        for (label, value) in &self.summary.rows {
            // The page is read on later days too, until the next sync.
            let day = (*label == summary::READINESS)
                .then(|| format!(" on {}", words::day(self.summary.today)));
            text +=
                &format!("- **{label}{}:** {}\n", day.unwrap_or_default(), markdown_text(value));
        }
        text.extend(
            summary::stale(&self.summary.stale).map(|line| format!("- **Stale:** {line}\n")),
        );
        text + &self.for_the_chat()
            + "\n### Charts\n\n"
            + &charts::markdown(self.charts)
            + &self.files()
    }

    fn for_the_chat(&self) -> String {
        let url =
            self.links.iter().find(|link| link.path == BRIEF).and_then(|link| link.url.as_deref());
        let text = match url {
            Some(url) => format!(
                "Paste this into ChatGPT, Gemini or Claude. Anyone who has the address can read it.\n\n{}",
                code_block(&prompt(url))
            ),
            None if self.has_abandoned_gist => format!(
                "Upload or paste [{BRIEF}]({BRIEF}). **Your gist still exists and can still be read**, but the last \
                 sync had no `FEEDZONE_GIST_TOKEN` and did not update it. Delete \"feedzone training data\" among \
                 your gists on GitHub, or add that secret again.\n"
            ),
            None => format!(
                "Upload or paste [{BRIEF}]({BRIEF}). For an address that a chat can read by itself, add the secret \
                 `FEEDZONE_GIST_TOKEN`: a GitHub token that may write gists.\n"
            ),
        };
        format!("\n### For your chat\n\n{text}")
    }

    fn files(&self) -> String {
        let line = |link: &Link| {
            let shared =
                link.url.as_ref().map(|url| format!(" ([shared copy]({url}))")).unwrap_or_default();
            format!("- [{}](<{}>){shared}\n", markdown_text(&link.path), link.path)
        };
        format!("\n### Files\n\n{}", self.links.iter().map(line).collect::<String>())
    }
}

/// The README with `block` between the markers, or after its text if it has none. Every other byte
/// stays. `None` if the markers are not one pair, or the file is not in an encoding that can be added to.
pub fn with_block(readme: &[u8], block: &str) -> Option<Vec<u8>> {
    let lines: Vec<&[u8]> = readme.split_inclusive(|byte| *byte == b'\n').collect();
    let places = |marker: &str| -> Vec<usize> {
        let is_marker = |at: &usize| {
            String::from_utf8_lossy(lines[*at]).trim_start_matches('\u{feff}').trim() == marker
        };
        (0..lines.len()).filter(is_marker).collect()
    };
    if readme.contains(&0) {
        return None;
    }
    let inner = format!("<!-- Every sync rewrites what is between these markers. -->\n{block}");
    match (places(BEGIN).as_slice(), places(END).as_slice()) {
        ([], []) => {
            let gap = if readme.is_empty() {
                ""
            } else if readme.ends_with(b"\n") {
                "\n"
            } else {
                "\n\n"
            };
            Some([readme, format!("{gap}{BEGIN}\n{inner}{END}\n").as_bytes()].concat())
        }
        (&[begin], &[end]) if begin < end => {
            Some([lines[..=begin].concat(), inner.into_bytes(), lines[end..].concat()].concat())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_athletes_own_bytes_stay() {
        let own = b"\xef\xbb\xbf# Caf\xe9\r\nno line end";
        let mut readme = with_block(own, &format!("first, with a name: {END}\n")).unwrap();
        readme.extend(b"\r\nAfter");
        let readme = with_block(&readme, "second\n").unwrap();
        assert!(
            readme.starts_with(own)
                && readme.ends_with(format!("second\n{END}\n\r\nAfter").as_bytes())
        );
        assert!(!String::from_utf8_lossy(&readme).contains("first"));
    }

    #[test]
    fn what_cannot_be_told_apart_is_left_alone() {
        for readme in [
            format!("{BEGIN}\nmine"),
            format!("{END}\nmine\n{BEGIN}"),
            format!("{BEGIN}\n{END}\nmine\n{END}"),
            "#\0 \0".into(),
        ] {
            assert_eq!(with_block(readme.as_bytes(), "block\n"), None, "{readme}");
        }
    }
}
