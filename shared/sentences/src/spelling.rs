//! One spelling for each word: lower case, no contractions, numbers as digits, typos mended.

/// Each word, then how else people write it.
const SPELLINGS: [(&str, &str); 58] = [
    ("i am", "i'm im"),
    ("i have", "i've ive"),
    ("i will", "i'll"),
    ("i would", "i'd"),
    ("can not", "can't cant cannot"),
    ("will not", "won't wont"),
    ("do not", "don't dont"),
    ("does not", "doesn't doesnt"),
    ("did not", "didn't didnt"),
    ("is not", "isn't isnt ain't aint"),
    ("are not", "aren't arent"),
    ("was not", "wasn't wasnt"),
    ("have not", "haven't havent"),
    ("could not", "couldn't couldnt"),
    ("would not", "wouldn't wouldnt"),
    ("should not", "shouldn't shouldnt"),
    ("must not", "mustn't mustnt"),
    ("what is", "whats wats"),
    ("what", "wat wot"),
    ("week", "wk"),
    ("ill", "il"),
    ("doing", "doin"),
    ("them", "em"),
    ("training", "trainings"),
    ("caught", "catched"),
    ("hurt", "hurted"),
    ("ran", "runned"),
    ("swam", "swimmed"),
    ("rode", "rided"),
    ("bike", "bicycle"),
    ("sync", "synchronise synchronize synch"),
    ("recovered", "recuperated"),
    ("tired", "fatigue"),
    ("how is", "hows"),
    ("that is", "thats"),
    ("let us", "let's lets"),
    ("please", "pls plz plse pleas"),
    ("thanks", "thx thanx ty ta cheers"),
    ("and", "& n +"),
    ("with", "w/"),
    ("are", "r"),
    ("very", "v"),
    ("you", "u"),
    ("want to", "wanna"),
    ("going to", "gonna"),
    ("move", "mv mve moev"),
    ("swap", "swop swpa"),
    ("undo", "udno unod undoo"),
    ("today", "todays 2day tdy toady todya tody tonight tonights tonite"),
    ("tomorrow", "tomorrows tmrw tmr tmw tomoz 2moro tomo tommorow"),
    ("yesterday", "yesterdays yday"),
    ("monday", "mon"),
    ("tuesday", "tue tues"),
    ("wednesday", "wed weds wensday"),
    ("thursday", "thu thur thurs"),
    ("friday", "fri"),
    ("saturday", "sat"),
    ("sunday", "sun"),
];
/// No other common word is one slip of the finger from these.
const MENDED: [&str; 18] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
    "tomorrow",
    "minutes",
    "travelling",
    "holiday",
    "vacation",
    "weekend",
    "workout",
    "threshold",
    "achilles",
    "hamstring",
    "injury",
];
/// Nor is any these with two letters exchanged.
const UNSCRAMBLED: &str = "only sore train have sick away knee hurts calf legs cold fever injured cancel skip plan week hour hours mins rest help with tired ankle tight move swap how what finished done doing sync delete remove undo";
const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// Words apart by single spaces. A comma is a word, and emoji are gone.
pub(crate) fn normal(text: &str) -> String {
    let text = text.to_lowercase().replace(['’', '‘', '´'], "'").replace(['–', '—', '‑'], "-");
    let text = crate::pattern!(r"<[-=]+>|↔|⇄").replace_all(&text, " swap ");
    let text = crate::pattern!(r"[-=]+>|→|➡").replace_all(&text, " to ");
    // A thumb counts only where it is the whole answer.
    let thumb = crate::pattern!(r"^\s*(?:(👍|✅)|👎|❌)\W*$").captures(&text);
    let text = thumb.map_or(&*text, |thumb| if thumb.get(1).is_some() { "yes" } else { "no" });
    let text = text.replace(['✅', '✔'], " done ");
    let is_kept = |letter: char| letter.is_alphanumeric() || "',.:/-&+%".contains(letter);
    let text: String = text.chars().map(|it| if is_kept(it) { it } else { ' ' }).collect();
    let text = crate::pattern!(r"(\d),(\d\d?\b)").replace_all(&text, "$1.$2");
    let text = crate::pattern!(r"([a-z])([-/&+])([a-z])").replace_all(&text, "$1 $2 $3");
    let text = crate::pattern!(r"([a-z])([-/&+])([a-z])|([a-z]):").replace_all(&text, "$1$4 $2 $3");
    let text = text.replace(',', " , ").replace("...", " , ");
    let words = text.split_whitespace().map(|word| spelled(word.trim_matches(['.', '\'', ':'])));
    let words: Vec<String> = words.filter(|word| !word.is_empty()).collect();
    let text = words.join(" ");
    let text = crate::pattern!(r"\b([2-9])0 (?:- )?([1-9])( min| kilo| kg| watt| now|$)")
        .replace_all(&text, "$1$2$3");
    let text = crate::pattern!(r"\b([1-4]) (?:hundred (?:and )?)?([1-9]\d)( watt| now| bpm|$)")
        .replace_all(&text, "$1$2$3");
    let text = crate::pattern!(r"\b([1-4]) hundred\b")
        .replace_all(&text, "${1}00")
        .replace("f t p", "ftp");
    text.replace("the last 1", "the last one").replace("that 1", "that one")
}

fn spelled(word: &str) -> String {
    let is_among = |others: &str, word: &str| others.split(' ').any(|it| it == word);
    if let Some((right, _)) = SPELLINGS.iter().find(|(_, others)| is_among(others, word)) {
        return (*right).to_owned();
    }
    if let Some(stem) = word.strip_suffix("'s") {
        let stem = spelled(stem);
        let is_time = stem.ends_with("day")
            || ["tomorrow", "week", "morning", "weekend"].contains(&stem.as_str());
        return if is_time { stem } else { stem + " is" };
    }
    let place = |words: &str| words.split(' ').position(|it| it == word.replace("fourty", "forty"));
    if let Some(number) = place(UNITS).or(place(TENS).map(|at| at * 10 + 20)) {
        return number.to_string();
    }
    let is_right = MENDED
        .iter()
        .any(|right| word.strip_suffix('s').unwrap_or(word) == *right || word == *right)
        || word.len() < 5;
    let near = MENDED.iter().find(|right| !is_right && strsim::osa_distance(word, right) <= 1);
    let is_scrambled = |right: &&str| {
        strsim::osa_distance(word, right) == 1 && strsim::levenshtein(word, right) == 2
    };
    near.copied()
        .or_else(|| {
            UNSCRAMBLED
                .split(' ')
                .find(is_scrambled)
                .filter(|_| !["tried", "who", "node"].contains(&word))
        })
        .unwrap_or(word)
        .to_owned()
}
