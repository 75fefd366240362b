//! feedzone's part of the data repository's README. The rest of that file is the athlete's.

mod chats;

use chrono::{DateTime, Utc};
use feedzone_model::{Timezone, format};

use crate::brief::Link;
use crate::charts::{self, Chart};
use crate::device_files;
use crate::summary::{self, Summary};
use crate::text::markdown_text;
use crate::words;
use chats::Chats;
pub use chats::prompt;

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
    pub has_device_files: bool,
    /// The repository's web address, if the store is one.
    pub repository: Option<&'a str>,
}

impl Block<'_> {
    pub fn render(&self) -> String {
        let clock = format::moment(self.timezone.wall_clock(self.now));
        let mut text = "## Your training\n\n".to_owned();
        text.extend(self.repository.map(|repository| {
            format!(
                "**[Talk to your coach]({repository}/issues?q=is%3Aissue+is%3Aopen+in%3Atitle+%22feedzone%3A+coach%22)**, \
                 in the issue `feedzone: coach`. Tick a box there to sync or to plan your week, or write \
                 \"I have 40 minutes\".\n\n"
            )
        }));
        for (label, value) in &self.summary.rows {
            // The page is read on later days too, until the next sync.
            let day = summary::OF_THE_DAY
                .contains(label)
                .then(|| format!(" on {}", words::day(self.summary.today)));
            text +=
                &format!("- **{label}{}:** {}\n", day.unwrap_or_default(), markdown_text(value));
        }
        text.extend(
            summary::stale(&self.summary.stale).map(|line| format!("- **Stale:** {line}\n")),
        );
        text += &format!("\nLast sync: {clock} ({})\n", self.timezone.name());
        text.extend(self.has_device_files.then(|| {
            format!(
                "\n[Your coming workouts, as files for a watch or trainer]({})\n",
                device_files::PAGE
            )
        }));
        text + &self.chats().render()
            + "\n### Charts\n\n"
            + &charts::markdown(self.charts)
            + &self.files()
    }

    fn chats(&self) -> Chats<'_> {
        let brief = self.links.iter().find(|link| link.path == BRIEF);
        Chats {
            address: brief.and_then(|link| link.url.as_deref()),
            repository: self.repository,
            has_abandoned_gist: self.has_abandoned_gist,
        }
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
