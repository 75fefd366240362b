//! The part of a reply that its author wrote.

use crate::pattern;

/// Without what it quotes, the line that introduces that, and a signature.
pub fn own_words(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace(['\r', '\u{2028}'], "\n").replace('\u{feff}', "");
    // A mail program may wrap this line.
    let introduction = pattern!(
        r"(?m)^\s*(?:On|Am|Le|El|Il|Op|Em|Den) [^\n]*\d[^\n]*(?:\n[^\n>][^\n]*)?\s(?:wrote|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev)\b[^\n]*:\s*$"
    );
    // Below these, the earlier message follows without any mark.
    let end = pattern!(
        r"(?i)^(?:--|—|_{{5,}}|-{{3,}} ?(?:original|forwarded).*|\*?(?:from|von|de):.*(?:@|github).*|sent (?:from|with|via) .*|get outlook for .*|reply to this email directly.*)$"
    );
    let farewell =
        pattern!(r"(?i)^(?:many |kind |best )?(?:thanks|thank you|cheers|regards|best|wishes),$");
    let (above, below) = introduction
        .find(&text)
        .map_or((&text[..], ""), |it| (&text[..it.start()], &text[it.end()..]));
    let is_marked = below.trim_start().starts_with('>') && above.trim().is_empty();
    let lines = above.lines().chain(below.lines().filter(|_| is_marked));
    let mut own = String::new();
    for line in lines.take_while(|line| !end.is_match(line.trim())) {
        let bare = line.trim();
        if farewell.is_match(bare) && !own.trim().is_empty() {
            break;
        }
        let is_introduction = bare.contains("@github.com") && bare.ends_with(':');
        own.extend([line, "\n"].into_iter().filter(|_| !bare.starts_with('>') && !is_introduction));
    }
    own.trim().to_owned()
}
