//! What the athlete tells the coach, and its answers. An answer is private, so it has no address:
//! the browser keeps it for Back and reload.

use axum::http::StatusCode;
use axum::response::Response;
use feedzone_jobs::command::say::{Said, Words};
use feedzone_jobs::command::{Command, Reply};
use feedzone_jobs::{ErrorKind, Failure};

use super::approval::discard_write_form;
use super::blocks::{Block, Button, paragraphs};
use super::problem::{FAILED, explained, readable};
use super::sign_in;
use super::visitor::{Fields, Submitted, Visitor};

const ADDRESS: &str = "say";
const TITLE: &str = "Your coach";

/// The box alone. A chat's link fills it from its fragment.
pub(crate) async fn get(visitor: Visitor) -> Response {
    let form = match visitor.device {
        Some(_) => Block::WordsForm { text: String::new(), question: None, has_examples: true },
        None => sign_in::form(&visitor),
    };
    visitor.page(ADDRESS).reply(StatusCode::OK, TITLE, &[form])
}

pub(crate) async fn say(submitted: Submitted) -> Response {
    // A browser sends a text area's line ends as CR LF.
    let text = submitted.fields.words.replace("\r\n", "\n");
    let mut words = Words::from(text.clone());
    words.is_relayed = submitted.fields.relayed.is_some();
    answer(&submitted, Command::Say(words), false, text).await
}

pub(crate) async fn check_in(submitted: Submitted) -> Response {
    let Fields { energy, soreness, mood, .. } = submitted.fields;
    let ratings = [("energy", energy), ("soreness", soreness), ("mood", mood)];
    let given = ratings.iter().filter_map(|(name, rating)| Some(format!("{name} {}", (*rating)?)));
    let text = given.collect::<Vec<_>>().join(", ");
    answer(&submitted, Command::Say(Words::from(text.clone())), false, text).await
}

/// Undoes one of the recent writes.
pub(crate) async fn take_back(submitted: Submitted) -> Response {
    let command = Command::Undo(Some(submitted.fields.receipt.clone()));
    answer(&submitted, command, true, String::new()).await
}

/// After a failure, `text` is in the box again.
async fn answer(submitted: &Submitted, command: Command, confirm: bool, text: String) -> Response {
    if let Some(refusal) = sign_in::refusal(submitted) {
        return refusal;
    }
    let (status, title, mut body, text) = match submitted.run(command, confirm).await {
        Ok(reply) => {
            let status =
                if reply.exit_code() == 0 { StatusCode::OK } else { StatusCode::BAD_GATEWAY };
            let (title, body) = shown(&reply);
            (status, title, body, if status.is_success() { String::new() } else { text })
        }
        Err(failure) => (status_of(&failure), FAILED, explained(&failure).collect(), text),
    };
    body.push(match submitted.visitor.device {
        Some(_) => Block::WordsForm { text, question: None, has_examples: false },
        None => sign_in::form(&submitted.visitor),
    });
    submitted.visitor.page(ADDRESS).reply(status, title, &body)
}

pub(super) fn status_of(failure: &Failure) -> StatusCode {
    match failure.kind {
        ErrorKind::Usage | ErrorKind::InvalidRequest(_) => StatusCode::UNPROCESSABLE_ENTITY,
        ErrorKind::Run | ErrorKind::Key | ErrorKind::Settings => StatusCode::BAD_GATEWAY,
    }
}

fn shown(reply: &Reply) -> (&'static str, Vec<Block>) {
    match reply {
        Reply::Said(said) => (TITLE, said_blocks(said)),
        Reply::Applied(report) => {
            let open = report.open_write.as_deref().map(discard_write_form);
            (report.title(), outcome(&report.lines()).into_iter().chain(open).collect())
        }
        other => (TITLE, Vec::from_iter(outcome(&other.lines()))),
    }
}

fn said_blocks(said: &Said) -> Vec<Block> {
    let button = |label, words: &str, is_main| Button { label, words: words.to_owned(), is_main };
    let (text, mut buttons) = match &said.approval {
        // Nothing of a preview is ever left out.
        Some(id) => (
            Some(Block::Card { title: None, blocks: paragraphs(&said.lines) }),
            vec![button("Approve", &format!("approve {id}"), true), button("No", "no", false)],
        ),
        None => (outcome(&said.lines), Vec::new()),
    };
    let undo = if said.approval.is_some() { "Take back what I said" } else { "Undo" };
    buttons.extend(said.can_be_undone.then(|| button(undo, "undo", false)));
    let understood = Some(said.understood.clone()).filter(|text| !text.is_empty());
    let buttons = (!buttons.is_empty()).then_some(Block::Replies { buttons });
    [understood.map(|text| Block::Notice { text }), text, buttons].into_iter().flatten().collect()
}

fn outcome(lines: &[String]) -> Option<Block> {
    let blocks = paragraphs(lines.iter().map(|line| readable(line)));
    (!blocks.is_empty()).then_some(Block::Card { title: None, blocks })
}
