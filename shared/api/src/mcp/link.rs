//! Links for a chat that may only read. Opening one makes the proposal.
//!
//! What is asked for travels in the fragment, which a browser sends to no server.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use feedzone_jobs::write::remote::Proposal;

use super::answers::{Answer, refused, said};
use super::rows::fitted;
use crate::reader::Reader;

/// A chat has to copy the link without a slip.
const MOST_BYTES: usize = 4000;

pub(super) async fn answer(reader: &Reader, request: &str, words: &str) -> Answer {
    let home = reader.home.as_ref().filter(|_| reader.write_token.is_some()).ok_or(
        "There is no page to approve changes on. Show the athlete the request in a code block.",
    )?;
    let (route, text, preview) = match (request.trim(), words.trim()) {
        ("", "") => return Err("Give `request` or `words`.".to_owned()),
        ("", words) => ("say", words, String::new()),
        (request, "") => match reader.propose(request.to_owned(), false).await.map_err(said)? {
            Proposal::Previewed { preview, .. } => {
                let advice = "The athlete sees them all before approving.";
                ("propose", request, fitted(&preview, advice) + "\n\n")
            }
            Proposal::Refused(failure) => return Err(refused(&failure)),
        },
        _ => return Err("Give `request` or `words`, not both.".to_owned()),
    };
    let next = if text.len() > MOST_BYTES {
        format!(
            "It is too long for a link. Show it in a code block, for the athlete to paste at:\n{home}/{route}"
        )
    } else {
        format!(
            "Give the athlete this link, exactly as it is. It opens a preview for them to approve:\n{home}/{route}#{}",
            BASE64_URL_SAFE_NO_PAD.encode(text)
        )
    };
    Ok(format!("{preview}Nothing is stored or written yet. {next}"))
}
