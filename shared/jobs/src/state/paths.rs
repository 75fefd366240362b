//! Where each file and folder is in the store. Those under `.feedzone/` are feedzone's own state.

pub(crate) const INBOX: &str = "inbox";
pub(crate) const PLAN_FILES: &str = "plan";
pub(crate) const README: &str = "README.md";
pub(crate) const ISSUE_FORMS_FOLDER: &str = ".github/ISSUE_TEMPLATE";
pub(crate) const LATEST: &str = "latest.json";
pub(crate) const HISTORY: &str = "history.json";
pub(crate) const INTERVALS: &str = "intervals.json";
pub(crate) const ROUTES: &str = "routes.json";
pub(crate) const PROGRESSION: &str = "progression.json";
pub(crate) const FTP_HISTORY: &str = "ftp_history.json";
pub(crate) const SAVED_WORKOUTS: &str = "saved_workouts.json";

pub(crate) const STATE: &str = ".feedzone/state.json";
/// The brief's sections as data, for those who show only some of them.
pub(crate) const BRIEF_DATA: &str = ".feedzone/brief.json";
pub(crate) const ACCOUNTS: &str = ".feedzone/accounts.json";
pub(crate) const COACH: &str = ".feedzone/coach.json";
/// A file a month, kept for good.
pub(crate) const CHECK_INS: &str = ".feedzone/checkins";
pub(crate) const CLUB: &str = ".feedzone/club.json";
/// Who is in the club, and who has left it and may still have something shared.
pub(crate) const MEMBERS: &str = ".feedzone/members.json";
pub(crate) const NOTICES: &str = ".feedzone/notices.json";
/// While this file exists, a write is open. It is also the lease.
pub(crate) const INTENT: &str = ".feedzone/writes/intent.json";
pub(crate) const RECEIPTS: &str = ".feedzone/writes/receipts.json";
/// While this file exists, an issue may still lack the receipt of its write.
pub(crate) const REPLIES: &str = ".feedzone/writes/replies.json";
pub(crate) const PLANS: &str = ".feedzone/writes/plans.json";
pub(crate) const THRESHOLDS: &str = ".feedzone/thresholds.json";
pub(crate) const IMPORTS: &str = ".feedzone/imports";
/// The commit that moves the upload out of the inbox deletes this file.
pub(crate) const IMPORTING: &str = ".feedzone/importing.json";
pub(crate) const CACHE: &str = ".feedzone/cache";
pub(crate) const CURRENT_CACHE: &str = ".feedzone/cache/current.json";
pub(crate) const MEMORY: &str = ".feedzone/memory";
pub(crate) const EARLIER_WORKOUTS: &str = ".feedzone/memory/earlier.json";
/// Holds the redacted copy of each file that has something private in it.
pub(crate) const SHARED: &str = ".feedzone/shared";
pub(crate) const CALENDAR: &str = ".feedzone/calendar.json";
pub(crate) const ADVICE: &str = ".feedzone/advice.json";
pub(crate) const CONVERSATION: &str = ".feedzone/conversation.json";
pub(crate) const GARMIN: &str = ".feedzone/garmin.json";
pub(crate) const CHAT: &str = ".feedzone/chat.json";
