//! Yes, no, undo, and what only asks.

use crate::clause::{Clause, DAY};
use crate::{Ailment, Intent, Reading, pattern};

const YES: &str = "y|ye+s+|yea+h?|yep+|yup|ya|aye|sure(?: thing| why not)?|why not|no (?:objections?|problem)|i (?:am )?agree|ok(?:ay)?|okey dokey|alright|all right|absolutely|definitely|of course|affirmative|agreed?|approved?|accept(?:ed)?|confirm(?:ed)?|apply|go ahead|go for it|go on|(?:it )?is (?:ok|fine)(?: do)?|do (?:it|that)|let us (?:do (?:it|that|this)|go)|make (?:it (?:so|happen)|the changes?)|lock it in|(?:sounds|looks) (?:good|great|fine|perfect|right|like a plan)|(?:that )?works|that is (?:fine|right|correct)|fine by me|lgtm|proceed|good to go|happy with that|that will do|save it";
const PRAISE: &str = "thanks|thank you|many thanks|great|perfect|good|nice|cool|brilliant|lovely|awesome|excellent|super";
const NO: &str = "no+|nope|nah|no way|not (?:now|really|this time|that one)|(?:i would )?rather not|(?:i )?do not(?: do (?:that|it)| want (?:this|that|it)| bother| apply (?:that|it))?|(?:leave|keep) (?:it|that|things|the plan)(?: alone| as (?:it )?(?:is|was)| as they are)?|cancel|reject(?:ed)?|decline|discard|forget (?:it|that)|drop (?:it|that)|never mind|nevermind|negative";
const LAST: &str = "(?:that|it|this|(?:(?:the|my|that|your) )?(?:last|previous|latest)(?: (?:change|edit|one|1|thing|move|swap|update|action))?|(?:the|that|this|those) (?:changes?|edit|move|swap)|what (?:you|i|we) (?:just )?(?:did|said))";

pub(crate) fn read(clause: &Clause) -> Option<Intent> {
    let text = clause.text.as_str();
    if let Some(parts) = pattern!(r"^/?approve ([0-9a-f]{{12}})$").captures(text) {
        return Some(Intent::Approve(parts[1].to_owned()));
    }
    let rules = [
        (
            pattern!(
                r"^(?:(?:{PRAISE}|hi|hello|hey|bye|so much|a lot|very much|<d\d+>|happy|goodnight)(?: |$))*$"
            ),
            Intent::Courtesy,
        ),
        (
            pattern!(
                r"^(?:(?:{PRAISE}|i) )*(?:(?:{YES})(?: |$))+(?:(?:{PRAISE}|it|that|this|then|to me|to that|the (?:plan|changes?|preview))(?: |$))*$"
            ),
            Intent::Yes,
        ),
        (pattern!(r"^(?:(?:{NO})(?: |$))+(?:that|it|the preview)?$"), Intent::No),
        (
            pattern!(
                r"^(?:i (?:want|need|would like) to )?(?:(?:undo|revert|reverse|unwind|roll ?back)(?: {LAST})?|(?:return|go back|change it back|put it back) (?:like|as|to how|to the plan) (?:it was|i had)(?: before)?(?: that(?: change)?)?|cancel (?:that|the|my) last (?:change|edit)|restore (?:it|that)|(?:no )*i did not mean (?:that|it) undo(?: it| that)?|(?:take|put|change|switch|move|set|roll|swap) (?:it|that|them|things|everything) back(?: (?:to )?(?:how|as|the way|where) (?:it was|they were))?|take back {LAST}|go back to (?:how|what|the way) (?:it|things) (?:was|were)(?: before)?|go back to the (?:old|previous|original) \w+|restore the (?:old|previous|original) \w+|ctrl (?:[-+] |and )?z|scratch that)$"
            ),
            Intent::Undo,
        ),
        (
            pattern!(
                r"^(?:(?:i need (?:some )?)?help(?: me)?|commands|menu|options|instructions)$|\bwhat (?:can|could|do) (?:you do|i (?:say|ask|type|tell)|you understand)\b|\bcommands\b|^how (?:does (?:this|it)(?: thing)? work|do i (?:use|talk))|things you understand|things can i say|supposed to (?:type|say|write)|how to use|help (?:me )?with$|examples of what|your functions|my options with|what are my options$"
            ),
            Intent::Help,
        ),
        (
            pattern!(
                r"^(?:(?:force|do|run) (?:a )?)?(?:re ?(?:- )?)?(?:sync|synch|refresh|reload)\b|^(?:fetch|pull|get|grab|update|import|check for) (?:in )?(?:my |the )?(?:(?:new|latest|newest|recent) \w+|data|activities)\b"
            ),
            Intent::Sync,
        ),
        (
            pattern!(
                r"^(?:(?:show|give|send|tell|let) (?:me )?(?:see )?|what (?:is|does) |how (?:is|does) |plan |see )?(?:\w+ ){{0,5}}?season(?: (?:plan|overview|outline|ahead|look(?:ing)?|like))*$"
            ),
            Intent::Season,
        ),
        (
            pattern!(
                r"^(?:(?:my|training|give me an?|quick) )*(?:status|summary|progress)(?: update| report| check)?$|^(?:tell me )?how (?:am i|i am|are we|are things|is it|is (?:my |the )?(?:training|progress|form|fitness)) (?:doing|going|looking|progressing|getting on|coming along|tracking)|^how is my (?:form|progress)\b|^(?:am i|are we) (?:still )?(?:on (?:track|course|target)|(?:making progress|improving|doing (?:ok|okay|well)))|^where (?:do i stand|am i at)|where i am at$|what (?:kind of )?shape (?:am i|i am) in"
            ),
            Intent::Status,
        ),
    ];
    let found = rules.into_iter().find(|(rule, _)| rule.is_match(text)).map(|(_, intent)| intent);
    // A day on its own is the answer to some question.
    let is_day = clause.has(pattern!(r"^{DAY}"));
    found.filter(|intent| !(is_day || (*intent == Intent::Season && clause.is_negated())))
}

/// Judges the message as a whole, which is given in normal spelling.
pub(crate) fn settle(reading: &mut Reading, message: &str, has_question_mark: bool) {
    let Reading { intents, has_rest, .. } = reading;
    let is_retracted = is_retracted(message);
    let is_hedged = pattern!(r"\b(?:but|though|although|however|wait|hang on|hold on|not sure|unsure|maybe|later|guess|actually no|on second thoughts?|do not undo)\b").is_match(message);
    let is_history = pattern!(r"\b(?:ago|never|any ?more|no longer|not (?:now|really)|(?:fine|ok|okay|better|good) (?:now|again)|that was)\b").is_match(message);
    let is_reply = |intent: &Intent| matches!(intent, Intent::Yes | Intent::No | Intent::Undo);
    let says_more = intents.iter().any(|it| !is_reply(it) && *it != Intent::Courtesy);
    let has = |intent: Intent| intents.contains(&intent);
    let (has_no, has_undo) = (has(Intent::No), has(Intent::Undo));
    // "OK, thanks" may only close the conversation.
    let is_farewell = pattern!(r"^(?:ok|okay|alright|all right) (?:, )?(?:thanks|thank you|bye)")
        .is_match(message);
    let is_whole_yes = !(*has_rest
        || says_more
        || has_no
        || has_undo
        || is_hedged
        || has_question_mark
        || is_farewell);
    let has_yes = has(Intent::Yes);
    intents.retain(|intent| match intent {
        Intent::Yes => is_whole_yes,
        Intent::No => {
            !(says_more
                || has_undo
                || has_yes
                || (*has_rest && (is_retracted || message.contains(" but "))))
        }
        Intent::Undo => !says_more && !is_hedged,
        Intent::Courtesy => false,
        // What counts at once must not be taken back by words that were not understood.
        Intent::Ailing(ailment, _) if *ailment != Ailment::Alarming => {
            !(is_retracted || (*has_rest && is_history))
        }
        _ => !is_retracted,
    });
    if intents.contains(&Intent::Recovered(None)) {
        intents
            .retain(|it| !matches!(it, Intent::Recovered(Some(Ailment::Ill | Ailment::Injured))));
    }
    *has_rest |= (has_yes && !is_whole_yes && !is_farewell)
        || is_retracted
        || (has_undo && !intents.contains(&Intent::Undo));
    if intents.iter().any(|it| matches!(it, Intent::Today { minutes: Some(_) } | Intent::LessTime))
    {
        intents.retain(|it| *it != Intent::Today { minutes: None });
    }
    if intents.iter().any(|it| *it != Intent::Question) {
        intents.retain(|it| *it != Intent::Question);
    }
    if intents.is_empty() && !*has_rest && !message.is_empty() {
        intents.push(Intent::Courtesy);
    }
    reading.dedup();
}

/// Whether a message, in normal spelling, takes itself back.
pub(crate) fn is_retracted(message: &str) -> bool {
    pattern!(r"\b(?:just kidding|kidding|joking|jk|ignore (?:it|that|this|me)|nonsense|wrong (?:thread|chat|person|number)|false alarm|actually (?:, )?no|wait (?:, )?no|no (?:, )?wait|not me|(?:that|this) was (?:meant )?for|as if|yeah right|oh (?:yeah|sure)|in my dreams)\b|. (?:never mind|nevermind|scratch that|forget (?:it|that)|leave it)\b|. not$").is_match(message)
}
