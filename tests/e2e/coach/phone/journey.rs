//! From an empty repository to a season, and through a week of it.

use feedzone_standins::github::LOGIN;

use super::{Phone, has};

#[test]
fn a_season_a_move_an_illness_and_an_undo_by_comments_and_ticks() {
    let mut phone = Phone::unused();
    has(&phone.schedule(), &["What are you training for?", "Does anything hurt?"]);
    assert_eq!(phone.issue().assignees, [LOGIN]);
    has(
        &phone.say("I'm training for a half marathon on 24 May"),
        &["half marathon on Sun 24 May 2026", "How many hours"],
    );
    has(&phone.say("5"), &["5 h a week", "On which days"]);
    has(&phone.say("Tue, Thu and weekends"), &["Tue, Thu, Sat, Sun", "Does anything hurt?"]);
    has(
        &phone.say("No"),
        &["A race on Sun 24 May 2026", "race week", "Shall I take it from here?"],
    );
    assert_eq!(phone.calendar(), []);

    has(
        &phone.tick("Approve"),
        &["The loop is on", "another comment", "Your week's plan", "Today's training"],
    );
    let planned = phone.calendar();
    assert_eq!(phone.days(), [10, 12, 14, 15]);
    has(
        &phone.issue().body,
        &["## Tue 10 Mar: go", &planned[0].1, "Half marathon", "75 days to go"],
    );

    let mail = "Move Thursday to Friday\r\n\r\nOn Tue, 10 Mar 2026 at 11:10, github-actions[bot] <\r\nnotifications@github.com> wrote:\r\n\r\n> undo\r\n";
    has(&phone.say(mail), &["from Thu 12 Mar to Fri 13 Mar", "- [ ] Approve"]);
    assert_eq!(phone.calendar(), planned);
    phone.say("Yes please");
    let moved = phone.calendar();
    assert_eq!((phone.days(), phone.again()), (vec![10, 13, 14, 15], String::new()));

    has(&phone.tick("I am ill"), &["You are ill, from today until Thu 12 Mar", "Today: skip"]);
    has(&phone.issue().body, &["## Tue 10 Mar: skip", "- [ ] I am ill"]);
    assert_eq!(phone.calendar(), moved);
    phone.tick("Approve");
    assert!(phone.days().iter().all(|day| *day > 12), "{:?}", phone.calendar());

    has(&phone.say("undo"), &["Undone", "still marked ill"]);
    assert_eq!((phone.again(), phone.calendar()), (String::new(), moved.clone()));
    has(&phone.say("undo"), &["as they were before"]);
    has(&phone.issue().body, &["## Tue 10 Mar: go"]);
    assert_eq!(phone.calendar(), moved);

    phone.wake("2026-03-11");
    let morning = phone.schedule();
    assert!(
        morning.contains("Today's training") && !morning.contains("another comment"),
        "{morning}"
    );
    assert_eq!(phone.schedule(), "");
    let page = format!("{}=== the issue\n{}", phone.transcript, phone.issue().body);
    let ids = regex_lite::Regex::new(r"\b[0-9a-f]{12}\b").unwrap();
    insta::assert_snapshot!(ids.replace_all(&page, "ID"));
}

#[test]
fn everyday_words_get_their_answers() {
    let mut phone = Phone::planned();
    phone.transcript.clear();
    for words in [
        "I have 25 minutes",
        "swap today and tomorrow",
        "away next Tue-Fri",
        "can't train on Saturday",
        "left calf is sore",
        "I'm well again",
        "ran 45 min, easy",
        "my FTP is 262",
        "how am I doing",
        "what is my threshold pace?",
        "I'm knackered",
        "move Friday to Saturday",
        "the cat ate my homework",
        "thanks!",
        "help",
    ] {
        phone.say(words);
    }
    phone.tick("Less time today");
    phone.tick("Sync now");
    let ids = regex_lite::Regex::new(r"\b[0-9a-f]{12}\b").unwrap();
    insta::assert_snapshot!(ids.replace_all(&phone.transcript, "ID"));
}
