//! What the athlete says of their body. It counts at once, so every word before the telling one
//! must be known: that keeps out "not", "Dave has" and "afraid of".

use regex_lite::Regex;

use crate::clause::{Clause, JOINTS, MUSCLES};
use crate::doctor::{self, alarming, broken};
use crate::{Ailment, Intent, Topic, pattern};

const LEAD: &str = "i am have has had got get getting been be being feel feels feeling felt woke wake waking up with a an the my this that some bit of little slight slightly very really pretty quite so super too still again just now also totally absolutely completely properly proper rather fairly kind kinda sort seriously extremely massively well bad badly nasty awful terrible horrible mild minor sharp dull heavy stinking streaming rotten major serious real high left right both lower upper inner outer in on at is are it its think reckon afraid seems looks like come came coming down caught picked tested positive for running suffering from diagnosed physio doc doctor says said kids his her head man stomach chest chesty scan x ray xray mri showed confirmed confirms shows sinus ear patellar stress plantar tibial much lot lots bloody dead all over as currently definitely officially unfortunately ended managed to gone and old recurring touch spot case loads tons full";

/// What follows the "gone" or "over" of an ailment that has not ended.
const WORSE: &str = r"(?:up|worse|higher|to|into|from bad|over|past|above|\d+)\b";

pub(crate) fn read(clause: &Clause) -> Option<Intent> {
    if clause.is_question {
        return None;
    }
    if clause.has(pattern!(r"^i (?:am|found out (?:that )?i am|just found out i am) (?:\d+ (?:weeks|months) )?pregnant\b")) {
        return Some(Intent::Pregnant);
    }
    ratings(clause)
        .or_else(|| recovery(clause))
        .or_else(|| ailment(&reservation(clause)?, tells))
        .or_else(|| ailment(clause, tells))
        .or_else(|| energy(clause))
}

/// The ailment in a clause that is mainly about training, as in "ran 40 min with a fever".
pub(crate) fn aside(main: Option<&Intent>, clause: &Clause) -> Option<Intent> {
    use Intent::{Delete, LessTime, Missed, Move, Off, Today, Trained, Week};
    let is_of_training = match main {
        Some(main) => matches!(main, Trained { .. } | Missed | Off(_) | Delete(_) | Move { .. } | Today { .. } | LessTime | Week { .. }),
        None => clause.has(pattern!(
            r"^(?:<d\d+> )?(?:i )?(?:had to |have to |just )*(?:stop|stopped|quit|cut|walk|walked|bailed|ran|jogged|rode|cycled|swam|trained|finished|did)\b"
        )),
    };
    if !is_of_training || clause.is_supposed || clause.is_question {
        return None;
    }
    let links = pattern!(r"\b(?:with|then|despite|due to|from|after|when|until|as|&) ");
    let tails = links.find_iter(&clause.text).map(|link| clause.tail(link.end()));
    tails
        .filter(|tail| !tail.has(pattern!(r"\b(?:kids|his|her)\b")))
        .find_map(|tail| ailment(&tail, tells))
}

/// As [`read`], whatever stands before the telling words.
pub(crate) fn guess(clause: &Clause) -> Option<Intent> {
    ailment(clause, |clause, words| {
        let after = &clause.text[words.find(&clause.text)?.end()..];
        (!is_over(after) && !clause.text.contains("ruled out")).then_some(after.trim_start())
    })
}

/// Whether the words after an ailment say that the athlete does not have it.
fn is_over(after: &str) -> bool {
    let words = pattern!(
        r"\b(?:gone|cleared|healed|free|no more|jab|shot|vaccine|vaccination|booster|prevention|negative|ruled out)\b|\b(?:over|better)(?: now| with| again| <d\d+>)?$"
    );
    let is_undone = pattern!(r"\ball over|\bnot |\bno better|\bgone {WORSE}");
    words.is_match(after) && !is_undone.is_match(after)
}

/// Whether the clause has these words, after known ones only. Gives what follows them.
fn tells<'a>(clause: &'a Clause, words: &Regex) -> Option<&'a str> {
    let found = words.find(&clause.text)?;
    let (before, after) = (&clause.text[..found.start()], &clause.text[found.end()..]);
    let before =
        pattern!(r"\b(?:{MUSCLES}|{JOINTS}|x - ray|x-ray)\b|<d\d+>").replace_all(before, "");
    let is_known = before.split_whitespace().all(|word| LEAD.split(' ').any(|it| it == word));
    (is_known && !is_over(after)).then_some(after.trim_start())
}

/// `tells` finds the telling words, and gives what follows them.
fn ailment<'a>(
    clause: &'a Clause,
    tells: fn(&'a Clause, &Regex) -> Option<&'a str>,
) -> Option<Intent> {
    let part = |parts: &Regex| clause.has(parts);
    let (has_joint, has_muscle) =
        (part(pattern!(r"\b(?:{JOINTS})\b")), part(pattern!(r"\b(?:{MUSCLES})\b")));
    // Without a part of the body, only a day or a cause may follow: "sick of" and "sore loser" are idioms.
    let ends = |after: &str| {
        pattern!(r"^(?:$|&|,|<d|again|still|now|as|from|after|with|since|for|until|till|all|this|in bed|at|to (?:train|run|ride|swim)|everywhere)").is_match(after)
    };
    let is_said_of_me = |word: &Regex| {
        tells(clause, word).is_some_and(|after| {
            ends(after)
                && !clause
                    .has(pattern!(r"\b(?:it|that|this|is|looks) (?:is |so |pretty |well )*sick"))
        })
    };
    let pain = tells(
        clause,
        pattern!(
            r"\b(?:pain|pains|painful|hurts?|hurting|swollen|killing me|flared|flaring|playing up)\b|\b(?:is|are|feels?) (?:still |getting |even |really )*(?:bad|worse|no better|not (?:right|better|good))$"
        ),
    );
    let is_idiom = clause.has(pattern!(r"pain in the (?:neck|a)|\bcold (?:day|morning|ride|run|swim|start|wind|snap|shower|beer|drink|1|weather|out)|\b(?:race|marathon|cabin|spring) fever|bug (?:in|report)|the cold\b|poorly \w+ed\b|(?:dental|oral|eye|laser|minor) (?:surgery|operation)|collapsed (?:on|onto|into|in) (?:the |my )?(?:sofa|couch|bed|chair|bath)"));
    let has_part = has_joint || has_muscle;
    let ailment = match () {
        () if is_idiom => return None,
        () if tells(clause, alarming()).is_some() => Ailment::Alarming,
        () if tells(clause, broken()).is_some() && !clause.has(pattern!(r"\bold\b")) => {
            Ailment::Broken
        }
        () if tells(clause, illness()).is_some()
            || is_said_of_me(pattern!(r"\b(?:ill|sick)\b")) =>
        {
            Ailment::Ill
        }
        () if tells(clause, injury()).is_some() => Ailment::Injured,
        () if pain.is_some()
            && has_part
            && (!has_muscle || clause.has(pattern!(r"\b(?:sharp|swollen|stabbing)\b"))) =>
        {
            Ailment::Injured
        }
        () if (pain.is_some() && has_muscle) || (has_part && tells(clause, ache()).is_some()) => {
            Ailment::Sore
        }
        () if is_said_of_me(pattern!(r"\b(?:sore|stiff|achy|aching|doms)\b")) => Ailment::Sore,
        () => return None,
    };
    // What needs a doctor still does so a week later.
    let is_recent = ailment >= Ailment::Broken
        && clause
            .has(pattern!(r"\b(?:just had|last week|\d+ days ago)\b|(?:surgery|operation)\b.*<d"));
    let is_current = is_recent
        || clause.has(pattern!(r"\b(?:have had|since)\b"))
        || (clause.is_of_today() && !clause.days().is_empty());
    let is_history = clause.has(pattern!(r"\b(?:had|felt|last week)\b")) && !is_current;
    let lasts = clause.has(pattern!(r"\b(?:until|till|through|next|out for|off for|rest for)\b"))
        && !clause.has(pattern!(r"\bbeen\b"));
    let last = clause.dates().filter(|_| lasts).and_then(|dates| dates.last().copied());
    (!is_history || ailment == Ailment::Alarming || clause.has(pattern!(r"\b(?:pop|snap)\b")))
        .then_some(Intent::Ailing(ailment, last))
}

/// What follows the "apart from" of "well again apart from the cough".
fn reservation<'a>(clause: &Clause<'a>) -> Option<Clause<'a>> {
    let words = pattern!(
        r"\b(?:again|now|better|recovered|healed|gone|fine|normal) (?:apart from|aside from|except(?: for)?|other than) "
    );
    Some(clause.tail(words.find(&clause.text)?.end()))
}

fn recovery(clause: &Clause) -> Option<Intent> {
    if clause.has(pattern!(r"^(?:i have )?(?:got )?no (?:current )?(?:injur(?:y|ies)|niggles|pain)(?: at the moment| right now| now)?$|^injury (?:- )?free$|^nothing hurts$")) {
        return Some(Intent::Pass(Topic::Injuries));
    }
    if let Some(clearance) = doctor::clearance(clause) {
        return Some(clearance);
    }
    if clause.has(pattern!(r"^(?:(?:my|the) )?physio (?:has )?cleared me")) {
        return Some(Intent::Recovered(Some(Ailment::Injured)));
    }
    let well = pattern!(
        r"\b(?:(?:fully |all )?(?:recovered|healed)|(?:well|fine|healthy|good|ok|okay|better|fit|normal|100%?) (?:again|now)|all better|back to (?:normal|full health|health|100)|(?:no longer|not) (?:ill|sick|injured|sore) any ?more|no longer (?:ill|sick|injured|sore|hurts)|over (?:the|my|that) (?:cold|flu|illness|bug|injury)|(?:cold|flu|fever|pain|illness|soreness|injury|bug|cough) (?:is |has )?(?:all |finally |completely )?(?:gone|cleared|over|passed))\b|^(?:i am|i feel|feeling) (?:much |a lot |loads )?(?:better|well)(?: <d\d+>)?$"
    );
    let found = well.find(&clause.text)?;
    let before = &clause.text[..found.start()];
    let is_partial = pattern!(r"\b(?:bit|little|slightly|kind|sort|getting|looks|it|that|this)\b")
        .is_match(before);
    let is_other = pattern!(r"^ (?:(?:my|the|from (?:the|my|<d\d+>) (?:ride|run|race))\b|{WORSE})")
        .is_match(&clause.text[found.end()..]);
    let rest = pattern!(r"\b(?:{MUSCLES}|{JOINTS}|finally|fully)\b|<d\d+>").replace_all(before, "");
    let is_known = rest.split_whitespace().all(|word| LEAD.split(' ').any(|it| it == word));
    let from = match () {
        () if clause
            .has(pattern!(r"\b(?:{MUSCLES}|{JOINTS}|injur\w+|sore|soreness|pain|hurts)\b"))
            && !clause.has(pattern!(r"\beverything\b")) =>
        {
            Some(Ailment::Injured)
        }
        () if clause
            .has(pattern!(r"\b(?:cold|flu|fever|illness|bug|cough|ill|sick|stomach|head)\b")) =>
        {
            Some(Ailment::Ill)
        }
        () => None,
    };
    (is_known && !is_partial && !is_other && reservation(clause).is_none())
        .then_some(Intent::Recovered(from))
}

fn energy(clause: &Clause) -> Option<Intent> {
    let said = |words: &Regex| {
        tells(clause, words)
            .is_some_and(|after| !after.starts_with("of ") && !after.starts_with("about "))
    };
    let energy = match () {
        () if clause.has(pattern!(
            r"^(?:it|that|this|looks|felt)\b|\bfresh (?:air|legs for|start|tyres|coffee)"
        )) || !clause.is_of_today() && !clause.has(pattern!(r"\b(?:from|after)\b")) =>
        {
            return None;
        }
        () if said(pattern!(
            r"\b(?:exhausted|knackered|shattered|drained|wiped(?: out)?|tired|fatigued|worn out|run down|sluggish|(?:no|0|low|low on|out of) energy|(?:feel|feeling) (?:\w+ )?(?:flat|rough|wrecked|awful|terrible)|legs (?:are|feel) (?:\w+ )?(?:heavy|dead|like lead)|(?:heavy|dead) legs|slept (?:badly|terribly))\b"
        )) =>
        {
            2
        }
        () if said(pattern!(
            r"\b(?:(?:feel|feels|feeling) (?:\w+ )?(?:great|amazing|fantastic|strong|good|awesome|brilliant|superb)|fresh|energetic|energi[sz]ed|full of (?:energy|beans)|raring to go|well rested)\b"
        )) =>
        {
            4
        }
        () => return None,
    };
    Some(Intent::Ratings { energy: Some(energy), soreness: None, mood: None })
}

/// `energy 3`, `soreness 2/5`.
fn ratings(clause: &Clause) -> Option<Intent> {
    let rating = |name: &str| {
        let mut all = pattern!(r"\b(energy|soreness|mood) (?:is )?([1-5])(?:/5)?(?: |$)")
            .captures_iter(&clause.text);
        all.find(|parts| &parts[1] == name)?[2].parse().ok()
    };
    let [energy, soreness, mood] = ["energy", "soreness", "mood"].map(rating);
    (energy.or(soreness).or(mood).is_some() && !clause.is_negated()).then_some(Intent::Ratings {
        energy,
        soreness,
        mood,
    })
}

fn illness() -> &'static Regex {
    pattern!(
        r"\b(?:flu|influenza|fever|feverish|covid|virus|bronchitis|tonsillitis|sinusitis|strep|norovirus|gastro|infection|food poisoning|migraine|diarrh?o?ea|vomiting|throwing up|chills|cough|coughing|sniffles|lurgy|down with something|their cold|sore throat|throat (?:is |feels )?(?:\w+ )?(?:sore|hurts)|(?:blocked|runny|stuffy) nose|(?:a|head|chest|bad|nasty|stinking|streaming|heavy|the|kids|rotten|of) cold|(?:stomach|tummy|a) bug|a temperature|my temp(?:erature)? is (?:over |above |at |up to )?(?:3[89]|4[01]|10[0-5])|temp(?:erature)? (?:of )?(?:3[89]|40|10[0-4])\.\d|under the weather|unwell|poorly)\b|^(?:i am )?not (?:feeling )?(?:very |too )?well\b|^i do not feel (?:very |too )?well\b"
    )
}

fn injury() -> &'static Regex {
    pattern!(
        r"\b(?:injur(?:ed|y)|sprain(?:ed)?|fractured?|tendin(?:itis|opathy)|tendonitis|fasciitis|bursitis|sciatica|shin splints|runners? (?:is )?knee|itbs|dislocated|(?:pulled|tore|torn|strained|twisted|rolled|tweaked|broke|broken|cracked|hurt|did|done|wrecked|went over on) (?:my |a |an )?(?:left |right |lower )?(?:{MUSCLES}|{JOINTS}|myself)|(?:{MUSCLES}|{JOINTS}) (?:strain|tear|is (?:broken|torn|fractured)))\b"
    )
}

fn ache() -> &'static Regex {
    pattern!(
        r"\b(?:sore|soreness|stiff|aching|achy|aches?|doms|niggles?|niggly|twinge|tight|tightened|tightness|tender|cramp(?:ing|ed|s)?|trashed|wrecked|knots?|on fire)\b"
    )
}
