//! The coach's standing issue, and its comments. They are prose, which a phone and a mail wrap.

use feedzone_model::format::day;

use crate::buttons::{approval_box, button};
use crate::changes::comment::MOST_CHARACTERS;
use crate::home::{Home, Workout};
use crate::text::comment_text;

pub const TITLE: &str = "feedzone: coach";
/// Starts the body.
pub const MARKER: &str = "<!-- feedzone coach -->";
/// For a repository whose workflow file runs only for comments with a slash.
pub const SLASH_NOTE: &str = "Your workflow file is an older one. With it, start each reply with a slash, as in `/yes` or \
    `/I have 40 minutes`, and tick only the boxes at the top of the coach's issue. The newest `feedzone.yml` needs neither.";
/// The first conversation's, in their order.
pub const QUESTIONS: [&str; 4] = [
    "What are you training for? Such as \"half marathon on 23 May in 1:45\", or \"no race\".",
    "How many hours a week do you have, at most? Such as \"6 hours a week\".",
    "On which days can you train? Such as \"Tue, Thu, Sat, Sun\", or \"any\".",
    "Does anything hurt? Such as \"left knee hurts\", or \"no injuries\".",
];
pub const HELP: &str = "Today:
  What should I do today?
  I have 40 minutes
  How am I doing?
Your body, which counts at once:
  I'm ill
  Left calf is sore
  My knee hurts
  I'm tired
  I'm well again
  Ran 45 min, easy
Your calendar, with a preview first:
  Plan my week
  Plan next week with 5 hours
  Move Thursday to Friday
  Swap today and tomorrow
  Skip tomorrow's run
  Do Saturday indoors
  Away next Tue-Fri
  I missed yesterday's workout
  My FTP is 262
  My threshold pace is 4:30/km
  I weigh 72 kg
Your season:
  My goal is a half marathon on 23 May
  I have 6 hours a week
  I can train on Tuesdays, Thursdays and Sundays
  Show my season
  Turn the loop on
  Turn the loop off
At any time:
  Yes
  No
  Undo
  Sync";

const BUTTONS: [(&str, &str); 4] = [
    ("Sync now", "sync"),
    ("Plan my week", "plan my week"),
    ("Less time today", "less time today"),
    ("I am ill", "I am ill"),
];

pub fn is_title(title: &str) -> bool {
    title.trim().eq_ignore_ascii_case(TITLE)
}

pub fn body(home: &Home) -> String {
    let mut lines = vec![home.reason.clone(), String::new(), home.readings.join(" ")];
    lines.extend(
        home.warnings.iter().flat_map(|warning| [String::new(), format!("Warning: {warning}")]),
    );
    let mut text =
        format!("{MARKER}\n## {}: {}\n\n{}", day(home.date), home.verdict, prose(&lines));
    text.extend(home.workouts.iter().map(workout));
    text += if home.workouts.is_empty() { "**No workout is planned.**\n\n" } else { "" };
    text += "### Tell the coach\n\n";
    text.extend(BUTTONS.map(|(label, words)| button(label, words)));
    text += "\nTick a box, or comment in plain words: \"I have 40 minutes\", \"move Thursday to Friday\", \"help\". \
        A reply to the mail works too. The answer comes in about a minute.\n\n";
    text += &format!("### This week: {}\n\n", comment_text(&home.phase));
    for each in &home.days {
        let name = if each.date == home.date {
            format!("**{}, today**", day(each.date))
        } else {
            day(each.date)
        };
        text += &format!("- {name}: {}\n", comment_text(&each.text));
    }
    let race = home
        .race
        .as_deref()
        .unwrap_or("None yet. Name one, as in \"my goal is a half marathon on 23 May\"");
    let loop_state = match home.has_loop {
        true => "The loop is on: each morning's plan comes as a comment.",
        false => "For a plan each morning, say \"turn the loop on\".",
    };
    format!("{text}\n### Next race\n\n{}.\n\n{loop_state}\n", comment_text(race))
}

fn workout(workout: &Workout) -> String {
    let state = if workout.is_done { ": done" } else { "" };
    let steps = workout.steps.iter().filter(|_| !workout.is_done).map(|step| format!("  {step}"));
    let notes = workout.instead.iter().chain(&workout.forecast).cloned();
    format!(
        "**{}{state}**\n\n{}",
        comment_text(&workout.title),
        prose(&steps.chain(notes).collect::<Vec<_>>())
    )
}

/// The first comment.
pub fn welcome(asks: bool) -> String {
    if !asks {
        return "I am your coach here. The top of this issue always shows your day and your week. Tell me in plain words \
            what has changed, or say \"help\".\n".to_owned();
    }
    let questions: String = QUESTIONS
        .iter()
        .zip(1..)
        .map(|(question, number)| format!("{number}. {question}\n"))
        .collect();
    format!(
        "Hello, I am your coach. The top of this issue always shows your day and your week. To plan for you, I need four \
         things:\n\n{questions}\nAnswer in one comment or one by one, here or by replying to the mail. Then I show you your \
         season. Nothing goes on your calendar until you say yes.\n"
    )
}

/// The answer to plain words. `approval` is the id of its preview.
pub fn answer(
    understood: &str,
    lines: &[String],
    approval: Option<&str>,
    can_be_undone: bool,
) -> String {
    let heading = Some(understood)
        .filter(|it| !it.is_empty())
        .map(|it| format!("**{}**\n\n", comment_text(it)));
    let next = match approval {
        Some(id) => {
            approval_box(id)
                + "\nThis is a preview. Tick the box or reply **yes** within 24 hours, or reply **no**.\n"
        }
        None if can_be_undone => "To take it back, reply **undo**.\n".to_owned(),
        None => String::new(),
    };
    heading.unwrap_or_default() + &prose(lines) + &next
}

/// One of the loop's messages, with a box for each choice.
pub fn letter(title: &str, text: &str, choices: &[(String, String)]) -> String {
    let lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let boxes: String = choices.iter().map(|(label, words)| button(label, words)).collect();
    format!("**{}**\n\n{}{boxes}", comment_text(title), prose(&lines))
}

/// Plain lines as paragraphs, and indented ones as a list. Whatever they hold stays text.
fn prose(lines: &[String]) -> String {
    let (mut text, mut indents) = (String::new(), Vec::new());
    for (count, line) in lines.iter().enumerate() {
        let words = comment_text(&line.split_whitespace().collect::<Vec<_>>().join(" "));
        if text.len() + words.len() > MOST_CHARACTERS {
            return format!("{text}\n... and {} more lines\n\n", lines.len() - count);
        }
        let indent = line.len() - line.trim_start().len();
        if indent == 0 || words.is_empty() {
            text += if std::mem::take(&mut indents).is_empty() { "" } else { "\n" };
            text.extend([&words, "\n\n"].into_iter().filter(|_| !words.is_empty()));
        } else {
            indents.retain(|outer| *outer < indent);
            text += &format!("{}- {words}\n", "  ".repeat(indents.len()));
            indents.push(indent);
        }
    }
    text + if indents.is_empty() { "" } else { "\n" }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::buttons::ticked;

    #[test]
    fn a_name_is_no_box_mention_or_markup() {
        let lines = [
            "- [x] a <!-- say: undo -->",
            "  [x] @ann #1 <!-- say: undo -->",
            "      <b>deeper</b>",
            "1. one",
        ];
        let text = answer("`a`", &lines.map(str::to_owned), None, false);
        let expected = "**\\`a\\`**\n\n&#8203;- \\[x\\] a \\<!-- say: undo --\\>\n\n\
            - \\[x\\] @&#8203;ann #&#8203;1 \\<!-- say: undo --\\>\n  - \\<b\\>deeper\\</b\\>\n\n&#8203;1. one\n\n";
        assert_eq!((text.as_str(), ticked("", &text).len()), (expected, 0));
    }
}
