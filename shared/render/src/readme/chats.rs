//! The way into each chat, as links that open it with a prompt.

use super::BRIEF;
use crate::text::code_block;

const INTERVIEW: &str = include_str!("../../../../infra/chat/interview.txt");
/// Each is followed by a prompt. Gemini has no such address.
const CHATGPT: &str = "https://chatgpt.com/?prompt=";
const CLAUDE: &str = "https://claude.ai/new?q=";
const GEMINI: &str = "https://gemini.google.com/app";
const CLAUDE_CONNECTORS: &str = "https://claude.ai/customize/connectors";
const NEW_GIST_TOKEN: &str = "https://github.com/settings/personal-access-tokens/new\
    ?name=feedzone&description=Keeps+my+training+brief+in+a+gist&expires_in=366&gists=write";

pub(super) struct Chats<'a> {
    /// The brief's, in a gist.
    pub(super) address: Option<&'a str>,
    pub(super) repository: Option<&'a str>,
    pub(super) has_abandoned_gist: bool,
}

/// What the athlete pastes into a chat. `place` is the brief's address, or says where it is.
pub fn prompt(place: &str) -> String {
    format!(
        "Read {place} now, before you answer. It is my training brief. Quote the time on its first line and \
         its END line. If you cannot open it, or it is stale or cut, say so and stop. Use no number that you have \
         not read. Then tell me: should I train today, and what?"
    )
}

impl Chats<'_> {
    pub(super) fn render(&self) -> String {
        format!(
            "\n### For your chat\n\n- **ChatGPT:** {}\n- **Claude:** {}\n- **Gemini:** {}\n\n{}\n{}",
            self.chatgpt(),
            self.claude(),
            self.gemini(),
            self.sharing(),
            self.interview()
        )
    }

    fn chatgpt(&self) -> String {
        match self.address {
            Some(address) => format!(
                "{}. If it cannot open the address, or quotes an old time, copy [{BRIEF}]({BRIEF}) and {}.",
                link("ask about today", CHATGPT, &prompt(address)),
                paste_into(CHATGPT)
            ),
            None => format!("copy [{BRIEF}]({BRIEF}) and {}.", paste_into(CHATGPT)),
        }
    }

    /// Claude refuses a gist's raw files, so it reads the repository itself.
    fn claude(&self) -> String {
        let paste = format!("copy [{BRIEF}]({BRIEF}) and {}", paste_into(CLAUDE));
        let Some(repository) = self.repository else { return paste + "." };
        let place = format!("{BRIEF} in my GitHub repository {repository}");
        let page = self.address.and_then(gist_page).map(|page| {
            let place = format!("{BRIEF} at {page}");
            format!("{}, or ", link("try the gist's page", CLAUDE, &prompt(&place)))
        });
        format!(
            "[connect GitHub]({CLAUDE_CONNECTORS}) once, which lets it read this whole repository, then {}. \
             Otherwise {}{paste}.",
            link("ask about today", CLAUDE, &prompt(&place)),
            page.unwrap_or_default()
        )
    }

    fn gemini(&self) -> String {
        match self.address {
            Some(_) => format!(
                "copy the prompt below and [open Gemini]({GEMINI}). If it cannot open the address, or quotes an \
                 old time, paste [{BRIEF}]({BRIEF}) itself."
            ),
            None => format!("copy [{BRIEF}]({BRIEF}), [open Gemini]({GEMINI}) and paste it."),
        }
    }

    fn sharing(&self) -> String {
        if let Some(address) = self.address {
            return format!(
                "Anyone who has this address can read it.\n\n{}",
                code_block(&prompt(address))
            );
        }
        if self.has_abandoned_gist {
            return "**Your gist still exists and can still be read**, but the last sync had no \
                    `FEEDZONE_GIST_TOKEN` and did not update it. Delete \"feedzone training data\" among your gists \
                    on GitHub, or add that secret again.\n"
                .to_owned();
        }
        let keep = self.repository.map_or("set it as".to_owned(), |repository| {
            format!("[paste it as a secret]({repository}/settings/secrets/actions/new) named")
        });
        format!(
            "To save the copying, give the brief an address, which anyone who has it can read. In a browser, \
             [make a gist token]({NEW_GIST_TOKEN}) and {keep} `FEEDZONE_GIST_TOKEN`.\n"
        )
    }

    fn interview(&self) -> String {
        let then = match self.repository {
            Some(_) => "Paste its result into the coach's issue",
            None => "Give its result to `feedzone say`",
        };
        format!(
            "**New here?** Let {} or {} interview you. {then}, and approve the preview.\n\n\
             <details><summary>The interview's prompt, for Gemini</summary>\n\n{}\n</details>\n",
            link("ChatGPT", CHATGPT, INTERVIEW),
            link("Claude", CLAUDE, INTERVIEW),
            code_block(INTERVIEW)
        )
    }
}

fn paste_into(chat: &str) -> String {
    link(
        "paste it",
        chat,
        "Ask me to paste my training brief. Then tell me from it alone: should I train today, and what?",
    )
}

fn link(text: &str, chat: &str, prompt: &str) -> String {
    let encoded = prompt.trim().bytes().map(|byte| match byte {
        b'-' | b'.' | b'_' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    });
    format!("[{text}]({chat}{})", encoded.collect::<String>())
}

/// From the address of one of its raw files.
fn gist_page(address: &str) -> Option<String> {
    let (gist, _) =
        address.strip_prefix("https://gist.githubusercontent.com/")?.rsplit_once("/raw/")?;
    Some(format!("https://gist.github.com/{gist}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_chat_gets_the_address_that_it_can_read() {
        let address = Some("https://gist.githubusercontent.com/owner/1f/raw/brief.txt");
        let repository = Some("https://github.com/owner/data");
        let chats = Chats { address, repository, has_abandoned_gist: false };
        let raw = "https%3A%2F%2Fgist.githubusercontent.com%2Fowner%2F1f%2Fraw%2Fbrief.txt%20now";
        assert!(chats.chatgpt().contains(&format!("(https://chatgpt.com/?prompt=Read%20{raw}")));
        let claude = chats.claude();
        assert!(!claude.contains("githubusercontent"), "{claude}");
        assert!(
            claude.contains("github.com%2Fowner%2Fdata%20")
                && claude.contains("gist.github.com%2Fowner%2F1f%20")
        );
        assert!(!chats.render().contains("gists=write"));

        let text = Chats { address: None, ..chats }.render();
        assert!(
            text.contains("&gists=write)")
                && text.contains("/owner/data/settings/secrets/actions/new)")
        );
    }

    #[test]
    fn a_prompt_cannot_end_its_link() {
        assert_eq!(link("a", "x?q=", "b) #é&\n+"), "[a](x?q=b%29%20%23%C3%A9%26%0A%2B)");
        assert!(link("a", CHATGPT, INTERVIEW).len() < 2000);
    }
}
