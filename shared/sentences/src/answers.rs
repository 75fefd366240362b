//! What lasts: the goal, the usual week and the loop, said freely or as the answer to a question.

use feedzone_analysis::season::event::{Description, When};

use crate::clause::{self, Clause, DAY, TIME};
use crate::days::Day;
use crate::{Context, Intent, Topic, pattern, spelling};

const LONGEST_GOAL: usize = 120;

/// The topic of a line such as `Goal: ...` or `2. ...`, and the rest of it.
pub(crate) fn label(line: &str) -> (Option<Topic>, &str) {
    let labelled = pattern!(
        r"(?i)^[-*\s]*(?:([1-4])[.):]\s+)?\**(?:(goal|race|time|hours(?: a week| per week)?|days|injur(?:y|ies))\**:\**\s*)?"
    );
    let Some(parts) = labelled.captures(line) else { return (None, line) };
    let name = parts.get(2).or(parts.get(1)).map(|it| it.as_str().to_lowercase());
    let topic = name.map(|name| match name.get(..1) {
        Some("1" | "g" | "r") => Topic::Goal,
        Some("2" | "t" | "h") => Topic::Time,
        Some("3" | "d") => Topic::Days,
        _ => Topic::Injuries,
    });
    (topic, &line[parts[0].len()..])
}

/// A line that means something only as an answer on this topic. `is_labelled` if it names the topic.
pub(crate) fn bare(
    topic: Topic,
    line: &str,
    is_labelled: bool,
    context: &Context,
) -> Option<Intent> {
    let normal = spelling::normal(line);
    let passing = pattern!(
        r"^(?:(?:no|none|nope|nah|nothing|not really|not yet|skip|pass|next|and / a|na|any|any day|every ?day|all|all of them|all days|all good|all fine|i am fine|whatever|flexible|it varies|not sure|i do not know|no idea|you decide|thanks|at the moment|right now|yet|,|-)(?: |$))*$"
    );
    if passing.is_match(&normal) && (is_labelled || !["", "thanks"].contains(&normal.as_str())) {
        return Some(Intent::Pass(topic));
    }
    let clauses = Clause::all(line, context);
    let only = clauses.first().filter(|first| clauses.len() == 1 && !first.is_question);
    match topic {
        Topic::Goal if pattern!(r"^(?:i have )?no (?:races?|goals?|events?)(?: (?:planned|yet|for now|right now|at the moment))*$").is_match(&normal) => Some(Intent::Pass(topic)),
        Topic::Days if pattern!(r"^(?:i can train )?(?:on )?(?:any|every|all) ?(?:days?)? (?:, )?(?:but|except|apart from|other than) ").is_match(&normal) => {
            let whole = Clause::whole(line, context);
            let ends_in_days = whole.has(pattern!(r"(?:but|except|from|than)(?: (?:{DAY}|&|,|and|or|on|for|weekends))+$"));
            whole.weekdays().filter(|_| ends_in_days).map(Intent::WeekdaysOff)
        }
        Topic::Injuries if pattern!(r"\b(?:old|had|ago|used to|last year)\b.*\b(?:(?:fine|ok|okay|good|better) now|healed|no (?:trouble|problems?|pain))(?: now)?$").is_match(&normal) && !normal.contains("not ") => Some(Intent::Pass(topic)),
        Topic::Goal => {
            let is_aim = pattern!(r"^(?:i (?:just )?want to |just |to )?(?:(?:get|stay|keep|be|become) (?:fit|fitter|faster|stronger|healthy|in shape)|lose weight|general fitness|(?:raise|improve|build) my)").is_match(&normal);
            let is_event = only.is_some()
                && Description::read(line).names_an_event()
                && take_goal(line).0.is_none()
                && (normal.split(' ').count() <= 4 || pattern!(r"^(?:my |a |the )?(?:first |next )?(?:\S+ ){{1,3}}in (?:about )?\d+ (?:weeks|months)$").is_match(&normal))
                && !normal.contains("ran ");
            (is_aim || is_event || (is_labelled && Description::read(line).is_race()))
                .then(|| goal(line))
        }
        Topic::Time => {
            let hours = pattern!(r"^(?:(?:about|around|roughly|up to|maybe|max|at most|usually|i can do) )*(?:\d+ ?(?:-|to|or) ?)?(?:(\d\d?(?:\.\d)?)|{TIME})(?: (?:max|or so|ish|tops|at most))?$").captures(&only?.text)?;
            let in_hours = hours.get(1).and_then(|it| it.as_str().parse().ok());
            in_hours
                .or(only?.minutes().filter(|it| *it >= 60).map(|it| f64::from(it) / 60.0))
                .map(Intent::WeeklyHours)
        }
        Topic::Days => only
            .filter(|it| {
                it.has(pattern!(
                    r"^(?:(?:{DAY}|&|to|on|only|just|usually|weekdays|weekends|the)(?: |$))+$"
                ))
            })?
            .weekdays()
            .map(Intent::Weekdays),
        Topic::Injuries => {
            // "Left knee" alone is what hurts.
            let hurting = Clause::all(&format!("{line} hurts"), context);
            let is_part = only.is_some_and(|it| crate::body::read(it).is_none());
            crate::body::read(hurting.first().filter(|_| is_part)?)
                .filter(|it| it.topic() == Some(topic))
        }
    }
}

/// The answers to this question and the next ones, in their order, with commas between them.
pub(crate) fn listed(first: Topic, line: &str, context: &Context) -> Option<Vec<Intent>> {
    let pieces: Vec<&str> = pattern!(r"[,;.] +").split(line).collect();
    let topics = [Topic::Goal, Topic::Time, Topic::Days, Topic::Injuries];
    let (mut rest, mut intents) = (&pieces[..], Vec::new());
    for topic in topics.into_iter().filter(|topic| *topic >= first && pieces.len() > 1) {
        let answer = |count: usize| {
            let text = rest[..count].join(", ");
            let mut free = crate::read(&text, &Context { asked: None, ..*context });
            free.intents.retain(|it| !it.is_detail());
            let free =
                Some(free.intents).filter(|it| !free.has_rest && !free.is_guess && it.len() == 1);
            let free = free.and_then(|mut it| it.pop()).filter(|it| it.topic() == Some(topic));
            // "No, none" would pass one question where it answers two.
            let bare = || {
                bare(topic, &text, false, context).filter(|it| {
                    count == 1 || !matches!(it, Intent::Pass(_)) || topic == Topic::Injuries
                })
            };
            Some((count, free.or_else(bare)?))
        };
        let Some((count, intent)) = (1..=rest.len().min(7)).rev().find_map(answer) else { break };
        rest = &rest[count..];
        intents.push(intent);
    }
    (rest.is_empty() && intents.len() > 1).then_some(intents)
}

fn goal(text: &str) -> Intent {
    let lead = pattern!(
        r"(?i)^\W*(?:(?:my )?(?:new |main |next |big )?(?:goal|target|a|race)(?: race)?(?: is|:)|i(?:['’]?m| am|['’]?ve| have)? ?(?:just )?(?:training for|signed up (?:for|to)|entered|registered for|doing|racing)|training for|signed up for|(?:i )?want to (?:do|run|ride))\s+(?:the |an? )?"
    );
    let text = lead.replace(text, "");
    let text = text.trim_matches(|it: char| it.is_whitespace() || ".,!;".contains(it));
    Intent::Goal(feedzone_model::text::capitalised(
        &text.chars().take(LONGEST_GOAL).collect::<String>(),
    ))
}

/// The goal in a sentence, and the sentence without it.
pub(crate) fn take_goal(sentence: &str) -> (Option<Intent>, String) {
    let pieces: Vec<&str> = sentence.split_inclusive(", ").collect();
    let is_other = |piece: &str| {
        pattern!(r"\b(?:(?:a|per|each|every) week|weekly|injur\w+|hurts?|sore|can train|ran|rode|did|done|finished|was|move|swap|skip|cancel|away|not|no|watch|watching|volunteering|marshalling)\b|/ ?week|^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days? ?,? ?(?:and )?)+$").is_match(&spelling::normal(piece))
    };
    let cue = pattern!(
        r"\b(?:goal|target|training for|signed up|entered|registered|racing|aiming for|a race)\b"
    );
    let is_event = |piece: &&str| {
        let normal = spelling::normal(piece);
        !is_new_to_it(&normal)
            && (Description::read(piece).names_an_event() || cue.is_match(&normal))
    };
    let Some(first) = pieces.iter().position(is_event) else { return (None, sentence.to_owned()) };
    let adds = |piece: &&&str| {
        !is_other(piece)
            && pattern!(r"(?i)\d|^(?:as |it is |it.s )?(?:an? )?[abc][ -]race\b").is_match(piece)
    };
    let end = first + 1 + pieces[first + 1..].iter().take_while(adds).count();
    let text = pieces[first..end].concat();
    let (normal, said) = (spelling::normal(&text), Description::read(&text));
    let is_goal = said.is_race() && (said.when != When::Missing || cue.is_match(&normal));
    let is_asked = sentence.trim_end().ends_with('?')
        || pattern!(r"^(?:what|how|when|am|is|will)\b").is_match(&normal);
    let is_supposed =
        clause::is_supposed(&normal.replace("hoping", "")) || clause::is_about_others(&normal);
    if !is_goal || is_other(pieces[first]) || is_asked || is_supposed {
        return (None, sentence.to_owned());
    }
    (Some(goal(&text)), pieces[..first].concat() + &pieces[end..].concat())
}

fn is_new_to_it(text: &str) -> bool {
    pattern!(r"^(?:i )?(?:have )?never (?:really )?(?:run|ran|ridden|cycled|swum|trained|exercised)(?: before| in my life)?(?: ,)?$").is_match(text.trim())
}

/// `I live at 48.85, 2.35`, or at `40.71° N, 74.01° W`.
pub(crate) fn place(sentence: &str) -> Option<Intent> {
    let form = pattern!(
        r"(?i)^\s*(?:i live|(?:my )?home(?: place)?)(?: is)?(?: at)?:? (-?\d\d?\.\d+)°? ?([ns])?,? +(-?\d{{1,3}}\.\d+)°? ?([ew])?\.?\s*$"
    );
    let parts = form.captures(sentence)?;
    let degrees = |at: usize| {
        let value: f64 = parts[at].parse().ok()?;
        let is_negative = parts.get(at + 1).is_some_and(|side| "sSwW".contains(side.as_str()));
        Some(if is_negative { -value.abs() } else { value })
    };
    Some(Intent::Place { latitude: degrees(1)?, longitude: degrees(3)? })
}

pub(crate) fn read(clause: &Clause) -> Option<Intent> {
    if clause.is_question {
        return None;
    }
    if clause
        .has(pattern!(r"^(?:remove|delete|forget|drop|clear|cancel) (?:all )?(?:my|the) goals?$"))
    {
        return Some(Intent::NoGoal);
    }
    if let Some(level) = pattern!(r"^(?:i am (?:an? )?(?:complete |total )?|experience )(beginner|novice|intermediate|experienced|advanced)\b").captures(&clause.text) {
        return Some(Intent::Experience(level[1].to_owned()));
    }
    if is_new_to_it(&clause.text) {
        return Some(Intent::Experience("beginner".to_owned()));
    }
    weekdays(clause)
        .or_else(|| hours(clause).filter(|_| !clause.is_negated()))
        .or_else(|| automatic(clause))
}

fn hours(clause: &Clause) -> Option<Intent> {
    let weekly = pattern!(
        r"{TIME} ?(?:of training |max |or so )?(?:&|a|per|each|every|/) ?(?:a |per )?(?:week|wk)\b|\bweekly\b|\b(?:normal|usual|typical|standard) week\b"
    );
    let is_report = clause.has(pattern!(r"\b(?:had|was|were|did|averaged|pros|work \S+ a week)\b"));
    let bare = || {
        pattern!(r"\bweekly hours (?:to |are |is )?(\d\d?)$").captures(&clause.text)?[1]
            .parse()
            .ok()
    };
    let hours = clause.minutes().map(|minutes| f64::from(minutes) / 60.0).or_else(bare)?;
    (clause.has(weekly) && !is_report).then_some(Intent::WeeklyHours(hours))
}

fn weekdays(clause: &Clause) -> Option<Intent> {
    let days = clause.weekdays().filter(|_| !clause.has(pattern!(r"\b(?:this|next) week\b")))?;
    if let [day] = days[..] && clause.has(pattern!(r"^(?:my )?long (?:day|(?:run|ride|session) day)\b|^(?:i (?:do|like|prefer|want) )?(?:my )?long (?:runs|rides|sessions)\b")) {
        return Some(Intent::LongDay(day));
    }
    let is_plural = clause.days().iter().all(|day| matches!(day, Day::Any(_, true)));
    let is_habit = is_plural
        || clause.has(pattern!(
            r"\b(?:every|always|never|usually|normally|from now on|training days)\b"
        ));
    let is_off = pattern!(
        r"\b(?:(?:can not|never|do not) (?:train|do|run|ride)|no training|rest days?|days? off|except|not on)\b|{DAY} (?:are |is )?(?:always )?off\b"
    );
    if clause.has(is_off) {
        return (is_habit || clause.text.contains("except")).then_some(Intent::WeekdaysOff(days));
    }
    let is_free = pattern!(
        r"\b(?:i (?:can |only |usually |normally |want to |like to )*(?:train|run|ride|do)|(?:i am )?(?:available|free)|training days|(?:my|regular|usual) days|train on|work best|only)\b"
    );
    let is_list = days.len() >= 3
        && clause.has(pattern!(r"^(?:(?:{DAY}|&|to|on|weekends|weekdays)(?: |$))+$"))
        && clause.context.asked.is_some();
    let is_usual =
        is_habit || days.len() >= 3 || (days.len() == 2 && clause.context.asked.is_some());
    ((clause.has(is_free) && is_usual && !clause.is_negated() && clause.minutes().is_none())
        || is_list)
        .then_some(Intent::Weekdays(days))
}

fn automatic(clause: &Clause) -> Option<Intent> {
    let subject = pattern!(
        r"\bloop\b|\b(?:morning|daily|auto|automatic) (?:plans?|planning|messages?|e?mails?|workouts?|coaching|comments?)\b|\b(?:plan|workout|me) (?:\w+ ){{0,2}}(?:every|each) (?:morning|day)\b|\bplan(?:ning)? .*automatically\b"
    );
    let off = pattern!(r"\b(?:off|stop|disable|pause|cancel|no more|deactivate|quit|end)\b");
    let on = pattern!(r"\b(?:on|start|enable|resume|activate|restart|send|want|plan)\b");
    let is_order = pattern!(
        r"^(?:turn|switch|put|set|start|enable|resume|activate|restart|send|stop|disable|pause|cancel|deactivate|quit|end|no more|i (?:want|would like)|plan|(?:the )?loop (?:on|off)$|(?:morning|daily) plans? (?:on|off)$)"
    );
    (clause.has(subject) && clause.has(is_order) && (clause.has(on) || clause.has(off)))
        .then(|| Intent::Loop(!clause.has(off)))
}
